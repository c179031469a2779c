//! The commands of a command-line program, which run only where a word starts them.

use std::collections::BTreeSet;

use facts::packages::words;
use facts::program::Meaning;
use facts::{MODULE, Node};
use model::Model;
use rustc_hash::FxHashMap;

/// Whether the suites' runs have a word that may start the command, or it may start the server by hand.
pub fn is_part_of_the_run(model: &Model, command: Node) -> bool {
    let serves = || {
        let used = model.graph.edges.closures(&[vec![command]]);
        used.shares().any(|share| {
            let mut entries = model.project.outline(share.file).entries();
            entries.any(|(_, entry)| entry.owner != MODULE && share.members(entry.owner) != 0)
        })
    };
    !model.run.is_known()
        || spellings(model, command).any(|word| model.run.uses_program(word) || crate::policy::starts_an_app(word))
        || serves()
}

/// The test code that has such a word, after a program's name or as an argument of its own.
pub fn starters(model: &Model, command: Node) -> Vec<Node> {
    let by_word = model.project.notes.recall("test code by word", || test_code_by_word(model));
    let mut starters: Vec<_> =
        spellings(model, command).filter_map(|word| by_word.get(word)).flatten().copied().collect();
    starters.sort_unstable();
    starters.dedup();
    starters
}

fn test_code_by_word(model: &Model) -> FxHashMap<String, Vec<Node>> {
    let project = &model.project;
    let traces = model.suites.traces.all();
    let touched: BTreeSet<_> = traces.iter().flat_map(|(_, trace)| trace.touched.keys().copied()).collect();
    let takes_arguments = touched.iter().any(|node| project.profile(node.file).traits.starts_programs);
    let mut by_word: FxHashMap<String, Vec<Node>> = FxHashMap::default();
    for node in touched {
        let marks = project.decl(node).marks.iter().filter(|mark| !mark.kind.is_text());
        for word in marks.flat_map(|mark| words(&mark.value).skip(usize::from(!takes_arguments))) {
            by_word.entry(word.to_owned()).or_default().push(node);
        }
    }
    by_word
}

fn spellings(model: &Model, command: Node) -> impl Iterator<Item = &str> {
    let meanings = model.project.meanings(command.file, &model.project.heading(command).name);
    meanings.filter_map(|meaning| if let Meaning::StartedBy(word) = meaning { Some(&**word) } else { None })
}
