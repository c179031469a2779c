//! `learn`: measured edges, and what a query makes of them.

use std::fs;
use std::io::{Cursor, Write};

use serde_json::{Value, json};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::support::{Repo, column, strings};

const LEARNED: &str = "e2e-impact.learned.json";

/// The backend is in Python, which no static analysis follows.
const SHOP: &str = "
//- e2e-impact.toml
safety_net = []
//- package.json
{ \"dependencies\": { \"next\": \"*\" } }
//- playwright.config.ts
export default { testDir: 'e2e' };
//- app/login/page.tsx
export default function Login() { return null; }
//- app/orders/[id]/page.tsx
export default function Order() { return null; }
//- app/api/pay/route.ts
export function POST() {}
//- app/api/refund/route.ts
export function POST() {}
//- server/pay.py
def pay(): pass
//- server/login.py
def login(): pass
//- e2e/helper.ts
export function prepare() {}
//- e2e/pay.spec.ts
import { test } from '@playwright/test';
test('pays', () => {});
//- e2e/login.spec.ts
import { test } from '@playwright/test';
import { prepare } from './helper';
test('signs in', () => { prepare(); });
//- e2e/search.spec.ts
import { test } from '@playwright/test';
test('finds', () => {});";

fn query(repo: &Repo, changed: &str) -> Value {
    repo.json(&["query", "--files", changed])
}

/// The specs with a measured edge from `changed`.
fn measured(repo: &Repo, changed: &str) -> Vec<String> {
    let answer = query(repo, changed);
    let impacted = answer["impacted"].as_array().unwrap().iter();
    let with_edge = impacted.filter(|spec| column(&spec["reasons"], "signal").contains(&"measured"));
    with_edge.map(|spec| spec["spec"].as_str().unwrap().to_owned()).collect()
}

fn learn_lcov(repo: &Repo, spec: &str, executed: &str, untouched: &str) {
    let lcov = format!("TN:\nSF:{executed}\nDA:1,3\nend_of_record\nSF:{untouched}\nDA:1,0\nLH:0\nend_of_record\n");
    repo.write("../lcov.info", lcov);
    repo.json(&["learn", "../lcov.info", "--spec", spec]);
}

fn zip(entries: &[(&str, &str)]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in entries {
        zip.start_file(*name, SimpleFileOptions::default()).unwrap();
        zip.write_all(content.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn trace(test_file: &str, events: &[Value]) -> Vec<u8> {
    let start = json!({ "type": "context-options", "title": format!("{test_file}:2 › a: b"), "options": { "baseURL": "https://shop.test" } });
    zip(&[("0-trace.trace", &[&[start], events].concat().iter().map(|event| format!("{event}\n")).collect::<String>())])
}

fn page(url: &str) -> Value {
    json!({ "type": "frame-snapshot", "snapshot": { "frameUrl": url } })
}

fn post(url: &str, is_mocked: bool) -> Value {
    json!({ "type": "resource-snapshot", "snapshot": { "request": { "method": "POST", "url": url }, "_wasFulfilled": is_mocked } })
}

#[test]
#[ignore = "needs chromium"]
fn a_real_chromium_run_adds_an_edge_that_tracing_cannot_see() {
    let repo = Repo::example();
    // Where the button leads is known only in the browser.
    let button =
        "<button onClick={() => { location.href = atob('L3RlYXM/dG9rZW49aHVudGVyMg=='); }}>Surprise me</button>";
    repo.edit("src/screens/Home.tsx", "<h1>Welcome to the tea shop</h1>", button);
    repo.write(
        "e2e/surprise.spec.ts",
        "import { expect, test } from '@playwright/test';
test('a surprise', async ({ page, context, baseURL }) => {
  await context.addCookies([{ name: 'session', value: 'hunter2', url: baseURL }]);
  await page.goto('/');
  await page.getByText('Surprise me').click();
  await expect(page.locator('li')).toHaveCount(3);
});",
    );
    let instrument = "import { createInstrumenter } from 'istanbul-lib-instrument';
const transform = (code, id) => (/src.(teas|screens.Catalog|screens.Login)[.]tsx?$/.test(id) ? createInstrumenter({ esModules: true }).instrumentSync(code, id) : null);
export default { plugins: [{ name: 'istanbul', enforce: 'post', transform }] };";
    repo.write("vite.config.js", instrument);
    repo.edit("playwright.config.ts", "use: {", "use: { trace: { mode: 'on', _coverage: true },");
    repo.commit("Add a surprise");
    let changed = "src/screens/Catalog.tsx";
    assert_eq!(strings(&query(&repo, changed)["run"]), ["e2e/catalog.spec.ts", "e2e/home.spec.ts"]);

    let run = repo.playwright(&["surprise"]);
    assert_eq!(run.code, 0, "{run:?}");
    let lesson = &repo.json(&["learn", "test-results"])["specs"][0];
    assert_eq!(lesson["spec"], "e2e/surprise.spec.ts");
    assert_eq!(strings(&lesson["beyond_static"]), ["/teas"]);
    assert_eq!(strings(&lesson["files"]), [changed], "the others were only loaded");
    assert_eq!(measured(&repo, changed), ["e2e/surprise.spec.ts"]);
    assert!(!["hunter2", "token", "localhost"].iter().any(|secret| repo.read(LEARNED).contains(secret)));

    assert_eq!(strings(&repo.json(&["query"])["run"]), ["e2e/home.spec.ts"], "the new file itself reaches nothing");
    repo.run(&["daemon", "stop"]);
    fs::remove_dir_all(repo.root.join(".git/e2e-impactd")).unwrap();
    assert_eq!(measured(&repo, changed), ["e2e/surprise.spec.ts"]);
}

#[test]
fn a_trace_covers_what_it_reached_on_the_apps_own_hosts() {
    let repo = Repo::new(SHOP);
    let order = "app/orders/[id]/page.tsx";
    assert_eq!(column(&query(&repo, order)["run_all_causes"], "kind"), ["uncovered"]);
    let events = [
        page("https://shop.test/orders/4711?card=4242"),
        page("https://accounts.example.com/login"),
        post("https://api.shop.test/api/pay", false),
        post("https://shop.test/api/refund", true),
    ];
    repo.write("../results/pay/trace.zip", trace("pay.spec.ts", &events));
    repo.write("../results/setup/trace.zip", trace("auth.setup.ts", &[page("https://shop.test/login")]));
    repo.write("../results/pay/download.zip", zip(&[("invoice.txt", "")]));
    let lesson = repo.json(&["learn", "../results"]);
    assert_eq!(strings(&lesson["specs"][0]["screens"]), ["/orders/:id"]);
    assert_eq!(strings(&lesson["specs"][0]["endpoints"]), ["/api/pay"]);
    assert_eq!(column(&lesson["warnings"], "kind"), ["no-spec"]);
    assert!(!repo.read(LEARNED).contains("4711"));
    assert_eq!((&query(&repo, order)["run_all"], measured(&repo, order).len()), (&json!(true), 1), "it only adds");

    repo.write("e2e-impact.toml", "safety_net = []\ntrust_measured = true");
    assert_eq!(strings(&query(&repo, order)["run"]), ["e2e/pay.spec.ts"]);

    // The edge stays, but an edited spec no longer vouches for the screen.
    repo.edit("e2e/pay.spec.ts", "pays", "pays up");
    assert_eq!((&query(&repo, order)["run_all"], measured(&repo, order).len()), (&json!(true), 1));
}

#[test]
fn coverage_only_adds_until_it_is_trusted() {
    let repo = Repo::new(SHOP);
    learn_lcov(&repo, "e2e/pay.spec.ts", "server/pay.py", "server/login.py");
    learn_lcov(&repo, "e2e/login.spec.ts", "server/login.py", "server/pay.py");
    assert_eq!(query(&repo, "server/pay.py")["run_all"], true);
    assert_eq!(measured(&repo, "server/pay.py"), ["e2e/pay.spec.ts"]);

    repo.write("e2e-impact.toml", "safety_net = []\ntrust_measured = true");
    let run = |changed| query(&repo, changed)["run"].clone();
    assert_eq!(run("server/pay.py"), json!(["e2e/pay.spec.ts", "e2e/search.spec.ts"]), "search was never measured");
    repo.write("server/new.py", "pass");
    assert_eq!(query(&repo, "server/new.py")["run_all"], true);
    repo.edit("e2e/helper.ts", "{}", "{ console.log(); }");
    assert_eq!(run("server/pay.py"), json!(["e2e/login.spec.ts", "e2e/pay.spec.ts", "e2e/search.spec.ts"]));
}

#[test]
fn the_coverage_of_a_failed_run_vouches_for_nothing() {
    let repo = Repo::new(SHOP);
    repo.write("e2e-impact.toml", "safety_net = []\ntrust_measured = true");
    learn_lcov(&repo, "e2e/pay.spec.ts", "server/pay.py", "server/login.py");
    let coverage = r#"{"server/login.py": {"s": {"0": 1}}}"#;
    for (events, is_selected) in [(r#"{"type": "error"}"#, true), ("", false)] {
        repo.write("../trace.zip", zip(&[("test.trace", events), ("0-trace.coverage", coverage)]));
        repo.json(&["learn", "../trace.zip", "--spec", "e2e/login.spec.ts"]);
        assert_eq!(strings(&query(&repo, "server/pay.py")["run"]).contains(&"e2e/login.spec.ts"), is_selected);
    }
}

#[test]
fn coverage_is_read_as_tools_write_it() {
    let repo = Repo::new(SHOP);
    let own = repo.root.display();
    let forms = [
        "\u{feff}TN:\r\n\r\nSF:server\\pay.py\r\nFNL:0,1\r\nFNA:0,2,pay\r\nend_of_record\r\n".to_owned(),
        format!("SF:{own}/server/pay.py\nDA:1,1,checksum\nend_of_record"),
        "SF:/srv/server/pay.py\nLH:1\nend_of_record\nSF:/lib/site-packages/server/login.py\nLH:1\nend_of_record".to_owned(),
        "SF:pay.py\nDA:1,1\nend_of_record".to_owned(),
        json!({ "/ci/server/pay.py": { "s": { "0": 0 }, "f": { "0": 1 } }, "/ci/server/login.py": { "s": { "0": 0 } } }).to_string(),
    ];
    for form in forms {
        repo.write("../coverage", &form);
        let lesson = repo.json(&["learn", "../coverage", "--spec", "e2e/pay.spec.ts"]);
        assert_eq!(strings(&lesson["specs"][0]["files"]), ["server/pay.py"], "{form}");
    }
}

#[test]
fn loading_a_module_is_not_executing_it() {
    let lcov = |functions: &str| {
        format!("SF:server/pay.py\n{functions}DA:1,1\nend_of_record\nSF:server/login.py\nFNH:0\nDA:1,1\nend_of_record")
    };
    let loaded = json!({ "s": { "0": 1 }, "f": { "0": 0 } });
    let istanbul = json!({ "server/pay.py": { "s": { "0": 1 }, "f": { "0": 2 } }, "server/login.py": loaded });
    let cases = [
        (lcov("FNDA:2,pay\n"), &["server/pay.py"][..]),
        (istanbul.to_string(), &["server/pay.py"]),
        (lcov("FNH:0\n"), &["server/login.py", "server/pay.py"]),
    ];
    let repo = Repo::new(SHOP);
    for (coverage, executed) in cases {
        repo.write("../coverage.info", &coverage);
        let lesson = repo.json(&["learn", "../coverage.info", "--spec", "e2e/pay.spec.ts"]);
        assert_eq!(strings(&lesson["specs"][0]["files"]), executed, "{coverage}");
    }
}

#[test]
fn the_first_released_file_of_edges_still_opens() {
    let repo = Repo::new(SHOP);
    repo.write(LEARNED, include_str!("learned-schema-1.json"));
    assert_eq!(measured(&repo, "server/pay.py"), ["e2e/pay.spec.ts"]);
    assert_eq!(measured(&repo, "app/login/page.tsx"), ["e2e/pay.spec.ts"]);
}

#[test]
fn an_ignored_file_of_edges_is_never_stale() {
    let repo = Repo::new(&format!("{SHOP}\n//- .gitignore\n{LEARNED}*"));
    repo.edit("server/pay.py", "pass", "return 1");
    assert_eq!(repo.json(&["query"])["impacted"], json!([]));
    learn_lcov(&repo, "e2e/pay.spec.ts", "server/pay.py", "server/login.py");
    assert_eq!(column(&repo.json(&["query"])["impacted"], "spec"), ["e2e/pay.spec.ts"]);
}

#[test]
fn damaged_input_is_refused_by_name_and_loses_nothing() {
    let repo = Repo::new(SHOP);
    learn_lcov(&repo, "e2e/pay.spec.ts", "server/pay.py", "server/login.py");
    let before = repo.read(LEARNED);
    let good = trace("login.spec.ts", &[page("https://shop.test/login")]);
    repo.write("../good.zip", &good);
    let with_size = |size: u32| {
        let mut zip = good.clone();
        let directory = zip.windows(4).position(|bytes| bytes == b"PK\x01\x02").unwrap();
        zip[directory + 24..directory + 28].copy_from_slice(&size.to_le_bytes());
        zip
    };
    let cases: [(&str, Vec<u8>, &str); 9] = [
        ("cut.zip", good[..good.len() / 2].to_vec(), "Zip"),
        ("bomb.zip", with_size(3 << 30), "limit of 512 MiB"),
        ("liar.zip", with_size(10), "0-trace.trace"),
        ("other.zip", zip(&[("photo.png", "")]), "not a Playwright trace"),
        ("garbled.zip", zip(&[("test.trace", "{\"type\": \"bef")]), "line 1 is damaged"),
        ("cut.info", b"SF:server/pay.py\nDA:1,1\n".to_vec(), "ends in the middle"),
        ("prose.info", b"All tests passed".to_vec(), "line 1 is not lcov"),
        ("summary.json", br#"{"total": {"lines": {}}}"#.to_vec(), "not Istanbul"),
        ("foreign.info", b"SF:/else/where.c\nDA:1,1\nend_of_record".to_vec(), "no file of this repository"),
    ];
    for (name, bytes, cause) in cases {
        let path = format!("../{name}");
        repo.write(&path, bytes);
        let outcome = repo.run(&["learn", "../good.zip", &path, "--spec", "e2e/login.spec.ts"]);
        assert!(outcome.code == 2 && outcome.stderr.contains(name) && outcome.stderr.contains(cause), "{outcome:?}");
        assert_eq!(repo.read(LEARNED), before);
    }
    let absent = repo.run(&["learn", "absent.zip"]);
    assert!(absent.code == 2 && absent.stderr.contains("absent.zip: No such file"), "{absent:?}");
    let unnamed = repo.run(&["learn", "../lcov.info"]);
    assert!(unnamed.code == 2 && unnamed.stderr.contains("--spec"), "{unnamed:?}");
}

#[test]
fn a_damaged_or_newer_file_of_edges_is_named_and_never_overwritten() {
    let repo = Repo::new(SHOP);
    repo.write("../trace.zip", trace("login.spec.ts", &[page("https://shop.test/login")]));
    for (content, cause) in [("<<<<<<< ours", "is damaged"), (r#"{"schema": 2, "more": 1}"#, "has schema 2")] {
        repo.write(LEARNED, content);
        for command in [&["learn", "../trace.zip"][..], &["query", "--files", "server/pay.py"]] {
            let outcome = repo.run(command);
            assert!(outcome.code == 2 && outcome.stderr.contains(&format!("{LEARNED} {cause}")), "{outcome:?}");
        }
        assert_eq!(repo.read(LEARNED), content);
    }
}
