//! The source files that a description seems to mean, and the specs that they lead to.

use std::collections::BTreeSet;
use std::sync::Arc;

use base::change::ChangedFile;
use base::repo_path;
use base::repo_path::RepoPath;
use base::snapshot::Snapshot;
use e2e_impactd_proto::terms::{Confidence, Side, Signal, Tier};
use e2e_impactd_proto::{Result, wording};
use impact::select::Findings;
use impact::{FileImpact, Tracer};
use lang_js::Grammar;
use model::Model;

use super::{Description, Matches, relevance, weight};

/// The share of the best file's score that another needs.
const LIKELY: f32 = 0.5;
/// Words that mean the package manifest, though they are not in its name.
const MANIFEST_WORDS: &[&str] = &["dependencies", "dependency", "deps", "lockfile"];

/// Traces the files whose names match, and adds what they reach to `findings`.
pub fn climb(description: &Description, tracer: &Tracer, snapshot: &Snapshot, findings: &mut Findings) -> Result<()> {
    let named = named(description.text, snapshot);
    let guessed = guessed(description, tracer.model, snapshot);
    let paths = named.iter().chain(guessed.iter().filter(|path| !named.contains(*path)));
    let mut impacts = tracer.trace(&Vec::from_iter(paths.map(|path| ChangedFile::throughout(path, snapshot))))?;
    impacts.retain(|impact| impact.side != Side::Inert);

    // A guess is too weak to run most of the suite, unless nothing narrower matches. The specs that drive it stay.
    let is_wide = |impact: &FileImpact| {
        let specs: BTreeSet<_> = impact.edges.iter().map(|edge| edge.spec).collect();
        !impact.causes.is_empty() || specs.len() * 2 > tracer.model.specs().len()
    };
    let has_narrow = !findings.edges.is_empty() || impacts.iter().any(|one| !one.edges.is_empty() && !is_wide(one));
    let mut doubtful = Vec::new();
    for impact in impacts.iter_mut().filter(|impact| !named.contains(&impact.path)).map(Arc::make_mut) {
        if has_narrow && is_wide(impact) {
            doubtful.push(impact.path.clone());
            impact.causes.clear();
            if impact.places.iter().any(|(_, covered)| *covered) {
                impact.places.clear();
            }
            impact.edges.retain(|edge| edge.tier == Tier::MustRun && edge.reason.signal != Signal::Import);
        }
        impact.edges.iter_mut().for_each(|edge| edge.tier = Tier::ShouldRun);
    }
    if !doubtful.is_empty() {
        let files = wording::some(doubtful, 6);
        findings.unknowns.push(format!("Whether the change touches {files}, which would run more of the suite."));
    }
    for edge in impacts.iter_mut().flat_map(|impact| &mut Arc::make_mut(impact).edges) {
        Arc::make_mut(&mut edge.reason).confidence = edge.reason.confidence.min(description.confidence());
    }
    impacts.retain(|impact| !impact.edges.is_empty() || !impact.causes.is_empty() || !impact.places.is_empty());
    findings.impacts = impacts;
    Ok(())
}

/// The files that the description gives by path or by file name.
fn named(text: &str, snapshot: &Snapshot) -> BTreeSet<RepoPath> {
    let words = text.split_whitespace().map(|word| word.trim_matches(['`', '"', '\'', ',', ';', ':', '(', ')']));
    let names: Vec<_> = words
        .map(|word| word.trim_end_matches('.').trim_start_matches("./"))
        .map(|word| if MANIFEST_WORDS.contains(&word.to_lowercase().as_str()) { "package.json" } else { word })
        .filter(|word| word.contains('.'))
        .collect();
    let is_named = |path: &&RepoPath| {
        names.iter().any(|name| path.strip_suffix(name).is_some_and(|rest| rest.is_empty() || rest.ends_with('/')))
    };
    snapshot.keys().filter(is_named).cloned().collect()
}

/// The best matches among the code, and among the settings at the root. A thin description takes more of them.
fn guessed(description: &Description, model: &Model, snapshot: &Snapshot) -> Vec<RepoPath> {
    let is_source =
        |path: &&RepoPath| (Grammar::of(path).is_some() || !path.contains('/')) && model.spec_id(path).is_none();
    let sources: Vec<_> = snapshot.keys().filter(is_source).collect();
    let read = |path: &&RepoPath| {
        let mut matches = Matches::new(&description.words);
        matches.read(repo_path::stem(path), weight::NAME);
        matches.read(repo_path::parent(path), weight::TITLE);
        model.declared_names(path).iter().for_each(|name| matches.read(name, weight::TITLE));
        model.declared_text(path).iter().for_each(|text| matches.read(text, weight::TEXT));
        matches
    };
    let matches: Vec<_> = sources.iter().map(read).collect();
    let mut ranked: Vec<_> = sources.into_iter().zip(relevance(&matches)).collect();
    ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
    let most = if description.confidence() == Confidence::Low { 12 } else { 6 };
    ranked
        .into_iter()
        .take_while(|(_, relevance)| *relevance >= LIKELY)
        .take(most)
        .map(|(path, _)| path.clone())
        .collect()
}
