//! Translated messages: how they are shown, and the ways in which code names their keys.

use std::cell::OnceCell;

use base::pattern::{HOLE, fits, has_hole, letter_count, longest_literal, squeeze};
use base::repo_path::stem;
use facts::{Facts, Mark, MarkKind};
use rustc_hash::{FxHashMap, FxHashSet};

const PLURAL_SUFFIXES: &[&str] = &["_zero", "_one", "_two", "_few", "_many", "_other", "_plural", "_ordinal"];

/// `pt` for `pt-BR`.
pub fn language(locale: &str) -> &str {
    locale.split(['-', '_']).next().unwrap_or(locale)
}

/// A message as it is shown, with a hole for each placeholder.
pub fn as_pattern(message: &str) -> String {
    if !message.bytes().any(|byte| matches!(byte, b'{' | b'<')) {
        return squeeze(message);
    }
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

/// The values of one file's marks, gathered when first asked for.
pub struct Vocabulary<'a> {
    facts: &'a Facts,
    values: OnceCell<FxHashSet<&'a str>>,
}

impl<'a> Vocabulary<'a> {
    pub fn of(facts: &'a Facts) -> Self {
        Self { facts, values: OnceCell::new() }
    }

    fn has(&self, value: &str) -> bool {
        let all = || self.facts.decls.iter().flat_map(|decl| &decl.marks).map(|mark| &*mark.value).collect();
        self.values.get_or_init(all).contains(value)
    }
}

/// Finds the marks that name some keys, each of which carries a `T`.
pub struct Keys<T> {
    /// By spelling: the namespace that the file must also name for it to count, and the key's payload.
    spellings: FxHashMap<String, Vec<(String, T)>>,
    /// The keys that are no sentences, and so may be put together from parts.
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
        // Code may leave a plural's ending to the library, or write it out.
        if let Some(base) = PLURAL_SUFFIXES.iter().find_map(|suffix| key.strip_suffix(suffix)) {
            self.add(catalogue, base, payload, by_namespace);
        }
        let file = stem(catalogue);
        let mut add = |spelling: String, needs: &str| {
            self.spellings.entry(spelling).or_default().push((needs.to_owned(), payload))
        };
        for spelling in
            [key.to_owned(), as_pattern(key), key.replace('.', "_"), format!("{file}:{key}"), format!("{file}.{key}")]
        {
            add(spelling, "");
        }
        let dots = if key.contains(' ') { "" } else { key }.match_indices('.');
        for (dot, _) in dots {
            add(key[dot + 1..].to_owned(), &key[..dot]);
            if by_namespace {
                add(key[..dot].to_owned(), "");
            }
        }
        self.whole.extend((!key.contains(' ')).then(|| (key.to_owned(), payload)));
    }

    pub fn named_by(&self, vocabulary: &Vocabulary, mark: &Mark) -> Vec<T> {
        if self.spellings.is_empty()
            || !matches!(mark.kind, MarkKind::String | MarkKind::Text | MarkKind::Path | MarkKind::Id)
        {
            return Vec::new();
        }
        let inner = keys_within(&mark.value);
        let written = [&*mark.value].into_iter().chain(inner.iter().map(String::as_str));
        let spelled = written.filter_map(|key| self.spellings.get(key)).flatten();
        let exact = spelled.filter(|(needs, _)| needs.is_empty() || vocabulary.has(needs));
        let pattern = mark.value.rsplit(':').next().unwrap_or(&mark.value);
        let is_built =
            has_hole(pattern) && letter_count(pattern) > 2 && !mark.value.contains(' ') && mark.kind != MarkKind::Text;
        let candidates = if is_built { &self.whole[..] } else { &[] };
        let literal = longest_literal(pattern);
        let built = candidates.iter().filter(|(key, _)| key.contains(literal) && fits(pattern, key));
        exact.chain(built).map(|&(_, payload)| payload).collect()
    }
}

/// The dotted keys in a string that says more: a namespace (`shop:cart.title`), a place in a list (`cart.steps.0`), an
/// attribute (`[title]cart.title`) or notes (`A heading@@cart.title`).
fn keys_within(value: &str) -> Vec<String> {
    let value = value.rsplit_once("@@").map_or(value, |(_, id)| id);
    if !value.contains(['.', ':']) || value.contains([' ', '/']) {
        return Vec::new();
    }
    let is_place = |segment: &str| segment.chars().all(|letter| letter.is_ascii_digit() || letter == HOLE);
    let mut keys = Vec::new();
    for written in value.split(['[', ']', ';']) {
        let key = written.split('.').take_while(|segment| !is_place(segment)).collect::<Vec<_>>().join(".");
        keys.extend(key.split_once(':').into_iter().flat_map(|(space, rest)| [format!("{space}.{rest}"), rest.into()]));
        keys.push(key);
    }
    keys.retain(|key| key.contains('.'));
    keys
}
