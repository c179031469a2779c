//! What a recording holds, and how recordings add up. Any change to these types needs a new version in `file`.

use std::collections::{BTreeMap, BTreeSet};

use bincode::de::Decoder;
use bincode::enc::Encoder;
use bincode::error::{DecodeError, EncodeError};
use bincode::{Decode, Encode};
use e2e_impactd_proto::record::Side;
use roaring::RoaringBitmap;

use super::outline::{Language, Outline};

#[derive(Debug, Clone, Default, PartialEq, Encode, Decode)]
pub struct Recording {
    pub checkouts: Vec<Checkout>,
}

/// One state of the repository, and the runs that were made in it.
#[derive(Debug, Clone, PartialEq, Encode, Decode)]
pub struct Checkout {
    /// Sorted by path.
    pub files: Vec<File>,
    pub runs: Vec<Run>,
}

#[derive(Debug, Clone, PartialEq, Encode, Decode)]
pub struct File {
    pub path: String,
    /// Git's id for its content.
    pub blob: Vec<u8>,
    pub is_committed: bool,
}

/// One `record`, such as a shard.
#[derive(Debug, Clone, Default, PartialEq, Encode, Decode)]
pub struct Run {
    /// None for one that a later run has replaced.
    pub specs: Vec<Option<SpecRecord>>,
    /// The files that were loaded, by path.
    pub loaded: BTreeMap<String, Loaded>,
    /// By path, the specs that may have run a file where it could not be measured.
    pub unseen: BTreeMap<String, CrowdId>,
    pub crowds: Vec<Crowd>,
}

#[derive(Debug, Clone, PartialEq, Encode, Decode)]
pub struct Loaded {
    pub outline: Outline,
    pub sides: BTreeSet<Side>,
    /// For each function, the specs that it counts for.
    pub crowds: Vec<CrowdId>,
}

#[derive(Debug, Clone, Default, PartialEq, Encode, Decode)]
pub struct SpecRecord {
    pub path: String,
    /// Hashes of all its tests, in each Chromium project. Empty if they are not known.
    pub tests: BTreeSet<u64>,
    pub passed: BTreeSet<u64>,
    /// Whether it also runs in a browser that cannot be measured.
    pub has_other_browser: bool,
    /// Whether it talked to a server that was not measured.
    pub has_unreached_server: bool,
}

/// An index into [`Run::crowds`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Encode, Decode)]
pub struct CrowdId(pub u32);

/// Indexes into [`Run::specs`].
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Crowd(pub RoaringBitmap);

impl Recording {
    /// Adds the runs of `other`, and forgets nothing.
    pub fn merge(&mut self, other: Self) {
        for checkout in other.checkouts {
            match self.checkouts.iter_mut().find(|own| own.has_code_of(&checkout)) {
                Some(own) => {
                    let new: Vec<_> = checkout.runs.into_iter().filter(|run| !own.runs.contains(run)).collect();
                    own.runs.extend(new);
                }
                None => self.checkouts.push(checkout),
            }
        }
    }

    /// Adds runs that were just made, and forgets the records that they supersede.
    pub fn refresh(&mut self, newest: Checkout) {
        let alone = newest.whole_specs();
        let passed: BTreeMap<&str, _> = newest.records().map(|(_, _, spec)| (&*spec.path, &spec.passed)).collect();
        let mut together = newest.clone();
        together
            .runs
            .extend(self.checkouts.iter().filter(|own| own.has_code_of(&newest)).flat_map(|own| own.runs.clone()));
        let together = together.whole_specs();
        for checkout in &mut self.checkouts {
            let is_same_code = checkout.has_code_of(&newest);
            let was_whole: BTreeSet<String> = checkout.whole_specs().into_iter().map(str::to_owned).collect();
            let is_superseded = |spec: &mut SpecRecord| match passed.get(&*spec.path) {
                None => newest.file(&spec.path).is_none(),
                Some(passed) if is_same_code => alone.contains(&*spec.path) || passed.is_superset(&spec.passed),
                Some(_) => together.contains(&*spec.path) || !was_whole.contains(&spec.path),
            };
            checkout.runs.iter_mut().flat_map(|run| &mut run.specs).for_each(|spec| drop(spec.take_if(is_superseded)));
            checkout.runs.retain(|run| run.specs.iter().any(Option::is_some));
        }
        self.checkouts.retain(|checkout| !checkout.runs.is_empty());
        self.merge(Self { checkouts: vec![newest] });
    }

