//! Expressions.

use super::{Node, Source, children, has_keyword, stmt::thunk};
use crate::extract::syntax::{Call, Expr, Name, Prop};

impl Source<'_> {
    pub fn expr(&self, node: Node) -> Expr {
        let field = |name| node.child_by_field_name(name).map_or(Expr::Undefined, |child| self.expr(child));
        match node.kind() {
            "identifier" | "shorthand_property_identifier" | "super" | "import" => Expr::Name(self.name(node)),
            "meta_property" => Expr::Name(self.text(node).into()),
            "this" => Expr::This,
            "undefined" | "null" => Expr::Undefined,
            "true" | "false" => Expr::Bool(node.kind() == "true"),
            "number" => Expr::Number(self.text(node).into()),
            "string" | "template_string" => self.string(node),
            "regex" => {
                let part = |name| node.child_by_field_name(name).map_or("", |child| self.text(child)).into();
                Expr::Regex { source: part("pattern"), flags: part("flags") }
            }
            "parenthesized_expression"
            | "await_expression"
            | "non_null_expression"
            | "as_expression"
            | "satisfies_expression"
            | "type_assertion"
            | "instantiation_expression"
            | "jsx_expression"
            | "computed_property_name"
            | "decorator" => self.only_child(node),
            "member_expression" => {
                Expr::Member(Box::new(field("object")), self.field_name(node, "property").unwrap_or_default())
            }
            "subscript_expression" => match field("index") {
                Expr::Str(name, _) => Expr::Member(Box::new(field("object")), name),
                index => Expr::Index(Box::new(field("object")), Box::new(index)),
            },
            "call_expression" => self.call(node, "function"),
            "new_expression" => self.call(node, "constructor"),
            "array" => Expr::Array(self.exprs(node)),
            "spread_element" => Expr::Spread(Box::new(self.only_child(node))),
            "object" => Expr::Object(children(node).map(|child| self.property(child)).collect()),
            "arrow_function" | "function_expression" | "generator_function" => self.function(node),
            "class" => self.class(node),
            "ternary_expression" => {
                Expr::Choice(Box::new([field("condition"), field("consequence"), field("alternative")]))
            }
            "binary_expression" => self.binary(node, field("left"), field("right")),
            "assignment_expression" => Expr::Assign(Box::new([field("left"), field("right")])),
            "augmented_assignment_expression" => {
                Expr::Assign(Box::new([field("left"), self.binary(node, field("left"), field("right"))]))
            }
            "jsx_element" | "jsx_self_closing_element" => self.element(node),
            "statement_block" => thunk(self.block(node)),
            _ => Expr::Other(self.exprs(node)),
        }
    }

    fn exprs(&self, node: Node) -> Vec<Expr> {
        children(node).map(|child| self.expr(child)).collect()
    }

    pub fn only_child(&self, node: Node) -> Expr {
        if node.has_error() {
            return Expr::Other(self.exprs(node));
        }
        children(node).next().map_or(Expr::Undefined, |child| self.expr(child))
    }

    fn binary(&self, node: Node, left: Expr, right: Expr) -> Expr {
        match node.child_by_field_name("operator").map_or("", |operator| self.text(operator)) {
            "+" | "+=" => match left {
                Expr::Concat(mut parts, line) => {
                    parts.push(right);
                    Expr::Concat(parts, line)
                }
                left => Expr::Concat(vec![left, right], self.line(node)),
            },
            "||" | "??" | "||=" | "??=" => Expr::Fallback(Box::new([left, right])),
            "&&" | "&&=" => Expr::Choice(Box::new([left, right, Expr::Undefined])),
            _ => Expr::Other(vec![left, right]),
        }
    }

    fn call(&self, node: Node, callee_field: &str) -> Expr {
        let callee = node.child_by_field_name(callee_field);
        let arguments = node.child_by_field_name("arguments");
        let mut args = match arguments {
            Some(template) if template.kind() == "template_string" => vec![self.expr(template)],
            list => list.map_or_else(Vec::new, |list| self.exprs(list)),
        };
        args.extend(callee.into_iter().flat_map(|callee| self.compiled_types(node, callee)));
        let method = callee.and_then(|callee| callee.child_by_field_name("property"));
        Expr::Call(Box::new(Call {
            callee: callee.map_or(Expr::Undefined, |callee| self.expr(callee)),
            args,
            is_new: node.kind() == "new_expression",
            line: self.line(method.unwrap_or(node)),
            span: self.span(arguments.unwrap_or(node)),
        }))
    }

    pub fn string(&self, node: Node) -> Expr {
        let line = self.line(node);
        let (mut parts, mut text) = (Vec::new(), String::new());
        for child in node.named_children() {
            match child.kind() {
                "template_substitution" => {
                    parts.push(Expr::Str(std::mem::take(&mut text).into(), line));
                    parts.push(self.only_child(child));
                }
                "escape_sequence" => text.extend(unescape(self.text(child))),
                "html_character_reference" => text += &html_escape::decode_html_entities(self.text(child)),
                _ => text += self.text(child),
            }
        }
        let last = Expr::Str(text.into(), line);
        if parts.is_empty() {
            return last;
        }
        parts.push(last);
        Expr::Concat(parts, line)
    }

    /// None for a computed key.
    pub fn key(&self, node: Node) -> Option<Name> {
        match node.kind() {
            "computed_property_name" => None,
            "string" => self.string(node).as_str().map(Name::from),
            _ => Some(self.name(node)),
        }
    }

    pub fn prop(&self, key: Option<Name>, value: Expr, node: Node) -> Prop {
        Prop { key, value, is_getter: false, line: self.line(node), span: self.span(node) }
    }

    /// A property of an object, or a method or field of a class.
    pub fn property(&self, node: Node) -> Prop {
        let Some(name) = node.child_by_field_name("key").or_else(|| node.child_by_field_name("name")) else {
            let key = (node.kind() == "shorthand_property_identifier").then(|| self.name(node));
            return self.prop(key, self.expr(node), node);
        };
        let is_method = node.kind() == "method_definition";
        let value = match node.child_by_field_name("value") {
            _ if is_method => self.function(node),
            value => value.map_or(Expr::Undefined, |value| self.expr(value)),
        };
        match self.key(name) {
            None => self.prop(None, Expr::Array(vec![self.expr(name), value]), node),
            key => Prop { is_getter: is_method && has_keyword(node, "get"), ..self.prop(key, value, node) },
        }
    }
}

fn unescape(escape: &str) -> Option<char> {
    let mut letters = escape.chars().skip(1);
    match letters.next()? {
        'n' => Some('\n'),
        't' => Some('\t'),
        'r' => Some('\r'),
        '\n' | '0' => None,
        'u' | 'x' => {
            let digits: String = letters.filter(char::is_ascii_hexdigit).collect();
            u32::from_str_radix(&digits, 16).ok().and_then(char::from_u32).filter(|letter| *letter > '\u{2}')
        }
        letter => Some(letter),
    }
}
