//! The folder in which the team starts a runner. Specs read files relative to it, and it is Cypress's project.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::Runner;
use super::paths::{relative, slashed};

/// Where commands are written, besides package.json and GitHub's workflows.
const COMMAND_FILES: [&str; 5] = [".gitlab-ci.yml", ".circleci/config.yml", "Makefile", "justfile", "Taskfile.yml"];
const CONFIG_OPTIONS: [&str; 4] = ["-c", "--config", "-C", "--config-file"];
const PROJECT_OPTIONS: [&str; 2] = ["-P", "--project"];

/// The innermost folder with a command that starts this suite, else the suite's own.
pub fn folder(runner: Runner) -> String {
    let suite = runner.suite;
    let Some(config) = &suite.config else { return suite.folder.clone() };
    if suite.folder.is_empty() {
        return String::new();
    }
    for above in Path::new(&suite.folder).ancestors().map(slashed) {
        let names = [relative(&above, config), relative(&above, &suite.folder)];
        let starts_it = |command: &String| {
            command.contains(suite.framework.as_str()) && (above == suite.folder || names_config(command, &names))
        };
        if commands(&runner.root.join(&above)).iter().any(starts_it) {
            return above;
        }
    }
    suite.folder.clone()
}

fn commands(folder: &Path) -> Vec<String> {
    let read = |file: PathBuf| encoding_rs::UTF_8.decode(&fs::read(file).unwrap_or_default()).0.into_owned();
    let manifest: Value = serde_json::from_str(&read(folder.join("package.json"))).unwrap_or_default();
    let scripts = manifest["scripts"].as_object().into_iter().flatten().filter_map(|(_, script)| script.as_str());
    let mut commands: Vec<String> = scripts.map(str::to_owned).collect();
    let workflows = fs::read_dir(folder.join(".github/workflows")).into_iter().flatten().flatten();
    for file in workflows.map(|entry| entry.path()).chain(COMMAND_FILES.map(|name| folder.join(name))) {
        commands.extend(read(file).replace("\\\n", " ").lines().map(str::to_owned));
    }
    commands
}

fn names_config(command: &str, names: &[String]) -> bool {
    let is_separator = |character: char| character.is_whitespace() || "=\"';&|".contains(character);
    let words: Vec<&str> = command.split(is_separator).filter(|word| !word.is_empty()).collect();
    // Cypress then reads `--config-file` from that project, and works there.
    if command.contains("cypress") && words.iter().any(|word| PROJECT_OPTIONS.contains(word)) {
        return false;
    }
    words.array_windows().any(|[option, value]| {
        let path = value.trim_start_matches("./").trim_end_matches('/');
        CONFIG_OPTIONS.contains(option) && names.iter().any(|name| name == path)
    })
}
