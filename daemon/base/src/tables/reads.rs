//! What a memo read, and what an update changed.

use std::cell::RefCell;
use std::mem;

use rustc_hash::FxHashSet;

use super::table_set::{MAX_TABLES, TableId, TableSet};

const SLOT_BITS: u32 = 24;
/// The slot that stands for whether a table has any row.
pub const EMPTINESS: usize = (1 << SLOT_BITS) - 1;
/// A memo that reads this many rows, and most of a table, depends on all of it. That keeps its reads short.
const MANY_ROWS: usize = 64;
const RECENT_KEYS: usize = 1 << 14;
const FILTER_WORDS: usize = 128;
/// Keys that share a word of a sieve, at most. Fewer keys than this need none.
const KEYS_TO_A_WORD: usize = 12;

/// One row of one table.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Key(u32);

#[derive(Clone, Default, PartialEq)]
pub struct Reads {
    /// Sorted.
    keys: Box<[Key]>,
    /// A bit for each of many keys, so that most of those that are not among them are known by one look.
    sieve: Box<[u64]>,
    /// The tables of `keys`.
    in_part: TableSet,
    whole: TableSet,
}

/// The reads of many memos, with false positives.
#[derive(Clone)]
pub struct Filter {
    bits: [u64; FILTER_WORDS],
    in_part: TableSet,
    whole: TableSet,
}

pub struct Changes {
    by_table: Vec<Vec<Key>>,
    keys: FxHashSet<Key>,
    tables: TableSet,
}

struct Frame {
    number: u32,
    keys: Vec<Key>,
    whole: TableSet,
    counts: [u32; MAX_TABLES],
}

/// The memos being computed on this thread, innermost last.
struct Recorder {
    frames: Vec<Frame>,
    started: u32,
    /// Keys lately recorded, each with its frame's number. Forgetting one only costs a duplicate.
    recent: Vec<(u32, Key)>,
}

thread_local! {
    static RECORDER: RefCell<Recorder> =
        const { RefCell::new(Recorder { frames: Vec::new(), started: 0, recent: Vec::new() }) };
}

impl Key {
    pub fn new(table: TableId, slot: usize) -> Self {
        Self(u32::from(table.0) << SLOT_BITS | (slot & EMPTINESS) as u32)
    }

    fn table(self) -> TableId {
        TableId((self.0 >> SLOT_BITS) as u8)
    }

    /// Four bits of one word. With a single bit, some key of most updates would pass most filters.
    fn in_filter(self) -> (usize, u64) {
        let hash = u64::from(self.0).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let bits = [28, 34, 40, 46].into_iter().fold(0, |bits, shift| bits | 1 << (hash >> shift & 63));
        ((hash >> (u64::BITS - FILTER_WORDS.ilog2())) as usize, bits)
    }

    /// A number below `bound`, which is a power of two.
    fn spread(self, bound: usize) -> usize {
        (self.0.wrapping_mul(0x9e37_79b9) >> (u32::BITS - bound.ilog2())) as usize
    }
}

/// Runs `work`, and gives what it read. A memo around it learns nothing of that.
pub fn record<T>(work: impl FnOnce() -> T) -> (T, Reads) {
    /// Also on a panic, after which the thread may serve another request.
    struct Leave;
    impl Drop for Leave {
        fn drop(&mut self) {
            RECORDER.with_borrow_mut(|recorder| recorder.frames.pop());
        }
    }
    RECORDER.with_borrow_mut(Recorder::enter);
    let _leave = Leave;
    let value = work();
    let reads = RECORDER.with_borrow_mut(|recorder| {
        let frame = recorder.frames.last_mut().expect("the frame is left only below");
        Reads::new(mem::take(&mut frame.keys), frame.whole)
    });
    (value, reads)
}

/// Notes the reading of one row of a table that has `rows`.
#[inline]
pub fn read_row(table: TableId, slot: usize, rows: usize) {
    RECORDER.with_borrow_mut(|recorder| {
        let Some(frame) = recorder.frames.last_mut() else { return };
        let key = Key::new(table, slot);
        if frame.whole.contains(table) {
            return;
        }
        if !is_new(&mut recorder.recent, frame.number, key) {
            return;
        }
        frame.keys.push(key);
        let count = &mut frame.counts[usize::from(table.0)];
        *count += 1;
        if *count as usize > MANY_ROWS.max(rows) {
            frame.whole.insert(table);
        }
    });
}

