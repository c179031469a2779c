//! A requirement traceability matrix: edges from requirements to specs and to manual test cases.

mod ids;
mod lookup;
mod table;

use std::collections::BTreeSet;

use base::repo_path;
use base::repo_path::RepoPath;
use e2e_impactd_proto::query::{Document, MatrixTest, Requirement, Traceability};
use e2e_impactd_proto::terms::{Confidence, Framework, Side, Signal, Tier, Warning};
use e2e_impactd_proto::{Result, wording};
use facts::{At, FileId};
use impact::config::Anchor;
use impact::select::Findings;
use impact::{Edge, Lead, config};
use model::{Spec, SpecId};

use self::table::Row;
use super::description;
use super::description::{Description, Matches, Words, weight};

pub struct Matrix {
    name: String,
    rows: Vec<Row>,
}

/// One requirement, gathered from all of its rows.
struct Entry<'a> {
    rows: Vec<&'a Row>,
    /// Each with the line that names it.
    specs: Vec<(SpecId, u32)>,
    manual: Vec<MatrixTest>,
}

/// How a change touches a requirement.
struct Tie {
    changed: String,
    reason: String,
    tier: Tier,
    confidence: Confidence,
}

impl Matrix {
    pub fn read(document: &Document) -> Result<Self> {
        Ok(Self { name: document.name.clone(), rows: table::rows(document)? })
    }

    /// The matrix's tests, to choose from where there is no suite. They belong to no runner.
    pub fn as_specs(&self) -> Vec<Spec> {
        let mut specs: Vec<Spec> = Vec::new();
        for row in &self.rows {
            specs.extend((if row.specs.is_empty() { &row.cases } else { &row.specs }).iter().map(|name| Spec {
                path: RepoPath::new(name),
                framework: Framework::Playwright,
                suites: Vec::new(),
                projects: Vec::new(),
                tags: Vec::new(),
                titles: row.titles.iter().chain(&row.text).chain([&row.requirement]).take(1).cloned().collect(),
            }));
        }
        specs.sort_by(|a, b| a.path.cmp(&b.path));
        specs.dedup_by(|a, b| a.path == b.path);
        specs
    }

    /// What the requirements are about.
    pub fn areas(&self) -> Vec<&str> {
        let mut seen = BTreeSet::new();
        let areas = self.rows.iter().map(|row| row.text.first().unwrap_or(&row.requirement).as_str());
        areas.filter(|area| seen.insert(*area)).collect()
    }

    /// Adds the tests of each requirement that the change touches.
    pub fn apply(&self, specs: &[Spec], description: Option<&Description>, findings: &mut Findings) {
        let entries = self.entries(specs);
        let described = description.map(|description| described(&entries, description)).unwrap_or_default();
        let mut described = described.into_iter();
        let ties: Vec<_> = (entries.iter())
            .map(|entry| {
                (described.next().flatten())
                    .or_else(|| implemented_by_change(entry, findings))
                    .or_else(|| shares_a_spec(entry, specs, findings))
                    .or_else(|| named_by_change(entry, findings))
            })
            .collect();
        let mut requirements = Vec::new();
        for (entry, tie) in entries.iter().zip(ties).filter_map(|(entry, tie)| Some((entry, tie?))) {
            findings.edges.extend(entry.specs.iter().map(|&(spec, line)| {
                let lead = Lead::direct(Signal::Requirement, &entry.rows[0].requirement, tie.confidence, &tie.changed);
                Edge::new(spec, tie.tier, lead, At { file: FileId::named(&self.name), line })
            }));
            let paths: BTreeSet<_> = entry.specs.iter().map(|&(spec, _)| specs[spec].path.to_string()).collect();
            requirements.push(Requirement {
                name: entry.name(),
                reason: tie.reason,
                specs: paths.into_iter().collect(),
                manual: entry.manual.iter().map(|row| row.test.clone()).collect(),
            });
        }
        let unmatched: Vec<_> = entries.into_iter().flat_map(|entry| entry.manual).collect();
        if !unmatched.is_empty() {
            let tests = wording::some(unmatched.iter().map(|row| &row.test), 5);
            findings
                .warnings
                .push(Warning::new("matrix", format!("{} names tests that match no spec: {tests}", self.name)));
        }
        findings.traceability = Some(Traceability { file: self.name.clone(), requirements, unmatched });
    }

    fn entries(&self, specs: &[Spec]) -> Vec<Entry<'_>> {
        let index = lookup::Index::new(specs);
        let mut entries: Vec<Entry> = Vec::new();
        let mut positions = rustc_hash::FxHashMap::default();
        for row in &self.rows {
            let position = *positions.entry(row.requirement.to_lowercase()).or_insert(entries.len());
            if position == entries.len() {
                entries.push(Entry { rows: Vec::new(), specs: Vec::new(), manual: Vec::new() });
            }
            let (found, missing) = index.of_row(row);
            let entry = &mut entries[position];
            entry.rows.push(row);
            entry.specs.extend(found.into_iter().map(|spec| (spec, row.line)));
            let manual = |test| MatrixTest { line: row.line, requirement: row.requirement.clone(), test };
            entry.manual.extend(missing.into_iter().map(manual));
        }
        entries
    }
}

