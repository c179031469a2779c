//! Marks what an element shows and what it can be found by, in JSX and templates alike.

use base::pattern::{HOLE, HOLE_STR, MAX_ALTERNATIVES, has_hole, letter_count, product, squeeze};
use base::repo_path::extension;
use facts::test_ids::{is_its_own_id, is_test_id};
use facts::{MarkKind, Method, Use, provided_name};
use heck::ToUpperCamelCase;

use super::Summary;
use super::embedded::paths_in_markup;
use super::strings::Reading;
use crate::extract::syntax::{Element, Expr, NAMESPACE, Prop, is_a_variable, prop};

const TARGET_ATTRIBUTES: &[&str] = &["href", "to", "routerLink", "routerlink"];
const ACTION_ATTRIBUTES: &[&str] = &["action", "formAction", "formaction"];
pub const TEXT_ATTRIBUTES: &[&str] = &["aria-label", "ariaLabel", "placeholder", "title", "alt", "label"];
/// Elements whose names are also usual for components.
pub const HTML_TAGS: &[&str] = &[
    "", "a", "article", "aside", "button", "code", "details", "dialog", "div", "footer", "form", "header", "image",
    "img", "input", "label", "li", "link", "main", "menu", "nav", "option", "p", "progress", "script", "search",
    "section", "select", "slot", "span", "style", "summary", "table", "template", "text", "textarea", "time", "title",
    "ul", "video",
];
const CONTENT_RENDERERS: &[&str] = &["ContentDoc", "ContentRenderer", "Mdc"];
/// The relations of a `<link>` whose target the browser does not load.
const REFERENCES: &[&str] = &["alternate", "canonical", "next", "prev", "me", "author", "preconnect", "dns-prefetch"];
/// Attributes whose strings are never shown, named or requested.
const SILENT_ATTRIBUTES: &[&str] =
    &["d", "viewBox", "xmlns", "fill", "stroke", "style", "type", "role", "variant", "size", "rel", "target", "method"];

impl<'a> Summary<'a> {
    pub fn element(&mut self, element: &'a Element) {
        if self.route_element(element) {
            return;
        }
        self.translating_element(element);
        self.reading(Reading::Plain, |this| {
            let first_mark = this.mark_count();
            this.tag(element);
            // Handlers and links come last, so that everything that labels the element lies before them.
            let leads_away = |attribute: &&Prop| holds_a_url(attribute.name()) || is_handler(attribute.name());
            element
                .attributes
                .iter()
                .filter(|attribute| !leads_away(attribute))
                .for_each(|attribute| this.attribute(element, attribute));
            this.name_the_component_inside(element, first_mark);
            let own_marks = first_mark..this.mark_count();
            this.text(element);
            if element.attributes.iter().any(|attribute| leads_away(&attribute)) {
                this.joined_text(element);
            }
            // A script's text is code, which may hold URLs.
            if element.tag.eq_ignore_ascii_case("script") {
                this.exprs(&element.children);
            } else {
                this.exprs_beside_text(&element.children);
            }
            let holds_a_component = target_of(element).is_some() && this.stand_in_label(element, own_marks.clone());
            this.mark_filling(element);
            if !own_marks.is_empty() && !element.attributes.iter().any(|attribute| leads_away(&attribute)) {
                this.name_the_link_inside(element, own_marks);
            }
            let first_link = this.mark_count();
            element.attributes.iter().filter(leads_away).for_each(|attribute| this.attribute(element, attribute));
            if is_a_variable(&element.tag) {
                let given = element.attributes.iter().filter(|attribute| !leads_away(attribute));
                given.for_each(|attribute| this.forwarded_link(attribute));
            }
            this.spread_link(element, first_mark);
            this.label_links(first_mark, first_link);
            this.label_by_message(&[&element.tag], first_mark);
            if holds_a_component {
                this.navigate_like_a_handler(first_link);
            }
            if this.may_post_to_its_page(element) {
                this.add_mark(MarkKind::Submission, "", element.line);
            }
        });
    }

    fn may_post_to_its_page(&self, element: &Element) -> bool {
        let is_post = |verb: &str| Method::named(verb).is_some_and(|method| method != Method::Get);
        let has_no_path = |url: &Expr| {
            let is_open = |url: &String| letter_count(url.split(['?', '#']).next().unwrap_or(url)) == 0 && url != "/";
            self.fold_url(url).iter().any(is_open)
        };
        let attributes = &element.attributes;
        match attributes.iter().find(|attribute| attribute.name().strip_prefix("hx-").is_some_and(is_post)) {
            Some(target) => has_no_path(&target.value),
            None => {
                &*element.tag == "form"
                    && prop(attributes, "method").is_some_and(|verb| verb.as_str().is_none_or(is_post))
                    && prop(attributes, "action").is_none_or(has_no_path)
            }
        }
    }

