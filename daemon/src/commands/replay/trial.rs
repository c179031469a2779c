//! Tries the order on history. Where a commit changed the app and a spec, that spec would likely have failed on the
//! app's side alone: how early would it have come?

use std::sync::Arc;

use base::change::ChangedFile;
use e2e_impactd_proto::Result;
use e2e_impactd_proto::order::OrderRequest;
use e2e_impactd_proto::replay::{Catch, CatchPoint, Cochange};
use e2e_impactd_proto::terms::{Side, Status};
use impact::select::{Catalogue, Choice, Findings};
use repo::git::CommitId;

use super::line::Sides;
use crate::commands::query;
use crate::intake::{Change, with_tracer};
use crate::order;
use crate::order::Setting;
use crate::workspace::Workspace;

/// The budgets of the curve, in percent of the suite.
const BUDGETS: [usize; 6] = [10, 20, 33, 50, 75, 100];

/// The test side of a commit that edited both the app and a spec.
pub struct Trial {
    test_files: Vec<ChangedFile>,
    edited_specs: Vec<String>,
}

impl Trial {
    pub fn of(catalogue: &Catalogue, findings: &Findings) -> Option<Self> {
        let files = || findings.changed.iter().zip(&findings.impacts);
        let test_files: Vec<_> =
            files().filter(|(_, impact)| impact.side == Side::Test).map(|(file, _)| file.clone()).collect();
        let is_edited =
            |spec: &String| test_files.iter().any(|file| file.status == Status::Modified && *file.path == **spec);
        let edited_specs: Vec<_> = catalogue.ids().map(|spec| catalogue.path(spec)).filter(is_edited).collect();
        let edits_app = files().any(|(_, impact)| impact.side == Side::Source && impact.harmless.is_none());
        (edits_app && !edited_specs.is_empty()).then_some(Self { test_files, edited_specs })
    }

    /// Orders the specs as they were, for the app's side of the commit, knowing no commit later than `parent`.
    pub fn run(
        self,
        workspace: &Workspace,
        sides: &Sides,
        [parent, commit]: [CommitId; 2],
        config: Option<&str>,
    ) -> Result<Vec<Cochange>> {
        let mut app_only = (**sides.new.snapshot()).clone();
        for file in &self.test_files {
            app_only.remove(&file.path);
        }
        for file in &self.test_files {
            app_only.extend(file.old.map(|blob| (file.old_path.as_ref().unwrap_or(&file.path).clone(), blob)));
        }
        let change = Change::between(workspace, sides.old.snapshot().clone(), Arc::new(app_only));
        let (model, _) = sides.halfway.updated(&change.new, &[], workspace.library());
        with_tracer(workspace, &model, &|| Ok(sides.old.clone()), |tracer| {
            // The commit may have made the suite.
            let Ok(only) = crate::commands::suite::chosen(workspace, tracer.model, config) else {
                return Ok(Vec::new());
            };
            let (catalogue, findings) = (Catalogue::of(tracer.model, only), query::trace(workspace, &change, tracer)?);
            let choice = Choice::new(&catalogue, &findings, tracer.config);
            let setting = Setting { snapshot: &change.new, base: Some(parent) };
            let order = order::of(workspace, tracer, &choice, &setting, &OrderRequest::default());
            let cochange = |spec: String| Cochange {
                commit: commit.to_string(),
                place: order.iter().position(|ranked| ranked.spec == spec).map(|at| at + 1),
                specs: catalogue.ids().count(),
                spec,
            };
            let was_a_spec = |spec: &String| tracer.model.spec_id(spec).is_some_and(|spec| catalogue.holds(spec));
            Ok(self.edited_specs.into_iter().filter(was_a_spec).map(cochange).collect())
        })
    }
}

/// Each commit counts once, so that one which reformats every spec does not outweigh the others.
pub fn catch(cochanges: Vec<Cochange>) -> Option<Catch> {
    let commits: Vec<_> = cochanges.chunk_by(|a, b| a.commit == b.commit).collect();
    if commits.is_empty() {
        return None;
    }
    let point = |budget: usize| {
        let is_caught = |edit: &&Cochange| edit.place.is_some_and(|place| place <= (budget * edit.specs).div_ceil(100));
        let shares = commits.iter().map(|edits| edits.iter().filter(is_caught).count() as f64 / edits.len() as f64);
        CatchPoint { budget: budget as f64 / 100.0, caught: shares.sum::<f64>() / commits.len() as f64 }
    };
    Some(Catch { commits: commits.len(), curve: BUDGETS.map(point).to_vec(), cochanges })
}
