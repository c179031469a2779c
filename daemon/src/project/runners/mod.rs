//! Finds suites and their specs as the runners would, by reading their configs without running them.

mod cypress;
mod playwright;

use e2e_impactd_proto::terms::{Framework, Warning};

use super::{FileId, Project, kinds};
use crate::eval::{Interpreter, Trace, Value};
use crate::library::Library;
use crate::repo_path::{file_name, parent};

/// What one config selects, and what it runs around its specs.
pub struct Plan {
    pub framework: Framework,
    pub config: Option<FileId>,
    pub folder: String,
    pub specs: Vec<PlannedSpec>,
    pub setup_files: Vec<FileId>,
    /// Global setup and the like: files whose code runs once, for every spec.
    pub global_files: Vec<FileId>,
    /// Cypress's support file, which is loaded with each spec.
    pub support_files: Vec<FileId>,
    pub fixture_folder: Option<String>,
    pub test_id_attributes: Vec<String>,
    pub base_urls: Vec<String>,
    /// The commands that start the app, and the folders that they run in.
    pub servers: Vec<(String, String)>,
    /// What the config's own code does.
    pub trace: Trace,
    pub warnings: Vec<Warning>,
}

pub struct PlannedSpec {
    pub file: FileId,
    pub projects: Vec<String>,
    /// The test files of the projects that this one depends on.
    pub after: Vec<FileId>,
}

/// The runner that a file configures. Variants such as `playwright.smoke.config.ts` count.
pub fn config_of(path: &str) -> Option<Framework> {
    let name = file_name(path);
    let is_config = |runner: &str| {
        let is_script = super::grammar_of(path).is_some_and(|grammar| grammar.is_script());
        is_script
            && name.starts_with(runner)
            && name.contains(".config.")
            && !name.contains("-ct.")
            && !name.contains(".ct.")
    };
    match () {
        () if is_config("playwright") => Some(Framework::Playwright),
        () if is_config("cypress") || name == "cypress.json" && !kinds::is_installed(path) => Some(Framework::Cypress),
        () => None,
    }
}

pub fn discover(project: &Project, library: &dyn Library) -> Vec<Plan> {
    let configs: Vec<_> = project.ids().filter_map(|file| Some((file, config_of(&project[file].path)?))).collect();
    // A base config that others extend is no suite of its own, unless the runner would load it by default.
    let is_base = |file: FileId| {
        let is_default = file_name(&project[file].path).split('.').count() == 3;
        let extends = |&(other, _): &(FileId, Framework)| {
            project.imported_files(other).any(|base| base == file)
                && !(is_default && parent(&project[other].path) == parent(&project[file].path))
        };
        configs.iter().any(extends) && !is_default
    };
    let mut plans: Vec<_> = configs
        .iter()
        .filter(|(file, _)| !is_base(*file))
        .map(|&(file, framework)| plan(project, library, framework, Some(file), parent(&project[file].path)))
        .collect();
    for framework in [Framework::Playwright, Framework::Cypress] {
        if configs.iter().all(|(_, configured)| *configured != framework) {
            plans.extend(
                project
                    .packages
                    .iter()
                    .map(|(_, package)| plan(project, library, framework, None, &package.folder))
                    .filter(|plan| !plan.specs.is_empty()),
            );
        }
    }
    // Cypress's default spec names are ones that Playwright's default pattern can match too.
    let taken: Vec<_> = plans
        .iter()
        .filter(|plan| plan.framework == Framework::Cypress)
        .flat_map(|plan| &plan.specs)
        .map(|spec| spec.file)
        .collect();
    for plan in plans.iter_mut().filter(|plan| plan.framework == Framework::Playwright) {
        plan.specs.retain(|spec| !taken.contains(&spec.file));
    }
    plans
}

fn plan(project: &Project, library: &dyn Library, framework: Framework, config: Option<FileId>, folder: &str) -> Plan {
    let mut interpreter = Interpreter::for_config(project, library, config.unwrap_or(0));
    let value = config.map_or(Value::Undefined, |config| interpreter.default_export(config));
    let plan = Plan {
        framework,
        config,
        folder: folder.to_owned(),
        specs: Vec::new(),
        setup_files: Vec::new(),
        global_files: Vec::new(),
        support_files: Vec::new(),
        fixture_folder: None,
        test_id_attributes: Vec::new(),
        base_urls: Vec::new(),
        servers: Vec::new(),
        trace: Trace::default(),
        warnings: Vec::new(),
    };
    let mut reader = Reader { project, interpreter, plan };
    if let Some(problem) = config.and_then(|config| project[config].facts.problem.as_ref()) {
        reader.warn(&format!("could not be read in full ({problem})"));
    }
    match framework {
        Framework::Playwright => playwright::read(&mut reader, &value),
        Framework::Cypress => cypress::read(&mut reader, &value),
    }
    Plan { trace: reader.interpreter.finish(), ..reader.plan }
}

struct Reader<'a> {
    project: &'a Project,
    interpreter: Interpreter<'a>,
    plan: Plan,
}

impl Reader<'_> {
    fn warn(&mut self, what: &str) {
        let config = self.plan.config.map_or("", |config| &self.project[config].path);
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

    /// The files that a path-valued setting names.
    fn files(&mut self, value: &Value) -> Vec<FileId> {
        let paths = self.interpreter.paths(value, &self.plan.folder);
        paths
            .into_iter()
            .flatten()
            .flat_map(|path| self.project.id(&path).into_iter().chain(self.project.with_stem(&path)))
            .collect()
    }

    fn is_unit_test(&self, file: FileId) -> bool {
        kinds::imports_unit_runner(&self.project[file].facts)
            && !self.project[file].facts.imports(|specifier| specifier == "@playwright/test")
    }
}
