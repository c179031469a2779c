//! Import aliases, from bundler configs and from what frameworks provide.

use std::collections::BTreeSet;

use super::{FileId, Project, kinds};
use crate::eval::{Interpreter, Value};
use crate::library::Library;
use crate::repo_path::{file_name, parent};

const ALIASING_CONFIGS: &[&str] =
    &["vite.", "webpack.", "rspack.", "rsbuild.", "rollup.", "next.", "nuxt.", "svelte.", "astro.", "vue.", "craco."];

pub struct Alias {
    /// The folder whose files may use it.
    pub scope: String,
    pub name: String,
    pub path: String,
}

/// With the files that were read for them.
pub fn read(project: &Project, library: &dyn Library) -> (Vec<Alias>, BTreeSet<FileId>) {
    let (mut aliases, mut sources) = (Vec::new(), BTreeSet::new());
    for file in project.ids().filter(|&file| project[file].grammar.is_some()) {
        let path = &project[file].path;
        if !ALIASING_CONFIGS.iter().any(|tool| file_name(path).starts_with(tool))
            || !kinds::is_build_config(project, path)
        {
            continue;
        }
        let mut interpreter = Interpreter::for_config(project, library, file);
        let config = interpreter.default_export(file);
        interpreter.escape(&config);
        for table in interpreter.settings("alias") {
            for (name, target) in rows(&mut interpreter, &table) {
                let name = name.trim_end_matches(['*', '$']).trim_end_matches('/');
                let paths = interpreter.paths(&target, parent(path)).into_iter().flatten();
                let scope = &project.packages[project[file].package].folder;
                aliases.extend(paths.map(|path| Alias {
                    scope: scope.clone(),
                    name: name.to_owned(),
                    path: path.trim_end_matches("/*").to_owned(),
                }));
            }
        }
        sources.extend(interpreter.finish().read);
    }
    aliases.extend(project.packages.iter().map(|(_, package)| Alias {
        scope: package.folder.clone(),
        name: "$lib".into(),
        path: package.path("src/lib"),
    }));
    (aliases, sources)
}

/// Both `{ '@': path }` and `[{ find: '@', replacement: path }]`.
fn rows(interpreter: &mut Interpreter, table: &Value) -> Vec<(String, Value)> {
    let mut rows = interpreter.entries(table);
    for row in interpreter.items(table) {
        let (find, replacement) = (interpreter.get(&row, "find"), interpreter.get(&row, "replacement"));
        rows.extend(find.texts().into_iter().map(|name| (name, replacement.clone())));
    }
    rows
}
