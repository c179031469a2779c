//! npm's and Bun's lockfiles, which list a tree of folders: a package finds what it needs in the nearest one above.

use base::repo_path::ancestors;
use base::yaml::entries;
use facts::dependencies::{Asker, Lock, Locked, Root};
use rustc_hash::FxHashMap;
use serde_json::Value;

use super::{hash, text, without_version};

const NEED_KEYS: &[&str] =
    &["dependencies", "devDependencies", "optionalDependencies", "peerDependencies", "peerDependenciesMeta"];
const INSTALLED: &str = "node_modules/";

#[derive(Default)]
struct Tree<'a> {
    lock: Lock,
    /// By the key of the folder above and the name. None for a link to a package of the workspace.
    places: FxHashMap<(&'a str, &'a str), Option<u32>>,
    /// Each package's key and its lists of needs.
    installed: Vec<(&'a str, &'a Value)>,
}

pub fn npm(source: &str) -> Result<Lock, String> {
    let file = json(source)?;
    if !file["packages"].is_object() {
        return Err("only versions 2 and 3 of its format are read".to_owned());
    }
    let (mut tree, mut workspaces) = (Tree::default(), Vec::new());
    for (key, entry) in entries(&file["packages"]) {
        let Some((above, name)) = key.rsplit_once(INSTALLED) else {
            workspaces.push((key, entry));
            continue;
        };
        let place = (above.trim_end_matches('/'), name);
        if entry["link"] == true {
            tree.places.insert(place, None);
        } else {
            let content = entry.get("integrity").unwrap_or(&entry["resolved"]);
            tree.add(key, place, hash([&entry["name"], &entry["version"], content].map(text)), entry);
        }
    }
    workspaces.into_iter().for_each(|(folder, entry)| tree.add_roots(folder, folder, entry));
    Ok(tree.linked())
}

pub fn bun(source: &str) -> Result<Lock, String> {
    // It is JSON with trailing commas.
    let mut source = source.to_owned();
    json_strip_comments::strip(&mut source).map_err(|error| error.to_string())?;
    let file = json(&source)?;
    if !file["workspaces"].is_object() {
        return Err("it lists no workspaces".to_owned());
    }
    let mut tree = Tree::default();
    for (key, entry) in entries(&file["packages"]) {
        let (id, parts) = (text(&entry[0]), entry.as_array().map_or(&[][..], Vec::as_slice));
        if id[without_version(id).len()..].starts_with("@workspace:") {
            tree.places.insert(last_name(key), None);
        } else {
            let content = parts.iter().chain([&file["patchedDependencies"][id]]).map(text);
            tree.add(key, last_name(key), hash(content), parts.iter().find(|part| part.is_object()).unwrap_or(entry));
        }
    }
    for (folder, entry) in entries(&file["workspaces"]) {
        // What a workspace alone has is kept under its name.
        tree.add_roots(folder, if folder.is_empty() { "" } else { text(&entry["name"]) }, entry);
    }
    Ok(tree.linked())
}

fn json(source: &str) -> Result<Value, String> {
    serde_json::from_str(source).map_err(|error| format!("it is not valid JSON ({error})"))
}

/// `("a", "@scope/b")` for `a/@scope/b`.
fn last_name(key: &str) -> (&str, &str) {
    let Some((above, name)) = key.rsplit_once('/') else { return ("", key) };
    match above.rsplit_once('/') {
        Some((outer, scope)) if scope.starts_with('@') => (outer, &key[outer.len() + 1..]),
        None if above.starts_with('@') => ("", key),
        _ => (above, name),
    }
}

impl<'a> Tree<'a> {
    fn add(&mut self, key: &'a str, place: (&'a str, &'a str), hash: u64, entry: &'a Value) {
        self.places.insert(place, Some(self.installed.len() as u32));
        self.installed.push((key, entry));
        self.lock.packages.push(Locked { name: place.1.into(), hash, needs: Vec::new() });
    }

    fn add_roots(&mut self, folder: &str, key: &'a str, entry: &'a Value) {
        for (name, package) in self.needs(key, entry) {
            self.lock.roots.push(Root { asker: Asker::Folder(folder.into()), name: name.into(), package });
        }
    }

    fn needs(&self, key: &'a str, entry: &'a Value) -> Vec<(&'a str, u32)> {
        let nearest = |name: &'a str| {
            let mut folders = [key].into_iter().chain(ancestors(key));
            Some((name, (*folders.find_map(|folder| self.places.get(&(folder, name)))?)?))
        };
        let mut needs: Vec<_> =
            NEED_KEYS.iter().flat_map(|list| entries(&entry[list])).filter_map(|(name, _)| nearest(name)).collect();
        needs.sort_unstable();
        needs.dedup();
        needs
    }

    fn linked(mut self) -> Lock {
        for (at, &(key, entry)) in self.installed.iter().enumerate() {
            self.lock.packages[at].needs = self.needs(key, entry).into_iter().map(|(_, need)| need).collect();
        }
        self.lock
    }
}
