//! What a request's handler sees of the repository. Each part is caught up when it is first asked for.

mod blobs;
mod comparison;
mod memory;
mod models;
mod start;

use std::any::TypeId;
use std::path::{Component, Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock};

use base::change::{ChangedFile, changed_files};
use base::library::Library;
use base::lock;
use base::repo_path::{RepoPath, from_relative};
use base::snapshot::{BlobId, Snapshot};
use e2e_impactd_proto::request::{Context, GitIntake};
use e2e_impactd_proto::{CONFIG_FILE, Error, Result};
use heal::ledger::{Ledger, Source};
use impact::config::Config;
use model::Model;
use repo::git::{Git, Revision, Settings};
use repo::store::Store;

use self::blobs::Blobs;
pub use self::memory::Memory;
use self::models::Models;
pub use self::start::Base;
use crate::languages::LANGUAGES;

pub struct Workspace<'a> {
    memory: &'a Memory,
    context: &'a Context,
    abandoned: &'a AtomicBool,
    git: Option<Arc<Git>>,
    pub config: Result<Arc<Config>>,
    blobs: Blobs<'a>,
    snapshot: OnceLock<Result<Arc<Snapshot>>>,
    /// Refs may move during a request, whose answer must be remembered under those that it was made from.
    default_branch: OnceLock<Result<Option<Revision>>>,
    bases: Mutex<Vec<(GitIntake, Base)>>,
}

impl<'a> Workspace<'a> {
    pub fn open(memory: &'a Memory, context: &'a Context, abandoned: &'a AtomicBool) -> Result<Self> {
        let git = lock(&memory.checkout).open_git(&Settings::of(context))?;
        Ok(Self {
            memory,
            context,
            abandoned,
            blobs: Blobs::new(memory, git.clone()),
            git,
            config: memory.read_config(),
            snapshot: OnceLock::new(),
            default_branch: OnceLock::new(),
            bases: Mutex::default(),
        })
    }

    /// Fails once the client has gone, so that long work can stop.
    pub fn insist_on_a_listener(&self) -> Result<()> {
        if self.abandoned.load(Relaxed) {
            return Err(Error::failed("the command was interrupted", "run it again"));
        }
        Ok(())
    }

    /// False if some content could not be had, so that nothing made in this request should be kept.
    pub fn has_read_all(&self) -> bool {
        self.blobs.missed().is_empty()
    }

    /// The top of the working tree, or of the plain folder.
    pub fn root(&self) -> &Path {
        &self.memory.location.root
    }

    pub fn context(&self) -> &Context {
        self.context
    }

    /// A path as the user typed it, relative to their directory or absolute. It need not exist; the root is empty.
    pub fn repo_path(&self, argument: impl AsRef<Path>) -> Result<RepoPath> {
        let argument = argument.as_ref();
        let path = without_dots(&self.context.directory.join(argument));
        let through_links = || {
            let mut folders: Vec<_> = path.ancestors().collect();
            folders.reverse();
            folders.into_iter().find_map(|folder| {
                let inside = dunce::canonicalize(folder).ok()?.strip_prefix(self.root()).ok()?.to_owned();
                Some(inside.join(path.strip_prefix(folder).ok()?))
            })
        };
        let relative =
            path.strip_prefix(self.root()).ok().map(Path::to_owned).or_else(through_links).ok_or_else(|| {
                Error::input(
                    format!("{} is outside {}", argument.display(), self.root().display()),
                    "give a path inside it, relative to the current directory or absolute",
                )
            })?;
        Ok(RepoPath::new(&from_relative(&relative)))
    }

    /// `e2e-impact.toml` as it is on disk; the defaults where there is none.
    pub fn config(&self) -> Result<&Config> {
        self.config.as_deref().map_err(Clone::clone)
    }

    pub fn git(&self) -> Result<&Git> {
        self.git.as_deref().ok_or_else(|| {
            Error::input(
                format!("{} is not in a git repository", self.context.directory.display()),
                "run this inside one, or name the change with `query --files`, `--diff` or `--describe`",
            )
        })
    }

    /// The configured base, else `origin/HEAD`, else the first of main, master, trunk and develop.
    pub fn default_branch(&self) -> Result<Option<Revision>> {
        self.default_branch.get_or_init(|| self.find_default_branch()).clone()
    }

