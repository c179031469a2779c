//! Next.js, with the app router and the pages router.

use base::repo_path::{file_name, parent};
use facts::url::{Segment, segments};
use facts::{App, FileRole, Framework, Method, ShellPart};

use super::{page_path, without_groups, without_index};

const WRAPPERS: &[&str] = &[
    "layout",
    "template",
    "loading",
    "error",
    "not-found",
    "global-error",
    "global-not-found",
    "forbidden",
    "unauthorized",
    "default",
];
/// Each file's stem with its URLs. Next adds a hash to an image's name inside a group, and an id to one of several.
const METADATA: &[(&str, &[&str])] = &[
    ("opengraph-image", &["opengraph-image/:id?", "opengraph-image-:hash/:id?"]),
    ("twitter-image", &["twitter-image/:id?", "twitter-image-:hash/:id?"]),
    ("icon", &["icon/:id?", "icon-:hash/:id?"]),
    ("apple-icon", &["apple-icon/:id?", "apple-icon-:hash/:id?"]),
    ("sitemap", &["sitemap.xml", "sitemap/:id.xml"]),
    ("robots", &["robots.txt"]),
    ("manifest", &["manifest.webmanifest"]),
];
const SERVED_FORMATS: &[&str] = &["xml", "txt", "json", "html", "js", "css", "csv", "ics", "pdf", "png", "svg"];

pub struct Next;

impl Framework for Next {
    fn name(&self) -> &'static str {
        "next"
    }

    fn apply(&self, app: &mut App) -> bool {
        let has_layout =
            ["app/layout", "src/app/layout", "pages/_app", "src/pages/_app"].iter().any(|stem| app.has(stem));
        if !(app.uses("next") || app.has("next.config") || has_layout) {
            return false;
        }
        let before = app.found.routes.len();
        for root in ["", "src/"] {
            app_router(app, &format!("{root}app"));
            pages_router(app, &format!("{root}pages"));
        }
        // A library of components depends on Next as well.
        let is_app = app.found.routes.len() > before || has_layout;
        if is_app {
            app.shell(&["middleware", "src/middleware", "proxy", "src/proxy"], ShellPart::Guard);
            for stem in ["instrumentation", "instrumentation-client", "mdx-components", "i18n/request"] {
                app.shell(&[stem, &format!("src/{stem}")], ShellPart::Startup);
            }
        }
        is_app
    }
}

fn app_router(app: &mut App, root: &str) {
    for (file, relative) in app.code(root) {
        let (folder, name) = (parent(relative), file_name(relative).split('.').next().unwrap_or(""));
        if folder.split('/').any(|part| part.starts_with('_')) || relative.ends_with(".module.ts") {
            continue;
        }
        let path = url_path(folder);
        // A slot is rendered by the layout that holds it, whichever page is shown beside it.
        let holder = format!("/{folder}").split_once("/@").map(|(holder, _)| holder.trim_start_matches('/').to_owned());
        let is_at_root =
            !folder.contains('(') && holder.is_none() && matches!(segments(&path)[..], [] | [Segment::Locale(_)]);
        match name {
            "page" => {
                app.route(file, FileRole::Screen, &path, folder);
                holder.iter().for_each(|holder| app.route(file, FileRole::Layout, &path, holder));
            }
            "route" => app.route(file, FileRole::Endpoint(Method::Any), &path, folder),
            "layout" if is_at_root => app.found.shell.push((file, ShellPart::RootLayout)),
            _ if WRAPPERS.contains(&name) => {
                app.route(file, FileRole::Layout, &path, holder.as_deref().unwrap_or(folder));
                if matches!(name, "not-found" | "global-not-found") && is_at_root {
                    app.route(file, FileRole::NotFound, "*", folder);
                }
            }
            _ if app.project.outline(file).export("default").is_some() => {
                let served = METADATA.iter().filter(|(stem, _)| *stem == name.trim_end_matches(char::is_numeric));
                for url in served.flat_map(|(_, urls)| *urls) {
                    app.route(file, FileRole::Endpoint(Method::Get), &format!("{path}/{url}"), folder);
                }
            }
            _ => {}
        }
    }
}

/// Without groups and slots. An intercepting folder such as `(..)photo` has the path that it intercepts.
fn url_path(folder: &str) -> String {
    let mut path = Vec::new();
    let grouped = without_groups(folder);
    for mut part in grouped.split('/').filter(|part| !part.is_empty() && !part.starts_with('@')) {
        if let Some(rest) = part.strip_prefix("(...)") {
            path.clear();
            part = rest;
        }
        while let Some(rest) = part.strip_prefix("(..)") {
            path.pop();
            part = rest;
        }
        path.push(part.trim_start_matches("(.)").replace("%5F", "_"));
    }
    path.join("/")
}

fn pages_router(app: &mut App, root: &str) {
    for (file, relative) in app.code(root) {
        for path in page_paths(relative) {
            match path {
                "_app" | "_document" | "_error" | "500" => app.found.shell.push((file, ShellPart::RootLayout)),
                "404" => app.route(file, FileRole::NotFound, "*", "pages"),
                _ if relative.starts_with("api/") => app.route(file, FileRole::Endpoint(Method::Any), path, "pages"),
                _ if app.project.outline(file).export("default").is_some() => {
                    app.route(file, FileRole::Screen, path, "pages")
                }
                _ => {}
            }
        }
    }
}

/// `pageExtensions` may make any word before the extension a part of it, as in `cart.page.tsx`.
fn page_paths(relative: &str) -> Vec<&str> {
    let path = page_path(relative);
    match path.rsplit_once('.').filter(|(_, word)| word.chars().all(char::is_alphabetic)) {
        Some((bare, "page" | "api")) => vec![without_index(bare)],
        Some((bare, word)) if !SERVED_FORMATS.contains(&word) => vec![without_index(bare), path],
        _ => vec![path],
    }
}
