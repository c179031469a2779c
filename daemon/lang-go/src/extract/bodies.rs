//! Statements and expressions: what they name, with each local variable standing for its type or its value.

use facts::program::{Part, Reference, Root, Step, Text};
use lang_server::syntax::Branch;
use tree_sitter::Node;

use super::types::is_router_type;
use super::{ACTIONS, Local, Reader, is_constructor_name, package_names, specs};
use crate::frameworks::Call;
use crate::{frameworks, libraries};

const PREDECLARED: &[&str] = &[
    "bool", "string", "error", "any", "byte", "rune", "int", "int8", "int16", "int32", "int64", "uint", "uint8",
    "uint16", "uint32", "uint64", "uintptr", "float32", "float64", "len", "cap", "copy", "delete", "close", "panic",
    "recover", "_",
];
/// Built-in functions that give back their first argument, or a value of that type.
const TRANSPARENT: &[&str] = &["new", "make", "append"];
/// Packages whose generic functions give back the caller's own types.
const GENERIC_PACKAGES: &[&str] = &["slices", "maps", "cmp", "sync", "lo", "do", "iter", "pgx", "gorm"];

impl<'t> Reader<'t> {
    /// Notes all that a node names.
    pub(super) fn visit(&mut self, node: Node<'t>) {
        let scope = self.locals.len();
        match node.kind() {
            "short_var_declaration" | "receive_statement" => {
                return self.define(node.parts_of("left"), &node.fields("right"));
            }
            "var_declaration" | "const_declaration" => {
                return specs(node).into_iter().for_each(|spec| self.local_spec(spec));
            }
            "type_spec" | "type_alias" => {
                node.field("type").into_iter().for_each(|declared| self.visit(declared));
                return self.locals.push((self.out.text_of(node, "name"), Local::of(Root::Unknown.into())));
            }
            "range_clause" => return self.range(node),
            "parameter_declaration" | "variadic_parameter_declaration" | "field_declaration" => {
                node.field("type").into_iter().for_each(|declared| self.visit(declared))
            }
            "assignment_statement" => self.assign(node),
            "return_statement" => self.give_back(node),
            "type_switch_statement" => self.type_switch(node),
            // What these declare belongs to the statement around them.
            "for_clause" | "statement_list" | "labeled_statement" | "type_declaration" => {
                return node.parts().into_iter().for_each(|part| self.visit(part));
            }
            kind if kind == "block" || kind.ends_with("_statement") || kind.ends_with("_case") => {
                node.parts().into_iter().for_each(|part| self.visit(part))
            }
            _ => {
                let value = self.value(node);
                self.out.refer(value);
            }
        }
        self.locals.truncate(scope);
    }

    /// What an expression stands for. All that it names is noted, except the reference that is given back.
    pub(super) fn value(&mut self, node: Node<'t>) -> Reference {
        let inner = match node.kind() {
            "identifier" | "type_identifier" | "package_identifier" => return self.named(self.out.text(node)),
            "selector_expression" | "qualified_type" => {
                let (Some(operand), Some(member)) = (node.first(), node.field("field").or(node.field("name"))) else {
                    return Root::Unknown.into();
                };
                let operand = self.value(operand);
                return self.out.bounded(operand).member(self.out.text(member));
            }
            "call_expression" => return self.call(node),
            "composite_literal" => return self.composite(node),
            "func_literal" => {
                self.closure(node, None);
                return Root::Unknown.into();
            }
            "interpreted_string_literal" | "raw_string_literal" | "binary_expression" => return self.string(node),
            "type_assertion_expression" | "type_conversion_expression" | "type_instantiation_expression" => {
                let declared = node.field("type");
                node.parts().into_iter().filter(|part| Some(*part) != declared).for_each(|part| self.visit(part));
                return declared.map_or(Root::Unknown.into(), |declared| self.type_of(declared));
            }
            "parenthesized_expression" | "literal_element" | "variadic_argument" => node.first(),
            "unary_expression" | "index_expression" | "slice_expression" => node.field("operand"),
            kind if kind.ends_with("_type") && kind != "struct_type" => return self.type_of(node),
            _ => None,
        };
        node.parts().into_iter().filter(|part| Some(*part) != inner).for_each(|part| self.visit(part));
        inner.map_or(Root::Unknown.into(), |inner| self.value(inner))
    }

    pub(super) fn lookup(&self, name: &str) -> Option<&Local> {
        self.locals.iter().rev().find(|(own, _)| *own == name).map(|(_, local)| local)
    }

