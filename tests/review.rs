//! `review`, with its dialogue in a real pseudo-terminal.

use std::fs::File;
use std::io::{Read, Write};
use std::os::fd::{FromRawFd, OwnedFd};
use std::os::unix::process::CommandExt;
use std::process::Stdio;
use std::ptr::null_mut;

use crate::support::teashop::*;
use crate::support::{BINARY, Repo, strings};

const REVIEW: [&str; 5] = ["review", "--files", "parts/Pay.tsx", "--format", "paths"];
const PROMPT: &str = "put back] ";

struct Dialogue {
    code: i32,
    screen: String,
    run: Vec<String>,
}

fn pseudo_terminal() -> (File, OwnedFd) {
    let (mut ours, mut theirs) = (0, 0);
    // SAFETY: `openpty` fills in two new descriptors, which nothing else owns.
    let (ours, theirs) = unsafe {
        assert_eq!(libc::openpty(&mut ours, &mut theirs, null_mut(), null_mut(), null_mut()), 0);
        (File::from_raw_fd(ours), OwnedFd::from_raw_fd(theirs))
    };
    // Unlike the originals, the copies are not inherited by the programs that other tests start.
    (ours.try_clone().unwrap(), theirs.try_clone().unwrap())
}

/// Types each reply once its question is on the screen. Standard input is the terminal, unless `input` is given.
fn converse(repo: &Repo, args: &[&str], input: Option<File>, replies: &[&str]) -> Dialogue {
    let (mut terminal, device) = pseudo_terminal();
    let mut command = repo.command(BINARY);
    command.args(args).env("TERM", "xterm").stdout(Stdio::piped());
    command.stdin(input.map_or_else(|| device.try_clone().unwrap(), OwnedFd::from)).stderr(device);
    // SAFETY: both calls are safe between fork and exec. They make the terminal the child's `/dev/tty`.
    unsafe {
        command.pre_exec(|| {
            libc::setsid();
            libc::ioctl(libc::STDERR_FILENO, libc::TIOCSCTTY as _, 0);
            Ok(())
        });
    }
    let child = command.spawn().unwrap();
    drop(command);
    let mut screen = Vec::new();
    for (asked, reply) in replies.iter().enumerate() {
        while String::from_utf8_lossy(&screen).matches(PROMPT).count() <= asked {
            let mut chunk = [0; 4096];
            let length = terminal.read(&mut chunk).unwrap_or_default();
            assert!(length > 0, "no question in:\n{}", String::from_utf8_lossy(&screen));
            screen.extend(&chunk[..length]);
        }
        terminal.write_all(reply.as_bytes()).unwrap();
    }
    let output = child.wait_with_output().unwrap();
    Dialogue {
        code: output.status.code().unwrap(),
        screen: String::from_utf8_lossy(&screen).into_owned(),
        run: String::from_utf8_lossy(&output.stdout).lines().map(str::to_owned).collect(),
    }
}

#[test]
fn the_gate_is_shown_and_a_yes_confirms_it() {
    let dialogue = converse(&shop(), &REVIEW, None, &["y\n"]);
    assert_holds(&dialogue.screen, &["Coverage Gap", "Facts", "Unknowns", LOGIN, "Skip 3 specs and run 2?", "\x1b[1m"]);
    assert_eq!(dialogue.code, 0);
    assert_eq!(dialogue.run, [CHECKOUT, SMOKE]);
}

#[test]
fn specs_are_put_back_by_number_or_by_name() {
    let dialogue = converse(&shop(), &REVIEW, None, &["1\n", "9 search\n", "yes\n"]);
    assert_holds(&dialogue.screen, &["names no skipped spec", "Skip 1 spec and run 4?"]);
    assert_eq!(dialogue.code, 0);
    assert_eq!(dialogue.run, [CART, CHECKOUT, SEARCH, SMOKE]);
}

#[test]
fn anything_short_of_a_yes_prints_the_whole_suite() {
    let repo = shop();
    for reply in ["n\n", "\n", "\x04"] {
        let dialogue = converse(&repo, &REVIEW, None, &[reply]);
        assert_eq!(dialogue.code, 1, "{reply:?}");
        assert_eq!(dialogue.run, ALL);
    }
}

#[test]
fn a_change_on_standard_input_is_still_confirmed_on_the_terminal() {
    let repo = shop();
    let list = File::open(saved(&repo, "list", "parts/Pay.tsx\n")).unwrap();
    let dialogue = converse(&repo, &["review", "--files-from", "-", "--format", "paths"], Some(list), &["y\n"]);
    assert_eq!(dialogue.run, [CHECKOUT, SMOKE]);
}

#[test]
fn without_a_terminal_only_the_flag_confirms() {
    let repo = shop();
    let unconfirmed = repo.run(&["review", "--files", "parts/Pay.tsx", "--format", "json"]);
    assert_eq!(unconfirmed.code, 1);
    assert_eq!(strings(&unconfirmed.json()["run"]), ALL);
    assert_holds(&unconfirmed.stderr, &["--yes"]);
    assert_holds(&repo.run(&REVIEW[..3]).stdout, &ALL);
    assert_eq!(strings(&repo.json(&["review", "--yes", "--files", "parts/Pay.tsx"])["run"]), [CHECKOUT, SMOKE]);
}
