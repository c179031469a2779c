//! The routes that serve the URLs of test code. They depend on no screen's contents, so most saves leave them alone.

use std::sync::Arc;

use base::pattern::{HOLE, HOLE_STR};
use e2e_impactd_proto::terms::Framework;
use facts::url::{Segment, Url};
use facts::{Method, Purpose, SuiteId, UrlUse};

use super::Means;
use crate::graph::routes::{Found, Route, RouteId};
use crate::{FootprintId, Model};

const OTHER_SCHEMES: &[&str] = &["about:", "data:", "file:", "blob:", "chrome-extension:"];

#[derive(Debug, Default, PartialEq)]
pub struct Address {
    /// None where the URL tells nothing.
    pub known: Option<Known>,
    /// The app may send a visitor on to a path in the query. Each is given as it is shown.
    pub carried: Vec<(Arc<str>, RouteId)>,
}

#[derive(Debug, PartialEq)]
pub struct Known {
    pub url: Url,
    pub method: Method,
    pub means: Means,
    pub found: Arc<Found>,
}

struct Reader<'a> {
    model: &'a Model,
    suite: SuiteId,
    clicks: bool,
    has_visits: bool,
}

/// One for each of its trace's URLs, in the same order.
pub fn of(model: &Model, footprint: FootprintId) -> Vec<Address> {
    let trace = &model.suites.traces[footprint];
    let reader = Reader {
        model,
        suite: footprint.suite,
        clicks: trace.first_click().is_some(),
        has_visits: trace.urls.iter().any(|url| url.purpose == Purpose::Visit),
    };
    trace.urls.iter().map(|used| reader.address(used)).collect()
}

pub fn is_another_scheme(pattern: &str) -> bool {
    OTHER_SCHEMES.iter().any(|scheme| pattern.starts_with(scheme))
}

impl Reader<'_> {
    fn address(&self, used: &UrlUse) -> Address {
        if is_another_scheme(&used.pattern) {
            return Address::default();
        }
        let known = Url::parse(&used.pattern).filter(|url| self.is_telling(used, url)).map(|url| self.known(used, url));
        let mut carried = Vec::new();
        if used.purpose == Purpose::Visit {
            for url in Url::carried_paths(&used.pattern).filter_map(|path| Url::parse(&path)) {
                let found = self.find(&url, Method::Get, Means::Mention, false);
                let routes = found.routes.iter().filter(|route| !route.is_catch_all());
                carried.extend(routes.map(|&route| (url.to_string().into(), route)));
            }
        }
        Address { known, carried }
    }

    fn is_telling(&self, used: &UrlUse, url: &Url) -> bool {
        match used.purpose {
            _ if url.has_name() => true,
            Purpose::Intercept(_) => false,
            // A bare origin is a base URL. A bare slash says something only where no visit does.
            Purpose::Mention if url.host.is_some() || self.has_visits => false,
            Purpose::Visit if !url.segments.is_empty() => has_only_parameters(&used.pattern),
            _ => url.segments.is_empty(),
        }
    }

    fn known(&self, used: &UrlUse, url: Url) -> Known {
        let (method, means) = match used.purpose {
            // A page's forms are sent to its own URL.
            Purpose::Visit if self.clicks => (Method::Any, Means::Visit),
            Purpose::Visit => (Method::Get, Means::Visit),
            Purpose::Expect | Purpose::Mention => (Method::Any, Means::Mention),
            Purpose::Request(method) | Purpose::Intercept(method) => (method, Means::Request),
        };
        let mut found = self.find(&url, method, means, matches!(used.purpose, Purpose::Visit | Purpose::Request(_)));
        // Where URLs end in a slash, nothing may follow the `/cart/` that is looked for.
        if let (Means::Mention, [before @ .., last]) = (means, &url.segments[..])
            && last == HOLE_STR
            && !found.routes.iter().any(|route| route.has_name() && route.segments.last().is_some_and(is_open))
        {
            let shorter = self.find(&Url { segments: before.to_vec(), ..url.clone() }, method, means, false);
            if shorter.is_exact {
                found = Arc::new(Found { routes: [&found.routes[..], &shorter.routes].concat(), is_exact: true });
            }
        }
        Known { url, method, means, found }
    }

    /// `is_sent` says that the runner resolves the URL against its base URL. Specs share most URLs, through fixtures.
    fn find(&self, url: &Url, method: Method, means: Means, is_sent: bool) -> Arc<Found> {
        let Model { project, suites, graph, scope, .. } = self.model;
        let (suite, is_request) = (self.suite, means == Means::Request);
        project.notes.recall((url, method, is_request, is_sent, suite), || {
            let siblings = &scope.binding(suite).siblings;
            let answers = |route: &Route| !siblings.contains(&route.package) && (!is_request || route.answers_requests);
            let mut found = graph.routes.find(url, method, &answers);
            // A request context may have a base URL of its own.
            if is_request && found.is_exact && !url.is_rooted {
                found
                    .routes
                    .extend(graph.routes.below_an_api_root(url, method).into_iter().filter(|route| answers(route)));
            }
            // Cypress puts the whole base URL before a path that starts with a slash, and Playwright only its origin.
            if is_sent && url.host.is_none() && (suite.framework == Framework::Cypress || !url.is_rooted) {
                for base in
                    suites.setups[suite].base_urls.iter().filter_map(|url| Url::parse(url)).filter(Url::has_name)
                {
                    let below_base = graph.routes.find(&url.below(&base.segments), method, &answers);
                    if below_base.is_exact {
                        found.routes.retain(|route| found.is_exact || !route.is_catch_all());
                        found.routes.extend(below_base.routes);
                        found.is_exact = true;
                    }
                }
            }
            found
        })
    }
}

fn is_open(segment: &Segment) -> bool {
    !matches!(segment, Segment::Literal(_))
}

/// Whether each hole after the origin is known to be one parameter, as in `/:id`.
fn has_only_parameters(pattern: &str) -> bool {
    let path = pattern.split('?').next().unwrap_or(pattern).trim_start_matches(HOLE);
    path.split('/').all(|segment| segment.starts_with(':') || !segment.contains(HOLE))
}
