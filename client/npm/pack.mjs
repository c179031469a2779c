// Packs the npm tarballs: one for each binary given, and the main one, which depends on them all.
//
//   node client/npm/pack.mjs OUT_FOLDER linux-x64=target/release/e2e-impactd ...
import { execFileSync } from 'node:child_process';
import { chmodSync, cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

/** As Node names them: `${process.platform}-${process.arch}`. */
const PLATFORMS = ['darwin-arm64', 'darwin-x64', 'linux-arm64', 'linux-x64', 'win32-x64'];

const checkout = fileURLToPath(new URL('../..', import.meta.url));
const template = join(checkout, 'client/npm/e2e-impactd');

/** @returns {string} */
function crateVersion() {
  const options = ['metadata', '--no-deps', '--format-version=1', '--offline'];
  /** @type {{ packages: { name: string, version: string }[] }} */
  const { packages } = JSON.parse(execFileSync('cargo', options, { cwd: checkout, encoding: 'utf8' }));
  return packages.filter(({ name }) => name === 'e2e-impactd')[0].version;
}

/**
 * @param {string} out
 * @param {object} manifest
 * @param {Record<string, string>} programs Each path in the package, with the file to copy there.
 * @returns {void}
 */
function pack(out, manifest, programs) {
  const folder = mkdtempSync(join(tmpdir(), 'e2e-impactd-'));
  try {
    writeFileSync(join(folder, 'package.json'), `${JSON.stringify(manifest, null, 2)}\n`);
    cpSync(join(checkout, 'LICENSE'), join(folder, 'LICENSE'));
    for (const [path, source] of Object.entries(programs)) {
      cpSync(source, join(folder, path), { dereference: true });
      chmodSync(join(folder, path), 0o755);
    }
    execFileSync('npm', ['pack', '--loglevel=warn', '--pack-destination', out], { cwd: folder, stdio: 'inherit' });
  } finally {
    rmSync(folder, { recursive: true });
  }
}

const [outArgument, ...pairs] = process.argv.slice(2);
const binaries = pairs.map((pair) => {
  const [platform, ...path] = pair.split('=');
  return { platform, path: path.join('=') };
});
if (binaries.length === 0 || binaries.some(({ platform, path }) => !PLATFORMS.includes(platform) || !path)) {
  console.error(`Usage: pack.mjs OUT_FOLDER PLATFORM=BINARY...\nPlatforms: ${PLATFORMS.join(', ')}`);
  process.exit(2);
}

const out = resolve(outArgument);
mkdirSync(out, { recursive: true });
const version = crateVersion();
/** @type {{ name: string, license: string }} */
const main = JSON.parse(readFileSync(join(template, 'package.json'), 'utf8'));

for (const { platform, path } of binaries) {
  const [os, cpu] = platform.split('-');
  const manifest = {
    name: `${main.name}-${platform}`,
    version,
    description: `The ${platform} binary of ${main.name}`,
    license: main.license,
    os: [os],
    cpu: [cpu],
    preferUnplugged: true,
  };
  pack(out, manifest, { [os === 'win32' ? 'bin/e2e-impactd.exe' : 'bin/e2e-impactd']: path });
}

const optionalDependencies = Object.fromEntries(binaries.map(({ platform }) => [`${main.name}-${platform}`, version]));
pack(out, { ...main, version, optionalDependencies }, { 'launcher.mjs': join(template, 'launcher.mjs') });
