//! The states that a search has still to expand, cheapest first. Each is a record of its cost and
//! then its words, and holds no object.

use std::rc::Rc;

use crate::engines::kernel::store::heap::Heap;
use crate::engines::kernel::store::layout::Layout;
use crate::engines::kernel::store::order::sort::Records;
use crate::ir::meter;

/// A queue drops the words that it has given out once they are this many, and most of its words.
const WORTH_DROPPING: usize = 1 << 12;

#[derive(Clone)]
#[repr(u8)]
pub enum Frontier {
    /// It serves for as long as no state comes that is cheaper than the one before.
    Queue { words: Vec<i64>, given: usize, dearest: i64 },
    /// A radix heap. A record is in the bucket numbered by the highest bit in which its cost differs
    /// from `least`, counted from 1. `filled` has a bit for each bucket that has records.
    Buckets { buckets: Vec<Vec<i64>>, filled: u64, least: i64 },
    /// A binary heap, which gives the least state among those of equal cost.
    Strict { record: Rc<Layout>, words: Vec<i64>, queue: Vec<u32> },
}

#[inline(always)]
fn append(words: &mut Vec<i64>, cost: i64, state: &[i64]) {
    words.push(cost);
    words.extend_from_slice(state);
}

#[inline(always)]
fn file(buckets: &mut [Vec<i64>], filled: &mut u64, least: i64, cost: i64, state: &[i64]) {
    let bucket = (i64::BITS - (cost ^ least).leading_zeros()) as usize;
    *filled |= 1 << bucket;
    append(&mut buckets[bucket], cost, state);
}

#[inline(always)]
fn read(record: &[i64], state: &mut [i64]) -> i64 {
    state.copy_from_slice(&record[1..][..state.len()]);
    record[0]
}

impl Frontier {
    pub fn in_any_order() -> Frontier {
        Frontier::Queue { words: Vec::new(), given: 0, dearest: 0 }
    }

    pub fn strict(record: Rc<Layout>) -> Frontier {
        Frontier::Strict { record, words: Vec::new(), queue: Vec::new() }
    }

    /// The cost is at least that of the state last taken.
    #[inline(always)]
    pub fn push(&mut self, heap: &Heap, cost: i64, state: &[i64]) {
        match self {
            Frontier::Queue { words, dearest, .. } if *dearest <= cost => {
                *dearest = cost;
                append(words, cost, state);
            }
            Frontier::Buckets { buckets, filled, least } => {
                file(buckets, filled, *least, cost, state)
            }
            _ => self.push_slowly(heap, cost, state),
        }
    }

    #[inline(never)]
    fn push_slowly(&mut self, heap: &Heap, cost: i64, state: &[i64]) {
        let stride = 1 + state.len();
        match self {
            Frontier::Strict { record, words, queue } => {
                append(words, cost, state);
                let records = Records { heap, key: record, words, stride };
                records.enqueue(queue, (words.len() / stride - 1) as u32);
            }
            Frontier::Queue { words, given, .. } => {
                meter::tick(100 + words.len() - *given);
                let (mut buckets, mut filled) = (vec![Vec::new(); 64], 0);
                for record in words[*given..].chunks_exact(stride) {
                    file(&mut buckets, &mut filled, 0, record[0], &record[1..]);
                }
                file(&mut buckets, &mut filled, 0, cost, state);
                *self = Frontier::Buckets { buckets, filled, least: 0 };
            }
            Frontier::Buckets { .. } => self.push(heap, cost, state),
        }
    }

    /// Writes a cheapest state to `state`, and gives its cost.
    #[inline(always)]
    pub fn pop(&mut self, heap: &Heap, state: &mut [i64]) -> Option<i64> {
        let stride = 1 + state.len();
        match self {
            Frontier::Queue { words, given, .. } => {
                if *given >= WORTH_DROPPING.max(words.len() / 2) {
                    words.drain(..std::mem::take(given));
                }
                let cost = read(words.get(*given..*given + stride)?, state);
                *given += stride;
                Some(cost)
            }
            Frontier::Buckets { buckets, filled, least } => {
                if buckets[0].is_empty() {
                    *filled &= !1;
                    let lowest = filled.trailing_zeros() as usize;
                    let (below, [bucket, ..]) = buckets.split_at_mut(lowest) else { return None };
                    *filled &= !(1 << lowest);
                    *least = *bucket.iter().step_by(stride).min()?;
                    meter::tick(bucket.len());
                    for record in bucket.chunks_exact(stride) {
                        file(below, filled, *least, record[0], &record[1..stride]);
                    }
                    bucket.clear();
                }
                let last = buckets[0].len() - stride;
                let cost = read(&buckets[0][last..], state);
                buckets[0].truncate(last);
                Some(cost)
            }
            Frontier::Strict { record, words, queue } => {
                let records = Records { heap, key: record, words, stride };
                Some(read(records.get(records.dequeue(queue)?), state))
            }
        }
    }
}
