//! Runs the steps of one `test` block.

use std::collections::HashMap;
use std::ops::ControlFlow;

use super::output::{board_that_printed, difference};
use super::{Failure, Stage, drawing};
use crate::diagnostic::{Diagnostic, listed};
use crate::engines::backend::Backend;
use crate::ir::{Engine, Entry, Passage, Program, Term, Test, TestStep, Type, Value};
use crate::runtime::game::Game;
use crate::runtime::input::{Case, Source};
use crate::runtime::run::{Ledger, each_case, totals};
use crate::tools::draw::{abridged, describe};

/// The two sides of each `expect` that compares, so that a failure can show them.
pub struct Operands(HashMap<Entry, Vec<Entry>>);

impl Operands {
    /// Adds them to the program as entries, so it must come before the backend is made.
    pub fn add_to(program: &mut Program) -> Self {
        let mut operands = HashMap::new();
        for step in program.tests.iter().flat_map(|test| &test.steps) {
            if let &TestStep::Expect(condition) = step
                && let Term::Compare { left, right, .. } = program.code.entry(condition).term()
            {
                let sides = [left.clone(), right.clone()].map(|side| program.code.add_entry(side));
                operands.insert(condition, sides.into());
            }
        }
        Self(operands)
    }
}

struct Script<'s> {
    backend: &'s Backend,
    operands: &'s Operands,
    stage: Stage,
    /// The input that is loaded, if it has several cases.
    several: Option<&'s str>,
    /// What the cases before the loaded one have printed, and that one too once it has run.
    printed: Vec<u8>,
    /// What the cases before the loaded one have left for `finally`.
    ledger: Ledger,
    has_run: bool,
    /// The cells to mark if the step fails.
    marked: Vec<usize>,
}

/// `warn` hears of the promises that an input breaks.
pub fn run_test(
    backend: &Backend,
    operands: &Operands,
    test: &Test,
    warn: &mut dyn FnMut(Diagnostic),
) -> Result<(), Failure> {
    if !test.expects_something() {
        let error = Diagnostic::error("empty-test", "this test expects nothing")
            .at(test.name.span, "so it proves nothing")
            .help("add `expect output \"...\"`, or a condition such as `expect count(cells) == 9`");
        return Err(error.into());
    }
    let mut script = Script::new(backend, operands, Stage::start(backend)?);
    for step in &test.steps {
        if let Err(mut failure) = script.step(step, warn) {
            let is_about_board = !matches!(step, TestStep::Grid(_) | TestStep::Input(_));
            if is_about_board && script.stage.has_board() && !script.draws_own_board(step) {
                failure.details +=
                    &drawing(&backend.program, script.stage.engine(), &script.marked);
            }
            if failure.problem.labels.is_empty() {
                failure.problem = failure.problem.at(test.name.span, "in this test");
            }
            return Err(failure);
        }
        if let Some(warning) = script.stage.engine().ambiguity_warning() {
            warn(warning.at(test.name.span, "in this test"));
        }
    }
    Ok(())
}

/// What the first test has set up when it first expects something. With no test, it is the start.
pub fn first_stage(backend: &Backend) -> Result<Stage, Failure> {
    let operands = Operands(HashMap::new());
    let mut script = Script::new(backend, &operands, Stage::start(backend)?);
    let steps = backend.program.tests.iter().take(1).flat_map(|test| &test.steps);
    for step in steps.take_while(|step| !step.expects()) {
        script.step(step, &mut drop)?;
    }
    Ok(script.stage)
}

fn failed(message: impl Into<String>) -> Diagnostic {
    Diagnostic::error("test-failed", message)
}

impl<'s> Script<'s> {
    fn new(backend: &'s Backend, operands: &'s Operands, stage: Stage) -> Self {
        let (printed, ledger, marked) = (Vec::new(), Ledger::default(), Vec::new());
        Self { backend, operands, stage, several: None, printed, ledger, has_run: false, marked }
    }

    fn draws_own_board(&self, step: &TestStep) -> bool {
        self.several.is_some() && matches!(step, TestStep::ExpectOutput(_))
    }

    fn step(
        &mut self,
        step: &'s TestStep,
        warn: &mut dyn FnMut(Diagnostic),
    ) -> Result<(), Failure> {
        let backend = self.backend;
        match step {
            TestStep::Grid(rows) => {
                *self = Self::new(backend, self.operands, Stage::drawn(backend, rows)?);
            }
            TestStep::Input(text) => self.load(text, warn)?,
            TestStep::Play(moves) => {
                let played = self.game(moves)?.play_written(&moves.text);
                played.map_err(|flaw| flaw.in_rules(moves, &backend.program.sources))?;
            }
            TestStep::Do(step) => drop(self.stage.eval(*step)?),
            TestStep::Expect(condition) => self.expect(*condition)?,
            TestStep::ExpectOutput(text) => self.expect_output(text)?,
            TestStep::ExpectResult(result) => self.expect_result(result)?,
            TestStep::ExpectIllegal(written) => self.expect_illegal(written)?,
        }
        Ok(())
    }

