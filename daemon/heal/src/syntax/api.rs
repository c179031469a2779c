//! What the functions of Playwright, Cypress, Testing Library and chai mean for a test.

use super::{Chain, Kind, Link, Node};

#[rustfmt::skip]
const PLAYWRIGHT_LOCATORS: &[&str] = &[
    "locator", "getByRole", "getByText", "getByLabel", "getByPlaceholder", "getByAltText", "getByTitle", "getByTestId",
    "frameLocator", "contentFrame", "owner", "$", "$$",
];
/// These narrow a locator, and say nothing of the element by themselves.
pub const NARROWERS: &[&str] = &["first", "last", "nth", "eq", "filter", "and", "or", "visible"];

#[rustfmt::skip]
const CYPRESS_QUERIES: &[&str] = &[
    "get", "find", "contains", "children", "closest", "eq", "filter", "first", "last", "next", "nextAll", "nextUntil",
    "not", "parent", "parents", "parentsUntil", "prev", "prevAll", "prevUntil", "siblings", "shadow", "root", "focused",
    "xpath", "iframe", "$",
];
/// How Testing Library's queries start, and the custom commands that teams write for their test ids.
#[rustfmt::skip]
const CUSTOM_QUERY_PREFIXES: &[&str] = &[
    "getBy", "getAllBy", "findBy", "findAllBy", "queryBy", "queryAllBy", "getTest", "getDataCy", "getDataTest", "getCy",
    "getElement", "dataCy", "dataTest", "byTestId",
];

/// What a user does to an element.
#[rustfmt::skip]
pub const ACTIONS: &[&str] = &[
    "click", "dblclick", "tap", "hover", "focus", "blur", "fill", "clear", "type", "press", "pressSequentially", "check",
    "uncheck", "setChecked", "selectOption", "selectText", "setInputFiles", "dragTo", "dragAndDrop", "dispatchEvent",
    "scrollIntoViewIfNeeded",
];
#[rustfmt::skip]
const CYPRESS_ACTIONS: &[&str] = &[
    "rightclick", "select", "selectFile", "attachFile", "submit", "trigger", "scrollIntoView", "scrollTo", "realClick",
    "realHover", "realType", "within",
];
/// Actions whose names other objects use too: a map's `clear`, a page object's `submit`.
const COMMON_WORDS: &[&str] = &["clear", "check", "select", "submit", "trigger", "focus"];

/// What Playwright reads from an element.
#[rustfmt::skip]
pub const READERS: &[&str] = &[
    "textContent", "innerText", "innerHTML", "inputValue", "getAttribute", "allTextContents", "allInnerTexts",
    "boundingBox", "ariaSnapshot", "isChecked", "isDisabled", "isEditable", "isEnabled", "isVisible", "isHidden",
];
/// These ask whether an element is there.
pub const PRESENCE_READERS: &[&str] = &["isVisible", "isHidden", "count", "waitFor", "waitForSelector"];

pub const NAVIGATIONS: &[&str] = &["goto", "reload", "goBack", "goForward", "setContent"];
pub const MOCKS: &[&str] = &["route", "routeFromHAR", "routeWebSocket"];
/// These run their function in the browser.
#[rustfmt::skip]
pub const EVALUATORS: &[&str] = &[
    "evaluate", "evaluateAll", "evaluateHandle", "$eval", "$$eval", "addInitScript", "waitForFunction",
];
pub const SLEEPS: &[&str] = &["waitForTimeout", "wait", "sleep", "delay", "pause"];
#[rustfmt::skip]
pub const TIMEOUT_SETTERS: &[&str] = &["setTimeout", "setDefaultTimeout", "setDefaultNavigationTimeout", "slow", "timeout"];
/// Beside a page, whose timeouts those set. An app may have a timeout setting too.
pub const TIMEOUT_OWNERS: &[&str] = &["test", "describe", "testInfo", "info", "context", "this", "Cypress"];
#[rustfmt::skip]
pub const TIMING_OPTIONS: &[&str] = &[
    "timeout", "intervals", "polling", "waitUntil", "noWaitAfter", "delay", "actionTimeout", "navigationTimeout",
    "defaultCommandTimeout", "requestTimeout", "responseTimeout", "pageLoadTimeout", "taskTimeout", "execTimeout",
    "waitForAnimations",
];
/// Beside actions, readers and waits, the calls whose last argument may hold [`TIMING_OPTIONS`], each with the
/// first position where options can stand.
#[rustfmt::skip]
const WITH_OPTIONS: &[(&str, usize)] = &[
    ("goto", 1), ("reload", 0), ("goBack", 0), ("goForward", 0), ("setContent", 1), ("screenshot", 0), ("configure", 0),
    ("use", 0), ("poll", 1), ("visit", 0), ("request", 0), ("url", 0), ("location", 0), ("hash", 0), ("title", 0),
    ("window", 0), ("document", 0), ("its", 1), ("wrap", 1), ("get", 1), ("post", 1), ("put", 1), ("patch", 1),
    ("delete", 1), ("fetch", 1), ("task", 2), ("exec", 1), ("readFile", 1), ("getCookie", 1), ("then", 0), ("step", 2),
    ("dispatchEvent", 2), ("trigger", 1),
];

