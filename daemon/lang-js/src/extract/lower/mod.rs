//! A tree-sitter tree to a [`Script`]. This file reads the module's top level.

mod class;
mod errors;
mod expr;
mod jsx;
mod stmt;
mod tree;
mod types;

pub use self::jsx::jsx_text;
pub use self::tree::Node;
use self::tree::Tree;
pub use self::types::COMPILED_TYPE;
use super::Grammar;
use super::syntax::{DEFAULT, Expr, Import, ImportForm, Item, Line, NAMESPACE, Name, Pattern, Script, Span, Stmt};
use super::tokens::Tokens;

/// Script text, and where it starts in its file.
#[derive(Clone, Copy)]
pub struct Source<'a> {
    pub text: &'a str,
    pub offset: u32,
    pub line: Line,
}

/// Adds the imports, exports and statements of `source` to `script`.
pub fn module(script: &mut Script, grammar: Grammar, source: Source, mut tokens: Option<&mut Tokens>) {
    let tree = match Tree::parse(grammar, source.text) {
        Ok(tree) => tree,
        Err(problem) => return script.problem = Some(problem),
    };
    if let Some(tokens) = &mut tokens {
        tokens.push_tree(tree.root_node(), source);
    }
    let root = tree.root_node();
    let is_type = |node: Node| {
        node.child_by_field_name("declaration").unwrap_or(node).is_type_only() || has_keyword(node, "type")
    };
    script.has_types |= root.named_children().any(is_type);
    for node in children(root) {
        match node.kind() {
            "import_statement" => source.import(script, node),
            "export_statement" => source.export(script, node),
            _ => source.statements(node).into_iter().for_each(|(stmt, at)| source.item(script, stmt, at)),
        }
    }
    root.named_children().for_each(|node| source.note_types(script, node));
    source.recover(script, root, tokens);
}

/// One expression or event handler from a template. What does not parse keeps the names inside it.
pub fn expression(source: Source) -> Expr {
    let text = source.text.trim();
    if !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_alphabetic()) {
        return if text == "false" { Expr::Bool(false) } else { Expr::Name(text.into()) };
    }
    let wrapped = format!("({}\n)", source.text);
    let lowered = |text: &str, tolerant: bool| {
        let tree = Tree::parse(Grammar::Tsx, text).ok().filter(|tree| tolerant || !tree.root_node().has_error())?;
        let source = Source { text, ..source };
        let mut stmts = source.block(tree.root_node());
        Some(match (stmts.pop(), stmts.is_empty()) {
            (Some(Stmt::Expr(expr)), true) => expr,
            (last, _) => stmt::thunk(stmts.into_iter().chain(last).collect()),
        })
    };
    lowered(&wrapped, false).or_else(|| lowered(source.text, true)).unwrap_or(Expr::Other(Vec::new()))
}

/// The named children that mean something at run time.
fn children(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    node.named_children().filter(|child| child.kind() != "comment" && !child.is_type_only())
}

fn has_keyword(node: Node, keyword: &str) -> bool {
    node.children().any(|child| !child.is_named() && child.kind() == keyword)
}

impl<'a> Source<'a> {
    pub fn whole(text: &'a str) -> Self {
        Self { text, offset: 0, line: 1 }
    }

