//! One Go file's facts, as written: its top-level declarations are read here.

mod bodies;
mod commands;
mod routes;
mod strings;
mod types;

use facts::program::{Meaning, Part, Reference, Root, Sort, Step, Text};
use facts::{DeclId, Facts, MODULE, Role};
use lang_server::syntax::Branch;
use lang_server::{Builder, text};
use rustc_hash::FxHashMap;
use tree_sitter::Node;

pub use self::commands::ACTIONS;
use crate::modules::OWN_PACKAGE;
use crate::{keys, libraries};

/// What the pattern of a `go:embed` starts with, among the files that a declaration names.
pub const EMBEDDED: &str = "go:embed ";

/// Since Go 1.26, `new` takes an expression too.
const STAND_INS: &[(&str, &str)] = &[("new(", "neW(")];
/// A file that imports one of these is there for unit tests.
const TEST_PACKAGES: &[&str] = &["testing", "net/http/httptest", "github.com/stretchr/testify", "go.uber.org/mock"];

struct Reader<'t> {
    out: Builder<'t>,
    /// Import paths, by the name that the file gives them.
    imports: FxHashMap<&'t str, &'t str>,
    /// The innermost last.
    locals: Vec<(&'t str, Local)>,
    function: Function<'t>,
}

#[derive(Clone)]
struct Local {
    value: Reference,
    text: Option<Text>,
    is_router: bool,
}

/// What has been seen of the function that is being read, outside its entries.
#[derive(Default)]
struct Function<'t> {
    name: String,
    decl: Option<DeclId>,
    entries: Vec<DeclId>,
    /// The package's own types of which it makes a value.
    builds: Vec<&'t str>,
    calls_constructors: bool,
    does_work: bool,
}

pub fn facts(bytes: &[u8]) -> Facts {
    Builder::facts(&tree_sitter_go::LANGUAGE.into(), bytes, STAND_INS, |out, root| {
        let (imports, locals, function) = Default::default();
        let mut reader = Reader { out, imports, locals, function };
        reader.file(root);
        reader.out
    })
}

impl Local {
    fn of(value: Reference) -> Self {
        Self { value, text: None, is_router: false }
    }
}

impl<'t> Reader<'t> {
    fn file(&mut self, root: Node<'t>) {
        self.out.import(OWN_PACKAGE, None, root);
        let mut package = "";
        for node in root.named_children(&mut root.walk()) {
            match node.kind() {
                "comment" if self.out.text(node).starts_with("//go:build") => {
                    self.out.salt(MODULE, self.out.text(node))
                }
                "package_clause" => {
                    package = node.first().map_or("", |name| self.out.text(name));
                    self.out.salt(MODULE, package);
                    self.out.traits().needs_an_importer = package != "main";
                }
                "import_declaration" => specs(node).into_iter().for_each(|spec| self.import(spec)),
                "function_declaration" | "method_declaration" => self.function(node, package),
                "type_declaration" => node.parts().into_iter().for_each(|spec| self.type_declaration(spec)),
                "var_declaration" | "const_declaration" => self.variables(node),
                _ => {}
            }
            self.locals.clear();
            self.function = Function::default();
        }
    }

    fn import(&mut self, spec: Node<'t>) {
        let path = self.out.text_of(spec, "path").trim_matches(['"', '`']);
        self.out.import(path, None, spec);
        self.out.traits().imports_unit_runner |= TEST_PACKAGES.iter().any(|package| path.starts_with(package));
        match self.out.text_of(spec, "name") {
            "_" if path == "embed" => {}
            "_" => {
                let id = self.out.add(&format!("import {path}"), Role::Startup, spec);
                self.out.import(path, Some(id), spec);
            }
            "." => {
                self.out.salt(MODULE, path);
                self.out.mean("", Meaning::Extends(Root::Module(path.into()).into()));
            }
            "" => {
                for name in package_names(path) {
                    self.imports.entry(name).or_insert(path);
                }
            }
            name => drop(self.imports.insert(name, path)),
        }
    }

    fn declare(&mut self, name: &str, node: Node<'t>) -> DeclId {
        let id = self.out.declare(name, node);
        self.out.publish(&keys::member(name), id);
        self.out.current = id;
        id
    }

    fn function(&mut self, node: Node<'t>, package: &str) {
        let own_name = self.out.text_of(node, "name");
        let receiver = node.parts_of("receiver").first().and_then(|receiver| receiver.field("type"));
        let owner = receiver.map(|receiver| self.receiver(receiver));
        let name = owner.map_or(own_name.to_owned(), |owner| format!("{owner}.{own_name}"));
        let is_main = name == "main" && package == "main";
        let id = if is_main || name == "init" {
            self.out.add(&name, Role::Startup, node)
        } else {
            self.declare(&name, node)
        };
        self.out.current = id;
        self.out.traits().is_server |= is_main;
        self.out.mean(&name, Meaning::Is(Sort::Function));
        self.function = Function { name: name.clone(), decl: Some(id), ..Function::default() };
        self.type_parameters(node);
        let mut itself = Reference::name(own_name);
        if let Some(owner) = owner {
            itself = Reference::name(owner).member(own_name);
            self.out.publish(&keys::method(own_name), id);
            if libraries::is_implicit(own_name, self.out.text_of(node, "parameters")) {
                self.out.publish(&keys::implicit(owner), id);
            }
            if own_name.starts_with(char::is_uppercase) {
                self.out.publish(&keys::exported(owner), id);
            }
            self.out.refer_to_key(&lang_server::schemas::query_key(own_name));
            self.signature(&name, node);
            self.parameters(node.field("receiver"), None);
        }
        self.parameters(node.field("parameters"), Some(&itself));
        self.results(&name, node);
        node.field("body").into_iter().for_each(|body| self.visit(body));
        if self.out.decl(id).role == Role::Plain {
            self.note_wiring(&name, id);
        }
    }

