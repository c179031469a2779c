//! Playwright's config: test folders, patterns, projects and what depends on what.

use std::collections::{BTreeMap, BTreeSet};

use base::glob::Matcher;
use base::pattern::has_hole;
use base::repo_path::{file_name, stem};
use facts::nature::{is_in_test_folder, is_test_named};
use facts::{FileId, PlannedSpec, Use};

use super::{Reader, gherkin};
use crate::eval::{ROOT, Value};

const DEFAULT_MATCH: &str = "**/*.@(spec|test).?(c|m)[jt]s?(x)";
/// Where a pattern is computed, these names may be specs too.
const WIDE_MATCH: &str = "**/*[.-]@(spec|test|e2e|pw).?(c|m)[jt]s?(x)";

struct TestProject {
    name: String,
    files: Vec<FileId>,
    dependencies: Vec<String>,
    has_computed_dependencies: bool,
    teardown: Vec<String>,
}

pub fn read(reader: &mut Reader, config: &Value) {
    let listed = reader.setting(&[config], "projects");
    let mut entries = reader.interpreter.items(&listed);
    if entries.is_empty() || listed.options().iter().any(|option| !option.is_known()) {
        entries.push(Value::Undefined);
    }
    let projects: Vec<_> = entries.iter().map(|entry| test_project(reader, entry, config)).collect();
    plan_specs(reader, &projects);
    for key in ["globalSetup", "globalTeardown"] {
        let named = reader.setting(&[config], key);
        let files = reader.files(&named);
        reader.plan.setup.global_files.extend(files);
    }
    read_reporters(reader, config);
    for holder in [config].into_iter().chain(&entries) {
        read_servers(reader, holder);
    }
}

/// A reporter of the team's own runs with every spec. Any other is named as a package is.
fn read_reporters(reader: &mut Reader, config: &Value) {
    let listed = reader.setting(&[config], "reporter");
    let entries = reader.interpreter.items(&listed);
    let names: Vec<_> = entries.iter().flat_map(|entry| reader.interpreter.items(entry)).chain([listed]).collect();
    for name in names.iter().flat_map(Value::options) {
        if name.texts().iter().any(|text| text.starts_with('.') || text.starts_with(ROOT)) {
            let files = reader.files(name);
            reader.plan.setup.global_files.extend(files);
        }
    }
}

fn read_servers(reader: &mut Reader, holder: &Value) {
    let servers = reader.interpreter.get(holder, "webServer");
    for server in reader.interpreter.items(&servers).iter().chain(servers.options()) {
        let cwd = reader.interpreter.get(server, "cwd");
        let folder = reader.interpreter.paths(&cwd, &reader.suite.folder).into_iter().flatten().next();
        let folder = folder.unwrap_or_else(|| reader.suite.folder.clone());
        if matches!(server, Value::Object(_)) {
            let commands = reader.interpreter.get(server, "command").spellings();
            reader.plan.setup.servers.extend(commands.into_iter().map(|command| (command, folder.clone())));
        }
    }
}

fn test_project(reader: &mut Reader, entry: &Value, config: &Value) -> TestProject {
    for holder in [entry, config] {
        let options = reader.interpreter.get(holder, "use");
        reader.plan.setup.test_id_attributes.extend(reader.interpreter.get(&options, "testIdAttribute").texts());
        reader.plan.setup.base_urls.extend(reader.interpreter.get(&options, "baseURL").texts());
        for (name, value) in reader.interpreter.entries(&options) {
            reader.plan.setup.options.extend(value.spellings().into_iter().map(|text| (name.clone(), text)));
        }
    }
    let mut names = |key| {
        let value = reader.interpreter.get(entry, key);
        reader.interpreter.items(&value).iter().chain([&value]).flat_map(Value::texts).collect::<Vec<_>>()
    };
    let (name, dependencies, teardown) =
        (names("name").pop().unwrap_or_default(), names("dependencies"), names("teardown"));
    let mut written = reader.interpreter.entries(entry).into_iter().filter(|(key, _)| &**key == "dependencies");
    let has_computed_dependencies = written.any(|(_, list)| {
        let items = reader.interpreter.items(&list);
        items.iter().chain(list.options()).any(|item| !item.is_known() && *item != Value::Undefined)
    });
    TestProject { name, files: test_files(reader, &[entry, config]), dependencies, has_computed_dependencies, teardown }
}

