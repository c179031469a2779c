//! Django's URL tables: lists of paths, joined by addition, unpacking and `include`.

use base::pattern::{HOLE, from_regex};
use facts::program::{Part, Piece, Reference, Root, Text};
use facts::{DeclId, Method, Name};
use lang_server::syntax::Branch;
use lang_server::text;
use tree_sitter::Node;

use super::Reader;
use crate::frameworks::django::{URL_MODULES, URL_TABLE};
use crate::keys;

impl<'t> Reader<'t> {
    /// Puts the tables that a variable's value names below it. Its own paths are found as the value is read.
    pub(super) fn note_url_table(&mut self, name: &str, value: Node<'t>) {
        let Some(table) = self.router.clone().filter(|_| self.is_url_table(name)) else { return };
        if name == URL_TABLE {
            let namespace = self.namespace.as_deref().map(Name::from);
            self.out.wire(&table, Part::Made, Text::new(), None).extend(namespace);
        }
        self.include_named(&table, value, &Text::new(), None);
    }

    fn is_url_table(&self, name: &str) -> bool {
        let has_paths =
            || self.origins.values().any(|origin| URL_MODULES.iter().any(|module| origin.starts_with(module)));
        name == URL_TABLE || (name.contains("patterns") || name.contains("urls")) && has_paths()
    }

