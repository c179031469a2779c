//! Finds suites and their specs as the runners would, by reading their configs without running them.

mod cypress;
mod gherkin;
mod playwright;

use std::collections::BTreeMap;

use base::glob::Matcher;
use base::library::Library;
use base::repo_path::{ancestors, below, file_name, parent, stem};
use e2e_impactd_proto::terms::{Framework, Warning};
use facts::nature::is_named;
use facts::tasks::Launch;
use facts::{FileId, Kind, Plan, PlannedSpec, Project, Setup, SuiteId, SuiteKey, Trace};

use crate::eval::{Interpreter, Runner, Value};
use crate::extract::Grammar;
use crate::names::TYPE_DECLARATIONS;

/// The runner that a file configures. Variants such as `playwright.smoke.config.ts` count.
pub fn config_of(path: &str) -> Option<Framework> {
    let name = file_name(path);
    let is_config = |runner: &str| {
        name.starts_with(runner)
            && name.contains(".config.")
            && !is_named(path, TYPE_DECLARATIONS)
            && Grammar::of(path).is_some_and(Grammar::is_script)
            && !is_for_components(path)
    };
    if is_config("playwright") {
        return Some(Framework::Playwright);
    }
    (is_config("cypress") || name == "cypress.json").then_some(Framework::Cypress)
}

pub fn discover(project: &Project, library: &dyn Library, launches: &[Launch]) -> Vec<Plan> {
    let by_name = project.of_kind(Kind::RUNNER_CONFIG).iter().filter_map(|&file| Some((file, config_of(&file)?)));
    let by_flag = launches.iter().filter_map(|launch| launch.config.zip(launch.framework));
    let is_config = |&(file, _): &(FileId, Framework)| {
        let is_readable = project.nature(file).is_script() || file.ends_with(".json");
        is_readable && !is_for_components(&file) && !project.profile(file).traits.imports_unit_runner
    };
    let configs: BTreeMap<_, _> = by_flag.filter(is_config).chain(by_name).collect();
    let plan = |config: Option<FileId>, framework: Framework, folder: &str| {
        plan(project, library, SuiteId::of(SuiteKey { config, framework, folder: folder.to_owned() }))
    };
    let configured = |(&file, &framework): (&FileId, &Framework)| {
        let start = launch_of(file, framework, launches).map(|launch| launch.folder.as_str());
        // Cypress's paths start at its project, wherever the config lies, and Playwright's at the config.
        let mut found = match framework {
            Framework::Cypress => plan(Some(file), framework, start.unwrap_or(parent(&file)))?,
            Framework::Playwright => plan(Some(file), framework, parent(&file))?,
        };
        if framework == Framework::Cypress && start.is_none() && found.specs.is_empty() {
            let from_package = plan(Some(file), framework, project.package_of(file).folder());
            found = from_package.filter(|plan| !plan.specs.is_empty()).unwrap_or(found);
        }
        if framework == Framework::Cypress && found.specs.is_empty() {
            // `--project ..`, or a copy of the config, makes a folder above it the project.
            let is_own = |spec: &PlannedSpec| below(parent(&file), &spec.file).is_some();
            let mut above = ancestors(parent(&file)).filter_map(|folder| plan(Some(file), framework, folder));
            if let Some(above) = above.find(|plan| !plan.specs.is_empty() && plan.specs.iter().all(is_own)) {
                return Some(above);
            }
        }
        start.into_iter().for_each(|start| start.clone_into(&mut found.setup.start_folder));
        Some(found)
    };
    let mut plans: Vec<_> = configs.iter().filter_map(configured).collect();
    let bases: Vec<_> =
        plans.iter().filter(|plan| is_base(project, plan, &plans, launches)).map(|plan| plan.setup.suite).collect();
    plans.retain(|plan| !bases.contains(&plan.setup.suite));
    for framework in [Framework::Playwright, Framework::Cypress] {
        if configs.values().all(|configured| *configured != framework) {
            let by_default = project.packages.keys().filter_map(|package| plan(None, framework, package.folder()));
            plans.extend(by_default.filter(|plan| !plan.specs.is_empty()));
        }
    }
    // Cypress's default spec names are ones that Playwright's default pattern can match too.
    let of_cypress = plans.iter().filter(|plan| plan.setup.suite.framework == Framework::Cypress);
    let taken: Vec<_> = of_cypress.flat_map(|plan| &plan.specs).map(|spec| spec.file).collect();
    for plan in plans.iter_mut().filter(|plan| plan.setup.suite.framework == Framework::Playwright) {
        plan.specs.retain(|spec| !taken.contains(&spec.file));
    }
    plans
}

/// The innermost command that starts a config's suite.
fn launch_of(config: FileId, framework: Framework, launches: &[Launch]) -> Option<&Launch> {
    let starts_it = |launch: &&Launch| match launch.config {
        Some(named) => named == config,
        None => is_default(&config) && launch.config_folder == parent(&config),
    };
    let of_runner = launches.iter().filter(|launch| launch.framework == Some(framework));
    of_runner.filter(starts_it).max_by_key(|launch| launch.folder.len())
}

/// A config that others extend is no suite, unless it is started itself or has specs that are all its own.
fn is_base(project: &Project, plan: &Plan, plans: &[Plan], launches: &[Launch]) -> bool {
    let suite = plan.setup.suite;
    let Some(config) = suite.config.filter(|config| !is_default(config)) else { return false };
    let extends_it =
        |other: &&Plan| other.setup.suite.config.is_some_and(|other| project.imported_by(config).contains(&other));
    let shares_specs = |other: &Plan| other.specs.iter().any(|spec| plan.specs.iter().any(|own| own.file == spec.file));
    launch_of(config, suite.framework, launches).is_none()
        && plans.iter().filter(extends_it).any(|other| plan.specs.is_empty() || shares_specs(other))
}

