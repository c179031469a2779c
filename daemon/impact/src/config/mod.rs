//! `e2e-impact.toml`.

mod globs;
mod table;

use e2e_impactd_proto::Result;
use facts::Languages;
use globset::GlobSet;
use model::Model;

pub use self::globs::{Anchor, compile as globs};
use self::table::{Source, Table};

pub use e2e_impactd_proto::CONFIG_FILE;

#[derive(Debug, Clone)]
pub struct Config {
    /// Equal only for configurations that were read from the same bytes.
    pub fingerprint: u64,
    pub base: Option<String>,
    /// None leaves the Safety Net to be found; an empty list turns it off.
    pub safety_net: Option<Vec<TagOrGlob>>,
    pub quarantine: Vec<TagOrGlob>,
    pub global: GlobSet,
    pub inert: GlobSet,
    /// As written, so that two configurations can be compared.
    pub exclude_suites: Vec<String>,
    excluded: GlobSet,
    pub uncovered: Uncovered,
    pub trust_measured: bool,
    pub daemon: bool,
    pub rules: Vec<Rule>,
    pub heal: Heal,
}

#[derive(Debug, Clone)]
pub struct TagOrGlob {
    /// As written: a tag with its `@`, or a glob.
    pub text: String,
    pub specs: GlobSet,
}

/// What a changed file costs when no spec reaches its screens and endpoints.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Uncovered {
    RunAll,
    SafetyNet,
}

/// An edge that no analysis can see.
#[derive(Debug, Clone)]
pub struct Rule {
    pub sources: GlobSet,
    pub specs: GlobSet,
    /// The source globs as written, to name the rule.
    pub name: String,
    pub line: u32,
    /// Whether the sources reach no other spec, whatever tracing says.
    pub only: bool,
}

#[derive(Debug, Clone)]
pub struct Heal {
    pub window_days: u32,
    pub threshold: u32,
    /// The healer's program and arguments; empty where none is configured.
    pub command: Vec<String>,
}

impl Default for Config {
    fn default() -> Self {
        Self {
            fingerprint: 0,
            base: None,
            safety_net: None,
            quarantine: Vec::new(),
            global: GlobSet::empty(),
            inert: GlobSet::empty(),
            exclude_suites: Vec::new(),
            excluded: GlobSet::empty(),
            uncovered: Uncovered::RunAll,
            trust_measured: false,
            daemon: true,
            rules: Vec::new(),
            heal: Heal { window_days: 90, threshold: 3, command: Vec::new() },
        }
    }
}

const TOP_KEYS: &[&str] = &[
    "base",
    "safety_net",
    "quarantine",
    "global",
    "inert",
    "exclude_suites",
    "uncovered",
    "trust_measured",
    "daemon",
    "rule",
    "heal",
];
const RULE_KEYS: &[&str] = &["sources", "specs", "only"];
const HEAL_KEYS: &[&str] = &["window_days", "threshold", "command"];

impl Config {
    pub fn has_rule_for(&self, path: &str) -> bool {
        self.rules.iter().any(|rule| rule.sources.is_match(path))
    }

    /// The model of no files, from which every model under this configuration is made.
    pub fn empty_model(&self, languages: Languages) -> Model {
        let excluded = self.excluded.clone();
        Model::empty(languages, move |config| excluded.is_match(config))
    }

    pub fn parse(bytes: &[u8]) -> Result<Self> {
        let (text, ..) = encoding_rs::UTF_8.decode(bytes);
        let source = Source(&text);
        let document = source.parse()?;
        let top = Table::new(source, &document, 0, TOP_KEYS)?;
        let default = Self::default();
        let uncovered = [("run-all", Uncovered::RunAll), ("safety-net", Uncovered::SafetyNet)];
        Ok(Self {
            fingerprint: xxhash_rust::xxh3::xxh3_64(bytes),
            base: top.text("base")?,
            safety_net: tags_or_globs(&top, "safety_net")?,
            quarantine: tags_or_globs(&top, "quarantine")?.unwrap_or_default(),
            global: glob_set(&top, "global", Anchor::Root)?,
            inert: glob_set(&top, "inert", Anchor::Root)?,
            exclude_suites: top.list("exclude_suites")?.unwrap_or_default(),
            excluded: glob_set(&top, "exclude_suites", Anchor::AnyFolder)?,
            uncovered: top.choice("uncovered", &uncovered)?.unwrap_or(default.uncovered),
            trust_measured: top.switch("trust_measured")?.unwrap_or(default.trust_measured),
            daemon: top.switch("daemon")?.unwrap_or(default.daemon),
            rules: top.tables("rule", RULE_KEYS)?.iter().map(rule).collect::<Result<_>>()?,
            heal: match top.table("heal", HEAL_KEYS)? {
                Some(table) => heal(&table, default.heal)?,
                None => default.heal,
            },
        })
    }
}

fn glob_set(table: &Table, key: &str, anchor: Anchor) -> Result<GlobSet> {
    let patterns = table.list(key)?.unwrap_or_default();
    globs::compile(&patterns, anchor).map_err(|error| table.locate(key, error))
}

fn tags_or_globs(top: &Table, key: &str) -> Result<Option<Vec<TagOrGlob>>> {
    let entry = |text: String| {
        let specs = globs::compile(&[&text], Anchor::AnyFolder).map_err(|error| top.locate(key, error))?;
        Ok(TagOrGlob { text: text.trim().to_owned(), specs })
    };
    top.list(key)?.map(|entries| entries.into_iter().map(entry).collect()).transpose()
}

fn rule(table: &Table) -> Result<Rule> {
    let name = table.required_list("sources")?.join(", ");
    table.required_list("specs")?;
    Ok(Rule {
        sources: glob_set(table, "sources", Anchor::Root)?,
        specs: glob_set(table, "specs", Anchor::AnyFolder)?,
        name,
        line: table.line(),
        only: table.switch("only")?.unwrap_or(false),
    })
}

fn heal(table: &Table, default: Heal) -> Result<Heal> {
    Ok(Heal {
        window_days: table.count("window_days")?.unwrap_or(default.window_days),
        threshold: table.count("threshold")?.unwrap_or(default.threshold),
        command: table.words("command")?.unwrap_or(default.command),
    })
}
