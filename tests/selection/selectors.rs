//! Selectors that are built, forwarded and shared.

use super::fixture::Change::File;
use super::fixture::{NEXT, PLAYWRIGHT, answer, app, check, verdict};

/// A spec that starts at the home screen reaches the cart only by driving `locator`, which the fixture renders there.
#[track_caller]
fn check_found(fixture: &str, locator: &str) {
    let cart = "//- app/cart/page.tsx\nimport { Pay } from '@/parts/Pay';\nexport default () => <Pay />;";
    let probe = format!("//+ probe /\nimport {{ IDS }} from '@/ids';\nawait page.{locator}.click();");
    let ids = "//- ids.ts\nexport const IDS = { pay: 'pay-now', row: (id) => `row-${id}` };";
    check(
        &[PLAYWRIGHT, NEXT, ids, cart, &format!("//- parts/Pay.tsx\n{fixture}"), &probe],
        &[
            (File("parts/Pay.tsx"), "cart probe"),
            (File("app/cart/page.tsx"), "cart probe"),
            (File("app/login/page.tsx"), "login"),
        ],
    );
}

fn forwarded(prop: &str, button: &str) -> String {
    format!(
        "import {{ Button }} from './Button';\nexport const Pay = () => <Button {prop} />;
//- parts/Button.tsx\nexport const Button = {button};"
    )
}

#[test]
fn an_id_may_be_a_shared_constant() {
    let import = "import { IDS } from '@/ids';";
    check_found(&format!("{import}\nexport const Pay = () => <b data-testid={{IDS.pay}} />;"), "getByTestId(IDS.pay)");
}

#[test]
fn an_id_may_come_from_a_shared_function() {
    let import = "import { IDS } from '@/ids';";
    check_found(
        &format!("{import}\nexport const Pay = (p) => <b data-testid={{IDS.row(p.id)}} />;"),
        "getByTestId('row-3')",
    );
}

#[test]
fn an_id_may_be_chosen_by_a_condition() {
    check_found(
        "export const Pay = (p) => <b data-testid={p.late ? 'pay-later' : 'pay-now'} />;",
        "getByTestId('pay-now')",
    );
}

#[test]
fn an_id_may_be_forwarded_through_a_prop() {
    check_found(
        &forwarded("dataTestId='pay-now'", "(p) => <b data-testid={p.dataTestId} />"),
        "getByTestId('pay-now')",
    );
    check_found(&forwarded("hook='pay-now'", "({ hook }) => <b data-testid={hook} />"), "getByTestId('pay-now')");
}

#[test]
fn an_id_may_be_spread() {
    check_found(&forwarded("data-testid='pay-now'", "(props) => <b {...props} />"), "getByTestId('pay-now')");
    check_found(
        "export const Pay = () => <Field inputProps={{ 'data-testid': 'pay-now' }} />;",
        "getByTestId('pay-now')",
    );
}

#[test]
fn a_forwarded_id_may_gain_a_prefix() {
    let button = "({ testId }) => <b data-testid={`field-${testId}`} />";
    check_found(&forwarded("testId='pay-now'", button), "getByTestId('field-pay-now')");
}

#[test]
fn a_template_matches_a_template() {
    check_found(
        "export const Pay = (p) => <b data-testid={`line-${p.id}-remove`} />;",
        "getByTestId(`line-${pick()}-remove`)",
    );
}

#[test]
fn css_ids_classes_and_names_are_selectors() {
    let pay = "export const Pay = () => <input id='cardNumber' name='card-holder' className='wide pay-field' />;";
    for selector in ["#cardNumber", "form > input.pay-field:visible", "input[name=\"card-holder\"]"] {
        check_found(pay, &format!("locator('{selector}')"));
    }
}

#[test]
fn text_may_be_a_prop_or_a_pattern() {
    check_found(&forwarded("label='Pay with a gift card'", "(p) => <b>{p.label}</b>"), "getByText(/gift card/i)");
    check_found("export const Pay = () => <b>Pay with a gift card</b>;", "locator('b:has-text(\"with a gift card\")')");
}

#[test]
fn a_selector_is_weighed_by_how_many_files_own_it() {
    let owner = |screen: &&str| format!("//- app/{screen}/page.tsx\nexport default () => <input id='email' />;\n");
    let probe = "//+ probe /login\nawait page.locator('#email').fill('a');";
    let confidence = |owners: &[&str]| {
        let repo = app(&[PLAYWRIGHT, NEXT, &owners.iter().map(owner).collect::<String>(), probe]);
        let answer = answer(&repo, File("app/login/page.tsx"));
        assert_eq!(verdict(&answer), "login probe");
        let reasons = answer["impacted"][1]["reasons"].as_array().unwrap();
        let reason = reasons.iter().find(|reason| reason["signal"] == "selector").unwrap();
        ["low", "medium", "high"].iter().position(|&level| reason["confidence"] == level).unwrap()
    };
    assert!(confidence(&["login"]) > confidence(&["login", "account", "cart", "gift", "help", "news"]));
}

#[test]
fn a_test_attribute_may_be_an_id_by_its_name_alone() {
    for attribute in [
        "data-test-pay-now",
        "data-test-pay-now={total}",
        "{...{ 'data-test-pay-now': '' }}",
        "{...{ [`data-test-pay-${when}`]: '' }}",
    ] {
        check_found(&format!("export const Pay = () => <button {attribute} />;"), "locator('[data-test-pay-now]')");
    }
    let layout = "//- app/layout.tsx
export default ({ children }) => <body><a href='/cart' data-cy-cart>Cart</a><a href='/login'>In</a>{children}</body>;
//+ probe /\nawait page.click('header [data-cy-cart]');";
    let rows = [(File("app/cart/page.tsx"), "cart probe"), (File("app/login/page.tsx"), "login")];
    check(&[PLAYWRIGHT, NEXT, layout], &rows);
}
