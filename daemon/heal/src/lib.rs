//! Edits to specs, the ledger of heals in git, and static checks of one test. Knows no model.

pub mod checks;
pub mod compare;
pub mod ledger;
pub mod syntax;
