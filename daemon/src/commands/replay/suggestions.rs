//! The lines of `e2e-impact.toml` that would have saved most. Each is valid as printed, and saves what it says.

use std::collections::{BTreeMap, BTreeSet};

use base::repo_path;
use e2e_impactd_proto::replay::Suggestion;
use e2e_impactd_proto::terms::{CauseKind, RunAllCause};
use impact::select::names::spec_name;

use super::{Outcome, mean_share};

const MAX_SUGGESTIONS: usize = 5;

/// Extensions of code that an app is likely to run, so that calling it inert would be dangerous advice.
const CODE: &str =
    "c cjs clj cpp cs erb ex exs go html java js jsx kt mjs php py rb rs scala sql svelte swift ts tsx vue";

/// A global file gets none: running everything for it is simply right. `understood` holds the folders in which
/// tracing works, which no suggestion may sweep up.
pub fn ranked(outcomes: &[Outcome], understood: &BTreeSet<String>, specs: &[String]) -> Vec<Suggestion> {
    let suggestion = |config: String, condition: &str, added: &[&String], is_cured: &dyn Fn(&RunAllCause) -> bool| {
        let is_saved = |outcome: &Outcome| outcome.commit.run_all && outcome.commit.run_all_causes.iter().all(is_cured);
        let run = |outcome: &Outcome| match is_saved(outcome) {
            true => outcome
                .commit
                .specs
                .min(outcome.traced.len() + added.iter().filter(|spec| !outcome.traced.contains(**spec)).count()),
            false => outcome.commit.run,
        };
        let commits = outcomes.iter().filter(|outcome| is_saved(outcome)).count();
        Suggestion { config, condition: condition.to_owned(), commits, share_run: mean_share(outcomes, run) }
    };
    let glob_of = |cause: &RunAllCause| {
        let folder = repo_path::ancestors(&cause.path).take_while(|folder| !understood.contains(*folder)).last();
        folder.map_or_else(|| cause.path.clone(), |folder| format!("{folder}/**"))
    };
    let mut globs: BTreeMap<String, Vec<&str>> = BTreeMap::new();
    let causes = outcomes.iter().flat_map(|outcome| &outcome.commit.run_all_causes);
    for cause in causes.filter(|cause| cause.kind == CauseKind::Unmapped) {
        globs.entry(glob_of(cause)).or_default().push(&cause.path);
    }
    let mut suggestions = vec![suggestion(
        "uncovered = \"safety-net\"".to_owned(),
        "if the Safety Net is enough for code that no spec reaches",
        &[],
        &|cause| cause.kind == CauseKind::Uncovered,
    )];
    for (glob, paths) in globs {
        let is_cured = |cause: &RunAllCause| cause.kind == CauseKind::Unmapped && glob_of(cause) == glob;
        let quoted = toml::Value::from(glob.as_str());
        if paths.iter().any(|path| CODE.split(' ').any(|code| code == repo_path::extension(path))) {
            let guessed = guessed_specs(outcomes, &paths, specs);
            let listed = toml::Value::from(Vec::from_iter(guessed.iter().map(|spec| spec.as_str())));
            let condition = "at best: `specs` is a guess, so add every other spec that depends on this code";
            suggestions.push(suggestion(
                format!("[[rule]]\nsources = [{quoted}]\nspecs = {listed}"),
                condition,
                &guessed,
                &is_cured,
            ));
        } else {
            let condition = "if it cannot affect the running app or its specs";
            suggestions.push(suggestion(format!("inert = [{quoted}]"), condition, &[], &is_cured));
        }
    }
    suggestions.retain(|suggestion| suggestion.commits > 0);
    suggestions.sort_by(|a, b| a.share_run.total_cmp(&b.share_run));
    suggestions.truncate(MAX_SUGGESTIONS);
    suggestions
}

/// The specs that are named like the files. Failing those, the one that ran most often.
fn guessed_specs<'a>(outcomes: &[Outcome], paths: &[&str], specs: &'a [String]) -> Vec<&'a String> {
    let is_named =
        |spec: &&String| paths.iter().any(|path| path.split(['/', '.', '_']).any(|word| word == spec_name(spec)));
    let named: Vec<_> = specs.iter().filter(is_named).collect();
    let runs = |spec: &&String| outcomes.iter().filter(|outcome| outcome.traced.contains(*spec)).count();
    if named.is_empty() { specs.iter().max_by_key(runs).into_iter().collect() } else { named }
}
