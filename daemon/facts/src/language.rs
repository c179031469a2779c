//! All that the model asks of a language. Languages meet only through shared names: a URL, a package or a path.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::{Arc, LazyLock};

use base::library::{Library, Recipe};
use base::repo_path::RepoPath;
use base::snapshot::BlobId;

use crate::dependencies::Ecosystem;
use crate::program::{Bound, Served};
use crate::tasks::{Aside, Launch, Step, Task};
use crate::{Facts, FileId, Form, Framework, Name, Nature, Package, Plan, Project, Setup, Trace};

/// A translation catalogue's text, by key.
pub type Messages = BTreeMap<String, String>;

/// A language, or a family of data files. Each method must be a pure function of its arguments and of what it reads
/// from the project, on the calling thread: its result is kept until one of those changes.
pub trait Language: Sync {
    /// How to read a file that is source in this language.
    fn claim(&self, _path: &str) -> Option<Syntax> {
        None
    }

    /// What a name says of a file, whether or not this language claims it.
    fn presume(&self, path: &str) -> Nature;

    /// The package that a [`crate::Kind::PACKAGE_MARKER`] starts in its folder.
    fn package(&self, _path: &str, _text: &dyn Fn() -> Option<String>) -> Option<Package> {
        None
    }

    /// The keys of a [`crate::Kind::MANIFEST`] that differ and can affect a run. None where they cannot be compared.
    fn changed_keys(&self, _path: &str, _old: &str, _new: &str) -> Option<Vec<String>> {
        None
    }

    /// The version that a file other than a manifest gives to its own package.
    fn own_version(&self, _path: &str, _text: &dyn Fn() -> Option<String>) -> Option<String> {
        None
    }

    /// The selectors of the page-wide style rules that differ, each as the classes that must be on the page for it to
    /// apply, outermost first. None where anything else in those styles differs.
    fn changed_rules(&self, _path: &str, _old: &str, _new: &str) -> Option<Vec<Vec<String>>> {
        None
    }

    /// How its dependencies are installed.
    fn ecosystem(&self) -> Option<&'static dyn Ecosystem> {
        None
    }

    /// Whether two versions of a data file differ in nothing but layout.
    fn is_same_data(&self, _path: &str, _old: &str, _new: &str) -> bool {
        false
    }

    /// A [`crate::Kind::RESOLVER_CONFIG`] without the parts that often change and lead no import anywhere.
    fn resolving_part(&self, _path: &str, _text: &str) -> Option<String> {
        None
    }

    /// Given every [`crate::Kind::RESOLVER_CONFIG`] with its text, or that part of it.
    fn resolver(&self, _configs: &[(FileId, String)]) -> Option<Box<dyn Resolver>> {
        None
    }

    /// The import aliases that a build config sets. In `project`, no alias applies yet.
    fn aliases(&self, _project: &Project, _library: &dyn Library, _config: FileId) -> Vec<Alias> {
        Vec::new()
    }

    /// Adds the uses that only this language can find. It is asked of every source file, in whichever language.
    fn bind(&self, _project: &Project, _library: &dyn Library, _file: FileId, _bound: &mut Bound) {}

    /// The routes that this language's wires make. `files` are those of the app that have wires, in any language.
    fn routes(&self, _project: &Project, _library: &dyn Library, _files: &[FileId]) -> Vec<Served> {
        Vec::new()
    }

    /// In the order in which they are applied.
    fn frameworks(&self) -> &'static [&'static dyn Framework] {
        &[]
    }

    /// The tasks of a [`crate::Kind::TASKS`] or a [`crate::Kind::BARE_NAME`]. None where it has none.
    fn tasks(&self, _path: &str, _text: &str) -> Option<Vec<Task>> {
        None
    }

    /// What a shell command does.
    fn steps(&self, _command: &str) -> Vec<Step> {
        Vec::new()
    }

    /// The shell commands in a build config, or in a source file that starts programs.
    fn commands(&self, _project: &Project, _file: FileId) -> Vec<String> {
        Vec::new()
    }

    /// The repository paths that a build config holds for some other purpose than to build them into every page.
    fn asides(&self, _project: &Project, _library: &dyn Library, _config: FileId) -> Vec<(String, Aside)> {
        Vec::new()
    }

    /// How to find the paths that are written in a file which no language traces.
    fn mentions(&self, _path: &str) -> Option<&'static Recipe<Vec<String>>> {
        None
    }

    /// The suites whose runners are configured in this language, given the commands that start runners.
    fn suites(&self, _project: &Project, _library: &dyn Library, _launches: &[Launch]) -> Vec<Plan> {
        Vec::new()
    }

    /// What a file of one of those suites does when the runner starts it. `is_test_code` says what to follow in full.
    fn trace(
        &self,
        _project: &Project,
        _library: &dyn Library,
        _setup: &Setup,
        _file: FileId,
        _is_test_code: &dyn Fn(FileId) -> bool,
    ) -> Option<Trace> {
        None
    }

    /// The locale of a [`crate::Kind::CATALOGUE`].
    fn locale<'a>(&self, _path: &'a str) -> Option<&'a str> {
        None
    }

    /// None where the text is not a catalogue after all.
    fn messages(&self, _path: &str, _text: &str) -> Option<Messages> {
        None
    }
}

