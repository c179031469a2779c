//! Route patterns in every router's spelling, URLs with holes, and how well one fits the other.

use std::fmt;

use base::pattern::{HOLE, HOLE_STR, fits, has_hole, letter_count, shown};

const LOCALE_PARAMS: &[&str] = &["locale", "lang", "lng", "language"];

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Segment {
    Literal(Box<str>),
    Param(Box<str>),
    Optional(Box<Segment>),
    /// A language prefix, which apps leave out for their default language.
    Locale(Box<str>),
    /// Any number of segments, or none.
    Rest,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Url {
    pub segments: Vec<String>,
    /// Whether it is known to start at the root of its site.
    pub is_rooted: bool,
    pub host: Option<String>,
}

/// How each segment matched, from the left, in three bits each. A greater score is a more specific route.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Score(u128);

const FIT_BITS: u32 = 3;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    Rest = 1,
    /// A hole taken for a fixed name.
    Guess,
    Param,
    Literal,
    End,
}

pub fn segments(path: &str) -> Vec<Segment> {
    // A parameter's own regular expression may hold a slash.
    let mut depth = 0;
    let is_separator = |letter: char| {
        depth += i32::from(letter == '(') - i32::from(letter == ')');
        letter == '/' && depth <= 0
    };
    path.split(is_separator).filter(|part| !part.is_empty()).map(segment).collect()
}

fn segment(part: &str) -> Segment {
    let name = part
        .trim_start_matches(['[', '{', ':', '$', '-'])
        .split(|letter: char| !letter.is_alphanumeric() && letter != '_')
        .next()
        .unwrap_or("");
    let is_rest = part.starts_with(['*', '('])
        || part.ends_with(['*', '+'])
        || part.contains("...")
        || part.contains(".*")
        || part == "$"
        || part == HOLE_STR;
    let is_param = part.contains([':', '$', '[', '{', HOLE]);
    match () {
        () if is_rest => Segment::Rest,
        () if is_param && LOCALE_PARAMS.contains(&name) => Segment::Locale(name.into()),
        () if part.starts_with("[[") || part.starts_with("{-") || is_param && part.ends_with('?') => {
            Segment::Optional(Box::new(Segment::Param(name.into())))
        }
        () if is_param => Segment::Param(name.into()),
        () => match part.strip_suffix('?') {
            Some(literal) => Segment::Optional(Box::new(Segment::Literal(literal.into()))),
            None => Segment::Literal(part.into()),
        },
    }
}

impl fmt::Display for Segment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Literal(name) => f.write_str(name),
            Self::Param(name) => write!(f, ":{name}"),
            Self::Optional(inner) => write!(f, "{inner}?"),
            Self::Locale(name) => write!(f, ":{name}?"),
            Self::Rest => f.write_str("*"),
        }
    }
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
        let parts = path
            .strip_prefix("\0/")
            .filter(|_| hash_route.is_none())
            .unwrap_or(path)
            .split('/')
            .filter(|part| !matches!(*part, "" | "." | ".."));
        let read = |part: &str| match part.starts_with([':', '$', '*']) {
            true => HOLE_STR.to_owned(),
            false => percent_encoding::percent_decode_str(part).decode_utf8_lossy().into_owned(),
        };
        Some(Self { segments: parts.map(read).collect(), is_rooted, host })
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

impl Score {
    /// Whether a fixed name of the route was seen in the URL, or both are the root.
    pub fn is_by_name(&self) -> bool {
        self.has(Fit::Literal) || *self == Self::default().after(Fit::End)
    }

    pub fn is_guess(&self) -> bool {
        self.has(Fit::Guess)
    }

    pub fn takes_rest(&self) -> bool {
        self.has(Fit::Rest)
    }

    pub fn is_catch_all(&self) -> bool {
        self.has(Fit::Rest) && !self.has(Fit::Literal)
    }

    /// Servers try routes in order, not by specificity, so any that fits as firmly may answer.
    pub fn firmness(&self) -> Self {
        let weakest = [Fit::Rest, Fit::Guess].into_iter().find(|&fit| self.has(fit));
        Self::default().after(weakest.unwrap_or(Fit::Param))
    }

    /// Past 42 segments the last ones no longer count, which only lets more routes tie.
    fn after(self, first: Fit) -> Self {
        Self((first as u128) << (u128::BITS - FIT_BITS) | self.0 >> FIT_BITS)
    }

    fn has(self, fit: Fit) -> bool {
        let rests = std::iter::successors(Some(self.0), |rest| Some(rest << FIT_BITS));
        rests.take_while(|rest| *rest != 0).any(|rest| rest >> (u128::BITS - FIT_BITS) == fit as u128)
    }
}

/// The best way in which `url` fits `route`. With `holes_span`, one hole may stand for several segments.
pub fn score(route: &[Segment], url: &[String], holes_span: bool) -> Option<Score> {
    let then = |fit: Fit, route: &[Segment], url: &[String]| score(route, url, holes_span).map(|rest| rest.after(fit));
    let Some((segment, route_rest)) = route.split_first() else {
        return url.is_empty().then(|| Score::default().after(Fit::End));
    };
    let consumed = |segment: &Segment| {
        let (part, url_rest) = url.split_first()?;
        let fit = match segment {
            Segment::Literal(name) if name.eq_ignore_ascii_case(part) => Fit::Literal,
            Segment::Literal(_) if part == HOLE_STR => Fit::Guess,
            // `edit${query}` is still `edit`.
            Segment::Literal(name) if **name == *part.trim_matches(HOLE) => Fit::Literal,
            Segment::Literal(name) if fits(part, name) => Fit::Param,
            Segment::Literal(_) => return None,
            Segment::Locale(_) if !is_locale(part) && part != HOLE_STR => return None,
            _ => Fit::Param,
        };
        let spanning = if holes_span && part == HOLE_STR { then(Fit::Guess, route_rest, url) } else { None };
        then(fit, route_rest, url_rest).max(spanning)
    };
    match segment {
        Segment::Rest => (0..=url.len()).filter_map(|taken| then(Fit::Rest, route_rest, &url[taken..])).max(),
        Segment::Optional(inner) => consumed(inner).max(score(route_rest, url, holes_span)),
        Segment::Locale(_) => consumed(segment).max(score(route_rest, url, holes_span)),
        _ => consumed(segment),
    }
}

/// `de`, `pt-BR`, `zh_Hans`.
pub fn is_locale(text: &str) -> bool {
    let (language, region) =
        text.split_once(['-', '_']).map_or((text, None), |(language, region)| (language, Some(region)));
    let is_region =
        |region: &str| (2..=4).contains(&region.len()) && region.chars().all(|letter| letter.is_ascii_alphanumeric());
    language.len() == 2 && language.chars().all(|letter| letter.is_ascii_lowercase()) && region.is_none_or(is_region)
}
