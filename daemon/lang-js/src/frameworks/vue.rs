//! Vue, and the plugins that bring Nuxt's conventions to it.

use std::collections::BTreeSet;

use base::repo_path::{extension, file_name};
use facts::{App, CallRole, DEFAULT, FileId, Framework, Purview, ShellPart};

use super::nuxt::{Naming, auto_import, pages};
use super::{page_path, without_groups};

pub struct Vue;

impl Framework for Vue {
    fn name(&self) -> &'static str {
        "vue"
    }

    /// A tag that nothing imports may be any component of that name, however it was registered.
    fn apply(&self, app: &mut App) -> bool {
        let (project, (prefixes, is_configured)) = (app.project, configured_prefixes(app));
        let is_nuxt = app.has("nuxt.config");
        let is_nuxts = |file: FileId, relative: &str| {
            is_nuxt && relative.contains("components/") && project.outline(file).export(DEFAULT).is_some()
        };
        let mut components = app.code("");
        components.retain(|&(file, relative)| {
            (extension(relative) == "vue" || is_nuxts(file, relative)) && !relative.contains('[')
        });
        for &(file, relative) in &components {
            for name in names(relative, is_configured) {
                let prefixed =
                    prefixes.iter().flat_map(|prefix| [format!("{prefix}{name}"), format!("Lazy{prefix}{name}")]);
                app.found.components.extend(prefixed.map(|name| (name, file)));
                // A global one may be picked by a string, as in `icon: 'IconCup'`. One word alone is mostly a label.
                let is_compound = name.chars().filter(|letter| letter.is_uppercase()).count() > 1;
                app.found.named.extend((is_compound && is_nuxts(file, relative)).then_some((name, file)));
            }
        }
        if app.uses("unplugin-auto-import") {
            auto_import(app);
        }
        // Quasar makes the entry point, from these.
        if app.has("quasar.config") || app.has("quasar.conf") {
            app.shell(&["src/App", "src/router/index", "src/stores/index", "src/store/index"], ShellPart::MainScript);
            let started = app.code("src/boot");
            app.found.shell.extend(started.into_iter().map(|(file, _)| (file, ShellPart::Startup)));
        }
        file_routes(app);
        !components.is_empty()
    }

    fn purview(&self) -> Purview {
        Purview::Components
    }

    fn calls(&self) -> &'static [(CallRole, &'static [&'static str])] {
        &[(CallRole::StartsApp, &["createApp"]), (CallRole::MakesRouter, &["createRouter", "VueRouter"])]
    }
}

/// The pages of Vue Router's own plugin and of its forerunners, in the folders that the config names.
fn file_routes(app: &mut App) {
    let configs = Vec::from_iter(app.named("vite.config").into_iter().map(|config| app.project.facts(config)));
    let has_plugin = configs.iter().any(|config| config.imports(|source| source == "vue-router/vite"));
    if !(has_plugin || app.uses("unplugin-vue-router") || app.uses("vite-plugin-pages")) {
        return;
    }
    let folders = |name: &str| {
        let strings = configs.iter().flat_map(|config| &config.decls).flat_map(|decl| &decl.marks);
        let named = strings.map(|mark| mark.value.trim_start_matches("./")).filter(|path| file_name(path) == name);
        BTreeSet::from_iter(named.map(str::to_owned).chain([format!("src/{name}")]))
    };
    // Of several folders, the others most often have a prefix of their own.
    let mut filled = folders("pages");
    filled.retain(|folder| !app.code(folder).is_empty());
    let only = filled.first().filter(|_| filled.len() == 1);
    let naming = if app.uses("vite-plugin-pages") { Naming::Nuxt } else { Naming::VueRouter };
    pages(app, only.map_or("src/pages", String::as_str), naming);
    // Another plugin puts these around the pages, and nothing imports them.
    if app.package.dependencies.iter().any(|name| name.contains("vue-layouts") || name.contains("vue-meta-layouts")) {
        let layouts = Vec::from_iter(folders("layouts").iter().flat_map(|folder| app.code(folder)));
        app.found.shell.extend(layouts.into_iter().map(|(file, _)| (file, ShellPart::RootLayout)));
    }
}

/// Nuxt prefixes a name with its folders, leaving out those that it starts with already. Where it `is_configured`, they
/// may begin at any depth.
fn names(relative: &str, is_configured: bool) -> Vec<String> {
    let path = without_groups(page_path(relative).split('.').next().unwrap_or(""));
    let outside = if is_configured { &*path } else { file_name(&path) };
    let parts: Vec<_> = path.rsplit_once("components/").map_or(outside, |(_, inside)| inside).split('/').collect();
    let (folders, own) = parts.split_at(parts.len() - 1);
    let firsts = 0..=if is_configured { folders.len() } else { 0 };
    let kept = firsts.flat_map(|first| (first..=folders.len()).map(move |end| &folders[first..end]));
    let mut names: Vec<_> = kept.map(|kept| [kept, own].concat().concat()).collect();
    names.sort();
    names.dedup();
    names
}

/// None, and each word in Nuxt's config that may be a prefix. Also whether it may set a prefix or a folder at all.
fn configured_prefixes(app: &App) -> (BTreeSet<String>, bool) {
    let decls = app.named("nuxt.config").into_iter().flat_map(|config| &app.project.facts(config).decls);
    let strings: Vec<_> = decls.flat_map(|decl| &decl.marks).map(|mark| &*mark.value).collect();
    let is_a_word = |text: &&str| text.starts_with(char::is_uppercase) && text.chars().all(char::is_alphabetic);
    let is_configured = strings.iter().any(|text| is_a_word(text) || text.starts_with("~/") || text.starts_with("@/"));
    (strings.into_iter().filter(is_a_word).chain([""]).map(str::to_owned).collect(), is_configured)
}
