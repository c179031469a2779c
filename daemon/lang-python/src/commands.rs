//! Django's management commands, which code and specs start by name.

use base::pattern::fits;
use base::repo_path::stem;
use facts::program::Bound;
use facts::{FileId, Kind, MarkKind, Node, Project};

use crate::keys;

/// What a command's name starts with, among the files that a declaration names.
pub const CALLED: &str = "command ";

/// A spec's helper may add `manage.py` by itself, so in test code any word of a string may be a command.
pub fn bind(project: &Project, file: FileId, bound: &mut Bound) {
    let nature = project.nature(file);
    let is_test_like = nature.is(Kind::IN_TEST_FOLDER | Kind::TEST_NAMED | Kind::RUNNER_CONFIG);
    if !nature.is_script() || !is_test_like && !project.profile(file).traits.starts_programs {
        return;
    }
    for command in project.published(keys::COMMANDS) {
        let names_it = |text: &str| text.split([' ', '"', '\'']).any(|word| word == stem(&command.file));
        for (id, decl) in project.facts(file).numbered() {
            if decl.marks.iter().any(|mark| mark.kind == MarkKind::String && names_it(&mark.value)) {
                bound.uses.push((id, command));
            }
        }
    }
}

/// The commands that `call_command` may mean by a name with holes.
pub fn named(project: &Project, name: &str) -> Vec<Node> {
    let mut commands = project.published(keys::COMMANDS);
    commands.retain(|command| fits(name, stem(&command.file)));
    commands
}
