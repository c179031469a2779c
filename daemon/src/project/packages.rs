//! Packages: the folders that have a manifest of their own.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Index;

use rustc_hash::FxHashMap;
use serde_json::Value;

use crate::extract::parse::decode;
use crate::library::Library;
use crate::repo_path::{ancestors, file_name, parent};
use crate::snapshot::Snapshot;

pub type PackageId = usize;

/// Files that make their folder an app even without a package.json, as in an Nx workspace.
const APP_MARKERS: &[&str] = &["project.json", "next.config.", "nuxt.config.", "svelte.config.", "astro.config."];
/// Files that make their folder a documentation site.
pub const DOCS_MARKERS: &[&str] = &["docs.json", "mint.json", "mkdocs.yml"];
pub const DOCS_GENERATORS: &[&str] = &["vitepress", "vuepress", "@docusaurus/core", "nextra", "mintlify", "gatsby"];
const DEPENDENCY_KEYS: &[&str] = &["dependencies", "devDependencies", "peerDependencies", "optionalDependencies"];

#[derive(Default)]
pub struct Package {
    pub folder: String,
    pub name: String,
    pub dependencies: BTreeSet<String>,
    pub scripts: BTreeMap<String, String>,
    pub manifest: Value,
}

pub struct Packages {
    /// The root is first, with or without a manifest.
    all: Vec<Package>,
    by_folder: FxHashMap<String, PackageId>,
}

impl Packages {
    pub fn read(snapshot: &Snapshot, library: &dyn Library) -> Self {
        let mut found = BTreeMap::from([("", Package::default())]);
        for (path, &blob) in snapshot {
            let (folder, name) = (parent(path), file_name(path));
            if name == "package.json" && !super::kinds::is_installed(path) {
                let manifest = library.bytes(path, blob).and_then(|bytes| serde_json::from_str(&decode(&bytes)).ok());
                let package = Package::new(folder, manifest.unwrap_or_default());
                // A manifest that only sets `type` starts no package.
                if !(package.name.is_empty() && package.dependencies.is_empty() && package.scripts.is_empty()) {
                    found.insert(folder, package);
                }
            } else if (APP_MARKERS.iter().any(|marker| name.starts_with(marker))
                || DOCS_MARKERS.contains(&name) && folder.ends_with("docs"))
                && !super::kinds::is_installed(path)
            {
                found.entry(folder).or_insert_with(|| Package::new(folder, Value::Null));
            }
        }
        let by_folder = found.keys().zip(0..).map(|(folder, id)| ((*folder).to_owned(), id)).collect();
        Self { all: found.into_values().collect(), by_folder }
    }

    pub fn of(&self, path: &str) -> PackageId {
        self.around(path).next().unwrap_or(0)
    }

    /// The packages that hold `path`, innermost first.
    pub fn around(&self, path: &str) -> impl Iterator<Item = PackageId> {
        ancestors(path).filter_map(|folder| self.by_folder.get(folder).copied())
    }

    pub fn iter(&self) -> impl Iterator<Item = (PackageId, &Package)> {
        self.all.iter().enumerate()
    }

    pub fn named(&self, name: &str) -> Option<PackageId> {
        self.all.iter().position(|package| package.name == name)
    }

    /// Whether the package declares a dependency, or declares none and lives on its workspace's.
    pub fn uses(&self, id: PackageId, dependency: &str) -> bool {
        let manifest = self[id].path("package.json");
        let declaring = self.around(&manifest).find(|&package| !self[package].dependencies.is_empty());
        declaring.is_some_and(|package| self[package].dependencies.contains(dependency))
    }
}

impl Index<PackageId> for Packages {
    type Output = Package;

    fn index(&self, id: PackageId) -> &Package {
        &self.all[id]
    }
}

impl Package {
    fn new(folder: &str, manifest: Value) -> Self {
        let entries = |key: &str| manifest[key].as_object().into_iter().flatten();
        Self {
            folder: folder.to_owned(),
            name: manifest["name"].as_str().unwrap_or("").to_owned(),
            dependencies: DEPENDENCY_KEYS.iter().flat_map(|key| entries(key)).map(|(name, _)| name.clone()).collect(),
            scripts: entries("scripts")
                .filter_map(|(name, command)| Some((name.clone(), command.as_str()?.to_owned())))
                .collect(),
            manifest,
        }
    }

    pub fn path(&self, relative: &str) -> String {
        if self.folder.is_empty() { relative.to_owned() } else { format!("{}/{relative}", self.folder) }
    }

    /// The commands of the scripts that `is_root` picks, and of every script that those run in turn.
    pub fn commands_from(&self, is_root: impl Fn(&str) -> bool) -> BTreeMap<&str, &str> {
        let mut found = BTreeMap::new();
        let mut pending: Vec<_> = self.scripts.keys().filter(|name| is_root(name)).collect();
        while let Some(name) = pending.pop() {
            let command = &self.scripts[name];
            if found.insert(name.as_str(), command.as_str()).is_none() {
                let is_hook = |other: &str| ["pre", "post"].iter().any(|hook| other.strip_prefix(hook) == Some(name));
                pending.extend(self.scripts.keys().filter(|other| is_hook(other) || runs_script(command, other)));
            }
        }
        found
    }
}

/// The words of a shell command, without quotes and operators.
pub fn words(command: &str) -> impl Iterator<Item = &str> {
    command.split(|letter: char| letter.is_whitespace() || "\"'=;&|()".contains(letter)).filter(|word| !word.is_empty())
}

pub fn runs_script(command: &str, script: &str) -> bool {
    let names = |word: &str| word.strip_suffix('*').map_or(word == script, |prefix| script.starts_with(prefix));
    words(command).any(|word| names(word.trim_start_matches("npm:").trim_start_matches("yarn:")))
}
