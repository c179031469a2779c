//! Whom a server's work counts for.

use std::net::TcpStream;
use std::process::{Child, Stdio};

use super::apps::{DESK, DESK_FILE, KIOSK};
use super::flaws;
use crate::support::processes::eventually;
use crate::support::{BINARY, Repo, column};

const PYTHON: &str = r#"
//- .gitignore
node_modules
test-results/
__pycache__/
//- server/main.py
import os, socket, typing
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
import shop

class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        _, folder, name, *_ = self.path.split("/") + [""]
        self.send_response(200)
        self.send_header("content-type", "text/javascript" if folder == "web" else "text/html")
        self.end_headers()
        if folder == "api":
            text = getattr(shop, name)()
        elif folder == "web":
            text = open(os.path.join("web", name)).read()
        else:
            text = '<main></main><script type="module" src="/web/shell.js"></script>'
        self.wfile.write(text.encode())

    def log_message(self, *args):
        pass

shop.warm_up()
typing.get_type_hints(shop.unused)
server = ThreadingHTTPServer(("127.0.0.1", $PORT), Handler)
server.socket = socket.socket(fileno=server.socket.detach())
server.serve_forever()
//- server/shop.py
import functools

TAX = 0

def warm_up():
    return 1 + 1

@functools.lru_cache
def rate():
    return 5 - 4

def price():
    def doubled(number):
        return number * 2
    return str(doubled(2) * rate() + TAX)

def stock():
    return str(3 * 3 * rate())

def unused() -> int:
    return 6 - 5
"#;

#[test]
#[ignore = "needs chromium, python3"]
fn a_python_server_is_measured() {
    let app = KIOSK.replace("node server/main.mjs", "python3 server/main.py");
    let repo = Repo::with_playwright(&format!("{app}{PYTHON}"));
    repo.git(&["rm", "-q", "server/main.mjs", "server/shop.mjs"]);
    repo.commit("Serve with Python");
    let selects = |old, new| repo.selects("server/shop.py", old, new);
    assert!(selects("3 * 3", "9").starts_with("all"));
    let summary = repo.record(&[]);
    assert_eq!((column(&summary["measured"], "side"), flaws(&summary)), (vec!["browser", "python"], vec![]));

    assert_eq!(selects("number * 2", "number + number"), "price");
    assert_eq!(selects("3 * 3", "9"), "start");
    let is_for_all = |selected: String| selected == "lost price start" || selected == "all: global";
    assert!(is_for_all(selects("1 + 1", "2")), "start-up");
    assert!(is_for_all(selects("5 - 4", "1")), "memoised");
    assert_eq!(selects("6 - 5", "1"), "all: uncovered");
    assert_eq!(selects("TAX = 0", "TAX = 1"), "all: global");
    assert_eq!(selects("TAX = 0", "TAX = 0  # None yet."), "");
    assert_eq!(repo.selects("web/shell.js", "toLowerCase", "toUpperCase"), "lost");
}

#[test]
fn what_is_cached_loaded_late_or_left_running_counts_for_later_specs() {
    let desk = "//- server/desk.mjs
let rates, finish;
const finished = new Promise((resolve) => (finish = resolve));
function parse() { return 'parsed'; }
function load() { return parse(); }
function ratesOf() { return (rates ??= load()); }
function sweep() { finish('swept'); }
let timer;
export async function a() { timer = setTimeout(sweep, 600_000); await import('./late.mjs'); return ratesOf() + 'a1'; }
export function b() { return ratesOf(); }
export function c() { timer._onTimeout(); return finished; }
//- server/late.mjs
function build() { return 'built'; }
export const table = build();";
    let repo = Repo::with_playwright(&format!("{DESK}{desk}"));
    repo.record(&[]);
    let is_for_all = |selected: String| selected == "a b c" || selected == "all: global";
    assert_eq!(repo.selects(DESK_FILE, "a1", "a2"), "a");
    assert_eq!(repo.selects(DESK_FILE, "'parsed'", "'read'"), "a b");
    assert!(is_for_all(repo.selects("server/late.mjs", "'built'", "'made'")));
    assert!(is_for_all(repo.selects(DESK_FILE, "'swept'", "'done'")));
}

#[test]
fn set_up_projects_and_worker_fixtures_count_for_their_dependants() {
    let projects = "projects: [
    { name: 'setup', testMatch: 'seed.ts' },
    { name: 'seeded', testMatch: 'c.spec.ts', dependencies: ['setup'] },
    { name: 'plain', testMatch: /[abd].spec.ts/ },
  ],";
    let more = "//- server/desk.mjs
