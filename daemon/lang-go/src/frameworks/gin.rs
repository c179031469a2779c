//! Gin: `api := r.Group("/api", auth)`, and `api.GET("/items/:id", show)`.

use super::{Call, Rules};

pub const RULES: Rules = Rules {
    package: "github.com/gin-gonic/gin",
    makers: &["New", "Default"],
    types: &["Engine", "RouterGroup", "IRouter", "IRoutes"],
    calls: &[
        (Call::Handles, &["GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS", "Any", "Match", "Handle"]),
        (Call::ServesFiles, &["Static", "StaticFS", "StaticFile", "StaticFileFS"]),
        (Call::FallsBack, &["NoRoute", "NoMethod"]),
        (Call::Groups, &["Group"]),
        (Call::Wraps, &["Use"]),
    ],
    renderers: &["HTML"],
};