    /// A function that does nothing but register routes, or fill in a struct, belongs to what it puts together.
    fn note_wiring(&mut self, name: &str, id: DeclId) {
        let Function { entries, builds, calls_constructors, does_work, .. } = std::mem::take(&mut self.function);
        let is_constructor =
            !builds.is_empty() && !calls_constructors && !name.contains('.') && is_constructor_name(name);
        if does_work || entries.is_empty() && !is_constructor {
            return;
        }
        self.out.mean(name, Meaning::Is(Sort::Wiring));
        entries.into_iter().for_each(|entry| self.out.add_use(entry, id));
        for built in builds {
            self.out.mean(name, Meaning::Extends(Reference::name(built)));
            self.out.publish(&keys::builders(built), id);
        }
    }

    fn variables(&mut self, declaration: Node<'t>) {
        let all = specs(declaration);
        let is_counted = declaration.kind() == "const_declaration" && self.out.text(declaration).contains("iota");
        let mut pattern = None;
        for &spec in &all {
            // A constant with no value repeats the one before it.
            let source = if spec.field("value").is_some() || spec.field("type").is_some() {
                spec
            } else {
                pattern.unwrap_or(spec)
            };
            pattern = Some(source);
            let values = source.parts_of("value");
            for (place, name) in spec.fields("name").into_iter().enumerate() {
                let name = self.out.text(name);
                let value = values.get(place).or(values.first()).copied();
                let is_called =
                    value.is_some_and(|value| value.kind() == "call_expression" && source.field("type").is_none());
                let id = if name == "_" && is_called {
                    self.out.add(name, Role::Startup, spec)
                } else {
                    self.declare(name, spec)
                };
                self.out.current = id;
                if source != spec {
                    self.out.include(id, source);
                }
                if is_counted {
                    self.out.salt(id, &all.iter().take_while(|other| **other != spec).count().to_string());
                }
                if is_called {
                    self.out.mean(name, Meaning::Is(Sort::Decorated));
                }
                self.embeds(if all.len() == 1 && spec.prev_named_sibling().is_none() { declaration } else { spec });
                self.variable(name, source.field("type"), value, if values.len() == 1 { place } else { 0 });
            }
        }
    }

    fn variable(&mut self, name: &str, declared: Option<Node<'t>>, value: Option<Node<'t>>, result: usize) {
        let local = value.map(|value| self.local(value, result));
        let declared = declared.map(|declared| self.type_of(declared));
        if let ("_", Some(contract), Some(Root::Name(owner))) =
            (name, &declared, local.as_ref().map(|local| &local.value.root))
        {
            self.out.publish(&keys::assertions(owner), self.out.current);
            self.out.mean(&keys::assertions(owner), Meaning::Extends(contract.clone()));
        }
        if let Some(Local { value, is_router: true, .. }) = &local {
            self.out.wire(value, Part::Same(Reference::name(name)), Text::new(), None);
        }
        if let Some(text) =
            local.as_ref().and_then(|local| local.text.clone()).filter(|text| strings::may_be_path(text))
        {
            self.out.mean(name, Meaning::Text(text));
        }
        if let Some(held) = declared.or(local.map(|local| local.value)) {
            self.out.mean(name, Meaning::Holds(held));
        }
    }

    fn embeds(&mut self, node: Node<'t>) {
        let before = std::iter::successors(node.prev_named_sibling(), Node::prev_named_sibling);
        for comment in before.take_while(|other| other.kind() == "comment") {
            let patterns = self.out.text(comment).strip_prefix("//go:embed ").unwrap_or("");
            for pattern in patterns.split_whitespace().map(|pattern| pattern.trim_matches(['"', '`'])) {
                self.out.salt(self.out.current, pattern);
                self.out.refer(Root::Files(format!("{EMBEDDED}{pattern}").into()).into());
            }
        }
    }

    /// A value that is about to be given a name. `result` says which of a call's.
    fn local(&mut self, node: Node<'t>, result: usize) -> Local {
        let mut value = self.value(node);
        self.out.refer(value.clone());
        match value.steps.last_mut() {
            Some(Step::Result(place)) => *place = result as u8,
            _ if result > 0 => return Local::of(Root::Foreign.into()),
            _ => {}
        }
        let text = Some(self.fold(node)).filter(|text| *text != text::hole());
        Local { is_router: self.is_router(node, &value), value, text }
    }
}

/// The specs of an import, a variable or a constant declaration, with or without brackets.
fn specs(declaration: Node) -> Vec<Node> {
    let parts = declaration.parts().into_iter();
    parts.flat_map(|part| if part.kind().ends_with("_list") { part.parts() } else { vec![part] }).collect()
}

/// The names that a package may have, going by its path: `yaml` for `gopkg.in/yaml.v3`, `chi` for `go-chi/chi/v5`.
fn package_names(path: &str) -> Vec<&str> {
    let is_version = |part: &str| part.strip_prefix('v').is_some_and(|number| number.parse::<u32>().is_ok());
    let mut parts = path.rsplit('/');
    let last = parts.next().unwrap_or(path);
    let named = if is_version(last) { parts.next().unwrap_or(last) } else { last };
    [last].into_iter().chain(named.split(['.', '-']).filter(|word| *word != "go")).collect()
}

fn is_constructor_name(name: &str) -> bool {
    ["New", "new", "Provide"].iter().any(|prefix| name.starts_with(prefix))
}
