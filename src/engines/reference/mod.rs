//! The reference engine, which defines the language. It walks the checked tree cell by cell, and
//! shares no code with the planner or the kernels, so that each can test the other.
//!
//! [`control`] evaluates an expression, and [`dispatch`] sends each operation to the file of its family.

mod collections;
mod control;
mod dispatch;
mod fields;
mod fillings;
mod growth;
mod patterns;
mod regions;
mod scalars;
mod show;
mod writes;

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use crate::diagnostic::Span;
use crate::ir::{
    Ambiguity, Cell, Code, Engine, Entry, Expr, Fault, FaultKind, Fuel, Position, Program, Role,
    Size, Value, VarId, meter,
};
use crate::support::limits;

/// Why evaluation left an expression early.
enum Exit {
    Fault(Fault),
    Break,
    Continue,
    Return(Value),
    /// A fold has its answer.
    Decided,
    /// It has read a cell that a search has yet to fill.
    Unfilled,
}

impl From<Fault> for Exit {
    fn from(fault: Fault) -> Self {
        Exit::Fault(fault)
    }
}

/// The result of an operation on values that are already evaluated.
type Applied<T = Value> = Result<T, FaultKind>;

/// Hears of every expression as it is evaluated, with the board and the variables at that moment.
pub trait Observer {
    fn enter(&mut self, expr: &Expr, board: &[i64]);
    /// There is no value if evaluation left early.
    fn leave(&mut self, expr: &Expr, value: Option<&Value>, board: &[i64], vars: &[Value]);
    /// The value of a `Fillings`, given those of its region and values. Backtracking would take too long to watch.
    fn search(
        &mut self,
        expr: &Expr,
        operands: [&Value; 2],
        board: &[i64],
        vars: &[Value],
    ) -> Result<Value, Fault>;
}

struct State {
    observer: Option<Rc<RefCell<dyn Observer>>>,
    size: Size,
    board: Vec<i64>,
    vars: Vec<Value>,
    output: Vec<u8>,
    ambiguity: Option<Ambiguity>,
    fuel: Fuel,
}

struct Machine<'m> {
    code: &'m Code,
    state: &'m mut State,
    /// The open folds, each with what it has been handed.
    folds: Vec<(crate::ir::Reducer, Vec<Value>)>,
    /// Calls in progress.
    depth: usize,
    unfilled: Option<fillings::Unfilled>,
}

impl State {
    fn new(code: &Code, size: Size) -> Self {
        let board = vec![code.pieces.blank; size.cells()];
        let vars = vec![Value::Unit; code.vars.len()];
        Self {
            observer: None,
            size,
            board,
            vars,
            output: Vec::new(),
            ambiguity: None,
            fuel: Fuel::new(limits::WORK),
        }
    }

    fn eval(&mut self, code: &Code, expr: &Expr) -> Result<Value, Fault> {
        meter::reset();
        let mut machine =
            Machine { code, state: self, folds: Vec::new(), depth: 0, unfilled: None };
        match crate::support::stack::deeper(|| machine.eval(expr)) {
            Ok(value) => Ok(value),
            Err(Exit::Fault(fault)) if code.has_layers => Err(fault.in_layers(|cell| cell)),
            Err(Exit::Fault(fault)) => Err(fault),
            Err(_) => unreachable!("the checker keeps jumps inside their constructs"),
        }
    }
}

impl Machine<'_> {
    /// Also pays for what the meter has counted.
    fn spend(&mut self, work: usize) -> Applied<()> {
        self.state.fuel.spend(work)?;
        self.state.fuel.settle()
    }

    /// Runs a job that may compare values, and pays for it even if it fails.
    fn metered<T>(
        &mut self,
        span: Span,
        job: impl FnOnce(&mut Self) -> Applied<T>,
    ) -> Result<T, Fault> {
        let result = self.state.fuel.limit(|| job(self));
        self.spend(0).and(result).map_err(|kind| kind.at(span))
    }

    fn spend_at(&mut self, work: usize, span: Span) -> Result<(), Fault> {
        self.spend(work).map_err(|kind| kind.at(span))
    }

    fn all_cells(&self) -> impl Iterator<Item = Cell> + use<> {
        let size = self.state.size;
        meter::tick(4 * size.cells());
        (0..size.cells()).map(move |index| size.cell(index))
    }

    fn on_board(&self, cell: Cell) -> bool {
        self.state.size.index(cell).is_some()
    }
}

