use e2e_impactd_proto::debug::FindingKind::{self, *};

use super::faults;
use crate::syntax::Source;

fn kinds(spec: &str, line: Option<u32>) -> Vec<FindingKind> {
    faults(&Source::parse("a.spec.ts", spec.as_bytes()).unwrap(), line, &[]).iter().map(|fault| fault.kind).collect()
}

/// Each row is the body of a test, after it has opened a page.
fn check(expected: &[FindingKind], rows: &str) {
    for row in rows.lines().map(str::trim).filter(|row| !row.is_empty()) {
        let spec =
            format!("test('t', async ({{ page }}) => {{\nawait page.goto('/')\n{}\n}})", row.replace("; ", ";\n"));
        assert_eq!(kinds(&spec, None), expected, "{row}");
    }
}

#[test]
fn sound_tests_raise_nothing() {
    check(
        &[],
        "
        await page.getByText('a').click(); await expect(page.getByText('b')).toBeVisible()
        expect(await page.title()).toBe('a')
        expect(response.ok()).toBeTruthy()
        await expect(page.title()).resolves.toBe('a')
        await Promise.all([page.waitForResponse('a'), page.getByText('a').click()])
        const saved = page.waitForResponse('a'); await page.getByText('a').click(); await saved
        return page.getByText('a').click()
        void page.getByText('a').click()
        page.getByText('a').click().catch(() => {})
        page.on('dialog', (dialog) => { dialog.accept() })
        page.setDefaultTimeout(1000)
        await page.evaluate(() => { document.querySelector('a').click() })
        seen.clear()
        expect(user).toBeDefined(); expect(user.name).toBe('Ann')
        await page.route('**/a', (route) => { route.fulfill({}) }); await page.getByText('a').click()
        await page.route('**/a', handle); await checkout.pay()
        if (done) return; expect(a).toBe(1)
        ",
    );
}

#[test]
fn a_promise_that_nothing_waits_for() {
    check(
        &[MissingAwait],
        "
        page.getByText('a').click()
        const pay = page.getByText('a'); pay.click()
        checkout.payButton.click()
        page.keyboard.press('Enter')
        page.waitForURL('/a')
        expect(page.getByText('a')).not.toBeVisible()
        expect.poll(() => count()).toBe(1)
        expect(page.locator('a').textContent()).toBe('a')
        const text = page.locator('a').textContent(); expect(text).toBe('a')
        if (page.getByText('a').isVisible()) await close()
        async function pay() { await go() }; pay()
        rows.forEach(async (row) => { await row.click() })
        test.step('a', async () => { await go() })
        ",
    );
}

#[test]
fn a_mock_or_wait_that_comes_too_late() {
    check(
        &[MockTooLate],
        "
        await page.route('**/a', (route) => route.abort()); await expect(page.getByText('a')).toBeVisible()
        await page.getByText('a').click(); await page.waitForResponse('**/a')
        ",
    );
    assert_eq!(
        kinds("test('t', async ({ page }) => { await page.route('**/a', handle) })", None),
        [MockNeverTriggered]
    );
}

#[test]
fn an_action_that_never_happens() {
    check(
        &[ActionNeverInvoked],
        "
        await page.getByText('a').click
        await page.getByRole('button')
        const pay = async () => { await page.getByText('a').click() }; expect(a).toBe(1)
        ",
    );
    let blank = |module| {
        format!(
            "import {{ test }} from '{module}'\ntest('t', async ({{ page }}) => {{ await expect(page.getByText('a')).toBeVisible() }})"
        )
    };
    assert_eq!(kinds(&blank("@playwright/test"), None), [ActionNeverInvoked]);
    assert_eq!(kinds(&blank("./fixtures"), None), []);
}

#[test]
fn an_assertion_that_proves_nothing() {
    check(&[UnreachableAssertion], "return; expect(a).toBe(1)\nconst on = false; if (on) expect(a).toBe(1)");
    check(&[EmptyAssertion], "expect(a)\nexpect().toBe(1)\nawait expect(page.getByText('a')).toBeVisible");
    check(&[LooseAssertion], "expect(total).toBeDefined()\nexpect(page.getByText('a')).not.toBeNull()");
    check(
        &[IncidentalAssertion],
        "
        await page.getByText('Save').click(); await expect(page.getByText('Save')).toBeVisible()
        await page.getByLabel('a').fill('x'); await page.getByText('Save').click(); await expect(page.getByLabel('a')).toHaveValue('x')
        await page.getByText('Save').click(); await expect(page.getByTestId('spinner')).toBeHidden()
        ",
    );
}

#[test]
fn only_the_chosen_test_and_its_hooks_are_checked() {
    let spec = "test.beforeEach(async ({ page }) => { page.goto('/') })
        test('a', async () => { expect(a) })
        test('b', async () => { expect(b).toBeDefined() })";
    assert_eq!(kinds(spec, Some(3)), [MissingAwait, LooseAssertion]);
}