    pub(super) fn named(&self, name: &str) -> Reference {
        match (self.lookup(name), self.imports.get(name)) {
            (Some(local), _) => local.value.clone(),
            (None, Some(import)) => Root::Module((*import).into()).into(),
            (None, None) if PREDECLARED.contains(&name) => Root::Foreign.into(),
            (None, None) => Reference::name(name),
        }
    }

    fn define(&mut self, names: Vec<Node<'t>>, right: &[Node<'t>]) {
        let values: Vec<_> = right
            .iter()
            .flat_map(|&node| if node.kind() == "expression_list" { node.parts() } else { vec![node] })
            .collect();
        let mut defined: Vec<_> = values.iter().map(|&value| self.local(value, 0)).collect();
        // One call gives them all.
        for place in defined.len()..names.len() {
            let mut value = defined.first().map_or(Root::Unknown.into(), |first| first.value.clone());
            match value.steps.last_mut() {
                Some(Step::Result(own)) => *own = place as u8,
                _ => value = Root::Unknown.into(),
            }
            defined.push(Local::of(value));
        }
        for (name, local) in names.into_iter().zip(defined) {
            self.locals.push((self.out.text(name), local));
        }
    }

    fn local_spec(&mut self, spec: Node<'t>) {
        let first = self.locals.len();
        let declared = spec.field("type").map(|declared| self.type_of(declared));
        self.define(spec.fields("name"), &spec.fields("value"));
        for (_, local) in self.locals[first..].iter_mut().filter(|(_, local)| !local.is_router) {
            local.value = declared.clone().unwrap_or(local.value.clone());
        }
    }

    fn range(&mut self, clause: Node<'t>) {
        let Some(items) = clause.field("right").map(|items| self.local(items, 0).value) else { return };
        for (name, value) in clause.parts_of("left").into_iter().zip([Root::Unknown.into(), items]) {
            self.locals.push((self.out.text(name), Local::of(value)));
        }
    }

    fn type_switch(&mut self, node: Node<'t>) {
        let aliases = node.parts_of("alias");
        for part in node.parts().into_iter().filter(|part| Some(*part) != node.field("alias")) {
            if part.kind().ends_with("_case") {
                self.locals
                    .extend(aliases.iter().map(|&alias| (self.out.text(alias), Local::of(Root::Unknown.into()))));
            }
            self.visit(part);
        }
    }

    fn assign(&mut self, node: Node<'t>) {
        let values: Vec<_> = node.parts_of("right").into_iter().map(|value| self.local(value, 0)).collect();
        for (place, target) in node.parts_of("left").into_iter().enumerate() {
            let (name, router) = (self.out.text(target), values.get(place).filter(|value| value.is_router));
            if let Some((_, local)) = self.locals.iter_mut().rev().find(|(own, _)| *own == name) {
                local.text = None;
                *local = router.unwrap_or(local).clone();
                continue;
            }
            let kept = self.value(target);
            self.out.refer(kept.clone());
            // Whoever reads a package's variable depends on this function, and does not name it.
            self.note_work(!matches!(kept.root, Root::Local(_)) && router.is_none());
            if let Some(router) = router {
                self.out.wire(&router.value, Part::Same(kept), Text::new(), None);
            }
        }
    }

    fn give_back(&mut self, statement: Node<'t>) {
        for (place, node) in statement.first().map_or_else(Vec::new, Branch::parts).into_iter().enumerate() {
            self.note_table_name(node);
            let Local { value, is_router, .. } = self.local(node, 0);
            if is_router && !self.function.name.is_empty() {
                let mut names = self.function.name.split('.');
                let function = names
                    .next()
                    .map(Reference::name)
                    .into_iter()
                    .map(|first| names.clone().fold(first, Reference::member));
                for function in function {
                    self.out.wire(&value, Part::Same(function.then(Step::Result(place as u8))), Text::new(), None);
                }
            }
        }
    }

    /// With `router`, its first parameter is that.
    pub(super) fn closure(&mut self, node: Node<'t>, router: Option<&Reference>) {
        let (scope, name) = (self.locals.len(), std::mem::take(&mut self.function.name));
        self.parameters(node.field("parameters"), None);
        if let (Some(router), Some((_, first))) = (router, self.locals.get_mut(scope)) {
            *first = Local { value: router.clone(), text: None, is_router: true };
        }
        self.parameters(node.field("result"), None);
        node.field("body").into_iter().for_each(|body| self.visit(body));
        self.locals.truncate(scope);
        self.function.name = name;
    }

    fn composite(&mut self, node: Node<'t>) -> Reference {
        let Some(declared) = node.field("type") else { return Root::Unknown.into() };
        let made = self.type_of(declared);
        if declared.kind() == "type_identifier" && self.is_outside_entries() {
            self.function.builds.push(self.out.text(declared));
        }
        let (outer, command) = (self.out.current, self.command(node, &made));
        for element in node.parts_of("body") {
            let (Some(key), Some(value)) = (element.field("key"), element.field("value").and_then(Branch::first))
            else {
                self.visit(element);
                continue;
            };
            self.visit(key);
            self.out.current = command.filter(|_| ACTIONS.contains(&self.out.text(key))).unwrap_or(outer);
            let Local { value, is_router, .. } = self.local(value, 0);
            self.out.current = outer;
            if declared.kind() == "qualified_type" {
                self.hand(&value, &made);
            }
            if is_router {
                self.out.wire(&value, Part::Same(made.clone().member(self.out.text(key))), Text::new(), None);
            }
        }
        made
    }

    fn call(&mut self, node: Node<'t>) -> Reference {
        if let Some(router) = self.router_call(node) {
            return router;
        }
        let (Some(function), arguments) = (node.field("function"), node.parts_of("arguments")) else {
            return Root::Unknown.into();
        };
        let name = function.field("field").map_or(self.out.text(function), |field| self.out.text(field));
        if let (true, [first, rest @ ..]) = (TRANSPARENT.contains(&self.out.text(function)), &arguments[..]) {
            rest.iter().for_each(|&argument| self.visit(argument));
            if name == "new" && self.is_outside_entries() {
                self.function.builds.push(self.out.text(*first));
            }
            return self.value(*first);
        }
        let callee = self.value(function);
        // `mux.NewRouter().StrictSlash(true)` is still that router.
        if let (Root::Local(_), [_], Some(Call::Refines)) = (&callee.root, &callee.steps[..], frameworks::call(name)) {
            arguments.iter().for_each(|&argument| self.visit(argument));
            return callee.root.into();
        }
        node.field("type_arguments").into_iter().for_each(|types| self.visit(types));
        self.function.calls_constructors |= self.is_outside_entries() && is_constructor_name(name);
        let is_maker = matches!(&callee.root, Root::Module(import) if callee.steps.len() == 1 && frameworks::is_maker(import, name));
        self.note_work(!is_maker && !is_constructor_name(name) && callee != Root::Foreign.into());
        self.note_subcommands(name, &arguments);
        let is_printed = self.note_strings(node, name, &arguments);
        for (place, &argument) in arguments.iter().enumerate().skip(usize::from(is_printed)) {
            let Local { value, is_router, .. } = self.local(argument, 0);
            if !libraries::is_quiet(self.out.text(function)) {
                self.hand(&value, &callee);
            }
            if is_router {
                self.note_work(true);
                self.out.wire(
                    &value,
                    Part::Passed(callee.clone().then(Step::Parameter(place as u8))),
                    Text::new(),
                    None,
                );
            }
        }
        if is_maker {
            let router = self.out.new_router();
            self.out.wire(&router, Part::Made, Text::new(), None);
            return router;
        }
        let is_generic =
            matches!(&callee.root, Root::Module(import) if callee.steps.len() == 1 && has_generics(import));
        if is_generic || node.field("type_arguments").is_some() || function.kind() == "index_expression" {
            self.out.refer(callee);
            return Root::Unknown.into();
        }
        self.out.bounded(callee).then(Step::Result(0))
    }

    /// Whether an expression with this value is known, or named, as a router.
    pub(super) fn is_router(&self, node: Node<'t>, value: &Reference) -> bool {
        let name = self.out.text(node.field("field").unwrap_or(node));
        match self.lookup(name).filter(|_| node.kind() == "identifier") {
            _ if matches!(value.root, Root::Local(_)) => value.steps.is_empty(),
            Some(local) if local.is_router => true,
            _ if node.kind() == "composite_literal" => is_router_type(value),
            _ => matches!(node.kind(), "identifier" | "selector_expression") && super::routes::is_named_as_router(name),
        }
    }

    fn hand(&mut self, value: &Reference, taker: &Reference) {
        if matches!(value.root, Root::Name(_) | Root::Module(_)) {
            self.out.refer(value.clone().then(Step::HandedTo(Box::new(taker.clone()))));
        }
    }

    fn is_outside_entries(&self) -> bool {
        self.function.decl == Some(self.out.current)
    }

    fn note_work(&mut self, is_work: bool) {
        self.function.does_work |= is_work && self.is_outside_entries();
    }
}

fn has_generics(import: &str) -> bool {
    package_names(import).iter().any(|name| GENERIC_PACKAGES.contains(name))
}
