//! What a package's name says of how it is used. Conventions are rows, in which a `*` stands for any text.

use base::pattern::fits_around;
use facts::dependencies::Usage;
use facts::provided_name;
use heck::ToSnakeCase;

const TYPES: &str =
    "@types/* @tsconfig/* @total-typescript/* undici-types csstype type-fest ts-essentials utility-types
    @cloudflare/workers-types bun-types schema-dts";
/// They go before [`PLATFORMS`], whose scopes hold some of them.
const TOOLS: &str = "*eslint* *prettier* *stylelint* @biomejs/* oxlint* oxfmt @oxlint/* standard xo tslint* globals
    markdownlint* remark-cli cspell @cspell/* knip depcheck madge dependency-cruiser sherif syncpack @manypkg/* publint
    @arethetypeswrong/* npm-check* ts-prune ts-unused-exports license-checker* audit-ci better-npm-audit snyk shellcheck
    vue-tsc svelte-check @astrojs/check @typescript/native-preview tsd typedoc* jsdoc size-limit @size-limit/*
    vitest vitest-* @vitest/* jest jest-* *-jest @jest/* @swc/jest mocha chai chai-* sinon sinon-* ava uvu tap jasmine*
    karma karma-* nyc c8 jsdom happy-dom @testing-library/* @vue/test-utils react-test-renderer enzyme* supertest nock
    @stryker-mutator/* @pact-foundation/* *storybook* chromatic identity-obj-proxy
    husky lefthook lint-staged simple-git-hooks pretty-quick @commitlint/* commitlint commitizen cz-* @changesets/*
    semantic-release* @semantic-release/* release-it @release-it/* standard-version conventional-changelog* bumpp
    all-contributors-cli plop hygen @lhci/cli junit-report-merger mochawesome-merge react-cosmos*
    ultracite secretlint @secretlint/* danger dprint sort-package-json lockfile-lint type-coverage jscpd np auto
    release-please changelogen git-cliff taze renovate pkg-pr-new gh-pages codecov coveralls @datadog/datadog-ci
    @angular/language-service ng-mocks @nestjs/testing @pinia/testing fake-indexeddb i18next-parser @crowdin/cli";
/// Tools that a bundler's config sets up, and that put nothing into the bundle.
const BESIDE_THE_BUILD: &str = "vitest @vitest/* @storybook/addon-vitest
    *bundle-analyzer *bundle-visualizer rollup-plugin-visualizer @codecov/*-plugin";
/// Frameworks, runners, compilers and bundlers, with the plugins that those load by themselves.
const PLATFORMS: &str = "next @next/* react react-dom react-scripts preact solid-js vue nuxt @nuxt/* @nuxtjs/* @vue/cli*
    @vue/compiler-* svelte @sveltejs/* astro @astrojs/* gatsby gatsby-* @angular/* @angular-devkit/* zone.js tslib
    react-router react-router-dom @react-router/* @remix-run/* vue-router @tanstack/*-router @tanstack/*-start
    express fastify koa hono @nestjs/core @nestjs/common @nestjs/cli @nestjs/platform-*
    @playwright/* playwright playwright-core playwright-bdd cypress
    typescript prisma vite rolldown rolldown-vite @vitejs/* vite-plugin-* unplugin-* webpack webpack-* *-webpack-plugin *-loader
    @rspack/* @rsbuild/* rollup @rollup/* rollup-plugin-* esbuild esbuild-* parcel @parcel/* tsup tsdown @swc/core
    @babel/* babel-* core-js terser turbo nx @nx/* browserslist caniuse-lite
    tailwindcss @tailwindcss/* postcss postcss-* autoprefixer cssnano lightningcss sass sass-embedded less stylus unocss";
/// Generated clients and query builders load these by name, beside the code that imports them.
const DATABASE_CLIENTS: &str = "@prisma/* pg mysql mysql2 mariadb sqlite3 better-sqlite3 tedious oracledb";
/// A config with one of these words supplies imports that code leaves out.
const PROVIDING_WORDS: &[&str] = &["defineNuxtConfig", "auto-import", "unplugin-vue-components", "jsxImportSource"];
const MAX_NAME_WORDS: usize = 5;
/// The programs whose names are not their package's.
const PROGRAMS: &[(&str, &str)] = &[
    ("npm-run-all*", "npm-run-all run-s run-p"),
    ("start-server-and-test", "start-test server-test"),
    ("@biomejs/biome", "biome"),
    ("@typescript/native-preview", "tsgo"),
    ("@storybook/*", "storybook"),
    ("storybook-*", "storybook"),
    ("@astrojs/check", "check"),
];

pub fn of(name: &str) -> Usage {
    if is_among(TYPES, name) {
        Usage::Types
    } else if is_among(TOOLS, name) || is_set_up_in_builds(name) {
        Usage::Tool
    } else if is_among(PLATFORMS, name) {
        Usage::Platform
    } else {
        Usage::Library
    }
}

/// By the packages that need it. Half of them need Node's types, `node-gyp` is done once an install has passed, and
/// Angular's builder takes Karma for unit tests.
pub fn is_never_loaded(name: &str) -> bool {
    is_among(TYPES, name) || matches!(name, "node-gyp" | "karma")
}

pub fn is_set_up_in_builds(name: &str) -> bool {
    is_among(BESIDE_THE_BUILD, name)
}

/// Such a config may speak of `element-plus` as `ElementPlusResolver`, and of `@vueuse/core` as `@vueuse/nuxt`.
pub fn is_provided_by(config: &str, name: &str) -> bool {
    let family = provided_name(name.split('/').next().unwrap_or(name));
    let speaks_of_it = || {
        let text = config.to_snake_case();
        let words = Vec::from_iter(text.split('_'));
        (1..=MAX_NAME_WORDS)
            .flat_map(|length| words.windows(length))
            .any(|run| run.concat().strip_prefix(&*family).is_some_and(|rest| rest.chars().all(char::is_numeric)))
    };
    PROVIDING_WORDS.iter().any(|word| config.contains(word)) && speaks_of_it()
}

pub fn is_loaded_by_name(name: &str) -> bool {
    is_among(DATABASE_CLIENTS, name)
}

pub fn programs(name: &str) -> Vec<String> {
    let own = match name.strip_prefix('@').and_then(|scoped| scoped.split_once('/')) {
        Some((scope, "cli")) => scope,
        Some((_, bare)) if bare.ends_with("-cli") => bare,
        _ => name,
    };
    let rows = PROGRAMS.iter().filter(|(package, _)| fits_around('*', package, name));
    let others = rows.flat_map(|(_, programs)| programs.split(' '));
    let unscoped = name.trim_start_matches('@').replace('/', "-");
    [name, own, own.trim_end_matches("-cli"), &unscoped].into_iter().chain(others).map(str::to_owned).collect()
}

fn is_among(rows: &str, name: &str) -> bool {
    rows.split_ascii_whitespace().any(|row| fits_around('*', row, name))
}
