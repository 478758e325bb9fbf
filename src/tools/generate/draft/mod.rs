//! One case in a form that can be edited. An edit may leave it inconsistent: fitting mends that.
//!
//! The rest draw its parts, and know nothing of the rules:
//!
//! - [`dice`] makes random choices, and [`allowed`] has the values to choose from.
//! - [`style`]: sizes, numbers and lists.
//! - [`paint`]: boards of noise and figures.
//! - [`structures`]: mazes, slopes and trends, for hard cases.

pub mod allowed;
pub mod dice;
pub mod paint;
pub mod structures;
pub mod style;

use std::rc::Rc;

use crate::ir::{PieceId, Size, VarId, Window};
use crate::runtime::game::Move;
use allowed::Allowed;

#[derive(Clone)]
pub struct Draft {
    /// In the order of the `input` block.
    pub parts: Vec<DraftPart>,
    /// The board that the grids, cells and moves refer to.
    pub size: Size,
    /// The rows, then the columns, that go if the board becomes smaller.
    pub cuts: [Cut; 2],
}

#[derive(Clone, Copy, PartialEq)]
pub enum Cut {
    /// The lines from this one on are cut, or else the last ones.
    From(usize),
    BothEnds,
}

#[derive(Clone)]
pub enum DraftPart {
    /// Fitting draws a new value in its place.
    Blank,
    Single(Single),
    List(List),
    Grid(DraftGrid),
    Turns(Turns),
    /// The index of the arm that an `if` took, and what that read.
    Arm(usize, Vec<DraftPart>),
    Move(PieceId, Move),
}

/// What an item's number stands for.
#[derive(Clone, Copy, PartialEq)]
pub enum Meaning {
    /// The board's height or width depends on it.
    Side,
    /// The length of a list or a `repeat` depends on it.
    Count,
    Number,
    /// A place in reading order.
    Cell,
    /// A place in a list of words.
    Word,
}

#[derive(Clone)]
pub struct Single {
    /// `None` for a side of a grid whose size is not written.
    pub var: Option<VarId>,
    pub meaning: Meaning,
    pub allowed: Rc<Allowed>,
    pub value: i64,
}

/// What decides how many items or turns there are.
#[derive(Clone, Copy, PartialEq)]
pub enum Length {
    Fixed,
    Follows(VarId),
    /// No count is declared, so any length will do.
    Free,
}

#[derive(Clone)]
pub struct List {
    pub var: VarId,
    pub meaning: Meaning,
    pub allowed: Rc<Allowed>,
    pub length: Length,
    pub values: Vec<i64>,
}

#[derive(Clone)]
pub struct DraftGrid {
    /// The field that it is read into, or [`VarId::BOARD`].
    pub var: VarId,
    pub window: Window,
    pub allowed: Rc<Allowed>,
    /// The code of a cell with nothing on it.
    pub plain: i64,
    pub codes: Rc<Vec<i64>>,
}

#[derive(Clone)]
pub struct Turns {
    pub length: Length,
    pub turns: Vec<Vec<DraftPart>>,
}

impl Cut {
    pub const LAST: Cut = Cut::From(usize::MAX);

    /// The old line that becomes line `new` when `before` lines become `after`.
    pub fn source(self, new: usize, before: usize, after: usize) -> usize {
        match self {
            _ if after >= before => new % before,
            Cut::From(first) if new < first => new,
            Cut::From(_) => new + before - after,
            Cut::BothEnds => new + (before - after) / 2,
        }
    }
}

impl Meaning {
    pub fn is_size(self) -> bool {
        matches!(self, Meaning::Side | Meaning::Count)
    }
}

impl Single {
    pub fn is_size(&self) -> bool {
        self.meaning.is_size()
    }
}

impl DraftGrid {
    pub fn codes_mut(&mut self) -> &mut Vec<i64> {
        Rc::make_mut(&mut self.codes)
    }
}

impl DraftPart {
    /// The variable that it gives a value to.
    pub fn var(&self) -> Option<VarId> {
        match self {
            DraftPart::Single(single) => single.var,
            DraftPart::List(List { var, .. }) | DraftPart::Grid(DraftGrid { var, .. }) => {
                Some(*var)
            }
            DraftPart::Move(..) => Some(VarId::BOARD),
            _ => None,
        }
    }

    /// How many items or turns it has, and why.
    pub fn length(&self) -> Option<(usize, Length)> {
        match self {
            DraftPart::List(list) => Some((list.values.len(), list.length)),
            DraftPart::Turns(turns) => Some((turns.turns.len(), turns.length)),
            _ => None,
        }
    }

    /// Its numbers, what they may be, and the plainest of those.
    pub fn values(&self) -> Option<(&[i64], &Rc<Allowed>, i64)> {
        Some(match self {
            DraftPart::Single(Single { value, allowed, .. }) => {
                (std::slice::from_ref(value), allowed, allowed.plainest())
            }
            DraftPart::List(list) => (&list.values, &list.allowed, list.allowed.plainest()),
            DraftPart::Grid(grid) => (&grid.codes, &grid.allowed, grid.plain),
            _ => return None,
        })
    }

    pub fn values_mut(&mut self) -> &mut [i64] {
        match self {
            DraftPart::Single(single) => std::slice::from_mut(&mut single.value),
            DraftPart::List(list) => &mut list.values,
            DraftPart::Grid(grid) => grid.codes_mut(),
            _ => &mut [],
        }
    }
}

impl Default for Draft {
    fn default() -> Self {
        Self::new(Vec::new(), Size::UNIT)
    }
}

impl Draft {
    pub fn new(parts: Vec<DraftPart>, size: Size) -> Self {
        Self { parts, size, cuts: [Cut::LAST; 2] }
    }

