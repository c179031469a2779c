//! Route patterns, in every router's spelling.

use std::fmt;

use base::pattern::{HOLE, HOLE_STR};

const LOCALE_PARAMS: &[&str] = &["locale", "lang", "lng", "language"];
const DIGITS: &[&str] = &[r"\d+", "[0-9]+"];

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Segment {
    Literal(Box<str>),
    Param(Box<str>),
    /// A parameter with a matcher or a regular expression, which may refuse and leave the URL to another route.
    Checked(Box<str>),
    /// A parameter that takes only digits.
    Number(Box<str>),
    /// A parameter beside fixed text, such as `@[user]`. The shape has a hole for it.
    Shaped {
        name: Box<str>,
        shape: Box<str>,
    },
    Optional(Box<Segment>),
    /// A language prefix, which apps leave out for their default language.
    Locale(Box<str>),
    /// Fixed text that is computed at run time: most likely one segment, but perhaps several or none.
    Unknown,
    /// Any number of segments, or none.
    Rest,
}

pub fn segments(path: &str) -> Vec<Segment> {
    // Express 5 puts an optional part in braces, with its slash: `/users{/:id}`.
    if let Some((head, rest)) = path.split_once("{/")
        && let Some((group, tail)) = rest.split_once('}')
    {
        let optional = segments(group).into_iter().map(Segment::optional);
        return segments(head).into_iter().chain(optional).chain(segments(tail)).collect();
    }
    // A parameter's own regular expression may hold a slash.
    let mut depth = 0;
    let is_separator = |letter: char| {
        depth += i32::from(matches!(letter, '(' | '{')) - i32::from(matches!(letter, ')' | '}'));
        letter == '/' && depth <= 0
    };
    path.split(is_separator).filter(|part| !part.is_empty()).map(segment).collect()
}

fn segment(part: &str) -> Segment {
    let is_rest = part.starts_with(['*', '('])
        || part.ends_with(['*', '+'])
        || ["...", ".*", ".+", "{*", "{$}"].iter().any(|sign| part.contains(sign))
        || part == "$";
    if is_rest {
        return Segment::Rest;
    }
    if part == HOLE_STR {
        return Segment::Unknown;
    }
    let required = part.strip_suffix('?').unwrap_or(part);
    let Some(start) = required.find([':', '$', '[', '{', '*', HOLE]) else {
        let literal = Segment::Literal(required.into());
        return if required == part { literal } else { literal.optional() };
    };
    let named = required[start..].trim_start_matches(['[', '{', ':', '$', '-']);
    let (name, after) = named.split_at(named.find(|letter| !is_name(letter)).unwrap_or(named.len()));
    let shape = shape(required);
    let param = if shape != HOLE_STR {
        Segment::Shaped { name: name.into(), shape: shape.into() }
    } else if LOCALE_PARAMS.contains(&name) {
        return Segment::Locale(name.into());
    } else if DIGITS.contains(&after.trim_matches(['(', ')', '{', '}', ':'])) {
        Segment::Number(name.into())
    } else if after.starts_with(['(', '{', '=', ':']) {
        Segment::Checked(name.into())
    } else {
        Segment::Param(name.into())
    };
    if required != part || part.starts_with("[[") || part.starts_with("{-") { param.optional() } else { param }
}

/// A segment's fixed text, with a hole for each parameter.
fn shape(part: &str) -> String {
    let (mut shape, mut depth, mut is_in_name) = (String::new(), 0u32, false);
    for letter in part.chars() {
        let is_open = depth > 0;
        match letter {
            '[' | '{' | '(' => depth += 1,
            ']' | '}' | ')' => depth = depth.saturating_sub(1),
            _ => {}
        }
        is_in_name = depth == 0 && (matches!(letter, ':' | '$' | '*') || is_in_name && is_name(letter));
        if !(is_open || depth > 0 || is_in_name || matches!(letter, HOLE | '?')) {
            shape.push(letter);
        } else if !shape.ends_with(HOLE) {
            shape.push(HOLE);
        }
    }
    shape
}

fn is_name(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

impl Segment {
    /// The name of the parameter that it is.
    pub fn parameter(&self) -> Option<&str> {
        match self {
            Self::Param(name)
            | Self::Number(name)
            | Self::Checked(name)
            | Self::Locale(name)
            | Self::Shaped { name, .. } => Some(name),
            Self::Optional(inner) => inner.parameter(),
            Self::Literal(_) | Self::Unknown | Self::Rest => None,
        }
    }

    fn optional(self) -> Self {
        match self {
            Self::Optional(_) | Self::Locale(_) | Self::Unknown | Self::Rest => self,
            required => Self::Optional(Box::new(required)),
        }
    }
}

impl fmt::Display for Segment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Literal(name) => f.write_str(name),
            Self::Param(name) | Self::Number(name) | Self::Checked(name) => write!(f, ":{name}"),
            Self::Shaped { name, shape } if name.is_empty() => f.write_str(&shape.replace(HOLE, "*")),
            Self::Shaped { name, shape } => {
                f.write_str(&shape.replacen(HOLE, &format!(":{name}"), 1).replace(HOLE, "*"))
            }
            Self::Optional(inner) => write!(f, "{inner}?"),
            Self::Locale(name) => write!(f, ":{name}?"),
            Self::Unknown | Self::Rest => f.write_str("*"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_of_a_parameter_is_read() {
        let shown = |path: &str| segments(path).iter().map(Segment::to_string).collect::<Vec<_>>().join(" ");
        assert_eq!(shown("/users{/:id}/edit"), "users :id? edit");
        assert_eq!(shown("/files/{*rest}"), "files *");
        assert_eq!(shown("/@[user]/[slug].json/:from-:to"), "@:user :slug.json :from-*");
        assert_eq!(shown("/[[page]]/{-$tab}/$id?"), ":page? :tab? :id?");
        for number in [r":id(\d+)", ":id{[0-9]+}", "{id:[0-9]+}"] {
            assert_eq!(segments(number), [Segment::Number("id".into())]);
        }
        assert_eq!(segments("[id=uuid]"), [Segment::Checked("id".into())]);
    }
}