fn test_files(reader: &mut Reader, holders: &[&Value]) -> Vec<FileId> {
    let test_dir = reader.setting(holders, "testDir");
    let (generated, written): (Vec<_>, Vec<_>) =
        test_dir.options().iter().cloned().partition(|option| matches!(option, Value::Object(_)));
    // Its `testMatch` is for the generated files, and is left to the runner.
    let mut files: Vec<_> = generated.iter().flat_map(|options| gherkin::bdd_features(reader, options)).collect();
    if written.is_empty() {
        return files;
    }
    let test_dir = Value::any(written);
    let mut folders = reader.interpreter.paths(&test_dir, &reader.suite.folder);
    let is_computed = folders.contains(&None);
    if is_computed {
        reader.warn_computed("testDir");
    }
    if is_computed || test_dir.may_be_undefined() {
        folders.push(Some(reader.suite.folder.clone()));
    }
    let test_match = reader.setting(holders, "testMatch");
    let (mut wanted, is_open) = matchers(reader, &test_match);
    let fallback = if is_open { Some(WIDE_MATCH) } else { test_match.may_be_undefined().then_some(DEFAULT_MATCH) };
    wanted.extend(fallback.and_then(|glob| Matcher::glob(glob, true)));
    // Only what is ignored in every case is left out.
    let test_ignore = reader.setting(holders, "testIgnore");
    let ignored: Vec<_> = test_ignore.options().iter().map(|option| exclusions(reader, option)).collect();

    let project = reader.project;
    let is_selected = |file: &FileId| {
        let absolute = format!("/{file}");
        let is_matched = |matchers: &Vec<Matcher>| matchers.iter().any(|matcher| matcher.matches(&absolute));
        project.nature(*file).is_script() && is_matched(&wanted) && !ignored.iter().all(is_matched)
    };
    // A folder that nobody chose for these tests holds other kinds too.
    let is_unchosen = |folder: &str| folder == reader.suite.folder && (is_computed || test_dir.may_be_undefined());
    for folder in folders.iter().flatten() {
        let candidates =
            project.under(folder).iter().copied().filter(is_selected).filter(|&file| !reader.is_another_runners(file));
        files.extend(candidates.filter(|&file| !is_unchosen(folder) || uses_playwright(reader, file)));
    }
    files.retain(|&file| reader.suite.config.is_some() || project.package_of(file).folder() == reader.suite.folder);
    files.sort_unstable();
    files.dedup();
    files
}

/// Under a config, also true of a file that shows no sign of being a unit test.
fn uses_playwright(reader: &Reader, file: FileId) -> bool {
    let (project, facts) = (reader.project, reader.project.facts(file));
    let mut names = facts.decls.iter().flat_map(|decl| &decl.uses).filter_map(Use::root);
    let imports_the_app = project.imported_files(file).any(|target| !is_in_test_folder(&target));
    let may_be_unit_test = imports_the_app || names.any(|name| matches!(name, "describe" | "it" | "jest" | "vi"));
    let imports_it = |file: FileId| project.profile(file).traits.drives_browser;
    reader.suite.config.is_some() && !may_be_unit_test || project.import_closure([file]).any(imports_it)
}

/// The patterns of `testMatch` that are known, and whether there are others.
fn matchers(reader: &mut Reader, value: &Value) -> (Vec<Matcher>, bool) {
    let patterns = patterns(reader, value);
    let known: Vec<_> = patterns.iter().filter_map(compile).collect();
    let is_open = known.len() < patterns.len();
    if is_open {
        reader.warn_computed("testMatch");
    }
    (known, is_open)
}

/// The patterns of `testIgnore` that apply in every run.
fn exclusions(reader: &mut Reader, value: &Value) -> Vec<Matcher> {
    let mut patterns = patterns(reader, value);
    if patterns.iter().any(|pattern| compile(pattern).is_none()) {
        reader.warn_computed("testIgnore");
    }
    // Playwright puts `**/` before a glob, after which `./` matches nothing.
    let is_void = |pattern: &Value| pattern.texts().iter().any(|glob| glob.starts_with("./"));
    patterns.retain(|pattern| !reader.interpreter.is_conditional(pattern) && !is_void(pattern));
    patterns.iter().filter_map(compile).collect()
}

