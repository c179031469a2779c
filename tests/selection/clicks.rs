//! A click leads on however the spec comes by the element, and however the link comes by its name.

use super::fixture::{CYPRESS, PLAYWRIGHT, check_probe};

/// The home page shows `markup`, and the spec `probe` takes `steps` there. Files may follow the markup.
pub fn at_home(markup: &str, steps: &str) -> String {
    let (markup, files) = markup.split_at(markup.find("\n//- ").unwrap_or(markup.len()));
    let import = if files.is_empty() { "" } else { "import Part from './part';" };
    format!(
        "//- app/page.tsx\n{import}\nexport default ({{ user }}) => <main>{markup}</main>;{files}\n//+ probe /\n{steps}"
    )
}

pub const LINKS: &str = "<a data-testid='pay' id='pay' href='/cart'>Pay now</a><a href='/login'>Sign in</a>";

#[test]
fn cypress_hands_an_element_to_an_alias_or_a_callback() {
    let steps = [
        "cy.get('#pay').as('link'); cy.get('@link').click();",
        "cy.contains('Pay now').then(($link) => { cy.wrap($link).click(); });",
        "cy.get('#pay').each(($link) => { $link[0].click(); });",
        "cy.get('#pay').invoke('click');",
        "cy.get('main').then(($main) => { $main.find('#pay')[0].click(); });",
        "cy.get('main').invoke('find', '#pay').click();",
    ];
    steps.iter().for_each(|steps| check_probe(CYPRESS, &at_home(LINKS, steps), &["cart"]));
    let looks = "cy.get('#pay').as('link'); cy.get('@link').then(($link) => { expect($link.attr('id')).to.exist; });";
    check_probe(CYPRESS, &at_home(LINKS, looks), &[]);
}

#[test]
fn playwright_finds_an_element_in_many_ways() {
    let steps = [
        "await page.locator('//a[text()=\"Pay now\"]').click();",
        "await page.locator('xpath=//a[contains(@data-testid, \"pay\")]').click();",
        "await page.click('role=link[name=\"Pay now\"]');",
        "await page.locator('main >> role=link[name*=\"pay\"i]').click();",
        "await page.locator('role=link[name=/Pay/i]').click();",
        "await page.click('internal:role=link[name=\"Pay now\"i]');",
        "await page.click('\"Pay now\"');",
        "await page.click('text=/pay\\\\s+now/i');",
        "await (await page.waitForSelector('#pay')).click();",
        "await page.getByTestId('pay').evaluate((link) => link.click());",
        "await page.getByText('Buy now').or(page.getByText('Pay now')).click();",
    ];
    steps.iter().for_each(|steps| check_probe(PLAYWRIGHT, &at_home(LINKS, steps), &["cart"]));
}

#[test]
fn a_link_that_is_found_by_its_tag_is_any_in_that_region() {
    let menu = "//- app/layout.tsx\nexport default ({ children }) => <nav><a href='/account'>You</a>{children}</nav>;";
    let clicks =
        |selector: &str| format!("{menu}\n{}", at_home(LINKS, &format!("cy.get('{selector}').first().click();")));
    check_probe(CYPRESS, &clicks("a"), &["account", "cart", "login"]);
    check_probe(CYPRESS, &clicks("main a"), &["cart", "login"]);
}

#[test]
fn what_holds_only_a_link_names_it() {
    let steps = "await page.getByTestId('pay').click();";
    check_probe(PLAYWRIGHT, &at_home("<li data-testid='pay'><b /><a href='/cart'>Pay now</a></li>", steps), &["cart"]);
    let with_a_button = "<li data-testid='pay'><button /><a href='/cart'>Pay now</a></li>";
    check_probe(PLAYWRIGHT, &at_home(with_a_button, steps), &[]);
}

