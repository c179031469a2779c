//! One working tree, kept up to date. Events only name paths to look at again; start-up runs the same code.

use std::collections::{BTreeMap, BTreeSet};
use std::mem;
use std::sync::Arc;
use std::time::SystemTime;

use base::repo_path::{RepoPath, ancestors, file_name, from_relative, on_disk, parent};
use base::snapshot::{BlobId, Mode, Snapshot, differences, paired, remove_tree};
use e2e_impactd_proto::Result;
use rayon::prelude::*;

use super::blob_id;
use super::ignores::{IGNORE_FILE, Ignores};
use super::scan::{ATTRIBUTES_FILE, Folder, Found, Record, Rules, Scanner};
use crate::git::{Git, Index, IndexEntry, Settings};
use crate::location::Location;
use crate::watch::{Bell, Changes, Watch};

pub struct Checkout {
    location: Location,
    settings: Settings,
    git: Option<Arc<Git>>,
    watch: Watch,
    index: Arc<Index>,
    /// Our own index, where it lies in the working tree.
    own_file: Option<String>,
    files: BTreeMap<RepoPath, Record>,
    /// Each folder that was entered, with the rules inside it. Empty until the first scan.
    folders: BTreeMap<RepoPath, Rules>,
    /// Each submodule in git's index, with its own working tree once it has one.
    submodules: BTreeMap<RepoPath, Option<Checkout>>,
    snapshot: Arc<Snapshot>,
}

impl Checkout {
    pub fn new(location: Location, bell: Option<Bell>) -> Self {
        Self {
            watch: Watch::new(&location, bell),
            location,
            settings: Settings::default(),
            git: None,
            index: Arc::default(),
            own_file: None,
            files: BTreeMap::new(),
            folders: BTreeMap::new(),
            submodules: BTreeMap::new(),
            snapshot: Arc::default(),
        }
    }

    pub fn watch(&self) -> &Watch {
        &self.watch
    }

    /// The repository, opened again if its configuration has changed; none for a plain folder.
    pub fn open_git(&mut self, settings: &Settings) -> Result<Option<Arc<Git>>> {
        let Some(git_dir) = &self.location.git_dir else { return Ok(None) };
        if !self.git.as_ref().is_some_and(|git| git.is_current(settings)) {
            let git = Git::open(&self.location.root, git_dir, settings)?;
            if self.git.as_ref().is_none_or(|old| old.rules() != git.rules()) {
                self.folders.clear();
                self.files.clear();
            }
            self.git = Some(Arc::new(git));
            self.settings = settings.clone();
        }
        Ok(self.git.clone())
    }

    /// The working tree as it is now. An unchanged tree gives the very same `Arc`. Call [`Self::open_git`] first.
    pub fn catch_up(&mut self) -> Result<Arc<Snapshot>> {
        let restaged = self.reread_index()?;
        match self.watch.changes() {
            Changes::Paths(mut paths) if !self.folders.is_empty() => {
                paths.extend(restaged);
                self.revisit(&paths);
            }
            _ => self.sweep(),
        }
        for path in self.submodules.keys().cloned().collect::<Vec<_>>() {
            let state = self.submodule_state(&path)?;
            let mode = self.files.get(&path).map(|record| record.mode).unwrap_or_default();
            self.set(path, state.map(|blob| (blob, mode)));
        }
        Ok(self.snapshot.clone())
    }

    /// The working tree as the events so far show it: a guess to work ahead on, and no ground for an answer. It starts no
    /// sweep, which writes to the git directory, since the events may be those of the whole repository's deletion.
    pub fn glance(&mut self) -> Option<Arc<Snapshot>> {
        (!self.folders.is_empty()).then(|| {
            let paths = self.watch.take_heard(|path| !scope_of(&self.folders, path).is_empty());
            self.revisit(&paths);
            self.snapshot.clone()
        })
    }

