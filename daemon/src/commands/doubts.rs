//! For `doctor`: the doubts that run most specs which may not be needed.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use e2e_impactd_proto::doctor::{Problem, ProblemKind};
use e2e_impactd_proto::wording::count;
use facts::{At, FileId};
use impact::requests;
use model::Model;
use model::graph::routes::{RouteId, RouteKind};
use model::reach::Why;

const DOUBTS_LISTED: usize = 10;
const VISIT: &str =
    "write the URL's path as a literal or a template, or assert the URL or a test id right after the visit";
const REQUEST: &str = "write the fixed start of the URL's path where it is requested, or in each caller";
const CLICK: &str = "assert the URL right after the click, or find the link by a test id or by literal text";
const EVIDENCE: &str =
    "assert the URL of the screen that the spec is on, or look for a test id that only that screen has";
const VIEW: &str = "`e2e-impactd record` shows which routes the spec really reaches";
const NAVIGATION: &str = "none is needed if the click leads there; else move the navigation out of the shared code";

/// The specs that a doubt concerns, and the screens and endpoints for whose changes it does.
#[derive(Default)]
struct Cost {
    specs: BTreeSet<FileId>,
    places: BTreeSet<RouteId>,
}

pub fn costliest(model: &Model) -> Vec<Problem> {
    let all: Vec<_> = model.places().map(|(_, route)| route).collect();
    let endpoints: Vec<_> = all.iter().copied().filter(|route| matches!(route.kind, RouteKind::Endpoint(_))).collect();
    let mut costs: BTreeMap<(At, String, &str), Cost> = BTreeMap::new();
    let mut add = |at: At, why: String, cure: &'static str, specs: &[FileId], places: &[RouteId]| {
        let cost = costs.entry((at, why, cure)).or_default();
        cost.specs.extend(specs);
        cost.places.extend(places);
    };
    for (footprint, walked) in model.reach.walks.all() {
        let specs = &model.suites.footprints[footprint];
        for blindness in &walked.blindness {
            let (cure, places) = if blindness.is_request { (REQUEST, &endpoints) } else { (VISIT, &all) };
            add(blindness.at, blindness.what.clone(), cure, specs, places);
        }
        for (&route, doubt) in &walked.doubts {
            add(doubt.at, doubt.why.to_string(), cure(doubt.why), specs, &[route]);
        }
    }
    for request in requests::computed(model).iter() {
        let note = if request.selects { "" } else { ", which answers name and do not select by" };
        add(request.at, format!("{}{note}", requests::WHY), REQUEST, &request.specs, &endpoints);
    }
    let mut ranked: Vec<_> = costs.into_iter().filter(|(_, cost)| !cost.places.is_empty()).collect();
    ranked.sort_by_key(|(_, cost)| Reverse(cost.specs.len() * cost.places.len()));
    ranked.truncate(DOUBTS_LISTED);
    // Those with one cure stand together, where the costliest of them does.
    let cures: Vec<_> = ranked.iter().map(|((.., cure), _)| *cure).collect();
    ranked.sort_by_key(|((.., cure), _)| cures.iter().position(|other| other == cure));
    let problem = |((at, why, cure), cost): ((At, String, &str), Cost)| {
        let (specs, places) = (count(cost.specs.len(), "spec"), count(cost.places.len(), "route"));
        Problem {
            at: Some(at.to_string()),
            ..Problem::new(ProblemKind::Doubt, format!("{why}: {specs} in doubt for {places}"), cure)
        }
    };
    ranked.into_iter().map(problem).collect()
}

fn cure(why: Why) -> &'static str {
    match why {
        Why::Finds(_) => EVIDENCE,
        Why::Guessed
        | Why::ClicksUnowned(_)
        | Why::ClicksComputedLink
        | Why::ClicksLinkToData(_)
        | Why::PressesNameless
        | Why::PressesHotkey => CLICK,
        Why::MayNavigate(_) | Why::FillsIn(_) => NAVIGATION,
        Why::UnknownVisit | Why::MayBeSentOn | Why::MayBeForwarded | Why::MayBeForwardedBelow => VISIT,
        Why::ClicksInAView => VIEW,
    }
}
