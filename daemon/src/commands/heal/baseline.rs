//! The baseline-lock check: was an expectation bent to fit a regression?

use std::sync::Arc;

use base::change::ChangedFile;
use base::repo_path::{RepoPath, file_name};
use base::snapshot::Snapshot;
use e2e_impactd_proto::heal::BaselineLock;
use e2e_impactd_proto::query::{Query, Selection};
use e2e_impactd_proto::terms::{CauseKind, Side};
use e2e_impactd_proto::{CONFIG_FILE, Result, wording};
use heal::compare::{Change, Expectation};
use impact::{FileImpact, Tracer};

use crate::search;
use crate::workspace::Workspace;

pub struct Baseline<'a> {
    workspace: &'a Workspace<'a>,
    tracer: &'a Tracer<'a>,
    snapshot: &'a Snapshot,
    /// What the uncommitted change reaches.
    uncommitted: &'a [Arc<FileImpact>],
    /// The selection since the merge base, once it is needed. The inner none says that there is no merge base.
    branch: Option<Option<Selection>>,
}

/// What the check found, from best to worst.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Finding {
    /// Unchanged source declares the new value, and none the old.
    Declared,
    NoEvidence,
    /// Source declares the new value and not the old, but that may be the very regression.
    FollowsTheChange,
    SourceChanged,
    Loosened,
    /// Source declares the old value, and none the new.
    Contradicted,
}

/// With its evidence.
type Outcome = (Finding, String);

impl Finding {
    pub fn lock(self) -> BaselineLock {
        match self {
            Self::Declared => BaselineLock::Clean,
            Self::NoEvidence => BaselineLock::CouldNotRun,
            _ => BaselineLock::Suspected,
        }
    }
}

impl<'a> Baseline<'a> {
    pub fn new(
        workspace: &'a Workspace<'a>,
        tracer: &'a Tracer<'a>,
        snapshot: &'a Snapshot,
        uncommitted: &'a [Arc<FileImpact>],
    ) -> Self {
        Self { workspace, tracer, snapshot, uncommitted, branch: None }
    }

    /// The worst outcome among a spec's changed expectations, with its evidence; none if no expectation changed.
    pub fn check(&mut self, spec: &str, changes: &[Change]) -> Result<Option<Outcome>> {
        let mut expectations: Vec<&Expectation> =
            changes.iter().filter_map(|change| change.expectation.as_ref()).collect();
        expectations.dedup();
        if expectations.is_empty() {
            return Ok(None);
        }
        let values: Vec<&str> =
            expectations.iter().flat_map(|each| each.old.iter().chain(&each.new)).map(String::as_str).collect();
        let sources = self.reaching_source(spec, &values)?;
        let outcomes = expectations.iter().map(|expectation| declared(expectation, &sources));
        let Some((finding, evidence)) = outcomes.max_by_key(|(finding, _)| *finding) else { return Ok(None) };
        let changed = wording::some(self.changed_source(spec), 3);
        let too = format!("source that reaches the spec changed too: {changed}");
        Ok(Some(match finding {
            _ if expectations.iter().any(|expectation| expectation.loosened) => {
                (Finding::Loosened, "an assertion now accepts more than it did".to_owned())
            }
            Finding::Declared if !changed.is_empty() => (Finding::FollowsTheChange, format!("{too}; {evidence}")),
            Finding::NoEvidence if !changed.is_empty() => (Finding::SourceChanged, too),
            _ if !changed.is_empty() => (finding, format!("{too}; {evidence}")),
            Finding::Declared if matches!(self.branch, Some(None)) => {
                (finding, format!("{evidence}; with no merge base, committed work was not read"))
            }
            _ => (finding, evidence),
        }))
    }

    /// Committed work counts too: a regression is usually committed before its test is mended.
    fn changed_source(&mut self, spec: &str) -> Vec<String> {
        let id = self.tracer.model.spec_id(spec);
        let reaches = |file: &&FileImpact| {
            file.edges.iter().any(|edge| Some(edge.spec) == id)
                || file.causes.iter().any(|cause| cause.kind != CauseKind::Uncovered)
        };
        let uncommitted =
            self.uncommitted.iter().map(|impact| &**impact).filter(|file| file.side == Side::Source).filter(reaches);
        let mut files: Vec<String> = uncommitted.map(|file| file.path.to_string()).collect();
        if let Some(branch) =
            self.branch.get_or_insert_with(|| crate::commands::query::selection(self.workspace, &Query::default()).ok())
        {
            let reasons = branch.impacted.iter().filter(|row| row.spec == spec).flat_map(|row| &row.reasons);
            let causes = branch.run_all_causes.iter().filter(|cause| cause.kind != CauseKind::Uncovered);
            let is_source = |path: &&String| {
                branch.scope.changed.iter().any(|file| file.path == **path && file.side == Side::Source)
            };
            files.extend(
                reasons.map(|reason| &reason.changed).chain(causes.map(|cause| &cause.path)).filter(is_source).cloned(),
            );
        }
        files.retain(|path| path != CONFIG_FILE && path != spec);
        files.sort();
        files.dedup();
        files
    }

