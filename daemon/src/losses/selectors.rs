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
use facts::{Facts, MarkKind, Sought, SoughtId, SoughtKind, spell};
use impact::Tracer;
use lang_js::is_test_id;
use model::graph::Standing;
use model::messages::as_pattern;
use model::reach::Owner;
use model::reach::owners::Firmness;

use super::{Loss, successor};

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

pub fn losses(tracer: &Tracer, changed: &[ChangedFile]) -> Vec<Loss> {
    let (model, reach) = (tracer.model, &tracer.model.reach);
    let changed_paths: BTreeSet<&str> = changed.iter().map(|file| file.path.as_str()).collect();
    let mut gone = BTreeMap::new();
    for file in changed.iter().filter(|file| is_app_file(tracer, &file.path)) {
        let old_path = file.old_path.as_ref().unwrap_or(&file.path);
        let (Some(old), Some(new)) = (carried(tracer, old_path, file.old), carried(tracer, &file.path, file.new))
        else {
            continue;
        };
        let edit = LazyCell::new(|| Edit::between(&old, &new));
        for (kind, value) in old
            .values
            .difference(&new.values)
            .filter(|(kind, _)| *kind == MarkKind::Text || new.computed_ids <= old.computed_ids)
        {
            for (sought, firmness) in reach.matcher().value(*kind, value) {
                // A string that was there all along did not feed an id that was written out.
                let is_namesake = |owner: &Owner| {
                    *kind == MarkKind::TestId
                        && owner.firmness == Firmness::String
                        && edit.added.values().all(|added| !added.contains(&shown(value)))
                        && (*owner.node.file == file.path || !changed_paths.contains(owner.node.file.path()))
                };
                if reach.owners(sought).iter().all(is_namesake)
                    && was_what_is_sought(&sought, *kind, firmness)
                    && !is_split(&sought, &edit.pieces)
                {
                    gone.entry(sought).or_insert_with(|| (old_path.to_string(), edit.successor(*kind, value)));
                }
            }
        }
    }
    drop_those_found_elsewhere(tracer, &mut gone);
    let mut losses = Vec::new();
    for (sought, (source, suggestion)) in gone {
        for &(footprint, _) in reach.seekers(sought) {
            let drives = || model.suites.traces[footprint].drives.iter().filter(|drive| drive.sought == sought);
            for drive in drives().filter(|drive| drive.is_required && drives().all(|other| !other.is_probed)) {
                losses.push(Loss {
                    kind: sought.kind.signal(),
                    value: sought.shown(),
                    suggestion: suggestion.clone(),
                    source: source.clone(),
                    footprint,
                    at: drive.at,
                });
            }
        }
    }
    losses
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

/// Text that a spec finds may as well be data, so only the whole of a specific label counts.
fn was_what_is_sought(sought: &Sought, mark: MarkKind, firmness: Firmness) -> bool {
    let text = sought.pattern.trim_matches(HOLE);
    match sought.kind {
        SoughtKind::TestId => mark == MarkKind::TestId || firmness == Firmness::String && text.contains(['-', '_']),
        SoughtKind::Id => mark == MarkKind::Id && firmness == Firmness::Whole,
        SoughtKind::Text => {
            mark == MarkKind::Text
                && firmness == Firmness::Whole
                && (text.contains(' ') || letter_count(text) >= MIN_SPECIFIC_WORD)
        }
        SoughtKind::Class | SoughtKind::Attribute | SoughtKind::Tag => false,
    }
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
fn drop_those_found_elsewhere<T>(tracer: &Tracer, gone: &mut BTreeMap<SoughtId, T>) {
    let project = &tracer.model.project;
    for &file in project.files() {
        if gone.is_empty() {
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
        gone.retain(|sought, _| !holds(&text, sought));
    }
}

fn holds(text: &str, sought: &Sought) -> bool {
    let literal = longest_literal(&sought.pattern).to_lowercase();
    let is_name = |letter: char| letter.is_alphanumeric() || matches!(letter, '-' | '_');
    let is_whole =
        |line: &str, at: usize| !line[..at].ends_with(is_name) && !line[at + literal.len()..].starts_with(is_name);
    // The same word names other things too, so a test id counts only beside its attribute.
    let has_attribute = |line: &str| sought.kind != SoughtKind::TestId || line.split([' ', '=', '"']).any(is_test_id);
    text.lines().any(|line| {
        line.match_indices(&literal).any(|(at, _)| has_hole(&sought.pattern) || is_whole(line, at))
            && has_attribute(line)
    })
}
