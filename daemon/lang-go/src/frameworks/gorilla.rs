//! gorilla/mux: `r.PathPrefix("/api").Subrouter()`, and a verb that is chained to its route.

use super::{Call, Rules};

pub const RULES: Rules = Rules {
    package: "github.com/gorilla/mux",
    makers: &["NewRouter"],
    types: &["Router"],
    calls: &[
        (Call::Handles, &["Handler", "HandlerFunc"]),
        (Call::Groups, &["Subrouter"]),
        (Call::Wraps, &["Use"]),
        (Call::SetsPath, &["Path"]),
        (Call::SetsPrefix, &["PathPrefix"]),
        (Call::SetsMethods, &["Methods"]),
        (Call::SetsName, &["Name"]),
        (
            Call::Refines,
            &[
                "NewRoute",
                "Host",
                "Schemes",
                "Headers",
                "HeadersRegexp",
                "Queries",
                "StrictSlash",
                "SkipClean",
                "UseEncodedPath",
            ],
        ),
    ],
    renderers: &[],
};
