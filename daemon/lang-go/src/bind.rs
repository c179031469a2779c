//! One file's uses. Registration is not use: start-up code names every service and router, and uses none by that.

use base::glob::Matcher;
use base::repo_path::{below, join, parent};
use facts::program::{Bound, Meaning, Reference, Root, Sort, Step, Unnamed};
use facts::{DeclId, FileId, Form, Node, Project};
use lang_server::lookup::Lookup;
use lang_server::templates;

use crate::extract::{ACTIONS, EMBEDDED};
use crate::scope::Scope;
use crate::{keys, libraries};

pub fn bind(project: &Project, file: FileId, bound: &mut Bound) {
    let (scope, facts) = (Scope::new(project), project.facts(file));
    let Some(program) = &facts.program else { return };
    for (reference, users) in &program.references {
        templates::add_uses(bound, reference, users, &used_by(&scope, file, reference));
    }
    for (name, decl) in &facts.exports {
        bind_declaration(&scope, file, name, *decl, bound);
    }
}

fn used_by(scope: &Scope, file: FileId, reference: &Reference) -> Vec<Node> {
    match &reference.root {
        Root::Files(pattern) if pattern.starts_with(EMBEDDED) => {
            return embedded(scope.project, file, &pattern[EMBEDDED.len()..]);
        }
        Root::Files(_) | Root::Published(_) => return templates::shared_targets(scope.project, reference),
        _ => {}
    }
    if let Some((Step::HandedTo(taker), steps)) = reference.steps.split_last() {
        return libraries::handed_methods(scope, file, &scope.follow(file, &reference.root, steps, 0).values, taker);
    }
    let found = scope.find(file, reference, 0);
    let mut used = found.fields_of.clone();
    let is_action =
        |step: &Step| matches!(step, Step::Member(name) if ACTIONS.contains(&&**name) || &**name == "Execute");
    let runs_a_command = reference.steps.iter().any(is_action);
    for &node in &found.passed {
        let (heading, folder) = (scope.project.heading_of_found(node), parent(node.file.path()));
        if runs_a_command {
            used.extend(scope.in_package(folder, &keys::actions(&heading.name)));
        }
        if heading.is(Sort::Service) || heading.is(Sort::Contract) {
            used.extend(libraries::implicit_methods(scope, folder, &heading.name));
        } else if heading.is(Sort::Wiring) {
            for built in built_by(scope, node) {
                used.extend(libraries::implicit_methods(scope, folder, built));
                // Only a service is known by its methods alone.
                let is_data = |own: &Node| !scope.project.is_of_sort(own.file, built, Sort::Service);
                used.extend(scope.in_package(folder, &keys::member(built)).iter().any(is_data).then_some(node));
            }
        } else {
            used.push(node);
        }
    }
    used
}

fn built_by<'a>(scope: &Scope<'a>, function: Node) -> impl Iterator<Item = &'a str> {
    scope.project.meanings(function.file, scope.name(function)).filter_map(|meaning| match meaning {
        Meaning::Extends(Reference { root: Root::Name(built), .. }) => Some(&**built),
        _ => None,
    })
}

fn bind_declaration(scope: &Scope, file: FileId, name: &str, decl: DeclId, bound: &mut Bound) {
    let folder = parent(&file);
    if scope.project.is_of_sort(file, name, Sort::Command) {
        // What nothing is seen to add may be the program's root, which no word starts.
        let holders = built_by(scope, Node { file, decl });
        let mut roots =
            holders.filter(|holder| scope.project.published(&keys::subcommand(holder)).is_empty()).peekable();
        bound.unnamed.extend(roots.peek().is_none().then_some((decl, Unnamed::Command)));
        let roots = roots.flat_map(|holder| scope.project.declared(file, holder));
        bound.uses.extend(roots.map(|(_, root)| (root.decl, Node { file, decl })));
    } else if let Some((owner, method)) = name.split_once('.') {
        for whole in scope.in_package(folder, &keys::member(owner)) {
            bound.uses.push((decl, whole));
            // Reflection and other modules' interfaces reach only what is exported.
            if method.starts_with(char::is_uppercase) && !scope.project.is_of_sort(whole.file, owner, Sort::Contract) {
                let is_service = scope.project.is_of_sort(whole.file, owner, Sort::Service);
                bound.unnamed.push((decl, if is_service { Unnamed::Unmapped } else { Unnamed::PartOf(whole) }));
            }
        }
    } else if scope.project.is_of_sort(file, name, Sort::Type) {
        let mut parts = libraries::implicit_methods(scope, folder, name);
        if scope.project.is_of_sort(file, name, Sort::Service) {
            parts.extend(scope.in_package(folder, &keys::builders(name)));
        }
        bound.uses.extend(parts.into_iter().map(|part| (decl, part)));
    } else if scope.project.is_of_sort(file, name, Sort::Decorated) {
        bound.unnamed.push((decl, Unnamed::Unmapped));
    }
}

/// The files of a `go:embed` pattern. Pages, scripts, styles and schemas in a folder are used where they are named.
fn embedded(project: &Project, file: FileId, written: &str) -> Vec<Node> {
    let pattern = written.trim_start_matches("all:");
    let folder = parent(&file);
    if let Some(only) = join(folder, pattern).and_then(|path| project.id(&path)) {
        let count = if project.profile(only).traits.is_used_by_parts { 1 } else { usize::MAX };
        return project.nodes(only).take(count).collect();
    }
    let Some(matcher) = Matcher::glob(&format!("{{{pattern},{pattern}/**}}"), false) else { return Vec::new() };
    let is_embedded = |other: &FileId| {
        let is_named_singly = project.nature(*other).form.is_some_and(|form| form != Form::Prose);
        !is_named_singly && below(folder, other).is_some_and(|path| matcher.matches(path))
    };
    project.under(folder).iter().copied().filter(is_embedded).map(Node::module).collect()
}
