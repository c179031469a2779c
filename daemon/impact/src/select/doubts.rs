//! The doubts that an answer names and does not select by, since they would run most specs for most changes.

use e2e_impactd_proto::query::OpenDoubt;
use e2e_impactd_proto::terms::PlaceKind;
use model::graph::routes::PlaceId;

use super::Choice;
use crate::trace::requests;

pub fn left_open(choice: &Choice) -> Vec<OpenDoubt> {
    // A procedure has no URL.
    let has_url = |(place, _): &(PlaceId, bool)| place.kind == PlaceKind::Endpoint && place.route.contains('/');
    let reaching = choice.findings.impacts.iter().find(|impact| impact.places.iter().any(has_url));
    let (Some(model), Some(impact), false) = (choice.catalogue.model, reaching, choice.runs_all()) else {
        return Vec::new();
    };
    let mut doubts = Vec::new();
    for request in requests::computed(model).iter().filter(|request| !request.selects) {
        let specs = request.specs.iter().filter_map(|&file| model.suites.spec_id(file));
        let skipped = choice.paths(specs.filter(|spec| choice.catalogue.holds(*spec) && !choice.run.contains(spec)));
        if !skipped.is_empty() {
            let (at, changed) = (request.at.to_string(), impact.path.to_string());
            doubts.push(OpenDoubt { at, reason: requests::WHY.to_owned(), changed, skipped });
        }
    }
    doubts
}
