//! Why a test is red. Runs nothing: the client brings the runner's messages.

mod diagnose;
mod drift;
mod failure;
mod locate;

pub use self::diagnose::diagnose;
pub use self::drift::drift;
pub use self::locate::{is_test_file, locate};
