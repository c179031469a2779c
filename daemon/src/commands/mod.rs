//! One module for each command that the daemon answers.

mod check;
mod debug;
mod doctor;
mod doubts;
mod heal;
mod history;
pub mod learn;
mod map;
mod prompt;
mod query;
mod replay;
mod suite;
mod why;

use e2e_impactd_proto::Result;
use e2e_impactd_proto::request::{Answer, Command};

use crate::recording;
use crate::threads::in_own_pool;
use crate::workspace::Workspace;

/// A command that traces every file, or many commits, leaves the shared threads to quick ones.
pub fn answer(workspace: &Workspace, command: &Command) -> Result<Answer> {
    match command {
        Command::Replay { .. } | Command::Map { .. } | Command::Why { .. } => {
            in_own_pool(|| dispatch(workspace, command))
        }
        _ => dispatch(workspace, command),
    }
}

fn dispatch(workspace: &Workspace, command: &Command) -> Result<Answer> {
    match command {
        Command::Index => workspace.model().map(|_| Answer::Index),
        Command::Doctor => doctor::checkup(workspace).map(Answer::Doctor),
        Command::Prompt => prompt::impact(workspace).map(Answer::Prompt),
        Command::Query(query) => query::selection(workspace, query).map(Box::new).map(Answer::Query),
        Command::Map { config } => map::answer(workspace, config.as_deref()).map(Answer::Map),
        Command::Replay { count, config } => replay::answer(workspace, *count, config.as_deref()).map(Answer::Replay),
        Command::RunList(query) => query::run_list(workspace, query).map(Answer::RunList),
        Command::Specs { config } => query::specs(workspace, config.as_deref()).map(Answer::Specs),
        Command::Why { path } => why::answer(workspace, path).map(Answer::Why),
        Command::Check(query) => check::answer(workspace, query).map(Answer::Check),
        Command::Learn(request) => learn::answer(workspace, request).map(Answer::Learn),
        Command::RecordBegin { record, config } => {
            let model = workspace.model()?;
            let suite = suite::chosen(workspace, &model, config.as_deref())?;
            recording::begin(workspace, record, &model, suite).map(Answer::RecordBegin)
        }
        Command::RecordFinish(record) => recording::finish(workspace, record).map(Answer::RecordFinish),
        Command::RecordMerge { inputs, output } => {
            recording::merge(workspace, inputs, output.as_deref()).map(Answer::RecordMerge)
        }
        Command::HealClassify(request) => heal::classify(workspace, request).map(Answer::HealClassify),
        Command::HealTrailers { staged } => heal::trailers(workspace, *staged).map(Answer::HealTrailers),
        Command::HealHistory { spec, window } => history::history(workspace, spec, *window).map(Answer::HealHistory),
        Command::HealHotspots(window) => history::hotspots(workspace, *window).map(Answer::HealHotspots),
        Command::Drift { spec, base } => debug::drift(workspace, spec, base.as_deref()).map(Answer::Drift),
        Command::Locate(request) => debug::locate(workspace, request).map(Answer::Locate),
        Command::Diagnose(request) => debug::diagnose(workspace, request).map(Answer::Diagnose),
    }
}
