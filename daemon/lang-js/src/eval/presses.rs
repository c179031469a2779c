//! Clicks and key presses on what test code finds by no wording, such as the first row or the submit button.

use base::pattern::{has_hole, letter_count};
use facts::{ElementKind, LeapKind, SoughtId, SoughtKind};

use super::Interpreter;
use super::value::{Locator, Value};

/// Methods and commands after which their element has the focus.
const FOCUSING: &[&str] =
    &["fill", "type", "pressSequentially", "clear", "focus", "click", "check", "select", "selectOption", "press"];
const TYPING: &[&str] = &["fill", "type", "pressSequentially", "clear"];
/// Those that set a field, which is no link.
pub const SETTING: &[&str] = &["check", "select", "selectOption", "selectFile", "setInputFiles"];
/// A library's class with one of these words is a field's.
const FIELD_WORDS: &[&str] = &["checkbox", "radio", "switch", "slider", "input"];

/// With a modifier, these select, copy, paste or undo in what was clicked.
const EDITING_KEYS: &[&str] = &["a", "c", "v", "x", "y", "z"];

/// With one of these, a key is no text, even in a field.
const MODIFIERS: &[&str] = &["control", "ctrl", "meta", "cmd", "command", "alt"];
/// A field whose name has one of these is a command palette's.
const PALETTE_WORDS: &[&str] = &["command", "palette", "cmdk", "kbar", "spotlight", "jump to", "go to"];

/// More characters are text.
const MAX_HOTKEY_LENGTH: usize = 2;
/// Playwright's names for keys that print a character.
const SIGNS: &[&str] = &["Slash", "Backslash", "Comma", "Period", "Backquote", "BracketLeft", "BracketRight"];

/// By an element's role, tag or type.
pub fn kind_of(word: &str) -> ElementKind {
    match Nameless::of(word) {
        None | Some(Nameless::Field) => ElementKind::Field,
        _ if word.eq_ignore_ascii_case("a") || word == "link" => ElementKind::Link,
        _ => ElementKind::Any,
    }
}

/// What a locator's last step finds, where it names nothing.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Nameless {
    /// It may be a link, or lie in one.
    Element,
    /// So may this, and code may navigate when it is clicked.
    Button,
    /// Code may navigate when it is set.
    Field,
    /// A form, or the button that sends it.
    Submit,
}

impl Nameless {
    /// By an element's role, tag or type. None for what only keeps a state.
    pub fn of(kind: &str) -> Option<Self> {
        Some(match kind {
            "checkbox" | "radio" | "switch" | "slider" | "label" | "body" | "file" => return None,
            "form" | "submit" => Self::Submit,
            "button" | "tab" | "menuitem" | "option" | "gridcell" => Self::Button,
            "input" | "textarea" | "select" | "textbox" | "searchbox" | "combobox" => Self::Field,
            _ => Self::Element,
        })
    }
}

/// In Cypress's spelling: a character or two, alone or as in `{ctrl}k` and `{ctrl+k}`.
pub fn is_a_hotkey(keys: &str) -> bool {
    let parts = keys.split('{').map(|part| part.split_once('}').unwrap_or(("", part)));
    let typed = parts.map(|(named, plain)| plain.chars().count() + usize::from(named.contains('+')));
    (1..=MAX_HOTKEY_LENGTH).contains(&typed.sum::<usize>()) && !has_hole(keys)
}

/// In either runner's spelling: a modifier and a key that does not edit, as in `Control+k` and `{ctrl}k`.
pub fn is_a_chord(keys: &str) -> bool {
    let keys = keys.to_lowercase();
    let mut names = keys.split(['{', '}', '+']).filter(|name| !name.is_empty());
    names.next_back().is_some_and(|last| !EDITING_KEYS.contains(&last.trim_start_matches("key")))
        && names.any(|name| MODIFIERS.iter().any(|modifier| name.starts_with(modifier)))
}

