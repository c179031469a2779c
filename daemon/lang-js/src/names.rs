//! What a file of a JavaScript project is, by its name alone. Conventions are rows.

use base::repo_path::{extension, file_name, stem};
use facts::nature::{is_in, is_named, is_test_named};
use facts::{Form, Inert, Kind, Nature};

use crate::extract::{Grammar, catalogue};
use crate::runners::config_of;

pub const MANIFEST: &str = "package.json";
pub const WORKSPACE_MANIFEST: &str = "pnpm-workspace.yaml";
/// The functions that define a step of a Gherkin feature.
pub const STEP_DEFINERS: &[&str] = &["Given", "When", "Then", "And", "But", "Step", "defineStep"];
pub const TEST_FUNCTIONS: &[&str] = &["test", "it", "describe", "context", "specify", "xit", "xdescribe"];
const LOCKFILES: &[&str] =
    &["package-lock.json", "npm-shrinkwrap.json", "yarn.lock", "pnpm-lock.yaml", "bun.lock", "bun.lockb", "deno.lock"];
/// Files that make their folder an app even without a package.json, as in an Nx workspace.
const APP_MARKERS: &[&str] = &["project.json*", "next.config.*", "nuxt.config.*", "svelte.config.*", "astro.config.*"];
/// Names that shape the whole build or its environment, in whichever folder they lie.
const BUILD_CONFIGS: &[&str] = &[
    "vite.config.*",
    "vite.*.config.*",
    "webpack.*",
    "vue.config.*",
    "tailwind.config.*",
    ".babelrc*",
    ".swcrc",
    ".postcssrc*",
    ".browserslistrc",
    "tsconfig*.json",
    "turbo.json",
    ".npmrc",
    ".yarnrc*",
    ".nvmrc",
    ".node-version",
    ".env",
    ".env.*",
];
/// Names that do so at the top of their package.
const TOP_BUILD_CONFIGS: &[&str] = &[
    "rspack.config.*",
    "rsbuild.config.*",
    "rollup.config.*",
    "rolldown.config.*",
    "tsup.config.*",
    "tsdown.config.*",
    "contentlayer.config.*",
    "content-collections.*",
    "source.config.*",
    "content.config.*",
    "velite.config.*",
    "panda.config.*",
    "next.config.*",
    "nuxt.config.*",
    "svelte.config.*",
    "astro.config.*",
    "craco.config.*",
    "remix.config.*",
    "react-router.config.*",
    "app.config.*",
    "postcss.config.*",
    "uno.config.*",
    "unocss.config.*",
    "babel.config.*",
    "sentry.*.config.*",
    "prisma.config.*",
    "i18n.config.*",
    "lingui.config.*",
    "next-i18next.config.*",
    "drizzle.config.*",
    "jsconfig*.json",
    "angular.json",
    "nx.json",
    "project.json",
    "nest-cli.json",
    "pnpm-workspace.yaml",
    "cypress.env.json",
];
const UNIT_TEST_SETTINGS: &[&str] = &[
    "vitest.*",
    "jest.config.*",
    "jest.setup.*",
    "karma.conf.*",
    "setupTests.*",
    ".mocharc*",
    ".nycrc*",
    "nyc.config.*",
    ".c8rc*",
    "jest.*.config.*",
    "jest.config*.json",
    "ava.config.*",
    "jasmine.json",
    "stryker.conf*",
    "web-test-runner.config.*",
    "playwright-ct.config.*",
    "tsconfig.spec.json",
    "tsconfig.vitest.json",
    "tsconfig.jest.json",
    "tsconfig.eslint.json",
    "tsconfig.storybook.json",
    "setup-jest.*",
    "jest.polyfills.*",
];
const UNIT_TEST_FOLDERS: &[&str] = &["__tests__", "__mocks__", "__snapshots__"];
const STORIES: &[&str] = &[
    "*.stories.*",
    "*.story.*",
    "*.cosmos.*",
    "cosmos.config.*",
    "cosmos.decorator.*",
    "*.figma.tsx",
    "histoire.config.*",
    "histoire.setup.*",
];
pub const TYPE_DECLARATIONS: &[&str] = &["*.d.ts", "*.d.mts", "*.d.cts"];
const RESOLVER_CONFIG_WORDS: &[&str] = &["tsconfig", "jsconfig", "typescript-config"];

pub fn presume(path: &str) -> Nature {
    let mut kinds = Kind::empty();
    kinds.set(Kind::LOCKFILE, LOCKFILES.contains(&file_name(path)));
    kinds.set(Kind::MANIFEST, matches!(file_name(path), MANIFEST | WORKSPACE_MANIFEST));
    kinds.set(Kind::BUILD_CONFIG, is_named(path, BUILD_CONFIGS));
    kinds.set(Kind::BUILD_CONFIG_AT_TOP, is_named(path, TOP_BUILD_CONFIGS));
    if !is_installed(path) {
        kinds.set(Kind::TOOL_CONFIG, stem(path).ends_with(".config") && Grammar::of(path).is_some());
        let configures_imports =
            extension(path) == "json" && RESOLVER_CONFIG_WORDS.iter().any(|word| path.contains(word));
        kinds.set(Kind::PACKAGE_MARKER, file_name(path) == MANIFEST || is_app_marker(path));
        kinds.set(Kind::RESOLVER_CONFIG, file_name(path) == MANIFEST || configures_imports);
        kinds.set(Kind::RUNNER_CONFIG, config_of(path).is_some());
        kinds.set(Kind::CATALOGUE, catalogue::locale_of(path).is_some());
    }
    Nature { form: None, kinds, inert: inert_kind(path) }
}

pub fn is_bundlers_config(path: &str) -> bool {
    const BUNDLERS: &str = "vite webpack rspack rsbuild rollup next nuxt svelte astro vue craco tsup tsdown rolldown";
    file_name(path).split_once('.').is_some_and(|(tool, _)| BUNDLERS.split(' ').any(|bundler| bundler == tool))
}

pub fn grammar_of(path: &str) -> Option<Grammar> {
    Grammar::of(path).filter(|_| !is_installed(path))
}

pub fn form_of(path: &str, grammar: Grammar) -> Form {
    match grammar {
        Grammar::TypeScript | Grammar::Tsx => Form::Script,
        Grammar::Vue | Grammar::Svelte | Grammar::Astro => Form::Component,
        Grammar::Html => Form::Page,
        Grammar::Mdx | Grammar::Graphql => Form::Prose,
        Grammar::Css if path.contains(".module.") => Form::ScopedStylesheet,
        Grammar::Css => Form::Stylesheet,
    }
}

pub fn is_app_marker(path: &str) -> bool {
    is_named(path, APP_MARKERS)
}

fn is_installed(path: &str) -> bool {
    path.contains("node_modules/") || path.starts_with(".yarn/")
}

fn inert_kind(path: &str) -> Option<Inert> {
    if is_test_named(path) && Grammar::of(path).is_some() {
        Some(Inert::UnitTest)
    } else if is_named(path, UNIT_TEST_SETTINGS) || is_in(path, UNIT_TEST_FOLDERS) {
        Some(Inert::UnitTestSupport)
    } else if is_named(path, STORIES) || is_in(path, &[".storybook", ".ladle"]) {
        Some(Inert::Story)
    } else {
        is_named(path, TYPE_DECLARATIONS).then_some(Inert::Types)
    }
}
