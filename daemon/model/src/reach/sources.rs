//! The code around a computed link, navigation or redirect, in which its target may be written.

use std::sync::Arc;

use base::repo_path::without_extension;
use facts::{Mark, MarkKind, Node, Role};
use rustc_hash::FxHashSet;

use crate::Model;

/// How many components or helpers may lie between a link and its target.
const MAX_LEVELS: usize = 3;
/// A component with more users belongs to no one menu.
const MAX_USERS: usize = 32;

/// What a declaration uses that shows nothing: data and plain functions.
pub fn helpers(model: &Model, node: Node) -> impl Iterator<Item = Node> {
    model.graph.edges.uses(node).filter(|&used| !model.project.heading(used).has_markup)
}

/// A component's template, for its class or a method of that, and the class for its template.
pub fn other_half(model: &Model, node: Node) -> impl Iterator<Item = Node> {
    let (project, edges) = (&model.project, &model.graph.edges);
    let whole = if let Role::Member(decl) = project.heading(node).role { Node { decl, ..node } } else { node };
    edges.uses(whole).chain(edges.users(project, whole)).filter(move |&other| are_halves(node, other))
}

/// Whether they stand in two files that differ only in their extensions.
pub fn are_halves(one: Node, other: Node) -> bool {
    one.file != other.file && share_a_name(one, other)
}

fn share_a_name(one: Node, other: Node) -> bool {
    without_extension(&one.file) == without_extension(&other.file)
}

/// What a declaration uses, and for each the component that it may only wrap or name, with its template.
pub fn children(model: &Model, parent: Node) -> Arc<FxHashSet<Node>> {
    let (project, edges) = (&model.project, &model.graph.edges);
    project.notes.recall(("children", parent), || {
        let mut found = FxHashSet::from_iter(edges.uses(parent));
        let mut level = Vec::from_iter(found.iter().copied());
        for _ in 0..MAX_LEVELS {
            let plain = level.into_iter().filter(|&node| !project.heading(node).has_markup);
            let parts = plain.flat_map(|node| edges.uses(node).filter(move |&used| share_a_name(node, used)));
            level = parts.filter(|&part| found.insert(part)).collect();
        }
        found
    })
}

/// Those that use a declaration, or the class or the wrapper that stands for it.
pub fn parents(model: &Model, child: Node) -> Arc<FxHashSet<Node>> {
    let (project, edges) = (&model.project, &model.graph.edges);
    project.notes.recall(("parents", child), || {
        let stands_for_it = |node: &Node| share_a_name(child, *node) && !project.heading(*node).has_markup;
        let (mut found, mut level) = (FxHashSet::default(), vec![child]);
        for _ in 0..MAX_LEVELS {
            let users = level.into_iter().flat_map(|node| edges.users(project, node));
            level = users.filter(|&user| found.insert(user)).filter(stands_for_it).collect();
        }
        found
    })
}

/// A declaration, the helpers that it calls, and the callers that may give it a parameter.
pub fn of_navigation(model: &Model, node: Node) -> Arc<FxHashSet<Node>> {
    let around = || {
        // A table of paths may be what a factory or a class makes, with no settings.
        let is_a_setting = |mark: &Mark| matches!(mark.kind, MarkKind::String | MarkKind::Path);
        let is_made = |&helper: &Node| {
            model.project.heading(helper).role == Role::Computed
                && !model.project.decl(helper).marks.iter().any(is_a_setting)
        };
        let makers = helpers(model, node).filter(is_made).flat_map(|made| helpers(model, made));
        helpers(model, node).chain(makers).chain(model.graph.edges.users(&model.project, node)).chain([node]).collect()
    };
    model.project.notes.recall(("sources of a navigation", node), around)
}

/// What a redirect uses that may list links, as a menu does: all that is not named as a component is.
pub fn of_redirect(model: &Model, node: Node) -> Arc<FxHashSet<Node>> {
    let project = &model.project;
    let is_a_component = |name: &str| name.starts_with(char::is_uppercase) && name.contains(char::is_lowercase);
    let is_data = |used: &Node| project.nature(used.file).is_script() && !is_a_component(&project.heading(*used).name);
    project.notes.recall(("sources of a redirect", node), || model.graph.edges.uses(node).filter(is_data).collect())
}

/// The components that give one its properties, and the data and helpers that it or those around it use. In the frame,
/// whose links are few, those may have markup: a menu's entries hold their test ids.
pub fn of_link(model: &Model, holder: Node, is_in_frame: bool) -> Arc<FxHashSet<Node>> {
    let (project, edges) = (&model.project, &model.graph.edges);
    project.notes.recall(("sources of a link", holder, is_in_frame), || {
        let mut near = FxHashSet::from_iter([holder]);
        for _ in 0..MAX_LEVELS {
            let users = near.iter().flat_map(|&node| edges.users(project, node));
            let users = FxHashSet::from_iter(users.filter(|&user| project.heading(user).entry().is_none()));
            if users.len() > MAX_USERS {
                break;
            }
            near.extend(users);
        }
        let is_plain = |node: &Node| !project.heading(*node).has_markup;
        for level in 0..MAX_LEVELS {
            let used = near.iter().flat_map(|&node| edges.uses(node));
            near.extend(Vec::from_iter(used.filter(|used| is_in_frame && level == 0 || is_plain(used))));
        }
        near.retain(|node| is_in_frame || is_plain(node));
        near.extend(of_navigation(model, holder).iter());
        near
    })
}
