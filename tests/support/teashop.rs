//! A tea shop, for the tests of what is done with a trace: five specs, and one screen that none of them visits.

use serde_json::Value;

use super::{Outcome, Repo, column};

pub const CART: &str = "e2e/cart.spec.ts";
pub const CHECKOUT: &str = "e2e/checkout.spec.ts";
pub const LOGIN: &str = "e2e/login.spec.ts";
pub const SEARCH: &str = "e2e/search.spec.ts";
pub const SMOKE: &str = "e2e/smoke.spec.ts";
pub const ALL: [&str; 5] = [CART, CHECKOUT, LOGIN, SEARCH, SMOKE];

pub const SHOP: &str = r#"
//- package.json
{ "dependencies": { "next": "15", "react": "19" }, "devDependencies": { "@playwright/test": "1" } }
//- playwright.config.ts
export default { testDir: 'e2e', webServer: { command: 'next dev' } };
//- README.md
A shop.
//- app/layout.tsx
export default function Layout({ children }) {
  return <html><body>{children}</body></html>;
}
//- app/page.tsx
export default function Home() {
  return <h1>Fine teas</h1>;
}
//- app/cart/page.tsx
import { Price } from '../../parts/Price';
export default function Cart() {
  return <ul data-testid="cart-lines"><Price cents={300} /></ul>;
}
//- app/checkout/page.tsx
import { Pay } from '../../parts/Pay';
import { Price } from '../../parts/Price';
import { isRedeemable } from '../../parts/voucher';
export default function Checkout() {
  return <form><Price cents={isRedeemable('TEA') ? 200 : 300} /><Pay /></form>;
}
//- app/login/page.tsx
export default function Login() {
  return <input data-testid="password" />;
}
//- app/search/page.tsx
export default function Search() {
  return <input data-testid="search-box" />;
}
//- app/admin/page.tsx
export default function Admin() {
  return <h1>Stock levels</h1>;
}
//- parts/Pay.tsx
export function Pay() {
  return <button data-testid="pay-now">Pay</button>;
}
//- parts/Price.tsx
export function Price({ cents }) {
  return <span>{cents / 100}</span>;
}
//- parts/voucher.ts
export const isRedeemable = (voucher) => voucher.length > 2;
//- worker/mail.py
print("sent")
//- e2e/cart.spec.ts
import { test } from '@playwright/test';
test('removes a line from the cart', async ({ page }) => {
  await page.goto('/cart');
  await page.getByTestId('cart-lines').click();
});
//- e2e/checkout.spec.ts
import { test } from '@playwright/test';
test('pays with a promo code', { tag: '@money' }, async ({ page }) => {
  await page.goto('/checkout');
  await page.getByTestId('pay-now').click();
});
//- e2e/login.spec.ts
import { test } from '@playwright/test';
test('rejects a wrong password', async ({ page }) => {
  await page.goto('/login');
  await page.getByTestId('password').fill('x');
});
//- e2e/search.spec.ts
import { test } from '@playwright/test';
test('finds a tea by name', async ({ page }) => {
  await page.goto('/search');
  await page.getByTestId('search-box').fill('oolong');
});
//- e2e/smoke.spec.ts
import { test } from '@playwright/test';
test('opens', async ({ page }) => {
  await page.goto('/');
});"#;

pub fn shop() -> Repo {
    Repo::new(SHOP)
}

/// The shop, committed with this `e2e-impact.toml`.
pub fn shop_with(config: &str) -> Repo {
    Repo::new(&format!("{SHOP}\n//- e2e-impact.toml\n{config}"))
}

/// The answer for these files, each taken as changed throughout.
pub fn for_files(repo: &Repo, files: &[&str]) -> Value {
    repo.json(&[&["query", "--files"], files].concat())
}

/// Saves `content` outside the repository, and returns its path.
pub fn saved(repo: &Repo, name: &str, content: impl AsRef<[u8]>) -> String {
    let file = repo.home.join(name);
    std::fs::write(&file, content).unwrap();
    file.to_str().unwrap().to_owned()
}

pub fn changed(answer: &Value) -> Vec<&str> {
    column(&answer["scope"]["changed"], "path")
}

pub fn impacted(answer: &Value) -> Vec<&str> {
    column(&answer["impacted"], "spec")
}

/// `text` as Windows PowerShell saves it.
pub fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{}", text.replace('\n', "\r\n")).encode_utf16().flat_map(u16::to_le_bytes).collect()
}

#[track_caller]
pub fn assert_refused(outcome: &Outcome, words: &[&str]) {
    assert_eq!((outcome.code, outcome.stdout.as_str()), (2, ""), "{outcome:?}");
    assert_holds(&outcome.stderr, words);
}

#[track_caller]
pub fn assert_holds(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no {part:?} in:\n{text}");
    }
}
