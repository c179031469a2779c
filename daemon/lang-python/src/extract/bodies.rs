//! Statements and expressions: what they name, with each local variable standing for all that it is given.

use facts::program::{Part, Reference, Root, Step, Text};
use lang_server::syntax::Branch;
use lang_server::text;
use tree_sitter::Node;

use super::strings::MAX_OPTIONS;
use super::{Local, Reader, is_docstring};
use crate::frameworks::orm;

/// A variable with more values than this may be anything.
const MAX_VALUES: usize = 6;
/// Annotations that stand for their arguments.
const TRANSPARENT_TYPES: &[&str] = &["Optional", "Union", "Type", "type", "Mapped", "ClassVar", "Final"];
const OPEN_TYPES: &[&str] = &["Any", "object", "Self", "Callable"];
/// Libraries' functions that give back one of the caller's own objects, or stand for one.
const FORWARDERS: &[&str] = &["next", "min", "max", "cast", "choice", "reduce", "getattr", "partial", "LocalProxy"];
/// How code gets at its own module, to pick from it by a computed name.
const OWN_MODULE: &[&str] =
    &["globals()", "sys.modules[__name__]", "import_module(__name__)", "importlib.import_module(__name__)"];

type Values = Vec<Reference>;

fn unknown() -> Values {
    vec![Root::Unknown.into()]
}

pub(super) fn parameter_names(parameter: Node) -> Vec<Node> {
    bound_names(parameter.field("name").or(parameter.first()).unwrap_or(parameter))
}

impl<'t> Reader<'t> {
    /// Notes all that a node names.
    pub(super) fn visit(&mut self, node: Node<'t>) {
        match node.kind() {
            "expression_statement" if is_docstring(node) => self.out.ignore(node),
            "import_statement" | "import_from_statement" => self.import(node),
            "assignment" | "augmented_assignment" | "named_expression" => self.assign(node),
            "for_in_clause" => self.iterate(node),
            "for_statement" => {
                self.unsettle_from(node);
                self.iterate(node)
            }
            "while_statement" => {
                self.unsettle_from(node);
                node.parts().into_iter().for_each(|part| self.visit(part))
            }
            "as_pattern_target" => bound_names(node).into_iter().for_each(|name| self.give(name, Local::of(unknown()))),
            "function_definition" | "decorated_definition" | "class_definition" => self.inner_definition(node),
            "keyword_argument" => {
                self.note_setting(self.out.text_of(node, "name"), node.field("value"));
                node.field("value").into_iter().for_each(|value| self.visit(value))
            }
            "return_statement" => node.parts().into_iter().for_each(|value| self.give_back(value)),
            "type" => drop(self.annotation(node)),
            _ => drop(self.noted(node)),
        }
    }

    /// The same as [`Self::values`], with those noted too.
    pub(super) fn noted(&mut self, node: Node<'t>) -> Values {
        let values = self.values(node);
        values.iter().for_each(|value| self.out.refer(value.clone()));
        values
    }

    /// What an expression may be. All that it names is noted, except the references that are given back.
    pub(super) fn values(&mut self, node: Node<'t>) -> Values {
        if OWN_MODULE.contains(&self.out.text(node)) && !self.is_only_written(node) && !self.is_kept_to_fill(node) {
            self.out.refer(Root::Files(super::OWN_NAMES.into()).into());
        }
        match node.kind() {
            "identifier" => return self.named(self.out.text(node)),
            "attribute" => {
                let (name, objects) =
                    (self.last_name(node), node.field("object").map_or_else(unknown, |object| self.values(object)));
                if self.is_migration && objects.iter().all(|object| object.root == Root::Unknown) {
                    return unknown();
                }
                return objects.into_iter().map(|object| self.out.bounded(object).member(name)).collect();
            }
            "call" => return self.call(node),
            "string" | "concatenated_string" | "binary_operator" => return self.string(node),
            "await" | "parenthesized_expression" => {
                return node.first().map_or_else(unknown, |inner| self.operand(inner));
            }
            "boolean_operator" => return node.parts().into_iter().flat_map(|part| self.operand(part)).collect(),
            "none" => return Vec::new(),
            "lambda" => drop(self.function(node)),
            kind if kind.ends_with("comprehension") || kind == "generator_expression" => {
                let outer = self.locals.clone();
                self.locals.get_or_insert_default();
                let mut parts = node.parts();
                parts.rotate_left(1);
                parts.into_iter().for_each(|part| self.visit(part));
                self.locals = outer;
            }
            _ => node.parts().into_iter().for_each(|part| self.visit(part)),
        }
        let is_built_in =
            ["list", "dictionary", "set", "tuple", "integer"].iter().any(|kind| node.kind().starts_with(kind));
        vec![if is_built_in { Root::Foreign } else { Root::Unknown }.into()]
    }

