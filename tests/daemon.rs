//! The daemon's life, and the next query after each thing that can go wrong with it.

use std::collections::BTreeSet;
use std::fs;
use std::io::Write;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::Stdio;

use crate::support::processes::{eventually, is_alive};
use crate::support::shop::{CHECKOUT_SPEC, PAY, SEARCH, SHOP, SMOKE_SPEC};
use crate::support::{BINARY, Outcome, Repo};

const PATHS: &[&str] = &["query", "--format", "paths"];

fn edited_shop() -> Repo {
    let repo = Repo::shop();
    repo.restyle(PAY);
    repo
}

fn served_shop() -> Repo {
    let repo = edited_shop();
    repo.assert_selects_checkout();
    repo
}

fn file(repo: &Repo, field: &str) -> PathBuf {
    repo.daemon()[field].as_str().unwrap().into()
}

#[track_caller]
fn assert_right(outcome: &Outcome) {
    assert_eq!((outcome.code, &outcome.stdout), (0, &format!("{CHECKOUT_SPEC}\n{SMOKE_SPEC}\n")), "{outcome:?}");
}

#[test]
fn the_first_query_starts_it_and_status_never_does() {
    let repo = edited_shop();
    assert_eq!(repo.daemon()["running"], false);
    assert_eq!(repo.json(&["daemon", "stop"])["running"], false);
    assert_eq!(repo.run(PATHS).stderr, "");
    let status = repo.daemon();
    assert!(status["files_parsed"].as_u64().unwrap() >= 10);
    assert_eq!(repo.json(&["-C", "src/app", "daemon", "start"])["pid"], status["pid"]);
    assert_eq!(repo.git(&["status", "--porcelain", "--ignored"]), format!("M {PAY}"));
    assert_eq!(repo.json(&["daemon", "stop"])["running"], false);
    eventually("it exits", || !is_alive(&status["pid"]));
}

#[test]
fn run_stays_in_the_foreground_until_a_signal() {
    let repo = edited_shop();
    let mut daemon = repo.command(BINARY).args(["daemon", "run"]).stderr(Stdio::null()).spawn().unwrap();
    eventually("it serves", || repo.daemon()["pid"] == daemon.id());
    repo.assert_selects_checkout();
    let second = repo.run(&["daemon", "run"]);
    assert!(second.code == 2 && second.stderr.contains("already running"), "{second:?}");
    repo.signal_daemon(libc::SIGTERM);
    assert!(daemon.wait().unwrap().success());
    assert!(!file(&repo, "socket").exists());
}

#[test]
fn each_off_switch_answers_and_leaves_no_daemon() {
    let repo = edited_shop();
    assert_right(&repo.run(&[PATHS, &["--no-daemon"]].concat()));
    assert_right(&repo.run_with(&[("E2E_IMPACT_DAEMON", "0")], PATHS));
    assert_right(&repo.run_with(&[("CI", "true")], PATHS));
    assert_eq!(repo.daemon()["running"], false);
    assert_right(&repo.run_with(&[("CI", "true"), ("E2E_IMPACT_DAEMON", "1")], PATHS));
    assert_eq!(repo.daemon()["running"], true);

    repo.shell("echo 'daemon = false' > e2e-impact.toml; echo e2e-impact.toml > .git/info/exclude");
    assert_right(&repo.run(PATHS));
    assert_eq!(repo.daemon()["running"], false);
    assert_eq!(repo.run(&["daemon", "start"]).code, 2);
}

