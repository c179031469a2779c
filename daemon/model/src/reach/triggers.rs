//! For each navigation, the owners and buttons on which a click may set it off.

use facts::{FileId, Node, Role, Use};
use rustc_hash::FxHashSet;

use super::exits::ExitKind;
use super::{Reach, sources};
use crate::Model;

/// How many uses below a clicked component, or its parent, a navigation is taken. A deeper one is in doubt.
const NAVIGATION_DEPTH: usize = 2;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Trigger {
    pub owner: Node,
    pub distance: Distance,
    /// The declaration that navigates.
    pub navigation: Node,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Distance {
    /// In the code around the owner: a form's handler, or the hook that it calls.
    Near,
    /// In a helper that the owner calls at any depth.
    Behind,
}

/// Of the navigations in a file. Sorted.
pub fn triggers_of(model: &Model, reach: &Reach, file: FileId) -> Vec<Trigger> {
    let navigations = reach.exits[file].iter().filter(|exit| exit.kind == ExitKind::Navigation);
    let mut navigations: Vec<_> = navigations.map(|exit| exit.node).collect();
    navigations.dedup();
    let is_owner = |node: &Node| {
        reach.owned.items(node.file).binary_search_by_key(&node.decl, |owned| owned.decl).is_ok()
            || model.project.heading(*node).button_fillings.is_some()
    };
    let mut triggers = Vec::new();
    for navigation in navigations {
        for (distance, nodes) in
            [(Distance::Near, near(model, navigation)), (Distance::Behind, behind(model, navigation))]
        {
            triggers.extend(nodes.into_iter().filter(is_owner).map(|owner| Trigger { owner, distance, navigation }));
        }
    }
    triggers.sort_unstable();
    triggers
}

/// The code that is a few uses above a navigation, and all that such code uses, as a form uses its button.
fn near(model: &Model, navigation: Node) -> FxHashSet<Node> {
    let (project, edges) = (&model.project, &model.graph.edges);
    let class = |node: Node| match project.heading(node).role {
        Role::Member(decl) => Some(Node { decl, ..node }),
        _ => None,
    };
    let (mut above, mut level) = (FxHashSet::from_iter([navigation]), vec![navigation]);
    for _ in 0..NAVIGATION_DEPTH {
        // Another component's navigations wait for a click of their own.
        let helpers = level.into_iter().filter(|&node| !project.heading(node).has_markup);
        let users = helpers.flat_map(|node| edges.users(project, node).chain(class(node)));
        level = users.filter(|&user| above.insert(user)).collect();
    }
    above
        .iter()
        .flat_map(|&node| edges.uses(node).chain([node]))
        .chain(sources::other_half(model, navigation))
        .collect()
}

/// The code that calls a helper, reads a provider's context or sends what a listener waits for, up to the first
/// components; and a component's grandchildren, to which it may hand a handler down.
fn behind(model: &Model, navigation: Node) -> FxHashSet<Node> {
    let (project, edges) = (&model.project, &model.graph.edges);
    let is_a_context = |&node: &Node| {
        let makes_one = |used: &Use| matches!(used, Use::Name(name) if name.ends_with("createContext"));
        node.file == navigation.file && project.decl(node).uses.iter().any(makes_one)
    };
    let mut pending = Vec::from_iter(edges.uses(navigation).filter(is_a_context).chain([navigation]));
    let grandchildren = edges.uses(navigation).flat_map(|child| edges.uses(child));
    let mut found = FxHashSet::from_iter(grandchildren.filter(|&used| project.heading(used).has_markup));
    let mut senders = FxHashSet::default();
    while let Some(node) = pending.pop() {
        let heading = project.heading(node);
        if !heading.has_markup && !matches!(heading.role, Role::Entry(_)) {
            pending.extend(edges.users(project, node).filter(|&user| found.insert(user)));
        }
        if !heading.has_markup || node == navigation {
            pending.extend(project.senders_to(node).filter(|&sender| senders.insert(sender)));
        }
    }
    // The button may be in a sender's template, or in the component to which it maps the action.
    found.extend(senders.into_iter().flat_map(|sender| near(model, sender)));
    found
}
