//! General matchers and comparisons, where they are given the page's URL or an element's text.

use facts::{Purpose, SoughtKind};

use super::driver::CURRENT_URL;
use super::exprs::concat;
use super::{Interpreter, Value};

/// What is read from an element.
pub const SHOWN_TEXT: &str = "an element's text";
const EXPECTED_URL: &str = "an expected URL";
const EXPECTED_TEXT: &str = "an expected text";

const WHOLE_MATCHERS: &[&str] = &["toBe", "toEqual", "toStrictEqual", "eq", "eql", "equal", "equals", "text"];
const PART_MATCHERS: &[&str] = &[
    "toContain",
    "toMatch",
    "contain",
    "contains",
    "include",
    "includes",
    "match",
    "string",
    "startsWith",
    "endsWith",
];

impl Interpreter<'_> {
    pub(super) fn matcher_call(&mut self, path: &str, name: &str, args: &[Value]) -> Option<Value> {
        let first = args.first()?;
        if matches!(name, "expect" | "soft") {
            let expected =
                if is_current_url(first) { EXPECTED_URL } else { is_shown_text(first).then_some(EXPECTED_TEXT)? };
            return Some(Value::External(expected.into()));
        }
        let is_negated = path.split('.').any(|word| word == "not");
        if path.starts_with(EXPECTED_URL) && !is_negated || names_current_url(path) {
            self.match_url(name, first)?;
        } else if path.starts_with(EXPECTED_TEXT) {
            self.match_text(name, first)?;
        } else {
            return None;
        }
        Some(self.call_unknown(args))
    }

    /// It does not say where a step landed, since it may stand in a condition.
    fn match_url(&mut self, matcher: &str, url: &Value) -> Option<()> {
        let is_part = PART_MATCHERS.contains(&matcher);
        (is_part || WHOLE_MATCHERS.contains(&matcher)).then(|| {
            for option in url.options() {
                let padded = is_part && matches!(option, Value::Text(..));
                let url =
                    if padded { concat(&[Value::Unknown, option.clone(), Value::Unknown]) } else { option.clone() };
                self.note_url(Purpose::Mention, &url);
            }
        })
    }

    /// It is not required, since the text may have been made into something else.
    pub(super) fn match_text(&mut self, matcher: &str, text: &Value) -> Option<()> {
        let is_part = PART_MATCHERS.contains(&matcher);
        (is_part || WHOLE_MATCHERS.contains(&matcher)).then(|| {
            let known = text.options().iter().filter(|option| option.is_known() || matches!(option, Value::Message(_)));
            let drives = self.seek(SoughtKind::Text, &Value::any(known.cloned().collect()), is_part);
            self.use_drives(drives, false, false);
        })
    }

    /// The quoted names in a snapshot of the accessibility tree.
    pub(super) fn match_snapshot(&mut self, snapshot: &Value) {
        for text in snapshot.texts() {
            text.split('"').skip(1).step_by(2).for_each(|name| _ = self.match_text("toBe", &Value::text(name)));
        }
    }
}

pub fn is_current_url(value: &Value) -> bool {
    matches!(value, Value::External(path) if names_current_url(path))
}

fn names_current_url(path: &str) -> bool {
    path.strip_prefix(CURRENT_URL).is_some_and(|part| matches!(part, "" | ".pathname" | ".href" | ".hash"))
}

fn is_shown_text(value: &Value) -> bool {
    value.options().iter().any(|option| matches!(option, Value::External(path) if &**path == SHOWN_TEXT))
}
