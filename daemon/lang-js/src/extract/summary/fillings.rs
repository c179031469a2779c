//! What a link or a button shows beside its own wording. A spec may find it by that too.

use base::pattern::has_hole;
use facts::test_ids::is_test_id;
use facts::{Filling, MarkKind};

use super::Summary;
use super::elements::{TEXT_ATTRIBUTES, holds_a_url, is_handler, target_of};
use super::links::{is_a_picture, is_component};
use crate::extract::syntax::{Call, Element, Expr, Prop, prop};

/// Attributes that set an element's content.
const CONTENT_ATTRIBUTES: &[&str] =
    &["v-html", "v-text", "x-html", "x-text", "set:html", "innerHTML", "innerText", "textContent"];
/// Those that name markup which stands elsewhere.
const OUTLET_ATTRIBUTES: &[&str] = &["ngTemplateOutlet", "ngComponentOutlet", "aria-labelledby"];
/// Those of a component that give it nothing to show.
const UNSHOWN_ATTRIBUTES: &[&str] = &["class", "className", "style", "key", "ref", "id", "icon", "active", "disabled"];
/// Words in the names of packages of icons.
const ICON_PACKAGES: &[&str] = &["icons", "lucide", "feather", "phosphor"];
const CLICKS: &[&str] = &["click", "press", "select"];
/// A link with more parts may show anything.
const MAX_PARTS: usize = 64;

