//! What is handed to the code that looks messages up.

use base::pattern::HOLE_STR;
use facts::{Line, MarkKind};

use super::Summary;
use crate::extract::syntax::{Call, Element, Expr, Prop};

/// Parts of the names of functions, objects and components that translate.
const TRANSLATING_WORDS: &[&str] = &["transl", "i18n", "intl", "lingui", "messages"];
const SHORT_TRANSLATORS: &[&str] = &["t", "$t", "tm", "$tm", "uset", "getfixedt", "trans"];
/// How the name of a variable or option that holds a group of messages ends.
const GROUP_NAMES: &[&str] = &["namespace", "namespaces", "scope", "prefix", "group", "section"];

impl Summary<'_> {
    pub fn translating_call(&mut self, path: &[&str], call: &Call) {
        if path.iter().any(|name| is_translator(name)) {
            for argument in &call.args {
                match argument {
                    Expr::Object(options) => self.translating_options(options),
                    Expr::Array(items) => items.iter().for_each(|item| self.handed("", item, call.line)),
                    _ => self.handed("", argument, call.line),
                }
            }
        }
    }

    pub fn translating_element(&mut self, element: &Element) {
        if is_translator(&element.tag) {
            self.translating_options(&element.attributes);
        }
    }

    fn translating_options(&mut self, options: &[Prop]) {
        options.iter().for_each(|option| self.handed(option.name(), &option.value, option.line));
    }

    fn handed(&mut self, option: &str, value: &Expr, line: Line) {
        for text in self.fold_plain(value) {
            let is_computed = text == HOLE_STR;
            if !text.contains(['.', ' ']) && (!is_computed || holds_a_group(option) || holds_a_group(value.last_name()))
            {
                self.add_mark(MarkKind::MessageGroup, &text, line);
            }
        }
    }
}

fn is_translator(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    SHORT_TRANSLATORS.contains(&&*name) || TRANSLATING_WORDS.iter().any(|word| name.contains(word))
}

fn holds_a_group(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    name == "ns" || GROUP_NAMES.iter().any(|ending| name.ends_with(ending))
}
