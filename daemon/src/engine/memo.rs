//! Recent answers, given again for as long as everything that they were made from is the same.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::{Duration, Instant};

use base::snapshot::Snapshot;
use e2e_impactd_proto::request::{Command, GitIntake};
use impact::config::Config;
use repo::git::{CommitId, Revision};

use crate::recording::{self, Recording};
use crate::workspace::{Base, Workspace};

const ANSWERS_KEPT: usize = 8;
/// The heal ledger's window moves with the clock.
const LIFETIME: Duration = Duration::from_secs(10 * 60);

#[derive(Default)]
pub struct Memo(VecDeque<Remembered>);

struct Remembered {
    request: Vec<u8>,
    inputs: Inputs,
    answer: Vec<u8>,
    made: Instant,
}

/// All that the selection for a change in the working tree reads.
pub struct Inputs {
    snapshot: Arc<Snapshot>,
    config: Arc<Config>,
    base: Base,
    head: Option<CommitId>,
    default_branch: Option<Revision>,
    shallow: bool,
    learned: Option<Vec<u8>>,
    recording: Option<Arc<Recording>>,
}

impl Inputs {
    /// None where reading them fails.
    pub fn read(workspace: &Workspace, intake: &GitIntake, command: &Command) -> Option<Self> {
        let recordings = match command {
            Command::Query(query) | Command::RunList(query) => &query.recordings[..],
            _ => &[],
        };
        let git = workspace.git().ok()?;
        Some(Self {
            base: workspace.base(intake).ok()?,
            head: git.head().ok()?,
            default_branch: workspace.default_branch().ok()?,
            shallow: git.is_shallow(),
            learned: crate::commands::learn::outside_snapshot(workspace).ok()?,
            recording: recording::find(workspace, recordings).ok()?,
            config: workspace.config.clone().ok()?,
            snapshot: workspace.snapshot().ok()?,
        })
    }
}

impl PartialEq for Inputs {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.snapshot, &other.snapshot)
            && Arc::ptr_eq(&self.config, &other.config)
            && (&self.base, self.head, self.shallow) == (&other.base, other.head, other.shallow)
            && self.learned == other.learned
            && self.recording.as_ref().map(Arc::as_ptr) == other.recording.as_ref().map(Arc::as_ptr)
            && self.default_branch == other.default_branch
    }
}

impl Memo {
    pub fn recall(&self, request: &[u8], inputs: &Inputs) -> Option<Vec<u8>> {
        let fits =
            |kept: &&Remembered| kept.request == request && kept.inputs == *inputs && kept.made.elapsed() < LIFETIME;
        self.0.iter().find(fits).map(|kept| kept.answer.clone())
    }

    pub fn remember(&mut self, request: &[u8], inputs: Inputs, answer: &[u8]) {
        self.0.retain(|kept| kept.request != request && Arc::ptr_eq(&kept.inputs.snapshot, &inputs.snapshot));
        self.0.push_front(Remembered {
            request: request.to_vec(),
            inputs,
            answer: answer.to_vec(),
            made: Instant::now(),
        });
        self.0.truncate(ANSWERS_KEPT);
    }
}