#[test]
fn a_link_may_be_named_by_a_component_or_by_data() {
    let tile = "<a href='/cart'><Part /></a>\n//- app/part.tsx\nexport default () => <h2>Pay now</h2>;";
    check_probe(PLAYWRIGHT, &at_home(tile, "await page.getByText('Pay now').click();"), &["cart"]);
    let named = "<a href='/account'>{user.name}</a><a href='/cart'>Pay now</a><a href='/login'>{title(user)}</a>";
    for steps in ["await page.getByRole('link', { name: 'Ada' }).click();", "await page.getByText('Ada').click();"] {
        check_probe(PLAYWRIGHT, &at_home(named, steps), &["account", "login"]);
    }
    let labelled = "//- app/page.tsx
export default ({ paid }) => { const label = paid ? 'Receipts' : 'Pay now'; return <a href='/cart'>{label}</a>; };
//+ probe /\nawait page.getByText('Pay now').click();";
    check_probe(PLAYWRIGHT, labelled, &["cart"]);
}

#[test]
fn a_handler_may_come_from_a_context_or_from_a_grandparent() {
    let session = "//- app/layout.tsx
import { Session } from './session';
export default ({ children }) => <Session>{children}</Session>;
//- app/session.tsx
const Context = createContext(null);
export const useSession = () => useContext(Context);
export const Session = (props) => <Context.Provider value={{ leave: () => router.push('/login') }} {...props} />;";
    let button = "<Part />\n//- app/part.tsx
import { useSession } from './session';
export default () => <button onClick={useSession().leave}>Sign out</button>;";
    let steps = "await page.getByRole('button', { name: 'Sign out' }).click();";
    check_probe(PLAYWRIGHT, &format!("{session}\n{}", at_home(button, steps)), &["login"]);
    let handed_down = "<Part />\n//- app/part.tsx
const Foot = (props) => <button onClick={props.onSave}>Sign out</button>;
const Form = (props) => <Foot onSave={props.onDone} />;
export default () => <Form onDone={() => router.push('/login')} />;";
    check_probe(PLAYWRIGHT, &at_home(handed_down, steps), &["login"]);
}

#[test]
fn an_upload_may_navigate() {
    let field = "<input data-testid='list' onChange={() => router.push('/cart')} />";
    check_probe(PLAYWRIGHT, &at_home(field, "await page.getByTestId('list').setInputFiles('teas.csv');"), &["cart"]);
    check_probe(CYPRESS, &at_home(field, "cy.get('[data-testid=list]').selectFile('teas.csv');"), &["cart"]);
}

#[test]
fn the_mouse_clicks_the_element_whose_place_was_asked_for() {
    let place = "const box = await page.getByTestId('pay').boundingBox();\nawait page.getByText('Tea').boundingBox();";
    check_probe(PLAYWRIGHT, &at_home(LINKS, &format!("{place}\nawait page.mouse.click(box.x, box.y);")), &["cart"]);
    check_probe(PLAYWRIGHT, &at_home(LINKS, &format!("{place}\nawait page.mouse.move(box.x, box.y);")), &[]);
    for (between, screens) in [("", &["cart"][..]), ("await page.mouse.move(0, 0);", &[])] {
        let steps = format!("{place}\nawait page.mouse.down();\n{between}\nawait page.mouse.up();");
        check_probe(PLAYWRIGHT, &at_home(LINKS, &steps), screens);
    }
}

#[test]
fn a_replacement_escapes_only_what_its_pattern_matches() {
    let link = "<a href='/cart'>Check-out now</a><a href='/login'>Sign in</a>";
    let steps = r#"await page.locator(`a:has-text("${'Check-out now'.replace(/["\\]/g, '\\$&')}")`).click();"#;
    check_probe(PLAYWRIGHT, &at_home(link, steps), &["cart"]);
}

#[test]
fn general_matchers_say_where_the_spec_is() {
    let playwright = [
        "expect(page.url()).toMatch(/\\/cart$/);",
        "expect(new URL(page.url()).pathname).toContain('cart');",
        "await page.waitForURL((url) => url.pathname.includes('cart'));",
        "await page.waitForURL((url) => /cart/.test(url.href));",
        "expect((await page.locator('h1').textContent()).trim()).toBe('Everything in your basket');",
        "await expect(page.locator('main')).toMatchAriaSnapshot('- heading \"Everything in your basket\"');",
    ];
    playwright.iter().for_each(|steps| check_probe(PLAYWRIGHT, &at_home("", steps), &["cart"]));
    check_probe(PLAYWRIGHT, &at_home("", "expect(page.url()).not.toContain('cart');"), &[]);
    let cypress = [
        "cy.url().should((url) => { expect(url).to.include('cart'); });",
        "cy.get('h1').invoke('text').should('eq', 'Everything in your basket');",
        "cy.get('h1').should(($title) => { expect($title).to.contain('your basket'); });",
    ];
    cypress.iter().for_each(|steps| check_probe(CYPRESS, &at_home("", steps), &["cart"]));
}

