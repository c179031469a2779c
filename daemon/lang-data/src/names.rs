//! What such a file is, by its name alone. Conventions are rows.

use base::repo_path::{extension, file_name, parent};
use facts::nature::{is_in, is_named};
use facts::{Inert, Kind, Nature};

use crate::catalogue::locale_of;
use crate::tasks::Format;

/// Files that make their folder a documentation site.
const DOCS_MARKERS: &[&str] = &["docs.json", "mint.json", "mkdocs.yml"];
/// At the top of the repository. Deeper down, such a file may be a vendored library's.
pub const VERSION_FILES: &[&str] = &["VERSION", ".version", "version.txt", "VERSION.txt"];
const VARIABLE_FILES: &[&str] = &[".env", ".env.*", ".env-*", "*.env", "*.env.example", "*.env.template"];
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
    ".pre-commit-config.yaml",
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
    "*.env.example",
    "*.env.template",
    "i18n.lock",
    "lingo.lock",
    ".tolgeerc*",
    "lokalise*.y*ml",
    ".phrase*.yml",
    "transifex.y*ml",
    "skills-lock.json",
    ".licenserc*",
    ".gitleaks*",
    ".trivyignore*",
    ".snyk",
    ".semgrepignore",
    ".hadolint*",
    "audit-ci.json*",
    ".dependency-cruiser.*",
    ".syncpackrc*",
    ".ncurc*",
    ".size-limit*",
    ".lighthouserc*",
    "lighthouserc.*",
    "unlighthouse.config.*",
    "chromatic.config.*",
    "typedoc.json",
    "release.config.*",
    ".release-it*",
    ".versionrc*",
    ".gitmoji*",
    ".czrc",
    ".npmignore",
    ".gitpod*",
    ".adr-dir",
    ".windsurfrules",
    ".clinerules",
    ".deepsource.toml",
    ".mergify.yml",
    ".kodiak.toml",
    ".restyled.y*ml",
    ".secrets.baseline",
    ".readthedocs.y*ml",
    "components.json",
    "lerna.json",
    "*.tsbuildinfo",
    "eslint-suppressions.json",
    "oxlint.config.*",
    "oxfmt.config.*",
    "dangerfile.*",
    "socket.yml",
    "opencode.json*",
    "context7.json",
    "*typos.toml",
    "lychee.toml",
    "*rustfmt.toml",
    "*clippy.toml",
    "deny.toml",
    "CITATION.cff",
    "MAINTAINERS",
    "sample.env",
    "*example.env",
    ".copier-answers*",
    "copier.y*ml",
    "OWNERS",
    "OWNERS_ALIASES",
    "REUSE.toml",
    ".knip.*",
    ".gitlint",
    ".yamlfmt",
    ".vale.ini",
    ".aider*",
    "*.http",
    "*.bru",
    "bruno.json",
    "*.postman_*.json",
];
/// Read by the tools that build images, deploy or release.
const DEPLOY_FILES: &[&str] = &[
    "*.dockerignore",
    "docker-bake.*",
    "*.tf",
    "*.tfvars",
    "*.tftest.hcl",
    ".terraform*",
    "Chart.yaml",
    "Chart.lock",
    "helmfile*.y*ml",
    "kustomization.y*ml",
    "skaffold.y*ml",
    "fly*.toml",
    "vercel.json",
    ".*ignore",
    "netlify.toml",
    "render.yaml",
    "railway.json",
    "railway.toml",
    "heroku.yml",
    "scalingo.json",
    ".buildpacks",
    "depot.json",
    ".goreleaser*.y*ml",
    "flake.lock",
    "*.tftpl",
    "terragrunt.hcl",
    "*.bicep",
    "Pulumi*.y*ml",
    "cdk.json",
    "cdk.context.json",
];
/// Folders whose YAML and its templates describe a deployment. Each may be hidden by a dot.
const DEPLOY_FOLDERS: &[&str] = &[
    "helm",
    "helm_deploy",
    "helm-chart",
    "helm-charts",
    "chart",
    "charts",
    "k8s",
    "kubernetes",
    "terraform",
    ".tekton",
    "ansible",
    "kustomize",
    ".openshift",
    ".argocd",
    ".nais",
];
const CODE_EXTENSIONS: &str = "go py rb php java kt kts scala groovy gradle cs fs rs ex exs clj swift dart c cpp pl lua \
    erb haml slim heex eex twig liquid ejs njk hbs handlebars mustache pug jinja jinja2 j2 tmpl gohtml templ jsp cshtml razor";
const DIALECTS: &[&str] =
    &["gjs", "gts", "coffee", "civet", "res", "marko", "riot", "cljs", "es6", "wasp", "elm", "edge", "eta"];
