//! Runs `test` blocks, and checks answers against those expected.
//!
//! - [`suite`] has a file's tests, and [`script`] runs the steps of one on a [`stage`].
//! - [`output`] checks a stored case, and shows how two outputs differ.
//! - [`mod@judge`] decides whether a program's output is right.

mod judge;
mod output;
mod script;
mod stage;
mod suite;

pub use judge::{Named, judge};
pub use output::{check_case, first_difference};
pub use script::first_stage;
pub use stage::Stage;
pub use suite::Suite;

use crate::diagnostic::Diagnostic;
use crate::ir::{Engine, Fault, Program};
use crate::tools::draw::{Picture, terminal};

/// The longest side of a board that a failure draws.
pub const DRAWN_SIDE: usize = 40;

pub struct Failure {
    pub problem: Diagnostic,
    /// A diff and the board, with colour codes.
    pub details: String,
}

impl From<Diagnostic> for Failure {
    fn from(problem: Diagnostic) -> Self {
        Self { problem, details: String::new() }
    }
}

impl From<Fault> for Failure {
    fn from(fault: Fault) -> Self {
        Diagnostic::from(fault).into()
    }
}

fn drawing(program: &Program, engine: &dyn Engine, marked: &[usize]) -> String {
    let size = engine.size();
    match size.height.max(size.width) {
        ..=DRAWN_SIDE => {
            terminal(Picture { marked, ..Picture::of(&program.code, size, &engine.board()) })
        }
        _ => format!("(the board is {size}, too large to draw)\n"),
    }
}
