//! chi: `r.Route("/items", func(r chi.Router) {…})`, `r.With(auth).Get(…)` and `r.Mount("/admin", admin())`.

use super::{Call, Rules};

pub const RULES: Rules = Rules {
    package: "github.com/go-chi/chi",
    makers: &["NewRouter", "NewMux"],
    types: &["Router", "Mux"],
    calls: &[
        (Call::Handles, &["Get", "Post", "Put", "Patch", "Delete", "Head", "Options", "Method", "MethodFunc"]),
        (Call::Mounts, &["Mount"]),
        (Call::FallsBack, &["NotFound", "MethodNotAllowed"]),
        (Call::Groups, &["Route", "Group", "With"]),
        (Call::Wraps, &["Use"]),
    ],
    renderers: &[],
};
