//! Words the reasons for running everything, each with its cure.

use std::collections::{BTreeMap, BTreeSet};

use base::library::Library;
use e2e_impactd_proto::terms::{CauseKind, RunAllCause};
use e2e_impactd_proto::wording::some;
use facts::{FileId, Form, Node};
use model::Model;
use model::graph::routes::{PlaceId, RouteId, RouteKind};

use super::climb::Climb;
use super::hidden_users;
use super::step::Everywhere;
use crate::policy;

pub fn global(path: &str, reason: impl Into<String>) -> RunAllCause {
    RunAllCause { path: path.to_owned(), kind: CauseKind::Global, reason: reason.into(), cure: None }
}

pub fn unmapped(path: &str, reason: impl Into<String>, cure: impl Into<String>) -> RunAllCause {
    RunAllCause { path: path.to_owned(), kind: CauseKind::Unmapped, reason: reason.into(), cure: Some(cure.into()) }
}

pub fn rule_cure(path: &str) -> String {
    format!("in e2e-impact.toml, name the specs for {path} in a [[rule]], or list it under `inert`")
}

pub fn uncovered(path: &str, places: &[(PlaceId, bool)]) -> RunAllCause {
    let routes: BTreeSet<_> = places.iter().map(|(place, _)| place.route.as_str()).collect();
    let ends = if routes.is_empty() { "a layout".to_owned() } else { some(routes, 3) };
    RunAllCause {
        path: path.to_owned(),
        kind: CauseKind::Uncovered,
        reason: format!("it leads only to {ends}, which no spec reaches"),
        cure: Some(
            "add a spec that gets there, or accept the gap with `uncovered = \"safety-net\"` in e2e-impact.toml"
                .to_owned(),
        ),
    }
}

/// "it is X", or "it reaches FILE, through A and B, which is X".
pub fn reaching(climb: &Climb, file: FileId, end: Node, what: impl std::fmt::Display) -> String {
    if end.file == file {
        return format!("it is {what}");
    }
    let via: Vec<_> = climb.files_between(end).into_iter().map(FileId::path).collect();
    let through = if via.is_empty() { String::new() } else { format!(" (through {})", via.join(", ")) };
    format!("it reaches {}{through}, which is {what}", end.file)
}

/// Why the climb reaches every spec of an app, with the declaration at which it does.
pub fn shell(model: &Model, climb: &Climb, file: FileId) -> impl Iterator<Item = (Node, String)> {
    let routes = &model.graph.routes;
    let screens_beside =
        |route: RouteId| routes.screens().iter().filter(|screen| screen.package == route.package).count();
    let is_screen = |route: &RouteId| route.kind == RouteKind::Screen;
    let is_outermost = move |route: RouteId| {
        route.segments.is_empty()
            && routes.nesting(route).children.len() > 1
            && routes.nesting(route).parents.is_empty()
            && routes.family(route).into_iter().filter(is_screen).count() >= screens_beside(route)
    };
    let layouts = climb.routes.iter().filter(move |(route, _)| is_outermost(*route));
    let ends = climb.shell.iter().copied().chain(layouts.map(|&(_, node)| (node, Everywhere::OutermostLayout)));
    let widespread = move || {
        let mut by_app = BTreeMap::new();
        for &(screen, node) in climb.routes.iter().filter(|(route, _)| is_screen(route)) {
            by_app.entry(screen.package).or_insert_with(|| (screen, node, BTreeSet::new())).2.insert(screen);
        }
        by_app.into_values().filter_map(move |(first, node, screens)| {
            let (using, total) = (screens.len(), screens_beside(first));
            (policy::is_widespread(&file, using, total) && !routes.is_route_file(climb.reached[0].file))
                .then(|| (node, format!("it is a shared part that {using} of {total} screens use")))
        })
    };
    ends.map(move |(node, what)| (node, reaching(climb, file, node, what)))
        .chain(std::iter::once_with(widespread).flatten())
}

/// Names the branch that was lost, by the file at its top.
pub fn lost(model: &Model, library: &dyn Library, climb: &Climb, file: FileId) -> Option<RunAllCause> {
    let is_top = |node: &&Node| !model.graph.edges.is_used_from_outside(&model.project, node.file);
    let Some(&end) = climb.lost.iter().find(is_top).or(climb.lost.first()) else {
        let named =
            |(&unused, &end): (&Node, &Node)| Some((end, hidden_users::named_from_outside(model, library, unused)?));
        let (end, namer) = climb.unclaimed.iter().find_map(named)?;
        let what = format!("named by {namer}, and so may be loaded without an import");
        return Some(unmapped(&file, reaching(climb, file, end, what), rule_cure(&end.file)));
    };
    let (is_source, name) = (model.project.is_source(end.file), &model.project.heading(end).name);
    let what = match model.graph.objection(end.file) {
        _ if is_source && model.project.nature(end.file).form == Some(Form::Page) => {
            "a page or a template that no traced code shows, but a framework may".to_owned()
        }
        _ if is_source && model.graph.is_app_code(end.file) => {
            format!("home to `{name}`: no code names that, but a framework may call it")
        }
        Some(objection) => format!("not inert, since {objection}"),
        None if is_source => "not used by any known screen, endpoint or spec".to_owned(),
        None => "not of a kind that can be traced, and no traced code names it".to_owned(),
    };
    Some(unmapped(&file, reaching(climb, file, end, what), rule_cure(&end.file)))
}
