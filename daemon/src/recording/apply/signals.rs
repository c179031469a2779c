//! What specs look for in the edited code. Tracing knows only the whole top-level declaration around it.

use std::collections::BTreeSet;
use std::ops::Range;

use base::change::ChangedFile;
use base::snapshot::BlobId;
use facts::symbols::without_symbols;
use facts::{Line, spell};
use impact::Tracer;
use model::messages::Vocabulary;
use rustc_hash::FxHashSet;

use crate::recording::outline::{Parsed, TOP};

/// As reasons show them, for both versions of the file. None where the edited code cannot be told from the rest.
pub fn in_edited_code(tracer: &Tracer, changed: &ChangedFile) -> Option<BTreeSet<String>> {
    let (project, path) = (&tracer.model.project, &changed.path);
    let file = project.id(path).filter(|_| changed.old_path.is_none())?;
    let (old_blob, new_blob) = (changed.old?, changed.new?);
    let read = |blob| Parsed::read(path, blob, tracer.library).filter(|parsed| parsed.component.is_none());
    let (old, new) = (read(old_blob)?, read(new_blob)?);
    let mut found = BTreeSet::new();
    let mut search = |blob: BlobId, lines: Vec<Range<Line>>, spell: &dyn Fn(&str) -> Vec<String>| {
        let facts = project.languages.facts(path, blob, tracer.library);
        let vocabulary = Vocabulary::of(&facts);
        let marks = facts.decls.iter().flat_map(|decl| &decl.marks);
        for mark in marks.filter(|mark| lines.iter().any(|lines| lines.contains(&mark.line))) {
            let answered = tracer.model.reach.matcher().mark(&vocabulary, mark, spell);
            found.extend(answered.into_iter().map(|(sought, _)| sought.shown()));
        }
    };
    search(old_blob, differing_lines(&old, &new), &|value| vec![without_symbols(value)]);
    search(new_blob, differing_lines(&new, &old), &|value| spell(project, file, value));
    Some(found)
}

/// The lines of the functions and statements that `other` lacks, with all that is nested in them.
fn differing_lines(own: &Parsed, other: &Parsed) -> Vec<Range<Line>> {
    let functions: FxHashSet<_> = other.outline.functions.iter().map(|known| (known.place, known.hash)).collect();
    let statements: FxHashSet<_> = other.outline.statements.iter().map(|known| known.hash).collect();
    let own_functions = own.outline.functions.iter().zip(&own.extents).skip(TOP + 1);
    let own_statements = own.outline.statements.iter().zip(&own.statement_spans);
    let spans = own_functions
        .filter(|(function, _)| !functions.contains(&(function.place, function.hash)))
        .map(|(_, extent)| &extent.whole)
        .chain(own_statements.filter(|(statement, _)| !statements.contains(&statement.hash)).map(|(_, span)| span));
    let breaks: Vec<_> = own.text.match_indices('\n').map(|(at, _)| at).collect();
    let line_at = |offset: usize| breaks.partition_point(|&at| at < offset) as Line + 1;
    spans.map(|span| line_at(span.start)..line_at(span.end) + 1).collect()
}
