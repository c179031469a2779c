//! Which tests each spec has, and which of them were measured to the end.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use model::Model;
use roaring::RoaringBitmap;
use xxhash_rust::xxh3::xxh3_64;

use super::flaws::{Fault, Flaws};
use super::logs::{Log, Report, Test};
use super::owners::{Owners, relative};
use crate::recording::data::SpecRecord;

/// What Playwright reported in this run.
pub struct Reports<'a> {
    pub root: &'a Path,
    pub listings: Vec<&'a Report>,
    pub results: Vec<&'a Report>,
}

impl<'a> Reports<'a> {
    /// The specs of which some test was to run, sorted.
    pub fn specs(&self, model: &Model) -> Vec<String> {
        let files = tests(&self.results).filter_map(|(_, test)| relative(self.root, &test.file));
        files.filter(|file| model.spec_id(file).is_some()).collect::<BTreeSet<_>>().into_iter().collect()
    }

    /// One for each of the owners' specs.
    pub fn records(&self, logs: &[Log], owners: &Owners, model: &Model, flaws: &mut Flaws) -> Vec<SpecRecord> {
        let mut records: Vec<_> =
            owners.specs.iter().map(|path| SpecRecord { path: path.clone(), ..SpecRecord::default() }).collect();
        let mut configs: Vec<BTreeSet<&str>> = vec![BTreeSet::new(); records.len()];
        for (report, test) in tests(&self.listings) {
            let Some(index) = owners.index(&test.file) else { continue };
            configs[index as usize].insert(&report.config);
            if test.is_off {
                continue;
            }
            if test.is_chromium {
                records[index as usize].tests.insert(self.hash(report, test));
            } else {
                records[index as usize].has_other_browser = true;
                flaws.add(Fault::OtherBrowser, &test.project, &RoaringBitmap::from([index]));
            }
        }
        let hooked: BTreeSet<_> = (logs.iter().flat_map(Log::windows))
            .filter_map(|window| window.owner.as_ref())
            .map(|owner| (&owner.project, &owner.file))
            .collect();
        for (report, test) in tests(&self.results).filter(|(_, test)| test.has_passed && test.is_chromium) {
            let Some(index) = owners.index(&test.file) else { continue };
            if !hooked.contains(&(&test.project, &test.file)) {
                flaws.add(Fault::Unhooked, "", &RoaringBitmap::from([index]));
            } else if !flaws.affects(Fault::OwnCoverage, index) && !flaws.affects(Fault::RemoteBrowser, index) {
                records[index as usize].passed.insert(self.hash(report, test));
            }
        }
        for ((record, configs), index) in records.iter_mut().zip(configs).zip(0..) {
            record.has_unreached_server = flaws.affects(Fault::UnreachedServer, index);
            if model.spec_id(&record.path).is_none_or(|spec| model.specs()[spec].suites.len() > configs.len()) {
                record.tests.clear();
            }
        }
        records
    }

    /// How long each spec took, if every test that was to run passed.
    pub fn seconds(&self) -> BTreeMap<String, f64> {
        let mut seconds = BTreeMap::new();
        for (_, test) in tests(&self.results) {
            let Some(file) = relative(self.root, &test.file) else { continue };
            *seconds.entry(file).or_default() += test.milliseconds as f64 / 1000.0;
        }
        seconds
    }

    fn hash(&self, report: &Report, test: &Test) -> u64 {
        let config = relative(self.root, &report.config).unwrap_or_default();
        xxh3_64(format!("{config}\n{}", test.id.replace('\\', "/")).as_bytes())
    }
}

fn tests<'a>(reports: &[&'a Report]) -> impl Iterator<Item = (&'a Report, &'a Test)> {
    reports.iter().flat_map(|&report| report.tests.iter().map(move |test| (report, test)))
}
