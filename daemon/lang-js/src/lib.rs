//! JavaScript and TypeScript, with the markup and styles around them: extraction, resolution, web frameworks, and the
//! interpreter that reads runners' configs and specs.

mod aliases;
mod asides;
mod commands;
mod dependencies;
mod eval;
mod extract;
mod frameworks;
mod manifest;
mod names;
mod resolve;
mod runners;

use base::library::Library;
use facts::dependencies::Ecosystem;
use facts::tasks::{Aside, Launch};
use facts::{
    Alias, FileId, Framework, Language, Messages, Nature, Package, Plan, Project, Resolver, Setup, Syntax, Trace,
};

pub use self::extract::{Grammar, STACK_BYTES, page_facts, parse, paths_in_markup};

pub struct JavaScript;

impl Language for JavaScript {
    fn claim(&self, path: &str) -> Option<Syntax> {
        let grammar = names::grammar_of(path)?;
        Some(Syntax { form: names::form_of(path, grammar), facts: extract::facts_recipe(grammar) })
    }

    fn presume(&self, path: &str) -> Nature {
        names::presume(path)
    }

    fn package(&self, path: &str, text: &dyn Fn() -> Option<String>) -> Option<Package> {
        manifest::package(path, text)
    }

    fn changed_keys(&self, path: &str, old: &str, new: &str) -> Option<Vec<String>> {
        manifest::meaningful_changes(path, old, new)
    }

    fn changed_rules(&self, path: &str, old: &str, new: &str) -> Option<Vec<Vec<String>>> {
        extract::rules::changed(names::grammar_of(path)?, old, new)
    }

    fn locale<'a>(&self, path: &'a str) -> Option<&'a str> {
        extract::catalogue::locale_of(path)
    }

    fn messages(&self, path: &str, text: &str) -> Option<Messages> {
        extract::catalogue::messages(path, text)
    }

    fn ecosystem(&self) -> Option<&'static dyn Ecosystem> {
        Some(&dependencies::Npm)
    }

    fn resolving_part(&self, path: &str, text: &str) -> Option<String> {
        resolve::resolving_part(path, text)
    }

    fn resolver(&self, configs: &[(FileId, String)]) -> Option<Box<dyn Resolver>> {
        Some(Box::new(resolve::Modules::new(configs)))
    }

    fn aliases(&self, project: &Project, library: &dyn Library, config: FileId) -> Vec<Alias> {
        aliases::read(project, library, config)
    }

    fn frameworks(&self) -> &'static [&'static dyn Framework] {
        frameworks::ALL
    }

    fn commands(&self, project: &Project, file: FileId) -> Vec<String> {
        commands::read(project, file)
    }

    fn asides(&self, project: &Project, library: &dyn Library, config: FileId) -> Vec<(String, Aside)> {
        asides::read(project, library, config)
    }

    fn suites(&self, project: &Project, library: &dyn Library, launches: &[Launch]) -> Vec<Plan> {
        runners::discover(project, library, launches)
    }

    fn trace(
        &self,
        project: &Project,
        library: &dyn Library,
        setup: &Setup,
        file: FileId,
        is_test_code: &dyn Fn(FileId) -> bool,
    ) -> Option<Trace> {
        Some(runners::trace(project, library, setup, file, is_test_code))
    }
}
