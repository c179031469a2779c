//! Astro.

use super::{App, FileRole, page_path};
use crate::extract::facts::Method;
use crate::repo_path::extension;

pub fn read(app: &mut App) -> bool {
    let pages = app.files("src/pages");
    if !(app.has("astro.config") || pages.iter().any(|(_, relative)| extension(relative) == "astro")) {
        return false;
    }
    app.guards(&["src/middleware", "src/middleware/index"]);
    for (file, relative) in
        pages.into_iter().filter(|(_, relative)| !relative.split('/').any(|part| part.starts_with('_')))
    {
        match (extension(relative), page_path(relative)) {
            ("astro", "404") => app.route(file, FileRole::Screen, "*", ""),
            ("astro" | "md" | "mdx" | "html", path) => app.route(file, FileRole::Screen, path, ""),
            ("ts" | "js", path) => app.route(file, FileRole::Endpoint(Method::Any), path, ""),
            _ => {}
        }
    }
    true
}
