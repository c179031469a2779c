//! package.json: what it declares, and what differs between two versions of it.

use std::collections::BTreeSet;

use base::repo_path::file_name;
use facts::Package;
use facts::packages::{STARTING_SCRIPTS, runs_script};
use serde_json::Value;

use crate::names::{MANIFEST, is_app_marker};

const DEPENDENCY_KEYS: &[&str] = &["dependencies", "devDependencies", "peerDependencies", "optionalDependencies"];
const DOCS_GENERATORS: &[&str] = &["vitepress", "vuepress", "@docusaurus/core", "nextra", "mintlify", "gatsby"];
/// Dependencies that make a package an app of its own, though none of its screens is understood.
const OTHER_APPS: &[&str] = &["expo", "react-native"];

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

pub fn package(path: &str, text: &dyn Fn() -> Option<String>) -> Option<Package> {
    if file_name(path) != MANIFEST {
        return is_app_marker(path).then(Package::default);
    }
    let manifest: Value = serde_json::from_str(&text()?).ok()?;
    let entries = |key: &str| manifest[key].as_object().into_iter().flatten();
    let dependencies: BTreeSet<_> =
        DEPENDENCY_KEYS.iter().flat_map(|key| entries(key)).map(|(name, _)| name.clone()).collect();
    let uses_any = |names: &[&str]| names.iter().any(|name| dependencies.contains(*name));
    let package = Package {
        name: manifest["name"].as_str().unwrap_or("").to_owned(),
        scripts: entries("scripts")
            .filter_map(|(name, command)| Some((name.clone(), command.as_str()?.to_owned())))
            .collect(),
        is_app: uses_any(OTHER_APPS) || uses_any(DOCS_GENERATORS),
        publishes_docs: uses_any(DOCS_GENERATORS),
        dependencies,
    };
    // A manifest that only sets `type` starts no package.
    (package != Package::default()).then_some(package)
}

/// The changed keys that can affect a run, such as `dependencies` or `scripts.build`.
pub fn meaningful_changes(path: &str, old: &str, new: &str) -> Option<Vec<String>> {
    if file_name(path) != MANIFEST {
        return None;
    }
    let (old, new): (&Value, &Value) = (&serde_json::from_str(old).ok()?, &serde_json::from_str(new).ok()?);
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
    Some(keys)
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
