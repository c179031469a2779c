//! What the processes of a run wrote down. The scripts in `client/src/record/hooks` are the other half of this.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader};
use std::path::Path;

use e2e_impactd_proto::record::Side;
use serde::Deserialize;

/// Milliseconds since 1970.
pub type Time = u64;

/// One thread's events, in order.
pub struct Log {
    pub name: String,
    pub events: Vec<Event>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Event {
    /// Every test that a config has.
    Listing(Report),
    Results(Report),
    Window(Window),
    /// In one of Playwright's processes. Without an owner it counts for all that the process ran.
    Seen {
        owner: Option<TestFile>,
        at: Time,
        what: Sight,
    },
    Server(Take),
    Listens(u16),
    /// A server no longer answers.
    Gone {
        log: String,
        at: Time,
    },
}

/// A test, hook or fixture ran from `begun` to `ending`. Servers were flushed just before and just after.
#[derive(Deserialize)]
pub struct Window {
    pub owner: Option<TestFile>,
    pub from: Time,
    pub begun: Time,
    pub ending: Time,
    pub to: Time,
}

#[derive(Deserialize)]
pub struct TestFile {
    pub config: String,
    pub project: String,
    pub file: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Sight {
    Hits(Vec<Hits>),
    /// Scripts whose counts could not be taken.
    Lost(Vec<String>),
    /// A server on this machine answered.
    Port(u16),
    Flaw(BrowserFlaw),
}

#[derive(Deserialize, Clone, Copy)]
#[serde(rename_all = "kebab-case")]
pub enum BrowserFlaw {
    OwnCoverage,
    RemoteBrowser,
}

/// What a server ran in a stretch of time.
#[derive(Deserialize)]
pub struct Take {
    pub side: Runtime,
    pub kind: TakeKind,
    pub from: Time,
    pub to: Time,
    pub hits: Vec<Hits>,
}

#[derive(Deserialize, Clone, Copy)]
#[serde(rename_all = "camelCase")]
pub enum Runtime {
    Node,
    Python,
}

#[derive(Deserialize, Clone, Copy, PartialEq, Eq)]
#[serde(rename_all = "camelCase")]
pub enum TakeKind {
    /// Start-up.
    First,
    Timely,
    /// A timer that no running spec set.
    Late,
    /// The process is ending.
    Last,
}

#[derive(Deserialize)]
pub struct Hits {
    pub script: String,
    /// For JavaScript, each function's start and end, in UTF-16 units. For Python, its first line, or 0 for a module.
    pub ran: Vec<u32>,
    #[serde(default)]
    pub idle: Vec<u32>,
}

#[derive(Deserialize)]
pub struct Report {
    pub config: String,
    pub projects: Vec<Project>,
    pub tests: Vec<Test>,
    pub at: Time,
}

#[derive(Deserialize)]
pub struct Project {
    pub name: String,
    pub dependencies: Vec<String>,
    pub teardown: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Test {
    pub id: String,
    pub file: String,
    pub project: String,
    pub is_chromium: bool,
    pub is_off: bool,
    pub has_passed: bool,
    pub milliseconds: u64,
}

/// The copy of a script that ran.
#[derive(Deserialize)]
pub struct Script {
    pub url: String,
    pub text: String,
    #[serde(skip)]
    pub map: Option<String>,
}

pub fn read(folder: &Path) -> io::Result<Vec<Log>> {
    let mut logs = Vec::new();
    for entry in fs::read_dir(folder.join("logs"))? {
        let path = entry?.path();
        let (mut reader, mut line, mut events) = (BufReader::new(File::open(&path)?), Vec::new(), Vec::new());
        // A process that was killed may leave its last line unfinished.
        while reader.read_until(b'\n', &mut line)? > 0 && line.ends_with(b"\n") {
            events.push(serde_json::from_slice(&line)?);
            line.clear();
        }
        logs.push(Log { name: path.file_stem().unwrap_or_default().to_string_lossy().into_owned(), events });
    }
    logs.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(logs)
}

impl Script {
    pub fn read(folder: &Path, key: &str) -> Option<Self> {
        let file = |extension| fs::read(folder.join("scripts").join(key).with_extension(extension)).ok();
        let map = file("map").and_then(|bytes| String::from_utf8(bytes).ok());
        Some(Self { map, ..serde_json::from_slice(&file("json")?).ok()? })
    }

    /// Its path on disk or on its server.
    pub fn location(&self) -> String {
        let path = self.url.split(['?', '#']).next().unwrap_or_default();
        let path = path.split_once("://").map_or(path, |(_, rest)| rest.find('/').map_or("", |at| &rest[at..]));
        percent_encoding::percent_decode_str(path).decode_utf8_lossy().replace('\\', "/")
    }
}

impl Log {
    pub fn windows(&self) -> impl Iterator<Item = &Window> + Clone {
        self.events.iter().filter_map(|event| if let Event::Window(window) = event { Some(window) } else { None })
    }

    pub fn takes(&self) -> impl DoubleEndedIterator<Item = &Take> {
        self.events.iter().filter_map(|event| if let Event::Server(take) = event { Some(take) } else { None })
    }
}

impl Event {
    pub fn hits(&self) -> &[Hits] {
        match self {
            Self::Seen { what: Sight::Hits(hits), .. } | Self::Server(Take { hits, .. }) => hits,
            _ => &[],
        }
    }
}

impl From<Runtime> for Side {
    fn from(runtime: Runtime) -> Self {
        match runtime {
            Runtime::Node => Self::Node,
            Runtime::Python => Self::Python,
        }
    }
}
