//! The Human Review Gate: nothing is skipped unless a person has said so.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, BufRead, BufReader, IsTerminal, Write};

use e2e_impactd_proto::query::{Gap, Selection};
use e2e_impactd_proto::wording::count;

use crate::budget::{self, Timings};
use crate::change_args::ChangeArgs;
use crate::page::{DIM, Page, noted};
use crate::report;

/// Why the gate was not passed, in words that fit before ", so every spec runs".
pub struct Unconfirmed(pub &'static str);

const NO_TERMINAL: Unconfirmed = Unconfirmed("there is no terminal to confirm the selection on, and no --yes");
const DECLINED: Unconfirmed = Unconfirmed("the selection was not confirmed");

/// Asks the person to confirm `selection`, unless `yes` does, and adds the specs that they put back.
/// Unconfirmed, it leaves `selection` running every spec.
pub fn pass(
    selection: &mut Selection,
    yes: bool,
    change: &ChangeArgs,
    timings: Option<&Timings>,
) -> Result<(), Unconfirmed> {
    if yes {
        return Ok(());
    }
    let outcome = match Terminal::open(change) {
        Some(mut terminal) => terminal.dialogue(selection).unwrap_or(false).then_some(()).ok_or(DECLINED),
        None => Err(NO_TERMINAL),
    };
    if outcome.is_err() {
        put_back(selection, &left_out(selection).into_iter().map(|(spec, _)| spec).collect());
        selection.review.facts.push("The selection was not confirmed, so nothing is skipped.".to_owned());
    }
    budget::restate(selection, timings);
    outcome
}

/// Each with its reason: the specs past the budget, those already run, and the skipped ones.
fn left_out(selection: &Selection) -> Vec<(String, String)> {
    let waiting = selection.over_budget().into_iter().map(|ranked| (ranked.spec.clone(), ranked.why.clone()));
    let already_run = selection.already_run.iter().map(|spec| (spec.clone(), "already run".to_owned()));
    let skipped = selection.skipped.iter().map(|skip| (skip.spec.clone(), skip.reason.clone()));
    waiting.chain(already_run).chain(skipped).collect()
}

fn put_back(selection: &mut Selection, specs: &BTreeSet<String>) {
    selection.skipped.retain(|skip| !specs.contains(&skip.spec));
    selection.deferred.retain(|spec| !specs.contains(spec));
    selection.already_run.retain(|spec| !specs.contains(spec));
    selection.run.extend(specs.iter().cloned());
    selection.run.sort();
    for suite in &mut selection.suites {
        suite.run.extend(suite.skipped.extract_if(.., |spec| specs.contains(spec)));
        suite.run.extend(suite.deferred.extract_if(.., |spec| specs.contains(spec)));
        suite.run.sort();
    }
    selection.coverage_gap.retain(|gap| gap.kind != "skipped");
    if !selection.skipped.is_empty() {
        let message =
            format!("A regression would go unseen in the {} still skipped.", count(selection.skipped.len(), "spec"));
        selection.coverage_gap.insert(0, Gap { kind: "skipped".to_owned(), message });
    }
}

struct Terminal {
    keyboard: Box<dyn BufRead>,
    screen: Box<dyn Write>,
}

impl Terminal {
    fn open(change: &ChangeArgs) -> Option<Self> {
        let screen: Box<dyn Write> = match (io::stderr().is_terminal(), io::stdout().is_terminal()) {
            (true, _) => Box::new(anstream::stderr()),
            (false, true) => Box::new(anstream::stdout()),
            (false, false) => return None,
        };
        let keyboard: Box<dyn BufRead> = if io::stdin().is_terminal() {
            Box::new(io::stdin().lock())
        } else if change.reads_stdin() {
            Box::new(BufReader::new(File::open(if cfg!(windows) { "CONIN$" } else { "/dev/tty" }).ok()?))
        } else {
            return None;
        };
        Some(Self { keyboard, screen })
    }

    /// Whether the person confirmed.
    fn dialogue(&mut self, selection: &mut Selection) -> io::Result<bool> {
        write!(self.screen, "{}", report::gate_text(selection))?;
        // The numbers stay the same while specs are put back.
        let numbered: Vec<String> = left_out(selection).into_iter().map(|(spec, _)| spec).collect();
        write!(self.screen, "{}", numbered_list(selection))?;
        while !selection.leaves_nothing_out() {
            let (skipped, run) = (count(selection.skipped.len(), "spec"), selection.run.len());
            let deferred = match selection.deferred.len() {
                0 => String::new(),
                deferred => format!(", defer {deferred}"),
            };
            write!(self.screen, "\nSkip {skipped}{deferred} and run {run}? [y/N, or specs to put back] ")?;
            self.screen.flush()?;
            let mut reply = String::new();
            self.keyboard.read_line(&mut reply)?;
            match reply.trim().to_lowercase().as_str() {
                "y" | "yes" => break,
                "" | "n" | "no" | "q" | "quit" => return Ok(false),
                _ => self.restore(selection, &numbered, reply.trim())?,
            }
        }
        Ok(true)
    }

    fn restore(&mut self, selection: &mut Selection, numbered: &[String], reply: &str) -> io::Result<()> {
        let words: Vec<_> = match numbered.iter().any(|spec| spec == reply) {
            true => vec![reply],
            false => reply.split([' ', ',']).filter(|word| !word.is_empty()).collect(),
        };
        for word in words {
            let mut specs = named(numbered, word);
            specs.retain(|spec| selection.run.binary_search(spec).is_err());
            if specs.is_empty() {
                writeln!(self.screen, "{}", noted(word, "names no skipped spec"))?;
                continue;
            }
            for spec in &specs {
                writeln!(self.screen, "{}", noted(spec, "put back"))?;
                selection.review.facts.push(format!("The reviewer put {spec} back."));
            }
            put_back(selection, &specs);
        }
        Ok(())
    }
}

fn numbered_list(selection: &Selection) -> String {
    const HOW: &str = "to put specs back, type their numbers (2 5-7) or a part of their paths";
    let mut page = Page::default();
    for (index, (spec, reason)) in left_out(selection).iter().enumerate() {
        if index == selection.deferred.len() {
            page.heading("Skip", HOW);
        } else if index == 0 {
            page.heading("Deferred", &format!("possibly affected; {HOW}"));
        }
        page.line(format!("  {DIM}{:>3}{DIM:#}  {}", index + 1, noted(spec, reason)));
    }
    page.into_text()
}

/// The specs that a number, a range such as `5-7`, or a part of a path names.
fn named(numbered: &[String], word: &str) -> BTreeSet<String> {
    let (first, last) = word.split_once('-').unwrap_or((word, word));
    let range = first.parse::<usize>().and_then(|first| Ok(first..=last.parse()?));
    let is_named = |(index, spec): &(usize, &String)| match &range {
        Ok(range) => range.contains(&(index + 1)),
        Err(_) => word == "all" || spec.to_lowercase().contains(&word.to_lowercase()),
    };
    numbered.iter().enumerate().filter(is_named).map(|(_, spec)| spec.clone()).collect()
}
