//! Putting records in order, by their numbers. Unlike the standard sorts and heaps, these bear
//! comparisons that give up.

use super::compare;
use crate::engines::kernel::store::heap::Heap;
use crate::engines::kernel::store::layout::Layout;
use crate::ir::meter;

/// Records that lie side by side, `stride` words each, and are ordered by the key that starts each.
#[derive(Clone, Copy)]
pub struct Records<'r> {
    pub heap: &'r Heap,
    pub key: &'r Layout,
    pub words: &'r [i64],
    pub stride: usize,
}

pub fn sort_numbers(numbers: &mut [i64]) {
    meter::tick(numbers.len());
    if !numbers.is_sorted() {
        meter::tick(numbers.len() * meter::halvings(numbers.len()));
        numbers.sort_unstable();
    }
}

impl<'r> Records<'r> {
    #[inline]
    pub fn get(&self, record: u32) -> &'r [i64] {
        &self.words[record as usize * self.stride..][..self.stride]
    }

    #[inline]
    pub fn is_before(&self, a: u32, b: u32) -> bool {
        meter::tick(3);
        compare(self.heap, self.key, self.get(a), self.get(b)).is_lt()
    }

    /// The records from `first` on, in order. Those with equal keys stay as they were.
    pub fn sorted(&self, first: usize) -> Vec<u32> {
        let mut order: Vec<u32> = (first as u32..(self.words.len() / self.stride) as u32).collect();
        self.merge_sort(&mut order, &mut Vec::new());
        order
    }

    fn merge_sort(&self, order: &mut [u32], spare: &mut Vec<u32>) {
        let middle = order.len() / 2;
        if middle > 0 {
            self.merge_sort(&mut order[..middle], spare);
            self.merge_sort(&mut order[middle..], spare);
            self.merge(order, middle, spare);
        }
    }

    /// Merges the sorted runs before and after `middle`, from the back.
    pub fn merge(&self, order: &mut [u32], middle: usize, spare: &mut Vec<u32>) {
        if middle == 0 || middle == order.len() || !self.is_before(order[middle], order[middle - 1])
        {
            return;
        }
        spare.clear();
        spare.extend_from_slice(&order[middle..]);
        let (mut left, is_lopsided) = (middle, spare.len() < middle / 16);
        for (waiting, &record) in spare.iter().enumerate().rev() {
            if is_lopsided {
                let stay = order[..left].partition_point(|&own| !self.is_before(record, own));
                meter::tick((left - stay) / 16);
                order.copy_within(stay..left, stay + waiting + 1);
                left = stay;
            } else {
                while left > 0 && self.is_before(record, order[left - 1]) {
                    order[left + waiting] = order[left - 1];
                    left -= 1;
                }
            }
            order[left + waiting] = record;
        }
    }

    /// Adds to a binary heap, whose first record is its least.
    pub fn enqueue(&self, queue: &mut Vec<u32>, record: u32) {
        let mut at = queue.len();
        queue.push(record);
        while at > 0 && self.is_before(record, queue[(at - 1) / 2]) {
            queue.swap(at, (at - 1) / 2);
            at = (at - 1) / 2;
        }
    }

    pub fn dequeue(&self, queue: &mut Vec<u32>) -> Option<u32> {
        let least = (!queue.is_empty()).then(|| queue.swap_remove(0))?;
        let (mut at, mut child) = (0, 1);
        while child < queue.len() {
            child += usize::from(
                child + 1 < queue.len() && self.is_before(queue[child + 1], queue[child]),
            );
            if !self.is_before(queue[child], queue[at]) {
                break;
            }
            queue.swap(at, child);
            (at, child) = (child, 2 * child + 1);
        }
        Some(least)
    }
}
