//! The element that a Cypress chain hands on: to an alias, to a callback, or as its text.

use facts::ElementKind;

use super::configs::task_option;
use super::cypress::SELECTING;
use super::driver::CURRENT_URL;
use super::exprs::merge;
use super::matchers::SHOWN_TEXT;
use super::value::Locator;
use super::{Interpreter, Value};

const CALLERS: &[&str] = &["then", "each", "should", "and", "within"];
/// jQuery's methods that only choose among the elements.
const CHOOSERS: &[&str] = &["first", "last", "eq", "get"];

/// What a chain stands for.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Subject {
    #[default]
    Chain,
    /// A jQuery object, as a callback gets it.
    Element,
    Text,
    /// What a task yields, by the place of its first value among the runner's options.
    Yield(usize),
    /// Any other property.
    Other,
}

impl Interpreter<'_> {
    /// The result of a command or a method that only hands a subject on or reads it, if this is one.
    pub(super) fn subject_call(&mut self, receiver: &Value, name: &str, args: &[Value]) -> Option<Value> {
        let word = args.first().and_then(|first| first.texts().pop()).unwrap_or_default();
        let options = self.runner.map_or(&[][..], |runner| runner.options);
        if let ("task", [Value::Text(..), ..]) = (name, args)
            && let Some(first) = options.iter().position(|(option, _)| *option == task_option(&word))
        {
            self.call_unknown(args);
            return Some(self.heap.locator(Locator { subject: Subject::Yield(first), ..Locator::default() }));
        }
        let &Value::Locator(id) = receiver else {
            let element = match (name, args.first()?) {
                ("get", Value::Text(..)) => self.context.elements.get(word.strip_prefix('@')?)?.clone(),
                ("wrap", &Value::Locator(element)) => self.with_subject(element, Subject::Chain),
                _ => return None,
            };
            // It may be one row of many, whose name says nothing of the link around or inside it.
            return Some(Value::any(vec![element, self.heap.locator(Locator::default())]));
        };
        let Locator { subject, is_location, ref drives, nameless, kind, .. } = self.heap.locators[id];
        let is_found =
            subject == Subject::Chain && (!drives.is_empty() || nameless.is_some() || kind == ElementKind::Field);
        match (subject, name, args.last()) {
            (Subject::Element, "text", _) => Some(Value::External(SHOWN_TEXT.into())),
            (Subject::Element, "click" | "submit" | "trigger", _) => None,
            (Subject::Element, ..) if CHOOSERS.contains(&name) => Some(receiver.clone()),
            // jQuery may find nothing, so this requires nothing.
            (Subject::Element, _, Some(selector)) if SELECTING.contains(&name) => {
                let drives = self.seek_selector(selector);
                Some(self.selected(receiver, selector, drives))
            }
            (Subject::Element, ..) => Some(self.call_unknown(args)),
            (_, "as", _) if is_found => {
                let known = self.context.elements.entry(word).or_insert(Value::Undefined);
                *known = merge(known.clone(), receiver.clone());
                None
            }
            (_, "invoke", _) if is_found && matches!(&*word, "click" | "submit") => {
                Some(self.other_command(receiver, &word, &[]))
            }
            (_, "invoke", Some(selector)) if is_found && SELECTING.contains(&&*word) => {
                let drives = self.seek_selector(selector);
                Some(self.selected(receiver, selector, drives))
            }
            (_, "invoke" | "its", _) if is_found => {
                self.call_unknown(args);
                Some(self.with_subject(id, if word == "text" { Subject::Text } else { Subject::Other }))
            }
            (_, _, Some(callback @ Value::Function(_))) if CALLERS.contains(&name) => {
                let handed = match subject {
                    _ if is_location => Value::External(CURRENT_URL.into()),
                    Subject::Text => Value::External(SHOWN_TEXT.into()),
                    Subject::Yield(first) => {
                        let paths = options[first..].iter().take_while(|(option, _)| *option == options[first].0);
                        Value::any(paths.map(|(_, path)| Value::text(path)).collect())
                    }
                    _ if is_found => self.with_subject(id, Subject::Element),
                    _ => return None,
                };
                self.call_back_with(callback, handed);
                Some(self.narrowed(receiver, Vec::new()))
            }
            _ => None,
        }
    }

    fn with_subject(&mut self, locator: usize, subject: Subject) -> Value {
        let changed = Locator { subject, ..self.heap.locators[locator].clone() };
        self.heap.locator(changed)
    }
}
