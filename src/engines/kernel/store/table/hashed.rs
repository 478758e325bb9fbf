//! A table as a list of entries, found by open addressing and put in order only when asked.

use std::cell::RefCell;

use super::{Schema, Vacancy};
use crate::engines::kernel::store::heap::Heap;
use crate::engines::kernel::store::layout::Layout;
use crate::engines::kernel::store::order::sort::Records;
use crate::engines::kernel::store::order::{self, hash_words, same_words};
use crate::ir::meter;

/// A new table has room for so many entries.
pub const FEW: usize = 8;

#[derive(Clone)]
pub struct Hashed {
    /// Each key with its value, in the order in which they came. A removed entry stays, and keeps
    /// its key's objects, until most entries are removed ones.
    entries: Vec<i64>,
    count: usize,
    key_width: usize,
    stride: usize,
    /// Zero, or a hash above one more than a place. Their number is a power of two.
    slots: Vec<u64>,
    /// Entries past its end are not removed.
    removed: Vec<bool>,
    ranks: RefCell<Ranks>,
}

/// What is known of the order of the earlier entries. Later ones are worked in when it is needed.
#[derive(Clone, Default)]
struct Ranks {
    sorted: Vec<u32>,
    /// So many at the start of `sorted` are known to be removed.
    skipped: usize,
    /// A binary heap, which has been given the first `queued` entries.
    queue: Vec<u32>,
    queued: usize,
    /// Comparisons gave up while this was made.
    is_unsound: bool,
}

#[inline(always)]
fn short(hash: u64) -> u32 {
    (hash >> 32 ^ hash) as u32
}

#[inline(always)]
fn slot(hash: u32, place: usize) -> u64 {
    u64::from(hash) << 32 | (place as u64 + 1)
}

impl Hashed {
    pub fn new(schema: &Schema) -> Hashed {
        Hashed::with_slots(schema, 2 * FEW)
    }

    fn with_slots(schema: &Schema, slots: usize) -> Hashed {
        Hashed {
            entries: Vec::new(),
            count: 0,
            key_width: schema.key.width,
            stride: schema.key.width + schema.value.width,
            slots: vec![0; slots],
            removed: Vec::new(),
            ranks: RefCell::default(),
        }
    }

    /// It has room for half as many again, so that it is not crowded at once.
    pub fn with_room(schema: &Schema, entries: usize) -> Hashed {
        Hashed::with_slots(schema, (3 * entries.max(FEW)).next_power_of_two())
    }

    #[inline(always)]
    fn is_removed(&self, place: usize) -> bool {
        self.removed.get(place) == Some(&true)
    }

    #[inline(always)]
    pub fn find_plain(&self, key: &[i64]) -> Result<usize, Vacancy> {
        let is_key = |place: usize| same_words(key, &self.entries[place * self.stride..]);
        self.probe(short(hash_words(key)), is_key)
    }

    pub fn find(&self, heap: &Heap, layout: &Layout, key: &[i64]) -> Result<usize, Vacancy> {
        if layout.handles.is_empty() {
            return self.find_plain(key);
        }
        let is_key = |place| order::equal(heap, layout, key, self.key(place));
        self.probe(short(order::hash(heap, layout, key)), is_key)
    }

    #[inline(always)]
    fn probe(&self, hash: u32, is_key: impl Fn(usize) -> bool) -> Result<usize, Vacancy> {
        let mask = self.slots.len() - 1;
        let mut at = hash as usize & mask;
        // A larger table is further from the processor.
        meter::tick(meter::halvings(self.count >> 8));
        while self.slots[at] != 0 {
            let place = self.slots[at] as u32 as usize - 1;
            if (self.slots[at] >> 32) as u32 == hash && is_key(place) {
                return if self.is_removed(place) { Err(Vacancy { at, hash }) } else { Ok(place) };
            }
            meter::tick(1);
            at = (at + 1) & mask;
        }
        Err(Vacancy { at, hash })
    }

    #[inline(always)]
    pub fn insert(&mut self, Vacancy { at, hash }: Vacancy, key: &[i64], value: &[i64]) {
        self.slots[at] = slot(hash, self.count);
        self.entries.reserve(if self.count == 0 { FEW / 2 * self.stride } else { self.stride });
        self.entries.extend_from_slice(key);
        value.iter().for_each(|&word| self.entries.push(word));
        self.count += 1;
    }

    #[inline(always)]
    pub fn is_crowded(&self) -> bool {
        self.count > self.slots.len() / 2
    }

    pub fn grow(&mut self) {
        let slots = std::mem::take(&mut self.slots);
        self.arrange(&slots);
    }

