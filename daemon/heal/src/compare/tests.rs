use e2e_impactd_proto::heal::Bucket;

use super::{Change, Expectation, compare};

fn changes(old: &str, new: &str) -> Vec<Change> {
    let spec = |body| format!("test('t', async ({{ page }}) => {{\n{body}\n}})\n");
    compare("a.spec.ts", spec(old).as_bytes(), spec(new).as_bytes())
}

/// Each row is one test body, with `«old|new»` where it is edited.
fn check(bucket: Option<Bucket>, rows: &str) {
    let mut wrong = Vec::new();
    for row in rows.lines().map(str::trim).filter(|row| !row.is_empty()) {
        let side = |side: usize| -> String {
            let parts = row.split(['«', '»']).enumerate();
            parts.map(|(at, part)| if at % 2 == 0 { part } else { part.split('|').nth(side).unwrap() }).collect()
        };
        assert_ne!(side(0), side(1), "{row}");
        let found = changes(&side(0).replace('¶', "\n"), &side(1).replace('¶', "\n"));
        if found.iter().map(|change| change.edit.bucket).max() != bucket {
            wrong.push(format!("{row}\n    {:?}", found.iter().map(|change| &change.edit).collect::<Vec<_>>()));
        }
    }
    assert!(wrong.is_empty(), "not {bucket:?}:\n{}", wrong.join("\n"));
}

#[test]
fn layout_comments_and_types_are_no_edit() {
    check(
        None,
        r#"
        await page.getByText(«'it\'s'|"it's"»).click()«|;»
        await page.getByText(«'a'|`a`»)«|¶».click() «|// why»
        await page.getByRole('a', { «name: 'b', exact: true|exact: true, 'name': 'b',» }).click()
        cy.get('a').then(«el|(el)» => use(el))
        «let|const» user«|: User» = «await seed()|(await seed()) as User»
        await page.waitForTimeout(«10000|10_000»)
        if (open) «await close()|{ await close() }»
        "#,
    );
}

#[test]
fn finding_an_element_and_waiting_are_locator() {
    check(
        Some(Bucket::Locator),
        r#"
        await page.«locator('#pay')|getByRole('button', { name: 'Pay' })».click()
        await page.getByRole('button', { name: «'Pay'|/pay now/i» }).click()
        await page.getByLabel(«'Mail'|'Email'»).fill('a@b.c')
        await page.fill(«'#mail'|'#email'», 'a@b.c')
        await page.«click('#pay')|getByTestId('pay').click()»
        await page.frameLocator(«'#a'|'#b'»).getByText('Pay').click()
        await page.locator('a').dragTo(page.locator(«'#bin'|'#trash'»))
        await checkout.«payButton|submitButton».click()
        await expect(page.getByText(«'Sum'|'Total'»)).toHaveText('12')
        await expect(page.getByRole(«'button'|'link'», { name: 'Pay' })).toBeVisible()
        await expect(page«|.getByRole('main')».getByText('Paid')«|.first()»).toBeVisible()
        await expect(page.getByText('Paid'«|, { exact: true }»)).toBeVisible()
        await expect(page.«locator('text=Paid')|getByText('Paid')»).toBeVisible()
        await expect(page.locator(«'.a:has-text("Paid")'|'.b:has-text("Paid")'»)).toBeVisible()
        await expect(page.getByTestId(«'a'|'b'»)).toBeVisible()
        await expect(page.locator(«'li'|'tr'»)).toHaveCount(3)
        expect(await page.locator(«'.a'|'.b'»).textContent()).toBe('x')
        if (await page.getByText(«'OK'|'Accept'»).isVisible()) await dismiss()
        const pay = page.getByText(«'Pay'|'Buy'»); await pay.click()
        const ID = «'pay'|'buy'»; await page.locator(`[data-id=${ID}]`).click()
        const at = { pay: «'#a'|'#b'», sum: '12' }; await page.locator(at.pay).click(); expect(x).toBe(at.sum)
        const row = (name) => page.getByRole('row', { name }); await row(«'A'|'B'»).click()
        «await page.locator('a')|const link = page.locator('a'); await link».click()
        await page.locator('a').nth(«4|5»).click(); await page.locator('a').nth(«5|6»).click()
        await page.locator('a').click(«|{ timeout: 9000 }»)
        await expect(page.locator('a')).toHaveText('x', { timeout: «1000|9000» })
        await expect(page).toHaveURL('/a'«|, { timeout: 9000 }»)
        await expect(async () => { await poll() }).toPass(«|{ timeout: 9000 }»)
        await page.goto('/'«|, { waitUntil: 'networkidle' }»)
        const LONG = «1000|9000»; await page.locator('a').click({ timeout: LONG })
        «|test.setTimeout(90_000);» await go()
        «|test.slow();» await go()
        await go(); «|await page.waitForURL('/done')»
        await go(); «|await page.getByText('Done').waitFor()»
        await go(); «|await new Promise((done) => setTimeout(done, 500))»
        await page.waitForTimeout(«500|2 * 1000»)
        await page.«waitForTimeout(500)|waitForLoadState('networkidle')»
        await page.waitForSelector(«'.a'|'.b'»)
        «|const saved = page.waitForResponse('**/save');» await page.locator('a').click(); «|await saved»
        await «page.locator('a').click()|Promise.all([page.waitForResponse('**/a'), page.locator('a').click()])»
        cy.get(«'#a'|'#b'»).type('x')
        cy.«get('#a')|findByRole('button', { name: 'Go' })».click()
        cy.contains(«'Pay'|'Buy'»).click()
        cy.contains(«'h1'|'h2'», 'Paid')
        cy.contains(«'Ann'|'Bob'»).parent().find('button').click()
        cy.getBySel(«'a'|'b'»).should('be.visible')
        cy.get('a'«|, { timeout: 9000 }»).should('have.text', 'x')
        cy.get('a')«|.wait(500)».click()
        cy.get('form').within(() => { cy.get(«'#a'|'#b'»).clear() })
        cy.get('a').then(($a) => { expect($a.find(«'b'|'i'»)).to.have.text('x') })
        cy.visit('/'); «|cy.wait('@load')»
        cy.wait('@load'«|, { timeout: 9000 }»)
        it('a', «|{ defaultCommandTimeout: 9000 },» () => {})
        "#,
    );
}

