//! Code may send a visitor on with no click.

use super::fixture::Change::{Edit, File};
use super::fixture::{NEXT, PLAYWRIGHT, check, check_probe, package};

const STAYS: &str = "await page.getByText('Fine teas since 1901').waitFor();";

#[test]
fn the_shell_may_send_any_visitor_on_unless_the_next_steps_show_otherwise() {
    let gate = "//- app/layout.tsx
import { Gate } from './gate';
export default ({ children }) => <Gate>{children}</Gate>;
//- app/gate.tsx
export const Gate = ({ children }) => { const r = useRouter(); useEffect(() => { r.replace('/login'); }); return children; };
//+ account /account\nawait page.getByTestId('account-name').waitFor();
//+ cart /cart\nawait page.getByTestId('cart-lines').waitFor();";
    let home = format!("//+ home /\n{STAYS}");
    check_probe(PLAYWRIGHT, &format!("{gate}\n{home}\n//+ probe /"), &["login"]);
    check_probe(PLAYWRIGHT, &format!("{gate}\n{home}\n//+ probe /\n{STAYS}"), &[]);
}

#[test]
fn a_navigation_is_made_on_load_by_a_body_or_by_what_a_hook_calls() {
    let page = |code: &str| {
        format!("//- app/tea/page.tsx\nexport const Title = () => <h1>Oolong</h1>;\n{code}\n//+ probe /tea")
    };
    let on_load = [
        "export default ({ user }) => { if (!user) router.replace('/login'); return <p />; };",
        "export default () => { const check = () => router.push('/login'); useEffect(check); return <p />; };",
        "const check = () => router.push('/login');\nexport default () => { useEffect(() => { check(); }); return <p />; };",
        "export default () => { useSWR('me', load, { onError: () => router.push('/login') }); return <p />; };",
        "api.interceptors.response.use(null, () => { location.href = '/login'; });\nexport default () => <p />;",
        "export default class { componentDidMount() { this.check(); } check() { Router.push('/login'); } }",
    ];
    on_load.iter().for_each(|code| check_probe(PLAYWRIGHT, &page(code), &["login"]));
    let on_a_click = [
        "export default () => <button onClick={() => router.push('/login')} />;",
        "export default () => { const leave = () => router.push('/login'); return <button onClick={leave} />; };",
    ];
    on_a_click.iter().for_each(|code| check_probe(PLAYWRIGHT, &page(code), &[]));
}

#[test]
fn a_components_script_runs_on_load_and_its_template_does_not() {
    let rows = [
        (
            "<script setup>if (!user) await navigateTo('/login')</script><template><h1>Oolong</h1></template>",
            "login tea",
        ),
        (
            "<script setup>watch(user, () => navigateTo('/login'), { immediate: true })</script><template><h1>Oolong</h1></template>",
            "login tea",
        ),
        (
            "<script>export default { created() { this.check() }, methods: { check() { navigateTo('/login') } } }</script><template><h1>Oolong</h1></template>",
            "login tea",
        ),
        ("<script setup>watch(user, () => navigateTo('/login'))</script><template><h1>Oolong</h1></template>", "login"),
        ("<template><h1>Oolong</h1><button @click=\"navigateTo('/login')\" /></template>", "login"),
    ];
    for (tea, specs) in rows {
        let pages = format!(
            "//- pages/login.vue\n<template><p /></template>\n//- pages/tea.vue\n{tea}\n//+ login /login\n//+ tea /tea"
        );
        check(&[PLAYWRIGHT, &package(&["nuxt"]), &pages], &[(File("pages/login.vue"), specs)]);
    }
}

#[test]
fn a_library_sends_visitors_to_the_page_that_it_is_given() {
    let middleware = "//- middleware.ts
export default withAuth({ pages: { signIn: '/login' } });
export const config = { matcher: ['/tea'] };
//- app/tea/page.tsx\nexport default () => <p />;
//+ probe /tea";
    check_probe(PLAYWRIGHT, middleware, &["login"]);
}

#[test]
fn a_routers_guard_may_return_where_to_go() {
    let app = |own: &str, global: &str| {
        format!(
            "//- src/main.js
import Login from './Login.vue';
import Tea from './Tea.vue';
const routes = [{{ path: '/login', name: 'login', component: Login }}, {{ path: '/tea', component: Tea, {own} }}];
const router = createRouter({{ routes }});
{global}
createApp({{}}).use(router).mount('#app');
//- src/Login.vue\n<template><p /></template>
//- src/Tea.vue\n<template><b /></template>
//+ login /login
//+ tea /tea"
        )
    };
    let rows = [
        (app("", ""), "login"),
        (app("beforeEnter: () => '/login'", ""), "login tea"),
        (app("", "router.beforeEach(() => { if (isGuest()) return { name: 'login' }; });"), "login tea"),
    ];
    for (app, specs) in rows {
        check(&[PLAYWRIGHT, &package(&["vue", "vue-router"]), &app], &[(File("src/Login.vue"), specs)]);
    }
}

