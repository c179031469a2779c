//! The routes that test code names by URL.

use std::sync::Arc;

use base::repo_path::extension;
use facts::url::Url;
use facts::{Method, Purpose, UrlUse};

use super::Walk;
use crate::graph::routes::{Route, RouteKind};
use crate::reach::{Arrival, Blindness, Cause, Means};

impl Walk<'_> {
    pub(super) fn follow_url(&mut self, used: &UrlUse) {
        let (method, means) = match used.purpose {
            Purpose::Visit => (Method::Get, Means::Visit),
            Purpose::Expect | Purpose::Mention => (Method::Any, Means::Mention),
            Purpose::Request(method) | Purpose::Intercept(method) => (method, Means::Request),
        };
        let is_request = matches!(used.purpose, Purpose::Request(_));
        let blind = |walk: &mut Self, what: String| walk.blindness.push(Blindness { at: used.at, what, is_request });
        let url = match Url::parse(&used.pattern) {
            _ if ["about:", "data:", "file:", "blob:"].iter().any(|scheme| used.pattern.starts_with(scheme)) => return,
            Some(url) if url.has_name() || url.segments.is_empty() && (means != Means::Request || is_request) => url,
            _ if used.purpose == Purpose::Visit => {
                return blind(self, "visits a URL that is computed at run time".into());
            }
            _ if is_request => return blind(self, "requests a URL that is computed at run time".into()),
            _ => return,
        };
        // Only a server's own pages answer a request; a client's router never sees one.
        let answers = |route: &Route| {
            self.is_ours(route) && (means != Means::Request || route.is_backend() || !route.is_in_table)
        };
        let found = self.model.graph.routes.find(&url, method, &answers);
        let is_foreign = url.is_foreign(&self.own_hosts);
        let mut routes = found.routes;
        if is_foreign && !(found.is_exact && (used.purpose != Purpose::Mention || url.has_name())) {
            return;
        }
        // A catch-all answers what is surely sent to this app, and that nothing else may answer.
        let is_sent_here = used.purpose == Purpose::Expect || is_request && url.is_rooted && url.host.is_none();
        if !found.is_exact
            && used.purpose != Purpose::Visit
            && (!is_sent_here || routes.iter().any(|route| route.has_name()))
        {
            routes.retain(|route| route.has_name());
        }
        // A section with no page of its own sends its visitors on to one of the pages in it.
        let below = if used.purpose == Purpose::Visit && !found.is_exact {
            self.model.graph.routes.below(&url, |route| route.kind == RouteKind::Screen)
        } else {
            Vec::new()
        };
        let shown: Arc<str> = url.to_string().into();
        let arrival = |means: Means| Arrival { means, cause: Cause::Url(shown.clone()), at: used.at };
        for &route in &below {
            if self.is_ours(&route) {
                self.pass_by(route, arrival(Means::Redirect), 0);
            }
        }
        if routes.is_empty()
            && below.is_empty()
            && used.purpose == Purpose::Visit
            && !self.is_served_file(&url)
            && !self.is_bare_shell(&url)
        {
            blind(self, format!("visits {url}, which no known route serves"));
        }
        for route in routes {
            let arrival = arrival(means);
            match means {
                Means::Request => self.record(route, arrival),
                _ if found.is_exact || route.has_name() => self.arrive(route, arrival),
                _ => self.pass_by(route, arrival, 0),
            }
        }
    }

    fn is_served_file(&self, url: &Url) -> bool {
        url.segments.last().is_some_and(|name| !matches!(extension(name), "" | "html" | "php" | "aspx"))
    }

    /// A single-page app may show only its shell at the root.
    fn is_bare_shell(&self, url: &Url) -> bool {
        url.segments.is_empty() && self.model.graph.routes.ids().iter().all(|route| route.is_in_table)
    }
}
