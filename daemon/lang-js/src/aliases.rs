//! Import aliases, from bundlers' configs.

use base::library::Library;
use base::repo_path::parent;
use facts::{Alias, FileId, Project};

use crate::eval::{Interpreter, Value};

pub fn read(project: &Project, library: &dyn Library, config: FileId) -> Vec<Alias> {
    if !crate::names::is_bundlers_config(&config) {
        return Vec::new();
    }
    let (scope, mut aliases) = (project.package_of(config), Vec::new());
    let mut interpreter = Interpreter::for_bundler(project, library, config);
    let settings = interpreter.default_export(config);
    interpreter.escape(&settings);
    for table in interpreter.settings("alias") {
        for (name, target) in rows(&mut interpreter, &table) {
            let name = name.trim_end_matches(['*', '$']).trim_end_matches('/');
            aliases.extend(interpreter.paths(&target, parent(&config)).into_iter().flatten().map(|path| Alias {
                scope: scope.folder().to_owned(),
                name: name.to_owned(),
                path: path.trim_end_matches("/*").to_owned(),
            }));
        }
    }
    aliases
}

/// Both `{ '@': path }` and `[{ find: '@', replacement: path }]`.
pub fn rows(interpreter: &mut Interpreter, table: &Value) -> Vec<(String, Value)> {
    let mut rows = interpreter.entries(table);
    for row in interpreter.items(table) {
        let (find, replacement) = (interpreter.get(&row, "find"), interpreter.get(&row, "replacement"));
        rows.extend(find.texts().into_iter().map(|name| (name, replacement.clone())));
    }
    rows
}
