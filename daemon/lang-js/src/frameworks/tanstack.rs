//! TanStack Router's file routes, which state their own paths. Its code routes are entries of a route table.

use base::repo_path::stem;
use facts::{App, CallRole, FileRole, Framework, Kind, MarkKind, Method, ShellPart};

use super::{code_of_flat_routes, without_groups};

pub struct TanStack;

impl Framework for TanStack {
    fn name(&self) -> &'static str {
        "tanstack-router"
    }

    fn apply(&self, app: &mut App) -> bool {
        let mut files = Vec::new();
        for (file, relative) in code_of_flat_routes(app, "") {
            for (_, _, id) in app.project.profile(file).marks.iter().filter(|(_, kind, _)| *kind == MarkKind::FileRoute)
            {
                let is_pathless = |part: &str| part.starts_with('_');
                let role = match id.rsplit('/').next().unwrap_or("") {
                    "" => FileRole::Screen,
                    last if is_pathless(last) || last.starts_with('(') => FileRole::Layout,
                    _ => FileRole::Parent,
                };
                let path: Vec<_> =
                    id.split('/').filter(|part| !is_pathless(part)).map(|part| part.trim_end_matches('_')).collect();
                let path = without_groups(&path.join("/"));
                app.route(file, role, &path, id.trim_matches('/'));
                // It stays the parent of the routes below it, for which its middleware runs.
                if id.starts_with("/api/") && app.project.profile(file).traits.answers_requests {
                    app.route(file, FileRole::Endpoint(Method::Any), &path, id.trim_matches('/'));
                }
                files.push(file);
            }
            match stem(relative) {
                "__root" => app.found.shell.push((file, ShellPart::RootLayout)),
                "routeTree.gen" => app.found.registries.push(file),
                _ => {}
            }
        }
        let is_used = !files.is_empty();
        if is_used && !app.package.dependencies.is_empty() && !has_server(app) {
            files.sort_unstable();
            app.found.client_only = files;
        }
        is_used
    }

    fn calls(&self) -> &'static [(CallRole, &'static [&'static str])] {
        &[(CallRole::MakesRouter, &["createRouter"])]
    }
}

/// TanStack Start renders routes on a server, and so may an app's own.
fn has_server(app: &App) -> bool {
    let is_for_servers =
        |name: &String| name.starts_with("@tanstack/") && (name.contains("start") || name.contains("ssr"));
    let is_server_entry = |(_, relative): &(_, &str)| stem(relative).split(['-', '.']).any(|word| word == "server");
    app.package.dependencies.iter().any(is_for_servers)
        || app.code("").iter().any(|file| {
            is_server_entry(file)
                && app.project.nature(file.0).inert.is_none()
                && !app.project.nature(file.0).is(Kind::IN_TEST_FOLDER)
        })
}
