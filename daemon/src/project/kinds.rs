//! What a file is, by its name alone. Conventions are rows.

use super::Project;
use crate::extract::Facts;
use crate::pattern::{HOLE_STR, fits};
use crate::repo_path::{extension, file_name, parent, stem};

pub const DOCUMENTATION: &str = "documentation";
pub const STORY: &str = "a story";

const LOCKFILES: &[&str] =
    &["package-lock.json", "npm-shrinkwrap.json", "yarn.lock", "pnpm-lock.yaml", "bun.lock", "bun.lockb", "deno.lock"];

/// Names that shape the whole build or its environment. A `*` stands for any text.
const BUILD_CONFIGS: &[&str] = &[
    "vite.config.*",
    "vite.*.config.*",
    "webpack.*",
    "rspack.config.*",
    "rsbuild.config.*",
    "rollup.config.*",
    "next.config.*",
    "nuxt.config.*",
    "svelte.config.*",
    "astro.config.*",
    "vue.config.*",
    "craco.config.*",
    "remix.config.*",
    "react-router.config.*",
    "app.config.*",
    "tailwind.config.*",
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
    ".babelrc*",
    ".swcrc",
    ".postcssrc*",
    ".browserslistrc",
    "tsconfig*.json",
    "jsconfig*.json",
    "angular.json",
    "nx.json",
    "project.json",
    "nest-cli.json",
    "turbo.json",
    "pnpm-workspace.yaml",
    ".npmrc",
    ".yarnrc*",
    ".nvmrc",
    ".node-version",
    ".env",
    ".env.*",
    "cypress.env.json",
];

const TOOL_SETTINGS: &[&str] = &[
    ".editorconfig",
    ".gitignore",
    ".gitattributes",
    ".gitkeep",
    ".keep",
    ".mailmap",
    ".git-blame-ignore-revs",
    ".eslint*",
    "eslint.config.*",
    ".prettier*",
    "prettier.config.*",
    ".stylelint*",
    "stylelint.config.*",
    "biome.json*",
    ".oxlintrc*",
    ".oxfmtrc*",
    ".markdownlint*",
    "commitlint.config.*",
    ".commitlintrc*",
    "lint-staged.config.*",
    ".lintstagedrc*",
    "lefthook*.y*ml",
    ".lefthook*.y*ml",
    "*.before-e2e-impactd",
    ".pre-commit-config.yaml",
    "pre-commit",
    "prepare-commit-msg",
    "renovate.json*",
    ".renovaterc*",
    "codecov.y*ml",
    ".codecov.y*ml",
    ".codeclimate.y*ml",
    ".coderabbit.y*ml",
    "cspell*",
    ".cspell*",
    "knip.*",
    "sonar-project.properties",
    ".golangci.*",
    ".sqlfluff*",
    ".yamllint*",
    ".shellcheckrc",
    "crowdin.y*ml",
    "cliff.toml",
    ".releaserc*",
    "release-please*",
    ".release-please*",
    ".all-contributorsrc",
    ".cursorrules",
    ".cursorignore",
    ".mcp.json",
    "*.code-workspace",
    "CODEOWNERS",
    ".env*example",
    ".env*sample",
    ".env*template",
];
const TOOL_FOLDERS: &[&str] = &[
    ".github",
    ".gitlab",
    ".vscode",
    ".idea",
    ".zed",
    ".devcontainer",
    ".husky",
    ".lefthook",
    ".githooks",
    ".git-hooks",
    ".hooks",
    "githooks",
    "git-hooks",
    ".changeset",
    ".cursor",
    ".claude",
    ".agents",
    ".codex",
    ".windsurf",
];
const UNIT_TEST_SETTINGS: &[&str] = &[
    "vitest.*",
    "jest.config.*",
    "jest.setup.*",
    "karma.conf.*",
    "setupTests.*",
    ".mocharc*",
    ".nycrc*",
    "playwright-ct.config.*",
    "tsconfig.spec.json",
];
const UNIT_TEST_NAMES: &[&str] = &[
    "*_test.go",
    "test_*.py",
    "*_test.py",
    "*_spec.rb",
    "*_test.rb",
    "*_test.exs",
    "*Test.java",
    "*Test.php",
    "*.snap",
];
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
const TEST_FOLDERS: &[&str] = &["test", "tests", "e2e", "cypress", "playwright", "__tests__", "__mocks__", "e2e-tests"];
const DOC_NAMES: &[&str] = &[
    "README",
    "LICENSE",
    "LICENCE",
    "COPYING",
    "CHANGELOG",
    "CONTRIBUTING",
    "NOTICE",
    "AUTHORS",
    "SECURITY",
    "CODE_OF_CONDUCT",
    "AGENTS",
    "CLAUDE",
];
const PROSE_EXTENSIONS: &[&str] = &["md", "markdown", "mdx", "mdc", "rst", "adoc"];
const FIGURE_EXTENSIONS: &[&str] =
    &["txt", "png", "jpg", "jpeg", "gif", "svg", "webp", "pdf", "mp4", "drawio", "excalidraw"];
