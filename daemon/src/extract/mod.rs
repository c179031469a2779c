//! One file's facts, as written. Knows neither the file's path nor any other file.

pub mod parse;

use bincode::{Decode, Encode};

/// Part of every cache key: raise it when the same bytes would give other facts.
pub const VERSION: u32 = 1;
/// A larger source file is not parsed, and runs everything when it changes.
pub const MAX_FILE_BYTES: u64 = 4 << 20;
/// Code nested deeper than this is not parsed, and runs everything when it changes.
pub const MAX_NESTING: u32 = 1_000;
/// The stack that a thread needs to extract or analyse code nested [`MAX_NESTING`] deep.
pub const STACK_BYTES: usize = 128 << 20;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Encode, Decode)]
pub enum Grammar { TypeScript, Tsx, Vue, Svelte, Astro, Html, Css }

impl Grammar {
    /// None for a file that is not parsed.
    pub fn of(path: &str) -> Option<Self> {
        Some(match crate::repo_path::extension(path) {
            "ts" | "mts" | "cts" => Self::TypeScript,
            "tsx" | "js" | "jsx" | "mjs" | "cjs" => Self::Tsx,
            _ => return None,
        })
    }
}

#[derive(Debug, Default, Encode, Decode)]
pub struct Facts { pub problem: Option<String> }

impl Facts {
    /// The facts of a file that could not be read, for the reason given.
    pub fn unreadable(problem: &str) -> Self { Self { problem: Some(problem.to_owned()) } }
}

#[derive(Debug, Default, Encode, Decode)]
pub struct Script { pub problem: Option<String> }

impl Script {
    /// The script of a file that could not be read, for the reason given.
    pub fn unreadable(problem: &str) -> Self { Self { problem: Some(problem.to_owned()) } }
}

pub fn facts(_grammar: Grammar, _bytes: &[u8]) -> Facts { Facts::default() }

pub fn script(_grammar: Grammar, _bytes: &[u8]) -> Script { Script::default() }
