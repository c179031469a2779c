//! Makes a recording from the logs of a run.

mod fit;
mod flaws;
mod logs;
mod mapping;
mod owners;
mod reuse;
mod sources;
mod specs;
mod tally;
mod unmapped;

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::time::{SystemTime, UNIX_EPOCH};
use std::{fs, io};

use bincode::{Decode, Encode};
use e2e_impactd_proto::query::Share;
use e2e_impactd_proto::record::{MeasuredSide, Plan, Record, Recorded, RecordedSpec};
use e2e_impactd_proto::terms::Framework;
use e2e_impactd_proto::{Error, Result};
use model::Model;
use roaring::RoaringBitmap;

use self::flaws::Fault;
use self::logs::{Event, Time};
use self::owners::Owners;
use self::sources::Sources;
use self::specs::Reports;
use self::tally::Tally;
use super::data::{Checkout, File, Run};
use super::file::{self, ENCODING};
use super::outline::TOP;
use crate::workspace::Workspace;

const START_FILE: &str = "start";

/// The repository as the run found it.
#[derive(Encode, Decode)]
struct Start {
    at: Time,
    files: Vec<File>,
}

/// Says what to run, once it is sure that the result can be kept.
pub fn begin(workspace: &Workspace, request: &Record, model: &Model, suite: Option<usize>) -> Result<Plan> {
    let (git, snapshot) = (workspace.git()?, workspace.snapshot()?);
    let plan = plan(model, suite)?;
    let output = output(workspace, request.output.as_deref())?;
    file::read_or_start(&output)?;
    file::prepare_folder(&output)?;
    let committed = git.head_snapshot()?;
    let files = snapshot.iter().map(|(path, blob)| File {
        path: path.to_string(),
        blob: blob.as_bytes().to_vec(),
        is_committed: committed.contains_key(path),
    });
    let at = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_millis() as Time;
    let start = bincode::encode_to_vec(Start { at, files: files.collect() }, ENCODING).map_err(io::Error::other);
    start.and_then(|start| fs::write(request.folder.join(START_FILE), start)).map_err(|error| lost(request, &error))?;
    Ok(plan)
}

/// Writes nothing if no test ran.
pub fn finish(workspace: &Workspace, request: &Record) -> Result<Recorded> {
    let read = || -> io::Result<_> {
        let start = bincode::decode_from_slice(&fs::read(request.folder.join(START_FILE))?, ENCODING);
        Ok((start.map_err(io::Error::other)?.0, logs::read(&request.folder)?))
    };
    let (start, logs): (Start, _) = read().map_err(|error| lost(request, &error))?;
    let (root, model) = (workspace.root(), workspace.model()?);
    let mut checkout = Checkout { files: start.files, runs: Vec::new() };
    let mut reports = Reports { root, listings: Vec::new(), results: Vec::new() };
    for event in logs.iter().flat_map(|log| &log.events) {
        match event {
            Event::Listing(report) if report.at >= start.at => reports.listings.push(report),
            Event::Results(report) if report.at >= start.at => reports.results.push(report),
            _ => {}
        }
    }
    let snapshot = super::snapshot_of(&checkout);
    let sources = Sources::new(&snapshot, workspace.library());
    let owners = Owners::new(root, &logs, &reports.results, reports.specs(&model), start.at);
    let mut tally = Tally::new(&request.folder, &logs, &owners, &sources);
    tally.count_servers(&logs);
    tally.count_browsers(&logs, start.at);
    tally.count_unmapped(&model, root);
    let records = reports.records(&logs, &owners, &model, &mut tally.flaws);
    checkout.runs.push(Run { specs: records.into_iter().map(Some).collect(), ..tally.run() });

    let specs = describe_specs(&checkout, &owners);
    let incomplete: RoaringBitmap =
        specs.iter().zip(0..).filter(|(spec, _)| !spec.complete).map(|(_, at)| at).collect();
    tally.flaws.add(Fault::Incomplete, "", &incomplete);
    let mut seconds = reports.seconds();
    seconds.retain(|path, _| specs.binary_search_by(|spec| spec.spec.cmp(path)).is_ok_and(|at| specs[at].complete));
    let measured = tally.ran_on.iter().map(|(&side, ran)| {
        let files = ran.iter().filter(|(_, function)| *function == TOP).count();
        MeasuredSide { side, files, functions: ran.len() - files }
    });
    let output = output(workspace, request.output.as_deref())?;
    if !specs.is_empty() {
        file::update(&output, |recording| recording.refresh(checkout))?;
    }
    Ok(Recorded {
        file: request.output.clone().unwrap_or_else(|| output.display().to_string()),
        specs,
        measured: measured.collect(),
        not_measured: tally.flaws.word(&owners),
        seconds,
    })
}

