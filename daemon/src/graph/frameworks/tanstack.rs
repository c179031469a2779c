//! TanStack Router's file routes, which state their own paths. Its code routes are entries of a route table.

use super::{App, FileRole, ROOT_LAYOUT, without_groups};
use crate::extract::facts::MarkKind;
use crate::repo_path::stem;

pub fn read(app: &mut App) -> bool {
    let mut is_used = false;
    for (file, relative) in app.code("") {
        let marks = app.project[file].facts.decls.iter().flat_map(|decl| &decl.marks);
        for id in marks.filter(|mark| mark.kind == MarkKind::FileRoute).map(|mark| &*mark.value) {
            let is_pathless = |part: &str| part.starts_with('_');
            let role = match id.rsplit('/').next().unwrap_or("") {
                "" => FileRole::Screen,
                last if is_pathless(last) || last.starts_with('(') => FileRole::Layout,
                _ => FileRole::Parent,
            };
            let path: Vec<_> =
                id.split('/').filter(|part| !is_pathless(part)).map(|part| part.trim_end_matches('_')).collect();
            app.route(file, role, &without_groups(&path.join("/")), id.trim_matches('/'));
            is_used = true;
        }
        match stem(relative) {
            "__root" => app.found.shell.push((file, ROOT_LAYOUT)),
            "routeTree.gen" => app.found.registries.push(file),
            _ => {}
        }
    }
    is_used
}
