//! The standard library: `mux.HandleFunc("GET /items/{id}", show)`, and html/template.

use super::{Call, Rules};

pub const RULES: Rules = Rules {
    package: "net/http",
    makers: &["NewServeMux"],
    types: &["ServeMux"],
    calls: &[(Call::Handles, &["Handle", "HandleFunc"])],
    renderers: &["ExecuteTemplate", "Lookup"],
};
