//! Which locale a translation catalogue is for, by its path.

use std::sync::LazyLock;

use base::repo_path::{file_name, parent, stem};
use rustc_hash::FxHashMap;

use crate::url::is_locale;

const CATALOGUE_FOLDERS: &[&str] = &[
    "locales",
    "locale",
    "i18n",
    "lang",
    "langs",
    "languages",
    "messages",
    "translations",
    "translation",
    "localization",
    "localisation",
    "dictionaries",
    "phrases",
    "l10n",
    "intl",
];

/// Those that can mean nothing else.
const SURE_FOLDERS: &[&str] = &["locale", "locales", "i18n", "l10n"];

/// What a menu of languages calls each.
const LANGUAGE_NAMES: &str = "ar Arabic العربية; bg Bulgarian Български; ca Catalan Català; cs Czech Čeština; \
    da Danish Dansk; de German Deutsch; el Greek Ελληνικά; en English; es Spanish Español; fa Persian فارسی; \
    fi Finnish Suomi; fr French Français; he Hebrew עברית; hi Hindi हिन्दी; hu Hungarian Magyar; \
    id Indonesian Indonesia; it Italian Italiano; ja Japanese 日本語; ko Korean 한국어; nb Norwegian Norsk; \
    nl Dutch Nederlands; no Norwegian Norsk; pl Polish Polski; pt Portuguese Português; ro Romanian Română; \
    ru Russian Русский; sv Swedish Svenska; th Thai ไทย; tr Turkish Türkçe; uk Ukrainian Українська; \
    vi Vietnamese Việt; zh Chinese 中文 简体中文 繁體中文 正體中文";

/// A longer text only speaks of a language.
const MAX_LABEL_WORDS: usize = 3;

/// Of the catalogue that the others are translated from, where its name tells no language.
pub const SOURCE_LOCALE: &str = "default";
const SOURCE_NAMES: &[&str] = &["defaultMessages", "default-messages"];
/// The same, directly in one of the [`SURE_FOLDERS`].
const VAGUE_SOURCE_NAMES: &[&str] = &["default", "general"];

/// ISO 639-1, and the longer codes that apps are often translated to. Any other short name, such as `ui`, is a topic.
const LANGUAGES: &str = "aa ab ae af ak am an ar as av ay az ba be bg bh bi bm bn bo br bs ca ce ch co cr cs cu cv cy da de \
    dv dz ee el en eo es et eu fa ff fi fj fo fr fy ga gd gl gn gu gv ha he hi ho hr ht hu hy hz ia id ie ig ii ik io is it \
    iu iw ja jv ka kg ki kj kk kl km kn ko kr ks ku kv kw ky la lb lg li ln lo lt lu lv mg mh mi mk ml mn mr ms mt my na nb \
    nd ne ng nl nn no nr nv ny oc oj om or os pa pi pl ps pt qu rm rn ro ru rw sa sc sd se sg sh si sk sl sm sn so sq sr ss \
    st su sv sw ta te tg th ti tk tl tn to tr ts tt tw ty ug uk ur uz ve vi vo wa wo xh yi yo za zh zu \
    cn jp cz dk gr ua ceb ckb dsb fil gsw haw hsb kab kmr nds sah scn szl tlh yue zgh";

/// None unless the file lies in a folder of catalogues. In `locales/en/id.json` the folder tells, not the name.
pub fn locale_of(path: &str) -> Option<&str> {
    Some(topic_and_locale(path)?.1)
}

/// What stands before the locale in such a name as `shop-en`, where nothing else in the path tells the locale.
pub fn topic_of(path: &str) -> Option<&str> {
    topic_and_locale(path)?.0
}

fn topic_and_locale(path: &str) -> Option<(Option<&str>, &str)> {
    let mut folders = parent(path).split('/');
    folders.find(|folder| holds_catalogues(folder))?;
    let named = folders.chain(stem(path).split('.')).find(|part| names_a_language(part));
    let is_the_source = || {
        SOURCE_NAMES.contains(&stem(path))
            || VAGUE_SOURCE_NAMES.contains(&stem(path)) && SURE_FOLDERS.contains(&file_name(parent(path)))
    };
    match named.or_else(|| is_the_source().then_some(SOURCE_LOCALE)) {
        Some(locale) => Some((None, locale)),
        None => split_at_locale(stem(path)).map(|(topic, locale)| (Some(topic), locale)),
    }
}

/// `shop-en`, `shop_pt_BR` and `shopEN`.
fn split_at_locale(name: &str) -> Option<(&str, &str)> {
    let mut parted = name.match_indices(['-', '_']).map(|(at, _)| (&name[..at], &name[at + 1..]));
    parted.find(|(_, tag)| names_a_language(tag)).or_else(|| {
        let (topic, code) = name.split_at(name.trim_end_matches(char::is_uppercase).len());
        Some((topic, LANGUAGES.split_ascii_whitespace().find(|known| known.eq_ignore_ascii_case(code))?))
    })
}

/// `Locale`, and `locale_overrides` too.
fn holds_catalogues(folder: &str) -> bool {
    let is_among = |names: &[&str], word: &str| names.iter().any(|name| name.eq_ignore_ascii_case(word));
    is_among(CATALOGUE_FOLDERS, folder)
        || folder.split_once(['-', '_']).is_some_and(|(first, _)| is_among(SURE_FOLDERS, first))
}

fn names_a_language(tag: &str) -> bool {
    let (language, subtags) = tag.split_at(tag.find(['-', '_', '@']).unwrap_or(tag.len()));
    let is_known = || LANGUAGES.split_ascii_whitespace().any(|known| known == language);
    match subtags {
        "" | "@latin" | "-valencia" | "@valencia" => language.len() <= 3 && is_known(),
        _ => is_locale(tag) && (subtags.contains(char::is_uppercase) || is_known()),
    }
}

/// The languages that a label such as `Deutsch` or `Português (Brasil)` names.
pub fn languages_called(label: &str) -> impl Iterator<Item = &str> {
    static CODES: LazyLock<FxHashMap<&str, Vec<&str>>> = LazyLock::new(|| {
        let mut codes: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for (code, names) in LANGUAGE_NAMES.split("; ").filter_map(|row| row.split_once(' ')) {
            names.split(' ').for_each(|name| codes.entry(name).or_default().push(code));
        }
        codes
    });
    let words = label.split([' ', '(', ')']).filter(|word| !word.is_empty());
    let is_a_label = words.clone().nth(MAX_LABEL_WORDS).is_none();
    words.filter(move |_| is_a_label).filter_map(|word| CODES.get(word)).flatten().copied()
}