    pub fn tag(&mut self, element: &Element) {
        let tag = &*element.tag;
        if tag.contains('-') {
            self.add_mark(MarkKind::Tag, tag, element.line);
        }
        if tag.contains(['-', '.']) || is_a_variable(tag) || self.script.is_component && !HTML_TAGS.contains(&tag) {
            let imported = tag.to_upper_camel_case();
            if CONTENT_RENDERERS.contains(&&*imported) && !self.top.contains_key(tag) {
                self.content_components();
            }
            match tag.split('.').next() {
                Some(root) if root == "this" || self.top.contains_key(root) || self.local(root).is_some() => {
                    self.use_path(&tag.split('.').collect::<Vec<_>>())
                }
                _ if self.top.contains_key(&*imported) => self.use_path(&[&imported]),
                _ => self.use_provided(tag),
            }
        }
    }

    pub fn use_provided(&mut self, name: &str) {
        self.add_use(Use::Provided(provided_name(name)));
    }

    fn attribute(&mut self, element: &Element, attribute: &'a Prop) {
        let (name, value, line) = (attribute.name(), &attribute.value, attribute.line);
        self.client_option(&element.tag, name, value, line);
        // A template's directives are lowered apart, and those in Vue's JSX are not.
        if name.starts_with("v-") && !self.script.is_component {
            self.use_provided(name);
        }
        if is_its_own_id(name) {
            self.add_mark(MarkKind::TestId, name, line);
        }
        if is_loaded_with_the_page(element, name) {
            let mut urls = self.fold_plain(value);
            urls.retain(|url| letter_count(url.split('?').next().unwrap_or(url)) > 0);
            self.mark_values(MarkKind::Load, urls, line);
        }
        match (&*element.tag, name, value) {
            ("script", "src", Expr::Str(source, _)) if !source.contains("//") => {
                let specifier = self.specifier(source, line);
                self.add_use(Use::Import(specifier, NAMESPACE.into()));
            }
            ("link", "href", Expr::Str(source, _)) | ("template", "src", Expr::Str(source, _))
                if !source.contains("//") =>
            {
                self.resource(source, line)
            }
            // A server's template puts a prefix before the path, or a version after it.
            ("script", "src", Expr::Concat(..)) | ("link", "href", Expr::Concat(..)) => {
                for url in self.fold_plain(value) {
                    let path = url.split('?').next().unwrap_or(&url).trim_start_matches([HOLE, '/']);
                    if !has_hole(path) && !path.contains(':') && matches!(extension(path), "js" | "mjs" | "css") {
                        self.resource(&format!("/{path}"), line);
                    }
                }
                self.expr(value);
            }
            ("NuxtLayout" | "nuxt-layout", "name", _) => {
                self.layout_named(value);
                self.expr(value);
            }
            ("base", "href", Expr::Str(base, _)) | (_, "basename", Expr::Str(base, _)) => {
                self.add_mark(MarkKind::BasePath, base, line)
            }
            ("Navigate" | "Redirect", "to" | "href", _) | ("iframe", "src", _) => {
                self.mark_as(MarkKind::Redirect, value, line)
            }
            (tag, "src" | "url" | "data", _) if is_frame(tag) => {
                self.mark_values(MarkKind::Redirect, self.fold_url(value), line);
                self.expr(value);
            }
            ("component", "is", _) => {
                self.fold_plain(value)
                    .iter()
                    .filter(|name| letter_count(name) > 0)
                    .for_each(|name| self.use_provided(name));
                self.expr(value);
            }
            // Svelte's and Angular's way to switch one class.
            _ if name.starts_with("class:") || name.starts_with("class.") => {
                self.add_mark(MarkKind::Classes, &name["class:".len()..], line);
                self.expr(value);
            }
            (_, _, Expr::Function(_) | Expr::Element(_)) => self.expr(value),
            // Angular's `'cart' | inTests` may be left as it is.
            (_, _, Expr::Other(operands)) if let (true, [Expr::Str(id, _), _]) = (is_test_id(name), &operands[..]) => {
                self.add_mark(MarkKind::TestId, id, line);
                self.mark_as(MarkKind::TestId, value, line)
            }
            _ if is_test_id(name) => self.mark_as(MarkKind::TestId, value, line),
            (_, "id", _) => self.mark_as(MarkKind::Id, value, line),
            (_, "class" | "className" | "ngClass", _) => self.reading(Reading::Classes, |this| this.expr(value)),
            _ if ACTION_ATTRIBUTES.contains(&name) => {
                // A button or a component may get its method from elsewhere.
                let only_gets = match prop(&element.attributes, "method") {
                    Some(method) => method.as_str().and_then(Method::named) == Some(Method::Get),
                    None => &*element.tag == "form" || !name.starts_with("form") && !element.tag.ends_with("Form"),
                };
                if !only_gets {
                    self.mark_values(MarkKind::Request(Method::Any), self.fold_url(value), line);
                }
                self.mark_as(MarkKind::Link, value, line);
            }
            (_, "href", Expr::Str(url, _)) if url.starts_with("javascript:") => {
                self.mark_values(MarkKind::Link, paths_in_markup(url), line)
            }
            _ if TARGET_ATTRIBUTES.contains(&name) => self.mark_as(MarkKind::Link, value, line),
            _ if TEXT_ATTRIBUTES.contains(&name) => self.mark_as(MarkKind::Text, value, line),
            (_, _, Expr::Str(..)) if SILENT_ATTRIBUTES.contains(&name) => {}
            _ => match name.strip_prefix("hx-").and_then(Method::named) {
                Some(method) => self.mark_as(MarkKind::Request(method), value, line),
                None => {
                    if name.starts_with("data-") || name.ends_with("ontrolName") || name == "name" {
                        let mut values = self.fold_plain(value);
                        values.retain(|value| letter_count(value) > 0);
                        self.mark_values(
                            MarkKind::Attribute,
                            product(&[format!("{}=", name.to_ascii_lowercase())], &values),
                            line,
                        );
                    }
                    self.expr(value);
                }
            },
        }
    }

