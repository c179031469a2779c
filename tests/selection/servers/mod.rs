//! Back ends in Go and Python, their templates and their schemas.

mod commands;
mod django;
mod embedded;
mod go;
mod go_routers;
mod models;
mod numbering;
mod packages;
mod pages;
mod python;
mod schemas;
mod unused;

use super::fixture::Change::File;
use super::fixture::{NEXT, NOTHING, PLAYWRIGHT, UNMAPPED, check};

/// One spec for each of a shop's endpoints.
const API_SPECS: &str = "
//+ list
await request.get('/api/orders');
//+ create
await request.post('/api/orders');
//+ show
await request.get('/api/orders/7');
//+ stats
await request.get('/api/admin/stats');
//+ health
await request.get('/health');";

#[test]
fn unit_tests_and_lint_settings_are_inert_in_every_server_language() {
    let inert = [
        "api/orders_test.go",
        "api/testdata/orders.json",
        "api/tests/conftest.py",
        "api/shop/tests.py",
        "api/ruff.toml",
        "spec/models/order_spec.rb",
        ".rubocop.yml",
        "tests/Unit/OrderTest.php",
        "phpstan.neon",
        "src/test/java/OrderTest.java",
        "src/test/kotlin/OrderTests.kt",
    ];
    let untraced = ["app/models/order.rb", "spec/factories/orders.rb", "src/main/java/AbTest.java", "src/Order.php"];
    let files: String = inert.iter().chain(&untraced).map(|path| format!("\n//- {path}\n")).collect();
    let rows = inert.map(|path| (File(path), NOTHING)).into_iter().chain(untraced.map(|path| (File(path), UNMAPPED)));
    check(&[PLAYWRIGHT, NEXT, &files], &rows.collect::<Vec<_>>());
}
