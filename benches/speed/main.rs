//! Times whole processes side by side, on generated applications and on any repositories given as arguments.
//!
//! `cargo bench --bench speed -- [--saves COUNT] [REPOSITORY...]`

mod app;
mod subject;

use std::collections::BTreeMap;
use std::path::Path;
use std::time::Instant;
use std::{env, fs, thread};

use subject::{QUERY, Subject, time};

const SIZES: [usize; 2] = [2_000, 20_000];
const WARM_ROUNDS: usize = 100;
const CHANGE_ROUNDS: usize = 30;
const SLOW_ROUNDS: usize = 3;

const TRUE: &str = "`/bin/true`";
const STATUS: &str = "`git status --porcelain`";
const PLAYWRIGHT: &str = "`playwright test --only-changed --list`";
const PARSE: &str = "Bare parse of every script";
const PROMPT: &str = "`prompt`";
const WARM: &str = "Warm query";
const JSON: &str = "Warm query, `--format json`";
const SAVE: &str = "First query after a save";
const ADD: &str = "First query after adding a file";
const IMPORT: &str = "First query after a save that adds an import";
const SWITCH: &str = "First query after switching branches";
const COLD: &str = "Cold index";
const RESTART: &str = "Restart";
const ALONE: &str = "`--no-daemon`, with a saved index";
const ROWS: [&str; 14] =
    [TRUE, STATUS, PLAYWRIGHT, PARSE, PROMPT, WARM, JSON, SAVE, ADD, IMPORT, SWITCH, COLD, RESTART, ALONE];

