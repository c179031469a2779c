//! templ's components, where git holds only their source. Their callers use whatever the source names.

use std::collections::BTreeSet;

use base::library::Library;
use facts::program::{Bound, Root, Step};
use facts::{FileId, Project};

use crate::keys;

/// One file that has not been compiled.
struct Source {
    components: Vec<String>,
    words: BTreeSet<String>,
}

pub fn bind(project: &Project, library: &dyn Library, file: FileId, bound: &mut Bound) {
    let sources = project.notes.recall("templ sources", || sources(project, library));
    let Some(program) = project.facts(file).program.as_ref().filter(|_| !sources.is_empty()) else { return };
    for (reference, users) in &program.references {
        let name = match (&reference.root, reference.steps.first()) {
            (Root::Name(name), _) | (Root::Module(_), Some(Step::Member(name))) => name,
            _ => continue,
        };
        let words = named_below(&sources, name);
        let declared = words.iter().flat_map(|word| [keys::member(word), keys::method(word)]);
        bound.add_uses(users, &Vec::from_iter(declared.flat_map(|key| project.published(&key))));
    }
}

fn sources(project: &Project, library: &dyn Library) -> Vec<Source> {
    let is_uncompiled = |file: &FileId| project.id(&format!("{}_templ.go", file.trim_end_matches(".templ"))).is_none();
    let words_of = |text: &str| {
        let words = text.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
        Vec::from_iter(words.filter(|word| !word.is_empty()).map(str::to_owned))
    };
    let read = |text: String| {
        let headings = text.lines().filter_map(|line| line.strip_prefix("templ ").or(line.strip_prefix("func ")));
        let components = headings.flat_map(|heading| words_of(heading).into_iter().next()).collect();
        Source { components, words: words_of(&text).into_iter().collect() }
    };
    project.assets("templ").filter(is_uncompiled).filter_map(|file| project.text(file, library)).map(read).collect()
}

/// The words of the files that declare a component, and of those whose components they name in turn.
fn named_below<'a>(sources: &'a [Source], component: &str) -> BTreeSet<&'a str> {
    let (mut words, mut others) = (BTreeSet::new(), Vec::from_iter(sources));
    while let Some(at) = others
        .iter()
        .position(|source| source.components.iter().any(|own| own == component || words.contains(own.as_str())))
    {
        words.extend(others.swap_remove(at).words.iter().map(String::as_str));
    }
    words
}