/// Folders whose prose is served, not read by developers.
const CONTENT_FOLDERS: &[&str] = &[
    "src",
    "app",
    "pages",
    "routes",
    "content",
    "posts",
    "_posts",
    "blog",
    "public",
    "static",
    "assets",
    "data",
    "templates",
    "views",
];

fn is_named(path: &str, names: &[&str]) -> bool {
    let name = file_name(path);
    names.iter().any(|row| if row.contains('*') { fits(&row.replace('*', HOLE_STR), name) } else { *row == name })
}

fn is_in(path: &str, folders: &[&str]) -> bool {
    parent(path).split('/').any(|folder| folders.contains(&folder))
}

pub fn is_installed(path: &str) -> bool {
    path.contains("node_modules/") || path.starts_with(".yarn/")
}

pub fn is_lockfile(path: &str) -> bool {
    LOCKFILES.contains(&file_name(path))
}

/// Build configs lie at the top of their package; deeper down, such a name is ordinary source.
pub fn is_build_config(project: &Project, path: &str) -> bool {
    let is_at_top = project.packages[project.packages.of(path)].folder == parent(path);
    (is_at_top || file_name(path).starts_with(['v', 'w', 't', '.']))
        && is_named(path, BUILD_CONFIGS)
        && inert_kind(path).is_none()
}

/// A file that decides where imports lead.
pub fn is_resolver_config(path: &str) -> bool {
    let is_named_so = || {
        file_name(path) == "package.json"
            || path.contains("tsconfig")
            || path.contains("jsconfig")
            || path.contains("typescript-config")
    };
    extension(path) == "json" && is_named_so() && !is_installed(path)
}

pub fn is_test_named(path: &str) -> bool {
    stem(path).split('.').skip(1).any(|part| matches!(part, "test" | "spec" | "cy" | "e2e-spec" | "test-d" | "bench"))
}

pub fn is_in_test_folder(path: &str) -> bool {
    is_in(path, TEST_FOLDERS)
}

pub fn imports_unit_runner(facts: &Facts) -> bool {
    let is_runner = |specifier: &str, package: &str| {
        specifier
            .strip_prefix(package)
            .is_some_and(|rest| rest.is_empty() || rest.starts_with('/') || package.ends_with('-'))
    };
    facts.imports(|specifier| UNIT_TEST_PACKAGES.iter().any(|package| is_runner(specifier, package)))
}

pub fn is_ci_workflow(path: &str) -> bool {
    (path.starts_with(".github/workflows/") || path.starts_with(".circleci/") || path == ".gitlab-ci.yml")
        && extension(path).ends_with("ml")
}

/// The kind of a file that cannot affect an end-to-end run, provided that nothing uses it.
pub fn inert_kind(path: &str) -> Option<&'static str> {
    let (name, extension) = (file_name(path), extension(path));
    let is_prose = PROSE_EXTENSIONS.contains(&extension);
    let is_doc_named =
        DOC_NAMES.iter().any(|doc| name.starts_with(doc)) && (is_prose || matches!(extension, "" | "txt"));
    let is_in_docs = is_in(path, &["docs", "doc", "documentation"]) && FIGURE_EXTENSIONS.contains(&extension);
    Some(match () {
        () if is_doc_named || (is_prose || is_in_docs) && !is_in(path, CONTENT_FOLDERS) => DOCUMENTATION,
        () if is_test_named(path) && super::Grammar::of(path).is_some() || is_named(path, UNIT_TEST_NAMES) => {
            "a unit test"
        }
        () if is_named(path, UNIT_TEST_SETTINGS) || is_in(path, &["__tests__", "__mocks__", "__snapshots__"]) => {
            "part of the unit tests"
        }
        () if name.contains(".stories.") || name.contains(".story.") || is_in(path, &[".storybook"]) => STORY,
        () if [".d.ts", ".d.mts", ".d.cts"].iter().any(|suffix| name.ends_with(suffix)) => "type declarations",
        () if is_named(path, TOOL_SETTINGS) || is_in(path, TOOL_FOLDERS) || is_ci_workflow(path) => {
            "settings of an editor, a linter or a code host"
        }
        () => return None,
    })
}
