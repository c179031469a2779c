//! Links that are not known by their own wording: by a variable, by what is inside them, or by what is around them.

use std::collections::BTreeSet;
use std::ops::Range;

use base::pattern::{HOLE_STR, squeeze};
use facts::symbols::{as_route_names, has_symbol};
use facts::test_ids::is_test_id;
use facts::{Mark, MarkKind, provided_name};

use super::Summary;
use super::elements::target_of;
use super::strings::Reading;
use crate::extract::syntax::{Element, Expr, Prop, Stmt, is_a_variable};

/// What the names of components end with that show no text.
const PICTURES: &[&str] = &["Icon", "Logo", "Image", "Img", "Avatar", "Svg", "Tooltip"];
/// Markup with more parts is no label.
const MAX_LABEL_PARTS: usize = 32;
/// A box with more things to click is a region of the page.
const MAX_CLICKABLES: usize = 3;
const CONTROLS: &[&str] = &["button", "input", "select", "textarea", "label", "summary"];

impl Summary<'_> {
    /// Notes the labels that a link has from variables. `own` are the marks of its attributes. True if a component
    /// inside may show one.
    pub fn stand_in_label(&mut self, link: &Element, own: Range<usize>) -> bool {
        let is_wording =
            |(at, mark): (usize, &Mark)| mark.kind == MarkKind::Text || mark.kind == MarkKind::String && at >= own.end;
        let has_wording = self.marks().iter().enumerate().skip(own.start).any(is_wording);
        let (mut pending, mut holds_a_component) = (Vec::from_iter(&link.children), false);
        while let Some(child) = pending.pop() {
            match child {
                Expr::Element(inner) => {
                    holds_a_component |= !is_a_picture(inner) && self.is_the_apps(&inner.tag);
                    pending.extend(&inner.children);
                }
                Expr::Name(_) | Expr::Member(..) if child.last_name() != "children" => {
                    for text in self.fold(child) {
                        let kind = if has_symbol(&text) { MarkKind::Text } else { MarkKind::String };
                        self.mark_values(kind, vec![text], link.line);
                    }
                    let kept = (if let Expr::Name(name) = child { self.local(name) } else { None })
                        .map(|local| local.values.clone());
                    self.label_by(kept.unwrap_or_default());
                    if !has_wording {
                        self.add_mark(MarkKind::Text, HOLE_STR, link.line);
                    }
                }
                _ => {}
            }
        }
        holds_a_component
    }

    /// The test ids and texts of markup that was walked where it is written, and is shown in this link.
    fn label_by(&mut self, mut parts: Vec<&Expr>) {
        for _ in 0..MAX_LABEL_PARTS {
            match parts.pop() {
                Some(Expr::Choice(options)) => parts.extend(options.iter().take(MAX_LABEL_PARTS)),
                Some(Expr::Element(element)) if element.children.len() <= MAX_LABEL_PARTS => {
                    for id in element.attributes.iter().filter(|attribute| is_test_id(attribute.name())) {
                        self.mark_values(MarkKind::TestId, self.fold(&id.value), id.line);
                    }
                    self.text(element);
                    parts.extend(&element.children);
                }
                _ => {}
            }
        }
    }

    /// A link or a button is named by all the text inside it, however many elements that stands in. A form is not.
    pub fn joined_text(&mut self, element: &Element) {
        let (mut pending, mut pieces) = (Vec::from_iter(element.children.iter().rev()), Vec::new());
        for _ in 0..MAX_LABEL_PARTS {
            match pending.pop() {
                Some(Expr::Element(inner)) if inner.children.len() > MAX_LABEL_PARTS => return,
                Some(Expr::Element(inner)) => pending.extend(inner.children.iter().rev()),
                Some(Expr::Str(text, _)) => pieces.extend((!text.trim().is_empty()).then_some(&**text)),
                Some(_) => pieces.push(HOLE_STR),
                None => break,
            }
        }
        let is_split =
            element.children.iter().any(|child| matches!(child, Expr::Element(inner) if !inner.children.is_empty()));
        if is_split && pending.is_empty() && pieces.len() > 1 && &*element.tag != "form" {
            self.mark_values(MarkKind::JoinedText, vec![squeeze(&pieces.join(" "))], element.line);
        }
    }

    /// A component may forward any path that it is given to a link, or show itself as a link that it is given.
    pub fn forwarded_link(&mut self, attribute: &Prop) {
        let targets = match &attribute.value {
            name if matches!(attribute.name(), "routeName" | "route-name") => as_route_names(self.fold(name)),
            Expr::Str(path, _) if path.starts_with('/') && !path.contains('.') => vec![path.to_string()],
            Expr::Element(link) if matches!(attribute.name(), "render" | "as" | "component") => {
                target_of(link).map_or_else(Vec::new, |to| self.fold_url(to))
            }
            _ => return,
        };
        targets.iter().for_each(|target| self.add_mark(MarkKind::Link, target, attribute.line));
    }

    /// Angular's router takes a path in pieces, as `['/', 'cart', id]`, and a field may keep that list.
    pub fn router_commands(&mut self, list: &Expr, pieces: &[Expr]) {
        let is_rooted = |piece: &Expr| piece.as_str().is_some_and(|text| text.starts_with('/'));
        if let [first @ Expr::Str(_, line), rest @ ..] = pieces
            && is_rooted(first)
            && !rest.is_empty()
            && !rest.iter().any(is_rooted)
            && self.strings == Reading::Plain
            && self.facts.imports(|source| source.starts_with("@angular/"))
        {
            self.mark_values(MarkKind::Place, self.fold_url(list), *line);
        }
    }

    /// A link with wording of its own and no target has that among the properties that are spread into it.
    pub fn spread_link(&mut self, element: &Element, first_mark: usize) {
        let is_a_link = &*element.tag == "a" || element.tag.ends_with("Link") || element.tag.ends_with("-link");
        let is_spread = |attribute: &Prop| matches!(attribute.value, Expr::Spread(_)) || attribute.name() == "v-bind";
        if is_a_link
            && target_of(element).is_none()
            && element.attributes.iter().any(is_spread)
            && self.marks()[first_mark..].iter().any(|mark| mark.kind == MarkKind::Text)
        {
            self.add_mark(MarkKind::Link, HOLE_STR, element.line);
        }
    }

    /// A click on a component inside a link is known as one on a component inside a handler's element is.
    pub fn navigate_like_a_handler(&mut self, first_link: usize) {
        self.copy_marks(self.current, first_link..self.mark_count(), MarkKind::Link, MarkKind::Navigation);
    }

    /// Where all that can be clicked in an element is one link, the element's own `names` label that too.
    pub fn name_the_link_inside(&mut self, element: &Element, names: Range<usize>) {
        let is_a_name = |mark: &Mark| matches!(mark.kind, MarkKind::TestId | MarkKind::Id | MarkKind::Classes);
        let marks = self.marks();
        let Some(link) = marks[names.end..].iter().position(|mark| mark.kind.leads_away()) else { return };
        let labels = names.end + link - usize::from(marks[names.end + link].label_marks);
        let is_that_link =
            |(at, mark): (usize, &Mark)| mark.kind == MarkKind::Link && at - usize::from(mark.label_marks) == labels;
        let mut exits = marks.iter().enumerate().skip(names.end).filter(|(_, mark)| mark.kind.leads_away());
        // A link in an attribute counts its labels back from its place, and so cannot be moved.
        let has_its_own = marks[names.clone()].iter().any(|mark| mark.kind.leads_away());
        if has_its_own || labels < names.end || !exits.all(is_that_link) || clickables(element) > 1 {
            return;
        }
        let marks = &mut self.decl(self.current).marks;
        marks[names.start..labels].sort_by_key(is_a_name);
        let count = marks[names.start..labels].iter().filter(|mark| is_a_name(mark)).count();
        for link in marks[labels..].iter_mut().filter(|mark| mark.kind == MarkKind::Link) {
            link.label_marks = link.label_marks.saturating_add(u16::try_from(count).unwrap_or(0));
        }
    }

    /// A component may put the ids and the labels that it is given on its own link or button. One of a few in a box
    /// with an id may fill it.
    pub fn name_the_component_inside(&mut self, element: &Element, first_mark: usize) {
        let names = || self.marks()[first_mark..].iter().filter(|mark| mark.kind.may_name_a_component());
        let lines = BTreeSet::from_iter(names().map(|mark| mark.line));
        if lines.is_empty() {
            return;
        }
        let named = if names().any(|mark| mark.kind != MarkKind::Text) { hit_with(element) } else { vec![element] };
        for inner in named.into_iter().filter(|found| is_component(found)) {
            lines.iter().for_each(|&line| self.add_mark(MarkKind::Inner, &provided_name(&inner.tag), line));
        }
    }

    pub fn marks(&self) -> &[Mark] {
        &self.facts.decls[self.current].marks
    }

    fn is_the_apps(&self, tag: &str) -> bool {
        let is_own = |source: &str| source.starts_with(['.', '~', '#', '$']) || source.starts_with("@/");
        is_a_variable(tag) && self.top.contains_key(tag) && self.import_source(tag).is_none_or(is_own)
    }
}

