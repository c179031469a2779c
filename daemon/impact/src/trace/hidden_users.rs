//! The signs that something loads a module without importing it: its path, a glob or a setting.

use base::library::Library;
use base::repo_path::{ancestors, file_name, folder_if_index, join, parent, stem};
use facts::{DEFAULT, DeclId, FileId, Form, Inert, Kind, Name, Node, PackageId, Role};
use model::Model;
use model::graph::{Mention, Standing, last_steps, last_word};
use rustc_hash::FxHashMap;

use super::versions::may_render;
use crate::policy::{self, ENTRY_FOLDERS};

/// Parts of a file's name that say where it runs, and not what it is.
const COMMON_WORDS: &[&str] = &["index", "server", "client"];
/// How the variants start that no browser runs.
const OTHER_VARIANTS: &[&str] = &["native", "ios", "android", "mock", "stub", "test"];

/// Whether a manifest, or a path in code that runs, names the file or its kind (`*.entity.ts`).
pub fn is_named_in_a_path(model: &Model, file: FileId) -> bool {
    let project = &model.project;
    let words = stem(&file).split('.').filter(|word| !COMMON_WORDS.contains(word));
    let tail = format!("{}/{}", file_name(parent(&file)), stem(&file));
    let packages = project.packages_around(&file).into_iter().map(|package| project.package(package));
    let mut commands = packages.flat_map(|package| package.scripts.values().chain(&package.handed_scripts));
    let module = last_steps(folder_if_index(&file));
    is_mentioned(model, file, Mention::File, words)
        || is_mentioned(model, file, Mention::Module, [&*module].into_iter())
        || commands.any(|command| command.contains(&tail))
}

/// Whether something may load a module that the app also imports, for a default export that no code names. Unused named
/// exports are too common to be a sign of that.
pub fn may_be_taken(model: &Model, export: Node) -> bool {
    let (project, file) = (&model.project, export.file);
    is_default(model, export)
        && !project.heading(export).has_markup
        && (is_scanned(model, file) || has_an_unknown_loader(model, project.package_of(file)))
}

fn is_default(model: &Model, export: Node) -> bool {
    model.project.outline(export.file).export(DEFAULT) == Some(export.decl)
}

/// Whether the app hands a library a folder or a glob that holds the file. A whole tree of sources goes only to a
/// compiler or a watcher.
pub fn is_scanned(model: &Model, file: FileId) -> bool {
    let package = model.project.package_of(file);
    let own_name = Some(stem(&file)).filter(|name| !COMMON_WORDS.contains(name));
    let folders = ancestors(&file).take_while(|folder| folder.len() > package.folder().len());
    let folders = folders.filter(|folder| !ENTRY_FOLDERS.contains(&file_name(folder)));
    is_mentioned(model, file, Mention::Handed, folders.flat_map(|folder| [folder, file_name(folder)]).chain(own_name))
        || is_mentioned(model, file, Mention::Suffix, [&*last_word(stem(&file))].into_iter())
}

/// Whether code that runs in the file's package has one of the words in a path.
pub fn is_mentioned<'a>(model: &Model, file: FileId, sense: Mention, mut words: impl Iterator<Item = &'a str>) -> bool {
    let (project, package) = (&model.project, model.project.package_of(file));
    let may_load = |other: FileId| {
        let standing = model.graph.standing(other);
        // A tool may read a config that nothing is seen to.
        let may_be_read = || standing == Standing::Orphan && parent(&other) == package.folder();
        let may_run = match sense {
            Mention::File | Mention::Folder => standing.is_app_code(),
            _ => (standing.is_app_code() || may_be_read()) && !project.nature(other).is(Kind::RUNNER_CONFIG),
        };
        may_run && !project.is_build_config(other) && project.package_of(other) == package
    };
    words.any(|word| model.graph.edges.mentioning(sense, word).into_iter().any(may_load))
}

/// Unused code is the exception. Where much of a package is imported by nothing that runs, its framework finds modules
/// by their names, as Ember and Sails do.
pub fn has_an_unknown_loader(model: &Model, package: PackageId) -> bool {
    let Model { project, graph, .. } = model;
    *project.notes.recall(("has an unknown loader", package), || {
        let is_module = |&file: &FileId| {
            matches!(project.nature(file).form, Some(Form::Script | Form::Component))
                && !project.nature(file).is(Kind::IN_TEST_FOLDER | Kind::CATALOGUE | Kind::TOOL_CONFIG)
                && project.package_of(file) == package
        };
        // No loader takes types, a barrel, or the parts of a kit of components.
        let may_be_loaded = |file: FileId| {
            let is_taken = |&(_, decl): &(Name, DeclId)| {
                let export = Node { file, decl };
                project.heading(export).role != Role::Alias && (is_default(model, export) || !may_render(model, export))
            };
            project.nature(file).is_script() && project.outline(file).exports.iter().any(is_taken)
        };
        let (mut loose, mut used) = (FxHashMap::<_, usize>::default(), 0);
        for file in project.under(package.folder()).iter().copied().filter(is_module) {
            used += usize::from(graph.is_app_code(file));
            if graph.standing(file) == Standing::Orphan && may_be_loaded(file) {
                *loose.entry(parent(file.path())).or_default() += 1;
            }
        }
        // One folder of them is a set of icons, or a generator's output.
        policy::is_too_much_to_be_unused(loose.values().sum::<usize>() - loose.values().max().unwrap_or(&0), used)
    })
}