    /// Runs every case but the last, which stays loaded.
    fn load(&mut self, text: &'s Passage, warn: &mut dyn FnMut(Diagnostic)) -> Result<(), Failure> {
        let (backend, mut printed, mut cases) = (self.backend, Vec::new(), 0);
        let mut last: Option<Box<dyn Engine>> = None;
        let source = Source::new("the test's input", text.text.as_bytes());
        let make = |case: &Case| backend.engine(case.size);
        let (mut fault, mut ambiguity, mut ledger) = (None, None, Ledger::default());
        each_case(backend, source, warn, make, |_, engine| {
            cases += 1;
            if let (Some(mut earlier), Some(run)) = (last.replace(engine), backend.program.run) {
                fault = earlier.run(run).err();
                ambiguity = ambiguity.take().or(earlier.ambiguity_warning());
                printed.append(earlier.output());
                ledger.note(&backend.program, &*earlier);
            }
            Ok(if fault.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
        })?;
        ambiguity.into_iter().for_each(|warning| warn(warning.at(text.span, "in this input")));
        if let Some(fault) = fault {
            let label = format!("in case {} of this input", cases - 1);
            return Err(Diagnostic::from(fault).at(text.span, label).into());
        }
        let engine = last.ok_or_else(|| {
            failed("this input has no case").at(text.span, "nothing to load").help("add one")
        })?;
        let stage = Stage::loaded(backend, engine);
        let several = (cases > 1).then_some(text.text.as_str());
        *self = Self { printed, ledger, several, ..Self::new(backend, self.operands, stage) };
        Ok(())
    }

    fn game(&mut self, step: &Passage) -> Result<&mut Game, Diagnostic> {
        let backend = self.backend;
        self.stage.game().ok_or_else(|| match Game::new(backend) {
            Err(error) => error.at(step.span, "this needs a game"),
            Ok(_) => Diagnostic::error("not-a-game", "no game is in progress after `input`")
                .at(step.span, "this needs one")
                .help("set the position with `grid` or `play` instead"),
        })
    }

    fn expect(&mut self, condition: Entry) -> Result<(), Failure> {
        if self.stage.eval(condition)?.as_bool() {
            return Ok(());
        }
        let program = &*self.backend.program;
        let (code, whole) = (&program.code, program.code.entry(condition).span);
        let (mut problem, mut regions) = (failed("an expectation is not met"), Vec::new());
        for &side in self.operands.0.get(&condition).into_iter().flatten() {
            let (value, side) = (self.stage.eval(side)?, code.entry(side));
            let shown = abridged(&describe(&value, &side.ty, code));
            if side.as_const().is_none() && side.span != whole {
                problem = problem.at(side.span, format!("this is {shown}"));
            }
            regions.extend((side.ty == Type::Region).then_some(value));
        }
        if let [Value::Cells(left), Value::Cells(right)] = &regions[..] {
            let differs =
                |cell| left.binary_search(cell).is_ok() != right.binary_search(cell).is_ok();
            let differing = left.iter().chain(right.iter()).filter(|&cell| differs(cell));
            let size = self.stage.engine().size();
            self.marked = differing.filter_map(|&cell| size.index(cell)).collect();
        }
        Err(if problem.labels.is_empty() { problem.at(whole, "this is false") } else { problem }
            .into())
    }

    fn expect_output(&mut self, expected: &Passage) -> Result<(), Failure> {
        let run = self.backend.program.run.ok_or_else(|| {
            Diagnostic::error("incomplete", "these rules have no `run` block")
                .at(expected.span, "so nothing prints this")
                .help("add `run { print ... }`, or expect a condition instead")
        })?;
        if !std::mem::replace(&mut self.has_run, true) {
            self.stage.eval(run)?;
            self.printed.append(self.stage.engine().output());
            if let Some(totals) = totals(&self.backend.program) {
                let lack = totals
                    .lists
                    .iter()
                    .find_map(|&(var, _)| self.stage.lack_of(var, expected.span));
                lack.map_or(Ok(()), Err)?;
                self.ledger.note(&self.backend.program, self.stage.engine());
                self.printed.extend(self.ledger.close(self.backend)?);
            }
        }
        // A long text has lost the blanks at both ends of its lines.
        let printed = String::from_utf8_lossy(&self.printed);
        let texts = [&*expected.text, &*printed].map(|text| text.trim().lines().map(str::trim));
        let Some((line, mut details)) = difference(texts) else { return Ok(()) };
        if let Some(input) = self.several {
            details += &board_that_printed(self.backend, input.as_bytes(), line);
        }
        let problem = failed("the output is not as expected").at(expected.span, "expected here");
        Err(Failure { problem, details })
    }

    fn expect_illegal(&mut self, written: &Passage) -> Result<(), Diagnostic> {
        let sources = &self.backend.program.sources;
        match self.game(written)?.refuses(written.text.trim()) {
            Ok(true) => Ok(()),
            Ok(false) => {
                Err(failed("this move is legal").at(written.span, "expected to be refused"))
            }
            Err(flaw) => Err(flaw.in_rules(written, sources)),
        }
    }

    fn expect_result(&mut self, expected: &Passage) -> Result<(), Failure> {
        let game = self.game(expected)?;
        game.make_forced_passes()?;
        if game.result() == expected.text {
            return Ok(());
        }
        let mut problem =
            failed(format!("the result is `{}`", game.result())).at(expected.span, "expected here");
        if let Some(ending) = game.ending() {
            problem = problem.at(ending.rule, "this rule ended the game");
        }
        let players = game.program().code.pieces.players.iter().map(|&id| game.name_of(id));
        let results: Vec<&str> = players
            .chain(["draw", "ongoing"])
            .chain(game.can_be_lost().then_some("lost"))
            .collect();
        if !results.contains(&expected.text.as_str()) {
            let results = listed(results.iter().map(|result| format!("`{result}`")), "or");
            problem = problem.help(format!("a result is {results}"));
        }
        Err(problem.into())
    }
}