impl Summary<'_> {
    /// Of an element that may lead away when it is clicked or sent.
    pub fn mark_filling(&mut self, element: &Element) {
        let is_a_link = target_of(element).is_some() || is_given_a_path(element);
        let has = |is_meant: fn(&str) -> bool| element.attributes.iter().any(|attribute| is_meant(attribute.name()));
        let handles_clicks = has(is_handler) && !element.children.is_empty() && !is_a_form(element);
        if !(is_a_link || handles_clicks || has(holds_a_url) || has(handles_a_click) || is_a_button(element)) {
            return;
        }
        let (mut filling, mut has_a_button) = (self.filling_by_attributes(element), !is_a_link || is_a_button(element));
        let (mut pending, mut texts) = (Vec::from_iter(&element.children), 0);
        for _ in 0..MAX_PARTS {
            let Some(part) = pending.pop() else { break };
            texts += usize::from(part.as_str().is_some_and(|text| !text.trim().is_empty()));
            has_a_button |= matches!(part, Expr::Element(inner) if is_a_button(inner));
            filling = filling.max(self.filling_by(part, target_of(element).is_some(), &mut pending));
        }
        // Texts in several elements are joined only where the target or the handler is written beside them.
        filling = filling.max((texts > 1 && !has(is_handler) && !has(holds_a_url)).then_some(Filling::Data));
        if let Some(filling) = filling.max((!pending.is_empty()).then_some(Filling::Markup)) {
            let kind = if has_a_button { MarkKind::ButtonFilling } else { MarkKind::Filling };
            self.add_mark(kind(filling), "", element.line);
        }
    }

    /// Adds the parts inside this one to `pending`.
    fn filling_by<'e>(&self, part: &'e Expr, is_a_link: bool, pending: &mut Vec<&'e Expr>) -> Option<Filling> {
        match part {
            Expr::Element(inner) if matches!(&*inner.tag, "slot" | "ng-content") => return Some(Filling::Slot),
            Expr::Element(inner) if is_a_picture(inner) || self.is_an_icon(inner) => pending.extend(&inner.children),
            Expr::Element(inner) if is_component(inner) && inner.children.is_empty() => return Some(Filling::Markup),
            Expr::Element(inner) => {
                pending.extend(&inner.children);
                return self.filling_by_attributes(inner);
            }
            Expr::Choice(options) => pending.extend(&options[1..]),
            Expr::Fallback(options) => pending.extend(&**options),
            // Angular's `'basket.open' | translate`.
            Expr::Other(operands) if operands.first().is_none_or(|first| first.as_str().is_some()) => {}
            Expr::Call(call) => return self.filling_by_a_call(call),
            Expr::Name(_) | Expr::Member(..) if part.last_name() == "children" => return Some(Filling::Slot),
            Expr::Name(name) if self.holds_markup(name) => return Some(Filling::Markup),
            // A constant is a link's label already, but no button's.
            Expr::Name(_) | Expr::Member(..) if !is_a_link => return Some(Filling::Data),
            _ => return self.is_data(part).then_some(Filling::Data),
        }
        None
    }

    fn is_an_icon(&self, element: &Element) -> bool {
        self.import_source(&element.tag).is_some_and(|source| ICON_PACKAGES.iter().any(|word| source.contains(word)))
    }

    fn filling_by_a_call(&self, call: &Call) -> Option<Filling> {
        let is_imported = |name: &str| self.import_source(name).is_some();
        match (call.name(), &call.args[..], &call.callee) {
            ("children", ..) => Some(Filling::Slot),
            // A message, by its key.
            (_, [Expr::Str(..)], _) => None,
            (_, [Expr::Str(..), ..], _) => Some(Filling::Data),
            (_, [], Expr::Member(messages, _)) if messages.root().last_name() == "m" => None,
            (name, _, Expr::Name(_)) if !is_imported(name) => Some(Filling::Markup),
            (name, ..) if name.starts_with("render") || name == "map" => Some(Filling::Markup),
            _ => Some(Filling::Data),
        }
    }

    fn filling_by_attributes(&self, element: &Element) -> Option<Filling> {
        let may_show = |name: &str| {
            let is_unshown = UNSHOWN_ATTRIBUTES.contains(&name) || name.is_empty() || name.contains(['-', ':']);
            is_component(element) && !(is_unshown || holds_a_url(name) || is_handler(name) || is_test_id(name))
        };
        let of = |attribute: &Prop| match attribute.name() {
            // A button anywhere may name a form as its own.
            "id" if is_a_form(element) => Some(Filling::Markup),
            "children" => Some(Filling::Slot),
            "dangerouslySetInnerHTML" => Some(Filling::Data),
            name if OUTLET_ATTRIBUTES.contains(&name) => Some(Filling::Markup),
            name if TEXT_ATTRIBUTES.contains(&name) || CONTENT_ATTRIBUTES.contains(&name) || may_show(name) => {
                self.filling_by(&attribute.value, true, &mut Vec::new()).map(|_| Filling::Data)
            }
            _ => None,
        };
        element.attributes.iter().filter_map(of).max()
    }

    fn is_data(&self, value: &Expr) -> bool {
        !matches!(value, Expr::Undefined | Expr::Bool(_) | Expr::Function(_) | Expr::Object(_))
            && self.fold(value).iter().any(|text| has_hole(text))
    }

    fn holds_markup(&self, variable: &str) -> bool {
        let is_markup = |value: &&Expr| match value {
            Expr::Choice(options) => options.iter().any(|option| matches!(option, Expr::Element(_))),
            _ => matches!(value, Expr::Element(_)),
        };
        match self.local(variable) {
            Some(local) => local.values.iter().any(is_markup),
            None => self.top_values.get(variable).is_some_and(is_markup),
        }
    }
}

fn handles_a_click(attribute: &str) -> bool {
    is_handler(attribute) && CLICKS.iter().any(|event| attribute.to_ascii_lowercase().contains(event))
}

fn is_a_button(element: &Element) -> bool {
    let tag = element.tag.to_ascii_lowercase();
    tag.ends_with("button")
        || tag.ends_with("btn")
        || prop(&element.attributes, "role").and_then(Expr::as_str) == Some("button")
}

fn is_a_form(element: &Element) -> bool {
    element.tag.to_ascii_lowercase().ends_with("form")
}

/// A component may forward it to a link.
fn is_given_a_path(element: &Element) -> bool {
    let is_a_path = |attribute: &Prop| attribute.value.as_str().is_some_and(|text| text.starts_with('/'));
    is_component(element) && element.attributes.iter().any(is_a_path)
}
