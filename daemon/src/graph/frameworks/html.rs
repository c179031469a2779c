//! Apps that start from an index.html: single-page apps, and sites of plain pages.

use super::{App, FileRole, page_path};
use crate::repo_path::extension;

const SITE_ROOTS: &[&str] = &["", "src", "public", "app", "client", "frontend", "static", "site", "www"];

pub fn read(app: &mut App) -> bool {
    let index_in = |root: &str| {
        app.project.id(app.package.path(&format!("{root}/index.html")).replace("//", "/").trim_start_matches('/'))
    };
    let Some((root, index)) = SITE_ROOTS
        .iter()
        .find_map(|root| Some((*root, index_in(root).filter(|&index| app.project[index].package == app.id)?)))
    else {
        return false;
    };
    let code = app.code("");
    let has_router = code.iter().any(|&(file, _)| {
        app.project[file].facts.decls.iter().any(|decl| decl.entry().is_some_and(|entry| entry.is_screen()))
    });
    let has_framework = app.found.frameworks.iter().any(|&(package, _)| package == app.id) || app.uses("react");
    let mut pages = app.code(root);
    // Fragments and server templates lie deeper than a site's own pages do.
    pages.retain(|&(_, relative)| {
        extension(relative) == "html" && (!relative.contains('/') || relative.ends_with("/index.html"))
    });
    if has_router || has_framework || pages.len() < 2 {
        app.found.shell.push((index, "the page that loads the whole app"));
        app.shell(
            &["src/main", "src/index"].into_iter().filter(|_| has_router || has_framework).collect::<Vec<_>>(),
            "the app's entry point",
        );

        return true;
    }
    for (file, relative) in pages {
        app.route(file, FileRole::Screen, relative, "");
        app.route(file, FileRole::Screen, page_path(relative), "");
    }
    true
}
