//! `e2e-impact.toml`.

use serde_json::json;

use crate::support::teashop::*;
use crate::support::{column, strings};

#[test]
fn the_safety_net_takes_globs_names_and_tags() {
    let repo = shop_with(r#"safety_net = ["e2e/log*", "cart.spec.ts", "@money"]"#);
    assert_eq!(strings(&for_files(&repo, &["README.md"])["run"]), [CART, CHECKOUT, LOGIN]);
}

#[test]
fn a_safety_net_that_matches_nothing_warns_and_is_not_dropped() {
    let answer = for_files(&shop_with(r#"safety_net = ["e2e/gone/**"]"#), &["README.md"]);
    assert_eq!(strings(&answer["safety_net"]), [SMOKE]);
    assert_holds(&answer["warnings"].to_string(), &["e2e/gone/**"]);
}

#[test]
fn an_uncovered_screen_runs_everything_unless_the_team_accepts_the_gap() {
    let strict = for_files(&shop(), &["app/admin/page.tsx"]);
    assert_eq!(column(&strict["run_all_causes"], "kind"), ["uncovered"]);
    let accepted = for_files(&shop_with(r#"uncovered = "safety-net""#), &["app/admin/page.tsx"]);
    assert_eq!(strings(&accepted["run"]), [SMOKE]);
    for answer in [strict, accepted] {
        assert_holds(&answer["coverage_gap"].to_string(), &["No spec reaches the screen /admin"]);
    }
}

#[test]
fn a_rule_whose_specs_are_gone_runs_everything() {
    let rule = |spec| format!("[[rule]]\nsources = [\"worker\"]\nspecs = [\"{spec}\"]");
    assert_eq!(strings(&for_files(&shop_with(&rule(CART)), &["worker/mail.py"])["run"]), [CART, SMOKE]);
    let stale = for_files(&shop_with(&rule("e2e/gone.spec.ts")), &["worker/mail.py"]);
    assert_eq!(stale["run_all"], true);
    assert_holds(&stale["run_all_causes"].to_string(), &["e2e-impact.toml:1"]);
}

#[test]
fn brackets_in_a_glob_name_a_folder() {
    let repo = shop_with(r#"inert = ["worker/[id]/**"]"#);
    repo.write_all("//- worker/[id]/job.py\npass\n//- worker/i/job.py\npass");
    let answer = for_files(&repo, &["worker/[id]", "worker/i"]);
    assert_eq!(column(&answer["scope"]["changed"], "side"), ["inert", "source"]);
}

#[test]
fn a_config_saved_on_windows_reads_the_same() {
    let text = "# Ours\n\ninert = 'worker\\'\nsafety_net = \"@money\"\n";
    for bytes in [format!("\u{feff}{}", text.replace('\n', "\r\n")).into_bytes(), utf16(text)] {
        let repo = shop();
        repo.write("e2e-impact.toml", bytes);
        assert_eq!(for_files(&repo, &["worker/mail.py"])["run"], json!([CHECKOUT]));
    }
}

#[test]
fn a_mistake_is_refused_with_its_line_and_cure() {
    let cases: [(&str, &[&str]); 8] = [
        ("base = \"main\"\nsafty_net = []", &["line 2", "safty_net", "`safety_net`"]),
        ("[heal]\n\ntreshold = 2", &["line 3", "`threshold`"]),
        ("[[rule]]\nsources = [\"a\"]\nspecs = [\"b\"]\ninert = [\"c\"]", &["line 4", "above the first"]),
        ("[[rule]]\nsources = [\"a\"]", &["line 1", "`specs` is missing"]),
        ("uncovered = \"skip\"", &["\"run-all\" or \"safety-net\""]),
        ("[heal]\ncommand = \"mend {title}\"", &["line 2", "one item for each word"]),
        ("\nglobal = [\"src/*.@(ts|js)\"]", &["line 2", "{a,b}"]),
        ("\n\ninert = [“docs”]", &["line 3", "straight quotes"]),
    ];
    let repo = shop();
    for (config, words) in cases {
        repo.write("e2e-impact.toml", config);
        assert_refused(&repo.run(&["query", "--format", "count"]), words);
    }
}

#[test]
fn the_first_released_config_still_opens_with_every_line_in_use() {
    let written = include_str!("config-first-release.toml");
    assert_eq!(strings(&for_files(&shop_with(written), &["README.md"])["run"]), [SMOKE]);
    let is_setting = |line: &&str| line.contains(" = ") || line.starts_with("[[");
    let lines: Vec<_> = written.lines().map(|line| line.trim_start_matches("# ")).filter(is_setting).collect();
    let in_use = lines.join("\n").replace("e2e/home.spec.ts", LOGIN).replace("e2e/cart.spec.ts", CART);
    assert_eq!(strings(&for_files(&shop_with(&in_use), &["worker/mail.py"])["run"]), [CART, LOGIN]);
}