    /// Top-level code may ask `globals()` for a setting, or keep it in a variable through which it only adds names.
    fn is_kept_to_fill(&self, node: Node<'t>) -> bool {
        let Some(outer) = node.parent().filter(|_| self.locals.is_none() && self.out.text(node) == "globals()") else {
            return false;
        };
        match outer.kind() {
            "comparison_operator" => true,
            "attribute" => outer
                .parent()
                .and_then(|call| self.argument(call, Some(0), &[]))
                .is_some_and(|key| key.kind() == "string" && !self.out.text(key).contains(char::is_lowercase)),
            "assignment" => {
                let variable = self.out.text_of(outer, "left");
                let mut pending = Vec::from_iter(std::iter::successors(Some(node), Node::parent).last());
                let mut all = std::iter::from_fn(|| pending.pop().inspect(|next| pending.extend(next.parts())));
                all.all(|other| self.out.text(other) != variable || self.is_only_written(other))
            }
            _ => false,
        }
    }

    /// As in `node[key] = …`, `node.update(…)` and `setattr(node, …)`.
    fn is_only_written(&self, node: Node<'t>) -> bool {
        let is_assigned = |place: Node| {
            place.parent().and_then(|whole| whole.field("left")) == Some(place)
                && place.parent().is_some_and(|whole| whole.kind() == "assignment")
        };
        let Some(outer) = node.parent() else { return false };
        match outer.kind() {
            "attribute" | "subscript" => is_assigned(outer) || self.out.text_of(outer, "attribute") == "update",
            "argument_list" => {
                outer.first() == Some(node)
                    && outer.parent().is_some_and(|call| self.out.text_of(call, "function") == "setattr")
            }
            _ => is_assigned(node),
        }
    }

    fn operand(&mut self, node: Node<'t>) -> Values {
        if node.kind() != "named_expression" {
            return self.values(node);
        }
        self.assign(node);
        unknown()
    }