    /// Every part, each before those inside it. Edits name a part by its place in this list.
    pub fn all_parts(&self) -> Vec<&DraftPart> {
        fn add<'p>(parts: &'p [DraftPart], all: &mut Vec<&'p DraftPart>) {
            for part in parts {
                all.push(part);
                match part {
                    DraftPart::Turns(turns) => turns.turns.iter().for_each(|turn| add(turn, all)),
                    DraftPart::Arm(_, parts) => add(parts, all),
                    _ => {}
                }
            }
        }
        let mut all = Vec::new();
        add(&self.parts, &mut all);
        all
    }

    /// Visits the parts in the same order, with their places.
    pub fn edit_all(&mut self, mut edit: impl FnMut(usize, &mut DraftPart)) {
        fn visit(
            parts: &mut [DraftPart],
            place: &mut usize,
            edit: &mut dyn FnMut(usize, &mut DraftPart),
        ) {
            for part in parts {
                edit(*place, part);
                *place += 1;
                match part {
                    DraftPart::Turns(turns) => {
                        turns.turns.iter_mut().for_each(|turn| visit(turn, place, edit));
                    }
                    DraftPart::Arm(_, parts) => visit(parts, place, edit),
                    _ => {}
                }
            }
        }
        visit(&mut self.parts, &mut 0, &mut edit);
    }

    pub fn with_value(&self, place: usize, item: usize, value: i64) -> Draft {
        let mut draft = self.clone();
        draft.edit_all(|at, part| {
            if at == place {
                part.values_mut()[item] = value;
            }
        });
        draft
    }

    /// Takes items out of a list or a `repeat`, and out of those that share its count.
    pub fn without(&self, place: usize, items: std::ops::Range<usize>) -> Draft {
        let (all, mut draft) = (self.all_parts(), self.clone());
        let Some((_, length)) = all[place].length() else { return draft };
        let counts = |part: &DraftPart| matches!(part, DraftPart::Single(single) if single.var.map(Length::Follows) == Some(length));
        // Inside a `repeat`, each turn reads the count again.
        let count = all[..place].iter().rposition(|part| counts(part));
        let next = all[place..].iter().position(|part| counts(part)).map(|next| place + next);
        let sharers = count.map_or(place..place + 1, |count| count..next.unwrap_or(all.len()));
        draft.edit_all(|at, part| match part {
            DraftPart::Single(single) if Some(at) == count => {
                single.value = single.value.saturating_sub(items.len() as i64);
            }
            _ if !sharers.contains(&at) || part.length().is_none_or(|(_, own)| own != length) => {}
            DraftPart::List(list) => remove(&mut list.values, &items),
            DraftPart::Turns(turns) => remove(&mut turns.turns, &items),
            _ => {}
        });
        draft
    }

    /// A draft that keeps some of the single numbers and nothing else.
    pub fn only(&self, keeps: impl Fn(&Single) -> bool) -> Draft {
        let kept = |part: &DraftPart| match part {
            DraftPart::Single(single) if keeps(single) => part.clone(),
            _ => DraftPart::Blank,
        };
        Draft::new(self.parts.iter().map(kept).collect(), self.size)
    }

    /// The grid that is loaded onto the board.
    pub fn board(&self) -> Option<&DraftGrid> {
        self.parts.iter().find_map(|part| match part {
            DraftPart::Grid(grid) if grid.var == VarId::BOARD => Some(grid),
            _ => None,
        })
    }

    pub fn board_mut(&mut self) -> Option<&mut DraftGrid> {
        self.parts.iter_mut().find_map(|part| match part {
            DraftPart::Grid(grid) if grid.var == VarId::BOARD => Some(grid),
            _ => None,
        })
    }

    /// About how many numbers it holds, or how many cells its board has if that is more.
    pub fn volume(&self) -> usize {
        let numbers = |part: &DraftPart| part.values().map_or(1, |(values, ..)| values.len());
        self.all_parts().into_iter().map(numbers).sum::<usize>().max(self.size.cells())
    }

    /// Where a cell of this draft's board lies on one of another size, if it is kept.
    pub fn moved(&self, place: usize, size: Size) -> Option<usize> {
        if size == self.size {
            return Some(place);
        }
        let line = |cut: Cut, old: usize, before: usize, after: usize| {
            (0..after).find(|&new| cut.source(new, before, after) == old)
        };
        let (rows, width) = (self.size.rows(), self.size.width);
        let [old, new] = [self.size, size].map(|size| size.layers.max(1));
        let layer = line(self.cuts[0], place / width / rows, old, new)?;
        let row =
            layer * size.rows() + line(self.cuts[0], place / width % rows, rows, size.rows())?;
        Some(row * size.width + line(self.cuts[1], place % width, width, size.width)?)
    }

    /// One of this draft's grids, cut or tiled to another size.
    pub fn resized(&self, grid: &DraftGrid, size: Size) -> Vec<i64> {
        let (old @ Size { width, .. }, codes) = (grid.window.size, &grid.codes);
        let code = |place: usize| {
            let (layer, row) = (place / size.width / size.rows(), place / size.width % size.rows());
            let layer = self.cuts[0].source(layer, old.layers.max(1), size.layers.max(1));
            let row = layer * old.rows() + self.cuts[0].source(row, old.rows(), size.rows());
            codes[row * width + self.cuts[1].source(place % size.width, width, size.width)]
        };
        (0..size.cells()).map(code).collect()
    }
}

fn remove<T>(items: &mut Vec<T>, range: &std::ops::Range<usize>) {
    items.drain(range.start.min(items.len())..range.end.min(items.len()));
}
