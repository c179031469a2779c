//! package.json and pnpm-workspace.yaml: what they declare, and what differs between two versions.

use std::collections::{BTreeMap, BTreeSet};

use base::repo_path::file_name;
use facts::Package;
use facts::dependencies::Requirement;
use facts::packages::{STARTING_SCRIPTS, runs_script};
use serde_json::Value;

use crate::dependencies::without_version;
use crate::extract::Grammar;
use crate::names::{MANIFEST, WORKSPACE_MANIFEST, is_app_marker};

const DEPENDENCY_KEYS: &[&str] = &["dependencies", "devDependencies", "peerDependencies", "optionalDependencies"];
/// Keys that name packages wherever those are installed: to replace, to patch or to build them.
const OVERRIDE_KEYS: &[&str] = &[
    "overrides",
    "resolutions",
    "catalog",
    "patchedDependencies",
    "packageExtensions",
    "trustedDependencies",
    "onlyBuiltDependencies",
    "ignoredBuiltDependencies",
    "neverBuiltDependencies",
    "allowBuilds",
    "allowScripts",
    "dependenciesMeta",
    "peerDependenciesMeta",
];
/// Keys whose paths are followed as imports or as commands.
const MODULE_KEYS: &[&str] =
    &["exports", "imports", "main", "module", "source", "types", "typings", "typesVersions", "files", "scripts"];
/// Keys that hold more of a manifest's keys.
const SECTIONS: &[&str] = &["pnpm", "workspaces"];
const DOCS_GENERATORS: &[&str] = &[
    "vitepress",
    "vuepress",
    "@docusaurus/core",
    "nextra",
    "mintlify",
    "gatsby",
    "@astrojs/starlight",
    "@rspress/core",
    "rspress",
    "docus",
    "vocs",
    "docsify-cli",
];
/// Dependencies that make a package an app of its own, though none of its screens is understood.
const OTHER_APPS: &[&str] = &["expo", "react-native"];
/// In the name of a dependency that joins several apps on one page or one origin.
const FEDERATION_WORDS: &[&str] =
    &["module-federation", "plugin-federation", "native-federation", "single-spa", "qiankun", "microfrontends"];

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
    "knip",
    "release",
    "size-limit",
    "simple-git-hooks",
    "auditConfig",
    "allowedDeprecatedVersions",
    "peerDependencyRules",
    "minimumReleaseAge",
    "minimumReleaseAgeExclude",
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
        handed_scripts: (manifest.as_object().into_iter().flatten())
            .filter(|(key, _)| !INERT_KEYS.contains(&key.as_str()) && !MODULE_KEYS.contains(&key.as_str()))
            .flat_map(|(_, value)| scripts_in(value))
            .collect(),
        is_app: uses_any(OTHER_APPS) || uses_any(DOCS_GENERATORS),
        is_federated: dependencies.iter().any(|name| FEDERATION_WORDS.iter().any(|word| name.contains(word))),
        publishes_docs: uses_any(DOCS_GENERATORS),
        development: entries("devDependencies")
            .filter(|(name, _)| manifest["dependencies"][name].is_null())
            .map(|(name, _)| name.clone())
            .collect(),
        dependencies,
    };
    // A manifest that only sets `type` starts no package.
    (package != Package::default()).then_some(package)
}

fn is_a_module(path: &str) -> bool {
    use Grammar::{Astro, Svelte, Tsx, TypeScript, Vue};
    matches!(Grammar::of(path), Some(TypeScript | Tsx | Vue | Svelte | Astro))
}

fn scripts_in(value: &Value) -> Vec<String> {
    match value {
        Value::String(text) if is_a_module(text) => vec![text.clone()],
        Value::Array(items) => items.iter().flat_map(scripts_in).collect(),
        Value::Object(fields) => fields.values().flat_map(scripts_in).collect(),
        _ => Vec::new(),
    }
}

