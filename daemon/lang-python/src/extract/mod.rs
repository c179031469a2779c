//! One Python file's facts, as written: its top-level statements are read here.

mod bodies;
mod classes;
mod decorators;
mod imports;
mod migrations;
mod registries;
mod routes;
mod strings;
mod url_tables;
mod variables;

use facts::program::{Meaning, Reference, Sort, Text};
use facts::{DeclId, Facts, MODULE, Role};
use lang_server::syntax::Branch;
use lang_server::{Builder, text};
use rustc_hash::FxHashMap;
use tree_sitter::Node;

use crate::frameworks::django;
use crate::keys;

/// What a dotted path in a string starts with, among the files that a declaration names.
pub const IMPORTED: &str = "import ";
/// Among the files that a declaration names, its own module with all that it declares or imports.
pub const OWN_NAMES: &str = "own names";

struct Reader<'t> {
    out: Builder<'t>,
    /// For each imported name, the dotted name that it stands for.
    origins: FxHashMap<&'t str, String>,
    /// None outside a function.
    locals: Option<FxHashMap<&'t str, Local<'t>>>,
    variables: variables::Variables<'t>,
    /// The class and the function that are being read, where other files can name them.
    class: Option<&'t str>,
    function: Option<String>,
    /// The router that the expression being read is, or is added to.
    router: Option<Reference>,
    /// The `if` or `try` around a top-level statement.
    condition: Option<DeclId>,
    classes: FxHashMap<&'t str, DeclId>,
    /// The model whose fields a `Meta` class that is being read lists.
    listed_model: Option<Reference>,
    is_settings: bool,
    /// Django gives a migration models of its own, which have none of the app's methods.
    is_migration: bool,
    /// Whether the expression being read is the target of a redirect.
    is_redirecting: bool,
    /// Django's name for the routes of this file.
    namespace: Option<String>,
}

#[derive(Clone, Default)]
struct Local<'t> {
    /// All that it is ever given.
    values: Vec<Reference>,
    text: Option<Text>,
    /// The literals that it may hold.
    strings: Vec<Node<'t>>,
}

impl Local<'_> {
    fn of(values: Vec<Reference>) -> Self {
        Self { values, ..Self::default() }
    }
}

pub fn facts(bytes: &[u8]) -> Facts {
    Builder::facts(&tree_sitter_python::LANGUAGE.into(), bytes, &[], |out, root| {
        let (origins, locals, class, function, router, condition, classes, namespace) = Default::default();
        let mut reader = Reader {
            out,
            origins,
            locals,
            class,
            function,
            router,
            condition,
            classes,
            namespace,
            variables: Default::default(),
            listed_model: None,
            is_settings: false,
            is_migration: false,
            is_redirecting: false,
        };
        reader.survey(root);
        root.parts().into_iter().for_each(|statement| reader.top_level(statement));
        reader.out
    })
}

impl<'t> Reader<'t> {
    /// Learns what bears on the statements before it.
    fn survey(&mut self, root: Node<'t>) {
        for assignment in root.parts().into_iter().filter_map(Branch::first) {
            let name = self.out.text_of(assignment, "left");
            self.is_settings |= django::SETTINGS.contains(&name);
            if let ("app_name", Some(value)) = (name, assignment.field("right")) {
                self.namespace = Some(text::pattern(&self.fold(value)));
            }
        }
        // django-configurations keeps them in classes.
        let in_classes = root.parts().into_iter().filter(|part| part.kind() == "class_definition");
        let mut attributes = in_classes.flat_map(|class| class.parts_of("body")).filter_map(Branch::first);
        self.is_settings |= attributes.any(|attribute| django::SETTINGS.contains(&self.out.text_of(attribute, "left")));
        self.is_migration = self.out.text(root).contains("(migrations.Migration)");
        self.out.traits().is_server = self.is_settings;
    }

    fn top_level(&mut self, node: Node<'t>) {
        match node.kind() {
            "import_statement" | "import_from_statement" => self.import(node),
            "future_import_statement" => self.out.salt(MODULE, self.out.text(node)),
            "function_definition" | "class_definition" | "decorated_definition" => self.definition(node),
            "if_statement" if self.out.text_of(node, "condition").contains("__main__") => self.startup(node),
            "if_statement" | "try_statement" => self.conditional(node),
            "type_alias_statement" => {
                self.declare(self.out.text_of(node, "left").split('[').next().unwrap_or(""), node);
                node.field("right").into_iter().for_each(|value| drop(self.annotation(value)));
            }
            "pass_statement" => {}
            _ if is_docstring(node) => self.out.ignore(node),
            _ => match node.first().filter(|_| node.kind() == "expression_statement") {
                Some(assignment) if assignment.kind().ends_with("assignment") => self.variable(assignment, node),
                Some(call) if self.is_registration(call) => {
                    self.out.current = self.condition.unwrap_or(MODULE);
                    self.visit(call);
                }
                Some(call) if let Some(table) = self.grown_url_table(call) => {
                    self.declare(table, node);
                    self.grow_url_table(table, call);
                }
                _ => self.effect(node),
            },
        }
    }

