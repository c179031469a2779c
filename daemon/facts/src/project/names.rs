//! What programs declare, read by name. A new declaration moves those below it, and concerns nobody else who reads so.

use std::collections::{BTreeSet, VecDeque};
use std::hash::Hash;
use std::sync::Arc;

use base::tables::{Parts, Slot, Table, TableId, Update, hash_of};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Node, Project};
use crate::nature::is_in_test_folder;
use crate::program::{Interface, Meaning, Sort};
use crate::{DeclId, FileId, Heading, Inert, Name, Outline};

#[derive(Debug, Clone, Default)]
pub(super) struct Names {
    /// What is found by each name or key, whatever numbers its declarations have.
    lookups: Parts,
    /// The numbers of each file's declarations.
    numbers: Parts,
    /// Since the revision before.
    moves: Arc<FxHashMap<FileId, Moves>>,
}

/// For each declaration of a file's old version, the same one in the new. They keep their order.
type Moves = Vec<Option<DeclId>>;

impl Project {
    /// The declarations, in any file, that their programs publish under a key. Sorted.
    ///
    /// Unit tests are left out: their fakes and helpers have the names of the app's own, and it never calls them.
    pub fn published(&self, key: &str) -> Vec<Node> {
        let is_unit_test = |file: FileId| self.nature(file).inert == Some(Inert::UnitTest) && is_in_test_folder(&file);
        let nodes = self.names.lookups.named(&self.published, key).filter(|node| !is_unit_test(node.file));
        nodes.inspect(|node| self.names.numbers.depend_on(numbers_in(node.file))).collect()
    }

    /// What a file's program says that one of its names means.
    pub fn meanings<'a>(&'a self, file: FileId, name: &str) -> impl Iterator<Item = &'a Meaning> + use<'a> {
        let key = Interface::key(name);
        let interface = self.program(file, name_in(file, key)).and_then(|outline| outline.interface.as_deref());
        interface.into_iter().flat_map(move |interface| interface.meanings(key))
    }

    pub fn is_of_sort(&self, file: FileId, name: &str, sort: Sort) -> bool {
        self.meanings(file, name).any(|meaning| *meaning == Meaning::Is(sort))
    }

    /// A program may declare a name more than once, as in the branches of an `if`.
    pub fn declared<'a>(&'a self, file: FileId, name: &str) -> impl Iterator<Item = (&'a str, Node)> + use<'a> {
        let found = self.exports_from(file, name_in(file, Interface::key(name)), name, |own| own == name);
        found.iter().map(move |(name, decl)| (&**name, Node { file, decl: *decl }))
    }

    /// What a program declares as `owner.name`, by those names.
    pub fn members<'a>(&'a self, file: FileId, owner: &str) -> impl Iterator<Item = (&'a str, Node)> + use<'a> {
        let (part, prefix) = (members_in(file, owner), [owner, "."].concat());
        let members = self.exports_from(file, part, &prefix, |own| own.starts_with(&prefix));
        members.iter().map(move |(name, decl)| (&name[prefix.len()..], Node { file, decl: *decl }))
    }

    /// [`Self::heading`], only for a declaration that one of the lookups above gave.
    pub fn heading_of_found(&self, node: Node) -> &Heading {
        let outline = self.names.numbers.of(&self.outlines, node.file, numbers_in(node.file));
        outline.expect("it was found in this revision").heading(node.decl)
    }

    /// A memo that has read nothing changed but this needs only its declarations [`Self::renumbered`].
    pub fn numbering(&self) -> TableId {
        self.names.numbers.id()
    }

    /// A declaration of the revision before, as it is numbered in this one.
    pub fn renumbered(&self, node: Node) -> Node {
        let moved = self.names.moves.get(&node.file).and_then(|moves| moves[node.decl.index()]);
        Node { decl: moved.unwrap_or(node.decl), ..node }
    }

    fn program(&self, file: FileId, part: u64) -> Option<&Outline> {
        self.names.lookups.of(&self.outlines, file, part).filter(|outline| outline.interface.is_some())
    }

    /// Those that are meant lie together, from `first` on.
    fn exports_from(&self, file: FileId, part: u64, first: &str, is_meant: impl Fn(&str) -> bool) -> &[(Name, DeclId)] {
        let exports = self.program(file, part).map_or(&[][..], |outline| &outline.exports);
        let rest = &exports[exports.partition_point(|(own, _)| &**own < first)..];
        let found = &rest[..rest.partition_point(|(own, _)| is_meant(own))];
        if !found.is_empty() {
            self.names.numbers.depend_on(numbers_in(file));
        }
        found
    }
}

