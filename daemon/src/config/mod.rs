//! `e2e-impact.toml`.

use globset::GlobSet;

#[derive(Debug, Default, Clone)]
pub struct Config {
    pub base: Option<String>,
    pub global: GlobSet,
    pub inert: GlobSet,
    pub rules: Vec<Rule>,
}

/// An edge that no analysis can see.
#[derive(Debug, Clone)]
pub struct Rule {
    pub sources: GlobSet,
    pub specs: GlobSet,
    /// The source globs as written, to name the rule.
    pub name: String,
    pub line: u32,
}
