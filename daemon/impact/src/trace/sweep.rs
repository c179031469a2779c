//! What the traces of all of a model's files share, since most of their climbs pass the same declarations.

use std::sync::OnceLock;

use base::tables::Slot;
use facts::Node;
use model::Model;
use model::graph::routes::RouteId;

use super::step::Step;

/// For one model and one configuration. It hands on no reads, so a trace that uses it must not become a note.
pub struct Sweep {
    /// By the slot of each file.
    files: Vec<Box<[Declaration]>>,
    /// By the slot of each route.
    covered: Vec<OnceLock<bool>>,
}

#[derive(Default)]
struct Declaration {
    /// For a certain climb that did not start here.
    step: OnceLock<Box<Step>>,
    is_idle: OnceLock<bool>,
}

impl Sweep {
    pub fn new(model: &Model) -> Self {
        let (project, routes) = (&model.project, model.graph.routes.ids());
        let mut files = blank(project.files());
        for &file in project.files() {
            files[file.slot()] = project.nodes(file).map(|_| Declaration::default()).collect();
        }
        Self { files, covered: blank(routes) }
    }

    pub fn step(&self, node: Node, work_out: impl FnOnce() -> Step) -> &Step {
        self.declaration(node).step.get_or_init(|| Box::new(work_out()))
    }

    pub fn is_idle(&self, node: Node, work_out: impl FnOnce() -> bool) -> bool {
        *self.declaration(node).is_idle.get_or_init(work_out)
    }

    pub fn is_covered(&self, route: RouteId, work_out: impl FnOnce() -> bool) -> bool {
        *self.covered[route.slot()].get_or_init(work_out)
    }

    fn declaration(&self, node: Node) -> &Declaration {
        &self.files[node.file.slot()][node.decl.index()]
    }
}

/// Room for a value at the slot of each key.
fn blank<T: Default>(keys: &[impl Slot]) -> Vec<T> {
    std::iter::repeat_with(T::default).take(keys.iter().map(|key| key.slot() + 1).max().unwrap_or(0)).collect()
}
