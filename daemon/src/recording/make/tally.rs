//! Adds up the logs of a run: for each function, the specs that it counts for.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use e2e_impactd_proto::record::Side;
use model::Model;
use rayon::prelude::*;
use roaring::RoaringBitmap;
use rustc_hash::FxHashMap;

use super::flaws::{Fault, Flaws};
use super::logs::{BrowserFlaw, Event, Hits, Log, Script, Sight, TakeKind, Time};
use super::mapping::{self, Mapped, Ran, Span};
use super::owners::Owners;
use super::sources::{SourceId, Sources};
use super::unmapped::Telltales;
use super::{fit, reuse};
use crate::recording::data::{Crowd, CrowdId, Loaded, Run};
use crate::recording::outline::TOP;

pub struct Tally<'a> {
    owners: &'a Owners<'a>,
    sources: &'a Sources<'a>,
    scripts: BTreeMap<&'a str, Mapped>,
    /// By script, the specs that ran any of it.
    users: BTreeMap<&'a str, RoaringBitmap>,
    crowds: FxHashMap<Ran, RoaringBitmap>,
    sides: BTreeMap<SourceId, BTreeSet<Side>>,
    pub ran_on: BTreeMap<Side, BTreeSet<Ran>>,
    unseen: BTreeMap<String, RoaringBitmap>,
    pub flaws: Flaws,
}

impl<'a> Tally<'a> {
    pub fn new(folder: &Path, logs: &'a [Log], owners: &'a Owners, sources: &'a Sources) -> Self {
        let mut spans: BTreeMap<&str, BTreeSet<Span>> = BTreeMap::new();
        for hits in logs.iter().flat_map(|log| &log.events).flat_map(Event::hits) {
            spans.entry(&hits.script).or_default().extend(mapping::spans(&hits.ran).chain(mapping::spans(&hits.idle)));
        }
        let map = |(key, spans)| Some((key, Mapped::new(Script::read(folder, key)?, &spans, sources)));
        Self {
            owners,
            sources,
            scripts: spans.into_par_iter().filter_map(map).collect(),
            users: BTreeMap::new(),
            crowds: FxHashMap::default(),
            sides: BTreeMap::new(),
            ran_on: BTreeMap::new(),
            unseen: BTreeMap::new(),
            flaws: Flaws::default(),
        }
    }

    pub fn count_servers(&mut self, logs: &'a [Log]) {
        let mut takes = BTreeSet::new();
        for log in logs {
            for take in log.takes() {
                takes.insert(self.count(&take.hits, take.side.into(), &self.owners.of_take(take)));
            }
            let Some(last) = log.takes().next_back().filter(|last| last.kind != TakeKind::Last) else { continue };
            let gone = logs.iter().flat_map(|log| &log.events).find_map(|event| match event {
                Event::Gone { log: name, at } if *name == log.name => Some(*at),
                _ => None,
            });
            let missed = self.owners.running(last.to, gone.unwrap_or(Time::MAX));
            let scripts: BTreeSet<_> = log.takes().flat_map(|take| &take.hits).map(|hits| &*hits.script).collect();
            scripts.into_iter().for_each(|script| self.lose(script, &missed));
        }
        reuse::spread(&takes, self.sources, &self.owners.everyone, &mut self.crowds);
    }

    pub fn count_browsers(&mut self, logs: &'a [Log], started: Time) {
        let events = logs.iter().flat_map(|log| log.events.iter().map(move |event| (log, event)));
        let reached: BTreeSet<_> = events
            .clone()
            .filter_map(|(_, event)| if let Event::Listens(port) = event { Some(port) } else { None })
            .collect();
        for (log, event) in events {
            let Event::Seen { owner, at, what } = event else { continue };
            if *at < started {
                continue;
            }
            let crowd = self.owners.of(log, owner.as_ref());
            match what {
                Sight::Hits(hits) => drop(self.count(hits, Side::Browser, &crowd)),
                Sight::Lost(scripts) => scripts.iter().for_each(|script| self.lose(script, &crowd)),
                Sight::Port(port) if reached.contains(port) => {}
                Sight::Port(port) => self.flaws.add(Fault::UnreachedServer, port, &crowd),
                Sight::Flaw(BrowserFlaw::OwnCoverage) => self.flaws.add(Fault::OwnCoverage, "", &crowd),
                Sight::Flaw(BrowserFlaw::RemoteBrowser) => self.flaws.add(Fault::RemoteBrowser, "", &crowd),
            }
        }
    }

