//! One file's facts, as written. Knows neither the file's path nor any other file.
//!
//! A tree is lowered to a small [`Script`], and the script is summarised as [`Facts`].

pub mod catalogue;
pub mod feature;
mod graphql;
mod lower;
mod markup;
pub mod parse;
pub mod rules;
mod style;
mod summary;
pub mod syntax;
mod tokens;
mod traits;

use std::sync::Arc;

use base::library::{Byproduct, Recipe};
use base::repo_path::extension;
use facts::Facts;

pub use self::summary::paths_in_markup;
pub use self::syntax::Script;
use self::syntax::{DEFAULT, Import, ImportForm};
use self::tokens::Tokens;

/// Code nested deeper than this is not parsed, and runs everything when it changes.
const MAX_NESTING: u32 = 1_000;
/// The stack that a thread needs to extract or analyse code nested `MAX_NESTING` deep.
pub const STACK_BYTES: usize = 128 << 20;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Grammar {
    TypeScript,
    Tsx,
    Vue,
    Svelte,
    Astro,
    Html,
    Css,
    Mdx,
    Graphql,
}

impl Grammar {
    /// None for a file that is not parsed.
    pub fn of(path: &str) -> Option<Self> {
        Some(match extension(path) {
            "ts" | "mts" | "cts" => Self::TypeScript,
            "tsx" | "js" | "jsx" | "mjs" | "cjs" => Self::Tsx,
            "vue" => Self::Vue,
            "svelte" | "svx" => Self::Svelte,
            "astro" => Self::Astro,
            "html" | "htm" => Self::Html,
            "css" | "scss" | "sass" | "less" | "styl" | "pcss" => Self::Css,
            "mdx" => Self::Mdx,
            // A page in Markdown names its layout.
            "md" if path.starts_with("src/pages/") || path.contains("/src/pages/") => Self::Mdx,
            "graphql" | "gql" => Self::Graphql,
            _ => return None,
        })
    }

    pub fn is_script(self) -> bool {
        matches!(self, Self::TypeScript | Self::Tsx)
    }
}

pub fn facts_recipe(grammar: Grammar) -> &'static Recipe<Facts> {
    macro_rules! recipe {
        ($name:literal, $grammar:ident) => {
            &Recipe {
                name: $name,
                is_first_reading: true,
                extract: |bytes| facts(Grammar::$grammar, bytes),
                unreadable: Facts::unreadable,
            }
        };
    }
    match grammar {
        Grammar::TypeScript => recipe!("ts", TypeScript),
        Grammar::Tsx => recipe!("tsx", Tsx),
        Grammar::Vue => recipe!("vue", Vue),
        Grammar::Svelte => recipe!("svelte", Svelte),
        Grammar::Astro => recipe!("astro", Astro),
        Grammar::Html => recipe!("html", Html),
        Grammar::Css => recipe!("css", Css),
        Grammar::Mdx => recipe!("mdx", Mdx),
        Grammar::Graphql => recipe!("graphql", Graphql),
    }
}

/// `urlJoin`, `joinURL`, `joinPaths` and the like.
pub fn joins_urls(function: &str) -> bool {
    let name = function.to_ascii_lowercase();
    name.contains("join") && (name.contains("url") || name.contains("path"))
}

/// None for a file that is not interpreted.
pub fn script_recipe(grammar: Grammar) -> Option<&'static Recipe<Script>> {
    macro_rules! recipe {
        ($name:literal, $grammar:ident) => {
            &Recipe {
                name: $name,
                is_first_reading: false,
                extract: |bytes| (script(Grammar::$grammar, bytes), None),
                unreadable: Script::unreadable,
            }
        };
    }
    match grammar {
        Grammar::TypeScript => Some(recipe!("ts script", TypeScript)),
        Grammar::Tsx => Some(recipe!("tsx script", Tsx)),
        _ => None,
    }
}

/// Text that is seldom found outside end-to-end tests and their helpers.
const SIGNS_OF_TEST_CODE: &[&str] = &["@playwright/test", "({ page", "cy.get(", "cy.visit(", "Cypress."];

/// With the file's script if it looks like test code, which would otherwise soon be parsed a second time.
fn facts(grammar: Grammar, bytes: &[u8]) -> (Facts, Option<Byproduct>) {
    let text = base::decode(bytes);
    let mut tokens = Tokens::new(bytes);
    let script = read(grammar, &text, Some(&mut tokens));
    let mut facts = summary::summarise(&script, &tokens.sorted());
    traits::add_traits(&mut facts, &text);
    let is_test_code = SIGNS_OF_TEST_CODE.iter().any(|sign| text.contains(sign));
    let recipe = if is_test_code { script_recipe(grammar) } else { None };
    (facts, recipe.map(|recipe| -> Byproduct { (recipe, Arc::new(script)) }))
}

/// The facts of the HTML that a server's template gives.
pub fn page_facts(html: &str) -> Facts {
    facts(Grammar::Html, html.as_bytes()).0
}

fn script(grammar: Grammar, bytes: &[u8]) -> Script {
    read(grammar, &base::decode(bytes), None)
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
        Grammar::Graphql => graphql::document(&mut script, text, tokens),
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
