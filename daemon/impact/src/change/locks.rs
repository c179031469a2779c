//! Which packages differ between two versions of a lockfile, themselves or in anything that they need.

use std::collections::BTreeMap;

use facts::dependencies::{Asker, Lock};
use rustc_hash::{FxHashMap, FxHashSet};

/// Copies are compared in pairs. Real lockfiles have about one pair for each copy; past this many, time is not linear.
const MAX_PAIRS_PER_COPY: usize = 16;
/// A chain is only shown, and a longer one is shown by its upper end.
const MAX_CHAIN: usize = 12;

/// The names from a package that differs up to one that needs it.
pub type Chain<'a> = Vec<&'a str>;

#[derive(Debug, Default)]
pub struct Difference<'a> {
    /// By the folder that asks and the name that it asks for. None where it gets just what it got before.
    pub asked: FxHashMap<(&'a str, &'a str), Option<Chain<'a>>>,
    /// Every name of which some copy differs.
    pub named: BTreeMap<&'a str, Chain<'a>>,
}

/// A copy before and after, where there is one.
type Pair = (Option<u32>, Option<u32>);

struct Comparison<'a> {
    old: &'a Lock,
    new: &'a Lock,
    pairs: Vec<Pair>,
    places: FxHashMap<Pair, usize>,
    /// For each pair, those that need it.
    needers: Vec<Vec<usize>>,
    /// The folder that asks, where that is known, with the name and the pair that it gets.
    roots: Vec<(Option<&'a str>, &'a str, usize)>,
}

/// None where the two are arranged too differently to be compared.
pub fn compare<'a>(old: &'a Lock, new: &'a Lock) -> Option<Difference<'a>> {
    Comparison::new(old, new).difference(|_| false)
}

/// As if every copy of these packages had changed.
pub fn suppose<'a>(lock: &'a Lock, is_changed: impl Fn(&str) -> bool) -> Option<Difference<'a>> {
    Comparison::new(lock, lock).difference(is_changed)
}

impl<'a> Comparison<'a> {
    fn new(old: &'a Lock, new: &'a Lock) -> Self {
        let (pairs, places, needers, roots) = Default::default();
        let mut comparison = Self { old, new, pairs, places, needers, roots };
        comparison.pair_roots();
        comparison
    }

    fn pair_roots(&mut self) {
        let (old, new) = (self.old, self.new);
        let mut asked: FxHashMap<(&Asker, &str), [Vec<u32>; 2]> = FxHashMap::default();
        for (side, lock) in [old, new].into_iter().enumerate() {
            lock.roots
                .iter()
                .for_each(|root| asked.entry((&root.asker, &root.name)).or_default()[side].push(root.package));
        }
        let mut paired = [FxHashSet::default(), FxHashSet::default()];
        for root in new.roots.iter().chain(&old.roots) {
            let Some([before, after]) = asked.remove(&(&root.asker, &*root.name)) else { continue };
            let folder = match &root.asker {
                Asker::Folder(folder) => Some(&**folder),
                // A range that comes or goes may resolve to a copy that was there anyway.
                Asker::Range(_) if before.is_empty() || after.is_empty() => continue,
                Asker::Range(_) => None,
            };
            paired[0].extend(before.iter().copied());
            paired[1].extend(after.iter().copied());
            for pair in self.matched(before, after) {
                let place = self.place(pair);
                self.roots.push((folder, &root.name, place));
            }
        }
        if new.roots.iter().any(|root| matches!(root.asker, Asker::Folder(_))) {
            return;
        }
        // Nobody is known to ask for the rest, so each is compared with its like, if it has one.
        let [before, after] = [old, new].map(|lock| -> FxHashMap<_, _> {
            lock.packages.iter().map(|copy| (&*copy.name, copy.hash)).zip(0..).collect()
        });
        for (lock, paired) in [old, new].into_iter().zip(paired) {
            for (copy, _) in lock.packages.iter().zip(0..).filter(|(_, at)| !paired.contains(at)) {
                let key = (&*copy.name, copy.hash);
                self.place((before.get(&key).copied(), after.get(&key).copied()));
            }
        }
    }

