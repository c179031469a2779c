//! `check`: what specs depend on, and a change removed.

use crate::selection::fixture::Change::{self, Delete, Edit, Move, Write};
use crate::selection::fixture::{CYPRESS, NEXT, PLAYWRIGHT, app};
use crate::support::Repo;

const PAY: &str = "parts/Pay.tsx";
const CART: &str = "app/cart/page.tsx";
const SHOP: &str = "
//- app/cart/page.tsx
import { Pay } from '@/parts/Pay';
export default function Cart() { return <Pay />; }
//- parts/Pay.tsx
export const Pay = ({ id }) => <form>
  <button data-testid='pay-now'>Save</button>
  <p data-testid='card-error'>Your card was declined</p>
  <li data-testid={`card-row-${id}`} />
  <hr data-testid='unused-rule' />
</form>;";
const RENAME: Change = Edit(PAY, "pay-now", "pay-today");
const CLICK: &str = "await page.getByTestId('pay-now').click();";

/// The shop, with a spec `probe` that has these steps from line 4 on.
fn shop(runner: &str, steps: &str) -> Repo {
    app(&[runner, NEXT, SHOP, &format!("//+ probe /\n{steps}")])
}

/// Each finding is written `place kind value`, and then `-> suggestion` if it has one.
#[track_caller]
fn check(repo: &Repo, changes: &[Change], expected: &[&str]) {
    changes.iter().for_each(|change| change.apply(repo));
    let outcome = repo.run(&["check", "--no-daemon", "--format", "json"]);
    let answer = outcome.json();
    let line = |finding: &serde_json::Value| {
        let [at, kind, value] = ["at", "kind", "value"].map(|key| finding[key].as_str().unwrap());
        let suggestion = finding["suggestion"].as_str().map_or(String::new(), |new| format!(" -> {new}"));
        format!("{at} {kind} {value}{suggestion}")
    };
    assert_eq!(answer["findings"].as_array().unwrap().iter().map(line).collect::<Vec<_>>(), expected, "{changes:?}");
    assert_eq!((outcome.code, answer["schema"].as_i64()), (i32::from(!expected.is_empty()), Some(1)));
}

#[test]
fn a_renamed_id_is_found_with_its_line_and_new_name() {
    check(&shop(PLAYWRIGHT, CLICK), &[RENAME], &["e2e/probe.spec.ts:4 test-id pay-now -> pay-today"]);
    let cypress = shop(CYPRESS, "cy.get('[data-testid=pay-now]').click();");
    check(&cypress, &[RENAME], &["cypress/e2e/probe.cy.ts:4 test-id pay-now -> pay-today"]);
}

#[test]
fn a_removed_id_has_no_suggestion() {
    let removal = Edit(PAY, " data-testid='pay-now'", "");
    check(&shop(PLAYWRIGHT, CLICK), &[removal], &["e2e/probe.spec.ts:4 test-id pay-now"]);
    check(&shop(PLAYWRIGHT, CLICK), &[Delete(PAY)], &["e2e/probe.spec.ts:4 test-id pay-now"]);
}

#[test]
fn a_finding_in_a_page_object_is_at_its_line_once() {
    let fixture = "//- e2e/pages/till.ts
export class Till {
  constructor(private page) {}
  pay() { return this.page.getByTestId('pay-now').click(); }
}
//+ buyer /cart
import { Till } from './pages/till';
await new Till(page).pay();
//+ giver /cart
import { Till } from './pages/till';
await new Till(page).pay();";
    check(&app(&[PLAYWRIGHT, NEXT, SHOP, fixture]), &[RENAME], &["e2e/pages/till.ts:3 test-id pay-now -> pay-today"]);
}

#[test]
fn a_finding_through_a_command_is_where_the_id_is_written() {
    let command = "//- cypress/support/e2e.ts
Cypress.Commands.add('hook', (name) => cy.get(`[data-testid=${name}]`));
//+ probe /cart
cy.hook('pay-now').click();";
    check(
        &app(&[CYPRESS, NEXT, SHOP, command]),
        &[RENAME],
        &["cypress/e2e/probe.cy.ts:4 test-id pay-now -> pay-today"],
    );
}

