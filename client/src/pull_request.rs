//! A pull or merge request's diff, through the user's own `gh` or `glab`, which hold the credentials.

use std::io;
use std::process::{Command, Stdio};
use std::str::FromStr;

use e2e_impactd_proto::query::Document;
use e2e_impactd_proto::{Error, Result};

use crate::provider::Provider;

/// What comes between the repository and the number in a link.
const LINK_PARTS: [(&str, Provider); 3] =
    [("/-/merge_requests/", Provider::Gitlab), ("/merge_requests/", Provider::Gitlab), ("/pull/", Provider::Github)];

#[derive(Debug, Clone)]
pub struct PullRequest {
    number: u64,
    /// Where a link or a `!` says so.
    provider: Option<Provider>,
    /// The repository's address, from a link.
    repository: Option<String>,
}

impl FromStr for PullRequest {
    type Err = &'static str;

    fn from_str(text: &str) -> std::result::Result<Self, Self::Err> {
        let text = text.trim();
        if let Ok(number) = text.trim_start_matches(['#', '!']).parse() {
            return Ok(Self { number, provider: text.starts_with('!').then_some(Provider::Gitlab), repository: None });
        }
        Self::from_link(text)
            .ok_or("give a number such as 123, or a link such as https://github.com/acme/shop/pull/123")
    }
}

impl PullRequest {
    pub fn from_link(link: &str) -> Option<Self> {
        let (scheme, address) = link.split_once("://").unwrap_or(("https", link));
        if !matches!(scheme, "https" | "http") || address.contains(char::is_whitespace) {
            return None;
        }
        LINK_PARTS.into_iter().find_map(|(part, provider)| {
            let (repository, rest) = address.rsplit_once(part)?;
            let number = rest.split(['/', '#', '?', '.']).next()?.parse().ok()?;
            Some(Self { number, provider: Some(provider), repository: Some(format!("{scheme}://{repository}")) })
        })
    }

    pub fn diff(&self) -> Result<Document> {
        let words = self.command();
        let (program, name) = (&words[0], format!("the diff of request {}", self.number));
        let output = Command::new(program).args(&words[1..]).stdin(Stdio::null()).output().map_err(|error| {
            let why = match error.kind() {
                io::ErrorKind::NotFound => "is not installed".to_owned(),
                _ => format!("cannot be started: {error}"),
            };
            let cure = format!("install {program} and run `{program} auth login`, or give the diff with --diff");
            Error::failed(format!("--pr needs {program}: it {why}"), cure)
        })?;
        if !output.status.success() {
            return Err(Error::input(
                format!("{program} could not get {name}: {}", String::from_utf8_lossy(&output.stderr).trim()),
                format!(
                    "check the number and `{program} auth status`; for a very large one, check it out and use --base"
                ),
            ));
        }
        Ok(Document { name, bytes: output.stdout })
    }

    /// The command that prints the diff.
    pub fn command(&self) -> Vec<String> {
        let number = self.number.to_string();
        let provider = self.provider.or_else(|| Provider::detect(&dunce::canonicalize(".").ok()?));
        let words: &[&str] = match (provider.unwrap_or(Provider::Github), &self.repository) {
            (Provider::Github, None) => &["gh", "pr", "diff", &number],
            (Provider::Github, Some(repository)) => &["gh", "pr", "diff", &format!("{repository}/pull/{number}")],
            (Provider::Gitlab, None) => &["glab", "mr", "diff", &number, "--raw"],
            (Provider::Gitlab, Some(repository)) => &["glab", "mr", "diff", &number, "--raw", "--repo", repository],
        };
        words.iter().map(|word| (*word).to_owned()).collect()
    }
}
