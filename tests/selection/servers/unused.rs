//! A server's code that only unit tests call. Where anything else may load it, it is lost instead.

use super::API_SPECS;
use super::python::FASTAPI;
use crate::selection::fixture::Change::{Edit, Write};
use crate::selection::fixture::{NOTHING, PLAYWRIGHT, UNMAPPED, check};

const MODULE: &str = "api/src/shop/rebates.py";
const TEST: &str = "//- api/tests/test_rebates.py
from shop.rebates import rebate
def test_rebate():
    assert rebate()";
const PLAIN: &str = "def rebate():\n    return 5";

#[track_caller]
fn check_module(body: &str, more: &[&str], expected: &str) {
    let module = format!("//- {MODULE}\n{body}");
    check(&[&[PLAYWRIGHT, API_SPECS, FASTAPI, &module], more].concat(), &[(Edit(MODULE, "5", "6"), expected)]);
}

#[test]
fn what_only_a_unit_test_calls_reaches_nothing() {
    check_module(PLAIN, &[TEST], NOTHING);
    let in_use = "//- api/src/shop/settings.py\nfrom shop.rebates import LIMIT\nAPI = '/api'";
    check_module(&format!("LIMIT = 1\n{PLAIN}"), &[TEST, in_use], NOTHING);
    check(&[PLAYWRIGHT, API_SPECS, FASTAPI], &[(Write("api/tests/orders/__init__.py", ""), NOTHING)]);
}

#[test]
fn a_module_that_something_else_may_load_is_unmapped() {
    check_module(PLAIN, &[], UNMAPPED);
    check_module(&format!("@hooks.register\n{PLAIN}"), &[TEST], UNMAPPED);
    check_module(&format!("{PLAIN}\ndef main():\n    pass"), &[TEST], UNMAPPED);
    check_module(PLAIN, &[TEST, "//- api/jobs.toml\nnightly = 'shop.rebates:rebate'"], UNMAPPED);
    for finder in ["pkgutil.iter_modules(folders)", "importlib.import_module(name)"] {
        let loader = format!("//- api/src/shop/tasks.py\ndef send_receipt(name, folders):\n    return {finder}");
        check_module(PLAIN, &[TEST, &loader], UNMAPPED);
    }
}

#[test]
fn a_name_that_many_modules_share_names_none_of_them() {
    let packages: String = ["a", "b", "c"].map(|name| format!("//- api/src/shop/{name}/__init__.py\n")).concat();
    let tool = "//- bots/review.ts\nskip('__init__.py');\nstart('tasks.py', 'api/src/shop/tasks.py');";
    check(
        &[PLAYWRIGHT, API_SPECS, FASTAPI, &packages, tool],
        &[
            (Edit("api/src/shop/store/__init__.py", ".orders import", ".visits import"), "list"),
            (Edit("api/src/shop/tasks.py", "sent", "gone"), UNMAPPED),
        ],
    );
}
