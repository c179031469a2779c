//! What a file's imports, exports and calls say of it as a whole.

use facts::{CallRole, DEFAULT, Facts, Use};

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
];
const SERVER_EXPORTS: &[&str] = &["loader", "action", "actions", "clientLoader", "clientAction"];

pub fn add_traits(facts: &mut Facts) {
    facts.traits.imports_unit_runner = facts.imports(is_unit_runner);
    facts.traits.drives_browser = facts.imports(|specifier| specifier.contains("playwright"));
    facts.traits.imports_spec_runner = facts.imports(|specifier| specifier == SPEC_RUNNER);
    // A default export may be a global setup that a config names in a way that is not seen.
    facts.traits.is_spec_helper =
        facts.traits.imports_spec_runner && facts.export(DEFAULT).is_none() && !facts.exports.is_empty();
    facts.traits.answers_requests = SERVER_EXPORTS.iter().any(|name| facts.export(name).is_some());
    for decl in &mut facts.decls {
        decl.makes_router =
            decl.uses.iter().any(|used| matches!(used, Use::Name(name) if plays(CallRole::MakesRouter, name)));
    }
}

fn is_unit_runner(specifier: &str) -> bool {
    UNIT_TEST_PACKAGES.iter().any(|package| {
        let rest = specifier.strip_prefix(package);
        rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('/') || package.ends_with('-'))
    })
}
