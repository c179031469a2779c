//! A click on what no file names may take any way out of the screen.

use super::clicks::at_home;
use super::fixture::Change::File;
use super::fixture::{CYPRESS, NEXT, PLAYWRIGHT, UNCOVERED, check, check_probe};

const WAYS: &str = "<a href='/cart'>Pay now</a><button onClick={() => router.push('/login')}>Sign in</button>";

#[track_caller]
fn check_click(markup: &str, locator: &str, screens: &[&str]) {
    check_probe(PLAYWRIGHT, &at_home(markup, &format!("await page.{locator}.click();")), screens);
}

#[test]
fn a_librarys_name_or_none_may_be_that_of_any_link_or_button() {
    for locator in [
        "locator('.ant-btn-primary')",
        "locator('a.ant-btn')",
        "locator('#root a')",
        "locator('[data-row=\"7\"]')",
        "locator('h2')",
        "getByRole('menuitem').first()",
        "getByRole('button', { name: 'X' })",
        "getByRole('button', { name: process.env.LABEL })",
        "locator('tr', { hasText: 'Alice' }).locator('a')",
    ] {
        check_click(WAYS, locator, &["cart", "login"]);
    }
    check_probe(CYPRESS, &at_home(WAYS, "cy.get('.ant-btn').click();"), &["cart", "login"]);
}

#[test]
fn the_next_steps_may_say_which() {
    let steps = "await page.locator('.ant-btn').click();\nawait expect(page).toHaveURL('/cart');";
    check_probe(PLAYWRIGHT, &at_home(WAYS, steps), &["cart"]);
}

#[test]
fn a_button_is_no_link_with_wording() {
    let ways = format!("{WAYS}<a href='/account'><img /></a>");
    check_click(&ways, "locator('.ant-table button')", &["account", "login"]);
}

#[test]
fn a_field_or_a_word_that_no_file_has_is_neither() {
    for locator in ["locator('input.ant-x')", "locator('.ant-radio')", "getByText('Alice')", "getByText('7')"] {
        check_click(WAYS, locator, &[]);
    }
}

#[test]
fn only_a_link_may_be_the_shells() {
    let layout =
        "//- app/layout.tsx\nexport default ({ children }) => <body><a href='/cart'>Cart</a>{children}</body>;";
    for (selector, expected) in [(".ant-menu a", "cart probe"), (".ant-modal", "cart")] {
        let probe = format!("//+ probe /\nawait page.click('{selector}');");
        check(&[PLAYWRIGHT, NEXT, layout, &probe], &[(File("app/cart/page.tsx"), expected)]);
    }
}

#[test]
fn a_links_wording_may_stand_in_several_elements() {
    let other = "<a href='/login'>Sign in</a>";
    for (wording, name) in [
        ("Open <b>basket</b>", "Open basket"),
        ("<h3>Basket</h3><p>See your teas</p>", "Basket See your"),
        ("<h3>Basket</h3><p>{user.count}</p>", "Basket 3"),
    ] {
        let locator = format!("getByRole('link', {{ name: '{name}' }})");
        check_click(&format!("<a href='/cart'>{wording}</a>{other}"), &locator, &["cart"]);
    }
}

#[test]
fn a_name_may_hold_the_signs_of_a_selector() {
    for (link, selector) in [
        ("id='nav:cart'>", r"#nav\\:cart"),
        ("className='md:flex'>", r".md\\:flex"),
        (">Say \"hi\"", r#"a:has-text("Say \\"hi\\"")"#),
        (">Next &gt;&gt;", "a:has-text(\"Next >>\")"),
        (">1) Rock 'n roll", r"text=1) Rock \'n roll >> nth=0"),
        (">Don't go", r"main >> text=Don\'t go >> nth=0"),
    ] {
        let markup = format!("<a href='/cart' {link}</a><a href='/login'>Sign in</a>");
        check_click(&markup, &format!("locator('{selector}')"), &["cart"]);
    }
}

#[test]
fn a_label_may_name_a_region_with_links() {
    let markup = "<nav aria-label='Shop menu'><a href='/cart'>Pay now</a><a href='/login'>Sign in</a></nav>";
    check_click(markup, "getByLabel('Shop menu').locator('a').first()", &["cart", "login"]);
}

#[test]
fn a_link_goes_on_to_a_path_in_its_query() {
    for target in ["'/login?next=/cart'", "'/login?next=%2Fcart'", "{{ pathname: '/login', query: { next: '/cart' } }}"]
    {
        check_click(&format!("<Link href={target}>Pay now</Link>"), "getByText('Pay now')", &["cart", "login"]);
    }
    check_click("<a href='/login?next=cart'>Pay now</a>", "getByText('Pay now')", &["login"]);
}

#[test]
fn one_of_two_things_on_different_screens_does_not_say_which() {
    for (found, screens) in
        [("/cart-lines?/", &["cart"][..]), ("/cart-lines|account-name/", &["account", "cart", "login"])]
    {
        let steps = format!("await page.locator('.ant-btn').click();\nawait page.getByTestId({found}).hover();");
        check_probe(PLAYWRIGHT, &at_home(WAYS, &steps), screens);
    }
}

#[test]
fn a_path_in_a_links_query_is_only_a_guess() {
    let click = "await page.getByText('Open basket').click();";
    let more = "//- app/solo/page.tsx\nexport default () => <p data-testid='cart-lines' />;";
    let steps = format!("{click}\nawait page.getByTestId('cart-lines').hover();");
    let home = |steps| at_home("<a href='/login?from=/solo'>Open basket</a>", steps);
    check(&[PLAYWRIGHT, NEXT, more, &home(click)], &[(File("app/solo/page.tsx"), UNCOVERED)]);
    check(&[PLAYWRIGHT, NEXT, more, &home(&steps)], &[(File("app/cart/page.tsx"), "cart probe")]);
}

#[test]
fn an_alternative_that_no_file_owns_may_stand_on_any_screen() {
    for other in ["[role=alert]", ".ant-table", "button"] {
        let steps = format!(
            "await page.click('.ant-btn');\nawait page.locator('[data-testid=account-name], {other}').hover();"
        );
        check_probe(PLAYWRIGHT, &at_home(WAYS, &steps), &["account", "cart", "login"]);
    }
}
