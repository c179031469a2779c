//! Times real work on real repositories: their last commits saved one file at a time, and the longer commands.
//!
//! `cargo bench --bench saves -- [--only PART] [-v] REPOSITORY...`

mod history;
#[path = "../support/mod.rs"]
mod support;

use std::path::{Path, PathBuf};

use clap::{Parser, ValueEnum};
use history::Branch;
use support::QUERY;
use support::sandbox::Sandbox;
use support::subject::Subject;
use support::times::{Times, milliseconds_cell, print_row, ratio_cell};

const SWITCH_ROUNDS: usize = 5;
const COLD_ROUNDS: usize = 7;
/// A parse takes about a second, and on a shared machine one second can be half as fast as the next.
const PARSE_ROUNDS: usize = 9;

const STATUS: &str = "`git status --porcelain`";
const SAVE: &str = "First query after a save";
const COMMIT: &str = "First query after a commit";
const STAGED: &str = "A partly staged `--staged`";
const SWITCH: &str = "Branch switch of 100 files seen before";
const REPLAY: &str = "`replay -n 30`";
const MAP: &str = "`map --format json`";
const COLD: &str = "Cold index";
const PARSE: &str = "Bare parse of every script";

/// A row's percentile is compared with the median of what it is measured `against`.
struct Ratio {
    label: &'static str,
    part: Part,
    row: &'static str,
    percentile: usize,
    against: &'static str,
}

const RATIOS: [Ratio; 8] = {
    const fn ratio(label: &'static str, part: Part, row: &'static str, against: &'static str) -> Ratio {
        Ratio { label, part, row, percentile: 50, against }
    }
    [
        ratio("First query after a save / `git status`, median", Part::Saves, SAVE, STATUS),
        Ratio { percentile: 95, ..ratio("The same, 95th percentile", Part::Saves, SAVE, STATUS) },
        ratio("First query after a commit / `git status`", Part::Saves, COMMIT, STATUS),
        ratio("A partly staged `--staged` / `git status`", Part::Staged, STAGED, STATUS),
        ratio("Branch switch of 100 files seen before / `git status`", Part::Switch, SWITCH, STATUS),
        ratio("`replay -n 30` / cold index", Part::Replay, REPLAY, COLD),
        ratio("`map` / cold index", Part::Map, MAP, COLD),
        ratio("Cold index / bare parse", Part::Cold, COLD, PARSE),
    ]
};

/// Measures throwaway copies of the repositories. E2E_IMPACTD names another binary to measure.
#[derive(Parser)]
struct Args {
    /// Measure only these parts
    #[arg(long, value_name = "PART", value_delimiter = ',')]
    only: Vec<Part>,

    /// List each save with its time
    #[arg(short, long)]
    verbose: bool,

    #[arg(value_name = "REPOSITORY")]
    repositories: Vec<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Part {
    Saves,
    Staged,
    Switch,
    Replay,
    Map,
    Cold,
}

/// Each part has its own times, so that both sides of a ratio meet the same load.
#[derive(Default)]
struct Measured([Times; 6]);

impl Measured {
    fn of(&self, part: Part) -> &Times {
        &self.0[part as usize]
    }
}

fn main() {
    let args = Args::parse_from(support::arguments());
    if args.repositories.is_empty() {
        return eprintln!("Nothing to measure: `cargo bench --bench saves -- REPOSITORY...`");
    }
    let parts = if args.only.is_empty() { Part::value_variants() } else { &args.only };
    let measured: Vec<_> = args.repositories.iter().map(|source| measure(source, parts, args.verbose)).collect();
    let name = |source: &PathBuf| source.canonicalize().unwrap().file_name().unwrap().display().to_string();
    print_row("Ratio (ms / ms)", args.repositories.iter().map(name));
    print_row("---", measured.iter().map(|_| "---:".to_owned()));
    for ratio in RATIOS.iter().filter(|ratio| parts.contains(&ratio.part)) {
        print_row(ratio.label, measured.iter().map(|measured| ratio.cell(measured.of(ratio.part))));
    }
    if parts.contains(&Part::Saves) {
        print_row("Saves", measured.iter().map(|measured| measured.of(Part::Saves).count(SAVE).to_string()));
    }
}

fn measure(source: &Path, parts: &[Part], verbose: bool) -> Measured {
    let mut measured = Measured::default();
    let mut latest = None;
    let check_out = || Subject::new(Sandbox::borrowing(source, "HEAD"), None);
    for &part in parts {
        let times = &mut measured.0[part as usize];
        match part {
            Part::Saves => Branch::start(source, verbose).time_saves(times),
            Part::Staged => Branch::start(source, verbose).time_partly_staged(times),
            Part::Switch => switches(latest.get_or_insert_with(check_out), times),
            Part::Replay => {
                after_cold_index(latest.get_or_insert_with(check_out), REPLAY, &["replay", "-n", "30"], times)
            }
            Part::Map => {
                after_cold_index(latest.get_or_insert_with(check_out), MAP, &["map", "--format", "json"], times)
            }
            Part::Cold => cold(latest.get_or_insert_with(check_out), times),
        }
    }
    measured
}

fn switches(subject: &Subject, times: &mut Times) {
    subject.repo.time(QUERY);
    subject.time_switches();
    for _ in 0..SWITCH_ROUNDS {
        subject.repo.settle();
        times.add(STATUS, subject.repo.time_git_status());
        subject.time_switches().into_iter().for_each(|time| times.add(SWITCH, time));
    }
}

/// The daemon is new each time, so the command finds nothing left over from its last run.
fn after_cold_index(subject: &Subject, row: &'static str, arguments: &[&str], times: &mut Times) {
    for _ in 0..COLD_ROUNDS {
        times.add(COLD, subject.repo.time_cold_index());
        subject.repo.settle();
        times.add(row, subject.repo.time(arguments));
    }
}

fn cold(subject: &Subject, times: &mut Times) {
    for _ in 0..PARSE_ROUNDS {
        subject.repo.run(&["daemon", "stop"]);
        times.add(PARSE, subject.repo.time_bare_parse());
        times.add(COLD, subject.repo.time_cold_index());
    }
}

impl Ratio {
    fn cell(&self, times: &Times) -> String {
        let (time, against) = (times.percentile(self.row, self.percentile), times.median(self.against));
        let ratio = time.zip(against).map(|(time, against)| time / against);
        format!("{} ({} / {})", ratio_cell(ratio), milliseconds_cell(time), milliseconds_cell(against))
    }
}