impl Entry<'_> {
    /// `REQ-4 Promo codes are validated`.
    fn name(&self) -> String {
        let text = self.rows.iter().find_map(|row| row.text.first());
        text.map_or_else(|| self.rows[0].requirement.clone(), |text| format!("{} {text}", self.rows[0].requirement))
    }

    fn matches<'a>(&self, words: &'a Words) -> Matches<'a> {
        let mut matches = Matches::new(words);
        for row in &self.rows {
            // An id's letters are the same in every row, and its number is no word.
            let name = Some(&row.requirement).filter(|name| !is_id(name));
            name.into_iter().chain(&row.text).for_each(|text| matches.read(text, weight::NAME));
            let tests = row.titles.iter().chain(&row.cases).chain(&row.specs).filter(|test| !is_id(test));
            tests.chain(&row.sources).for_each(|text| matches.read(text, weight::TITLE));
        }
        matches
    }
}

fn is_id(name: &str) -> bool {
    name.ends_with(|c: char| c.is_ascii_digit()) && !name.contains(' ')
}

/// For each entry, whether the description cites its id or matches its words.
fn described(entries: &[Entry], description: &Description) -> Vec<Option<Tie>> {
    let matches: Vec<_> = entries.iter().map(|entry| entry.matches(&description.words)).collect();
    let tie =
        |reason, tier, confidence| Some(Tie { changed: description::SOURCE.to_owned(), reason, tier, confidence });
    let text = description.text().to_lowercase();
    (entries.iter().zip(&matches).zip(description::relevance(&matches)))
        .map(|((entry, matches), relevance)| {
            let (id, reason) = (&entry.rows[0].requirement, format!("matches {}", matches.words().join(", ")));
            if is_id(id) && lookup::cites(&text, &id.to_lowercase()) {
                tie("cited by the description".to_owned(), Tier::MustRun, Confidence::Medium)
            } else if relevance >= description::STRONG {
                tie(reason, Tier::MustRun, description.confidence())
            } else {
                tie(reason, Tier::ShouldRun, Confidence::Low).filter(|_| relevance >= description.threshold())
            }
        })
        .collect()
}

/// The matrix's own column of files or modules holds a changed file.
fn implemented_by_change(entry: &Entry, findings: &Findings) -> Option<Tie> {
    let sources = entry.rows.iter().flat_map(|row| &row.sources).map(|source| source.to_lowercase());
    let patterns = sources.flat_map(|source| [format!("{source}.*"), source]);
    let sets: Vec<_> = patterns.filter_map(|pattern| config::globs(&[pattern], Anchor::AnyFolder).ok()).collect();
    let mut paths = findings.changed.iter().flat_map(|file| std::iter::once(&file.path).chain(&file.old_path));
    let changed = paths.find(|path| sets.iter().any(|set| set.is_match(path.to_lowercase())))?;
    let reason = format!("implemented by {changed}");
    Some(Tie { changed: changed.to_string(), reason, tier: Tier::MustRun, confidence: Confidence::High })
}

/// A changed source file is what one of the requirement's specs drives, so its other tests are in question too.
fn shares_a_spec(entry: &Entry, specs: &[Spec], findings: &Findings) -> Option<Tie> {
    let sources = findings.impacts.iter().filter(|impact| impact.side == Side::Source);
    let edges = sources.flat_map(|impact| &impact.edges).filter(|_| !findings.changed.is_empty());
    let edge =
        edges.filter(|edge| entry.specs.iter().any(|&(spec, _)| spec == edge.spec)).max_by_key(|edge| edge.tier)?;
    let reason = format!("the change reaches its spec {}", specs[edge.spec].path);
    let confidence = edge.reason.confidence.min(Confidence::Medium);
    Some(Tie { changed: edge.reason.changed.clone(), reason, tier: Tier::ShouldRun, confidence })
}

/// Every telling word of a changed file's name is in a requirement that no spec could tie to it.
fn named_by_change(entry: &Entry, findings: &Findings) -> Option<Tie> {
    if !entry.specs.is_empty() && entry.rows.iter().any(|row| !row.sources.is_empty()) {
        return None;
    }
    let sources = findings.changed.iter().zip(&findings.impacts).filter(|(_, impact)| impact.side == Side::Source);
    let (file, _) = sources.into_iter().find(|(file, _)| {
        let words = Words::of(repo_path::stem(&file.path));
        words.detail() > 0 && entry.matches(&words).words().len() >= words.detail()
    })?;
    let reason = format!("named like {}", file.path);
    Some(Tie { changed: file.path.to_string(), reason, tier: Tier::ShouldRun, confidence: Confidence::Low })
}