#[test]
fn a_near_screen_that_has_part_of_a_text_is_as_likely_as_a_far_one_that_has_it_whole() {
    let pages =
        "//- app/login/page.tsx\nexport default ({ name }) => <h1>Your saved addresses need a password, {name}</h1>;";
    let home = at_home("<a href='/login'>Sign in</a>", "await page.getByText('Your saved addresses').waitFor();");
    check_probe(PLAYWRIGHT, &format!("{pages}\n{home}"), &["account", "login"]);
}

#[test]
fn a_link_may_stand_in_imported_data_or_in_markdown() {
    let click = "//+ probe /\nawait page.getByRole('link', { name: 'Your teas' }).click();";
    for home in [
        r#"import items from './menu.json';
export default () => items.map((item) => <a href={item.href}>{item.label}</a>);
//- app/menu.json
[{ "label": "Your teas", "href": "/cart" }]"#,
        "import Welcome from './welcome.mdx';\nexport default () => <Welcome />;
//- app/welcome.mdx\nSee [Your teas](/cart) or [sign in](/login).",
    ] {
        check_probe(PLAYWRIGHT, &format!("//- app/page.tsx\n{home}\n{click}"), &["cart"]);
    }
}

#[test]
fn an_element_may_hold_one_link_in_an_attribute_and_another_inside() {
    let home = r#"//- app/page.tsx
export default () => <Card footer={<a className='wide' href='/cart'>Your teas</a>}><a href='/login'>Enter</a></Card>;
//+ probe /
await page.getByText('Your teas').click();"#;
    check_probe(PLAYWRIGHT, home, &["cart"]);
}

#[test]
fn a_target_that_is_a_slash_and_a_variable_may_be_any_screen_that_a_word_beside_it_names() {
    let click = "await page.getByText('Basket').click();";
    for markup in [
        "<Tabs onChange={(tab) => router.push(`/${tab}`)}><Tab value='cart'>Basket</Tab></Tabs>",
        "{Part.map((item) => <a href={`/${item.slug}`}>{item.label}</a>)}
//- app/part.ts
export default [{ label: 'Basket', slug: 'cart' }];",
    ] {
        check_probe(PLAYWRIGHT, &at_home(markup, click), &["cart"]);
        check_probe(PLAYWRIGHT, &at_home(markup, ""), &[]);
    }
}

#[test]
fn a_name_may_be_a_piece_of_a_text() {
    for steps in [
        "for (const name of 'Menu > Pay now'.split(' > ')) await page.getByText(name).click();",
        "for (const id of ' menu ,pay '.split(/[,;]/)) await page.click(`#${id.trim()}`);",
        "const [, name] = 'Sign in|Pay now'.split('|');\nawait page.getByText(name).click();",
        "const names = 'Menu|Pay now'.split('|');\nnames.shift();\nawait page.getByText(names[0]).click();",
    ] {
        check_probe(PLAYWRIGHT, &at_home(LINKS, steps), &["cart"]);
    }
}

#[test]
fn a_selector_that_says_nothing_of_its_element_may_find_any_link() {
    let clicks = |selector: &str, next: &str| at_home(LINKS, &format!("await page.locator({selector}).click();{next}"));
    for selector in [
        "process.env.LINK",
        "'[data-next]'",
        "'a[aria-label]'",
        "'[aria-controls=\"the menu\"]'",
        "'[role=link]'",
        "'main > :first-child'",
        "'//main/a[1]'",
        "'main a, #other'",
        "'main a span'",
        "'MAIN A'",
        "'main > :not(:disabled)'",
        "'_react=Link'",
    ] {
        check_probe(PLAYWRIGHT, &clicks(selector, ""), &["cart", "login"]);
        check_probe(PLAYWRIGHT, &clicks(selector, "await expect(page).toHaveURL('/cart');"), &["cart"]);
    }
    check_probe(PLAYWRIGHT, &at_home(LINKS, "await page.getByTestId(process.env.ID).click();"), &["cart", "login"]);
    for selector in ["'[type=checkbox]'", "'[contenteditable]'", "':checked'"] {
        check_probe(PLAYWRIGHT, &clicks(selector, ""), &[]);
    }
    check_probe(PLAYWRIGHT, &at_home(LINKS, "await page.locator(process.env.BOX).check();"), &[]);
}

