//! The formats in which a selection is printed.

use std::io::{self, IsTerminal};
use std::num::NonZeroUsize;

use e2e_impactd_proto::query::Selection;
use e2e_impactd_proto::terms::Framework;
use e2e_impactd_proto::{Error, Result};

use crate::budget::Timings;
use crate::page::Length;
use crate::runner::{self, formats};
use crate::session::Session;
use crate::{escape, output, report};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// The report, for a terminal
    #[default]
    Text,
    /// The report, for a script
    Json,
    /// The report, for a pull request comment
    Markdown,
    /// The specs to run, one a line
    Paths,
    /// How many specs to run
    Count,
    /// Arguments for `playwright test`, started in the current directory
    Playwright,
    /// Arguments for `cypress run`, started in the current directory
    Cypress,
    /// A job matrix for GitHub Actions, on one line
    Github,
}

/// How much the text report holds without `--full`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Detail {
    Brief,
    EverySection,
}

#[derive(Debug, Clone, clap::Args)]
#[command(next_help_heading = "Output")]
pub struct FormatArgs {
    /// What to print
    #[arg(long, value_enum, default_value_t)]
    format: Format,

    /// With --format paths, end each path with NUL instead of a line break
    #[arg(short = 'z')]
    nul: bool,

    /// With --format github, split each suite's specs among up to N jobs, by time where that is known
    #[arg(long, value_name = "N")]
    shards: Option<NonZeroUsize>,

    #[command(flatten)]
    length: Length,
}

impl FormatArgs {
    /// Refuses flags that the format would ignore.
    pub fn check(&self) -> Result<()> {
        if self.nul && self.format != Format::Paths {
            return Err(Error::input("-z applies only to a list of paths", "add --format paths"));
        }
        if self.shards.is_some() && self.format != Format::Github {
            return Err(Error::input("--shards applies only to a job matrix", "add --format github"));
        }
        Ok(())
    }

    /// Whether the format prints nothing but `run`.
    pub fn is_bare(&self) -> bool {
        matches!(self.format, Format::Paths | Format::Count)
    }

    /// Whether the format is for a runner, or for a job that starts one.
    pub fn is_for_runners(&self) -> bool {
        matches!(self.format, Format::Playwright | Format::Cypress | Format::Github)
    }

    /// Whether the format explains the selection, and so shows its order.
    pub fn is_report(&self) -> bool {
        matches!(self.format, Format::Text | Format::Json | Format::Markdown)
    }

    pub fn print(
        &self,
        mut selection: Selection,
        detail: Detail,
        timings: Option<&Timings>,
        session: &Session,
    ) -> Result<()> {
        if self.is_for_runners() {
            runner::require_one(&selection.suites)?;
        }
        match self.format {
            Format::Text if detail == Detail::Brief && !self.length.is_full() => {
                output::print_styled(&report::brief(&selection))
            }
            Format::Text => output::print_styled(&report::text(&selection, self.length)),
            Format::Json => {
                report::complete_map(&mut selection);
                output::print_json(&selection)
            }
            Format::Markdown => output::print(report::markdown(&selection, self.length)),
            Format::Paths | Format::Count => self.print_bare(&selection.run),
            Format::Playwright => formats::print_arguments(session, &selection, Framework::Playwright),
            Format::Cypress => formats::print_arguments(session, &selection, Framework::Cypress),
            Format::Github => formats::print_matrix(session, &selection, self.shards, timings),
        }
    }

    pub fn print_bare(&self, run: &[String]) -> Result<()> {
        if self.format == Format::Count {
            return output::print(format!("{}\n", run.len()));
        }
        if let Some(path) = run.iter().find(|path| !self.nul && path.contains('\n')) {
            return Err(Error::input(format!("the path {path:?} holds a line break"), "add -z, or use --format json"));
        }
        let (end, is_seen) = (if self.nul { '\0' } else { '\n' }, io::stdout().is_terminal());
        let line = |path: &String| format!("{}{end}", if is_seen { escape::terminal(path) } else { path.into() });
        output::print(run.iter().map(line).collect::<String>())
    }
}
