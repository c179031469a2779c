//! Echo: `g := e.Group("/admin")`, and `g.GET("/items", list, middleware)`.

use super::{Call, Rules};

pub const RULES: Rules = Rules {
    package: "github.com/labstack/echo",
    makers: &["New", "NewWithConfig"],
    types: &["Echo", "Group"],
    calls: &[
        (Call::Handles, &["GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS", "Any", "Match", "Add"]),
        (Call::ServesFiles, &["Static", "StaticFS", "File", "FileFS"]),
        (Call::FallsBack, &["RouteNotFound"]),
        (Call::Groups, &["Group"]),
        (Call::Wraps, &["Use", "Pre"]),
    ],
    renderers: &["Render"],
};
