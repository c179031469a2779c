//! The few models that are kept, each advanced to the next snapshot that is asked for.

use std::sync::Arc;

use super::blobs::Blobs;
use crate::model::Model;
use crate::repo_path::RepoPath;
use crate::snapshot::{Snapshot, differences};

/// A staged change needs two beside the working tree's: HEAD's and the index's.
const OTHERS_KEPT: usize = 2;

#[derive(Default)]
pub struct Models {
    working_tree: Option<Kept>,
    /// The most recently used is last.
    others: Vec<Kept>,
}

struct Kept {
    snapshot: Arc<Snapshot>,
    model: Arc<Model>,
    /// Files that could not be read for it, to be tried again.
    missed: Vec<RepoPath>,
}

impl Models {
    pub fn is_empty(&self) -> bool {
        self.working_tree.is_none() && self.others.is_empty()
    }

    pub fn of(&mut self, snapshot: &Arc<Snapshot>, is_working_tree: bool, blobs: &Blobs) -> Arc<Model> {
        if is_working_tree || self.working_tree.as_ref().is_some_and(|kept| kept.shows(snapshot)) {
            let kept = Kept::advanced(self.working_tree.take(), snapshot, blobs);
            return self.working_tree.insert(kept).model.clone();
        }
        let same = self.others.iter().position(|kept| kept.shows(snapshot));
        let free = || self.others.iter().position(Kept::is_free);
        let start = same.or_else(free).map(|position| self.others.remove(position));
        let kept = Kept::advanced(start, snapshot, blobs);
        let model = kept.model.clone();
        self.others.push(kept);
        if self.others.len() > OTHERS_KEPT {
            self.others.remove(0);
        }
        model
    }
}

impl Kept {
    fn shows(&self, snapshot: &Arc<Snapshot>) -> bool {
        Arc::ptr_eq(&self.snapshot, snapshot) || self.snapshot == *snapshot
    }

    fn is_free(&self) -> bool {
        Arc::strong_count(&self.model) == 1
    }

    fn advanced(start: Option<Self>, snapshot: &Arc<Snapshot>, blobs: &Blobs) -> Self {
        let reused = match start {
            Some(kept) if kept.shows(snapshot) && (kept.missed.is_empty() || !kept.is_free()) => {
                return Self { snapshot: snapshot.clone(), ..kept };
            }
            Some(mut kept) => Arc::get_mut(&mut kept.model)
                .map(|model| {
                    let mut changed = kept.missed;
                    changed.retain(|path| snapshot.contains_key(path));
                    changed.extend(differences(&kept.snapshot, snapshot).into_iter().map(|(path, ..)| path));
                    changed.sort();
                    changed.dedup();
                    model.advance(snapshot, &changed, blobs);
                })
                .map(|()| kept.model),
            None => None,
        };
        let model = reused.unwrap_or_else(|| Arc::new(Model::build(snapshot, blobs)));
        Self { snapshot: snapshot.clone(), model, missed: blobs.missed() }
    }
}
