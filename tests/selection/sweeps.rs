//! A visit to a computed URL may be to any screen, unless a step that surely follows says which.

use super::fixture::{PLAYWRIGHT, check_probe};

const ANY: &[&str] = &["account", "cart", "login"];
const FINDS_THE_CART: &str = "await page.getByTestId('cart-lines').waitFor()";

fn sweep(inside: &str, after: &str) -> String {
    format!("//+ probe\nfor (const url of read()) {{\nawait page.goto(url);\n{inside}\n}}\n{after}")
}

#[test]
fn a_step_that_every_round_takes_says_where_it_is() {
    check_probe(PLAYWRIGHT, &sweep(FINDS_THE_CART, ""), &["cart"]);
    check_probe(PLAYWRIGHT, &sweep("await expect(page).toHaveURL('/cart');", ""), &["cart"]);
}

#[test]
fn a_step_that_may_be_left_out_or_may_fail_does_not() {
    for step in [
        format!("if (url === wanted) {FINDS_THE_CART};"),
        format!("try {{ {FINDS_THE_CART}; }} catch {{}}"),
        format!("{FINDS_THE_CART}.catch(() => {{}});"),
        "await expect(page).not.toHaveURL('/login');".to_owned(),
    ] {
        check_probe(PLAYWRIGHT, &sweep(&step, ""), ANY);
    }
    check_probe(PLAYWRIGHT, &sweep("", FINDS_THE_CART), ANY);
}
