//! SvelteKit.

use base::repo_path::{file_name, parent};
use facts::{App, FileRole, Framework, Method, ShellPart};

use super::without_groups;

pub struct SvelteKit;

impl Framework for SvelteKit {
    fn name(&self) -> &'static str {
        "sveltekit"
    }

    fn apply(&self, app: &mut App) -> bool {
        let mut is_used = false;
        for (file, relative) in app.code("src/routes") {
            let folder = parent(relative);
            let role = match file_name(relative).split(['.', '@']).next() {
                Some("+page") => FileRole::Screen,
                Some("+server") => FileRole::Endpoint(Method::Any),
                Some("+layout" | "+error") if folder.is_empty() => {
                    app.found.shell.push((file, ShellPart::RootLayout));
                    continue;
                }
                Some("+layout" | "+error") => FileRole::Layout,
                _ => continue,
            };
            app.route(file, role, &without_groups(folder), folder);
            is_used = true;
        }
        if is_used {
            app.shell(
                &[
                    "src/app",
                    "src/error",
                    "src/hooks.client",
                    "src/service-worker",
                    "src/service-worker/index",
                    "src/instrumentation.server",
                ],
                ShellPart::Startup,
            );
            // The shared hooks may reroute any URL.
            app.shell(&["src/hooks", "src/hooks.server", "src/hooks.server/index"], ShellPart::Guard);
            let matchers = app.code("src/params");
            app.found.shell.extend(matchers.into_iter().map(|(file, _)| (file, ShellPart::PartOfRouteTable)));
        }
        is_used
    }
}
