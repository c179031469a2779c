//! A shop of three specs, for the tests that edit it, commit to it and compare answers.

use std::collections::BTreeSet;

use serde_json::Value;

use super::{Outcome, Repo, strings};

pub const PAY: &str = "src/components/Pay.tsx";
pub const SEARCH: &str = "src/components/Search.tsx";
pub const CHECKOUT_SPEC: &str = "e2e/checkout.spec.ts";
pub const SEARCH_SPEC: &str = "e2e/search.spec.ts";
pub const SMOKE_SPEC: &str = "e2e/smoke.spec.ts";

pub const SHOP: &str = r#"
//- .gitignore
node_modules/
dist/
//- package.json
{ "dependencies": { "next": "15", "react": "19" }, "devDependencies": { "@playwright/test": "1" } }
//- tsconfig.json
{ "compilerOptions": { "baseUrl": ".", "paths": { "@/*": ["src/components/*"] } } }
//- playwright.config.ts
export default { testDir: 'e2e' };
//- src/app/layout.tsx
export default function Layout({ children }) { return <main>{children}</main>; }
//- src/app/page.tsx
export default function Home() { return <h1>Welcome to the shop</h1>; }
//- src/app/checkout/page.tsx
import { Pay } from '@/Pay';
export default function Checkout() { return <Pay />; }
//- src/app/search/page.tsx
import { Search } from '@/Search';
export default function Results() { return <Search />; }
//- src/components/Pay.tsx
export function Pay() {
  return <button data-testid="pay-now" className="primary">Pay</button>;
}
//- src/components/Search.tsx
export function Search() {
  return <input data-testid="search-box" className="primary" />;
}
//- e2e/checkout.spec.ts
import { test } from '@playwright/test';
test('pays', async ({ page }) => { await page.goto('/checkout'); await page.getByTestId('pay-now').click(); });
//- e2e/search.spec.ts
import { test } from '@playwright/test';
test('finds', async ({ page }) => { await page.goto('/search'); await page.getByTestId('search-box').fill('tea'); });
//- e2e/smoke.spec.ts
import { test } from '@playwright/test';
test('opens', async ({ page }) => { await page.goto('/'); });
"#;

impl Repo {
    /// The shop, on a branch of `main` that has changed nothing yet.
    pub fn shop() -> Self {
        let repo = Self::new(SHOP);
        repo.git(&["checkout", "-qb", "work"]);
        repo
    }

    /// Changes what a component renders, and keeps its size.
    pub fn restyle(&self, path: &str) {
        self.edit(path, "primary", "warning");
    }

    /// Asserts the right answer for a branch that has changed only the pay button.
    #[track_caller]
    pub fn assert_selects_checkout(&self) {
        let answer = self.json(&["query"]);
        assert_eq!(changes(&answer), [format!("modified {PAY}")]);
        assert_eq!(strings(&answer["run"]), [CHECKOUT_SPEC, SMOKE_SPEC]);
    }

    /// The daemon's answer, checked against a fresh process's, and its changed files against git's.
    #[track_caller]
    pub fn fresh_answer(&self) -> Value {
        let answer = self.json(&["query"]);
        assert_eq!(answer, self.json(&["query", "--no-daemon"]));
        let changed = answer["scope"]["changed"].as_array().unwrap();
        let ours: BTreeSet<_> =
            changed.iter().flat_map(|file| [&file["path"], &file["old_path"]]).filter_map(Value::as_str).collect();
        let merge_base = answer["scope"]["merge_base"].as_str().unwrap();
        let differing = self.git(&["diff", "--name-only", "--no-renames", "-z", merge_base]);
        let untracked = self.git(&["ls-files", "--others", "--exclude-standard", "-z"]);
        let is_as_at_base = |path: &&str| {
            let at_base = Outcome::of(self.command("git").args(["rev-parse", &format!("{merge_base}:{path}")]));
            at_base.stdout == Outcome::of(self.command("git").args(["hash-object", path])).stdout
        };
        // Git lists a file that has left its index both as deleted and as untracked, even if it is unchanged.
        let (differing, untracked): (BTreeSet<_>, BTreeSet<_>) =
            (differing.split_terminator('\0').collect(), untracked.split_terminator('\0').collect());
        let mut gits = &differing | &untracked;
        gits.retain(|path| !(differing.contains(path) && untracked.contains(path) && is_as_at_base(path)));
        assert_eq!(ours, gits);
        answer
    }
}

/// Each changed file of an answer, as `status path`.
pub fn changes(answer: &Value) -> Vec<String> {
    let line = |file: &Value| format!("{} {}", file["status"].as_str().unwrap(), file["path"].as_str().unwrap());
    answer["scope"]["changed"].as_array().unwrap().iter().map(line).collect()
}
