//! The specs that run for every change, whatever it reaches.

use std::collections::BTreeSet;

use base::repo_path;
use e2e_impactd_proto::CONFIG_FILE;
use e2e_impactd_proto::query::SafetyNetSource;
use e2e_impactd_proto::terms::Warning;
use heck::ToSnakeCase;
use model::{Spec, SpecId};

use super::{Catalogue, names};
use crate::config::{Config, TagOrGlob};

const MARKS: &[&str] = &["smoke", "sanity", "critical"];
const NEGATIONS: &[&str] = &["no", "non", "not", "skip"];
/// Names of the specs most likely to show that the app starts at all, best first.
const ENTRANCES: &[&str] =
    &["home", "homepage", "landing", "index", "app", "main", "basic", "health", "login", "signin", "sign-in", "auth"];

/// Specs that differ by fewer steps than this take about as long.
const STEPS_ALIKE: usize = 15;

#[derive(Default)]
pub struct SafetyNet {
    pub specs: BTreeSet<SpecId>,
    pub source: Option<SafetyNetSource>,
}

impl SafetyNet {
    pub fn find(catalogue: &Catalogue, config: &Config, warnings: &mut Vec<Warning>) -> Self {
        let found =
            |specs: BTreeSet<SpecId>, source| (!specs.is_empty()).then_some(Self { specs, source: Some(source) });
        match config.safety_net.as_deref() {
            Some([]) => Self { specs: BTreeSet::new(), source: Some(SafetyNetSource::Configured) },
            entries => found(configured(catalogue, entries.unwrap_or_default(), warnings), SafetyNetSource::Configured)
                .or_else(|| found(marked(catalogue), SafetyNetSource::Marked))
                .or_else(|| found(inferred(catalogue).into_iter().collect(), SafetyNetSource::Inferred))
                .unwrap_or_default(),
        }
    }
}

fn configured(catalogue: &Catalogue, entries: &[TagOrGlob], warnings: &mut Vec<Warning>) -> BTreeSet<SpecId> {
    let mut specs = BTreeSet::new();
    for entry in entries {
        let tag = entry.text.trim_start_matches('@');
        let matches = |spec: &Spec| {
            spec.tags.iter().any(|own| own.trim_start_matches('@').eq_ignore_ascii_case(tag))
                || entry.specs.is_match(&*spec.path)
        };
        if !catalogue.specs.iter().any(matches) {
            let message = format!("safety_net in {CONFIG_FILE} lists \"{}\", which matches no spec", entry.text);
            warnings.push(Warning::new("safety-net", message));
        }
        specs.extend(catalogue.ids().filter(|&spec| matches(&catalogue.specs[spec])));
    }
    specs
}

fn marked(catalogue: &Catalogue) -> BTreeSet<SpecId> {
    // A folder that holds the whole suite marks nothing.
    let suite_folder = names::common_folder(catalogue.ids().map(|spec| &*catalogue.specs[spec].path));
    let is_marked = |spec: &Spec| {
        repo_path::below(suite_folder, &spec.path).is_some_and(has_mark) || spec.tags.iter().any(|tag| has_mark(tag))
    };
    catalogue.ids().filter(|&spec| is_marked(&catalogue.specs[spec])).collect()
}

fn has_mark(name: &str) -> bool {
    // This runs for every spec on every query, and splitting words is the slow part.
    let lower = name.to_ascii_lowercase();
    if !MARKS.iter().any(|mark| lower.contains(mark)) {
        return false;
    }
    let snake = name.to_snake_case();
    let previous = std::iter::once("").chain(snake.split('_'));
    snake.split('_').zip(previous).any(|(word, previous)| {
        MARKS.contains(&word.trim_end_matches("tests").trim_end_matches("test")) && !NEGATIONS.contains(&previous)
    })
}

/// A spec that opens the app and is quick. It depends on no timing, so that a team sees the same one everywhere.
fn inferred(catalogue: &Catalogue) -> Option<SpecId> {
    let choose = |catalogue: &Catalogue| {
        catalogue.ids().min_by_key(|&spec| {
            let (path, steps) = (&catalogue.specs[spec].path, catalogue.model.and_then(|model| model.spec_steps(spec)));
            let rank = ENTRANCES.iter().position(|entrance| names::spec_name(path).eq_ignore_ascii_case(entrance));
            let size = steps.map_or(usize::MAX, |steps| steps / STEPS_ALIKE);
            (size, rank.unwrap_or(ENTRANCES.len()), path.bytes().filter(|&byte| byte == b'/').count())
        })
    };
    let Some(model) = catalogue.model else { return choose(catalogue) };
    // The note must read the specs itself, or it would outlive them.
    *model.project.notes.recall(("safety net", catalogue.only), || choose(&Catalogue::of(model, catalogue.only)))
}
