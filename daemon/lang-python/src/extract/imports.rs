//! Imports. At the top of a file each name is a declaration, which its users pass through.

use facts::MODULE;
use facts::program::{Meaning, Reference, Root};
use lang_server::syntax::Branch;
use tree_sitter::Node;

use super::Reader;

/// A module that imports one of these is there for unit tests.
const TEST_PACKAGES: &[&str] = &["pytest", "unittest.TestCase", "django.test.TestCase", "hypothesis"];

impl<'t> Reader<'t> {
    pub(super) fn import(&mut self, statement: Node<'t>) {
        let from = statement.field("module_name").map(|module| self.out.text(module));
        if let (Some(module), true) = (from, statement.parts().iter().any(|part| part.kind() == "wildcard_import")) {
            self.out.import(module, Some(MODULE), statement);
            self.out.salt(MODULE, module);
            self.out.mean("", Meaning::Extends(Root::Module(module.into()).into()));
        }
        if self.locals.is_none() {
            self.out.ignore(statement);
        }
        for imported in statement.fields("name") {
            let written = self.out.text(imported.field("name").unwrap_or(imported));
            let alias = imported.field("alias").map(|alias| self.out.text(alias));
            let top = written.split('.').next().unwrap_or(written);
            let (specifier, origin, value) = match from {
                Some(module) => {
                    let dotted = format!("{module}{}{written}", if module.ends_with('.') { "" } else { "." });
                    (dotted.clone(), dotted, Reference::from(Root::Module(module.into())).member(written))
                }
                None => {
                    let bound = if alias.is_some() { written } else { top };
                    (written.to_owned(), bound.to_owned(), Root::Module(bound.into()).into())
                }
            };
            let name = alias.unwrap_or(top);
            self.out.traits().imports_unit_runner |=
                self.locals.is_none() && TEST_PACKAGES.iter().any(|package| origin.starts_with(package));
            self.origins.insert(name, origin);
            if let Some(locals) = &mut self.locals {
                locals.entry(name).or_default().values.push(value);
                self.out.import(&specifier, Some(self.out.current), statement);
                continue;
            }
            let id = self.declare(name, imported);
            self.out.import(&specifier, Some(id), statement);
            self.out.salt(id, &specifier);
            self.out.mean(name, Meaning::Alias(value));
        }
    }

    /// The dotted name that an expression was imported under, or else as it is written.
    pub(super) fn origin(&self, node: Node<'t>) -> String {
        let written = self.out.text(node);
        let (first, rest) = written.split_at(written.find('.').unwrap_or(written.len()));
        self.origins.get(first).map_or_else(|| written.to_owned(), |origin| format!("{origin}{rest}"))
    }

    /// `get` for `a.b.get`. Empty for what has no name.
    pub(super) fn last_name(&self, node: Node<'t>) -> &'t str {
        match node.kind() {
            "identifier" => self.out.text(node),
            _ => self.out.text_of(node, "attribute"),
        }
    }

    pub(super) fn callee_name(&self, call: Node<'t>) -> &'t str {
        call.field("function").map_or("", |callee| self.last_name(callee))
    }

    /// An argument, by its place or by any of its keywords.
    pub(super) fn argument(&self, call: Node<'t>, place: Option<usize>, keywords: &[&str]) -> Option<Node<'t>> {
        let (named, plain): (Vec<_>, Vec<_>) =
            call.parts_of("arguments").into_iter().partition(|argument| argument.kind() == "keyword_argument");
        let by_keyword = named.into_iter().find(|argument| keywords.contains(&self.out.text_of(*argument, "name")));
        by_keyword.and_then(|argument| argument.field("value")).or_else(|| plain.get(place?).copied())
    }
}
