//! Words the reasons for running everything, each with its cure.

use std::collections::BTreeSet;

use e2e_impactd_proto::terms::{CauseKind, Place, RunAllCause};
use e2e_impactd_proto::wording::some;

use super::climb::Climb;
use crate::graph::routes::RouteKind;
use crate::model::Model;
use crate::project::Node;
use crate::repo_path::parent;

const DESIGN_SYSTEM_FOLDERS: &[&str] = &["ui", "design-system", "primitives", "atoms"];
/// In a smaller app, "most screens" is still a selection.
const MIN_SCREENS: usize = 3;

pub fn global(path: &str, reason: impl Into<String>) -> RunAllCause {
    RunAllCause { path: path.to_owned(), kind: CauseKind::Global, reason: reason.into(), cure: None }
}

pub fn unmapped(path: &str, reason: impl Into<String>, cure: impl Into<String>) -> RunAllCause {
    RunAllCause { path: path.to_owned(), kind: CauseKind::Unmapped, reason: reason.into(), cure: Some(cure.into()) }
}

pub fn rule_cure(path: &str) -> String {
    format!("in e2e-impact.toml, name the specs for {path} in a [[rule]], or list it under `inert`")
}

pub fn uncovered(path: &str, places: &[(Place, bool)]) -> RunAllCause {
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
fn reaching(model: &Model, climb: &Climb, path: &str, end: Node, what: &str) -> String {
    let project = &model.project;
    if *project[end.file].path == *path {
        return format!("it is {what}");
    }
    let via: Vec<_> = climb.files_between(end).into_iter().map(|file| project[file].path.as_str()).collect();
    let through = if via.is_empty() { String::new() } else { format!(" (through {})", via.join(", ")) };
    format!("it reaches {}{through}, which is {what}", project[end.file].path)
}

/// Why the climb reaches every spec of an app, with the declaration at which it does.
pub fn shell(model: &Model, climb: &Climb, path: &str) -> Vec<(Node, String)> {
    let mut found: Vec<_> =
        climb.shell.iter().map(|&(node, what)| (node, reaching(model, climb, path, node, what))).collect();
    let routes = &model.graph().routes;
    let is_screen = |&route: &usize| routes.all[route].kind == RouteKind::Screen;
    let screens =
        |package| routes.all.iter().filter(|route| route.package == package && route.kind == RouteKind::Screen).count();
    for &(route, node) in climb
        .routes
        .iter()
        .filter(|(route, _)| routes.all[*route].children.len() > 1 && routes.all[*route].parents.is_empty())
    {
        if routes.all[route].segments.is_empty()
            && routes.family(route).into_iter().filter(is_screen).count() >= screens(routes.all[route].package)
        {
            found.push((node, reaching(model, climb, path, node, "where the layout around every screen is set")));
        }
    }
    let using: BTreeSet<_> = climb.routes.iter().map(|&(route, _)| route).filter(is_screen).collect();
    if let Some(&(first, node)) =
        climb.routes.iter().find(|(route, _)| is_screen(route)).filter(|_| using.len() >= MIN_SCREENS)
    {
        let total = screens(routes.all[first].package);
        let is_primitive = parent(path).split('/').any(|folder| DESIGN_SYSTEM_FOLDERS.contains(&folder));
        let is_widespread = if is_primitive {
            using.len() * 2 > total
        } else {
            using.len() * 5 >= total * 4 && using.len() > MIN_SCREENS
        };
        found
            .extend((is_widespread && !routes.is_route_file(climb.reached[0].file)).then(|| {
                (node, format!("it is a shared part that {} of {total} screens use", using.len().min(total)))
            }));
    }
    found
}

/// Names the branch that was lost, by the file at its top.
pub fn lost(model: &Model, climb: &Climb, path: &str) -> Option<RunAllCause> {
    let is_top = |node: &&Node| !model.graph().edges.is_used_from_outside(node.file);
    let &end = climb.lost.iter().find(is_top).or(climb.lost.first())?;
    let file = &model.project[end.file];
    let what = match file.grammar {
        Some(_) => "not used by any known screen, endpoint or spec",
        None => "not of a kind that can be traced, and no traced code names it",
    };
    Some(unmapped(path, reaching(model, climb, path, end, what), rule_cure(&file.path)))
}
