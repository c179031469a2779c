//! Where a change starts: by the user's word, CI's variables or the default branch.

use std::fs;

use e2e_impactd_proto::request::{Context, GitIntake};
use e2e_impactd_proto::{Error, Result};
use repo::git::{CommitId, Git, Revision};
use serde_json::Value;

use super::Workspace;

const FULL_HISTORY: &str = "`fetch-depth: 0` on GitHub, `GIT_DEPTH: 0` on GitLab";

#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct Base {
    pub name: Option<String>,
    /// The old side of the change; none before the first commit.
    pub commit: Option<CommitId>,
    /// Why the true start is unknown.
    pub unknown: Option<&'static str>,
    /// CI is testing a commit that the default branch already holds, so the comparison hides what was pushed.
    pub is_head_in_ci: bool,
}

pub fn of(workspace: &Workspace, intake: &GitIntake) -> Result<Base> {
    let git = workspace.git()?;
    let head = git.head()?;
    match (intake, head) {
        (GitIntake::Base(name), _) => fork_point(git, git.find(name)?.ok_or_else(|| git.unknown_revision(name))?, head),
        (GitIntake::Default, Some(head)) => {
            let base = default(workspace, git, head)?;
            let is_head_in_ci = workspace.context().in_ci() && base.commit == Some(head) && base.unknown.is_none();
            Ok(Base { is_head_in_ci, ..base })
        }
        _ => Ok(Base { commit: head, ..Base::default() }),
    }
}

fn default(workspace: &Workspace, git: &Git, head: CommitId) -> Result<Base> {
    let job = Job::read(workspace.context());
    if let Some(target) = job.target(git, head)? {
        return fork_point(git, target, Some(head));
    }
    let default_branch = match (&job.default_branch, &workspace.config()?.base) {
        (Some(branch), None) => git.find_branch(branch)?,
        _ => workspace.default_branch()?,
    };
    let is_default = |branch: &String| {
        let is_named = |name: &str| name == branch || name.strip_prefix("origin/") == Some(branch);
        job.default_branch.as_ref() == Some(branch)
            || default_branch.as_ref().is_some_and(|found| is_named(&found.name))
    };
    let is_on_default = match &job.branch {
        Some(branch) => is_default(branch),
        None => job.before.is_some() && default_branch.as_ref().is_some_and(|found| found.commit == head),
    };
    if is_on_default {
        let before = job.before.as_deref().map(|before| git.resolve(before)).transpose()?.flatten();
        return Ok(match before.filter(|before| *before != head) {
            Some(before) => Base { name: Some(before.to_string()), commit: Some(before), ..Base::default() },
            None => Base {
                commit: Some(head),
                unknown: Some(
                    "CI is testing the default branch, and the commit before the push is unknown or not in this clone",
                ),
                ..Base::default()
            },
        });
    }
    fork_point(git, default_branch.ok_or_else(|| no_default_branch(git))?, Some(head))
}

fn fork_point(git: &Git, base: Revision, head: Option<CommitId>) -> Result<Base> {
    let Some(head) = head else { return Ok(Base { name: Some(base.name), ..Base::default() }) };
    match git.merge_base(head, base.commit)? {
        Some(commit) => Ok(Base { name: Some(base.name), commit: Some(commit), ..Base::default() }),
        None if git.is_shallow() => Err(Error::input(
            format!("this shallow clone holds no merge base of HEAD and {}", base.name),
            format!("run `git fetch --unshallow`, or clone with full history ({FULL_HISTORY})"),
        )),
        None => Err(Error::input(
            format!("HEAD and {} have no merge base: their histories are unrelated", base.name),
            "pass --base with a branch that this one was started from",
        )),
    }
}

fn no_default_branch(git: &Git) -> Error {
    if git.is_shallow() {
        return Error::input(
            "this shallow clone holds no default branch to find a merge base with",
            format!("clone with full history ({FULL_HISTORY}), or `git fetch --unshallow` and fetch that branch"),
        );
    }
    Error::input(
        "no default branch: there is no origin/HEAD, main, master, trunk or develop",
        "pass --base REF, or set `base` in e2e-impact.toml",
    )
}

/// What GitHub Actions or GitLab CI says about the job. Elsewhere all is none.
struct Job {
    /// The branch that a pull or merge request is to be merged into.
    target_branch: Option<String>,
    /// A commit of that branch, for clones that lack the branch itself.
    target_commit: Option<String>,
    /// The commit in which GitHub has merged the pull request into its target.
    trial_merge: Option<String>,
    branch: Option<String>,
    default_branch: Option<String>,
    before: Option<String>,
}

impl Job {
    fn read(context: &Context) -> Self {
        let event = context.variable("GITHUB_EVENT_PATH").and_then(|file| fs::read(context.directory.join(file)).ok());
        let event: Value = event.and_then(|bytes| serde_json::from_slice(&bytes).ok()).unwrap_or_default();
        let field = |pointer: &str| event.pointer(pointer).and_then(Value::as_str).map(str::to_owned);
        let variable = |name: &str| context.variable(name).map(str::to_owned);
        let github_ref = variable("GITHUB_REF").or_else(|| field("/ref"));
        let github_branch = match &github_ref {
            Some(name) => name.strip_prefix("refs/heads/").map(str::to_owned),
            None => variable("GITHUB_REF_NAME"),
        };
        let is_trial_merge = github_ref.is_some_and(|name| name.starts_with("refs/pull/") && name.ends_with("/merge"));
        // GitLab runs a fork's request in the fork, whose branch of that name is not the target.
        let gitlab_target = match (variable("CI_PROJECT_ID"), variable("CI_MERGE_REQUEST_PROJECT_ID")) {
            (Some(here), Some(target)) if here != target => None,
            _ => variable("CI_MERGE_REQUEST_TARGET_BRANCH_NAME"),
        };
        Self {
            target_branch: variable("GITHUB_BASE_REF").or(gitlab_target),
            target_commit: variable("CI_MERGE_REQUEST_DIFF_BASE_SHA")
                .or_else(|| field("/pull_request/base/sha"))
                .or_else(|| field("/merge_group/base_sha")),
            trial_merge: if is_trial_merge { variable("GITHUB_SHA") } else { None },
            branch: github_branch.or_else(|| variable("CI_COMMIT_BRANCH")),
            default_branch: field("/repository/default_branch").or_else(|| variable("CI_DEFAULT_BRANCH")),
            before: field("/before").or_else(|| variable("CI_COMMIT_BEFORE_SHA")),
        }
    }

    /// What a pull or merge request is compared with: the first thing named that shares history with HEAD.
    fn target(&self, git: &Git, head: CommitId) -> Result<Option<Revision>> {
        let Some(named) = self.target_branch.as_ref().or(self.target_commit.as_ref()) else { return Ok(None) };
        let mut candidates = Vec::new();
        if let Some(branch) = &self.target_branch {
            candidates.extend(git.find_branch(branch)?);
        }
        if self.trial_merge == Some(head.to_string()) {
            candidates.extend(git.find("HEAD^1")?);
        }
        if let Some(commit) = &self.target_commit {
            candidates.extend(git.find(commit)?);
        }
        for candidate in &candidates {
            if git.merge_base(head, candidate.commit)?.is_some_and(|base| base != head) {
                return Ok(Some(candidate.clone()));
            }
        }
        candidates.into_iter().next().map(Some).ok_or_else(|| git.unknown_revision(named))
    }
}
