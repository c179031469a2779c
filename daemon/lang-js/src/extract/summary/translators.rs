//! What is handed to the code that looks messages up.

use std::sync::LazyLock;

use aho_corasick::AhoCorasick;
use base::pattern::HOLE_STR;
use facts::{Line, MarkKind};

use super::Summary;
use super::settings::items;
use crate::extract::syntax::{Call, Element, Expr, Prop, prop};

/// Parts of the names of functions, objects and components that translate.
const TRANSLATING_WORDS: &[&str] = &["transl", "i18n", "intl", "lingui", "messages"];
const SHORT_TRANSLATORS: &[&str] = &["t", "$t", "tm", "$tm", "uset", "getfixedt", "trans"];
/// How the name of a variable or option that holds a group of messages ends.
const GROUP_NAMES: &[&str] = &["namespace", "namespaces", "scope", "prefix", "group", "section"];
/// How the name of a function starts that makes a translator, and may be told its group.
const MAKER_VERBS: &[&str] = &["use", "get", "with", "create"];
/// An element or a call with more marks is no single message.
const MAX_MESSAGE_MARKS: usize = 24;
const LANGUAGE_WORDS: &[&str] = &["locale", "lang", "lng"];

impl Summary<'_> {
    pub fn translating_call(&mut self, path: &[&str], call: &Call) {
        if !path.iter().any(|name| is_translator(name)) {
            return;
        }
        let is_maker = is_translator(call.name()) && MAKER_VERBS.iter().any(|verb| call.name().starts_with(verb));
        // i18next adds the context to the key.
        if let [key, .., Expr::Object(options)] = &call.args[..]
            && prop(options, "context").is_some()
        {
            let keys = self.fold_plain(key).into_iter().map(|key| format!("{key}_{HOLE_STR}"));
            self.mark_values(MarkKind::String, keys.collect(), call.line);
        }
        for argument in &call.args {
            match argument {
                Expr::Object(options) => self.translating_options(options),
                _ => {
                    items(argument).iter().for_each(|item| self.handed(item, is_maker && !is_language(item), call.line))
                }
            }
        }
    }

    /// i18next's selectors: `t($ => $.cart.title)`.
    pub fn mark_selected_message(&mut self, path: &[&str]) {
        if let ["$", key @ ..] = path
            && !key.is_empty()
            && self.local("$").is_some()
        {
            let (key, line) = (key.join("."), self.facts.decls[self.current].line);
            self.add_mark(MarkKind::String, &key, line);
            self.add_mark(MarkKind::MessageGroup, &key, line);
        }
    }

    pub fn translating_element(&mut self, element: &Element) {
        if is_translator(&element.tag) {
            self.translating_options(&element.attributes);
        }
    }

    /// A message may hold the wording of the links that it is given, as in `Read the <0>terms</0>`.
    pub fn label_by_message(&mut self, translator: &[&str], first_mark: usize) {
        let marks = &self.marks()[first_mark..];
        if marks.len() > MAX_MESSAGE_MARKS || !marks.iter().any(|mark| mark.kind == MarkKind::Link) {
            return;
        }
        if translator.iter().any(|name| is_translator(name)) {
            let first_link = self.mark_count();
            self.copy_marks(self.current, first_mark..first_link, MarkKind::Link, MarkKind::Link);
            self.label_links(first_mark, first_link);
        }
    }

    fn translating_options(&mut self, options: &[Prop]) {
        options.iter().for_each(|option| self.handed(&option.value, holds_a_group(option.name()), option.line));
    }

    fn handed(&mut self, value: &Expr, is_place_of_a_group: bool, line: Line) {
        let may_be_a_group = is_place_of_a_group || holds_a_group(value.last_name());
        for text in self.fold_plain(value) {
            if !text.contains(['.', ' ']) && (text != HOLE_STR || may_be_a_group) {
                self.add_mark(MarkKind::MessageGroup, &text, line);
            }
        }
    }
}

fn is_language(value: &Expr) -> bool {
    let name = value.as_call().map_or(value.last_name(), Call::name).to_ascii_lowercase();
    LANGUAGE_WORDS.iter().any(|word| name.contains(word))
}

fn is_translator(name: &str) -> bool {
    // Every name in every call is asked about.
    static WORDS: LazyLock<AhoCorasick> = LazyLock::new(|| {
        AhoCorasick::builder().ascii_case_insensitive(true).build(TRANSLATING_WORDS).expect("a few words fit")
    });
    SHORT_TRANSLATORS.iter().any(|short| name.eq_ignore_ascii_case(short)) || WORDS.is_match(name)
}

fn holds_a_group(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    name == "ns" || GROUP_NAMES.iter().any(|ending| name.ends_with(ending))
}
