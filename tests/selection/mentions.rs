//! To hold an endpoint's path, or to read a version, is not yet to depend on it.

use super::fixture::Change::{Edit, File};
use super::fixture::{GLOBAL, NEXT, NOTHING, PLAYWRIGHT, answer, app, check};
use crate::support::teashop::assert_holds;

const ORDERS: &str = "app/api/orders/route.ts";
const API: &str = "
//- app/api/orders/route.ts
export const GET = () => Response.json([]);
//- app/cart/page.tsx
export default () => <button onClick={() => fetch('/api/orders')} />;
//- lib/limits.ts
import { limited } from './paths';
export const limits = makeLimits(limited);
export const allow = (request) => limits.take(request);
//- lib/paths.ts
export const limited = [{ at: '/api/orders', each: 10 }];
//- instrumentation.ts
import { start } from './lib/start';
export const register = () => start();
//- lib/start.ts
import { allow } from './limits';
export const start = () => hook(allow);";

#[test]
fn a_path_that_nothing_near_requests_does_not_pull_its_endpoint_into_the_shell() {
    check(&[PLAYWRIGHT, NEXT, API], &[(File(ORDERS), "cart")]);
    let unknowns = answer(&app(&[PLAYWRIGHT, NEXT, API]), File(ORDERS))["review"]["unknowns"].to_string();
    assert_holds(&unknowns, &["lib/paths.ts:1 holds the path of", "e2e/account.spec.ts"]);
}

#[test]
fn a_path_that_is_requested_or_handed_to_a_library_in_the_shell_does() {
    let requested = API.replace("makeLimits(limited)", "fetch(limited[0].at)");
    let handed = "//- app/layout.tsx
import { limited } from '@/lib/paths';
export default ({ children }) => <Live feeds={limited}>{children}</Live>;";
    check(&[PLAYWRIGHT, NEXT, &requested], &[(File(ORDERS), GLOBAL)]);
    check(&[PLAYWRIGHT, NEXT, API, handed], &[(File(ORDERS), GLOBAL)]);
}

#[test]
fn a_mock_of_a_url_is_no_request_for_it() {
    let start = |library: &str| {
        let handler = "http.get(`${process.env.STORE}/api/orders`, (info) => answer(info))";
        format!("//- lib/start.ts\nimport {{ http }} from '{library}';\nexport const start = () => listen({handler});")
    };
    check(&[PLAYWRIGHT, NEXT, API, &start("msw")], &[(File(ORDERS), "cart")]);
    check(&[PLAYWRIGHT, NEXT, API, &start("a-client")], &[(File(ORDERS), GLOBAL)]);
}

#[test]
fn a_version_counts_where_it_is_shown() {
    let release = Edit("package.json", "1.0.0", "1.1.0");
    let sent = "//- lib/agent.ts
import manifest from '../package.json';
export const agent = `shop/${manifest.version}`;
//- middleware.ts
import { agent } from './lib/agent';
export const middleware = (request) => request.headers.set('via', agent);";
    let shown = "//- app/layout.tsx
import { agent } from '@/lib/agent';
export default ({ children }) => <body>{children}<footer>Version {agent}</footer></body>;";
    check(&[PLAYWRIGHT, NEXT, sent], &[(release, NOTHING)]);
    check(&[PLAYWRIGHT, NEXT, sent, shown], &[(release, NOTHING)]);
    check(&[PLAYWRIGHT, NEXT, sent, &shown.replace("layout.tsx", "error.tsx")], &[(release, NOTHING)]);
    check(&[PLAYWRIGHT, NEXT, &sent.replace("manifest.version", "pick(manifest)"), shown], &[(release, NOTHING)]);
    let onlookers = "//+ picture /cart\nawait expect(page).toHaveScreenshot();
//+ exact /cart\nawait page.evaluate(() => localStorage.setItem('seen', 'v1.0.0'));
//+ footer /cart\nawait expect(page.getByTestId('release')).toContainText(/1\\.0/);";
    check(
        &[PLAYWRIGHT, NEXT, sent, "//+ picture /cart\nawait expect(page).toHaveScreenshot();"],
        &[(release, NOTHING)],
    );
    let named = shown.replace("<footer", "<footer data-testid='release'");
    check(&[PLAYWRIGHT, NEXT, sent, &named, onlookers], &[(release, "exact footer picture")]);
    let described = Edit("package.json", "\"name\": \"shop", "\"name\": \"teas");
    check(&[PLAYWRIGHT, NEXT, &sent.replace("manifest.version", "manifest.name"), shown], &[(described, GLOBAL)]);
}

#[test]
fn a_version_in_the_shell_still_counts_for_its_other_users_and_for_what_holds_the_old_one() {
    let release = Edit("package.json", "1.0.0", "1.1.0");
    let shown = "//- lib/version.ts\nimport own from '../package.json';\nexport const VERSION = own.version;
//- app/layout.tsx
import { VERSION } from '@/lib/version';\nexport default ({ children }) => <body>{children}<b>{VERSION}</b></body>;";
    let notes = "//- app/cart/page.tsx\nimport { VERSION } from '@/lib/version';\nexport default () => <p>{notes[VERSION]}</p>;";
    check(&[PLAYWRIGHT, NEXT, shown, notes], &[(release, "cart")]);
    for (step, expected) in [
        ("localStorage.setItem('seen-1.0.0', 'yes');", "probe"),
        (r"await expect(page.locator('b')).toHaveText(/1\.0\.0/);", "probe"),
        ("await expect(page).toHaveScreenshot();", "probe"),
        ("await connect('11.0.0.1');", NOTHING),
        ("await connect('10.1.0.0');", NOTHING),
    ] {
        check(&[PLAYWRIGHT, NEXT, shown, &format!("//+ probe /cart\n{step}")], &[(release, expected)]);
    }
    let partly = "//+ probe /cart\nawait expect(page.locator('b')).toContainText('1.0');";
    let patch = Edit("package.json", "1.0.0", "1.0.1");
    check(&[PLAYWRIGHT, NEXT, shown, partly], &[(release, "probe"), (patch, NOTHING)]);
    let seeded = PLAYWRIGHT.replace("use: {", "use: { storageState: stored('seen', '1.0.0'),");
    check(&[&seeded, NEXT, shown], &[(release, GLOBAL)]);
}

