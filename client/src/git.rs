//! The git program, for what the client asks of it without the daemon.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use e2e_impactd_proto::{Error, Result};

#[derive(Clone, Copy)]
pub struct Git<'a> {
    pub root: &'a Path,
}

impl Git<'_> {
    /// What git prints, without the last line ending.
    pub fn ask(self, args: &[&str]) -> Result<String> {
        self.ask_about(args, Stdio::null())
    }

    pub fn ask_about(self, args: &[&str], input: Stdio) -> Result<String> {
        let output = Command::new("git").current_dir(self.root).args(args).stdin(input).output();
        let output = output.map_err(|error| Error::failed(format!("cannot run git: {error}"), "put git on PATH"))?;
        if !output.status.success() {
            return Err(Error::input(
                format!("`git {}` failed: {}", args.join(" "), String::from_utf8_lossy(&output.stderr).trim()),
                "run this inside a git repository that you can write to",
            ));
        }
        let text = String::from_utf8_lossy(&output.stdout);
        Ok(text.strip_suffix('\n').unwrap_or(&text).to_owned())
    }

    /// Where git keeps `name`; for `hooks`, this follows `core.hooksPath`.
    pub fn path(self, name: &str) -> Result<PathBuf> {
        Ok(self.root.join(self.ask(&["rev-parse", "--git-path", name])?))
    }
}