/// Playwright's matchers for an element, which retry until they hold.
#[rustfmt::skip]
pub const ELEMENT_MATCHERS: &[&str] = &[
    "toBeAttached", "toBeChecked", "toBeDisabled", "toBeEditable", "toBeEmpty", "toBeEnabled", "toBeFocused",
    "toBeHidden", "toBeInViewport", "toBeVisible", "toContainClass", "toContainText", "toHaveAccessibleDescription",
    "toHaveAccessibleErrorMessage", "toHaveAccessibleName", "toHaveAttribute", "toHaveClass", "toHaveCount", "toHaveCSS",
    "toHaveId", "toHaveJSProperty", "toHaveRole", "toHaveScreenshot", "toHaveText", "toHaveValue", "toHaveValues",
    "toMatchAriaSnapshot",
];
const OTHER_ASYNC_MATCHERS: &[&str] = &["toHaveURL", "toHaveTitle", "toBeOK", "toPass", "resolves", "rejects", "poll"];
/// The last words of matchers that only ask whether, or how often, an element is there.
#[rustfmt::skip]
const PRESENCE_MATCHERS: &[&str] = &[
    "toBeVisible", "toBeHidden", "toBeAttached", "toBeInViewport", "toHaveCount", "toHaveLength", "toBeTruthy",
    "toBeFalsy", "toBeDefined", "toBeNull", "visible", "hidden", "exist", "length", "lengthOf", "ok",
];
/// The last words of matchers, from those that accept most to those that accept least. The rest are exact.
#[rustfmt::skip]
const MATCHERS_BY_STRICTNESS: [&[&str]; 3] = [
    &["toBeDefined", "toBeTruthy", "toBeFalsy", "toBeAttached", "toBeInstanceOf", "exist", "exists", "ok", "isOk",
      "isDefined", "a", "an"],
    &["toBeVisible", "toBeInViewport", "toBeOK", "visible"],
    &["toContain", "toContainText", "toContainEqual", "toContainClass", "toMatch", "toMatchObject", "toBeCloseTo",
      "toBeGreaterThan", "toBeGreaterThanOrEqual", "toBeLessThan", "toBeLessThanOrEqual", "contain", "contains",
      "include", "includes", "match", "matches", "string", "oneOf", "closeTo", "approximately", "within", "above",
      "below", "least", "most", "gt", "gte", "lt", "lte", "greaterThan", "lessThan", "isAbove", "isBelow", "isAtLeast",
      "isAtMost"],
];

#[rustfmt::skip]
pub const PURE_FUNCTIONS: &[&str] = &[
    "String", "Number", "RegExp", "parseInt", "parseFloat", "encodeURI", "encodeURIComponent", "stringify", "freeze",
    "toLowerCase", "toUpperCase", "toString", "toFixed", "toLocaleString", "trim", "replace", "replaceAll", "slice",
    "substring", "split", "join", "concat", "repeat", "padStart", "padEnd", "round", "floor", "ceil", "abs", "min", "max",
    "stringContaining", "stringMatching", "objectContaining", "arrayContaining", "any", "anything",
];

const TESTS: &[&str] = &["test", "it", "specify", "xit", "fit", "xtest", "xspecify", "setup"];
const GROUPS: &[&str] = &["describe", "context", "suite", "xdescribe", "fdescribe", "xcontext"];
const HOOKS: &[&str] = &["beforeEach", "beforeAll", "afterEach", "afterAll", "before", "after"];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Section {
    Test,
    Group,
    Hook,
    /// `test.step`.
    Step,
}

/// What a call such as `test.describe.only('title', () => {})` declares.
pub fn section(chain: &Chain) -> Option<Section> {
    let root = chain.root.name()?;
    let has = |names: &[&str]| names.contains(&root) || chain.links.iter().any(|link| names.contains(&link.name));
    let (last, before) = chain.links.split_last()?;
    let is_runner = TESTS.contains(&root) || GROUPS.contains(&root) || HOOKS.contains(&root) || root.ends_with("Test");
    let has_body = last.given().iter().any(|argument| argument.kind == Kind::Function);
    match () {
        () if !is_runner || !has_body || before.iter().any(|link| link.arguments.is_some()) || has(MOCKS) => None,
        () if has(HOOKS) => Some(Section::Hook),
        () if has(&["step"]) => Some(Section::Step),
        () if has(GROUPS) => Some(Section::Group),
        () => Some(Section::Test),
    }
}

pub fn is_playwright_locator(link: &Link) -> bool {
    // Arrays have `filter` too, and Cypress spells a second assertion `and`.
    let takes = |kinds: &[Kind]| link.given().first().is_some_and(|argument| kinds.contains(&argument.kind));
    match link.name {
        "filter" => takes(&[Kind::Object]),
        "and" | "or" => takes(&[Kind::Call, Kind::Name, Kind::Member]),
        "eq" => false,
        _ => link.calls(PLAYWRIGHT_LOCATORS) || link.calls(NARROWERS),
    }
}

