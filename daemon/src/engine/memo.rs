//! Recent answers, given again for as long as everything that they were made from is the same.

use std::collections::VecDeque;
use std::hash::Hash;
use std::sync::Arc;
use std::time::{Duration, Instant};

use base::snapshot::{BlobId, Snapshot};
use e2e_impactd_proto::request::{Command, GitIntake};
use e2e_impactd_proto::wire;
use impact::config::Config;
use repo::Location;
use repo::git::{CommitId, Revision};
use repo::store::answers::{self, Answers};
use xxhash_rust::xxh3::Xxh3;

use crate::recording::{self, Recording};
use crate::workspace::{Base, Workspace};

const ANSWERS_KEPT: usize = 8;
/// The heal ledger's window moves with the clock.
const LIFETIME: Duration = Duration::from_secs(10 * 60);

pub struct Memo {
    recent: VecDeque<Remembered>,
    /// What the last daemon left, which serves until this one has a model.
    inherited: Answers,
    build: String,
}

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
    /// `git replace` gives a commit another one.
    base_tree: Option<BlobId>,
    head: Option<CommitId>,
    default_branch: Option<Revision>,
    shallow: bool,
    learned: Option<Vec<u8>>,
    recording: Option<Arc<Recording>>,
    /// False where the heal ledger has a say.
    is_timeless: bool,
}

impl Inputs {
    /// None where reading them fails.
    pub fn read(workspace: &Workspace, intake: &GitIntake, command: &Command) -> Option<Self> {
        let recordings = match command {
            Command::Query(query) | Command::RunList(query) => &query.recordings[..],
            _ => &[],
        };
        let git = workspace.git().ok()?;
        let base = workspace.base(intake).ok()?;
        Some(Self {
            base_tree: base.commit.map(|commit| git.tree_of(commit)).transpose().ok()?,
            base,
            head: git.head().ok()?,
            default_branch: workspace.default_branch().ok()?,
            shallow: git.is_shallow(),
            learned: crate::commands::learn::outside_snapshot(workspace).ok()?,
            recording: recording::find(workspace, recordings).ok()?,
            config: workspace.config.clone().ok()?,
            snapshot: workspace.snapshot().ok()?,
            is_timeless: match command {
                Command::RunList(query) => query.order.is_none(),
                other => matches!(other, Command::Prompt),
            },
        })
    }

    /// The same in any process of one build. None for an answer that must not outlive its daemon.
    fn digest(&self, build: &str, request: &[u8]) -> Option<u128> {
        let Self { snapshot, config, base, base_tree, head, default_branch, shallow, learned, recording, is_timeless } =
            self;
        (*is_timeless && recording.is_none()).then(|| {
            let mut hasher = Xxh3::new();
            (build, request, snapshot, config.fingerprint, base, base_tree, head, default_branch, shallow, learned)
                .hash(&mut hasher);
            hasher.digest128()
        })
    }
}

impl PartialEq for Inputs {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.snapshot, &other.snapshot)
            && Arc::ptr_eq(&self.config, &other.config)
            && (&self.base, self.base_tree, self.head, self.shallow)
                == (&other.base, other.base_tree, other.head, other.shallow)
            && self.learned == other.learned
            && self.recording.as_ref().map(Arc::as_ptr) == other.recording.as_ref().map(Arc::as_ptr)
            && self.default_branch == other.default_branch
    }
}

impl Memo {
    pub fn new(inherited: Answers) -> Self {
        Self { recent: VecDeque::new(), inherited, build: wire::build() }
    }

    pub fn recall(&self, request: &[u8], inputs: &Inputs) -> Option<Vec<u8>> {
        let fits =
            |kept: &&Remembered| kept.request == request && kept.inputs == *inputs && kept.made.elapsed() < LIFETIME;
        self.recent.iter().find(fits).map(|kept| kept.answer.clone())
    }

    /// A request that the last daemon left no answer to makes the model, and so ends the inheritance.
    pub fn inherit(&mut self, request: &[u8], inputs: &Inputs) -> Option<Vec<u8>> {
        let digest = if self.inherited.is_empty() { None } else { inputs.digest(&self.build, request) };
        let found = self.inherited.iter().find(|(known, _)| Some(*known) == digest).map(|(_, answer)| answer.clone());
        if found.is_none() {
            self.inherited.clear();
        }
        found
    }

    pub fn remember(&mut self, request: &[u8], inputs: Inputs, answer: &[u8]) {
        self.recent.retain(|kept| kept.request != request && Arc::ptr_eq(&kept.inputs.snapshot, &inputs.snapshot));
        self.recent.push_front(Remembered {
            request: request.to_vec(),
            inputs,
            answer: answer.to_vec(),
            made: Instant::now(),
        });
        self.recent.truncate(ANSWERS_KEPT);
    }

    /// Leaves the recent answers to the next daemon.
    pub fn bequeath(&self, location: &Location) {
        let left = |kept: &Remembered| Some((kept.inputs.digest(&self.build, &kept.request)?, kept.answer.clone()));
        let left: Answers = self.recent.iter().filter_map(left).collect();
        if !left.is_empty() {
            answers::write(location, &left);
        }
    }
}
