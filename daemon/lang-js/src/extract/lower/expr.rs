//! Expressions.

use oxc_ast::ast::{
    self, Argument, ArrayExpressionElement, AssignmentOperator, AssignmentTarget, AssignmentTargetMaybeDefault,
    AssignmentTargetProperty, BinaryOperator, ChainElement, Expression, LogicalOperator, MemberExpression,
    ObjectPropertyKind, PropertyKey, PropertyKind, SimpleAssignmentTarget,
};
use oxc_span::{GetSpan, Span};

use super::Reader;
use crate::extract::syntax::{Call, Expr, Line, Name, Prop};

impl Reader<'_> {
    pub fn expr(&self, node: &Expression) -> Expr {
        match node.get_inner_expression() {
            Expression::Identifier(it) if it.name == "undefined" => Expr::Undefined,
            Expression::Identifier(it) => Expr::Name(it.name.as_str().into()),
            Expression::Super(_) => Expr::Name("super".into()),
            Expression::ImportMeta(_) => Expr::Name("import.meta".into()),
            Expression::NewTarget(_) => Expr::Name("new.target".into()),
            Expression::ThisExpression(_) => Expr::This,
            Expression::NullLiteral(_) => Expr::Undefined,
            Expression::BooleanLiteral(it) => Expr::Bool(it.value),
            it @ (Expression::NumericLiteral(_) | Expression::BigIntLiteral(_)) => Expr::Number(self.text(it).into()),
            Expression::StringLiteral(it) => self.string(it),
            Expression::TemplateLiteral(it) => self.template(it),
            Expression::RegExpLiteral(it) => {
                let flags = it.regex.flags.to_string().into();
                Expr::Regex { source: it.regex.pattern.text.as_str().into(), flags }
            }
            Expression::AwaitExpression(it) => self.expr(&it.argument),
            Expression::ChainExpression(it) => match &it.expression {
                ChainElement::CallExpression(call) => self.call(call),
                ChainElement::TSNonNullExpression(inner) => self.expr(&inner.expression),
                member => self.member(member.to_member_expression()),
            },
            Expression::CallExpression(it) => self.call(it),
            Expression::NewExpression(it) => {
                let span = self.brackets_after(&it.callee, it.type_arguments.as_deref(), it.span);
                Expr::Call(Box::new(Call { is_new: true, ..self.applied(&it.callee, self.args(&it.arguments), span) }))
            }
            Expression::TaggedTemplateExpression(it) => {
                Expr::Call(Box::new(self.applied(&it.tag, vec![self.template(&it.quasi)], it.quasi.span)))
            }
            Expression::ImportExpression(it) => Expr::Call(Box::new(Call {
                callee: Expr::Name("import".into()),
                args: self.exprs([&it.source].into_iter().chain(&it.options)),
                is_new: false,
                line: self.line(&it.span),
                span: self.span(&it.span),
            })),
            Expression::ArrayExpression(it) => {
                let item = |item: &ArrayExpressionElement| match item {
                    ArrayExpressionElement::SpreadElement(spread) => self.spread(&spread.argument),
                    item => self.optional(item.as_expression()),
                };
                Expr::Array(it.elements.iter().map(item).collect())
            }
            Expression::ObjectExpression(it) => Expr::Object(it.properties.iter().map(|it| self.entry(it)).collect()),
            Expression::ArrowFunctionExpression(it) => self.arrow(it),
            Expression::FunctionExpression(it) => self.function(it, it.span),
            Expression::ClassExpression(it) => self.class(it),
            Expression::ConditionalExpression(it) => {
                Expr::Choice(Box::new([&it.test, &it.consequent, &it.alternate].map(|part| self.expr(part))))
            }
            Expression::BinaryExpression(it) if it.operator == BinaryOperator::Addition => {
                sum(self.expr(&it.left), self.expr(&it.right), self.line(&it.span))
            }
            Expression::BinaryExpression(it) => Expr::Other(self.exprs([&it.left, &it.right])),
            Expression::LogicalExpression(it) => logical(it.operator, self.expr(&it.left), self.expr(&it.right)),
            Expression::AssignmentExpression(it) => self.assignment(it),
            Expression::JSXElement(it) => self.element(it),
            Expression::JSXFragment(it) => self.fragment(it),
            Expression::SequenceExpression(it) => Expr::Other(self.exprs(&it.expressions)),
            Expression::UnaryExpression(it) => Expr::Other(self.exprs([&it.argument])),
            Expression::YieldExpression(it) => Expr::Other(self.exprs(&it.argument)),
            Expression::PrivateInExpression(it) => Expr::Other(self.exprs([&it.right])),
            Expression::UpdateExpression(it) => Expr::Other(vec![self.simple_target(&it.argument)]),
            other => other.as_member_expression().map_or(Expr::Other(Vec::new()), |member| self.member(member)),
        }
    }

    pub fn optional(&self, node: Option<&Expression>) -> Expr {
        node.map_or(Expr::Undefined, |node| self.expr(node))
    }

    pub fn spread(&self, argument: &Expression) -> Expr {
        Expr::Spread(Box::new(self.expr(argument)))
    }

    fn exprs<'n, 'a: 'n>(&self, nodes: impl IntoIterator<Item = &'n Expression<'a>>) -> Vec<Expr> {
        nodes.into_iter().map(|node| self.expr(node)).collect()
    }

    fn member(&self, node: &MemberExpression) -> Expr {
        let object = Box::new(self.expr(node.object()));
        match node {
            MemberExpression::StaticMemberExpression(it) => Expr::Member(object, it.property.name.as_str().into()),
            MemberExpression::PrivateFieldExpression(it) => Expr::Member(object, self.text(&it.field).into()),
            MemberExpression::ComputedMemberExpression(it) => match self.expr(&it.expression) {
                Expr::Str(name, _) => Expr::Member(object, name),
                index => Expr::Index(object, Box::new(index)),
            },
        }
    }

    fn call(&self, node: &ast::CallExpression) -> Expr {
        let mut args = self.args(&node.arguments);
        args.extend(self.compiled_types(node));
        let span = self.brackets_after(&node.callee, node.type_arguments.as_deref(), node.span);
        Expr::Call(Box::new(self.applied(&node.callee, args, span)))
    }

    fn applied(&self, callee: &Expression, args: Vec<Expr>, span: Span) -> Call {
        let named_at = match callee {
            Expression::StaticMemberExpression(it) => it.property.span,
            Expression::PrivateFieldExpression(it) => it.field.span,
            _ => callee.span(),
        };
        Call { callee: self.expr(callee), args, is_new: false, line: self.line(&named_at), span: self.span(&span) }
    }

    fn args(&self, nodes: &[Argument]) -> Vec<Expr> {
        let arg = |node: &Argument| match node {
            Argument::SpreadElement(spread) => self.spread(&spread.argument),
            _ => self.expr(node.to_expression()),
        };
        nodes.iter().map(arg).collect()
    }

    /// The arguments of a call with their brackets, or all of a `new` that has none.
    fn brackets_after(
        &self,
        callee: &Expression,
        types: Option<&ast::TSTypeParameterInstantiation>,
        call: Span,
    ) -> Span {
        let rest = Span::new(types.map_or(callee.span(), GetSpan::span).end, call.end);
        self.text(&rest).bytes().position(|byte| byte == b'(').map_or(call, |at| rest.shrink_left(at as u32))
    }

    fn assignment(&self, node: &ast::AssignmentExpression) -> Expr {
        let (old, given) = (|| self.target(&node.left), self.expr(&node.right));
        let value = match node.operator {
            AssignmentOperator::Assign => given,
            AssignmentOperator::Addition => sum(old(), given, self.line(node)),
            operator => match operator.to_logical_operator() {
                Some(operator) => logical(operator, old(), given),
                None => Expr::Other(vec![old(), given]),
            },
        };
        Expr::Assign(Box::new([old(), value]))
    }

    pub fn target(&self, node: &AssignmentTarget) -> Expr {
        let (mut parts, rest): (Vec<_>, _) = match node {
            AssignmentTarget::ArrayAssignmentTarget(it) => {
                (it.elements.iter().flatten().map(|item| self.defaulted_target(item)).collect(), &it.rest)
            }
            AssignmentTarget::ObjectAssignmentTarget(it) => {
                (it.properties.iter().flat_map(|field| self.target_field(field)).collect(), &it.rest)
            }
            _ => return self.simple_target(node.to_simple_assignment_target()),
        };
        parts.extend(rest.iter().map(|rest| self.target(&rest.target)));
        Expr::Other(parts)
    }

    fn target_field(&self, node: &AssignmentTargetProperty) -> [Expr; 2] {
        match node {
            AssignmentTargetProperty::AssignmentTargetPropertyIdentifier(it) => {
                [Expr::Name(it.binding.name.as_str().into()), self.optional(it.init.as_ref())]
            }
            AssignmentTargetProperty::AssignmentTargetPropertyProperty(it) => {
                [self.optional(it.name.as_expression()), self.defaulted_target(&it.binding)]
            }
        }
    }

    fn defaulted_target(&self, node: &AssignmentTargetMaybeDefault) -> Expr {
        match node {
            AssignmentTargetMaybeDefault::AssignmentTargetWithDefault(it) => {
                Expr::Other(vec![self.target(&it.binding), self.expr(&it.init)])
            }
            _ => self.target(node.to_assignment_target()),
        }
    }

    fn simple_target(&self, node: &SimpleAssignmentTarget) -> Expr {
        match (node, node.as_member_expression()) {
            (SimpleAssignmentTarget::AssignmentTargetIdentifier(it), _) => Expr::Name(it.name.as_str().into()),
            (_, Some(member)) => self.member(member),
            _ => self.optional(node.get_expression()),
        }
    }

    pub fn string(&self, node: &ast::StringLiteral) -> Expr {
        Expr::Str(plain(&node.value), self.line(node))
    }

    fn template(&self, node: &ast::TemplateLiteral) -> Expr {
        let line = self.line(node);
        let mut holes = node.expressions.iter();
        let mut parts = Vec::with_capacity(node.quasis.len() * 2);
        for text in &node.quasis {
            parts.push(Expr::Str(plain(&text.value.cooked.unwrap_or(text.value.raw)), line));
            parts.extend(holes.next().map(|hole| self.expr(hole)));
        }
        if parts.len() == 1 { parts.remove(0) } else { Expr::Concat(parts, line) }
    }

    /// The name, or else the code that computes it.
    pub fn key(&self, node: &PropertyKey, is_computed: bool) -> Result<Name, Expr> {
        match node {
            _ if is_computed => Err(self.optional(node.as_expression())),
            PropertyKey::StringLiteral(it) => Ok(plain(&it.value)),
            _ => Ok(self.text(node).into()),
        }
    }

    pub fn prop(&self, key: Option<Name>, value: Expr, at: Span) -> Prop {
        Prop { key, value, is_getter: false, line: self.line(&at), span: self.span(&at) }
    }

    /// A property of an object, or a method or field of a class.
    pub fn property(&self, key: Result<Name, Expr>, value: Expr, is_getter: bool, at: Span) -> Prop {
        match key {
            Ok(key) => Prop { is_getter, ..self.prop(Some(key), value, at) },
            Err(code) => self.prop(None, Expr::Array(vec![code, value]), at),
        }
    }

    fn entry(&self, node: &ObjectPropertyKind) -> Prop {
        match node {
            ObjectPropertyKind::SpreadProperty(it) => self.prop(None, self.spread(&it.argument), it.span),
            ObjectPropertyKind::ObjectProperty(it) => {
                let value = match &it.value {
                    Expression::FunctionExpression(method) if it.method || it.kind != PropertyKind::Init => {
                        self.function(method, it.span)
                    }
                    value => self.expr(value),
                };
                self.property(self.key(&it.key, it.computed), value, it.kind == PropertyKind::Get, it.span)
            }
        }
    }
}

fn sum(left: Expr, right: Expr, line: Line) -> Expr {
    match left {
        Expr::Concat(mut parts, line) => {
            parts.push(right);
            Expr::Concat(parts, line)
        }
        left => Expr::Concat(vec![left, right], line),
    }
}

fn logical(operator: LogicalOperator, left: Expr, right: Expr) -> Expr {
    match operator {
        LogicalOperator::And => Expr::Choice(Box::new([left, right, Expr::Undefined])),
        LogicalOperator::Or | LogicalOperator::Coalesce => Expr::Fallback(Box::new([left, right])),
    }
}

/// Without the characters that stand for holes in a pattern.
fn plain(text: &str) -> Name {
    if text.bytes().all(|byte| byte > 2) { text.into() } else { text.replace(|letter| letter <= '\u{2}', "").into() }
}
