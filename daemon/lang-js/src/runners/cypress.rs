//! Cypress's config, in its present form and as the cypress.json of version 9 and before.

use std::collections::BTreeSet;

use base::glob::{Matcher, escape};
use base::pattern::has_hole;
use base::repo_path::join;
use facts::{FileId, PlannedSpec, Use};

use super::{Reader, gherkin};
use crate::eval::{ROOT, Value};

const DEFAULT_SPECS: &str = "cypress/e2e/**/*.cy.{js,jsx,ts,tsx}";
/// Where the pattern is computed, these may be specs too.
const WIDE_SPECS: &[&str] =
    &["**/cypress/**/*.{cy,spec,test}.{js,jsx,ts,tsx}", "**/e2e/**/*.{cy,spec}.{js,jsx,ts,tsx}", "**/*.cy.{js,ts}"];

pub fn has_only_components(reader: &mut Reader, config: &Value) -> bool {
    let is_legacy = reader.suite.config.is_some_and(|config| config.ends_with(".json"));
    !is_legacy
        && reader.interpreter.get(config, "component").is_known()
        && reader.interpreter.get(config, "e2e") == Value::Undefined
}

pub fn read(reader: &mut Reader, config: &Value) {
    let is_legacy = reader.suite.config.is_some_and(|config| config.ends_with(".json"));
    let e2e = reader.setting(&[config], "e2e");
    let events = reader.setting(&[&e2e, config], "setupNodeEvents");
    let hooked = reader.interpreter.set_by_hook(&events);
    let holders = [&hooked, &e2e, config];
    let (wanted, ignored) = if is_legacy { legacy_patterns(reader, &holders) } else { patterns(reader, &holders) };
    let mut named = |key: &str, default: &str| {
        let value = reader.setting(&holders, key);
        let is_unset = value.options().iter().any(|option| !option.is_known());
        Value::any(value.options().iter().cloned().chain(is_unset.then(|| Value::text(default))).collect())
    };
    let support = named("supportFile", if is_legacy { "cypress/support/index" } else { "cypress/support/e2e" });
    let plugins = if is_legacy { named("pluginsFile", "cypress/plugins/index") } else { Value::Undefined };
    let fixtures = named("fixturesFolder", "cypress/fixtures");
    reader.plan.setup.support_files = reader.files(&support);
    reader.plan.setup.global_files = reader.files(&plugins);
    reader.plan.setup.fixture_folder =
        reader.interpreter.paths(&fixtures, &reader.suite.folder).into_iter().flatten().next();
    reader.plan.setup.base_urls = reader.setting(&holders, "baseUrl").texts();
    // Tasks run for whichever spec calls them.
    reader.interpreter.escape(&events);
    reader.plan.setup.options = reader.interpreter.paths_of_tasks();

    let component = reader.interpreter.get(config, "component");
    let project = reader.project;
    let is_component_test = |file: FileId| {
        !matches!(component, Value::Undefined)
            && project
                .facts(file)
                .decls
                .iter()
                .flat_map(|decl| &decl.uses)
                .any(|used| matches!(used, Use::Name(name) if &**name == "cy.mount"))
    };
    let is_spec = |file: &FileId| {
        let is_matched = |matchers: &[Matcher]| matchers.iter().any(|matcher| matcher.matches(file));
        is_matched(&wanted)
            && !is_matched(&ignored)
            && !reader.is_another_runners(*file)
            && !is_component_test(*file)
            && !reader.plan.setup.support_files.contains(file)
    };
    let is_runnable = |file: &FileId| project.nature(*file).is_script() || gherkin::is_feature(file);
    let candidates: BTreeSet<_> = wanted.iter().flat_map(|glob| project.under(glob.folder())).copied().collect();
    let specs = candidates.into_iter().filter(is_runnable).filter(is_spec);
    let specs = specs.map(|file| PlannedSpec { file, projects: Vec::new(), after: Vec::new() }).collect();
    reader.plan.specs = specs;
    gherkin::add_cypress_steps(reader);
}

fn patterns(reader: &mut Reader, holders: &[&Value]) -> (Vec<Matcher>, Vec<Matcher>) {
    let mut wanted = globs(reader, holders, "specPattern", DEFAULT_SPECS);
    let mut ignored = exclusions(reader, holders, "excludeSpecPattern");
    ignored.extend(wanted.extract_if(.., |glob| glob.starts_with('!')).map(|glob| glob[1..].to_owned()));
    // Wildcards match no name that starts with a dot.
    let is_hidden = |name: &str| name.starts_with('.') && !matches!(name, "." | "..");
    if !wanted.iter().any(|glob| glob.split(['/', '{', ',']).any(is_hidden)) {
        ignored.push("**/.*/**".to_owned());
    }
    (compile(reader, &reader.suite.folder, &wanted), compile(reader, &reader.suite.folder, &ignored))
}

fn legacy_patterns(reader: &mut Reader, holders: &[&Value]) -> (Vec<Matcher>, Vec<Matcher>) {
    let folder =
        reader.setting(holders, "integrationFolder").texts().pop().unwrap_or_else(|| "cypress/integration".to_owned());
    let folder = join(&reader.suite.folder, &folder).unwrap_or_default();
    let wanted = globs(reader, holders, "testFiles", "**/*.*");
    let ignored = exclusions(reader, holders, "ignoreTestFiles");
    (compile(reader, &folder, &wanted), compile(reader, &folder, &ignored))
}

fn globs(reader: &mut Reader, holders: &[&Value], key: &str, default: &str) -> Vec<String> {
    let value = reader.setting(holders, key);
    let mut globs = Vec::new();
    for option in reader.interpreter.items(&value).iter().chain(value.options()) {
        match option {
            Value::Text(glob, _) if !has_hole(glob) => globs.push(glob.to_string()),
            Value::Undefined => globs.push(default.to_owned()),
            Value::List(_) => {}
            _ => {
                reader.warn_computed(key);
                globs.extend(option.texts());
                globs.extend(WIDE_SPECS.iter().map(|glob| (*glob).to_owned()));
                globs.extend(gherkin::has_cypress_preprocessor(reader.project).then(|| "**/*.feature".to_owned()));
            }
        }
    }
    globs
}

/// Only what is excluded in every case. A pattern without a folder applies in any.
fn exclusions(reader: &mut Reader, holders: &[&Value], key: &str) -> Vec<String> {
    let value = reader.setting(holders, key);
    if value.options().len() > 1 {
        reader.warn_computed(key);
        return Vec::new();
    }
    let written = reader.interpreter.items(&value).into_iter().chain([value]);
    written
        .filter(|glob| !reader.interpreter.is_conditional(glob))
        .flat_map(|glob| glob.texts())
        .filter(|glob| !has_hole(glob))
        .map(|glob| if glob.contains('/') { glob } else { format!("**/{glob}") })
        .collect()
}

/// A folder stands for all that is below it.
fn compile(reader: &Reader, folder: &str, globs: &[String]) -> Vec<Matcher> {
    let rooted = |glob: &String| {
        let path =
            glob.strip_prefix(ROOT).map_or_else(|| join(&escape(folder), glob), |absolute| join("", absolute))?;
        if reader.project.is_folder(&path) { join(&path, "**") } else { Some(path) }
    };
    globs.iter().filter_map(|glob| Matcher::glob(&rooted(glob)?, false)).collect()
}
