//! A selection as arguments for a runner, or as a job matrix for GitHub Actions.

use std::num::NonZeroUsize;
use std::path::Path;

use e2e_impactd_proto::query::Share;
use e2e_impactd_proto::terms::Framework;
use e2e_impactd_proto::{Error, Result};
use serde::Serialize;

use super::Runner;
use crate::output;
use crate::session::Session;

/// GitHub refuses a larger matrix.
const MAX_JOBS: usize = 256;

/// Prints the arguments for a runner that is started in the current directory: one a line, as fish splits them.
pub fn print_arguments(session: &Session, suites: &[Share], framework: Framework) -> Result<()> {
    let runner = Runner { root: session.root(), suite: only_suite(session.root(), suites, framework)? };
    let inside = session.directory().strip_prefix(session.root()).unwrap_or(Path::new(""));
    let from = inside.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/");
    let arguments = for_a_shell(runner, &runner.suite.run, &from)?;
    if let Some(other) = suites.iter().find(|suite| suite.framework != framework && !suite.run.is_empty()) {
        output::warn(&format!("{0} specs are selected too: --format {0} prints their arguments", other.framework));
    }
    output::print(arguments.iter().map(|argument| format!("{argument}\n")).collect::<String>())
}

/// Prints one job for each suite that has something to run, or up to `shards` of them.
pub fn print_matrix(session: &Session, suites: &[Share], shards: Option<NonZeroUsize>) -> Result<()> {
    let mut include = Vec::new();
    for suite in suites {
        let count = shards.map_or(1, NonZeroUsize::get).min(suite.run.len());
        for shard in 0..count {
            // Dealt in turn, as the specs of one folder tend to be alike in length.
            let specs: Vec<String> = suite.run.iter().skip(shard).step_by(count).cloned().collect();
            include.push(Job {
                config: suite.config.as_deref(),
                framework: suite.framework,
                args: for_a_shell(Runner { root: session.root(), suite }, &specs, &suite.folder)?.join(" "),
                specs,
                folder: if suite.folder.is_empty() { "." } else { &suite.folder },
                shard: format!("{}/{count}", shard + 1),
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
    folder: &'a str,
    /// For the runner, started in `folder`.
    args: String,
    shard: String,
}

fn only_suite<'a>(root: &Path, suites: &'a [Share], framework: Framework) -> Result<&'a Share> {
    match suites.iter().filter(|suite| suite.framework == framework).collect::<Vec<_>>().as_slice() {
        [suite] => Ok(suite),
        [] => Err(Error::input(format!("there is no {framework} suite"), "`e2e-impactd doctor` shows what was found")),
        several => {
            let names: Vec<String> = several.iter().map(|suite| Runner { root, suite }.name()).collect();
            Err(Error::input(
                format!("one {framework} run loads one config, and there are several: {}", names.join(", ")),
                "choose one with --config, or start them all with `e2e-impactd run`",
            ))
        }
    }
}

/// Filters are written to survive a shell, but the path of a config can only be given as it is.
fn for_a_shell(runner: Runner, specs: &[String], from: &str) -> Result<Vec<String>> {
    let arguments = runner.arguments(specs, from);
    if arguments.iter().any(|argument| argument.contains([' ', '\t', '\n'])) {
        return Err(Error::input(
            format!("a shell would split the path of {} at its space", runner.name()),
            "run this in that config's folder, or use `e2e-impactd run`",
        ));
    }
    Ok(arguments)
}
