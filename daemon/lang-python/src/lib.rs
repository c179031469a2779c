//! Python: extraction, imports, classes and web frameworks.

mod bind;
mod commands;
mod dependencies;
mod extract;
mod frameworks;
mod keys;
mod modules;
mod scope;

use base::library::{Library, Recipe};
use base::repo_path::{extension, file_name};
use facts::dependencies::Ecosystem;
use facts::program::{Bound, Served};
use facts::{Facts, FileId, Form, Kind, Language, Nature, Project, Resolver, Syntax};

use self::dependencies::Pip;

const EXTENSION: &str = "py";
const VERSION_MODULES: &[&str] = &["__init__.py", "version.py", "_version.py", "__version__.py", "__about__.py"];
const RECIPE: Recipe<Facts> = Recipe {
    name: "python",
    is_first_reading: true,
    extract: |bytes| (extract::facts(bytes), None),
    unreadable: Facts::unreadable,
};

pub struct Python;

impl Language for Python {
    fn claim(&self, path: &str) -> Option<Syntax> {
        let is_source = extension(path) == EXTENSION && !facts::nature::is_in(path, &["site-packages", "node_modules"]);
        is_source.then_some(Syntax { form: Form::Program, facts: &RECIPE })
    }

    fn presume(&self, path: &str) -> Nature {
        let mut kinds = Kind::empty();
        kinds.set(Kind::MANIFEST, file_name(path) == dependencies::MANIFEST);
        kinds.set(Kind::LOCKFILE, Pip.lock(path).is_some());
        Nature { kinds, ..Nature::default() }
    }

    fn changed_keys(&self, path: &str, old: &str, new: &str) -> Option<Vec<String>> {
        dependencies::changed_keys(path, old, new)
    }

    fn own_version(&self, path: &str, text: &dyn Fn() -> Option<String>) -> Option<String> {
        let text = VERSION_MODULES.contains(&file_name(path)).then(text)??;
        let line = text.lines().find(|line| line.starts_with("__version__"))?;
        line.split(['"', '\'']).nth(1).map(str::to_owned)
    }

    fn ecosystem(&self) -> Option<&'static dyn Ecosystem> {
        Some(&Pip)
    }

    fn resolver(&self, _: &[(FileId, String)]) -> Option<Box<dyn Resolver>> {
        Some(Box::new(modules::Modules))
    }

    fn bind(&self, project: &Project, _: &dyn Library, file: FileId, bound: &mut Bound) {
        if extension(&file) == EXTENSION {
            bind::bind(project, file, bound);
        }
        commands::bind(project, file, bound);
    }

    fn routes(&self, project: &Project, library: &dyn Library, files: &[FileId]) -> Vec<Served> {
        lang_server::routing::compose(project, library, files, EXTENSION, &scope::Scope::new(project))
    }
}
