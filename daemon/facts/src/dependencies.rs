//! Packages that are installed from elsewhere, in any ecosystem: what a lockfile pins, and what a manifest asks for.

use base::library::Recipe;
use bincode::{Decode, Encode};

use crate::Name;

/// A language's package managers. Its code names a dependency as [`crate::Target::External`] does.
pub trait Ecosystem: Sync {
    /// How to read a [`crate::Kind::LOCKFILE`] of this ecosystem.
    fn lock(&self, path: &str) -> Option<&'static Recipe<Lock>>;

    /// The dependencies that two versions of a [`crate::Kind::MANIFEST`] ask for differently. The keys that hold them
    /// are not among [`crate::Language::changed_keys`].
    fn changed_requirements(&self, _path: &str, _old: &str, _new: &str) -> Vec<Requirement> {
        Vec::new()
    }

    /// The dependency that a file patches when it is installed.
    fn patched(&self, _path: &str) -> Option<String> {
        None
    }

    fn usage(&self, name: &str) -> Usage;

    /// Whether a build config imports it for another job than the build, as Vite's does Vitest.
    fn is_set_up_in_builds(&self, _name: &str) -> bool {
        false
    }

    /// Whether a build config with this text hands a dependency to code that does not import it.
    fn is_provided_by(&self, _config: &str, _name: &str) -> bool {
        false
    }

    /// Whether other packages load it by name, for code that does not import it.
    fn is_loaded_by_name(&self, _name: &str) -> bool {
        false
    }

    /// The words by which a command may start a dependency.
    fn programs(&self, name: &str) -> Vec<String> {
        vec![name.to_owned()]
    }
}

/// What a dependency's name says of how it is used.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Usage {
    /// A framework, a runner, or something that builds the app. It needs no import to matter everywhere.
    Platform,
    /// A linter, a unit-test tool or the like. It matters only where it is imported or started.
    Tool,
    /// It holds no code that runs.
    Types,
    /// Anything else. With no known importer, it may be loaded in a way that is not seen.
    Library,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Requirement {
    /// Of the manifest's own package.
    Direct(String),
    /// Wherever it is installed, as with an override.
    Anywhere(String),
}

#[derive(Debug, Default, PartialEq, Encode, Decode)]
pub struct Lock {
    pub packages: Vec<Locked>,
    /// Empty where the format does not say who asks for what. Its packages are then compared by name.
    pub roots: Vec<Root>,
    /// A hash of whatever else in the file bears on every package, such as a toolchain's version.
    pub settings: u64,
    /// Why it could not be read.
    pub problem: Option<String>,
}

/// One installed copy of a package.
#[derive(Debug, Default, PartialEq, Encode, Decode)]
pub struct Locked {
    pub name: Name,
    /// Of its version, its content and its patches.
    pub hash: u64,
    /// Places in [`Lock::packages`].
    pub needs: Vec<u32>,
}

/// A package that is asked for by name.
#[derive(Debug, PartialEq, Encode, Decode)]
pub struct Root {
    pub asker: Asker,
    /// As code imports it, which for an alias is not the package's own name.
    pub name: Name,
    pub package: u32,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash, Encode, Decode)]
pub enum Asker {
    /// The package in this folder, as seen from the lockfile's.
    Folder(Name),
    /// Whoever asks for this range of versions.
    Range(Name),
}

impl Lock {
    pub fn unreadable(problem: &str) -> Self {
        Self { problem: Some(problem.to_owned()), ..Self::default() }
    }
}
