//! The words that stand for a value of each type.
//!
//! | Type | Words |
//! |---|---|
//! | a step | none |
//! | a number, truth value, symbol, piece or kind | one |
//! | a cell or a direction | its row, then its column |
//! | a range | its two ends |
//! | a match | its start, its direction and its length |
//! | a tuple | its parts, side by side |
//! | a region of a small board | a bit for each cell, in as few words as hold the board |
//! | anything else | the handle of an object on the heap |

use std::rc::Rc;

use crate::ir::{Cell, Match, Size, Type};

/// A board with more cells than this keeps its regions on the heap.
pub const SMALL_BOARD: usize = 512;

/// Values of one type are ordered by their parts, from the first on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    Number,
    /// Numbers that mostly lie between 1 and the board's height, or its width.
    Row,
    Col,
    /// A small region, of this many words.
    Bits(usize),
    Object,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Layout {
    pub parts: Vec<Part>,
    /// In words. Only a step has none.
    pub width: usize,
    /// Which of the words are handles.
    pub handles: Vec<usize>,
}

/// `None` if the board is too large for regions to be held in words.
pub fn region_words(size: Size) -> Option<usize> {
    (size.cells() <= SMALL_BOARD).then(|| size.cells().div_ceil(64))
}

fn visit_parts(ty: &Type, size: Size, visit: &mut dyn FnMut(Part)) {
    use Part::*;
    let parts: &[Part] = match ty {
        Type::Unit => &[],
        Type::Unknown | Type::Bool | Type::Int | Type::Symbol | Type::Piece | Type::Kind => {
            &[Number]
        }
        Type::Cell => &[Row, Col],
        Type::Direction | Type::Range => &[Number, Number],
        Type::Match => &[Row, Col, Number, Number, Number],
        Type::Tuple(parts) => return parts.iter().for_each(|part| visit_parts(part, size, visit)),
        Type::Region => &[region_words(size).map_or(Object, Bits)],
        Type::Text | Type::Shape | Type::Field | Type::SymbolField => &[Object],
        Type::List(_) | Type::Set(_) | Type::Map(..) => &[Object],
    };
    parts.iter().copied().for_each(visit);
}

impl Part {
    #[inline]
    pub fn width(self) -> usize {
        if let Part::Bits(words) = self { words } else { 1 }
    }
}

pub fn width(ty: &Type, size: Size) -> usize {
    let mut width = 0;
    visit_parts(ty, size, &mut |part| width += part.width());
    width
}

/// Which of a value's words are handles.
pub fn handles(ty: &Type, size: Size) -> Vec<usize> {
    let (mut handles, mut at) = (Vec::new(), 0);
    visit_parts(ty, size, &mut |part| {
        handles.extend((part == Part::Object).then_some(at));
        at += part.width();
    });
    handles
}

impl Layout {
    pub fn of(ty: &Type, size: Size) -> Rc<Layout> {
        let mut parts = Vec::new();
        visit_parts(ty, size, &mut |part| parts.push(part));
        Rc::new(Layout { parts, width: width(ty, size), handles: handles(ty, size) })
    }
}

/// The cell or direction that `words` start with.
#[inline(always)]
pub fn cell_at(words: &[i64]) -> Cell {
    Cell::new(words[0] as i32, words[1] as i32)
}

#[inline(always)]
pub fn cell_words(cell: Cell) -> [i64; 2] {
    [cell.row.into(), cell.col.into()]
}

#[inline(always)]
pub fn match_at(words: &[i64]) -> Match {
    Match { start: cell_at(words), direction: cell_at(&words[2..]), length: words[4] as i32 }
}

#[inline(always)]
pub fn match_words(Match { start, direction, length }: Match) -> [i64; 5] {
    [start.row, start.col, direction.row, direction.col, length].map(i64::from)
}
