//! Lowers a planned tree to flat code, for one size of board.
//!
//! [`values`] is where an expression enters, and has the one match over all operations. It rests on
//! [`scopes`], which lets go of objects on every way out, and on [`variables`] and [`caches`].
//! [`loops`] walks collections without building them where it can, for [`folds`] and [`search`] too.
//! The other files each lower one family of operations. What none of them does inline is a kernel.

mod after;
mod board;
mod caches;
mod calls;
mod conditions;
mod control;
mod folds;
mod growth;
mod lists;
mod loops;
mod numbers;
mod probes;
mod regions;
mod scopes;
mod search;
mod shifts;
mod tables;
mod values;
mod variables;
mod walks;

use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::board::Board;
use super::flat::builder::Builder;
use super::flat::code::{Instr, Reg};
use super::flat::routine::Routine;
use super::notes::Note;
use super::store::heap::Handle;
use super::store::machine::Machine;
use crate::engines::compiling::Compiling;
use crate::engines::plan::Plan;
use crate::ir::{Expr, Size, VarId};
use crate::support::simd::Isa;
use scopes::{Level, Target};
pub use variables::Homes;

/// What all the routines of one engine share.
pub struct Setting {
    pub plan: Arc<Plan>,
    pub size: Size,
    pub isa: Isa,
    pub compiling: Compiling,
    pub board: Rc<dyn Board>,
    pub homes: Homes,
    /// The list in which calls save their registers.
    pub stack: Handle,
}

/// The words of one value.
type Regs = Vec<Reg>;

struct Lowerer<'s> {
    setting: &'s Setting,
    /// Constants and tables are made on its heap.
    m: &'s mut Machine,
    b: Builder,
    /// The functions that are called, in the order of the builder's callees.
    functions: Vec<usize>,
    frame: Frame,
    /// The cells that are known to be on the board just now, each with its index.
    on_board: Vec<([Reg; 2], Reg)>,
    /// The same for cells that were worked out from their index.
    made_from: FxHashMap<[Reg; 2], Reg>,
    /// The sets and maps that are being walked, each with the words of its present entry.
    walked: Vec<(Reg, Regs)>,
    /// How many copies unrolled loops are making of the present code.
    copies: usize,
    notes: Option<Vec<Note>>,
    /// Whether a cache keeps the value of the present code.
    is_kept: bool,
    /// The cell by which a table keeps it.
    tabulated_by: Option<[Reg; 2]>,
}

/// What belongs to the entry or the function that is being lowered.
#[derive(Default)]
struct Frame {
    locals: FxHashMap<VarId, Regs>,
    /// For each cache that reads a local, whether it is filled, and its value.
    caches: FxHashMap<usize, (Reg, Regs)>,
    levels: Vec<Level>,
    /// Where `break` and `continue` go.
    turn: Option<[Target; 2]>,
    /// Where `return` goes, and puts its value.
    scope: Option<(Target, Regs)>,
}

/// The routine takes the words of `params`, which it only borrows, and gives those of `expr`.
pub fn lower(setting: &Setting, m: &mut Machine, params: &[VarId], expr: &Expr) -> Routine {
    Routine::new(
        Lowerer::run(setting, m, params, expr, None).b.finish(),
        setting.compiling,
        setting.isa,
    )
}

/// The strategies that [`lower`] chooses.
pub fn notes(setting: &Setting, m: &mut Machine, expr: &Expr) -> Vec<Note> {
    Lowerer::run(setting, m, &[], expr, Some(Vec::new())).notes.unwrap_or_default()
}

impl<'s> Lowerer<'s> {
    fn run(
        setting: &'s Setting,
        m: &'s mut Machine,
        params: &[VarId],
        expr: &Expr,
        notes: Option<Vec<Note>>,
    ) -> Self {
        let (b, functions, frame, on_board, made_from, walked) = Default::default();
        let mut this = Lowerer {
            setting,
            m,
            b,
            functions,
            frame,
            on_board,
            made_from,
            walked,
            copies: 1,
            notes,
            is_kept: false,
            tabulated_by: None,
        };
        this.b.calls.stack = setting.stack;
        let arguments: Vec<Regs> =
            params.iter().map(|&var| this.fresh(this.type_of(var))).collect();
        this.b.code.params = arguments.concat();
        let failed = this.cold(|this| this.b.emit(Instr::Stop(None)));
        let results = this.in_frame(failed, params, arguments, expr);
        this.b.emit(Instr::Stop(Some(results.into())));
        this.lower_callees();
        this
    }

    /// Records a strategy, if anyone is listening.
    fn note(&mut self, make: impl FnOnce() -> Option<Note>) {
        let Some(notes) = &mut self.notes else { return };
        let Some(mut note) = make() else { return };
        if self.is_kept && note.refusal.is_none() {
            note.strategy += ", computed once";
        }
        if !notes.contains(&note) {
            notes.push(note);
        }
    }
}
