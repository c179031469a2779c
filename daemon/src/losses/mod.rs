//! What specs depend on that existed before a change and exists nowhere after it.
//! A false alarm gets a hook uninstalled, so every doubt means silence.

mod labels;
mod quoted_paths;
mod routes;
mod selectors;

use std::collections::BTreeSet;

use base::change::ChangedFile;
use e2e_impactd_proto::Result;
use e2e_impactd_proto::terms::Signal;
use facts::{At, SoughtId};
use impact::Tracer;
use model::FootprintId;

/// Something that is gone, and one piece of test code that depends on it.
pub struct Loss {
    pub kind: Signal,
    pub value: String,
    pub suggestion: Option<String>,
    pub source: String,
    pub footprint: FootprintId,
    pub at: At,
}

#[derive(Default)]
pub struct Losses {
    pub found: Vec<Loss>,
    /// What the change removed somewhere, and may or may not have taken from this test code.
    pub unjudged: Vec<(FootprintId, SoughtId)>,
}

pub fn all(tracer: &Tracer, changed: &[ChangedFile]) -> Result<Losses> {
    let mut losses = selectors::losses(tracer, changed);
    losses.found.extend(routes::losses(tracer, changed)?);
    Ok(losses)
}

/// The specs that need a test id, an element id or a text that `changed` removes.
pub fn specs_with_broken_selectors<'a>(tracer: &Tracer<'a>, changed: &[ChangedFile]) -> BTreeSet<&'a str> {
    let files = selectors::losses(tracer, changed)
        .found
        .into_iter()
        .flat_map(|loss| &tracer.model.suites.footprints[loss.footprint]);
    files.map(|spec| spec.path()).collect()
}

/// What `gone` became: the one new value, or among several the one that is clearly the most like it.
fn successor(gone: &str, gone_count: usize, added: &BTreeSet<String>) -> Option<String> {
    let likeness = |new: &String| (strsim::sorensen_dice(gone, new) * 100.0) as u32;
    let best = added.iter().max_by_key(|new| likeness(new))?;
    let is_clear = likeness(best) >= 50 && added.iter().filter(|new| likeness(new) == likeness(best)).count() == 1;
    (is_clear || gone_count == 1 && added.len() == 1).then(|| best.clone())
}
