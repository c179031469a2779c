//! The files of a snapshot with their facts, packages and resolved imports. Knows no route and no change.

mod exports;
mod imports;
mod names;
pub mod packages;
mod update;
pub mod values;

use std::collections::VecDeque;
use std::fmt;
use std::sync::{Arc, OnceLock};

use base::decode;
use base::library::{Extracted, Library, Recipe};
use base::snapshot::BlobId;
use base::tables::{ByName, Cell, Index, Listing, Notes, Table, with_prefix};
use bincode::{Decode, Encode};
use rustc_hash::FxHashSet;

use self::names::Names;
use self::packages::{Package, PackageId, Places};
use crate::{
    Alias, Decl, DeclId, Facts, FileId, Heading, Kind, Languages, Line, MODULE, Nature, Outline, Profile, Resolver,
    Target,
};

/// A declaration in a file.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Node {
    pub file: FileId,
    pub decl: DeclId,
}

/// A line in a file, shown as `path:line`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct At {
    pub file: FileId,
    pub line: Line,
}

/// The first tables of a revision, in the order in which they are updated. Ask for the least that will do:
/// [`Self::facts`] differ after every edit, an [`Outline`] after few, and a [`Profile`] after fewer still.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Project {
    pub languages: Languages,
    pub notes: Notes,
    listing: Listing,
    pub natures: Table<FileId, Nature>,
    by_kind: Index<Kind, FileId>,
    by_stem: ByName<FileId>,
    assets_by_extension: ByName<FileId>,
    sources: Table<FileId, Source>,
    pub outlines: Table<FileId, Outline>,
    published: ByName<Node>,
    names: Names,
    profiles: Table<FileId, Profile>,
    notable: Index<(), FileId>,
    pub packages: Table<PackageId, Package>,
    places: Cell<Places>,
    dependants: ByName<PackageId>,
    homes: Table<FileId, PackageId>,
    /// Symbolic links to folders, each with its target.
    folder_links: Cell<Vec<(FileId, String)>>,
    resolvers: Cell<Resolvers>,
    build_configs: Table<FileId, ()>,
    aliases_by_config: Table<FileId, Vec<Alias>>,
    aliases: Index<(), Alias>,
    targets: Table<FileId, Vec<Target>>,
    importers: ByName<FileId>,
    imported_by: Index<FileId, FileId>,
    type_users: ByName<FileId>,
    senders: ByName<Node>,
    /// Stands in for `aliases` and `targets` while build configs are read to learn them.
    unaliased: Option<Unaliased>,
}

struct Source {
    blob: BlobId,
    facts: Arc<Facts>,
    /// A fuller reading, for the few files that are interpreted.
    syntax: OnceLock<Extracted>,
}

struct Resolvers {
    configs: Vec<(FileId, String)>,
    by_language: Vec<Option<Box<dyn Resolver>>>,
}

#[derive(Clone, Default)]
struct Unaliased(Arc<elsa::sync::FrozenMap<FileId, Vec<Target>>>);

impl Project {
    pub fn id(&self, path: &str) -> Option<FileId> {
        self.listing.id(path)
    }

    /// Sorted, like every list of files here.
    pub fn files(&self) -> &[FileId] {
        self.starting_with("")
    }

    pub fn starting_with(&self, prefix: &str) -> &[FileId] {
        self.listing.starting_with(prefix)
    }

    pub fn under(&self, folder: &str) -> &[FileId] {
        if folder.is_empty() { self.files() } else { self.starting_with(&format!("{folder}/")) }
    }

    pub fn is_folder(&self, path: &str) -> bool {
        self.listing.is_folder(path)
    }

