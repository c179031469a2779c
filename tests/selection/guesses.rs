//! A guess selects a spec. It neither rules another screen out nor shows that one is covered.

use super::fixture::Change::{Edit, File};
use super::fixture::{NEXT, NOTHING, PLAYWRIGHT, UNCOVERED, check, check_probe};

#[test]
fn a_guessed_target_leaves_its_screen_uncovered() {
    let ways = [
        ("<a href={`/teas/${tea.id}`}>{tea.name}</a>", "Sencha", false),
        ("<a href={`/${tea.kind}/${tea.id}`}>{tea.name}</a>", "Sencha", true),
        ("<a href={`/${tea.kind}/${tea.id}`}>Taste it now</a>", "Taste it now", true),
        ("<button onClick={() => router.push('/teas/1')}>Taste it now</button>", "Taste it now", false),
        (
            "<button onClick={() => { track('/teas/1'); router.push(tea.next); }}>Taste it now</button>",
            "Taste it now",
            true,
        ),
    ];
    for (way, clicked, is_a_guess) in ways {
        let app = format!(
            "//- app/page.tsx\nexport default ({{ tea, router }}) => {way};
//- app/teas/[id]/page.tsx\nexport default () => <article />;
//+ probe /\nawait page.getByText('{clicked}').click();"
        );
        let page = File("app/teas/[id]/page.tsx");
        check(&[PLAYWRIGHT, NEXT, &app], &[(page, if is_a_guess { UNCOVERED } else { "probe" })]);
        check(&[PLAYWRIGHT, NEXT, &app, "//+ tea /teas/2"], &[(page, "probe tea")]);
    }
}

#[test]
fn a_helper_may_build_a_target_from_a_word() {
    for (body, step) in [
        ("<a href={url('cart')}>Pay for the tea</a>", "await page.getByText('Pay for the tea').click();"),
        ("redirect(url('cart'))", ""),
    ] {
        let app = format!(
            "//- lib/url.ts\nexport const url = (page) => `/${{page}}`;
//- app/page.tsx\nimport {{ redirect }} from 'next/navigation';\nimport {{ url }} from '@/lib/url';
export default () => {body};
//+ probe /\n{step}
//+ home /login"
        );
        let specs = |screen| [(File("app/cart/page.tsx"), screen), (File("app/account/page.tsx"), "account")];
        check(&[PLAYWRIGHT, NEXT, &app], &specs("cart probe"));
        check(&[PLAYWRIGHT, NEXT, &app.replace("url('cart')", "url('tea')")], &specs("cart"));
    }
}

#[test]
fn what_follows_from_a_guess_is_one_too() {
    let app = "//- app/page.tsx\nexport default ({ tea }) => <a href={`/${tea.kind}/${tea.id}`}>Taste it now</a>;
//- app/teas/[id]/page.tsx\nimport { redirect } from 'next/navigation';\nexport default () => redirect('/sold-out');
//- app/sold-out/page.tsx\nexport default () => <article />;
//+ probe /\nawait page.getByText('Taste it now').click();";
    let page = File("app/sold-out/page.tsx");
    check(&[PLAYWRIGHT, NEXT, app], &[(page, UNCOVERED)]);
    check(&[PLAYWRIGHT, NEXT, &app.replace("${tea.kind}", "teas")], &[(page, "probe")]);
}

#[test]
fn a_link_with_other_wording_rules_no_screen_out_for_a_click_on_data() {
    let app = |step: &str| {
        format!(
            "//- app/page.tsx\nexport default () => <main><a href='/account'>Your details</a><Wizard /></main>;
//- app/account/page.tsx\nexport default () => <h2>Your tea plan</h2>;
//- app/cart/page.tsx\nexport default () => <h2>Your tea plan</h2>;
//+ probe /\nawait page.getByText('{step}').click();\nawait expect(page.getByText('Your tea plan')).toBeVisible();"
        )
    };
    check_probe(PLAYWRIGHT, &app("Weekly sencha"), &["account", "cart"]);
    check_probe(PLAYWRIGHT, &app("Your details"), &["account"]);
}

#[test]
fn a_guessed_screen_does_not_account_for_a_text_that_another_has_too() {
    let app = "//- app/page.tsx\nexport default ({ tea }) => <a href={`/${tea.kind}/${tea.id}`}>Taste it now</a>;
//- app/teas/[id]/page.tsx\nexport default () => <h2>Your tea plan</h2>;
//- app/cart/page.tsx\nexport default () => <h2>Your tea plan</h2>;
//+ probe /\nawait page.getByText('Taste it now').click();\nawait expect(page.getByText('Your tea plan')).toBeVisible();";
    check_probe(PLAYWRIGHT, app, &["cart"]);
    check_probe(PLAYWRIGHT, &app.replace("${tea.kind}", "teas"), &[]);
}