const SETTINGS_EXTENSIONS: &[&str] = &["json", "jsonc", "yml", "yaml", "toml", "ini", "cfg", "conf", "xml", "csproj"];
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
    ".copier",
    ".cursor",
    ".claude",
    ".agents",
    ".codex",
    ".windsurf",
    ".gemini",
    ".claude-plugin",
    ".codex-plugin",
    ".tx",
    ".vale",
    ".opencode",
    ".kiro",
    ".roo",
    ".serena",
    ".taskmaster",
    ".specify",
    ".beads",
    ".agent",
    ".clinerules",
    ".junie",
    ".amazonq",
    ".continue",
    ".augment",
    ".kilocode",
    ".trae",
    ".trunk",
    "openspec",
    ".changes",
    "changelog.d",
    "LICENSES",
    "vendor-bin",
];
const UNIT_TEST_NAMES: &[&str] = &["*.snap", "*.storyshot"];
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
    "ARCHITECTURE",
    "DEVELOPMENT",
    "TESTING",
    "TODO",
    "AGENTS",
    "CLAUDE",
];
const DOC_FOLDERS: &[&str] = &["docs", "doc", "documentation"];
/// It is named after the program that makes a site of the documents.
const MANUAL_SETTINGS: &str = "mkdocs.y*ml";
const PROSE_EXTENSIONS: &[&str] = &["md", "markdown", "mdx", "mdc", "rst", "adoc"];
const FIGURE_EXTENSIONS: &[&str] = &[
    "txt",
    "png",
    "jpg",
    "jpeg",
    "gif",
    "svg",
    "webp",
    "pdf",
    "mp4",
    "mov",
    "webm",
    "drawio",
    "excalidraw",
    "mmd",
    "puml",
];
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
    let (mut kinds, format) = (Kind::empty(), Format::of(path));
    let is_workflow = format.is_some_and(Format::is_ci);
    kinds.set(Kind::WORKFLOW, is_workflow);
    kinds.set(Kind::TASKS, format.is_some());
    kinds.set(Kind::VARIABLES, is_named(path, VARIABLE_FILES) || format == Some(Format::Compose));
    kinds.set(Kind::CATALOGUE, locale_of(path).is_some());
    kinds.set(Kind::PACKAGE_MARKER, is_docs_site_marker(path));
    kinds.set(Kind::UNTRACED_CODE, is_code(path));
    kinds.set(Kind::DIALECT, is_a_dialect(path));
    kinds.set(Kind::SETTINGS, SETTINGS_EXTENSIONS.contains(&extension(path)));
    let inert = if is_documentation(path) {
        kinds.set(Kind::NOTICE, is_named(path, &["README*", "LICEN*", "COPYING*", "AGENTS.md", "CLAUDE.md"]));
        Some(Inert::Documentation)
    } else if is_named(path, UNIT_TEST_NAMES) {
        Some(Inert::UnitTest)
    } else if is_named(path, TOOL_SETTINGS) || is_in(path, TOOL_FOLDERS) || is_linters(path) || is_workflow {
        Some(Inert::ToolSettings)
    } else if is_named(path, &["*.pot", "messages.xlf", "messages.xmb"]) && locale_of(path).is_none() {
        Some(Inert::Extract)
    } else {
        is_tooling(path, format).then_some(Inert::Tooling)
    };
    Nature { form: None, kinds, inert }
}

/// A package of shared settings or rules, such as `eslint-config-shop`.
fn is_linters(path: &str) -> bool {
    let is_named_so = |folder: &str| {
        folder.contains("config") && ["eslint", "prettier", "stylelint"].iter().any(|linter| folder.contains(linter))
            || folder.starts_with("eslint-plugin")
            || folder.starts_with("eslint") && folder.ends_with("rules")
    };
    file_name(path) != "package.json" && parent(path).split('/').any(is_named_so)
}

pub fn is_a_dialect(path: &str) -> bool {
    DIALECTS.contains(&extension(path))
}

pub fn is_code(path: &str) -> bool {
    let own = extension(path);
    !matches!(own, "ts" | "tsx" | "js") && CODE_EXTENSIONS.split_ascii_whitespace().any(|known| known == own)
}

/// In a folder of content, such a file may be a download or a template.
fn is_tooling(path: &str, format: Option<Format>) -> bool {
    let deploys = |folder: &str| [folder, folder.trim_start_matches('.')].iter().any(|it| DEPLOY_FOLDERS.contains(it));
    let folders = parent(path).split('/');
    let is_chart = matches!(extension(path), "yml" | "yaml" | "tpl" | "gotmpl") && folders.clone().any(deploys);
    let is_served = || folders.take_while(|folder| !deploys(folder)).any(|folder| CONTENT_FOLDERS.contains(&folder));
    (format.is_some_and(Format::is_tooling) || is_chart || is_named(path, DEPLOY_FILES)) && !is_served()
}

pub fn is_docs_site_marker(path: &str) -> bool {
    DOCS_MARKERS.contains(&file_name(path)) && parent(path).ends_with("docs")
}

fn is_documentation(path: &str) -> bool {
    let (name, extension) = (file_name(path), extension(path));
    let is_prose = PROSE_EXTENSIONS.contains(&extension);
    let is_named_so =
        (is_prose || matches!(extension, "" | "txt")) && DOC_NAMES.iter().any(|doc| name.starts_with(doc));
    let is_figure = FIGURE_EXTENSIONS.contains(&extension) && is_in(path, DOC_FOLDERS);
    // A manual keeps its pictures among its own assets.
    let is_content = parent(path)
        .split('/')
        .scan(false, |is_in_docs, folder| {
            *is_in_docs |= DOC_FOLDERS.contains(&folder);
            Some(CONTENT_FOLDERS.contains(&folder) && !(*is_in_docs && folder == "assets"))
        })
        .any(|is_served| is_served);
    is_named_so || is_named(path, &[MANUAL_SETTINGS]) || (is_prose || is_figure) && !is_content
}
