//! A graph of operations on words. Equal nodes are shared, and constants are folded as it grows.

use rustc_hash::FxHashMap;

use super::row::truth;
use crate::ir::PieceId;

pub type Id = usize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Binary {
    And,
    Or,
    /// `a & !b`
    Minus,
    Add,
    Subtract,
    Multiply,
    /// Rounding down, by a positive divisor.
    Divide,
    Less,
    Equal,
}

impl Binary {
    /// Numbers are signed. The caller has shown that they cannot overflow, or wants them to wrap.
    #[inline(always)]
    pub fn apply(self, a: u64, b: u64) -> u64 {
        match self {
            Binary::And => a & b,
            Binary::Or => a | b,
            Binary::Minus => a & !b,
            Binary::Add => a.wrapping_add(b),
            Binary::Subtract => a.wrapping_sub(b),
            Binary::Multiply => a.wrapping_mul(b),
            Binary::Divide => (a as i64).checked_div_euclid(b as i64).unwrap_or(0) as u64,
            Binary::Less => truth((a as i64) < b as i64),
            Binary::Equal => truth(a == b),
        }
    }
}

/// One step across a board: how far its bits move, and in each word where they may arrive.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Step {
    pub by: isize,
    pub arrivals: Vec<u64>,
}

/// One direction on a board of one or two words, or two opposite ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Line {
    pub step: u32,
    /// Whether it runs towards higher bits, and towards lower ones.
    pub rises: bool,
    pub falls: bool,
    /// The cells with a neighbour both ways. A run kept to these never wraps round a row.
    pub inner: u128,
    /// Every multiple of the step, counted from the lowest bit; and from the highest.
    pub ray: u128,
    pub falling_ray: u128,
}

/// Two or more cells in a row along one direction.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Run {
    /// How far apart its bits are, and the shifts that find it by doubling. Zeros stand for none.
    pub step: u32,
    pub shifts: [u32; 3],
    /// The cells on which its lowest bit can lie.
    pub starts: Vec<u64>,
}

/// The operation of a node. Each comment begins with its operands.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Const(u64),
    /// A row that the caller fills.
    Input(usize),
    /// `a, b`
    Binary(Binary),
    /// `high, low`: `(high << bits | low >> (64 - bits)) & mask`, for `bits` from 1 to 63.
    Shift {
        bits: u32,
        mask: u64,
    },
    /// `condition, then, else`, bit by bit.
    Select,
    /// `word`
    Count,
    /// `cell, run, stop` on a one-word board: the runs from the cell that end at a stop.
    Flank(Vec<Line>),
    /// `seeds, run`: the cells one step on from each run that starts next to a seed.
    PastRuns(Vec<Line>),
    /// The words of a region, padded to one or an even number: not zero if it has one of the runs.
    /// An exact run must not be part of a longer one.
    AnyRun {
        runs: Vec<Run>,
        is_exact: bool,
    },
    /// The words of the seeds, then those of the region. Its result is read by `ResultWord`.
    Flood(Vec<Step>),
    /// The two words each of `cell, run, stop`: as `Flank`, and read by `ResultWord`.
    WideFlank(Vec<Line>),
    /// `flood or wide flank`
    ResultWord(usize),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Node {
    pub kind: Kind,
    pub operands: Vec<Id>,
}

#[derive(Default)]
pub struct Graph {
    pub nodes: Vec<Node>,
    /// The bits that each node can have set.
    possible: Vec<u64>,
    ids: FxHashMap<Node, Id>,
    /// For a word whose cells all hold one piece: which word of the board it is, and that piece.
    pieces: FxHashMap<Id, (usize, PieceId)>,
}

impl Graph {
    pub fn add(&mut self, kind: Kind, operands: &[Id], possible: u64) -> Id {
        if possible == 0 && kind != Kind::Const(0) {
            return self.constant(0);
        }
        *self.ids.entry(Node { kind, operands: operands.to_vec() }).or_insert_with_key(|node| {
            self.nodes.push(node.clone());
            self.possible.push(possible);
            self.nodes.len() - 1
        })
    }

    pub fn constant(&mut self, word: u64) -> Id {
        self.add(Kind::Const(word), &[], word)
    }

    pub fn as_constant(&self, id: Id) -> Option<u64> {
        if let Kind::Const(word) = self.nodes[id].kind { Some(word) } else { None }
    }

    pub fn possible(&self, id: Id) -> u64 {
        self.possible[id]
    }

    /// `x`, if `id` is the complement of `x` as far as the bits of `within` go.
    fn complement_of(&self, id: Id, within: Id) -> Option<Id> {
        let Node { kind, operands } = &self.nodes[id];
        let whole =
            self.as_constant(*operands.first().filter(|_| *kind == Kind::Binary(Binary::Minus))?)?;
        (self.possible[within] & !whole == 0).then(|| operands[1])
    }

    fn negation_of(&self, id: Id) -> Option<Id> {
        let Node { kind, operands } = &self.nodes[id];
        let is_not =
            *kind == Kind::Binary(Binary::Minus) && self.as_constant(operands[0]) == Some(!0);
        is_not.then(|| operands[1])
    }

    fn covers(&self, whole: Id, part: Id) -> bool {
        whole == part || self.possible[part] & !self.as_constant(whole).unwrap_or(0) == 0
    }

    fn as_select(&self, id: Id) -> Option<[Id; 3]> {
        let Node { kind, operands } = &self.nodes[id];
        operands[..].try_into().ok().filter(|_| *kind == Kind::Select)
    }

