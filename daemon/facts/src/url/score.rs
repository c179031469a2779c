//! How well a URL fits a route.

use base::pattern::{HOLE, HOLE_STR, fits, has_hole};

use super::{Segment, is_locale};

const FIT_BITS: u32 = 3;

/// How each segment matched, from the left, in three bits each. A greater score is a more specific route.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Score(u128);

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    Rest = 1,
    /// A hole taken for a fixed name.
    Guess,
    /// Text that looks like no language, taken for one.
    Stretch,
    Param,
    /// The route may yet refuse it.
    Checked,
    Literal,
    End,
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
        (self.has(Fit::Rest) || self.has(Fit::Stretch)) && !self.has(Fit::Literal)
    }

    /// Whether the route may not take the URL after all, so that it hides no other.
    pub fn may_refuse(&self) -> bool {
        self.has(Fit::Checked) || self.has(Fit::Stretch)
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
            Segment::Locale(_) if !is_locale(part) && part != HOLE_STR => Fit::Stretch,
            Segment::Shaped { .. } if has_hole(part) => Fit::Param,
            Segment::Shaped { shape, .. } if !fits(shape, part) => return None,
            Segment::Number(_) if !part.chars().all(|letter| letter.is_ascii_digit() || letter == HOLE) => return None,
            Segment::Checked(_) | Segment::Unknown => Fit::Checked,
            _ => Fit::Param,
        };
        let spanning = if holes_span && part == HOLE_STR { then(Fit::Guess, route_rest, url) } else { None };
        then(fit, route_rest, url_rest).max(spanning)
    };
    let any_number = || (0..=url.len()).filter_map(|taken| then(Fit::Rest, route_rest, &url[taken..])).max();
    match segment {
        Segment::Rest => any_number(),
        Segment::Unknown => consumed(segment).or_else(any_number),
        Segment::Optional(inner) => consumed(inner).max(score(route_rest, url, holes_span)),
        Segment::Locale(_) if url.first().is_some_and(|part| is_locale(part) || part == HOLE_STR) => {
            consumed(segment).max(score(route_rest, url, holes_span))
        }
        Segment::Locale(_) => score(route_rest, url, holes_span).or_else(|| consumed(segment)),
        _ => consumed(segment),
    }
}
