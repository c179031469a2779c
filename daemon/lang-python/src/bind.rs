//! One file's uses, and what becomes of the declarations that nothing names.

use std::collections::BTreeMap;

use base::pattern::HOLE;
use base::repo_path::below;
use facts::nature::is_in_test_folder;
use facts::program::{Bound, Meaning, Reference, Root, Sort, Unnamed};
use facts::{DeclId, FileId, Node, Project, Role};
use lang_server::lookup::Lookup;
use lang_server::templates;

use crate::commands::{self, CALLED};
use crate::extract::{IMPORTED, OWN_NAMES};
use crate::keys;
use crate::modules::{file_of, modules_in};
use crate::scope::{Class, Scope, Value};

/// What the names of libraries' base classes end with, where the library calls only methods that are known by name.
const QUIET_BASES: &[&str] = &[
    "object",
    "ABC",
    "Protocol",
    "Generic",
    "Enum",
    "Choices",
    "Exception",
    "Error",
    "NamedTuple",
    "TypedDict",
    "Model",
    "Base",
    "Document",
    "User",
    "UserMixin",
    "PermissionsMixin",
    "Manager",
    "QuerySet",
    "Query",
    "Settings",
    "str",
    "int",
];

pub fn bind(project: &Project, file: FileId, bound: &mut Bound) {
    let (scope, facts) = (Scope::new(project), project.facts(file));
    let Some(program) = &facts.program else { return };
    let is_a_folder = |root: &Root| matches!(root, Root::Files(name) if name.contains('/') && name.ends_with(HOLE));
    let adds_a_folder = program.references.iter().any(|(reference, _)| is_a_folder(&reference.root));
    for (reference, users) in &program.references {
        match &reference.root {
            Root::Files(name) if templates::is_wholly_computed(name) => {
                users.iter().for_each(|&user| templates::guess(project, user, name, adds_a_folder, bound))
            }
            Root::Files(name) if &**name == OWN_NAMES => {
                let modules = scope.starred(file, 0).into_iter().chain([file]);
                bound.add_guesses(users, &Vec::from_iter(modules.flat_map(|module| scope.all_in_file(module, 0))))
            }
            _ => templates::add_uses(bound, reference, users, &used_by(&scope, file, reference)),
        }
    }
    for (name, decl) in facts.exports.iter().filter(|(_, decl)| facts.decls[*decl].role == Role::Plain) {
        let node = Node { file, decl: *decl };
        if let Some((class, _)) = name.split_once('.') {
            bound.unnamed.extend(scope.project.declared(file, class).map(|(_, class)| (*decl, Unnamed::PartOf(class))));
            continue;
        }
        let attached = [keys::listeners(name), keys::protecting(name)];
        bound.uses.extend(attached.iter().flat_map(|key| project.published(key)).map(|part| (*decl, part)));
        bound.uses.extend(listeners_of_cascades(project, name).into_iter().map(|listener| (*decl, listener)));
        let unnamed = match () {
            () if scope.project.is_of_sort(file, name, Sort::Type) => bind_class(&scope, (file, name), *decl, bound),
            () if scope.project.is_of_sort(file, name, Sort::Command) => Some(Unnamed::Command),
            () if scope.project.is_of_sort(file, name, Sort::Decorated) => Some(Unnamed::Unmapped),
            () if scope.project.is_of_sort(file, name, Sort::Function) => Some(Unnamed::UnmappedUnlessTested),
            () => is_telling(&scope, node, name, bound).then_some(Unnamed::UnmappedUnlessTested),
        };
        bound.unnamed.extend(unnamed.map(|unnamed| (*decl, unnamed)));
    }
}

/// Whether a variable holds some of the repository's code, or an import is of one of its modules.
fn is_telling(scope: &Scope, node: Node, name: &str, bound: &Bound) -> bool {
    let is_module =
        |reference| scope.find(node.file, reference, 0).values.iter().any(|value| matches!(value, Value::Module(_)));
    let is_code = |used: Node| {
        let name = &scope.project.heading(used).name;
        scope.project.is_of_sort(used.file, name, Sort::Function)
            || scope.project.is_of_sort(used.file, name, Sort::Type)
    };
    scope
        .project
        .meanings(node.file, name)
        .any(|meaning| matches!(meaning, Meaning::Alias(imported) if is_module(imported)))
        || bound.uses.iter().any(|&(user, used)| user == node.decl && is_code(used))
}

fn used_by(scope: &Scope, file: FileId, reference: &Reference) -> Vec<Node> {
    match &reference.root {
        Root::Files(name) if name.starts_with(IMPORTED) => return imported(scope, file, &name[IMPORTED.len()..]),
        Root::Files(name) if name.starts_with(CALLED) => return commands::named(scope.project, &name[CALLED.len()..]),
        Root::Files(_) | Root::Published(_) => return templates::shared_targets(scope.project, reference),
        _ => {}
    }
    let found = scope.find(file, reference, 0);
    let of_modules = found.values.iter().flat_map(|value| scope.all_in(value, 0));
    found.passed.iter().copied().chain(of_modules).collect()
}

