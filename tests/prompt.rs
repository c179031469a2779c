//! `prompt`, and the snippets of docs/install.md in the real shells.

use std::fs;

use crate::support::processes::eventually;
use crate::support::shop::{PAY, SHOP};
use crate::support::{Repo, node};

const WAITING: &str = "…\n";

/// What it prints once it has an answer.
fn word(repo: &Repo, args: &[&str]) -> String {
    let mut printed = String::new();
    eventually("the prompt has an answer", || {
        let outcome = repo.run(&[args, &["prompt"]].concat());
        assert_eq!((outcome.code, outcome.stderr.as_str()), (0, ""));
        printed = outcome.stdout;
        printed != WAITING
    });
    printed
}

#[test]
fn nothing_a_count_or_all() {
    let repo = Repo::shop();
    assert_eq!(word(&repo, &[]), "");
    repo.restyle(PAY);
    assert_eq!(word(&repo, &[]), "2\n");
    repo.edit("src/app/layout.tsx", "main", "body");
    assert_eq!(word(&repo, &["-C", "e2e"]), "all\n");
}

#[test]
fn nothing_without_a_suite_or_a_repository() {
    let no_suite = Repo::new("//- index.ts\nexport const one = 1;");
    no_suite.write("index.ts", "export const two = 2;");
    assert_eq!(word(&no_suite, &[]), "");
    assert_eq!(word(&no_suite, &["-C", "missing"]), "");
    assert_eq!(word(&Repo::without_git(SHOP), &[]), "");
}

#[test]
fn a_failure_is_quiet_but_does_not_look_like_no_change() {
    let repo = Repo::shop();
    repo.write("e2e-impact.toml", "bsae = 'main'");
    repo.run(&["daemon", "start"]);
    let outcome = repo.run(&["prompt"]);
    assert_eq!((outcome.code, outcome.stdout.as_str(), outcome.stderr.as_str()), (0, WAITING, ""));
}

#[test]
fn it_does_not_wait_for_a_cold_index() {
    let repo = Repo::shop();
    let body = "export const value = [1, 2, 3].map((one) => <b>{one}</b>);\n".repeat(200);
    (0..300).for_each(|number| repo.write(&format!("parts/{number}.tsx"), format!("{body}// {number}")));
    repo.write("nginx.conf", "gzip on;");
    assert_eq!(repo.run(&["prompt"]).stdout, WAITING);
    assert_eq!(word(&repo, &[]), "all\n");
}

#[test]
#[ignore = "needs fish, starship, zsh"]
fn the_documented_snippets_show_it() {
    let page = fs::read_to_string(format!("{}/docs/install.md", node::CHECKOUT)).unwrap();
    let repo = Repo::shop();
    let shells = [
        ("toml", "STARSHIP_CONFIG=~/snippet starship prompt"),
        ("zsh", "zsh -fc 'source ~/snippet; for hook in $precmd_functions; do $hook; done; print -P $RPROMPT'"),
        ("bash", "bash -c 'source ~/snippet; echo \"${PS1@P}\"'"),
        ("fish", "fish --no-config -c 'source ~/snippet; fish_right_prompt'"),
    ];
    for expected in [None, Some("e2e:2")] {
        for (language, draw) in shells {
            let snippet = page.split(&format!("```{language}\n")).nth(1).unwrap().split("```").next().unwrap();
            fs::write(repo.home.join("snippet"), snippet).unwrap();
            let mut drawn = String::new();
            eventually("the prompt has an answer", || {
                drawn = repo.shell(&format!("PATH=$(dirname $E2E):$PATH TERM=xterm {draw}")).stdout;
                !drawn.contains('…')
            });
            assert_eq!(drawn.find("e2e:").map(|at| &drawn[at..at + 5]), expected, "{language}: {drawn}");
        }
        repo.write(PAY, repo.read(PAY).replace("primary", "warning"));
    }
}