#[test]
fn a_version_is_followed_by_each_way_into_the_shell() {
    const VARIABLE: &str = "process.env.npm_package_version";
    const ON_DISK: &str = "JSON.parse(fs.readFileSync(path.join(process.cwd(), 'package.json')))";
    let release = Edit("package.json", "1.0.0", "1.1.0");
    let onlookers = "//+ picture /cart\nawait expect(page).toHaveScreenshot();
//+ exact /cart\nawait page.evaluate(() => localStorage.setItem('seen', 'v1.0.0'));
//+ footer /cart\nawait expect(page.getByTestId('release')).toContainText(/^v1/);";
    let footer = |imports: &str, number: &str| {
        format!(
            "//- app/layout.tsx\nimport {{ Footer }} from '@/lib/Footer';
export default ({{ children }}) => <body>{{children}}<Footer /></body>;
//- lib/Footer.tsx\n{imports}\nexport const Footer = () => <footer data-testid='release'>{{{number}}}</footer>;"
        )
    };
    let layout = "//- app/layout.tsx\nimport own from '../package.json';
export default ({ children }) => <body>{children}<b data-testid='release'>{own.name} {own.version}</b></body>;";
    let endpoint = "//- app/api/version/route.ts\nimport own from '../../../package.json';
export const GET = () => Response.json(own.version);";
    let hook = "//- lib/config.ts\nimport own from '../package.json';\nconst NAME = 'Shop';
export const config = { name: NAME, version: own.version };
//- lib/hooks.ts\nimport { config } from './config';\nexport const useVersion = () => config.version;";
    let build = "//- next.config.js\nmodule.exports = { env: { RELEASE: require('./package.json').version } };";
    for (way, shown, expected) in [
        (layout, String::new(), "exact footer picture"),
        (endpoint, footer("", "use(fetch('/api/version'))"), "exact footer picture"),
        (hook, footer("import { useVersion } from './hooks';", "useVersion()"), "exact footer picture"),
        (build, footer("", "process.env.RELEASE"), "exact picture"),
        (&build.replace("require('./package.json').version", VARIABLE), footer("", ""), "exact picture"),
        (&build.replace("require('./package.json')", ON_DISK), footer("", ""), "exact picture"),
        ("//- .env\nNEXT_PUBLIC_RELEASE=$npm_package_version", footer("", ""), "exact picture"),
        ("", footer("", VARIABLE), "exact footer picture"),
        ("", footer("", &format!("{ON_DISK}.version")), "exact footer picture"),
        ("", footer("", &format!("{ON_DISK}.name")), "exact"),
    ] {
        check(&[PLAYWRIGHT, NEXT, onlookers, way, &shown], &[(release, expected)]);
    }
    check(&[PLAYWRIGHT, NEXT, layout], &[(Edit("package.json", "\"name\": \"shop", "\"name\": \"teas"), GLOBAL)]);
}

#[test]
fn a_base_url_is_no_visit_to_the_home_page() {
    let probe = |step: &str| format!("//+ probe /cart\nconst origin = 'http://localhost:3000';\nlog(origin);\n{step}");
    check(&[PLAYWRIGHT, NEXT, &probe("")], &[(File("app/page.tsx"), "home")]);
    check(&[PLAYWRIGHT, NEXT, &probe("await page.goto(origin);")], &[(File("app/page.tsx"), "home probe")]);
}

#[test]
fn a_request_for_another_url_nearby_does_not_either() {
    let beside = API.replace("limits.take(request)", "limits.take(request, fetch('https://limits.example/take'))");
    let built = API.replace("limits.take(request)", "fetch(`${limits.at}/left`)");
    check(&[PLAYWRIGHT, NEXT, &beside], &[(File(ORDERS), "cart")]);
    check(&[PLAYWRIGHT, NEXT, &built], &[(File(ORDERS), GLOBAL)]);
}

#[test]
fn a_url_that_is_added_to_keeps_its_start() {
    let app = "//- app/api/orders/[id]/route.ts
export const GET = () => Response.json({});
//- app/api/teas/[id]/route.ts
export const GET = () => Response.json({});
//- app/cart/page.tsx
export default ({ id }) => { let url = '/api/orders'; url = `${url}/${id}`; return fetch(url); };
//- app/login/page.tsx
export default () => fetch('/api/teas/1');";
    let rows = [(File("app/api/orders/[id]/route.ts"), "cart"), (File("app/api/teas/[id]/route.ts"), "login")];
    check(&[PLAYWRIGHT, NEXT, app], &rows);
}

#[test]
fn a_file_of_the_machine_is_no_url() {
    let profile = "//- app/[user]/page.tsx\nexport default () => <h1 />;\n//+ profile /ada";
    let probe = |path: &str| format!("//+ probe /cart\nlook('{path}');");
    check(&[PLAYWRIGHT, NEXT, profile, &probe("/.dockerenv")], &[(File("app/[user]/page.tsx"), "profile")]);
    check(&[PLAYWRIGHT, NEXT, profile, &probe("/grace")], &[(File("app/[user]/page.tsx"), "probe profile")]);
}
