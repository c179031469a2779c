//! Keys on which code navigates: hotkeys, and Enter in a command palette.

use super::clicks::{LINKS, at_home};
use super::fixture::{CYPRESS, PLAYWRIGHT, check_probe};

/// The shell has a palette with one entry, and a link.
const SHELL: &str = "//- app/layout.tsx
import { Palette } from './palette';
export default ({ children }) => <body><Palette /><a href='/login'>Sign in</a>{children}</body>;
//- app/palette.tsx
const entries = [{ name: 'Open the basket', path: '/cart' }];
export const Palette = () => { useCommands(entries); return <p />; };";

fn in_the_shell(steps: &str) -> String {
    format!("{SHELL}\n{}", at_home("<input id='query' /><input placeholder='Type a command' />", steps))
}

#[test]
fn a_hotkey_may_navigate() {
    let keys = "<Part />\n//- app/part.tsx\nexport default () => { useHotkeys('c', () => router.push('/cart')); return <p />; };";
    check_probe(PLAYWRIGHT, &at_home(keys, "await page.keyboard.press('Control+c');"), &["cart"]);
    check_probe(PLAYWRIGHT, &at_home(keys, "await page.keyboard.press('Escape');"), &[]);
}

#[test]
fn a_key_may_take_an_entry_of_a_command_palette() {
    let palette = "{useCommands([{ name: 'Open the basket', run: '/cart' }])}";
    check_probe(PLAYWRIGHT, &at_home(palette, "await page.keyboard.press('Control+b');"), &["cart"]);
    check_probe(PLAYWRIGHT, &at_home(palette, "await page.keyboard.press('Escape');"), &[]);
    for (step, screens) in [("click()", &["cart"][..]), ("fill('tea')", &[])] {
        let steps = format!("await page.getByTestId('search').{step};\nawait page.keyboard.press('Enter');");
        check_probe(
            PLAYWRIGHT,
            &at_home(
                &format!("{palette}<Part />\n//- app/part.tsx\nexport default () => <input data-testid='search' />;"),
                &steps,
            ),
            screens,
        );
    }
    let after_a_click = "await page.getByRole('checkbox').click();\nawait page.keyboard.press('Control+KeyB');";
    check_probe(PLAYWRIGHT, &at_home(palette, after_a_click), &["cart"]);
    check_probe(PLAYWRIGHT, &at_home(palette, &after_a_click.replace("KeyB", "A")), &[]);
    // A key takes no link, but a link to the same screen does not account for the entry.
    check_probe(
        PLAYWRIGHT,
        &at_home(&format!("{palette}{LINKS}"), "await page.keyboard.press('Control+b');"),
        &["cart"],
    );
    let lands = "await page.keyboard.press('Control+b');\nawait expect(page).toHaveURL('/login');";
    check_probe(PLAYWRIGHT, &at_home(palette, lands), &["login"]);
}

#[test]
fn a_hotkey_may_be_pressed_on_the_page_itself() {
    let palette = "{useCommands([{ name: 'Open the basket', run: '/cart' }])}";
    check_probe(PLAYWRIGHT, &at_home(palette, "await page.locator('body').press('Control+b');"), &["cart"]);
    check_probe(PLAYWRIGHT, &at_home(palette, "await page.locator('body').press('Escape');"), &[]);
    for (keys, screens) in [("b", &["cart"][..]), ("{ctrl}b", &["cart"]), ("{ctrl+b}", &["cart"]), ("{esc}", &[])] {
        check_probe(CYPRESS, &at_home(palette, &format!("cy.get('body').type('{keys}');")), screens);
    }
    for step in ["cy.get('body').type('gb{esc}');", "cy.realPress(['Control', 'b']);", "cy.press('Slash');"] {
        check_probe(CYPRESS, &at_home(palette, step), &["cart"]);
    }
    check_probe(CYPRESS, &at_home(palette, "cy.focused().type('green tea');"), &[]);
}

#[test]
fn the_shell_hears_a_hotkey_of_any_kind() {
    for steps in [
        "await page.keyboard.press('Meta+b');",
        "await page.keyboard.press('F2');",
        "await page.keyboard.type('gb');",
        "await page.keyboard.down('Shift');\nawait page.keyboard.down('b');",
        "await page.fill('#query', 'tea');\nawait page.keyboard.press('ControlOrMeta+b');",
        "await page.locator('#query').press('Alt+b');",
    ] {
        check_probe(PLAYWRIGHT, &in_the_shell(steps), &["cart"]);
    }
    check_probe(CYPRESS, &in_the_shell("cy.get('#query').type('{ctrl}b');"), &["cart"]);
}

#[test]
fn text_and_editing_are_no_hotkeys() {
    for steps in [
        "await page.keyboard.type('green tea');",
        "await page.fill('#query', 'tea');\nawait page.keyboard.type('s');",
        "await page.fill('#query', 'tea');\nawait page.keyboard.press('Shift+b');",
        "await page.locator('#query').press('Control+KeyA');",
        "await page.fill('#query', 'tea');\nawait page.keyboard.press('Enter');",
    ] {
        check_probe(PLAYWRIGHT, &in_the_shell(steps), &[]);
    }
    check_probe(CYPRESS, &in_the_shell("cy.get('#query').type('b').type('{ctrl}a');"), &[]);
}

#[test]
fn enter_takes_the_entry_of_a_palette_that_was_typed_into() {
    // That the field is found shows that the hotkey led nowhere.
    let opened = "await page.keyboard.press('Meta+k');\nawait page.fill('#query', 'basket');";
    check_probe(PLAYWRIGHT, &in_the_shell(opened), &[]);
    for steps in [
        &format!("{opened}\nawait page.keyboard.press('Enter');"),
        &format!("{opened}\nawait page.keyboard.type('\\n');"),
        "await page.getByPlaceholder('Type a command').press('Enter');",
    ] {
        check_probe(PLAYWRIGHT, &in_the_shell(steps), &["cart"]);
    }
    let typed = "cy.get('body').type('{meta}k');\ncy.get('#query').type('basket{enter}');";
    check_probe(CYPRESS, &in_the_shell(typed), &["cart"]);
}
