//! What a spec finds on the page shows which screen it is on.

use facts::{Drive, SoughtId, SoughtKind};

use super::{Onward, Walk};
use crate::graph::routes::{RouteId, RouteKind};
use crate::reach::owners::Firmness;
use crate::reach::{Arrival, Cause, Means, Why};

/// Weak evidence that fits more screens than this may be data, so it only puts them in doubt.
const MAX_WEAK_SCREENS: usize = 2;

/// Where something sought is shown.
pub struct Whereabouts {
    /// The screens and layouts that hold its firmest owners.
    pub homes: Vec<RouteId>,
    pub firmest: Firmness,
    pub is_in_shell: bool,
}

impl Walk<'_> {
    pub(super) fn whereabouts(&self, sought: SoughtId) -> Whereabouts {
        let shown = &self.shell.shown;
        let in_shell = shown.binary_search_by_key(&sought, |(shown, _)| *shown).ok().map(|at| shown[at].1);
        // An endpoint with markup of its own renders a page.
        let is_shown = |route: RouteId, firmness| {
            !route.is_backend()
                || matches!(route.kind, RouteKind::Endpoint(_)) && (firmness == Firmness::Whole || !self.has_screens())
        };
        let homes = self.reach.homes.items(sought);
        let is_on_a_screen = homes.iter().any(|(route, _)| !route.is_backend() && self.is_ours(route));
        let on_screens = homes.iter().filter(|&&(route, firmness)| {
            self.is_ours(&route) && if is_on_a_screen { !route.is_backend() } else { is_shown(route, firmness) }
        });
        let firmest =
            on_screens.clone().map(|(_, firmness)| *firmness).chain(in_shell).max().unwrap_or(Firmness::PartOfString);
        let homes = on_screens.filter(|(_, firmness)| *firmness >= firmest.min(Firmness::String));
        Whereabouts { homes: homes.map(|(route, _)| *route).collect(), firmest, is_in_shell: in_shell == Some(firmest) }
    }

    /// Whether it is now known where the spec finds this. If only a new screen explains it, the spec reaches that one.
    pub(super) fn settle(&mut self, drive: &Drive, whereabouts: &Whereabouts, is_last_resort: bool) -> bool {
        let Whereabouts { homes, firmest, is_in_shell } = whereabouts;
        let is_at_hand = |&(route, firmness): &(RouteId, Firmness)| {
            self.firm.contains(route) && firmness >= Firmness::Part.min(*firmest)
        };
        if *is_in_shell || self.reach.homes.items(drive.sought).iter().any(is_at_hand) {
            return true;
        }
        let is_firm = *firmest >= Firmness::String || drive.sought.kind != SoughtKind::Text;
        // Part of a longer text may be anything, data included. It counts only on a screen that is near.
        let may_be_far = is_last_resort && (is_firm || drive.sought.pattern.contains(' '));
        let near = [&self.redirected, &self.linked]
            .into_iter()
            .map(|near| near.showing(homes))
            .find(|routes| !routes.is_empty());
        let is_far = near.is_none();
        let mut reached = match near {
            Some(routes) => routes,
            None if may_be_far || is_firm && homes.len() == 1 => homes.clone(),
            None => return false,
        };
        if !is_firm && reached.len() > MAX_WEAK_SCREENS {
            return false;
        }
        let nearest = reached.len();
        // A screen that has it as part of a longer text is no less likely, unless it lies further off.
        if is_far {
            self.doubt_near(drive, &self.homes_with(drive.sought, Firmness::Part));
        } else if !reached.iter().any(|&route| self.firmly_near.contains(route)) {
            // A screen that is only guessed to be near rules no other out, but other evidence may yet.
            if !is_last_resort && homes.len() > nearest {
                return false;
            } else if is_firm {
                reached.extend(homes.iter());
            } else {
                self.doubt_owners(drive, whereabouts);
            }
        }
        let has_rivals = reached.len().min(homes.len()) > nearest;
        for (place, &route) in reached.iter().enumerate() {
            let arrival = Arrival::new(Means::Evidence, Cause::Sought(drive.sought), drive.at);
            let arrival = Arrival { has_rivals, ..arrival }.guessed_if(place >= nearest, Why::Finds(drive.sought));
            let rivals = if place < nearest { nearest } else { homes.len() };
            if rivals <= MAX_WEAK_SCREENS && is_firm {
                self.arrive(route, arrival)
            } else {
                self.pass_by(route, arrival, Onward::Follow)
            }
        }
        !reached.is_empty()
    }

    /// The spec needs something that no screen it reaches has, so it may be on any screen that does.
    pub(super) fn doubt_owners(&mut self, drive: &Drive, whereabouts: &Whereabouts) {
        // One word of a string that may never be shown is taken for data.
        let is_owned = whereabouts.firmest > Firmness::PartOfString || drive.sought.pattern.contains(' ');
        let mut drives = self.trace.drives.iter().filter(|other| other.sought == drive.sought);
        if is_owned && drives.any(|other| other.is_required) {
            for &home in &whereabouts.homes {
                self.doubt(home, drive.at, Why::Finds(drive.sought));
            }
        }
    }

    /// A string may never be shown, so it does not rule out a near screen that has the same in its markup.
    pub(super) fn doubt_markup_nearby(&mut self, drive: &Drive, whereabouts: &Whereabouts) {
        let homes = self.homes_with(drive.sought, Firmness::Whole);
        if !whereabouts.is_in_shell && !homes.iter().any(|&home| self.sure.contains(home)) {
            self.doubt_near(drive, &homes);
        }
    }

    fn homes_with(&self, sought: SoughtId, firmness: Firmness) -> Vec<RouteId> {
        self.reach.homes.items(sought).iter().filter(|(_, own)| *own == firmness).map(|&(route, _)| route).collect()
    }

    fn doubt_near(&mut self, drive: &Drive, homes: &[RouteId]) {
        for route in [&self.redirected, &self.linked].map(|near| near.showing(homes)).concat() {
            self.doubt(route, drive.at, Why::Finds(drive.sought));
        }
    }

    fn has_screens(&self) -> bool {
        self.model.graph.routes.screens().iter().any(|screen| self.is_ours(screen))
    }
}
