//! Test ids, element ids and specific text that a change removed.

use std::collections::{BTreeMap, BTreeSet};

use super::{Loss, successor};
use crate::change::ChangedFile;
use crate::eval::{Sought, SoughtKind};
use crate::extract::facts::MarkKind;
use crate::extract::parse::decode;
use crate::extract::{Facts, is_test_id, without_symbols};
use crate::graph::values::spell;
use crate::graph::{Standing, catalogue};
use crate::impact::Tracer;
use crate::pattern::{HOLE, has_hole, letter_count, longest_literal, shown};
use crate::project::{facts_of, grammar_of, kinds};
use crate::reach::Owner;
use crate::reach::owners::{Firmness, SoughtId};
use crate::repo_path::{RepoPath, extension};
use crate::snapshot::BlobId;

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

pub fn losses(tracer: &Tracer, changed: &[ChangedFile]) -> Vec<Loss> {
    let (model, reach) = (tracer.model, tracer.model.reach());
    let mut gone = BTreeMap::new();
    for file in changed.iter().filter(|file| is_app_file(tracer, &file.path)) {
        let old_path = file.old_path.as_ref().unwrap_or(&file.path);
        let (Some(old), Some(new)) = (carried(tracer, old_path, file.old), carried(tracer, &file.path, file.new))
        else {
            continue;
        };
        for (kind, value) in old
            .values
            .difference(&new.values)
            .filter(|(kind, _)| *kind == MarkKind::Text || new.computed_ids <= old.computed_ids)
        {
            let of_kind = |from: &Carried, without: &Carried| {
                from.values
                    .difference(&without.values)
                    .filter(|(other, _)| other == kind)
                    .map(|(_, value)| shown(value))
                    .collect::<BTreeSet<_>>()
            };
            for (id, firmness) in reach.index.matcher.value(*kind, value) {
                let sought = &reach.index.matcher.soughts[id];
                // A string that was there all along did not feed an id that was written out.
                let is_namesake = |owner: &Owner| {
                    *kind == MarkKind::TestId
                        && owner.firmness == Firmness::String
                        && new.values.difference(&old.values).all(|(_, added)| added != value)
                        && (model.project[owner.node.file].path == file.path
                            || changed.iter().all(|other| other.path != model.project[owner.node.file].path))
                };
                if reach.index.owners[id].iter().all(is_namesake)
                    && was_what_is_sought(sought, *kind, firmness)
                    && !is_split(sought, &new)
                {
                    gone.entry(id).or_insert_with(|| {
                        (
                            old_path.to_string(),
                            successor(&shown(value), of_kind(&old, &new).len(), &of_kind(&new, &old)),
                        )
                    });
                }
            }
        }
    }
    drop_those_found_elsewhere(tracer, &mut gone);
    let mut losses = Vec::new();
    for (id, (source, suggestion)) in gone {
        let sought = &reach.index.matcher.soughts[id];
        for &(footprint, _) in &model.reach().seekers[id] {
            let drives = || reach.footprints[footprint].trace.drives.iter().filter(|drive| drive.sought == *sought);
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
    let (project, graph) = (&tracer.model.project, tracer.model.graph());
    let is_app = match project.id(path) {
        Some(file) => !matches!(graph.standing(file), Standing::Test | Standing::Inert(_)),
        None => kinds::inert_kind(path).is_none() && !kinds::is_in_test_folder(path),
    };
    is_app && !graph.is_sibling(project.packages.of(path))
}

/// None where the file could not be read in full.
fn carried(tracer: &Tracer, path: &RepoPath, blob: Option<BlobId>) -> Option<Carried> {
    let Some(blob) = blob else { return Some(Carried::default()) };
    if grammar_of(path).is_some() {
        let facts = facts_of(path, blob, tracer.library);
        return facts.problem.is_none().then(|| carried_by(tracer, path, &facts));
    }
    catalogue::locale_of(path).filter(|_| tracer.model.graph().is_default_catalogue(&tracer.model.project, path))?;
    let messages = catalogue::messages(path, &decode(&tracer.library.bytes(path, blob)?))?;
    Some(Carried {
        values: messages.values().map(|message| (MarkKind::Text, catalogue::as_pattern(message))).collect(),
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
fn is_split(sought: &Sought, new: &Carried) -> bool {
    let pieces: Vec<_> = new
        .values
        .iter()
        .flat_map(|(_, value)| value.split(HOLE))
        .map(|piece| piece.trim().to_lowercase())
        .filter(|piece| !piece.is_empty())
        .collect();
    let mut rest = sought.pattern.trim_matches(HOLE).to_lowercase();
    while let Some(piece) = pieces.iter().filter(|piece| rest.starts_with(*piece)).max_by_key(|piece| piece.len()) {
        rest = rest[piece.len()..].trim_start().to_owned();
    }
    sought.kind == SoughtKind::Text && rest.is_empty()
}

/// Server templates, backends and data files are not parsed, but may hold what is sought.
fn drop_those_found_elsewhere<T>(tracer: &Tracer, gone: &mut BTreeMap<SoughtId, T>) {
    let (project, soughts) = (&tracer.model.project, &tracer.model.reach().index.matcher.soughts);
    for file in project.ids() {
        let path = &project[file].path;
        let is_parsed = project[file].grammar.is_some() && project[file].facts.problem.is_none();
        // Other locales fall back on the default one's text, or lag behind it.
        let is_other_locale =
            catalogue::locale_of(path).is_some() && !tracer.model.graph().is_default_catalogue(project, path);
        if gone.is_empty()
            || is_parsed
            || is_other_locale
            || MEDIA_EXTENSIONS.contains(&extension(path))
            || !is_app_file(tracer, path)
        {
            continue;
        }
        let Some(text) = project.text(file, tracer.library).map(|text| text.to_lowercase()) else { continue };
        gone.retain(|&id, _| !holds(&text, &soughts[id]));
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
