//! The list of specs that an earlier stage ran: `run --ran` writes it, and `--except` reads it.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::Read;
use std::path::Path;

use e2e_impactd_proto::terms::Warning;
use e2e_impactd_proto::wording::some;
use e2e_impactd_proto::{Error, Result};

use crate::runner::paths::slashed;
use crate::session::Session;

const MAX_MIB: u64 = 16;

pub struct RanList {
    name: String,
    entries: Vec<String>,
}

impl RanList {
    pub fn read(path: &Path) -> Result<Self> {
        let name = path.display().to_string();
        let cure = "give --except the file that `run --ran` wrote, or leave it out to run the whole selection";
        let mut bytes = Vec::new();
        File::open(path)
            .and_then(|file| file.take((MAX_MIB << 20) + 1).read_to_end(&mut bytes))
            .map_err(|error| Error::input(format!("cannot read {name}: {error}"), cure))?;
        if bytes.len() as u64 > MAX_MIB << 20 {
            return Err(Error::input(format!("{name} is larger than {MAX_MIB} MiB"), cure));
        }
        let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
        let separators: &[char] = if text.contains('\0') { &['\0'] } else { &['\n', '\r'] };
        let entries = text.split(separators).filter(|line| !line.trim().is_empty() && !line.starts_with("# "));
        Ok(Self { name, entries: entries.map(str::to_owned).collect() })
    }

    /// Those of `suite` that it lists. An entry that is no spec leaves nothing out, so it is only warned of.
    pub fn specs<'a>(
        &self,
        suite: &BTreeSet<&'a str>,
        session: &Session,
        warnings: &mut Vec<Warning>,
    ) -> BTreeSet<&'a str> {
        let (mut specs, mut unknown) = (BTreeSet::new(), Vec::new());
        for entry in &self.entries {
            match suite.get(entry.as_str()).or_else(|| suite.get(retyped(entry, suite, session)?.as_str())) {
                Some(spec) => drop(specs.insert(*spec)),
                None => unknown.push(entry),
            }
        }
        if !unknown.is_empty() {
            let message = format!("{} lists what is no spec here, one to a line: {}", self.name, some(unknown, 3));
            warnings.push(Warning::new("except", message));
        }
        specs
    }
}

/// The spec that an entry means which a person or another tool wrote: from the root, or else from here.
fn retyped(entry: &str, suite: &BTreeSet<&str>, session: &Session) -> Option<String> {
    let typed = entry.trim().trim_matches(['"', '\'']).replace('\\', "/");
    [session.root(), session.directory()].into_iter().find_map(|start| {
        let file = dunce::canonicalize(start.join(&typed)).ok()?;
        let path = slashed(file.strip_prefix(session.root()).ok()?);
        suite.contains(path.as_str()).then_some(path)
    })
}

pub fn write<'a>(path: &Path, specs: impl IntoIterator<Item = &'a str>) -> Result<()> {
    let specs: Vec<_> = specs.into_iter().collect();
    let end = if specs.iter().any(|spec| spec.contains(['\n', '\r'])) { "\0" } else { "\n" };
    fs::write(path, specs.iter().flat_map(|spec| [spec, end]).collect::<String>()).map_err(|error| {
        Error::input(format!("cannot write {}: {error}", path.display()), "give --ran a file in a folder that exists")
    })
}