impl Names {
    pub(super) fn updated(update: &mut Update, outlines: &Table<FileId, Outline>) -> Self {
        let (mut lookups, mut moved) = (BTreeSet::new(), FxHashMap::default());
        for (file, old, new) in update.differences(outlines) {
            let [old, new] = [old, new].map(|outline| outline.filter(|outline| outline.interface.is_some()));
            let moves = old.zip(new).map_or_else(Vec::new, |(old, new)| moves(old, new));
            let before = findings(file, old, |decl| moves.get(decl.index()).copied().flatten());
            lookups.extend(before.symmetric_difference(&findings(file, new, Some)).map(|&(part, _)| part));
            if DeclId::all().zip(&moves).any(|(decl, to)| to.is_some_and(|to| to != decl)) {
                moved.insert(file, moves);
            }
        }
        let (lookups, numbers) = (update.parts(lookups), update.parts(moved.keys().copied().map(numbers_in)));
        Self { lookups, numbers, moves: Arc::new(moved) }
    }
}

/// They follow from the outlines, and from the way by which a revision came about.
impl PartialEq for Names {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

/// A declaration whose heading differs, or that has overtaken another, counts as a new one.
fn moves(old: &Outline, new: &Outline) -> Moves {
    let mut by_name: FxHashMap<&str, VecDeque<DeclId>> = FxHashMap::default();
    new.numbered().for_each(|(decl, heading)| by_name.entry(&heading.name).or_default().push_back(decl));
    let mut last = None;
    let next = |(_, heading): (DeclId, &Heading)| {
        let same = by_name.get_mut(&*heading.name)?.pop_front();
        same.filter(|&decl| Some(decl) > last && new.heading(decl) == heading).inspect(|&decl| last = Some(decl))
    };
    old.numbered().map(next).collect()
}

/// Each part that a lookup in this version may read, with the hash of each thing that it finds there.
fn findings(
    file: FileId,
    outline: Option<&Outline>,
    number: impl Fn(DeclId) -> Option<DeclId>,
) -> FxHashSet<(u64, u64)> {
    let mut findings = FxHashSet::default();
    let Some((outline, interface)) = outline.and_then(|it| Some((it, it.interface.as_deref()?))) else {
        return findings;
    };
    findings.extend(interface.meanings.iter().map(|(key, meaning)| finding(name_in(file, *key), meaning)));
    findings.extend(interface.published.iter().map(|(key, decl)| finding(hash_of(&**key), number(*decl))));
    for (name, decl) in &outline.exports {
        let owners = name.match_indices('.').map(|(end, _)| members_in(file, &name[..end]));
        let parts = owners.chain([name_in(file, Interface::key(name))]);
        findings.extend(parts.map(|part| finding(part, (name, number(*decl)))));
    }
    findings
}

fn finding(part: u64, found: impl Hash) -> (u64, u64) {
    (part, hash_of(found))
}

fn name_in(file: FileId, key: u64) -> u64 {
    key.wrapping_add(file.slot() as u64)
}

fn members_in(file: FileId, owner: &str) -> u64 {
    !name_in(file, Interface::key(owner))
}

fn numbers_in(file: FileId) -> u64 {
    file.slot() as u64
}
