//! What a request's handler sees of the repository. Each part is caught up when it is first asked for.

use std::path::{Component, Path, PathBuf};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, OnceLock};

use e2e_impactd_proto::request::Context;
use e2e_impactd_proto::{Error, Result};

use super::blobs::Blobs;
use super::{Engine, renames};
use crate::change::ChangedFile;
use crate::config::Config;
use crate::extract::Grammar;
use crate::git::{Git, Revision, Settings};
use crate::library::Library;
use crate::location::CONFIG_FILE;
use crate::model::Model;
use crate::repo_path::RepoPath;
use crate::snapshot::{BlobId, Snapshot};
use crate::store::Store;
use crate::threads::{lock, without_stealing};

pub struct Workspace<'a> {
    pub(super) engine: &'a Engine,
    context: &'a Context,
    git: Option<Arc<Git>>,
    pub(super) config: Result<Arc<Config>>,
    pub(super) blobs: Blobs<'a>,
    snapshot: OnceLock<Result<Arc<Snapshot>>>,
}

impl<'a> Workspace<'a> {
    pub(super) fn open(engine: &'a Engine, context: &'a Context) -> Result<Self> {
        let git = lock(&engine.checkout).open_git(&Settings::of(context))?;
        let blobs = Blobs::new(engine, git.clone());
        Ok(Self { engine, context, git, config: engine.read_config(), blobs, snapshot: OnceLock::new() })
    }

    /// The top of the working tree, or of the plain folder.
    pub fn root(&self) -> &Path {
        &self.engine.location.root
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
                let inside = folder.canonicalize().ok()?.strip_prefix(self.root()).ok()?.to_owned();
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
        Ok(RepoPath::new(&relative.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/")))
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

    pub fn ledger(&self) -> std::sync::MutexGuard<'_, crate::heal::Ledger> {
        lock(&self.engine.ledger)
    }

    pub fn order_cache(&self) -> std::sync::MutexGuard<'_, crate::order::Cache> {
        lock(&self.engine.order)
    }

    pub fn report_commits_replayed(&self, done: usize, total: usize) {
        *lock(&self.engine.commits_replayed) = Some((done as u64, total as u64));
    }

    pub fn store(&self) -> &Store {
        &self.engine.facts.store
    }

    /// The working tree, with every write made before this request.
    pub fn snapshot(&self) -> Result<Arc<Snapshot>> {
        let catch_up = || {
            let mut checkout = lock(&self.engine.checkout);
            let snapshot = checkout.catch_up();
            *lock(&self.engine.watching) = checkout.watch().health();
            snapshot
        };
        self.snapshot.get_or_init(|| without_stealing(catch_up)).clone()
    }

    /// The working tree, understood.
    pub fn model(&self) -> Result<Arc<Model>> {
        Ok(self.model_of(&self.snapshot()?))
    }

    /// Any snapshot, understood. Drop each model before asking for the next, and it is advanced instead of rebuilt.
    pub fn model_of(&self, snapshot: &Arc<Snapshot>) -> Arc<Model> {
        let is_working_tree = matches!(self.snapshot.get(), Some(Ok(own)) if Arc::ptr_eq(own, snapshot));
        without_stealing(|| {
            let mut models = lock(&self.engine.models);
            if models.is_empty() {
                let total = snapshot.keys().filter(|path| Grammar::of(path).is_some()).count();
                self.engine.files_indexed.store(0, Relaxed);
                self.engine.files_to_index.store(total as u64, Relaxed);
            }
            let model = models.of(snapshot, is_working_tree, &self.blobs);
            self.engine.files_to_index.store(0, Relaxed);
            model
        })
    }

    /// What differs between two snapshots, sorted by path, with renames detected.
    pub fn changed_files(&self, old: &Snapshot, new: &Snapshot) -> Vec<ChangedFile> {
        renames::changed_files(old, new, &self.blobs)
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
