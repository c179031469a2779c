//! SvelteKit.

use super::{App, FileRole, ROOT_LAYOUT, STARTUP, without_groups};
use crate::extract::facts::Method;
use crate::repo_path::{file_name, parent};

pub fn read(app: &mut App) -> bool {
    let mut is_used = false;
    for (file, relative) in app.code("src/routes") {
        let folder = parent(relative);
        let role = match file_name(relative).split(['.', '@']).next() {
            Some("+page") => FileRole::Screen,
            Some("+server") => FileRole::Endpoint(Method::Any),
            Some("+layout" | "+error") if folder.is_empty() => {
                app.found.shell.push((file, ROOT_LAYOUT));
                continue;
            }
            Some("+layout" | "+error") => FileRole::Layout,
            _ => continue,
        };
        app.route(file, role, &without_groups(folder), folder);
        is_used = true;
    }
    if is_used {
        app.shell(&["src/app", "src/error", "src/hooks", "src/hooks.client", "src/service-worker"], STARTUP);
        app.guards(&["src/hooks.server"]);
        let matchers = app.code("src/params");
        app.found.shell.extend(matchers.into_iter().map(|(file, _)| (file, "part of the route table")));
    }
    is_used
}
