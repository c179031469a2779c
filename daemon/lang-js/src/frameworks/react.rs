//! React with a route table of React Router's.

use facts::{CallRole, Framework};

pub struct React;

impl Framework for React {
    fn name(&self) -> &'static str {
        "react"
    }

    fn calls(&self) -> &'static [(CallRole, &'static [&'static str])] {
        &[
            (CallRole::StartsApp, &["createRoot", "hydrateRoot"]),
            (CallRole::MakesRouter, &["createBrowserRouter", "createHashRouter", "BrowserRouter", "HashRouter"]),
        ]
    }
}
