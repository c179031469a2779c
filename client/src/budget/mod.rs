//! Running less than the safe selection: a budget for the first stage, and the rest for the second.

mod limit;
mod past_runs;
pub mod ran_list;
pub mod shards;
mod timings;
mod verdicts;

use std::collections::BTreeSet;
use std::path::PathBuf;

use e2e_impactd_proto::Result;
use e2e_impactd_proto::order::{OrderRequest, Ranked, Time, Urgency};
use e2e_impactd_proto::query::{Gap, Query, RunList, Selection};
use e2e_impactd_proto::terms::Warning;
use e2e_impactd_proto::wording::{count, some};

pub use self::limit::Budget;
pub use self::past_runs::PastRuns;
use self::ran_list::RanList;
pub use self::timings::{Timings, TimingsArgs};
pub use self::verdicts::{Observer, Verdict, Verdicts};
use crate::audit::reports::Report;
use crate::session::Session;

#[derive(Debug, Clone, Default, clap::Args)]
#[command(next_help_heading = "Stages (by default, the whole safe selection runs)")]
pub struct StageArgs {
    /// Run only the specs likeliest to fail: a share of the suite (33%), a number of specs (20) or a test time (10m)
    #[arg(long, value_name = "LIMIT", allow_hyphen_values = true)]
    budget: Option<Budget>,

    /// Leave out the specs that FILE lists, one a line, as already run
    #[arg(long, value_name = "FILE")]
    except: Option<PathBuf>,

    #[command(flatten)]
    timings: TimingsArgs,
}

/// What decides which part of the safe selection runs now.
pub struct Stage<'a> {
    session: &'a Session,
    budget: Option<Budget>,
    already_run: Option<RanList>,
    reports: Vec<Report>,
    past: PastRuns,
    own_files: Vec<String>,
}

/// The specs of the safe selection that a stage leaves out.
struct Cut {
    already_run: BTreeSet<String>,
    /// Likeliest first.
    over_budget: Vec<String>,
    timings: Option<Timings>,
}

impl StageArgs {
    /// Reads the files that the flags name.
    pub fn read<'a>(&self, session: &'a Session) -> Result<Stage<'a>> {
        let reports = self.timings.read()?;
        let list = self.except.iter().map(|list| list.display().to_string());
        Ok(Stage {
            session,
            budget: self.budget,
            already_run: self.except.as_deref().map(RanList::read).transpose()?,
            own_files: list.chain(reports.iter().map(|report| report.name.clone())).collect(),
            reports,
            past: PastRuns::load(session),
        })
    }
}

impl Stage<'_> {
    /// `query`, asking for the order if it is to be shown or a budget needs it.
    pub fn prepare(&self, mut query: Query, shows_order: bool) -> Query {
        if shows_order || self.budget.is_some() {
            query.order = Some(OrderRequest { failed_last_time: self.past.failed() });
        }
        query.own_files.extend(self.own_files.iter().cloned());
        query
    }

    pub fn narrow_list(&self, list: &mut RunList) -> Result<()> {
        if self.budget.is_some() || self.already_run.is_some() {
            let deferred = self.cut(&list.run, &list.skipped, &list.ranking, &mut list.warnings)?.deferred();
            list.run.retain(|spec| !deferred.contains(spec));
        }
        Ok(())
    }

    /// Moves what does not run now from `run` to `deferred`. Gives the durations, where any is known.
    pub fn narrow(&self, selection: &mut Selection) -> Result<Option<Timings>> {
        let cut = self.cut(
            &selection.run,
            selection.skipped.iter().map(|skip| &skip.spec),
            &selection.ranking,
            &mut selection.warnings,
        )?;
        let deferred = cut.deferred();
        selection.deferred = selection.run.extract_if(.., |spec| deferred.contains(spec)).collect();
        for suite in &mut selection.suites {
            suite.deferred = suite.run.extract_if(.., |spec| deferred.contains(spec)).collect();
        }
        cut.explain(selection);
        selection.already_run = cut.already_run.into_iter().collect();
        restate(selection, cut.timings.as_ref());
        Ok(cut.timings)
    }

    fn cut<'s>(
        &self,
        safe: &'s [String],
        skipped: impl IntoIterator<Item = &'s String>,
        ranking: &[Ranked],
        warnings: &mut Vec<Warning>,
    ) -> Result<Cut> {
        let suite: BTreeSet<&str> = safe.iter().chain(skipped).map(String::as_str).collect();
        let timings = Timings::find(&suite, &self.reports, &self.past, warnings);
        let listed =
            self.already_run.as_ref().map(|list| list.specs(&suite, self.session, warnings)).unwrap_or_default();
        let waiting: Vec<&Ranked> = ranking.iter().filter(|ranked| !listed.contains(ranked.spec.as_str())).collect();
        let overflow = match self.budget {
            Some(budget) => budget.overflow(&waiting, suite.len(), timings.as_ref())?,
            None => Vec::new(),
        };
        warnings.extend(cut_off_warnings(&overflow, waiting.len()));
        Ok(Cut {
            already_run: safe.iter().filter(|spec| listed.contains(spec.as_str())).cloned().collect(),
            over_budget: overflow.iter().map(|ranked| ranked.spec.clone()).collect(),
            timings,
        })
    }
}

