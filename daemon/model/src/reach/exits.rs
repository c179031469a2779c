//! The links and redirects written in the app, and the routes that they lead to.

use std::cell::LazyCell;
use std::sync::Arc;

use base::library::Library;
use base::pattern::{HOLE, HOLE_STR, has_hole, letter_count};
use base::repo_path::extension;
use facts::symbols::{ANY_MEMBER, Piece, ROUTE_NAME, pieces, symbol};
use facts::url::{Segment, Url, is_computed, score};
use facts::{Decl, FileId, Filling, Form, Mark, MarkKind, Method, Node, Use, spell};

use super::guessed_targets;
use crate::Model;
use crate::graph::routes::{Route, RouteId, RouteKind, Routes};
use crate::untraced::is_plain_data;

/// A way to another URL.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Exit {
    pub kind: ExitKind,
    pub target: String,
    /// Whether it is written on an element with wording, by which a click on it is known.
    pub is_labelled: bool,
    /// Whether its wording comes from data, as a user's name does.
    pub is_named_by_data: bool,
    /// What it shows beside its own wording.
    pub filling: Option<Filling>,
    /// Whether a button may show that.
    pub is_on_a_button: bool,
    /// Whether it is made for use outside the app, as in a mail.
    pub is_published: bool,
    /// Whether its target is only one that fits: by its shape, or since it is written somewhere near.
    pub is_a_guess: bool,
    /// The declaration that holds it.
    pub node: Node,
    /// Where it leads from anywhere. None for a relative target.
    destinations: Option<Arc<Vec<RouteId>>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum ExitKind {
    Redirect,
    Rewrite,
    /// Taken only by a spec that uses the code around it.
    Navigation,
    /// A link whose label comes from data, so that no search of a spec can be matched to it.
    UnlabelledLink,
    Link,
    /// A screen's path or name that is handed on, to a computed navigation or to a library's component.
    Mention,
    /// A mention of a screen to which a link or a navigation leads too.
    Echo,
    /// A template's request, as htmx makes them. The answer's links become the page's.
    Fragment,
    /// A form that is posted to the page itself.
    Submission,
    /// The links and forms of a template that is not traced.
    View,
}

impl Exit {
    pub fn destinations(&self, model: &Model, from: Option<RouteId>) -> Arc<Vec<RouteId>> {
        self.destinations.clone().unwrap_or_else(|| destinations(model, &self.target, from))
    }

    /// Empty for a relative target.
    pub fn fixed_destinations(&self) -> &[RouteId] {
        self.destinations.as_deref().map_or(&[], Vec::as_slice)
    }

    pub fn leads_to_a_screen(&self) -> bool {
        self.fixed_destinations().iter().any(|route| route.kind == RouteKind::Screen)
    }

    pub fn is_computed(&self) -> bool {
        is_computed(&self.target)
    }

    pub fn is_by_name(&self) -> bool {
        self.target.starts_with(ROUTE_NAME)
    }

    /// This mention, as what a click in its declaration may do.
    pub(super) fn as_a_navigation(&self) -> Self {
        Self { kind: ExitKind::Navigation, is_labelled: true, ..self.clone() }
    }

    pub(super) fn as_an_echo(&self) -> Self {
        Self { kind: ExitKind::Echo, ..self.clone() }
    }

    /// This exit, if its computed target is the one that `mention` names.
    pub fn leading_to(&self, mention: &Self) -> Self {
        let (target, destinations) = (mention.target.clone(), mention.destinations.clone());
        Self { target, destinations, is_a_guess: true, ..self.clone() }
    }
}