fn plus(cell: Cell, offset: Cell) -> Cell {
    meter::tick(2);
    Cell::new(cell.row.saturating_add(offset.row), cell.col.saturating_add(offset.col))
}

fn backwards(offset: Cell) -> Cell {
    Cell::new(-offset.row, -offset.col)
}

fn has(cells: &[Cell], cell: Cell) -> bool {
    meter::tick(2 * meter::halvings(cells.len()));
    cells.binary_search(&cell).is_ok()
}

/// Evaluates an expression that does not read the board, for the checker.
pub fn constant(
    code: &Code,
    size: Size,
    expr: &Expr,
    vars: Vec<(VarId, Value)>,
) -> Result<Value, Fault> {
    let mut state = State::new(code, size);
    state.fuel = Fuel::new(limits::CONSTANT_WORK);
    for (var, value) in vars {
        state.vars[var.0] = value;
    }
    state.eval(code, expr)
}

pub struct Reference {
    program: Arc<Program>,
    state: State,
}

impl Reference {
    pub fn new(program: Arc<Program>, size: Size) -> Self {
        Self { state: State::new(&program.code, size), program }
    }

    /// Evaluates a part of the program that is no entry.
    pub fn value_of(&mut self, expr: &Expr) -> Result<Value, Fault> {
        self.state.eval(&self.program.code, expr)
    }

    pub fn observed_by(mut self, observer: Rc<RefCell<dyn Observer>>) -> Self {
        self.state.observer = Some(observer);
        self
    }
}

impl Engine for Reference {
    fn size(&self) -> Size {
        self.state.size
    }

    fn refuel(&mut self, work: u64) {
        self.state.fuel = Fuel::new(work);
    }

    fn fuel_left(&self) -> u64 {
        self.state.fuel.left()
    }

    fn set(&mut self, var: VarId, value: &Value) {
        self.state.vars[var.0] = value.clone();
    }

    fn get(&self, var: VarId) -> Value {
        self.state.vars[var.0].clone()
    }

    fn eval(&mut self, entry: Entry) -> Result<Value, Fault> {
        self.state.eval(&self.program.code, self.program.code.entry(entry))
    }

    fn take_ambiguity(&mut self) -> Option<Ambiguity> {
        self.state.ambiguity.take()
    }

    fn clear_board(&mut self) {
        self.state.board.fill(self.program.code.pieces.blank);
    }

    fn board(&self) -> Vec<i64> {
        self.state.board.clone()
    }

    fn load_codes(&mut self, codes: &[i64]) {
        self.state.board.copy_from_slice(codes);
    }

    fn load_planes(&mut self, words: &[u64]) {
        let planes = words.chunks(self.state.size.cells().div_ceil(64));
        for (plane, piece) in planes.zip(&self.program.code.pieces.all) {
            for (index, code) in self.state.board.iter_mut().enumerate() {
                if plane[index / 64] >> (index % 64) & 1 == 1 {
                    *code = *piece.codes.start();
                }
            }
        }
    }

    fn output(&mut self) -> &mut Vec<u8> {
        &mut self.state.output
    }

    fn save(&self, position: &mut Position) {
        position.words = self.state.board.iter().map(|&code| code as u64).collect();
        position.values =
            self.program.code.vars_with(Role::State).map(|var| self.get(var)).collect();
    }

    fn restore(&mut self, position: &Position) {
        self.state.board = position.words.iter().map(|&code| code as i64).collect();
        for (var, value) in self.program.code.vars_with(Role::State).zip(&position.values) {
            self.state.vars[var.0] = value.clone();
        }
    }
}