/// What a string such as `shop.views.Cart` names. With a hole, it is any module of the package whose name starts so.
fn imported(scope: &Scope, file: FileId, dotted: &str) -> Vec<Node> {
    let (known, start) = match dotted.split_once(HOLE) {
        Some((fixed, _)) => fixed.rsplit_once('.').map_or(("", None), |(package, start)| (package, Some(start))),
        None => (dotted, None),
    };
    let mut parts = known.split(['.', ':']);
    let top = parts.next().unwrap_or("");
    if top.is_empty() || scope.project.expand(file, top).is_empty() {
        return Vec::new();
    }
    let found = scope.find(file, &parts.fold(Root::Module(top.into()).into(), Reference::member), 0);
    let mut files = modules(scope, &found.values);
    for value in &found.values {
        if let (Value::Module(package), Some(start)) = (value, start) {
            let is_meant = |module: &FileId| {
                let inside = below(package, module).unwrap_or("");
                inside.starts_with(start.split(':').next().unwrap_or(start)) && !is_in_test_folder(inside)
            };
            files.extend(modules_in(scope.project, package).filter(is_meant));
        }
    }
    let starred: Vec<_> = files.iter().flat_map(|&module| scope.starred(module, 0)).collect();
    let declared = |module: FileId| {
        scope.project.outline(module).exports.iter().map(move |&(_, decl)| Node { file: module, decl })
    };
    files.into_iter().chain(starred).flat_map(declared).chain(found.passed.iter().copied()).collect()
}

fn modules(scope: &Scope, values: &[Value]) -> Vec<FileId> {
    let file = |value: &Value| if let Value::Module(module) = value { file_of(scope.project, module) } else { None };
    values.iter().filter_map(file).collect()
}

/// A class uses the methods that run without being named: all, if a framework drives it, and otherwise its overrides.
fn bind_class<'a>(scope: &Scope<'a>, class: Class<'a>, decl: DeclId, bound: &mut Bound) -> Option<Unnamed> {
    let ancestors = scope.ancestors(class, 0);
    let family = || ancestors.iter().copied().chain([class]);
    let foreign: Vec<_> =
        family().flat_map(|class| scope.bases(class, 0)).filter(|(_, base)| !matches!(base, Value::Class(_))).collect();
    let is_quiet = |base: &Reference| QUIET_BASES.iter().any(|suffix| base.last_name().ends_with(suffix));
    let is_driven = family().any(|(file, name)| scope.project.is_of_sort(file, name, Sort::Service))
        || !foreign.iter().all(|(base, _)| is_quiet(base));
    if is_driven {
        bound.uses.extend(family().flat_map(|class| scope.methods(class)).map(|(_, method)| (decl, method)));
    } else {
        let inherited: Vec<_> =
            ancestors.iter().flat_map(|&ancestor| scope.methods(ancestor)).map(|(name, _)| name).collect();
        let is_attribute = |name: &str| {
            ancestors
                .iter()
                .any(|(file, base)| scope.project.meanings(*file, &format!("{base}.{name}")).next().is_some())
        };
        let overrides = scope.methods(class).filter(|(name, _)| inherited.contains(name) || is_attribute(name));
        bound.uses.extend(overrides.map(|(_, method)| (decl, method)));
        bound.add_guesses(&[decl], &mixed_in_overrides(scope, class));
    }
    // It keeps a registry, from which any subclass may be picked by a string.
    if scope.methods(class).any(|(name, _)| name == "__init_subclass__") {
        bound.uses.extend(scope.descendant_nodes(class, 0).map(|subclass| (decl, subclass)));
    }
    let is_abstract = |(base, _): &(&Reference, _)| ["ABC", "object", "Generic"].contains(&base.last_name());
    match ancestors.first() {
        // A registry of subclasses finds it, and calls what its base declares.
        Some(&(file, base)) if foreign.iter().all(is_abstract) => {
            scope.project.declared(file, base).next().map(|(_, base)| Unnamed::PartOf(base))
        }
        _ if is_driven || scope.project.is_of_sort(class.0, class.1, Sort::Decorated) => Some(Unnamed::Unmapped),
        _ => Some(Unnamed::UnmappedUnlessTested),
    }
}

/// The methods of one base that may take the place of another base's.
fn mixed_in_overrides<'a>(scope: &Scope<'a>, class: Class<'a>) -> Vec<Node> {
    let bases = scope.bases(class, 0).into_iter();
    let bases: Vec<_> =
        bases.filter_map(|(_, base)| if let Value::Class(base) = base { Some(base) } else { None }).collect();
    let mut by_name: BTreeMap<&str, Vec<(Class, Node)>> = BTreeMap::new();
    for &base in bases.iter().filter(|_| bases.len() > 1) {
        let inherited = scope.ancestors(base, 0).into_iter().chain([base]).flat_map(|class| scope.methods(class));
        inherited.for_each(|(name, method)| by_name.entry(name).or_default().push((base, method)));
    }
    // The order of the bases is not kept, so each may come first.
    let are_rivals =
        |all: &Vec<(Class, Node)>| all.iter().any(|&(base, method)| base != all[0].0 && method != all[0].1);
    by_name.into_values().filter(are_rivals).flatten().map(|(_, method)| method).collect()
}

/// The functions that run for the rows which are deleted along with a model's.
fn listeners_of_cascades(project: &Project, model: &str) -> Vec<Node> {
    let (mut models, mut done, mut listeners) = (vec![model], 0, Vec::new());
    while let Some(model) = models.get(done) {
        for dependent in project.published(&keys::deleted_with(model)) {
            let name = &*project.heading_of_found(dependent).name;
            if !models.contains(&name) {
                models.push(name);
                listeners.extend(project.published(&keys::delete_listeners(name)));
            }
        }
        done += 1;
    }
    listeners
}
