//! What a reference means: a folder is one scope, and a member is found by its receiver's type.

use std::cell::RefCell;
use std::rc::Rc;

use base::repo_path::parent;
use facts::program::{Meaning, Reference, Root, Sort, Step};
use facts::{FileId, Node, Project};
use lang_server::routing::{Names, Place};
use lang_server::text;
use rustc_hash::FxHashMap;

use crate::keys;

/// How many declarations may lie between a value and its type. Past that, it may have any type.
const MAX_DEPTH: u32 = 12;

#[derive(Clone, PartialEq)]
pub enum Value<'a> {
    Package(String),
    /// A type, or a value of it.
    Type(FileId, &'a str),
    Function(FileId, &'a str),
    Foreign,
    Unknown,
}

#[derive(Clone, Default)]
pub struct Found<'a> {
    pub values: Vec<Value<'a>>,
    /// The declarations on the way, and the types whose fields are read.
    pub passed: Vec<Node>,
    pub fields_of: Vec<Node>,
    /// Where the last step keeps its value.
    places: Vec<Place>,
}

pub struct Scope<'a> {
    pub project: &'a Project,
    known: RefCell<FxHashMap<(FileId, Reference), Rc<Found<'a>>>>,
}

impl<'a> Scope<'a> {
    pub fn new(project: &'a Project) -> Self {
        Self { project, known: RefCell::default() }
    }

    pub fn meanings(&self, file: FileId, name: &str) -> impl Iterator<Item = &'a Meaning> + use<'a> {
        self.project.outline(file).interface.as_deref().map(|interface| interface.meanings(name)).into_iter().flatten()
    }

    pub fn is(&self, file: FileId, name: &str, sort: Sort) -> bool {
        self.meanings(file, name).any(|meaning| *meaning == Meaning::Is(sort))
    }

    pub fn is_foreign(&self, file: FileId, reference: &Reference) -> bool {
        self.find(file, reference, 0).values.contains(&Value::Foreign)
    }

