//! All that some declarations use, at any depth. It is kept by file, so that each file's rows are looked up once.

use facts::{DeclId, FileId, Node};
use rustc_hash::FxHashMap;

use super::edges::Edges;
use super::link::FileLinks;

/// One file's share of a closure.
pub struct Share<'a> {
    pub file: FileId,
    links: &'a FileLinks,
    /// By declaration. It grows as members are found.
    members: Vec<bool>,
}

impl Share<'_> {
    pub fn has(&self, decl: DeclId) -> bool {
        self.members.get(decl.index()) == Some(&true)
    }

    /// Whether it was new.
    fn insert(&mut self, decl: DeclId) -> bool {
        if decl.index() >= self.members.len() {
            self.members.resize((decl.index() + 1).next_multiple_of(32), false);
        }
        !std::mem::replace(&mut self.members[decl.index()], true)
    }
}

struct Search<'a> {
    edges: &'a Edges,
    shares: Vec<Share<'a>>,
    places: FxHashMap<FileId, usize>,
    /// Members whose uses are still to be added, each with the place of its share.
    pending: Vec<(usize, DeclId)>,
}

impl Search<'_> {
    fn add(&mut self, nodes: impl IntoIterator<Item = Node>) {
        // Uses are sorted, so those of one file come together.
        let mut place = 0;
        for Node { file, decl } in nodes {
            if self.shares.get(place).is_none_or(|share| share.file != file) {
                place = *self.places.entry(file).or_insert_with(|| {
                    self.shares.push(Share { file, links: &self.edges.links[file], members: Vec::new() });
                    self.shares.len() - 1
                });
            }
            if self.shares[place].insert(decl) {
                self.pending.push((place, decl));
            }
        }
    }
}

impl Edges {
    /// `roots` and all that they use.
    pub fn closure(&self, roots: Vec<Node>) -> Vec<Share<'_>> {
        let mut search = Search { edges: self, shares: Vec::new(), places: FxHashMap::default(), pending: Vec::new() };
        search.add(roots);
        while let Some((place, decl)) = search.pending.pop() {
            search.add(search.shares[place].links.used_by(decl));
        }
        search.shares
    }
}
