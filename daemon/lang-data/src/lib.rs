//! Files that are no program's source: documentation, tools' settings, CI workflows and translation catalogues.

mod catalogue;
mod mentions;
mod names;
mod tasks;

use base::library::Recipe;
use base::repo_path::extension;
use facts::tasks::{Step, Task};
use facts::{Language, Messages, Nature, Package};
use serde_json::Value;

pub struct Data;

impl Language for Data {
    fn presume(&self, path: &str) -> Nature {
        names::presume(path)
    }

    fn package(&self, path: &str, _: &dyn Fn() -> Option<String>) -> Option<Package> {
        names::is_docs_site_marker(path).then(|| Package { is_app: true, ..Package::default() })
    }

    fn own_version(&self, path: &str, text: &dyn Fn() -> Option<String>) -> Option<String> {
        names::VERSION_FILES.contains(&path).then(text)?.map(|text| text.trim().to_owned())
    }

    fn is_same_data(&self, path: &str, old: &str, new: &str) -> bool {
        // Written out again, since code may depend on the order of keys, which values compare without.
        let compact = |text: &str| serde_json::from_str::<Value>(text).ok().map(|value| value.to_string());
        extension(path) == "json" && compact(old).is_some_and(|old| Some(old) == compact(new))
    }

    fn tasks(&self, path: &str, text: &str) -> Option<Vec<Task>> {
        tasks::read(path, text)
    }

    fn steps(&self, command: &str) -> Vec<Step> {
        tasks::steps(command)
    }

    fn mentions(&self, path: &str) -> Option<&'static Recipe<Vec<String>>> {
        Some(if names::is_code(path) || names::is_a_dialect(path) {
            &mentions::IN_STRINGS
        } else {
            &mentions::IN_SETTINGS
        })
    }

    fn locale<'a>(&self, path: &'a str) -> Option<&'a str> {
        catalogue::locale_of(path)
    }

    fn messages(&self, path: &str, text: &str) -> Option<Messages> {
        catalogue::messages(path, text)
    }
}
