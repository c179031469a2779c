//! JSX elements.

use base::pattern::squeeze;
use htmlize::unescape_attribute;
use oxc_ast::ast::{self, JSXAttributeItem, JSXAttributeValue, JSXChild};
use oxc_span::Span;

use super::Reader;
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

impl Reader<'_> {
    pub fn element(&self, node: &ast::JSXElement) -> Expr {
        let attributes = node.opening_element.attributes.iter().map(|attribute| self.attribute(attribute)).collect();
        self.tag(self.text(&node.opening_element.name), attributes, &node.children, node.span)
    }

    pub fn fragment(&self, node: &ast::JSXFragment) -> Expr {
        self.tag("", Vec::new(), &node.children, node.span)
    }

    fn tag(&self, name: &str, attributes: Vec<Prop>, children: &[JSXChild], at: Span) -> Expr {
        let children = children.iter().filter_map(|child| self.child(child)).collect();
        let (line, span) = (self.line(&at), self.span(&at));
        Expr::Element(Box::new(Element { tag: name.into(), attributes, children, line, span }))
    }

    fn child(&self, node: &JSXChild) -> Option<Expr> {
        match node {
            JSXChild::Text(it) => {
                let raw = it.value.as_str();
                let mut text = jsx_text(raw);
                // A space that is written as an entity stays, even at the end of a line.
                if text.contains('&') {
                    text = jsx_text(&unescape_attribute(&text));
                }
                let words = it.span.shrink_left((raw.len() - raw.trim_start().len()) as u32);
                (!text.is_empty()).then(|| Expr::Str(text.into(), self.line(&words)))
            }
            JSXChild::Element(it) => Some(self.element(it)),
            JSXChild::Fragment(it) => Some(self.fragment(it)),
            JSXChild::ExpressionContainer(it) => Some(self.optional(it.expression.as_expression())),
            JSXChild::Spread(it) => Some(self.spread(&it.expression)),
        }
    }

    fn attribute(&self, node: &JSXAttributeItem) -> Prop {
        let attribute = match node {
            JSXAttributeItem::Attribute(attribute) => attribute,
            JSXAttributeItem::SpreadAttribute(it) => return self.prop(None, self.spread(&it.argument), it.span),
        };
        let value = match &attribute.value {
            None => Expr::Bool(true),
            Some(JSXAttributeValue::StringLiteral(it)) => {
                Expr::Str(unescape_attribute(it.value.as_str()).into(), self.line(&it.span))
            }
            Some(JSXAttributeValue::ExpressionContainer(it)) => self.optional(it.expression.as_expression()),
            Some(JSXAttributeValue::Element(it)) => self.element(it),
            Some(JSXAttributeValue::Fragment(it)) => self.fragment(it),
        };
        self.prop(Some(self.text(&attribute.name).into()), value, attribute.span)
    }
}
