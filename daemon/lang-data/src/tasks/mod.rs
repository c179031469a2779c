//! The files that say what is run: manifests, CI, makefiles, containers and shell scripts, each read as tasks.

mod commands;
mod docker;
mod packages;
mod recipes;
mod settings;
mod shell;
mod workflows;

use std::hash::Hash;

use base::repo_path::{extension, file_name, parent};
use base::tables::hash_of;
use facts::nature::{is_in, is_named};
use facts::tasks::{COMMON, Cue, Sign, Start, Step, Task};
use serde_json::Value;

pub use self::commands::steps;
use base::yaml;

/// Of the services that read GitHub's format.
const WORKFLOW_FOLDERS: &[&str] = &[".github/workflows", ".gitea/workflows", ".forgejo/workflows", ".depot/workflows"];
const OTHER_CI_FILES: &[&str] = &[
    "azure-pipelines*.y*ml",
    "bitbucket-pipelines.yml",
    ".travis.yml",
    ".drone.yml",
    ".woodpecker.y*ml",
    "cloudbuild*.y*ml",
    "buildspec*.y*ml",
    "Jenkinsfile*",
];
const OTHER_CI_FOLDERS: &[&str] = &[".buildkite", ".woodpecker", ".semaphore", ".azure-pipelines", ".azuredevops"];
const SHELLS: &[&str] = &["sh", "bash", "zsh", "dash", "ash"];

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Format {
    Manifest,
    Pipeline,
    Project,
    GitHub,
    Action,
    GitLab,
    Circle,
    OtherCi,
    Compose,
    Dockerfile,
    Makefile,
    Justfile,
    Taskfile,
    Shell,
    /// Its lines or strings are commands, among much else.
    Environment,
}

impl Format {
    pub fn of(path: &str) -> Option<Self> {
        let (name, is_yaml) = (file_name(path), matches!(extension(path), "yml" | "yaml"));
        Some(match name {
            _ if path.contains("node_modules/") => return None,
            packages::MANIFEST => Self::Manifest,
            _ if packages::TURBO_FILES.contains(&name) || name == packages::NX_FILE => Self::Pipeline,
            packages::PROJECT_FILE | "angular.json" => Self::Project,
            _ if is_yaml && WORKFLOW_FOLDERS.contains(&parent(path)) => Self::GitHub,
            _ if workflows::ACTION_FILES.contains(&name) => Self::Action,
            _ if is_yaml && name.contains("compose") && !name.contains("composer") => Self::Compose,
            _ if is_yaml && (name.contains("gitlab-ci") || is_in(path, &[".gitlab", ".gitlab-ci"])) => Self::GitLab,
            _ if is_yaml && path.starts_with(".circleci/") => Self::Circle,
            _ if is_named(path, OTHER_CI_FILES) || is_yaml && is_in(path, OTHER_CI_FOLDERS) => Self::OtherCi,
            _ if is_yaml && (path.starts_with("ci/") || path.starts_with(".ci/")) => Self::GitLab,
            _ if is_dockerfile(name) => Self::Dockerfile,
            _ if recipes::MAKEFILES.contains(&name) || extension(path) == "mk" => Self::Makefile,
            _ if recipes::JUSTFILES.contains(&name) => Self::Justfile,
            _ if recipes::TASKFILES.contains(&name) => Self::Taskfile,
            _ if SHELLS.contains(&extension(path)) => Self::Shell,
            _ if is_named(path, &["Procfile*", "flake.nix", "shell.nix", "default.nix"]) => Self::Environment,
            _ => return None,
        })
    }

    pub fn is_ci(self) -> bool {
        matches!(self, Self::GitHub | Self::GitLab | Self::Circle | Self::OtherCi)
    }

    /// Whether the file matters only if something runs it.
    pub fn is_tooling(self) -> bool {
        !matches!(self, Self::Manifest | Self::Pipeline | Self::Project)
    }
}

/// None for a file that holds no tasks.
pub fn read(path: &str, text: &str) -> Option<Vec<Task>> {
    let format = Format::of(path).or_else(|| has_shell_shebang(text).then_some(Format::Shell))?;
    let as_shell = |cue: Cue| vec![task(COMMON, cue, Start::Around, text, steps(text))];
    let mapping = || yaml::read(text).filter(Value::is_object);
    let tasks = match format {
        Format::Manifest => Some(packages::manifest(&json(text)?)),
        Format::Pipeline => Some(packages::pipeline(&json(text)?)),
        Format::Project => Some(packages::project(&json(text)?)),
        Format::GitHub => mapping().map(|file| workflows::github(&file)),
        Format::Action => mapping().map(|file| workflows::action(&file)),
        Format::GitLab => mapping().map(|file| workflows::gitlab(&file)),
        Format::Circle => mapping().map(|file| workflows::circle(&file)),
        Format::OtherCi => mapping().map(|file| workflows::whole(text, settings::steps(&file))),
        Format::Compose => mapping().map(|file| docker::services(file_name(path), &file)),
        Format::Taskfile => mapping().map(|file| recipes::taskfile(&file)),
        Format::Dockerfile => Some(docker::dockerfile(text)),
        Format::Makefile | Format::Justfile => Some(recipes::rules(text, format == Format::Justfile)),
        Format::Shell => Some(as_shell(Cue::Called)),
        // A Nix file lists the tools that a team has, and deploys with none of them by that.
        Format::Environment => {
            let used = steps(text).into_iter().filter(|step| *step != Step::Sign(Sign::Deploys));
            Some(vec![Task { steps: used.collect(), ..as_shell(Cue::Environment).remove(0) }])
        }
    };
    // What cannot be read by task is one task, whose every line may be a command.
    Some(tasks.unwrap_or_else(|| {
        if format.is_ci() { workflows::whole(text, steps(text)) } else { as_shell(Cue::Environment) }
    }))
}

fn task(name: &str, cue: Cue, start: Start, definition: impl Hash, steps: Vec<Step>) -> Task {
    Task { name: name.to_owned(), cue, start, hash: hash_of(definition), steps }
}

fn json(text: &str) -> Option<Value> {
    let mut text = text.to_owned();
    json_strip_comments::strip(&mut text).ok()?;
    serde_json::from_str(&text).ok()
}

fn is_dockerfile(name: &str) -> bool {
    let is_named_so = ["Dockerfile", "Containerfile"].iter().any(|word| name.starts_with(word) || name.ends_with(word));
    name.ends_with(".dockerfile")
        || is_named_so && !matches!(extension(name), "md" | "ts" | "tsx" | "js" | "jsx" | "vue")
}

fn has_shell_shebang(text: &str) -> bool {
    let interpreter = text.lines().next().and_then(|line| line.strip_prefix("#!"));
    interpreter.is_some_and(|line| line.split([' ', '/']).any(|word| SHELLS.contains(&word)))
}
