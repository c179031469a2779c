//! What is known of files in any language, and the two traits through which a language and its frameworks say it.

mod conventions;
pub mod dependencies;
mod facts;
mod language;
pub mod locales;
mod marks;
pub mod nature;
mod outline;
pub mod program;
mod project;
mod suite;
pub mod symbols;
pub mod tasks;
pub mod test_ids;
mod trace;
pub mod url;

pub use base::ids::FileId;

pub use self::conventions::{App, CallRole, Conventions, FileRole, FileRoute, Framework, Purview, ShellPart};
pub use self::facts::*;
pub use self::language::{Alias, Language, Languages, Messages, Resolver, Syntax, Target};
pub use self::marks::{Filling, Mark, MarkKind, Method};
pub use self::nature::{Form, Inert, Kind, Nature};
pub use self::outline::{Heading, Outline, Profile};
pub use self::project::packages::{self, Package, PackageFolder, PackageId};
pub use self::project::values::spell;
pub use self::project::{At, Node, Project};
pub use self::suite::{Plan, PlannedSpec, Setup, SuiteId, SuiteKey};
pub use self::trace::{
    Choice, Drive, ElementKind, Leap, LeapKind, Purpose, Sought, SoughtId, SoughtKind, Trace, UrlUse,
};
