//! The CI workflow that `init` writes, for a repository's own provider, package manager and suites.

mod packages;

use std::collections::BTreeSet;
use std::path::Path;

use e2e_impactd_proto::query::Selection;
use e2e_impactd_proto::terms::Framework;
use e2e_impactd_proto::{Error, Result};

use self::packages::{Installation, Manager};
use crate::provider::Provider;
use crate::runner::Runner;
use crate::runner::paths::{relative, slashed};

const PROGRAM: &str = "e2e-impactd";
/// Each job installs the packages anew, which a few specs do not repay.
const SPECS_FOR_A_SHARD: usize = 10;
const MAX_SHARDS: usize = 4;

pub struct Workflow {
    /// From the repository root.
    pub path: &'static str,
    pub text: String,
    /// What the team must do before it works.
    pub steps_left: Vec<String>,
}

impl Workflow {
    /// `selection` runs every spec.
    pub fn new(provider: Provider, root: &Path, selection: &Selection, default_branch: &str) -> Result<Self> {
        let runners: Vec<Runner> = selection.suites.iter().map(|suite| Runner { root, suite }).collect();
        let installations: BTreeSet<_> =
            runners.iter().map(|runner| Installation::serving(root, &runner.folder())).collect();
        let with_program = installations.iter().find(|installation| installation.depends_on(root, PROGRAM));
        let Some(home) = with_program.or(installations.first()) else {
            return Err(Error::input("there is no suite to write a workflow for", "see `e2e-impactd doctor`"));
        };
        let playwright: Vec<&Runner> =
            runners.iter().filter(|runner| runner.suite.framework == Framework::Playwright).collect();
        let playwright_folder = playwright.first().map(|runner| runner.folder()).unwrap_or_default();
        // Playwright refuses to merge reports of different test folders unless it is given a config.
        let merge_config = match &playwright[..] {
            [first, _, ..] => first.suite.config.as_deref().map(|config| relative(&playwright_folder, config)),
            _ => None,
        };
        let largest = selection.suites.iter().map(|suite| suite.run.len()).max().unwrap_or(0);
        let shards = largest.div_ceil(SPECS_FOR_A_SHARD).clamp(1, MAX_SHARDS);
        let install = install_script(&installations, home, provider)?;
        let (template, path) = match provider {
            Provider::Github => (include_str!("github.template"), ".github/workflows/e2e.yml"),
            Provider::Gitlab if root.join(".gitlab-ci.yml").exists() => {
                (include_str!("gitlab.template"), ".gitlab/e2e.yml")
            }
            Provider::Gitlab => (include_str!("gitlab.template"), ".gitlab-ci.yml"),
        };
        let values = [
            ("BRANCH", serde_json::Value::from(default_branch).to_string()),
            ("SETUP", github_setup(root, &install)),
            ("INSTALL", install),
            ("TOOL", tool(home)?),
            ("EXEC", home.manager.exec().to_owned()),
            ("SHARDS", shards.to_string()),
            ("JOBS", (shards * runners.len()).to_string()),
            ("PLAYWRIGHT_FOLDER", word(&playwright_folder)?),
            (
                "MERGE_CONFIG",
                merge_config.map(|config| Ok(format!(" --config {}", word(&config)?))).transpose()?.unwrap_or_default(),
            ),
        ];

        let mut steps_left = Vec::new();
        if with_program.is_none() {
            steps_left.push(format!(
                "Add {PROGRAM} to the dev dependencies in {}.",
                Path::new(&home.folder).join("package.json").display()
            ));
        }
        steps_left.push("Add what the app needs before its tests, where the workflow says so.".to_owned());
        if path == ".gitlab/e2e.yml" {
            steps_left.push(format!("Add `- local: {path}` under `include:` in .gitlab-ci.yml."));
        }
        Ok(Self { path, text: fill(template, &selection.frameworks, &values), steps_left })
    }
}

/// `@NAME@` takes its value, at the line's indentation. Lines between `@IF runner@` and `@END@` are for that runner.
fn fill(template: &str, frameworks: &[Framework], values: &[(&str, String)]) -> String {
    let (mut text, mut is_wanted) = (String::new(), true);
    for line in template.lines() {
        if let Some(name) = line.strip_prefix("@IF ") {
            is_wanted = frameworks.iter().any(|framework| framework.as_str() == name.trim_end_matches('@'));
        } else if line == "@END@" {
            is_wanted = true;
        } else if is_wanted {
            let new_line = format!("\n{}", &line[..line.len() - line.trim_start().len()]);
            let put = |line: String, (name, value): &(&str, String)| {
                line.replace(&format!("@{name}@"), &value.replace('\n', &new_line))
            };
            text.push_str(&values.iter().fold(line.to_owned(), put));
            text.push('\n');
        }
    }
    text
}

fn install_script(installations: &BTreeSet<Installation>, home: &Installation, provider: Provider) -> Result<String> {
    let mut lines = Vec::new();
    for Installation { folder, manager } in installations {
        lines.push(match folder.as_str() {
            "" => manager.install().replace(" && ", "\n"),
            folder => format!("(cd {} && {})", word(folder)?, manager.install()),
        });
    }
    if home.manager != Manager::Yarn {
        let programs = word(&slashed(&Path::new(&home.folder).join("node_modules/.bin")))?;
        lines.push(match provider {
            Provider::Github => format!("realpath {programs} >> \"$GITHUB_PATH\""),
            Provider::Gitlab => format!("PATH=\"$(realpath {programs}):$PATH\""),
        });
    }
    Ok(lines.join("\n"))
}

fn github_setup(root: &Path, install: &str) -> String {
    let version = match [".nvmrc", ".node-version"].into_iter().find(|file| root.join(file).is_file()) {
        Some(file) => format!("node-version-file: {file}"),
        None => "node-version: 22".to_owned(),
    };
    // The action's own cache asks the package manager for its folder, before that is installed.
    let node = format!("- uses: actions/setup-node@v5\n  with:\n    {version}\n    package-manager-cache: false");
    format!("{node}\n- name: Install packages\n  run: |\n    {}", install.replace('\n', "\n    "))
}

fn tool(home: &Installation) -> Result<String> {
    Ok(match (home.manager, home.folder.as_str()) {
        (Manager::Yarn, "") => format!("yarn {PROGRAM}"),
        (Manager::Yarn, folder) => format!("yarn --cwd {} {PROGRAM}", word(folder)?),
        _ => PROGRAM.to_owned(),
    })
}

/// A path as one word, which YAML, a shell and GitHub's expressions all read as text.
fn word(path: &str) -> Result<String> {
    if path.contains(|character: char| character.is_control() || "'$#".contains(character)) || path.contains(": ") {
        return Err(Error::input(
            format!("the path {path:?} cannot be written into a workflow"),
            "rename it, or adapt the workflow in the manual's CI page by hand",
        ));
    }
    let is_plain = path.chars().all(|character| character.is_alphanumeric() || "/._-".contains(character));
    Ok(match path {
        "" => ".".to_owned(),
        _ if is_plain => path.to_owned(),
        _ => format!("'{path}'"),
    })
}