    /// The file's own table to which a call adds, as `urlpatterns.append(…)` does.
    pub(super) fn grown_url_table(&self, call: Node<'t>) -> Option<&'t str> {
        let (name, method) = self.out.text_of(call, "function").split_once('.')?;
        let adds = matches!(method, "append" | "extend" | "insert");
        (adds && self.is_url_table(name) && !self.origins.contains_key(name)).then_some(name)
    }

    pub(super) fn grow_url_table(&mut self, name: &str, call: Node<'t>) {
        let outer = self.router.replace(Reference::name(name));
        for value in call.parts_of("arguments") {
            self.note_url_table(name, value);
            self.visit(value);
        }
        self.router = outer;
    }

    fn include_named(&mut self, table: &Reference, value: Node<'t>, prefix: &Text, entry: Option<DeclId>) {
        let inner = match value.kind() {
            "list" | "tuple" | "binary_operator" | "list_splat" | "parenthesized_expression" => value.parts(),
            "call" if self.callee_name(value).ends_with("patterns") => value.parts_of("arguments"),
            _ => Vec::new(),
        };
        inner.into_iter().for_each(|part| self.include_named(table, part, prefix, entry));
        let named = match value.kind() {
            "attribute" if self.last_name(value) == "urls" => {
                [self.routers(value.field("object")), self.routers(Some(value))].concat()
            }
            "identifier" | "attribute" => self.routers(Some(value)),
            _ => Vec::new(),
        };
        for child in named.into_iter().filter(|child| child != table) {
            for child in [child.clone().member(URL_TABLE), child] {
                self.out.wire(table, Part::Child(child), prefix.clone(), entry);
            }
        }
    }

    /// False unless it is `path(…)` or one of its kin, which is then accounted for.
    pub(super) fn url_call(&mut self, call: Node<'t>, origin: &str) -> bool {
        let Some((_, name)) =
            origin.rsplit_once('.').filter(|(module, _)| URL_MODULES.iter().any(|known| module.starts_with(known)))
        else {
            return false;
        };
        if !matches!(name, "path" | "re_path" | "url" | "i18n_patterns") {
            return false;
        }
        let table = self.router.clone().unwrap_or_else(|| self.out.new_router());
        if name == "i18n_patterns" {
            self.nest(&table, &call.parts_of("arguments"), text::literal(":lang/"), None);
            return true;
        }
        let (Some(route), Some(view)) =
            (self.argument(call, Some(0), &["route"]), self.argument(call, Some(1), &["view"]))
        else {
            return false;
        };
        let written = self.fold(route);
        let paths = if name == "path" { vec![written.clone()] } else { regex_path(&written) };
        let title = format!("path {}", text::pattern(&written));
        if self.callee_name(view) == "include"
            || self.last_name(view) == "urls" && !self.out.text(view).contains("site")
        {
            let (outer, entry) = (self.out.current, self.out.entry(&title, call));
            self.enter(entry);
            self.out.add_use(entry, outer);
            paths.into_iter().for_each(|prefix| self.include(&table, view, prefix, entry));
            self.out.current = outer;
            return true;
        }
        let entry = self.entry(&title, call);
        let is_admin = self.last_name(view) == "urls";
        if is_admin {
            let outer = std::mem::replace(&mut self.out.current, entry);
            self.out.refer_to_key(keys::ADMIN);
            self.out.current = outer;
        }
        // Django's own views render Django's own templates.
        let is_page = is_admin || self.origin(view.field("function").unwrap_or(view)).starts_with("django.contrib");
        let names: Vec<Name> = self
            .argument(call, Some(3), &["name"])
            .map(|name| text::pattern(&self.fold(name)).into())
            .into_iter()
            .collect();
        for mut path in paths {
            path.extend(if is_admin { text::literal("/*") } else { Text::new() });
            let part = if is_page { Part::Page } else { Part::Handler(Method::Any) };
            self.out.wire(&table, part, path, Some(entry)).clone_from(&names);
        }
        true
    }

    fn include(&mut self, table: &Reference, view: Node<'t>, prefix: Text, entry: DeclId) {
        let mut included = self.argument(view, Some(0), &["arg"]).unwrap_or(view);
        let mut namespaces = Vec::from_iter(self.argument(view, Some(1), &["namespace"]));
        if let ("tuple", [first, app, ..]) = (included.kind(), &included.parts()[..]) {
            namespaces.push(*app);
            included = *first;
        }
        let inner = self.nest(table, &[included], prefix, Some(entry));
        let names: Vec<Name> = namespaces.into_iter().map(|name| text::pattern(&self.fold(name)).into()).collect();
        *self.out.wire(&inner, Part::Prefix, Text::new(), None) = names;
        if included.kind() == "string" {
            let module = Reference::from(Root::Module(text::pattern(&self.fold(included)).into()));
            self.out.wire(&inner, Part::Child(module.member(URL_TABLE)), Text::new(), None);
        }
    }

    /// Reads `values` as a table of their own below `prefix`, and gives that.
    fn nest(&mut self, table: &Reference, values: &[Node<'t>], prefix: Text, entry: Option<DeclId>) -> Reference {
        let inner = self.out.new_router();
        self.out.wire(table, Part::Child(inner.clone()), prefix, entry);
        let outer = self.router.replace(inner.clone());
        for &value in values {
            self.include_named(&inner, value, &Text::new(), None);
            // A table's module is not handed on: its routes use their views, and the table does not.
            if !matches!(value.kind(), "identifier" | "attribute") || self.local(self.out.text(value)).is_some() {
                self.visit(value);
            } else if let Some(first) = self.out.text(value).split('.').next() {
                self.out.refer(Root::Files(format!("{}{}", super::IMPORTED, self.origin(value)).into()).into());
                self.out.refer(Reference::name(first).member(URL_TABLE));
            }
        }
        self.router = outer;
        inner
    }
}

/// The paths that a regular expression takes.
pub(super) fn regex_path(written: &Text) -> Vec<Text> {
    let [Piece::Literal(source) | Piece::Translated(source)] = &written[..] else {
        let plain = |piece: &Piece| match piece {
            Piece::Literal(source) => Piece::Literal(spelled(source).swap_remove(0).into()),
            other => other.clone(),
        };
        return vec![written.iter().map(plain).collect()];
    };
    spelled(source).iter().map(|path| text::literal(path)).collect()
}

fn spelled(source: &str) -> Vec<String> {
    let unknown = if source.contains(".*") || source.contains(".+") { "*" } else { ":value" };
    let anchored = format!("^(?:{})$", source.trim_start_matches('^').trim_end_matches('$'));
    from_regex(&anchored).iter().map(|path| path.replace(HOLE, unknown)).collect()
}