pub fn is_cypress_query(link: &Link) -> bool {
    let is_custom = CUSTOM_QUERY_PREFIXES.iter().any(|prefix| link.name.starts_with(prefix));
    link.calls(CYPRESS_QUERIES) || (is_custom && link.arguments.is_some())
}

/// Whether the link acts on an element, or reads one.
pub fn uses_element(link: &Link) -> bool {
    link.calls(ACTIONS) || link.calls(CYPRESS_ACTIONS) || link.calls(READERS) || link.calls(&["waitFor"])
}

/// Whether the name of link `index` is enough to show that what comes before it is an element.
pub fn proves_element(chain: &Chain, index: usize) -> bool {
    let (link, receiver) = (&chain.links[index], chain.receiver(index));
    uses_element(link) && !COMMON_WORDS.contains(&link.name) && !is_device(receiver) && !is_page(receiver)
}

pub fn is_device(name: &str) -> bool {
    matches!(name, "keyboard" | "mouse" | "touchscreen" | "clock")
}

/// Names such as `loginPage` are left out: they are as often page objects.
pub fn is_page(name: &str) -> bool {
    matches!(name.trim_end_matches(|c: char| c.is_ascii_digit()), "page" | "newPage" | "popup" | "frame")
}

/// Whether link `index` takes a selector first, as in `page.click('#pay')`.
pub fn takes_selector(chain: &Chain, index: usize) -> bool {
    let link = &chain.links[index];
    let is_selector = |text: &str| ["#", "[", "text=", "css=", "xpath="].iter().any(|start| text.starts_with(start));
    let receiver = chain.receiver(index);
    let is_on_page = is_page(receiver) || (receiver.ends_with("Page") && link.first_string().is_some_and(is_selector));
    let is_on_element = link.calls(ACTIONS) || link.calls(READERS) || link.calls(&["$eval", "$$eval"]);
    !link.given().is_empty() && (link.name == "waitForSelector" || (is_on_page && is_on_element))
}

/// The first position at which the call's arguments may be options.
pub fn options_position(link: &Link) -> Option<usize> {
    let listed = WITH_OPTIONS.iter().find(|(name, _)| *name == link.name).map(|(_, position)| *position);
    listed.or((uses_element(link) || link.name.starts_with("wait")).then_some(0))
}

/// `cy.get('a').should('be.visible')`, or its `.and(…)`.
pub fn chainer<'a>(link: &Link<'a>) -> Option<&'a str> {
    link.first_string().filter(|_| link.calls(&["should", "and"]))
}

/// The subject of `expect(x)…`, `expect.soft(x)…` or `expect.poll(x)…`, as the link that takes it.
pub fn expectation<'a>(chain: &Chain<'a>) -> Option<Link<'a>> {
    let is_expect = chain.root.name().is_some_and(|name| name == "expect" || name.ends_with("Expect"));
    chain.links.first().copied().filter(|first| is_expect && first.calls(&["", "soft", "poll"]))
}

pub fn is_async_assertion(chain: &Chain) -> bool {
    let is_async = |link: &Link| ELEMENT_MATCHERS.contains(&link.name) || OTHER_ASYNC_MATCHERS.contains(&link.name);
    expectation(chain).is_some() && chain.links.iter().any(is_async)
}

/// A team's own assertion, by its name: `expectToast`, `assertRowCount`, `verifyTotal`.
pub fn is_assertion_helper(name: &str) -> bool {
    ["expect", "assert", "verify", "should", "check", "validate"].iter().any(|verb| starts_with_word(name, verb))
}

pub fn starts_with_word(name: &str, word: &str) -> bool {
    name.strip_prefix(word).is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_uppercase() || c == '_'))
}

/// `matcher` is dotted, such as `not.toBeVisible` or `have.length.above`.
pub fn checks_presence(matcher: &str) -> bool {
    matcher.split('.').any(|word| PRESENCE_MATCHERS.contains(&word))
}

/// Higher for a matcher that accepts less.
pub fn strictness(matcher: &str) -> usize {
    let has = |words: &[&str]| matcher.split('.').any(|word| words.contains(&word));
    let rank = MATCHERS_BY_STRICTNESS.iter().position(|words| has(words)).unwrap_or(MATCHERS_BY_STRICTNESS.len());
    // "Anything but this value" says next to nothing.
    if has(&["not", "notEqual"]) && rank >= 2 { 0 } else { rank }
}

pub fn drives_page(chain: &Chain) -> bool {
    chain.links.last().is_some_and(|last| last.calls(ACTIONS) || last.calls(NAVIGATIONS))
}

/// Whether the code does something to the page or asserts something, anywhere within it.
pub fn acts_or_asserts(node: &Node) -> bool {
    node.descendants().filter(|node| node.kind == Kind::Call).any(|call| {
        let chain = Chain::of(call);
        drives_page(&chain) || expectation(&chain).is_some()
    })
}
