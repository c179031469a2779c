//! All that some declarations use, at any depth. Neighbouring routes use much the same, so several closures are found
//! in one search, with a bit for each.

use std::ops::Range;

use base::tables::Slot;
use facts::{DeclId, FileId, Node};
use rustc_hash::FxHashMap;

use super::edges::Edges;
use super::link::FileLinks;

/// A bit for each closure.
pub type Members = u128;

pub struct Closures<'a> {
    edges: &'a Edges,
    files: Vec<Searched<'a>>,
    /// For each declaration found, by its number, the closures that it is in.
    members: Vec<Members>,
}

struct Searched<'a> {
    file: FileId,
    links: &'a FileLinks,
    /// By declaration. It grows as they are found.
    numbers: Vec<Option<u32>>,
    /// The closures that any of them is in.
    members: Members,
}

/// One file's share of the closures.
pub struct Share<'a> {
    pub file: FileId,
    numbers: &'a [Option<u32>],
    members: &'a [Members],
}

#[derive(Default)]
struct Search<'a> {
    files: Vec<Searched<'a>>,
    places: FxHashMap<FileId, usize>,
    found: Vec<Found>,
    /// The numbers of what each declaration uses, one's after another's.
    used: Vec<u32>,
    /// Each declaration comes after what it uses, but for cycles.
    finished: Vec<u32>,
}

struct Found {
    /// Of its file.
    place: usize,
    decl: DeclId,
    /// Its part of [`Search::used`], once the search has come to it.
    uses: Option<Range<usize>>,
}

impl Edges {
    /// For each list of roots, those and all that they use.
    pub fn closures(&self, roots: &[Vec<Node>]) -> Closures<'_> {
        assert!(roots.len() <= Closures::MAX);
        let (mut search, mut members) = (Search::default(), Vec::new());
        for (closure, &root) in
            roots.iter().enumerate().flat_map(|(at, roots)| roots.iter().map(move |root| (at, root)))
        {
            let number = search.number(self, root, 0);
            search.go_down_from(self, number);
            members.resize(search.found.len(), 0);
            members[number as usize] |= 1 << closure;
        }
        while search.hand_down(&mut members) {}
        for (found, members) in search.found.iter().zip(&members) {
            search.files[found.place].members |= members;
        }
        // Reads that come in this order need no sorting.
        search.files.sort_unstable_by_key(|searched| searched.file.slot());
        Closures { edges: self, files: search.files, members }
    }
}

impl Closures<'_> {
    pub const MAX: usize = Members::BITS as usize;

    pub fn shares(&self) -> impl Iterator<Item = Share<'_>> {
        self.files.iter().map(|&Searched { file, ref numbers, .. }| Share { file, numbers, members: &self.members })
    }

    /// The files of one closure. This reads all that it depends on, whoever made the search.
    pub fn files(&self, closure: usize) -> Vec<FileId> {
        let own = self.files.iter().filter(|searched| searched.members >> closure & 1 == 1);
        let files: Vec<_> = own.map(|searched| searched.file).collect();
        self.edges.links.depend_on_each(&files);
        files
    }
}

impl Share<'_> {
    pub fn members(&self, decl: DeclId) -> Members {
        self.numbers.get(decl.index()).copied().flatten().map_or(0, |number| self.members[number as usize])
    }
}

impl<'a> Search<'a> {
    /// `likely` is a guess at the place of its file.
    fn number(&mut self, edges: &'a Edges, Node { file, decl }: Node, likely: usize) -> u32 {
        let place = match self.files.get(likely) {
            Some(searched) if searched.file == file => likely,
            _ => *self.places.entry(file).or_insert_with(|| {
                self.files.push(Searched { file, links: &edges.links[file], numbers: Vec::new(), members: 0 });
                self.files.len() - 1
            }),
        };
        let numbers = &mut self.files[place].numbers;
        if decl.index() >= numbers.len() {
            numbers.resize((decl.index() + 1).next_multiple_of(16), None);
        }
        *numbers[decl.index()].get_or_insert_with(|| {
            self.found.push(Found { place, decl, uses: None });
            self.found.len() as u32 - 1
        })
    }

    fn go_down_from(&mut self, edges: &'a Edges, root: u32) {
        let mut path = Vec::from_iter(self.enter(edges, root));
        while let Some((user, rest)) = path.last_mut() {
            match rest.next() {
                Some(at) => path.extend(self.enter(edges, self.used[at])),
                None => {
                    self.finished.push(*user);
                    path.pop();
                }
            }
        }
    }

    /// None where the search has been before.
    fn enter(&mut self, edges: &'a Edges, number: u32) -> Option<(u32, Range<usize>)> {
        let Found { mut place, decl, uses: None } = self.found[number as usize] else { return None };
        let first = self.used.len();
        // Uses are sorted, so those of one file come together.
        for node in self.files[place].links.used_by(decl) {
            let used = self.number(edges, node, place);
            place = self.found[used as usize].place;
            self.used.push(used);
        }
        self.found[number as usize].uses = Some(first..self.used.len());
        Some((number, first..self.used.len()))
    }

    /// Gives what each declaration uses that one's closures. True if that may have left some to give.
    fn hand_down(&self, members: &mut [Members]) -> bool {
        let (mut is_done, mut is_behind) = (vec![false; members.len()], false);
        for user in self.finished.iter().rev().map(|&user| user as usize) {
            is_done[user] = true;
            for used in
                self.found[user].uses.iter().flat_map(|uses| &self.used[uses.clone()]).map(|&used| used as usize)
            {
                is_behind |= is_done[used] && members[user] & !members[used] != 0;
                members[used] |= members[user];
            }
        }
        is_behind
    }
}
