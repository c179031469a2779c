//! A warm query with the records of 5,000 specs, beside `git status`.
//!
//! No browser runs. A stand-in for Playwright leaves the logs that a run would, and `record` makes the recording.

mod support;

use std::fs;
use std::time::{SystemTime, UNIX_EPOCH};

use serde_json::{Value, json};
use support::QUERY;
use support::sandbox::Sandbox;
use support::times::{Times, milliseconds_cell, print_row, ratio_cell};

const SPECS: usize = 5_000;
/// With its spec, these make four files a feature.
const PARTS: [&str; 3] = ["page", "list", "form"];
const FUNCTIONS_PER_FILE: usize = 10;
/// Each spec also runs functions of the shell, at random.
const SHELL_FUNCTIONS: usize = 400;
const ROUNDS: usize = 51;
const EDITED: &str = "src/feature7/list.js";

fn main() {
    let repo = Sandbox::new("recording".to_owned());
    generate(&repo);
    repo.git(&["init", "-q", "-b", "main"]);
    repo.git(&["add", "-A"]);
    repo.git(&["commit", "-qm", "Start"]);
    let making = repo.time(&["record"]);
    let size = fs::metadata(repo.root.join(".git/e2e-impactd/recording")).unwrap().len();
    println!("{SPECS} specs: made in {:.1} s, {} KiB", making / 1e3, size >> 10);

    let original = fs::read_to_string(repo.root.join(EDITED)).unwrap();
    let save = |round: usize| {
        fs::write(repo.root.join(EDITED), original.replacen("return ", &format!("return {round} + "), 1)).unwrap();
    };
    save(ROUNDS);
    repo.settle();
    let answer: Value = serde_json::from_str(&repo.run(&["query", "--format", "json"])).unwrap();
    println!("{} fresh, {} impacted", answer["recording"]["fresh"], answer["impacted"].as_array().unwrap().len());
    assert_eq!((&answer["recording"]["fresh"], &answer["run_all"]), (&json!(SPECS), &json!(false)));

    let mut times = Times::default();
    for round in 0..ROUNDS {
        save(round);
        times.add("First query after a save", repo.time(QUERY));
        times.add("Warm query", repo.time(QUERY));
        times.add("git status", repo.time_git_status());
    }
    for row in ["git status", "Warm query", "First query after a save"] {
        let ratio = times.median(row).zip(times.median("git status")).map(|(own, git)| own / git);
        print_row(row, [milliseconds_cell(times.median(row)), ratio_cell(ratio)].into_iter());
    }
}

fn generate(repo: &Sandbox) {
    let write = |path: &str, text: &str| {
        let file = repo.root.join(path);
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(file, text).unwrap();
    };
    write(".gitignore", "node_modules\n");
    write("playwright.config.js", "export default { testDir: 'e2e' };\n");
    write("node_modules/.bin/playwright", "#!/bin/sh\ncp -R node_modules/run/. .git/e2e-impactd/studio\n");
    #[cfg(unix)]
    fs::set_permissions(
        repo.root.join("node_modules/.bin/playwright"),
        std::os::unix::fs::PermissionsExt::from_mode(0o755),
    )
    .unwrap();

    // Writes a script and the copy that the browser would give, and says where its functions are.
    let script = |key: &str, path: &str, functions: usize| {
        let (mut text, mut spans) = (format!("// {key}\n"), Vec::new());
        for number in 0..functions {
            let start = text.len() + "export ".len();
            text += &format!("export function step{number}(rows) {{ return rows.length + {number}; }}\n");
            spans.push([start, text.len() - 1]);
        }
        write(path, &text);
        write(
            &format!("node_modules/run/scripts/{key}.json"),
            &json!({ "url": format!("/{path}"), "text": text }).to_string(),
        );
        (text.len(), spans)
    };
    let mut random = fastrand::Rng::with_seed(15);
    let mut hits = |key: &str, (length, spans): &(usize, Vec<[usize; 2]>)| {
        let some =
            spans.iter().enumerate().filter(|(number, _)| random.usize(..=*number) < 5).flat_map(|(_, span)| *span);
        json!({ "script": key, "ran": Vec::from_iter([0, *length].into_iter().chain(some)) })
    };
    let shell = script("shell", "src/shell.js", SHELL_FUNCTIONS);
    let root = repo.root.canonicalize().unwrap();
    let config = root.join("playwright.config.js");
    // Later than the start of `record`.
    let at = SystemTime::now().duration_since(UNIX_EPOCH).unwrap().as_millis() as u64 + 3_600_000;
    let (mut events, mut tests) = (Vec::new(), Vec::new());
    for feature in 0..SPECS {
        let spec = format!("e2e/feature{feature}.spec.js");
        write(
            &spec,
            &format!(
                "import {{ test }} from '@playwright/test';\ntest('opens', ({{ page }}) => page.goto('/{feature}'));\n"
            ),
        );
        let mut ran = vec![hits("shell", &shell)];
        for part in PARTS {
            let key = format!("{part}{feature}");
            ran.push(hits(&key, &script(&key, &format!("src/feature{feature}/{part}.js"), FUNCTIONS_PER_FILE)));
        }
        let (file, from) = (root.join(&spec), at + 10 * feature as u64);
        let owner = json!({ "config": config, "project": "", "file": file });
        events.push(json!({ "seen": { "owner": owner, "at": from, "what": { "hits": ran } } }));
        events.push(json!({ "window": { "owner": owner, "from": from, "begun": from + 1, "ending": from + 4, "to": from + 5 } }));
        tests.push(json!({ "id": spec, "file": file, "project": "", "isChromium": true, "isOff": false, "hasPassed": true, "milliseconds": 5 }));
    }
    let report = json!({ "config": config, "projects": [], "tests": tests, "at": at });
    events.extend([json!({ "listing": report }), json!({ "results": report })]);
    write("node_modules/run/logs/run.jsonl", &events.iter().map(|event| format!("{event}\n")).collect::<String>());
}