    pub fn runs(&self) -> impl Iterator<Item = &Run> + Clone {
        self.checkouts.iter().flat_map(|checkout| &checkout.runs)
    }

    /// Whether every index points at something.
    pub fn is_sound(&self) -> bool {
        let is_sound = |run: &Run| {
            let ids = run.loaded.values().flat_map(|loaded| &loaded.crowds).chain(run.unseen.values());
            ids.into_iter().all(|id| (id.0 as usize) < run.crowds.len())
                && run.loaded.values().all(|loaded| loaded.crowds.len() == loaded.outline.functions.len())
                && run.crowds.iter().all(|crowd| crowd.0.max().is_none_or(|last| (last as usize) < run.specs.len()))
        };
        self.runs().all(is_sound)
    }
}

impl Checkout {
    pub fn file(&self, path: &str) -> Option<&File> {
        self.files.binary_search_by(|file| file.path.as_str().cmp(path)).ok().map(|at| &self.files[at])
    }

    /// Each with the index of its run, and its own index there.
    pub fn records(&self) -> impl Iterator<Item = (usize, u32, &SpecRecord)> {
        self.runs.iter().enumerate().flat_map(|(run, own)| {
            own.specs.iter().zip(0..).filter_map(move |(spec, index)| Some((run, index, spec.as_ref()?)))
        })
    }

    /// The specs of which every test passed, in one run or another.
    pub fn whole_specs(&self) -> BTreeSet<&str> {
        let mut specs: BTreeMap<&str, [BTreeSet<u64>; 2]> = BTreeMap::new();
        for (_, _, spec) in self.records() {
            let [tests, passed] = specs.entry(&spec.path).or_default();
            tests.extend(&spec.tests);
            passed.extend(&spec.passed);
        }
        let whole = specs.into_iter().filter(|(_, [tests, passed])| !tests.is_empty() && tests.is_subset(passed));
        whole.map(|(path, _)| path).collect()
    }

    /// Shards differ in the logs and reports that lie around.
    fn has_code_of(&self, other: &Self) -> bool {
        let counts = |file: &&File| file.is_committed || Language::of(&file.path).is_some();
        self.files.iter().filter(counts).eq(other.files.iter().filter(counts))
    }
}

impl Run {
    pub fn crowd(&self, id: CrowdId) -> &RoaringBitmap {
        &self.crowds[id.0 as usize].0
    }

    pub fn paths(&self, crowd: &RoaringBitmap) -> impl Iterator<Item = &str> {
        crowd.iter().filter_map(|index| Some(self.specs[index as usize].as_ref()?.path.as_str()))
    }
}

impl Encode for Crowd {
    fn encode<E: Encoder>(&self, encoder: &mut E) -> Result<(), EncodeError> {
        let mut bytes = Vec::new();
        self.0.serialize_into(&mut bytes).map_err(|inner| EncodeError::Io { inner, index: 0 })?;
        bytes.encode(encoder)
    }
}

impl<Context> Decode<Context> for Crowd {
    fn decode<D: Decoder<Context = Context>>(decoder: &mut D) -> Result<Self, DecodeError> {
        let bytes = Vec::<u8>::decode(decoder)?;
        RoaringBitmap::deserialize_from(&bytes[..]).map(Self).map_err(|inner| DecodeError::Io { inner, additional: 0 })
    }
}

bincode::impl_borrow_decode!(Crowd);
