//! Lockfiles, manifests and patches are compared by package, and a package is followed to the code that imports it.

use super::fixture::Change::{Edit, File, Write};
use super::fixture::{GLOBAL, NEXT, NOTHING, PLAYWRIGHT, UNMAPPED, answer, app, check, verdict};

/// The cart imports `money`, which needs `decimal`. `next` needs `styled`, and both it and `eslint` the types.
const APP: &str = r#"//- package.json
{ "name": "shop", "scripts": { "build": "icon-maker && next build", "lint": "eslint .", "graph": "grapher src" },
  "dependencies": { "next": "15", "money": "^1.0.0", "mailer": "^8.0.0" },
  "devDependencies": { "eslint": "^9.0.0", "icon-maker": "^4.0.0", "grapher": "^5.0.0", "fakes": "^6.0.0", "seeds": "^7.0.0" } }
//- app/cart/page.tsx
import { Price } from '@/lib/parts';
export default function Cart() { return <Price />; }
//- app/login/page.tsx
import { Field } from '@/lib/parts';
export default function Login() { return <Field />; }
//- lib/parts.tsx
import { format } from 'money/format';
export const Price = () => <b>{format(1)}</b>;
export const Field = () => <input />;
//- lib/parts.test.ts
import { fake } from 'fakes';
//+ account /account
import { seed } from 'seeds';
await seed();"#;

/// Each with a version that no other has, and what it needs. Those that the manifest asks for come first.
const PACKAGES: &[(&str, &str, &[&str])] = &[
    ("next", "15.0.0", &["styled", "@types/node"]),
    ("money", "1.0.1", &["decimal"]),
    ("mailer", "8.0.1", &[]),
    ("eslint", "9.0.1", &["chalk", "@types/node"]),
    ("icon-maker", "4.0.1", &[]),
    ("grapher", "5.0.1", &[]),
    ("fakes", "6.0.1", &[]),
    ("seeds", "7.0.1", &[]),
    ("decimal", "10.0.2", &["money"]),
    ("styled", "11.0.2", &[]),
    ("chalk", "12.0.2", &[]),
    ("@types/node", "22.0.2", &[]),
];
const DIRECT: usize = 8;

fn version(name: &str) -> &'static str {
    PACKAGES.iter().find(|package| package.0 == name).unwrap().1
}

fn direct() -> Vec<&'static str> {
    PACKAGES[..DIRECT].iter().map(|package| package.0).collect()
}

fn lines(names: &[&str], line: impl Fn(&str, &str) -> String) -> String {
    names.iter().map(|name| line(name, version(name))).collect()
}

fn each(entry: impl Fn(&str, &str, &[&str]) -> String) -> String {
    PACKAGES.iter().map(|(name, version, needs)| entry(name, version, needs)).collect()
}