fn patterns(reader: &Reader, value: &Value) -> Vec<Value> {
    let all = reader.interpreter.items(value).into_iter().chain(value.options().iter().cloned());
    all.filter(|option| !matches!(option, Value::List(_) | Value::Undefined | Value::Bool(_))).collect()
}

/// None where it is computed.
fn compile(pattern: &Value) -> Option<Matcher> {
    match pattern {
        Value::Regex(source, flags) if !has_hole(source) && !has_hole(flags) => Matcher::regex(source, flags),
        Value::Text(glob, _) if !has_hole(glob) => {
            let glob = glob.trim_start_matches(ROOT).trim_start_matches("./").trim_start_matches('/');
            Matcher::glob(&format!("**/{glob}"), true)
        }
        _ => None,
    }
}

fn plan_specs(reader: &mut Reader, projects: &[TestProject]) {
    let is_needed = |project: &TestProject| projects.iter().any(|other| other.dependencies.contains(&project.name));
    let is_teardown = |project: &TestProject| projects.iter().any(|other| other.teardown.contains(&project.name));
    let last_projects = projects.iter().filter(|project| !is_needed(project) && !is_teardown(project));
    let last_files: BTreeSet<_> = last_projects.flat_map(|project| &project.files).copied().collect();
    let spec_endings: BTreeSet<_> = last_files.iter().filter_map(|file| ending(file.path())).collect();
    // Projects also depend on each other just for order, and then their files are specs like any other.
    let is_like_a_spec = |file: FileId| {
        is_test_named(&file)
            || gherkin::is_feature(&file)
            || last_files.contains(&file)
            || ending(file.path()).is_some_and(|ending| spec_endings.contains(ending))
    };
    let mut specs = BTreeMap::new();
    for project in projects {
        let after = preceding_files(project, projects);
        let sets_up = ["setup", "teardown"].iter().any(|word| project.name.to_lowercase().contains(word));
        for &file in &project.files {
            let is_named_setup =
                [".setup.", ".teardown."].iter().any(|word| file_name(&file).contains(word)) && !is_test_named(&file);
            if is_teardown(project) || is_named_setup || is_needed(project) && (sets_up || !is_like_a_spec(file)) {
                reader.plan.setup_files.push(file);
                continue;
            }
            let spec =
                specs.entry(file).or_insert_with(|| PlannedSpec { file, projects: Vec::new(), after: Vec::new() });
            spec.projects.extend((!project.name.is_empty() && !has_hole(&project.name)).then(|| project.name.clone()));
            spec.after.extend(&after);
        }
    }
    reader.plan.setup_files.sort_unstable();
    reader.plan.setup_files.dedup();
    specs.retain(|file, _| !reader.plan.setup_files.contains(file));
    reader.plan.specs = specs.into_values().collect();
}

/// `e2e` for `cart.e2e.ts`.
fn ending(path: &str) -> Option<&str> {
    stem(path).rsplit_once('.').map(|(_, ending)| ending)
}

fn preceding_files(project: &TestProject, all: &[TestProject]) -> Vec<FileId> {
    let mut names: Vec<_> = project.dependencies.iter().chain(&project.teardown).collect();
    let (mut files, mut next) = (Vec::new(), 0);
    while let Some(&name) = names.get(next) {
        for needed in all.iter().filter(|other| &other.name == name) {
            files.extend(&needed.files);
            let further: Vec<_> =
                needed.dependencies.iter().chain(&needed.teardown).filter(|name| !names.contains(name)).collect();
            names.extend(further);
        }
        next += 1;
    }
    // A setup is no larger than what it prepares, and a project with the same files is another browser's.
    let may_precede = |other: &&TestProject| other.files.len() <= project.files.len() && other.files != project.files;
    let preceding = all.iter().filter(|other| project.has_computed_dependencies && may_precede(other));
    files.extend(preceding.flat_map(|other| &other.files));
    files
}
