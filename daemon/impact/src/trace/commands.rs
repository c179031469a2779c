//! The commands of a command-line program, which run only where a word starts them.

use facts::packages::words;
use facts::program::Meaning;
use facts::{MODULE, Mark, MarkKind, Node};
use model::Model;

/// Whether the suites' runs have a word that may start the command, or it may start the server by hand.
pub fn is_part_of_the_run(model: &Model, command: Node) -> bool {
    let serves = || {
        let used = model.graph.edges.closure(vec![command]);
        used.iter().any(|share| {
            let mut entries = model.project.outline(share.file).entries();
            entries.any(|(_, entry)| entry.owner != MODULE && share.has(entry.owner))
        })
    };
    !model.run.is_known()
        || spellings(model, command).any(|word| model.run.uses_program(word) || crate::policy::starts_an_app(word))
        || serves()
}

/// The test code that has such a word, after a program's name or as an argument of its own.
pub fn starters(model: &Model, command: Node) -> Vec<Node> {
    let project = &model.project;
    let is_meant = |word: &str| spellings(model, command).any(|own| own == word);
    let touched = model.suites.traces.all().into_iter().flat_map(|(_, trace)| trace.touched.keys().copied());
    let mut touched: Vec<_> = touched.collect();
    touched.sort_unstable();
    touched.dedup();
    let takes_arguments = touched.iter().any(|node| project.profile(node.file).traits.starts_programs);
    let names_it = |mark: &Mark| {
        mark.kind != MarkKind::Text && words(&mark.value).skip(usize::from(!takes_arguments)).any(is_meant)
    };
    touched.retain(|&node| project.decl(node).marks.iter().any(names_it));
    touched
}

fn spellings(model: &Model, command: Node) -> impl Iterator<Item = &str> {
    let meanings = model.project.meanings(command.file, &model.project.heading(command).name);
    meanings.filter_map(|meaning| if let Meaning::StartedBy(word) = meaning { Some(&**word) } else { None })
}