pub trait Resolver: Send + Sync {
    fn resolve(&self, project: &Project, from: FileId, specifier: &str) -> Target;

    /// Repository paths that an aliased or relative path may stand for, whether or not they exist.
    fn expand(&self, project: &Project, from: FileId, path: &str) -> Vec<String>;

    /// The package that a [`Target::Missing`] specifier must lead into, where that much is known.
    fn home(&self, _project: &Project, _from: FileId, _specifier: &str) -> Option<crate::PackageId> {
        None
    }
}

#[derive(Clone, Copy)]
pub struct Syntax {
    pub form: Form,
    pub facts: &'static Recipe<Facts>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Target {
    /// Several, where the specifier could only be guessed at.
    Files(Vec<FileId>),
    /// A dependency, by the name that its lockfile and manifests give it, or a module of the platform.
    External(Name),
    Missing,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Alias {
    /// The folder whose files may use it.
    pub scope: String,
    pub name: String,
    pub path: String,
}

/// Every language there is. The first that answers a question decides it.
#[derive(Clone, Copy, Default)]
pub struct Languages(pub &'static [&'static dyn Language]);

impl Target {
    pub fn files(&self) -> &[FileId] {
        if let Self::Files(files) = self { files } else { &[] }
    }

    pub fn dependency(&self) -> Option<&str> {
        if let Self::External(name) = self { Some(name) } else { None }
    }
}

impl Languages {
    pub fn iter(self) -> impl Iterator<Item = &'static dyn Language> {
        self.0.iter().copied()
    }

    pub fn form(self, path: &str) -> Option<Form> {
        self.claim(path).map(|syntax| syntax.form)
    }

    pub fn nature(self, path: &str) -> Nature {
        let common = Nature { form: self.form(path), ..Nature::common(path) };
        self.iter().map(|language| language.presume(path)).fold(common, Nature::merged).completed()
    }

    pub fn facts(self, path: &RepoPath, blob: BlobId, library: &dyn Library) -> Arc<Facts> {
        static OPAQUE: LazyLock<Arc<Facts>> = LazyLock::new(|| Arc::new(Facts::opaque()));
        self.claim(path).map_or_else(|| OPAQUE.clone(), |syntax| syntax.facts.of(library, path, blob))
    }

    pub fn tasks(self, path: &str, text: &str) -> Option<Vec<Task>> {
        self.iter().find_map(|language| language.tasks(path, text))
    }

    pub fn steps(self, command: &str) -> Vec<Step> {
        self.iter().flat_map(|language| language.steps(command)).collect()
    }

    pub fn locale(self, path: &str) -> Option<&str> {
        self.iter().find_map(|language| language.locale(path))
    }

    pub fn messages(self, path: &str, text: &str) -> Option<Messages> {
        self.iter().find_map(|language| language.messages(path, text))
    }

    fn claim(self, path: &str) -> Option<Syntax> {
        self.iter().find_map(|language| language.claim(path))
    }
}

impl PartialEq for Languages {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.0, other.0)
    }
}

impl fmt::Debug for Languages {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} languages", self.0.len())
    }
}
