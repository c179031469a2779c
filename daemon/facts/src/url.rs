//! Route patterns in every router's spelling, URLs with holes, and how well one fits the other.

mod score;
mod segment;

use std::fmt;

use base::pattern::{HOLE, HOLE_STR, has_hole, letter_count, shown};
use percent_encoding::percent_decode_str;

pub use self::score::{Score, score};
pub use self::segment::{Segment, segments};

const SCRIPTS: &[&str] = &["hans", "hant", "latn", "cyrl", "arab"];

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Url {
    pub segments: Vec<String>,
    /// Whether it is known to start at the root of its site.
    pub is_rooted: bool,
    pub host: Option<String>,
}

impl Url {
    /// None where nothing is known of the path.
    pub fn parse(pattern: &str) -> Option<Self> {
        let (host, path) = match pattern.split_once("://").filter(|(scheme, _)| !scheme.contains(['/', '?'])) {
            Some((_, rest)) => {
                let (host, path) = rest.split_at(rest.find(['/', '?', '#']).unwrap_or(rest.len()));
                // In `http://localhost:3000${path}` the hole is the path.
                if path.is_empty() && host.ends_with(HOLE) && !host.trim_end_matches(HOLE).ends_with(':') {
                    return None;
                }
                (Some(host.split(':').next().unwrap_or(host).trim_end_matches(HOLE).to_owned()), path)
            }
            None => (None, pattern),
        };
        let hash_route = path.split_once("#/").or_else(|| path.split_once("#!/")).map(|(_, route)| route);
        let is_rooted = hash_route.is_some() || host.is_some() || path.starts_with('/');
        let path = hash_route.unwrap_or(path).split(['?', '#']).next().unwrap_or("");
        if path == HOLE_STR && hash_route.is_none() {
            return None;
        }
        let path = if hash_route.is_some() { path } else { path.strip_prefix("\0/").unwrap_or(path) };
        let parts = path.split('/').filter(|part| !matches!(*part, "" | "." | ".."));
        let read = |part: &str| match part.starts_with([':', '$', '*']) {
            true => HOLE_STR.to_owned(),
            // What follows a semicolon is a matrix parameter, and no part of the route.
            false => percent_decode_str(part.split(';').next().unwrap_or(part)).decode_utf8_lossy().into_owned(),
        };
        Some(Self { segments: parts.map(read).collect(), is_rooted, host })
    }

    /// The paths that a URL carries in its query, as in `/login?next=/cart`.
    pub fn carried_paths(pattern: &str) -> impl Iterator<Item = String> {
        let query = pattern.split_once('?').map_or("", |(_, query)| query);
        let values = query.split('&').filter_map(|pair| pair.split_once('='));
        values
            .map(|(_, value)| percent_decode_str(value).decode_utf8_lossy().into_owned())
            .filter(|value| value.starts_with('/'))
    }

    /// The same URL on a site that starts at `base`.
    pub fn below(&self, base: &[String]) -> Self {
        Self { segments: [base, &self.segments].concat(), is_rooted: true, host: self.host.clone() }
    }

    /// Whether it names a host that is not the app's.
    pub fn is_foreign(&self, own_hosts: &[String]) -> bool {
        let is_local = |host: &str| {
            !host.contains('.')
                || has_hole(host)
                || host.ends_with("localhost")
                || host.starts_with("127.")
                || host == "0.0.0.0"
        };
        self.host.as_ref().is_some_and(|host| !is_local(host) && !own_hosts.contains(host))
    }

    pub fn has_name(&self) -> bool {
        self.segments.iter().any(|segment| letter_count(segment) > 0)
    }
}

impl fmt::Display for Url {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "/{}", shown(&self.segments.join("/")))
    }
}

/// Whether nothing is known of a URL or a route's name, but perhaps its query.
pub fn is_computed(pattern: &str) -> bool {
    let pattern = pattern.trim_start_matches(crate::symbols::ROUTE_NAME);
    pattern.split(['?', '#']).next() == Some(HOLE_STR) && !pattern.contains("#/")
}

/// Whether it has the shape of `de`, `pt-BR` or `zh_Hans_CN`.
pub fn is_locale(text: &str) -> bool {
    let mut subtags = text.split(['-', '_']);
    let (language, first) = (subtags.next().unwrap_or(""), subtags.next());
    let fits = |subtag: &str, most| {
        (2..=most).contains(&subtag.len()) && subtag.chars().all(|letter| letter.is_ascii_alphanumeric())
    };
    // Words joined by dashes are no script or region.
    let is_formal = first.is_some_and(|subtag| !subtag.starts_with(char::is_lowercase) || SCRIPTS.contains(&subtag));
    (language.len() == 2 || language.len() == 3 && is_formal)
        && language.chars().all(|letter| letter.is_ascii_lowercase())
        && first.is_none_or(|subtag| fits(subtag, 4))
        && subtags.all(|subtag| is_formal && fits(subtag, 8))
}
