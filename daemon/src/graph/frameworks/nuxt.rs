//! Nuxt, and the plugins that bring its conventions to plain Vue.

use super::{App, FileRole, ROOT_LAYOUT, STARTUP, page_path, without_extension, without_groups};
use crate::extract::facts::Method;
use crate::repo_path::file_name;
use crate::repo_path::{extension, stem};

pub fn read(app: &mut App) -> bool {
    if !(app.has("nuxt.config") || app.package.dependencies.contains("nuxt")) {
        return false;
    }
    app.found.auto_importing.push(app.id);
    for root in ["", "app/", "src/"] {
        pages(app, &format!("{root}pages"));
        app.shell(&[&format!("{root}app"), &format!("{root}error")], ROOT_LAYOUT);
        for (file, relative) in app.code(&format!("{root}layouts")) {
            match page_path(relative) {
                "default" => app.found.shell.push((file, ROOT_LAYOUT)),
                name => app.found.named.push((name.replace('/', "-"), file)),
            }
        }
        for (file, relative) in app.code(&format!("{root}middleware")) {
            if relative.contains(".global.") {
                app.guard(file)
            } else {
                app.found.named.push((stem(relative).to_owned(), file))
            }
        }
        for folder in ["modules", "plugins", "server/plugins", "server/middleware"] {
            let files = app.code(&format!("{root}{folder}"));
            app.found.shell.extend(files.into_iter().map(|(file, _)| (file, STARTUP)));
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

/// A tag that nothing imports may be any component of that name, however it was registered.
pub fn read_vue(app: &mut App) -> bool {
    let mut components = app.code("");
    components.retain(|(_, relative)| extension(relative) == "vue" && !relative.contains('['));
    for &(file, relative) in &components {
        let path = page_path(relative).split('.').next().unwrap_or("");
        let folders: Vec<_> =
            path.rsplit_once("components/").map_or(file_name(path), |(_, inside)| inside).split('/').collect();
        // Nuxt prefixes the name with its folders, leaving out those that it starts with already.
        for kept in 0..folders.len() {
            let name = [&folders[..kept], &folders[folders.len() - 1..]].concat().concat();
            app.found.components.extend([(format!("Lazy{name}"), file), (name, file)]);
        }
    }
    if app.uses("unplugin-auto-import") {
        app.found.auto_importing.push(app.id);
    }
    if app.uses("unplugin-vue-router") || app.uses("vite-plugin-pages") {
        pages(app, "src/pages");
    }
    !components.is_empty()
}

fn pages(app: &mut App, root: &str) {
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
