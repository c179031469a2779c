//! Code that is provably unused: nothing imports it, no convention may load it, and no doubt could mean it.

use base::repo_path::{ancestors, below, extension, file_name, parent, stem};
use facts::nature::is_in;
use facts::program::Unnamed;
use facts::{DEFAULT, FileId, Form, Inert, Kind, MODULE, Node, Role, Use};
use model::Model;
use model::graph::{Mention, Objection, Standing};

use super::doubts;
use super::hidden_users::{has_an_unknown_loader, is_mentioned, is_named_in_a_path, is_scanned, may_stand_in};
use crate::policy::{ENTRY_FOLDERS, HOOK_NAMES, LOADED_FOLDERS, PLATFORM_FOLDERS, SETTINGS_FOLDER};

/// Whether a file that nothing known uses can be taken for unused. Those that import it are asked in their turn.
pub fn is_dead_file(model: &Model, file: FileId) -> bool {
    let Model { project, graph, .. } = model;
    let (facts, package) = (project.facts(file), project.package_of(file));
    if facts.problem.is_some() || project.profile(file).has_entries || facts.traits.is_entry_point {
        return false;
    }
    match project.nature(file).form {
        Some(Form::Script | Form::Component) => {}
        Some(Form::Program) => return is_only_tested(model, file),
        _ => return false,
    }
    let is_driven = || model.suites.setups.keys().any(|suite| model.scope.binding(suite).apps.contains(&package));
    // The site that a suite drives finds its stories, its theme and what its Markdown imports by itself.
    if graph.objection(file) == Some(Objection::Published) || graph.is_a_manual(project, package) && is_driven() {
        return false;
    }
    // A tool may find its config in a way that is not seen.
    let is_imported = project.imported_by(file).iter().any(|&importer| !is_for_unit_tests(model, importer));
    if project.nature(file).is(Kind::TOOL_CONFIG) && !is_imported {
        return false;
    }
    // Which test code a suite loads is known exactly, as long as it all parses.
    let is_broken = |&read: &FileId| project.facts(read).problem.is_some();
    let has_unread_code =
        || model.reach.lost().iter().any(|&lost| model.suites.traces[lost].read.iter().any(is_broken));
    if project.nature(file).is(Kind::IN_TEST_FOLDER) && !facts.exports.is_empty() && !has_unread_code() {
        let serves = facts.exports.iter().any(|(name, _)| HOOK_NAMES.contains(&&**name));
        if !serves && project.imported_by(file).iter().all(|&other| project.nature(other).is(Kind::IN_TEST_FOLDER)) {
            return true;
        }
    }
    let inside = below(package.folder(), file.path()).unwrap_or("");
    let is_script = facts.exports.is_empty() && project.stars(file).next().is_none()
        || project.nature(file).is_script() && facts.decls[MODULE].uses.iter().any(|used| matches!(used, Use::Name(_)));
    if is_script && graph.edges.using_files(file).all(|user| user == file || is_for_unit_tests(model, user))
        || facts.traits.has_a_tagged_class
        || is_in(&file, PLATFORM_FOLDERS)
        || !is_imported && is_defined_apart(model, file)
        || ENTRY_FOLDERS.contains(&parent(inside))
        || below(SETTINGS_FOLDER, inside).is_some()
        || facts.exports.iter().any(|(name, _)| HOOK_NAMES.contains(&&**name))
        || doubts::holders_in(model, package).next().is_some()
        || is_named_in_a_path(model, file)
        || may_stand_in(model, file)
        || has_an_unknown_loader(model, package)
    {
        return false;
    }
    // Whatever loads files by their place takes a whole folder, and mostly each file's default export.
    let has_used_files = |folder: &str| has_used_files(model, folder);
    let is_among_imported = || {
        let has_own_folder = ["index", file_name(parent(&file))].contains(&stem(&file));
        let folder = if has_own_folder { parent(parent(&file)) } else { parent(&file) };
        has_used_files(folder)
    };
    // A library is handed folders of entities, handlers or templates. It compiles no Vue or Svelte file, and takes a
    // template by its default export.
    let is_component = project.nature(file).form == Some(Form::Component)
        || facts.export(DEFAULT).is_none() && project.outline(file).numbered().any(|(_, heading)| heading.has_markup);
    let folders = parent(inside).split('/').filter(|folder| !ENTRY_FOLDERS.contains(folder));
    let may_be_handed = || is_mentioned(model, file, Mention::Folder, folders) || is_scanned(model, file);
    if !(is_component && is_among_imported()) && may_be_handed() {
        return false;
    }
    let is_in_loaded_folder = parent(inside).split('/').any(|folder| LOADED_FOLDERS.contains(&folder));
    match (facts.export(DEFAULT).is_some(), is_in_loaded_folder) {
        (false, false) => has_used_files(package.folder()),
        (true, true) => is_among_imported() && has_known_screens(model, file),
        _ => is_among_imported(),
    }
}

fn is_for_unit_tests(model: &Model, file: FileId) -> bool {
    matches!(model.graph.standing(file), Standing::Inert(Inert::UnitTest | Inert::UnitTestSupport))
}

/// `export const job = task(…)` in a folder from which the app imports nothing is there for some tool to find.
fn is_defined_apart(model: &Model, file: FileId) -> bool {
    let outline = model.project.outline(file);
    outline.exports.iter().any(|&(_, decl)| outline.heading(decl).role == Role::Computed)
        && !has_used_files(model, parent(&file))
}