/// [`read_row`], for rows that all differ.
pub fn read_rows(table: TableId, slots: impl ExactSizeIterator<Item = usize>, rows: usize) {
    if slots.len() > MANY_ROWS.max(rows) {
        return read_whole(table);
    }
    let keys = slots.map(|slot| Key::new(table, slot));
    RECORDER.with_borrow_mut(|recorder| recorder.frames.last_mut().map(|frame| frame.keys.extend(keys)));
}

/// Whether a frame has not lately recorded the key. From now on it has.
fn is_new(recent: &mut [(u32, Key)], frame: u32, key: Key) -> bool {
    mem::replace(&mut recent[key.spread(RECENT_KEYS)], (frame, key)) != (frame, key)
}

pub fn read_whole(table: TableId) {
    RECORDER.with_borrow_mut(|recorder| recorder.frames.last_mut().map(|frame| frame.whole.insert(table)));
}

impl Recorder {
    fn enter(&mut self) {
        self.started = self.started.wrapping_add(1);
        if self.started <= 1 {
            self.started = 1;
            self.recent = vec![(0, Key(0)); RECENT_KEYS];
        }
        let (keys, whole) = Default::default();
        self.frames.push(Frame { number: self.started, keys, whole, counts: [0; MAX_TABLES] });
    }
}

impl Reads {
    fn new(mut keys: Vec<Key>, whole: TableSet) -> Self {
        keys.retain(|key| !whole.contains(key.table()));
        keys.sort();
        keys.dedup();
        let mut in_part = TableSet::default();
        keys.iter().for_each(|key| in_part.insert(key.table()));
        let words = if keys.len() > KEYS_TO_A_WORD { (keys.len() / KEYS_TO_A_WORD).next_power_of_two() } else { 0 };
        let mut sieve = vec![0; words];
        for bit in keys.iter().filter(|_| words > 0).map(|key| key.spread(words * 64)) {
            sieve[bit / 64] |= 1 << (bit % 64);
        }
        Self { keys: keys.into(), sieve: sieve.into(), in_part, whole }
    }

    fn has(&self, key: Key) -> bool {
        let passes = |bit: usize| self.sieve[bit / 64] >> (bit % 64) & 1 == 1;
        (self.sieve.is_empty() || passes(key.spread(self.sieve.len() * 64))) && self.keys.binary_search(&key).is_ok()
    }

    pub fn union(&self, other: &Self) -> Self {
        Self::new([&*self.keys, &other.keys].concat(), self.whole | other.whole)
    }

    /// Counts them as read by the memo being computed.
    pub fn pass_on(&self) {
        RECORDER.with_borrow_mut(|recorder| {
            let Some(frame) = recorder.frames.last_mut() else { return };
            frame.whole = frame.whole | self.whole;
            frame.keys.extend(self.keys.iter().filter(|&&key| is_new(&mut recorder.recent, frame.number, key)));
        });
    }

    pub fn are_all_before(&self, table: TableId) -> bool {
        (self.in_part | self.whole).are_all_before(table)
    }

    /// Whether any of them changed, in the tables `among`.
    pub fn are_hit(&self, changes: &Changes, among: TableSet) -> bool {
        let changed = changes.tables & among;
        let is_hit = |table: usize| {
            let changed = &changes.by_table[table];
            if changed.len() <= self.keys.len() {
                return changed.iter().any(|&key| self.has(key));
            }
            self.keys.iter().any(|key| usize::from(key.table().0) == table && changes.keys.contains(key))
        };
        self.whole & changed != TableSet::NONE || (self.in_part & changed).iter().any(is_hit)
    }
}

impl Filter {
    pub const EMPTY: Self = Self { bits: [0; FILTER_WORDS], in_part: TableSet::NONE, whole: TableSet::NONE };

    pub fn add(&mut self, reads: &Reads) {
        (self.in_part, self.whole) = (self.in_part | reads.in_part, self.whole | reads.whole);
        for (word, bits) in reads.keys.iter().map(|key| key.in_filter()) {
            self.bits[word] |= bits;
        }
    }

    pub fn may_be_hit(&self, changes: &Changes) -> bool {
        let changed = (self.in_part & changes.tables).iter().flat_map(|table| &changes.by_table[table]);
        let mut places = changed.map(|key| key.in_filter());
        self.whole & changes.tables != TableSet::NONE || places.any(|(word, bits)| self.bits[word] & bits == bits)
    }
}

impl Changes {
    pub fn new() -> Self {
        Self { by_table: vec![Vec::new(); MAX_TABLES], keys: FxHashSet::default(), tables: TableSet::default() }
    }

    pub fn insert(&mut self, table: TableId, slot: usize) {
        let key = Key::new(table, slot);
        if self.keys.insert(key) {
            self.by_table[usize::from(table.0)].push(key);
            self.tables.insert(table);
        }
    }
}