#[test]
fn a_plain_folder_has_no_daemon() {
    let folder = Repo::without_git(SHOP);
    assert_right(&folder.run(&["-C", "src", "query", "--files", "components/Pay.tsx", "--format", "paths"]));
    assert_eq!(folder.daemon()["running"], false);
    for command in [&["query"][..], &["daemon", "start"]] {
        let outcome = folder.run(command);
        assert!(outcome.code == 2 && outcome.stderr.contains("not in a git repository"), "{outcome:?}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn twenty_racing_clients_get_one_daemon() {
    let repo = edited_shop();
    std::thread::scope(|scope| (0..20).for_each(|_| drop(scope.spawn(|| assert_right(&repo.run(PATHS))))));
    let serves_this_root = |process: &fs::DirEntry| {
        let command = fs::read_to_string(process.path().join("cmdline")).unwrap_or_default();
        command.contains(&format!("{}\0daemon\0run", repo.root.display()))
    };
    let daemons: BTreeSet<_> =
        fs::read_dir("/proc").unwrap().flatten().filter(serves_this_root).map(|entry| entry.file_name()).collect();
    assert_eq!(daemons, [repo.daemon()["pid"].to_string().into()].into());
}

#[test]
fn a_save_is_read_before_anyone_asks_unless_git_is_at_work() {
    let repo = served_shop();
    let parsed = || repo.daemon()["files_parsed"].as_u64().unwrap();
    let before = parsed();
    repo.write(".git/index.lock", "");
    repo.write("src/left.ts", "export const left = 1;");
    std::thread::sleep(std::time::Duration::from_millis(200));
    assert_eq!(parsed(), before);

    fs::remove_file(repo.root.join(".git/index.lock")).unwrap();
    repo.restyle(SEARCH);
    eventually("both files were parsed", || parsed() >= before + 2);
    repo.fresh_answer();
}

#[test]
fn a_restart_gives_the_last_list_again_and_then_makes_the_model() {
    let repo = edited_shop();
    assert_right(&repo.run(PATHS));
    repo.run(&["daemon", "stop"]);
    fs::write(file(&repo, "index"), "").unwrap();
    assert_right(&repo.run(PATHS));
    eventually("the model was made", || repo.daemon()["files_parsed"].as_u64().unwrap() >= 10);

    repo.run(&["daemon", "stop"]);
    let answers = file(&repo, "index").with_file_name("answers");
    let mut bytes = fs::read(&answers).unwrap();
    let spec = bytes.windows(8).position(|word| word == b"checkout").unwrap();
    bytes[spec] = b'k';
    fs::write(&answers, &bytes).unwrap();
    assert_right(&repo.run(PATHS));

    // With its checksum mended, the forged list shows that it is the stored one that is given.
    repo.run(&["daemon", "stop"]);
    let sum = xxhash_rust::xxh3::xxh3_128(&bytes[16..]).to_le_bytes();
    fs::write(&answers, [&sum, &bytes[16..]].concat()).unwrap();
    assert_right(&repo.run(&[PATHS, &["--no-daemon"]].concat()));
    assert!(repo.run(PATHS).stdout.contains("kheckout"));
}

#[test]
fn no_list_outlives_a_change_that_was_made_while_no_daemon_ran() {
    let changes: [fn(&Repo); 7] = [
        |repo| repo.restyle(SEARCH),
        |repo| repo.write("src/unknown.rs", ""),
        |repo| fs::set_permissions(repo.root.join(SEARCH), fs::Permissions::from_mode(0o755)).unwrap(),
        |repo| repo.commit("Restyle"),
        |repo| {
            repo.write(".git/info/exclude", "e2e-impact.toml");
            repo.write("e2e-impact.toml", "safety_net = []");
        },
        |repo| drop(repo.git(&["checkout", "-q", "."])),
        |repo| {
            let stashed = format!("{}^{{tree}}", repo.git(&["stash", "create"]).trim());
            repo.git(&["replace", "HEAD", repo.git(&["commit-tree", "-m", "Other", &stashed]).trim()]);
        },
    ];
    for (number, change) in changes.into_iter().enumerate() {
        let repo = edited_shop();
        let ask = |flags: &[&str]| repo.run(&[PATHS, &["--base", "HEAD"], flags].concat()).stdout;
        let before = ask(&[]);
        repo.run(&["daemon", "stop"]);
        change(&repo);
        let after = ask(&[]);
        assert!(after != before && after == ask(&["--no-daemon"]), "change {number}: {after}");
    }
}

#[test]
fn a_restart_parses_only_what_changed_meanwhile() {
    let repo = served_shop();
    repo.run(&["daemon", "stop"]);
    repo.assert_selects_checkout();
    assert_eq!(repo.daemon()["files_parsed"], 0);
    repo.run(&["daemon", "stop"]);
    repo.restyle(SEARCH);
    repo.fresh_answer();
    assert_eq!(repo.daemon()["files_parsed"], 1);
}

#[test]
fn an_index_made_in_ci_serves_another_clone() {
    let first = edited_shop();
    let cache = [("E2E_IMPACT_CACHE_DIR", ".cache/e2e"), ("CI", "true")];
    assert_right(&first.run_with(&cache, PATHS));
    let second = edited_shop();
    second.shell(&format!("cp -r {}/.cache .", first.root.display()));
    assert_right(&second.run_with(&cache[..1], PATHS));
    assert_eq!(second.daemon()["files_parsed"], 0);
    assert_eq!(file(&second, "index"), second.root.join(".cache/e2e/index.redb"));
}

#[test]
fn killed_with_its_socket_left_behind() {
    let repo = served_shop();
    let pid = repo.signal_daemon(libc::SIGKILL);
    eventually("it dies", || !is_alive(pid));
    assert!(file(&repo, "socket").exists());
    assert_eq!(repo.daemon()["running"], false);
    repo.assert_selects_checkout();
    assert_eq!(repo.daemon()["running"], true);
}

#[test]
fn its_socket_deleted() {
    let repo = served_shop();
    let pid = repo.daemon()["pid"].clone();
    fs::remove_file(file(&repo, "socket")).unwrap();
    repo.assert_selects_checkout();
    eventually("the unreachable daemon exits", || !is_alive(&pid));
}

#[test]
fn a_damaged_index_is_rebuilt() {
    let damages: [fn(&mut Vec<u8>); 4] = [
        |bytes| bytes.truncate(bytes.len() / 2),
        |bytes| bytes.clear(),
        |bytes| bytes.fill(0xa5),
        |bytes| bytes.iter_mut().skip(4096).step_by(97).for_each(|byte| *byte ^= 1),
    ];
    let repo = served_shop();
    let index = file(&repo, "index");
    for damage in damages {
        repo.run(&["daemon", "stop"]);
        let mut bytes = fs::read(&index).unwrap();
        damage(&mut bytes);
        fs::write(&index, bytes).unwrap();
        repo.assert_selects_checkout();
        assert!(repo.daemon()["files_parsed"].as_u64().unwrap() > 0);
        repo.run(&["daemon", "stop"]);
        repo.assert_selects_checkout();
        assert_eq!(repo.daemon()["files_parsed"], 0);
    }
}

#[test]
fn an_index_damaged_under_a_running_daemon() {
    let repo = served_shop();
    let index = file(&repo, "index");
    fs::write(&index, vec![0xa5; fs::read(&index).unwrap().len()]).unwrap();
    repo.edit(PAY, "warning", "another");
    repo.assert_selects_checkout();
    assert_eq!(repo.run(&["daemon", "stop"]).code, 0);
    repo.assert_selects_checkout();
}

#[test]
fn facts_that_nothing_uses_are_pruned() {
    let repo = edited_shop();
    let write_parts = || {
        (0..2_100).for_each(|number| repo.write(&format!("parts/{number}.ts"), format!("export const p = {number};")))
    };
    write_parts();
    repo.run(&["specs", "--no-daemon"]);
    repo.shell("rm -r parts; echo 'export const one = 1;' > one.ts; $E2E specs --no-daemon");
    write_parts();
    assert_eq!(repo.json(&["daemon", "start"])["files_parsed"], 2_100);
}

#[test]
fn frozen() {
    let repo = served_shop();
    let pid = repo.signal_daemon(libc::SIGSTOP);
    let outcome = repo.run(PATHS);
    assert_right(&outcome);
    assert!(outcome.stderr.contains("does not respond"), "{outcome:?}");
    assert_eq!(repo.run(&["prompt"]).stdout, "…\n");
    let status = repo.daemon();
    assert!(status["pid"] == pid && status["responding"] == false, "{status}");
    assert_eq!(repo.json(&["daemon", "stop"])["running"], false);
    eventually("it is killed", || !is_alive(pid));
}

/// A limit on file size makes writes fail as a full disk does.
#[test]
fn a_full_disk() {
    let repo = edited_shop();
    assert_right(&repo.shell("ulimit -f 1; $E2E query --format paths --no-daemon"));
    assert_right(&repo.shell("ulimit -f 1; $E2E query --format paths"));
    assert!(repo.daemon()["index_problem"].is_string());
    repo.restyle(SEARCH);
    repo.fresh_answer();
}

#[test]
fn a_read_only_git_directory() {
    let repo = edited_shop();
    let binary = repo.home.join("e2e-impactd");
    repo.shell("cp $E2E ~; chmod -R a+rX ..; chmod a+w ~; chmod -R a-w .git");
    // Root may write anywhere, so it asks as nobody.
    let is_root = fs::metadata(&binary).unwrap().uid() == 0;
    let run = |args: &[&str]| {
        let mut command = repo.command(&binary);
        Outcome::of(if is_root { command.uid(65534).gid(65534) } else { &mut command }.args(args))
    };
    let first = run(PATHS);
    repo.restyle(SEARCH);
    let (second, status) = (run(PATHS), run(&["daemon", "status", "--format", "json"]));
    run(&["daemon", "stop"]);
    repo.shell("chmod -R u+w .git");
    assert_right(&first);
    assert_eq!(second.stdout.lines().count(), 3);
    assert!(status.json()["watch_problem"].as_str().unwrap().contains("cannot write"));
}

#[test]
fn another_build_replaces_it() {
    let repo = served_shop();
    let old = repo.daemon()["pid"].clone();
    assert_right(&repo.shell("cp $E2E ~/upgraded; ~/upgraded query --format paths"));
    let status = repo.daemon();
    assert!(status["running"] == true && status["pid"] != old && status["files_parsed"] == 0, "{status}");
    eventually("the old one exits", || !is_alive(&old));
}

#[test]
fn it_exits_when_idle() {
    let repo = edited_shop();
    assert_right(&repo.run_with(&[("E2E_IMPACT_IDLE_SECONDS", "1")], PATHS));
    eventually("it exits", || fs::read_to_string(file(&repo, "log")).unwrap().contains("idle"));
    assert_eq!(repo.daemon()["running"], false);
}

#[test]
fn it_exits_when_its_repository_is_deleted() {
    let repo = served_shop();
    let pid = repo.daemon()["pid"].clone();
    fs::rename(&repo.root, repo.home.join("bin")).unwrap();
    eventually("it exits", || !is_alive(&pid));
}

#[test]
fn working_ahead_of_deletions_leaves_nothing_in_the_way_of_the_next() {
    let repo = served_shop();
    let pid = repo.daemon()["pid"].clone();
    repo.shell(
        "find . -depth ! -name . -exec sh -c 'if [ -d \"$1\" ]; then rmdir \"$1\"; else rm \"$1\"; fi' - {} ';'",
    );
    fs::remove_dir(&repo.root).unwrap();
    eventually("it exits", || !is_alive(&pid));
    assert!(!repo.root.exists());
}

#[test]
fn a_repository_replaced_at_the_same_path() {
    let repo = served_shop();
    repo.shell("cp -a . ~/copy; cd ..; mv repo ~/old; mv ~/copy repo");
    repo.restyle(SEARCH);
    assert_eq!(repo.fresh_answer()["run"].as_array().unwrap().len(), 3);
}

#[cfg(target_os = "linux")]
#[test]
fn it_keeps_no_pipe_or_git_variable_of_its_starter() {
    let repo = edited_shop();
    // Reading the output ends only when every copy of the pipe is closed.
    assert_right(&repo.shell("GIT_DIR=.git GIT_INDEX_FILE=.git/index $E2E query --format paths 7>&1"));
    let environment = fs::read_to_string(format!("/proc/{}/environ", repo.daemon()["pid"])).unwrap();
    assert!(!environment.split('\0').any(|variable| variable.starts_with("GIT_")), "{environment}");
}

#[test]
fn its_log_is_bounded() {
    let repo = served_shop();
    let log = file(&repo, "log");
    fs::write(&log, vec![b'x'; 2 << 20]).unwrap();
    eventually("the log is cut", || fs::metadata(&log).unwrap().len() < 1 << 20);
}

#[test]
fn the_socket_is_private_and_outlasts_junk_and_silence() {
    let repo = served_shop();
    let (socket, pid) = (file(&repo, "socket"), repo.daemon()["pid"].clone());
    for path in [&socket, socket.parent().unwrap()] {
        assert_eq!(fs::metadata(path).unwrap().permissions().mode() & 0o077, 0);
    }
    let junk: [&[u8]; 5] = [
        b"",
        b"GET / HTTP/1.1\r\nHost: localhost\r\n\r\n",
        b"e2e-impactd\n\xff\xff\xff\xff",
        b"e2e-impactd\n\x0a\0\0\0\x02\xfd\xff\xff\xff\xff\xff\xff\xff\x7f",
        b"e2e-impactd\n\x40\0\0\0\x02",
    ];
    let send = |bytes: &[u8]| {
        let mut stream = UnixStream::connect(&socket).unwrap();
        stream.write_all(bytes).unwrap();
        stream
    };
    let _held_open = junk.map(send);
    repo.assert_selects_checkout();
    assert_eq!(repo.daemon()["pid"], pid);
}

#[test]
fn a_socket_folder_that_others_can_enter_is_not_used() {
    let repo = edited_shop();
    let folder = file(&repo, "socket").parent().unwrap().to_owned();
    fs::set_permissions(&folder, fs::Permissions::from_mode(0o755)).unwrap();
    let status = repo.run_with(&[("TMPDIR", repo.root.to_str().unwrap())], &["daemon", "status", "--format", "json"]);
    assert!(status.json()["socket"].as_str().unwrap().starts_with(repo.root.to_str().unwrap()));
}

#[test]
fn a_terminal_shows_the_progress_of_indexing() {
    let repo = edited_shop();
    let body = "export const value = [1, 2, 3].map((one) => <b>{one}</b>);\n".repeat(200);
    (0..300).for_each(|number| repo.write(&format!("parts/{number}.tsx"), format!("{body}// {number}")));
    let screen = repo.shell("TERM=xterm script -qec '$E2E daemon start' /dev/null").stdout;
    assert!(screen.contains("Indexing") && screen.contains("/310 files"), "{screen}");
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let repo = edited_shop();
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let outcome = Outcome::of(repo.command(BINARY).arg("query").stdout(writer));
    assert_eq!((outcome.code, outcome.stderr.as_str()), (0, ""));
}

#[test]
fn no_daemon_leaves_none_behind_even_when_asked_to_start_one() {
    let repo = Repo::shop();
    let outcome = repo.run(&["daemon", "start", "--no-daemon"]);
    assert!(outcome.code == 2 && outcome.stderr.contains("--no-daemon"), "{outcome:?}");
    assert_eq!(repo.daemon()["running"], false);
}
