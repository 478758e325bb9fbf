//! Regions and shapes, as sorted lists of cells.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use super::dispatch::{Evaluated, OTHER_FAMILY};
use super::scalars::make_cell;
use super::{Applied, Machine, backwards, has, plus};
use crate::ir::{Cell, FaultKind, PieceId, Term, Type, Value, meter};
use crate::support::{limits, sort};

fn each(cells: &Value) -> impl Iterator<Item = Cell> {
    cells.as_cells().iter().copied()
}

impl Machine<'_> {
    pub(super) fn apply_to_regions(&mut self, term: Evaluated, ty: &Type) -> Applied {
        Ok(match term {
            Term::Cells => self.region(|_| true),
            Term::Border => {
                let sides = [Cell::new(0, 1), Cell::new(0, -1), Cell::new(1, 0), Cell::new(-1, 0)];
                self.region(|cell| sides.iter().any(|&side| !self.on_board(plus(cell, side))))
            }
            Term::Holding(wanted) => self.holding(|piece| piece as i64 == wanted.as_int()),
            Term::Rivals(player) => self.holding(|piece| {
                piece as i64 != player.as_int() && self.code.pieces.players.contains(&piece)
            }),
            Term::Single(direction) if *ty == Type::Shape => Value::cells([direction.as_cell()]),
            Term::Single(cell) => self.clipped([cell.as_cell()]),
            Term::Intersect(left, right) => {
                Value::cells(each(left).filter(|&c| has(right.as_cells(), c)))
            }
            Term::Difference(left, right) => {
                Value::cells(each(left).filter(|&c| !has(right.as_cells(), c)))
            }
            Term::At { shape, origins } => {
                let origins = match origins {
                    Value::Cell(cell) => std::slice::from_ref(cell),
                    region => region.as_cells(),
                };
                self.spend(origins.len() * shape.as_cells().len() / 8)?;
                self.clipped(
                    origins.iter().flat_map(|&origin| each(shape).map(move |o| plus(origin, o))),
                )
            }
            Term::Rect { height, width } => {
                let (height, width) = (height.as_int(), width.as_int());
                shape_within(
                    height.max(width),
                    [0, height.max(0) - 1],
                    [0, width.max(0) - 1],
                    |_| true,
                )?
            }
            Term::Diamond(radius) | Term::Square(radius) => {
                let (radius, is_square) =
                    (radius.as_int().max(-1), matches!(term, Term::Square(_)));
                let inside = |c: Cell| is_square || i64::from(c.row.abs() + c.col.abs()) <= radius;
                shape_within(radius, [-radius, radius], [-radius, radius], inside)?
            }
            Term::Rotate { shape, turns } => {
                let turn = |c: Cell| {
                    (0..turns.as_int().rem_euclid(4)).fold(c, |c, _| Cell::new(c.col, -c.row))
                };
                match shape {
                    Value::Cell(direction) => Value::Cell(turn(*direction)),
                    _ => Value::cells(each(shape).map(turn)),
                }
            }
            Term::Mirror(shape) => Value::cells(each(shape).map(|c| Cell::new(c.row, -c.col))),
            Term::Normalise(shape) => {
                let least = |part: fn(Cell) -> i32| each(shape).map(part).min().unwrap_or(0);
                moved(shape.as_cells(), Cell::new(-least(|c| c.row), -least(|c| c.col)))?
            }
            Term::Shift { value, direction } => moved(value.as_cells(), direction.as_cell())?,
            Term::Fits(shape) => {
                let fits = |cell| meter::allows(1) && self.on_board(cell);
                self.region(|corner| each(shape).all(|offset| fits(plus(corner, offset))))
            }
            Term::Flood { seeds, through, directions } => {
                let steps =
                    self.steps_from(seeds.as_cells(), through.as_cells(), directions.as_cells())?;
                Value::cells(steps.into_keys())
            }
            Term::Distance { seeds, through, directions } => {
                let steps =
                    self.steps_from(seeds.as_cells(), through.as_cells(), directions.as_cells())?;
                meter::tick(3 * self.state.size.cells() * meter::halvings(steps.len()));
                self.field(|cell| Ok(steps.get(&cell).copied()))?
            }
            Term::Groups { region, directions } => {
                self.groups(region.as_cells(), directions.as_cells())?
            }
            Term::Ray { cell, direction } => {
                let direction = direction.as_cell();
                let line =
                    std::iter::successors(Some(cell.as_cell()), |&c| Some(plus(c, direction)));
                let ahead =
                    line.skip(1).take_while(|&c| direction != Cell::default() && self.on_board(c));
                Value::list(ahead.map(Value::Cell))
            }
            _ => unreachable!("{OTHER_FAMILY}"),
        })
    }

    pub(super) fn region(&self, test: impl Fn(Cell) -> bool) -> Value {
        Value::cells(self.all_cells().filter(|&cell| test(cell)))
    }

    pub(super) fn clipped(&self, cells: impl IntoIterator<Item = Cell>) -> Value {
        Value::cells(cells.into_iter().filter(|&cell| self.on_board(cell)))
    }

    fn holding(&self, test: impl Fn(PieceId) -> bool) -> Value {
        meter::tick(self.state.board.len() * self.code.pieces.all.len() / 2);
        let held = self.all_cells().zip(&self.state.board);
        let wanted = held.filter(|(_, code)| self.code.pieces.with_code(**code).is_some_and(&test));
        Value::cells(wanted.map(|(cell, _)| cell))
    }

    fn steps_from(
        &mut self,
        seeds: &[Cell],
        through: &[Cell],
        directions: &[Cell],
    ) -> Applied<BTreeMap<Cell, i64>> {
        let mut steps: BTreeMap<Cell, i64> = sort::gathered(seeds.iter().map(|&seed| (seed, 0)));
        let mut queue: VecDeque<Cell> = seeds.iter().copied().collect();
        while let Some(cell) = queue.pop_front() {
            self.spend(6 + directions.len())?;
            for next in directions.iter().map(|&direction| plus(cell, direction)) {
                if has(through, next) && !steps.contains_key(&next) {
                    steps.insert(next, steps[&cell] + 1);
                    queue.push_back(next);
                }
            }
        }
        Ok(steps)
    }

    fn groups(&mut self, region: &[Cell], directions: &[Cell]) -> Applied {
        let both_ways: Vec<Cell> = directions.iter().flat_map(|&d| [d, backwards(d)]).collect();
        meter::tick(4 * directions.len() + 60 * region.len());
        let mut placed = BTreeSet::new();
        let mut groups = Vec::new();
        for &cell in region {
            if !placed.contains(&cell) {
                let group = self.steps_from(&[cell], region, &both_ways)?;
                placed.extend(group.keys().copied());
                groups.push(Value::cells(group.into_keys()));
            }
        }
        Ok(Value::list(groups))
    }
}

fn shape_within(
    side: i64,
    rows: [i64; 2],
    cols: [i64; 2],
    inside: impl Fn(Cell) -> bool,
) -> Applied {
    if side > limits::SHAPE_SIDE {
        return Err(FaultKind::TooFar);
    } else if (rows[1] - rows[0]).max(0) * (cols[1] - cols[0]).max(0) > limits::ITEMS as i64 {
        return Err(FaultKind::TooManyItems);
    }
    let row = |row| (cols[0]..=cols[1]).map(move |col| Cell::new(row as i32, col as i32));
    Ok(Value::cells((rows[0]..=rows[1]).flat_map(row).filter(|&cell| inside(cell))))
}

fn moved(shape: &[Cell], by: Cell) -> Applied {
    let cells = shape.iter().map(|&c| plus(c, by)).map(|c| make_cell(c.row.into(), c.col.into()));
    Ok(Value::cells(cells.collect::<Applied<Vec<_>>>()?))
}
