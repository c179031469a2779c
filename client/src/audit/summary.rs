//! Many audited runs, summed up: what the safe selection and a budget would have missed, and saved.

use std::collections::BTreeSet;

use e2e_impactd_proto::order::{Ranked, Urgency};
use e2e_impactd_proto::{Error, Result};
use jiff::Timestamp;
use serde::Serialize;

use super::log::{Entry, Excuse, Place, Time};
use crate::budget::{Budget, Timings};

#[derive(Default, Serialize)]
pub struct Summary {
    pub since: Option<Time>,
    pub runs: usize,
    /// The runs in which the selection skipped nothing.
    pub run_all: usize,
    /// The runs with no result for some skipped spec, in which a miss may hide.
    pub partial: usize,
    /// Specs that a change broke, each once for a commit.
    pub failures: usize,
    pub already_red: usize,
    pub flaky: usize,
    pub total_seconds: f64,
    pub safe: Effect,
    /// The budget that `budgeted` is for.
    pub budget: String,
    pub budgeted: Effect,
}

/// What one way of selecting would have done.
#[derive(Default, Serialize)]
pub struct Effect {
    pub misses: Vec<Missed>,
    /// The red runs that it would have shown as green.
    pub false_greens: usize,
    pub saved_seconds: f64,
}

#[derive(Serialize)]
pub struct Missed {
    pub spec: String,
    pub commit: Option<String>,
    pub at: Time,
}

impl Summary {
    /// Of the entries from `start` on. Older ones still say what was red on a base.
    pub fn new(log: &[Entry], start: Timestamp, budget: Budget) -> Result<Self> {
        let mut summary = Self { budget: budget.to_string(), ..Self::default() };
        let mut counted = BTreeSet::new();
        for entry in log.iter().filter(|entry| entry.at.0 >= start) {
            summary.since.get_or_insert(entry.at);
            summary.runs += 1;
            summary.run_all += usize::from(entry.skipped.is_empty());
            summary.partial += usize::from(!entry.unreported.is_disjoint(&entry.skipped));
            summary.flaky += entry.flaky.len();
            summary.total_seconds += entry.total_seconds;
            let mut broken = Vec::new();
            for spec in entry.failures.keys() {
                // A job that is run again fails again, which is no second fault.
                if !counted.insert((entry.commit.as_ref().unwrap_or(&entry.id), spec)) {
                    continue;
                }
                match entry.excuse(spec, log) {
                    Some(Excuse::RedOnBase) => summary.already_red += 1,
                    Some(Excuse::PassedAgain) => summary.flaky += 1,
                    None => broken.push(spec),
                }
            }
            summary.failures += broken.len();
            summary.safe.add(entry, &broken, &BTreeSet::new());
            summary.budgeted.add(entry, &broken, &deferred(entry, log, budget)?);
        }
        Ok(summary)
    }
}

impl Effect {
    fn add(&mut self, entry: &Entry, broken: &[&String], deferred: &BTreeSet<String>) {
        let missed: Vec<_> =
            broken.iter().filter(|spec| entry.skipped.contains(**spec) || deferred.contains(**spec)).collect();
        self.false_greens += usize::from(!missed.is_empty() && missed.len() == broken.len());
        self.misses.extend(missed.iter().map(|spec| Missed {
            spec: spec.to_string(),
            commit: entry.commit.clone(),
            at: entry.at,
        }));
        let put_off = entry.order.iter().filter(|place| deferred.contains(&place.spec));
        self.saved_seconds += entry.skipped_seconds + put_off.map(|place| place.seconds).sum::<f64>();
    }
}

fn deferred(entry: &Entry, log: &[Entry], budget: Budget) -> Result<BTreeSet<String>> {
    let ranking: Vec<Ranked> = (entry.order.iter())
        .map(|place| Ranked {
            spec: place.spec.clone(),
            weight: place.weight,
            why: String::new(),
            urgency: place.is_urgent.then_some(Urgency::SpecChanged),
        })
        .collect();
    if ranking.is_empty() {
        return Ok(BTreeSet::new());
    }
    // A budget is set before the run, so it cannot know how long a failure and its retries will take.
    let usual = |place: &Place| [entry].into_iter().chain(log.iter().rev()).find_map(|run| run.passed_in(&place.spec));
    let known = entry.order.iter().filter_map(|place| Some((place.spec.clone(), usual(place)?)));
    let timings = Timings::new(known.collect())
        .or_else(|| Timings::new(entry.order.iter().map(|place| (place.spec.clone(), place.seconds)).collect()));
    if timings.is_none() && matches!(budget, Budget::Seconds(_)) {
        return Err(Error::input(
            "--budget is a time, and a run in the log has no durations",
            "give a share such as 33%",
        ));
    }
    let overflow = budget.overflow(&Vec::from_iter(&ranking), ranking.len() + entry.skipped.len(), timings.as_ref())?;
    Ok(overflow.into_iter().map(|ranked| ranked.spec.clone()).collect())
}