    pub(super) fn local(&self, name: &str) -> Option<&Local<'t>> {
        self.locals.as_ref()?.get(name)
    }

    pub(super) fn named(&self, name: &str) -> Values {
        match self.local(name) {
            Some(local) if local.values.is_empty() => unknown(),
            Some(local) => local.values.clone(),
            None => vec![Reference::name(name)],
        }
    }

    fn call(&mut self, node: Node<'t>) -> Values {
        if let Some(values) = self.framework_call(node) {
            return values;
        }
        let Some(callee) = node.field("function") else { return unknown() };
        if let ("super", Some(class)) = (self.out.text(callee), self.class) {
            return vec![Root::Inherited(class.into()).into()];
        }
        if self.out.text(callee) == "isinstance" {
            self.note_class_test(node);
        }
        let callees = if self.note_format(node) { vec![Root::Foreign.into()] } else { self.values(callee) };
        let was_redirecting = self.note_strings(node);
        node.field("arguments").into_iter().for_each(|arguments| self.visit(arguments));
        self.is_redirecting = was_redirecting;
        let model = self.argument(node, Some(0), &[]).filter(|model| model.kind() == "identifier");
        if let Some(model) = model.filter(|_| self.callee_name(node) == orm::ROW_GETTER) {
            callees.into_iter().for_each(|callee| self.out.refer(callee));
            return self.values(model).into_iter().map(|model| model.member(orm::MANAGER).member("get")).collect();
        }
        let forwarded = FORWARDERS.contains(&self.callee_name(node)).then(unknown).into_iter().flatten();
        callees.into_iter().map(|callee| self.out.bounded(callee).then(Step::Result(0))).chain(forwarded).collect()
    }

    /// What an assignment gives. `place` is where other code finds it, if it is a router.
    pub(super) fn assigned(&mut self, assignment: Node<'t>, place: Option<Reference>) -> Local<'t> {
        let declared = assignment.field("type").map(|declared| self.annotation(declared));
        let Some(value) = assignment.field("right").or(assignment.field("value")) else {
            return Local::of(declared.unwrap_or_else(unknown));
        };
        let name = assignment.field("left").map_or("", |target| self.last_name(target));
        self.note_setting(name, Some(value));
        let outer = std::mem::replace(&mut self.router, place);
        self.note_url_table(name, value);
        let mut values = match value.kind() {
            "assignment" => self.assigned(value, None).values,
            "subscript" if self.last_name(value.field("value").unwrap_or(value)) == "Annotated" => {
                self.annotation(value)
            }
            _ => self.noted(value),
        };
        self.router = outer;
        values.extend(declared.into_iter().flatten());
        let text = Some(self.fold(value)).filter(|text| *text != text::hole() && assignment.kind() == "assignment");
        let strings = self.options_of(value).into_iter().filter(|option| option.kind() == "string").collect();
        Local { values, text, strings }
    }

    fn assign(&mut self, node: Node<'t>) {
        let Some(target) = node.field("left").or(node.field("name")) else { return };
        if let (Some(class), "self") = (self.class, self.out.text_of(target, "object")) {
            let name = self.last_name(target);
            self.visit(target);
            return self.keep(&format!("{class}.{name}"), Reference::name(class).member(name), node);
        }
        let name = self.out.text(target);
        if self.locals.is_some() && self.variables.global.contains(name) {
            self.visit(target);
            return self.keep(name, Reference::name(name), node);
        }
        let local = self.assigned(node, None);
        if target.kind() == "identifier" {
            // `+=` reads it too, and it may be the module's.
            self.named(self.out.text(target))
                .into_iter()
                .filter(|_| node.kind() == "augmented_assignment")
                .for_each(|old| self.out.refer(old));
            return self.give(target, local);
        }
        bound_names(target).into_iter().for_each(|name| self.give(name, Local::of(unknown())));
        self.visit(target);
    }

    /// Any branch may have been taken, so a variable keeps its earlier values.
    fn give(&mut self, name: Node<'t>, mut given: Local<'t>) {
        let (name, Some(locals)) = (self.out.text(name), &mut self.locals) else { return };
        if let Some(earlier) = locals.remove(name) {
            given.values.extend(earlier.values);
            given.strings.extend(earlier.strings.into_iter().take(MAX_OPTIONS));
            given.text = None;
        }
        if self.variables.shared.contains(name) {
            given = Local { values: [given.values, unknown()].concat(), text: None, ..given };
        }
        given.values.sort_unstable();
        given.values.dedup();
        if given.values.len() > MAX_VALUES {
            given.values = unknown();
        }
        locals.insert(name, given);
    }

    fn iterate(&mut self, node: Node<'t>) {
        let (Some(target), Some(items)) = (node.field("left"), node.field("right")) else { return };
        let is_listed = target.kind() == "identifier" && matches!(items.kind(), "list" | "tuple" | "expression_list");
        if is_listed {
            self.note_listed_members(node.parent().filter(|_| node.kind() == "for_in_clause").unwrap_or(node), items);
        }
        let values =
            if is_listed { items.parts().into_iter().flat_map(|item| self.noted(item)).collect() } else { unknown() };
        bound_names(target).into_iter().for_each(|name| self.give(name, Local::of(values.clone())));
        let rest = node.parts().into_iter().filter(|part| *part != target && !(is_listed && *part == items));
        rest.for_each(|part| self.visit(part));
    }

    fn give_back(&mut self, node: Node<'t>) {
        for router in
            self.noted(node).into_iter().filter(|value| matches!(value.root, Root::Local(_)) && value.steps.is_empty())
        {
            if let Some(function) = self.function.clone().filter(|name| !name.contains('.')) {
                self.out.wire(&router, Part::Same(Reference::name(&function).then(Step::Result(0))), Text::new(), None);
            }
        }
    }

    /// Reads a function or a lambda, and gives what its annotation says of its result.
    pub(super) fn function(&mut self, node: Node<'t>) -> Values {
        let outer = self.locals.clone();
        match outer {
            Some(_) => self.unsettle_from(node),
            None => self.survey_variables(node),
        }
        let mut locals = self.locals.clone().unwrap_or_default();
        for parameter in node.parts_of("parameters") {
            parameter.field("value").into_iter().for_each(|default| self.visit(default));
            let declared = parameter.field("type").map(|declared| self.annotation(declared));
            for name in parameter_names(parameter) {
                let values = match (self.out.text(name), self.class) {
                    ("self" | "cls", Some(class)) => vec![Root::Own(class.into()).into()],
                    _ => declared.clone().unwrap_or_else(unknown),
                };
                locals.insert(self.out.text(name), Local::of(values));
            }
        }
        let results = node.field("return_type").map_or_else(Vec::new, |declared| self.annotation(declared));
        self.locals = Some(locals);
        node.field("body").into_iter().for_each(|body| self.visit(body));
        self.locals = outer;
        results
    }

    /// What is defined inside a function or a class is part of it, unless it is a route.
    fn inner_definition(&mut self, whole: Node<'t>) {
        let node = whole.field("definition").unwrap_or(whole);
        let (outer, class, function) = (self.out.current, self.class, self.function.take());
        if self.is_route(whole) {
            self.out.current = self.out.add(self.out.text_of(node, "name"), facts::Role::Plain, whole);
            self.decorate(whole, self.out.current);
        } else {
            whole
                .parts()
                .into_iter()
                .filter(|part| part.kind() == "decorator")
                .for_each(|decorator| self.visit(decorator));
        }
        if node.kind() == "class_definition" {
            self.class = None;
            node.field("superclasses").into_iter().for_each(|bases| self.visit(bases));
            let locals = self.locals.clone();
            self.locals.get_or_insert_default();
            let mut settings = node.parts_of("body").into_iter().filter_map(Branch::first);
            let model = settings.find(|setting| self.out.text_of(*setting, "left") == "model");
            self.listed_model = model.and_then(|model| self.values(model.field("right")?).pop());
            // A `Meta` that extends another has that one's model.
            if self.listed_model.is_none() && self.out.text_of(node, "superclasses").contains("Meta") {
                self.listed_model = Some(Root::Unknown.into());
            }
            node.field("body").into_iter().for_each(|body| self.visit(body));
            (self.locals, self.listed_model) = (locals, None);
        } else {
            self.function(node);
        }
        (self.out.current, self.class, self.function) = (outer, class, function);
    }

    /// Notes the types that it names, and gives those whose members a value of it has.
    pub(super) fn annotation(&mut self, node: Node<'t>) -> Values {
        let parts = node.parts();
        match node.kind() {
            "type" | "union_type" | "binary_operator" | "parenthesized_expression" => {
                parts.into_iter().flat_map(|part| self.annotation(part)).collect()
            }
            "string" => {
                let names =
                    self.out.text(node).split(|letter: char| !letter.is_alphanumeric() && !"_.".contains(letter));
                for dotted in names.filter(|name| !name.is_empty()) {
                    let mut names = dotted.split('.');
                    let first = Reference::name(names.next().unwrap_or(dotted));
                    self.out.refer(names.fold(first, Reference::member));
                }
                unknown()
            }
            "generic_type" | "subscript" => {
                let Some((&base, rest)) = parts.split_first() else { return unknown() };
                let arguments: Vec<_> = rest
                    .iter()
                    .flat_map(|&part| if part.kind() == "type_parameter" { part.parts() } else { vec![part] })
                    .collect();
                let name = self.last_name(base);
                let own = self.annotation(base);
                if name == "Annotated" || name == "Literal" {
                    arguments.iter().skip(usize::from(name == "Annotated")).for_each(|&extra| {
                        self.visit(extra.first().filter(|_| extra.kind() == "type").unwrap_or(extra))
                    });
                    return arguments
                        .first()
                        .filter(|_| name == "Annotated")
                        .map_or(own, |&first| self.annotation(first));
                }
                let inside: Vec<_> = arguments.into_iter().flat_map(|argument| self.annotation(argument)).collect();
                if TRANSPARENT_TYPES.contains(&name) { inside } else { own }
            }
            _ => {
                let (name, values) = (self.last_name(node), self.noted(node));
                let is_variable = name.len() == 1 || name.ends_with('T') || name.starts_with("_T");
                if OPEN_TYPES.contains(&name) || is_variable { unknown() } else { values }
            }
        }
    }
}

/// The names in a target of an assignment, or in a parameter.
pub(super) fn bound_names(target: Node) -> Vec<Node> {
    match target.kind() {
        "identifier" => vec![target],
        "attribute" | "subscript" => Vec::new(),
        _ => target.parts().into_iter().flat_map(bound_names).collect(),
    }
}