#[test]
fn what_is_expected_is_assertion_value() {
    check(
        Some(Bucket::AssertionValue),
        r#"
        await expect(page.locator('li')).toHaveCount(«12|10»)
        await expect.soft(page.locator(«'a'|'b'»)).not.toHaveText(«'x'|'y'»)
        await expect.poll(() => count()).toBe(«1|2»)
        await expect(page).toHaveURL(«/a/|'/a'»)
        await expect(page.getByText(«'Paid'|'Failed'»)).toBeVisible()
        await expect(page.getByText(«'Paid'|'Failed'»)).toHaveCount(0)
        await expect(page.«getByText('Paid')|locator('div')»).toBeVisible()
        await expect(page.locator(«'text=Paid'|'text=Failed'»)).toBeVisible()
        await expect(page.locator(«'//p[text()="Paid"]'|'//p[text()="Failed"]'»)).toBeVisible()
        await expect(page.locator('p').filter({ has: page.getByText(«'a'|'b'») })).toBeHidden()
        await expect(checkout.«success|failure»).toBeVisible()
        await expect(page.locator('a')).toBeVisible(«|{ visible: false }»)
        await expect(page.locator('a')).toMatchAriaSnapshot(`- heading "«a|b»"`)
        await page.getByText(«'Paid'|'Failed'»).waitFor()
        await page.waitForURL(«'/paid'|'/failed'»)
        expect(await page.getByText(«'Paid'|'Failed'»).isVisible()).toBe(true)
        expect(config).toEqual({ timeout: «1|2» })
        const COUNT = «12|10»; await expect(page.locator('li')).toHaveCount(COUNT)
        const note = page.getByText(«'a'|'b'»); await note.click(); await expect(note).toBeVisible()
        let note; note = page.getByText(«'a'|'b'»); await expect(note).toBeVisible()
        const expectedDate = format(«1|2»); expect(date).toBe(expectedDate)
        for (const row of [{ input: 1, expected: «2|3» }]) expect(run(row.input)).toBe(row.expected)
        await expectToast(page, «'Sent'|'Failed'»)
        await cart.assertTotal(«12|10»)
        cy.contains(«'Paid'|'Failed'»)
        cy.contains('p', «'Paid'|'Failed'»).should('be.visible')
        cy.get(«'p:contains(Paid)'|'p:contains(Failed)'»).should('exist')
        cy.findByText(«'Paid'|'Failed'»).should('not.exist')
        cy.get('a').should('be.visible').and('have.attr', 'href', «'/a'|'/b'»)
        cy.wait('@a').its('response.statusCode').should('eq', «200|500»)
        cy.get('a').should(($a) => { expect($a).to.have.length(«3|2») })
        assert.equal(total, «12|10»)
        total.should.equal(«12|10»)
        "#,
    );
}