#[test]
fn a_moved_route_is_found() {
    let moved = Move(CART, "app/basket/page.tsx");
    check(&shop(PLAYWRIGHT, ""), &[moved], &["e2e/cart.spec.ts:3 route /cart -> /basket"]);
    check(&shop(CYPRESS, ""), &[moved], &["cypress/e2e/cart.cy.ts:3 route /cart -> /basket"]);
    check(&shop(PLAYWRIGHT, ""), &[Delete(CART)], &["e2e/cart.spec.ts:3 route /cart"]);
}

#[test]
fn a_route_renamed_in_a_table_is_found() {
    let fixture = r#"//- package.json
{ "dependencies": { "react-router-dom": "6" } }
//- index.html
<script type="module" src="/main.tsx"></script>
//- main.tsx
import { Cart, Home } from './screens';
createBrowserRouter([{ path: '/', element: <Home /> }, { path: '/cart', element: <Cart /> }]);
//- screens.tsx
export const Home = () => <h1 />;
export const Cart = () => <ul />;
//+ cart /cart"#;
    let rename = Edit("main.tsx", "'/cart'", "'/basket'");
    check(&app(&[PLAYWRIGHT, fixture]), &[rename], &["e2e/cart.spec.ts:3 route /cart -> /basket"]);
}

#[test]
fn reworded_text_is_found() {
    let repo = shop(PLAYWRIGHT, "await expect(page.getByText('Your card was declined')).toBeVisible();");
    let finding = "e2e/probe.spec.ts:4 text Your card was declined -> Your card was refused";
    check(&repo, &[Edit(PAY, "declined", "refused")], &[finding]);
}

#[test]
fn what_still_exists_is_no_finding() {
    let removal = Edit(PAY, " data-testid='pay-now'", "");
    let constant = [Edit(PAY, "'pay-now'", "{ID}"), Edit(PAY, "export", "const ID = 'pay-now';\nexport")];
    let redirect = "module.exports = { redirects: () => [{ source: '/cart', destination: '/basket' }] };";
    let steps = format!("{CLICK}\nawait page.getByText('card was declined').click();");
    for changes in [
        &[removal, Edit(CART, "<Pay />", "<Pay data-testid='pay-now' />")][..],
        &constant,
        &[Edit(PAY, "'pay-now'", "{`pay-${id}`}")],
        &[Move(PAY, "parts/till/Pay.tsx"), Edit(CART, "parts/", "parts/till/")],
        &[Move(CART, "app/(shop)/cart/page.tsx")],
        &[Move(CART, "app/basket/page.tsx"), Write("next.config.js", redirect)],
        &[Edit(PAY, "Your card was declined", "Sorry, the card was\n declined twice")],
    ] {
        check(&shop(PLAYWRIGHT, &steps), changes, &[]);
    }
}

#[test]
fn a_change_mended_on_both_sides_is_no_finding() {
    check(&shop(PLAYWRIGHT, CLICK), &[RENAME, Edit("e2e/probe.spec.ts", "pay-now", "pay-today")], &[]);
    check(&shop(PLAYWRIGHT, CLICK), &[RENAME, Delete("e2e/probe.spec.ts")], &[]);
    check(&shop(PLAYWRIGHT, ""), &[Move(CART, "app/bag/page.tsx"), Edit("e2e/cart.spec.ts", "/cart", "/bag")], &[]);
}

#[test]
fn an_assertion_of_absence_is_no_finding() {
    for (runner, step) in [
        (PLAYWRIGHT, "await expect(page.getByTestId('pay-now')).toHaveCount(0);"),
        (PLAYWRIGHT, "await expect(page.getByTestId('pay-now')).not.toBeVisible();"),
        (PLAYWRIGHT, "const pay = page.getByTestId('pay-now');\nawait expect(pay).toBeHidden();"),
        (PLAYWRIGHT, "await page.getByTestId('pay-now').waitFor({ state: 'detached' });"),
        (CYPRESS, "cy.get('[data-testid=pay-now]').should('not.exist');"),
        (CYPRESS, "cy.get('[data-testid=pay-now]').should('have.length', 0);"),
    ] {
        println!("{step}");
        check(&shop(runner, step), &[RENAME], &[]);
    }
}

