//! Cells and fields in lanes. A cell is a bit where it meets regions, and a row and a column where it
//! meets numbers. A field is the region of each of its values.

use std::collections::BTreeMap;

use super::bitboards::Words;
use super::graph::{Binary, Id};
use super::symbolic::{MOST_UNROLLED, Symbol, Symbolic};
use crate::engines::kernel::bitboards::geometry::scaled;
use crate::engines::kernel::patterns::lines::Algebra;
use crate::ir::{Arithmetic, Cell, Expr, Term, Type, Value};
use crate::support::limits::COORDINATE;

/// A row and a column, each with a bound on its absolute value.
pub type Place = [(Id, i64); 2];

/// Each value, and the cells that have it.
pub type Levels = Vec<(i64, Words)>;

impl Symbolic<'_> {
    pub fn place(&mut self, expr: &Expr) -> Option<Place> {
        let symbol = self.eval(expr)?;
        self.as_place(symbol)
    }

    pub fn as_place(&mut self, symbol: Symbol) -> Option<Place> {
        match symbol {
            Symbol::Known(Value::Cell(Cell { row, col })) => {
                let [row, col] =
                    [row, col].map(|part| self.as_number(Symbol::Known(Value::Int(part.into()))));
                Some([row?, col?])
            }
            Symbol::Cells(bit) => Some(self.lines().map(|lines| self.level_at(&lines, &bit))),
            Symbol::Place(place) => Some(place),
            _ => None,
        }
    }

    /// The region of one cell, which is empty if that is off the board.
    pub fn bit_at(&mut self, place: Place) -> Words {
        let [rows, cols] = self.lines();
        let [row, col] = [(rows, place[0].0), (cols, place[1].0)].map(|(lines, wanted)| {
            self.levels_where(&lines, |this, line| {
                this.boards.graph.binary(Binary::Equal, line, wanted)
            })
        });
        self.boards.and(&row, &col)
    }

    /// The rows, and the columns.
    fn lines(&mut self) -> [Levels; 2] {
        let size = self.boards.size;
        let parts: [fn(Cell) -> i32; 2] = [|cell| cell.row, |cell| cell.col];
        parts.map(|part| {
            self.levels_of((0..size.cells()).map(|index| Some(part(size.cell(index)).into())))
        })
    }

    fn levels_of(&mut self, values: impl Iterator<Item = Option<i64>>) -> Levels {
        let mut cells = BTreeMap::<i64, Vec<Cell>>::new();
        for (index, value) in values.enumerate() {
            value.into_iter().for_each(|value| {
                cells.entry(value).or_default().push(self.boards.size.cell(index))
            });
        }
        cells.into_iter().map(|(value, cells)| (value, self.boards.fixed(&cells))).collect()
    }

    /// The cells whose values pass `test`.
    pub fn levels_where(&mut self, levels: &Levels, test: impl Fn(&mut Self, Id) -> Id) -> Words {
        levels.iter().fold(self.boards.none(), |all, (value, cells)| {
            let value = self.boards.graph.constant(*value as u64);
            let passes = test(self, value);
            let own = self.boards.only_if(passes, cells);
            self.boards.or(&all, &own)
        })
    }

    /// The value in one cell, and a bound on it. Bits that the same values have are found together.
    fn level_at(&mut self, levels: &Levels, cell: &Words) -> (Id, i64) {
        let mut bits_by_levels = BTreeMap::<Vec<bool>, u64>::new();
        for bit in 0..u64::BITS {
            let having = levels.iter().map(|(value, _)| value >> bit & 1 == 1).collect();
            *bits_by_levels.entry(having).or_default() |= 1 << bit;
        }
        let value = bits_by_levels.into_iter().fold(
            self.boards.graph.constant(0),
            |value, (having, bits)| {
                let regions = levels.iter().zip(having).filter(|(_, has)| *has);
                let region = regions
                    .fold(self.boards.none(), |all, ((_, cells), _)| self.boards.or(&all, cells));
                let own = self.boards.and(&region, cell);
                let (is_there, bits) = (self.boards.any(&own), self.boards.graph.constant(bits));
                let bits = self.boards.graph.and(is_there, bits);
                self.boards.graph.or(value, bits)
            },
        );
        (value, levels.iter().map(|(value, _)| value.saturating_abs()).max().unwrap_or(0))
    }

    pub fn field(&mut self, expr: &Expr) -> Option<Levels> {
        match self.eval(expr)? {
            Symbol::Known(Value::Field(values)) => Some(self.levels_of(values.iter().copied()))
                .filter(|all| all.len() <= MOST_UNROLLED),
            Symbol::Field(levels) => Some(levels),
            _ => None,
        }
    }

    /// `field[cell]`
    pub fn field_item(&mut self, field: &Expr, cell: &Expr) -> Option<(Id, i64)> {
        let (levels, cell) = (self.field(field)?, self.on_board(cell)?);
        if self.known(field).is_some() {
            let valued = self.levels_where(&levels, |this, _| this.boards.graph.constant(!0));
            let own = self.boards.and(&valued, &cell);
            self.doubt_if_empty(&own);
        }
        Some(self.level_at(&levels, &cell))
    }

    pub fn field_operation(&mut self, expr: &Expr) -> Option<Levels> {
        match expr.term() {
            Term::Board => {
                let planes = self.code.pieces.all.iter().zip(&self.state.planes);
                Some(
                    planes
                        .filter_map(|(piece, plane)| Some((piece.code()?, plane.clone())))
                        .collect(),
                )
            }
            Term::Neighbours { source, shape } if source.ty == Type::Region => {
                let (source, offsets) = (self.cells(source)?, self.offsets(shape)?);
                // By `n`, the cells with at least so many.
                let mut reached = vec![self.boards.all()];
                for offset in offsets {
                    let has_one = self.boards.shift(&source, scaled(offset, -1));
                    reached.push(self.boards.none());
                    for n in (1..reached.len()).rev() {
                        let more = self.boards.and(&reached[n - 1], &has_one);
                        reached[n] = self.boards.or(&reached[n], &more);
                    }
                }
                reached.push(self.boards.none());
                let exactly = reached.windows(2).map(|pair| self.boards.minus(&pair[0], &pair[1]));
                Some((0..).zip(exactly).collect())
            }
            _ => None,
        }
    }

    /// For a cell or a direction.
    pub fn place_operation(&mut self, expr: &Expr) -> Option<Symbol> {
        let place = match expr.term() {
            Term::First(region) if region.ty == Type::Region => {
                let region = self.cells(region)?;
                self.doubt_if_empty(&region);
                return Some(Symbol::Cells(self.boards.first(&region)));
            }
            Term::MakeCell { row, col } => [self.number(row)?, self.number(col)?],
            Term::Step(start, direction) => {
                let (start, direction) = (self.place(start)?, self.place(direction)?);
                let [row, col] = [0, 1]
                    .map(|part| self.arithmetic(Arithmetic::Add, start[part], direction[part]));
                [row?, col?]
            }
            _ => return None,
        };
        Some(Symbol::Place(place.map(|(part, bound)| {
            if bound > COORDINATE {
                self.doubt_beyond(part, COORDINATE);
            }
            (part, bound.min(COORDINATE))
        })))
    }
}
