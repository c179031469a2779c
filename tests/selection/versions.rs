//! A release that only raises the package's own version.

use super::fixture::Change::Edit;
use super::fixture::{GLOBAL, NEXT, NOTHING, PLAYWRIGHT, check};

const SERVER: &str = r#"
//- shop/__init__.py
__version__ = "4.1.0"
LIMIT = "4.1.0"
//- shop/main.py
from fastapi import FastAPI
from shop import LIMIT, __version__
app = FastAPI(version=__version__, limit=LIMIT)
@app.get("/health")
def health():
    return "up"
//+ health
await request.get('/health');
//+ home
await request.get('/');"#;
const RELEASE: super::fixture::Change = Edit("shop/__init__.py", "__ = \"4.1.0", "__ = \"4.2.0");

#[test]
fn a_modules_version_reaches_only_what_shows_or_expects_it() {
    let more = Edit("shop/__init__.py", "4.1.0", "4.2.0");
    check(&[PLAYWRIGHT, SERVER], &[(RELEASE, NOTHING), (more, GLOBAL)]);
    let expecting = "//+ about\nexpect(await request.get('/health')).toBe('4.1.0');";
    check(&[PLAYWRIGHT, SERVER, expecting], &[(RELEASE, "about")]);
    let answering = SERVER.replace("return \"up\"", "from shop import __version__ as own\n    return own");
    check(&[PLAYWRIGHT, &answering], &[(RELEASE, "health")]);
}

#[test]
fn a_version_file_is_the_packages_own_only_at_the_top() {
    let files = "//- playwright.config.ts
export default { testDir: './e2e', webServer: { command: 'start VERSION engine/VERSION' } };
//- VERSION\n1.4.0\n//- engine/VERSION\n1.4.0";
    check(
        &[NEXT, files],
        &[
            (Edit("VERSION", "1.4.0", "1.5.0"), NOTHING),
            (Edit("VERSION", "1.4.0", "nightly"), GLOBAL),
            (Edit("engine/VERSION", "1.4.0", "1.5.0"), GLOBAL),
        ],
    );
}

#[test]
fn code_that_imports_the_manifest_is_reached_by_the_keys_that_it_reads() {
    let described = Edit("package.json", "\"name\"", "\"description\": \"Teas\", \"name\"");
    let released = Edit("package.json", "1.0.0", "1.1.0");
    for (import, shown, [on_description, on_release]) in [
        ("import own from", "own.version", [NOTHING, "cart"]),
        ("import { version } from", "version", [NOTHING, "cart"]),
        ("import * as own from", "own.default.description", ["cart", NOTHING]),
        ("import own from", "own.version + JSON.stringify(own)", ["cart", "cart"]),
        ("import { version } from '@/lib/own';\nimport { name } from", "name + version", [NOTHING, "cart"]),
        ("import own from", "own.version + own[key]", ["cart", "cart"]),
        ("import own from", "own.version + readFileSync('package.json')", ["cart", "cart"]),
    ] {
        let cart =
            format!("//- app/cart/page.tsx\n{import} '@/package.json';\nexport default () => <b>{{{shown}}}</b>;");
        let barrel = "//- lib/own.ts\nexport { version } from '../package.json';";
        check(&[PLAYWRIGHT, NEXT, barrel, &cart], &[(described, on_description), (released, on_release)]);
    }
}

#[test]
fn settings_that_the_shell_reads_hand_the_version_to_a_screen() {
    let app = "//- lib/env.ts\nconst defaults = {};\nexport const env = (key) => process.env[key] ?? defaults[key];
//- lib/config.ts
import own from '../package.json';
import { env } from './env';
export const config = { version: own.version, name: env('NAME') };
//- app/layout.tsx
import { config } from '@/lib/config';
export default ({ children }) => <body title={config.name}>{children}</body>;
//- app/account/page.tsx
import { config } from '@/lib/config';
export default () => <p>{config.version}</p>;";
    check(&[PLAYWRIGHT, NEXT, app], &[(Edit("package.json", "1.0.0", "2.0.0"), "account")]);
}
