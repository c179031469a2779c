//! Which suite a command is about.

use e2e_impactd_proto::terms::Warning;
use e2e_impactd_proto::{Error, Result, wording};
use model::Model;

use crate::workspace::Workspace;

/// The index of the suite that `config` names, if it names one. It is an error for there to be no spec to choose.
pub fn chosen(workspace: &Workspace, model: &Model, config: Option<&str>) -> Result<Option<usize>> {
    if model.specs().is_empty() {
        return Err(no_suite(workspace));
    }
    let only = named(workspace, model, config)?;
    if let (Some(index), Some(typed)) = (only, config)
        && !has_specs(model, index)
    {
        return Err(Error::input(format!("{typed} selects no spec"), "check where it looks for specs"));
    }
    Ok(only)
}

pub fn named(workspace: &Workspace, model: &Model, config: Option<&str>) -> Result<Option<usize>> {
    let Some(typed) = config else { return Ok(None) };
    let suites = model.suites();
    let position = |path: &str| suites.iter().position(|suite| suite.config.as_deref() == Some(path));
    // JSON gives configs from the root, and a script may pass one on from any folder.
    let index = position(&workspace.repo_path(typed)?).or_else(|| position(typed)).ok_or_else(|| {
        let cure = match wording::some(suites.iter().filter_map(|suite| suite.config.as_ref()), 10).as_str() {
            "" => "leave --config out, since this suite has no config file".to_owned(),
            known => format!("give --config one of: {known}"),
        };
        Error::input(format!("{typed} is not the config of a Playwright or Cypress suite"), cure)
    })?;
    Ok(Some(index))
}

pub fn not_a_spec(typed: &str) -> Error {
    Error::input(format!("{typed} is not a spec"), "`e2e-impactd specs` lists the specs")
}

fn no_suite(workspace: &Workspace) -> Error {
    Error::input(
        format!("no Playwright or Cypress suite was found in {}", workspace.root().display()),
        "run this where the specs are, or add the runner's config; `e2e-impactd doctor` shows what was found",
    )
}

fn has_specs(model: &Model, suite: usize) -> bool {
    model.specs().iter().any(|spec| spec.suites.contains(&suite))
}

pub fn empty_warnings(model: &Model, only: Option<usize>) -> impl Iterator<Item = Warning> {
    let is_empty = move |index: usize| only.is_none_or(|only| only == index) && !has_specs(model, index);
    let suites = model.suites().iter().enumerate().filter(move |(index, _)| is_empty(*index));
    suites.filter_map(|(_, suite)| suite.config.as_ref()).map(|config| {
        let message = format!("no spec of {config} was found, so `run` and the runners' formats run that suite whole");
        Warning::new("empty-suite", message)
    })
}
