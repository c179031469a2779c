//! Vue, and the plugins that bring Nuxt's conventions to it.

use base::repo_path::{extension, file_name};
use facts::{App, CallRole, Framework, Purview};

use super::nuxt::{auto_import, pages};
use super::page_path;

pub struct Vue;

impl Framework for Vue {
    fn name(&self) -> &'static str {
        "vue"
    }

    /// A tag that nothing imports may be any component of that name, however it was registered.
    fn apply(&self, app: &mut App) -> bool {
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
            auto_import(app);
        }
        if app.uses("unplugin-vue-router") || app.uses("vite-plugin-pages") {
            pages(app, "src/pages");
        }
        !components.is_empty()
    }

    fn purview(&self) -> Purview {
        Purview::Components
    }

    fn calls(&self) -> &'static [(CallRole, &'static [&'static str])] {
        &[(CallRole::StartsApp, &["createApp"]), (CallRole::MakesRouter, &["createRouter", "VueRouter"])]
    }
}