#[test]
fn rewording_what_no_spec_sees_needs_no_spec() {
    let app = r#"//- locales/en.json
{ "hooks": { "added": "Webhook added for {shop} just now", "help": "/help/hooks", "day": "d MMMM yyyy" } }
//- app/hooks/page.tsx
export default () => <a href={t('hooks.help')}>{t('hooks.added')} {t('hooks.day')}</a>;"#;
    let edit = |old, new| Edit("locales/en.json", old, new);
    let reworded = edit("Webhook added", "Hook saved");
    check(
        &[PLAYWRIGHT, NEXT, app],
        &[
            (reworded, NOTHING),
            (edit("{shop}", "{store}"), UNCOVERED),
            (edit("/help/", "/docs/"), UNCOVERED),
            (edit("MMMM", "MM"), UNCOVERED),
        ],
    );
    for expectation in [
        "expect(page.getByText('Webhook added for Teas just now')).toBeVisible()",
        "expect(page.getByText('Webhook')).toBeVisible()",
        "expect(page.getByText('1 webhook added for you')).toBeVisible()",
        "expect(page.locator('a')).toHaveAttribute('title', 'Webhook added for Teas')",
        "expect(await page.locator('a').allTextContents()).toContain('added')",
        "expect(page.locator('a')).toMatchAriaSnapshot()",
        "expect(await page.content()).not.toContain('Hook saved')",
        "expect(page).toHaveScreenshot()",
    ] {
        let spec = format!("//+ probe /\nawait {expectation};");
        check(&[PLAYWRIGHT, NEXT, app, &spec], &[(reworded, "probe")]);
    }
}

/// The click leads to either of two screens, of which the page mentions one.
const TWO_PLANS: &str = "//- app/page.tsx\nexport default () => <Wizard>{track('/account')}</Wizard>;
//- app/account/page.tsx\nexport default () => <main><h2>Your tea plan</h2><p>Payment details</p></main>;
//- app/cart/page.tsx\nexport default ({ source }) => <h2 onLoad={() => fetch(source)}>Your tea plan</h2>;
//- app/login/page.tsx\nexport default () => <p>Payment details</p>;
//+ probe /\nawait page.getByText('Weekly sencha').click();\nawait expect(page.getByText('Your tea plan')).toBeVisible();";

#[test]
fn a_screen_that_only_shares_a_text_makes_its_computed_requests() {
    let orders =
        "//- app/api/orders/route.ts\nexport const GET = () => 1;\n//+ orders\nawait request.get('/api/orders');";
    let change = File("app/api/orders/route.ts");
    check(&[PLAYWRIGHT, NEXT, orders, TWO_PLANS], &[(change, "cart orders probe")]);
    check(&[PLAYWRIGHT, NEXT, orders, &TWO_PLANS.replace("fetch(source)", "log(source)")], &[(change, "orders")]);
}

#[test]
fn a_string_does_not_rule_out_a_linked_screen_that_has_the_text_in_its_markup() {
    let app = "//- lib/help.ts\nexport const HELP = { home: 'About us', cart: 'Your tea plan' };
//- app/page.tsx\nimport { HELP } from '@/lib/help';
export default () => <main><h1>{HELP.home}</h1><a href='/cart'>Basket</a></main>;
//- app/cart/page.tsx\nexport default () => <h2>Your tea plan</h2>;
//- app/login/page.tsx\nexport default () => <h2>Your tea plan</h2>;
//+ probe /\nawait expect(page.getByText('Your tea plan')).toBeVisible();";
    check_probe(PLAYWRIGHT, app, &["cart"]);
    check_probe(PLAYWRIGHT, &app.replace("{HELP.home}", "Your tea plan"), &[]);
}

#[test]
fn one_of_two_screens_that_a_text_may_mean_does_not_account_for_a_second_text() {
    let second = "await expect(page.getByText('Payment details')).toBeVisible();";
    check_probe(PLAYWRIGHT, &format!("{TWO_PLANS}\n{second}"), &["account", "cart", "login"]);
    check_probe(PLAYWRIGHT, TWO_PLANS, &["account", "cart"]);
}
