//! Remix and React Router's framework mode. The flat, folder and hybrid conventions are read as one.
//! Routes that `routes.ts` lists by hand are entries of a route table, like any other.

use base::repo_path::without_extension;
use facts::{App, FileId, FileRole, Framework, Method, Purview, ShellPart};

use super::code_of_flat_routes;

const FOLDER_MODULES: &[&str] = &["route", "_route", "_layout"];

pub struct Remix;

impl Framework for Remix {
    fn name(&self) -> &'static str {
        "react-router"
    }

    fn apply(&self, app: &mut App) -> bool {
        let is_declared =
            ["@remix-run/react", "@remix-run/dev", "@react-router/dev"].iter().any(|package| app.uses(package));
        let is_laid_out = |root: &&str| {
            app.has(&format!("{root}/root"))
                && (is_declared
                    || app.has(&format!("{root}/routes"))
                    || !app.code(&format!("{root}/routes")).is_empty())
        };
        let Some(root) =
            ["app", "src", "src/app"].into_iter().filter(|root| is_declared || *root == "app").find(is_laid_out)
        else {
            return false;
        };
        app.shell(&[&format!("{root}/root")], ShellPart::RootLayout);
        app.shell(&[&format!("{root}/entry.client"), &format!("{root}/entry.server")], ShellPart::Startup);
        app.shell(&[&format!("{root}/routes")], ShellPart::RouteTable);
        let listed: Vec<_> = app
            .named(&format!("{root}/routes"))
            .into_iter()
            .flat_map(|table| app.project.imported_files(table))
            .collect();
        let files = code_of_flat_routes(app, &format!("{root}/routes"));
        for &(file, relative) in files.iter().filter(|(file, _)| !listed.contains(file)) {
            let bare = without_extension(relative);
            let has_module = |folder: &str| app.has(&format!("{root}/routes/{folder}/route"));
            let is_colocated = bare.split('/').any(|part| part.starts_with('+'))
                || bare.contains(".server")
                || bare.contains(".client")
                || bare.rsplit_once('/').is_some_and(|(folder, name)| {
                    !name.ends_with("route")
                        && !name.ends_with("index")
                        && !name.starts_with('$')
                        && has_module(folder)
                        && app.uses("@remix-run/react")
                });
            if !is_colocated {
                add_route(app, file, bare);
            }
        }
        true
    }

    fn purview(&self) -> Purview {
        Purview::App
    }
}

fn add_route(app: &mut App, file: FileId, bare: &str) {
    let mut parts = split(bare);
    let exports = |name: &str| app.project.outline(file).export(name).is_some();
    // In Remix's own convention `users/index.tsx` is `users.tsx`; in the others it is an index route.
    let has_nested_folders = ["react-router-auto-routes", "remix-flat-routes", "@remix-run/v1-route-convention"]
        .iter()
        .any(|package| app.uses(package));
    parts.pop_if(|last| FOLDER_MODULES.contains(&last.as_str()));
    let is_index = parts.pop_if(|last| last == "index").is_some() && (has_nested_folders || parts.is_empty())
        || parts.pop_if(|last| last == "_index").is_some();
    let has_middleware = exports("middleware") || exports("unstable_middleware");
    let is_pathless = |part: &str| part.starts_with('_');
    let role = match () {
        () if !exports("default")
            && !has_middleware
            && ["loader", "action", "clientLoader", "clientAction"].into_iter().all(|name| !exports(name)) =>
        {
            return;
        }
        () if !is_index && parts.last().is_none_or(|last| is_pathless(last)) => FileRole::Layout,
        () if !exports("default") && !is_index && bare.ends_with("_layout") => FileRole::Parent,
        () if !exports("default") => FileRole::Endpoint(Method::Any),
        () if is_index => FileRole::Screen,
        () => FileRole::Parent,
    };
    let segment =
        |part: &String| match part.trim_end_matches('_').strip_prefix('(').and_then(|inner| inner.strip_suffix(')')) {
            Some(optional) => format!("{optional}?"),
            None => part.trim_end_matches('_').replace(['[', ']'], ""),
        };
    let path: Vec<_> = parts.iter().filter(|part| !is_pathless(part)).map(segment).collect();
    app.route(file, role, &path.join("/"), &parts.join("/"));
    // A route without a component still runs its loader for the screens below it.
    if has_middleware && !is_index {
        app.route(file, FileRole::Middleware, &path.join("/"), &parts.join("/"));
    } else if role == FileRole::Endpoint(Method::Any) && !is_index {
        app.route(file, FileRole::Layout, &path.join("/"), &parts.join("/"));
    }
}

/// Splits at slashes and at dots outside `[escapes]`, and drops the `+` that marks a folder.
fn split(bare: &str) -> Vec<String> {
    let mut is_escaped = false;
    let is_separator = |letter: char| {
        is_escaped = letter == '[' || is_escaped && letter != ']';
        letter == '/' || letter == '.' && !is_escaped
    };
    bare.split(is_separator).map(|part| part.trim_end_matches('+').to_owned()).collect()
}
