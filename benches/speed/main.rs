//! Times whole processes side by side, on generated applications and on any repositories given as arguments.
//!
//! `cargo bench --bench speed -- [--saves COUNT] [REPOSITORY...]`

mod app;
#[path = "../support/mod.rs"]
mod support;

use std::fs;
use std::path::{Path, PathBuf};

use clap::Parser;
use support::QUERY;
use support::sandbox::Sandbox;
use support::subject::Subject;
use support::times::{Times, milliseconds_cell, print_row, ratio_cell, time};

const SIZES: [usize; 2] = [2_000, 20_000];
const WARM_ROUNDS: usize = 100;
const CHANGE_ROUNDS: usize = 30;
const ADD_ROUNDS: usize = 15;
const UNWATCHED_ROUNDS: usize = 10;
const START_ROUNDS: usize = 7;
const SLOW_ROUNDS: usize = 3;

const TRUE: &str = "`/bin/true`";
const STATUS: &str = "`git status --porcelain`";
const STATUS_BESIDE_UNWATCHED: &str = "`git status --porcelain`, in the same rounds";
const PLAYWRIGHT: &str = "`playwright test --only-changed --list`";
const PARSE: &str = "Bare parse of every script";
const PROMPT: &str = "`prompt`";
const WARM: &str = "Warm query";
const JSON: &str = "Warm query, `--format json`";
const BUDGET: &str = "Warm query, `--budget 33%`";
const UNWATCHED: &str = "Warm query, with the watcher off";
const SAVE: &str = "First query after a save";
const ADD: &str = "First query after adding a file";
const IMPORT: &str = "First query after a save that adds an import";
const SWITCH: &str = "First query after switching branches";
const COLD: &str = "Cold index";
const RESTART: &str = "Restart";
const RESTART_AFTER_SAVE: &str = "Restart after a save";
const ALONE: &str = "`--no-daemon`, with a saved index";
const ROWS: [&str; 17] = [
    TRUE,
    STATUS,
    PLAYWRIGHT,
    PARSE,
    PROMPT,
    WARM,
    JSON,
    BUDGET,
    UNWATCHED,
    SAVE,
    ADD,
    IMPORT,
    SWITCH,
    COLD,
    RESTART,
    RESTART_AFTER_SAVE,
    ALONE,
];

/// E2E_IMPACTD names another binary to measure.
#[derive(Parser)]
struct Args {
    /// How many saves to watch the daemon's memory for
    #[arg(long, value_name = "COUNT", default_value_t = 10_000)]
    saves: usize,

    #[arg(value_name = "REPOSITORY")]
    repositories: Vec<PathBuf>,
}

fn main() {
    let args = Args::parse_from(support::arguments());
    let given = args.repositories.iter().map(|path| Subject::new(Sandbox::borrowing(path, "HEAD"), None));
    let mut subjects: Vec<_> = SIZES.into_iter().map(generated).chain(given).collect();
    let mut times: Vec<_> = subjects.iter().map(|_| Times::default()).collect();

    // Each round visits every subject, so that a change in the machine's load falls on all of them alike.
    let mut rounds = |count: usize, round: fn(&mut Subject, &mut Times)| {
        for _ in 0..count {
            subjects.iter_mut().zip(&mut times).for_each(|(subject, times)| round(subject, times));
        }
    };
    rounds(SLOW_ROUNDS, unwatched);
    rounds(START_ROUNDS, starts);
    rounds(WARM_ROUNDS, warm);
    rounds(CHANGE_ROUNDS, save);
    rounds(ADD_ROUNDS, add_and_switch);
    for (subject, times) in subjects.iter().zip(&mut times).take(SIZES.len()) {
        playwright(subject, times);
    }
    print_times(&subjects, &times);
    print_targets(&times[0], &times[1]);
    print_memory(&mut subjects[1], args.saves);
}

fn generated(files: usize) -> Subject {
    let repo = Sandbox::new(format!("{files} files"));
    app::generate(&repo.root, files);
    repo.git(&["init", "-q", "-b", "main"]);
    repo.git(&["add", "-A"]);
    repo.git(&["commit", "-qm", "Start"]);
    repo.git(&["gc", "-q"]);
    Subject::new(repo, Some(app::EDITED))
}

fn unwatched(subject: &mut Subject, times: &mut Times) {
    subject.repo.run(&["daemon", "stop"]);
    time(subject.repo.product(QUERY).env("E2E_IMPACT_WATCH", "0"));
    assert!(subject.repo.status()["watch_problem"].is_string(), "the watcher is on");
    subject.repo.settle();
    for _ in 0..UNWATCHED_ROUNDS {
        times.add(STATUS_BESIDE_UNWATCHED, subject.repo.time_git_status());
        times.add(UNWATCHED, subject.repo.time(QUERY));
    }
}

/// Leaves a daemon running that has built the index from nothing, so that its peak memory is the true one.
fn starts(subject: &mut Subject, times: &mut Times) {
    subject.repo.run(&["daemon", "stop"]);
    times.add(ALONE, subject.repo.time(&[QUERY, &["--no-daemon"]].concat()));
    times.add(PARSE, subject.repo.time_bare_parse());
    times.add(RESTART, subject.repo.time(QUERY));
    subject.repo.run(&["daemon", "start"]);
    assert_eq!(subject.repo.status()["files_parsed"], 0, "a restart parsed files again");
    subject.repo.run(&["daemon", "stop"]);
    subject.save();
    times.add(RESTART_AFTER_SAVE, subject.repo.time(QUERY));
    times.add(COLD, subject.repo.time_cold_index());
}

