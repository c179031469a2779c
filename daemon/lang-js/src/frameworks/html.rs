//! Apps that start from an index.html: single-page apps, and sites of plain pages.

use base::repo_path::extension;
use facts::{App, FileRole, Framework, Purview, ShellPart};

use super::page_path;

const SITE_ROOTS: &[&str] = &["", "src", "public", "app", "client", "frontend", "static", "site", "www"];

pub struct Html;

impl Framework for Html {
    fn name(&self) -> &'static str {
        "html"
    }

    fn apply(&self, app: &mut App) -> bool {
        let index_in = |root: &str| {
            app.project.id(app.id.path(&format!("{root}/index.html")).replace("//", "/").trim_start_matches('/'))
        };
        let Some((root, index)) = SITE_ROOTS
            .iter()
            .find_map(|root| Some((*root, index_in(root).filter(|&index| app.project.package_of(index) == app.id)?)))
        else {
            return false;
        };
        let has_router = app.code("").iter().any(|&(file, _)| app.project.profile(file).has_screens);
        let has_framework = !app.found.frameworks.is_empty() || app.uses("react");
        let mut pages = app.code(root);
        // Fragments and server templates lie deeper than a site's own pages do.
        pages.retain(|&(_, relative)| {
            extension(relative) == "html" && (!relative.contains('/') || relative.ends_with("/index.html"))
        });
        if has_router || has_framework || pages.len() < 2 {
            app.found.shell.push((index, ShellPart::IndexPage));
            if has_router || has_framework {
                app.shell(&["src/main", "src/index"], ShellPart::MainScript);
            }
            return true;
        }
        for (file, relative) in pages {
            app.route(file, FileRole::Screen, relative, "");
            app.route(file, FileRole::Screen, page_path(relative), "");
        }
        true
    }

    fn purview(&self) -> Purview {
        Purview::App
    }
}