#[test]
fn everything_else_is_flow_data() {
    check(
        Some(Bucket::FlowData),
        r#"
        await page.getByLabel('Mail').fill(«'a'|'b'»)
        await page.fill('#mail', «'a'|'b'»)
        await loginPage.fill(«'ann'|'bob'», 'secret')
        await page.keyboard.press(«'Enter'|'Tab'»)
        await page.locator('select').selectOption(«'a'|'b'»)
        await page.goto(«'/a'|'/b'»)
        await «page|adminPage».getByText('Pay').click()
        await page.locator('a').«click|dblclick»()
        await page.locator('a').click(«|{ force: true }»)
        await page.locator('a').click()«|.catch(() => {})»
        «await |»page.locator('a').click()
        «|// »await page.locator('a').click()
        await page.locator(«'a'|'b'»).click(); await page.locator(«'b'|'a'»).click()
        await page.locator('a').nth(«0|1»).click(); await page.locator('a').nth(«1|0»).click()
        await page.locator(«'a'|'b'»).click(); await page.locator(«'b'|'c'»).click()
        «|try {» await expect(page.locator('a')).toBeVisible() «|} catch {}»
        «|if (false)» await expect(page.locator('a')).toBeVisible()
        await go(); «|await expect(page.locator('a')).toBeVisible()»
        await expect(page.locator('a'))«|.not».toBeVisible()
        await expect«|.soft»(page.locator('a')).toBeVisible()
        await expect(page.locator('a')).toBeVisible«()|»
        await expect(page.locator('a')).«toHaveText|toContainText»('x')
        await expect(page.locator('a')).toHaveText(«'12'|/\d+/»)
        await expect(page.getByText(«'Paid'|/paid/i»)).toBeVisible()
        await expect(page.locator('a')).toHaveAttribute('href'«, '/a'|»)
        expect(user).toEqual({ id: «3|expect.any(Number)» })
        expect(«response.status()|200»).toBe(200)
        const name = «'Ann'|'Bob'»; await page.getByLabel('Name').fill(name); await page.getByText(name).click()
        const unused = «1|2»
        await request.post('/a', { data: { timeout: «1|2» } })
        await settings.setTimeout(«1|2»)
        await seed({ timeout: «1|2» })
        await page.route('**/a', (route) => route.fulfill({ status: «200|500» }))
        «|test.fixme();» await go()
        test«|.only»('a', () => {})
        «it|xit»('a', () => {})
        test(«'a'|'a @flaky'», () => {})
        test.describe.configure({ retries: «0|3» })
        await go(); «await page.waitForURL('/done')|await page.waitForTimeout(500)»
        await go(); «await page.waitForTimeout(500)|»
        await page.waitForTimeout(«500|5»)
        await go(); «|await page.waitForFunction(() => (window.total = 12))»
        await go(«|(»)
        cy.get('a').type(«'x'|'y'»)
        cy.get('a')«.should('be.visible')|».click()
        cy.get('a').should(«'be.visible'|'exist'»)
        cy.get('a')«|.contains('x')»
        cy.get(«'@user'|'@admin'»).then(login)
        cy.getUser(«1|2»).then(login)
        cy.visit('/'); «|cy.wait('@a').its('response.statusCode').should('eq', 200)»
        cy.intercept('/a', { fixture: «'a'|'b'» })
        expect(done).to.be.«true|false»
        "#,
    );
}

#[test]
fn an_import_counts_by_what_it_is_used_for() {
    let buckets = |old: &str, new: &str| -> Vec<Bucket> {
        compare("a.spec.ts", old.as_bytes(), new.as_bytes()).iter().map(|change| change.edit.bucket).collect()
    };
    assert_eq!(
        buckets("page.locator('a').click()", "import { A } from './a'; page.locator(A).click()"),
        [Bucket::Locator]
    );
    assert_eq!(
        buckets("import { test } from 'a'; test.use(x)", "import { test } from 'b'; test.use(x)"),
        [Bucket::FlowData]
    );
    let spec = |tests, expects| {
        format!(
            "import {{ test }} from '{tests}'; import {{ expect }} from '{expects}'; test('t', () => {{ expect(1).toBe(1); expect(2).toBe(2) }})"
        )
    };
    assert_eq!(buckets(&spec("a", "a"), &spec("./stub", "a")), [Bucket::FlowData]);
    assert_eq!(buckets(&spec("a", "a"), &spec("a", "./stub")), [Bucket::FlowData]);
    assert_eq!(buckets("import { a, b } from 'a'; a(b)", "import { b, a } from 'a'; a(b)"), []);
    assert_eq!(buckets("go()", "import './stub'; go()"), [Bucket::FlowData]);
}

#[test]
fn an_edit_shows_constants_by_their_values() {
    let spec = |count| format!("const COUNT = {count}\nawait expect(\n  page.locator('li'),\n).toHaveCount(COUNT)");
    let [change] = &*changes(&spec(12), &spec(10)) else { panic!("not one edit") };
    assert_eq!(change.edit.old.as_deref(), Some("expect(page.locator('li')).toHaveCount(12)"));
    assert_eq!(change.edit.new.as_deref(), Some("expect(page.locator('li')).toHaveCount(10)"));
    assert_eq!(
        change.expectation,
        Some(Expectation { old: vec!["12".into()], new: vec!["10".into()], loosened: false })
    );
}

#[test]
fn a_pattern_is_looked_for_by_the_text_that_it_requires() {
    let found = changes("expect(a).toMatch(/^Order placed./)", r"expect(a).toMatch(/\d+ orders sent/)");
    let expectation = found[0].expectation.as_ref().unwrap();
    assert_eq!((&*expectation.old[0], &*expectation.new[0]), ("Order placed", "orders sent"));
}

#[test]
fn constants_that_double_at_every_step_are_compared_at_once() {
    let spec = |first| {
        let doubled: String = (1..200).map(|n| format!("const c{n} = [c{0}, c{0}]\n", n - 1)).collect();
        format!("const c0 = {first}\n{doubled}await seed(c199)")
    };
    assert_eq!(changes(&spec(1), &spec(2))[0].edit.bucket, Bucket::FlowData);
}
