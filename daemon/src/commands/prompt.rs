//! The selection for the default change, as one word.

use e2e_impactd_proto::Result;
use e2e_impactd_proto::query::Query;
use e2e_impactd_proto::request::Impact;

use crate::workspace::Workspace;

pub fn impact(workspace: &Workspace) -> Result<Impact> {
    if workspace.draft_of(&workspace.snapshot()?).specs().is_empty() {
        return Ok(Impact::Nothing);
    }
    let list = crate::commands::query::run_list(workspace, &Query::default())?;
    // The Safety Net is added to every change that is not empty.
    Ok(match list.run.len() {
        _ if list.run_all => Impact::All,
        0 => Impact::Nothing,
        count => Impact::Specs(count),
    })
}
