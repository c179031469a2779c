//! The paths that a bundler's config holds for some other purpose than to build them into every page.

use base::library::Library;
use base::repo_path::{file_name, parent};
use facts::packages::words;
use facts::tasks::Aside;
use facts::{FileId, Project};

use crate::aliases::rows;
use crate::eval::{Interpreter, Value};

/// Settings that change what is tested, measured or cached, and no output.
const IDLE_SETTINGS: &[&str] = &["test", "optimizeDeps", "warmup", "watch", "watchOptions"];
const UNIT_TEST_SETUP: &[&str] = &["setupFiles", "globalSetup"];
const ENTRIES: &[&str] = &["entry", "input"];
/// A library that is built so, or into such a folder, may be loaded by a page as a file.
const SERVED_BUILDS: &[&str] = &["umd", "iife", "public", "static"];
/// Where one of these builds the app, Vite's config may be there for Vitest alone.
const OTHER_BUILDERS: &[&str] = &["next", "react-scripts"];
const MAX_DEPTH: usize = 6;

pub fn read(project: &Project, library: &dyn Library, config: FileId) -> Vec<(String, Aside)> {
    if !crate::names::is_bundlers_config(&config) {
        return Vec::new();
    }
    let mut interpreter = Interpreter::for_bundler(project, library, config);
    let settings = interpreter.default_export(config);
    interpreter.escape(&settings);
    let mut values = Vec::new();
    for key in IDLE_SETTINGS {
        let groups = interpreter.settings(key).into_iter().filter(|value| matches!(value, Value::Object(_)));
        values.extend(groups.map(|value| (value, Aside::Listed)));
    }
    for group in interpreter.settings("test") {
        values.extend(UNIT_TEST_SETUP.iter().map(|key| (interpreter.get(&group, key), Aside::UnitTestSetup)));
    }
    for table in interpreter.settings("alias") {
        // An alias for a dependency also applies inside other dependencies.
        let is_own = |name: &str| !project.is_dependency(name) || project.package_named(name).is_some();
        let own = rows(&mut interpreter, &table).into_iter().filter(|(name, _)| is_own(name.trim_end_matches('$')));
        values.extend(own.map(|(_, target)| (target, Aside::AliasTarget)));
    }
    if !may_be_served(project, config) {
        values
            .extend(ENTRIES.iter().flat_map(|key| interpreter.settings(key)).map(|entry| (entry, Aside::LibraryEntry)));
    }
    let mut found = Vec::new();
    for (value, aside) in values {
        let texts = Value::any(leaves(&mut interpreter, &value, 0));
        found.extend(interpreter.paths(&texts, parent(&config)).into_iter().flatten().map(|path| (path, aside)));
    }
    if !interpreter.settings("test").is_empty() && is_for_vitest_alone(project, config) {
        found.push((config.to_string(), Aside::UnitTestSetup));
    }
    found
}

fn leaves(interpreter: &mut Interpreter, value: &Value, depth: usize) -> Vec<Value> {
    let mut found: Vec<_> = value.texts().iter().map(|text| Value::text(text)).collect();
    if depth < MAX_DEPTH {
        let parts = interpreter.entries(value).into_iter().map(|(_, part)| part).chain(interpreter.items(value));
        found.extend(leaves(interpreter, &Value::any(parts.collect()), depth + 1));
    }
    found
}

fn may_be_served(project: &Project, config: FileId) -> bool {
    let marks = project.facts(config).decls.iter().flat_map(|decl| &decl.marks).map(|mark| &*mark.value);
    let scripts = project.package(project.package_of(config)).scripts.values().map(String::as_str);
    let mut parts = marks.chain(scripts).flat_map(|text| text.split(|letter: char| !letter.is_alphanumeric()));
    parts.any(|part| SERVED_BUILDS.contains(&part))
}

fn is_for_vitest_alone(project: &Project, config: FileId) -> bool {
    let package = project.package(project.package_of(config));
    let starts_vite = |word: &str| word.starts_with("vi") && word != "vitest";
    let names_another = |command: &str| command.contains(".config.") && !command.contains(file_name(&config));
    let mut commands = package.scripts.values().flat_map(|script| script.split(['&', '|', ';']));
    file_name(&config).starts_with("vite.")
        && OTHER_BUILDERS.iter().any(|builder| package.dependencies.contains(*builder))
        && !commands.any(|command| words(command).any(starts_vite) && !names_another(command))
}
