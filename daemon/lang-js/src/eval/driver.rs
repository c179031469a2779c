//! What the runners have in common: tests and their titles, and URLs.

use std::slice::from_ref;

use base::pattern::{HOLE, HOLE_STR, letter_count};
use e2e_impactd_proto::terms::Framework;
use facts::{LeapKind, Method, Purpose, UrlUse};

use super::leaps::is_origin;
use super::{Interpreter, Value};
use crate::extract::syntax::Expr;
use crate::names::TEST_FUNCTIONS;

/// The events that may follow a link or send a form, when test code fires them itself.
const ACTIVATIONS: &[&str] = &[
    "click",
    "dblclick",
    "mousedown",
    "mouseup",
    "pointerdown",
    "pointerup",
    "touchend",
    "submit",
    "keydown",
    "keyup",
    "keypress",
    "change",
];
/// What test code calls the page's window or its document.
const WINDOWS: &[&str] = &["window", "win", "w", "document", "doc", "globalThis", "self", "top", "parent"];
/// What `page.url()` gives: a screen that is reached already.
pub const CURRENT_URL: &str = "the current URL";
/// What an element's `src` holds: a URL that the page has requested by itself.
pub const LOADED_URL: &str = "a loaded URL";

impl Interpreter<'_> {
    /// The result of a call to the runner, if this is one. `path` is the receiver's dotted name, if it has one.
    pub(super) fn drive(&mut self, receiver: &Value, path: &str, name: &str, args: &[Value]) -> Option<Value> {
        if self.muted > 0 {
            return None;
        }
        if let Some(result) = self.glue_call(name, args) {
            return Some(result);
        }
        if let Some(result) = self.runner.and_then(|_| self.matcher_call(path, name, args)) {
            return Some(result);
        }
        if let (Some("location"), "assign" | "replace", [url]) = (path.rsplit('.').next(), name, args)
            && matches!(receiver, Value::External(_) | Value::Unknown)
            && (name == "assign" || !path.contains('.') || path.split('.').any(is_a_window))
            && !matches!(url, Value::External(place) if place.ends_with("location.href"))
        {
            self.send_the_browser(url);
        }
        let root = if path.is_empty() { name } else { path.split('.').next().unwrap_or(path) };
        let is_cypress = self.runner.is_some_and(|runner| runner.framework == Framework::Cypress);
        let declares = match root {
            "context" | "after" | "afterEach" => is_cypress,
            _ => TEST_FUNCTIONS.contains(&root) || name == "mergeTests",
        };
        if declares {
            return Some(self.test_method(None, name, args));
        }
        let driven = match self.runner {
            Some(_) if is_cypress => self.cypress(receiver, path, name, args),
            Some(_) => self.playwright(receiver, path, name, args),
            None => None,
        };
        driven.or_else(|| self.http_call(path, name, args))
    }

    /// Of an assignment, if that is to the page's `location` and changes more than its query or its fragment.
    pub(super) fn note_new_location(&mut self, [target, written]: &[Expr; 2], url: &Value) {
        if !is_the_location(target) {
            return;
        }
        let mut parts =
            Vec::from_iter(if let Expr::Concat(parts, _) = written { &parts[..] } else { from_ref(written) });
        parts.retain(|part| part.as_str() != Some(""));
        let keeps_the_path = |added: &&Expr| added.as_str().is_some_and(|added| added.starts_with(['?', '#', '&']));
        let stays =
            matches!(&parts[..], [old, added @ ..] if is_the_location(old) && added.first().is_none_or(keeps_the_path));
        if !stays {
            self.send_the_browser(url);
        }
    }

    /// A path that is written out counts already, as all do.
    fn send_the_browser(&mut self, url: &Value) {
        let is_written = |url: &String| {
            url.starts_with(['/', '#'])
                && !(url.strip_prefix('/').is_some_and(|rest| rest.starts_with(HOLE)) && letter_count(url) == 0)
        };
        if self.runner.is_some() && self.muted == 0 && !url.spellings().iter().all(is_written) {
            self.note_url(Purpose::Visit, url);
        }
    }

    pub(super) fn note_url(&mut self, purpose: Purpose, url: &Value) {
        let is_matcher = matches!(purpose, Purpose::Expect | Purpose::Intercept(_));
        if purpose == Purpose::Visit {
            self.steps.close();
        }
        let is_loaded = |option: &Value| matches!(option, Value::External(name) if &**name == LOADED_URL);
        let is_requested_again =
            matches!(purpose, Purpose::Request(Method::Get | Method::Any)) && url.options().iter().any(is_loaded);
        for option in url.options() {
            let patterns = match option {
                _ if is_requested_again && (is_loaded(option) || option.spellings() == [""]) => continue,
                Value::Function(_) if purpose == Purpose::Expect => {
                    self.call(option, &[Value::External(CURRENT_URL.into())]);
                    continue;
                }
                Value::Function(_) => {
                    self.escape(option);
                    continue;
                }
                Value::External(name) if &**name == CURRENT_URL => continue,
                Value::Undefined if url.options().len() > 1 => continue,
                Value::External(name) if is_origin(name) && purpose == Purpose::Visit => vec!["/".to_owned()],
                _ => option.patterns(),
            };
            for pattern in patterns {
                if pattern.starts_with("file:") || pattern.starts_with("data:") {
                    self.mention(&pattern, option.origin());
                }
                let pattern = if is_matcher { pattern.replace("**", HOLE_STR).replace('*', HOLE_STR) } else { pattern };
                let holder = if letter_count(&pattern) == 0 { self.steps.holder() } else { None };
                let at = option.origin().or(holder).unwrap_or(self.at);
                match purpose {
                    Purpose::Visit => self.steps.open(LeapKind::Visit(pattern.as_str().into()), at),
                    Purpose::Expect => self.steps.expect(&pattern),
                    _ => {}
                }
                self.trace.urls.push(UrlUse { purpose, pattern: pattern.into(), at, is_shared: self.is_shared });
            }
        }
    }
}

fn is_the_location(place: &Expr) -> bool {
    match place.dotted().unwrap_or_default()[..] {
        [.., "location", "href"] | ["location", "pathname"] => true,
        [.., holder, "location"] | [.., holder, "location", "pathname"] => is_a_window(holder),
        _ => false,
    }
}

fn is_a_window(name: &str) -> bool {
    WINDOWS.contains(&name.trim_start_matches('$'))
}

/// Whether an event that test code fires may act as a click does.
pub fn activates(event: Option<&Value>) -> bool {
    let names = event.map(Value::spellings).unwrap_or_default();
    names.iter().any(|name| name.contains(HOLE) || ACTIVATIONS.contains(&name.as_str()))
}
