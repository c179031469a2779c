//! `init`: a first `e2e-impact.toml`, which changes no answer until it is edited.

use std::fs::File;
use std::io::{self, Write};
use std::process::ExitCode;

use e2e_impactd_daemon::CONFIG_FILE;
use e2e_impactd_proto::query::{Intake, Query, SafetyNetSource, Selection, Share};
use e2e_impactd_proto::request::{Answer, Command};
use e2e_impactd_proto::wording::count;
use e2e_impactd_proto::{Error, Result};

use crate::escape::terminal;
use crate::output;
use crate::runner::Runner;
use crate::session::{Session, wrong_answer};

/// Write a commented e2e-impact.toml from what is detected. Overwrites nothing
#[derive(clap::Args)]
#[command(after_help = "Example:\n  e2e-impactd init")]
pub struct Args {}

pub fn run(session: &Session) -> Result<ExitCode> {
    let path = session.root().join(CONFIG_FILE);
    let exists = || Error::input(format!("{} already exists", path.display()), "edit it, or remove it to start again");
    if path.symlink_metadata().is_ok() {
        return Err(exists());
    }
    let select = |intake| match session.ask(Command::Query(Query { intake, ..Query::default() }))? {
        Answer::Query(selection) => Ok(selection),
        _ => Err(wrong_answer()),
    };
    let base = select(Intake::default()).ok().and_then(|selection| selection.scope.base);
    // Any change that is not empty shows the suites and the Safety Net.
    let selection = select(Intake::Files(vec![path.to_string_lossy().into_owned()]))?;
    let text = config(&selection, base.as_deref(), session);
    File::create_new(&path).and_then(|mut file| file.write_all(text.as_bytes())).map_err(|error| {
        match error.kind() {
            io::ErrorKind::AlreadyExists => exists(),
            _ => Error::failed(format!("cannot write {}: {error}", path.display()), "check the folder's permissions"),
        }
    })?;
    output::print(format!("Wrote {}\n", terminal(&path.to_string_lossy())))?;
    Ok(ExitCode::SUCCESS)
}

fn config(selection: &Selection, base: Option<&str>, session: &Session) -> String {
    let suite = |suite: &Share| {
        let (name, size) = (Runner { root: session.root(), suite }.name(), suite.run.len() + suite.skipped.len());
        format!("#   {} ({})\n", terminal(&name), count(size, "spec"))
    };
    let suites: String = selection.suites.iter().map(suite).collect();
    let base = match base {
        Some(remote) if remote.starts_with("origin/") => format!("base = {}", quoted(remote)),
        // A local branch may be missing from other clones, as it is in CI.
        local => format!("# base = {}", quoted(local.unwrap_or("origin/main"))),
    };
    let today = match selection.safety_net_source {
        Some(SafetyNetSource::Inferred) => "No spec is tagged or named smoke, sanity or critical, so one is inferred.",
        _ => "Unset, it is the specs tagged or named smoke, sanity or critical.",
    };
    let safety_net = selection.safety_net.iter().take(3).map(|spec| quoted(spec)).collect::<Vec<_>>().join(", ");
    let some_spec = quoted(selection.run.first().map_or("e2e/orders.spec.ts", String::as_str));
    format!(
        r#"# Settings for e2e-impactd; each is optional. The suites are read from the runners' own configs:
{suites}
# The branch that a change is compared with.
{base}

# Globs or tags of the specs that run for every change.
# {today}
# safety_net = [{safety_net}]

# Files that reach every spec, and files that reach none, besides those that are recognised.
# global = ["infra/**"]
# inert = ["storybook/**"]

# What runs when no spec reaches a changed screen: "run-all", or "safety-net" to accept the gap.
uncovered = "run-all"

# An edge that no analysis can see, such as a backend in another language.
# [[rule]]
# sources = ["worker/**"]
# specs = [{some_spec}]
"#
    )
}

/// TOML reads a JSON string as its own.
fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}
