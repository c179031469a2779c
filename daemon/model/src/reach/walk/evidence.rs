//! What a spec finds on the page shows which screen it is on.

use facts::{Drive, SoughtId, SoughtKind};

use super::Walk;
use crate::graph::routes::RouteId;
use crate::reach::owners::Firmness;
use crate::reach::{Arrival, Cause, Means};

/// Weak evidence that fits more screens than this is taken for data, not for a sign of where the spec is.
const MAX_WEAK_SCREENS: usize = 2;

/// Where something sought is shown.
pub struct Whereabouts {
    /// The screens and layouts that hold its firmest owners.
    pub homes: Vec<RouteId>,
    firmest: Firmness,
    is_in_shell: bool,
}

impl Walk<'_> {
    pub(super) fn whereabouts(&self, sought: SoughtId) -> Whereabouts {
        let shown = &self.shell.shown;
        let in_shell = shown.binary_search_by_key(&sought, |(shown, _)| *shown).ok().map(|at| shown[at].1);
        let on_screens =
            self.reach.homes.items(sought).iter().filter(|(route, _)| !route.is_backend() && self.is_ours(route));
        let firmest =
            on_screens.clone().map(|(_, firmness)| *firmness).chain(in_shell).max().unwrap_or(Firmness::PartOfString);
        let homes = on_screens.filter(|(_, firmness)| *firmness >= firmest.min(Firmness::String));
        Whereabouts { homes: homes.map(|(route, _)| *route).collect(), firmest, is_in_shell: in_shell == Some(firmest) }
    }

    /// Whether it is now known where the spec finds this. If only a new screen explains it, the spec reaches that one.
    pub(super) fn settle(&mut self, drive: &Drive, whereabouts: &Whereabouts, is_last_round: bool) -> bool {
        let Whereabouts { homes, firmest, is_in_shell } = whereabouts;
        let is_at_hand = |&(route, firmness): &(RouteId, Firmness)| {
            self.sure.contains(route) && firmness >= Firmness::Part.min(*firmest)
        };
        if *is_in_shell || self.reach.homes.items(drive.sought).iter().any(is_at_hand) {
            return true;
        }
        let is_firm = *firmest >= Firmness::String || drive.sought.kind != SoughtKind::Text;
        // Part of a longer text may be anything, data included. It counts only on a screen that is near.
        let is_last_round = is_last_round && (is_firm || drive.sought.pattern.contains(' '));
        let near = [&self.redirected, &self.linked]
            .into_iter()
            .map(|near| near.showing(homes))
            .find(|routes| !routes.is_empty());
        let reached = match near {
            Some(routes) => routes,
            None if is_last_round || is_firm && homes.len() == 1 => homes.clone(),
            None => return false,
        };
        if !is_firm && reached.len() > MAX_WEAK_SCREENS {
            return false;
        }
        for &route in &reached {
            let arrival = Arrival { means: Means::Evidence, cause: Cause::Sought(drive.sought), at: drive.at };
            if reached.len() <= MAX_WEAK_SCREENS && is_firm {
                self.arrive(route, arrival)
            } else {
                self.pass_by(route, arrival, 0)
            }
        }
        !reached.is_empty()
    }
}
