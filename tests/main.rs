//! The real binary on real repositories.

mod audit;
mod ci_base;
mod daemon;
mod doctor;
mod freshness;
mod git;
mod hooks;
mod learn;
mod limits;
mod prompt;
mod reference;
mod run;
mod runners;
mod setup;
mod support;
