//! A model that is updated edit by edit answers as one that is built afresh.

use super::fixture::Change::{File, Write};
use super::fixture::{self, NEXT, PLAYWRIGHT, check_on_disk, files, package, verdict};
use super::memory::Revision;
use super::wander::wander;
use crate::support::Repo;

const PARTS: usize = 8;
const SCREENS: usize = 3;

#[derive(Default, Clone)]
struct Part {
    children: Vec<usize>,
    id: usize,
    link: Option<usize>,
    helpers: usize,
}

impl Part {
    fn source(&self, number: usize) -> String {
        let imports: String =
            self.children.iter().map(|child| format!("import {{ P{child} }} from './P{child}';\n")).collect();
        let children: String = self.children.iter().map(|child| format!("<P{child} />")).collect();
        let link = self.link.map_or(String::new(), |screen| format!("<a href='/s{screen}'>Go on</a>"));
        let helpers: String =
            (0..self.helpers).map(|helper| format!("export const helper{helper} = {helper};\n")).collect();
        format!(
            "{imports}export const P{number} = () => <p data-testid='id-{}'>{children}{link}</p>;\n{helpers}",
            self.id
        )
    }
}

fn app(parts: &[Part]) -> Repo {
    let repo = Repo::new(
        "//- package.json\n{\"dependencies\": {\"next\": \"15\"}}\n//- playwright.config.ts\nexport default { testDir: 'e2e' };",
    );
    for screen in 0..SCREENS {
        repo.write(
            &format!("app/s{screen}/page.tsx"),
            format!("import {{ P{screen} }} from '../../ui/P{screen}';\nexport default () => <P{screen} />;"),
        );
        let steps = format!(
            "await page.goto('/s{screen}'); await page.getByText('Go on').click(); await page.getByTestId('id-{screen}').fill('x');"
        );
        repo.write(
            &format!("e2e/s{screen}.spec.ts"),
            format!("import {{ test }} from '@playwright/test';\ntest('t', async ({{ page }}) => {{ {steps} }});"),
        );
    }
    parts.iter().enumerate().for_each(|(number, part)| repo.write(&format!("ui/P{number}.tsx"), part.source(number)));
    repo.commit("Add the app");
    repo
}

#[test]
fn seeded_edits_give_the_whole_map_that_a_fresh_process_does() {
    let mut random = fastrand::Rng::with_seed(0);
    let mut parts: Vec<_> = (0..PARTS).map(|number| Part { id: number + SCREENS, ..Part::default() }).collect();
    let repo = app(&parts);
    for step in 0..25 {
        let number = random.usize(..PARTS - 1);
        let part = &mut parts[number];
        match random.usize(..8) {
            0 => part.children.clear(),
            1 => part.id = random.usize(..PARTS),
            2 => part.link = random.bool().then(|| random.usize(..SCREENS)),
            3 => part.helpers += 1,
            _ => part
                .children
                .extend(Some(random.usize(number + 1..PARTS)).filter(|child| !part.children.contains(child))),
        }
        repo.write(&format!("ui/P{number}.tsx"), part.source(number));
        assert_eq!(repo.json(&["map"]), repo.json(&["map", "--no-daemon"]), "step {step}");
    }
}

#[cfg(unix)]
#[test]
fn imports_are_followed_through_symbolic_links() {
    let repo = app(&vec![Part::default(); PARTS]);
    repo.write("shared/price.ts", "export const price = 1;");
    std::os::unix::fs::symlink("../shared", repo.root.join("ui/folder")).unwrap();
    std::os::unix::fs::symlink("../shared/price.ts", repo.root.join("ui/file.ts")).unwrap();
    repo.write("ui/P0.tsx", "import { price } from './folder/price';\nexport const P0 = () => <p>{price}</p>;");
    repo.write("ui/P1.tsx", "import { price } from './file';\nexport const P1 = () => <p>{price}</p>;");
    let answer = repo.json(&["query", "--files", "shared/price.ts"]);
    assert_eq!(crate::support::column(&answer["impacted"], "spec"), ["e2e/s0.spec.ts", "e2e/s1.spec.ts"]);
    assert_eq!(answer["run_all"], false);
}

