//! The order of a test's steps, as far as it says where an unknown URL or link leads, and where that came from.

use std::collections::BTreeSet;

use base::pattern::{HOLE, letter_count};
use facts::{At, Leap, LeapKind};
use heck::ToSnakeCase;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Interpreter, Value};
use crate::extract::syntax::{Call, Expr};

/// A call with one word from each list reads a mail: `waitForEmail`, `mailbox.latest`.
const MAIL_WORDS: &[&str] = &[
    "mail",
    "mails",
    "email",
    "emails",
    "inbox",
    "mailbox",
    "mailpit",
    "mailhog",
    "maildev",
    "mailosaur",
    "mailslurp",
    "inbucket",
    "mailer",
];
const READING_WORDS: &[&str] =
    &["read", "get", "fetch", "wait", "last", "latest", "link", "links", "url", "extract", "capture", "from", "search"];
/// `getEmailInput` does not.
const FIELD_WORDS: &[&str] = &["input", "field", "address"];
/// The last word of a name whose value fills one parameter of a URL.
const ID_WORDS: &[&str] = &["id", "uuid", "slug", "username", "token", "code"];
/// After these, what is found says nothing of where an earlier step landed.
const LEAVING_CALLS: &[&str] = &["goBack", "goForward", "go", "back", "close", "bringToFront"];
const TRANSLATORS: &[&str] = &["t", "$t", "translate"];
/// How the names of an origin end, in lower case and without separators.
const ORIGIN_NAMES: &[&str] = &["baseurl", "appurl", "siteurl", "frontendurl", "origin"];
/// So a variable of the environment ends that holds the app's address. In code, `targetUrl` may be any page.
const ORIGIN_VARIABLES: &[&str] =
    &["TARGET_URL", "SERVER_URL", "HOST_URL", "WEB_URL", "CLIENT_URL", "PUBLIC_URL", "ROOT_URL", "E2E_URL"];

#[derive(Default)]
pub struct Steps {
    leaps: Vec<Following>,
    /// The leaps from here on are still taking steps.
    first_open: usize,
    /// How many branches, loops and attempts the code being run lies in.
    depth: usize,
    has_read_mail: bool,
    /// Whether each call that has been run reads mail, since a helper is run again for every test.
    mail_readers: FxHashMap<*const Call, bool>,
    /// For each function being run, its call if that passed something unknown.
    pub unknown_arguments: Vec<Option<At>>,
    /// Whether the next function to run gets its arguments from the runner or a library.
    pub is_calling_back: bool,
    /// The locator that was last acted on, on which a key press acts.
    pub focused: Option<usize>,
    /// Whether that was a click, which may have opened a menu or a dialog that took the focus.
    pub may_have_lost_focus: bool,
    /// Whether a hotkey has been pressed since the last visit, which may have opened a command palette.
    pub follows_a_hotkey: bool,
    /// Whether the mouse's button is down, and the mouse has not moved since.
    pub holds_the_mouse: bool,
    /// The locators whose places were asked for, at which the mouse may be aimed.
    pub measured: BTreeSet<usize>,
    /// Those that test code sets itself, and below which a relative URL lies.
    pub base_urls: BTreeSet<String>,
    /// A feature's drives whose names are wholly computed.
    pub computed: FxHashSet<usize>,
    /// The drives for what a test may have meant. They do not show where it is.
    pub guessed: FxHashSet<usize>,
    /// The drives that name something around or beside the element that their selector finds.
    pub around: FxHashSet<usize>,
}

/// A leap, and the drives that follow it.
struct Following {
    leap: Leap,
    drives: Vec<usize>,
    /// A step that lies deeper may be left out or may fail, and so says nothing of where this landed.
    depth: usize,
}

impl Steps {
    pub fn close(&mut self) {
        self.first_open = self.leaps.len();
    }

