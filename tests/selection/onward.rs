//! Ways on to a screen that specs take without asserting its URL.

use super::fixture::Change::File;
use super::fixture::{CYPRESS, NEXT, PLAYWRIGHT, check, check_probe, package};

const TEA: &str = "//- app/teas/all/[id]/page.tsx\nexport default () => <article />;\n//+ tea /teas/all/1";

#[track_caller]
fn check_tea(app: &str, specs: &str) {
    check(&[PLAYWRIGHT, NEXT, TEA, app], &[(File("app/teas/all/[id]/page.tsx"), specs)]);
}

#[test]
fn a_button_that_is_a_link_goes_where_its_user_says() {
    let app = |name: &str| {
        format!(
            "//- app/view.tsx\nexport const View = ({{ to }}) => <LinkButton to={{to}}>View this tea</LinkButton>;
//- app/page.tsx\nimport {{ View }} from './view';
export default ({{ id }}) => <main><button>Sort by price</button><View key='detail' to='/teas/all/$id' params={{{{ id }}}} /></main>;
//+ probe /\nawait page.getByRole('button', {{ name: '{name}' }}).click();"
        )
    };
    check_tea(&app("View this tea"), "probe tea");
    check_tea(&app("Sort by price"), "tea");
}

#[test]
fn an_expected_start_of_a_path_means_the_screens_below_it() {
    check_tea("//+ probe /\nawait expect(page).toHaveURL(/\\/teas\\/all/);", "probe tea");
    check_tea("//+ probe /\nawait expect(page).toHaveURL('/teas/all');", "tea");
}

#[test]
fn data_may_be_clicked_on_the_tab_that_a_section_redirects_to() {
    let app = |step: &str| {
        format!(
            "//- app/teas/page.tsx\nimport {{ redirect }} from 'next/navigation';
export default ({{ shop }}) => {{ if (shop) redirect('/teas/all'); return <p>No teas are sold here</p>; }};
//- app/teas/all/page.tsx\nexport default ({{ tea }}) => <a href={{`/teas/all/${{tea.id}}`}}>{{tea.name}}</a>;
//+ probe /teas\nawait page.getByRole('link', {{ name: 'Sencha' }}).{step}();"
        )
    };
    check_tea(&app("click"), "probe tea");
    check_tea(&app("hover"), "tea");
}

#[test]
fn a_links_name_may_be_a_mocked_servers_data() {
    let app = "//- mocks/teas.ts\nexport const teas = [{ name: 'Sencha' }];
//- app/layout.tsx\nimport { teas } from '@/mocks/teas';\nexport default ({ children }) => <Mock data={teas}>{children}</Mock>;
//- app/page.tsx\nexport default ({ tea }) => <a href={`/teas/all/${tea.id}`}>{tea.name}</a>;
//+ probe /\nawait page.getByRole('link', { name: 'Sencha' }).click();";
    check_tea(app, "probe tea");
    check_tea(&app.replace("'link'", "'button'"), "tea");
}

#[test]
fn a_page_without_markup_leads_on_though_it_asks_a_helper_first() {
    let app = |ending: &str| {
        format!(
            "//- lib/session.ts\nexport const session = () => load();
//- app/start/page.tsx\nimport {{ redirect }} from 'next/navigation';
export default ({{ user }}) => {{ if (user) redirect('/shop'); return <p>Welcome to the shop</p>; }};
//- app/shop/page.tsx\nimport {{ redirect }} from 'next/navigation';\nimport {{ session }} from '@/lib/session';
export default () => {{ if (session()) redirect('/cart'); {ending} }};
//+ probe /start"
        )
    };
    check_probe(PLAYWRIGHT, &app(""), &["cart"]);
    check_probe(PLAYWRIGHT, &app("return <p>All our teas</p>;"), &[]);
    let tabs = app("").replace("redirect('/cart')", "redirect(session().home)");
    let pages = "//- app/shop/teas/page.tsx\nexport default () => <ul />;\n//+ teas /shop/teas
//- app/shop/pots/page.tsx\nexport default () => <ol />;";
    for (step, specs) in [("", "probe teas"), ("\nawait page.waitForURL('/shop/pots');", "teas")] {
        check(&[PLAYWRIGHT, NEXT, pages, &format!("{tabs}{step}")], &[(File("app/shop/teas/page.tsx"), specs)]);
    }
}

#[test]
fn a_name_stays_known_when_test_code_escapes_or_rewrites_it() {
    for locator in [
        "locator(`[data-testid=\"${CSS.escape('cart-lines')}\"]`)",
        "getByTestId('Cart Lines'.toLowerCase().replace(/\\s+/g, '-'))",
        "getByText(new RegExp(RegExp.escape('Everything in your basket')))",
        "getByText(new RegExp('Everything in your basket'.replace(/[.*+?^${}()|[\\]\\\\]/g, '\\\\$&')))",
    ] {
        check_probe(PLAYWRIGHT, &format!("//+ probe /\nawait expect(page.{locator}).toBeVisible();"), &["cart"]);
    }
}

#[test]
fn an_angular_test_id_may_pass_through_a_pipe() {
    let app = "//- src/main.ts\nimport { routes } from './routes';\nbootstrapApplication(App, provideRouter(routes));
//- src/routes.ts\nimport { Home } from './home';\nimport { Join } from './join';
export const routes = [{ path: '', component: Home }, { path: 'join', component: Join }];
//- src/home.ts\nimport { Component } from '@angular/core';\n@Component({ template: '<p>Fine teas</p>' }) export class Home {}
//- src/join.ts\nimport { Component } from '@angular/core';
@Component({ template: `<input [attr.data-test]=\"'join-name' | inTests\">` }) export class Join {}
//+ join /join
//+ probe /\ncy.get('[data-test=\"join-name\"]').type('Ada');";
    check(&[CYPRESS, &package(&["@angular/core"]), app], &[(File("src/join.ts"), "join probe")]);
}
