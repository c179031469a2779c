//! pnpm's lockfile, in which every need names the exact copy that meets it.

use base::yaml::entries;
use facts::dependencies::{Asker, Lock, Locked, Root};
use rustc_hash::FxHashMap;
use serde_json::Value;

use super::{hash, text, without_version};

const NEED_KEYS: &[&str] = &["dependencies", "devDependencies", "optionalDependencies"];
const PATCH: &str = "(patch_hash=";

pub fn read(source: &str) -> Result<Lock, String> {
    let mut documents = base::yaml::documents(source)?;
    let file = documents.pop().unwrap_or_default();
    // Version 9 keeps what a copy needs apart from what it is.
    let copies = match text(&file["lockfileVersion"]).split('.').next() {
        Some("6") => &file["packages"],
        Some("9") => &file["snapshots"],
        _ => return Err("only versions 6 and 9 of its format are read".to_owned()),
    };
    let places: FxHashMap<_, _> = entries(copies).map(|(key, _)| key.trim_start_matches('/')).zip(0..).collect();
    // A document before the last pins pnpm itself and its plugins.
    let mut lock = Lock { settings: hash([Value::Array(documents).to_string().as_str()]), ..Lock::default() };
    for (key, copy) in entries(copies) {
        let id = key.split('(').next().unwrap_or(key);
        let about = file["packages"].get(id).unwrap_or(copy);
        let patch = key.split_once(PATCH).and_then(|(_, rest)| rest.split(')').next());
        let id = id.trim_start_matches('/');
        let content = entries(&about["resolution"]).map(|(_, value)| text(value));
        lock.packages.push(Locked {
            name: about["name"].as_str().unwrap_or(without_version(id)).into(),
            hash: hash([id].into_iter().chain(content).chain(patch)),
            needs: needs(copy, &places)?.into_iter().map(|(_, need)| need).collect(),
        });
    }
    let importers =
        if file["importers"].is_null() { vec![(".", &file)] } else { entries(&file["importers"]).collect() };
    for (folder, importer) in importers {
        let asker = Asker::Folder(if folder == "." { "" } else { folder }.into());
        for (name, package) in needs(importer, &places)? {
            lock.roots.push(Root { asker: asker.clone(), name: name.into(), package });
        }
    }
    Ok(lock)
}

fn needs<'a>(holder: &'a Value, places: &FxHashMap<&str, u32>) -> Result<Vec<(&'a str, u32)>, String> {
    let mut needs = Vec::new();
    for (name, wanted) in NEED_KEYS.iter().flat_map(|list| entries(&holder[list])) {
        let version = text(wanted.get("version").unwrap_or(wanted));
        if version.starts_with("link:") {
            continue;
        }
        // An alias gives the whole key.
        let place = places.get(&*[name, "@", version].concat()).or_else(|| places.get(version.trim_start_matches('/')));
        needs.push((name, *place.ok_or_else(|| format!("it needs {name}@{version}, and does not list it"))?));
    }
    Ok(needs)
}