    pub fn end_test(&mut self) {
        self.close();
        (self.has_read_mail, self.focused, self.measured) = (false, None, BTreeSet::new());
        self.follows_a_hotkey = false;
    }

    pub fn open(&mut self, kind: LeapKind, at: At) {
        if matches!(kind, LeapKind::Visit(_)) {
            (self.focused, self.follows_a_hotkey) = (None, false);
        }
        let kind = match kind {
            LeapKind::Visit(url) if self.has_read_mail && url.contains(HOLE) => LeapKind::MailLink(url),
            other => other,
        };
        let leap = Leap { kind, at, found: Vec::new(), expected: Vec::new() };
        self.leaps.push(Following { leap, drives: Vec::new(), depth: self.depth });
    }

    pub fn find(&mut self, drives: &[usize]) {
        self.surely_followed().for_each(|following| following.drives.extend(drives));
    }

    pub fn expect(&mut self, url: &str) {
        self.surely_followed().for_each(|following| following.leap.expected.push(url.into()));
    }

    fn surely_followed(&mut self) -> impl Iterator<Item = &mut Following> {
        self.leaps[self.first_open..].iter_mut().filter(|following| following.depth >= self.depth)
    }

    /// The outermost of the calls that handed an unknown value down to the code being run.
    pub fn holder(&self) -> Option<At> {
        self.unknown_arguments.iter().rev().map_while(|at| *at).last()
    }
}