#[test]
fn an_expected_url_that_is_open_or_under_a_condition_rules_little_out() {
    let visit = "//- app/cart/[line]/page.tsx\nexport default () => <p />;\n//+ line /cart/1\n//+ probe\nawait page.goto(process.env.TARGET);";
    let open = format!("{visit}\nawait expect(page).toHaveURL(/\\/cart/);");
    check(&[PLAYWRIGHT, NEXT, &open], &[(File("app/cart/[line]/page.tsx"), "line probe")]);
    let conditional = format!("{visit}\nif (process.env.GUEST) expect(page.url()).toBe('/login');");
    check(&[PLAYWRIGHT, NEXT, &conditional], &[(File("app/account/page.tsx"), "account probe")]);
}

#[test]
fn a_redirect_may_lead_to_an_entry_of_a_menu() {
    let app = "//- app/entries.tsx\nexport const entries = [{ to: '/cart', label: 'Basket', icon: <b>1</b> }];
//- app/start/page.tsx
import { entries } from '../entries';
export default () => redirect({ to: entries[0].to });
//+ probe /start";
    check_probe(PLAYWRIGHT, app, &["cart"]);
}

#[test]
fn a_page_that_only_redirects_leads_on_whoever_sent_the_visitor_there() {
    let app = "//- app/start/page.tsx\nimport Go from '../go';\nexport default () => <Go />;
//- app/go.tsx\nexport default () => { useEffect(() => { router.push('/shop'); }, []); return null; };
//- app/shop/page.tsx\nexport default () => redirect('/cart');
//+ probe /start";
    check_probe(PLAYWRIGHT, app, &["cart"]);
}

#[test]
fn a_sure_redirect_counts_after_a_possible_one_to_the_same_screen() {
    let app =
        "//- app/page.tsx\nexport default ({ old }) => { if (old) redirect('/shop/teas'); return <h1>Welcome</h1>; };
//- app/shop/page.tsx\nexport default () => redirect('/shop/teas');
//- app/shop/teas/page.tsx\nexport default ({ full }) => { if (full) redirect('/cart'); return <h1>Teas</h1>; };
//+ probe /\nawait page.goto('/shop');";
    check_probe(PLAYWRIGHT, app, &["cart"]);
}

#[test]
fn a_section_that_redirects_to_a_computed_target_may_open_any_of_its_pages() {
    let app = "//- src/routes.tsx
import { createBrowserRouter } from 'react-router';
import { Index, Spans, Team } from './pages';
export default createBrowserRouter([
  { path: '/team', element: <Team /> },
  { path: '/projects/:id', children: [{ index: true, element: <Index /> }, { path: 'spans', element: <Spans /> }] },
]);
//- src/pages.tsx
export const Index = () => <Navigate to={{ pathname: usePreferences().tab }} />;
export const Spans = () => <canvas width='1' />;
export const Team = () => <canvas height='1' />;
//+ spans /projects/1/spans
//+ team /team
//+ project /projects/1";
    check(
        &[PLAYWRIGHT, &package(&["react-router"]), app],
        &[(Edit("src/pages.tsx", "width", "top"), "project spans"), (Edit("src/pages.tsx", "height", "top"), "team")],
    );
}

#[test]
fn middleware_that_looks_nothing_up_may_rewrite_any_visit_to_a_records_page() {
    for target in ["`/shops/${request.headers.get('host')}`", "'/shops/first'"] {
        let app = format!(
            "//- middleware.ts
export const config = {{ matcher: '/cart' }};
export const middleware = (request) => NextResponse.rewrite(new URL({target}, request.url));
//- app/shops/[name]/page.tsx\nexport default () => <p />;"
        );
        check(&[PLAYWRIGHT, NEXT, &app], &[(File("app/shops/[name]/page.tsx"), "cart")]);
    }
}

#[test]
fn clerk_sends_a_visitor_to_the_page_for_signing_in() {
    let guard = "//- middleware.ts
import { clerkMiddleware } from '@clerk/nextjs/server';
export const config = { matcher: '/account' };
export default clerkMiddleware(async (auth) => { await auth.protect(); });";
    check(&[PLAYWRIGHT, NEXT, guard], &[(File("app/login/page.tsx"), "account login")]);
    check(&[PLAYWRIGHT, NEXT, &guard.replace("await auth.protect();", "")], &[(File("app/login/page.tsx"), "login")]);
}
