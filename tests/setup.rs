//! `init`, `completions` and the npm packages.

use std::path::Path;

use crate::support::node::{CHECKOUT, program};
use crate::support::{BINARY, Outcome, Repo, strings};

const SHOP: &str = "
//- .gitignore
node_modules
//- playwright.config.ts
export default { testDir: 'e2e' };
//- e2e/home.spec.ts
import { test } from '@playwright/test';
test('opens', { tag: '@smoke' }, () => {});
//- e2e/cart.spec.ts
import { test } from '@playwright/test';
test('adds', () => {});
//- e2e/login.spec.ts
import { test } from '@playwright/test';
test('signs in', () => {});";

#[test]
fn init_writes_what_was_detected_and_changes_no_answer() {
    let repo = Repo::new(SHOP);
    repo.git(&["update-ref", "refs/remotes/origin/main", "HEAD"]);
    let selection = || repo.json(&["query", "--files", "e2e/cart.spec.ts"])["run"].clone();
    let before = selection();
    assert_eq!(repo.run(&["init", "-C", "e2e"]).code, 0);

    let config = repo.read("e2e-impact.toml");
    for detected in ["playwright.config.ts (3 specs)", "\nbase = \"origin/main\"\n", "e2e/home.spec.ts"] {
        assert!(config.contains(detected), "{config}");
    }
    assert_eq!(selection(), before);

    let is_setting = |line: &str| line.contains(" = ") || line.starts_with("[[");
    let uncommented =
        config.lines().map(|line| line.strip_prefix("# ").filter(|line| is_setting(line)).unwrap_or(line));
    repo.write("e2e-impact.toml", uncommented.collect::<Vec<_>>().join("\n"));
    assert_eq!(selection(), before);
}

#[test]
fn init_overwrites_nothing() {
    let repo = Repo::new(&format!("{SHOP}\n//- e2e-impact.toml\n# mine"));
    let outcome = repo.run(&["init"]);
    assert_eq!(outcome.code, 2);
    assert!(outcome.stderr.contains("already exists"), "{outcome:?}");
    assert_eq!(repo.read("e2e-impact.toml"), "# mine\n");
}

#[test]
#[ignore = "needs fish, zsh"]
fn completions_work_in_real_shells() {
    let repo = Repo::without_git("");
    let shell = |name: &str, script: &str| {
        repo.write("script", repo.run(&["completions", name]).stdout);
        let outcome = Outcome::of(repo.command(program(name)).args(["-c", script]));
        assert_eq!((outcome.code, outcome.stderr.as_str()), (0, ""), "{name}");
        outcome.stdout
    };
    let in_bash = r#"source ./script; COMP_WORDS=(e2e-impactd hook install --tr); COMP_CWORD=3
        $(complete -p e2e-impactd | grep -o '_e2e[^ ]*') e2e-impactd --tr install; echo "${COMPREPLY[@]}""#;
    assert_eq!(shell("bash", in_bash), "--trailers\n");
    assert!(shell("fish", "source ./script; complete -C 'e2e-impactd que'").starts_with("query\t"));
    let in_zsh = "autoload -U compinit; compinit -Du; source ./script; echo $_comps[e2e-impactd]";
    assert_eq!(shell("zsh", in_zsh), "_e2e-impactd\n");
    assert!(repo.run(&["completions", "powershell"]).stdout.contains("Register-ArgumentCompleter"));
}

#[test]
fn tarballs_installed_in_an_empty_project_answer_a_query() {
    let repo = Repo::new(&format!("{SHOP}\n//- package.json\n{{}}"));
    let succeed = |command: &mut std::process::Command| {
        let outcome = Outcome::of(command);
        assert_eq!(outcome.code, 0, "{outcome:?}");
        outcome
    };
    let platform = succeed(repo.command("node").args(["-p", "process.platform + '-' + process.arch"])).stdout;
    let platform = platform.trim();
    // In the caller's own environment, where cargo finds its toolchain.
    let mut pack = std::process::Command::new("node");
    succeed(
        pack.arg(Path::new(CHECKOUT).join("client/npm/pack.mjs")).arg(&repo.home).arg(format!("{platform}={BINARY}")),
    );
    let tarball = |name: &str| repo.home.join(format!("{name}-{}.tgz", env!("CARGO_PKG_VERSION")));
    let install =
        |name: &str| succeed(repo.command("npm").args(["install", "--offline", "--no-audit", "-D"]).arg(tarball(name)));
    let npx =
        |args: &[&str]| Outcome::of(repo.command("npx").args(["--offline", "--no", "--", "e2e-impactd"]).args(args));

    install("e2e-impactd");
    let incomplete = npx(&["query"]);
    assert_eq!(incomplete.code, 3);
    assert!(incomplete.stderr.contains(&format!("e2e-impactd-{platform} is not installed")), "{incomplete:?}");

    install(&format!("e2e-impactd-{platform}"));
    let answer = npx(&["query", "--no-daemon", "--format", "json", "--files", "e2e/cart.spec.ts"]).json();
    assert_eq!(strings(&answer["run"]), ["e2e/cart.spec.ts", "e2e/home.spec.ts"]);
    assert_eq!(npx(&["query", "--no-daemon", "--base", "nowhere"]).code, 2);

    // As in a teammate's clone, which has the hook but never ran `hook install`.
    assert_eq!(npx(&["hook", "install"]).code, 0);
    repo.git(&["config", "--unset", "e2e-impactd.binary"]);
    repo.git(&["add", "-A"]);
    let commit = succeed(repo.command("git").args(["commit", "-m", "Add the tool"]).env("E2E_IMPACT_DAEMON", "0"));
    assert!(commit.stderr.contains("3 specs"), "{commit:?}");
}