impl Interpreter<'_> {
    /// Runs code that may be left out, or whose failure may be caught.
    pub(super) fn perhaps<T>(&mut self, run: impl FnOnce(&mut Self) -> T) -> T {
        self.steps.depth += 1;
        let result = run(self);
        self.steps.depth -= 1;
        result
    }

    /// What follows a loop says only where its last round ended.
    pub(super) fn repeatedly(&mut self, run: impl FnOnce(&mut Self)) {
        let before = self.steps.leaps.len();
        run(self);
        if self.steps.leaps.len() > before {
            self.steps.close();
        }
    }

    pub(super) fn finish_leaps(&mut self) {
        for Following { mut leap, drives, .. } in std::mem::take(&mut self.steps.leaps) {
            let written = drives.into_iter().filter(|drive| !self.steps.guessed.contains(drive));
            let drives = written.map(|drive| &self.trace.drives[drive]);
            leap.found =
                drives.filter(|drive| drive.is_required && !drive.is_probed).map(|drive| drive.sought).collect();
            leap.found.sort_unstable();
            leap.found.dedup();
            self.trace.leaps.push(leap);
        }
    }

    /// A click ends what the steps say of an earlier leap, and is one itself if it is on a link with no known name
    /// or on a class.
    pub(super) fn note_click(&mut self, locator: usize) {
        self.steps.close();
        self.click_by_data(locator);
        let locator = &self.heap.locators[locator];
        let soughts = || locator.targets.iter().map(|&drive| self.trace.drives[drive].sought);
        if locator.is_link && soughts().any(|sought| letter_count(&sought.pattern) == 0) {
            let key =
                soughts().find(|sought| sought.kind == facts::SoughtKind::Text && letter_count(&sought.pattern) > 0);
            let at = self.steps.holder().unwrap_or(self.at);
            let mut around = locator.drives.iter().filter(|drive| !locator.targets.contains(drive));
            let is_enclosed = locator.is_in_content
                || around.any(|&drive| {
                    let sought = self.trace.drives[drive].sought;
                    sought.kind == facts::SoughtKind::Text && letter_count(&sought.pattern) > 0
                });
            self.steps.open(LeapKind::Click { key, is_enclosed }, at);
        }
        let classes = locator.drives.iter().map(|&drive| self.trace.drives[drive].sought);
        for class in classes.filter(|sought| sought.kind == facts::SoughtKind::Class) {
            self.steps.open(LeapKind::ClassClick(class), self.at);
        }
    }

    /// What the names in a call tell, where its code tells nothing.
    pub(super) fn by_its_name(&mut self, call: &Call, args: &[Value], result: Value) -> Value {
        if self.runner.is_none() || self.muted > 0 {
            return result;
        }
        self.steps.has_read_mail |= *self.steps.mail_readers.entry(call).or_insert_with(|| reads_mail(call));
        if LEAVING_CALLS.contains(&call.name()) {
            self.steps.close();
        }
        let is_unknown = !result.options().iter().all(Value::is_known);
        let is_key = |key: &String| !key.contains([' ', HOLE]) && key.to_snake_case().contains('_');
        match (call.name(), args.first()) {
            (name, Some(key)) if is_unknown && TRANSLATORS.contains(&name) => {
                let keys = key.spellings();
                if keys.iter().all(is_key) {
                    Value::any(keys.into_iter().map(|key| Value::Message(key.into())).collect())
                } else {
                    result
                }
            }
            ("config" | "env", Some(Value::Text(name, _))) if is_unknown && is_origin(name) => {
                Value::External(name.clone())
            }
            _ => result,
        }
    }

    /// In `/${shop.id}` the hole is one parameter, and not any path.
    pub(super) fn mark_parameters(&self, parts: &[Expr], values: &mut [Value]) {
        if self.runner.is_none() {
            return;
        }
        for at in 1..parts.len() {
            let is_whole_segment =
                parts[at - 1].as_str().is_some_and(|before| before.ends_with('/') && !before.contains(' '))
                    && parts.get(at + 1).is_none_or(|after| {
                        after.as_str().is_some_and(|after| after.is_empty() || after.starts_with(['/', '?', '#']))
                    });
            let is_id = || {
                parts[at].last_name().to_snake_case().rsplit('_').next().is_some_and(|word| ID_WORDS.contains(&word))
            };
            let is_at_root = || parts[..at].iter().filter_map(Expr::as_str).all(|text| letter_count(text) == 0);
            if is_whole_segment && !values[at].options().iter().any(Value::is_known) && is_id() && is_at_root() {
                values[at] = Value::text(&format!(":{HOLE}"));
            }
        }
    }

    pub(super) fn holds_unknown(&self, value: &Value) -> bool {
        let is_unknown = |option: &Value| match option {
            Value::External(path) => !matches!(&**path, "page" | "context" | "browser" | "request"),
            Value::Text(text, _) => text.contains(HOLE),
            other => *other == Value::Unknown,
        };
        value.options().iter().any(|option| match option {
            Value::Object(id) => {
                self.heap.objects[*id].props.iter().flat_map(|(_, part)| part.options()).any(is_unknown)
            }
            other => is_unknown(other),
        })
    }

    pub(super) fn holds_page(&self, value: &Value) -> bool {
        match value {
            Value::Object(id) => {
                self.heap.objects[*id].own("page").is_some_and(|page| matches!(page, Value::External(_)))
            }
            other => *other == Value::External("page".into()),
        }
    }
}

/// Whether a name from the environment is that of the app's own address.
pub fn is_origin(name: &str) -> bool {
    let plain = name.to_ascii_lowercase().replace('_', "");
    ORIGIN_NAMES.iter().any(|end| plain.ends_with(end)) || ORIGIN_VARIABLES.iter().any(|end| name.ends_with(end))
}

fn reads_mail(call: &Call) -> bool {
    let mut names = call.callee.dotted().unwrap_or_else(|| vec![call.name()]);
    if call.name() == "task" {
        names.extend(call.args.first().and_then(Expr::as_str));
    }
    let lowered = names.concat().to_ascii_lowercase();
    if !MAIL_WORDS.iter().any(|word| lowered.contains(word)) {
        return false;
    }
    let words = names.join("_").to_snake_case();
    let has = |list: &[&str]| words.split('_').any(|word| list.contains(&word));
    has(MAIL_WORDS) && has(READING_WORDS) && !has(FIELD_WORDS)
}