/// Whether a module that nothing imports names a document, in a package whose framework finds modules by itself.
pub fn is_read_by_loaded_code(model: &Model, document: FileId) -> bool {
    let is_loaded = |reader: FileId| {
        model.graph.standing(reader) == Standing::Orphan
            && has_an_unknown_loader(model, model.project.package_of(reader))
    };
    !model.project.nature(document).is(Kind::NOTICE) && model.graph.edges.using_files(document).any(is_loaded)
}

/// A bundler may take `cart.web.ts` for the `cart.ts` that the app imports.
pub fn may_stand_in(model: &Model, file: FileId) -> bool {
    let project = &model.project;
    let Some((name, _)) =
        stem(&file).rsplit_once('.').filter(|(_, kind)| !OTHER_VARIANTS.iter().any(|other| kind.starts_with(other)))
    else {
        return false;
    };
    let shares_an_export = |other: FileId| {
        project.outline(file).exports.iter().any(|(name, _)| project.outline(other).export(name).is_some())
    };
    let plain = join(parent(&file), name).unwrap_or_default();
    project.with_stem(&plain).any(|other| model.graph.is_app_code(other) && shares_an_export(other))
}

/// The settings, config or untraced code that names an unused module or export, as a handler or a plugin is named.
pub fn named_from_outside(model: &Model, library: &dyn Library, unused: Node) -> Option<FileId> {
    let (project, module) = (&model.project, unused.file);
    if project.nature(module).form == Some(Form::Program) {
        let names = dotted_names(model, module);
        let holds_it = |text: String| names.iter().any(|name| text.contains(name));
        let setup = project.package_of(module).path("setup");
        let mut settings =
            live(model, &[Kind::SETTINGS, Kind::TASKS, Kind::BUILD_CONFIG]).chain(project.with_stem(&setup));
        return settings.find(|&file| project.text(file, library).is_some_and(holds_it));
    }
    let (namers, is_imported) = (
        project.notes.recall("modules named from outside", || namers(model, library)),
        model.graph.is_app_code(module),
    );
    // An alias names the folder of a barrel, and takes nothing from it.
    let folder = (!is_imported).then(|| folder_if_index(&module));
    let takes_it = |(namer, member): &&(FileId, String)| {
        let names_the_export = || project.outline(module).export(member) == Some(unused.decl);
        *namer != module
            && !project.imported_by(module).contains(namer)
            && (!is_imported || is_default(model, unused) || names_the_export())
    };
    let mut found =
        [module.path()].into_iter().chain(folder).filter_map(|path| namers.get(&last_steps(path))).flatten();
    found.find(takes_it).map(|&(namer, _)| namer)
}

/// A module's own, its path before an export, and those under which the package around it hands its exports on.
fn dotted_names(model: &Model, module: FileId) -> Vec<String> {
    let (project, is_a_package) = (&model.project, |file: FileId| stem(&file).starts_with("__"));
    let named = if is_a_package(module) { parent(&module) } else { module.path() };
    let mut names = vec![format!("{}.{}", file_name(parent(named)), stem(named)).trim_start_matches('.').to_owned()];
    names.push(format!("{}/{}:", file_name(parent(&module)), file_name(&module)));
    for package in project.imported_by(module).iter().filter(|&&importer| is_a_package(importer)) {
        for (export, _) in &project.outline(module).exports {
            names.extend(['.', ':'].map(|joint| format!("{}{joint}{export}", file_name(parent(package)))));
        }
    }
    names
}

/// By a module's [`last_steps`], each file that names it, with the word after its last `.` or `#`.
fn namers(model: &Model, library: &dyn Library) -> FxHashMap<String, Vec<(FileId, String)>> {
    let (project, mut namers) = (&model.project, FxHashMap::<_, Vec<_>>::default());
    let kinds = [Kind::SETTINGS, Kind::BUILD_CONFIG, Kind::TOOL_CONFIG, Kind::UNTRACED_CODE];
    // What these say of modules is read where imports are resolved, or where a language is traced.
    let is_read = |file: FileId| {
        let nature = project.nature(file);
        nature.is(Kind::RESOLVER_CONFIG | Kind::MANIFEST) || nature.form == Some(Form::Program)
    };
    for file in live(model, &kinds).filter(|&file| !is_read(file) && model.graph.standing(file) != Standing::Test) {
        let Some(recipe) = project.languages.iter().find_map(|language| language.mentions(&file)) else { continue };
        for path in recipe.of(library, &file, project.blob(file)).iter().filter(|path| !path.contains('*')) {
            let member = path.rsplit(['.', '#']).next().unwrap_or("");
            let path = join(parent(&file), path).unwrap_or_else(|| path.clone());
            namers.entry(last_steps(&path)).or_default().push((file, member.to_owned()));
        }
    }
    namers
}

fn live<'a>(model: &'a Model, kinds: &'a [Kind]) -> impl Iterator<Item = FileId> + 'a {
    kinds.iter().flat_map(|&kind| model.project.of_kind(kind)).copied().filter(|&file| {
        !model.project.nature(file).is(Kind::LOCKFILE | Kind::CATALOGUE)
            && !matches!(model.graph.standing(file), Standing::Inert(kind) if kind != Inert::Tooling)
    })
}
