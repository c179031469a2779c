//! The real binary on real repositories.

mod audit;
mod ci_base;
mod configuration;
mod daemon;
mod description;
mod doctor;
mod freshness;
mod git;
mod hooks;
mod intakes;
mod learn;
mod limits;
mod map;
mod matrix;
mod prompt;
mod query;
mod reference;
mod replay;
mod report;
mod review;
mod run;
mod runners;
mod setup;
mod support;