fn ranges(names: &[&str]) -> String {
    format!("{{ {} }}", lines(names, |name, _| format!(r#""{name}": "*", "#)).trim_end_matches([',', ' ']))
}

fn section(title: &str, body: String) -> String {
    if body.is_empty() { body } else { format!("{title}:\n{body}") }
}

fn npm() -> String {
    let packages = each(|name, version, needs| {
        format!(",\n\"node_modules/{name}\": {{ \"version\": \"{version}\", \"dependencies\": {} }}", ranges(needs))
    });
    format!(
        r#"{{ "lockfileVersion": 3, "packages": {{ "": {{ "dependencies": {} }}{packages} }} }}"#,
        ranges(&direct())
    )
}

fn bun() -> String {
    let packages = each(|name, version, needs| {
        format!(
            "\"{name}\": [\"{name}@{version}\", \"\", {{ \"dependencies\": {} }}, \"sha512-a//b\"],\n",
            ranges(needs)
        )
    });
    format!(
        r#"{{ "workspaces": {{ "": {{ "dependencies": {}, }}, }}, "packages": {{ {packages} }}, }}"#,
        ranges(&direct())
    )
}

fn pnpm(format: u8) -> String {
    let asked = lines(&direct(), |name, version| format!("      {name}:\n        version: {version}\n"));
    let packages = each(|name, version, needs| {
        let needs = section("    dependencies", lines(needs, |name, version| format!("      '{name}': {version}\n")));
        format!("  '{}{name}@{version}':\n    dev: false\n{needs}", if format == 6 { "/" } else { "" })
    });
    let copies = if format == 6 { "packages" } else { "snapshots" };
    format!("lockfileVersion: '{format}.0'\nimporters:\n  .:\n    dependencies:\n{asked}{copies}:\n{packages}")
}

fn yarn() -> String {
    let packages = each(|name, version, needs| {
        let needs = section("  dependencies", lines(needs, |name, _| format!("    \"{name}\" \"*\"\n")));
        format!("\n\"{name}@*\":\n  version \"{version}\"\n{needs}")
    });
    format!("# Generated.\n# yarn lockfile v1\n\n{packages}")
}

fn berry() -> String {
    let entry = |asked: &str, resolution: &str, version: &str, needs: &[&str]| {
        let needs = section("  dependencies", lines(needs, |name, _| format!("    \"{name}\": \"npm:*\"\n")));
        format!("\n\"{asked}\":\n  version: {version}\n  resolution: \"{resolution}\"\n{needs}  linkType: hard\n")
    };
    let packages =
        each(|name, version, needs| entry(&format!("{name}@npm:*"), &format!("{name}@npm:{version}"), version, needs));
    let own = entry("shop@workspace:.", "shop@workspace:.", "0.0.0-use.local", &direct());
    format!("# Generated.\n# Do not edit.\n\n__metadata:\n  version: 8\n  cacheKey: 10c0\n{packages}{own}")
}

#[track_caller]
fn check_lockfile(path: &str, text: &str) {
    let rows = [
        ("money", "cart"),
        ("decimal", "cart"),
        ("seeds", "account"),
        ("styled", GLOBAL),
        ("icon-maker", GLOBAL),
        ("mailer", UNMAPPED),
        ("chalk", NOTHING),
        ("@types/node", NOTHING),
        ("grapher", NOTHING),
        ("fakes", NOTHING),
    ];
    let bumped = rows.map(|(name, specs)| (text.replace(version(name), "99.0.0"), specs));
    let mut rows: Vec<_> = bumped.iter().map(|(text, specs)| (Write(path, text), *specs)).collect();
    let with_crlf = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    rows.extend([(Write(path, &with_crlf), NOTHING), (Write(path, "<<<<<<< HEAD"), GLOBAL), (File(path), GLOBAL)]);
    check(&[PLAYWRIGHT, NEXT, APP, &format!("//- {path}\n{text}")], &rows);
}

#[test]
fn npm_is_compared_by_package() {
    check_lockfile("package-lock.json", &npm());
}

#[test]
fn pnpm_is_compared_by_package() {
    check_lockfile("pnpm-lock.yaml", &pnpm(9));
    check_lockfile("pnpm-lock.yaml", &pnpm(6));
}

#[test]
fn yarn_is_compared_by_package() {
    check_lockfile("yarn.lock", &yarn());
    check_lockfile("yarn.lock", &berry());
}

#[test]
fn bun_is_compared_by_package() {
    check_lockfile("bun.lock", &bun());
}

#[test]
fn the_reason_is_the_chain_of_packages() {
    let repo = app(&[PLAYWRIGHT, NEXT, APP, &format!("//- package-lock.json\n{}", npm())]);
    let answer = answer(&repo, Edit("package-lock.json", "10.0.2", "10.0.3"));
    let reason = &answer["impacted"][0]["reasons"][0];
    assert_eq!((reason["signal"].as_str(), reason["value"].as_str()), (Some("dependency"), Some("decimal → money")));
}

#[test]
fn a_lockfile_may_be_larger_than_any_source() {
    let padded = npm().replacen('{', &format!("{{ \"note\": \"{}\",", "x".repeat(5 << 20)), 1);
    let repo = app(&[PLAYWRIGHT, NEXT, APP, &format!("//- package-lock.json\n{padded}")]);
    assert_eq!(verdict(&answer(&repo, Edit("package-lock.json", "10.0.2", "10.0.3"))), "cart");
}

#[test]
fn a_manifest_is_compared_by_package() {
    let workspace =
        "//- pnpm-workspace.yaml\npackages: [apps/*]\ncatalog:\n  money: 1.0.1\noverrides:\n  chalk: 12.0.2";
    let overriding = |json| Edit("package.json", r#""name": "shop","#, json);
    check(
        &[PLAYWRIGHT, NEXT, APP, workspace, &format!("//- pnpm-lock.yaml\n{}", pnpm(9))],
        &[
            (Edit("package.json", "^1.0.0", "^2.0.0"), "cart"),
            (Edit("package.json", r#""money": "^1.0.0","#, ""), "cart"),
            (Edit("package.json", "^9.0.0", "^10.0.0"), NOTHING),
            (Edit("package.json", r#""fakes": "^6.0.0","#, ""), NOTHING),
            (Edit("package.json", r#""15""#, r#""16""#), GLOBAL),
            (Edit("package.json", "^8.0.0", "^9.0.0"), UNMAPPED),
            (Edit("package.json", r#""fakes""#, r#""some-plugin": "1", "fakes""#), UNMAPPED),
            (overriding(r#""name": "shop", "pnpm": { "overrides": { "money>decimal@<11": "11" } },"#), "cart"),
            (overriding(r#""name": "shop", "resolutions": { "**/styled": "12" },"#), GLOBAL),
            (Edit("pnpm-workspace.yaml", "1.0.1", "1.0.2"), "cart"),
            (Edit("pnpm-workspace.yaml", "12.0.2", "12.0.3"), NOTHING),
            (Edit("pnpm-workspace.yaml", "apps/*", "packages/*"), GLOBAL),
            (Write("patches/decimal@10.0.2.patch", "-a\n+b"), "cart"),
            (Write("patches/styled+11.0.2.patch", "-a\n+b"), GLOBAL),
            (Write("patches/fix-the-kernel.patch", "-a\n+b"), UNMAPPED),
        ],
    );
}

#[test]
fn each_workspace_gets_its_own_copy() {
    let fixture = r#"//- packages/forms/package.json
{ "name": "forms", "dependencies": { "money": "2" } }
//- packages/forms/index.tsx
import { mask } from 'money';
import { round } from 'decimal';
export const Field = () => <input pattern={mask} step={round} />;
//- app/login/page.tsx
import { Field } from 'forms';
export default function Login() { return <Field />; }"#;
    let own_copy = r#""packages/forms": { "dependencies": { "money": "2" } },
"node_modules/forms": { "link": true, "resolved": "packages/forms" },
"packages/forms/node_modules/money": { "version": "2.2.2" },
"node_modules/mailer""#;
    let lock = format!("//- package-lock.json\n{}", npm().replace(r#""node_modules/mailer""#, own_copy));
    check(
        &[PLAYWRIGHT, NEXT, APP, fixture, &lock],
        &[
            (Edit("package-lock.json", "2.2.2", "2.2.3"), "login"),
            (Edit("package-lock.json", "\"1.0.1", "\"1.0.2"), "cart login"),
            (Edit("package-lock.json", "10.0.2", "10.0.3"), "cart login"),
            (Edit("packages/forms/package.json", "2", "3"), "login"),
        ],
    );
}

#[test]
fn a_bundlers_config_holds_the_settings_of_vitest_without_running_it() {
    let app = r#"//- package.json
{ "scripts": { "dev": "vite" }, "devDependencies": { "vite": "7", "vitest": "3.0.0", "shrinker": "1.0.0" } }
//- vite.config.ts
import { defineConfig } from 'vitest/config';
import shrinker from 'shrinker';
export default defineConfig({ plugins: [shrinker()] });
//- index.html
<p>Teas</p>
//+ home /"#;
    let bump = |old, new| Edit("package.json", old, new);
    check(&[PLAYWRIGHT, app], &[(bump("3.0.0", "3.1.0"), NOTHING), (bump("1.0.0", "1.1.0"), GLOBAL)]);
    let measured =
        app.replace("shrinker\":", "vite-bundle-analyzer\":").replace("'shrinker'", "'vite-bundle-analyzer'");
    check(&[PLAYWRIGHT, &measured], &[(bump("1.0.0", "1.1.0"), NOTHING)]);
}

#[test]
fn a_program_counts_if_a_shell_script_of_the_run_starts_it() {
    let (bump, script) = (Edit("package.json", "^5.0.0", "^5.1.0"), "//- draw.sh\ngrapher lib --out public");
    check(&[PLAYWRIGHT, NEXT, APP, script], &[(bump, NOTHING)]);
    check(&[PLAYWRIGHT, NEXT, &APP.replace("icon-maker &&", "sh draw.sh &&"), script], &[(bump, GLOBAL)]);
}

#[test]
fn a_scoped_package_may_name_its_program_after_both_parts() {
    let (bump, scoped) = (Edit("package.json", "^5.0.0", "^5.1.0"), APP.replace("\"grapher\"", "\"@kit/grapher\""));
    check(&[PLAYWRIGHT, NEXT, &scoped.replace("grapher src", "kit-grapher src")], &[(bump, NOTHING)]);
    check(&[PLAYWRIGHT, NEXT, &scoped.replace("icon-maker &&", "kit-grapher &&")], &[(bump, GLOBAL)]);
}

#[test]
fn what_compiles_or_tests_a_package_is_not_loaded_with_it() {
    let lock = |compiler: &str| {
        let needing = format!("\"version\": \"11.0.2\", \"dependencies\": {}", ranges(&["chalk"]));
        let lock = npm().replace("\"version\": \"11.0.2\", \"dependencies\": {  }", &needing);
        format!("//- package-lock.json\n{}", lock.replace("styled", compiler))
    };
    let bump = Edit("package-lock.json", "12.0.2", "12.0.3");
    check(&[PLAYWRIGHT, NEXT, APP, &lock("node-gyp")], &[(bump, NOTHING)]);
    check(&[PLAYWRIGHT, NEXT, APP, &lock("karma")], &[(bump, NOTHING)]);
    check(&[PLAYWRIGHT, NEXT, APP, &lock("node-gyp-build")], &[(bump, GLOBAL)]);
}

#[test]
fn one_importer_does_not_account_for_code_that_gets_a_package_unasked() {
    let app = |name: &str, config: &str| {
        format!(
            "//- package.json\n{{ \"dependencies\": {{ \"next\": \"15\", \"{name}\": \"1.0.0\" }} }}
//- app/cart/page.tsx\nimport {{ part }} from '{name}';\nexport default () => <b>{{part}}</b>;\n{config}"
        )
    };
    let resolver = "//- next.config.js
import Components from 'unplugin-vue-components/webpack';
export default { plugins: [Components({ resolvers: [TeaKitResolver()] })] };";
    let runtime = r#"//- tsconfig.json
{ "compilerOptions": { "jsxImportSource": "@paint/react" } }"#;
    let listing = "//- next.config.js\nexport default { transpilePackages: ['tea-kit'] };";
    for (name, config, expected) in [
        ("tea-kit", resolver, GLOBAL),
        ("money", resolver, "cart"),
        ("ts", resolver, "cart"),
        ("tea-kit", listing, "cart"),
        ("@paint/react", runtime, GLOBAL),
        ("@prisma/client", "", GLOBAL),
    ] {
        check(&[PLAYWRIGHT, NEXT, &app(name, config)], &[(Edit("package.json", "1.0.0", "2.0.0"), expected)]);
    }
}