export function a() { return 'a1'; }
export function b() { return 'b1'; }
export function c() { return 'c1'; }
export function seed() { return 'seed1'; }
export function account() { return 'account1'; }
//- e2e/seed.ts
import { test } from '@playwright/test';
test('seeds', ({ request }) => request.get('/seed'));
//- e2e/fixtures.ts
import { test as base } from '@playwright/test';
export const test = base.extend({
  account: [async ({}, use) => use(await (await fetch('http://127.0.0.1:$PORT/account')).text()), { scope: 'worker' }],
});
//- e2e/a.spec.ts
import { test } from './fixtures';
test('a', ({ request, account }) => request.get('/a'));
//- e2e/d.spec.ts
import { test } from './fixtures';
test('d', ({ account }) => {});";
    let repo =
        Repo::with_playwright(&format!("{}{more}", DESK.replace("workers: 1,", &format!("workers: 1, {projects}"))));
    repo.record(&[]);
    assert_eq!(repo.selects(DESK_FILE, "seed1", "seed2"), "c");
    assert_eq!(repo.selects(DESK_FILE, "account1", "account2"), "a d");
    assert_eq!(repo.selects(DESK_FILE, "'a1", "'a2"), "a");
}

#[test]
fn with_parallel_workers_a_call_counts_for_all_that_were_running() {
    let desk = "//- server/desk.mjs
const [first, second] = [{}, {}];
const met = new Promise((resolve) => (first.resolve = resolve));
const done = new Promise((resolve) => (second.resolve = resolve));
function meanwhile() { return 'both'; }
export async function a() { await met; second.resolve(meanwhile()); }
export function b() { first.resolve(); return done; }
export function c() { return 'c1'; }";
    let repo = Repo::with_playwright(&format!("{DESK}{desk}"));
    repo.record(&["--", "--workers=2", "a.spec", "b.spec"]);
    repo.record(&["--", "c.spec"]);
    assert_eq!(repo.selects(DESK_FILE, "both", "two"), "a b");
}

struct Server(Child);

impl Drop for Server {
    fn drop(&mut self) {
        // SAFETY: `kill` takes plain numbers, and the child has not been reaped.
        unsafe { libc::kill(self.0.id() as i32, libc::SIGTERM) };
        let _ = self.0.wait();
    }
}

#[test]
#[ignore = "needs chromium"]
fn a_server_that_the_user_starts_is_measured_only_with_our_environment() {
    let repo = Repo::with_playwright(&KIOSK.replace("  webServer:", "  // webServer:"));
    let port: u16 =
        repo.read("server/main.mjs").split("listen(").nth(1).unwrap().split(',').next().unwrap().parse().unwrap();
    let start = |program: &str, args: &[&str]| {
        let server = Server(repo.command(program).args(args).stdout(Stdio::null()).spawn().unwrap());
        eventually("the server listens", || TcpStream::connect(("127.0.0.1", port)).is_ok());
        server
    };
    let server = start("node", &["server/main.mjs"]);
    let summary = repo.record(&[]);
    assert_eq!(flaws(&summary), ["unreached-server"]);
    assert!(summary["not_measured"][0]["message"].as_str().unwrap().contains(&port.to_string()));
    assert!(repo.selects("server/shop.mjs", "2 + 2", "4").starts_with("all"));
    drop(server);

    let _server = start(BINARY, &["record", "--serve", "node", "server/main.mjs"]);
    for _ in 0..2 {
        assert_eq!(flaws(&repo.record(&[])), [""; 0]);
        assert_eq!(repo.selects("server/shop.mjs", "2 + 2", "4"), "price");
    }
}

#[test]
fn a_server_that_is_killed_vouches_for_no_spec_that_was_running() {
    let more = "//- e2e/d.spec.ts
import { test } from '@playwright/test';
test('d', ({ request }) => request.get('/die').catch(() => {}));";
    let repo = Repo::with_playwright(&format!("{DESK}{more}"));
    repo.edit(
        DESK_FILE,
        "export function c",
        "export function die() { a(); process.kill(process.pid, 9); }\nexport function c",
    );
    repo.commit("Die on request");
    assert_eq!(flaws(&repo.record(&[])), ["lost-counts"]);
    assert_eq!(repo.selects(DESK_FILE, "a1", "a2"), "a d");
}
