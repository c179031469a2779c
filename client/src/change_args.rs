//! The flags that say what the change is, for every command that takes one.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use e2e_impactd_proto::query::{Document, Intake, Query};
use e2e_impactd_proto::{Error, Result};

use crate::pull_request::PullRequest;

/// A diff, a file list or a matrix may be this large.
const MAX_DOCUMENT_MIB: u64 = 48;

#[derive(Debug, Clone, Default, clap::Args)]
#[command(
    next_help_heading = "The change (by default, from the merge base with the default branch to the working tree)"
)]
pub struct ChangeArgs {
    /// From the merge base with REF to the working tree
    #[arg(long, value_name = "REF", group = "intake")]
    base: Option<String>,

    /// From HEAD to git's index
    #[arg(long, group = "intake")]
    staged: bool,

    /// These files, folders or modules, each taken as changed throughout
    #[arg(long, value_name = "PATH", num_args = 1.., group = "intake")]
    files: Vec<String>,

    /// The same, listed in FILE; - for standard input
    #[arg(long, value_name = "FILE", group = "intake")]
    files_from: Option<PathBuf>,

    /// A unified diff, applied to the checkout or not; - for standard input
    #[arg(long, value_name = "FILE", group = "intake")]
    diff: Option<PathBuf>,

    /// A pull or merge request's diff, which your own `gh` or `glab` fetches
    #[arg(long, value_name = "NUMBER|URL", group = "intake")]
    pr: Option<PullRequest>,

    /// The change in plain language
    #[arg(long, value_name = "TEXT", group = "intake", allow_hyphen_values = true)]
    describe: Option<String>,

    /// No change: every spec, as for a nightly run
    #[arg(long, group = "intake")]
    all: bool,

    /// Add the edges of a requirement traceability matrix: CSV, TSV or a Markdown table
    #[arg(long, value_name = "FILE")]
    rtm: Option<PathBuf>,

    /// Use a recording made elsewhere, and not this clone's own; repeatable, as for shards
    #[arg(long, value_name = "FILE")]
    recording: Vec<String>,

    /// Keep to the suite of this Playwright or Cypress config
    #[arg(long, value_name = "FILE")]
    config: Option<String>,
}

impl ChangeArgs {
    /// Reads the files, or the standard input, that the flags name.
    pub fn query(&self) -> Result<Query> {
        if self.documents().filter(|path| is_stdin(path)).count() > 1 {
            return Err(Error::input("standard input can be read only once", "give --rtm a file"));
        }
        let intake = if let Some(text) = &self.describe {
            refuse_link(text.trim())?;
            Intake::Description(text.clone())
        } else if let Some(diff) = &self.diff {
            refuse_link(&diff.to_string_lossy())?;
            Intake::Diff(read(diff)?)
        } else if let Some(request) = &self.pr {
            Intake::Diff(within_limit(request.diff()?)?)
        } else if let Some(list) = &self.files_from {
            Intake::FileList(read(list)?)
        } else if !self.files.is_empty() {
            Intake::Files(self.files.clone())
        } else if self.all {
            Intake::Everything
        } else if self.staged {
            Intake::Staged
        } else {
            Intake::Git { base: self.base.clone() }
        };
        let rtm = self.rtm.as_deref().map(read).transpose()?;
        Ok(Query { intake, recordings: self.recording.clone(), config: self.config.clone(), rtm, ..Query::default() })
    }

    pub fn reads_stdin(&self) -> bool {
        self.documents().any(|path| is_stdin(path))
    }

    fn documents(&self) -> impl Iterator<Item = &PathBuf> {
        [&self.diff, &self.files_from, &self.rtm].into_iter().flatten()
    }
}

fn is_stdin(path: &Path) -> bool {
    path == Path::new("-")
}

fn read(path: &Path) -> Result<Document> {
    let name = if is_stdin(path) { "standard input".to_owned() } else { path.display().to_string() };
    let unreadable =
        |error| Error::input(format!("cannot read {name}: {error}"), "give a file, or - for standard input");
    let source: Box<dyn Read> =
        if is_stdin(path) { Box::new(io::stdin()) } else { Box::new(File::open(path).map_err(unreadable)?) };
    let mut bytes = Vec::new();
    source.take((MAX_DOCUMENT_MIB << 20) + 1).read_to_end(&mut bytes).map_err(unreadable)?;
    within_limit(Document { name, bytes })
}

fn within_limit(document: Document) -> Result<Document> {
    if document.bytes.len() as u64 > MAX_DOCUMENT_MIB << 20 {
        let cure = "for a large change, check its branch out and use --base";
        return Err(Error::input(format!("{} is larger than {MAX_DOCUMENT_MIB} MiB", document.name), cure));
    }
    Ok(document)
}

/// Only `--pr` has anything fetched, so a link given elsewhere gets the command that works.
fn refuse_link(text: &str) -> Result<()> {
    let is_link = ["https://", "http://", "github.com/"].iter().any(|start| text.starts_with(start));
    if !is_link || text.contains(char::is_whitespace) {
        return Ok(());
    }
    let (fetch, cure) = match PullRequest::from_link(text) {
        Some(request) => (request.command(), "give it to --pr, or pipe the diff in"),
        None => (["curl", "-fsSL", text].map(str::to_owned).to_vec(), "pipe the diff in"),
    };
    let fetch = shlex::try_join(fetch.iter().map(String::as_str)).unwrap_or_default();
    Err(Error::input(format!("{text} is a link"), format!("{cure}: {fetch} | e2e-impactd query --diff -")))
}
