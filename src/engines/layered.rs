//! Shows the kernels' flat board as one with layers. [`Stack`] has the plan's side of this.

use std::sync::Arc;

use super::kernel::bitboards::plane::Ones;
use super::kernel::engine::Kernels;
use super::plan::{FAR_OFF, Plan, Stack};
use crate::ir::{Cell, Engine, Entry, Fault, Match, Position, Size, Type, Value, VarId};
use crate::support::sort;

pub struct Layered {
    kernels: Kernels,
    plan: Arc<Plan>,
    size: Size,
}

/// Which board a value is on its way to.
#[derive(Clone, Copy, PartialEq)]
enum Toward {
    Flat,
    Layers,
}

/// The flat rows from the top of one layer to the top of the next.
fn pitch(size: Size) -> usize {
    2 * size.rows() + 1
}

/// The board that the kernels have for one of this size.
pub fn flat_size(size: Size) -> Size {
    Size::flat(size.layers.saturating_sub(1) * pitch(size) + size.rows(), size.width)
}

impl Layered {
    pub fn new(plan: Arc<Plan>, stack: Stack, size: Size, make: impl Fn(Size) -> Kernels) -> Self {
        let mut engine = Self { kernels: make(flat_size(size)), plan, size };
        engine.set_int(stack.rows, size.rows() as i64);
        engine.set_int(stack.last_row, size.cell(size.cells() - 1).row.into());
        let cells = (0..size.cells()).map(|place| size.cell(place)).collect();
        engine.set(stack.cells, &Value::Cells(Arc::new(cells)));
        engine
    }

    /// The cells of a layer, and those of a layer and its gap.
    fn areas(&self) -> [usize; 2] {
        [self.size.rows(), pitch(self.size)].map(|rows| rows * self.size.width)
    }

    /// What lies in each cell, with `gap` in the gaps.
    fn spread<T: Copy>(&self, items: &[T], gap: T) -> Vec<T> {
        let ([own, flat], mut all) = (self.areas(), vec![gap; self.kernels.size().cells()]);
        for (to, layer) in all.chunks_mut(flat).zip(items.chunks(own)) {
            to[..own].copy_from_slice(layer);
        }
        all
    }

    fn gathered<T: Copy>(&self, items: &[T]) -> Vec<T> {
        let [own, flat] = self.areas();
        items.chunks(flat).flat_map(|layer| &layer[..own]).copied().collect()
    }

    /// Converts a cell whose row is one of its layer's, or a step no longer than a layer is high.
    fn place(&self, place: Cell, toward: Toward) -> Cell {
        let (rows, pitch) = (self.size.rows() as i32, pitch(self.size) as i32);
        if toward == Toward::Flat {
            let (layers, own) = place.in_layer();
            return Cell::new(layers * pitch + own.row, own.col);
        }
        let layers = (place.row + rows).div_euclid(pitch);
        Cell::new(place.row - layers * pitch, place.col).lowered(layers)
    }

    fn converted(&self, value: &Value, ty: &Type, toward: Toward) -> Value {
        let types = ty.inner();
        let inner = |index: usize, part| self.converted(part, types[index % types.len()], toward);
        let place = |&place: &Cell| self.place(place, toward);
        match value {
            _ if !ty.lies_on_board() => value.clone(),
            Value::Cells(cells) => Value::Cells(Arc::new(cells.iter().map(place).collect())),
            Value::Field(all) if toward == Toward::Flat => {
                Value::Field(self.spread(all, None).into())
            }
            Value::Field(all) => Value::Field(self.gathered(all).into()),
            Value::Match(found) => {
                let [start, direction] = [&found.start, &found.direction].map(place);
                Value::Match(Match { start, direction, ..*found })
            }
            Value::List(items) => {
                Value::list(items.iter().enumerate().map(|(i, item)| inner(i, item)))
            }
            Value::Set(items) => {
                Value::Set(Arc::new(sort::gathered(items.iter().map(|item| inner(0, item)))))
            }
            Value::Map(map) => {
                let entries = map.iter().map(|(key, item)| (inner(0, key), inner(1, item)));
                Value::Map(Arc::new(sort::gathered(entries)))
            }
            _ => value.clone(),
        }
    }

    fn own_fault(&self, fault: Fault) -> Fault {
        fault.in_layers(|cell| match cell.row < -FAR_OFF / 2 {
            true => Cell::new(cell.row + FAR_OFF, cell.col),
            false => self.place(cell, Toward::Layers),
        })
    }
}

impl Engine for Layered {
    fn size(&self) -> Size {
        self.size
    }

    fn refuel(&mut self, work: u64) {
        self.kernels.refuel(work);
    }

    fn fuel_left(&self) -> u64 {
        self.kernels.fuel_left()
    }

    fn set(&mut self, var: VarId, value: &Value) {
        let value = self.converted(value, &self.plan.code.var(var).ty, Toward::Flat);
        self.kernels.set(var, &value);
    }

    fn get(&self, var: VarId) -> Value {
        self.converted(&self.kernels.get(var), &self.plan.code.var(var).ty, Toward::Layers)
    }

    fn take_again(&mut self) -> bool {
        self.kernels.take_again()
    }

    fn eval(&mut self, entry: Entry) -> Result<Value, Fault> {
        let value = self.kernels.eval(entry).map_err(|fault| self.own_fault(fault))?;
        Ok(self.converted(&value, &self.plan.code.entry(entry).ty, Toward::Layers))
    }

    fn cells(&mut self, entry: Entry, out: &mut Vec<u32>) -> Result<(), Fault> {
        let (before, [own, flat]) = (out.len(), self.areas().map(|area| area as u32));
        self.kernels.cells(entry, out).map_err(|fault| self.own_fault(fault))?;
        out[before..].iter_mut().for_each(|cell| *cell = *cell / flat * own + *cell % flat);
        Ok(())
    }

    fn region_has(&mut self, entry: Entry, cell: usize) -> Result<bool, Fault> {
        let [own, flat] = self.areas();
        let has = self.kernels.region_has(entry, cell / own * flat + cell % own);
        has.map_err(|fault| self.own_fault(fault))
    }

    fn take_ambiguity(&mut self) -> Option<crate::ir::Ambiguity> {
        None
    }

    fn clear_board(&mut self) {
        self.kernels.clear_board();
    }

    fn board(&self) -> Vec<i64> {
        self.gathered(&self.kernels.board())
    }

    fn load_codes(&mut self, codes: &[i64]) {
        self.kernels.load_codes(&self.spread(codes, self.plan.code.pieces.blank));
    }

    fn load_planes(&mut self, words: &[u64]) {
        let mut codes = vec![0; self.size.cells()];
        let planes = words.chunks(codes.len().div_ceil(64));
        for (plane, piece) in planes.zip(&self.plan.code.pieces.all) {
            Ones::new(0, plane).for_each(|cell| codes[cell] = *piece.codes.start());
        }
        self.load_codes(&codes);
    }

    fn output(&mut self) -> &mut Vec<u8> {
        self.kernels.output()
    }

    fn save(&self, position: &mut Position) {
        self.kernels.save(position);
    }

    fn restore(&mut self, position: &Position) {
        self.kernels.restore(position);
    }
}
