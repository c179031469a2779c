//! Follows a reference step by step. Each language says what a root and a step mean.

use std::cell::RefCell;
use std::rc::Rc;

use base::tables::hash_of;
use facts::program::{Meaning, Reference, Root, Step};
use facts::{FileId, Node, Project};
use rustc_hash::FxHashMap;

use crate::routing::Place;
use crate::text;

/// How many constants a string may be made through. Past that, the part is unknown.
const MAX_CONSTANTS_DEEP: u32 = 6;

pub struct Found<V> {
    pub values: Vec<V>,
    /// The declarations on the way, and the types whose fields are read.
    pub passed: Vec<Node>,
    pub fields_of: Vec<Node>,
    /// Where the last step keeps its value.
    pub places: Vec<Place>,
}

impl<V: PartialEq> Found<V> {
    fn of(values: Vec<V>) -> Self {
        Self { values, passed: Vec::new(), fields_of: Vec::new(), places: Vec::new() }
    }

    pub fn add(&mut self, value: V) {
        if !self.values.contains(&value) {
            self.values.push(value);
        }
    }
}

/// By the hash of a file and a reference.
pub type Known<V> = RefCell<FxHashMap<u64, Rc<Found<V>>>>;

pub trait Lookup<'a> {
    type Value: PartialEq;
    const UNKNOWN: Self::Value;
    /// How many declarations may lie between a value and its type. Past that, it may have any type.
    const MAX_DEPTH: u32;

    fn project(&self) -> &'a Project;
    fn known(&self) -> &Known<Self::Value>;
    fn root(&self, file: FileId, root: &Root, depth: u32, found: &mut Found<Self::Value>);
    fn step(&self, value: &Self::Value, step: &Step, depth: u32, found: &mut Found<Self::Value>);

    /// What a reference means while its meaning is being worked out.
    fn in_cycle(&self) -> Vec<Self::Value> {
        vec![Self::UNKNOWN]
    }

    /// Where a constant may be given its string.
    fn text_places(&self, file: FileId, reference: &Reference) -> Vec<Place> {
        self.find(file, reference, 0).places.clone()
    }

    fn find(&self, file: FileId, reference: &Reference, depth: u32) -> Rc<Found<Self::Value>> {
        self.follow(file, &reference.root, &reference.steps, depth)
    }

    /// [`Self::find`], for the parts of a reference.
    fn follow(&self, file: FileId, root: &Root, steps: &[Step], depth: u32) -> Rc<Found<Self::Value>> {
        let key = hash_of((file, root, steps));
        if let Some(known) = self.known().borrow().get(&key) {
            return known.clone();
        }
        if depth > Self::MAX_DEPTH {
            return Rc::new(Found::of(vec![Self::UNKNOWN]));
        }
        self.known().borrow_mut().insert(key, Rc::new(Found::of(self.in_cycle())));
        let mut found = Found::of(Vec::new());
        match steps.split_last() {
            None => self.root(file, root, depth, &mut found),
            Some((step, before)) => {
                let before = self.follow(file, root, before, depth);
                (found.passed, found.fields_of) = (before.passed.clone(), before.fields_of.clone());
                before.values.iter().for_each(|value| self.step(value, step, depth, &mut found));
            }
        }
        if found.values.is_empty() {
            found.add(Self::UNKNOWN);
        }
        found.passed.sort_unstable();
        found.passed.dedup();
        let found = Rc::new(found);
        self.known().borrow_mut().insert(key, found.clone());
        found
    }

    fn texts_at(&self, file: FileId, reference: &Reference, depth: u32) -> Vec<String> {
        let mut texts = Vec::new();
        for (file, name) in self.text_places(file, reference).iter().take_while(|_| depth < MAX_CONSTANTS_DEEP) {
            for meaning in self.project().meanings(*file, name) {
                if let Meaning::Text(text) = meaning {
                    texts.extend(text::spellings(text, |constant| self.texts_at(*file, constant, depth + 1)));
                }
            }
        }
        texts
    }
}
