//! From a path or a title to the specs to run, and their suite.

use base::repo_path::{RepoPath, file_name};
use base::snapshot::Snapshot;
use e2e_impactd_proto::debug::{Locate, Target};
use e2e_impactd_proto::query::Share;
use e2e_impactd_proto::terms::Framework;
use e2e_impactd_proto::{Error, Result};
use heal::syntax::{Chain, Kind, Source, api};
use model::{Model, Spec};

use crate::workspace::Workspace;

pub fn locate(workspace: &Workspace, request: &Locate) -> Result<Target> {
    let git = workspace.git()?;
    let healer = workspace.config()?.heal.command.clone();
    let (model, snapshot) = (workspace.model()?, workspace.snapshot()?);
    let mut specs: Vec<&Spec> = model.specs().iter().collect();
    if let Some(typed) = &request.spec {
        let path = workspace.repo_path(typed)?;
        if !snapshot.contains_key(&path) {
            return Err(Error::input(
                format!("there is no file {typed}"),
                "`e2e-impactd specs` lists the specs; give a title with -g",
            ));
        }
        specs.retain(|spec| spec.path == path);
        if specs.is_empty() {
            return Ok(Target { specs: vec![path.to_string()], suite: None, dirty: Vec::new(), healer });
        }
    }
    let only = crate::commands::suite::chosen(workspace, &model, request.config.as_deref())?;
    specs.retain(|spec| only.is_none_or(|only| spec.suites.contains(&only)));
    if let Some(title) = request.title.as_deref() {
        specs = titled(specs, title);
    }
    let suites = specs.iter().flat_map(|spec| spec.suites.iter().copied());
    // `playwright.config.ts` before `playwright.smoke.config.ts`.
    let rank = |suite: &usize| {
        let suite = &model.suites()[*suite];
        (suite.framework != Framework::Playwright, suite.config.as_ref().map(|config| file_name(config).len()))
    };
    let suite = only.filter(|_| !specs.is_empty()).or_else(|| suites.min_by_key(rank));
    let suite = suite.ok_or_else(|| Error::input("that config does not select the spec", "leave --config out"))?;
    specs.retain(|spec| spec.suites.contains(&suite));

    let committed = git.head_snapshot()?;
    let paths = specs.iter().map(|spec| &spec.path);
    let dirty = paths.clone().filter(|path| committed.get(*path) != snapshot.get(*path));
    Ok(Target {
        dirty: dirty.map(ToString::to_string).collect(),
        specs: paths.map(ToString::to_string).collect(),
        suite: Some(share(&model, suite)),
        healer,
    })
}

/// Whether a file that no config selects is a test all the same, by its name or by what it calls.
pub fn is_test_file(workspace: &Workspace, snapshot: &Snapshot, path: &RepoPath) -> bool {
    let Some(blob) = snapshot.get(path) else { return false };
    let is_named_so = file_name(path).split(['.', '_', '-']).any(|word| matches!(word, "test" | "spec" | "cy"));
    let source = || Source::parse(path, &workspace.library().bytes(path, *blob)?).ok();
    is_named_so
        || source().is_some_and(|source| {
            let mut calls = source.written.descendants().filter(|node| node.kind == Kind::Call);
            calls.any(|call| api::section(&Chain::of(call)) == Some(api::Section::Test))
        })
}

/// The specs with that very title, else those with a title that holds it. A title may also be computed, or joined
/// from a group's and a test's, which only the runner can tell: then all stay.
fn titled<'a>(specs: Vec<&'a Spec>, title: &str) -> Vec<&'a Spec> {
    let lower = title.to_lowercase();
    let tests: [&dyn Fn(&String) -> bool; 2] = [&|own| own == title, &|own| own.to_lowercase().contains(&lower)];
    let matching = |test| specs.iter().copied().filter(|spec| spec.titles.iter().any(test)).collect::<Vec<_>>();
    tests.into_iter().map(matching).find(|found| !found.is_empty()).unwrap_or(specs)
}

fn share(model: &Model, index: usize) -> Share {
    let suite = &model.suites()[index];
    let specs = model.specs().iter().filter(|spec| spec.suites.contains(&index));
    Share {
        deferred: Vec::new(),
        framework: suite.framework,
        config: suite.config.as_ref().map(ToString::to_string),
        folder: suite.folder.clone(),
        run: specs.map(|spec| spec.path.to_string()).collect(),
        skipped: Vec::new(),
        setup_files: suite.setup_files.iter().map(ToString::to_string).collect(),
    }
}
