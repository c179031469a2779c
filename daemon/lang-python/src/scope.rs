//! What a reference means: through imports, re-exports, annotations and base classes.

use base::repo_path::below;
use facts::program::{Meaning, Reference, Root, Sort, Step};
use facts::{FileId, Node, Project};
use lang_server::lookup::{self, Known, Lookup};
use lang_server::routing::{Names, Place};
use lang_server::schemas;

use crate::frameworks::orm::{self, Gives};
use crate::keys;
use crate::modules::{file_of, submodule};

/// Methods of lists, dictionaries, files and sessions. On a library's object they mean no method of the repository.
const COMMON_METHODS: &[&str] = &[
    "add", "all", "append", "clear", "close", "commit", "copy", "count", "delete", "exec", "execute", "exists",
    "extend", "filter", "first", "format", "get", "items", "join", "keys", "pop", "post", "put", "read", "remove",
    "replace", "set", "split", "update", "values", "write",
];

/// Parts of the names of libraries' globals that stand for the app's own objects, as `current_user` does.
const PROXIES: &[&str] = &["current", "request", "session", "context", "local", "state", "user"];

pub type Class<'a> = (FileId, &'a str);

#[derive(Clone, PartialEq)]
pub enum Value<'a> {
    /// By its path, without an extension.
    Module(String),
    /// A class, or an object of it or of a subclass.
    Class(Class<'a>),
    /// The object that a method runs on. Whoever makes one of a subclass uses its overrides.
    Own(Class<'a>),
    Inherited(Class<'a>),
    /// A query for a model's rows.
    Rows(Class<'a>),
    Function(FileId, &'a str),
    /// A library's module, or one of its plain globals.
    ForeignModule,
    Foreign,
    Unknown,
}

type Found<'a> = lookup::Found<Value<'a>>;

pub struct Scope<'a> {
    pub project: &'a Project,
    known: Known<Value<'a>>,
}

impl<'a> Scope<'a> {
    pub fn new(project: &'a Project) -> Self {
        Self { project, known: Known::default() }
    }

    pub fn methods(&self, (file, class): Class<'a>) -> impl Iterator<Item = (&'a str, Node)> + use<'a> {
        self.project.members(file, class)
    }

    /// False if the file neither declares the name nor takes it from a star import.
    fn in_file(&self, file: FileId, name: &str, depth: u32, found: &mut Found<'a>) -> bool {
        let mut is_declared = false;
        for (name, node) in self.project.declared(file, name) {
            self.declaration(node, name, depth, found);
            is_declared = true;
        }
        if is_declared || depth > Self::MAX_DEPTH {
            return is_declared;
        }
        for module in self.starred(file, depth) {
            is_declared |= self.in_file(module, name, depth + 4, found);
        }
        is_declared
    }

    pub fn starred(&self, file: FileId, depth: u32) -> Vec<FileId> {
        let modules = self.bases((file, ""), depth).into_iter().filter_map(|(_, value)| match value {
            Value::Module(module) => file_of(self.project, &module),
            _ => None,
        });
        modules.collect()
    }

    /// What a module may be asked for: any of its names, and those of the modules below it that it imports.
    pub fn all_in(&self, value: &Value, depth: u32) -> Vec<Node> {
        let Value::Module(module) = value else { return Vec::new() };
        file_of(self.project, module).map_or_else(Vec::new, |file| self.all_in_file(file, depth))
    }

    pub fn all_in_file(&self, file: FileId, depth: u32) -> Vec<Node> {
        let module = file.trim_end_matches(".py").trim_end_matches("/__init__");
        let is_below =
            |value: &&Value| matches!(value, Value::Module(inner) if inner != module && below(module, inner).is_some());
        let mut all = Vec::new();
        for (name, _) in self.project.outline(file).exports.iter().filter(|(name, _)| !name.contains('.')) {
            let found = self.find(file, &Reference::name(name), depth + 1);
            all.extend(&found.passed);
            all.extend(found.values.iter().filter(is_below).flat_map(|inner| self.all_in(inner, depth)));
        }
        all
    }

    fn declaration(&self, node: Node, name: &'a str, depth: u32, found: &mut Found<'a>) {
        found.passed.push(node);
        match () {
            () if self.project.is_of_sort(node.file, name, Sort::Type) => found.add(Value::Class((node.file, name))),
            () if self.project.is_of_sort(node.file, name, Sort::Function) => {
                found.add(Value::Function(node.file, name))
            }
            () => self.held(node.file, name, depth, found),
        }
    }

    /// The value of a variable, an attribute or a result.
    fn held(&self, file: FileId, name: &str, depth: u32, found: &mut Found<'a>) {
        let (mut is_alias, mut is_known) = (false, false);
        for meaning in self.project.meanings(file, name) {
            let (Meaning::Alias(reference) | Meaning::Holds(reference)) = meaning else { continue };
            let held = self.find(file, reference, depth + 1);
            held.values.iter().for_each(|value| found.add(value.clone()));
            is_known = true;
            if matches!(meaning, Meaning::Alias(_)) {
                found.passed.extend(&held.passed);
                found.places.extend(held.places.iter().cloned());
                is_alias = true;
            }
        }
        if !is_alias {
            found.places.push((file, name.to_owned()));
        }
        if !is_known {
            found.add(Value::Unknown);
        }
    }

    fn by_name(&self, name: &str, found: &mut Found<'a>) {
        found.passed.extend(self.project.published(&keys::member(name)));
        found.passed.extend(self.project.published(&schemas::query_key(name)));
        found.add(Value::Unknown);
    }

    /// A member that a class neither has nor inherits here: a library's, a subclass's, or the far side of a relation.
    fn missing_member(&self, class: Class<'a>, name: &str, depth: u32, found: &mut Found<'a>) {
        let forwards = self.member(class, "__getattr__", depth, found);
        if forwards
            || self.project.is_of_sort(class.0, class.1, Sort::Contract)
            || self.has_a_computed_base(class, depth)
        {
            return self.by_name(name, found);
        }
        for subclass in self.descendants(class, depth) {
            self.member(subclass, name, depth, found);
        }
        let named = self.project.published(&keys::member(name)).into_iter();
        found.passed.extend(named.filter(|&node| !self.project.heading_of_found(node).name.contains('.')));
        found.add(Value::Unknown);
    }

    fn is_model(&self, class: Class<'a>, depth: u32) -> bool {
        self.has_base(class, depth, orm::is_model)
    }

    fn has_base(&self, class: Class<'a>, depth: u32, is_meant: fn(&str) -> bool) -> bool {
        self.all_bases(class, depth).any(|(base, _)| is_meant(base.last_name()))
    }

    /// Whether the app's code picks one, which may then be any of its classes. `db.Model` is a library's.
    fn has_a_computed_base(&self, class: Class<'a>, depth: u32) -> bool {
        self.all_bases(class, depth)
            .any(|(base, value)| value == Value::Unknown && !matches!(base.steps.last(), Some(Step::Member(_))))
    }

    fn all_bases(&self, class: Class<'a>, depth: u32) -> impl Iterator<Item = (&'a Reference, Value<'a>)> {
        let family = self.ancestors(class, depth).into_iter().chain([class]);
        family.flat_map(move |class| self.bases(class, depth))
    }

    fn member_of_rows(&self, model: Class<'a>, name: &str, depth: u32, found: &mut Found<'a>) {
        let Some(gives) = orm::gives(name) else { return self.by_name(name, found) };
        let is_managers = |method: &Node| {
            let owner = self.project.heading_of_found(*method).name.split_once('.');
            owner.is_some_and(|(class, _)| {
                class.ends_with("Mixin") || self.has_base((method.file, class), depth, orm::makes_queries)
            })
        };
        found.passed.extend(self.project.published(&keys::member(name)).into_iter().filter(is_managers));
        found.add(if gives == Gives::Rows { Value::Rows(model) } else { Value::Class(model) });
    }

    fn member(&self, class: Class<'a>, name: &str, depth: u32, found: &mut Found<'a>) -> bool {
        self.own_member(class, name, depth, found) || self.inherited(class, name, depth, found)
    }

    fn own_member(&self, (file, class): Class<'a>, name: &str, depth: u32, found: &mut Found<'a>) -> bool {
        let dotted = format!("{class}.{name}");
        let methods: Vec<_> = self.project.declared(file, &dotted).collect();
        methods.iter().for_each(|&(name, node)| self.declaration(node, name, depth, found));
        let is_attribute = methods.is_empty() && self.project.meanings(file, &dotted).next().is_some();
        if is_attribute {
            found.passed.extend(self.project.declared(file, class).map(|(_, node)| node));
            self.held(file, &dotted, depth, found);
        }
        is_attribute || !methods.is_empty()
    }

    fn inherited(&self, class: Class<'a>, name: &str, depth: u32, found: &mut Found<'a>) -> bool {
        let each =
            self.ancestors(class, depth).into_iter().map(|ancestor| self.own_member(ancestor, name, depth, found));
        each.filter(|is_found| *is_found).count() > 0
    }

    /// Each with the reference that names it.
    pub fn bases(&self, (file, class): Class<'a>, depth: u32) -> Vec<(&'a Reference, Value<'a>)> {
        let mut bases = Vec::new();
        for meaning in self.project.meanings(file, class) {
            if let Meaning::Extends(base) = meaning {
                bases.extend(self.find(file, base, depth + 1).values.iter().map(|value| (base, value.clone())));
            }
        }
        bases
    }

    /// Those of the repository.
    pub fn ancestors(&self, class: Class<'a>, depth: u32) -> Vec<Class<'a>> {
        closure(class, |class| {
            let bases = self.bases(class, depth).into_iter();
            bases.filter_map(|(_, base)| if let Value::Class(base) = base { Some(base) } else { None }).collect()
        })
    }

    pub fn descendant_nodes(&self, class: Class<'a>, depth: u32) -> impl Iterator<Item = Node> {
        let descendants = self.descendants(class, depth).into_iter();
        descendants.flat_map(|(file, name)| self.project.declared(file, name)).map(|(_, node)| node)
    }

    fn descendants(&self, class: Class<'a>, depth: u32) -> Vec<Class<'a>> {
        closure(class, |class| {
            let named = self.project.published(&keys::subclasses(class.1)).into_iter();
            let named = named.map(|node| (node.file, &*self.project.heading_of_found(node).name));
            named
                .filter(|&other| self.bases(other, depth).iter().any(|(_, base)| *base == Value::Class(class)))
                .collect()
        })
    }
}

impl<'a> Lookup<'a> for Scope<'a> {
    type Value = Value<'a>;
    const UNKNOWN: Value<'a> = Value::Unknown;
    const MAX_DEPTH: u32 = 16;

    fn project(&self) -> &'a Project {
        self.project
    }

    fn known(&self) -> &Known<Value<'a>> {
        &self.known
    }

    fn root(&self, file: FileId, root: &Root, depth: u32, found: &mut Found<'a>) {
        let class = |name: &str| self.project.declared(file, name).next().map(|(name, _)| (file, name));
        match root {
            Root::Name(name) if self.in_file(file, name, depth, found) => {}
            Root::Name(_) | Root::Foreign => found.add(Value::Foreign),
            Root::Module(name) => {
                found.values.extend(self.project.expand(file, name).into_iter().map(Value::Module));
                if found.values.is_empty() {
                    found.add(Value::ForeignModule);
                }
            }
            Root::Published(key) => {
                for node in self.project.published(key) {
                    self.declaration(node, &self.project.heading_of_found(node).name, depth, found);
                }
            }
            Root::Own(name) => found.values.extend(class(name).map(Value::Own)),
            Root::Inherited(name) => found.values.extend(class(name).map(Value::Inherited)),
            _ => {}
        }
    }

    fn step(&self, value: &Value<'a>, step: &Step, depth: u32, found: &mut Found<'a>) {
        match (value, step) {
            (Value::Module(_), Step::Member(name)) if &**name == "__dict__" => {
                found.passed.extend(self.all_in(value, depth))
            }
            (Value::Module(module), Step::Member(name)) => {
                let is_declared =
                    file_of(self.project, module).is_some_and(|file| self.in_file(file, name, depth, found));
                // A package that imports a function from its namesake module hides the module.
                let is_hidden = is_declared && !found.values.is_empty();
                match submodule(self.project, module, name) {
                    Some(inner) if !is_hidden => found.add(Value::Module(inner)),
                    _ if is_declared => {}
                    // The module may make it up, or be a library's namesake.
                    _ => found.passed.extend(file_of(self.project, module).map(Node::module)),
                }
            }
            (Value::ForeignModule, Step::Member(name)) if is_plain_global(name) => found.add(Value::ForeignModule),
            (Value::ForeignModule, _) | (Value::Foreign, Step::Result(_)) => found.add(Value::Foreign),
            (Value::Foreign, Step::Member(name)) if COMMON_METHODS.contains(&&**name) => found.add(Value::Unknown),
            (&(Value::Class(class) | Value::Own(class)), Step::Member(name)) if &**name == "__subclasses__" => {
                found.passed.extend(self.descendant_nodes(class, depth));
            }
            (&(Value::Class(model) | Value::Own(model)), Step::Member(name))
                if &**name == orm::MANAGER && self.is_model(model, depth) =>
            {
                found.passed.extend(self.project.declared(model.0, model.1).map(|(_, node)| node));
                found.add(Value::Rows(model));
            }
            (&Value::Rows(model), Step::Member(name)) => self.member_of_rows(model, name, depth, found),
            (Value::Rows(_), Step::Result(_)) => found.add(value.clone()),
            (&Value::Inherited(class), Step::Member(name)) => {
                if !self.inherited(class, name, depth, found) && self.has_a_computed_base(class, depth) {
                    self.by_name(name, found);
                }
            }
            (&Value::Own(class), Step::Member(name)) if self.member(class, name, depth, found) => {}
            (&Value::Class(class), Step::Member(name)) if self.member(class, name, depth, found) => {
                if self.project.is_of_sort(class.0, class.1, Sort::Contract) {
                    self.by_name(name, found);
                }
                for subclass in self.descendants(class, depth) {
                    self.own_member(subclass, name, depth, found);
                }
            }
            (&Value::Class(class), Step::Member(name)) => self.missing_member(class, name, depth, found),
            (_, Step::Member(name)) => self.by_name(name, found),
            (&Value::Function(file, name), Step::Result(_)) => self.held(file, &format!("{name}()"), depth, found),
            (&(Value::Class(class) | Value::Own(class)), Step::Result(_)) => found.add(Value::Class(class)),
            _ => found.add(Value::Unknown),
        }
    }

    /// `from . import views` in a package's own `__init__.py` leads back to itself, and means the module.
    fn in_cycle(&self) -> Vec<Value<'a>> {
        Vec::new()
    }

    fn text_places(&self, file: FileId, reference: &Reference) -> Vec<Place> {
        let mut places = self.places(file, reference);
        if let (true, Some(Step::Member(name))) = (places.is_empty(), reference.steps.last()) {
            places
                .extend(self.project.published(&keys::setting(name)).iter().map(|node| (node.file, name.to_string())));
        }
        places
    }
}

impl Names for Scope<'_> {
    fn places(&self, file: FileId, reference: &Reference) -> Vec<Place> {
        self.find(file, reference, 0).places.clone()
    }

    fn texts(&self, file: FileId, reference: &Reference) -> Vec<String> {
        self.texts_at(file, reference, 0)
    }
}

/// A class may be the type of an object that holds the app's, and so may a proxy.
fn is_plain_global(name: &str) -> bool {
    name.len() > 1 && name.starts_with(char::is_lowercase) && !PROXIES.iter().any(|word| name.contains(word))
}

/// Without `start`.
fn closure<'a>(start: Class<'a>, next: impl Fn(Class<'a>) -> Vec<Class<'a>>) -> Vec<Class<'a>> {
    let (mut found, mut at) = (vec![start], 0);
    while let Some(&class) = found.get(at) {
        for other in next(class) {
            if !found.contains(&other) {
                found.push(other);
            }
        }
        at += 1;
    }
    found.split_off(1)
}
