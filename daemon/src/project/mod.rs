//! The files of a snapshot with their facts, packages, imports and suites. Knows no change.

mod aliases;
mod exports;
pub mod glob;
pub mod kinds;
pub mod packages;
mod resolve;
pub mod runners;

use rustc_hash::FxHashSet;
use std::collections::BTreeSet;
use std::ops::{Index, Range};
use std::sync::{Arc, LazyLock, OnceLock};

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use self::packages::{PackageId, Packages};
use self::resolve::Resolver;
pub use self::resolve::Target;
use crate::extract::facts::{Decl, DeclId, MODULE};
use crate::extract::parse::decode;
use crate::extract::syntax::Line;
use crate::extract::{Facts, Grammar, Script};
use crate::library::Library;
use crate::repo_path::RepoPath;
use crate::snapshot::{BlobId, Snapshot};

/// An index into the project's files, which are sorted by path.
pub type FileId = u32;

/// A declaration in a file.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Node {
    pub file: FileId,
    pub decl: DeclId,
}

/// A line in a file.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct At {
    pub file: FileId,
    pub line: Line,
}

pub struct File {
    pub path: RepoPath,
    pub blob: BlobId,
    pub grammar: Option<Grammar>,
    pub facts: Arc<Facts>,
    pub package: PackageId,
    script: OnceLock<Arc<Script>>,
    targets: OnceLock<Vec<Target>>,
}

pub struct Project {
    files: Vec<File>,
    ids: FxHashMap<RepoPath, FileId>,
    pub packages: Packages,
    resolver: Resolver,
    /// The files that were read to learn the aliases.
    alias_sources: BTreeSet<FileId>,
}

impl Project {
    /// `earlier` lends the facts of the files that have not changed.
    pub fn read(snapshot: &Snapshot, library: &dyn Library, earlier: Option<&Self>) -> Self {
        let packages = Packages::read(snapshot, library);
        let listed: Vec<_> = snapshot.iter().collect();
        let read = |(path, &blob): (&RepoPath, &BlobId)| {
            let known = earlier.and_then(|earlier| Some(&earlier[earlier.id(path)?])).filter(|file| file.blob == blob);
            File::read(path, blob, packages.of(path), library, known)
        };
        let files: Vec<_> = listed.into_par_iter().map(read).collect();
        let ids = files.iter().zip(0..).map(|(file, id)| (file.path.clone(), id)).collect();
        let mut project =
            Self { resolver: Resolver::new(snapshot, library), files, ids, packages, alias_sources: BTreeSet::new() };
        let aliases;
        (aliases, project.alias_sources) = aliases::read(&project, library);
        project.resolver.set_aliases(aliases);
        project.files.iter_mut().for_each(|file| drop(file.targets.take()));
        project
    }

    /// Gives a file new content, and returns the file as it was.
    pub fn replace(&mut self, id: FileId, blob: BlobId, library: &dyn Library) -> File {
        let file = File::read(&self[id].path, blob, self[id].package, library, None);
        std::mem::replace(&mut self.files[id as usize], file)
    }

    pub fn id(&self, path: &str) -> Option<FileId> {
        self.ids.get(path).copied()
    }

    pub fn feeds_aliases(&self, file: FileId) -> bool {
        self.alias_sources.contains(&file)
    }

    pub fn ids(&self) -> Range<FileId> {
        0..self.files.len() as FileId
    }

    /// The files whose path starts with `prefix`.
    pub fn starting_with(&self, prefix: &str) -> Range<FileId> {
        let start = self.files.partition_point(|file| file.path.as_str() < prefix);
        let count = self.files[start..].partition_point(|file| file.path.starts_with(prefix));
        start as FileId..(start + count) as FileId
    }

    pub fn under(&self, folder: &str) -> Range<FileId> {
        if folder.is_empty() { self.ids() } else { self.starting_with(&format!("{folder}/")) }
    }