    pub fn name(&self, node: Node) -> &'a str {
        &self.project.heading(node).name
    }

    /// What one folder's files publish under a key.
    pub fn in_package(&self, folder: &str, key: &str) -> Vec<Node> {
        let mut nodes = self.project.published(key);
        nodes.retain(|node| parent(&node.file) == folder);
        nodes
    }

    pub fn find(&self, file: FileId, reference: &Reference, depth: u32) -> Rc<Found<'a>> {
        let unknown = || Rc::new(Found { values: vec![Value::Unknown], ..Found::default() });
        let key = (file, reference.clone());
        if let Some(known) = self.known.borrow().get(&key) {
            return known.clone();
        }
        if depth > MAX_DEPTH {
            return unknown();
        }
        self.known.borrow_mut().insert(key.clone(), unknown());
        let mut found = Found::default();
        match reference.steps.split_last() {
            None => self.root(file, &reference.root, depth, &mut found),
            Some((step, before)) => {
                let before =
                    self.find(file, &Reference { root: reference.root.clone(), steps: before.to_vec() }, depth);
                (found.passed, found.fields_of) = (before.passed.clone(), before.fields_of.clone());
                before.values.iter().for_each(|value| self.step(value, step, depth, &mut found));
            }
        }
        let found = Rc::new(found);
        self.known.borrow_mut().insert(key, found.clone());
        found
    }

    fn root(&self, file: FileId, root: &Root, depth: u32, found: &mut Found<'a>) {
        match root {
            Root::Name(name) => {
                let mut nodes = self.in_package(parent(&file), &keys::member(name));
                // A dot import is kept as what the file extends.
                for meaning in self.meanings(file, "") {
                    let Meaning::Extends(Reference { root: Root::Module(import), .. }) = meaning else { continue };
                    let folders = self.project.expand(file, import);
                    nodes.extend(folders.iter().flat_map(|folder| self.in_package(folder, &keys::member(name))));
                }
                self.declarations(nodes, depth, found);
            }
            Root::Module(import) => {
                found.values.extend(self.project.expand(file, import).into_iter().map(Value::Package));
                if found.values.is_empty() {
                    found.add(Value::Foreign);
                }
            }
            Root::Foreign => found.add(Value::Foreign),
            _ => found.add(Value::Unknown),
        }
    }

    fn declarations(&self, nodes: Vec<Node>, depth: u32, found: &mut Found<'a>) {
        if nodes.is_empty() {
            found.add(Value::Unknown);
        }
        for node in nodes {
            let name = self.name(node);
            found.passed.push(node);
            match () {
                () if self.is(node.file, name, Sort::Type) => found.add(Value::Type(node.file, name)),
                () if self.is(node.file, name, Sort::Function) => found.add(Value::Function(node.file, name)),
                () => self.held(node.file, name, depth, found),
            }
        }
    }

    /// The value of a variable, a field or a result.
    fn held(&self, file: FileId, name: &str, depth: u32, found: &mut Found<'a>) {
        found.places.push((file, name.to_owned()));
        let held = self.meanings(file, name).find_map(|meaning| match meaning {
            Meaning::Holds(reference) => Some(self.find(file, reference, depth + 1)),
            _ => None,
        });
        match held {
            Some(held) => held.values.iter().for_each(|value| found.add(value.clone())),
            None => found.add(Value::Unknown),
        }
    }

    fn step(&self, value: &Value<'a>, step: &Step, depth: u32, found: &mut Found<'a>) {
        match (value, step) {
            (Value::Foreign, _) => found.add(Value::Foreign),
            (Value::Package(folder), Step::Member(name)) => {
                self.declarations(self.in_package(folder, &keys::member(name)), depth, found)
            }
            (&Value::Type(file, owner), Step::Member(name)) => {
                if !self.member(file, owner, name, depth, found) {
                    self.step(&Value::Unknown, step, depth, found);
                }
            }
            (_, Step::Member(name)) => {
                for node in self.project.published(&keys::method(name)) {
                    found.passed.push(node);
                    found.add(Value::Function(node.file, self.name(node)));
                }
                found.add(Value::Unknown);
            }
            (&Value::Function(file, name), Step::Result(place)) => {
                self.held(file, &format!("{name}({place})"), depth, found)
            }
            (&Value::Function(file, name), Step::Parameter(place)) => {
                found.places.push((file, format!("{name}#{place}")))
            }
            // A conversion, or a call to a value of a function type.
            (Value::Type(..), Step::Result(_)) => {
                [value.clone(), Value::Unknown].into_iter().for_each(|value| found.add(value))
            }
            _ => found.add(Value::Unknown),
        }
    }

    /// False if neither the type nor any that it embeds has the member.
    fn member(&self, file: FileId, owner: &'a str, name: &str, depth: u32, found: &mut Found<'a>) -> bool {
        let dotted = format!("{owner}.{name}");
        let mut methods = self.in_package(parent(&file), &keys::member(&dotted));
        if self.is(file, owner, Sort::Contract) && !methods.is_empty() {
            methods.extend(self.implementations(file, owner, name));
        }
        if !methods.is_empty() {
            self.declarations(methods, depth, found);
            return true;
        }
        let own = self.project.outline(file).export(owner).map(|decl| Node { file, decl });
        if self.meanings(file, &dotted).next().is_some() {
            found.fields_of.extend(own);
            self.held(file, &dotted, depth, found);
            return true;
        }
        let mut is_found = false;
        for meaning in self.meanings(file, owner).take_while(|_| depth < MAX_DEPTH) {
            let Meaning::Extends(embedded) = meaning else { continue };
            for value in &self.find(file, embedded, depth + 1).values {
                is_found |= match *value {
                    Value::Type(file, embedded) => self.member(file, embedded, name, depth + 4, found),
                    // A foreign interface may hold one of the repository's types.
                    _ => false,
                };
            }
        }
        found.fields_of.extend(own);
        is_found
    }

    /// Interfaces are implicit: a type implements one by having its methods.
    fn implementations(&self, file: FileId, contract: &str, name: &str) -> Vec<Node> {
        let signature = |file: FileId, method: &str| {
            self.meanings(file, method).find(|meaning| matches!(meaning, Meaning::Signature(_)))
        };
        let (prefix, wanted) = (format!("{contract}."), signature(file, &format!("{contract}.{name}")));
        let exports = &self.project.outline(file).exports;
        let required: Vec<_> = exports.iter().filter_map(|(method, _)| method.strip_prefix(&prefix)).collect();
        let fits = |node: &Node| {
            let (method, folder) = (self.name(*node), parent(&node.file));
            let owner = method.split('.').next().unwrap_or(method);
            let own = signature(node.file, method);
            let has_all = || {
                required
                    .iter()
                    .all(|other| !self.in_package(folder, &keys::member(&format!("{owner}.{other}"))).is_empty())
            };
            let is_composed = || {
                let embeds =
                    |node: &Node| self.meanings(node.file, owner).any(|meaning| matches!(meaning, Meaning::Extends(_)));
                !self.project.published(&keys::embedders(owner)).is_empty()
                    || self.in_package(folder, &keys::member(owner)).iter().any(embeds)
            };
            (own.is_none() || wanted.is_none() || own == wanted || self.has_alias([own, wanted]))
                && (has_all() || is_composed())
        };
        self.project.published(&keys::method(name)).into_iter().filter(fits).collect()
    }

    /// Whether either signature names a type that is only another name for some other.
    fn has_alias(&self, signatures: [Option<&Meaning>; 2]) -> bool {
        let is_alias = |node: &Node| {
            self.meanings(node.file, self.name(*node)).any(|meaning| matches!(meaning, Meaning::Alias(_)))
        };
        signatures.into_iter().any(|signature| match signature {
            Some(Meaning::Signature(names)) => {
                names.split(' ').any(|name| self.project.published(&keys::member(name)).iter().any(is_alias))
            }
            _ => false,
        })
    }

    fn texts_at(&self, file: FileId, reference: &Reference, depth: u32) -> Vec<String> {
        let mut texts = Vec::new();
        for (file, name) in self.find(file, reference, 0).places.iter().take_while(|_| depth < MAX_DEPTH) {
            for meaning in self.meanings(*file, name) {
                if let Meaning::Text(text) = meaning {
                    texts.extend(text::spellings(text, |constant| self.texts_at(*file, constant, depth + 2)));
                }
            }
        }
        texts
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

impl<'a> Found<'a> {
    fn add(&mut self, value: Value<'a>) {
        if !self.values.contains(&value) {
            self.values.push(value);
        }
    }
}