    fn place(&mut self, pair: Pair) -> usize {
        *self.places.entry(pair).or_insert_with(|| {
            self.pairs.push(pair);
            self.needers.push(Vec::new());
            self.pairs.len() - 1
        })
    }

    /// Pairs the copies of two lists by name.
    fn matched(&self, mut before: Vec<u32>, mut after: Vec<u32>) -> Vec<Pair> {
        let key = |lock: &'a Lock, at: u32| (&*lock.packages[at as usize].name, lock.packages[at as usize].hash);
        before.sort_by_key(|&at| key(self.old, at));
        after.sort_by_key(|&at| key(self.new, at));
        let (mut pairs, mut after) = (Vec::new(), after.into_iter().peekable());
        for old in before {
            let name = key(self.old, old).0;
            while let Some(added) = after.next_if(|&new| key(self.new, new).0 < name) {
                pairs.push((None, Some(added)));
            }
            pairs.push((Some(old), after.next_if(|&new| key(self.new, new).0 == name)));
        }
        pairs.extend(after.map(|added| (None, Some(added))));
        pairs
    }

    fn name(&self, place: usize) -> &'a str {
        match self.pairs[place] {
            (_, Some(new)) => &self.new.packages[new as usize].name,
            (old, None) => &self.old.packages[old.expect("a pair has a side") as usize].name,
        }
    }

    fn difference(mut self, is_changed: impl Fn(&str) -> bool) -> Option<Difference<'a>> {
        let limit = self.pairs.len() + MAX_PAIRS_PER_COPY * (self.old.packages.len() + self.new.packages.len());
        let (mut differing, mut next) = (Vec::new(), 0);
        while let Some(&(old, new)) = self.pairs.get(next) {
            if next > limit {
                return None;
            }
            let copies = [(self.old, old), (self.new, new)].map(|(lock, at)| Some(&lock.packages[at? as usize]));
            let [before, after] = copies.map(|copy| copy.map(|copy| copy.hash));
            if before != after || is_changed(self.name(next)) {
                differing.push(next);
            }
            // What a package that came or went needs is no change to anyone else.
            if let [Some(before), Some(after)] = copies {
                for pair in self.matched(before.needs.clone(), after.needs.clone()) {
                    let need = self.place(pair);
                    self.needers[need].push(next);
                }
            }
            next += 1;
        }
        Some(self.climbed(differing))
    }

    fn climbed(&self, mut reached: Vec<usize>) -> Difference<'a> {
        // Each pair that differs, with the one through which it does.
        let mut steps: FxHashMap<_, _> = reached.iter().map(|&place| (place, None)).collect();
        let mut next = 0;
        while let Some(&place) = reached.get(next) {
            for &needer in &self.needers[place] {
                steps.entry(needer).or_insert_with(|| {
                    reached.push(needer);
                    Some(place)
                });
            }
            next += 1;
        }
        let chain = |place: usize| {
            let down = std::iter::successors(Some(place), |step| steps[step]).take(MAX_CHAIN);
            let mut names: Vec<_> = down.map(|step| self.name(step)).collect();
            names.reverse();
            names
        };
        let mut difference = Difference::default();
        for &place in &reached {
            difference.named.entry(self.name(place)).or_insert_with(|| chain(place));
        }
        for &(folder, name, place) in &self.roots {
            let chain = steps.contains_key(&place).then(|| chain(place));
            if let Some(chain) = &chain {
                difference.named.entry(name).or_insert_with(|| chain.clone());
            }
            if let Some(folder) = folder {
                let known = difference.asked.entry((folder, name)).or_default();
                *known = known.take().or(chain);
            }
        }
        difference
    }
}