fn has_used_files(model: &Model, folder: &str) -> bool {
    model.project.under(folder).iter().any(|&file| model.project.is_source(file) && model.graph.is_app_code(file))
}

/// A server's module that acts on nothing when loaded, is handed to no framework, and is there for a unit test to call.
fn is_only_tested(model: &Model, file: FileId) -> bool {
    let Model { project, graph, run, .. } = model;
    let outline = project.outline(file);
    if outline.numbered().count() == 1 && project.nature(file).is(Kind::IN_TEST_FOLDER) {
        return true;
    }
    let is_passive = |node: Node| {
        project.heading(node).role == Role::Plain
            && graph.edges.unnamed(node).all(|unnamed| !matches!(unnamed, Unnamed::Unmapped | Unnamed::Command))
    };
    let is_a_unit_test = |other: FileId| graph.standing(other) == Standing::Inert(Inert::UnitTest);
    let finds_modules = |&other: &FileId| project.profile(other).traits.finds_modules && graph.is_app_code(other);
    project.nodes(file).all(is_passive)
        && !project.profile(file).has_wires
        && outline.exports.iter().all(|(name, _)| !HOOK_NAMES.contains(&&**name))
        && !LOADED_FOLDERS.contains(&file_name(parent(&file)))
        && ancestors(&file).take(2).any(|folder| has_used_files(model, folder))
        && !project.notable_files().iter().any(finds_modules)
        && !run.uses_module(&file)
        && project.importer_closure([file], |_, _| true).any(is_a_unit_test)
}

/// Whether a declaration with no user can be taken for unused, in a file that is itself in use.
pub fn is_dead_declaration(model: &Model, node: Node) -> bool {
    let outline = model.project.outline(node.file);
    let mut exported = outline.exports.iter().filter(|(_, decl)| *decl == node.decl);
    (runs_only_if_named(model, node) || is_a_barrels_component(model, node))
        && !exported.any(|(name, _)| HOOK_NAMES.contains(&&**name))
        && !model.graph.routes.is_route_file(node.file)
}

/// A single-file component that is part of the app only because scripts import it, as a barrel does.
fn is_a_barrels_component(model: &Model, node: Node) -> bool {
    let (project, importers) = (&model.project, model.project.imported_by(node.file));
    project.nature(node.file).form == Some(Form::Component)
        && model.graph.standing(node.file) == Standing::App
        && project.outline(node.file).export(DEFAULT) == Some(node.decl)
        && !importers.is_empty()
        && importers.iter().all(|&importer| project.nature(importer).is_script())
}

/// Whether only unit tests, stories and the like name a declaration that does nothing by itself.
pub fn has_only_idle_users(model: &Model, node: Node) -> bool {
    let Model { project, graph, .. } = model;
    let mut users = graph.edges.users(project, node).peekable();
    let is_passive = || match project.nature(node.file).form {
        Some(Form::Program) => node.decl != MODULE && project.heading(node).role == Role::Plain,
        _ => is_dead_declaration(model, node),
    };
    users.peek().is_some() && users.all(|user| matches!(graph.standing(user.file), Standing::Inert(_))) && is_passive()
}

/// A page's component or loader, which the framework calls for that route and for no importer of the file.
pub fn is_only_its_routes(model: &Model, node: Node) -> bool {
    runs_only_if_named(model, node) && model.graph.routes.is_route_file(node.file)
}

fn runs_only_if_named(model: &Model, node: Node) -> bool {
    let (project, outline) = (&model.project, model.project.outline(node.file));
    // The names of a script that exports nothing may be globals.
    node.decl != MODULE
        && model.graph.standing(node.file) == Standing::App
        && project.nature(node.file).is_script()
        && matches!(project.heading(node).role, Role::Plain | Role::Alias)
        && !outline.exports.is_empty()
        && !outline.is_partial
}

/// A class whose decorator may hand it to code that never names it.
pub fn may_be_registered(model: &Model, node: Node) -> bool {
    let project = &model.project;
    project.profile(node.file).traits.has_a_tagged_class
        && project.heading(node).role == Role::Computed
        && model.graph.standing(node.file) == Standing::App
        && !model.scope.is_sibling(project.package_of(node.file))
}

/// `const stop = watch(…)`, which nothing reads and nothing can import.
pub fn is_there_for_its_effect(model: &Model, node: Node) -> bool {
    let outline = model.project.outline(node.file);
    outline.heading(node.decl).role == Role::Computed && outline.exports.iter().all(|&(_, decl)| decl != node.decl)
}

/// Whether it is known which files of the folders around it are screens: a route table imports them, or they are
/// SvelteKit's, which loads no component but those with a `+`.
fn has_known_screens(model: &Model, file: FileId) -> bool {
    let package = model.project.package_of(file);
    let is_of_screens = parent(&file).split('/').any(|folder| matches!(folder, "pages" | "views" | "layouts"));
    let mut screens = model.graph.routes.screens().iter().filter(|screen| screen.package == package);
    screens.any(|screen| {
        let is_marked = |file: FileId| file_name(&file).starts_with('+');
        let is_its_kind = || extension(&screen.file) == extension(&file) && is_marked(screen.file) && !is_marked(file);
        if screen.is_in_table { is_of_screens } else { is_in(&file, &["routes"]) && is_its_kind() }
    })
}
