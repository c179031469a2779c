//! Statements, functions and binding patterns.

use super::{Node, Source, children};
use crate::extract::syntax::{DEFAULT, Expr, Function, Param, Pattern, Prop, Stmt, Visibility};

/// Statements as an expression: a function that is handed to something unknown.
pub fn thunk(body: Vec<Stmt>) -> Expr {
    Expr::Other(vec![Expr::Function(Box::new(Function { body, is_arrow: true, ..Function::default() }))])
}

impl Source<'_> {
    /// The statements inside `node`, function declarations first, as they are hoisted.
    pub fn block(&self, node: Node) -> Vec<Stmt> {
        let mut nodes: Vec<_> = children(node).collect();
        nodes.sort_by_key(|node| node.kind() != "function_declaration");
        nodes.into_iter().flat_map(|node| self.statements(node)).map(|(stmt, _)| stmt).collect()
    }

    /// One statement, or one for each variable of a declaration, each with its own node.
    pub fn statements<'t>(&self, node: Node<'t>) -> Vec<(Stmt, Node<'t>)> {
        let field = |name| node.child_by_field_name(name);
        let declared =
            |value| Stmt::Let(Pattern::Name(self.field_name(node, "name").unwrap_or(DEFAULT.into())), Some(value));
        let stmt = match node.kind() {
            "lexical_declaration" | "variable_declaration" => {
                let declarators: Vec<_> = children(node).collect();
                let place = |declarator| if declarators.len() == 1 { node } else { declarator };
                return declarators
                    .iter()
                    .map(|&declarator| (self.declarator(declarator), place(declarator)))
                    .collect();
            }
            "empty_statement" | "hash_bang_line" | "break_statement" | "continue_statement" => return Vec::new(),
            _ if node.is_type_only() => return Vec::new(),
            "function_declaration" | "generator_function_declaration" => declared(self.function(node)),
            "class_declaration" | "abstract_class_declaration" => declared(self.class(node)),
            "enum_declaration" => {
                declared(Expr::Object(field("body").map_or_else(Vec::new, |body| self.variants(body))))
            }
            "internal_module" | "module" => {
                declared(thunk(field("body").map_or_else(Vec::new, |body| self.block(body))))
            }
            "expression_statement" => match children(node).next() {
                Some(inner) if inner.kind() == "internal_module" && children(node).count() == 1 => {
                    return self.statements(inner);
                }
                _ => Stmt::Expr(self.only_child(node)),
            },
            "return_statement" => Stmt::Return(self.only_child(node)),
            "for_in_statement" => {
                let over = field("right").map_or(Expr::Undefined, |right| self.expr(right));
                let is_keys = field("operator").is_some_and(|operator| operator.kind() == "in");
                Stmt::Each(
                    field("left").map_or(Pattern::Skip, |left| self.pattern(left)),
                    if is_keys { Expr::Other(vec![over]) } else { over },
                    Box::new(Stmt::Block(
                        field("body")
                            .into_iter()
                            .flat_map(|body| self.statements(body))
                            .map(|(stmt, _)| stmt)
                            .collect(),
                    )),
                )
            }
            kind if kind.ends_with("_statement") || kind.ends_with("_clause") || kind.starts_with("switch_") => {
                Stmt::Block(self.block(node))
            }
            "statement_block" | "ERROR" => Stmt::Block(self.block(node)),
            _ => Stmt::Expr(self.expr(node)),
        };
        vec![(stmt, node)]
    }

    fn declarator(&self, node: Node) -> Stmt {
        let pattern = node.child_by_field_name("name").map_or(Pattern::Skip, |name| self.pattern(name));
        Stmt::Let(pattern, node.child_by_field_name("value").map(|value| self.expr(value)))
    }

    fn variants(&self, body: Node) -> Vec<Prop> {
        let variant = |node: Node| {
            let key = self.field_name(node, "name").unwrap_or_else(|| self.name(node));
            let value = node.child_by_field_name("value").map_or(Expr::Other(Vec::new()), |value| self.expr(value));
            self.prop(Some(key), value, node)
        };
        children(body).map(variant).collect()
    }

    pub fn function(&self, node: Node) -> Expr {
        let params: Vec<_> = match node.child_by_field_name("parameters") {
            Some(list) => children(list).collect(),
            None => node.child_by_field_name("parameter").into_iter().collect(),
        };
        let body = match node.child_by_field_name("body") {
            Some(body) if body.kind() == "statement_block" => self.block(body),
            body => body.map(|body| Stmt::Return(self.expr(body))).into_iter().collect(),
        };
        let is_receiver = |param: &Node| param.child_by_field_name("pattern").is_some_and(|name| name.kind() == "this");
        Expr::Function(Box::new(Function {
            params: params.into_iter().filter(|param| !is_receiver(param)).map(|param| self.param(param)).collect(),
            body,
            is_arrow: node.kind() == "arrow_function",
            start: self.span(node).start,
        }))
    }

    fn param(&self, node: Node) -> Param {
        let mut pattern = self.pattern(node.child_by_field_name("pattern").unwrap_or(node));
        if let Some(value) = node.child_by_field_name("value") {
            pattern = Pattern::Default(Box::new(pattern), Box::new(self.expr(value)));
        }
        let annotation = node.child_by_field_name("type").and_then(|annotation| annotation.named_child(0));
        let type_name = annotation.map(|kind| kind.child_by_field_name("name").unwrap_or(kind));
        let modifier = children(node).find(|child| child.kind() == "accessibility_modifier");
        let field = match modifier {
            Some(modifier) if self.text(modifier) == "private" => Some(Visibility::Private),
            _ if modifier.is_some() || super::has_keyword(node, "readonly") => Some(Visibility::Public),
            _ => None,
        };
        let type_name = type_name.filter(|name| name.kind() == "type_identifier").map(|name| self.name(name));
        Param { pattern, type_name, field, decorators: self.decorators(node) }
    }

    pub fn pattern(&self, node: Node) -> Pattern {
        let inner = |field| node.child_by_field_name(field).map_or(Pattern::Skip, |child| self.pattern(child));
        match node.kind() {
            "identifier" | "shorthand_property_identifier_pattern" => Pattern::Name(self.name(node)),
            "object_pattern" => Pattern::Object(children(node).map(|field| self.pattern_field(field)).collect()),
            "array_pattern" => Pattern::Array(self.pattern_items(node)),
            "assignment_pattern" | "object_assignment_pattern" => {
                let fallback = node.child_by_field_name("right").map_or(Expr::Undefined, |right| self.expr(right));
                Pattern::Default(Box::new(inner("left")), Box::new(fallback))
            }
            "pair_pattern" => inner("value"),
            "rest_pattern" => {
                Pattern::Rest(Box::new(node.named_child(0).map_or(Pattern::Skip, |name| self.pattern(name))))
            }
            _ => Pattern::Skip,
        }
    }

    fn pattern_field(&self, node: Node) -> (Option<Box<str>>, Pattern) {
        let key = match node.kind() {
            "pair_pattern" => node.child_by_field_name("key").and_then(|key| self.key(key)),
            "object_assignment_pattern" => self.field_name(node, "left"),
            "rest_pattern" => None,
            _ => Some(self.name(node)),
        };
        // The code of a computed key runs, as that of a default does.
        match node.child_by_field_name("key").filter(|key| key.kind() == "computed_property_name") {
            Some(computed) if key.is_none() => {
                let code = computed.named_child(0).map(|code| self.expr(code));
                (key, Pattern::Default(Box::new(self.pattern(node)), Box::new(Expr::Other(code.into_iter().collect()))))
            }
            _ => (key, self.pattern(node)),
        }
    }

    /// Keeps the gaps of `[, second]`.
    fn pattern_items(&self, node: Node) -> Vec<Pattern> {
        let mut items = vec![Pattern::Skip];
        for child in node.children() {
            if child.kind() == "," {
                items.push(Pattern::Skip);
            } else if child.is_named()
                && !child.is_extra()
                && let Some(last) = items.last_mut()
            {
                *last = self.pattern(child);
            }
        }
        items
    }
}
