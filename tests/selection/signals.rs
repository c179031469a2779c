//! Each signal in both runners, through the daemon: its confidence, and its place in the spec.

use serde_json::{Value, json};

use super::fixture::{CYPRESS, GLOBAL, NEXT, PLAYWRIGHT, app, name, verdict};

const PAY: &str = "parts/Pay.tsx";
const CHECKOUT: &str = "
//- app/checkout/page.tsx
import { Pay } from '@/parts/Pay';
export default function Checkout() { return <Pay />; }";

/// The answer for the file in each runner, with the path of the spec `probe`, which has these steps from line 4 on.
fn answers(fixture: &str, changed: &str, url: &str, steps: [&str; 2]) -> Vec<(Value, &'static str)> {
    let runners = [(PLAYWRIGHT, "e2e/probe.spec.ts"), (CYPRESS, "cypress/e2e/probe.cy.ts")];
    let ask = |((runner, spec), steps): ((&str, &'static str), &str)| {
        let repo = app(&[runner, NEXT, fixture, &format!("//+ probe {url}\n{steps}")]);
        let answer = repo.json(&["query", "--files", changed]);
        assert_eq!(repo.daemon()["running"], true);
        (answer, spec)
    };
    runners.into_iter().zip(steps).map(ask).collect()
}

#[track_caller]
fn probe(answer: &Value) -> &Value {
    assert_eq!(answer["run_all"], false, "{}", answer["run_all_causes"]);
    let mut impacted = answer["impacted"].as_array().unwrap().iter();
    impacted.find(|spec| name(spec["spec"].as_str().unwrap()) == "probe").expect("the probe is not impacted")
}

#[track_caller]
fn reason<'a>(answer: &'a Value, signal: &str, confidence: &str, at: &str) -> &'a Value {
    let reasons = &probe(answer)["reasons"];
    let is_it =
        |reason: &&Value| reason["signal"] == signal && reason["confidence"] == confidence && reason["at"] == at;
    let found = reasons.as_array().unwrap().iter().find(is_it);
    found.unwrap_or_else(|| panic!("no {confidence} {signal} at {at} in {reasons}"))
}

/// The pay component renders `markup`, and the probe's step finds it by `signal`.
#[track_caller]
fn check_markup(markup: &str, steps: [&str; 2], signal: &str, confidence: &str) {
    let fixture = format!("{CHECKOUT}\n//- {PAY}\nexport function Pay({{ id }}) {{ return {markup}; }}");
    for (answer, spec) in answers(&fixture, PAY, "/checkout", steps) {
        assert_eq!(reason(&answer, signal, confidence, &format!("{spec}:4"))["changed"], PAY);
        assert_eq!(verdict(&answer), "probe");
        assert_eq!(probe(&answer)["tier"] == "must-run", confidence != "low", "{}", probe(&answer));
    }
}

#[track_caller]
fn check_cart_route(steps: [&str; 2]) {
    let home = "//- app/page.tsx
export default function Home() { return <a href='/cart' data-testid='to-basket'>Open my basket</a>; }";
    for (answer, spec) in answers(home, "app/cart/page.tsx", "/", steps) {
        assert_eq!(reason(&answer, "route", "medium", &format!("{spec}:4"))["value"], "/cart");
        assert_eq!(verdict(&answer), "cart probe");
        assert_eq!(probe(&answer)["confidence"], "medium");
    }
}

#[track_caller]
fn check_api(steps: [&str; 2]) {
    let handler = "app/api/orders/route.ts";
    let fixture = format!("//- {handler}\nexport async function GET() {{ return Response.json([]); }}");
    for (answer, spec) in answers(&fixture, handler, "/", steps) {
        reason(&answer, "api", "medium", &format!("{spec}:4"));
        assert_eq!(verdict(&answer), "probe");
    }
}

#[track_caller]
fn check_global(fixture: &str, changed: &str) {
    for (answer, _) in answers(fixture, changed, "/", ["", ""]) {
        assert_eq!(verdict(&answer), GLOBAL, "{changed}: {}", answer["run_all_causes"]);
        assert_eq!(answer["run_all_causes"][0]["path"], changed);
        assert_eq!(answer["run"].as_array().unwrap().len(), 5);
        assert_eq!((&answer["map"][0]["source"], &answer["map"][0]["reaches_all"]), (&json!(changed), &json!(true)));
    }
}

