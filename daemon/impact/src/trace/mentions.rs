//! Code that only mentions something, such as an endpoint's path, and is itself used by everything.
//!
//! Following it would make every change to what it mentions run everything. So the answer names it as an Unknown.

use facts::symbols::without_symbols;
use facts::{Form, MarkKind, Node, ShellPart};
use model::Model;
use model::graph::Standing;

use super::climb::Climb;

/// How many users above a path something may still request it, or hand it to a library that does.
const MAX_HANDOVERS: usize = 2;

/// Whether a declaration is taken for no caller of the endpoints whose paths it holds.
pub fn is_idle(model: &Model, holder: Node) -> bool {
    *model.project.notes.recall(("idle mention", holder), || !may_request(model, holder) && floods(model, holder))
}

/// Whether a change to a declaration reaches every spec.
pub fn floods(model: &Model, node: Node) -> bool {
    let (mut climb, config) = (Climb::credulous(model, node), Default::default());
    while climb.step(model, &config) && !climb.is_everywhere() {}
    climb.is_everywhere()
}

fn may_request(model: &Model, holder: Node) -> bool {
    let (project, edges) = (&model.project, &model.graph.edges);
    let requests = |node: Node| {
        let mut marks = project.decl(node).marks.iter();
        // Code above the holder hands the path on only to a request whose URL is not all written out.
        marks.any(|mark| match mark.kind {
            MarkKind::Request(_) => {
                node == holder || facts::symbols::has_symbol(&mark.value) || base::pattern::has_hole(&mark.value)
            }
            MarkKind::Chain | MarkKind::Load => node == holder,
            _ => false,
        })
    };
    let takes_any_url = |helper: Node| {
        let mut marks = edges.uses(helper).chain([helper]).flat_map(|node| &project.decl(node).marks);
        marks.any(|mark| {
            matches!(mark.kind, MarkKind::Request(_)) && !without_symbols(&mark.value).contains(char::is_alphabetic)
        })
    };
    let is_in_browser = |node: Node| match model.graph.standing(node.file) {
        Standing::Shell(ShellPart::RootLayout | ShellPart::Startup | ShellPart::MainScript | ShellPart::IndexPage) => {
            true
        }
        _ => project.heading(node).has_markup,
    };
    // A template says what it calls. A server seldom calls itself, but it may send a visitor there.
    if project.outline(holder.file).interface.is_some() {
        let sends = || project.decl(holder).marks.iter().any(|mark| mark.kind.is_url());
        return project.nature(holder.file).form != Some(Form::Program) || sends();
    }
    let mut level = vec![holder];
    for _ in 0..=MAX_HANDOVERS {
        if level.iter().any(|&node| requests(node) || is_in_browser(node) || edges.uses(node).any(takes_any_url)) {
            return true;
        }
        level = level.iter().flat_map(|&node| edges.users(project, node)).collect();
        level.sort_unstable();
        level.dedup();
    }
    false
}
