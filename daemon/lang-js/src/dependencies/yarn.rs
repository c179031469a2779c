//! Yarn's lockfiles, version 1 and Berry, which say what each range of versions resolves to.

use facts::dependencies::{Asker, Lock, Locked, Root};
use rustc_hash::FxHashMap;
use yarn_lock_parser::Entry;

use super::hash;

const WORKSPACE: &str = "@workspace:";

struct Entries<'a> {
    all: Vec<&'a Entry<'a>>,
    by_range: FxHashMap<(&'a str, &'a str), u32>,
    by_name: FxHashMap<&'a str, Vec<u32>>,
}

pub fn read(source: &str) -> Result<Lock, String> {
    if source.contains("\n<<<<<<<") {
        return Err("it holds a merge conflict".to_owned());
    }
    // The parser wants the last line ended.
    let source = [source.trim_end(), "\n"].concat();
    let file = yarn_lock_parser::parse_str(&source).map_err(|_| "it is not in Yarn's format".to_owned())?;
    let (workspaces, installed): (Vec<_>, _) =
        file.entries.iter().partition(|entry| entry.resolved.contains(WORKSPACE));
    let (entries, mut lock) = (Entries::of(installed), Lock::default());
    for entry in &entries.all {
        let mut needs: Vec<_> = entries.needs(entry).into_iter().map(|(_, need)| need).collect();
        if file.version == 1 {
            needs.extend(entries.likely_peers(entry.name));
        }
        let hash = hash([entry.version, entry.resolved, entry.integrity]);
        lock.packages.push(Locked { name: entry.name.into(), hash, needs });
    }
    for workspace in &workspaces {
        let folder = workspace.resolved.rsplit(WORKSPACE).next().filter(|folder| *folder != ".").unwrap_or("");
        for (name, package) in entries.needs(workspace) {
            lock.roots.push(Root { asker: Asker::Folder(folder.into()), name: name.into(), package });
        }
    }
    if workspaces.is_empty() {
        for (entry, package) in entries.all.iter().zip(0..) {
            for &(name, range) in &entry.descriptors {
                lock.roots.push(Root { asker: Asker::Range(range.into()), name: name.into(), package });
            }
        }
    }
    Ok(lock)
}

impl<'a> Entries<'a> {
    fn of(all: Vec<&'a Entry<'a>>) -> Self {
        let (mut by_range, mut by_name) = (FxHashMap::default(), FxHashMap::<_, Vec<_>>::default());
        for (entry, place) in all.iter().zip(0..) {
            for &(name, range) in &entry.descriptors {
                by_range.insert((name, range.trim_start_matches("npm:")), place);
                let namesakes = by_name.entry(name).or_default();
                if namesakes.last() != Some(&place) {
                    namesakes.push(place);
                }
            }
        }
        Self { all, by_range, by_name }
    }

    fn named(&self, name: &str) -> &[u32] {
        self.by_name.get(name).map_or(&[], Vec::as_slice)
    }

    /// A peer, and a range that a resolution or a catalog replaced, may be any copy of its name.
    fn needs(&self, entry: &'a Entry<'a>) -> Vec<(&'a str, u32)> {
        let mut needs = Vec::new();
        for &(name, range) in entry.dependencies.iter().chain(&entry.optional_dependencies) {
            let exact = self.by_range.get(&(name, range.trim_start_matches("npm:")));
            let is_meant = |place: &&u32| {
                exact.is_none_or(|exact| exact == *place) || self.all[**place as usize].resolved.contains("@patch:")
            };
            needs.extend(self.named(name).iter().filter(is_meant).map(|&place| (name, place)));
        }
        for &(name, _) in &entry.peer_dependencies {
            needs.extend(self.named(name).iter().map(|&place| (name, place)));
        }
        needs
    }

    /// Version 1 records no peers. A wrapper is mostly named after one: `react-leaflet`, `@fullcalendar/react`.
    fn likely_peers(&self, name: &str) -> Vec<u32> {
        let scope = name.split_once('/').map(|(scope, _)| format!("{scope}/core"));
        let words = name.split(['@', '/', '-']).filter(|word| !word.is_empty());
        // `react-chartjs-2` wraps `chart.js`.
        let spellings = words.flat_map(|word| [word.to_owned(), word.replace("js", ".js")]);
        let peers = spellings.chain(scope).filter(|peer| peer != name);
        peers.flat_map(|peer| self.named(&peer).to_vec()).collect()
    }
}