    /// The files named `stem` with one extension, such as `app/root` for `app/root.tsx`.
    pub fn with_stem(&self, stem: &str) -> impl Iterator<Item = FileId> + Clone + use<'_> {
        let length = stem.len() + 1;
        let files = self.starting_with(&[stem, "."].concat()).iter().copied();
        files.filter(move |file| !file.path()[length..].contains(['.', '/']))
    }

    /// The files in any folder whose name has this stem, and the index files of the folders so named.
    pub fn namesakes<'a>(&'a self, stem: &'a str) -> impl Iterator<Item = FileId> {
        self.by_stem.named(stem)
    }

    /// The files whose last folders and name are `tail`.
    pub fn ending_in<'a>(&'a self, tail: &'a str) -> impl Iterator<Item = FileId> {
        let is_meant =
            move |file: &FileId| file.strip_suffix(tail).is_some_and(|head| head.is_empty() || head.ends_with('/'));
        self.namesakes(base::repo_path::stem(tail)).filter(is_meant)
    }

    /// The files for which [`Nature::is_asset`] holds, and that have this extension.
    pub fn assets<'a>(&'a self, extension: &'a str) -> impl Iterator<Item = FileId> {
        self.assets_by_extension.named(extension)
    }

    pub fn of_kind(&self, kind: Kind) -> &[FileId] {
        self.by_kind.items(kind)
    }

    pub fn of_kind_starting_with(&self, kind: Kind, prefix: &str) -> &[FileId] {
        with_prefix(self.of_kind(kind), prefix)
    }

    /// The files whose profile has entries or marks, or says that they were not read.
    pub fn notable_files(&self) -> &[FileId] {
        self.notable.items(())
    }

    pub fn nature(&self, file: FileId) -> Nature {
        self.natures[file]
    }

    /// Whether some language parses it.
    pub fn is_source(&self, file: FileId) -> bool {
        self.nature(file).form.is_some()
    }

    /// The files of which [`Self::is_build_config`] holds, and those that are only named like them.
    pub fn named_as_build_configs(&self) -> impl Iterator<Item = &FileId> {
        [Kind::BUILD_CONFIG, Kind::BUILD_CONFIG_AT_TOP].into_iter().flat_map(|kind| self.of_kind(kind))
    }

    pub fn is_build_config(&self, file: FileId) -> bool {
        let nature = self.nature(file);
        let is_at_top = || self.package_of(file).folder() == base::repo_path::parent(&file);
        nature.inert.is_none() && (nature.is(Kind::BUILD_CONFIG) || nature.is(Kind::BUILD_CONFIG_AT_TOP) && is_at_top())
    }

    pub fn blob(&self, file: FileId) -> BlobId {
        self.sources[file].blob
    }

    pub fn facts(&self, file: FileId) -> &Facts {
        &self.sources[file].facts
    }

    pub fn outline(&self, file: FileId) -> &Outline {
        &self.outlines[file]
    }

    pub fn profile(&self, file: FileId) -> &Profile {
        &self.profiles[file]
    }

    pub fn decl(&self, node: Node) -> &Decl {
        &self.facts(node.file).decls[node.decl]
    }

    pub fn heading(&self, node: Node) -> &Heading {
        self.outline(node.file).heading(node.decl)
    }

    pub fn nodes(&self, file: FileId) -> impl Iterator<Item = Node> + Clone {
        self.outline(file).numbered().map(move |(decl, _)| Node { file, decl })
    }

    pub fn text(&self, file: FileId, library: &dyn Library) -> Option<String> {
        library.bytes(&file, self.blob(file)).map(|bytes| decode(&bytes))
    }

    /// A language's own reading of a file. It must use one recipe for each file.
    pub fn syntax<T: Encode + Decode<()> + Send + Sync + 'static>(
        &self,
        file: FileId,
        library: &dyn Library,
        recipe: &Recipe<T>,
    ) -> &T {
        let Source { blob, syntax, .. } = &self.sources[file];
        syntax.get_or_init(|| recipe.of(library, &file, *blob)).downcast_ref().expect("a file has one recipe")
    }

    pub fn folder_links(&self) -> &[(FileId, String)] {
        self.folder_links.value()
    }

    pub fn aliases(&self) -> &[Alias] {
        if self.unaliased.is_some() { &[] } else { self.aliases.items(()) }
    }

    /// Where each of a file's specifiers leads.
    pub fn targets(&self, file: FileId) -> &[Target] {
        match &self.unaliased {
            None => &self.targets[file],
            Some(Unaliased(known)) => known.get(&file).unwrap_or_else(|| known.insert(file, self.resolve_all(file))),
        }
    }

    pub fn resolve(&self, from: FileId, specifier: &str) -> Target {
        self.resolver(from).map_or(Target::Missing, |resolver| resolver.resolve(self, from, specifier))
    }

    /// Repository paths that an aliased or relative path may stand for, whether or not they exist.
    pub fn expand(&self, from: FileId, path: &str) -> Vec<String> {
        self.resolver(from).map_or_else(Vec::new, |resolver| resolver.expand(self, from, path))
    }

    pub fn imported_files(&self, file: FileId) -> impl Iterator<Item = FileId> {
        self.targets(file).iter().flat_map(Target::files).copied()
    }

    /// A file is there once for each specifier that leads to `file`.
    pub fn imported_by(&self, file: FileId) -> &[FileId] {
        self.imported_by.items(file)
    }

    /// `roots` and all that they import.
    pub fn import_closure(&self, roots: impl IntoIterator<Item = FileId>) -> impl Iterator<Item = FileId> {
        let mut seen = FxHashSet::default();
        let mut pending: Vec<_> = roots.into_iter().filter(|&root| seen.insert(root)).collect();
        std::iter::from_fn(move || {
            let file = pending.pop()?;
            pending.extend(self.imported_files(file).filter(|&target| seen.insert(target)));
            Some(file)
        })
    }

    /// The files that import any of `files`, at any depth, nearest first. `counts` is given an importer and its import.
    pub fn importer_closure(
        &self,
        files: impl IntoIterator<Item = FileId>,
        counts: impl Fn(FileId, FileId) -> bool,
    ) -> impl Iterator<Item = FileId> {
        let (mut seen, mut found, mut unsearched) = (FxHashSet::default(), VecDeque::new(), VecDeque::from_iter(files));
        std::iter::from_fn(move || {
            while found.is_empty() {
                let file = unsearched.pop_front()?;
                found.extend(self.imported_by(file).iter().filter(|&&other| counts(other, file) && seen.insert(other)));
            }
            found.pop_front().inspect(|&file| unsearched.push_back(file))
        })
    }

    fn resolve_all(&self, file: FileId) -> Vec<Target> {
        self.facts(file).specifiers.iter().map(|(specifier, _)| self.resolve(file, specifier)).collect()
    }

    /// Of the languages that claim the file, the first that has one.
    fn resolver(&self, file: FileId) -> Option<&dyn Resolver> {
        let each = self.languages.iter().zip(&self.resolvers.value().by_language);
        each.filter(|(language, _)| language.claim(&file).is_some()).find_map(|(_, resolver)| resolver.as_deref())
    }
}

impl Node {
    pub fn module(file: FileId) -> Self {
        Self { file, decl: MODULE }
    }
}

impl At {
    pub fn top(file: FileId) -> Self {
        Self { file, line: 1 }
    }
}

impl fmt::Display for At {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file, self.line)
    }
}

impl PartialEq for Source {
    fn eq(&self, other: &Self) -> bool {
        self.blob == other.blob
    }
}

impl PartialEq for Resolvers {
    fn eq(&self, other: &Self) -> bool {
        self.configs == other.configs
    }
}

impl PartialEq for Unaliased {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl fmt::Debug for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.blob.fmt(f)
    }
}

impl fmt::Debug for Resolvers {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.configs.fmt(f)
    }
}

impl fmt::Debug for Unaliased {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Unaliased")
    }
}
