//! Where a declaration may lead, if its target is not written whole: in pieces, by a word, or in a table's entry.

use std::collections::BTreeSet;
use std::sync::Arc;

use base::pattern::{HOLE, HOLE_STR, letter_count};
use facts::symbols::{ROUTE_NAME, has_symbol};
use facts::{Decl, Form, MarkKind, Node, Use, spell};

use super::exits::{Exit, mention};
use super::sources;
use crate::Model;

/// Code with more pieces of paths than make so many pairs is a table of whole ones.
const MAX_PAIRS: usize = 256;

/// Who reads a table of paths is known by the member that they name. A component reads its own options.
pub fn is_table(model: &Model, node: Node) -> bool {
    let (project, name) = (&model.project, &model.project.heading(node).name);
    let is_a_component = || &**name == facts::DEFAULT && project.nature(node.file).form == Some(Form::Component);
    project.outline(node.file).constants_in(name).next().is_some() && !is_a_component()
}

/// The entries that a declaration names, though a target cannot be spelled from them, as in `paths.cart.build()`.
pub fn in_tables(model: &Model, node: Node, decl: &Decl) -> Vec<Arc<Exit>> {
    let (project, mut targets) = (&model.project, BTreeSet::new());
    for table in sources::helpers(model, node).filter(|&used| is_table(model, used)) {
        let (outline, name) = (project.outline(table.file), &*project.heading(table).name);
        for used in decl.uses.iter().filter(|used| used.root() == Some(name)) {
            let Use::Name(dotted) = used else { continue };
            let entries = [Some(&**dotted), dotted.rsplit_once('.').map(|(entry, _)| entry)];
            let values = entries.into_iter().flatten().flat_map(|entry| outline.constant(entry));
            targets.extend(values.flat_map(|value| spell(project, table.file, value)));
        }
    }
    targets.into_iter().filter_map(|target| mention(model, node, target)).collect()
}

/// The screens that a declaration names in two pieces: the ends of tabs' paths, and a start that it adds to each later.
pub fn completed_paths(model: &Model, node: Node, decl: &Decl) -> Vec<Arc<Exit>> {
    let marks = decl.marks.iter().filter(|mark| mark.kind == MarkKind::Path || mark.kind.leads_away());
    let paths = marks.map(|mark| &*mark.value).filter(|path| path.starts_with('/') && !has_symbol(path));
    let (starts, ends): (BTreeSet<_>, BTreeSet<_>) = paths.partition(|path| path.ends_with(HOLE));
    if starts.len() * ends.len() > MAX_PAIRS {
        return Vec::new();
    }
    let completed = |start: &str, end: &str| {
        // The last hole is the end itself, unless it also has a parameter to fill.
        let start = start.strip_suffix(HOLE).filter(|fixed| !fixed.ends_with('/')).unwrap_or(start);
        mention(model, node, format!("{start}{end}"))
    };
    let ends = ends.iter().filter(|end| letter_count(end) > 0);
    starts.iter().flat_map(|start| ends.clone().filter_map(move |end| completed(start, end))).collect()
}

/// A target such as `/${tab}`, `[tab]` or `{ name }` may be any screen whose name is a string in that code, in the data
/// that it uses, or in the code that gives it values: in its own file, its component's class, or a template's view.
pub fn named_by_words(model: &Model, node: Node, target: &str) -> Vec<Arc<Exit>> {
    let project = &model.project;
    let start = match target.split(['?', '#']).next().and_then(|path| path.strip_suffix(HOLE_STR)) {
        // Angular's router needs no slash.
        Some("" | "/") => "/",
        Some(start) if start.strip_prefix(ROUTE_NAME) == Some("") => start,
        _ => return Vec::new(),
    };
    // A table may list every route's name.
    let helpers = sources::helpers(model, node).filter(|&used| start == "/" || !is_table(model, used));
    let is_given_by_views = start != "/" && project.nature(node.file).form == Some(Form::Page);
    let callers = model.graph.edges.users(project, node).filter(|user| user.file == node.file || is_given_by_views);
    let near = helpers.chain(callers).chain(sources::other_half(model, node)).chain([node]);
    let strings = near.flat_map(|near| &project.decl(near).marks).filter(|mark| mark.kind == MarkKind::String);
    let words = BTreeSet::from_iter(strings.map(|mark| &*mark.value).filter(|word| !word.contains([' ', HOLE])));
    let named = words.into_iter().filter_map(|word| mention(model, node, format!("{start}{word}")));
    named.map(|exit| Arc::new(exit.as_a_navigation())).collect()
}
