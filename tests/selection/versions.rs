//! A release that only raises the package's own version.

use super::fixture::Change::Edit;
use super::fixture::{GLOBAL, NEXT, NOTHING, PLAYWRIGHT, check};

const SERVER: &str = r#"
//- shop/__init__.py
__version__ = "4.1.0"
LIMIT = "4.1.0"
//- shop/main.py
from fastapi import FastAPI
from shop import LIMIT, __version__
app = FastAPI(version=__version__, limit=LIMIT)
@app.get("/health")
def health():
    return "up"
//+ health
await request.get('/health');
//+ home
await request.get('/');"#;
const RELEASE: super::fixture::Change = Edit("shop/__init__.py", "__ = \"4.1.0", "__ = \"4.2.0");

#[test]
fn a_modules_version_reaches_only_what_shows_or_expects_it() {
    let more = Edit("shop/__init__.py", "4.1.0", "4.2.0");
    check(&[PLAYWRIGHT, SERVER], &[(RELEASE, NOTHING), (more, GLOBAL)]);
    let expecting = "//+ about\nexpect(await request.get('/health')).toBe('4.1.0');";
    check(&[PLAYWRIGHT, SERVER, expecting], &[(RELEASE, "about")]);
    let answering = SERVER.replace("return \"up\"", "from shop import __version__ as own\n    return own");
    check(&[PLAYWRIGHT, &answering], &[(RELEASE, "health")]);
}

#[test]
fn a_version_file_is_the_packages_own_only_at_the_top() {
    let files = "//- playwright.config.ts
export default { testDir: './e2e', webServer: { command: 'start VERSION engine/VERSION' } };
//- VERSION\n1.4.0\n//- engine/VERSION\n1.4.0";
    check(
        &[NEXT, files],
        &[
            (Edit("VERSION", "1.4.0", "1.5.0"), NOTHING),
            (Edit("VERSION", "1.4.0", "nightly"), GLOBAL),
            (Edit("engine/VERSION", "1.4.0", "1.5.0"), GLOBAL),
        ],
    );
}
