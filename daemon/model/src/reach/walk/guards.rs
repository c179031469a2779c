//! Middleware, whose redirects and rewrites count for the specs that go where it applies.

use base::pattern::{HOLE_STR, has_hole};
use facts::url::{Segment, Url, score};
use facts::{At, Method, Purpose};

use super::{Onward, Walk};
use crate::graph::routes::RouteId;
use crate::reach::contents::Guard;
use crate::reach::exits::{Exit, ExitKind};
use crate::reach::{Means, Why};

impl Walk<'_> {
    pub(super) fn meet_guards(&mut self, at: At) {
        let (met, unmet) =
            std::mem::take(&mut self.guards).into_iter().partition::<Vec<_>, _>(|guard| self.meets(guard));
        self.guards = unmet;
        for (guard, exit) in met.iter().flat_map(|guard| guard.exits.iter().map(move |exit| (guard, exit))) {
            if exit.kind == ExitKind::Rewrite {
                self.doubt_below_a_prefix(exit, at);
            }
            match exit.kind {
                // Without a lookup, the parameter comes from the host or a cookie, which any visit has.
                ExitKind::Rewrite if guard.looks_urls_up && leads_to_a_record(exit) => self.rewrites.push(exit),
                ExitKind::Redirect | ExitKind::Rewrite => self.take(exit, None, at, Onward::Follow),
                ExitKind::Navigation if !exit.is_labelled => self.take(exit, None, at, Onward::Follow),
                _ => {}
            }
        }
        if !self.rewrites.is_empty() && (self.goes_by_data || self.is_on_a_record()) {
            for exit in self.rewrites.clone() {
                self.take(exit, None, at, Onward::Follow);
            }
        }
    }

    /// `/admin${path}` serves each visit from below that prefix, though the path may have a screen of its own.
    fn doubt_below_a_prefix(&mut self, rewrite: &Exit, at: At) {
        let fixed = rewrite.target.strip_suffix(HOLE_STR).filter(|fixed| !has_hole(fixed) && !fixed.ends_with('/'));
        let Some(prefix) = fixed.and_then(Url::parse).filter(Url::has_name) else { return };
        let visits = self.trace.urls.iter().filter(|url| url.purpose == Purpose::Visit);
        for url in visits.filter_map(|visit| Url::parse(&visit.pattern)) {
            let found = self.model.graph.routes.find(&url.below(&prefix.segments), Method::Get, &|it| self.is_ours(it));
            // The hole may as well be a query, so a parameter that takes the whole path does not count.
            let goes_on = |route: &RouteId| {
                route.segments.iter().skip(prefix.segments.len()).any(|segment| matches!(segment, Segment::Literal(_)))
            };
            for route in found.routes.into_iter().filter(goes_on) {
                self.doubt(route, at, Why::MayBeSentOn);
            }
        }
    }

    fn is_on_a_record(&self) -> bool {
        // To be seen on a page by its own name is not to have asked for a URL that must be looked up.
        let is_asked = |route: &RouteId, means| means <= Means::Visit || means == Means::Link || !route.has_name();
        self.arrivals.iter().any(|(route, arrival)| {
            self.sure.contains(*route) && route.has_parameter() && is_asked(route, arrival.means)
        })
    }

    fn meets(&self, guard: &Guard) -> bool {
        if guard.matchers.is_empty() {
            return true;
        }
        let fits = |url: &[String]| guard.matchers.iter().any(|matcher| score(matcher, url, true).is_some());
        let mut visits = self.trace.urls.iter().filter(|url| url.purpose == Purpose::Visit);
        visits.any(|visit| Url::parse(&visit.pattern).is_none_or(|url| fits(&url.segments)))
            || self.arrivals.keys().any(|&route| fits(&as_url(route, true)) || fits(&as_url(route, false)))
    }
}

fn leads_to_a_record(exit: &Exit) -> bool {
    let routes = exit.fixed_destinations();
    has_hole(&exit.target) && !routes.is_empty() && routes.iter().all(|route| route.has_parameter())
}

fn as_url(route: RouteId, with_optional: bool) -> Vec<String> {
    let text = |segment: &Segment| match segment {
        Segment::Literal(name) => Some(name.to_string()),
        Segment::Optional(_) | Segment::Locale(_) if !with_optional => None,
        _ => Some(HOLE_STR.to_owned()),
    };
    route.segments.iter().filter_map(text).collect()
}
