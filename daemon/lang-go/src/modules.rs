//! Import paths to folders, through go.mod.

use base::repo_path::{below, extension, file_name, join, parent};
use facts::{FileId, Project, Resolver, Target};

use crate::{EXTENSION, MANIFEST};

/// The specifier by which every file imports the rest of its package.
pub const OWN_PACKAGE: &str = ".";

pub struct Modules {
    /// Each of the repository's modules by its path, with its folder.
    own: Vec<(String, String)>,
    required: Vec<String>,
}

impl Modules {
    pub fn new(configs: &[(FileId, String)]) -> Self {
        let (mut modules, mut required) = (Vec::new(), Vec::new());
        for (file, text) in configs.iter().filter(|(file, _)| file_name(file) == MANIFEST) {
            required.extend(crate::dependencies::required(text).into_keys());
            for line in text.lines() {
                let words = line.split_whitespace().map(|word| word.trim_matches('"')).take_while(|word| *word != "//");
                let (path, folder) = match words.skip_while(|word| *word == "replace").collect::<Vec<_>>()[..] {
                    ["module", path] => (path, "."),
                    [path, .., "=>", folder] if folder.starts_with('.') => (path, folder),
                    _ => continue,
                };
                modules.extend(join(parent(file), folder).map(|folder| (path.to_owned(), folder)));
            }
        }
        Self { own: modules, required }
    }

    /// The module that a package is part of. One module may lie inside another's path.
    fn dependency<'a>(&'a self, import: &'a str) -> &'a str {
        let holding = self.required.iter().filter(|module| below(module, import).is_some() || *module == import);
        holding.max_by_key(|module| module.len()).map_or(import, String::as_str)
    }
}

impl Resolver for Modules {
    fn resolve(&self, project: &Project, from: FileId, specifier: &str) -> Target {
        let folders = self.expand(project, from, specifier);
        let mut files = Vec::new();
        for folder in &folders {
            let is_member =
                |&file: &FileId| parent(&file) == folder && extension(&file) == EXTENSION && project.is_source(file);
            files.extend(project.under(folder).iter().copied().filter(is_member));
        }
        if files.is_empty() { Target::External(self.dependency(specifier).into()) } else { Target::Files(files) }
    }

    /// The folders of a package, if it is the repository's.
    fn expand(&self, _: &Project, from: FileId, import: &str) -> Vec<String> {
        if import == OWN_PACKAGE {
            return vec![parent(&from).to_owned()];
        }
        let inside =
            |(path, folder): &(String, String)| join(folder, if path == import { "" } else { below(path, import)? });
        self.own.iter().filter_map(inside).collect()
    }
}
