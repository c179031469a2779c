//! `init`: a first `e2e-impact.toml` or CI workflow. Neither skips anything until it is edited.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use e2e_impactd_proto::query::{Intake, Query, SafetyNetSource, Selection, Share};
use e2e_impactd_proto::request::{Answer, Command};
use e2e_impactd_proto::wording::count;
use e2e_impactd_proto::{CONFIG_FILE, Error, Result};

use crate::escape::terminal;
use crate::output;
use crate::provider::Provider;
use crate::runner::Runner;
use crate::session::{Session, wrong_answer};
use crate::workflow::Workflow;

/// Write a commented e2e-impact.toml, or a CI workflow, from what is detected. Overwrites nothing
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  e2e-impactd init\n  e2e-impactd init --ci")]
pub struct Args {
    /// Write the CI workflow instead, in shadow mode. The provider is detected unless you name it
    #[arg(long, value_enum, value_name = "PROVIDER")]
    ci: Option<Option<Provider>>,
}

pub fn run(args: Args, session: &Session) -> Result<ExitCode> {
    let select = |intake, is_for_runners| match session.ask(Command::Query(Query {
        intake,
        is_for_runners,
        ..Query::default()
    }))? {
        Answer::Query(selection) => Ok(selection),
        _ => Err(wrong_answer()),
    };
    let base = || select(Intake::default(), true).ok().and_then(|selection| selection.scope.base);
    let Some(named) = args.ci else {
        let path = unused(session.root().join(CONFIG_FILE))?;
        // Any change that is not empty shows the suites and the Safety Net.
        let selection = select(Intake::Everything, false)?;
        create(&path, &config(&selection, base().as_deref(), session))?;
        return Ok(ExitCode::SUCCESS);
    };
    let provider = named.or_else(|| Provider::detect(session.root())).ok_or_else(|| {
        Error::input("no remote or file says which CI this repository uses", "give `--ci github` or `--ci gitlab`")
    })?;
    let base = base().unwrap_or_else(|| "main".to_owned());
    let branch = base.strip_prefix("origin/").unwrap_or(&base);
    let workflow = Workflow::new(provider, session.root(), &*select(Intake::Everything, true)?, branch)?;
    create(&unused(session.root().join(workflow.path))?, &workflow.text)?;
    output::print("It runs every spec, and reports what skipping would have done, until E2E_MODE is enforce.\n")?;
    output::print(workflow.steps_left.iter().map(|step| format!("- {}\n", terminal(step))).collect::<String>())?;
    Ok(ExitCode::SUCCESS)
}

fn unused(path: PathBuf) -> Result<PathBuf> {
    if path.symlink_metadata().is_ok() {
        return Err(Error::input(
            format!("{} already exists", path.display()),
            "edit it, or move it away to start again",
        ));
    }
    Ok(path)
}

fn create(path: &Path, text: &str) -> Result<()> {
    let write = || {
        fs::create_dir_all(path.parent().unwrap_or(path))?;
        File::create_new(path)?.write_all(text.as_bytes())
    };
    write().map_err(|error| {
        Error::failed(format!("cannot write {}: {error}", path.display()), "check the folder's permissions")
    })?;
    output::print(format!("Wrote {}\n", terminal(&path.to_string_lossy())))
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

# Tags or globs of flaky tests, which `run` runs and reports, but does not fail for.
# quarantine = ["@flaky"]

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
