//! Makefiles, justfiles and Taskfiles by target, and the commands that run them.

use std::collections::BTreeMap;

use base::pattern::HOLE_STR;
use facts::tasks::{COMMON, Cue, Holder, Link, Start, Step, Task};
use serde_json::Value;

use super::commands::{self, Command, is_assignment, operands, values};
use super::{packages, settings, task};
use base::yaml::entries;

pub const MAKEFILES: &[&str] = &["Makefile", "GNUmakefile", "makefile"];
pub const JUSTFILES: &[&str] = &["justfile", "Justfile", ".justfile"];
pub const TASKFILES: &[&str] = &["Taskfile.yml", "Taskfile.yaml", "taskfile.yml", "Taskfile.dist.yml"];
/// The target that runs when none is named.
const DEFAULT: &str = "default";
/// A variable with a longer value is left as a hole, so that doubling ends.
const MAX_VARIABLE_BYTES: usize = 4 << 10;

/// False if `program` runs no recipes.
pub fn read_call(command: &mut Command, program: &str, args: &[&str]) -> bool {
    let usual = match program {
        "make" | "gmake" => MAKEFILES,
        "just" => JUSTFILES,
        "task" => TASKFILES,
        "nix" | "nix-shell" | "nix-build" => {
            ["flake.nix", "flake.lock", "shell.nix", "default.nix"].iter().for_each(|file| command.word(file));
            return false;
        }
        "foreman" | "honcho" | "overmind" | "hivemind" => {
            command.word("Procfile");
            return false;
        }
        _ => return false,
    };
    let named = values(args, &["-f", "--file", "--justfile", "-t", "--taskfile"]);
    let (settings, mut targets): (Vec<_>, Vec<_>) =
        operands(args, "-C --directory -d --dir -f --file --justfile -t --taskfile")
            .into_iter()
            .partition(|arg| is_assignment(arg));
    if targets.is_empty() {
        targets.push(DEFAULT);
    }
    let steps = command.aside(|command| {
        let folder = values(args, &["-C", "--directory", "-d", "--dir"]).pop();
        command.steps.extend(folder.map(|folder| Step::Enter(folder.to_owned())));
        for target in &targets {
            command.call(if named.is_empty() { usual } else { &named }, target);
        }
        targets.iter().chain(&settings).for_each(|word| command.word(word));
    });
    command.steps.push(Step::Apart(steps));
    true
}

struct Rule<'a> {
    targets: Vec<String>,
    prerequisites: String,
    lines: Vec<&'a str>,
}

/// Both have unindented rules, each with its indented commands.
pub fn rules(text: &str, is_just: bool) -> Vec<Task> {
    let text = text.replace("\\\n", " ");
    let (mut rules, mut shared): (Vec<Rule>, Vec<&str>) = Default::default();
    let mut variables = BTreeMap::from([("MAKE", "make".to_owned())]);
    for line in text.lines().filter(|line| !line.trim().is_empty() && !line.trim_start().starts_with('#')) {
        let is_command = line.starts_with('\t') || is_just && line.starts_with(' ');
        let header = line
            .split_once(':')
            .filter(|(head, rest)| !rest.trim_start_matches(':').starts_with('=') && (is_just || !head.contains('=')));
        match (rules.last_mut(), header) {
            (Some(rule), _) if is_command => rule.lines.push(line),
            (_, Some((head, rest))) => {
                let head = expanded(head, &variables).replace('%', HOLE_STR);
                let names = head.split_whitespace().map(|name| name.trim_start_matches('@').to_owned());
                let targets = names.take(if is_just { 1 } else { usize::MAX }).collect();
                rules.push(Rule { targets, prerequisites: rest.to_owned(), lines: Vec::new() });
            }
            _ => {
                shared.push(line);
                if let Some((name, value)) = line.split_once('=') {
                    let name = name.trim_end_matches([':', '?', '+', ' ', '\t']).rsplit(' ').next().unwrap_or(name);
                    let value = expanded(value.trim(), &variables);
                    let known = variables.entry(name).or_default();
                    if known.len() + value.len() < MAX_VARIABLE_BYTES {
                        *known = format!("{known} {value}").trim().to_owned();
                    }
                }
            }
        }
    }
    let steps_of = |line: &str| {
        Step::Apart(commands::steps(&expanded(line.trim_start_matches(['\t', ' ', '@', '-', '+']), &variables)))
    };
    // Make's variables are read where they are used.
    let acts =
        |line: &&&str| is_just || line.contains("include ") || line.contains("$(shell") || line.starts_with("export");
    let common = shared.iter().filter(acts).map(|line| steps_of(line)).collect();
    let mut tasks = vec![task(COMMON, Cue::Called, Start::Around, &shared, common)];
    rules.retain(|rule| rule.targets != [".PHONY"]);
    for (place, rule) in rules.iter().enumerate() {
        let mut steps: Vec<_> = rule.lines.iter().map(|line| steps_of(line)).collect();
        let needed = expanded(rule.prerequisites.split('#').next().unwrap_or(""), &variables);
        for name in needed.split([' ', '\t', '(', ')']).filter(|name| !name.is_empty()) {
            steps.extend([Step::Call(Link::Runs, Holder::Same, name.to_owned()), Step::Word(name.to_owned())]);
        }
        for name in rule.targets.iter().map(String::as_str).chain((place == 0).then_some(DEFAULT)) {
            tasks.push(task(name, cue(name), Start::Beside, (&needed, &rule.lines), steps.clone()));
        }
    }
    tasks
}

fn expanded(text: &str, variables: &BTreeMap<&str, String>) -> String {
    let mut pieces = text.split('$');
    let mut result = pieces.next().unwrap_or("").to_owned();
    for piece in pieces {
        let reference = piece.strip_prefix(['(', '{']).and_then(|inside| inside.split_once([')', '}']));
        match reference.and_then(|(name, rest)| Some((variables.get(name)?, rest))) {
            Some((value, rest)) => result.extend([value, rest]),
            None => result.extend(["$", piece]),
        }
    }
    result
}

fn cue(target: &str) -> Cue {
    if packages::cue_by_name(target) == Cue::Called { Cue::Called } else { Cue::Environment }
}

pub fn taskfile(file: &Value) -> Vec<Task> {
    let shared: Value =
        entries(file).filter(|(key, _)| *key != "tasks").map(|(key, value)| (key, value.clone())).collect();
    let mut tasks = vec![task(COMMON, Cue::Called, Start::Beside, shared.to_string(), settings::steps(&shared))];
    for (name, definition) in entries(&file["tasks"]) {
        let mut steps = settings::steps(definition);
        let listed = |key: &str| definition.get(key).and_then(Value::as_array).into_iter().flatten();
        let called = listed("deps").filter_map(Value::as_str);
        let called = called.chain(listed("deps").chain(listed("cmds")).filter_map(|entry| entry.get("task")?.as_str()));
        steps.extend(called.map(|other| Step::Call(Link::Runs, Holder::Same, other.to_owned())));
        tasks.push(task(name, cue(name), Start::Beside, definition.to_string(), steps));
    }
    tasks
}
