//! From what a run reports, perhaps from a checkout in another folder, to this repository's specs, places and files.

use std::collections::BTreeSet;

use base::repo_path;
use base::repo_path::RepoPath;
use base::snapshot::Snapshot;
use e2e_impactd_proto::terms::{Framework, Place, PlaceKind};
use e2e_impactd_proto::{Error, Result};
use model::{Model, SpecId};

use super::inputs::Input;
use super::trace::Trace;
use crate::commands::suite::not_a_spec;
use crate::search::tails;
use crate::workspace::Workspace;

/// Installed packages, whose files' names may end as ours do.
const PACKAGE_FOLDERS: [&str; 3] = ["node_modules", "site-packages", "dist-packages"];

pub struct Attribution<'a> {
    workspace: &'a Workspace<'a>,
    model: &'a Model,
    snapshot: &'a Snapshot,
}

impl<'a> Attribution<'a> {
    pub fn new(workspace: &'a Workspace<'a>, model: &'a Model, snapshot: &'a Snapshot) -> Self {
        Self { workspace, model, snapshot }
    }

    pub fn named_spec(&self, typed: &str) -> Result<SpecId> {
        let spec = self.model.spec_id(&self.workspace.repo_path(typed)?);
        spec.ok_or_else(|| not_a_spec(typed))
    }

    /// The spec that ran. None for a trace of something else, such as a setup file.
    pub fn spec(&self, input: &Input, run: &Trace, given: Option<SpecId>) -> Result<Option<SpecId>> {
        let spec_at = |file: &String| tails(&file.replace('\\', "/")).find_map(|tail| self.model.spec_id(tail));
        let callers: BTreeSet<SpecId> = run.callers.iter().filter_map(spec_at).collect();
        let is_titled = |spec: &SpecId| {
            let spec = &self.model.specs()[*spec];
            spec.framework == Framework::Playwright
                && tails(&spec.path).any(|tail| Some(tail) == run.test_file.as_deref())
        };
        let titled: BTreeSet<SpecId> = SpecId::all().take(self.model.specs().len()).filter(is_titled).collect();
        let candidates = [&titled & &callers, callers, titled].into_iter().find(|specs| !specs.is_empty());
        match (Vec::from_iter(candidates.unwrap_or_default()).as_slice(), given) {
            ([own], _) => Ok(Some(*own)),
            ([], _) if run.test_file.is_some() => Ok(None),
            (_, Some(given)) => Ok(Some(given)),
            _ => {
                Err(Error::input(format!("{} does not say which spec it measured", input.name), "name it with --spec"))
            }
        }
    }

    pub fn places(&self, spec: SpecId, run: &Trace) -> Vec<Place> {
        let apps = self.apps(spec);
        let serving = |kind: PlaceKind, method: &str, url: &str| {
            let all = self.model.places_at(method, url).into_iter().filter(|place| place.kind == kind);
            let (own, foreign): (Vec<_>, Vec<_>) =
                all.partition(|place| apps.iter().any(|app| repo_path::below(app, &place.file).is_some()));
            if own.is_empty() { foreign } else { own }
        };
        let screens = run.pages.iter().flat_map(|url| serving(PlaceKind::Screen, "GET", url));
        screens.chain(run.requests.iter().flat_map(|(method, url)| serving(PlaceKind::Endpoint, method, url))).collect()
    }

    /// The repository's files among those that coverage names.
    pub fn files(&self, input: &Input, spec: SpecId, executed: &BTreeSet<String>) -> Result<Vec<String>> {
        let inside = |path| self.workspace.repo_path(path).ok();
        let (report, current) = (inside(input.path.as_path()), inside(&self.workspace.context().directory));
        let mut folders: Vec<&str> = report.iter().flat_map(|report| repo_path::ancestors(report)).collect();
        folders.retain(|folder| !folder.is_empty());
        folders.extend(current.as_deref().into_iter().chain(self.apps(spec)).chain([""]));
        let found = executed.iter().filter_map(|reported| self.file(&reported.replace('\\', "/"), &folders));
        let files: Vec<String> = found.map(RepoPath::to_string).collect();
        match executed.first() {
            Some(example) if files.is_empty() => Err(Error::input(
                format!("{} names no file of this repository (the first is {example})", input.name),
                "write the coverage with source maps applied, and with paths that end as the repository's do",
            )),
            _ => Ok(files),
        }
    }

    /// `folders` are where a relative path may start, likeliest first.
    fn file(&self, reported: &str, folders: &[&str]) -> Option<&'a RepoPath> {
        let known = |path: &str| self.snapshot.get_key_value(path).map(|(path, _)| path);
        let is_absolute = std::path::Path::new(reported).is_absolute();
        if is_absolute && let Ok(path) = self.workspace.repo_path(reported) {
            return known(&path);
        }
        let below_folders = |path: &str| folders.iter().find_map(|folder| known(&repo_path::join(folder, path)?));
        let only_ending = || {
            let mut endings = self.snapshot.keys().filter(|path| tails(path).any(|tail| tail == reported));
            endings.next().filter(|_| endings.next().is_none())
        };
        if !is_absolute && let Some(path) = below_folders(reported).or_else(only_ending) {
            return Some(path);
        }
        if reported.split('/').any(|folder| PACKAGE_FOLDERS.contains(&folder)) {
            return None;
        }
        tails(reported).skip(1).find_map(|tail| known(tail).or_else(|| below_folders(tail)))
    }

    fn apps(&self, spec: SpecId) -> Vec<&'a str> {
        let suites = self.model.specs()[spec].suites.iter().map(|&suite| &self.model.suites()[suite]);
        suites.flat_map(|suite| &suite.apps).map(String::as_str).collect()
    }
}
