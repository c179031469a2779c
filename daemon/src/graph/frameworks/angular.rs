//! The files that the Angular CLI loads by itself. Angular's routes are entries of a route table.

use super::{App, STARTUP};

pub fn read(app: &mut App) -> bool {
    let is_used = app.uses("@angular/core") || app.project.id(&app.package.path("angular.json")).is_some();
    if is_used {
        app.shell(&["src/styles", "src/polyfills"], STARTUP);
    }
    is_used
}
