//! The routes that test code names by URL.

use std::sync::Arc;

use base::pattern::HOLE;
use base::repo_path::extension;
use facts::url::Url;
use facts::{At, Method, Purpose, UrlUse};

use super::landings::Stray;
use super::{Onward, Walk};
use crate::graph::routes::{Found, Route, RouteId, RouteKind};
use crate::reach::{Arrival, Blindness, Cause, Means};

const OTHER_SCHEMES: &[&str] = &["about:", "data:", "file:", "blob:", "chrome-extension:"];
/// In lower case and without separators: what a URL says that is meant to find nothing.
const MISSING_NAMES: &[&str] =
    &["404", "notfound", "notexist", "nonexist", "nosuch", "doesntexist", "nowhere", "missingpage", "unknownpage"];

impl<'a> Walk<'a> {
    pub(super) fn follow_url(&mut self, used: &'a UrlUse) {
        if OTHER_SCHEMES.iter().any(|scheme| used.pattern.starts_with(scheme)) {
            return;
        }
        let is_request = matches!(used.purpose, Purpose::Request(_));
        let is_telling = |url: &Url| match used.purpose {
            _ if url.has_name() => true,
            Purpose::Intercept(_) => false,
            // A bare origin is a base URL. A bare slash says something only where no visit does.
            Purpose::Mention if url.host.is_some() || self.has_visits() => false,
            Purpose::Visit if !url.segments.is_empty() => has_only_parameters(&used.pattern),
            _ => url.segments.is_empty(),
        };
        match Url::parse(&used.pattern).filter(is_telling) {
            Some(url) => self.follow_known_url(used, url),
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
        if used.purpose == Purpose::Visit {
            self.follow_carried_paths(&used.pattern, used.at);
        }
    }

    fn has_visits(&self) -> bool {
        self.trace.urls.iter().any(|url| url.purpose == Purpose::Visit)
    }

    fn follow_known_url(&mut self, used: &'a UrlUse, url: Url) {
        let (method, means) = match used.purpose {
            // A page's forms are sent to its own URL.
            Purpose::Visit if self.clicks => (Method::Any, Means::Visit),
            Purpose::Visit => (Method::Get, Means::Visit),
            Purpose::Expect | Purpose::Mention => (Method::Any, Means::Mention),
            Purpose::Request(method) | Purpose::Intercept(method) => (method, Means::Request),
        };
        let (is_visit, is_request) = (used.purpose == Purpose::Visit, matches!(used.purpose, Purpose::Request(_)));
        let Found { mut routes, is_exact } = self.find(&url, method, means, is_visit || is_request);
        if url.is_foreign(&self.own_hosts) && !(is_exact && (used.purpose != Purpose::Mention || url.has_name())) {
            return;
        }
        let all = &self.model.graph.routes;
        if is_request && routes.iter().all(|route| route.is_catch_all()) {
            let unmounted = all.unmounted(&self.model.project, &url, method).into_iter();
            for route in unmounted.filter(|route| self.is_ours(route)).collect::<Vec<_>>() {
                self.record(route, Arrival { means, cause: Cause::Url(url.to_string().into()), at: used.at });
            }
        }
        // A catch-all answers what is surely sent to this app, and that nothing else may answer.
        let is_sent_here = used.purpose == Purpose::Expect || is_request && url.is_rooted && url.host.is_none();
        if !is_exact && !is_visit && (!is_sent_here || routes.iter().any(|route| route.has_name())) {
            routes.retain(|route| route.has_name());
        }
        // A section with no page of its own sends its visitors on to one of the pages in it.
        let below =
            if is_visit && !is_exact { all.below(&url, |route| route.kind == RouteKind::Screen) } else { Vec::new() };
        let shown: Arc<str> = url.to_string().into();
        let arrival = |means: Means| Arrival { means, cause: Cause::Url(shown.clone()), at: used.at };
        for &route in &below {
            if self.is_ours(&route) {
                self.pass_by(route, arrival(Means::Redirect), Onward::Follow);
            }
        }
        for &route in &routes {
            match means {
                Means::Request => self.record(route, arrival(means)),
                // A URL that is on show was not left by the redirect of a form's handler.
                _ if used.purpose == Purpose::Expect && only_takes_forms(route) => self.record(route, arrival(means)),
                _ if is_exact && !route.is_catch_all() || route.has_name() => self.arrive(route, arrival(means)),
                _ => self.pass_by(route, arrival(means), Onward::Follow),
            }
        }
        if is_visit
            && below.is_empty()
            && let Some(why) = self.why_stray(used, &url, &routes, is_exact)
        {
            self.strays.push(Stray { visit: used, url: Some(url), why });
        }
    }

    /// `is_sent` says that the runner resolves the URL against its base URL.
    fn find(&self, url: &Url, method: Method, means: Means, is_sent: bool) -> Found {
        let answers = |route: &Route| self.is_ours(route) && (means != Means::Request || route.answers_requests);
        let routes = &self.model.graph.routes;
        let mut found = routes.find(url, method, &answers);
        if is_sent && url.host.is_none() && (self.keeps_base_path || !url.is_rooted) {
            for base in self.base_urls.iter().filter(|base| base.has_name()) {
                let below_base = routes.find(&url.below(&base.segments), method, &answers);
                if below_base.is_exact {
                    found.routes.retain(|route| found.is_exact || !route.is_catch_all());
                    found.routes.extend(below_base.routes);
                    found.is_exact = true;
                }
            }
        }
        found
    }

    /// The app may send the visitor on to a path in the query.
    fn follow_carried_paths(&mut self, pattern: &str, at: At) {
        for url in Url::carried_paths(pattern).filter_map(|path| Url::parse(&path)) {
            let found = self.find(&url, Method::Get, Means::Mention, false);
            for route in found.routes.into_iter().filter(|route| !route.is_catch_all()) {
                let arrival = Arrival { means: Means::Mention, cause: Cause::Url(url.to_string().into()), at };
                self.pass_by(route, arrival, Onward::Follow);
            }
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
            && self.reach.guards.value().is_empty();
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

/// Whether each hole after the origin is known to be one parameter, as in `/:id`.
fn has_only_parameters(pattern: &str) -> bool {
    let path = pattern.split('?').next().unwrap_or(pattern).trim_start_matches(HOLE);
    path.split('/').all(|segment| segment.starts_with(':') || !segment.contains(HOLE))
}

fn only_takes_forms(route: RouteId) -> bool {
    matches!(route.kind, RouteKind::Endpoint(method) if !method.allows(Method::Get))
}
