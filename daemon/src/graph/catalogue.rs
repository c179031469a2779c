//! Translation catalogues: their locales, their messages by key, and the ways in which code names a key.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use serde_json::Value;
use yaml_rust2::{Yaml, YamlLoader};

use super::url::is_locale;
use crate::extract::Facts;
use crate::extract::facts::{Mark, MarkKind};
use crate::pattern::{HOLE, fits, has_hole, letter_count, squeeze};
use crate::repo_path::{extension, parent, stem};

const CATALOGUE_FOLDERS: &[&str] = &[
    "locales",
    "locale",
    "i18n",
    "lang",
    "langs",
    "languages",
    "messages",
    "translations",
    "dictionaries",
    "l10n",
    "intl",
];
const PLURAL_SUFFIXES: &[&str] = &["_zero", "_one", "_two", "_few", "_many", "_other", "_plural"];

/// Aliases of aliases expand without bound, so YAML with more than this is not read as a catalogue.
const MAX_YAML_ALIASES: usize = 24;

pub type Messages = BTreeMap<String, String>;

/// The locale of a file that is a catalogue.
pub fn locale_of(path: &str) -> Option<&str> {
    let is_catalogue = matches!(extension(path), "json" | "yml" | "yaml" | "po")
        && parent(path).split('/').any(|folder| CATALOGUE_FOLDERS.contains(&folder));
    stem(path).split('.').chain(parent(path).rsplit('/').take(2)).find(|part| is_locale(part)).filter(|_| is_catalogue)
}

pub fn language(locale: &str) -> &str {
    locale.split(['-', '_']).next().unwrap_or(locale)
}

/// None where the text is not a catalogue after all.
pub fn messages(path: &str, text: &str) -> Option<Messages> {
    let mut messages = Messages::new();
    match extension(path) {
        "json" => flatten_json("", &serde_json::from_str(text).ok()?, &mut messages),
        "po" => read_po(text, &mut messages),
        _ if text.split([' ', '[', ',', '\n']).filter(|word| is_alias(word)).count() > MAX_YAML_ALIASES => return None,
        _ => flatten_yaml("", YamlLoader::load_from_str(text).ok()?.first()?, &mut messages),
    }
    Some(messages)
}

/// A message as it is shown, with a hole for each placeholder.
pub fn as_pattern(message: &str) -> String {
    let mut depth = 0usize;
    let shown = message.chars().filter_map(|letter| {
        let was_outside = depth == 0;
        depth =
            (depth + usize::from(matches!(letter, '{' | '<'))).saturating_sub(usize::from(matches!(letter, '}' | '>')));
        match letter {
            '{' if was_outside => Some(HOLE),
            _ => (was_outside && depth == 0).then_some(letter),
        }
    });
    squeeze(&shown.collect::<String>())
}

fn is_alias(word: &str) -> bool {
    word.strip_prefix('*').is_some_and(|name| name.starts_with(char::is_alphanumeric) && !name.contains('*'))
}

fn child_key(parent: &str, key: &str) -> String {
    if parent.is_empty() { key.to_owned() } else { format!("{parent}.{key}") }
}

fn flatten_json(key: &str, value: &Value, messages: &mut Messages) {
    match value {
        Value::Object(fields) => {
            fields.iter().for_each(|(name, value)| flatten_json(&child_key(key, name), value, messages))
        }
        _ => drop(messages.insert(key.to_owned(), value.as_str().map_or_else(|| value.to_string(), str::to_owned))),
    }
}

fn flatten_yaml(key: &str, value: &Yaml, messages: &mut Messages) {
    let text = |value: &Yaml| value.as_str().map_or_else(|| format!("{value:?}"), str::to_owned);
    match value {
        Yaml::Hash(fields) => {
            fields.iter().for_each(|(name, value)| flatten_yaml(&child_key(key, &text(name)), value, messages))
        }
        _ => drop(messages.insert(key.to_owned(), text(value))),
    }
}

fn read_po(text: &str, messages: &mut Messages) {
    let (mut id, mut is_translation) = (String::new(), false);
    for line in text.lines().map(str::trim).filter(|line| !line.starts_with('#')) {
        let Some(quote) = line.find('"') else { continue };
        let piece: String = serde_json::from_str(&line[quote..]).unwrap_or_else(|_| line[quote..].to_owned());
        match line[..quote].trim() {
            "msgid" => (id, is_translation) = (piece, false),
            "" if !is_translation => id += &piece,
            "msgctxt" | "msgid_plural" => {}
            _ => {
                is_translation = true;
                // The entry without an id is the file's header.
                messages.extend(
                    (!id.is_empty()).then(|| (id.clone(), messages.get(&id).cloned().unwrap_or_default() + &piece)),
                );
            }
        }
    }
}

/// Finds the marks that name some keys, each of which carries a `T`.
pub struct Keys<T> {
    /// By spelling: the namespace that the file must also name for it to count, and the key's payload.
    spellings: FxHashMap<String, Vec<(String, T)>>,
    whole: Vec<(String, T)>,
}

impl<T> Default for Keys<T> {
    fn default() -> Self {
        Self { spellings: FxHashMap::default(), whole: Vec::new() }
    }
}

impl<T: Copy> Keys<T> {
    /// With `by_namespace`, code that names only a group of keys counts as using each.
    pub fn add(&mut self, catalogue: &str, key: &str, payload: T, by_namespace: bool) {
        let key = PLURAL_SUFFIXES.iter().find_map(|suffix| key.strip_suffix(suffix)).unwrap_or(key);
        let file = stem(catalogue);
        let mut add = |spelling: String, needs: &str| {
            self.spellings.entry(spelling).or_default().push((needs.to_owned(), payload))
        };
        for spelling in
            [key.to_owned(), as_pattern(key), key.replace('.', "_"), format!("{file}:{key}"), format!("{file}.{key}")]
        {
            add(spelling, "");
        }
        for (dot, _) in key.match_indices('.').filter(|_| !key.contains(' ')) {
            add(key[dot + 1..].to_owned(), &key[..dot]);
            if by_namespace {
                add(key[..dot].to_owned(), "");
            }
        }
        self.whole.push((key.to_owned(), payload));
    }

    pub fn is_empty(&self) -> bool {
        self.whole.is_empty()
    }

    pub fn named_by(&self, facts: &Facts, mark: &Mark) -> Vec<T> {
        if self.is_empty() || !matches!(mark.kind, MarkKind::String | MarkKind::Text | MarkKind::Path) {
            return Vec::new();
        }
        let names =
            |namespace: &str| facts.decls.iter().flat_map(|decl| &decl.marks).any(|mark| &*mark.value == namespace);
        let exact = self
            .spellings
            .get(&*mark.value)
            .into_iter()
            .flatten()
            .filter(|(needs, _)| needs.is_empty() || names(needs));
        let pattern = mark.value.rsplit(':').next().unwrap_or(&mark.value);
        let is_built =
            has_hole(pattern) && letter_count(pattern) > 2 && !mark.value.contains(' ') && mark.kind != MarkKind::Text;
        let built =
            self.whole.iter().take_while(|_| is_built).filter(|(key, _)| !key.contains(' ') && fits(pattern, key));
        exact.chain(built).map(|&(_, payload)| payload).collect()
    }
}
