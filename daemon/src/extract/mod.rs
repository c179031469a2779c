//! One file's facts, as written. Knows neither the file's path nor any other file.
//!
//! A tree is lowered to a small [`Script`], and the script is summarised as [`Facts`].

pub mod facts;
mod lower;
mod markup;
pub mod parse;
mod style;
mod summary;
pub mod syntax;
mod tokens;

use bincode::{Decode, Encode};

pub use self::facts::Facts;
pub use self::summary::{ROUTE_NAME, is_test_id, without_symbols};
pub use self::syntax::Script;
use self::syntax::{DEFAULT, Import, ImportForm};
use self::tokens::Tokens;
use crate::repo_path::extension;

/// A larger source file is not parsed, and runs everything when it changes.
pub const MAX_FILE_BYTES: u64 = 4 << 20;
/// Code nested deeper than this is not parsed, and runs everything when it changes.
pub const MAX_NESTING: u32 = 1_000;
/// The stack that a thread needs to extract or analyse code nested [`MAX_NESTING`] deep.
pub const STACK_BYTES: usize = 128 << 20;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Encode, Decode)]
pub enum Grammar {
    TypeScript,
    Tsx,
    Vue,
    Svelte,
    Astro,
    Html,
    Css,
    Mdx,
}

impl Grammar {
    /// None for a file that is not parsed.
    pub fn of(path: &str) -> Option<Self> {
        Some(match extension(path) {
            "ts" | "mts" | "cts" => Self::TypeScript,
            "tsx" | "js" | "jsx" | "mjs" | "cjs" => Self::Tsx,
            "vue" => Self::Vue,
            "svelte" => Self::Svelte,
            "astro" => Self::Astro,
            "html" | "htm" => Self::Html,
            "css" | "scss" | "sass" | "less" | "styl" | "pcss" => Self::Css,
            "mdx" => Self::Mdx,
            _ => return None,
        })
    }

    pub fn is_script(self) -> bool {
        matches!(self, Self::TypeScript | Self::Tsx)
    }
}

/// Text that is seldom found outside end-to-end tests and their helpers.
const SIGNS_OF_TEST_CODE: &[&str] = &["@playwright/test", "({ page", "cy.get(", "cy.visit(", "Cypress."];

/// With the file's [`script`] if it looks like test code, which would otherwise soon be parsed a second time.
pub fn facts_and_likely_script(grammar: Grammar, bytes: &[u8]) -> (Facts, Option<Script>) {
    let text = parse::decode(bytes);
    let mut tokens = Tokens::new(bytes);
    let script = read(grammar, &text, Some(&mut tokens));
    let facts = summary::summarise(&script, &tokens.sorted());
    let is_test_code = grammar.is_script() && SIGNS_OF_TEST_CODE.iter().any(|sign| text.contains(sign));
    (facts, is_test_code.then_some(script))
}

pub fn script(grammar: Grammar, bytes: &[u8]) -> Script {
    read(grammar, &parse::decode(bytes), None)
}

fn read(grammar: Grammar, text: &str, tokens: Option<&mut Tokens>) -> Script {
    if let Err(problem) = parse::check_limits(text) {
        return Script::unreadable(&problem);
    }
    if let Some(script) = as_link(text) {
        return script;
    }
    let mut script = Script::default();
    match grammar {
        Grammar::TypeScript | Grammar::Tsx => lower::module(&mut script, grammar, lower::Source::whole(text), tokens),
        Grammar::Css => style::stylesheet(&mut script, text, tokens),
        _ => markup::document(&mut script, grammar, text, tokens),
    }
    script
}

/// Git keeps a symbolic link as the path of its target, and the link exports what the target does.
fn as_link(text: &str) -> Option<Script> {
    let is_path = Grammar::of(text).is_some()
        && !text.contains(|letter: char| letter.is_whitespace() || "'\";=".contains(letter));
    let forms = [ImportForm::ReExportAll, ImportForm::ReExport { exported: DEFAULT.into(), imported: DEFAULT.into() }];
    let import = |form| Import { specifier: format!("./{text}").into(), line: 1, form };
    is_path.then(|| Script { imports: forms.map(import).into(), ..Script::default() })
}