impl Cut {
    fn deferred(&self) -> BTreeSet<String> {
        self.already_run.iter().chain(&self.over_budget).cloned().collect()
    }

    fn explain(&self, selection: &mut Selection) {
        let (review, safe) = (&mut selection.review, selection.run.len() + selection.deferred.len());
        if !self.over_budget.is_empty() {
            let deferred = self.over_budget.len();
            review.facts.push(format!("The safe selection has {}; the budget defers {deferred}.", count(safe, "spec")));
            review.assumptions.push("A later stage runs the deferred specs, before the change is merged.".to_owned());
        }
        if !self.already_run.is_empty() {
            let specs = count(self.already_run.len(), "spec");
            review.assumptions.push(format!("The {specs} that --except leaves out passed on this same code."));
        }
    }
}

/// Brings what is said of the deferred specs, and of time, into line with the lists.
pub fn restate(selection: &mut Selection, timings: Option<&Timings>) {
    const GAP: &str = "deferred";
    selection.coverage_gap.retain(|gap| gap.kind != GAP);
    let waiting = selection.over_budget();
    if !waiting.is_empty() {
        let (specs, names) = (count(waiting.len(), "spec"), some(waiting.iter().map(|ranked| &ranked.spec), 3));
        let message = format!("The change may affect {specs} past the budget, which a later stage must run: {names}.");
        selection.coverage_gap.insert(0, Gap { kind: GAP.to_owned(), message });
    }
    selection.time = timings.map(|timings| Time {
        run_seconds: timings.total(&selection.run),
        deferred_seconds: timings.total(&selection.deferred),
        skipped_seconds: timings.total(selection.skipped.iter().map(|skip| &skip.spec)),
    });
}

fn cut_off_warnings(overflow: &[&Ranked], waiting: usize) -> Vec<Warning> {
    let mut messages = Vec::new();
    if waiting > 0 && overflow.len() == waiting {
        messages.push("no spec is quick enough for the budget, so none runs".to_owned());
    }
    for (urgency, what) in
        [(Urgency::SpecChanged, "that changed"), (Urgency::SelectorBroken, "whose selector the change broke")]
    {
        let urgent = overflow.iter().filter(|ranked| ranked.urgency == Some(urgency));
        let specs: Vec<_> = urgent.map(|ranked| &ranked.spec).collect();
        if !specs.is_empty() {
            messages.push(format!("the budget cuts off {} {what}: {}", count(specs.len(), "spec"), some(specs, 5)));
        }
    }
    messages.into_iter().map(|message| Warning::new("budget", message)).collect()
}
