//! The specs that run app code which requests a computed URL, and so may reach any endpoint.

use std::collections::BTreeSet;
use std::sync::Arc;

use facts::{At, FileId, Method};
use model::Model;
use model::graph::Standing;
use model::graph::routes::RouteKind;

use crate::policy;

pub const WHY: &str = "requests a URL that is computed at run time";

pub struct ComputedRequest {
    pub at: At,
    pub method: Method,
    /// Sorted.
    pub specs: Vec<FileId>,
    /// False where it would run so much for every change to an endpoint that it is only reported.
    pub selects: bool,
}

pub fn computed(model: &Model) -> Arc<Vec<ComputedRequest>> {
    let Model { project, graph, suites, reach, .. } = model;
    project.notes.recall("computed requests", || {
        let mut found = Vec::new();
        for request in reach.requests.open(model) {
            let mut specs = BTreeSet::new();
            for &holder in &request.holders {
                // A server cannot call itself by a path alone, and so names another's address.
                let screens = graph.routes.at(project, holder).flat_map(|route| graph.routes.family(route));
                for screen in screens.filter(|route| route.kind == RouteKind::Screen) {
                    let guessed = reach.doubters(screen).iter().filter(|(_, doubt)| doubt.is_assumed);
                    let visitors = reach.visitors(screen).iter().map(|visit| visit.footprint);
                    let footprints = visitors.chain(guessed.map(|&(footprint, _)| footprint));
                    specs.extend(footprints.flat_map(|footprint| &suites.footprints[footprint]));
                }
                let is_in_every_page = graph.routes.at(project, holder).next().is_none()
                    && matches!(graph.standing(holder.file), Standing::Shell(_))
                    && !graph.is_guard(holder.file)
                    && !project.is_build_config(holder.file);
                if is_in_every_page {
                    specs.extend(suites.spec_files());
                }
            }
            if !specs.is_empty() {
                let selects = policy::is_affordable_doubt(specs.len(), suites.spec_files().len());
                found.push(ComputedRequest {
                    at: request.at,
                    method: request.method,
                    specs: Vec::from_iter(specs),
                    selects,
                });
            }
        }
        found
    })
}
