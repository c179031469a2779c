//! Our jobs in lefthook, which rewrites git's hooks from its config.
//!
//! The jobs live in a file of their own that the config `extends`, so the user's YAML is only ever added to.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use super::block;
use crate::runner::find_program;

pub const JOBS_FILE: &str = ".lefthook/e2e-impactd.yml";
const STEMS: [&str; 3] = ["lefthook", ".lefthook", ".config/lefthook"];
const EXTENSIONS: [&str; 5] = ["yml", "yaml", "toml", "json", "jsonc"];

pub struct Lefthook<'a> {
    root: &'a Path,
    stem: &'static str,
}

impl<'a> Lefthook<'a> {
    pub fn find(root: &'a Path) -> Option<Self> {
        STEMS.into_iter().map(|stem| Self { root, stem }).find(|lefthook| lefthook.configs().next().is_some())
    }

    /// Each job is a hook's name and its shell lines. Returns the config that reads them; none if none can be made to.
    pub fn install(&self, jobs: &[(&str, String)]) -> io::Result<Option<PathBuf>> {
        let mut yaml = "# Written by `e2e-impactd hook install`.\n".to_owned();
        for (hook, lines) in jobs {
            yaml.push_str(&format!("{hook}:\n  commands:\n    e2e-impactd:\n      run: |\n"));
            yaml.extend(lines.lines().map(|line| format!("        {}\n", line.replace("\"$1\"", "\"{1}\""))));
        }
        fs::create_dir_all(self.root.join(".lefthook"))?;
        fs::write(self.root.join(JOBS_FILE), yaml)?;

        let mut texts = Vec::new();
        for config in self.configs() {
            let text = fs::read_to_string(&config)?;
            if text.contains(JOBS_FILE) {
                return Ok(Some(config));
            }
            texts.push((config, text));
        }
        if self.existing("-local").is_none() {
            texts.push((self.root.join(format!("{}-local.yml", self.stem)), String::new()));
        }
        let Some((config, text, at)) = texts.into_iter().find_map(|(config, text)| {
            let at = room_for_extends(&config, &text)?;
            Some((config, text, at))
        }) else {
            return Ok(None);
        };
        fs::write(&config, block::insert(&text, at, &format!("extends: [{JOBS_FILE}]\n")))?;
        Ok(Some(config))
    }

    /// The files from which something of ours was removed.
    pub fn uninstall(&self) -> io::Result<Vec<PathBuf>> {
        let mut cleared = Vec::new();
        for config in self.configs() {
            let Some(rest) = block::remove(&fs::read_to_string(&config)?) else { continue };
            if rest.is_empty() && self.existing("").as_ref() != Some(&config) {
                fs::remove_file(&config)?;
            } else {
                fs::write(&config, rest)?;
            }
            cleared.push(config);
        }
        let jobs = self.root.join(JOBS_FILE);
        if jobs.exists() {
            fs::remove_file(&jobs)?;
            // This fails, as it should, where the folder holds the user's scripts.
            let _ = fs::remove_dir(self.root.join(".lefthook"));
            cleared.push(jobs);
        }
        Ok(cleared)
    }

    /// Has lefthook write git's hooks from its config; false if it could not.
    pub fn sync(&self) -> bool {
        find_program(self.root, "lefthook").is_some_and(|program| {
            let mut command = Command::new(program);
            command.arg("install").current_dir(self.root).stdin(Stdio::null());
            command.output().is_ok_and(|output| output.status.success())
        })
    }

    /// The team's config, then the user's own.
    fn configs(&self) -> impl Iterator<Item = PathBuf> {
        [self.existing(""), self.existing("-local")].into_iter().flatten()
    }

    fn existing(&self, suffix: &str) -> Option<PathBuf> {
        let candidates = EXTENSIONS.map(|extension| self.root.join(format!("{}{suffix}.{extension}", self.stem)));
        candidates.into_iter().find(|file| file.is_file())
    }
}

/// The line of the first key, in block-style YAML that has no `extends` yet.
fn room_for_extends(config: &Path, text: &str) -> Option<usize> {
    let is_yaml = config.extension().is_some_and(|extension| extension == "yml" || extension == "yaml");
    let body = text.trim_start_matches('\u{feff}');
    if !is_yaml || body.lines().any(|line| line.trim_start_matches(['"', '\'']).starts_with("extends")) {
        return None;
    }
    let is_preamble = |line: &&str| line.trim().is_empty() || line.trim() == "---" || line.trim().starts_with('#');
    let preamble = body.split_inclusive('\n').take_while(|line| line.ends_with('\n') && is_preamble(line));
    let at = text.len() - body.len() + preamble.map(str::len).sum::<usize>();
    (!text[at..].starts_with([' ', '{', '%', '-'])).then_some(at)
}
