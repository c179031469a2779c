//! Packages: the folders that have a manifest of their own.

use std::collections::{BTreeMap, BTreeSet};

use base::ids::Id;
use base::library::Library;
use base::repo_path::{ancestors, parent};
use rustc_hash::FxHashMap;

use super::Project;
use crate::{FileId, Kind};

/// Scripts that start or build the app.
pub const STARTING_SCRIPTS: &[&str] = &["start", "dev", "serve", "build", "preview"];

pub type PackageId = Id<PackageFolder>;

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct PackageFolder(String);

base::interned!(PackageFolder);

#[derive(Debug, Default, PartialEq)]
pub struct Package {
    pub name: String,
    pub dependencies: BTreeSet<String>,
    /// Those of its dependencies that it needs only to be developed.
    pub development: BTreeSet<String>,
    pub scripts: BTreeMap<String, String>,
    /// The scripts that its manifest hands to a tool or a host, as the modules that a plugin exposes.
    pub handed_scripts: Vec<String>,
    /// Whether it is an app of its own, though none of its screens may be understood.
    pub is_app: bool,
    /// Whether it makes a site of its documentation.
    pub publishes_docs: bool,
    /// Whether it is one of several apps that load each other in the browser.
    pub is_federated: bool,
}

/// Where the packages are and what they are called, which changes less often than their manifests do.
#[derive(Debug, PartialEq)]
pub(super) struct Places {
    by_folder: FxHashMap<&'static str, PackageId>,
    by_name: FxHashMap<String, PackageId>,
}

/// The root is one, with or without a manifest.
pub(super) fn read(project: &Project, library: &dyn Library) -> Vec<(PackageId, Package)> {
    let mut found = BTreeMap::from([("", Package::default())]);
    for &marker in project.of_kind(Kind::PACKAGE_MARKER) {
        let text = || project.text(marker, library);
        for package in project.languages.iter().filter_map(|language| language.package(&marker, &text)) {
            found.entry(parent(marker.path())).or_default().merge(package);
        }
    }
    found.into_iter().map(|(folder, package)| (Id::of(PackageFolder(folder.to_owned())), package)).collect()
}

impl Places {
    pub(super) fn of(project: &Project) -> Self {
        let packages = project.packages.all();
        Self {
            by_folder: packages.iter().map(|(id, _)| (id.value().folder(), *id)).collect(),
            // Of two with one name, the first counts.
            by_name: packages.iter().rev().map(|(id, package)| (package.name.clone(), *id)).collect(),
        }
    }
}

impl Project {
    pub fn package(&self, id: PackageId) -> &Package {
        &self.packages[id]
    }

    pub fn package_of(&self, file: FileId) -> PackageId {
        self.homes[file]
    }

    /// The package that a path would be in, whether or not it exists.
    pub fn package_at(&self, path: &str) -> PackageId {
        let by_folder = &self.places.value().by_folder;
        *ancestors(path).find_map(|folder| by_folder.get(folder)).expect("the root is a package")
    }

    /// The packages that hold `path`, innermost first.
    pub fn packages_around(&self, path: &str) -> Vec<PackageId> {
        let by_folder = &self.places.value().by_folder;
        ancestors(path).filter_map(|folder| by_folder.get(folder).copied()).collect()
    }

    /// Whether any package declares it.
    pub fn is_dependency(&self, name: &str) -> bool {
        self.dependants.named(name).next().is_some()
    }

    pub fn package_named(&self, name: &str) -> Option<PackageId> {
        self.places.value().by_name.get(name).copied()
    }
}

impl PackageFolder {
    pub fn folder(&self) -> &str {
        &self.0
    }

    pub fn path(&self, relative: &str) -> String {
        if self.0.is_empty() { relative.to_owned() } else { format!("{}/{relative}", self.0) }
    }
}

impl Package {
    fn merge(&mut self, mut other: Self) {
        if self.name.is_empty() {
            self.name = other.name;
        }
        self.dependencies.append(&mut other.dependencies);
        self.development.append(&mut other.development);
        self.scripts.append(&mut other.scripts);
        self.handed_scripts.append(&mut other.handed_scripts);
        self.is_federated |= other.is_federated;
        self.is_app |= other.is_app;
        self.publishes_docs |= other.publishes_docs;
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
