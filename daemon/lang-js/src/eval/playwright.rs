//! Playwright's API: pages, locators, assertions and fixtures.

use base::pattern::{HOLE, HOLE_STR, letter_count, product};
use facts::url::Url;
use facts::{Method, Purpose, SoughtKind};

use super::driver::{CURRENT_URL, LOADED_URL, activates};
use super::exprs::merge;
use super::matchers::SHOWN_TEXT;
use super::presses::Nameless;
use super::value::{Locator, Object};
use super::{Interpreter, Value};
use crate::extract::syntax::{Function, Pattern};

const CLICKS: &[&str] = &["click", "dblclick", "tap", "press", "check", "selectOption", "setInputFiles"];
/// Methods of a page whose first argument is a selector.
const SELECTOR_ACTIONS: &[&str] = &[
    "dispatchEvent",
    "fill",
    "type",
    "hover",
    "focus",
    "uncheck",
    "waitForSelector",
    "textContent",
    "innerText",
    "inputValue",
    "isVisible",
    "$eval",
    "$$eval",
];
const REFINEMENTS: &[&str] = &["first", "last", "nth", "all", "contentFrame", "describe", "elementHandle"];
/// Methods that work without the element.
const LOOKS: &[&str] =
    &["isVisible", "isHidden", "count", "allTextContents", "allInnerTexts", "toBeHidden", "evaluateAll"];
const TEXT_READERS: &[&str] = &["textContent", "innerText", "allTextContents", "allInnerTexts"];
const TEXT_MATCHERS: &[&str] = &["toHaveText", "toContainText", "toHaveTitle", "toHaveAccessibleName"];
/// Built-in fixtures and options that a page needs, so that overriding one affects every test.
const IMPLIED_FIXTURES: &[&str] = &[
    "acceptDownloads",
    "actionTimeout",
    "baseURL",
    "browser",
    "browserName",
    "bypassCSP",
    "channel",
    "clientCertificates",
    "colorScheme",
    "connectOptions",
    "context",
    "contextOptions",
    "defaultBrowserType",
    "deviceScaleFactor",
    "extraHTTPHeaders",
    "geolocation",
    "hasTouch",
    "headless",
    "httpCredentials",
    "ignoreHTTPSErrors",
    "isMobile",
    "javaScriptEnabled",
    "launchOptions",
    "locale",
    "navigationTimeout",
    "offline",
    "permissions",
    "playwright",
    "proxy",
    "screenshot",
    "serviceWorkers",
    "storageState",
    "testIdAttribute",
    "timezoneId",
    "trace",
    "userAgent",
    "video",
    "viewport",
];

