//! The routes that test code names by URL.

use std::sync::Arc;

use base::pattern::HOLE;
use base::repo_path::extension;
use facts::url::Url;
use facts::{Purpose, UrlUse};

use super::landings::Stray;
use super::{Onward, Walk};
use crate::graph::routes::{RouteId, RouteKind};
use crate::reach::addresses::{Address, Known, is_another_scheme};
use crate::reach::{Arrival, Blindness, Cause, Means};

/// In lower case and without separators: what a URL says that is meant to find nothing.
const MISSING_NAMES: &[&str] =
    &["404", "notfound", "notexist", "nonexist", "nosuch", "doesntexist", "nowhere", "missingpage", "unknownpage"];

impl<'a> Walk<'a> {
    pub(super) fn follow_url(&mut self, used: &'a UrlUse, address: &Address) {
        let is_request = matches!(used.purpose, Purpose::Request(_));
        match &address.known {
            Some(known) => self.follow_known_url(used, known),
            None if is_another_scheme(&used.pattern) => {}
            None if used.purpose == Purpose::Visit => {
                self.strays.push(Stray {
                    visit: used,
                    url: None,
                    why: "visits a URL that is computed at run time".into(),
                });
            }
            None if is_request => {
                let what = "requests a URL that is computed at run time".into();
                self.blindness.push(Blindness { at: used.at, what, is_request });
            }
            None => {}
        }
        for (url, route) in &address.carried {
            let arrival = Arrival::new(Means::Mention, Cause::Url(url.clone()), used.at);
            self.pass_by(*route, arrival, Onward::Follow);
        }
    }

    fn follow_known_url(&mut self, used: &'a UrlUse, known: &Known) {
        let Known { url, method, means, found } = known;
        let (method, means, is_exact, mut routes) = (*method, *means, found.is_exact, found.routes.clone());
        let (is_visit, is_request) = (used.purpose == Purpose::Visit, matches!(used.purpose, Purpose::Request(_)));
        if url.is_foreign(&self.own_hosts) && !(is_exact && (used.purpose != Purpose::Mention || url.has_name())) {
            return;
        }
        let all = &self.model.graph.routes;
        if is_request && routes.iter().all(|route| route.is_catch_all()) {
            let unmounted = all.unmounted(&self.model.project, url, method).into_iter();
            for route in unmounted.filter(|route| self.is_ours(route)).collect::<Vec<_>>() {
                self.record(route, Arrival::new(means, Cause::Url(url.to_string().into()), used.at));
            }
        }
        // A catch-all answers what is surely sent to this app, and that nothing else may answer.
        let is_sent_here = used.purpose == Purpose::Expect || is_request && url.is_rooted && url.host.is_none();
        if !is_exact && !is_visit && (!is_sent_here || routes.iter().any(|route| route.has_name())) {
            routes.retain(|route| route.has_name());
        }
        // A section with no page of its own sends its visitors on to one of the pages in it.
        // So may a URL that is only expected to hold the section's path be any of them.
        let is_a_start = is_visit || used.purpose == Purpose::Expect && used.pattern.ends_with(HOLE);
        let below =
            if is_a_start && !is_exact { all.below(url, |route| route.kind == RouteKind::Screen) } else { Vec::new() };
        let shown: Arc<str> = url.to_string().into();
        let arrival = |means: Means| Arrival::new(means, Cause::Url(shown.clone()), used.at);
        for &route in &below {
            if self.is_ours(&route) {
                self.pass_by(route, arrival(if is_visit { Means::Redirect } else { means }), Onward::Follow);
            }
        }
        let is_a_screens = routes.iter().any(|route| route.kind == RouteKind::Screen && !route.is_catch_all());
        for &route in &routes {
            match means {
                Means::Request => self.record(route, arrival(means)),
                // A screen at that URL accounts for it, and the forms that are posted there are known.
                _ if used.purpose == Purpose::Expect && route.only_takes_forms() && is_a_screens => {}
                // A URL that is on show was not left by the redirect of a form's handler.
                _ if used.purpose == Purpose::Expect && route.only_takes_forms() => self.record(route, arrival(means)),
                _ if is_exact && !route.is_catch_all() || route.has_name() => self.arrive(route, arrival(means)),
                _ => self.pass_by(route, arrival(means), Onward::Follow),
            }
        }
        if is_visit
            && below.is_empty()
            && let Some(why) = self.why_stray(used, url, &routes, is_exact)
        {
            self.strays.push(Stray { visit: used, url: Some(url.clone()), why });
        }
    }

    /// None if the routes that were found account for a visit.
    fn why_stray(&self, visit: &UrlUse, url: &Url, routes: &[RouteId], is_exact: bool) -> Option<String> {
        if routes.is_empty() {
            let is_served = self.is_served_file(url) || self.is_bare_shell(url);
            return (!is_served).then(|| format!("visits {url}, which no known route serves"));
        }
        if is_exact || routes.iter().any(|route| route.has_name()) {
            let only_forwards = |route: &RouteId| {
                let stage = &self.reach.stages[*route];
                stage.shows_nothing && stage.forwards_to == [None] && !(route.is_in_table && route.is_backend())
            };
            let is_open = routes.iter().any(only_forwards) && Url::carried_paths(&visit.pattern).next().is_none();
            return is_open.then(|| format!("visits {url}, which redirects to a URL that is computed at run time"));
        }
        let letters: String =
            url.to_string().to_lowercase().chars().filter(|letter| letter.is_alphanumeric()).collect();
        // Files list every route there is, unless middleware makes more.
        let is_its_page = routes.iter().any(|route| !route.is_in_table && !route.is_not_found_page)
            && self.reach.shell.value().guards.is_empty();
        let is_meant = url.segments.is_empty()
            || is_its_page
            || self.is_served_file(url)
            || MISSING_NAMES.iter().any(|name| letters.contains(name));
        (!is_meant).then(|| format!("visits {url}, which only a catch-all or not-found page serves"))
    }

    fn is_served_file(&self, url: &Url) -> bool {
        url.segments.last().is_some_and(|name| !matches!(extension(name), "" | "html" | "php" | "aspx"))
    }

    /// A single-page app may show only its shell at the root.
    fn is_bare_shell(&self, url: &Url) -> bool {
        url.segments.is_empty() && self.model.graph.routes.ids().iter().all(|route| route.is_in_table)
    }
}
