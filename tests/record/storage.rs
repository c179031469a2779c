//! A recording is the user's data.

use std::fs;
use std::path::Path;
use std::process::Stdio;

use super::apps::{DESK, DESK_FILE};
use super::selected;
use crate::support::node::CHECKOUT;
use crate::support::processes::{eventually, is_alive};
use crate::support::teashop::assert_refused;
use crate::support::{BINARY, Repo};

const OWN: &str = ".git/e2e-impactd/recording";

/// Made by `record` from [`DESK`] on this port, and kept as it was written.
fn version_1() -> (Repo, String) {
    let file = Path::new(CHECKOUT).join("tests/record/version-1.recording");
    (Repo::with_playwright(&DESK.replace("$PORT", "47011")), file.display().to_string())
}

#[test]
fn a_recording_of_version_1_still_opens_and_narrows() {
    let (repo, file) = version_1();
    let answer = repo.answer_for(DESK_FILE, "b1", "b2", &["--recording", &file]);
    assert_eq!((selected(&answer), &answer["recording"]["fresh"]), ("b".to_owned(), &3.into()));
}

#[test]
fn a_damaged_recording_is_refused_by_name_and_left_alone() {
    let (repo, file) = version_1();
    let whole = fs::read(file).unwrap();
    let mut random = fastrand::Rng::with_seed(15);
    for round in 0..40 {
        let (mut bytes, at) = (whole.clone(), random.usize(1..whole.len()));
        if round % 2 == 0 {
            bytes[at] ^= 1 << random.u8(..8);
        } else {
            bytes.truncate(at);
        }
        repo.write("../night.rec", &bytes);
        assert_refused(&repo.run(&["query", "--recording", "../night.rec"]), &["night.rec"]);
    }
    assert_refused(&repo.run(&["query", "--recording", "absent.rec"]), &["absent.rec"]);
    assert_refused(&repo.run(&["record", "--output", "package.json"]), &["package.json is not a recording"]);
    assert_eq!(repo.git(&["status", "--porcelain"]), "");

    repo.write(OWN, "e2e-impactd recording 2\nfrom the future");
    assert_refused(&repo.run(&["query"]), &["upgrade e2e-impactd"]);
    assert!(repo.run(&["doctor"]).stdout.contains("has version 2"));
    repo.write(OWN, whole);
    assert_eq!(repo.selects(DESK_FILE, "b1", "b2"), "b");
}

#[test]
#[ignore = "needs python3"]
fn nothing_of_the_traffic_or_the_machine_is_kept() {
    let repo = Repo::with_playwright(&DESK.replace("use: {", "use: { extraHTTPHeaders: { token: 'hunter2' },"));
    repo.record(&["--output", "night.rec"]);
    let inflate = "import sys, zlib; data = open('night.rec', 'rb').read().split(b'\\n', 1)[1][8:]
print(zlib.decompress(data, -15).decode('latin-1'))";
    let content = crate::support::Outcome::of(repo.command("python3").args(["-c", inflate])).stdout;
    assert!(content.contains(DESK_FILE));
    for secret in ["hunter2", "127.0.0.1", "http", repo.root.to_str().unwrap()] {
        assert!(!content.contains(secret), "{secret}");
    }
    assert!(!repo.root.join(".git/e2e-impactd/studio/scripts").exists());
    assert_eq!(selected(&repo.answer_for(DESK_FILE, "b1", "b2", &["--recording", "night.rec"])), "b");
}

#[test]
fn an_interrupt_leaves_the_old_recording_and_no_process() {
    let spec = "//- e2e/c.spec.ts
import { writeFileSync } from 'node:fs';
import { test } from '@playwright/test';
test('c', async ({ request }) => {
  const server = await (await request.get('/pid')).text();
  if (!process.env.HANG) return;
  writeFileSync('../pids', `${server} ${process.pid} ${process.ppid}\\n`);
  await new Promise(() => {});
});";
    let repo = Repo::with_playwright(&format!("{DESK}{spec}"));
    repo.edit(DESK_FILE, "function c() { return 'c1'", "function pid() { return process.pid");
    repo.record(&[]);
    let before = fs::read(repo.root.join(OWN)).unwrap();

    let mut child = repo.command(BINARY).arg("record").env("HANG", "1").stdout(Stdio::null()).spawn().unwrap();
    let pids = || fs::read_to_string(repo.root.join("../pids")).unwrap_or_default();
    eventually("the test hangs", || pids().ends_with('\n'));
    assert_refused(&repo.run(&["record"]), &["another `e2e-impactd record` is running"]);
    // SAFETY: `kill` takes plain numbers, and the child has not been reaped.
    assert_eq!(unsafe { libc::kill(child.id() as i32, libc::SIGINT) }, 0);
    assert_eq!(child.wait().unwrap().code(), Some(130));
    assert_eq!(fs::read(repo.root.join(OWN)).unwrap(), before);
    eventually("every process has ended", || !pids().split_whitespace().any(is_alive));
}

#[test]
fn only_playwright_is_recorded() {
    let repo =
        Repo::new("//- cypress.config.js\nexport default { e2e: {} };\n//- cypress/e2e/a.cy.js\nit('a', () => {});");
    assert_refused(&repo.run(&["record"]), &["e2e-impactd learn"]);
}
