//! Tests that are run and reported, but whose failures block nothing.

use e2e_impactd_proto::query::Quarantine;
use e2e_impactd_proto::terms::Framework;
use e2e_impactd_proto::wording::{count, some};
use serde::Deserialize;

use crate::output;
use crate::runner::Task;

const NAMED: usize = 10;

/// A test that makes a run red, or that was never reached.
#[derive(Deserialize)]
pub struct Trouble {
    #[serde(default)]
    pub spec: String,
    pub title: String,
    pub tags: Vec<String>,
}

/// Whether a runner's red exit is due to quarantined tests alone. If so, it says which.
pub fn forgives(quarantine: &Quarantine, troubles: &[Trouble]) -> bool {
    let is_held = |trouble: &Trouble| quarantine.holds(&trouble.spec, trouble.tags.iter().map(String::as_str));
    if troubles.is_empty() || !troubles.iter().all(is_held) {
        return false;
    }
    let names = some(troubles.iter().map(|trouble| format!("{} › {}", trouble.spec, trouble.title)), NAMED);
    output::warn(&format!(
        "{} failed, which does not fail the run: {names}",
        count(troubles.len(), "quarantined test")
    ));
    true
}

/// Whether a task's failure counts.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Standing {
    Blocking,
    Quarantined,
}

/// Cypress says only how many tests failed, so its quarantined specs get a start of their own.
pub fn set_apart<'a>(quarantine: &Quarantine, task: Task<'a>) -> Vec<(Task<'a>, Standing)> {
    if task.runner.suite.framework != Framework::Cypress {
        return vec![(task, Standing::Blocking)];
    }
    let (held, others): (Vec<_>, Vec<_>) = task.specs.iter().cloned().partition(|spec| quarantine.specs.contains(spec));
    let tagged = some(others.iter().filter(|spec| quarantine.tagged.contains(*spec)), NAMED);
    if !tagged.is_empty() {
        output::warn(&format!("Cypress does not say which tests failed, so quarantine these by their path: {tagged}"));
    }
    task.split(vec![others, held]).into_iter().zip([Standing::Blocking, Standing::Quarantined]).collect()
}

pub fn report_failure(held: &Task) {
    output::warn(&format!("quarantined specs failed, which does not fail the run: {}", some(&held.specs, NAMED)));
}
