//! Fiber: `app.Group("/api")`, `app.Use("/admin", auth)` and `app.Mount("/shop", shop)`.

use super::{Call, Rules};

pub const RULES: Rules = Rules {
    package: "github.com/gofiber/fiber",
    makers: &["New"],
    types: &["App", "Router", "Group"],
    calls: &[
        (Call::Handles, &["Get", "Post", "Put", "Patch", "Delete", "Head", "Options", "All", "Add"]),
        (Call::Mounts, &["Mount"]),
        (Call::ServesFiles, &["Static"]),
        (Call::Groups, &["Group", "Route"]),
        (Call::Wraps, &["Use"]),
        (Call::SetsName, &["Name"]),
    ],
    renderers: &["Render"],
};
