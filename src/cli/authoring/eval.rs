//! `gridrule eval`

use std::io::{self, IsTerminal, Write};
use std::ops::ControlFlow;
use std::path::PathBuf;

use crate::cli::files::open_input;
use crate::cli::report::{Outcome, fail, show};
use crate::cli::rules::{EngineArgs, RulesArgs, load};
use crate::diagnostic::Diagnostic;
use crate::engines::backend::Backend;
use crate::ir::{Cases, Effects, Entry, Value};
use crate::language::check::Request;
use crate::runtime::input::{Case, Source};
use crate::runtime::run::each_case;
use crate::tools::draw::{self, Picture};
use crate::tools::testing::Stage;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    rules: RulesArgs,
    /// Any expression, which may use the file's names
    #[arg(value_name = "EXPR", allow_hyphen_values = true)]
    expression: String,
    /// The judge's input [default: what is piped in, or else the starting position]
    input: Option<PathBuf>,
    #[command(flatten)]
    engine: EngineArgs,
}

impl Args {
    pub fn execute(self) -> Outcome {
        let (settings, query) = (&self.rules.settings.values, Some(self.expression.as_str()));
        let backend = self.engine.backend(load(&self.rules.rules, Request { settings, query })?)?;
        let program = &*backend.program;
        let query = program.query.expect("an expression was given");
        let failed = |problem: Diagnostic| fail(&problem, &program.sources);

        let effects = Effects::of(program.code.entry(query), &program.code);
        let is_constant = effects.reads.is_empty()
            && effects.needs_board.is_none()
            && !program.code.entry(query).ty.is_piece_or_kind();
        let mut source = open_input(self.input.as_deref())?;
        if self.input.is_none() {
            let mut start = Stage::start(&backend).map_err(failed)?;
            let has_input = match io::stdin().is_terminal() {
                _ if is_constant => false,
                true => start.lack(query).is_some(),
                false => source.refill().map_err(failed)?,
            };
            if !has_input {
                let value = start.eval(query).map_err(failed)?;
                start.engine().ambiguity_warning().inspect(|own| show(own, &program.sources));
                let text = shown(&backend, query, &value, &mut start);
                return Ok(write!(anstream::stdout(), "{text}")?);
            }
        }
        program.options_suit_input().map_err(failed)?;
        on_each_case(&backend, query, source)
    }
}

fn on_each_case(backend: &Backend, query: Entry, source: Source) -> Outcome {
    let (program, mut written) = (&*backend.program, Ok(()));
    let has_cases = program.input.as_ref().is_some_and(|input| !matches!(input.cases, Cases::One));
    let warn = &mut |warning| show(&warning, &program.sources);
    let make = |case: &Case| backend.engine(case.size);
    let read = each_case(backend, source, warn, make, |case, mut engine| {
        let value = engine.eval(query)?;
        engine.ambiguity_warning().inspect(|warning| show(warning, &program.sources));
        let text = shown(backend, query, &value, &mut Stage::loaded(backend, engine));
        let heading = match (has_cases, program.code.entry(query).ty.is_field()) {
            (false, _) => String::new(),
            (true, true) => format!("case {}:\n", case.number),
            (true, false) => format!("case {}: ", case.number),
        };
        written = write!(anstream::stdout(), "{heading}{text}");
        Ok(if written.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
    });
    written?;
    read.map_err(|problem| fail(&problem, &program.sources))
}

fn shown(backend: &Backend, query: Entry, value: &Value, stage: &mut Stage) -> String {
    let (code, size, codes) =
        (&backend.program.code, stage.engine().size(), stage.engine().board());
    let board = Picture::of(code, size, &codes);
    draw::show(value, &code.entry(query).ty, stage.has_board().then_some(board), code)
}
