//! Astro.

use base::repo_path::extension;
use facts::{App, FileRole, Framework, Method, ShellPart};

use super::page_path;

pub struct Astro;

impl Framework for Astro {
    fn name(&self) -> &'static str {
        "astro"
    }

    fn apply(&self, app: &mut App) -> bool {
        let pages = app.files("src/pages");
        if !(app.has("astro.config") || pages.iter().any(|(_, relative)| extension(relative) == "astro")) {
            return false;
        }
        app.shell(&["src/middleware", "src/middleware/index"], ShellPart::Guard);
        app.shell(
            &["src/content.config", "src/content/config", "src/actions", "src/actions/index"],
            ShellPart::Startup,
        );
        for (file, relative) in
            pages.into_iter().filter(|(_, relative)| !relative.split('/').any(|part| part.starts_with('_')))
        {
            match (extension(relative), page_path(relative)) {
                ("astro" | "md" | "mdx", "404") => app.route(file, FileRole::NotFound, "*", ""),
                ("astro" | "md" | "mdx" | "html", path) => app.route(file, FileRole::Screen, path, ""),
                ("ts" | "js", path) => app.route(file, FileRole::Endpoint(Method::Any), path, ""),
                _ => {}
            }
        }
        true
    }
}