#[derive(Default)]
struct Times(BTreeMap<&'static str, Vec<f64>>);

impl Times {
    fn add(&mut self, row: &'static str, milliseconds: f64) {
        self.0.entry(row).or_default().push(milliseconds);
    }

    fn median(&self, row: &str) -> Option<f64> {
        let mut times = self.0.get(row)?.clone();
        times.sort_by(f64::total_cmp);
        Some(times[times.len() / 2])
    }
}

fn main() {
    let mut arguments: Vec<_> = env::args().skip(1).filter(|argument| argument != "--bench").collect();
    let saves = arguments.iter().position(|argument| argument == "--saves").map_or(10_000, |at| {
        arguments.drain(at..at + 2).nth(1).and_then(|count| count.parse().ok()).expect("--saves takes a number")
    });
    let given = arguments.iter().map(|path| Subject::copy_of(Path::new(path)));
    let mut subjects: Vec<_> = SIZES.into_iter().map(Subject::generated).chain(given).collect();
    let mut times: Vec<_> = subjects.iter().map(|_| Times::default()).collect();

    // Each round visits every subject, so that a change in the machine's load falls on all of them alike.
    let mut rounds = |count: usize, round: fn(&mut Subject, &mut Times)| {
        for _ in 0..count {
            subjects.iter_mut().zip(&mut times).for_each(|(subject, times)| round(subject, times));
        }
    };
    rounds(SLOW_ROUNDS, starts);
    rounds(WARM_ROUNDS, warm);
    rounds(CHANGE_ROUNDS, save);
    rounds(SLOW_ROUNDS, add_and_switch);
    for (subject, times) in subjects.iter().zip(&mut times).take(SIZES.len()) {
        playwright(subject, times);
    }
    print_times(&subjects, &times);
    print_targets(&times[0], &times[1]);
    print_memory(&mut subjects[1], saves);
}

/// Leaves a daemon running that has built the index from nothing, so that its peak memory is the true one.
fn starts(subject: &mut Subject, times: &mut Times) {
    let cold = |subject: &Subject| {
        subject.run(&["daemon", "stop"]);
        let _ = fs::remove_file(subject.status()["index"].as_str().unwrap());
        subject.time(QUERY)
    };
    if times.median(COLD).is_none() {
        cold(subject);
    }
    subject.run(&["daemon", "stop"]);
    times.add(ALONE, subject.time(&[QUERY, &["--no-daemon"]].concat()));
    times.add(PARSE, bare_parse(subject));
    times.add(RESTART, subject.time(QUERY));
    assert_eq!(subject.status()["files_parsed"], 0, "a restart parsed files again");
    times.add(COLD, cold(subject));
}

fn warm(subject: &mut Subject, times: &mut Times) {
    times.add(STATUS, time(subject.command("git").args(["status", "--porcelain"])));
    // The first process after `git status` would pay for the caches that it has emptied.
    subject.time(QUERY);
    times.add(TRUE, time(&mut subject.command("/bin/true")));
    times.add(PROMPT, subject.time(&["prompt"]));
    times.add(WARM, subject.time(QUERY));
    times.add(JSON, subject.time(&["query", "--format", "json"]));
}

fn save(subject: &mut Subject, times: &mut Times) {
    subject.save();
    times.add(SAVE, subject.time(QUERY));
}

fn add_and_switch(subject: &mut Subject, times: &mut Times) {
    let added = subject.add_file();
    times.add(ADD, subject.time(QUERY));
    subject.import(&added);
    times.add(IMPORT, subject.time(QUERY));
    subject.save();
    fs::remove_file(added).unwrap();
    subject.time(QUERY);
    for branch in ["other", "work"] {
        subject.git(&["checkout", "-q", branch]);
        times.add(SWITCH, subject.time(QUERY));
    }
}

fn playwright(subject: &Subject, times: &mut Times) {
    let installed = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/node_modules");
    if !installed.exists() {
        return eprintln!("Playwright is left out: `npm ci --prefix tests` installs it");
    }
    std::os::unix::fs::symlink(&installed, subject.root.join("node_modules")).unwrap();
    for _ in 0..SLOW_ROUNDS {
        let mut command = subject.command(installed.join(".bin/playwright"));
        command
            .args(["test", "--only-changed", "--list", "--pass-with-no-tests"])
            .env("TMPDIR", subject.root.join(".."));
        times.add(PLAYWRIGHT, time(&mut command));
    }
}

/// Milliseconds to read and parse every script on all cores, and do nothing with the trees.
fn bare_parse(subject: &Subject) -> f64 {
    let threads = thread::available_parallelism().map_or(1, usize::from);
    let parse_share = |first: usize| {
        let mut parser = tree_sitter::Parser::new();
        for path in subject.scripts.iter().skip(first).step_by(threads) {
            use tree_sitter_typescript::{LANGUAGE_TSX, LANGUAGE_TYPESCRIPT};
            parser
                .set_language(&if path.ends_with(".ts") { LANGUAGE_TYPESCRIPT } else { LANGUAGE_TSX }.into())
                .unwrap();
            parser.parse(fs::read(subject.root.join(path)).unwrap(), None).unwrap();
        }
    };
    let started = Instant::now();
    thread::scope(|scope| (0..threads).for_each(|first| drop(scope.spawn(move || parse_share(first)))));
    started.elapsed().as_secs_f64() * 1e3
}

fn print_times(subjects: &[Subject], times: &[Times]) {
    let row = |label: &str, cells: Vec<String>| println!("| {label} | {} |", cells.join(" | "));
    let each = |cell: &dyn Fn(&Subject) -> String| subjects.iter().map(cell).collect();
    row("Median, in ms", each(&|subject| subject.name.clone()));
    row("---", each(&|_| "---:".to_owned()));
    for label in ROWS {
        let cell = |times: &Times| match times.median(label) {
            Some(median) => format!("{median:.*}", if median < 100.0 { 1 } else { 0 }),
            None => "-".to_owned(),
        };
        row(label, times.iter().map(cell).collect());
    }
    row("Daemon's peak memory, in MiB", each(&|subject| format!("{:.0}", subject.memory("VmHWM"))));
    let answer = |subject: &Subject| {
        let specs = subject.run(&["specs", "--format", "json"]);
        let total = serde_json::from_str::<serde_json::Value>(&specs).unwrap()["specs"].as_array().unwrap().len();
        format!("{} of {total}", subject.run(QUERY).lines().count())
    };
    row("Specs selected", each(&answer));
}

fn print_targets(small: &Times, large: &Times) {
    let within = |row: &str, other: &str| Some(large.median(row)? / large.median(other)?);
    let growth = |row: &str| Some(large.median(row)? / small.median(row)?);
    let targets = [
        ("`prompt` / `/bin/true`", within(PROMPT, TRUE), "at most 4"),
        ("Warm query / `git status`", within(WARM, STATUS), "at most 0.1"),
        ("Warm query / the same at 2,000 files", growth(WARM), "at most 1.5"),
        ("First query after a save / `git status`", within(SAVE, STATUS), "at most 0.25"),
        ("The same, if the save adds an import", within(IMPORT, STATUS), "at most 0.25"),
        ("Playwright / warm query", within(PLAYWRIGHT, WARM), "at least 200"),
        ("Cold index / the same at 2,000 files", growth(COLD), "at most 12"),
        ("Cold index / bare parse", within(COLD, PARSE), "none"),
        ("Restart / cold index", within(RESTART, COLD), "at most 0.15"),
    ];
    println!("\n| At 20,000 files | Ratio | Target |\n| --- | ---: | --- |");
    for (label, ratio, target) in targets {
        println!("| {label} | {} | {target} |", ratio.map_or("-".to_owned(), |ratio| format!("{ratio:.2}")));
    }
}

fn print_memory(subject: &mut Subject, saves: usize) {
    println!(
        "\n| Saves, each followed by a query | Resident MiB | Peak MiB (target: at most 250) |\n| ---: | ---: | ---: |"
    );
    for done in 0..=saves {
        if done % (saves / 5).max(1) == 0 {
            println!("| {done} | {:.0} | {:.0} |", subject.memory("VmRSS"), subject.memory("VmHWM"));
        }
        subject.save();
        subject.time(QUERY);
    }
}