    /// Notes the files that ran where no function of theirs can be told.
    pub fn count_unmapped(&mut self, model: &Model, root: &Path) {
        let telltales = std::cell::LazyCell::new(|| Telltales::new(model));
        let root = format!("{}/", root.display());
        let fits = self.scripts.values().flat_map(|mapped| &mapped.fits);
        let misled = fit::misled(fits.map(|(&file, &fit)| (file, fit)), self.sources);
        for (script, crowd) in &self.users {
            let Some(mapped) = self.scripts.get(script) else { continue };
            let outdated = mapped.outdated.iter().map(|&file| (file, Fault::OutdatedCode));
            let astray = mapped.files.intersection(&misled).map(|&file| (file, Fault::WrongSourceMap));
            for (file, fault) in outdated.chain(astray) {
                *self.unseen.entry(self.sources.path(file).to_string()).or_default() |= crowd;
                self.flaws.add(fault, self.sources.path(file), crowd);
            }
            for text in &mapped.unmapped {
                let files = telltales.files_in(mapped.files.is_empty().then_some(&mapped.location), text);
                if !files.is_empty() || !self.ran_on.contains_key(&Side::Browser) && !mapped.location.starts_with(&root)
                {
                    let shown = mapped.location.strip_prefix(&root).unwrap_or(&mapped.location);
                    self.flaws.add(Fault::NoSourceMap, shown, crowd);
                }
                files.into_iter().for_each(|path| *self.unseen.entry(path.to_string()).or_default() |= crowd);
            }
        }
    }

    /// All but its specs.
    pub fn run(&self) -> Run {
        let mut run = Run::default();
        let mut known: FxHashMap<Vec<u8>, CrowdId> = FxHashMap::default();
        let mut intern = |mut crowd: RoaringBitmap| {
            crowd.optimize();
            let mut key = Vec::new();
            crowd.serialize_into(&mut key).expect("a vector takes any bytes");
            *known.entry(key).or_insert_with(|| {
                run.crowds.push(Crowd(crowd));
                CrowdId(run.crowds.len() as u32 - 1)
            })
        };
        for (&file, sides) in &self.sides {
            let parsed = self.sources.parsed(file);
            let own = |function| self.crowds.get(&(file, function)).cloned().unwrap_or_default();
            let mut crowds: Vec<_> = (0..parsed.extents.len()).map(own).collect();
            // A function was made by the one around it, perhaps for an earlier spec.
            for function in (TOP + 1..crowds.len()).rev() {
                let inner = crowds[function].clone();
                crowds[parsed.extents[function].parent] |= inner;
            }
            let crowds = crowds.into_iter().map(&mut intern).collect();
            let loaded = Loaded { outline: parsed.outline.clone(), sides: sides.clone(), crowds };
            run.loaded.insert(self.sources.path(file).to_string(), loaded);
        }
        run.unseen = self.unseen.iter().map(|(path, crowd)| (path.clone(), intern(crowd.clone()))).collect();
        run
    }

    fn count(&mut self, all: &'a [Hits], side: Side, crowd: &RoaringBitmap) -> BTreeSet<Ran> {
        let mut ran = BTreeSet::new();
        for hits in all {
            *self.users.entry(&hits.script).or_default() |= crowd;
            let Some(mapped) = self.scripts.get(&*hits.script) else { continue };
            ran.extend(mapped.functions(hits));
            for &file in &mapped.files {
                self.sides.entry(file).or_default().insert(side);
                self.ran_on.entry(side).or_default().insert((file, TOP));
            }
        }
        for &function in &ran {
            *self.crowds.entry(function).or_default() |= crowd;
            self.ran_on.entry(side).or_default().insert(function);
        }
        ran
    }

    fn lose(&mut self, script: &str, crowd: &RoaringBitmap) {
        let Some(mapped) = self.scripts.get(script) else { return };
        for path in mapped.files.iter().map(|&file| self.sources.path(file)) {
            *self.unseen.entry(path.to_string()).or_default() |= crowd;
            self.flaws.add(Fault::LostCounts, path, crowd);
        }
    }
}
