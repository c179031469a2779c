//! JSX elements.

use base::pattern::squeeze;

use super::{Node, Source, children};
use crate::extract::syntax::{Element, Expr, Prop};

/// JSX text as it renders: white space that holds a line break is dropped at either end.
pub fn jsx_text(raw: &str) -> String {
    let words = squeeze(raw);
    let space = |edge: &str| if edge.is_empty() || edge.contains('\n') { "" } else { " " };
    if words.is_empty() {
        return space(raw).to_owned();
    }
    let (leading, trailing) = (&raw[..raw.len() - raw.trim_start().len()], &raw[raw.trim_end().len()..]);
    [space(leading), &words, space(trailing)].concat()
}

impl Source<'_> {
    pub fn element(&self, node: Node) -> Expr {
        let open = node.child_by_field_name("open_tag");
        let tag = open.unwrap_or(node);
        let attributes = children(tag).filter_map(|attribute| self.attribute(attribute)).collect();
        let content = open.into_iter().flat_map(|_| children(node));
        let mut children = Vec::new();
        for child in content {
            match child.kind() {
                "jsx_opening_element" | "jsx_closing_element" => {}
                "jsx_text" | "html_character_reference" => {
                    let raw = self.text(child);
                    let text = jsx_text(&html_escape::decode_html_entities(raw));
                    let blank_lines = raw[..raw.len() - raw.trim_start().len()].matches('\n').count() as u32;
                    children.extend((!text.is_empty()).then(|| Expr::Str(text.into(), self.line(child) + blank_lines)));
                }
                _ => children.push(self.expr(child)),
            }
        }
        let name = self.field_name(tag, "name").unwrap_or_default();
        Expr::Element(Box::new(Element {
            tag: name,
            attributes,
            children,
            line: self.line(node),
            span: self.span(node),
        }))
    }

    fn attribute(&self, node: Node) -> Option<Prop> {
        match node.kind() {
            "jsx_attribute" => {
                let mut parts = children(node);
                let name = self.name(parts.next()?);
                let value = parts.next().map_or(Expr::Bool(true), |value| self.expr(value));
                Some(self.prop(Some(name), value, node))
            }
            "jsx_expression" | "ERROR" => Some(self.prop(None, self.expr(node), node)),
            _ => None,
        }
    }
}
