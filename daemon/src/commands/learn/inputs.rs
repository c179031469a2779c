//! The files that `learn` is pointed at.

use std::fmt::Display;
use std::fs::File;
use std::io::{Read, Seek};
use std::path::{Path, PathBuf};

use base::repo_path::extension;
use e2e_impactd_proto::{Error, Result};

use super::trace::Trace;
use super::{MAX_INPUT_BYTES, coverage, too_large, trace};

pub struct Input {
    pub path: PathBuf,
    /// What messages call it.
    pub name: String,
    /// Whether it was found in a folder, where a zip may also be something that a test downloaded.
    in_folder: bool,
}

/// Each path that is a file; and below each folder, the zips and, `with_coverage`, the coverage files.
pub fn find(directory: &Path, paths: &[String], with_coverage: bool) -> Result<Vec<Input>> {
    let is_wanted = |name: &str| {
        extension(name) == "zip"
            || with_coverage && (matches!(extension(name), "info" | "lcov") || name == "coverage-final.json")
    };
    let mut inputs = Vec::new();
    for typed in paths {
        let top = directory.join(typed);
        let unreadable = |reason: &dyn Display| {
            Error::input(format!("cannot read {typed}: {reason}"), "give a trace, a coverage file or a folder")
        };
        top.metadata().map_err(|error| unreadable(&error))?;
        let walk = ignore::WalkBuilder::new(&top)
            .standard_filters(false)
            .filter_entry(|entry| entry.file_name() != "node_modules")
            .sort_by_file_name(Ord::cmp)
            .build();
        for entry in walk {
            let entry = entry.map_err(|error| unreadable(&error))?;
            let in_folder = entry.depth() > 0;
            if entry.path().is_file() && (!in_folder || is_wanted(&entry.file_name().to_string_lossy())) {
                let name = entry.path().strip_prefix(directory).unwrap_or(entry.path()).display().to_string();
                inputs.push(Input { path: entry.into_path(), name, in_folder });
            }
        }
    }
    Ok(inputs)
}

impl Input {
    /// A coverage file reads as a trace that holds nothing else. None for what is to be passed over.
    pub fn read(&self) -> Result<Option<Trace>> {
        self.parse().map_err(|problem| {
            Error::input(
                format!("cannot learn from {}: {problem}", self.name),
                "record it again, or leave it out; nothing has been changed",
            )
        })
    }

    fn parse(&self) -> std::result::Result<Option<Trace>, String> {
        let mut file = File::open(&self.path).map_err(|error| error.to_string())?;
        let mut magic = [0; 2];
        if extension(&self.name) == "zip" || file.read_exact(&mut magic).is_ok() && magic == *b"PK" {
            let trace = trace::read(file)?;
            return if trace.is_some() || self.in_folder {
                Ok(trace)
            } else {
                Err("it is not a Playwright trace".into())
            };
        }
        if file.metadata().is_ok_and(|metadata| metadata.len() > MAX_INPUT_BYTES) {
            return Err(too_large());
        }
        let mut bytes = Vec::new();
        file.rewind().and_then(|()| file.read_to_end(&mut bytes)).map_err(|error| error.to_string())?;
        Ok(Some(Trace { executed: Some(coverage::executed(&bytes)?), ..Trace::default() }))
    }
}
