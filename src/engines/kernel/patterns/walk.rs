//! One match at a time: follows a pattern along one line, for its length.

use std::ops::Range;

use super::lines::{CountedAtom, sections};
use crate::engines::kernel::bitboards::geometry::{room, scaled, stride};
use crate::engines::kernel::bitboards::plane::Plane;
use crate::ir::{Cell, Match, Size, meter};

/// The cells in a row from some cell, up to the edge.
#[derive(Clone, Copy)]
struct Line {
    first: usize,
    stride: isize,
    room: usize,
}

impl Line {
    #[inline]
    fn new(size: Size, from: Cell, direction: Cell) -> Line {
        let first = size.index(from).unwrap_or(0);
        Line { first, stride: stride(size, direction), room: room(size, from, direction) }
    }

    #[inline]
    fn cell(self, step: usize) -> usize {
        self.first.wrapping_add_signed(step as isize * self.stride)
    }

    #[inline]
    fn skip(self, steps: usize) -> Line {
        Line { first: self.cell(steps), room: self.room - steps, ..self }
    }

    /// Where a run of `part` from step `from` must stop, looking no further than `limit`.
    #[inline]
    fn run_end<P: Plane>(self, part: &CountedAtom<P>, from: usize, limit: usize) -> usize {
        let limit = limit.min(self.room);
        let stop = (from..limit).find(|&step| !part.region.contains(self.cell(step)));
        let end = stop.unwrap_or(limit.max(from));
        meter::tick(4 + end - from);
        end
    }

    /// Pushes on `stack` how many cells `parts` can take together, in rising order, and gives where
    /// they lie. A context that runs off the board counts as stopping at the edge.
    fn lengths<'p, P: Plane>(
        self,
        parts: impl Iterator<Item = &'p CountedAtom<P>>,
        stack: &mut Vec<usize>,
    ) -> Range<usize> {
        let bottom = stack.len();
        stack.push(0);
        for part in parts {
            let (longer, mut end, mut next) = (stack.len(), 0, 0);
            for index in bottom..longer {
                let length = stack[index];
                end =
                    self.run_end(part, end.max(length), length.saturating_add(part.most as usize));
                let shortest = length.saturating_add(part.least as usize);
                let shortest =
                    if part.atom.beyond && end == self.room { shortest.min(end) } else { shortest };
                if shortest <= end {
                    stack.extend(shortest.max(next)..end + 1);
                    next = end + 1;
                }
            }
            meter::tick(10 + stack.len() - longer);
            stack.drain(bottom..longer);
        }
        bottom..stack.len()
    }

    /// Whether a context, innermost part first, matches from the start of the line.
    #[inline]
    fn has_context<'p, P: Plane>(
        self,
        mut parts: impl ExactSizeIterator<Item = &'p CountedAtom<P>>,
        stack: &mut Vec<usize>,
    ) -> bool {
        if parts.len() > 1 {
            let lengths = self.lengths(parts, stack);
            stack.truncate(lengths.start);
            return !lengths.is_empty();
        }
        parts.next().is_none_or(|part| {
            let end = self.run_end(part, 0, part.least as usize);
            end == part.least as usize || end == self.room && part.atom.beyond
        })
    }
}

/// The longest match from `start`, which is on the board, if there is one. `stack` is only
/// room to work in.
pub fn longest<P: Plane>(
    size: Size,
    parts: &[CountedAtom<P>],
    start: Cell,
    direction: Cell,
    stack: &mut Vec<usize>,
) -> Option<Match> {
    stack.clear();
    let [before, body, after] = sections(parts);
    if !Line::new(size, start, scaled(direction, -1))
        .skip(1)
        .has_context(before.iter().rev(), stack)
    {
        return None;
    }
    let line = Line::new(size, start, direction);
    let can_end = |length: usize, stack: &mut Vec<usize>| {
        length > 0 && line.skip(length).has_context(after.iter(), stack)
    };
    let length = match body {
        [part] => (part.least as usize..=line.run_end(part, 0, part.most as usize))
            .rfind(|&length| can_end(length, stack)),
        _ => (line.lengths(body.iter(), stack))
            .rfind(|&index| can_end(stack[index], stack))
            .map(|index| stack[index]),
    }?;
    Some(Match { start, direction, length: length as i32 })
}

pub fn cells_of(size: Size, found: Match) -> impl Iterator<Item = usize> {
    let line = Line::new(size, found.start, found.direction);
    (0..found.length as usize).map(move |step| line.cell(step))
}
