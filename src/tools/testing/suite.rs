//! The tests of one rule file.

use std::sync::Arc;

use super::Failure;
use super::script::{Operands, run_test};
use crate::diagnostic::Diagnostic;
use crate::engines::backend::{Backend, EngineKind};
use crate::ir::Program;
use crate::language::check::{Loader, Rejected, RuleFile, SingleTests};

pub struct Suite {
    /// A test with settings of its own also takes its budget, threads and instruction set.
    pub backend: Backend,
    operands: Operands,
    singles: SingleTests,
    settings: Vec<(String, String)>,
    engine: EngineKind,
}

fn prepared(mut program: Program, engine: EngineKind) -> (Backend, Operands) {
    let operands = Operands::add_to(&mut program);
    (Backend::with_tests(Arc::new(program), engine), operands)
}

impl Suite {
    pub fn new(
        file: RuleFile,
        loader: &dyn Loader,
        settings: &[(String, String)],
        engine: EngineKind,
    ) -> Result<Suite, Rejected> {
        let (program, singles) = SingleTests::compile(file, loader, settings)?;
        let (backend, operands) = prepared(program, engine);
        Ok(Suite { backend, operands, singles, settings: settings.to_vec(), engine })
    }

    /// A test's own settings win over the others. `show` hears of warnings, and of why the rules
    /// refuse those settings.
    pub fn run(&mut self, index: usize, show: &mut dyn FnMut(Diagnostic)) -> Result<(), Failure> {
        let test = &self.backend.program.tests[index];
        let own = &test.settings;
        if own.is_empty() {
            return run_test(&self.backend, &self.operands, test, show);
        }
        let is_kept = |(name, _): &&(String, String)| own.iter().all(|(other, _)| other != name);
        let settings: Vec<_> = self.settings.iter().filter(is_kept).chain(own).cloned().collect();
        let program = self.singles.program(index, &settings).map_err(|rejected| {
            rejected.errors.into_iter().for_each(&mut *show);
            Diagnostic::error("test-failed", "the rules refuse these settings")
                .at(test.name.span, "in this test")
        })?;
        let (Backend { program, plan, naming, .. }, operands) = prepared(program, self.engine);
        let backend = Backend { program, plan, naming, ..self.backend.clone() };
        run_test(&backend, &operands, &backend.program.tests[0], show)
    }
}
