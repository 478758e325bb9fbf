//! Loads cases one at a time, for tools that look at each board.

use std::ops::ControlFlow;

use super::Warnings;
use super::case::{CaseRun, Problem};
use crate::diagnostic::Diagnostic;
use crate::engines::backend::Backend;
use crate::ir::{Engine, Fault};
use crate::runtime::input::{Batch, Case, Reader, Source};

/// Loads each case into an engine from `make`, and hands that to `visit`. `warn` hears of the
/// first broken promise.
pub fn each_case(
    backend: &Backend,
    source: Source,
    warn: &mut dyn FnMut(Diagnostic),
    mut make: impl FnMut(&Case) -> Box<dyn Engine>,
    mut visit: impl FnMut(&Case, Box<dyn Engine>) -> Result<ControlFlow<()>, Fault>,
) -> Result<(), Diagnostic> {
    let program = &*backend.program;
    let input = program.input.as_ref().ok_or_else(super::no_input_block)?;
    let mut warnings = Warnings { strict: false, warn: Some(warn) };
    let (mut reader, mut batch) = (Reader::new(backend, input, source), Batch::default());
    while !reader.has_ended() {
        let read = reader.read(&mut batch);
        warnings.broken(reader.broken.take())?;
        for case in &batch.cases {
            let (mut engine, mut broken) = (make(case), None);
            let loaded = CaseRun::new(program, &mut *engine, &batch, case, &mut broken).load(None);
            warnings.broken(broken.map(|problem| problem.explain(&reader)))?;
            let visited = loaded
                .and_then(|()| visit(case, engine).map_err(|fault| Problem::fault(fault, case)));
            if visited.map_err(|problem| problem.explain(&reader))?.is_break() {
                return Ok(());
            }
        }
        read?;
    }
    warnings.broken(reader.leftovers()?)
}
