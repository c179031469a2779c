//! Finds suites and their specs as the runners would, by reading their configs without running them.

mod cypress;
mod playwright;

use base::glob::Matcher;
use base::library::Library;
use base::repo_path::{file_name, parent};
use e2e_impactd_proto::terms::{Framework, Warning};
use facts::{FileId, Kind, Plan, Project, Setup, SuiteId, SuiteKey, Trace};

use crate::eval::{Interpreter, Runner, Value};
use crate::extract::Grammar;

/// The runner that a file configures. Variants such as `playwright.smoke.config.ts` count.
pub fn config_of(path: &str) -> Option<Framework> {
    let name = file_name(path);
    let is_config = |runner: &str| {
        let is_for_components = || name.contains("-ct.") || name.contains(".ct.");
        name.starts_with(runner)
            && name.contains(".config.")
            && Grammar::of(path).is_some_and(Grammar::is_script)
            && !is_for_components()
    };
    if is_config("playwright") {
        return Some(Framework::Playwright);
    }
    (is_config("cypress") || name == "cypress.json").then_some(Framework::Cypress)
}

pub fn discover(project: &Project, library: &dyn Library) -> Vec<Plan> {
    let configs = project.of_kind(Kind::RUNNER_CONFIG).iter();
    let configs: Vec<_> = configs.filter_map(|&file| Some((file, config_of(&file)?))).collect();
    // A base config that others extend is no suite of its own, unless the runner would load it by default.
    let is_base = |file: FileId| {
        let is_default = file_name(&file).split('.').count() == 3;
        !is_default && configs.iter().any(|&(other, _)| project.imported_files(other).any(|base| base == file))
    };
    let plan = |config: Option<FileId>, framework: Framework, folder: &str| {
        plan(project, library, SuiteId::of(SuiteKey { config, framework, folder: folder.to_owned() }))
    };
    let suites = configs.iter().filter(|(file, _)| !is_base(*file));
    let mut plans: Vec<_> = suites.map(|&(file, framework)| plan(Some(file), framework, parent(&file))).collect();
    for framework in [Framework::Playwright, Framework::Cypress] {
        if configs.iter().all(|(_, configured)| *configured != framework) {
            let by_default = project.packages.keys().map(|package| plan(None, framework, package.folder()));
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

/// What a spec, or a file that precedes it, does.
pub fn trace(
    project: &Project,
    library: &dyn Library,
    setup: &Setup,
    file: FileId,
    is_test_code: &dyn Fn(FileId) -> bool,
) -> Trace {
    let runner = Runner { framework: setup.suite.framework, test_id_attributes: &setup.test_id_attributes };
    let mut interpreter = Interpreter::for_specs(project, library, is_test_code, runner, file);
    if setup.global_files.contains(&file) {
        interpreter.run_hook(file);
    } else {
        setup.support_files.iter().for_each(|&support| interpreter.run(support, true));
        interpreter.run(file, false);
    }
    interpreter.finish()
}

fn plan(project: &Project, library: &dyn Library, suite: SuiteId) -> Plan {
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
        Framework::Cypress => cypress::read(&mut reader, &value),
    }
    reader.plan.setup.trace = reader.interpreter.finish();
    reader.plan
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
            if let Some(glob) = Matcher::glob(&path, false).filter(|_| files.len() == before) {
                files.extend(project.under(glob.folder()).iter().filter(|file| glob.matches(file)));
            }
        }
        files
    }

    /// A spec may borrow a unit-test library, say to seed data, and take its runner from a file of fixtures.
    fn is_unit_test(&self, file: FileId) -> bool {
        let project = self.project;
        let uses_runner = || match self.suite.framework {
            Framework::Playwright => {
                project.import_closure([file]).any(|file| project.profile(file).traits.imports_spec_runner)
            }
            Framework::Cypress => {
                project.facts(file).decls.iter().flat_map(|decl| &decl.uses).any(|used| used.root() == Some("cy"))
            }
        };
        project.profile(file).traits.imports_unit_runner && !uses_runner()
    }
}
