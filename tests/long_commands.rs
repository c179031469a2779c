//! A long command holds up no other, and stops when its client goes.

use std::process::Stdio;
use std::thread;
use std::time::Duration;

use crate::support::processes::eventually;
use crate::support::shop::{PAY, SEARCH};
use crate::support::{BINARY, Repo};

const COMMITS: u64 = 5_000;

/// Each commit gives one file new content, so the files parsed count the commits replayed.
fn with_long_history() -> Repo {
    let repo = Repo::shop();
    let branch = repo.git(&["symbolic-ref", "HEAD"]);
    let commit = |number| {
        let parent = if number == 0 { format!("from {branch}^0\n") } else { String::new() };
        let text = format!("{}export const version = {number};\n", repo.read(SEARCH));
        let file = format!("M 100644 inline {SEARCH}\ndata {}\n{text}", text.len());
        format!("commit {branch}\ncommitter T <t@example.com> 1700000000 +0000\ndata 1\nc\n{parent}{file}")
    };
    repo.write("../history", (0..COMMITS).map(commit).collect::<String>());
    repo.shell("git fast-import --quiet <../history; git reset -q --hard; git update-ref refs/heads/main HEAD");
    repo
}

#[test]
fn queries_are_fresh_during_a_replay_which_stops_with_its_client() {
    let repo = with_long_history();
    repo.json(&["query"]);
    let parsed = || repo.daemon()["files_parsed"].as_u64().unwrap();
    let before = parsed();
    let mut replay =
        repo.command(BINARY).args(["replay", "-n", &COMMITS.to_string()]).stdout(Stdio::null()).spawn().unwrap();
    eventually("the replay began", || parsed() > before + 1);

    repo.write(PAY, repo.read(PAY).replace("<button", "<button disabled"));
    repo.assert_selects_checkout();
    eventually("the prompt had the answer", || repo.run(&["prompt"]).stdout.contains(char::is_numeric));
    assert_eq!(replay.try_wait().unwrap(), None, "the replay ended first");

    replay.kill().unwrap();
    replay.wait().unwrap();
    eventually("the daemon came to rest", || {
        let earlier = parsed();
        thread::sleep(Duration::from_millis(500));
        parsed() == earlier
    });
    assert!(parsed() < COMMITS, "the replay went on to its end");
}
