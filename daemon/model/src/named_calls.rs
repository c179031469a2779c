//! Calls that name an endpoint instead of spelling its URL: by its route's name, or through a generated client.

use base::pattern::letter_count;
use facts::program::operation_name;
use facts::symbols::ROUTE_NAME;
use facts::{Binding, Facts, FileId, Node, Project, Target, Use};
use heck::ToSnakeCase;

use crate::graph::routes::{RouteId, RouteKind, Routes};

/// What generators put around an operation's name.
const AFFIXES: &[&str] = &["use", "query", "mutation", "options", "key", "infinite", "suspense", "raw", "url"];
/// A name that is made from a path has one of these.
const OPERATION_WORDS: &[&str] =
    &["get", "post", "put", "patch", "delete", "list", "create", "retrieve", "update", "destroy", "controller"];

pub fn calls(project: &Project, routes: &Routes, file: FileId) -> Vec<(RouteId, Node)> {
    let (facts, mut calls) = (project.facts(file), Vec::new());
    let has_missing_imports = project.targets(file).contains(&Target::Missing);
    for (decl, own) in facts.numbered() {
        let mut called = Vec::new();
        for mark in own.marks.iter().filter(|mark| mark.kind.is_url()) {
            let Some(name) = mark.value.strip_prefix(ROUTE_NAME) else { continue };
            // A script's `{ name }` may be a screen of its own router, but is no call to every endpoint.
            if facts.program.is_none() && letter_count(name) == 0 {
                continue;
            }
            let named = routes.named(name);
            // A link to a screen counts when it is clicked.
            if mark.kind.is_request() || named.iter().all(|route| route.kind != RouteKind::Screen) {
                called.extend(named.into_iter().filter(|route| route.is_backend()));
            }
        }
        if has_missing_imports {
            let names = own.uses.iter().flat_map(|used| generated_names(project, facts, file, used));
            called.extend(names.flat_map(|name| operations(routes, name)));
        }
        calls.extend(called.into_iter().map(|route| (route, Node { file, decl })));
    }
    calls
}

/// The names that a use takes from a module which is not committed.
fn generated_names<'a>(project: &Project, facts: &'a Facts, file: FileId, used: &'a Use) -> Vec<&'a str> {
    let (specifier, imported, members) = match used {
        Use::Import(specifier, imported) => (specifier, imported, ""),
        Use::Name(dotted) => {
            let (root, members) = dotted.split_once('.').unwrap_or((dotted, ""));
            let Some(Binding::Import { specifier, imported }) = facts.binding(root) else { return Vec::new() };
            (specifier, imported, members)
        }
        _ => return Vec::new(),
    };
    if project.targets(file)[*specifier as usize] != Target::Missing {
        return Vec::new();
    }
    members.split('.').chain([&**imported]).filter(|name| name.starts_with(char::is_lowercase)).collect()
}

/// Generators add a tag, a path or a verb to an operation's name, so the longest name inside counts. Where an
/// operation has none, they make one from its path or its controller.
fn operations(routes: &Routes, name: &str) -> Vec<RouteId> {
    let snake = name.to_snake_case();
    let words: Vec<_> = snake.split('_').collect();
    let (mut found, mut longest) = (Vec::new(), 0);
    for length in (1..=words.len()).rev() {
        for start in 0..=words.len() - length {
            let mut around = words[..start].iter().chain(&words[start + length..]);
            if length < longest && !around.all(|word| AFFIXES.contains(word)) {
                continue;
            }
            let before = found.len();
            found.extend(routes.endpoints_named(&operation_name(&words[start..start + length].concat())));
            if found.len() > before {
                longest = longest.max(length);
            }
        }
    }
    if found.is_empty() && words.iter().any(|word| OPERATION_WORDS.contains(word)) {
        return routes.endpoints_within(&words);
    }
    found
}
