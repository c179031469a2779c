//! The first-parent line, and the models along it.

use std::sync::{Arc, mpsc};
use std::{panic, thread};

use base::snapshot::{Snapshot, differences};
use e2e_impactd_proto::terms::Warning;
use e2e_impactd_proto::{Error, Result, wording};
use model::Model;
use model::graph::Standing;
use repo::git::{CommitId, Git, unreadable};

use crate::threads::in_own_pool;
use crate::workspace::Workspace;

/// So many commits' models are made while those before them are in use. Neither job alone keeps every core busy.
const AHEAD: usize = 4;

pub struct Step {
    pub commit: CommitId,
    pub parent: Option<CommitId>,
    pub subject: String,
}

/// The models of a commit and of its parent.
pub struct Sides {
    pub new: Arc<Model>,
    /// The commit's, with its test code as it was, if it edits a spec. A trial needs that or nearly that, and the way
    /// to the parent is no longer through it.
    pub halfway: Arc<Model>,
    pub old: Arc<Model>,
}

/// Newest first, and never none.
pub fn history(git: &Git, count: usize, warnings: &mut Vec<Warning>) -> Result<Vec<Step>> {
    let repo = git.repo();
    let mut steps = Vec::new();
    let mut next = git.head()?;
    while let Some(id) = next.filter(|_| steps.len() < count) {
        let commit = repo.find_commit(id).map_err(|error| unreadable(format_args!("commit {id}"), error))?;
        next = commit.parent_ids().next().map(gix::Id::detach);
        if next.is_some_and(|parent| git.is_shallow() && !repo.has_object(parent)) {
            let message = format!("this shallow clone ends after {}", wording::count(steps.len(), "commit"));
            warnings.push(Warning::new("shallow", message));
            break;
        }
        let subject = commit.message().map(|message| message.summary().to_string()).unwrap_or_default();
        steps.push(Step { commit: id, parent: next, subject });
    }
    match (steps.is_empty(), git.is_shallow()) {
        (false, _) => Ok(steps),
        (true, true) => Err(Error::input("this shallow clone has no history to replay", "run `git fetch --unshallow`")),
        (true, false) => Err(Error::input("there is no commit to replay", "commit something first")),
    }
}

/// Visits each step in turn. The workspace keeps none of these models but the one that they start from, so they
/// neither hold up other requests nor evict theirs.
pub fn walk(workspace: &Workspace, steps: &[Step], mut visit: impl FnMut(&Step, &Sides) -> Result<()>) -> Result<()> {
    let git = workspace.git()?;
    let newest = git.snapshot_of(steps[0].commit)?;
    // The model that is kept may be of a snapshot with the same contents under other modes.
    let mut earliest = Arc::new(workspace.model_of(&newest).updated(&newest, &[], workspace.library()).0);
    let mut go_back = |step: &Step| {
        workspace.insist_on_a_listener()?;
        let snapshot = step.parent.map(|parent| git.snapshot_of(parent)).transpose()?.unwrap_or_default();
        let updated = |model: &Model, snapshot| Arc::new(model.updated(snapshot, &[], workspace.library()).0);
        let with_old_tests = with_old_tests(&earliest, &snapshot);
        let halfway = with_old_tests.as_ref().map_or_else(|| earliest.clone(), |halfway| updated(&earliest, halfway));
        let old = updated(&halfway, &snapshot);
        Ok(Sides { new: std::mem::replace(&mut earliest, old.clone()), halfway, old })
    };
    thread::scope(|scope| {
        let (sender, made) = mpsc::sync_channel(AHEAD);
        // Sending fails once the visits have ended.
        let maker = scope
            .spawn(move || in_own_pool(move || steps.iter().try_for_each(|step| sender.send(go_back(step)))).is_ok());
        let outcome = steps.iter().zip(made).try_for_each(|(step, sides): (_, Result<_>)| visit(step, &sides?));
        maker.join().unwrap_or_else(|payload| panic::resume_unwind(payload));
        outcome
    })
}

/// None unless both a spec and other code differ.
fn with_old_tests(new: &Model, old: &Snapshot) -> Option<Arc<Snapshot>> {
    let is_test_code = |path: &str| new.project.id(path).is_some_and(|file| new.graph.standing(file) == Standing::Test);
    let (tests, others): (Vec<_>, Vec<_>) =
        differences(old, new.snapshot()).into_iter().partition(|(path, ..)| is_test_code(path));
    let edits_a_spec = tests.iter().any(|(path, before, _)| before.is_some() && new.spec_id(path).is_some());
    (edits_a_spec && !others.is_empty()).then(|| {
        let mut halfway = (**new.snapshot()).clone();
        for (path, before, _) in tests {
            let mode = old.mode(&path);
            halfway.set(path, before.map(|blob| (blob, mode)));
        }
        Arc::new(halfway)
    })
}
