//! Decides where in the input the board gets its size, and checks that nothing is used too early.

use std::collections::BTreeSet;

use super::Checker;
use super::input::{flat_needs_size, misplaced};
use super::names::no_value_yet;
use crate::diagnostic::{Diagnostic, Span};
use crate::ir::{
    Arm, Branching, Cases, Effects, Entry, Input, InputKind, InputStep, Layout, Many, Program,
    Read, Role, Sides, VarId, all_steps,
};
use crate::support::sort;

/// How far the reading of a case has come, at some step of the input.
#[derive(Clone)]
struct Progress {
    read: BTreeSet<VarId>,
    started: bool,
    has_size: bool,
}

impl Checker<'_> {
    pub(super) fn order_input(&mut self, program: &mut Program, promises: Vec<Entry>) {
        if !self.errors.is_empty() {
            return;
        }
        self.check_optional_lines(program);
        // A file with `run` and no `input` has one case, which reads nothing.
        let nothing = || Input::new(Vec::new(), Span::default());
        let mut input = program.input.take().unwrap_or_else(nothing);
        for promise in promises {
            let step = InputStep {
                kind: InputKind::Require(promise),
                span: self.code.entry(promise).span,
            };
            input.steps.insert(self.place_after_reads(&input.steps, &[promise]), step);
        }
        let has_size = self.insert_start(program, &mut input);
        let mut progress = Progress { read: BTreeSet::new(), started: false, has_size };
        self.check_order(program, &input.steps, &mut progress);
        let afterwards = program.run.into_iter().chain(program.query);
        for entry in afterwards.chain(game_entries(program, None)) {
            self.check_ready(entry, &progress);
        }
        if let Some(accept) = &program.accept {
            self.check_order(program, &accept.form.steps, &mut progress);
        }
        if !matches!(input.cases, Cases::One | Cases::Exactly(_)) && !reads_something(&input.steps)
        {
            let help = "after `cases`, declare what each case holds";
            self.report(misplaced("these cases read nothing", input.span, help));
        }
        if program.run.is_some() || program.query.is_some() || input.span != Span::default() {
            program.input = Some(input);
        }
    }

    fn effects(&self, entry: Entry) -> Effects {
        Effects::of(self.code.entry(entry), &self.code)
    }

    fn variables_read_by(&self, entries: &[Entry]) -> BTreeSet<VarId> {
        sort::gathered(entries.iter().flat_map(|&entry| self.effects(entry).reads.into_keys()))
    }

    /// The first place among `steps` at which all the input that `entries` use has been read.
    fn place_after_reads(&self, steps: &[InputStep], entries: &[Entry]) -> usize {
        let needed = self.variables_read_by(entries);
        let supplies = |step: &InputStep| step.targets().iter().any(|var| needed.contains(var));
        steps.iter().rposition(supplies).map_or(0, |last| last + 1)
    }

    /// Chooses the step at which the board is made and `setup` runs. Returns whether there is a
    /// board.
    fn insert_start(&mut self, program: &mut Program, input: &mut Input) -> bool {
        program.board = program.board.or_else(|| self.size_for_early_cells(&input.steps));
        let first_grid = input.steps.iter_mut().find_map(|step| match &mut step.kind {
            InputKind::Grid(grid) => Some((grid, step.span)),
            _ => None,
        });
        if let (None, Some((grid, span))) = (program.board, first_grid) {
            grid.starts_board = true;
            if grid.layout == Layout::Flat && grid.size.is_none() {
                self.report(flat_needs_size(span));
            }
            return true;
        }
        let sides = program.board.into_iter().flat_map(Sides::each);
        let needed: Vec<Entry> = sides.chain([program.setup]).collect();
        let at = self.place_after_reads(&input.steps, &needed);
        let start = InputStep { kind: InputKind::Start, span: input.span };
        if let Some(line) = input.steps[..at].last_mut()
            && let Some(place) = self.start_within(line, &needed)
        {
            split_line(line, place, start);
        } else {
            let promises = input.steps[at..].iter().take_while(|step| self.is_early_promise(step));
            input.steps.insert(at + promises.count(), start);
        }
        program.board.is_some()
    }

    fn needs_board(&self, read: &Read) -> bool {
        read.domain().is_some_and(|domain| self.effects(domain.values).needs_board.is_some())
    }

    /// The size of the first grid, if cells are read before it. The board is blank until that grid,
    /// so there is no such size if anything looks at it or changes it meanwhile.
    fn size_for_early_cells(&self, steps: &[InputStep]) -> Option<Sides<Entry>> {
        let (before, grid) = steps.iter().enumerate().find_map(|(at, step)| match &step.kind {
            InputKind::Grid(grid) => Some((all_steps(&steps[..at]), grid)),
            _ => None,
        })?;
        let reads = || before.iter().flat_map(|step| step.reads());
        let mut entries: Vec<Entry> =
            reads().filter_map(|read| Some(read.domain()?.values)).collect();
        for step in &before {
            match step.kind {
                InputKind::Require(entry) | InputKind::Do(entry) => entries.push(entry),
                InputKind::Move(_) => return None,
                _ => {}
            }
        }
        let is_unseen = !self.variables_read_by(&entries).contains(&VarId::BOARD);
        let has_cells = reads().any(|read| self.needs_board(read));
        grid.size.filter(|_| has_cells && is_unseen && grid.corner.is_none())
    }

    /// How many reads of this line supply what is `needed`, if a later one of them needs the board.
    fn start_within(&self, line: &InputStep, needed: &[Entry]) -> Option<usize> {
        let (needed, reads) = (self.variables_read_by(needed), line.reads());
        let place = reads.iter().position(|read| self.needs_board(read))?;
        let is_supplied = line
            .targets()
            .iter()
            .filter(|var| needed.contains(var))
            .all(|&var| reads[..place].iter().any(|read| read.target == Some(var)));
        is_supplied.then_some(place)
    }

    /// A promise about the numbers alone is checked before they are used to make a board.
    fn is_early_promise(&self, step: &InputStep) -> bool {
        let InputKind::Require(promise) = step.kind else { return false };
        let effects = self.effects(promise);
        effects.needs_board.is_none()
            && effects.reads.keys().all(|&v| self.code.var(v).role == Role::Input)
    }

    fn check_order(&mut self, program: &Program, steps: &[InputStep], progress: &mut Progress) {
        for step in steps {
            let mut entries = Vec::new();
            for read in step.reads() {
                if let Many::Counted(count) = read.many {
                    self.check_ready(count, progress);
                }
                if let Some(domain) = read.domain() {
                    self.check_ready(domain.values, progress);
                }
                progress.read.extend(read.target);
            }
            match &step.kind {
                InputKind::Line(_) => {}
                InputKind::If(branching) => {
                    entries.extend(branching.arms.iter().filter_map(|arm| arm.condition));
                    for arm in &branching.arms {
                        let mut inside = progress.clone();
                        self.check_order(program, &arm.steps, &mut inside);
                        progress.started = inside.started;
                    }
                }
                InputKind::Start => {
                    progress.started = true;
                    entries.push(program.setup);
                }
                InputKind::Grid(grid) => {
                    entries.extend(step.measures());
                    entries.extend(grid.domain.as_ref().map(|domain| domain.values));
                    entries.extend(grid.starts_board.then_some(program.setup));
                    progress.started |= grid.starts_board;
                    self.check_board(step.span, progress);
                }
                InputKind::Repeat(repeat) => {
                    repeat.count.into_iter().for_each(|count| self.check_ready(count, progress));
                    self.check_order(program, &repeat.steps, progress);
                    if !reads_something(&repeat.steps) {
                        let help = "steps that read nothing belong in `run`";
                        self.report(misplaced("this `repeat` reads nothing", step.span, help));
                    }
                }
                InputKind::Move(logged) => {
                    self.check_board(step.span, progress);
                    entries.extend(game_entries(program, Some(logged.rule)));
                }
                InputKind::Require(entry) | InputKind::Do(entry) => entries.push(*entry),
            }
            entries.into_iter().for_each(|entry| self.check_ready(entry, progress));
            progress.read.extend(step.targets());
        }
    }

    fn check_ready(&mut self, entry: Entry, progress: &Progress) {
        let effects = self.effects(entry);
        if let Some(span) = effects.needs_board {
            self.check_board(span, progress);
        }
        for (var, span) in effects.reads.iter().chain(&effects.writes) {
            let is_ready = match self.code.var(*var).role {
                Role::Input => progress.read.contains(var),
                Role::State => progress.started,
                _ => true,
            };
            if !is_ready {
                self.report(no_value_yet(*span));
            }
        }
    }

    fn check_board(&mut self, span: Span, progress: &Progress) {
        if !progress.has_size {
            if self.errors.iter().all(|error| error.code != "incomplete") {
                self.report(
                    Diagnostic::error("incomplete", "there is no board")
                        .at(span, "this needs one")
                        .help("declare its size with `board 8 by 8`, or read a `grid` in `input`"),
                );
            }
        } else if !progress.started {
            self.report(
                Diagnostic::error("too-early", "the board is used before it has a size")
                    .at(span, "this needs the board")
                    .help(
                        "move it after the grid, or after the numbers that the board's size and `setup` use.\n\
                         Before `grid n by m`, read a cell `in cells`, and `require` more of it afterwards",
                    ),
            );
        }
    }
}

/// Puts a step between two reads of a line. The rest goes on with the line, as a branch does after
/// its tag.
fn split_line(line: &mut InputStep, place: usize, between: InputStep) {
    let mut rest = line.clone();
    let (InputKind::Line(reads) | InputKind::If(Branching { tag: reads, .. })) = &mut rest.kind
    else {
        unreachable!("only these have reads")
    };
    let tag = reads.drain(..place).collect();
    let arm = Arm { condition: None, steps: vec![between, rest], blanks: Vec::new() };
    line.kind = InputKind::If(Branching { tag, arms: vec![arm] });
}

fn reads_something(steps: &[InputStep]) -> bool {
    steps.iter().any(InputStep::reads_text)
}

fn game_entries(program: &Program, played: Option<usize>) -> Vec<Entry> {
    program.game.as_ref().map_or(Vec::new(), |game| game.entries(played))
}