/// In the order of their declarations.
pub fn exits_in(model: &Model, library: &dyn Library, file: FileId) -> Vec<Arc<Exit>> {
    let mut exits = in_imported_data(model, library, file);
    for (id, decl) in model.project.facts(file).numbered() {
        let (node, first) = (Node { file, decl: id }, exits.len());
        let is_table = || guessed_targets::is_table(model, node);
        let writes_for_outside = LazyCell::new(|| writes_for_outside(file, decl));
        // A path that is seen to go into a rewrite would be seen to go anywhere else too.
        let rewrites: Vec<_> = decl.marks.iter().filter(|mark| mark.kind == MarkKind::Rewrite).collect();
        for (at, mark) in decl.marks.iter().enumerate() {
            let labels = &decl.marks[at - usize::from(mark.label_marks)..at];
            let wording = || labels.iter().filter(|label| matches!(label.kind, MarkKind::Text | MarkKind::String));
            let is_named_by_data = wording().any(|label| &*label.value == HOLE_STR);
            let is_labelled = !is_named_by_data && wording().next().is_some();
            // An element's own filling follows those of what it holds.
            let filled = labels.iter().rev().find_map(filling_of);
            let (filling, is_on_a_button) =
                (filled.map(|(it, _)| it), filled.is_some_and(|(_, is_a_button)| is_a_button));
            let kind = match mark.kind {
                MarkKind::Redirect => ExitKind::Redirect,
                MarkKind::Rewrite => ExitKind::Rewrite,
                MarkKind::Navigation => ExitKind::Navigation,
                MarkKind::Link if is_labelled && !is_filled_from_data(&mark.value) => ExitKind::Link,
                MarkKind::Link => ExitKind::UnlabelledLink,
                MarkKind::Submission => ExitKind::Submission,
                MarkKind::View => ExitKind::View,
                MarkKind::Request(_) if model.project.nature(file).form == Some(Form::Page) => ExitKind::Fragment,
                MarkKind::Place if mark.value.starts_with([ROUTE_NAME, '/']) || !is_table() => ExitKind::Mention,
                MarkKind::Path if rewrites.iter().any(|rewrite| rewrite.value == mark.value) => continue,
                MarkKind::Path if !is_table() => ExitKind::Mention,
                _ => continue,
            };
            let spelled = spell(&model.project, file, &mark.value);
            let entries = if spelled == [HOLE_STR] { entries_of_a_table(model, file, mark) } else { None };
            // To take a table whole is not to write a link to each of its entries.
            let may_publish = kind > ExitKind::Navigation && kind != ExitKind::Fragment && entries.is_none();
            for target in entries.unwrap_or(spelled) {
                if kind <= ExitKind::UnlabelledLink {
                    exits.extend(guessed_targets::named_by_words(model, node, &target));
                }
                let has_an_origin = target.starts_with(HOLE) || target.contains("://");
                let is_published = may_publish && (has_an_origin || *writes_for_outside);
                let destinations = match kind {
                    ExitKind::Mention => Some(mentioned(model, &target, is_published)),
                    _ if kind >= ExitKind::Submission || &*mark.value == HOLE_STR => Some(Arc::default()),
                    _ => (!is_relative(&target)).then(|| destinations(model, &target, None)),
                };
                if kind != ExitKind::Mention || destinations.as_ref().is_some_and(|routes| !routes.is_empty()) {
                    exits.push(Arc::new(Exit {
                        is_a_guess: kind >= ExitKind::Mention || is_only_a_shape(&target),
                        kind,
                        target,
                        is_labelled,
                        is_named_by_data,
                        filling,
                        is_on_a_button,
                        is_published,
                        node,
                        destinations,
                    }));
                }
            }
        }
        if exits[first..].iter().any(|exit| exit.kind <= ExitKind::Link && exit.is_computed()) {
            exits.extend(guessed_targets::in_tables(model, node, decl));
        }
        exits.extend(guessed_targets::completed_paths(model, node, decl));
    }
    exits
}

/// With whether it is a button's.
fn filling_of(mark: &Mark) -> Option<(Filling, bool)> {
    match mark.kind {
        MarkKind::Filling(filling) => Some((filling, false)),
        MarkKind::ButtonFilling(filling) => Some((filling, true)),
        _ => None,
    }
}

/// A table of paths that is handed on whole may lead to any of them.
fn entries_of_a_table(model: &Model, file: FileId, mark: &Mark) -> Option<Vec<String>> {
    match pieces(&mark.value).nth(1) {
        Some(Piece::Symbol(table)) if mark.kind == MarkKind::Place && !mark.value.starts_with(ROUTE_NAME) => {
            Some(spell(&model.project, file, &symbol(&format!("{table}.{ANY_MEMBER}"))))
        }
        _ => None,
    }
}

/// The screens whose paths stand in the data that a file imports, such as a menu's.
fn in_imported_data(model: &Model, library: &dyn Library, file: FileId) -> Vec<Arc<Exit>> {
    let project = &model.project;
    let mut exits = Vec::new();
    for data in project.imported_files(file).filter(|&data| is_plain_data(project, data)) {
        let Some(recipe) = project.languages.iter().find_map(|language| language.mentions(&data)) else { continue };
        for target in recipe.of(library, &data, project.blob(data)).iter().filter(|path| path.starts_with('/')) {
            exits.extend(mention(model, Node::module(file), target.clone()));
        }
    }
    exits
}

/// None if it leads nowhere.
pub(super) fn mention(model: &Model, node: Node, target: String) -> Option<Arc<Exit>> {
    let destinations = mentioned(model, &target, false);
    let (kind, is_labelled, is_named_by_data, is_published) = (ExitKind::Mention, false, false, false);
    let destinations = Some(Some(destinations).filter(|routes| !routes.is_empty())?);
    Some(Arc::new(Exit {
        kind,
        target,
        is_labelled,
        is_named_by_data,
        filling: None,
        is_on_a_button: false,
        is_published,
        is_a_guess: true,
        node,
        destinations,
    }))
}

/// Whether it is code that writes mail or whole URLs.
fn writes_for_outside(file: FileId, decl: &Decl) -> bool {
    let is_telling = |name: &str| {
        let name = name.to_ascii_lowercase();
        name.contains("mail") || name.ends_with("url")
    };
    let uses_telling_name = || decl.uses.iter().filter_map(Use::root).any(is_telling);
    file.path().split('/').any(|part| matches!(part, "mail" | "mails" | "email" | "emails"))
        || !decl.has_markup() && uses_telling_name()
}

