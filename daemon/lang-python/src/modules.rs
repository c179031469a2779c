//! Module names to files. Nothing says where the import roots are, so they are looked for from the importing file.

use base::repo_path::{ancestors, extension, file_name, join, parent};
use facts::{FileId, Project, Resolver, Target};

use crate::EXTENSION;

/// What a specifier starts with where it is one of Django's installed apps.
pub const INSTALLED: &str = "app ";
/// What Django and Celery load from every installed app.
const APP_MODULES: &[&str] = &["models", "admin", "apps", "tasks"];
const PROJECT_FILES: &[&str] = &["manage.py", "pyproject.toml", "setup.py"];
/// Standard modules whose names are usual inside a package too.
const STANDARD: &[&str] = &[
    "abc",
    "calendar",
    "collections",
    "csv",
    "datetime",
    "decimal",
    "email",
    "enum",
    "html",
    "http",
    "io",
    "json",
    "locale",
    "logging",
    "queue",
    "random",
    "secrets",
    "select",
    "signal",
    "socket",
    "statistics",
    "string",
    "time",
    "token",
    "types",
    "typing",
    "uuid",
    "xml",
];

pub struct Modules;

impl Resolver for Modules {
    /// The module with the packages around it, which are run first. A name inside a module counts as the module.
    fn resolve(&self, project: &Project, from: FileId, specifier: &str) -> Target {
        let name = specifier.strip_prefix(INSTALLED).unwrap_or(specifier);
        let dots = name.len() - name.trim_start_matches('.').len();
        let (top, rest) = name.split_at(if dots > 0 { dots } else { name.find('.').unwrap_or(name.len()) });
        let mut files = Vec::new();
        for mut module in self.expand(project, from, top) {
            files.extend(file_of(project, &module));
            for part in rest.split('.').filter(|part| !part.is_empty()) {
                let Some(inner) = submodule(project, &module, part) else { break };
                files.extend(file_of(project, &inner));
                module = inner;
            }
            if specifier.starts_with(INSTALLED) {
                let app = module.strip_suffix("/apps").unwrap_or(&module);
                files.extend(APP_MODULES.iter().filter_map(|name| file_of(project, &format!("{app}/{name}"))));
                files.extend(modules_in(project, &format!("{app}/templatetags")));
            }
        }
        if files.is_empty() { Target::External(top.to_lowercase().into()) } else { Target::Files(files) }
    }

    /// The paths, without an extension, of the modules that a name may mean.
    fn expand(&self, project: &Project, from: FileId, name: &str) -> Vec<String> {
        let relative = name.trim_start_matches('.');
        let mut parts = relative.split('.').filter(|part| !part.is_empty());
        let tops = match name.len() - relative.len() {
            0 => parts.next().map_or_else(Vec::new, |top| top_level(project, from, top)),
            dots => ancestors(&from).nth(dots - 1).map(str::to_owned).into_iter().collect(),
        };
        tops.into_iter()
            .filter_map(|top| parts.clone().try_fold(top, |module, part| submodule(project, &module, part)))
            .collect()
    }
}

pub fn file_of(project: &Project, module: &str) -> Option<FileId> {
    project.id(&join(module, "__init__.py")?).or_else(|| project.id(&format!("{module}.py")))
}

/// A folder needs no `__init__.py` to be a package.
pub fn submodule(project: &Project, package: &str, name: &str) -> Option<String> {
    let module = join(package, name)?;
    let exists = file_of(project, &module).is_some()
        || project.is_folder(&module) && modules_in(project, &module).next().is_some();
    exists.then_some(module)
}

pub fn modules_in<'a>(project: &'a Project, folder: &str) -> impl Iterator<Item = FileId> + use<'a> {
    project.under(folder).iter().copied().filter(|file| extension(file) == EXTENSION)
}

fn top_level(project: &Project, from: FileId, name: &str) -> Vec<String> {
    let has = |folder: &str, name: &str| join(folder, name).is_some_and(|path| project.id(&path).is_some());
    let is_package = |folder: &str| has(folder, "__init__.py");
    let inside =
        |folder: &str| submodule(project, folder, name).or_else(|| submodule(project, &join(folder, "src")?, name));
    if let Some(module) = ancestors(&from).filter(|folder| !is_package(folder)).find_map(inside) {
        // A project's own folder is on the path, even with an `__init__.py`.
        let is_a_project = |folder: &&str| is_package(folder) && PROJECT_FILES.iter().any(|name| has(folder, name));
        return ancestors(&from).filter(is_a_project).filter_map(inside).chain([module]).collect();
    }
    if STANDARD.contains(&name) {
        return Vec::new();
    }
    // A package's own folder may be on the path, and so may another project's or a folder of apps.
    let is_other = |module: &String| file_of(project, module) != Some(from);
    if let Some(module) = ancestors(&from).filter_map(inside).find(is_other) {
        return vec![module];
    }
    let packages =
        project.namesakes("__init__").map(|init| parent(init.path())).filter(|folder| file_name(folder) == name);
    packages
        .filter(|folder| !is_package(parent(folder)) || file_name(parent(folder)) == "apps")
        .map(str::to_owned)
        .collect()
}
