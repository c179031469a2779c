//! Test ids, element ids and specific text that a change removed.

use std::cell::LazyCell;
use std::collections::{BTreeMap, BTreeSet};

use base::change::ChangedFile;
use base::decode;
use base::pattern::{HOLE, has_hole, letter_count, longest_literal, shown};
use base::repo_path::{RepoPath, extension};
use base::snapshot::BlobId;
use facts::nature::is_in_test_folder;
use facts::symbols::without_symbols;
use facts::test_ids::is_test_id;
use facts::{Facts, Kind, MarkKind, Sought, SoughtId, SoughtKind, spell};
use impact::Tracer;
use model::graph::Standing;
use model::messages::as_pattern;
use model::reach::Owner;
use model::reach::owners::Firmness;

use super::labels::{self, Fate};
use super::{Loss, Losses, successor};
use crate::search::stands_alone;

/// One word must be this long to count as specific text.
const MIN_SPECIFIC_WORD: usize = 8;
const MEDIA_EXTENSIONS: &[&str] =
    &["png", "jpg", "jpeg", "gif", "webp", "avif", "ico", "woff", "woff2", "ttf", "pdf", "mp4", "zip", "gz"];

/// What one version of a file carries.
#[derive(Default)]
struct Carried {
    values: BTreeSet<(MarkKind, String)>,
    /// How many of its ids are computed, and so might be any.
    computed_ids: usize,
}

/// What is worked out once for a file, however many of its values are sought.
struct Edit {
    removed: BTreeMap<MarkKind, BTreeSet<String>>,
    added: BTreeMap<MarkKind, BTreeSet<String>>,
    /// The fixed parts of all that the file now carries, in lower case.
    pieces: BTreeSet<String>,
}

impl Edit {
    /// Among more new values than this, none is clearly the one that an old value became.
    const SUCCESSORS_AT_MOST: usize = 500;

    fn between(old: &Carried, new: &Carried) -> Self {
        let by_kind = |from: &Carried, without: &Carried| {
            let mut values: BTreeMap<_, BTreeSet<_>> = BTreeMap::new();
            for (kind, value) in from.values.difference(&without.values) {
                values.entry(*kind).or_default().insert(shown(value));
            }
            values
        };
        let pieces =
            new.values.iter().flat_map(|(_, value)| value.split(HOLE)).map(|piece| piece.trim().to_lowercase());
        Self { removed: by_kind(old, new), added: by_kind(new, old), pieces: pieces.collect() }
    }

    fn successor(&self, kind: MarkKind, value: &str) -> Option<String> {
        let added = self.added.get(&kind).filter(|added| added.len() <= Self::SUCCESSORS_AT_MOST)?;
        successor(&shown(value), self.removed[&kind].len(), added)
    }
}

/// Something sought that a changed file no longer has.
struct Removal<'a> {
    file: &'a ChangedFile,
    suggestion: Option<String>,
    rarity: Rarity,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rarity {
    /// It is specific, and no parsed file has it now.
    Gone,
    /// Only a spec's own screens can tell.
    Label,
    /// It may now be computed, put together from pieces, or in code that was not read.
    Unknown,
}

pub fn losses(tracer: &Tracer, changed: &[ChangedFile]) -> Losses {
    let (model, mut removals) = (tracer.model, removals(tracer, changed));
    weigh_unparsed_files(tracer, &mut removals);
    let mut losses = Losses::default();
    // What no file has may be data or a library's. Only the app sets a test id.
    let may_be_left = |other: &SoughtId| match removals.get(other) {
        Some(removal) => removal.rarity != Rarity::Gone,
        None => {
            other.kind != SoughtKind::TestId
                || letter_count(&other.pattern) == 0
                || !model.reach.owners(*other).is_empty()
        }
    };
    let is_left = |other: &SoughtId| !removals.contains_key(other) && !model.reach.owners(*other).is_empty();
    for (&sought, &Removal { file, ref suggestion, rarity }) in &removals {
        for &(footprint, _) in model.reach.seekers(sought) {
            let trace = &model.suites.traces[footprint];
            let drives = || trace.drives.iter().filter(|drive| drive.sought == sought);
            for drive in drives().filter(|drive| drive.is_required && drives().all(|other| !other.is_probed)) {
                let fate = match rarity {
                    _ if drive.alternatives().any(|names| !names.is_empty() && names.iter().all(is_left)) => Fate::Kept,
                    _ if drive.alternatives().any(|names| names.iter().all(may_be_left)) => Fate::Unknown,
                    Rarity::Gone => Fate::Lost,
                    _ if sought.kind != SoughtKind::Text => Fate::Unknown,
                    _ => labels::fate(tracer, file, footprint, drive),
                };
                // A label that went with nothing in its place may have moved to where it is not seen.
                if fate == Fate::Lost && (rarity == Rarity::Gone || rarity == Rarity::Label && suggestion.is_some()) {
                    losses.found.push(Loss {
                        kind: sought.kind.signal(),
                        value: sought.shown(),
                        suggestion: suggestion.clone(),
                        source: file.old_path.as_ref().unwrap_or(&file.path).to_string(),
                        footprint,
                        at: drive.at,
                    });
                } else if fate != Fate::Kept {
                    losses.unjudged.push((footprint, sought));
                }
            }
        }
    }
    losses
}