    pub fn text(&self, node: Node) -> &'a str {
        self.text.get(node.byte_range()).unwrap_or("")
    }

    pub fn before(&self, node: Node) -> &'a str {
        self.text.get(..node.byte_range().start).unwrap_or("")
    }

    pub fn span(&self, node: Node) -> Span {
        let range = node.byte_range();
        Span { start: self.offset + range.start as u32, end: self.offset + range.end as u32 }
    }

    pub fn line(&self, node: Node) -> Line {
        self.line + node.line()
    }

    /// An identifier or a quoted name.
    fn name(&self, node: Node) -> Name {
        self.text(node).trim_matches(['"', '\'']).into()
    }

    fn field_name(&self, node: Node, field: &str) -> Option<Name> {
        node.child_by_field_name(field).map(|child| self.name(child))
    }

    fn import(&self, script: &mut Script, node: Node) {
        if has_keyword(node, "type") {
            return;
        }
        let line = self.line(node);
        let clause = children(node).find(|child| child.kind().ends_with("_clause"));
        let specifier = self.field_name(node, "source").or_else(|| self.field_name(clause?, "source"));
        let Some(specifier) = specifier else { return };
        let mut add = |form| script.imports.push(Import { specifier: specifier.clone(), line, form });
        let Some(clause) = clause else { return add(ImportForm::Bare) };
        let binding = |local: Name, imported: &str| ImportForm::Binding { local, imported: imported.into() };
        for part in children(clause) {
            match part.kind() {
                "identifier" if clause.kind() == "import_require_clause" => add(binding(self.name(part), NAMESPACE)),
                "identifier" => add(binding(self.name(part), DEFAULT)),
                "namespace_import" => children(part).for_each(|name| add(binding(self.name(name), NAMESPACE))),
                "named_imports" => {
                    self.specifiers(part).into_iter().for_each(|(name, alias)| add(binding(alias, &name)))
                }
                _ => {}
            }
        }
    }

    /// `(name, alias)` for each value in `{ a, b as c, type D }`.
    fn specifiers(&self, list: Node) -> Vec<(Name, Name)> {
        let pair = |node: Node| {
            let name = self.field_name(node, "name")?;
            Some((name.clone(), self.field_name(node, "alias").unwrap_or(name)))
        };
        children(list).filter(|&node| !has_keyword(node, "type")).filter_map(pair).collect()
    }

    fn export(&self, script: &mut Script, node: Node) {
        if has_keyword(node, "type") {
            return;
        }
        let parts: Vec<_> = children(node).collect();
        let clause = parts.iter().find(|part| part.kind() == "export_clause").map(|&list| self.specifiers(list));
        if let Some(specifier) = self.field_name(node, "source") {
            let namespace = parts.iter().find(|part| part.kind() == "namespace_export").and_then(|n| n.named_child(0));
            let names = clause.or_else(|| Some(vec![(NAMESPACE.into(), self.name(namespace?))]));
            let re_export = |(imported, exported)| ImportForm::ReExport { exported, imported };
            let forms = names.map_or(vec![ImportForm::ReExportAll], |names| names.into_iter().map(re_export).collect());
            let line = self.line(node);
            return script.imports.extend(forms.into_iter().map(|form| Import {
                specifier: specifier.clone(),
                line,
                form,
            }));
        }
        if let Some(names) = clause {
            return script.exports.extend(names.into_iter().map(|(local, exported)| (exported, local)));
        }
        let Some(&inner) = parts.iter().find(|part| part.kind() != "decorator") else { return };
        if node.child_by_field_name("declaration").is_none() {
            return self.export_value(script, DEFAULT, self.expr(inner), node);
        }
        let statements = self.statements(inner);
        let is_single = statements.len() == 1;
        for (stmt, at) in statements {
            let mut names = Vec::new();
            if let Stmt::Let(pattern, _) = &stmt {
                pattern.names(&mut names);
            }
            let exported = |name: &str| if has_keyword(node, "default") { DEFAULT.into() } else { name.into() };
            script.exports.extend(names.into_iter().map(|name| (exported(name), name.into())));
            self.item(script, stmt, if is_single { node } else { at });
        }
    }

    fn export_value(&self, script: &mut Script, exported: &str, value: Expr, at: Node) {
        if let Expr::Name(local) = value {
            return script.exports.push((exported.into(), local));
        }
        let local: Name = if exported == DEFAULT { DEFAULT.into() } else { format!("exports:{exported}").into() };
        script.exports.push((exported.into(), local.clone()));
        script.items.push(Item {
            stmt: Stmt::Let(Pattern::Name(local), Some(value)),
            span: self.span(at),
            line: self.line(at),
        });
    }

    /// Adds a top-level statement, reading CommonJS as the imports and exports that it stands for.
    fn item(&self, script: &mut Script, stmt: Stmt, at: Node) {
        let line = self.line(at);
        if let Stmt::Let(pattern, Some(Expr::Call(call))) = &stmt
            && call.callee.dotted().is_some_and(|path| path == ["require"])
            && let Some(specifier) = call.args.first().and_then(Expr::as_str)
            && let Some(bindings) = required_bindings(pattern)
        {
            return script.imports.extend(bindings.into_iter().map(|form| Import {
                specifier: specifier.into(),
                line,
                form,
            }));
        }
        if let Stmt::Expr(Expr::Assign(sides)) = &stmt
            && let Some(exported) = commonjs_export(&sides[0])
        {
            let Stmt::Expr(Expr::Assign(sides)) = stmt else { return };
            let [_, value] = *sides;
            if &*exported == DEFAULT {
                for prop in value.as_object().unwrap_or_default() {
                    if let (Some(key), Expr::Name(local)) = (&prop.key, &prop.value) {
                        script.exports.push((key.clone(), local.clone()));
                    }
                }
            }
            return self.export_value(script, &exported, value, at);
        }
        script.items.push(Item { stmt, span: self.span(at), line });
    }
}

fn required_bindings(pattern: &Pattern) -> Option<Vec<ImportForm>> {
    match pattern {
        Pattern::Name(local) => Some(vec![ImportForm::Binding { local: local.clone(), imported: NAMESPACE.into() }]),
        Pattern::Object(fields) => fields
            .iter()
            .map(|field| match field {
                (Some(key), Pattern::Name(local)) => {
                    Some(ImportForm::Binding { local: local.clone(), imported: key.clone() })
                }
                _ => None,
            })
            .collect(),
        _ => None,
    }
}

fn commonjs_export(target: &Expr) -> Option<Name> {
    match target.dotted()?[..] {
        ["module", "exports"] => Some(DEFAULT.into()),
        ["module", "exports", name] | ["exports", name] => Some(name.into()),
        _ => None,
    }
}
