//! The routes that test code names by URL.

use super::{State, Walk};
use crate::eval::{Purpose, UrlUse};
use crate::extract::facts::Method;
use crate::graph::routes::{Route, RouteId, RouteKind};
use crate::graph::url::Url;
use crate::reach::{Arrival, Blindness, Means};
use crate::repo_path::extension;

impl Walk<'_> {
    pub(super) fn follow_url(&self, state: &mut State, used: &UrlUse) {
        let (method, means) = match used.purpose {
            Purpose::Visit => (Method::Get, Means::Visit),
            Purpose::Expect | Purpose::Mention => (Method::Any, Means::Mention),
            Purpose::Request(method) | Purpose::Intercept(method) => (method, Means::Request),
        };
        let is_request = matches!(used.purpose, Purpose::Request(_));
        let blind = |state: &mut State, what: String| state.blindness.push(Blindness { at: used.at, what, is_request });
        let url = match Url::parse(&used.pattern) {
            _ if ["about:", "data:", "file:", "blob:"].iter().any(|scheme| used.pattern.starts_with(scheme)) => return,
            Some(url) if url.has_name() || url.segments.is_empty() && (means != Means::Request || is_request) => url,
            _ if used.purpose == Purpose::Visit => {
                return blind(state, "visits a URL that is computed at run time".into());
            }
            _ if is_request => return blind(state, "requests a URL that is computed at run time".into()),
            _ => return,
        };
        // Only a server's own pages answer a request; a client's router never sees one.
        let answers = |route: &Route| {
            self.is_ours(route) && (means != Means::Request || route.is_backend() || route.entry.is_none())
        };
        let found = self.graph.lookup.find(&self.graph.routes, &url, method, &answers);
        let is_foreign = url.is_foreign(self.own_hosts);
        let mut routes = found.routes;
        if is_foreign && !(found.is_exact && (used.purpose != Purpose::Mention || url.has_name())) {
            return;
        }
        // A catch-all answers what is surely sent to this app, and that nothing else may answer.
        let has_name = |route: &RouteId| self.graph.routes.all[*route].has_name();
        let is_sent_here = used.purpose == Purpose::Expect || is_request && url.is_rooted && url.host.is_none();
        if !found.is_exact && used.purpose != Purpose::Visit && (!is_sent_here || routes.iter().any(has_name)) {
            routes.retain(has_name);
        }
        // A section with no page of its own sends its visitors on to one of the pages in it.
        let below = if used.purpose == Purpose::Visit && !found.is_exact {
            self.graph.lookup.below(&self.graph.routes, &url, |route| route.kind == RouteKind::Screen)
        } else {
            Vec::new()
        };
        for &route in below.iter().filter(|&&route| self.is_ours(&self.graph.routes.all[route])) {
            self.pass_by(state, route, Arrival { means: Means::Redirect, value: url.to_string(), at: used.at }, 0);
        }
        if routes.is_empty()
            && below.is_empty()
            && used.purpose == Purpose::Visit
            && !self.is_served_file(&url)
            && !self.is_bare_shell(&url)
        {
            blind(state, format!("visits {url}, which no known route serves"));
        }
        for route in routes {
            let arrival = Arrival { means, value: url.to_string(), at: used.at };
            match means {
                Means::Request => self.record(state, route, arrival),
                _ if found.is_exact || self.graph.routes.all[route].has_name() => self.arrive(state, route, arrival),
                _ => self.pass_by(state, route, arrival, 0),
            }
        }
    }

    fn is_served_file(&self, url: &Url) -> bool {
        url.segments.last().is_some_and(|name| !matches!(extension(name), "" | "html" | "php" | "aspx"))
    }

    /// A single-page app may show only its shell at the root.
    fn is_bare_shell(&self, url: &Url) -> bool {
        url.segments.is_empty() && self.graph.routes.all.iter().all(|route| route.entry.is_some())
    }
}