    /// The files named `stem` with one extension, such as `app/root` for `app/root.tsx`.
    pub fn with_stem(&self, stem: &str) -> impl Iterator<Item = FileId> + use<'_> {
        let length = stem.len() + 1;
        self.starting_with(&format!("{stem}.")).filter(move |&id| !self[id].path[length..].contains(['.', '/']))
    }

    pub fn decl(&self, node: Node) -> &Decl {
        &self[node.file].facts.decls[node.decl as usize]
    }

    pub fn nodes(&self, file: FileId) -> impl Iterator<Item = Node> + Clone + use<> {
        (0..self[file].facts.decls.len() as DeclId).map(move |decl| Node { file, decl })
    }

    pub fn script(&self, id: FileId, library: &dyn Library) -> Option<&Script> {
        let file = &self[id];
        let grammar = file.grammar.filter(|grammar| grammar.is_script())?;
        Some(file.script.get_or_init(|| library.script(&file.path, file.blob, grammar)))
    }

    /// Where each of a file's specifiers leads.
    pub fn targets(&self, id: FileId) -> &[Target] {
        let resolve = |(specifier, _): &(Box<str>, Line)| self.resolver.resolve(self, id, specifier);
        self[id].targets.get_or_init(|| self[id].facts.specifiers.iter().map(resolve).collect())
    }

    pub fn resolve(&self, from: FileId, specifier: &str) -> Target {
        match self[from].facts.specifiers.iter().position(|(known, _)| &**known == specifier) {
            Some(index) => self.targets(from)[index].clone(),
            None => self.resolver.resolve(self, from, specifier),
        }
    }

    /// Repository paths that an aliased or relative path may stand for, whether or not they exist.
    pub fn expand(&self, from: FileId, path: &str) -> Vec<String> {
        self.resolver.expand(self, from, path)
    }

    pub fn imported_files(&self, id: FileId) -> impl Iterator<Item = FileId> {
        self.targets(id).iter().flat_map(Target::files).copied()
    }

    /// `roots` and all that they import, through the files that `passes` lets in.
    pub fn import_closure(
        &self,
        roots: impl IntoIterator<Item = FileId>,
        passes: impl Fn(FileId) -> bool,
    ) -> Vec<FileId> {
        let mut found: Vec<_> = roots.into_iter().collect();
        let mut seen: FxHashSet<_> = found.iter().copied().collect();
        let mut next = 0;
        while let Some(&file) = found.get(next) {
            found.extend(self.imported_files(file).filter(|&target| passes(target) && seen.insert(target)));
            next += 1;
        }
        found
    }

    pub fn text(&self, id: FileId, library: &dyn Library) -> Option<String> {
        library.bytes(&self[id].path, self[id].blob).map(|bytes| decode(&bytes))
    }

    /// `path:line`.
    pub fn show(&self, at: At) -> String {
        format!("{}:{}", self[at.file].path, at.line)
    }
}

impl Index<FileId> for Project {
    type Output = File;

    fn index(&self, id: FileId) -> &File {
        &self.files[id as usize]
    }
}

impl File {
    fn read(path: &RepoPath, blob: BlobId, package: PackageId, library: &dyn Library, known: Option<&File>) -> Self {
        let facts = known.map_or_else(|| facts_of(path, blob, library), |known| known.facts.clone());
        let script = known.map_or_else(OnceLock::new, |known| known.script.clone());
        Self { path: path.clone(), blob, grammar: grammar_of(path), facts, package, script, targets: OnceLock::new() }
    }
}

impl Node {
    pub fn module(file: FileId) -> Self {
        Self { file, decl: MODULE }
    }
}

pub fn grammar_of(path: &str) -> Option<Grammar> {
    Grammar::of(path).filter(|_| !kinds::is_installed(path))
}

pub fn facts_of(path: &RepoPath, blob: BlobId, library: &dyn Library) -> Arc<Facts> {
    static OPAQUE: LazyLock<Arc<Facts>> = LazyLock::new(|| Arc::new(Facts::opaque()));
    grammar_of(path).map_or_else(|| OPAQUE.clone(), |grammar| library.facts(path, blob, grammar))
}