    /// The paths whose entries in git's index have changed.
    fn reread_index(&mut self) -> Result<Vec<RepoPath>> {
        let Some(git) = &self.git else { return Ok(Vec::new()) };
        let old = mem::replace(&mut self.index, git.index()?);
        if Arc::ptr_eq(&old, &self.index) {
            return Ok(Vec::new());
        }
        let new = &self.index.entries;
        let mut known = mem::take(&mut self.submodules);
        let submodules = new.iter().filter(|(_, entry)| entry.is_submodule);
        self.submodules = submodules.map(|(path, _)| (path.clone(), known.remove(path).flatten())).collect();
        if self.folders.is_empty() {
            return Ok(Vec::new());
        }
        let essence = |entry: &IndexEntry| (entry.blob, entry.mode, entry.may_be_absent, entry.is_submodule);
        let differing = paired(&old.entries, new).filter(|(_, old, new)| old.map(essence) != new.map(essence));
        Ok(differing.map(|(path, ..)| path.clone()).collect())
    }

    fn sweep(&mut self) {
        let (known, attributes) = (mem::take(&mut self.files), self.attributes());
        self.scan_all(&known);
        // Attributes say how content is converted before it is hashed.
        if !known.is_empty() && attributes != self.attributes() {
            self.scan_all(&BTreeMap::new());
        }
        let absent = self.index.entries.iter().filter(|(_, entry)| entry.may_be_absent || entry.is_submodule);
        let absent = absent.map(|(path, entry)| (path, (entry.blob, entry.mode)));
        let present = self.files.iter().map(|(path, record)| (path, (record.blob, record.mode)));
        // Any start gives the same files. This one makes a comparison with any commit quick.
        if self.snapshot.is_empty()
            && let Some(Ok(head)) = self.git.as_ref().map(|git| git.head_snapshot())
        {
            self.snapshot = Arc::new(Snapshot::clone(&head));
        }
        for (path, file) in self.snapshot.edits_towards(&absent.chain(present).collect()) {
            self.set(path, file);
        }
    }

    fn attributes(&self) -> Vec<(RepoPath, u64)> {
        self.folders.iter().filter_map(|(folder, rules)| Some((folder.clone(), rules.attributes?))).collect()
    }

    fn scan_all(&mut self, known: &BTreeMap<RepoPath, Record>) {
        self.watch.restart();
        self.own_file = own_file(&self.location);
        self.folders.clear();
        let ignores = Ignores::outermost(self.git.as_deref());
        let root = Folder { path: RepoPath::new(""), on_disk: self.location.root.clone(), ignores };
        self.files = self.descend(vec![Found::Folder(root)], known).into_iter().collect();
    }

    /// Forgets all that is known at and below these paths, and looks again.
    fn revisit(&mut self, paths: &BTreeSet<RepoPath>) {
        if paths.is_empty() {
            return;
        }
        let scopes: BTreeSet<&str> = paths.iter().map(|path| scope_of(&self.folders, path)).collect();
        if scopes.contains("") {
            self.files.iter_mut().filter(|(path, _)| paths.contains(*path)).for_each(|(_, record)| record.stamp = None);
            return self.sweep();
        }
        let is_below_a_scope = |path: &str| ancestors(path).any(|folder| scopes.contains(folder));
        let outermost: Vec<&str> = scopes.iter().copied().filter(|scope| !is_below_a_scope(scope)).collect();
        let mut affected: Vec<RepoPath> = paths.iter().cloned().collect();
        let mut left = Vec::new();
        for scope in &outermost {
            affected.extend(remove_tree(&mut self.files, scope));
            left.extend(remove_tree(&mut self.folders, scope));
        }
        for (path, inner) in &mut self.submodules {
            if scopes.contains(path.as_str()) || is_below_a_scope(path) {
                *inner = None;
            }
        }
        self.watch.leave(&left);
        let nothing = BTreeMap::new();
        let scanner = self.scanner(&nothing);
        let found = outermost
            .par_iter()
            .filter_map(|scope| scanner.look_at(scope, &self.folders[parent(scope)].ignores))
            .collect();
        for (path, record) in self.descend(found, &nothing) {
            affected.push(path.clone());
            self.files.insert(path, record);
        }
        for path in affected {
            let file = match (self.files.get(&path), self.index.entries.get(&path)) {
                (Some(record), _) => Some((record.blob, record.mode)),
                (None, Some(entry)) if entry.may_be_absent => Some((entry.blob, entry.mode)),
                (None, _) => None,
            };
            self.set(path, file);
        }
    }