    fn declare(&mut self, name: &str, node: Node<'t>) -> DeclId {
        let id = self.out.declare(name, node);
        self.enter(id);
        id
    }

    fn enter(&mut self, id: DeclId) {
        self.out.current = id;
        self.condition.into_iter().for_each(|condition| self.out.add_use(id, condition));
    }

    /// What it declares is the file's, and depends on the condition.
    fn conditional(&mut self, node: Node<'t>) {
        let id = self.out.add("a condition", Role::Plain, node);
        self.enter(id);
        let outer = self.condition.replace(id);
        let mut parts = node.parts();
        parts.reverse();
        while let Some(part) = parts.pop() {
            self.out.current = id;
            match part.kind() {
                "block" => part.parts().into_iter().for_each(|statement| self.top_level(statement)),
                kind if kind.ends_with("_clause") => parts.extend(part.parts().into_iter().rev()),
                _ => self.visit(part),
            }
        }
        self.condition = outer;
    }

    /// A statement that is run for what it does. If it finishes one of the file's classes, it is part of that.
    fn effect(&mut self, node: Node<'t>) {
        let written = self.out.text(node);
        let subject = written.split('.').next().and_then(|name| self.classes.get(name)).copied();
        let keys = self.listened_keys(node);
        if subject.is_none() && keys.is_none() {
            return self.startup(node);
        }
        let id = self.out.add("a statement", Role::Plain, node);
        self.enter(id);
        subject.into_iter().for_each(|class| self.out.add_use(class, id));
        keys.into_iter().flatten().for_each(|key| self.out.publish(&key, id));
        self.visit(node);
    }

    fn startup(&mut self, node: Node<'t>) {
        let id = self.out.add("a statement", Role::Startup, node);
        self.enter(id);
        self.locals = Some(FxHashMap::default());
        self.visit(node);
        self.locals = None;
    }

    fn variable(&mut self, assignment: Node<'t>, statement: Node<'t>) {
        let Some(target) = assignment.field("left") else { return };
        if matches!(target.kind(), "attribute" | "subscript") {
            return self.effect(statement);
        }
        let name = self.out.text(target);
        if name == "__all__" {
            return self.out.ignore(statement);
        }
        let id = self.declare(name, statement);
        let mut inner = assignment.field("right").filter(|inner| inner.kind() == "assignment");
        let mut others = if target.kind() == "identifier" { Vec::new() } else { bodies::bound_names(target) };
        while let Some(chained) = inner {
            others.extend(chained.field("left").map_or_else(Vec::new, bodies::bound_names));
            inner = chained.field("right").filter(|inner| inner.kind() == "assignment");
        }
        for other in others {
            let part = self.out.declare(self.out.text(other), statement);
            self.out.add_use(part, id);
        }
        if self.is_settings || django::ERROR_HANDLERS.contains(&name) {
            self.out.decl(id).role = Role::Startup;
            self.out.publish(&keys::setting(name), id);
        }
        self.keep(name, Reference::name(name), assignment);
    }

    /// Notes what a variable or an attribute of a class is given. `name` is its dotted name in the file.
    fn keep(&mut self, name: &str, place: Reference, assignment: Node<'t>) {
        let local = self.assigned(assignment, Some(place));
        let is_alias = assignment.kind() == "assignment"
            && assignment.field("type").is_none()
            && assignment.field("right").is_some_and(|value| value.kind() == "identifier");
        for value in local.values {
            self.out.mean(name, if is_alias { Meaning::Alias(value) } else { Meaning::Holds(value) });
        }
        if let Some(text) = local.text.filter(|text| strings::may_be_path(text)) {
            self.out.mean(name, Meaning::Text(text));
        }
    }

    fn definition(&mut self, whole: Node<'t>) {
        let node = whole.field("definition").unwrap_or(whole);
        let name = self.out.text_of(node, "name");
        let id = self.declare(name, whole);
        self.note_migration(node, id);
        if !self.decorate(whole, id) {
            self.out.mean(name, Meaning::Is(Sort::Decorated));
        }
        if node.kind() == "class_definition" {
            self.classes.insert(name, id);
            if self.is_settings && node.field("superclasses").is_some() {
                self.out.decl(id).role = Role::Startup;
            }
            self.class(node, id);
        } else {
            self.out.mean(name, Meaning::Is(Sort::Function));
            self.named_function(name, node);
            self.note_registries(name, node);
        }
    }

    fn named_function(&mut self, name: &str, node: Node<'t>) {
        self.function = Some(name.to_owned());
        let results = self.function(node);
        results.into_iter().for_each(|result| self.out.mean(&format!("{name}()"), Meaning::Holds(result)));
        self.function = None;
    }
}

fn is_docstring(statement: Node) -> bool {
    statement.kind() == "expression_statement" && statement.first().is_some_and(|only| only.kind() == "string")
}