#[test]
fn what_is_unsure_or_unused_is_no_finding() {
    check(&shop(PLAYWRIGHT, CLICK), &[Edit(PAY, "unused-rule", "rule")], &[]);
    check(&shop(PLAYWRIGHT, CLICK), &[Edit(PAY, "<form>", "<form {{ ) ]"), RENAME], &[]);
    check(&shop(PLAYWRIGHT, "await page.getByTestId('never-there').click();"), &[RENAME], &[]);
    check(&shop(PLAYWRIGHT, "await page.getByTestId(/^pay-/).click();"), &[RENAME], &[]);
}

#[test]
fn an_id_that_fits_the_middle_of_a_computed_one_by_chance_is_no_finding() {
    let steps = |middle: &str| format!("await page.getByTestId(`${{unknown()}}-{middle}-${{unknown()}}`).click();");
    let written_out = "//- parts/Menu.tsx\nexport const Menu = () => <a data-testid='menu-item-help' />;";
    let repo = app(&[PLAYWRIGHT, NEXT, SHOP, written_out, &format!("//+ probe /\n{}", steps("item"))]);
    check(&repo, &[Delete("parts/Menu.tsx")], &[]);
    let removal = Edit(PAY, " data-testid={`card-row-${id}`}", "");
    check(&shop(PLAYWRIGHT, &steps("row")), &[removal], &["e2e/probe.spec.ts:4 test-id -row-"]);
}

#[test]
fn staged_reads_the_index() {
    let repo = shop(PLAYWRIGHT, CLICK);
    RENAME.apply(&repo);
    assert_eq!(repo.run(&["check", "--staged"]).code, 0);
    repo.git(&["add", "-A"]);
    repo.edit("e2e/probe.spec.ts", "pay-now", "pay-today");
    assert_eq!((repo.run(&["check", "--staged"]).code, repo.run(&["check"]).code), (1, 0));
}

#[test]
fn the_text_names_the_place_and_the_new_value() {
    let repo = shop(PLAYWRIGHT, CLICK);
    assert_eq!(repo.run(&["check"]).code, 0);
    RENAME.apply(&repo);
    let outcome = repo.run(&["check"]);
    assert_eq!(outcome.code, 1);
    for part in ["e2e/probe.spec.ts:4", "pay-now", "pay-today", PAY] {
        assert!(outcome.stdout.contains(part), "{outcome:?}");
    }
    let refused = repo.run(&["check", "--base", "no-such-branch"]);
    assert_eq!((refused.code, refused.stdout.as_str()), (2, ""));
}

#[test]
fn a_route_in_another_language_is_known_by_its_quoted_path() {
    let server = "//- server/routes.go\nfunc routes() { mux.HandleFunc(\"/about/{topic}\", about) }";
    let repo = || app(&[PLAYWRIGHT, NEXT, server, "//+ probe /about/tea"]);
    let rename = Edit("server/routes.go", "/about/", "/info/");
    check(&repo(), &[rename], &["e2e/probe.spec.ts:3 route /about/tea -> /info/{topic}"]);
    check(&repo(), &[rename, Write("server/old.go", "mux.HandleFunc(\"/about/{topic}\", moved)")], &[]);
}

#[test]
fn findings_are_also_a_table_and_annotations_in_which_text_stays_text() {
    let repo = shop(PLAYWRIGHT, CLICK);
    repo.git(&["mv", "e2e/probe.spec.ts", "e2e/a,b.spec.ts"]);
    repo.commit("Move");
    Edit(PAY, "pay-now", "pay|100%").apply(&repo);
    let printed = |format| repo.run(&["check", "--no-daemon", "--base", "HEAD", "--format", format]);
    let (table, annotations) = (printed("markdown"), printed("github"));
    assert_eq!((table.code, annotations.code), (1, 1));
    let row = "| `e2e/a,b.spec.ts:4` | test-id | `pay-now` | <code>pay\\|100%</code> | `parts/Pay.tsx` | 1 |";
    assert!(table.stdout.contains(row), "{table:?}");
    assert_eq!(
        annotations.stdout.lines().next().unwrap(),
        "::error file=e2e/a%2Cb.spec.ts,line=4,title=Broken test-id::test-id \"pay-now\" is gone from parts/Pay.tsx; it is now \"pay|100%25\""
    );
}

const SAVE: &str = "await page.goto('/cart');\nawait page.getByRole('button', { name: 'Save' }).click();";