    /// Records that every cell of a region holds this piece, and so no other.
    pub fn note_piece(&mut self, region: &[Id], piece: PieceId) {
        self.pieces.extend(region.iter().enumerate().map(|(word, &id)| (id, (word, piece))));
    }

    fn are_different_planes(&self, a: Id, b: Id) -> bool {
        let both = self.pieces.get(&a).zip(self.pieces.get(&b));
        both.is_some_and(|((word, piece), (other_word, other))| {
            word == other_word && piece != other
        })
    }

    fn are_disjoint(&self, a: Id, b: Id) -> bool {
        match (self.as_select(a), self.as_select(b)) {
            (Some(a), Some(b)) => {
                a[0] == b[0] && (1..3).all(|side| self.are_different_planes(a[side], b[side]))
            }
            _ => self.are_different_planes(a, b),
        }
    }

    pub fn binary(&mut self, op: Binary, a: Id, b: Id) -> Id {
        if let (Some(a), Some(b)) = (self.as_constant(a), self.as_constant(b)) {
            return self.constant(op.apply(a, b));
        }
        let (may_a, may_b) = (self.possible[a], self.possible[b]);
        let possible = match op {
            Binary::And | Binary::Or if self.covers(a, b) => {
                return if op == Binary::And { b } else { a };
            }
            Binary::And | Binary::Or if self.covers(b, a) => {
                return if op == Binary::And { a } else { b };
            }
            Binary::And if self.are_disjoint(a, b) => 0,
            Binary::And => match (self.complement_of(a, b), self.complement_of(b, a)) {
                (Some(removed), _) => return self.minus(b, removed),
                (_, Some(removed)) => return self.minus(a, removed),
                _ => may_a & may_b,
            },
            Binary::Or => may_a | may_b,
            Binary::Minus if may_a & may_b == 0 || self.are_disjoint(a, b) => return a,
            Binary::Minus if self.covers(b, a) => 0,
            Binary::Minus => match (self.complement_of(b, a), self.negation_of(a)) {
                (Some(kept), _) => return self.and(a, kept),
                // Negations move outwards, where they often cancel.
                (_, Some(negated)) => {
                    let either = self.or(negated, b);
                    return self.not(either);
                }
                _ => may_a,
            },
            Binary::Add | Binary::Subtract if may_b == 0 => return a,
            Binary::Add if may_a == 0 => return b,
            _ => !0,
        };
        let commutes = matches!(op, Binary::And | Binary::Or | Binary::Add | Binary::Equal);
        self.add(Kind::Binary(op), &if commutes { [a.min(b), a.max(b)] } else { [a, b] }, possible)
    }

    pub fn and(&mut self, a: Id, b: Id) -> Id {
        self.binary(Binary::And, a, b)
    }

    pub fn or(&mut self, a: Id, b: Id) -> Id {
        self.binary(Binary::Or, a, b)
    }

    pub fn minus(&mut self, a: Id, b: Id) -> Id {
        self.binary(Binary::Minus, a, b)
    }

    pub fn not(&mut self, a: Id) -> Id {
        let ones = self.constant(!0);
        self.minus(ones, a)
    }

    pub fn equals(&mut self, a: Id, word: u64) -> Id {
        let word = self.constant(word);
        self.binary(Binary::Equal, a, word)
    }

    pub fn select(&mut self, condition: Id, then: Id, otherwise: Id) -> Id {
        match (self.as_constant(condition), self.as_constant(then), self.as_constant(otherwise)) {
            _ if then == otherwise => then,
            (Some(u64::MAX), ..) => then,
            (Some(0), ..) => otherwise,
            (_, Some(u64::MAX), _) => self.or(condition, otherwise),
            (_, _, Some(0)) => self.and(condition, then),
            (_, Some(0), _) => self.minus(otherwise, condition),
            _ => self.add(
                Kind::Select,
                &[condition, then, otherwise],
                self.possible[condition] & self.possible[then] | self.possible[otherwise],
            ),
        }
    }

    /// `bits` is below 64.
    pub fn shift(&mut self, high: Id, low: Id, bits: u32, mask: u64) -> Id {
        if bits == 0 {
            let mask = self.constant(mask);
            return self.and(high, mask);
        }
        let possible = (self.possible[high] << bits | self.possible[low] >> (64 - bits)) & mask;
        match self.as_constant(high).and(self.as_constant(low)) {
            Some(_) => self.constant(possible),
            None => self.add(Kind::Shift { bits, mask }, &[high, low], possible),
        }
    }

    /// A number whose absolute value has a bound, divided by a positive one. Division is not
    /// vectorised, so small numbers are made positive and multiplied by the reciprocal instead.
    pub fn quotient(&mut self, (number, bound): (Id, i64), divisor: u64) -> Id {
        const SMALL: u64 = 1 << 16;
        const POINT: u32 = 40;
        let with = |graph: &mut Graph, op, a, word| {
            let word = graph.constant(word);
            graph.binary(op, a, word)
        };
        if bound as u64 >= SMALL || divisor >= SMALL {
            return with(self, Binary::Divide, number, divisor);
        }
        let spare = (bound as u64).div_ceil(divisor);
        let positive = with(self, Binary::Add, number, spare * divisor);
        let (scaled, zero) = (
            with(self, Binary::Multiply, positive, (1u64 << POINT).div_ceil(divisor)),
            self.constant(0),
        );
        let whole = self.shift(zero, scaled, 64 - POINT, !0);
        with(self, Binary::Subtract, whole, spare)
    }

    pub fn count(&mut self, word: Id) -> Id {
        match self.as_constant(word) {
            Some(word) => self.constant(word.count_ones().into()),
            None => self.add(Kind::Count, &[word], 127),
        }
    }
}
