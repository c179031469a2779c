//! Specs in Gherkin, and the files that define their steps: playwright-bdd, and Cypress's Cucumber preprocessors.

use base::glob::{Matcher, escape};
use base::repo_path::{below, extension, join, parent};
use facts::nature::is_in;
use facts::{FileId, Project};

use super::Reader;
use crate::eval::Value;

const CYPRESS_PREPROCESSORS: &[&str] = &["@badeball/cypress-cucumber-preprocessor", "cypress-cucumber-preprocessor"];
const STEP_FOLDERS: &[&str] = &["step_definitions", "step-definitions", "common"];

pub fn is_feature(path: &str) -> bool {
    extension(path) == "feature"
}

/// Whether Cypress can run features here. Other runners read such files too.
pub fn has_cypress_preprocessor(project: &Project) -> bool {
    CYPRESS_PREPROCESSORS.iter().any(|name| project.is_dependency(name))
}

/// The features that the options of `defineBddConfig` select. Its step files are added to the plan.
pub fn bdd_features(reader: &mut Reader, options: &Value) -> Vec<FileId> {
    let root = reader.interpreter.get(options, "featuresRoot");
    let root = reader.interpreter.paths(&root, &reader.suite.folder).into_iter().flatten().next();
    let mut selected = |keys: &[&str], is_wanted: &dyn Fn(FileId) -> bool| {
        let values = Value::any(keys.iter().map(|key| reader.interpreter.get(options, key)).collect());
        let mut globs = reader.interpreter.paths(&values, &escape(&reader.suite.folder));
        if globs.is_empty() {
            globs.push(root.clone().or_else(|| join(&reader.suite.folder, "features")));
        }
        if globs.contains(&None) {
            reader.warn_computed(keys[0]);
            globs.push(join(&reader.suite.folder, "**/*.feature"));
        }
        let project = reader.project;
        let whole = |path: String| if project.is_folder(&path) { join(&path, "**") } else { Some(path) };
        let mut files = Vec::new();
        for glob in globs.into_iter().flatten().filter_map(|path| Matcher::glob(&whole(path)?, false)) {
            files.extend(project.under(glob.folder()).iter().filter(|&&file| glob.matches(&file) && is_wanted(file)));
        }
        files
    };
    let features = selected(&["features", "paths"], &|file| is_feature(&file));
    let mut steps = selected(&["steps", "require", "import", "importTestFrom"], &|_| true);
    steps.retain(|&file| reader.project.nature(file).is_script());
    add_steps(reader, steps, &["playwright-bdd"]);
    features
}

/// Their place can be set in several files, so they are known by their import, or by the usual places.
pub fn add_cypress_steps(reader: &mut Reader) {
    let features: Vec<_> = reader.plan.specs.iter().map(|spec| spec.file).filter(|file| is_feature(file)).collect();
    if features.is_empty() {
        return;
    }
    let project = reader.project;
    let mut steps = Vec::new();
    for feature in &features {
        let namesake = feature.trim_end_matches(".feature");
        steps.extend(project.with_stem(namesake).chain(project.under(namesake).iter().copied()));
    }
    let usual = project.under(&join(&reader.suite.folder, "cypress").unwrap_or_default());
    steps.extend(usual.iter().filter(|file| is_in(file, STEP_FOLDERS)));
    steps.retain(|&file| project.nature(file).is_script() && reader.plan.specs.iter().all(|spec| spec.file != file));
    add_steps(reader, steps, CYPRESS_PREPROCESSORS);
}

fn add_steps(reader: &mut Reader, mut files: Vec<FileId>, libraries: &[&str]) {
    let (project, suite) = (reader.project, reader.suite);
    let home = project.package_at(&format!("{}/config", suite.folder));
    let is_own = |file: &FileId| below(home.folder(), file).is_some() && parent(file) != suite.folder;
    files.extend(libraries.iter().flat_map(|library| project.importers(library)).filter(is_own));
    let steps = &mut reader.plan.setup.step_files;
    steps.extend(files.into_iter().filter(|&file| Some(file) != suite.config && super::config_of(&file).is_none()));
    steps.sort_unstable();
    steps.dedup();
}