#[test]
fn a_short_label_is_judged_by_the_screens_that_the_spec_reaches() {
    let rename = Edit(PAY, "Save", "Keep");
    let button = |page: &str| format!("//- app/{page}\nexport default () => <button>Save</button>;");
    let with = |more: &str| app(&[PLAYWRIGHT, NEXT, SHOP, more, &format!("//+ probe /\n{SAVE}")]);
    check(&with(&button("account/page.tsx")), &[rename], &["e2e/probe.spec.ts:5 text Save -> Keep"]);
    check(&with(&button("page.tsx")), &[rename], &[]);
}

#[test]
fn what_could_not_be_judged_is_counted() {
    let repo = shop(PLAYWRIGHT, &format!("{SAVE}\nawait page.goto(await elsewhere());"));
    check(&repo, &[Edit(PAY, "Save", "Keep")], &[]);
    assert_eq!(repo.json(&["check"])["unjudged"], serde_json::json!(["Save"]));
    assert!(repo.run(&["check"]).stdout.contains("1 selector could not be judged"));
}

#[test]
fn debug_shows_what_the_change_removed() {
    let repo = shop(PLAYWRIGHT, CLICK);
    RENAME.apply(&repo);
    let text = repo.run(&["debug", "--drift", "e2e/probe.spec.ts"]).stdout;
    assert!(text.contains("it is now \"pay-today\""), "{text}");
    assert_eq!(repo.json(&["debug", "--drift", "e2e/cart.spec.ts"])["broken"], serde_json::json!([]));
}

#[test]
fn an_attributes_name_is_no_value_that_a_spec_may_look_for() {
    let removed = [Edit(PAY, " data-test-rule", "")];
    let pay = "//- parts/Pay.tsx\nexport const Pay = () => <hr data-test-rule />;";
    for (selector, expected) in
        [("[data-testid*=rule]", &[][..]), ("[data-test-rule]", &["e2e/probe.spec.ts:4 test-id data-test-rule"])]
    {
        let probe = format!("//+ probe /\nawait page.click('{selector}');");
        check(&app(&[PLAYWRIGHT, NEXT, SHOP, pay, &probe]), &removed, expected);
    }
}

#[test]
fn a_text_that_other_markup_may_show_or_that_has_an_alternative_is_not_lost() {
    let pay = "//- parts/Pay.tsx
export const Pay = () => <><a href='/'><b>Pay</b> <i>your order</i></a><a href='/' id='buy'>Buy something</a></>;";
    for (steps, edit) in [
        ("await page.getByText('Pay your order').click();", Edit(PAY, "<b>Pay</b>", "<Verb />")),
        ("await page.click('text=/Buy something|your order/');", Edit(PAY, "Buy something", "Shop")),
        ("await page.getByText(/Buy something|your order/).click();", Edit(PAY, "Buy something", "Shop")),
        ("await page.click('#buy, main a');", Edit(PAY, "id='buy'", "")),
    ] {
        check(&app(&[PLAYWRIGHT, NEXT, SHOP, pay, &format!("//+ probe /\n{steps}")]), &[edit], &[]);
    }
}

#[test]
fn what_no_alternative_stands_in_for_is_lost() {
    for steps in [
        "await page.getByTestId(/pay-(now|later)/).click();",
        "await page.click('[data-testid=pay-now] span, [data-testid=pay-now] b');",
        "await page.click('[data-testid=pay-now] >> text=/Save|Keep/');",
        "await page.click(':is(form, dialog) [data-testid=pay-now]:has(svg, img)');",
        "await page.getByTestId(/pay-(now|later)/).filter({ hasText: /Save|Keep/ }).click();",
        "await page.click('[data-testid=pay-now]:has-text(\"Save\"), [data-testid=never]');",
        "await page.getByTestId('pay-now').click();\nawait page.click('[data-testid=pay-now], [data-testid=card-error]');",
    ] {
        check(
            &shop(PLAYWRIGHT, steps),
            &[Edit(PAY, "data-testid='pay-now'", "")],
            &["e2e/probe.spec.ts:4 test-id pay-now"],
        );
    }
}

#[test]
fn an_alternative_that_cannot_be_judged_may_be_left() {
    for selector in [
        "[data-testid=pay-now], button[type=submit]",
        "[data-testid=pay-now], .ant-btn",
        "form :is([data-testid=pay-now], button)",
    ] {
        check(&shop(PLAYWRIGHT, &format!("await page.click('{selector}');")), &[RENAME], &[]);
    }
}
