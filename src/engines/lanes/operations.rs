//! The operations on regions and numbers that lanes support.

use super::bitboards::{Bitboards, Words};
use super::graph::{Binary, Id};
use super::row::truth;
use super::symbolic::{MOST_UNROLLED, Symbolic};
use crate::engines::kernel::patterns::lines::{self, Algebra, CountedAtom};
use crate::ir::{Arithmetic, Cell, Comparison, Expr, Op, PieceId, Term, Type, VarId};

impl Symbolic<'_> {
    /// What `each` gives for whichever piece `piece` is in a lane.
    fn by_piece(
        &mut self,
        piece: &Expr,
        id: Id,
        each: impl Fn(&mut Self, PieceId) -> Words,
    ) -> Option<Words> {
        let pieces = &self.code.pieces;
        let mut possible: Vec<PieceId> = match self.boards.graph.as_constant(id) {
            Some(known) => vec![known as PieceId],
            None if matches!(piece.op(), Op::Var(VarId::MOVER) | Op::NextPlayer) => {
                pieces.players.clone()
            }
            None => (0..pieces.all.len()).collect(),
        };
        let mut chosen = each(self, possible.pop()?);
        for own in possible {
            let (is_own, words) = (self.boards.graph.equals(id, own as u64), each(self, own));
            chosen = self.boards.select(is_own, &words, &chosen);
        }
        Some(chosen)
    }

    pub fn rewrite(&mut self, writes: &[Expr]) -> Option<()> {
        let write = |[target, content]: &[Expr; 2]| {
            let (target, (id, _)) = (self.on_board(target)?, self.number(content)?);
            if content.ty != Type::Piece {
                return Some((target, self.pieces_with_code(id)));
            }
            let which = self.by_piece(content, id, |this, own| {
                let planes = 0..this.state.planes.len();
                planes.map(|plane| this.boards.graph.constant(truth(plane == own))).collect()
            })?;
            Some((target, which))
        };
        for (target, which) in writes.as_chunks().0.iter().map(write).collect::<Option<Vec<_>>>()? {
            for (plane, is_written) in self.state.planes.iter_mut().zip(which) {
                for (word, &target) in plane.iter_mut().zip(&target) {
                    *word = self.boards.graph.select(target, is_written, *word);
                }
            }
        }
        Some(())
    }

    /// For each piece, whether it has this code.
    fn pieces_with_code(&mut self, code: Id) -> Vec<Id> {
        let graph = &mut self.boards.graph;
        let never = graph.constant(0);
        let codes = self.code.pieces.all.iter().map(|piece| piece.code());
        let which: Vec<Id> =
            codes.map(|own| own.map_or(never, |own| graph.equals(code, own as u64))).collect();
        self.doubt_if_empty(&which);
        which
    }

    pub fn region_operation(&mut self, expr: &Expr) -> Option<Words> {
        Some(match expr.term() {
            Term::Holding(piece) | Term::Rivals(piece) => {
                let (id, _) = self.number(piece)?;
                self.by_piece(piece, id, |this, own| {
                    if *expr.op() == Op::Holding {
                        return this.state.planes[own].clone();
                    }
                    let rivals = this.code.pieces.players.iter().filter(|&&player| player != own);
                    rivals.fold(this.boards.none(), |union, &rival| {
                        this.boards.or(&union, &this.state.planes[rival])
                    })
                })?
            }
            Term::Single(cell) => self.cells(cell)?,
            Term::Union(a, b) | Term::Intersect(a, b) | Term::Difference(a, b) => {
                let (a, b) = (self.cells(a)?, self.cells(b)?);
                match expr.op() {
                    Op::Union => self.boards.or(&a, &b),
                    Op::Intersect => self.boards.and(&a, &b),
                    _ => self.boards.minus(&a, &b),
                }
            }
            Term::At { shape, origins } => {
                let (offsets, origins) = (self.offsets(shape)?, self.on_board(origins)?);
                self.boards.union(&offsets, |boards, offset| boards.shift(&origins, offset))
            }
            Term::Flood { seeds, through, directions } => {
                let (seeds, through, steps) =
                    (self.cells(seeds)?, self.cells(through)?, self.directions(directions)?);
                // A flood lasts as long as in the slowest lane, so those with no move stay dry.
                let seeds = self.boards.only_if(self.active, &seeds);
                self.boards.flood(&seeds, &through, &steps)?
            }
            Term::Flank { cell, run, stop, directions } => {
                let (cell, run, stop) = (self.cells(cell)?, self.cells(run)?, self.cells(stop)?);
                let (shared, steps) = (self.boards.and(&run, &stop), self.directions(directions)?);
                let overlaps = self.boards.any(&shared);
                self.doubt = self.boards.graph.or(self.doubt, overlaps);
                self.boards.flank(&cell, &run, &stop, &steps)
            }
            Term::FieldCompare { op, left, right } => {
                let (levels, (bound, _)) = (self.field(left)?, self.number(right)?);
                self.levels_where(&levels, |this, value| this.compare(op, value, bound))
            }
            Term::Covered(matches) => self.over_patterns(matches, &mut Bitboards::covered)?,
            _ => return None,
        })
    }

    /// The union of what `find` gives for each of the patterns that `|` joins.
    fn over_patterns(
        &mut self,
        matches: &Expr,
        find: &mut impl FnMut(&mut Bitboards, &[CountedAtom<Words>], &[Cell]) -> Words,
    ) -> Option<Words> {
        let Term::Pattern { atoms, parts, directions } = matches.term() else {
            let sides = matches
                .operands()
                .iter()
                .filter(|_| matches!(matches.op(), Op::Union | Op::Cached(_)));
            let found: Vec<Words> =
                sides.map(|side| self.over_patterns(side, find)).collect::<Option<_>>()?;
            return found.into_iter().reduce(|a, b| self.boards.or(&a, &b));
        };
        let part = |(&atom, [region, least, most]): (_, &[Expr; 3])| {
            Some(CountedAtom {
                atom,
                region: self.cells(region)?,
                least: self.known(least)?.as_int().max(0),
                most: self.known(most)?.as_int(),
            })
        };
        let parts: Vec<_> =
            atoms.iter().zip(parts.as_chunks().0).map(part).collect::<Option<_>>()?;
        let directions = self.directions(directions)?;
        let size = self.boards.size;
        let directions = if lines::can_match(&parts, size) { &directions[..] } else { &[] };
        (lines::steps(&parts, size) <= MOST_UNROLLED)
            .then(|| find(&mut self.boards, &parts, directions))
    }

    pub fn test(&mut self, expr: &Expr) -> Option<Id> {
        Some(match expr.term() {
            Term::Not(condition) => {
                self.truth(condition).map(|holds| self.boards.graph.not(holds))?
            }
            Term::NonEmpty(collection) if collection.ty == Type::Region => {
                self.cells(collection).map(|region| self.boards.any(&region))?
            }
            Term::NonEmpty(collection) => {
                let found = self.over_patterns(collection, &mut Bitboards::witnesses)?;
                self.boards.any(&found)
            }
            Term::Contains { collection, item } if collection.ty == Type::Region => {
                let (region, cell) = (self.cells(collection)?, self.cells(item)?);
                let both = self.boards.and(&region, &cell);
                self.boards.any(&both)
            }
            Term::Compare { op, left, right }
                if matches!(left.ty, Type::Cell | Type::Direction) =>
            {
                let (a, b) = (self.place(left)?, self.place(right)?);
                let same_row = self.compare(Comparison::Equal, a[0].0, b[0].0);
                let [by_row, by_col] = [0, 1].map(|part| self.compare(op, a[part].0, b[part].0));
                self.boards.graph.select(same_row, by_col, by_row)
            }
            Term::Compare { op, left, right } if left.ty == Type::Region && op.is_equality() => {
                let (a, b) = (self.cells(left)?, self.cells(right)?);
                let (either, both) = (self.boards.or(&a, &b), self.boards.and(&a, &b));
                let just_one = self.boards.minus(&either, &both);
                let (differ, never) = (self.boards.any(&just_one), self.boards.graph.constant(0));
                self.compare(op, differ, never)
            }
            Term::Compare { op, left, right } => {
                let ((a, _), (b, _)) = (self.number(left)?, self.number(right)?);
                self.compare(op, a, b)
            }
            _ => return None,
        })
    }

    fn compare(&mut self, op: Comparison, a: Id, b: Id) -> Id {
        let graph = &mut self.boards.graph;
        let holds = match op {
            Comparison::Equal | Comparison::NotEqual => graph.binary(Binary::Equal, a, b),
            Comparison::Less | Comparison::AtLeast => graph.binary(Binary::Less, a, b),
            Comparison::Greater | Comparison::AtMost => graph.binary(Binary::Less, b, a),
        };
        let is_direct = matches!(op, Comparison::Equal | Comparison::Less | Comparison::Greater);
        if is_direct { holds } else { graph.not(holds) }
    }

    pub fn number_operation(&mut self, expr: &Expr) -> Option<(Id, i64)> {
        match expr.term() {
            Term::Len(region) if region.ty == Type::Region => {
                let region = self.cells(region)?;
                Some((self.boards.count(&region), self.boards.size.cells() as i64))
            }
            Term::Arithmetic { op, left: a, right: b } => {
                let (a, b) = (self.number(a)?, self.number(b)?);
                self.arithmetic(op, a, b)
            }
            Term::RowOf(cell) => Some(self.place(cell)?[0]),
            Term::ColOf(cell) => Some(self.place(cell)?[1]),
            Term::Index { collection, key } if collection.ty.is_field() => {
                self.field_item(collection, key)
            }
            Term::NextPlayer(player) => {
                self.number(player).map(|(player, _)| self.next_player(player))
            }
            _ => None,
        }
    }

    pub fn next_player(&mut self, player: Id) -> (Id, i64) {
        let (graph, pieces) = (&mut self.boards.graph, &self.code.pieces);
        let next =
            pieces.players.iter().rfold(graph.constant(pieces.players[0] as u64), |next, &own| {
                let (is_own, after) = (
                    graph.equals(player, own as u64),
                    graph.constant(pieces.next_player(own) as u64),
                );
                graph.select(is_own, after, next)
            });
        (next, pieces.all.len() as i64)
    }

    pub fn arithmetic(
        &mut self,
        op: Arithmetic,
        (a, most_a): (Id, i64),
        (b, most_b): (Id, i64),
    ) -> Option<(Id, i64)> {
        let graph = &mut self.boards.graph;
        let divisor = graph
            .as_constant(b)
            .filter(|&divisor| divisor as i64 > 0 && most_a.checked_add(most_b).is_some());
        Some(match op {
            Arithmetic::Add => (graph.binary(Binary::Add, a, b), most_a.checked_add(most_b)?),
            Arithmetic::Subtract => {
                (graph.binary(Binary::Subtract, a, b), most_a.checked_add(most_b)?)
            }
            Arithmetic::Multiply => {
                (graph.binary(Binary::Multiply, a, b), most_a.checked_mul(most_b)?)
            }
            Arithmetic::Divide => (graph.quotient((a, most_a), divisor?), most_a),
            Arithmetic::Modulo if divisor?.is_power_of_two() => {
                let low_bits = graph.constant(divisor? - 1);
                (graph.and(a, low_bits), most_b)
            }
            Arithmetic::Modulo => {
                let quotient = graph.quotient((a, most_a), divisor?);
                let multiple = graph.binary(Binary::Multiply, quotient, b);
                (graph.binary(Binary::Subtract, a, multiple), most_b)
            }
            Arithmetic::Least | Arithmetic::Greatest => {
                let is_less = graph.binary(Binary::Less, a, b);
                let (if_less, otherwise) = if op == Arithmetic::Least { (a, b) } else { (b, a) };
                (graph.select(is_less, if_less, otherwise), most_a.max(most_b))
            }
            Arithmetic::Power
            | Arithmetic::Gcd
            | Arithmetic::BitAnd
            | Arithmetic::BitOr
            | Arithmetic::BitXor
            | Arithmetic::ShiftLeft
            | Arithmetic::ShiftRight => return None,
        })
    }
}
