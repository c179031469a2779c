//! Cypress's API: commands, chains and the project's own commands.

use base::pattern::{HOLE_STR, has_hole};
use e2e_impactd_proto::terms::Framework;
use facts::test_ids::is_test_id;
use facts::{Method, Purpose, SoughtKind};
use rustc_hash::FxHashMap;

use super::driver::activates;
use super::exprs::{concat, merge};
use super::matchers::SHOWN_TEXT;
use super::presses::{Nameless, SETTING, is_a_chord, is_a_hotkey};
use super::subjects::Subject;
use super::value::Locator;
use super::{Interpreter, Value};
use crate::extract::syntax::Expr;

const CLICKS: &[&str] = &["click", "dblclick", "submit", "select", "check", "selectFile", "realClick", "realTouch"];
pub const SELECTING: &[&str] = &["get", "find", "filter", "children", "closest", "parents", "siblings", "xpath"];
/// With no selector, they find some other element nearby.
const TRAVERSALS: &[&str] = &["children", "next", "nextAll", "nextUntil", "prev", "prevAll", "prevUntil", "siblings"];
const TEXT_CHAINERS: &[&str] = &["contain", "contains", "contain.text", "have.text", "include.text"];

/// What hooks and tests share.
#[derive(Default)]
pub struct Context {
    /// Through Mocha's `this`.
    values: FxHashMap<String, Value>,
    /// By their aliases.
    pub elements: FxHashMap<String, Value>,
}

impl Context {
    /// A name with a hole may be any.
    pub fn add(&mut self, name: &str, value: Value) {
        let known =
            self.values.entry(if has_hole(name) { HOLE_STR } else { name }.to_owned()).or_insert(Value::Undefined);
        *known = merge(known.clone(), value);
    }

    /// None unless that very name was given something that is known.
    pub fn get(&self, name: &str) -> Option<Value> {
        let own = self.values.get(name).filter(|own| **own != Value::Unknown)?;
        Some(Value::any([own].into_iter().chain(self.values.get(HOLE_STR)).cloned().collect()))
    }
}