#[test]
fn a_changed_spec_is_high() {
    for (runner, spec) in [(PLAYWRIGHT, "e2e/probe.spec.ts"), (CYPRESS, "cypress/e2e/probe.cy.ts")] {
        let repo = app(&[runner, NEXT, "//+ probe /cart"]);
        repo.edit(spec, "/cart", "/login");
        let answer = repo.json(&["query"]);
        assert_eq!(verdict(&answer), "probe");
        assert_eq!(answer["scope"]["changed"][0]["side"], "test");
        let probe = probe(&answer);
        assert_eq!((&probe["tier"], &probe["confidence"]), (&json!("must-run"), &json!("high")));
        assert_eq!(probe["reasons"][0]["signal"], "spec-changed");
    }
}

#[test]
fn a_helper_is_high_at_any_depth() {
    for (runner, folder) in [(PLAYWRIGHT, "e2e"), (CYPRESS, "cypress/e2e")] {
        let fixture = format!(
            "//- {folder}/lib/names.ts
export const surname = () => 'Lovelace';
//- {folder}/lib/users.ts
import {{ surname }} from './names';
export const makeUser = () => ({{ name: surname() }});
//+ probe /
import {{ makeUser }} from './lib/users';
console.log(makeUser());"
        );
        let answer = app(&[runner, NEXT, &fixture]).json(&["query", "--files", &format!("{folder}/lib/names.ts")]);
        assert_eq!(verdict(&answer), "probe");
        assert_eq!(answer["scope"]["changed"][0]["side"], "test");
        let probe = probe(&answer);
        assert_eq!((&probe["tier"], &probe["confidence"]), (&json!("must-run"), &json!("high")));
        assert_eq!(probe["reasons"][0]["signal"], "import");
    }
}

const PAY_BUTTON: &str = "<button data-testid='pay-now' />";
const CLICK_PAY: [&str; 2] = ["await page.getByTestId('pay-now').click();", "cy.get('[data-testid=pay-now]').click();"];

#[test]
fn a_unique_test_id_is_high() {
    check_markup(PAY_BUTTON, CLICK_PAY, "test-id", "high");
}

