//! Statements, functions and binding patterns.

use oxc_ast::ast::{
    self, BindingPattern, Declaration, ForStatementInit, ForStatementLeft, Statement, TSAccessibility,
    TSModuleReference, TSNamespaceDeclarationBody, TSType,
};
use oxc_span::{GetSpan, Span};

use super::Reader;
use crate::extract::syntax::{Call, DEFAULT, Expr, Function, Name, Param, Pattern, Stmt, Visibility};

/// Takes each statement that a node stands for, with the stretch that is its own.
type Sink<'s> = &'s mut dyn FnMut(Stmt, Span);

/// Statements as an expression: a function that is handed to something unknown.
pub fn thunk(body: Vec<Stmt>) -> Expr {
    Expr::Other(vec![Expr::Function(Box::new(Function { body, is_arrow: true, ..Function::default() }))])
}

/// Whether it exists for the type checker alone.
pub fn is_type_only(declaration: &Declaration) -> bool {
    match declaration {
        Declaration::TSTypeAliasDeclaration(_) | Declaration::TSInterfaceDeclaration(_) => true,
        Declaration::FunctionDeclaration(function) => function.body.is_none(),
        Declaration::TSImportEqualsDeclaration(import) => import.import_kind.is_type(),
        _ => declaration.declare(),
    }
}