fn removals<'a>(tracer: &Tracer, changed: &'a [ChangedFile]) -> BTreeMap<SoughtId, Removal<'a>> {
    let reach = &tracer.model.reach;
    let changed_paths: BTreeSet<&str> = changed.iter().map(|file| file.path.as_str()).collect();
    let mut removals = BTreeMap::new();
    for file in changed.iter().filter(|file| is_app_file(tracer, &file.path)) {
        let Some(old) = carried(tracer, file.old_path.as_ref().unwrap_or(&file.path), file.old) else { continue };
        let new = carried(tracer, &file.path, file.new);
        let (is_read, new) = (new.is_some(), new.unwrap_or_default());
        let edit = LazyCell::new(|| Edit::between(&old, &new));
        for (kind, value) in old.values.difference(&new.values) {
            let found = reach.matcher().value(*kind, value).into_iter();
            for (sought, _) in found.filter(|(sought, firmness)| was_what_is_sought(sought, *kind, *firmness)) {
                // A string that was there all along did not feed an id that was written out.
                let is_namesake = |owner: &Owner| {
                    *kind == MarkKind::TestId
                        && owner.firmness == Firmness::String
                        && edit.added.values().all(|added| !added.contains(&shown(value)))
                        && (*owner.node.file == file.path || !changed_paths.contains(owner.node.file.path()))
                };
                let has_owner = !reach.owners(sought).iter().all(is_namesake);
                let is_computed = *kind != MarkKind::Text && new.computed_ids > old.computed_ids;
                let rarity = match sought.kind {
                    SoughtKind::TestId | SoughtKind::Id if has_owner => continue,
                    _ if !is_read || is_computed || is_split(&sought, &edit.pieces) => Rarity::Unknown,
                    _ if is_joint(&sought) && !has_hole(value) => Rarity::Unknown,
                    SoughtKind::Text if has_owner || !is_specific(&sought) => Rarity::Label,
                    _ => Rarity::Gone,
                };
                if removals.get(&sought).is_none_or(|known: &Removal| rarity < known.rarity) {
                    removals.insert(sought, Removal { file, suggestion: edit.successor(*kind, value), rarity });
                }
            }
        }
    }
    removals
}

fn is_app_file(tracer: &Tracer, path: &str) -> bool {
    let (project, graph) = (&tracer.model.project, &tracer.model.graph);
    let is_app = match project.id(path) {
        Some(file) => !matches!(graph.standing(file), Standing::Test | Standing::Inert(_)),
        None => project.languages.nature(path).inert.is_none() && !is_in_test_folder(path),
    };
    is_app && !tracer.model.scope.is_sibling(project.package_at(path))
}

/// None where the file could not be read in full.
fn carried(tracer: &Tracer, path: &RepoPath, blob: Option<BlobId>) -> Option<Carried> {
    let Some(blob) = blob else { return Some(Carried::default()) };
    let (project, languages) = (&tracer.model.project, tracer.model.project.languages);
    if languages.form(path).is_some() {
        let facts = languages.facts(path, blob, tracer.library);
        return facts.problem.is_none().then(|| carried_by(tracer, path, &facts));
    }
    if !tracer.model.graph.is_default_catalogue(project, path) {
        return None;
    }
    let messages = languages.messages(path, &decode(&tracer.library.bytes(path, blob)?))?;
    Some(Carried {
        values: messages.values().map(|message| (MarkKind::Text, as_pattern(message))).collect(),
        computed_ids: 0,
    })
}

