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

use base::repo_path::below;
use facts::{App, CallRole, DEFAULT, FileId, Framework, Inert};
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

/// Any other export beside the default is a story.
const ROUTE_EXPORTS: &str = "Route loader action clientLoader clientAction middleware clientMiddleware meta links \
    headers handle shouldRevalidate ErrorBoundary CatchBoundary HydrateFallback";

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
    let is_a_routes = |name: &str| name == DEFAULT || ROUTE_EXPORTS.split(' ').any(|known| known == name);
    let is_a_route = |&file: &FileId| {
        let (nature, exports) = (project.nature(file), || &project.outline(file).exports);
        nature.inert == Some(Inert::Story)
            && nature.is_script()
            && project.package_of(file) == app.id
            && !exports().is_empty()
            && exports().iter().all(|(name, _)| is_a_routes(name))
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

fn without_extension(path: &str) -> &str {
    path.rsplit_once('.').map_or(path, |(bare, _)| bare)
}

/// A folder path without its `(groups)`.
fn without_groups(path: &str) -> String {
    path.split('/').filter(|part| !(part.starts_with('(') && part.ends_with(')'))).collect::<Vec<_>>().join("/")
}