const TRANSLATED: &str = r#"
//- locales/en.json
{ "cart": { "pay": "Pay for the basket" }, "bye": "Sign out now" }
//- lib/paths.ts
export const paths = { cart: '/cart', orders: '/api/orders' };
//- lib/Pay.tsx
import { paths } from './paths';
import './pay.css';
export const Pay = () => <button onClick={() => fetch(paths.orders, { method: 'POST' })}>{t('cart.pay')}</button>;
//- lib/pay.css
.pay { color: red; }
//- app/api/orders/route.ts
export const POST = () => Response.json({});
//- app/cart/page.tsx
import { Pay } from '@/lib/Pay';
export default function Cart() { return <a href="/login"><Pay /></a>; }
//- middleware.ts
export const middleware = () => NextResponse.redirect('/login');
//- next.config.js
module.exports = { redirects: () => [{ source: '/basket', destination: '/cart' }] };
//- e2e/steps.ts
import { paths } from '../lib/paths';
export const open = (page) => page.goto(paths.cart);
//- e2e-impact.toml
[[rule]]
sources = ["lib/paths.ts"]
specs = ["e2e/home.spec.ts"]
//+ pay
import { open } from './steps';
await open(page); await page.getByText('Pay for the basket').click();"#;

#[test]
fn whole_revisions_equal_fresh_ones_after_random_changes() {
    let start = Revision::new(files(&[PLAYWRIGHT, NEXT, TRANSLATED]));
    (0..12).for_each(|seed| wander(&start, seed, 20));
}

#[test]
fn the_binary_answers_as_the_library_does() {
    let parts = [PLAYWRIGHT, NEXT, TRANSLATED];
    let rows = [(File("lib/Pay.tsx"), "cart pay"), (Write("app/account/page.tsx", "export default 1;"), "account")];
    fixture::check(&parts, &rows);
    check_on_disk(&parts, &rows);
}

/// Commits all writes but the last, with a query after each, and gives the warm daemon's verdict on the last.
#[track_caller]
fn warm_verdict(parts: &[&str], writes: &[(&str, &str)]) -> String {
    let repo = fixture::app(parts);
    for (path, text) in writes {
        repo.commit("Save");
        repo.json(&["query"]);
        repo.write(path, text);
    }
    let answer = repo.json(&["query"]);
    assert_eq!(answer, repo.json(&["query", "--no-daemon"]));
    verdict(&answer)
}

#[test]
fn a_module_that_is_loaded_for_its_effects_gains_an_import() {
    let app = "
//- lib/setup.ts
console.log(1);
//- lib/flag.ts
window.flag = 1; export const flag = () => 1;
//- app/cart/page.tsx
import '../../lib/setup'; export default () => <p />;
//- app/login/page.tsx
import { flag } from '../../lib/flag'; export default () => <p>{flag()}</p>;";
    let writes = [
        ("lib/setup.ts", "import { flag } from './flag'; console.log(1); export const later = () => flag();"),
        ("lib/flag.ts", "window.flag = 2; export const flag = () => 1;"),
    ];
    assert_eq!(warm_verdict(&[PLAYWRIGHT, NEXT, app], &writes), "cart login");
}

#[test]
fn an_empty_file_becomes_a_route_by_gaining_an_export() {
    let writes = [("pages/pay.tsx", ""), ("pages/pay.tsx", "export default () => <p />;")];
    let app = "//- pages/cart.tsx\nexport default () => <p />;\n//+ cart /cart\n//+ pay /pay";
    assert_eq!(warm_verdict(&[PLAYWRIGHT, &package(&["next"]), app], &writes), "pay");
}
