//! What a run could not measure, each with its cure.

use std::collections::{BTreeMap, BTreeSet};

use e2e_impactd_proto::record::{Flaw, FlawKind};
use e2e_impactd_proto::wording::some;
use roaring::RoaringBitmap;

use super::owners::Owners;

const NAMED: usize = 5;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fault {
    NoSourceMap,
    WrongSourceMap,
    OutdatedCode,
    UnreachedServer,
    LostCounts,
    OtherBrowser,
    RemoteBrowser,
    OwnCoverage,
    Unhooked,
    Incomplete,
}

#[derive(Default)]
pub struct Flaws(BTreeMap<Fault, (BTreeSet<String>, RoaringBitmap)>);

impl Flaws {
    /// `subject` is the script, file, port or project at fault.
    pub fn add(&mut self, fault: Fault, subject: impl ToString, crowd: &RoaringBitmap) {
        if !crowd.is_empty() {
            let (subjects, specs) = self.0.entry(fault).or_default();
            subjects.insert(subject.to_string());
            *specs |= crowd;
        }
    }

    pub fn affects(&self, fault: Fault, spec: u32) -> bool {
        self.0.get(&fault).is_some_and(|(_, specs)| specs.contains(spec))
    }

    pub fn word(&self, owners: &Owners) -> Vec<Flaw> {
        let flaw = |(fault, (subjects, crowd)): (&Fault, &(BTreeSet<String>, RoaringBitmap))| {
            let (kind, message, cure) = fault.word(&some(subjects, NAMED));
            Flaw { kind, message, cure: cure.to_owned(), specs: owners.names(crowd) }
        };
        self.0.iter().map(flaw).collect()
    }
}

impl Fault {
    fn word(self, subjects: &str) -> (FlawKind, String, &'static str) {
        match self {
            Self::NoSourceMap => (
                FlawKind::NoSourceMap,
                format!("no source map leads from {subjects} to the repository's files"),
                "build with source maps that are not hidden, as `vite build --sourcemap` does, and serve them too",
            ),
            Self::WrongSourceMap => (
                FlawKind::NoSourceMap,
                format!("the source map leads to the wrong lines of {subjects}"),
                "build without the plugin that moves their code and keeps no map; Svelte 5 reads TypeScript without a \
                 preprocessor",
            ),
            Self::OutdatedCode => (
                FlawKind::OutdatedCode,
                format!("the code that ran was not made from today's {subjects}"),
                "build the app and start its server again, and edit nothing while recording",
            ),
            Self::UnreachedServer => (
                FlawKind::UnreachedServer,
                format!("the server on port {subjects} was not measured"),
                "for Node.js or Python, let the config's `webServer` start it, or start it with `e2e-impactd record \
                 --serve COMMAND`, and keep NODE_OPTIONS and PYTHONPATH; if it shares no code with what was measured, \
                 set `trust_measured = true` in e2e-impact.toml",
            ),
            Self::LostCounts => (
                FlawKind::LostCounts,
                format!("a process, frame or worker that ran {subjects} ended or hung before its counts were taken"),
                "keep servers running until the last test has ended, and record these specs again",
            ),
            Self::OtherBrowser => (
                FlawKind::OtherBrowser,
                format!("only Chromium can be measured, and not the browser of {subjects}"),
                "to let what ran in Chromium stand for every browser, set `trust_measured = true` in e2e-impact.toml",
            ),
            Self::RemoteBrowser => (
                FlawKind::Unmeasured,
                "the browser was connected to, and not started".to_owned(),
                "record without `connectOptions`, so that Playwright starts Chromium",
            ),
            Self::OwnCoverage => (
                FlawKind::Unmeasured,
                "a test takes JavaScript coverage itself, which resets the counts".to_owned(),
                "turn the suite's own use of `page.coverage` off while recording",
            ),
            Self::Unhooked => (
                FlawKind::Unmeasured,
                "tests ran without the recorder".to_owned(),
                "keep NODE_OPTIONS as it is in the config and in wrappers of `playwright`",
            ),
            Self::Incomplete => (
                FlawKind::Incomplete,
                "some tests failed, were skipped or were left out, so these records only add specs".to_owned(),
                "record every test of these specs, in every Chromium project; shards add up",
            ),
        }
    }
}
