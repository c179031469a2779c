//! Web frameworks. Each is one module and one row: conventions that are applied to each package, and calls that
//! extraction knows by name.

mod angular;
mod astro;
mod express;
mod html;
mod nest;
mod next;
mod nuxt;
mod react;
mod remix;
mod sveltekit;
mod tanstack;
mod trpc;
mod vue;

use std::sync::LazyLock;

use base::repo_path::{below, without_extension};
use facts::{App, CallRole, DEFAULT, DeclId, FileId, Framework, Inert, Name};
use rustc_hash::FxHashMap;

pub const ALL: &[&dyn Framework] = &[
    &next::Next,
    &remix::Remix,
    &tanstack::TanStack,
    &sveltekit::SvelteKit,
    &nuxt::Nuxt,
    &vue::Vue,
    &astro::Astro,
    &angular::Angular,
    &react::React,
    &express::Express,
    &nest::Nest,
    &trpc::Trpc,
    // Last, since an index.html means less where another framework is at work.
    &html::Html,
];

/// Exports that make a route without a default one.
const ROUTE_EXPORTS: &[&str] = &["Route", "loader", "action", "clientLoader", "clientAction"];

/// Whether some framework gives a name this role.
pub fn plays(role: CallRole, name: &str) -> bool {
    static ROLES: LazyLock<FxHashMap<&str, Vec<CallRole>>> = LazyLock::new(|| {
        let mut roles: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for (role, names) in ALL.iter().flat_map(|framework| framework.calls()) {
            names.iter().for_each(|name| roles.entry(*name).or_default().push(*role));
        }
        roles
    });
    ROLES.get(name).is_some_and(|roles| roles.contains(&role))
}

/// [`App::code`], and the routes that are only named like stories: the dots of `users.stories.tsx` may be slashes.
fn code_of_flat_routes(app: &App, folder: &str) -> Vec<(FileId, &'static str)> {
    let (project, path) = (app.project, app.id.path(folder));
    let path = path.trim_end_matches('/');
    // A story's default export is an object.
    let is_a_routes = |file: FileId, (name, decl): &(Name, DeclId)| match &**name {
        DEFAULT => project.facts(file).decls[*decl].keys.is_empty() && !project.profile(file).traits.is_story,
        name => ROUTE_EXPORTS.contains(&name),
    };
    let is_a_route = |&file: &FileId| {
        let nature = project.nature(file);
        nature.inert == Some(Inert::Story)
            && nature.is_script()
            && project.package_of(file) == app.id
            && project.outline(file).exports.iter().any(|export| is_a_routes(file, export))
    };
    let misnamed = project.under(path).iter().copied().filter(is_a_route);
    app.code(folder).into_iter().chain(misnamed.filter_map(|file| Some((file, below(path, file.path())?)))).collect()
}

/// A path without its extension, and without a last `index`.
fn page_path(relative: &str) -> &str {
    without_index(without_extension(relative))
}

fn without_index(bare: &str) -> &str {
    if bare == "index" { "" } else { bare.strip_suffix("/index").unwrap_or(bare) }
}

/// A folder path without its `(groups)`.
fn without_groups(path: &str) -> String {
    path.split('/').filter(|part| !(part.starts_with('(') && part.ends_with(')'))).collect::<Vec<_>>().join("/")
}