impl Interpreter<'_> {
    /// Notes where a key that is pressed next would go, or a click on a point.
    pub(super) fn note_focus(&mut self, locator: usize, action: &str) {
        if action == "boundingBox" {
            self.steps.measured.insert(locator);
        }
        if TYPING.contains(&action) {
            self.heap.locators[locator].drives.iter().for_each(|&drive| self.trace.drives[drive].is_typed_in = true);
        }
        if FOCUSING.contains(&action) && self.heap.locators[locator].nameless != Some(Nameless::Submit) {
            self.steps.focused = Some(locator);
            self.steps.may_have_lost_focus = action == "click";
        }
    }

    pub(super) fn click(&mut self, locator: usize, action: &str, is_required: bool) {
        let found = &self.heap.locators[locator];
        // The code around something that is named is known by that name.
        let (nameless, is_anywhere) = (found.nameless, found.drives.is_empty());
        let is_link = found.is_link && !SETTING.contains(&action);
        let mut clicked = self.heap.locator(Locator { is_link, ..found.clone() });
        if nameless == Some(Nameless::Element) || nameless == Some(Nameless::Button) && is_anywhere {
            let anything = self.seek_anything();
            clicked = self.narrowed(if is_anywhere && !is_link { &Value::Undefined } else { &clicked }, anything);
        }
        if let Value::Locator(clicked) = clicked {
            self.use_locator(clicked, true, is_required);
        }
        match nameless {
            Some(Nameless::Submit) => self.send_form(),
            // That only opens it, or gives it the focus.
            Some(Nameless::Field) if action == "click" => {}
            Some(Nameless::Button | Nameless::Field) if is_anywhere => self.press(LeapKind::Press),
            Some(Nameless::Button) => {
                let around = self.heap.locators[locator].drives.iter();
                around.for_each(|&drive| self.trace.drives[drive].holds_nameless_button = true)
            }
            _ => {}
        }
        if !SETTING.contains(&action) && action != "press" && nameless != Some(Nameless::Submit) {
            self.note_wordless_click(locator);
        }
    }

    /// An element with no name of its own goes by those around it.
    fn note_wordless_click(&mut self, locator: usize) {
        let Locator { ref drives, ref own, kind, .. } = self.heap.locators[locator];
        let named = |drives: &[usize]| {
            let soughts = drives.iter().map(|&drive| self.trace.drives[drive].sought);
            // One letter is in most texts, and so is no name. A number is a day or a page.
            Box::from_iter(soughts.filter(|name| letter_count(&name.pattern) > 1 || name.core().parse::<u8>().is_ok()))
        };
        let own: Box<[SoughtId]> = named(own);
        let tells_enough = |name: &SoughtId| {
            name.kind == SoughtKind::Text || name.pattern.split(['-', '_']).any(|word| FIELD_WORDS.contains(&word))
        };
        if kind != ElementKind::Field && !own.iter().any(tells_enough) {
            let names = if own.is_empty() { named(drives) } else { own };
            self.steps.open(LeapKind::WordlessClick { names, kind }, self.steps.holder().unwrap_or(self.at));
        }
    }

    /// On the keyboard, or typed into the element that has the focus.
    pub(super) fn press_key(&mut self, key: &str) {
        let edits = key.rsplit_once('+').is_some_and(|(_, last)| EDITING_KEYS.contains(&&*last.to_lowercase()));
        let may_go_anywhere = self.steps.focused.is_none() || self.steps.may_have_lost_focus && !edits;
        let last = key.rsplit('+').next().unwrap_or(key);
        let is_a_letter =
            last.trim_start_matches("Key").trim_start_matches("Digit").len() == 1 || SIGNS.contains(&last);
        let is_a_function_key = last.strip_prefix('F').is_some_and(|number| number.parse::<u8>().is_ok());
        if key.ends_with("Tab") {
            self.steps.focused = None;
        } else if key.ends_with("Enter") {
            if self.steps.focused.is_none() {
                self.click_anything();
            }
            self.send_form();
            if may_go_anywhere && self.steps.focused.is_some() {
                self.press(LeapKind::Press);
            }
            self.take_a_command();
        } else if is_a_function_key || is_a_letter && (may_go_anywhere || is_a_chord(key)) {
            self.press_hotkey();
        }
    }

    /// On the keyboard.
    pub(super) fn type_text(&mut self, text: &str) {
        let follows_a_click = self.steps.may_have_lost_focus;
        if text.ends_with('\n') {
            self.press_key("Enter");
        } else if is_a_hotkey(text) && (self.steps.focused.is_none() || follows_a_click && text.parse::<u8>().is_err())
        {
            self.press_hotkey();
        }
    }

    /// Enter takes an entry of a palette, which a hotkey has opened or whose field says what it is.
    pub(super) fn take_a_command(&mut self) {
        let field = self.steps.focused.map_or(&[][..], |locator| &self.heap.locators[locator].drives);
        let mut names = field.iter().map(|&drive| self.trace.drives[drive].sought.pattern.to_lowercase());
        if self.steps.follows_a_hotkey || names.any(|name| PALETTE_WORDS.iter().any(|word| name.contains(word))) {
            self.press_hotkey();
        }
    }

    /// The one around the field that has the focus. It follows no link.
    fn send_form(&mut self) {
        let field = self.steps.focused.map_or(&[][..], |locator| &self.heap.locators[locator].drives);
        field.iter().for_each(|&drive| self.trace.drives[drive].is_clicked = true);
        if field.is_empty() { self.press(LeapKind::Press) } else { self.steps.close() }
    }

    /// To let go where the button was pressed is a click, and anywhere else a drag.
    pub(super) fn use_the_mouse(&mut self, action: &str) {
        if std::mem::replace(&mut self.steps.holds_the_mouse, action == "down") && action == "up" {
            self.click_at_a_point();
        }
    }

    pub(super) fn click_at_a_point(&mut self) {
        std::mem::take(&mut self.steps.measured).into_iter().for_each(|locator| self.click(locator, "click", false));
        self.click_anything();
    }

    pub(super) fn click_anything(&mut self) {
        let anything = self.seek_anything();
        self.use_drives(anything, true, false);
    }

    /// Of an element that was found in a way that is not followed: it may be any link or button in sight.
    pub(super) fn click_unknown(&mut self) {
        self.click_anything();
        let at = self.steps.holder().unwrap_or(self.at);
        self.steps.open(LeapKind::Click { key: None, is_enclosed: false }, at);
        self.steps.open(LeapKind::Press, at);
    }

    pub(super) fn press_hotkey(&mut self) {
        self.steps.follows_a_hotkey = true;
        self.press(LeapKind::Hotkey);
    }

    fn press(&mut self, kind: LeapKind) {
        self.steps.close();
        self.steps.open(kind, self.steps.holder().unwrap_or(self.at));
    }
}