/// Adds recordings to another. Gives the number of specs in the result.
pub fn merge(workspace: &Workspace, inputs: &[String], into: Option<&str>) -> Result<usize> {
    let inputs: Vec<_> = inputs.iter().map(|name| workspace.context().directory.join(name)).collect();
    let (merged, mut specs) = (file::read_all(&inputs)?, 0);
    file::update(&output(workspace, into)?, |recording| {
        merged.checkouts.into_iter().for_each(|checkout| recording.refresh(checkout));
        let records = recording.checkouts.iter().flat_map(Checkout::records);
        specs = records.map(|(_, _, spec)| &spec.path).collect::<BTreeSet<_>>().len();
    })?;
    Ok(specs)
}

fn output(workspace: &Workspace, named: Option<&str>) -> Result<PathBuf> {
    named.map_or_else(|| file::own_path(workspace), |name| Ok(workspace.context().directory.join(name)))
}

fn plan(model: &Model, only: Option<usize>) -> Result<Plan> {
    let is_playwright = |suite: &usize| model.suites()[*suite].framework == Framework::Playwright;
    let all = model.specs().iter().flat_map(|spec| spec.suites.iter().copied()).filter(is_playwright);
    let to_run: BTreeSet<_> = all.filter(|suite| only.is_none_or(|only| only == *suite)).collect();
    if to_run.is_empty() {
        return Err(Error::input(
            "only a Playwright suite can be recorded",
            "for Cypress, give each spec's coverage to `e2e-impactd learn`",
        ));
    }
    let sharing = model.specs().iter().filter(|spec| spec.suites.iter().any(|suite| to_run.contains(suite)));
    let to_list: BTreeSet<_> = sharing.flat_map(|spec| spec.suites.iter().copied()).filter(is_playwright).collect();
    let share = |index: usize| {
        let suite = &model.suites()[index];
        let specs = model.specs().iter().filter(|spec| spec.suites.contains(&index));
        Share {
            framework: suite.framework,
            config: suite.config.as_ref().map(ToString::to_string),
            folder: suite.folder.clone(),
            run: specs.map(|spec| spec.path.to_string()).collect(),
            deferred: Vec::new(),
            skipped: Vec::new(),
            setup_files: Vec::new(),
        }
    };
    let shares = |suites: BTreeSet<usize>| suites.into_iter().map(share).collect();
    Ok(Plan { to_run: shares(to_run), to_list: shares(to_list) })
}

fn describe_specs(checkout: &Checkout, owners: &Owners) -> Vec<RecordedSpec> {
    let (run, whole) = (&checkout.runs[0], checkout.whole_specs());
    let blank = |spec: &String| RecordedSpec {
        spec: spec.clone(),
        complete: whole.contains(spec.as_str()),
        functions: 0,
        files: Vec::new(),
    };
    let mut specs: Vec<_> = owners.specs.iter().map(blank).collect();
    for (path, loaded) in &run.loaded {
        for index in loaded.crowds[TOP + 1..].iter().flat_map(|&crowd| run.crowd(crowd)) {
            let spec = &mut specs[index as usize];
            spec.functions += 1;
            if spec.files.last() != Some(path) {
                spec.files.push(path.clone());
            }
        }
    }
    specs
}

fn lost(request: &Record, error: &io::Error) -> Error {
    Error::failed(
        format!("cannot use the logs in {}: {error}", request.folder.display()),
        "free some space and record again; what was recorded before is kept",
    )
}
