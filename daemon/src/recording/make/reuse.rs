//! A server computes some things once, for whichever spec comes first. This charges them to the later specs too.

use std::collections::BTreeSet;
use std::ops::Range;

use roaring::RoaringBitmap;
use rustc_hash::FxHashMap;

use super::mapping::Ran;
use super::sources::{SourceId, Sources};
use crate::recording::outline::{Keeper, TOP};

/// Each of `takes` is the functions that a server ran in one stretch of time. What fills a cache is among those that
/// ran beside the function that keeps it, and is found from there by name.
pub fn spread(
    takes: &BTreeSet<BTreeSet<Ran>>,
    sources: &Sources,
    everyone: &RoaringBitmap,
    crowds: &mut FxHashMap<Ran, RoaringBitmap>,
) {
    let memoised = memoised(takes, sources);
    let mut debts: BTreeSet<(Option<Ran>, Ran)> = BTreeSet::new();
    for take in takes {
        let mut named: FxHashMap<&str, Vec<Ran>> = FxHashMap::default();
        for &(file, function) in take {
            named.entry(&sources.parsed(file).extents[function].name).or_default().push((file, function));
        }
        let mut regions: FxHashMap<Option<Ran>, Vec<(SourceId, Range<usize>)>> = FxHashMap::default();
        regions.insert(None, memoised.clone());
        for file in take.iter().map(|&(file, _)| file).collect::<BTreeSet<_>>() {
            for (keeper, span) in &sources.parsed(file).kept {
                let payer = match *keeper {
                    Keeper::Function(function) if take.contains(&(file, function)) => Some((file, function)),
                    Keeper::Module if take.contains(&(file, TOP)) => None,
                    _ => continue,
                };
                regions.entry(payer).or_default().push((file, span.clone()));
            }
        }
        for (payer, regions) in regions {
            debts.extend(reached(regions, take, &named, sources).into_iter().map(|function| (payer, function)));
        }
    }
    // One cache may be filled from another.
    let mut has_grown = true;
    while std::mem::take(&mut has_grown) {
        for &(payer, function) in &debts {
            let owed = payer.map_or(Some(everyone), |payer| crowds.get(&payer)).cloned().unwrap_or_default();
            let crowd = crowds.entry(function).or_default();
            has_grown |= !owed.is_subset(crowd);
            *crowd |= owed;
        }
    }
}

fn memoised(takes: &BTreeSet<BTreeSet<Ran>>, sources: &Sources) -> Vec<(SourceId, Range<usize>)> {
    let files: BTreeSet<_> = takes.iter().flatten().map(|&(file, _)| file).collect();
    let kept = files.into_iter().flat_map(|file| sources.parsed(file).kept.iter().map(move |kept| (file, kept)));
    kept.filter(|(_, (keeper, _))| *keeper == Keeper::Memoiser).map(|(file, (_, span))| (file, span.clone())).collect()
}

/// The functions of `take` that are written or named in `regions`, or in those functions in turn.
fn reached(
    mut regions: Vec<(SourceId, Range<usize>)>,
    take: &BTreeSet<Ran>,
    named: &FxHashMap<&str, Vec<Ran>>,
    sources: &Sources,
) -> BTreeSet<Ran> {
    let mut found = BTreeSet::new();
    while let Some((file, span)) = regions.pop() {
        let parsed = sources.parsed(file);
        let around = parsed.function_at(span.start);
        let is_live = |function: usize| {
            take.contains(&(file, function))
                || function == TOP
                || function == around && span != parsed.extents[around].whole
        };
        let mentions = parsed.mentions_in(span.clone()).filter(|(_, mention)| is_live(mention.function));
        let called = mentions.flat_map(|(name, _)| named.get(name)).flatten().copied();
        let own = take.range((file, TOP + 1)..(file, usize::MAX)).copied();
        let written = own.filter(|&(_, function)| {
            let body = &parsed.extents[function].body;
            span.start <= body.start && body.end <= span.end
        });
        for (file, function) in called.chain(written) {
            if found.insert((file, function)) {
                regions.push((file, sources.parsed(file).extents[function].body.clone()));
            }
        }
    }
    found
}
