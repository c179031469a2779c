//! A module's top level: its imports, exports and statements.

use oxc_ast::ast::{
    self, Declaration, ExportDefaultDeclarationKind as Exported, ImportDeclarationSpecifier, Statement,
};
use oxc_span::{GetSpan, Span};

use super::Reader;
use crate::extract::syntax::{DEFAULT, Expr, Import, ImportForm, Item, NAMESPACE, Name, Pattern, Script, Stmt};

impl Reader<'_> {
    pub fn module(&self, script: &mut Script, program: &ast::Program) {
        for directive in &program.directives {
            self.item(script, Stmt::Expr(self.string(&directive.expression)), directive.span);
        }
        for statement in &program.body {
            self.top_level(script, statement);
            self.note_types(script, statement);
        }
    }

    fn top_level(&self, script: &mut Script, statement: &Statement) {
        let at = with_decorators(statement);
        match statement {
            Statement::ImportDeclaration(import) if import.import_kind.is_value() => {
                let forms = match &import.specifiers {
                    Some(specifiers) if !specifiers.is_empty() => specifiers.iter().filter_map(binding).collect(),
                    _ => vec![ImportForm::Bare],
                };
                self.import(script, &import.source.value, forms, at);
            }
            Statement::ExportAllDeclaration(export) if export.export_kind.is_value() => {
                let form = export.exported.as_ref().map_or(ImportForm::ReExportAll, |name| ImportForm::ReExport {
                    exported: export_name(name),
                    imported: NAMESPACE.into(),
                });
                self.import(script, &export.source.value, [form], at);
            }
            Statement::ExportFromDeclaration(export) if export.export_kind.is_value() => {
                let re_export = |(exported, imported)| ImportForm::ReExport { exported, imported };
                let bare = export.specifiers.is_empty().then_some(ImportForm::Bare);
                let forms = exported_values(&export.specifiers).map(re_export).chain(bare);
                self.import(script, &export.source.value, forms, at);
            }
            Statement::ExportNamedDeclaration(export) if export.export_kind.is_value() => {
                script.exports.extend(exported_values(&export.specifiers));
            }
            Statement::ExportDeclaration(export) => {
                let mut declared = Vec::new();
                self.declaration(&export.declaration, &mut |stmt, own| declared.push((stmt, own)));
                let is_single = declared.len() == 1;
                for (stmt, own) in declared {
                    let mut names = Vec::new();
                    if let Stmt::Let(pattern, _) = &stmt {
                        pattern.names(&mut names);
                    }
                    script.exports.extend(names.into_iter().map(|name| (name.into(), name.into())));
                    self.item(script, stmt, if is_single { at } else { own });
                }
            }
            Statement::ExportDefaultDeclaration(export) => {
                let (id, value) = match &export.declaration {
                    Exported::TSInterfaceDeclaration(_) => return,
                    Exported::FunctionDeclaration(function) if function.body.is_none() => return,
                    Exported::FunctionDeclaration(function) => (&function.id, self.function(function, function.span)),
                    Exported::ClassDeclaration(class) => (&class.id, self.class(class)),
                    value => return self.export_value(script, DEFAULT, self.expr(value.to_expression()), at),
                };
                let local: Name = id.as_ref().map_or(DEFAULT, |id| id.name.as_str()).into();
                script.exports.push((DEFAULT.into(), local.clone()));
                self.item(script, Stmt::Let(Pattern::Name(local), Some(value)), at);
            }
            Statement::TSExportAssignment(export) => {
                self.export_value(script, DEFAULT, self.expr(&export.expression), at);
            }
            _ => self.statement(statement, &mut |stmt, own| self.item(script, stmt, own)),
        }
    }

    fn import(&self, script: &mut Script, specifier: &str, forms: impl IntoIterator<Item = ImportForm>, at: Span) {
        let line = self.line(&at);
        script.imports.extend(forms.into_iter().map(|form| Import { specifier: specifier.into(), line, form }));
    }

    fn export_value(&self, script: &mut Script, exported: &str, value: Expr, at: Span) {
        if let Expr::Name(local) = value {
            return script.exports.push((exported.into(), local));
        }
        let local: Name = if exported == DEFAULT { DEFAULT.into() } else { format!("exports:{exported}").into() };
        script.exports.push((exported.into(), local.clone()));
        let stmt = Stmt::Let(Pattern::Name(local), Some(value));
        script.items.push(Item { stmt, span: self.span(&at), line: self.line(&at) });
    }

    /// Adds a top-level statement, reading CommonJS as the imports and exports that it stands for.
    fn item(&self, script: &mut Script, stmt: Stmt, at: Span) {
        if let Stmt::Let(pattern, Some(Expr::Call(call))) = &stmt
            && call.callee.dotted().is_some_and(|path| path == ["require"])
            && let Some(specifier) = call.args.first().and_then(Expr::as_str)
            && let Some(bindings) = required_bindings(pattern)
        {
            return self.import(script, specifier, bindings, at);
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
        script.items.push(Item { stmt, span: self.span(&at), line: self.line(&at) });
    }
}

/// In `@Component() export class`, the decorators stand outside the statement.
pub fn with_decorators(statement: &Statement) -> Span {
    let class = match statement {
        Statement::ExportDeclaration(export) if let Declaration::ClassDeclaration(class) = &export.declaration => class,
        Statement::ExportDefaultDeclaration(export) if let Exported::ClassDeclaration(class) = &export.declaration => {
            class
        }
        _ => return statement.span(),
    };
    class.decorators.first().map_or(statement.span(), |first| first.span.merge(statement.span()))
}

pub fn export_name(name: &ast::ModuleExportName) -> Name {
    name.name().as_str().into()
}

/// None for a type.
fn binding(specifier: &ImportDeclarationSpecifier) -> Option<ImportForm> {
    let imported = match specifier {
        ImportDeclarationSpecifier::ImportSpecifier(named) if named.import_kind.is_type() => return None,
        ImportDeclarationSpecifier::ImportSpecifier(named) => export_name(&named.imported),
        ImportDeclarationSpecifier::ImportDefaultSpecifier(_) => DEFAULT.into(),
        ImportDeclarationSpecifier::ImportNamespaceSpecifier(_) => NAMESPACE.into(),
    };
    Some(ImportForm::Binding { local: specifier.local().name.as_str().into(), imported })
}

/// `(exported, local)` for each value in `{ a, b as c, type D }`.
fn exported_values(specifiers: &[ast::ExportSpecifier]) -> impl Iterator<Item = (Name, Name)> {
    let values = specifiers.iter().filter(|specifier| specifier.export_kind.is_value());
    values.map(|specifier| (export_name(&specifier.exported), export_name(&specifier.local)))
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