    /// The element's own text as one pattern. An icon before or after it is no part of it.
    pub fn text(&mut self, element: &Element) {
        let is_wording = |child: &Expr| match child {
            Expr::Str(text, _) => !text.trim().is_empty(),
            _ => !matches!(child, Expr::Element(_) | Expr::Undefined),
        };
        let Some(Expr::Str(_, line)) =
            element.children.iter().find(|child| child.as_str().is_some() && is_wording(child))
        else {
            return;
        };
        let first = element.children.iter().position(is_wording).unwrap_or(0);
        let last = element.children.iter().rposition(is_wording).unwrap_or(0);
        let texts = element.children[first..=last].iter().fold(vec![String::new()], |heads, child| {
            let tails = self.fold_plain(child);
            product(
                &heads,
                &if heads.len() * tails.len() > MAX_ALTERNATIVES { vec![HOLE_STR.to_owned()] } else { tails },
            )
        });
        self.mark_values(MarkKind::Text, texts.iter().map(|text| squeeze(text)).collect(), *line);
    }
}

/// Whether an attribute names a script, a style or the like. An endpoint may make or serve it.
fn is_loaded_with_the_page(element: &Element, attribute: &str) -> bool {
    let only_refers =
        || prop(&element.attributes, "rel").and_then(Expr::as_str).is_some_and(|rel| REFERENCES.contains(&rel));
    match (&*element.tag, attribute) {
        ("script", "src") => true,
        ("link", "href") => !only_refers(),
        _ => false,
    }
}

pub fn target_of(link: &Element) -> Option<&Expr> {
    TARGET_ATTRIBUTES.iter().find_map(|name| prop(&link.attributes, name))
}

pub fn holds_a_url(name: &str) -> bool {
    TARGET_ATTRIBUTES.contains(&name) || ACTION_ATTRIBUTES.contains(&name)
}

pub fn is_handler(name: &str) -> bool {
    name.starts_with(['@', '('])
        || ["v-on:", "x-on:", "hx-on"].iter().any(|prefix| name.starts_with(prefix))
        || name.starts_with("on") && name.len() > 4
}

/// Whether an element may show another screen, as an `<iframe>` does.
fn is_frame(tag: &str) -> bool {
    matches!(tag, "embed" | "object" | "frame") || tag.ends_with("Frame") || tag.to_ascii_lowercase().contains("iframe")
}