    /// The text of each source file that holds one of the values, and is known to reach the spec.
    fn reaching_source(&self, spec: &str, values: &[&str]) -> Result<Vec<(RepoPath, String)>> {
        let mut found = search::files_holding(self.workspace, self.snapshot, values);
        found.retain(|(path, _)| !is_settings(path));
        let files: Vec<ChangedFile> =
            found.iter().map(|(path, _)| ChangedFile::throughout(path, self.snapshot)).collect();
        let id = self.tracer.model.spec_id(spec);
        let reaches = |file: &FileImpact| {
            file.edges.iter().any(|edge| Some(edge.spec) == id)
                || file.causes.iter().any(|cause| cause.kind == CauseKind::Global)
        };
        let traced = found.into_iter().zip(self.tracer.trace(&files)?);
        let reaching = traced.filter(|(_, file)| file.side == Side::Source && reaches(file));
        Ok(reaching.map(|((path, text), _)| (path.clone(), search::without_comments(&path, text))).collect())
    }
}

/// These reach every spec, but their versions, ports and sizes are nothing that a spec expects.
fn is_settings(path: &str) -> bool {
    let name = file_name(path);
    let is_style = [".css", ".scss", ".sass", ".less", ".svg"].iter().any(|ending| name.ends_with(ending));
    let is_tool = ["package.json", "tsconfig", "Dockerfile", "docker-compose", CONFIG_FILE]
        .iter()
        .any(|start| name.starts_with(start));
    is_style || is_tool || name.contains(".config.") || name.contains("-lock.") || name.ends_with(".lock")
}

fn declared(expectation: &Expectation, sources: &[(RepoPath, String)]) -> Outcome {
    let place = |values: &[String], others: &[String]| {
        values.iter().find_map(|value| {
            sources
                .iter()
                .find_map(|(path, text)| Some(format!("{path}:{} declares {value:?}", line_of(value, others, text)?)))
        })
    };
    let has_every_new =
        expectation.new.iter().all(|value| place(std::slice::from_ref(value), &expectation.old).is_some());
    match (place(&expectation.old, &expectation.new), place(&expectation.new, &expectation.old)) {
        (Some(old), None) => {
            (Finding::Contradicted, format!("{old}, the old value, and no source declares the new one"))
        }
        (None, Some(new)) if has_every_new => {
            (Finding::Declared, format!("{new}, the new value, and no source declares the old one"))
        }
        (Some(_), Some(_)) => {
            (Finding::NoEvidence, "source that reaches the spec declares both the old value and the new".to_owned())
        }
        _ => (Finding::NoEvidence, "source that reaches the spec neither confirms nor contradicts it".to_owned()),
    }
}

/// Where `value` stands by itself: not inside a longer word or number, and not inside one of `others`.
fn line_of(value: &str, others: &[String], text: &str) -> Option<usize> {
    let is_number = value.parse::<f64>().is_ok();
    let joins = |edge: Option<char>, beyond: &mut dyn Iterator<Item = char>| match (beyond.next(), beyond.next()) {
        (Some(next), _) if next.is_alphanumeric() || next == '_' => edge.is_some_and(char::is_alphanumeric),
        // `1.12` and `mt-12`.
        (Some('.'), Some(then)) => is_number && then.is_ascii_digit(),
        (Some('-'), Some(then)) => is_number && then.is_alphanumeric(),
        _ => false,
    };
    let stands_alone = |at: &usize| {
        let (before, after) = (&text[..*at], &text[at + value.len()..]);
        let is_inside = |other: &String| {
            other.match_indices(value).any(|(offset, _)| {
                at.checked_sub(offset).and_then(|start| text.get(start..)).is_some_and(|rest| rest.starts_with(other))
            })
        };
        !joins(value.chars().next(), &mut before.chars().rev())
            && !joins(value.chars().last(), &mut after.chars())
            && !others.iter().any(is_inside)
    };
    let at = text.match_indices(value).map(|(at, _)| at).find(stands_alone)?;
    Some(text[..at].matches('\n').count() + 1)
}