/// Whether the runner loads it when no config is named.
fn is_default(config: &str) -> bool {
    matches!(stem(config), "playwright.config" | "cypress.config" | "cypress")
}

fn is_for_components(config: &str) -> bool {
    ["-ct.", ".ct."].iter().any(|mark| file_name(config).contains(mark))
}

/// What a spec, or a file that precedes it, does.
pub fn trace(
    project: &Project,
    library: &dyn Library,
    setup: &Setup,
    file: FileId,
    is_test_code: &dyn Fn(FileId) -> bool,
) -> Trace {
    let runner = Runner {
        framework: setup.suite.framework,
        test_id_attributes: &setup.test_id_attributes,
        options: &setup.options,
        base_urls: &setup.base_urls,
    };
    let mut interpreter = Interpreter::for_specs(project, library, is_test_code, runner, file);
    if setup.global_files.contains(&file) {
        interpreter.run_hook(file);
    } else if gherkin::is_feature(&file) {
        interpreter.expect_a_feature();
        setup.support_files.iter().for_each(|&support| interpreter.run(support, true));
        setup.step_files.iter().for_each(|&steps| interpreter.run(steps, false));
        interpreter.run_feature(file);
    } else {
        setup.support_files.iter().for_each(|&support| interpreter.run(support, true));
        interpreter.run(file, false);
    }
    interpreter.finish()
}

/// None for a config that has only component tests.
fn plan(project: &Project, library: &dyn Library, suite: SuiteId) -> Option<Plan> {
    // With no config nothing is interpreted, so no place is ever shown.
    let start = suite.config.unwrap_or_else(|| FileId::named(&suite.folder));
    let mut interpreter = Interpreter::for_config(project, library, start);
    let value = suite.config.map_or(Value::Undefined, |config| interpreter.default_export(config));
    let mut reader = Reader { project, interpreter, suite, plan: Plan::empty(suite) };
    if let Some(problem) = suite.config.and_then(|config| project.facts(config).problem.as_ref()) {
        reader.warn(&format!("could not be read in full ({problem})"));
    }
    match suite.framework {
        Framework::Playwright => playwright::read(&mut reader, &value),
        Framework::Cypress if cypress::has_only_components(&mut reader, &value) => return None,
        Framework::Cypress => cypress::read(&mut reader, &value),
    }
    reader.plan.setup.trace = reader.interpreter.finish();
    Some(reader.plan)
}

struct Reader<'a> {
    project: &'a Project,
    interpreter: Interpreter<'a>,
    suite: SuiteId,
    plan: Plan,
}

impl Reader<'_> {
    fn warn(&mut self, what: &str) {
        let config = self.suite.config.map_or("", FileId::path);
        let warning =
            Warning::new("config", format!("{config} {what}, so every file that it could select counts as a spec"));
        if !self.plan.warnings.contains(&warning) {
            self.plan.warnings.push(warning);
        }
    }

    fn warn_computed(&mut self, key: &str) {
        self.warn(&format!("computes `{key}` at run time"));
    }

    /// The first of `holders` that sets `key`. Where one may or may not set it, the next counts too.
    fn setting(&mut self, holders: &[&Value], key: &str) -> Value {
        let mut options = Vec::new();
        for holder in holders {
            let value = self.interpreter.get(holder, key);
            options.extend(value.options().iter().filter(|option| !matches!(option, Value::Undefined)).cloned());
            if value.options().iter().all(Value::is_known) {
                return Value::any(options);
            }
        }
        options.push(Value::Undefined);
        Value::any(options)
    }

    /// The files that a setting names, by their paths or by globs.
    fn files(&mut self, value: &Value) -> Vec<FileId> {
        let (project, mut files) = (self.project, Vec::new());
        for path in self.interpreter.paths(value, &self.suite.folder).into_iter().flatten() {
            let before = files.len();
            files.extend(project.id(&path).into_iter().chain(project.with_stem(&path)));
            if files.len() == before {
                files.extend(project.with_stem(&format!("{path}/index")));
            }
            if files.len() == before
                && let Some(glob) = Matcher::glob(&path, false)
            {
                files.extend(project.under(glob.folder()).iter().filter(|file| glob.matches(file)));
            }
        }
        files
    }

    /// A spec may borrow a unit-test library, say to seed data, and take its runner from a file of fixtures.
    fn is_another_runners(&self, file: FileId) -> bool {
        let project = self.project;
        let uses_playwright =
            || project.import_closure([file]).any(|file| project.profile(file).traits.imports_spec_runner);
        let uses_cypress =
            |file| project.facts(file).decls.iter().flat_map(|decl| &decl.uses).any(|used| used.root() == Some("cy"));
        let uses_unit_runner = project.profile(file).traits.imports_unit_runner;
        match self.suite.framework {
            Framework::Playwright => uses_unit_runner && !uses_playwright(),
            Framework::Cypress => {
                let is_playwrights = || uses_playwright() && !project.import_closure([file]).any(uses_cypress);
                (uses_unit_runner || project.is_dependency("@playwright/test") && is_playwrights())
                    && !uses_cypress(file)
            }
        }
    }
}
