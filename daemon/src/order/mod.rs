//! Puts the safe selection in order, likeliest to fail first. It adds no spec, and drops none.

mod cochange;
mod evidence;
mod gather;
mod history;
mod part;
mod policy;
mod rank;
mod suite;
mod words;

use std::sync::Arc;

use base::snapshot::Snapshot;
use e2e_impactd_proto::order::{OrderRequest, Ranked};
use impact::Tracer;
use impact::select::Choice;
use repo::git::CommitId;

use self::cochange::Cochanges;
use self::history::History;
use self::suite::Suite;
use crate::intake::Change;
use crate::intake::description::Words;
use crate::workspace::Workspace;

/// What is kept between requests, all of it keyed by content.
#[derive(Default)]
pub struct Cache {
    suite: Option<Arc<Suite>>,
    history: History,
}

/// Where a change stands.
pub struct Setting<'a> {
    /// The repository after it.
    pub snapshot: &'a Snapshot,
    /// The last commit whose history counts.
    pub base: Option<CommitId>,
}

impl<'a> Setting<'a> {
    /// History counts up to the merge base, or where the intake has none, up to HEAD.
    pub fn of(workspace: &Workspace, change: &'a Change) -> Self {
        let base = match &change.scope.merge_base {
            Some(commit) => CommitId::from_hex(commit.as_bytes()).ok(),
            None => workspace.git().ok().and_then(|git| git.head().ok()?),
        };
        Self { snapshot: &change.new, base }
    }
}

pub fn of(
    workspace: &Workspace,
    tracer: &Tracer,
    choice: &Choice,
    setting: &Setting,
    request: &OrderRequest,
) -> Vec<Ranked> {
    let (catalogue, findings, safe) = (choice.catalogue, choice.findings, Vec::from_iter(choice.run()));
    if safe.is_empty() {
        return Vec::new();
    }
    // The cache is taken out, so that no lock is held while the pool works.
    let Cache { suite, mut history } = workspace.take_kept();
    let specs = gather::spec_texts(catalogue, setting.snapshot);
    let suite = Suite::of(&specs, suite, &|spec| gather::text(spec.path, spec.content, tracer.library));
    let commits = match (workspace.git(), setting.base) {
        (Ok(git), Some(base)) => history.read(git, workspace.store(), base),
        _ => Vec::new(),
    };
    workspace.keep(Cache { suite: Some(suite.clone()), history });

    let description = findings.scope.description.as_deref().map(telling_words);
    rank::rank(
        &gather::candidates(&safe, tracer, catalogue, findings, request),
        &gather::parts(findings, description.as_deref(), tracer.library),
        &suite,
        &Cochanges::new(commits.iter().map(|paths| &paths[..]), &suite.paths),
    )
}

fn telling_words(description: &str) -> String {
    Words::of(description).telling().collect::<Vec<_>>().join(" ")
}