#[test]
fn a_selector_may_come_from_a_format() {
    let steps = "import util from 'node:util';\nawait page.click(util.format('%s[data-testid=\"%s\"]', 'a', 'pay'));";
    check_probe(PLAYWRIGHT, &at_home(LINKS, steps), &["cart"]);
    // One that is not understood may be any selector.
    let other = steps.replace("%s[", "%j[");
    check_probe(PLAYWRIGHT, &at_home(LINKS, &other), &["cart", "login"]);
}

/// A menu of two links, and a link outside its component.
const MENU: &str = "<Part /><a href='/account'>You</a>
//- app/part.tsx
export default () => <ul id='menu' className='menu' data-test-menu>
  <li><b id='star' /><a href='/cart'>Pay now</a></li><li><a href='/login'>Sign in</a></li>
</ul>;";

#[test]
fn a_name_around_or_beside_a_nameless_element_leads_to_its_owners_links() {
    for selector in [
        "#menu>a",
        "#menu a:first-child",
        "#menu a[target]",
        "#menu a, #menu button",
        "#menu a span",
        "#menu > li",
        "#menu >> li",
        "#menu :is(a, button)",
        ".menu a",
        "[data-test-menu] li",
        "li:has(#star)",
        "#star + a",
        "a:right-of(#star)",
        "//ul[@id=\"menu\"]//a",
    ] {
        check_probe(PLAYWRIGHT, &at_home(MENU, &format!("await page.click('{selector}');")), &["cart", "login"]);
        check_probe(PLAYWRIGHT, &at_home(MENU, &format!("await page.hover('{selector}');")), &[]);
    }
    for selector in ["#menu a:has-text(\"Pay now\")", "#menu >> text=Pay now", "//ul[@id=\"menu\"]//a[.=\"Pay now\"]"] {
        check_probe(PLAYWRIGHT, &at_home(MENU, &format!("await page.click('{selector}');")), &["cart"]);
    }
}

#[test]
fn what_lies_in_any_link_may_lead_to_any() {
    for link in ["locator('a')", "getByRole('link')"] {
        let steps = format!("await page.{link}.first().locator('img').click();");
        check_probe(PLAYWRIGHT, &at_home(LINKS, &steps), &["cart", "login"]);
    }
}

#[test]
fn lodash_goes_through_a_list_or_an_object() {
    for (steps, screens) in [
        ("Cypress._.each(['pay'], (id) => cy.get(`[data-testid=${id}]`).click());", &["cart"][..]),
        (
            "const { _ } = Cypress;\n_.each({ a: { id: 'pay' } }, ({ id }) => cy.get(`[data-testid=${id}]`).click());",
            &["cart"],
        ),
        (
            "import _ from 'lodash';\n_.map({ pay: 1 }, (_count, id) => cy.get(`[data-testid=${id}]`).click());",
            &["cart"],
        ),
        (
            "Cypress._.each({ ...Cypress.env(), a: 'pay' }, (id) => cy.get(`[data-testid=${id}]`).click());",
            &["cart", "login"],
        ),
    ] {
        check_probe(CYPRESS, &at_home(LINKS, steps), screens);
    }
}

#[test]
fn an_element_of_which_nothing_is_known_may_be_any_link() {
    for (runner, steps) in [
        (PLAYWRIGHT, "await page.locator('#other').or(page.locator('a')).click();"),
        (PLAYWRIGHT, "await page.getByText(process.env.LABEL).click();"),
        (CYPRESS, "cy.findByText((text) => text.length > 3).click();"),
        (CYPRESS, "cy.document().then((page) => page.querySelector('a').click());"),
        (CYPRESS, "Cypress.$('a')[0].click();"),
        (CYPRESS, "cy.get('#pay').nextAll().click();"),
    ] {
        check_probe(runner, &at_home(LINKS, steps), &["cart", "login"]);
    }
}
