//! What a spec finds on the page shows which screen it is on.

use std::collections::{BTreeMap, BTreeSet};

use super::{State, Walk};
use crate::eval::{Drive, SoughtKind};
use crate::graph::routes::RouteId;
use crate::pattern::{HOLE, shown};
use crate::reach::owners::{Firmness, SoughtId};
use crate::reach::{Arrival, Means, Owner};

/// Weak evidence that fits more screens than this is taken for data, not for a sign of where the spec is.
const MAX_WEAK_SCREENS: usize = 2;

impl Walk<'_> {
    /// The screens and layouts that hold the firmest owners of something, and how firm those are.
    pub(super) fn homes(&self, sought: SoughtId) -> (BTreeSet<RouteId>, Firmness) {
        let owners = &self.index.owners[sought];
        let is_shown = |route: &RouteId| {
            self.is_ours(&self.graph.routes.all[*route]) && !self.graph.routes.all[*route].is_backend()
        };
        let routes_of =
            |owner: &Owner| self.contents.routes_of.get(&owner.node).into_iter().flatten().copied().filter(is_shown);
        let placed = owners
            .iter()
            .filter(|owner| routes_of(owner).next().is_some() || self.contents.in_shell.contains(&owner.node));
        let firmest = placed.map(|owner| owner.firmness).max().unwrap_or(Firmness::PartOfString);
        (
            owners.iter().filter(|owner| owner.firmness >= firmest.min(Firmness::String)).flat_map(routes_of).collect(),
            firmest,
        )
    }

    /// Whether it is now known where the spec finds this. If only a new screen explains it, the spec reaches that one.
    pub(super) fn settle(&self, state: &mut State, drive: &Drive, sought: SoughtId, is_last_round: bool) -> bool {
        let (homes, firmest) = state.homes[&sought].clone();
        let is_at_hand = |owner: &Owner| {
            let is_on_screen = self
                .contents
                .routes_of
                .get(&owner.node)
                .is_some_and(|routes| routes.iter().any(|route| state.sure.contains(route)));
            is_on_screen && owner.firmness >= firmest.min(Firmness::Part)
                || self.contents.in_shell.contains(&owner.node) && owner.firmness >= firmest
        };
        if self.index.owners[sought].iter().any(is_at_hand) {
            return true;
        }
        let through = |ways: &BTreeMap<RouteId, Vec<RouteId>>| {
            homes.iter().filter_map(|home| ways.get(home)).flatten().copied().collect::<BTreeSet<_>>()
        };
        let is_firm = firmest >= Firmness::String || drive.sought.kind != SoughtKind::Text;
        // Part of a longer text may be anything, data included. It counts only on a screen that is near.
        let is_last_round = is_last_round && (is_firm || drive.sought.pattern.contains(' '));
        let mut reached = [through(&state.redirected), through(&state.linked)]
            .into_iter()
            .find(|routes| !routes.is_empty())
            .unwrap_or_default();
        if reached.is_empty() && (is_last_round || is_firm && homes.len() == 1) {
            reached = homes;
        }
        if !is_firm && reached.len() > MAX_WEAK_SCREENS {
            return false;
        }
        let value = shown(drive.sought.pattern.trim_matches(HOLE));
        for &route in &reached {
            let arrival = Arrival { means: Means::Evidence, value: value.clone(), at: drive.at };
            if reached.len() <= MAX_WEAK_SCREENS && is_firm {
                self.arrive(state, route, arrival)
            } else {
                self.pass_by(state, route, arrival, 0)
            }
        }
        !reached.is_empty()
    }
}
