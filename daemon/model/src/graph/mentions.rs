//! The last words of the paths and globs that a file writes, with which it may hand code to a library to load.

use base::pattern::HOLE;
use base::repo_path::{extension, file_name, join, parent};
use facts::symbols::without_symbols;
use facts::{Facts, FileId, MarkKind, Name, provided_name};
use heck::ToSnakeCase;

/// What a word may be to the code that is loaded, from the weakest sign to the firmest.
#[derive(Clone, Copy)]
pub enum Mention {
    /// A part of a file's name.
    File,
    /// A folder's name, unless the path is a URL.
    Folder,
    /// The [`last_steps`] of a path that may be a module's.
    Module,
    /// The name of a folder that is handed to something, or in which a glob takes scripts.
    Handed,
    /// The word in `*.entity.ts` or `*Controller.js`.
    Suffix,
}

impl Mention {
    /// The word's key, in the one index of all senses.
    pub(super) fn of(self, word: &str) -> Name {
        format!("{}{}", provided_name(word), self as u8).into()
    }
}

pub(super) fn all(file: FileId, facts: &Facts) -> Vec<Name> {
    let mut names = Vec::new();
    for (decl, mark) in facts.decls.iter().flat_map(|decl| decl.marks.iter().map(move |mark| (decl, mark))) {
        let (value, is_folder) = (&*mark.value, mark.kind == MarkKind::Folder);
        if value.contains('*') && !value.contains(' ') {
            names.extend(scan(file, &without_symbols(value)));
        }
        if !is_folder && (mark.kind != MarkKind::Path || value.contains("://")) {
            continue;
        }
        let path = without_symbols(value);
        names.extend((!is_folder && may_name_a_module(&path)).then(|| Mention::Module.of(&last_steps(&path))));
        // In a component, `${base}/settings` is a URL.
        if is_folder || value.contains(['*', '.']) || value.starts_with(HOLE) && !decl.has_markup() {
            names.extend(loose_words(&path, is_folder));
        }
        let fixed = path.trim_end_matches([HOLE, '/']);
        let is_on_disk = is_folder || fixed.split('/').any(|step| matches!(step, "." | ".." | "src"));
        if is_on_disk && !fixed.is_empty() && extension(fixed).is_empty() && !fixed.contains('*') {
            names.push(Mention::Handed.of(&folder_name(file, fixed)));
        }
    }
    names.sort_unstable();
    names.dedup();
    names
}

/// A path from the top is a URL, unless it ends in a component's name.
fn may_name_a_module(path: &str) -> bool {
    !path.contains([':', HOLE])
        && (!path.starts_with(['/', '.']) || path.contains('#') || file_name(path).starts_with(char::is_uppercase))
}

/// `jobs/mail`, of `src/jobs/mail.ts`, `dist/jobs/mail.send` and `/jobs/mail#Send`.
pub fn last_steps(path: &str) -> String {
    let name = file_name(path);
    format!("{}/{}", file_name(parent(path)), name.split(['.', '#']).next().unwrap_or(name))
}

/// `controller`, of `TeaController` and `tea.controller`.
pub fn last_word(name: &str) -> String {
    name.to_snake_case().rsplit('_').next().unwrap_or("").to_owned()
}

fn loose_words(path: &str, is_folder: bool) -> Vec<Name> {
    let fixed = path.split(['*', '{']).next().unwrap_or("").trim_end_matches(['/', HOLE]);
    let name = file_name(path).strip_suffix(extension(path)).unwrap_or("");
    let words = name.split(['.', '{', '*', HOLE]).chain(file_name(fixed).split('.').next());
    // One file's name says nothing of a folder that is called the same.
    let is_one_file = !extension(path).is_empty() && !path.contains(['*', '{', HOLE]);
    let senses = if is_one_file { &[Mention::File][..] } else { &[Mention::File, Mention::Folder] };
    let words = words.filter(|word| !provided_name(word).is_empty());
    let mut names = Vec::from_iter(words.flat_map(|word| senses.iter().map(move |sense| sense.of(word))));
    // `env/${name}.js` picks among the files of a folder.
    if is_folder && file_name(path).contains(HOLE) {
        names.push(Mention::Folder.of(file_name(parent(path))));
    }
    names
}

/// What a glob for scripts takes: those of one kind, or those in a folder.
fn scan(file: FileId, glob: &str) -> Option<Name> {
    let wildcard = glob.find(['*', '{', '('])?;
    let is_a_scripts = |word: &str| word.len() <= 3 && (word.contains("js") || word.contains("ts"));
    let takes_scripts = match file_name(glob).split_once('.') {
        Some((_, ending)) => {
            ending.contains("]s")
                || ending.ends_with(HOLE)
                || ending.split(|letter: char| !letter.is_alphanumeric()).any(is_a_scripts)
        }
        None => glob.ends_with("**/*"),
    };
    if !takes_scripts {
        return None;
    }
    let suffix = file_name(glob)
        .strip_prefix('*')
        .and_then(|rest| rest.trim_start_matches(['.', '-', '_']).split(['.', '{']).next());
    Some(match suffix.filter(|word| word.len() > 3 && word.chars().all(char::is_alphanumeric)) {
        Some(suffix) => Mention::Suffix.of(&last_word(suffix)),
        None => Mention::Handed.of(&folder_name(file, parent(&glob[..wildcard]))),
    })
}

/// Where a path starts is seldom known, so its last step stands for it. One without a name starts at the file's folder,
/// and is given whole.
fn folder_name(file: FileId, path: &str) -> String {
    let known = path.rsplit(HOLE).next().unwrap_or(path);
    match file_name(known.trim_end_matches('/')) {
        "" | "." | ".." => join(parent(&file), known).unwrap_or_default(),
        name => name.to_owned(),
    }
}
