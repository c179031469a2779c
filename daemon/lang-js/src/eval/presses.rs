//! Clicks and key presses on what test code finds by its kind alone, such as the first row or the submit button.

use base::pattern::has_hole;
use facts::LeapKind;

use super::Interpreter;
use super::value::Value;

/// Methods and commands after which their element has the focus.
const FOCUSING: &[&str] =
    &["fill", "type", "pressSequentially", "clear", "focus", "click", "check", "select", "selectOption", "press"];

/// With a modifier, these select, copy, paste or undo in what was clicked.
const EDITING_KEYS: &[&str] = &["a", "c", "v", "x", "y", "z"];

/// More characters are text.
const MAX_HOTKEY_LENGTH: usize = 2;
/// Playwright's names for keys that print a character.
const SIGNS: &[&str] = &["Slash", "Backslash", "Comma", "Period", "Backquote", "BracketLeft", "BracketRight"];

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

impl Interpreter<'_> {
    /// Notes where a key that is pressed next would go, or a click on a point.
    pub(super) fn note_focus(&mut self, locator: usize, action: &str) {
        if action == "boundingBox" {
            self.steps.measured.insert(locator);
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
        let mut clicked = Value::Locator(locator);
        if nameless == Some(Nameless::Element) || nameless == Some(Nameless::Button) && is_anywhere {
            let anything = self.seek_anything();
            clicked = self.narrowed(if is_anywhere { &Value::Undefined } else { &clicked }, anything);
        }
        if let Value::Locator(clicked) = clicked {
            self.use_locator(clicked, true, is_required);
        }
        match nameless {
            Some(Nameless::Submit) => self.send_form(),
            // That only opens it, or gives it the focus.
            Some(Nameless::Field) if action == "click" => {}
            Some(Nameless::Button | Nameless::Field) if is_anywhere => self.press_anything(),
            Some(Nameless::Button) => {
                let around = self.heap.locators[locator].drives.iter();
                around.for_each(|&drive| self.trace.drives[drive].holds_nameless_button = true)
            }
            _ => {}
        }
    }

    /// On the keyboard, or typed into the element that has the focus.
    pub(super) fn press_key(&mut self, key: &str) {
        let edits = key.rsplit_once('+').is_some_and(|(_, last)| EDITING_KEYS.contains(&&*last.to_lowercase()));
        let may_go_anywhere = self.steps.focused.is_none() || self.steps.may_have_lost_focus && !edits;
        let is_a_letter =
            |key: &str| key.trim_start_matches("Key").trim_start_matches("Digit").len() == 1 || SIGNS.contains(&key);
        if key.ends_with("Tab") {
            self.steps.focused = None;
        } else if key.ends_with("Enter") {
            if self.steps.focused.is_none() {
                self.click_anything();
            }
            self.send_form();
            if may_go_anywhere && self.steps.focused.is_some() {
                self.press_anything();
            }
        } else if may_go_anywhere && key.rsplit('+').next().is_some_and(is_a_letter) {
            // A hotkey.
            self.press_anything();
        }
    }

    /// The one around the field that has the focus. It follows no link.
    fn send_form(&mut self) {
        let field = self.steps.focused.map_or(&[][..], |locator| &self.heap.locators[locator].drives);
        field.iter().for_each(|&drive| self.trace.drives[drive].is_clicked = true);
        if field.is_empty() { self.press_anything() } else { self.steps.close() }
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

    pub(super) fn press_anything(&mut self) {
        self.steps.close();
        self.steps.open(LeapKind::Press, self.steps.holder().unwrap_or(self.at));
    }
}
