//! Imported JSON by its top-level keys, so that code which reads a manifest's version is not reached by an upgrade.

use std::collections::BTreeSet;

use base::repo_path::file_name;
use facts::{Binding, DEFAULT, FileId, NAMESPACE, Node, Role, Use};
use model::Model;
use serde_json::{Map, Value};

/// None unless both are objects.
pub fn differing(old: &str, new: &str) -> Option<BTreeSet<String>> {
    let [old, new] = [old, new].map(|text| serde_json::from_str::<Map<String, Value>>(text).ok());
    let (old, new) = (old?, new?);
    Some(old.keys().chain(new.keys()).filter(|key| old.get(*key) != new.get(*key)).cloned().collect())
}

/// False only where `user` imports the file itself, and names other keys each time that it uses it.
pub fn may_read(model: &Model, user: Node, json: FileId, keys: &BTreeSet<String>) -> bool {
    let project = &model.project;
    let hands_it_on = |used: Node| {
        matches!(project.heading(used).role, Role::Alias | Role::Star(_))
            && project.imported_by(json).contains(&used.file)
    };
    if model.graph.edges.uses(user).any(hands_it_on) {
        return true;
    }
    let (facts, decl) = (project.facts(user.file), project.decl(user));
    let is_the_file = |specifier: u32| project.targets(user.file)[specifier as usize].files().contains(&json);
    let mut paths = Vec::new();
    for used in &decl.uses {
        match used {
            Use::Name(dotted) | Use::Registered(dotted) => {
                let mut names = dotted.split('.');
                if let Some(Binding::Import { specifier, imported }) = names.next().and_then(|name| facts.binding(name))
                    && is_the_file(*specifier)
                {
                    paths.push(Vec::from_iter([&**imported].into_iter().chain(names)));
                }
            }
            Use::Import(specifier, _) | Use::Effect(specifier) | Use::Resource(specifier)
                if is_the_file(*specifier) =>
            {
                return true;
            }
            _ => {}
        }
    }
    let reads_one = |path: &Vec<&str>| {
        path.iter().find(|name| ![DEFAULT, NAMESPACE].contains(name)).is_none_or(|key| keys.contains(*key))
    };
    paths.is_empty()
        || paths.iter().any(reads_one)
        || decl.marks.iter().any(|mark| mark.value.ends_with(file_name(&json)))
}
