//! Whom something that ran counts for.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use roaring::RoaringBitmap;
use rustc_hash::FxHashMap;

use super::logs::{Log, Report, Take, TakeKind, TestFile, Time, Window};

pub struct Owners<'a> {
    root: &'a Path,
    /// The specs that ran, sorted. A crowd holds indexes into it.
    pub specs: Vec<String>,
    pub everyone: RoaringBitmap,
    /// By config and project, the specs that need the project to have run.
    dependants: FxHashMap<(&'a str, &'a str), RoaringBitmap>,
    /// By log, the specs that its process ran.
    workers: FxHashMap<&'a str, RoaringBitmap>,
    /// Sorted by start.
    turns: Vec<Turn<'a>>,
    /// The stretches of time in which some test was running, in order.
    busy: Vec<(Time, Time)>,
}

struct Turn<'a> {
    window: &'a Window,
    /// The latest end among this window and those before it.
    reach: Time,
    crowd: RoaringBitmap,
}

impl<'a> Owners<'a> {
    /// What ran before `started` was an earlier recording's, of a server that is still up.
    pub fn new(root: &'a Path, logs: &'a [Log], results: &[&'a Report], specs: Vec<String>, started: Time) -> Self {
        let mut owners = Self {
            root,
            everyone: (0..specs.len() as u32).collect(),
            specs,
            dependants: FxHashMap::default(),
            workers: FxHashMap::default(),
            turns: Vec::new(),
            busy: Vec::new(),
        };
        results.iter().for_each(|report| owners.add_dependants(report));
        let mut windows: Vec<_> = logs.iter().flat_map(|log| log.windows().map(move |window| (log, window))).collect();
        windows.sort_by_key(|(_, window)| window.from);
        for (log, window) in windows.iter().filter(|(_, window)| window.owner.is_some()) {
            let crowd = owners.of(log, window.owner.as_ref());
            *owners.workers.entry(&log.name).or_default() |= crowd;
        }
        for (log, window) in windows {
            match owners.busy.last_mut() {
                Some((_, end)) if window.from <= *end => *end = window.to.max(*end),
                _ => owners.busy.push((window.from, window.to)),
            }
            let crowd =
                if window.from < started { RoaringBitmap::new() } else { owners.of(log, window.owner.as_ref()) };
            owners.turns.push(Turn { window, reach: owners.busy[owners.busy.len() - 1].1, crowd });
        }
        owners
    }

    pub fn index(&self, file: &str) -> Option<u32> {
        self.specs.binary_search(&relative(self.root, file)?).ok().map(|index| index as u32)
    }

    pub fn of(&self, log: &Log, owner: Option<&TestFile>) -> RoaringBitmap {
        let Some(TestFile { config, project, file }) = owner else {
            return self.workers.get(log.name.as_str()).unwrap_or(&self.everyone).clone();
        };
        let mut crowd = self.dependants.get(&(config.as_str(), project.as_str())).cloned().unwrap_or_default();
        crowd.extend(self.index(file));
        crowd
    }

    /// A server cannot tell whose request it serves, so its work counts for all that were running.
    pub fn of_take(&self, take: &Take) -> RoaringBitmap {
        let stretch = self.busy[..self.busy.partition_point(|&(from, _)| from <= take.from)].last();
        let is_during_tests = stretch.is_some_and(|&(_, to)| take.to <= to);
        match take.kind {
            TakeKind::Timely | TakeKind::Last if is_during_tests => self.running(take.from, take.to),
            _ => self.everyone.clone(),
        }
    }

    /// The specs whose own code was running at some moment between two times.
    pub fn running(&self, from: Time, to: Time) -> RoaringBitmap {
        let opened = &self.turns[..self.turns.partition_point(|turn| turn.window.from <= to)];
        let recent = opened.iter().rev().take_while(|turn| turn.reach >= from);
        let overlapping = recent.filter(|turn| turn.window.begun < to && from < turn.window.ending);
        overlapping.fold(RoaringBitmap::new(), |all, turn| all | &turn.crowd)
    }

    pub fn names(&self, crowd: &RoaringBitmap) -> Vec<String> {
        crowd.iter().map(|index| self.specs[index as usize].clone()).collect()
    }

    fn add_dependants(&mut self, report: &'a Report) {
        let mut members: BTreeMap<&str, RoaringBitmap> = BTreeMap::new();
        for test in &report.tests {
            members.entry(&test.project).or_default().extend(self.index(&test.file));
        }
        let needs = |name: &str| {
            let projects = report.projects.iter().filter(|project| project.name == name);
            projects.flat_map(|project| project.dependencies.iter().chain(&project.teardown)).collect::<Vec<_>>()
        };
        for (project, crowd) in members {
            let (mut seen, mut pending) = (BTreeSet::new(), needs(project));
            while let Some(needed) = pending.pop() {
                if seen.insert(needed) {
                    *self.dependants.entry((&report.config, needed)).or_default() |= &crowd;
                    pending.extend(needs(needed));
                }
            }
        }
    }
}

pub fn relative(root: &Path, file: &str) -> Option<String> {
    Some(Path::new(file).strip_prefix(root).ok()?.to_str()?.replace(std::path::MAIN_SEPARATOR, "/"))
}
