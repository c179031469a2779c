//! What was understood of the repository, and what was not. A fault in it is a finding here, never an error.

use e2e_impactd_proto::Result;
use e2e_impactd_proto::doctor::{AppFound, Checkup, Problem, ProblemKind, SuiteFound};
use e2e_impactd_proto::request::GitIntake;
use model::Model;

use crate::workspace::Workspace;

const UNPARSED: &str = "such a file counts as one declaration, or runs every spec if none of it was read; a `[[rule]]` \
                        or `inert` in e2e-impact.toml narrows that";
const UNRESOLVED_IMPORT: &str = "changes cannot be traced through such an import; mend the path, declare its alias \
                                 under `paths` in tsconfig.json, or, if the file is generated, add a `[[rule]]` for \
                                 its sources to e2e-impact.toml";
const UNRESOLVED_VISIT: &str =
    "such a spec runs for every change to its app; write the URL's path as a literal, a constant or a template";
const COMPUTED: &str = "the selection is widened to be safe; write the value in the config as a literal to narrow it";

pub fn checkup(workspace: &Workspace) -> Result<Checkup> {
    let model = workspace.model()?;
    let mut problems = Vec::new();
    let comparison = match workspace.config() {
        Ok(_) => workspace.compare(&GitIntake::Default).map_err(|error| (ProblemKind::Base, error)),
        Err(error) => Err((ProblemKind::Config, error)),
    };
    let comparison =
        comparison.map_err(|(kind, error)| problems.push(Problem::new(kind, error.cause, error.cure))).ok();
    if let Some(unknown) = comparison.as_ref().and_then(|comparison| comparison.unknown_base.clone()) {
        problems.push(Problem::new(ProblemKind::Base, unknown.reason, unknown.cure.unwrap_or_default()));
    }
    let (suites, apps) = (suites(&model), apps(&model));
    problems.extend(missing_parts(&suites, &apps));
    problems.extend(
        model
            .suites
            .plans()
            .iter()
            .flat_map(|plan| &plan.warnings)
            .map(|warning| Problem::new(ProblemKind::Suite, warning.message.clone(), COMPUTED)),
    );
    problems.extend(blind_spots(&model));
    problems.extend(super::doubts::costliest(&model));
    if workspace.config().is_ok() {
        problems.extend(crate::recording::problems(workspace, |paths, keep| {
            super::query::trace_each(workspace, paths, keep)
        })?);
    }
    Ok(Checkup {
        root: workspace.root().display().to_string(),
        files: workspace.snapshot()?.len(),
        suites,
        apps,
        merge_base: comparison.as_ref().and_then(|comparison| Some(comparison.merge_base?.to_string())),
        base: comparison.and_then(|comparison| comparison.base),
        problems,
    })
}

fn suites(model: &Model) -> Vec<SuiteFound> {
    let suites = model.suites().iter().enumerate().map(|(id, suite)| SuiteFound {
        framework: suite.framework,
        config: suite.config.as_ref().map(ToString::to_string),
        specs: model.specs().iter().filter(|spec| spec.suites.contains(&id)).count(),
        apps: suite.apps.iter().map(|folder| shown(folder)).collect(),
    });
    suites.collect()
}

fn apps(model: &Model) -> Vec<AppFound> {
    let found = |(folder, frameworks): (String, Vec<&str>)| AppFound {
        folder: shown(&folder),
        frameworks: frameworks.into_iter().map(str::to_owned).collect(),
    };
    model.apps().into_iter().map(found).collect()
}

fn shown(folder: &str) -> String {
    if folder.is_empty() { "." } else { folder }.to_owned()
}

fn missing_parts(suites: &[SuiteFound], apps: &[AppFound]) -> Vec<Problem> {
    if suites.is_empty() {
        let cure = "add a playwright.config.* or cypress.config.* file, and see that git does not ignore it";
        return vec![Problem::new(ProblemKind::Suite, "no Playwright or Cypress suite was found", cure)];
    }
    let empty = suites.iter().filter(|suite| suite.specs == 0).map(|suite| {
        let cure = "check its testDir, testMatch or specPattern, and see that git does not ignore the specs";
        Problem { at: suite.config.clone(), ..Problem::new(ProblemKind::Suite, "this suite has no specs", cure) }
    });
    let no_framework = apps.iter().all(|app| app.frameworks.is_empty()).then(|| {
        let cure = "a change that leads to no known screen runs every spec; map folders to specs with `[[rule]]` in \
                    e2e-impact.toml";
        Problem::new(ProblemKind::App, "no web framework was recognised", cure)
    });
    empty.chain(no_framework).collect()
}

fn blind_spots(model: &Model) -> impl Iterator<Item = Problem> {
    let blind = model.blind_spots();
    let kinds = [
        (ProblemKind::Unparsed, blind.unparsed, UNPARSED),
        (ProblemKind::UnresolvedImport, blind.unresolved_imports, UNRESOLVED_IMPORT),
        (ProblemKind::UnresolvedVisit, blind.unresolved_visits, UNRESOLVED_VISIT),
    ];
    kinds.into_iter().flat_map(|(kind, spots, cure)| {
        spots.into_iter().map(move |(at, detail)| Problem { at: Some(at), ..Problem::new(kind, detail, cure) })
    })
}