/// Any string may look like a path, so only an exact fit counts.
fn mentioned(model: &Model, target: &str, may_be_endpoint: bool) -> Arc<Vec<RouteId>> {
    if target.starts_with(ROUTE_NAME) {
        return destinations(model, target, None);
    }
    let is_page = |url: &Url| url.has_name() && url.segments.last().is_some_and(|last| extension(last).is_empty());
    let url = if is_relative(target) { None } else { Url::parse(target).filter(is_page) };
    let Some(url) = url.filter(|url| !url.is_foreign(&[])) else { return Arc::default() };
    model.project.notes.recall(("mentioned", target, may_be_endpoint), || {
        let is_wanted = |route: &Route| route.kind == RouteKind::Screen || may_be_endpoint && route.is_backend();
        let found = model.graph.routes.find(&url, Method::Get, &is_wanted);
        found.routes.into_iter().filter(|route| found.is_exact && route.has_name()).collect()
    })
}

/// `from` is the route that holds the link, if one does. Many files and specs meet the same links.
pub fn destinations(model: &Model, target: &str, from: Option<RouteId>) -> Arc<Vec<RouteId>> {
    let (routes, from) = (&model.graph.routes, if is_relative(target) { from } else { None });
    model.project.notes.recall(("destinations", target, from), || {
        let near = from.map(|from| relative(routes, target, from)).filter(|near| !near.is_empty());
        let mut found = near.unwrap_or_else(|| absolute(routes, target));
        // A browser starts from the folder of the page's own URL.
        if let Some([folder @ .., _]) = from.filter(|_| target != HOLE_STR).map(|from| &from.value().segments[..]) {
            found.extend(below(routes, target, folder));
        }
        for path in Url::carried_paths(target) {
            found.extend(Url::carried_paths(&path).chain([path.clone()]).flat_map(|path| absolute(routes, &path)));
        }
        found
    })
}

/// Whether only a path in the target's query leads to the route. `/login?next=/cart` may go on there, or not.
pub fn is_only_carried(model: &Model, target: &str, from: Option<RouteId>, route: RouteId) -> bool {
    let own = target.split('?').next().unwrap_or(target);
    Url::carried_paths(target).next().is_some() && !destinations(model, own, from).contains(&route)
}

/// Typed routers write `/teas/$id` or `/teas/:id`, and take the values apart.
fn is_filled_from_data(target: &str) -> bool {
    has_hole(target) || target.contains("/$") || target.contains("/:")
}

/// As `/${kind}/${id}` is.
pub fn is_only_a_shape(target: &str) -> bool {
    has_hole(target) && letter_count(target) == 0
}

fn is_relative(target: &str) -> bool {
    target == HOLE_STR || !target.starts_with(['/', '#', HOLE, ROUTE_NAME]) && !target.contains(':')
}

fn absolute(routes: &Routes, target: &str) -> Vec<RouteId> {
    match (target.strip_prefix(ROUTE_NAME), Url::parse(target)) {
        (Some(name), _) if letter_count(name) > 0 => routes.named(name),
        (None, Some(url)) if !url.is_foreign(&[]) && (url.has_name() || url.is_rooted && url.segments.is_empty()) => {
            let found = routes.find(&url, Method::Get, &|_| true);
            found.routes.iter().copied().filter(|route| found.is_exact || route.has_name()).collect()
        }
        // `/${kind}/${id}` may be the page of any record that has a path of this shape.
        (None, Some(url)) if url.is_rooted && url.host.is_none() && url.segments.len() > 1 => {
            let fits =
                |screen: &&RouteId| score(&screen.segments, &url.segments, false).is_some_and(|fit| !fit.takes_rest());
            routes.screens().iter().filter(|screen| screen.shows_one_record()).filter(fits).copied().collect()
        }
        _ => Vec::new(),
    }
}

/// A relative target is taken from the route that holds it, and from each of that route's layouts.
fn relative(routes: &Routes, target: &str, from: RouteId) -> Vec<RouteId> {
    let mut found = Vec::new();
    for base in routes.lineage(from) {
        // A router may or may not count the rest of the URL as a level.
        let paths = base.segments.strip_suffix(&[Segment::Rest]).into_iter().chain([&base.segments[..]]);
        found.extend(paths.flat_map(|path| below(routes, target, path)));
    }
    found
}

fn below(routes: &Routes, target: &str, path: &[Segment]) -> Vec<RouteId> {
    let Some(url) = Url::parse(&format!("./{target}")) else { return Vec::new() };
    let start = &path[..path.len().saturating_sub(target.matches("..").count())];
    let fits = |screen: &RouteId| {
        let score = screen.segments.strip_prefix(start).and_then(|rest| score(rest, &url.segments, false));
        score.is_some_and(|score| !score.is_catch_all() && !score.is_guess())
    };
    routes.screens().iter().copied().filter(fits).collect()
}
