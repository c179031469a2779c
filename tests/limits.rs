//! Files past the stated limits, and files as editors really save them.

use crate::support::shop::{CHECKOUT_SPEC, PAY, SMOKE_SPEC};
use crate::support::{Repo, column, strings};

#[test]
fn a_source_that_cannot_be_parsed_runs_everything() {
    let repo = Repo::shop();
    let pid = repo.json(&["daemon", "start"])["pid"].clone();
    let huge = "export const filler = 'forty megabytes';\n".repeat(1 << 20).into_bytes();
    let nested = format!("export const Pay = {}{};", "[".repeat(200_000), "]".repeat(200_000)).into_bytes();
    let binary: Vec<u8> = (0..=255).cycle().take(1 << 20).collect();
    // The parser recurses on these, which have no bracket to count.
    let chains = ["!", "a=", "a=>"].map(|link| link.repeat(400_000 / link.len()).into_bytes());
    let chains = chains.map(|chain| [b"export const Pay = ", &chain[..], b"a"].concat());
    for content in [huge, nested, binary].into_iter().chain(chains) {
        repo.write(PAY, content);
        let answer = repo.json(&["query"]);
        assert_eq!(column(&answer["run_all_causes"], "path"), [PAY]);
        assert_eq!(answer, repo.json(&["query", "--no-daemon"]));
        let problems = &repo.json(&["doctor"])["problems"];
        assert_eq!(column(problems, "kind")[0], "unparsed");
    }
    assert_eq!(repo.daemon()["pid"], pid);
}

#[test]
fn a_bom_crlf_and_a_stray_byte_change_no_answer() {
    let resaves: [fn(&str) -> Vec<u8>; 3] = [
        |text| format!("\u{feff}{text}").into_bytes(),
        |text| text.replace('\n', "\r\n").into_bytes(),
        |text| [text.as_bytes(), b"// caf\xe9\n"].concat(),
    ];
    let answer = |resave: fn(&str) -> Vec<u8>| {
        let repo = Repo::shop();
        let restyled = repo.read(PAY).replace("primary", "warning");
        for path in repo.git(&["ls-files", "*.ts", "*.tsx", "tsconfig.json"]).lines() {
            repo.write(path, resave(&repo.read(path)));
        }
        repo.commit("Save again");
        repo.write(PAY, resave(&restyled));
        let answer = repo.json(&["query", "--base", "HEAD"]);
        assert_eq!(strings(&answer["run"]), [CHECKOUT_SPEC, SMOKE_SPEC]);
        answer["impacted"].clone()
    };
    let clean = answer(|text| text.into());
    for resave in resaves {
        assert_eq!(answer(resave), clean);
    }
}

#[test]
fn a_named_pipe_is_never_opened() {
    let repo = Repo::shop();
    repo.shell("mkfifo src/pipe.ts src/.gitignore");
    repo.restyle(PAY);
    repo.assert_selects_checkout();
}