impl Reader<'_> {
    pub fn body(&self, directives: &[ast::Directive], statements: &[Statement]) -> Vec<Stmt> {
        let mut body = self.block(statements);
        body.splice(..0, directives.iter().map(|directive| Stmt::Expr(self.string(&directive.expression))));
        body
    }

    /// Function declarations come first, as they are hoisted.
    pub fn block(&self, statements: &[Statement]) -> Vec<Stmt> {
        let is_hoisted = |statement: &&Statement| matches!(statement, Statement::FunctionDeclaration(_));
        let rest = statements.iter().filter(|statement| !is_hoisted(statement));
        self.after([], statements.iter().filter(is_hoisted).chain(rest))
    }

    /// The expressions that head a compound statement, and then its statements.
    fn after<'n, 'a: 'n>(
        &self,
        heads: impl IntoIterator<Item = &'n ast::Expression<'a>>,
        statements: impl IntoIterator<Item = &'n Statement<'a>>,
    ) -> Vec<Stmt> {
        let mut block: Vec<_> = heads.into_iter().map(|head| Stmt::Expr(self.expr(head))).collect();
        statements.into_iter().for_each(|statement| self.statement(statement, &mut |stmt, _| block.push(stmt)));
        block
    }

    pub fn statement(&self, node: &Statement, sink: Sink) {
        let stmt = match node {
            Statement::ExpressionStatement(it) => Stmt::Expr(self.expr(&it.expression)),
            Statement::ReturnStatement(it) => Stmt::Return(self.optional(it.argument.as_ref())),
            Statement::BlockStatement(it) => Stmt::Block(self.block(&it.body)),
            Statement::IfStatement(it) => {
                let mut block = self.after([&it.test], [&it.consequent]);
                block.extend(it.alternate.iter().map(|other| Stmt::Block(self.after([], [other]))));
                Stmt::Block(block)
            }
            Statement::ForInStatement(it) => self.each(&it.left, Expr::Other(vec![self.expr(&it.right)]), &it.body),
            Statement::ForOfStatement(it) => self.each(&it.left, self.expr(&it.right), &it.body),
            Statement::ForStatement(it) => {
                let mut block = Vec::new();
                if let Some(ForStatementInit::VariableDeclaration(variables)) = &it.init {
                    self.variables(variables, &mut |stmt, _| block.push(stmt));
                }
                let first = it.init.as_ref().and_then(ForStatementInit::as_expression);
                block.extend(self.after(first.into_iter().chain(&it.test).chain(&it.update), [&it.body]));
                Stmt::Block(block)
            }
            Statement::WhileStatement(it) => Stmt::Block(self.after([&it.test], [&it.body])),
            Statement::DoWhileStatement(it) => {
                let mut block = self.after([], [&it.body]);
                block.push(Stmt::Expr(self.expr(&it.test)));
                Stmt::Block(block)
            }
            Statement::WithStatement(it) => Stmt::Block(self.after([&it.object], [&it.body])),
            Statement::LabeledStatement(it) => Stmt::Block(self.after([], [&it.body])),
            Statement::ThrowStatement(it) => Stmt::Block(self.after([&it.argument], [])),
            Statement::SwitchStatement(it) => {
                let cases = it.cases.iter().map(|case| Stmt::Block(self.after(&case.test, &case.consequent)));
                Stmt::Block(vec![Stmt::Expr(self.expr(&it.discriminant)), Stmt::Block(cases.collect())])
            }
            Statement::TryStatement(it) => {
                let plain = |block: &ast::BlockStatement| Stmt::Block(self.block(&block.body));
                let handler = it.handler.iter().map(|handler| {
                    let caught = handler.param.iter().map(|param| self.pattern(&param.pattern));
                    let caught = caught.map(|pattern| Stmt::Let(pattern, Some(Expr::Other(Vec::new()))));
                    Stmt::Block(caught.chain(self.block(&handler.body.body)).collect())
                });
                Stmt::Block(
                    [plain(&it.block)].into_iter().chain(handler).chain(it.finalizer.as_deref().map(plain)).collect(),
                )
            }
            Statement::DebuggerStatement(_) => Stmt::Block(Vec::new()),
            // In a namespace.
            Statement::ExportDeclaration(it) => return self.declaration(&it.declaration, sink),
            _ => return node.as_declaration().into_iter().for_each(|declared| self.declaration(declared, sink)),
        };
        sink(stmt, node.span());
    }

    pub fn declaration(&self, node: &Declaration, sink: Sink) {
        let value = match node {
            _ if is_type_only(node) => return,
            Declaration::VariableDeclaration(it) => return self.variables(it, sink),
            Declaration::FunctionDeclaration(it) => self.function(it, it.span),
            Declaration::ClassDeclaration(it) => self.class(it),
            Declaration::TSEnumDeclaration(it) => {
                let variant = |member: &ast::TSEnumMember| {
                    let value = member.initializer.as_ref().map_or(Expr::Other(Vec::new()), |value| self.expr(value));
                    self.prop(Some(member.id.static_name().as_str().into()), value, member.span)
                };
                Expr::Object(it.body.members.iter().map(variant).collect())
            }
            Declaration::TSNamespaceDeclaration(it) => self.namespace(it),
            Declaration::TSImportEqualsDeclaration(it) => match &it.module_reference {
                TSModuleReference::ExternalModuleReference(module) => {
                    Expr::call("require", vec![self.string(&module.expression)], self.line(node))
                }
                dotted => {
                    let mut names = self.text(dotted).split('.').map(|name| Name::from(name.trim()));
                    let root = Expr::Name(names.next().unwrap_or_default());
                    names.fold(root, |object, name| Expr::Member(Box::new(object), name))
                }
            },
            _ => return,
        };
        let name = node.id().map_or(DEFAULT, |id| id.name.as_str());
        sink(Stmt::Let(Pattern::Name(name.into()), Some(value)), node.span());
    }

    fn namespace(&self, node: &ast::TSNamespaceDeclaration) -> Expr {
        match &node.body {
            TSNamespaceDeclarationBody::TSNamespaceDeclaration(inner) => self.namespace(inner),
            TSNamespaceDeclarationBody::TSModuleBlock(block) => {
                // As it is compiled: a function that is called at once, and gives what it declares.
                let (mut body, mut names) = (self.block(&block.body), Vec::new());
                for stmt in &body {
                    if let Stmt::Let(pattern, _) = stmt {
                        pattern.names(&mut names);
                    }
                }
                let member = |name: &str| self.prop(Some(name.into()), Expr::Name(name.into()), node.span);
                let members = Expr::Object(names.into_iter().map(member).collect());
                body.push(Stmt::Return(members));
                let function = Function { body, is_arrow: true, start: block.span.start, ..Function::default() };
                let (callee, line) = (Expr::Function(Box::new(function)), self.line(node));
                Expr::Call(Box::new(Call { callee, args: Vec::new(), is_new: false, line, span: Default::default() }))
            }
        }
    }

    fn variables(&self, node: &ast::VariableDeclaration, sink: Sink) {
        for variable in &node.declarations {
            let stmt = Stmt::Let(self.pattern(&variable.id), variable.init.as_ref().map(|value| self.expr(value)));
            sink(stmt, if node.declarations.len() == 1 { node.span } else { variable.span });
        }
    }

    fn each(&self, left: &ForStatementLeft, over: Expr, body: &Statement) -> Stmt {
        let pattern = match left {
            ForStatementLeft::VariableDeclaration(it) => it.declarations.first().map(|first| self.pattern(&first.id)),
            ForStatementLeft::AssignmentTargetIdentifier(it) => Some(Pattern::Name(it.name.as_str().into())),
            // The code in any other target runs, as that of a default does.
            _ => Some(Pattern::Default(Box::new(Pattern::Skip), Box::new(self.target(left.to_assignment_target())))),
        };
        Stmt::Each(pattern.unwrap_or(Pattern::Skip), over, Box::new(Stmt::Block(self.after([], [body]))))
    }

    /// A method starts at its name.
    pub fn function(&self, node: &ast::Function, at: Span) -> Expr {
        let body = node.body.as_ref().map_or_else(Vec::new, |body| self.body(&body.directives, &body.statements));
        let (params, start) = (self.params(&node.params), self.span(&at).start);
        Expr::Function(Box::new(Function { params, body, is_arrow: false, start }))
    }

    pub fn arrow(&self, node: &ast::ArrowFunctionExpression) -> Expr {
        let body = match &node.body {
            ast::ArrowFunctionBody::FunctionBody(body) => self.body(&body.directives, &body.statements),
            value => vec![Stmt::Return(self.expr(value.to_expression()))],
        };
        let (params, start) = (self.params(&node.params), self.span(node).start);
        Expr::Function(Box::new(Function { params, body, is_arrow: true, start }))
    }

    fn params(&self, list: &ast::FormalParameters) -> Vec<Param> {
        let rest = list.rest.iter().map(|param| Param {
            pattern: self.rest(&param.rest),
            type_name: None,
            field: None,
            decorators: self.decorators(&param.decorators),
        });
        list.items.iter().map(|param| self.param(param)).chain(rest).collect()
    }

    fn param(&self, node: &ast::FormalParameter) -> Param {
        let mut pattern = self.pattern(&node.pattern);
        if let Some(value) = &node.initializer {
            pattern = Pattern::Default(Box::new(pattern), Box::new(self.expr(value)));
        }
        let type_name = node.type_annotation.as_ref().and_then(|annotation| class_name(&annotation.type_annotation));
        let field = match node.accessibility {
            Some(TSAccessibility::Private) => Some(Visibility::Private),
            modifier => (modifier.is_some() || node.readonly).then_some(Visibility::Public),
        };
        Param { pattern, type_name, field, decorators: self.decorators(&node.decorators) }
    }

    fn pattern(&self, node: &BindingPattern) -> Pattern {
        match node {
            BindingPattern::BindingIdentifier(it) => Pattern::Name(it.name.as_str().into()),
            BindingPattern::ObjectPattern(it) => {
                let rest = it.rest.iter().map(|rest| (None, self.rest(rest)));
                Pattern::Object(it.properties.iter().map(|field| self.pattern_field(field)).chain(rest).collect())
            }
            BindingPattern::ArrayPattern(it) => {
                let items = it.elements.iter().map(|item| item.as_ref().map_or(Pattern::Skip, |it| self.pattern(it)));
                Pattern::Array(items.chain(it.rest.iter().map(|rest| self.rest(rest))).collect())
            }
            BindingPattern::AssignmentPattern(it) => {
                Pattern::Default(Box::new(self.pattern(&it.left)), Box::new(self.expr(&it.right)))
            }
        }
    }

    fn rest(&self, node: &ast::BindingRestElement) -> Pattern {
        Pattern::Rest(Box::new(self.pattern(&node.argument)))
    }

    fn pattern_field(&self, node: &ast::BindingProperty) -> (Option<Name>, Pattern) {
        let pattern = self.pattern(&node.value);
        match self.key(&node.key, node.computed) {
            Ok(key) => (Some(key), pattern),
            // The code of a computed key runs, as that of a default does.
            Err(code) => (None, Pattern::Default(Box::new(pattern), Box::new(Expr::Other(vec![code])))),
        }
    }
}

/// The name in `Store`, `shop.Store` or `Store | null`.
pub fn class_name(written: &TSType) -> Option<Box<str>> {
    match written {
        TSType::TSTypeReference(it) => Some(it.type_name.to_string().into()),
        TSType::TSUnionType(it) => it.types.iter().find_map(class_name),
        _ => None,
    }
}
