//! docs/commands.md is the binary's own help, so it cannot drift.

use std::path::Path;
use std::{env, fs};

use crate::support::Repo;
use crate::support::node::CHECKOUT;

const REWRITE: &str = "E2E_IMPACT_WRITE_REFERENCE";

/// Each command's words, with its `--help`, parents first.
fn help_pages(repo: &Repo, words: &[&str]) -> Vec<(String, String)> {
    let outcome = repo.run(&[words, &["--help"]].concat());
    assert_eq!(outcome.code, 0, "{outcome:?}");
    let help = outcome.stdout;
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    let children = listed.filter_map(|line| line.split_whitespace().next()).filter(|name| *name != "help");
    let below = children.flat_map(|child| help_pages(repo, &[words, &[child]].concat()));
    [([&["e2e-impactd"], words].concat().join(" "), help.clone())].into_iter().chain(below).collect()
}

#[test]
fn the_command_reference_is_current() {
    let mut page = format!(
        "# Commands\n\nGenerated from `--help`. To rewrite it: `{REWRITE}=1 cargo test --test binary reference`.\n"
    );
    for (command, help) in help_pages(&Repo::without_git(""), &[]) {
        // They are the same for every command.
        let is_repeat = |section: &&str| command != "e2e-impactd" && section.starts_with("Global options:");
        let sections = help.trim_end().split("\n\n").scan(false, |skipping, section| {
            *skipping = is_repeat(&section) || *skipping && section.starts_with(' ');
            Some((!*skipping).then_some(section))
        });
        let text = sections.flatten().collect::<Vec<_>>().join("\n\n");
        let text = text.lines().map(str::trim_end).collect::<Vec<_>>().join("\n");
        page.push_str(&format!("\n## `{command}`\n\n```text\n{text}\n```\n"));
    }
    let file = Path::new(CHECKOUT).join("docs/commands.md");
    if env::var_os(REWRITE).is_some() {
        fs::write(&file, &page).unwrap();
    }
    assert!(fs::read_to_string(file).unwrap() == page, "docs/commands.md is stale: run this test with {REWRITE}=1");
}

#[test]
fn every_help_has_an_example() {
    let pages = help_pages(&Repo::without_git(""), &[]);
    assert!(pages.iter().any(|(command, _)| command == "e2e-impactd hook install"));
    let lacking: Vec<_> = pages.iter().filter(|(_, help)| !help.contains("\nExample")).map(|page| &page.0).collect();
    assert!(lacking.is_empty(), "{lacking:?}");
}
