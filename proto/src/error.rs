//! The one shape of a failure: what went wrong, and what to do about it.

use bincode::{Decode, Encode};

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, Clone, PartialEq, Eq, Encode, Decode)]
pub struct Error {
    pub kind: ErrorKind,
    pub cause: String,
    pub cure: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Encode, Decode)]
pub enum ErrorKind {
    /// Bad usage or input: exit 2.
    Input,
    /// Could not answer: exit 3.
    Failed,
}

impl Error {
    pub fn input(cause: impl Into<String>, cure: impl Into<String>) -> Self {
        Self { kind: ErrorKind::Input, cause: cause.into(), cure: cure.into() }
    }

    pub fn failed(cause: impl Into<String>, cure: impl Into<String>) -> Self {
        Self { kind: ErrorKind::Failed, cause: cause.into(), cure: cure.into() }
    }
}
