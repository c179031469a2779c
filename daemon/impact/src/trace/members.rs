//! Objects, enums and imported JSON by their keys. Code that names only keys which are as before is spared.

use std::collections::{BTreeMap, BTreeSet};

use facts::{Binding, DEFAULT, Decl, Facts, FileId, Name, Node, Use};
use model::Model;
use rustc_hash::FxHashMap;
use serde_json::{Map, Value};

use super::climb::Spared;

/// What every object has, and what may read any of its keys.
const OBJECT_METHODS: &[&str] = &["hasOwnProperty", "propertyIsEnumerable", "valueOf"];

/// Each key of either version, by its dotted path, with whether its value differs.
pub struct Keys {
    differ: BTreeMap<String, bool>,
    /// Whether any other member may differ, as one from a spread may.
    is_open: bool,
}

impl Keys {
    /// None unless both are objects.
    pub fn of_json(old: &str, new: &str) -> Option<Self> {
        let [old, new] = [old, new].map(|text| serde_json::from_str::<Map<String, Value>>(text).ok());
        let (old, new) = (old?, new?);
        // A map is equal to itself in any order, and its text is not.
        let text = |object: &Map<String, Value>, key: &str| object.get(key).map(Value::to_string);
        let differ = old.keys().chain(new.keys()).map(|key| (key.clone(), text(&old, key) != text(&new, key)));
        // A bundler's `default` is the whole file, and Node's is that key.
        if old.contains_key(DEFAULT) || new.contains_key(DEFAULT) {
            return None;
        }
        let differ = differ.chain(OBJECT_METHODS.iter().map(|&method| (method.to_owned(), true)));
        Some(Self { differ: differ.collect(), is_open: false })
    }

    /// As if a key were as before. None if it is.
    pub fn but(mut self, key: &str) -> Option<Self> {
        self.differ.insert(key.to_owned(), false)?.then_some(self)
    }

    pub fn differ(&self) -> bool {
        self.differ.iter().any(|(key, &differs)| differs && !OBJECT_METHODS.contains(&key.as_str()))
    }

    fn of_tables(old: &Decl, new: &Decl) -> Self {
        let [before, after] = [old, new].map(|decl| BTreeSet::from_iter(&decl.keys));
        let mut differ: BTreeMap<_, _> = before.iter().map(|(key, _)| (key.to_string(), false)).collect();
        differ.extend(before.symmetric_difference(&after).map(|(key, _)| (key.to_string(), true)));
        Self { differ, is_open: true }
    }

    /// False only where each of a user's reads is known, and names another key.
    pub fn concern(&self, reads: Option<Vec<Vec<Name>>>) -> bool {
        let may_differ = |path: &Vec<Name>| {
            let deepest = (1..=path.len()).rev().find_map(|length| self.differ.get(&path[..length].join(".")));
            *deepest.unwrap_or(&self.is_open)
        };
        reads.is_none_or(|paths| paths.iter().any(may_differ))
    }

    /// The users that read none of the keys that differ.
    pub fn spared(&self, model: &Model, table: Node) -> Vec<Node> {
        let Model { project, graph, .. } = model;
        let users = graph.edges.users(project, table);
        users.filter(|&user| !self.concern(graph.all_members_read(project, user, table))).collect()
    }
}

/// For the tables among `starts`, which are declarations of `file` as `model` has it.
pub fn spared(model: &Model, file: FileId, starts: &[Node], (old, new): (&Facts, &Facts)) -> Spared {
    let mut spared = FxHashMap::default();
    for &table in starts.iter().filter(|_| model.graph.is_app_code(file) && !old.is_partial() && !new.is_partial()) {
        let name = &model.project.heading(table).name;
        if let Some((before, after)) = table_named(old, name).zip(table_named(new, name))
            && after.uses.iter().filter_map(Use::root).all(|used| imports_the_same(old, new, used))
        {
            spared.insert(table, Keys::of_tables(before, after).spared(model, table));
        }
    }
    spared
}

fn table_named<'a>(facts: &'a Facts, name: &str) -> Option<&'a Decl> {
    let &Binding::Local(decl) = facts.binding(name)? else { return None };
    Some(&facts.decls[decl]).filter(|decl| !decl.keys.is_empty())
}

/// A key's hash does not say where its names come from.
fn imports_the_same(old: &Facts, new: &Facts, name: &str) -> bool {
    let [before, after] = [old, new].map(|facts| match facts.binding(name) {
        Some(Binding::Import { specifier, imported }) => Some((&facts.specifiers[*specifier as usize].0, imported)),
        _ => None,
    });
    let was_used = || old.decls.iter().flat_map(|decl| &decl.uses).any(|used| used.root() == Some(name));
    before == after || !was_used()
}
