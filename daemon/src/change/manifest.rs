//! package.json, compared by key.

use std::collections::BTreeSet;

use crate::graph::STARTING_SCRIPTS;
use crate::project::packages::runs_script;
use serde_json::Value;

/// Keys that describe a package, or set up tools that no run of the app uses.
const INERT_KEYS: &[&str] = &[
    "version",
    "description",
    "author",
    "authors",
    "contributors",
    "maintainers",
    "license",
    "keywords",
    "repository",
    "bugs",
    "funding",
    "private",
    "publishConfig",
    "prettier",
    "eslintConfig",
    "eslintIgnore",
    "lint-staged",
    "commitlint",
    "jest",
    "nyc",
    "husky",
    "simple-git-hooks",
];
const TOOL_SCRIPTS: &[&str] = &[
    "lint",
    "format",
    "fmt",
    "prettier",
    "typecheck",
    "type-check",
    "release",
    "docs",
    "storybook",
    "test:unit",
    "coverage",
    "knip",
];

/// The changed keys that can affect a run, such as `dependencies` or `scripts.build`.
pub fn meaningful_changes(old: &Value, new: &Value) -> Vec<String> {
    let mut keys = Vec::new();
    for key in changed_keys(old, new) {
        match key {
            "scripts" => keys.extend(
                changed_keys(&old[key], &new[key])
                    .into_iter()
                    .filter(|name| !is_tool_script(name, new))
                    .map(|name| format!("scripts.{name}")),
            ),
            // Create React App serves from the path of its `homepage`.
            "homepage" if new["dependencies"]["react-scripts"].is_null() => {}
            _ if INERT_KEYS.contains(&key) => {}
            _ => keys.push(key.to_owned()),
        }
    }
    keys
}

fn changed_keys<'a>(old: &'a Value, new: &'a Value) -> BTreeSet<&'a str> {
    let keys = [old, new].into_iter().filter_map(Value::as_object).flat_map(|fields| fields.keys());
    keys.map(String::as_str).filter(|key| old[key] != new[key]).collect()
}

/// A linter's script, unless one that starts or builds the app runs it.
fn is_tool_script(name: &str, manifest: &Value) -> bool {
    let scripts = manifest["scripts"].as_object().into_iter().flatten();
    let mut starting = scripts.filter(|(other, _)| STARTING_SCRIPTS.iter().any(|start| other.contains(start)));
    TOOL_SCRIPTS.iter().any(|tool| name.starts_with(tool))
        && !starting.any(|(_, command)| runs_script(command.as_str().unwrap_or(""), name))
}
