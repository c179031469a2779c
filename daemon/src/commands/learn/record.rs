//! The file of learned edges. It is the team's data, not a cache: it lives in the working tree, to be committed.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::{fs, io};

use e2e_impactd_proto::learn::FILE_NAME;
use e2e_impactd_proto::{Error, Result};
use serde::{Deserialize, Serialize};

use crate::files::write_atomically;

const SCHEMA: u32 = 1;

#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Learned {
    schema: u32,
    pub specs: BTreeMap<String, SpecRecord>,
}

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SpecRecord {
    #[serde(skip_serializing_if = "Measurement::is_blank")]
    pub visited: Measurement<Route>,
    #[serde(skip_serializing_if = "Measurement::is_blank")]
    pub executed: Measurement<String>,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Measurement<T: Ord> {
    /// The fingerprint of the test code that was measured; none until a run of it has passed.
    version: Option<String>,
    pub reached: BTreeSet<T>,
}

/// A screen or an endpoint.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Route {
    pub route: String,
    /// The file that declared it, which tells apart two apps that have the same route.
    pub file: String,
}

/// None where nothing has been learned.
pub fn read(root: &Path) -> Result<Option<Vec<u8>>> {
    match fs::read(root.join(FILE_NAME)) {
        Ok(bytes) => Ok(Some(bytes)),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        Err(error) => Err(Error::input(format!("cannot read {FILE_NAME}: {error}"), "make it a readable file")),
    }
}

impl Learned {
    pub fn load(root: &Path) -> Result<Self> {
        read(root)?.map_or(Ok(Self { schema: SCHEMA, specs: BTreeMap::new() }), |bytes| Self::parse(&bytes))
    }

    pub fn parse(bytes: &[u8]) -> Result<Self> {
        let (text, ..) = encoding_rs::UTF_8.decode(bytes);
        match serde_json::from_str::<Self>(&text) {
            Ok(learned) if learned.schema == SCHEMA => Ok(learned),
            outcome => Err(refusal(&text, outcome.err())),
        }
    }

    pub fn save(&self, root: &Path) -> Result<()> {
        let write = || -> io::Result<()> {
            let text = format!("{}\n", serde_json::to_string_pretty(self)?);
            write_atomically(&root.join(FILE_NAME), text.as_bytes())
        };
        write().map_err(|error| {
            Error::failed(
                format!("cannot write {FILE_NAME}: {error}"),
                "make the repository's root writable, or free some space; what was learned before is kept",
            )
        })
    }
}

fn refusal(text: &str, error: Option<serde_json::Error>) -> Error {
    #[derive(Deserialize)]
    struct Header {
        schema: u32,
    }
    match serde_json::from_str(text) {
        Ok(Header { schema }) if schema != SCHEMA => Error::input(
            format!("{FILE_NAME} has schema {schema}, and this version reads schema {SCHEMA}"),
            "upgrade e2e-impactd",
        ),
        _ => Error::input(
            format!("{FILE_NAME} is damaged: {}", error.map(|error| error.to_string()).unwrap_or_default()),
            "mend it or restore it from git; or delete it, and run `e2e-impactd learn` again",
        ),
    }
}

impl<T: Ord> Measurement<T> {
    pub fn has_passed(&self) -> bool {
        self.version.is_some()
    }

    pub fn is_of(&self, version: &str) -> bool {
        self.version.as_deref() == Some(version)
    }

    /// Runs of the same test code add up. A passing run of other code replaces them; a failed run only ever adds.
    pub fn add(&mut self, passing_version: Option<&str>, reached: BTreeSet<T>) {
        if let Some(version) = passing_version
            && self.version.replace(version.to_owned()).is_some_and(|before| before != version)
        {
            self.reached.clear();
        }
        self.reached.extend(reached);
    }

    fn is_blank(&self) -> bool {
        self.version.is_none() && self.reached.is_empty()
    }
}

impl<T: Ord> Default for Measurement<T> {
    fn default() -> Self {
        Self { version: None, reached: BTreeSet::new() }
    }
}