fn warm(subject: &mut Subject, times: &mut Times) {
    times.add(STATUS, subject.repo.time_git_status());
    // The first process after `git status` would pay for the caches that it has emptied.
    subject.repo.time(QUERY);
    times.add(TRUE, time(&mut subject.repo.command("/bin/true")));
    times.add(PROMPT, subject.repo.time(&["prompt"]));
    times.add(WARM, subject.repo.time(QUERY));
    times.add(JSON, subject.repo.time(&["query", "--format", "json"]));
    times.add(BUDGET, subject.repo.time(&[QUERY, &["--budget", "33%"]].concat()));
}

fn save(subject: &mut Subject, times: &mut Times) {
    subject.save();
    times.add(SAVE, subject.repo.time(QUERY));
}

fn add_and_switch(subject: &mut Subject, times: &mut Times) {
    let added = subject.add_file();
    times.add(ADD, subject.repo.time(QUERY));
    subject.import(&added);
    times.add(IMPORT, subject.repo.time(QUERY));
    subject.save();
    fs::remove_file(added).unwrap();
    subject.repo.time(QUERY);
    subject.time_switches().into_iter().for_each(|time| times.add(SWITCH, time));
}

fn playwright(subject: &Subject, times: &mut Times) {
    let installed = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/node_modules");
    if !installed.exists() {
        return eprintln!("Playwright is left out: `npm ci --prefix tests` installs it");
    }
    assert!(
        std::process::Command::new("ln")
            .arg("-s")
            .arg(&installed)
            .arg(subject.repo.root.join("node_modules"))
            .status()
            .unwrap()
            .success()
    );
    for _ in 0..SLOW_ROUNDS {
        let mut command = subject.repo.command(installed.join(".bin/playwright"));
        command
            .args(["test", "--only-changed", "--list", "--pass-with-no-tests"])
            .env("TMPDIR", subject.repo.root.join(".."));
        times.add(PLAYWRIGHT, time(&mut command));
    }
}

fn print_times(subjects: &[Subject], times: &[Times]) {
    print_row("Median, in ms", subjects.iter().map(|subject| subject.repo.name.clone()));
    print_row("---", subjects.iter().map(|_| "---:".to_owned()));
    for label in ROWS {
        print_row(label, times.iter().map(|times| milliseconds_cell(times.median(label))));
    }
    let peak = |subject: &Subject| format!("{:.0}", subject.repo.daemon().memory("VmHWM"));
    print_row("Daemon's peak memory, in MiB", subjects.iter().map(peak));
    let answer = |subject: &Subject| {
        let specs = subject.repo.run(&["specs", "--format", "json"]);
        let total = serde_json::from_str::<serde_json::Value>(&specs).unwrap()["specs"].as_array().unwrap().len();
        format!("{} of {total}", subject.repo.run(QUERY).lines().count())
    };
    print_row("Specs selected", subjects.iter().map(answer));
}

fn print_targets(small: &Times, large: &Times) {
    let within = |row: &str, other: &str| Some(large.median(row)? / large.median(other)?);
    let growth = |row: &str| Some(large.median(row)? / small.median(row)?);
    let targets = [
        ("`prompt` / `/bin/true`", within(PROMPT, TRUE), "at most 4"),
        ("Warm query / `git status`", within(WARM, STATUS), "at most 0.1"),
        ("Warm query / the same at 2,000 files", growth(WARM), "at most 1.5"),
        ("Warm query with the watcher off / `git status`", within(UNWATCHED, STATUS_BESIDE_UNWATCHED), "at most 1"),
        ("First query after a save / `git status`", within(SAVE, STATUS), "at most 0.25"),
        ("The same, if the save adds an import", within(IMPORT, STATUS), "at most 0.25"),
        ("Playwright / warm query", within(PLAYWRIGHT, WARM), "at least 200"),
        ("Cold index / the same at 2,000 files", growth(COLD), "at most 12"),
        ("Cold index / bare parse", within(COLD, PARSE), "none"),
        ("Restart / cold index", within(RESTART, COLD), "at most 0.15"),
        ("Restart after a save / cold index", within(RESTART_AFTER_SAVE, COLD), "none"),
    ];
    println!("\n| At 20,000 files | Ratio | Target |\n| --- | ---: | --- |");
    for (label, ratio, target) in targets {
        println!("| {label} | {} | {target} |", ratio_cell(ratio));
    }
}

/// A deletion on the branch needs the base's model, and a partly staged file the model of git's index.
fn print_memory(subject: &mut Subject, saves: usize) {
    fs::remove_file(subject.repo.root.join(app::DELETED)).unwrap();
    subject.repo.time(QUERY);
    let daemon = subject.repo.daemon();
    println!(
        "\n| Saves, each followed by a query | Resident MiB | Peak MiB (target: at most 250) |\n| ---: | ---: | ---: |"
    );
    for done in 0..=saves {
        if done % (saves / 5).max(1) == 0 {
            subject.query_partly_staged();
            println!("| {done} | {:.0} | {:.0} |", daemon.memory("VmRSS"), daemon.memory("VmHWM"));
        }
        subject.save();
        subject.repo.time(QUERY);
    }
}
