//! A checked program together with the choice of engine: all that is needed to make engines.

use std::sync::Arc;

use crate::engines::compiling::Compiling;
use crate::engines::kernel::engine::Kernels;
use crate::engines::layered::Layered;
use crate::engines::plan::Plan;
use crate::engines::reference::Reference;
use crate::ir::{Engine, Entry, Naming, Program, Size, Value, VarId};
use crate::support::limits;
use crate::support::simd::Isa;
use crate::support::threads::Threads;

/// Which engine runs the rules. Both give the same answers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum EngineKind {
    /// Bitboards and fused kernels
    #[default]
    Kernel,
    /// Cell by cell: slow, and plainly right
    Reference,
}

/// Cheap to clone and to send to other threads, unlike the engines that it makes.
#[derive(Clone)]
pub struct Backend {
    pub program: Arc<Program>,
    /// `None` for the reference engine.
    pub plan: Option<Arc<Plan>>,
    pub isa: Isa,
    pub compiling: Compiling,
    /// Units of work for one case or one move.
    pub budget: u64,
    pub threads: Threads,
    /// How a game reads and writes cells.
    pub naming: Naming,
}

impl Backend {
    /// For all but the steps of `test` blocks.
    pub fn new(program: Arc<Program>, kind: EngineKind) -> Self {
        Self::leaving_out(&program.test_entries(), program, kind)
    }

    /// For reading input and running `run`, and nothing else.
    pub fn for_input(program: Arc<Program>, kind: EngineKind) -> Self {
        Self::leaving_out(&program.idle_with_input(), program, kind)
    }

    pub fn with_tests(program: Arc<Program>, kind: EngineKind) -> Self {
        Self::leaving_out(&[], program, kind)
    }

    fn leaving_out(unused: &[Entry], program: Arc<Program>, kind: EngineKind) -> Self {
        let plan =
            (kind == EngineKind::Kernel).then(|| Arc::new(Plan::without(&program.code, unused)));
        Self {
            naming: program.code.form.naming,
            program,
            plan,
            isa: Isa::best(),
            compiling: Compiling::default(),
            budget: limits::WORK,
            threads: Threads::ONE,
        }
    }

    /// An engine with a blank board, on which `setup` has not run.
    pub fn engine(&self, size: Size) -> Box<dyn Engine> {
        self.prepare(match &self.plan {
            Some(plan) => {
                let kernels = |size| Kernels::new(plan.clone(), size, self.isa, self.compiling);
                match plan.stack {
                    Some(stack) => Box::new(Layered::new(plan.clone(), stack, size, kernels)),
                    None => Box::new(kernels(size)),
                }
            }
            None => Box::new(Reference::new(self.program.clone(), size)),
        })
    }

    /// Gives a new engine its budget and the variables that it starts with.
    pub fn prepare(&self, mut engine: Box<dyn Engine>) -> Box<dyn Engine> {
        engine.refuel(self.budget);
        engine.set_int(VarId::CASE, 1);
        engine.set_int(
            VarId::MOVER,
            self.program.code.pieces.players.first().map_or(0, |&first| first as i64),
        );
        engine.set(VarId::AGAIN, &Value::Bool(false));
        self.program.input_options().for_each(|(var, value)| engine.set(var, &value));
        engine
    }

    /// An engine for sizes and counts, which need no board and no plan.
    pub fn calculator(&self) -> Box<dyn Engine> {
        Self { plan: None, ..self.clone() }.engine(Size::UNIT)
    }
}
