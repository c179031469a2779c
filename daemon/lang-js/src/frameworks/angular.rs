//! The files that the Angular CLI loads by itself. Angular's routes are entries of a route table.

use facts::{App, CallRole, Framework, ShellPart};

pub struct Angular;

impl Framework for Angular {
    fn name(&self) -> &'static str {
        "angular"
    }

    fn apply(&self, app: &mut App) -> bool {
        let is_used = app.uses("@angular/core") || app.project.id(&app.id.path("angular.json")).is_some();
        if is_used {
            app.shell(&["src/styles", "src/polyfills"], ShellPart::Startup);
        }
        is_used
    }

    fn calls(&self) -> &'static [(CallRole, &'static [&'static str])] {
        &[
            (CallRole::StartsApp, &["bootstrapApplication", "bootstrapModule"]),
            (CallRole::MakesRouter, &["provideRouter", "RouterModule.forRoot"]),
        ]
    }
}