/// How many things inside can be clicked, counted up to two. A link or a component is one.
fn clickables(element: &Element) -> usize {
    let mut count = 0;
    for child in &element.children {
        count += match child {
            _ if count > 1 => break,
            Expr::Element(inner) if is_clickable(inner) => 1,
            Expr::Element(inner) => clickables(inner),
            // It may be a list of links, or hold anything.
            Expr::Call(_) | Expr::Choice(_) | Expr::Other(_) => 2,
            _ => 0,
        };
    }
    count
}

/// The outermost things that can be clicked, under any condition and once for a list. It stops past a few.
fn add_clickables<'e>(parts: &'e [Expr], found: &mut Vec<&'e Element>) {
    for part in parts {
        match part {
            _ if found.len() > MAX_CLICKABLES => return,
            Expr::Element(inner) if is_clickable(inner) => found.push(inner),
            Expr::Element(inner) => add_clickables(&inner.children, found),
            Expr::Choice(options) => add_clickables(&**options, found),
            Expr::Fallback(options) => add_clickables(&**options, found),
            Expr::Other(operands) => add_clickables(operands, found),
            Expr::Call(call) => add_clickables(&call.args, found),
            Expr::Function(row) if let Some(Stmt::Return(markup)) = row.body.last() => {
                add_clickables(std::slice::from_ref(markup), found)
            }
            _ => {}
        }
    }
}

/// An element, and what a click on it may hit: one of a few things inside, or of a few inside those.
fn hit_with(element: &Element) -> Vec<&Element> {
    let (mut hit, mut done) = (vec![element], 0);
    while let Some(outer) = hit.get(done).filter(|_| hit.len() < MAX_LABEL_PARTS) {
        let mut inside = Vec::new();
        add_clickables(&outer.children, &mut inside);
        if inside.len() <= MAX_CLICKABLES {
            hit.extend(inside);
        }
        done += 1;
    }
    hit
}

fn is_clickable(element: &Element) -> bool {
    &*element.tag == "a" || CONTROLS.contains(&&*element.tag) || is_component(element)
}

pub fn is_a_picture(element: &Element) -> bool {
    PICTURES.iter().any(|picture| element.tag.ends_with(picture)) || element.tag.ends_with("-icon")
}

pub fn is_component(element: &Element) -> bool {
    element.tag.contains('-') || is_a_variable(&element.tag)
}