impl Interpreter<'_> {
    pub(super) fn playwright(&mut self, receiver: &Value, path: &str, name: &str, args: &[Value]) -> Option<Value> {
        let first = args.first().cloned().unwrap_or(Value::Undefined);
        let rest = args.get(1..).unwrap_or_default();
        if let Some(drives) = self.seek_by(name, args, false) {
            return Some(self.queried(receiver, drives, name, args));
        }
        let purpose = match name {
            "goto" => Some(Purpose::Visit),
            "waitForURL" | "toHaveURL" => Some(Purpose::Expect),
            "route" | "waitForResponse" | "waitForRequest" => Some(Purpose::Intercept(Method::Any)),
            _ => None,
        };
        if let Some(purpose) = purpose {
            if path.ends_with("not") {
                self.perhaps(|this| this.note_url(purpose, &first));
            } else {
                self.note_url(purpose, &first);
            }
            if purpose == Purpose::Visit {
                let relative =
                    first.texts().into_iter().filter(|url| !url.starts_with(['/', HOLE]) && !url.contains(':'));
                let based = product(&Vec::from_iter(self.steps.base_urls.clone()), &Vec::from_iter(relative));
                based.iter().for_each(|url| self.mention(url, first.origin()));
            }
            self.call_unknown(rest);
            return Some(Value::external());
        }
        Some(match (receiver, name) {
            (_, "locator" | "frameLocator" | "$" | "$$") => {
                let mut drives = if first.options().iter().any(|option| matches!(option, Value::Locator(_))) {
                    self.drives_of(&first)
                } else {
                    self.seek_selector(&first)
                };
                drives.extend(self.filters(args.get(1)));
                self.selected(receiver, &first, drives)
            }
            (_, "expect" | "soft") if first.options().iter().any(|option| matches!(option, Value::Locator(_))) => first,
            (_, "extend") if !path.ends_with("expect") && matches!(first, Value::Object(_)) => {
                self.test_method(None, name, args)
            }
            (_, "url") if path.ends_with("page") || path.ends_with("Page") => Value::External(CURRENT_URL.into()),
            (_, "newPage") => Value::External("page".into()),
            (_, "newContext") => {
                self.note_base_url(&first);
                self.call_unknown(args);
                Value::External(if path.ends_with("request") { "request" } else { "context" }.into())
            }
            (_, "click" | "dblclick" | "tap") if path.ends_with("mouse") || path.ends_with("touchscreen") => {
                self.click_at_a_point();
                Value::external()
            }
            (_, "down" | "move" | "up") if path.ends_with("mouse") => {
                self.use_the_mouse(name);
                Value::external()
            }
            (_, "press" | "down") if path.ends_with("keyboard") => {
                first.texts().iter().for_each(|key| self.press_key(key));
                Value::external()
            }
            (_, "type") if path.ends_with("keyboard") => {
                first.texts().iter().for_each(|text| self.type_text(text));
                self.call_unknown(args)
            }
            (Value::Locator(id), _) => self.locator_method(*id, name, args),
            (_, "click" | "dblclick" | "tap") if first.texts().is_empty() && !matches!(receiver, Value::Object(_)) => {
                self.click_unknown();
                return None;
            }
            (_, "evaluate") if let [Value::Function(_), argument] = args => {
                let result = self.call(&first, std::slice::from_ref(argument));
                self.call_unknown(&[result, argument.clone()])
            }
            _ if TEXT_MATCHERS.contains(&name) => self.expect_text(&first, !path.ends_with("not")),
            _ if (CLICKS.contains(&name) || SELECTOR_ACTIONS.contains(&name))
                && !first.texts().is_empty()
                && !path.ends_with("keyboard") =>
            {
                let drives = self.seek_selector(&first);
                let is_required = !LOOKS.contains(&name) && !self.awaits_absence(args.get(1));
                let found = self.selected(&Value::Undefined, &first, drives);
                if let Value::Locator(found) = found {
                    self.act(found, name, args.get(1), is_required);
                }
                if let ("$eval", [code @ Value::Function(_), rest @ ..]) = (name, rest) {
                    self.call(code, &[found, Value::external()]);
                    return Some(self.call_unknown(rest));
                }
                match self.call_unknown(rest) {
                    _ if name == "waitForSelector" => found,
                    _ if TEXT_READERS.contains(&name) => Value::External(SHOWN_TEXT.into()),
                    result => result,
                }
            }
            _ => return None,
        })
    }

    fn note_base_url(&mut self, options: &Value) {
        if matches!(options, Value::Object(_)) {
            let urls = self.get(options, "baseURL").texts();
            self.steps.base_urls.extend(urls.into_iter().filter(|url| url.ends_with('/')));
        }
    }

    fn locator_method(&mut self, id: usize, name: &str, args: &[Value]) -> Value {
        let (receiver, first) = (Value::Locator(id), args.first().cloned().unwrap_or(Value::Undefined));
        let drives = match name {
            _ if REFINEMENTS.contains(&name) => return receiver,
            "page" => return Value::External("page".into()),
            "filter" => self.filters(args.first()),
            "and" if let Value::Locator(other) = first => return self.both(id, other),
            "and" => self.drives_of(&first),
            // Either will do, so neither is required.
            "or" => {
                let either = Value::any(vec![receiver, first]);
                self.escape(&either);
                let mut drives = self.drives_of(&either);
                drives.iter().for_each(|&drive| self.trace.drives[drive].is_probed = true);
                drives.extend(self.seek_anything());
                let is_link = |option: &Value| matches!(*option, Value::Locator(id) if self.heap.locators[id].is_link);
                let is_link = either.options().iter().any(is_link);
                return self.heap.locator(Locator {
                    own: drives.clone(),
                    targets: drives.clone(),
                    drives,
                    is_link,
                    ..Locator::default()
                });
            }
            _ => {
                for &drive in &self.heap.locators[id].drives {
                    self.trace.drives[drive].is_probed |= matches!(name, "isVisible" | "isHidden" | "count");
                }
                let is_negated = self.heap.locators[id].is_negated;
                let is_absent = is_negated || first == Value::External("0".into()) || self.awaits_absence(args.first());
                self.act(id, name, args.first(), !is_absent && !LOOKS.contains(&name));
                return if TEXT_MATCHERS.contains(&name) {
                    self.expect_text(&first, !is_negated)
                } else if name == "getAttribute" && first.texts() == ["src"] {
                    Value::External(LOADED_URL.into())
                } else if TEXT_READERS.contains(&name) {
                    Value::External(SHOWN_TEXT.into())
                } else {
                    match (name, &first) {
                        ("toMatchAriaSnapshot", _) => self.match_snapshot(&first),
                        ("evaluate", Value::Function(_)) => {
                            self.call(&first, &[receiver, Value::external()]);
                            return self.call_unknown(&args[1..]);
                        }
                        _ => {}
                    }
                    self.call_unknown(args)
                };
            }
        };
        self.narrowed(&receiver, drives)
    }

    /// `event` is the method's first argument after any selector.
    fn act(&mut self, locator: usize, method: &str, event: Option<&Value>, is_required: bool) {
        // Code that is run on a form mostly sends it.
        let sends = method == "evaluate" && self.heap.locators[locator].nameless == Some(Nameless::Submit);
        if CLICKS.contains(&method) || method == "dispatchEvent" && activates(event) || sends {
            self.click(locator, method, is_required);
        } else {
            self.use_locator(locator, false, is_required);
        }
        self.note_focus(locator, method);
        let found = &self.heap.locators[locator];
        // Nothing is known of an element such as `body`, so its keys may go anywhere.
        let is_anywhere = found.drives.is_empty() && found.nameless.is_none();
        for key in event.filter(|_| method == "press").iter().flat_map(|key| key.texts()) {
            if is_anywhere {
                self.steps.focused = None;
            }
            self.press_key(&key);
        }
    }

    /// One element that two locators find, of which neither lies inside the other.
    fn both(&mut self, one: usize, other: usize) -> Value {
        let (mut both, other) = (self.heap.locators[one].clone(), &self.heap.locators[other]);
        both.drives.extend(&other.drives);
        both.own.extend(&other.own);
        both.targets.extend(&other.targets);
        both.is_link |= other.is_link;
        let is_named = |drive: &usize| letter_count(&self.trace.drives[*drive].sought.pattern) > 0;
        // The role alone names nothing, and adds nothing to a name.
        if self.heap.locators[one].targets.iter().any(is_named) {
            let is_idle = |drive: &usize| other.targets.contains(drive) && !is_named(drive);
            both.drives.retain(|drive| !is_idle(drive));
            both.targets.retain(|drive| !is_idle(drive));
        }
        self.heap.locator(both)
    }

    fn awaits_absence(&mut self, options: Option<&Value>) -> bool {
        let Some(options @ Value::Object(_)) = options else { return false };
        self.get(options, "state").texts().iter().any(|state| state == "hidden" || state == "detached")
            || self.get(options, "visible") == Value::Bool(false)
    }

    fn expect_text(&mut self, expected: &Value, is_required: bool) -> Value {
        let texts = if matches!(expected, Value::List(_)) { self.any_item(expected) } else { expected.clone() };
        let drives = self.seek(SoughtKind::Text, &texts, true);
        self.use_drives(drives, false, is_required);
        Value::external()
    }

    fn drives_of(&self, value: &Value) -> Vec<usize> {
        let of =
            |option: &Value| if let Value::Locator(id) = option { &self.heap.locators[*id].drives[..] } else { &[] };
        value.options().iter().flat_map(of).copied().collect()
    }

    fn filters(&mut self, options: Option<&Value>) -> Vec<usize> {
        let Some(options @ Value::Object(_)) = options else { return Vec::new() };
        let [text, inner, no_text, no_inner] =
            ["hasText", "has", "hasNotText", "hasNot"].map(|key| self.get(options, key));
        let unwanted = [self.seek(SoughtKind::Text, &no_text, true), self.drives_of(&no_inner)].concat();
        self.use_drives(unwanted, false, false);
        [self.seek(SoughtKind::Text, &text, true), self.drives_of(&inner)].concat()
    }

    /// A method of `test`, which has fixtures if it has been extended.
    pub(super) fn test_method(&mut self, test: Option<usize>, name: &str, args: &[Value]) -> Value {
        let mut fixtures = test.map_or_else(Vec::new, |test| self.heap.tests[test].clone());
        match name {
            "extend" => {
                fixtures.extend(args.iter().flat_map(|arg| self.entries(arg)).map(|(key, value)| (key.into(), value)))
            }
            "mergeTests" => {
                let merged = args.iter().filter_map(|arg| if let Value::Test(test) = arg { Some(*test) } else { None });
                fixtures.extend(merged.flat_map(|test| self.heap.tests[test].clone()));
            }
            "use" => {
                self.note_base_url(&Value::any(args.to_vec()));
                for (option, value) in self.entries(&Value::any(args.to_vec())) {
                    // Any fixture may have read it.
                    if fixtures.iter().any(|(defined, _)| **defined == option) {
                        self.fixtures.clear();
                    }
                    let known = self.options.entry(option).or_insert(Value::Undefined);
                    *known = merge(known.clone(), value);
                }
                return self.call_unknown(args);
            }
            _ => return self.declare_test(test, name, args),
        }
        self.heap.tests.push(fixtures);
        Value::Test(self.heap.tests.len() - 1)
    }

    /// The first argument of a test's body. A missing name, as in `...rest`, asks for every fixture.
    pub(super) fn fixtures_for(&mut self, test: usize, wanted: &[Option<&str>]) -> Value {
        for (index, (name, definition)) in self.heap.tests[test].clone().iter().enumerate() {
            let options = self.get(definition, "1");
            let is_automatic = matches!(definition, Value::List(_))
                && !matches!(self.get(&options, "auto"), Value::Undefined | Value::Bool(false));
            if is_automatic || IMPLIED_FIXTURES.contains(&&**name) || wanted.contains(&None) {
                self.fixture(test, index);
            }
        }
        self.fixture_arguments(test, wanted, None)
    }

    /// A fixture that asks for its own name gets the one that it overrides.
    fn fixture_arguments(&mut self, test: usize, wanted: &[Option<&str>], asking: Option<usize>) -> Value {
        let defined = self.heap.tests[test].clone();
        let takes_all = wanted.contains(&None) && asking.is_none();
        let everything = if takes_all { &defined[..] } else { &[] }.iter().map(|(name, _)| &**name);
        let mut arguments = Object { rest: Some(Value::external()), ..Object::default() };
        for name in wanted.iter().flatten().copied().chain(everything) {
            let end = asking.filter(|&asking| &*defined[asking].0 == name).unwrap_or(defined.len());
            let index = defined[..end].iter().rposition(|(defined, _)| &**defined == name);
            arguments.set(
                name,
                match index {
                    Some(index) => self.fixture(test, index),
                    None => self.built_in(name),
                },
            );
        }
        self.heap.object(arguments)
    }

    /// A fixture that Playwright provides.
    fn built_in(&self, name: &str) -> Value {
        if name != "baseURL" {
            return Value::External(name.into());
        }
        let configured = self.runner.iter().flat_map(|runner| runner.base_urls).filter_map(|url| Url::parse(url));
        let paths = configured.filter(Url::has_name).map(|url| format!("/{}", url.segments.join("/")));
        Value::any(paths.chain([String::new()]).map(|path| Value::text(&format!("http://localhost{path}"))).collect())
    }

    fn fixture(&mut self, test: usize, index: usize) -> Value {
        if let Some(value) = self.fixtures.get(&(test, index)) {
            return value.clone();
        }
        self.fixtures.insert((test, index), Value::Unknown);
        let definition = match self.heap.tests[test][index].1.clone() {
            list @ Value::List(_) => self.get(&list, "0"),
            definition => definition,
        };
        let (name, mut values) = (self.heap.tests[test][index].0.clone(), Vec::new());
        let configured = self.runner.iter().flat_map(|runner| runner.options).filter(|(option, _)| *option == name);
        let configured =
            configured.map(|(_, text)| if text == HOLE_STR { Value::external() } else { Value::text(text) });
        let given = configured.chain(self.options.get(&*name).cloned());
        for option in Value::any([definition].into_iter().chain(given).collect()).options() {
            let Value::Function(id) = option else {
                values.push(option.clone());
                continue;
            };
            let wanted = wanted_fixtures(self.heap.closures[*id].function);
            let (arguments, yielded) = (self.fixture_arguments(test, &wanted, Some(index)), self.heap.lists.len());
            let list = self.heap.list(Vec::new());
            self.call(option, &[arguments, Value::Yield(yielded), Value::external()]);
            values.push(self.any_item(&list));
        }
        let value = Value::any(values);
        self.fixtures.insert((test, index), value.clone());
        value
    }
}

/// The names that a function takes out of its first argument, with none for `...rest`.
pub fn wanted_fixtures(function: &Function) -> Vec<Option<&str>> {
    match function.params.first().map(|param| &param.pattern) {
        Some(Pattern::Object(fields)) => fields.iter().map(|(key, _)| key.as_deref()).collect(),
        _ => Vec::new(),
    }
}