    fn find_default_branch(&self) -> Result<Option<Revision>> {
        let git = self.git()?;
        let Some(base) = &self.config()?.base else { return git.default_branch() };
        git.find(base)?.map(Some).ok_or_else(|| {
            let unknown = git.unknown_revision(base);
            Error::input(format!("{} (it is the `base` in {CONFIG_FILE})", unknown.cause), unknown.cure)
        })
    }

    pub fn library(&self) -> &dyn Library {
        &self.blobs
    }

    /// Makes content that is in no file available through [`Self::library`], for this request.
    pub fn add_blob(&self, content: Vec<u8>) -> BlobId {
        self.blobs.add(content)
    }

    pub fn ledger(&self) -> std::sync::MutexGuard<'_, Ledger> {
        lock(&self.memory.ledger)
    }

    pub fn ledger_source(&self) -> Result<Source<'_>> {
        Ok(Source {
            git: self.git()?,
            store: self.store(),
            library: self.library(),
            default_branch: self.default_branch()?,
        })
    }

    /// Takes out the cache of this type that an earlier request left with [`Self::keep`].
    pub fn take_kept<T: Default + 'static>(&self) -> T {
        let kept = lock(&self.memory.kept).remove(&TypeId::of::<T>());
        kept.and_then(|kept| kept.downcast().ok()).map_or_else(T::default, |kept| *kept)
    }

    pub fn keep<T: Send + 'static>(&self, cache: T) {
        lock(&self.memory.kept).insert(TypeId::of::<T>(), Box::new(cache));
    }

    pub fn report_commits_replayed(&self, done: usize, total: usize) {
        *lock(&self.memory.commits_replayed) = Some((done as u64, total as u64));
    }

    pub fn store(&self) -> &Store {
        &self.memory.facts.store
    }

    /// The working tree, with every write made before this request.
    pub fn snapshot(&self) -> Result<Arc<Snapshot>> {
        let catch_up = || {
            let mut checkout = lock(&self.memory.checkout);
            let snapshot = checkout.catch_up();
            *lock(&self.memory.watching) = checkout.watch().health();
            snapshot
        };
        self.snapshot.get_or_init(catch_up).clone()
    }

    /// Drafts the model of what the working tree seems to be. The workspace is then no good for an answer.
    pub fn work_ahead(self) {
        let Some(glance) = lock(&self.memory.checkout).glance() else { return };
        Self { snapshot: Ok(glance.clone()).into(), ..self }.draft_of(&glance);
    }

    /// The working tree, understood.
    pub fn model(&self) -> Result<Arc<Model>> {
        Ok(self.model_of(&self.snapshot()?))
    }

    /// Any snapshot, understood. It takes a lock, so no job of a rayon pool may call it.
    pub fn model_of(&self, snapshot: &Arc<Snapshot>) -> Arc<Model> {
        let mut models = lock(&self.memory.models);
        self.begin(&mut models, snapshot);
        models.finish().expect("a model has been begun")
    }

    /// The same, but it may be only a [`model::Draft`]'s. The rest is made after the request.
    pub fn draft_of(&self, snapshot: &Arc<Snapshot>) -> Arc<Model> {
        self.begin(&mut lock(&self.memory.models), snapshot)
    }

    fn begin(&self, models: &mut Models, snapshot: &Arc<Snapshot>) -> Arc<Model> {
        let is_working_tree = matches!(self.snapshot.get(), Some(Ok(own)) if Arc::ptr_eq(own, snapshot));
        self.config.iter().for_each(|config| models.follow(config));
        if models.is_empty() {
            let total = snapshot.keys().filter(|path| LANGUAGES.form(path).is_some()).count();
            self.memory.files_indexed.store(0, Relaxed);
            self.memory.files_to_index.store(total as u64, Relaxed);
        }
        let model = models.begin(snapshot, is_working_tree, &self.blobs, || self.blobs.missed());
        self.memory.files_to_index.store(0, Relaxed);
        model
    }

    /// What differs between two snapshots, sorted by path, with renames detected.
    pub fn changed_files(&self, old: &Snapshot, new: &Snapshot) -> Vec<ChangedFile> {
        changed_files(old, new, &self.blobs)
    }
}

fn without_dots(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir => drop(plain.pop()),
            part => plain.push(part),
        }
    }
    plain
}
