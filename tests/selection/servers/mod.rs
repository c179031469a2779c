//! Back ends in Go and Python, their templates and their schemas.

mod branches;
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

#[test]
fn a_url_or_a_servers_folder_names_none_of_its_code() {
    let server = "//- src/orders/views.py\ndef total():\n    return 1\n//- src/orders/test_views.py\n
//- src/orders/sum_test.go\n//- src/orders/terms.pdf";
    let cart = |body: &str| format!("//- app/cart/page.tsx\nexport default ({{ id }}) => {body};");
    for body in ["<p>{track(`/orders/${id}`)}</p>", "<p>{readdirSync(path.join(process.cwd(), 'src/orders'))}</p>"] {
        check(
            &[PLAYWRIGHT, NEXT, server, &cart(body)],
            &[
                (File("src/orders/terms.pdf"), "cart"),
                (File("src/orders/views.py"), UNMAPPED),
                (File("src/orders/test_views.py"), NOTHING),
                (File("src/orders/sum_test.go"), NOTHING),
            ],
        );
    }
    let (sample, viewer) = ("//- public/orders/test_views.py", cart("<p>{show(`/orders/${id}`)}</p>"));
    check(&[PLAYWRIGHT, NEXT, sample, &viewer], &[(File("public/orders/test_views.py"), "cart")]);
    let upload = "//- e2e/fixtures/project/test_main.py
//+ upload /\nawait page.locator('input').setInputFiles(path.join(__dirname, 'fixtures/project'));";
    check(&[PLAYWRIGHT, NEXT, upload], &[(File("e2e/fixtures/project/test_main.py"), "upload")]);
    let starter = cart("<p>{spawn('python', [`src/orders/${id}`])}</p>");
    check(&[PLAYWRIGHT, NEXT, server, &starter], &[(File("src/orders/test_views.py"), "cart")]);
}