    /// Makes new slots from old ones, which may be in any order.
    fn arrange(&mut self, old: &[u64]) {
        self.slots = vec![0; (3 * self.count.max(FEW)).next_power_of_two()];
        meter::tick(20 + self.slots.len());
        let mask = self.slots.len() - 1;
        for &slot in old.iter().filter(|&&slot| slot != 0) {
            let mut at = (slot >> 32) as usize & mask;
            while self.slots[at] != 0 {
                at = (at + 1) & mask;
            }
            self.slots[at] = slot;
        }
    }

    /// `left` is the number of entries that are then not removed.
    pub fn remove(&mut self, heap: &mut Heap, key: &Layout, place: usize, left: usize) {
        self.removed.resize(self.count, false);
        self.removed[place] = true;
        if self.count > 2 * left {
            self.drop_removed(heap, key);
        }
    }

    fn drop_removed(&mut self, heap: &mut Heap, key: &Layout) {
        meter::tick(20 + 4 * self.count);
        let (mut moved_to, mut kept) = (vec![None; self.count], 0);
        for (place, to) in moved_to.iter_mut().enumerate() {
            if self.is_removed(place) {
                heap.release_all(self.key(place), key);
            } else {
                let from = place * self.stride;
                self.entries.copy_within(from..from + self.stride, kept * self.stride);
                (*to, kept) = (Some(kept), kept + 1);
            }
        }
        self.entries.truncate(kept * self.stride);
        self.removed.clear();
        (self.count, self.ranks) = (kept, RefCell::default());
        let moved = self.slots.iter().filter_map(|&old| {
            let place = (old as u32 as usize).checked_sub(1)?;
            Some(slot((old >> 32) as u32, moved_to[place]?))
        });
        self.arrange(&moved.collect::<Vec<_>>());
    }

    /// The keys of all the entries, removed or not.
    pub fn keys(&self) -> impl Iterator<Item = &[i64]> {
        (0..self.count).map(|place| self.key(place))
    }

    #[inline(always)]
    pub fn key(&self, place: usize) -> &[i64] {
        &self.entries[place * self.stride..][..self.key_width]
    }

    #[inline(always)]
    pub fn value(&self, place: usize) -> &[i64] {
        &self.entries[place * self.stride + self.key_width..(place + 1) * self.stride]
    }

    #[inline(always)]
    pub fn value_mut(&mut self, place: usize) -> &mut [i64] {
        &mut self.entries[place * self.stride + self.key_width..(place + 1) * self.stride]
    }

    /// The first entry that is not removed and not before `from`.
    #[inline]
    pub fn next(&self, from: usize) -> Option<usize> {
        (from..self.count).find(|&place| !self.is_removed(place))
    }

    fn rank<T>(&self, heap: &Heap, key: &Layout, job: impl FnOnce(&mut Ranks, Records) -> T) -> T {
        let mut ranks = self.ranks.borrow_mut();
        if ranks.is_unsound {
            *ranks = Ranks::default();
        }
        let result =
            job(&mut ranks, Records { heap, key, words: &self.entries, stride: self.stride });
        ranks.is_unsound = !key.handles.is_empty() && !meter::allows(0);
        result
    }

    /// Gives the first cursor for [`Self::step`].
    pub fn put_in_order(&self, heap: &Heap, key: &Layout) -> usize {
        self.rank(heap, key, |Ranks { sorted, skipped, .. }, records| {
            match sorted.len() {
                known if known == self.count => {}
                0 => *sorted = records.sorted(0),
                known => {
                    sorted.extend(records.sorted(known));
                    records.merge(&mut sorted[*skipped..], known - *skipped, &mut Vec::new());
                }
            }
            while sorted.get(*skipped).is_some_and(|&place| self.is_removed(place as usize)) {
                *skipped += 1;
            }
            *skipped
        })
    }

    #[inline]
    pub fn step(&self, mut cursor: usize) -> Option<(usize, usize)> {
        let ranks = self.ranks.borrow();
        loop {
            let place = *ranks.sorted.get(cursor)? as usize;
            cursor += 1;
            if !self.is_removed(place) {
                return Some((place, cursor));
            }
            meter::tick(1);
        }
    }

    pub fn first(&self, heap: &Heap, key: &Layout) -> Option<usize> {
        self.rank(heap, key, |Ranks { queue, queued, .. }, records| {
            (*queued..self.count).for_each(|place| records.enqueue(queue, place as u32));
            *queued = self.count;
            while self.is_removed(*queue.first()? as usize) {
                records.dequeue(queue);
            }
            Some(queue[0] as usize)
        })
    }

    pub fn words_held(&self) -> usize {
        self.entries.len() + self.slots.len()
    }
}