impl Interpreter<'_> {
    /// Whether it is the `this` of a function that the runner calls.
    pub(super) fn is_context(&self, written: &Expr, value: &Value) -> bool {
        matches!((written, value), (Expr::This, Value::Unknown))
            && self.runner.is_some_and(|runner| runner.framework == Framework::Cypress)
    }

    pub(super) fn cypress(&mut self, receiver: &Value, path: &str, name: &str, args: &[Value]) -> Option<Value> {
        if path == "Cypress.Commands" {
            self.define_commands(name, args);
            return Some(Value::Undefined);
        }
        if name == "expect"
            && matches!(args.first(), Some(&Value::Locator(id)) if self.heap.locators[id].subject == Subject::Element)
        {
            return self.matcher_call(path, name, &[Value::External(SHOWN_TEXT.into())]);
        }
        if path != "cy" && !matches!(receiver, Value::Locator(_)) {
            // The DOM's or jQuery's own.
            if name == "click" && args.is_empty() && !matches!(receiver, Value::Object(_)) {
                self.click_unknown();
            }
            return None;
        }
        if let ("now", [Value::Text(command, _), args @ ..]) = (name, args) {
            return self.cypress(receiver, path, command, args);
        }
        let Some(command) = self.commands.get(name).cloned() else { return Some(self.command(receiver, name, args)) };
        let at = self.at;
        let mut results = Vec::new();
        // Each definition is `[function, what Cypress passes before the arguments]`.
        for definition in command.options() {
            let (function, leading) = (self.get(definition, "0"), self.get(definition, "1"));
            self.at = at;
            let leading = match leading {
                Value::Bool(false) => Vec::new(),
                Value::Bool(true) => vec![receiver.clone()],
                _ => {
                    results.push(self.command(receiver, name, args));
                    vec![Value::external()]
                }
            };
            let result = self.call(&function, &[&leading[..], args].concat());
            // A query returns the function that Cypress retries.
            results.push(if matches!(result, Value::Function(_)) { self.call_back(&result) } else { result });
        }
        results.retain(|result| matches!(result, Value::Locator(_)));
        // A command that returns nothing yields what its last command did.
        let last = self
            .heap
            .locators
            .len()
            .checked_sub(1)
            .map_or_else(|| self.heap.locator(Locator::default()), Value::Locator);
        Some(if results.is_empty() { last } else { Value::any(results) })
    }

    fn define_commands(&mut self, how: &str, args: &[Value]) {
        let Some(last) = args.last() else { return };
        let options = args
            .iter()
            .find(|arg| matches!(arg, Value::Object(_)) && *arg != last)
            .cloned()
            .unwrap_or(Value::Undefined);
        let takes_subject = !matches!(self.get(&options, "prevSubject"), Value::Undefined | Value::Bool(false));
        let leading = if how.starts_with("overwrite") { Value::Undefined } else { Value::Bool(takes_subject) };
        let named = if how == "addAll" {
            self.entries(last)
        } else {
            args[0].spellings().into_iter().map(|name| (name, last.clone())).collect()
        };
        for (name, function) in named {
            if has_hole(&name) {
                self.escape(&function);
            }
            let definition = self.heap.list(vec![function, leading.clone()]);
            let known = self.commands.remove(&name).unwrap_or(Value::Undefined);
            self.commands.insert(name, merge(known, definition));
        }
    }

    fn command(&mut self, receiver: &Value, name: &str, args: &[Value]) -> Value {
        if let Some(result) = self.subject_call(receiver, name, args) {
            return result;
        }
        let first = args.first().cloned().unwrap_or(Value::Undefined);
        if name == "as" {
            first.spellings().iter().for_each(|alias| self.context.add(alias, Value::Unknown));
        }
        let drives = match name {
            "visit" | "request" | "api" | "intercept" | "route" => return self.network(name, args),
            // Steps in plain language may go anywhere.
            "prompt" => {
                self.trace.lost_at.get_or_insert(self.at);
                Vec::new()
            }
            "url" | "location" | "hash" => {
                return self.heap.locator(Locator { is_location: true, ..Locator::default() });
            }
            "should" | "and" if !first.texts().is_empty() => {
                return self.assertion(receiver, &first.texts()[0], args.last());
            }
            "wrap" if matches!(first, Value::Locator(_)) => return first,
            _ if SELECTING.contains(&name) && !args.is_empty() => self.seek_selector(&first),
            "contains" => match args.get(1).filter(|second| !matches!(second, Value::Object(_))) {
                Some(text) => [self.seek_selector(&first), self.seek(SoughtKind::Text, text, true)].concat(),
                None => self.seek(SoughtKind::Text, &first, true),
            },
            _ => match self.seek_by(name, args, true) {
                Some(drives) => {
                    self.use_drives(drives.clone(), false, true);
                    return self.queried(receiver, drives, name, args);
                }
                // A plugin's command, such as `cy.dataCy('x')`.
                None if is_test_id(name) => self.seek(SoughtKind::TestId, &first, false),
                None => return self.other_command(receiver, name, args),
            },
        };
        self.use_drives(drives.clone(), false, true);
        self.selected(if name == "get" { &Value::Undefined } else { receiver }, &first, drives)
    }

    pub(super) fn other_command(&mut self, receiver: &Value, name: &str, args: &[Value]) -> Value {
        self.call_unknown(args);
        let clicks = CLICKS.contains(&name) || name == "trigger" && activates(args.first());
        let types_enter =
            name == "type" && args.first().is_some_and(|keys| keys.texts().iter().any(|keys| keys.contains("{enter}")));
        if let Value::Locator(id) = *receiver {
            // Nothing is known of what `cy.focused()` finds.
            let is_known = !self.heap.locators[id].drives.is_empty() || self.heap.locators[id].nameless.is_some();
            let is_set = SETTING.contains(&name) || args.first() == Some(&Value::text("change"));
            if clicks && is_known {
                self.click(id, name, false);
            } else if clicks && !is_set && self.heap.locators[id].is_untraced {
                self.click_unknown();
            } else if clicks && !is_set {
                self.click_anything();
            }
            if is_known {
                self.note_focus(id, name);
            }
            let is_heard = |keys: String| is_a_hotkey(&keys) && (!is_known || is_a_chord(&keys));
            if name == "type" && args.iter().take(1).flat_map(Value::texts).any(is_heard) {
                self.press_hotkey();
            }
        }
        if matches!(name, "press" | "realPress")
            && let Some(keys) = args.first()
        {
            let chord = Vec::from_iter(self.items(keys).iter().chain([keys]).flat_map(|key| key.texts()));
            self.press_key(&chord.join("+"));
        }
        if types_enter {
            self.press_key("Enter");
        }
        let found = self.narrowed(receiver, Vec::new());
        if let Value::Locator(id) = found {
            let locator = &mut self.heap.locators[id];
            locator.is_untraced |= !matches!(receiver, Value::Locator(_));
            match locator.nameless {
                _ if !TRAVERSALS.contains(&name) => {}
                _ if locator.drives.is_empty() => (locator.nameless, locator.is_untraced) = (None, true),
                Some(Nameless::Button | Nameless::Submit) => {}
                _ => locator.nameless = Some(Nameless::Element),
            }
        }
        found
    }

    fn network(&mut self, name: &str, args: &[Value]) -> Value {
        let spelled_method = |value: &Value| value.texts().first().and_then(|text| Method::named(text));
        let has_method = args.len() > 1
            && args[0].texts().first().is_some_and(|text| {
                !text.is_empty() && text.chars().all(|letter| letter.is_ascii_uppercase())
                    || spelled_method(&args[0]).is_some()
            });
        let (mut method, args) = if has_method { (args[0].clone(), &args[1..]) } else { (Value::Undefined, args) };
        let mut url = args.first().cloned().unwrap_or(Value::Undefined);
        if matches!(url, Value::Object(_)) {
            let handlers = self.entries(&url).into_iter().filter(|(_, option)| matches!(option, Value::Function(_)));
            handlers.for_each(|(_, handler)| self.escape(&handler));
            method = self.get(&url, "method");
            url = Value::any(["url", "pathname", "path"].map(|key| self.get(&url, key)).into());
        }
        let method =
            if method.options().len() == 1 { spelled_method(&method).unwrap_or(Method::Any) } else { Method::Any };
        let purpose = match name {
            "visit" => Purpose::Visit,
            "intercept" | "route" => Purpose::Intercept(method),
            _ => Purpose::Request(method),
        };
        self.note_url(purpose, &url);
        self.call_unknown(args.get(1..).unwrap_or_default());
        self.heap.locator(Locator::default())
    }

    fn assertion(&mut self, receiver: &Value, chainer: &str, expected: Option<&Value>) -> Value {
        let Value::Locator(id) = receiver else { return receiver.clone() };
        let (chain, expected) = (self.heap.locators[*id].clone(), expected.cloned().unwrap_or(Value::Undefined));
        let (is_negated, chainer) = chainer.strip_prefix("not.").map_or((false, chainer), |positive| (true, positive));
        if chain.is_location && !is_negated {
            let is_partial = chainer.starts_with("contain") || chainer.starts_with("include");
            self.note_url(
                Purpose::Expect,
                &if is_partial { concat(&[Value::Unknown, expected, Value::Unknown]) } else { expected },
            );
        } else if is_negated && chainer == "exist"
            || chainer == "have.length" && expected == Value::External("0".into())
        {
            chain.drives.iter().for_each(|&drive| self.trace.drives[drive].is_required = false);
        } else if TEXT_CHAINERS.contains(&chainer) && !chain.is_location {
            let drives = self.seek(SoughtKind::Text, &expected, true);
            self.use_drives(drives, false, !is_negated && !chain.drives.is_empty());
        } else {
            if chain.subject == Subject::Text {
                self.match_text(chainer, &expected);
            }
            self.escape(&expected);
        }
        receiver.clone()
    }
}
