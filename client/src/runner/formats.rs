//! A selection as arguments for a runner, or as a job matrix for GitHub Actions.

use std::num::NonZeroUsize;
use std::path::Path;

use e2e_impactd_proto::query::Selection;
use e2e_impactd_proto::terms::Framework;
use e2e_impactd_proto::{Error, Result};
use serde::Serialize;

use super::Task;
use super::paths::slashed;
use crate::budget::{Timings, shards};
use crate::output;
use crate::session::Session;

/// GitHub refuses a larger matrix.
const MAX_JOBS: usize = 256;

/// Prints the arguments for a runner that is started in the current directory: one a line, as fish splits them.
pub fn print_arguments(session: &Session, selection: &Selection, framework: Framework) -> Result<()> {
    let tasks = Task::all(session.root(), selection);
    let from = slashed(session.directory().strip_prefix(session.root()).unwrap_or(Path::new("")));
    let arguments = for_a_shell(only_task(&tasks, framework)?, &from)?;
    if let Some(other) = tasks.iter().find(|task| task.runner.suite.framework != framework && !task.is_idle()) {
        let other = other.runner.suite.framework;
        output::warn(&format!("{other} specs are selected too: --format {other} prints their arguments"));
    }
    output::print(arguments.iter().map(|argument| format!("{argument}\n")).collect::<String>())
}

/// Prints one job for each suite that has something to run, or up to `shards` of them.
pub fn print_matrix(
    session: &Session,
    selection: &Selection,
    shards: Option<NonZeroUsize>,
    timings: Option<&Timings>,
) -> Result<()> {
    let mut include = Vec::new();
    for task in Task::all(session.root(), selection).iter().filter(|task| !task.is_idle()) {
        let count = shards.map_or(1, NonZeroUsize::get).min(task.specs.len());
        let parts = task.split(shards::split(&task.specs, count, timings));
        let (suite, folder) = (task.runner.suite, task.runner.folder());
        for (index, part) in parts.iter().enumerate() {
            include.push(Job {
                config: suite.config.as_deref(),
                framework: suite.framework,
                args: for_a_shell(part, &folder)?.join(" "),
                specs: part.specs.clone(),
                folder: if folder.is_empty() { ".".to_owned() } else { folder.clone() },
                shard: format!("{}/{}", index + 1, parts.len()),
                seconds: timings.map(|timings| timings.total(&part.specs)),
            });
        }
    }
    if include.len() > MAX_JOBS {
        let cause = format!("the matrix would have {} jobs, and GitHub allows {MAX_JOBS}", include.len());
        return Err(Error::input(cause, "lower --shards"));
    }
    output::print(format!("{}\n", serde_json::json!({ "any": !include.is_empty(), "include": include })))
}

#[derive(Serialize)]
struct Job<'a> {
    config: Option<&'a str>,
    framework: Framework,
    specs: Vec<String>,
    folder: String,
    /// For the runner, started in `folder`.
    args: String,
    shard: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    seconds: Option<f64>,
}

fn only_task<'a>(tasks: &'a [Task], framework: Framework) -> Result<&'a Task<'a>> {
    match tasks.iter().filter(|task| task.runner.suite.framework == framework).collect::<Vec<_>>().as_slice() {
        [task] => Ok(task),
        [] => Err(Error::input(format!("there is no {framework} suite"), "`e2e-impactd doctor` shows what was found")),
        several => {
            let names: Vec<String> = several.iter().map(|task| task.runner.name()).collect();
            Err(Error::input(
                format!("one {framework} run loads one config, and there are several: {}", names.join(", ")),
                "choose one with --config, or start them all with `e2e-impactd run`",
            ))
        }
    }
}

/// Filters are written to survive a shell, but the path of a config can only be given as it is.
fn for_a_shell(task: &Task, from: &str) -> Result<Vec<String>> {
    let runner = task.runner;
    let Ok([arguments]) = <[_; 1]>::try_from(task.arguments(from)) else {
        return Err(Error::input(
            format!("no command line holds the {} specs to run of {}", task.specs.len(), runner.name()),
            "use `e2e-impactd run`, which starts the runner several times, or --format github with more --shards",
        ));
    };
    if arguments.iter().any(|argument| argument.contains([' ', '\t', '\n'])) {
        return Err(Error::input(
            format!("a shell would split the path of {} at its space", runner.name()),
            "run this in that config's folder, or use `e2e-impactd run`",
        ));
    }
    Ok(arguments)
}
