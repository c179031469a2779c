//! Go: extraction, packages, methods by receiver type, and routers.

mod bind;
mod dependencies;
mod extract;
mod frameworks;
mod keys;
mod libraries;
mod modules;
mod scope;
mod templ;

use base::library::{Library, Recipe};
use base::repo_path::{extension, file_name};
use facts::dependencies::Ecosystem;
use facts::program::{Bound, Served};
use facts::{Facts, FileId, Form, Kind, Language, Nature, Project, Resolver, Syntax};

use self::dependencies::GoModules;

const EXTENSION: &str = "go";
const MANIFEST: &str = "go.mod";
const RECIPE: Recipe<Facts> = Recipe {
    name: "go",
    is_first_reading: true,
    extract: |bytes| (extract::facts(bytes), None),
    unreadable: Facts::unreadable,
};

pub struct Go;

impl Language for Go {
    /// No server is built with tests, and what is vendored is a dependency.
    fn claim(&self, path: &str) -> Option<Syntax> {
        let is_source = extension(path) == EXTENSION
            && !path.ends_with("_test.go")
            && !facts::nature::is_in(path, &["vendor", "testdata", "node_modules"]);
        is_source.then_some(Syntax { form: Form::Program, facts: &RECIPE })
    }

    fn presume(&self, path: &str) -> Nature {
        let mut kinds = Kind::empty();
        kinds.set(Kind::RESOLVER_CONFIG, file_name(path) == MANIFEST);
        kinds.set(Kind::LOCKFILE, GoModules.lock(path).is_some());
        Nature { kinds, ..Nature::default() }
    }

    fn ecosystem(&self) -> Option<&'static dyn Ecosystem> {
        Some(&GoModules)
    }

    fn resolver(&self, configs: &[(FileId, String)]) -> Option<Box<dyn Resolver>> {
        Some(Box::new(modules::Modules::new(configs)))
    }

    fn bind(&self, project: &Project, library: &dyn Library, file: FileId, bound: &mut Bound) {
        if extension(&file) == EXTENSION {
            bind::bind(project, file, bound);
            templ::bind(project, library, file, bound);
        }
    }

    fn routes(&self, project: &Project, library: &dyn Library, files: &[FileId]) -> Vec<Served> {
        lang_server::routing::compose(project, library, files, EXTENSION, &scope::Scope::new(project))
    }
}