/// The changed keys that can affect a run and name no dependency, such as `exports` or `scripts.build`.
pub fn meaningful_changes(path: &str, old: &str, new: &str) -> Option<Vec<String>> {
    let (old, new) = (&read(path, old)?, &read(path, new)?);
    let mut keys = Vec::new();
    for key in changed_keys(old, new) {
        match key {
            _ if DEPENDENCY_KEYS.contains(&key) || OVERRIDE_KEYS.contains(&key) || key == "catalogs" => {}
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

pub fn changed_requirements(path: &str, old: &str, new: &str) -> Vec<Requirement> {
    let (Some(old), Some(new)) = (read(path, old), read(path, new)) else { return Vec::new() };
    let direct = DEPENDENCY_KEYS.iter().flat_map(|key| changed_keys(&old[key], &new[key]));
    let mut found: BTreeSet<_> = direct.map(|name| Requirement::Direct(name.to_owned())).collect();
    let (old_catalogs, new_catalogs) = (&old["catalogs"], &new["catalogs"]);
    let catalogs =
        changed_keys(old_catalogs, new_catalogs).into_iter().map(|key| (&old_catalogs[key], &new_catalogs[key]));
    for (old, new) in OVERRIDE_KEYS.iter().map(|key| (&old[key], &new[key])).chain(catalogs) {
        let [before, after] =
            [old, new].map(|list| BTreeSet::from_iter(list.as_array().into_iter().flatten().filter_map(Value::as_str)));
        let selectors = changed_keys(old, new).into_iter().chain(before.symmetric_difference(&after).copied());
        found.extend(selectors.flat_map(selected).map(|name| Requirement::Anywhere(name.to_owned())));
    }
    found.into_iter().collect()
}

/// The packages in `parent>name@<2`, `**/@scope/name` and the like.
fn selected(selector: &str) -> Vec<&str> {
    let mut names = Vec::new();
    for mut rest in selector.split('>') {
        while !rest.is_empty() {
            let end = rest.match_indices('/').nth(usize::from(rest.starts_with('@'))).map_or(rest.len(), |(at, _)| at);
            names.push(without_version(&rest[..end]));
            rest = rest[end..].trim_start_matches('/');
        }
    }
    names
}

/// With the keys of its sections at the top.
fn read(path: &str, text: &str) -> Option<Value> {
    let mut manifest = match file_name(path) {
        MANIFEST => serde_json::from_str(text).ok()?,
        WORKSPACE_MANIFEST => base::yaml::read(text)?,
        _ => return None,
    };
    let fields = manifest.as_object_mut()?;
    for section in SECTIONS {
        let inner = fields.get_mut(*section).and_then(Value::as_object_mut).map(std::mem::take);
        if inner.is_some() {
            fields.remove(*section);
        }
        for (key, value) in inner.into_iter().flatten() {
            match (fields.get_mut(&key), value) {
                (Some(Value::Object(outer)), Value::Object(more)) => outer.extend(more),
                (_, value) => drop(fields.insert(key, value)),
            }
        }
    }
    Some(manifest)
}

fn changed_keys<'a>(old: &'a Value, new: &'a Value) -> BTreeSet<&'a str> {
    let keys = [old, new].into_iter().filter_map(Value::as_object).flat_map(|fields| fields.keys());
    // The first condition that fits wins.
    let is_reordered =
        |key: &str| matches!(key, "exports" | "imports") && conditions(&old[key]) != conditions(&new[key]);
    let differs = |key: &&str| old[key] != new[key] || is_reordered(key);
    keys.map(String::as_str).filter(differs).collect()
}

/// The conditions of each path that a package maps, in their order.
fn conditions(map: &Value) -> BTreeMap<&str, String> {
    let is_path = |key: &str| key.starts_with(['.', '#']);
    match map.as_object() {
        Some(paths) if paths.keys().all(|key| is_path(key)) => {
            paths.iter().map(|(path, targets)| (path.as_str(), targets.to_string())).collect()
        }
        _ => [(".", map.to_string())].into(),
    }
}

/// A linter's script, unless one that starts or builds the app runs it.
fn is_tool_script(name: &str, manifest: &Value) -> bool {
    let scripts = manifest["scripts"].as_object().into_iter().flatten();
    let mut starting = scripts.filter(|(other, _)| STARTING_SCRIPTS.iter().any(|start| other.contains(start)));
    TOOL_SCRIPTS.iter().any(|tool| name.starts_with(tool))
        && !starting.any(|(_, command)| runs_script(command.as_str().unwrap_or(""), name))
}
