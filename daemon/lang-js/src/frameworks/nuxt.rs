//! Nuxt.

use std::collections::BTreeSet;

use base::repo_path::{below, extension, file_name, parent, stem, without_extension};
use facts::symbols::ROUTE_NAME;
use facts::{App, DEFAULT, FileId, FileRole, Framework, MarkKind, Method, Name, Node, Purview, ShellPart, spell};
use heck::{ToKebabCase, ToLowerCamelCase};

use super::{page_path, without_groups, without_index};

pub struct Nuxt;

impl Framework for Nuxt {
    fn name(&self) -> &'static str {
        "nuxt"
    }

    fn apply(&self, app: &mut App) -> bool {
        if !(app.has("nuxt.config") || app.package.dependencies.contains("nuxt")) {
            return false;
        }
        for layer in layers(app) {
            let id = app.project.package_at(&format!("{layer}/nuxt.config"));
            if id == app.id {
                let inside = below(id.folder(), &layer).unwrap_or_default();
                conventions(app, &format!("{inside}/"));
                continue;
            }
            // Another package has its own routes and shell, and lends this one its names.
            let mut lender =
                App { project: app.project, id, package: app.project.package(id), found: Default::default() };
            auto_import(&mut lender);
            conventions(&mut lender, "");
            app.found.ambient.append(&mut lender.found.ambient);
            app.found.named.append(&mut lender.found.named);
        }
        auto_import(app);
        conventions(app, "");
        true
    }

    fn purview(&self) -> Purview {
        Purview::App
    }
}

/// The folders of the layers that the app extends, at any depth, and of those in its `layers` folder.
fn layers(app: &App) -> BTreeSet<String> {
    let is_config = |file: &FileId| without_extension(file_name(file)) == "nuxt.config";
    let local = app.project.under(&app.id.path("layers")).iter().copied().filter(is_config);
    let mut pending: Vec<_> = app.named("nuxt.config").into_iter().chain(local).collect();
    let mut folders = BTreeSet::new();
    while let Some(config) = pending.pop() {
        if folders.insert(parent(&config).to_owned()) {
            pending.extend(app.project.imported_files(config).filter(is_config));
        }
    }
    folders.remove(app.id.folder());
    folders
}

/// `layer` is empty, or a folder with its slash.
fn conventions(app: &mut App, layer: &str) {
    for root in ["", "app/", "src/"].map(|root| format!("{layer}{root}")) {
        pages(app, &format!("{root}pages"), Naming::Nuxt);
        app.shell(&[&format!("{root}app"), &format!("{root}error")], ShellPart::RootLayout);
        app.shell(&[&format!("{root}router.options")], ShellPart::RouteTable);
        for (file, relative) in app.code(&format!("{root}layouts")) {
            match page_path(relative) {
                "default" => app.found.shell.push((file, ShellPart::RootLayout)),
                name => app.found.named.extend([(name.replace('/', "-"), file), (name.to_kebab_case(), file)]),
            }
        }
        for (file, relative) in app.code(&format!("{root}middleware")) {
            if relative.contains(".global.") {
                app.found.shell.push((file, ShellPart::Guard))
            } else {
                app.found.named.extend([(stem(relative).to_owned(), file), (page_path(relative).to_kebab_case(), file)])
            }
        }
        for folder in ["modules", "plugins", "server/plugins", "server/middleware"] {
            let part = if folder == "server/middleware" { ShellPart::Guard } else { ShellPart::Startup };
            let files = app.code(&format!("{root}{folder}"));
            app.found.shell.extend(files.into_iter().map(|(file, _)| (file, part)));
        }
        for (folder, prefix) in [("server/api", "api"), ("server/routes", "")] {
            for (file, relative) in app.code(&format!("{root}{folder}")) {
                let bare = without_suffix(without_extension(relative), &["dev", "prod", "prerender"]);
                let method = Method::named(extension(bare));
                let bare = without_suffix(bare, &["get", "post", "put", "patch", "delete", "head", "options"]);
                let role = FileRole::Endpoint(method.unwrap_or(Method::Any));
                app.route(file, role, &without_groups(&format!("{prefix}/{}", without_index(bare))), "server");
            }
        }
    }
}

fn without_suffix<'a>(path: &'a str, suffixes: &[&str]) -> &'a str {
    path.rsplit_once('.').filter(|(_, suffix)| suffixes.contains(suffix)).map_or(path, |(bare, _)| bare)
}

/// Lets the package's code use whatever its scripts export.
pub fn auto_import(app: &mut App) {
    let project = app.project;
    let own = project.under(app.id.folder()).iter().filter(|&&file| project.package_of(file) == app.id);
    for &file in own.filter(|&&file| project.nature(file).is_script()) {
        for (name, decl) in &project.outline(file).exports {
            let name = match stem(&file) {
                _ if &**name != DEFAULT => name.clone(),
                word if word.contains(['-', '_', '.']) => word.to_lower_camel_case().into(),
                word => word.into(),
            };
            app.found.ambient.push((name, Node { file, decl: *decl }));
        }
    }
}

/// Nuxt calls `teas/[id]` `teas-id`, and Vue Router's own file routes call it `/teas/[id]`.
fn default_names(page: &str) -> [Name; 2] {
    let words = without_groups(page).replace("/_", "/").replace(['[', ']', '.'], "");
    let joined = words.trim_matches('/').replace('/', "-");
    [if joined.is_empty() { "index".into() } else { joined.into() }, format!("/{page}").into()]
}

#[derive(Clone, Copy, PartialEq)]
pub enum Naming {
    /// `_id` is a parameter, as `[id]` is.
    Nuxt,
    /// `_parent` is its folder's layout, and a dot is a slash that nests nothing.
    VueRouter,
}

pub fn pages(app: &mut App, root: &str, naming: Naming) {
    let project = app.project;
    for (file, relative) in app.code(root) {
        if !matches!(extension(relative), "vue" | "tsx" | "jsx") && project.outline(file).export(DEFAULT).is_none() {
            continue;
        }
        // `cart.client.vue` is rendered on one side only, and `cart@aside.vue` in a named view.
        let bare = without_suffix(without_extension(relative), &["client", "server"]);
        let bare = match bare.rsplit_once('@') {
            Some((page, view)) if !page.is_empty() && !page.ends_with('/') && !view.contains(['/', '[']) => page,
            _ => bare,
        };
        let (role, nest) = match file_name(bare) {
            "index" => (FileRole::Screen, without_index(bare)),
            "_parent" if naming == Naming::VueRouter => (FileRole::Layout, parent(bare)),
            _ => (FileRole::Parent, bare),
        };
        let path = format!("/{}", without_groups(nest));
        let path = match naming {
            Naming::Nuxt => path.replace("/_", "/:"),
            Naming::VueRouter => Vec::from_iter(path.split("[...").map(|part| part.replace('.', "/"))).join("[..."),
        };
        let given = project.profile(file).marks.iter().filter(|(_, kind, _)| *kind == MarkKind::RouteAlias);
        let (names, aliases): (Vec<_>, Vec<_>) =
            given.flat_map(|(.., alias)| spell(project, file, alias)).partition(|alias| alias.starts_with(ROUTE_NAME));
        let names = names.iter().map(|name| name.trim_start_matches(ROUTE_NAME).into()).chain(default_names(nest));
        app.named_route(file, role, &path, nest, names.collect());
        for alias in aliases {
            let whole = if alias.starts_with('/') { alias } else { format!("{}/{alias}", parent(&path)) };
            app.route(file, FileRole::Screen, &whole, nest);
        }
    }
}
