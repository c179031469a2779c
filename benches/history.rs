//! Times `heal history` beside `git log --follow`, as whole processes, on a generated history.
//!
//! `cargo bench --bench history`

use std::env;
use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Instant, SystemTime, UNIX_EPOCH};

use serde_json::Value;
use tempfile::TempDir;

const BINARY: &str = env!("CARGO_BIN_EXE_e2e-impactd");
const COMMITS: u64 = 50_000;
/// The commits then span five years, so the default window holds a twentieth of them.
const SECONDS_BETWEEN_COMMITS: u64 = 3_150;
const COMMITS_BETWEEN_HEALS: u64 = 200;
const RENAMED_AT: u64 = COMMITS - 1_001;
const OLD_NAME: &str = "e2e/pay.spec.ts";
const SPEC: &str = "e2e/checkout.spec.ts";
const ROUNDS: usize = 15;

fn main() -> io::Result<()> {
    let sandbox = TempDir::new()?;
    let command = |program: &str, arguments: &[&str]| command(sandbox.path(), program, arguments);
    time(command("git", &["init", "-q", "-b", "main"]));
    let mut import = command("git", &["fast-import", "--quiet"]).stdin(Stdio::piped()).spawn()?;
    write_history(BufWriter::new(import.stdin.take().expect("it is piped")))?;
    assert!(import.wait()?.success());
    time(command("git", &["checkout", "-q", "main"]));

    let history = || command(BINARY, &["heal", "history", SPEC, "--format", "json"]);
    let follow = || command("git", &["log", "--follow", "--format=%H %cI %(trailers:key=Heal-bucket)", "--", SPEC]);
    let cold = time(history());
    let mut times: [Vec<f64>; 4] = Default::default();
    for _ in 0..ROUNDS {
        times[0].push(time(follow()));
        times[1].push(time(history()));
        time(command("git", &["-c", "gc.auto=0", "commit", "-q", "--allow-empty", "-m", "More"]));
        times[2].push(time(history()));
        time(command(BINARY, &["daemon", "stop"]));
        times[3].push(time(history()));
    }
    let answer: Value = serde_json::from_slice(&history().output()?.stdout)?;
    time(command(BINARY, &["daemon", "stop"]));
    let listed = command("git", &["log", "--follow", "--since=90.days", "--format=%s", "--", SPEC]).output()?.stdout;
    let by_git = String::from_utf8_lossy(&listed).lines().filter(|subject| *subject == "Mend").count();

    let [git, warm, committed, restarted] = times.map(median);
    println!("{COMMITS} commits; {} heals in the window, and git finds {by_git}\n", answer["counts"]["locator"]);
    println!("| | ms | × `git log --follow` |\n|---|---|---|");
    let rows = [
        ("`git log --follow`", git),
        ("Warm", warm),
        ("After a commit", committed),
        ("After a restart", restarted),
        ("Cold", cold),
    ];
    for (name, milliseconds) in rows {
        println!("| {name} | {milliseconds:.1} | {:.3} |", milliseconds / git);
    }
    Ok(())
}

/// In `git fast-import`'s language. Each commit edits one of 2,000 sources, or heals the spec; one renames it.
fn write_history(mut out: impl Write) -> io::Result<()> {
    let now = SystemTime::now().duration_since(UNIX_EPOCH).expect("it is after 1970").as_secs();
    let data = |text: &str| format!("data {}\n{text}\n", text.len());
    for number in 0..COMMITS {
        let date = now - (COMMITS - number) * SECONDS_BETWEEN_COMMITS;
        let (message, edit) = if number == RENAMED_AT {
            ("Rename", format!("R {OLD_NAME} {SPEC}\n"))
        } else if number % COMMITS_BETWEEN_HEALS == 0 {
            let path = if number < RENAMED_AT { OLD_NAME } else { SPEC };
            let spec = format!(
                "test('pays', async ({{ page }}) => {{\n  await page.getByTestId('pay-{number}').click();\n}});"
            );
            ("Mend\n\nHealed-by: debug-test\nHeal-bucket: locator", format!("M 100644 inline {path}\n{}", data(&spec)))
        } else {
            let path = format!("src/area{}/part{}.ts", number % 40, number / 40 % 50);
            ("Work", format!("M 100644 inline {path}\n{}", data(&format!("export const n = {number};"))))
        };
        writeln!(
            out,
            "commit refs/heads/main\ncommitter Bench <bench@example.com> {date} +0000\n{}{edit}",
            data(message)
        )?;
    }
    out.flush()
}

fn command(sandbox: &Path, program: &str, arguments: &[&str]) -> Command {
    let root = sandbox.join("repo");
    std::fs::create_dir_all(&root).expect("the sandbox is writable");
    let mut command = Command::new(program);
    command.args(arguments).current_dir(root).env_clear().envs(env::var_os("PATH").map(|path| ("PATH", path)));
    command.env("HOME", sandbox).env("XDG_RUNTIME_DIR", sandbox).env("EMAIL", "bench@example.com");
    command.env("GIT_AUTHOR_NAME", "Bench").env("GIT_COMMITTER_NAME", "Bench");
    command
}

/// Milliseconds from starting a process to its exit.
fn time(mut command: Command) -> f64 {
    let started = Instant::now();
    assert!(command.stdout(Stdio::null()).status().expect("it starts").success(), "{command:?} failed");
    started.elapsed().as_secs_f64() * 1e3
}

fn median(mut times: Vec<f64>) -> f64 {
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}
