//! What a file's imports, exports and calls say of it as a whole.

use facts::{CallRole, DEFAULT, Facts, MODULE, Use};

use crate::frameworks::plays;

const SPEC_RUNNER: &str = "@playwright/test";
const UNIT_TEST_PACKAGES: &[&str] = &[
    "vitest",
    "@jest/globals",
    "node:test",
    "bun:test",
    "ava",
    "uvu",
    "supertest",
    "@vue/test-utils",
    "@angular/core/testing",
    "@nestjs/testing",
    "@testing-library/react",
    "@testing-library/vue",
    "@testing-library/svelte",
    "@testing-library/jest-dom",
    "@playwright/experimental-ct-",
    "@storybook/test",
    "storybook/test",
];
const LINT_RULE_PACKAGES: &[&str] = &["@typescript-eslint/utils", "@angular-eslint/utils", "@oxlint/plugins"];
const PROCESS_PACKAGES: &[&str] = &[
    "child_process",
    "execa",
    "zx",
    "shelljs",
    "cross-spawn",
    "tinyexec",
    "concurrently",
    "bun",
    "testcontainers",
    "docker-compose",
];
const STORY_PACKAGES: &[&str] = &["@storybook/", "storybook-", "@ladle/"];
const FILE_MODULES: &[&str] = &[
    "fs",
    "fs-extra",
    "graceful-fs",
    "fs-jetpack",
    "path",
    "pathe",
    "child_process",
    "execa",
    "zx",
    "dotenv",
    "@dotenvx",
    "testcontainers",
];
const FILE_GLOBALS: &[&str] =
    &["Bun", "Deno", "fetch", "require", "process.cwd", "process.loadEnvFile", "__dirname", "import.meta.url"];
const SERVER_EXPORTS: &[&str] = &["loader", "action", "actions", "clientLoader", "clientAction"];

pub fn add_traits(facts: &mut Facts, text: &str) {
    facts.traits.starts_programs = facts.imports(|name| PROCESS_PACKAGES.contains(&name.trim_start_matches("node:")));
    facts.traits.declares_unit_tests = declares_unit_tests(facts);
    // Mostly a story imports only types from there, which leave no trace in its facts.
    let names_story_types = || text.contains("Meta") || text.contains("Story");
    let is_from = |package: &&str| ["from '", "from \""].iter().any(|from| text.contains(&format!("{from}{package}")));
    facts.traits.is_story =
        facts.export(DEFAULT).is_some() && names_story_types() && STORY_PACKAGES.iter().any(is_from);
    facts.traits.imports_unit_runner = facts.imports(is_unit_runner);
    facts.traits.extends_a_linter = facts.imports(|specifier| LINT_RULE_PACKAGES.contains(&specifier));
    facts.traits.drives_browser = facts.imports(|specifier| specifier.contains("playwright"));
    facts.traits.imports_spec_runner = facts.imports(|specifier| specifier == SPEC_RUNNER);
    // A default export may be a global setup that a config names in a way that is not seen.
    facts.traits.is_spec_helper =
        facts.traits.imports_spec_runner && facts.export(DEFAULT).is_none() && !facts.exports.is_empty();
    facts.traits.answers_requests = SERVER_EXPORTS.iter().any(|name| facts.export(name).is_some())
        || facts.export("Route").is_some() && text.contains("handlers");
    let is_file_module = |specifier: &str| {
        specifier.trim_start_matches("node:").split('/').next().is_some_and(|name| FILE_MODULES.contains(&name))
    };
    let is_file_global =
        |used: &Use| matches!(used, Use::Name(name) if FILE_GLOBALS.iter().any(|global| name.starts_with(global)));
    facts.traits.opens_no_files =
        !facts.imports(is_file_module) && !facts.decls.iter().flat_map(|decl| &decl.uses).any(is_file_global);
    for decl in &mut facts.decls {
        decl.makes_router =
            decl.uses.iter().any(|used| matches!(used, Use::Name(name) if plays(CallRole::MakesRouter, name)));
    }
}

/// On being loaded, it calls globals that only a test runner has.
fn declares_unit_tests(facts: &Facts) -> bool {
    let uses = |name: &str| {
        facts.binding(name).is_none() && facts.decls[MODULE].uses.iter().any(|used| used.root() == Some(name))
    };
    // Of a file that did not parse, every word is taken for a use. A test at least imports its subject.
    let is_telling = facts.problem.is_none() || !facts.specifiers.is_empty();
    is_telling
        && facts.exports.is_empty()
        && (uses("it") || uses("test"))
        && (uses("describe") || uses("expect"))
        && !uses("cy")
}

fn is_unit_runner(specifier: &str) -> bool {
    UNIT_TEST_PACKAGES.iter().any(|package| {
        let rest = specifier.strip_prefix(package);
        rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('/') || package.ends_with('-'))
    })
}
