//! Which specs reach a route: by themselves, or for an endpoint through the screens that call it.

use std::collections::{BTreeMap, BTreeSet};

use e2e_impactd_proto::terms::Place;
use model::graph::routes::RouteId;
use model::{FootprintId, Model, SpecId};
use rayon::prelude::*;

use super::climb::Climb;
use crate::config::Config;

/// Every screen and endpoint of the apps under test, sorted, with its specs.
pub fn places(model: &Model) -> Vec<(Place, Vec<SpecId>)> {
    let routes: Vec<_> = model.places().collect();
    let visited: Vec<_> = routes.into_par_iter().map(|(place, route)| (place, visitors(model, route))).collect();
    let mut places: BTreeMap<Place, BTreeSet<SpecId>> = BTreeMap::new();
    for (place, visitors) in visited {
        let files = visitors.into_iter().flat_map(|footprint| &model.suites.footprints[footprint]);
        places.entry(place).or_default().extend(files.filter_map(|&file| model.suites.spec_id(file)));
    }
    places.into_iter().map(|(place, specs)| (place, specs.into_iter().collect())).collect()
}

pub(super) fn is_covered(model: &Model, route: RouteId) -> bool {
    let is_visited = |route: RouteId| !model.reach.visitors(route).is_empty();
    let is_called_from_a_visit = || {
        let config = Config::default();
        let seen = model.scope.callers(route).iter().filter(|caller| !caller.is_a_guess);
        let mut climb = Climb::start(model, &Vec::from_iter(seen.map(|caller| caller.node)));
        let mut checked = 0;
        while climb.step(model, &config) {
            let mut ends = climb.routes[checked..].iter().flat_map(|&(end, _)| model.graph.routes.family(end));
            if ends.any(is_visited) || climb.is_everywhere() && model.reach.has_visitors() {
                return true;
            }
            checked = climb.routes.len();
        }
        false
    };
    is_visited(route) || *model.project.notes.recall(("covered", route), is_called_from_a_visit)
}

fn visitors(model: &Model, route: RouteId) -> BTreeSet<FootprintId> {
    let callers = Vec::from_iter(model.scope.callers(route).iter().map(|caller| caller.node));
    let climb = Climb::new(model, &Config::default(), &callers);
    if climb.is_everywhere() {
        let walks = model.reach.walks.all().into_iter();
        return walks.filter(|(_, walked)| !walked.arrivals.is_empty()).map(|(footprint, _)| footprint).collect();
    }
    let ends: BTreeSet<_> =
        climb.routes.iter().flat_map(|&(end, _)| model.graph.routes.family(end)).chain([route]).collect();
    ends.into_iter().flat_map(|end| model.reach.visitors(end)).map(|visit| visit.footprint).collect()
}
