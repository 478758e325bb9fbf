//! Takes regions from a kernel's operands, and puts regions, fields and lists in its results.

use std::rc::Rc;

use super::{Grid, PLANES};
use crate::engines::kernel::Applied;
use crate::engines::kernel::bitboards::field::Field;
use crate::engines::kernel::bitboards::plane::{Bits, Plane};
use crate::engines::kernel::bitboards::sparse::Sparse;
use crate::engines::kernel::store::heap::{Body, CHECKED, Handle, Heap};
use crate::engines::kernel::store::layout::Layout;
use crate::engines::kernel::store::machine::Machine;
use crate::ir::FaultKind;
use crate::support::limits;

/// A region that flat code can hold. `words` are exactly those that stand for it there.
pub trait Passed: Plane {
    /// How many words those are, if that is the same on every board.
    const WIDTH: Option<usize>;

    fn read(heap: &Heap, words: &[i64]) -> Self;
    fn write(self, heap: &mut Heap, words: &mut [i64]);
}

impl<const N: usize> Passed for Bits<N> {
    const WIDTH: Option<usize> = if N == 1 { Some(1) } else { None };

    #[inline(always)]
    fn read(_: &Heap, words: &[i64]) -> Self {
        Self::each(|i| words.get(i).map_or(0, |&word| word as u64))
    }

    /// A loop of fixed length is unrolled, where a copy would be a call.
    #[inline(always)]
    fn write(self, _: &mut Heap, words: &mut [i64]) {
        for i in 0..N {
            if let Some(word) = words.get_mut(i) {
                *word = self.word(i) as i64;
            }
        }
    }
}

impl Passed for Sparse {
    const WIDTH: Option<usize> = Some(1);

    #[inline]
    fn read(heap: &Heap, words: &[i64]) -> Self {
        heap.region(words[0]).clone()
    }

    fn write(self, heap: &mut Heap, words: &mut [i64]) {
        words[0] = heap.add(Body::Region(self));
    }
}

impl<P: Passed> Grid<P> {
    /// The words that stand for a region.
    #[inline(always)]
    pub fn width(&self) -> usize {
        P::WIDTH.unwrap_or(self.state.width)
    }

    /// The region that `from` starts with, and the words after it.
    #[inline(always)]
    pub fn region<'w>(&self, m: &Machine, from: &'w [i64]) -> (P, &'w [i64]) {
        let (own, rest) = from.split_at(self.width());
        (P::read(&m.heap, own), rest)
    }

    #[inline(always)]
    pub fn regions<'w>(&self, m: &Machine, from: &'w [i64]) -> ([P; 2], &'w [i64]) {
        let (first, rest) = self.region(m, from);
        let (second, rest) = self.region(m, rest);
        ([first, second], rest)
    }

    /// The cells that hold a piece.
    #[inline(always)]
    pub fn plane(&self, m: &Machine, piece: usize) -> P {
        self.region(m, &m.globals()[PLANES + piece * self.width()..]).0
    }
}

/// Makes a region the result. A large one has counted its own work, which is paid for first.
#[inline(always)]
pub fn give<P: Passed>(m: &mut Machine, region: P, to: &mut [i64]) -> Applied<()> {
    if P::IS_LARGE {
        m.fuel.settle()?;
    }
    region.write(&mut m.heap, to);
    Ok(())
}

pub fn give_field(m: &mut Machine, field: Field, to: &mut [i64]) -> Applied<()> {
    m.fuel.settle()?;
    to[0] = m.heap.add(Body::Field(Box::new(field)));
    Ok(())
}

/// Makes a list of items that hold no objects the result.
pub fn give_list(
    m: &mut Machine,
    words: Vec<i64>,
    item: &Rc<Layout>,
    to: &mut [i64],
) -> Applied<()> {
    if words.len() > limits::ITEMS * item.width {
        return Err(FaultKind::TooManyItems);
    }
    to[0] = m.heap.add(Body::List(words, item.clone()));
    Ok(())
}

#[inline(always)]
pub fn change_region(heap: &mut Heap, handle: Handle, change: impl FnOnce(&mut Sparse)) {
    heap.change(handle, |body, _| {
        let Body::Region(region) = body else { unreachable!("{CHECKED}") };
        change(region);
    });
}

#[inline]
pub fn set_in_field(heap: &mut Heap, handle: Handle, cell: usize, value: i64) {
    heap.change(handle, |body, _| {
        let Body::Field(field) = body else { unreachable!("{CHECKED}") };
        field.set(cell, value);
    });
}
