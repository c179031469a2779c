//! What a reference means: a folder is one scope, and a member is found by its receiver's type.

use base::repo_path::parent;
use facts::program::{Meaning, Reference, Root, Sort, Step};
use facts::{FileId, Node, Project};
use lang_server::lookup::{self, Known, Lookup};
use lang_server::routing::{Names, Place};

use crate::keys;

#[derive(Clone, PartialEq)]
pub enum Value<'a> {
    Package(String),
    /// A type, or a value of it.
    Type(FileId, &'a str),
    Function(FileId, &'a str),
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

    pub fn is_foreign(&self, file: FileId, reference: &Reference) -> bool {
        self.find(file, reference, 0).values.contains(&Value::Foreign)
    }

    pub fn name(&self, node: Node) -> &'a str {
        &self.project.heading_of_found(node).name
    }

    /// What one folder's files publish under a key.
    pub fn in_package(&self, folder: &str, key: &str) -> Vec<Node> {
        let mut nodes = self.project.published(key);
        nodes.retain(|node| parent(&node.file) == folder);
        nodes
    }

    fn declarations(&self, nodes: Vec<Node>, depth: u32, found: &mut Found<'a>) {
        if nodes.is_empty() {
            found.add(Value::Unknown);
        }
        for node in nodes {
            let heading = self.project.heading_of_found(node);
            found.passed.push(node);
            match &*heading.name {
                name if heading.is(Sort::Type) => found.add(Value::Type(node.file, name)),
                name if heading.is(Sort::Function) => found.add(Value::Function(node.file, name)),
                name => self.held(node.file, name, depth, found),
            }
        }
    }

    /// The value of a variable, a field or a result.
    fn held(&self, file: FileId, name: &str, depth: u32, found: &mut Found<'a>) {
        found.places.push((file, name.to_owned()));
        let held = self.project.meanings(file, name).find_map(|meaning| match meaning {
            Meaning::Holds(reference) => Some(self.find(file, reference, depth + 1)),
            _ => None,
        });
        match held {
            Some(held) => held.values.iter().for_each(|value| found.add(value.clone())),
            None => found.add(Value::Unknown),
        }
    }

    /// False if neither the type nor any that it embeds has the member.
    fn member(&self, file: FileId, owner: &'a str, name: &str, depth: u32, found: &mut Found<'a>) -> bool {
        let dotted = [owner, name].join(".");
        let mut methods = self.in_package(parent(&file), &keys::member(&dotted));
        if self.project.is_of_sort(file, owner, Sort::Contract) && !methods.is_empty() {
            methods.extend(self.implementations(file, owner, name));
        }
        let mut is_found = !methods.is_empty();
        if is_found {
            self.declarations(methods, depth, found);
            // A list counts as its items too, and those may have a method of the same name.
            if !self.project.meanings(file, owner).any(|meaning| matches!(meaning, Meaning::Holds(_))) {
                return true;
            }
        }
        let own = self.project.declared(file, owner).next().map(|(_, node)| node);
        if !is_found && self.project.meanings(file, &dotted).next().is_some() {
            found.fields_of.extend(own);
            self.held(file, &dotted, depth, found);
            return true;
        }
        for meaning in self.project.meanings(file, owner).take_while(|_| depth < Self::MAX_DEPTH) {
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
            self.project.meanings(file, method).find(|meaning| matches!(meaning, Meaning::Signature(_)))
        };
        let wanted = signature(file, &format!("{contract}.{name}"));
        let required: Vec<_> = self.project.members(file, contract).map(|(method, _)| method).collect();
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
                let embeds = |node: &Node| {
                    self.project.meanings(node.file, owner).any(|meaning| matches!(meaning, Meaning::Extends(_)))
                };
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
            self.project.meanings(node.file, self.name(*node)).any(|meaning| matches!(meaning, Meaning::Alias(_)))
        };
        signatures.into_iter().any(|signature| match signature {
            Some(Meaning::Signature(names)) => {
                names.split(' ').any(|name| self.project.published(&keys::member(name)).iter().any(is_alias))
            }
            _ => false,
        })
    }
}

impl<'a> Lookup<'a> for Scope<'a> {
    type Value = Value<'a>;
    const UNKNOWN: Value<'a> = Value::Unknown;
    const MAX_DEPTH: u32 = 12;

    fn project(&self) -> &'a Project {
        self.project
    }

    fn known(&self) -> &Known<Value<'a>> {
        &self.known
    }

    fn root(&self, file: FileId, root: &Root, depth: u32, found: &mut Found<'a>) {
        match root {
            Root::Name(name) => {
                let mut nodes = self.in_package(parent(&file), &keys::member(name));
                // A dot import is kept as what the file extends.
                for meaning in self.project.meanings(file, "") {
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
}

impl Names for Scope<'_> {
    fn places(&self, file: FileId, reference: &Reference) -> Vec<Place> {
        self.find(file, reference, 0).places.clone()
    }

    fn texts(&self, file: FileId, reference: &Reference) -> Vec<String> {
        self.texts_at(file, reference, 0)
    }
}
