//! The course of `debug`: repeat the test, then ask why it fails.

mod cypress;
mod healer;
mod playwright;
mod repeats;
pub mod report;

use e2e_impactd_proto::debug::{Diagnose, Drift, Finding, Locate, Route, Symptom, Target};
use e2e_impactd_proto::heal::Heals;
use e2e_impactd_proto::request::{Answer, Command};
use e2e_impactd_proto::terms::{Framework, Warning};
use e2e_impactd_proto::{Error, Result};
use serde::Serialize;

use self::healer::Healer;
use self::repeats::{Repeats, Test};
use crate::runner::Runner;
use crate::session::{Session, wrong_answer};

const REPEATS: u32 = 5;
const FLAKE_REPEATS: u32 = 10;

#[derive(clap::Args)]
pub struct Options {
    /// The spec that is red
    #[arg(required_unless_present = "title")]
    spec: Option<String>,

    /// Keep to the tests whose title holds this text, taken literally
    #[arg(short = 'g', long = "grep", value_name = "TITLE", allow_hyphen_values = true, value_parser = clap::builder::NonEmptyStringValueParser::new())]
    title: Option<String>,

    /// Run it 10 times instead of 5; works for Cypress too
    #[arg(long)]
    flake: bool,

    /// Run nothing, and only ask whether a change reaches it; works for any runner
    #[arg(long, conflicts_with_all = ["flake", "report", "heal", "runner_arguments"])]
    drift: bool,

    /// Read this Playwright JSON report instead of running the test
    #[arg(long, value_name = "FILE")]
    report: Option<String>,

    /// For a locator or a timeout, start the configured healer, rerun the test and classify the edit
    #[arg(long)]
    heal: bool,

    /// Read the change since the merge base with REF, such as the last green commit
    #[arg(long, value_name = "REF")]
    base: Option<String>,

    /// The runner config to use, where several select the spec
    #[arg(long, value_name = "FILE")]
    config: Option<String>,

    /// Passed on to the runner
    #[arg(last = true, value_name = "RUNNER ARGS")]
    runner_arguments: Vec<String>,
}

#[derive(Serialize)]
pub struct Outcome {
    spec: String,
    /// The title of the test that the rest is about: the one that fails most.
    test: Option<String>,
    runs: u32,
    failures: u32,
    route: Route,
    symptom: Option<Symptom>,
    findings: Vec<Finding>,
    /// Runs that test once, from the repository root.
    command: Option<String>,
    /// The runner's messages for one failed run.
    output: Vec<String>,
    trace: Option<String>,
    drift: Option<Drift>,
    /// What `check` finds gone that the spec depends on.
    broken: Vec<e2e_impactd_proto::check::Finding>,
    hypotheses: Vec<String>,
    /// Every test that ran, the worst first.
    tests: Vec<Test>,
    healer: Option<Healer>,
    #[serde(flatten)]
    heals: Option<Heals>,
    pub warnings: Vec<Warning>,
}

pub fn debug(session: &Session, options: &Options) -> Result<Outcome> {
    let locate = Locate { spec: options.spec.clone(), title: options.title.clone(), config: options.config.clone() };
    let Answer::Locate(target) = session.ask(Command::Locate(locate))? else { return Err(wrong_answer()) };
    if options.drift {
        return diagnose(session, options, Outcome::new(only_spec(&target)?, Route::Diagnose), None);
    }
    let runs_here = |framework| framework == Framework::Playwright || (options.flake && options.report.is_none());
    let Some(suite) = target.suite.as_ref().filter(|suite| runs_here(suite.framework)) else {
        return Ok(Outcome::new(&target.specs[0], Route::NotPlaywright));
    };
    let repeats = Repeats {
        runner: Runner { root: session.root(), suite },
        specs: &target.specs,
        title: options.title.as_deref(),
        times: if options.flake { FLAKE_REPEATS } else { REPEATS },
        arguments: &options.runner_arguments,
    };
    let tests = match &options.report {
        Some(file) => playwright::read(&repeats, file)?,
        None => repeats.run()?,
    };
    let worst = tests.first().ok_or_else(|| repeats.nothing_ran())?.clone();
    let route = match worst.failures {
        0 => Route::Passing,
        failures if failures < worst.runs => Route::Flake,
        _ => Route::Diagnose,
    };
    let mut outcome = Outcome {
        test: (route != Route::Passing || tests.len() == 1).then(|| worst.full_title()),
        runs: worst.runs,
        failures: worst.failures,
        command: Some(repeats.command_line(&worst)),
        output: worst.errors.clone(),
        trace: worst.trace.clone(),
        tests,
        ..Outcome::new(&worst.spec, route)
    };
    if route == Route::Diagnose {
        outcome = diagnose(session, options, outcome, worst.line)?;
    }
    if outcome.rests_on_one_run() {
        let message = "one run cannot rule out a flake: run `debug` without --report to repeat the test";
        outcome.warnings.push(Warning::new("one-run", message));
    }
    if options.heal && outcome.route == Route::Healer {
        healer::heal(session, &target, &repeats, &worst, &mut outcome)?;
    } else if options.heal {
        let message = format!("no healer was started, because the route is {}", outcome.route);
        outcome.warnings.push(Warning::new("not-healed", message));
    }
    Ok(outcome)
}

fn diagnose(session: &Session, options: &Options, outcome: Outcome, line: Option<u32>) -> Result<Outcome> {
    let question = Diagnose {
        spec: outcome.spec.clone(),
        base: options.base.clone(),
        line,
        errors: outcome.output.clone(),
        report: options.report.clone(),
    };
    let Answer::Diagnose(mut diagnosis) = session.ask(Command::Diagnose(question))? else { return Err(wrong_answer()) };
    Ok(Outcome {
        route: diagnosis.route,
        symptom: (outcome.runs > 0).then_some(diagnosis.symptom),
        findings: diagnosis.findings,
        broken: diagnosis.broken,
        hypotheses: diagnosis.hypotheses,
        warnings: std::mem::take(&mut diagnosis.drift.warnings),
        drift: Some(diagnosis.drift),
        ..outcome
    })
}

fn only_spec(target: &Target) -> Result<&str> {
    match &*target.specs {
        [spec] => Ok(spec),
        _ => Err(Error::input("that title does not single out one spec", "give the spec's path as well")),
    }
}

impl Outcome {
    fn rests_on_one_run(&self) -> bool {
        (self.runs, self.failures) == (1, 1)
    }

    fn new(spec: &str, route: Route) -> Self {
        Self {
            spec: spec.to_owned(),
            test: None,
            runs: 0,
            failures: 0,
            route,
            symptom: None,
            findings: Vec::new(),
            command: None,
            output: Vec::new(),
            trace: None,
            drift: None,
            broken: Vec::new(),
            hypotheses: Vec::new(),
            tests: Vec::new(),
            healer: None,
            heals: None,
            warnings: Vec::new(),
        }
    }
}
