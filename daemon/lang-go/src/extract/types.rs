//! Types, and the parameters and results that have them.

use facts::program::{Meaning, Reference, Root, Sort, Step};
use facts::{DeclId, MarkKind};
use lang_server::syntax::Branch;
use lang_server::{schemas, tables};
use tree_sitter::Node;

use super::{Local, Reader};
use crate::{frameworks, keys};

/// What the name of a type that is there for its methods ends with, in lower case.
const SERVICE_NAMES: &[&str] = &[
    "handler",
    "handlers",
    "controller",
    "service",
    "svc",
    "repository",
    "repo",
    "store",
    "server",
    "module",
    "api",
    "router",
    "routes",
    "resource",
    "usecase",
    "manager",
    "middleware",
    "dao",
    "impl",
    "app",
    "application",
];

impl<'t> Reader<'t> {
    pub(super) fn type_declaration(&mut self, spec: Node<'t>) {
        let (name, Some(body)) = (self.out.text_of(spec, "name"), spec.field("type")) else { return };
        let id = self.declare(name, spec);
        self.out.mean(name, Meaning::Is(Sort::Type));
        self.locals.clear();
        self.type_parameters(spec);
        match body.kind() {
            "struct_type" => self.fields(name, body, spec),
            "interface_type" => self.contract(name, id, body),
            _ => {
                let underlying = self.type_of(body);
                if spec.kind() == "type_alias" {
                    self.out.mean(name, Meaning::Alias(underlying.clone()));
                }
                if matches!(body.kind(), "slice_type" | "array_type" | "map_type" | "channel_type") {
                    self.out.mean(name, Meaning::Holds(underlying.clone()));
                }
                self.out.mean(name, Meaning::Extends(underlying));
            }
        }
    }

    fn fields(&mut self, name: &str, body: Node<'t>, spec: Node<'t>) {
        let (fields, id) = (body.first().map_or_else(Vec::new, Branch::parts), self.out.current);
        for &field in &fields {
            let Some(declared) = field.field("type") else { continue };
            let held = self.type_of(declared);
            let mut names: Vec<_> = field.fields("name").into_iter().map(|name| self.out.text(name)).collect();
            if names.is_empty() {
                let embedded = self.out.text(declared).split('[').next().and_then(|name| name.rsplit('.').next());
                names.extend(embedded);
                self.out.publish(&keys::embedders(embedded.unwrap_or("")), self.out.current);
                self.out.mean(name, Meaning::Extends(held.clone()));
            }
            names.iter().for_each(|field| self.out.mean(&format!("{name}.{field}"), Meaning::Holds(held.clone())));
            // Elsewhere the same tag names a URL's parameter.
            if let (Some(query), [own_name]) = (tagged(self.out.text_of(field, "tag"), "query"), &names[..])
                && self.out.text(body).contains(".Stmt")
            {
                // A prepared statement is used where its field is read.
                let statement = self.declare(&format!("{name}.{own_name}"), field);
                self.out.publish(&keys::method(own_name), statement);
                self.out.refer_to_key(&schemas::query_key(query));
                self.out.current = id;
            }
            // A table may be named in a tag, as in `many2many:user_groups` or `table:users`.
            for part in self.out.text_of(field, "tag").split(['"', ';', ',']) {
                if let Some(table) = part.strip_prefix("many2many:").or(part.strip_prefix("table:")) {
                    self.out.refer_to_key(&tables::key(table));
                }
            }
        }
        let lowered = name.to_lowercase();
        let is_record = fields.iter().any(|field| field.field("tag").is_some());
        if is_record {
            self.out.mean(name, Meaning::Is(Sort::Record));
        }
        let is_service =
            SERVICE_NAMES.iter().any(|suffix| lowered.ends_with(suffix)) && !is_record && self.has_methods(name, spec);
        if is_service {
            self.out.mean(name, Meaning::Is(Sort::Service));
        } else {
            self.out.refer_to_key(&tables::key(name));
        }
    }

    fn has_methods(&self, name: &str, spec: Node<'t>) -> bool {
        let root = std::iter::successors(Some(spec), Node::parent).last().unwrap_or(spec);
        let receivers = root.parts().into_iter().flat_map(|method| method.parts_of("receiver"));
        receivers.into_iter().any(|receiver| self.out.text_of(receiver, "type").trim_start_matches('*') == name)
    }

    fn contract(&mut self, name: &str, id: DeclId, body: Node<'t>) {
        self.out.mean(name, Meaning::Is(Sort::Contract));
        for element in body.parts() {
            self.out.current = id;
            if element.kind() != "method_elem" {
                for embedded in element.parts() {
                    let embedded = self.type_of(embedded);
                    self.out.mean(name, Meaning::Extends(embedded));
                }
                continue;
            }
            let own_name = self.out.text_of(element, "name");
            let (dotted, scope) = (format!("{name}.{own_name}"), self.locals.len());
            let method = self.declare(&dotted, element);
            self.out.publish(&keys::method(own_name), method);
            self.out.publish(&keys::exported(name), method);
            self.out.mean(&dotted, Meaning::Is(Sort::Function));
            self.signature(&dotted, element);
            self.parameters(element.field("parameters"), None);
            self.results(&dotted, element);
            self.locals.truncate(scope);
        }
    }

