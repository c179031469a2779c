//! The real binary on real repositories.

// The tests that need signals, modes or a terminal leave some helpers unused elsewhere.
#![cfg_attr(not(target_os = "linux"), allow(dead_code, unused_imports))]

mod audit;
mod audit_log;
mod budget;
mod check;
mod ci_base;
mod configuration;
#[cfg(unix)]
mod daemon;
#[cfg(unix)]
mod debug;
mod description;
mod doctor;
mod drift;
#[cfg(unix)]
mod freshness;
mod git;
mod heal;
mod heal_history;
#[cfg(unix)]
mod hooks;
mod intakes;
mod learn;
mod limits;
#[cfg(unix)]
mod long_commands;
mod map;
mod matrix;
mod order;
#[cfg(unix)]
mod prompt;
mod quarantine;
mod query;
#[cfg(unix)]
mod record;
mod reference;
mod replay;
mod report;
#[cfg(unix)]
mod review;
mod run;
mod runners;
mod selection;
mod setup;
mod support;
mod why;
#[cfg(unix)]
mod workflows;
