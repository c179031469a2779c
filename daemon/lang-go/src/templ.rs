//! templ's components, where git holds only their source. Their callers use whatever the source names.

use std::collections::BTreeSet;

use base::library::Library;
use facts::program::{Bound, Root, Step};
use facts::{FileId, Node, Project};
use rustc_hash::FxHashMap;

use crate::keys;

/// The words with which a line declares something.
const HEADINGS: &[&str] = &["templ ", "css ", "script ", "func ", "var ", "const ", "type "];

/// The files that have not been compiled.
#[derive(Default)]
struct Sources {
    /// For each name, the places in `files` of those that declare it. A method's starts with a dot.
    declaring: FxHashMap<String, Vec<usize>>,
    files: Vec<Source>,
}

struct Source {
    words: BTreeSet<String>,
    /// The Go declarations that those may mean.
    named: Vec<Node>,
}

pub fn bind(project: &Project, library: &dyn Library, file: FileId, bound: &mut Bound) {
    let sources = project.notes.recall("templ sources", || Sources::read(project, library));
    let Some(program) = project.facts(file).program.as_ref().filter(|_| !sources.files.is_empty()) else { return };
    for (reference, users) in &program.references {
        let mut members =
            reference.steps.iter().filter_map(|step| if let Step::Member(name) = step { Some(&**name) } else { None });
        let first = match &reference.root {
            Root::Name(name) => Some(&**name),
            Root::Module(_) => members.next(),
            _ => None,
        };
        for name in first.map(str::to_owned).into_iter().chain(members.map(|method| format!(".{method}"))) {
            if sources.declaring.contains_key(&name) {
                bound.add_uses(users, &sources.named_below(&name));
            }
        }
    }
}

impl Sources {
    fn read(project: &Project, library: &dyn Library) -> Self {
        let is_uncompiled =
            |file: &FileId| project.id(&format!("{}_templ.go", file.trim_end_matches(".templ"))).is_none();
        let mut sources = Self::default();
        for text in project.assets("templ").filter(is_uncompiled).filter_map(|file| project.text(file, library)) {
            for name in text.lines().filter_map(declared_name) {
                sources.declaring.entry(name).or_default().push(sources.files.len());
            }
            let methods = text.split('.').skip(1).filter_map(|rest| words(rest).next()).map(|name| format!(".{name}"));
            let words = BTreeSet::from_iter(words(&text).map(str::to_owned).chain(methods));
            let key = |word: &String| word.strip_prefix('.').map_or_else(|| keys::member(word), keys::method);
            let named = words.iter().flat_map(|word| project.published(&key(word))).collect();
            sources.files.push(Source { words, named });
        }
        sources
    }

    /// What the files that declare a name may use, and the files whose declarations those name in turn.
    fn named_below(&self, name: &str) -> Vec<Node> {
        let (mut pending, mut found) = (self.declaring[name].clone(), BTreeSet::new());
        while let Some(file) = pending.pop() {
            if found.insert(file) {
                pending.extend(self.files[file].words.iter().filter_map(|word| self.declaring.get(word)).flatten());
            }
        }
        Vec::from_iter(BTreeSet::from_iter(found.into_iter().flat_map(|file| self.files[file].named.iter().copied())))
    }
}

/// `Body` in `templ Body()`, and `.Body` in `templ (page Page) Body()`.
fn declared_name(line: &str) -> Option<String> {
    let rest = HEADINGS.iter().find_map(|heading| line.strip_prefix(heading))?;
    match rest.strip_prefix('(').and_then(|rest| rest.split_once(')')) {
        Some((_, after)) => words(after).next().map(|name| format!(".{name}")),
        None => words(rest).next().map(str::to_owned),
    }
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| !letter.is_alphanumeric() && letter != '_').filter(|word| !word.is_empty())
}
