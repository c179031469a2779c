//! What the server languages share: the making of their facts, the flow of routers, templates and tables.

mod builder;
pub mod lookup;
mod names;
pub mod routing;
pub mod schemas;
pub mod syntax;
pub mod tables;
pub mod templates;
pub mod text;

use base::library::Library;
use facts::program::Bound;
use facts::{FileId, Language, Nature, Project, Syntax};

pub use self::builder::Builder;

/// Templates, schemas, and the tests and lint settings of every server language.
pub struct Server;

impl Language for Server {
    fn claim(&self, path: &str) -> Option<Syntax> {
        templates::claim(path).or_else(|| schemas::claim(path))
    }

    fn presume(&self, path: &str) -> Nature {
        names::presume(path)
    }

    fn bind(&self, project: &Project, library: &dyn Library, file: FileId, bound: &mut Bound) {
        for (user, key) in project.facts(file).program.iter().flat_map(|program| &program.guessed_keys) {
            bound.add_guesses(&[*user], &project.published(key));
        }
        templates::bind(project, file, bound);
        schemas::bind(project, library, file, bound);
    }
}
