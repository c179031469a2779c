//! The few revisions that are kept. Any other is an update of the nearest of them.

use std::sync::Arc;

use base::library::Library;
use base::repo_path::RepoPath;
use base::snapshot::{Snapshot, differences};
use impact::config::Config;
use model::{Draft, Model};

use crate::languages::LANGUAGES;

/// Beside the working tree's: those of the merge base, HEAD and git's index, and of the branch that was just left.
const OTHERS_KEPT: usize = 4;
/// An update of so few files is not worth the search for a nearer start.
const NEAR_ENOUGH: usize = 8;

#[derive(Default)]
pub struct Models {
    /// The one under which they were made.
    config: Arc<Config>,
    working_tree: Option<Kept>,
    /// The most recently used is first.
    others: Vec<Kept>,
    /// The working tree's last, which takes a while to free.
    outdated: Option<Kept>,
    /// The one that was last asked for, until it is finished.
    pending: Option<Pending>,
}

struct Pending {
    /// Its model is the draft's, if there is one.
    kept: Kept,
    draft: Option<Draft>,
    is_working_tree: bool,
}

#[derive(Clone)]
struct Kept {
    /// The one that was last asked for, which is known again by its address.
    snapshot: Arc<Snapshot>,
    model: Arc<Model>,
    /// Files that could not be read for it, to be tried again.
    missed: Vec<RepoPath>,
}

impl Models {
    /// Forgets every model if `config` leaves other suites out.
    pub fn follow(&mut self, config: &Arc<Config>) {
        if config.exclude_suites != self.config.exclude_suites {
            *self = Self { config: config.clone(), ..Self::default() };
        }
    }

    pub fn is_empty(&self) -> bool {
        self.pending.is_none() && self.all().next().is_none()
    }

    /// The snapshot's model, or at least its draft's. `missed` gives the files that the library has failed to read.
    pub fn begin(
        &mut self,
        snapshot: &Arc<Snapshot>,
        is_working_tree: bool,
        library: &dyn Library,
        missed: impl FnOnce() -> Vec<RepoPath>,
    ) -> Arc<Model> {
        if let Some(Pending { kept, is_working_tree: was_working_tree, .. }) = &self.pending
            && Arc::ptr_eq(&kept.snapshot, snapshot)
            && kept.missed.is_empty()
            && *was_working_tree == is_working_tree
        {
            return kept.model.clone();
        }
        self.finish();
        let nearest = self.nearest(snapshot);
        let (kept, draft) = match nearest {
            Some((0, kept)) if kept.missed.is_empty() => (Kept { snapshot: snapshot.clone(), ..kept.clone() }, None),
            _ => {
                // From inside the pool, a table's rows are shared out without this thread going to sleep each time.
                let draft = rayon::scope(|_| match nearest {
                    Some((_, kept)) => kept.model.drafted(snapshot, &kept.missed, library),
                    None => self.config.empty_model(LANGUAGES).drafted(snapshot, &[], library),
                });
                (Kept { snapshot: snapshot.clone(), model: draft.model.clone(), missed: missed() }, Some(draft))
            }
        };
        self.pending.insert(Pending { kept, draft, is_working_tree }).kept.model.clone()
    }

    /// The whole of the model that was last begun, unless it has been finished before.
    pub fn finish(&mut self) -> Option<Arc<Model>> {
        let Pending { kept: mut new, draft, is_working_tree } = self.pending.take()?;
        if let Some(draft) = draft {
            new.model = Arc::new(rayon::scope(|_| draft.finished().0));
        }
        let (model, snapshot) = (new.model.clone(), &new.snapshot.clone());
        let displaced = if is_working_tree {
            self.outdated = self.working_tree.replace(new);
            self.outdated.take_if(|left| distance(left, snapshot) > NEAR_ENOUGH)
        } else {
            Some(new)
        };
        if let Some(kept) = displaced {
            self.others.retain(|other| {
                !Arc::ptr_eq(&other.snapshot, &kept.snapshot) && !Arc::ptr_eq(&other.model, &kept.model)
            });
            self.others.insert(0, kept);
            self.others.truncate(OTHERS_KEPT);
        }
        Some(model)
    }

    /// For the caller to drop once the answer is on its way.
    pub fn take_outdated(&mut self) -> impl Sized + use<> {
        self.outdated.take()
    }

    fn all(&self) -> impl Iterator<Item = &Kept> {
        self.working_tree.iter().chain(&self.others)
    }

    /// With how many files differ.
    fn nearest(&self, snapshot: &Arc<Snapshot>) -> Option<(usize, &Kept)> {
        if let Some(same) = self.all().find(|kept| Arc::ptr_eq(&kept.snapshot, snapshot)) {
            return Some((0, same));
        }
        let mut measured = self.all().map(|kept| (distance(kept, snapshot), kept));
        let first = measured.next()?;
        if first.0 <= NEAR_ENOUGH {
            Some(first)
        } else {
            [first].into_iter().chain(measured).min_by_key(|(distance, _)| *distance)
        }
    }
}

fn distance(kept: &Kept, snapshot: &Arc<Snapshot>) -> usize {
    if Arc::ptr_eq(&kept.snapshot, snapshot) { 0 } else { differences(&kept.snapshot, snapshot).len() }
}

#[cfg(test)]
mod tests {
    use base::library::{Extracted, Extractor};
    use base::snapshot::BlobId;

    use super::*;

    struct Blank;

    impl Library for Blank {
        fn bytes(&self, _: &RepoPath, _: BlobId) -> Option<Arc<[u8]>> {
            Some(Arc::default())
        }

        fn extracted(&self, _: &RepoPath, _: BlobId, extractor: &dyn Extractor) -> Extracted {
            extractor.extract(b"").0
        }
    }

    #[test]
    fn saves_and_hooks_do_not_evict_the_base() {
        let mut models = Models::default();
        let snapshot =
            |version: u8| Arc::new([(RepoPath::new("a.ts"), BlobId::Sha1([version; 20]))].into_iter().collect());
        let snapshots: Vec<_> = (0..20).map(snapshot).collect();
        let mut model_of = |version: usize, is_working_tree| {
            models.begin(&snapshots[version], is_working_tree, &Blank, Vec::new);
            models.finish().unwrap()
        };
        let base = model_of(0, false);
        for round in 1..10 {
            model_of(round * 2, true);
            model_of(round * 2 + 1, false);
            assert!(Arc::ptr_eq(&base, &model_of(0, false)));
        }
    }
}