    /// Every file at and below what was found. A folder is watched before it is listed, so no write falls between.
    fn descend(&mut self, mut found: Vec<Found>, known: &BTreeMap<RepoPath, Record>) -> Vec<(RepoPath, Record)> {
        let mut files = Vec::new();
        while !found.is_empty() {
            let mut level = Vec::new();
            for item in found.drain(..) {
                match item {
                    Found::File(path, record) => files.push((path, record)),
                    Found::Folder(folder) => level.push(folder),
                }
            }
            self.watch.enter(&level.iter().map(|folder| folder.path.clone()).collect::<Vec<_>>());
            let scanner = self.scanner(known);
            let listings: Vec<_> = level.par_iter().map(|folder| scanner.list(folder)).collect();
            for (folder, (rules, children)) in level.into_iter().zip(listings) {
                self.folders.insert(folder.path, rules);
                found.extend(children);
            }
        }
        files
    }

    /// A submodule's commit; or, while it has edits of its own, an id that stands for them.
    fn submodule_state(&mut self, path: &RepoPath) -> Result<Option<BlobId>> {
        let folder = on_disk(&self.location.root, path);
        let (Some(location), Some(slot)) = (Location::repository_at(&folder), self.submodules.get_mut(path)) else {
            self.submodules.insert(path.clone(), None);
            let entry = self.index.entries.get(path).filter(|entry| entry.may_be_absent || folder.is_dir());
            return Ok(self.files.get(path).map(|record| record.blob).or(entry.map(|entry| entry.blob)));
        };
        let inner = slot.get_or_insert_with(|| Self::new(location, self.watch.bell.clone()));
        let Some(git) = inner.open_git(&self.settings)? else { return Ok(None) };
        let Some(head) = git.head()? else { return Ok(None) };
        let (committed, present) = (git.snapshot_of(head)?, inner.catch_up()?);
        let (edits, modes) = (differences(&committed, &present), committed.changed_modes(&present).collect::<Vec<_>>());
        Ok(Some(if edits.is_empty() && modes.is_empty() {
            head
        } else {
            blob_id(self.git.as_deref(), format!("{head} {edits:?} {modes:?}").as_bytes())
        }))
    }

    fn set(&mut self, path: RepoPath, file: Option<(BlobId, Mode)>) {
        if self.snapshot.get(&path).map(|blob| (*blob, self.snapshot.mode(&path))) != file {
            Arc::make_mut(&mut self.snapshot).set(path, file);
        }
    }

    fn scanner<'a>(&'a self, known: &'a BTreeMap<RepoPath, Record>) -> Scanner<'a> {
        Scanner {
            root: &self.location.root,
            git: self.git.as_deref(),
            index: &self.index,
            known,
            own_file: self.own_file.as_deref(),
            started: SystemTime::now(),
        }
    }
}

/// What must be looked at again when `path` has changed: a path whose folder was entered, or the root.
fn scope_of<'a>(folders: &BTreeMap<RepoPath, Rules>, path: &'a str) -> &'a str {
    let governs_its_folder = [IGNORE_FILE, ATTRIBUTES_FILE, ".git"].contains(&file_name(path));
    let mut scope = if governs_its_folder { parent(path) } else { path };
    while !folders.contains_key(parent(scope)) {
        scope = parent(scope);
    }
    scope
}

fn own_file(location: &Location) -> Option<String> {
    let file = location.index_file()?;
    let real = dunce::canonicalize(file.parent()?).ok()?.join(file.file_name()?);
    Some(from_relative(real.strip_prefix(&location.root).ok()?))
}
