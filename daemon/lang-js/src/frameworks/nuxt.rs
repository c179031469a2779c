//! Nuxt.

use base::repo_path::{extension, stem};
use facts::{App, DEFAULT, FileRole, Framework, Method, Node, Purview, ShellPart};
use heck::ToLowerCamelCase;

use super::{page_path, without_extension, without_groups};

pub struct Nuxt;

impl Framework for Nuxt {
    fn name(&self) -> &'static str {
        "nuxt"
    }

    fn apply(&self, app: &mut App) -> bool {
        if !(app.has("nuxt.config") || app.package.dependencies.contains("nuxt")) {
            return false;
        }
        auto_import(app);
        for root in ["", "app/", "src/"] {
            pages(app, &format!("{root}pages"));
            app.shell(&[&format!("{root}app"), &format!("{root}error")], ShellPart::RootLayout);
            for (file, relative) in app.code(&format!("{root}layouts")) {
                match page_path(relative) {
                    "default" => app.found.shell.push((file, ShellPart::RootLayout)),
                    name => app.found.named.push((name.replace('/', "-"), file)),
                }
            }
            for (file, relative) in app.code(&format!("{root}middleware")) {
                if relative.contains(".global.") {
                    app.found.shell.push((file, ShellPart::Guard))
                } else {
                    app.found.named.push((stem(relative).to_owned(), file))
                }
            }
            for folder in ["modules", "plugins", "server/plugins", "server/middleware"] {
                let files = app.code(&format!("{root}{folder}"));
                app.found.shell.extend(files.into_iter().map(|(file, _)| (file, ShellPart::Startup)));
            }
            for (folder, prefix) in [("server/api", "api"), ("server/routes", "")] {
                for (file, relative) in app.code(&format!("{root}{folder}")) {
                    let bare = without_extension(relative);
                    let method = Method::named(extension(bare));
                    let path = page_path(if method.is_some() { bare } else { relative });
                    app.route(
                        file,
                        FileRole::Endpoint(method.unwrap_or(Method::Any)),
                        &format!("{prefix}/{path}"),
                        "server",
                    );
                }
            }
        }
        true
    }

    fn purview(&self) -> Purview {
        Purview::App
    }
}

/// Lets the package's code use whatever its scripts export.
pub fn auto_import(app: &mut App) {
    let project = app.project;
    let own = project.under(app.id.folder()).iter().filter(|&&file| project.package_of(file) == app.id);
    for &file in own.filter(|&&file| project.nature(file).is_script()) {
        for (name, decl) in &project.outline(file).exports {
            let name = if &**name == DEFAULT { stem(&file).to_lower_camel_case().into() } else { name.clone() };
            app.found.ambient.push((name, Node { file, decl: *decl }));
        }
    }
}

pub fn pages(app: &mut App, root: &str) {
    for (file, relative) in
        app.code(root).into_iter().filter(|(_, relative)| matches!(extension(relative), "vue" | "tsx" | "jsx"))
    {
        let role = if stem(relative) == "index" { FileRole::Screen } else { FileRole::Parent };
        // Nuxt 2 wrote `_id` for `[id]`.
        app.route(
            file,
            role,
            &format!("/{}", without_groups(page_path(relative))).replace("/_", "/:"),
            page_path(relative),
        );
    }
}