#[test]
fn an_attribute_selector_is_a_test_id() {
    let steps = [r#"await page.locator('form [data-cy="pay-now"]').click();"#, r#"cy.get("[data-cy='pay-now']");"#];
    check_markup("<form><button data-cy='pay-now' /></form>", steps, "test-id", "high");
}

#[test]
fn part_of_a_test_id_is_medium() {
    let steps = ["await page.locator('[data-testid^=pay-]').click();", "cy.get('[data-testid*=y-now]').click();"];
    check_markup(PAY_BUTTON, steps, "test-id", "medium");
}

#[test]
fn a_pattern_of_a_test_id_is_medium() {
    let steps = ["await page.getByTestId(/^pay-/).click();", "cy.findByTestId(/^pay-/).click();"];
    check_markup(PAY_BUTTON, steps, "test-id", "medium");
}

#[test]
fn a_test_id_may_come_from_a_template() {
    let fixture =
        format!("{CHECKOUT}\n//- {PAY}\nexport const Pay = ({{ id }}) => <li data-testid={{`card-row-${{id}}`}} />;");
    let steps = ["await page.getByTestId('card-row-7').click();", "cy.get('[data-testid=card-row-7]').click();"];
    for (answer, spec) in answers(&fixture, PAY, "/checkout", steps) {
        let reasons = probe(&answer)["reasons"].as_array().unwrap();
        let is_it = |reason: &Value| reason["signal"] == "test-id" && reason["at"] == format!("{spec}:4");
        assert!(reasons.iter().any(is_it), "{reasons:?}");
    }
}

#[test]
fn a_shared_test_id_is_medium() {
    let fixture = format!(
        "{CHECKOUT}\n//- {PAY}\nexport const Pay = () => {PAY_BUTTON};
//- app/gift/page.tsx\nexport default function Gift() {{ return {PAY_BUTTON}; }}"
    );
    for (answer, spec) in answers(&fixture, PAY, "/checkout", CLICK_PAY) {
        reason(&answer, "test-id", "medium", &format!("{spec}:4"));
        assert_eq!(probe(&answer)["confidence"], "medium");
    }
}

#[test]
fn custom_commands_are_learned_from_their_definitions() {
    let fixture = format!(
        "{CHECKOUT}\n//- {PAY}\nexport const Pay = () => <button data-test='pay-now' />;
//- cypress/support/e2e.ts
import './commands';
//- cypress/support/commands.ts
Cypress.Commands.add('hook', (name, ...rest) => cy.get(`[data-test=${{name}}]`, ...rest));
Cypress.Commands.add('hookLike', (name) => cy.get('[data-test*=' + name + ']'));"
    );
    for (step, confidence) in [("cy.hook('pay-now').click();", "high"), ("cy.hookLike('pay-').click();", "medium")] {
        let repo = app(&[CYPRESS, NEXT, &fixture, &format!("//+ probe /checkout\n{step}")]);
        reason(&repo.json(&["query", "--files", PAY]), "test-id", confidence, "cypress/e2e/probe.cy.ts:4");
    }
}

#[test]
fn every_reason_is_listed_and_the_strongest_counts() {
    let fixture =
        format!("{CHECKOUT}\n//- {PAY}\nexport const Pay = () => <b data-testid='pay-now'>Pay with a gift card</b>;");
    let steps = [
        "await page.getByTestId('pay-now').click();\nawait page.getByText('Pay with a gift card').click();",
        "cy.get('[data-testid=pay-now]').click();\ncy.contains('Pay with a gift card').click();",
    ];
    for (answer, spec) in answers(&fixture, PAY, "/checkout", steps) {
        assert_eq!(reason(&answer, "route", "medium", &format!("{spec}:3"))["value"], "/checkout");
        assert_eq!(reason(&answer, "test-id", "high", &format!("{spec}:4"))["value"], "pay-now");
        assert_eq!(reason(&answer, "text", "medium", &format!("{spec}:5"))["value"], "Pay with a gift card");
        assert_eq!(probe(&answer)["confidence"], "high");
        assert_eq!(answer["map"][0]["specs"], json!([{ "spec": spec, "confidence": "high" }]));
    }
}

#[test]
fn a_file_reached_only_through_importers_is_should_run() {
    let fixture = format!(
        "{CHECKOUT}\n//- {PAY}\nimport {{ total }} from './total';\nexport const Pay = () => <b>{{total()}}</b>;
//- parts/total.ts\nexport const total = () => 3;"
    );
    for (answer, spec) in answers(&fixture, "parts/total.ts", "/checkout", ["", ""]) {
        assert_eq!(reason(&answer, "route", "medium", &format!("{spec}:3"))["via"][0], PAY);
        assert_eq!(probe(&answer)["tier"], "should-run");
    }
}

#[test]
fn a_visit_is_a_route() {
    check_cart_route(["await page.goto('/cart');", "cy.visit('/cart');"]);
}

#[test]
fn a_url_assertion_is_a_route() {
    check_cart_route(["await expect(page).toHaveURL('/cart');", "cy.location('pathname').should('eq', '/cart');"]);
}

#[test]
fn a_wait_for_a_url_is_a_route() {
    check_cart_route(["await page.waitForURL('**/cart');", "cy.url().should('include', '/cart');"]);
}

#[test]
fn a_clicked_link_is_a_route() {
    let by_text =
        ["await page.getByRole('link', { name: 'Open my basket' }).click();", "cy.contains('Open my basket').click();"];
    check_cart_route(by_text);
    check_cart_route(["await page.getByTestId('to-basket').click();", "cy.get('[data-testid=to-basket]').click();"]);
}

#[test]
fn a_role_and_name_is_text() {
    let steps = [
        "await page.getByRole('button', { name: /place my order/i }).click();",
        "cy.findByRole('button', { name: 'Place my order' }).click();",
    ];
    check_markup("<button>Place my order</button>", steps, "text", "medium");
}

#[test]
fn a_label_is_text() {
    let steps = ["await page.getByLabel('Card holder name').fill('A');", "cy.findByLabelText('Card holder name');"];
    check_markup("<input aria-label='Card holder name' />", steps, "text", "medium");
}

#[test]
fn a_placeholder_is_text() {
    let steps = ["await page.getByPlaceholder('Voucher code').fill('A');", "cy.findByPlaceholderText('Voucher code');"];
    check_markup("<input placeholder='Voucher code' />", steps, "text", "medium");
}

#[test]
fn specific_text_is_medium() {
    let steps = ["await page.getByText('delivery is free').click();", "cy.contains('p', 'delivery is free');"];
    check_markup("<p>Today\n   delivery is free of charge</p>", steps, "text", "medium");
}

#[test]
fn generic_text_is_low() {
    let steps = ["await page.getByText('Save').click();", "cy.contains('Save').click();"];
    check_markup("<button>Save</button>", steps, "text", "low");
}

#[test]
fn an_intercepted_path_is_api() {
    check_api([
        "await page.route('**/api/orders', (route) => route.continue());",
        "cy.intercept('GET', '/api/orders*');",
    ]);
}

#[test]
fn a_requested_path_is_api() {
    check_api(["await request.get('/api/orders?page=2');", "cy.request({ method: 'GET', url: '/api/orders' });"]);
}

#[test]
fn the_root_layout_and_what_it_renders_are_global() {
    let fixture = "//- app/layout.tsx
import { Theme } from '@/parts/Theme';
import { Bar } from '@/parts/Bar';
export default function Layout({ children }) { return <Theme><Bar />{children}</Theme>; }
//- parts/Theme.tsx
export const Theme = ({ children }) => <div>{children}</div>;
//- parts/Bar.tsx
export const Bar = () => <nav />;";
    for changed in ["app/layout.tsx", "parts/Theme.tsx", "parts/Bar.tsx"] {
        check_global(fixture, changed);
    }
}

#[test]
fn a_router_table_is_global() {
    let fixture = r#"//- package.json
{ "dependencies": { "react-router-dom": "6" }, "devDependencies": { "vite": "6" } }
//- index.html
<script type="module" src="/src/main.tsx"></script>
//- src/main.tsx
import { RouterProvider } from 'react-router-dom';
import { router } from './router';
createRoot(document.body).render(<RouterProvider router={router} />);
//- src/router.tsx
import { createBrowserRouter } from 'react-router-dom';
import Cart from '../app/cart/page';
import Home from '../app/page';
export const router = createBrowserRouter([{ path: '/', element: <Home /> }, { path: '/cart', element: <Cart /> }]);"#;
    check_global(fixture, "src/router.tsx");
}

#[test]
fn a_primitive_that_most_screens_use_is_global() {
    let page = |screen: usize| {
        format!(
            "//- app/aisle{screen}/page.tsx\nimport {{ Button }} from '@/ui/Button';
export default function Aisle() {{ return <Button />; }}\n"
        )
    };
    let pages: String = (0..20).map(page).collect::<String>().replace("aisle0", "cart").replace("aisle1/", "login/");
    check_global(&format!("{pages}//- ui/Button.tsx\nexport const Button = () => <button />;"), "ui/Button.tsx");
}

#[test]
fn build_configs_and_lockfiles_are_global() {
    for (changed, text) in [("next.config.js", "module.exports = {};"), ("package-lock.json", "{}"), ("yarn.lock", "")]
    {
        check_global(&format!("//- {changed}\n{text}"), changed);
    }
}

#[test]
fn the_config_of_the_runner_is_global() {
    for (runner, config) in [(PLAYWRIGHT, "playwright.config.ts"), (CYPRESS, "cypress.config.ts")] {
        let repo = app(&[runner, NEXT]);
        repo.edit(config, "3000", "4000");
        assert_eq!(verdict(&repo.json(&["query"])), GLOBAL);
    }
}