    /// The name of a receiver's type. Its type parameters are declared.
    pub(super) fn receiver(&mut self, node: Node<'t>) -> &'t str {
        let text = self.out.text(node).trim_matches(['*', '(', ')', ' ']);
        let (name, parameters) = text.split_once('[').unwrap_or((text, ""));
        for parameter in parameters.split([',', ']', ' ']).filter(|parameter| !parameter.is_empty()) {
            self.locals.push((parameter, Local::of(Root::Unknown.into())));
        }
        name
    }

    pub(super) fn type_parameters(&mut self, node: Node<'t>) {
        for parameter in node.parts_of("type_parameters") {
            for name in parameter.fields("name") {
                self.locals.push((self.out.text(name), Local::of(Root::Unknown.into())));
            }
            parameter.field("type").into_iter().for_each(|constraint| self.visit(constraint));
        }
    }

    /// A generic method has none, since its types are known only where it is used.
    pub(super) fn signature(&mut self, name: &str, method: Node<'t>) {
        if !self.locals.is_empty() {
            return;
        }
        let (taken, given) = (typed(method.field("parameters")), typed(method.field("result")));
        let mut names = Vec::new();
        for (_, declared) in taken.into_iter().chain(given) {
            // Only the last word is written the same in every package, as in `chan<- stats.Sample`.
            let written = self.out.text(declared);
            let last = written.rsplit(|letter: char| !letter.is_alphanumeric() && letter != '_').next();
            let last = last.filter(|word| !["any", "byte", "uint8", "rune", "int32"].contains(word));
            // A function's result may have a name or none.
            names.push(last.filter(|_| !written.contains("func(")).unwrap_or(""));
        }
        self.out.mean(name, Meaning::Signature(names.join(" ").into()));
    }

    /// Declares them. A router that is a parameter of `function` is known by its place.
    pub(super) fn parameters(&mut self, list: Option<Node<'t>>, function: Option<&Reference>) {
        let mut declared_here = Vec::new();
        for (place, (name, declared)) in typed(list).into_iter().enumerate() {
            let value = self.type_of(declared);
            let is_router = is_router_type(&value);
            let value = match function {
                Some(function) if is_router => function.clone().then(Step::Parameter(place as u8)),
                None if is_router => self.out.new_router(),
                _ => value,
            };
            declared_here.extend(name.map(|name| (self.out.text(name), Local { value, text: None, is_router })));
        }
        self.locals.append(&mut declared_here);
    }

    pub(super) fn results(&mut self, function: &str, node: Node<'t>) {
        for (place, (name, declared)) in typed(node.field("result")).into_iter().enumerate() {
            let value = self.type_of(declared);
            self.out.mean(&format!("{function}({place})"), Meaning::Holds(value.clone()));
            self.locals.extend(name.map(|name| (self.out.text(name), Local::of(value))));
        }
    }

    /// Notes the types that it names, and gives the one whose members a value of it has. A list counts as its items.
    pub(super) fn type_of(&mut self, node: Node<'t>) -> Reference {
        let inner = match node.kind() {
            "type_identifier" | "identifier" | "qualified_type" | "selector_expression" => {
                let named = self.value(node);
                self.out.refer(named.clone());
                return named;
            }
            "pointer_type" | "parenthesized_type" => node.first(),
            "slice_type" | "array_type" | "implicit_length_array_type" => node.field("element"),
            "map_type" | "channel_type" => node.field("value"),
            // Another module's generic type may hand back its argument.
            "generic_type" => node.field("type").filter(|base| base.kind() == "type_identifier"),
            _ => None,
        };
        node.parts().into_iter().filter(|part| Some(*part) != inner).for_each(|part| self.visit(part));
        inner.map_or(Root::Unknown.into(), |inner| self.type_of(inner))
    }

    pub(super) fn mark_redirect(&mut self, target: Node<'t>) {
        let value = lang_server::text::value(&self.fold(target));
        if value.contains('/') || facts::symbols::has_symbol(&value) {
            self.out.mark(MarkKind::Redirect, &value, target);
        }
    }
}

pub(super) fn is_router_type(value: &Reference) -> bool {
    matches!((&value.root, &value.steps[..]), (Root::Module(import), [Step::Member(name)]) if frameworks::is_router_type(import, name))
}

/// Each parameter or result, with its name if it has one.
fn typed(list: Option<Node>) -> Vec<(Option<Node>, Node)> {
    let Some(list) = list else { return Vec::new() };
    if list.kind() != "parameter_list" {
        return vec![(None, list)];
    }
    let mut found = Vec::new();
    for parameter in list.parts() {
        let (names, Some(declared)) = (parameter.fields("name"), parameter.field("type")) else { continue };
        found.extend(names.is_empty().then_some((None, declared)));
        found.extend(names.into_iter().map(|name| (Some(name), declared)));
    }
    found
}

/// What a field's tag gives for a key.
fn tagged<'a>(tag: &'a str, key: &str) -> Option<&'a str> {
    tag.split_once(&format!("{key}:\""))?.1.split('"').next()
}
