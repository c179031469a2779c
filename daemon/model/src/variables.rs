//! The URLs that the repository gives to environment variables. Code that names such a variable holds its URL.

use std::sync::Arc;

use base::library::Library;
use facts::url::Url;
use facts::{Decl, FileId, Kind, MarkKind, Project, Use};
use rustc_hash::FxHashMap;

pub struct Variables(FxHashMap<String, Vec<Url>>);

impl Variables {
    /// An example counts too, since it shows what the file that git ignores holds.
    pub fn of(project: &Project, library: &dyn Library) -> Arc<Self> {
        project.notes.recall("variables", || {
            let mut urls: FxHashMap<_, Vec<_>> = FxHashMap::default();
            for &file in project.of_kind(Kind::VARIABLES) {
                set_in(project, library, file)
                    .into_iter()
                    .for_each(|(name, url)| urls.entry(name).or_default().push(url));
            }
            Self(urls)
        })
    }

    pub fn read_by(&self, decl: &Decl) -> Vec<&Url> {
        if self.0.is_empty() {
            return Vec::new();
        }
        let names = decl.uses.iter().filter_map(|used| if let Use::Name(dotted) = used { Some(dotted) } else { None });
        let strings = decl.marks.iter().filter(|mark| mark.kind == MarkKind::String).map(|mark| &*mark.value);
        // `TEXTS.HOME` and `'HOME'` are only words.
        let of_env = names.clone().filter_map(|dotted| dotted.rsplit_once("env.")?.1.split('.').next());
        let words =
            names.flat_map(|dotted| dotted.split('.')).chain(strings).filter(|word| word.contains('_')).chain(of_env);
        words.filter_map(|word| self.0.get(word)).flatten().collect()
    }
}

/// From lines such as `NAME=value`, `export NAME="value"`, `- NAME=value` and `NAME: value`.
pub fn set_in(project: &Project, library: &dyn Library, file: FileId) -> Vec<(String, Url)> {
    let setting = |line: &str| {
        let (name, value) = line.trim_start_matches([' ', '\t', '-', '"', '\'']).split_once(['=', ':'])?;
        let name = name.trim_start_matches("export ").trim();
        let value = value.split_whitespace().next()?.trim_matches(['"', '\'']);
        let is_a_variable = name.bytes().all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit() || byte == b'_');
        Some((name.to_owned(), url_in(value).filter(|_| is_a_variable)?))
    };
    project.text(file, library).map_or_else(Vec::new, |text| text.lines().filter_map(setting).collect())
}

fn url_in(value: &str) -> Option<Url> {
    // Another variable stands for the origin.
    let value = match value.strip_prefix('$') {
        Some(rest) if rest.starts_with('{') => rest.split_once('}')?.1,
        Some(rest) => &rest[rest.find('/')?..],
        None => value,
    };
    let is_a_url = ["/", "http://", "https://", "ws://", "wss://"].iter().any(|start| value.starts_with(start));
    let is_ours = |url: &Url| !url.is_foreign(&[]) || url.host.as_ref().is_some_and(|host| host.ends_with(".internal"));
    Url::parse(value).filter(|url| is_a_url && url.has_name() && is_ours(url))
}