fn carried_by(tracer: &Tracer, path: &str, facts: &Facts) -> Carried {
    let project = &tracer.model.project;
    let mut carried = Carried::default();
    for mark in facts.decls.iter().flat_map(|decl| &decl.marks) {
        let is_id = matches!(mark.kind, MarkKind::TestId | MarkKind::Id);
        for value in project
            .id(path)
            .map_or_else(|| vec![without_symbols(&mark.value)], |file| spell(project, file, &mark.value))
        {
            carried.computed_ids += usize::from(is_id && has_hole(&value));
            carried.values.extend(
                (is_id || matches!(mark.kind, MarkKind::Text | MarkKind::String)).then_some((mark.kind, value)),
            );
        }
    }
    carried
}

/// Text that a spec finds may as well be data, so only the whole of a label counts.
fn was_what_is_sought(sought: &Sought, mark: MarkKind, firmness: Firmness) -> bool {
    let text = sought.pattern.trim_matches(HOLE);
    match sought.kind {
        SoughtKind::TestId => mark == MarkKind::TestId || firmness == Firmness::String && text.contains(['-', '_']),
        SoughtKind::Id => mark == MarkKind::Id && firmness == Firmness::Whole,
        SoughtKind::Text => mark == MarkKind::Text && firmness == Firmness::Whole,
        SoughtKind::Class | SoughtKind::Attribute | SoughtKind::Tag => false,
    }
}

/// Whether only the middle of an id is known, as in `${key}-item-${index}`. Some other id fits that by chance.
fn is_joint(sought: &Sought) -> bool {
    let middle = sought.pattern.strip_prefix(HOLE).and_then(|rest| rest.strip_suffix(HOLE));
    sought.kind != SoughtKind::Text && middle.is_some_and(|middle| !middle.starts_with(char::is_alphanumeric))
}

fn is_specific(sought: &Sought) -> bool {
    let text = sought.pattern.trim_matches(HOLE);
    text.contains(' ') || letter_count(text) >= MIN_SPECIFIC_WORD
}

/// Whether the text may now be put together from pieces, as in `Pay <b>now</b>`.
fn is_split(sought: &Sought, pieces: &BTreeSet<String>) -> bool {
    let text = sought.pattern.trim_matches(HOLE).to_lowercase();
    let mut rest = text.as_str();
    while let Some(end) =
        (1..=rest.len()).rev().find(|&end| rest.get(..end).is_some_and(|start| pieces.contains(start)))
    {
        rest = rest[end..].trim_start();
    }
    sought.kind == SoughtKind::Text && rest.is_empty()
}

/// Server templates, backends and data files are not parsed, but may hold what is sought.
fn weigh_unparsed_files(tracer: &Tracer, removals: &mut BTreeMap<SoughtId, Removal>) {
    let project = &tracer.model.project;
    for &file in project.files() {
        if removals.values().all(|removal| removal.rarity == Rarity::Unknown) {
            return;
        }
        let path = file.path();
        let is_parsed = project.is_source(file) && project.facts(file).problem.is_none();
        // Other locales fall back on the default one's text, or lag behind it.
        let is_other_locale =
            project.languages.locale(path).is_some() && !tracer.model.graph.is_default_catalogue(project, path);
        if is_parsed || is_other_locale || MEDIA_EXTENSIONS.contains(&extension(path)) || !is_app_file(tracer, path) {
            continue;
        }
        let Some(text) = project.text(file, tracer.library).map(|text| text.to_lowercase()) else { continue };
        // A short word is in most data, and only code draws a button.
        let draws = project.is_source(file) || project.nature(file).is(Kind::UNTRACED_CODE);
        for (sought, removal) in removals.iter_mut() {
            if (draws || removal.rarity == Rarity::Gone) && holds(&text, sought) {
                removal.rarity = Rarity::Unknown;
            }
        }
    }
}

fn holds(text: &str, sought: &Sought) -> bool {
    let literal = longest_literal(&sought.pattern).to_lowercase();
    let is_name = |letter: char| letter.is_alphanumeric() || matches!(letter, '-' | '_');
    let is_whole = |line: &str, at: usize| stands_alone(line, at..at + literal.len(), is_name);
    // The same word names other things too, so a test id counts only beside its attribute.
    let has_attribute = |line: &str| sought.kind != SoughtKind::TestId || line.split([' ', '=', '"']).any(is_test_id);
    text.lines().any(|line| {
        line.match_indices(&literal).any(|(at, _)| has_hole(&sought.pattern) || is_whole(line, at))
            && has_attribute(line)
    })
}
