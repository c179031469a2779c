//! The names in scope inside a declaration. A bundle has tens of thousands, so none is found by a search.

use rustc_hash::FxHashMap;

use super::servers::is_named_as_a_server;
use crate::extract::syntax::Expr;

#[derive(Default)]
pub struct Local<'a> {
    pub name: &'a str,
    /// The key that it was taken from, in `{ key: name }`.
    pub key: Option<&'a str>,
    /// Everything assigned to it. Empty if that is not known.
    pub values: Vec<&'a Expr>,
    /// The class of which it is an instance, so that only the methods called on it are used.
    pub instance_of: Option<&'a str>,
}

#[derive(Default)]
pub struct Locals<'a> {
    /// Innermost last, each with the place of the one that it shadows.
    stack: Vec<(Local<'a>, Option<usize>)>,
    places: FxHashMap<&'a str, usize>,
    servers: usize,
}

impl<'a> Locals<'a> {
    pub fn len(&self) -> usize {
        self.stack.len()
    }

    pub fn get(&self, name: &str) -> Option<&Local<'a>> {
        self.places.get(name).map(|&place| &self.stack[place].0)
    }

    pub fn get_mut(&mut self, name: &str) -> Option<&mut Local<'a>> {
        self.places.get(name).map(|&place| &mut self.stack[place].0)
    }

    pub fn last_mut(&mut self) -> Option<&mut Local<'a>> {
        self.stack.last_mut().map(|(local, _)| local)
    }

    pub fn has_a_server(&self) -> bool {
        self.servers > 0
    }

    pub fn push(&mut self, local: Local<'a>) {
        self.servers += usize::from(is_named_as_a_server(local.name));
        let shadowed = self.places.insert(local.name, self.stack.len());
        self.stack.push((local, shadowed));
    }

    pub fn extend(&mut self, locals: impl Iterator<Item = Local<'a>>) {
        locals.for_each(|local| self.push(local));
    }

    pub fn truncate(&mut self, length: usize) {
        for (local, shadowed) in self.stack.drain(length..).rev() {
            self.servers -= usize::from(is_named_as_a_server(local.name));
            match shadowed {
                Some(place) => self.places.insert(local.name, place),
                None => self.places.remove(local.name),
            };
        }
    }
}
