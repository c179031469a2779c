//! The vocabulary that several answers share.

use bincode::{Decode, Encode};
use serde::Serialize;

/// Declares an enum whose variants have one spelling, in JSON and in text alike.
#[macro_export]
macro_rules! term {
    ($(#[$doc:meta])* $name:ident { $($(#[$variant_doc:meta])* $variant:ident = $word:literal),+ $(,)? }) => {
        $(#[$doc])*
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, bincode::Encode, bincode::Decode, serde::Serialize)]
        pub enum $name {
            $($(#[$variant_doc])* #[serde(rename = $word)] $variant),+
        }

        impl $name {
            pub fn as_str(self) -> &'static str {
                match self { $(Self::$variant => $word),+ }
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(self.as_str())
            }
        }
    };
}

term!(Framework { Cypress = "cypress", Playwright = "playwright" });
term!(
    /// Ordered from weakest to strongest.
    Confidence { Low = "low", Medium = "medium", High = "high" }
);
term!(
    /// Ordered from weakest to strongest.
    Tier { ShouldRun = "should-run", MustRun = "must-run" }
);
term!(Side { Source = "source", Test = "test", Inert = "inert" });
term!(Status { Added = "added", Modified = "modified", Deleted = "deleted", Renamed = "renamed" });
term!(CauseKind { Global = "global", Unmapped = "unmapped", Uncovered = "uncovered" });
term!(PlaceKind { Screen = "screen", Endpoint = "endpoint" });
term!(Signal {
    SpecChanged = "spec-changed",
    Import = "import",
    TestId = "test-id",
    Selector = "selector",
    Route = "route",
    Text = "text",
    Api = "api",
    Rule = "rule",
    Measured = "measured",
    Description = "description",
    Requirement = "requirement",
    /// A reference that could not be resolved may mean the changed code. `at` is its place, and `value` the reason.
    Doubt = "doubt",
    /// The spec reaches code that imports a changed package. `value` is the chain from that package to the import.
    Dependency = "dependency",
});

/// One way in which a changed file reaches a spec.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Encode, Decode, Serialize)]
pub struct Reason {
    pub signal: Signal,
    pub value: String,
    pub confidence: Confidence,
    pub changed: String,
    /// In order, the files between the changed one and the one that carries the signal.
    pub via: Vec<String>,
    /// `path:line` on the spec's side.
    pub at: String,
}

/// Why a changed file runs everything.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Encode, Decode, Serialize)]
pub struct RunAllCause {
    pub path: String,
    pub kind: CauseKind,
    pub reason: String,
    /// What would let the file select fewer specs; none where running everything is simply right.
    pub cure: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Encode, Decode, Serialize)]
pub struct Warning {
    pub kind: String,
    pub message: String,
}

impl Warning {
    pub fn new(kind: &str, message: impl Into<String>) -> Self {
        Self { kind: kind.to_owned(), message: message.into() }
    }
}

/// A screen or an endpoint, by its route pattern: `/users/:id`, or `POST /api/orders` where a handler has a method.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Encode, Decode, Serialize)]
pub struct Place {
    pub kind: PlaceKind,
    pub route: String,
    /// The file that declares it.
    pub file: String,
}
