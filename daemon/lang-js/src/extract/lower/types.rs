//! Types. They are no edge, but for those that a compiler turns into code, as Vue does a component's props.

use facts::TypeDecl;
use oxc_ast::ast::{self, Declaration, ExportDefaultDeclarationKind, ImportDeclarationSpecifier, Statement};
use oxc_parser::{Kind, Token};
use oxc_span::{GetSpan, Span};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::Reader;
use super::module::export_name;
use super::stmt::is_type_only;
use crate::extract::syntax::{Expr, Name, Script};

/// The callee that stands for a type which is compiled.
pub const COMPILED_TYPE: &str = "@type";
const COMPILING_MACROS: &[&str] = &["defineProps", "defineEmits", "defineModel", "defineComponent"];

impl Reader<'_> {
    /// Notes the statement if it declares a type, or gives one another name.
    pub fn note_types(&self, script: &mut Script, statement: &Statement) {
        match statement {
            Statement::ImportDeclaration(import) => {
                script.has_types |= import.import_kind.is_type();
                for specifier in import.specifiers.iter().flatten() {
                    if let ImportDeclarationSpecifier::ImportSpecifier(it) = specifier
                        && (import.import_kind.is_type() || it.import_kind.is_type())
                    {
                        rename_type(script, export_name(&it.imported), it.local.name.as_str().into(), false);
                    }
                }
            }
            Statement::ExportNamedDeclaration(it) => export_types(script, &it.specifiers, it.export_kind.is_type()),
            Statement::ExportFromDeclaration(it) => export_types(script, &it.specifiers, it.export_kind.is_type()),
            Statement::ExportAllDeclaration(it) => script.has_types |= it.export_kind.is_type(),
            Statement::ExportDeclaration(it) => self.note_declared(script, &it.declaration, true),
            Statement::ExportDefaultDeclaration(it) => {
                if let ExportDefaultDeclarationKind::TSInterfaceDeclaration(interface) = &it.declaration {
                    self.declare_type(script, &interface.id, interface.span, true);
                }
            }
            _ => statement.as_declaration().into_iter().for_each(|it| self.note_declared(script, it, false)),
        }
    }

    fn note_declared(&self, script: &mut Script, declared: &Declaration, is_exported: bool) {
        match declared {
            Declaration::TSInterfaceDeclaration(it) => self.declare_type(script, &it.id, it.span, is_exported),
            Declaration::TSTypeAliasDeclaration(it) => self.declare_type(script, &it.id, it.span, is_exported),
            _ => script.has_types |= is_type_only(declared),
        }
    }

    fn declare_type(&self, script: &mut Script, id: &ast::BindingIdentifier, at: Span, is_exported: bool) {
        let name: Name = id.name.as_str().into();
        let bases = self.outer_type_names(at).filter(|base| *base != name).collect();
        let hash = self.tokens_in(at).fold(0, |seed, token| match token.kind() {
            Kind::Semicolon | Kind::Comma => seed,
            _ => xxh3_64_with_seed(self.text(&token.span()).trim_matches(['"', '\'']).as_bytes(), seed),
        });
        script.has_types = true;
        script.types.push(TypeDecl { name, hash, bases, is_exported });
    }

    /// The types that a call has compiled, each as one more argument.
    pub fn compiled_types(&self, call: &ast::CallExpression) -> impl Iterator<Item = Expr> {
        let types = call.type_arguments.iter().filter(|_| COMPILING_MACROS.contains(&self.text(&call.callee)));
        types.flat_map(|types| self.outer_type_names(types.span())).map(|name| {
            let line = self.line(call);
            Expr::call(COMPILED_TYPE, vec![Expr::Str(name, line)], line)
        })
    }

    /// Those that give a type its keys. What a key holds is compiled to `Object` or the like, whatever is in it.
    fn outer_type_names(&self, at: Span) -> impl Iterator<Item = Name> {
        let mut depth = 0;
        self.tokens_in(at).filter_map(move |token| {
            depth += i32::from(token.kind() == Kind::LCurly) - i32::from(token.kind() == Kind::RCurly);
            (depth == 0 && token.kind() == Kind::Ident).then(|| self.text(&token.span()).into())
        })
    }

    fn tokens_in(&self, at: Span) -> impl Iterator<Item = &Token> {
        let first = self.tokens.partition_point(|token| token.start() < at.start);
        self.tokens[first..].iter().take_while(move |token| token.start() < at.end)
    }
}

fn export_types(script: &mut Script, specifiers: &[ast::ExportSpecifier], are_all_types: bool) {
    script.has_types |= are_all_types;
    for specifier in specifiers {
        let name = export_name(&specifier.local);
        if let Some(own) = script.types.iter_mut().find(|own| own.name == name) {
            own.is_exported = true;
        }
        if are_all_types || specifier.export_kind.is_type() {
            rename_type(script, name, export_name(&specifier.exported), true);
        }
    }
}

fn rename_type(script: &mut Script, name: Name, alias: Name, is_exported: bool) {
    if alias != name {
        script.types.push(TypeDecl { name: alias, hash: 0, bases: vec![name], is_exported });
    }
}
