//! What such a file is, by its name alone. Conventions are rows.

use base::repo_path::{extension, file_name, parent};
use facts::nature::{is_in, is_named};
use facts::{Inert, Kind, Nature};

use crate::catalogue::locale_of;

/// Files that make their folder a documentation site.
const DOCS_MARKERS: &[&str] = &["docs.json", "mint.json", "mkdocs.yml"];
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
    "pre-commit",
    "prepare-commit-msg",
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
/// In the languages that are not traced, and snapshots in any.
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

pub fn presume(path: &str) -> Nature {
    let mut kinds = Kind::empty();
    kinds.set(Kind::WORKFLOW, is_workflow(path));
    kinds.set(Kind::CATALOGUE, locale_of(path).is_some());
    kinds.set(Kind::PACKAGE_MARKER, is_docs_site_marker(path));
    let inert = if is_documentation(path) {
        Some(Inert::Documentation)
    } else if is_named(path, UNIT_TEST_NAMES) {
        Some(Inert::UnitTest)
    } else {
        (is_named(path, TOOL_SETTINGS) || is_in(path, TOOL_FOLDERS) || is_workflow(path)).then_some(Inert::ToolSettings)
    };
    Nature { form: None, kinds, inert }
}

pub fn is_docs_site_marker(path: &str) -> bool {
    DOCS_MARKERS.contains(&file_name(path)) && parent(path).ends_with("docs")
}

fn is_workflow(path: &str) -> bool {
    (path.starts_with(".github/workflows/") || path.starts_with(".circleci/") || path == ".gitlab-ci.yml")
        && matches!(extension(path), "yml" | "yaml")
}

fn is_documentation(path: &str) -> bool {
    let (name, extension) = (file_name(path), extension(path));
    let is_prose = PROSE_EXTENSIONS.contains(&extension);
    let is_named_so =
        (is_prose || matches!(extension, "" | "txt")) && DOC_NAMES.iter().any(|doc| name.starts_with(doc));
    let is_figure = FIGURE_EXTENSIONS.contains(&extension) && is_in(path, &["docs", "doc", "documentation"]);
    is_named_so || (is_prose || is_figure) && !is_in(path, CONTENT_FOLDERS)
}
