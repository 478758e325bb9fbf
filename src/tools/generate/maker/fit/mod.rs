//! Fits a draft to the `input` block: keeps what is still allowed, draws what is missing, and
//! measures how far the result is from keeping the promises.
//!
//! - [`values`], [`grids`], [`turns`] and [`moves`]: one kind of part each.
//! - [`promises`]: `require`, and the steps of the block.
//! - [`given`]: the values that a recipe has set.
//! - [`room`]: how large a draft may grow.

mod given;
mod grids;
mod moves;
mod promises;
pub mod room;
mod turns;
mod values;

use std::collections::HashSet;
use std::rc::Rc;

use super::CaseMaker;
use super::script::Action;
use crate::diagnostic::Span;
use crate::ir::{
    Branching, Engine, Entry, Fault, FaultKind, Grid, InputStep, LoggedMove, PieceId, Program,
    Read, Repeat, Sides, Size, Value, VarId, Window,
};
use crate::runtime::input::{Walker, walk_steps};
use crate::support::halt::is_halted;
use crate::tools::generate::draft::allowed::Allowed;
use crate::tools::generate::draft::{Draft, DraftPart, Length};
use crate::tools::generate::survey::bounds::Extent;
pub use given::Given;
use turns::Repetition;

/// The distance of a walk that could not go on, less `STEP` for each part made and promise kept.
const STOPPED: u64 = 1 << 60;
const STEP: u64 = 1 << 32;
/// How often an item or a turn is drawn again for breaking a promise of its own.
const TRIES: usize = 30;

#[derive(Clone)]
pub struct Fitted {
    pub draft: Draft,
    pub script: Vec<Action>,
    /// The first thing wrong with it.
    pub flaw: Option<Flaw>,
    /// How far it is from keeping the promises, which is zero if there is no flaw.
    pub distance: u64,
    /// The walk reached the end, so every name that the input reads has a value.
    pub is_whole: bool,
    /// The fuel that its steps and promises took.
    pub work: u64,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Flaw {
    Promise(Entry),
    /// A promise that was not worth waiting for.
    Costly(Entry),
    /// Something that the input cannot hold, and why.
    Impossible(Span, &'static str),
    /// It is more than gridrule can hold, whatever the rules allow.
    TooLarge(Span),
    NoMove(Span),
    /// Only a recipe could make this input, and none did.
    NoRecipe(Span),
    Fault(Fault),
}

impl Flaw {
    /// Where it lies, and a few words on it.
    pub fn place(self, program: &Program) -> (Span, &'static str) {
        match self {
            Flaw::Promise(promise) | Flaw::Costly(promise) => {
                (program.code.entry(promise).span, "this was false")
            }
            Flaw::Impossible(span, why) => (span, why),
            Flaw::TooLarge(span) => (span, "this is too large"),
            Flaw::NoMove(span) => (span, "there is no legal move for this line"),
            Flaw::NoRecipe(span) => (span, "no recipe gave this"),
            Flaw::Fault(fault) if fault.kind.is_missing() => (fault.span, "this had no value"),
            Flaw::Fault(fault) => (fault.span, "this failed"),
        }
    }
}

/// Why no board has these sides.
fn no_board(sides: impl IntoIterator<Item = i64>, span: Span) -> Flaw {
    match sides.into_iter().all(|side| side > 0) {
        true => Flaw::TooLarge(span),
        false => Flaw::Impossible(span, "no board can have this size"),
    }
}

impl From<Fault> for Flaw {
    fn from(fault: Fault) -> Self {
        Flaw::Fault(fault)
    }
}

/// One walk of the `input` block, which turns an old draft into a new one.
struct Fitter<'w, 's> {
    maker: &'w mut CaseMaker<'s>,
    old: &'w Draft,
    /// The parts of the old draft, or of its turn of a `repeat`, that the walk has yet to reach.
    old_parts: std::slice::Iter<'w, DraftPart>,
    /// The parts made so far for the new draft, or for the turn that is being walked.
    parts: Vec<DraftPart>,
    size: Size,
    script: Vec<Action>,
    mover: PieceId,
    is_over: bool,
    /// Whether new moves are chosen to leave the next player few replies.
    limits_replies: bool,
    flaw: Option<Flaw>,
    distance: u64,
    depth: usize,
    /// The room that its lists and grids take.
    bulk: usize,
    /// The total of the ranks of the sizes that it has drawn inside a `repeat`.
    inner_ranks: u64,
    /// The promises kept so far, outside any `repeat`.
    promises_kept: usize,
    /// The count of a log that ended early, and the turns that it lacks.
    shortfall: Option<(Length, usize)>,
    given: Given,
    /// What each `in` allows, until something that it depends on changes.
    domains: Vec<(Entry, Rc<Allowed>)>,
    /// Each variable that must differ from turn to turn, and the values that it has had.
    taken: Vec<(VarId, HashSet<i64>)>,
}

impl CaseMaker<'_> {
    pub fn fit(&mut self, draft: &Draft) -> Fitted {
        let (fitted, inner_ranks) = self.complete(draft);
        let may_be_too_much = matches!(fitted.flaw, Some(Flaw::Promise(_) | Flaw::TooLarge(_)));
        match may_be_too_much && inner_ranks > room::MANY_RANKS {
            true => self.thinned(draft, fitted, inner_ranks),
            false => fitted,
        }
    }

    /// Also gives the fitter's `inner_ranks`.
    fn complete(&mut self, draft: &Draft) -> (Fitted, u64) {
        let (fitted, shortfall, inner_ranks) = self.walk(draft);
        let Some((length, lacking)) = shortfall else { return (fitted, inner_ranks) };
        let mut shorter = fitted.draft;
        shorter.edit_all(|_, part| match part {
            DraftPart::Single(single) if single.var.map(Length::Follows) == Some(length) => {
                single.value = single.value.saturating_sub(lacking as i64);
            }
            _ => {}
        });
        (self.walk(&shorter).0, inner_ranks)
    }

    fn walk(&mut self, old: &Draft) -> (Fitted, Option<(Length, usize)>, u64) {
        let (survey, case) = (self.survey.clone(), Value::Int(self.case as i64));
        let mut fitter = Fitter {
            limits_replies: !self.style.is_largest && self.dice.chance(30),
            given: self.given.clone(),
            domains: Vec::new(),
            taken: Vec::new(),
            maker: self,
            old,
            old_parts: old.parts.iter(),
            parts: Vec::new(),
            size: Size::UNIT,
            script: Vec::new(),
            mover: survey.program.code.pieces.players.first().copied().unwrap_or(0),
            is_over: false,
            flaw: None,
            distance: 0,
            depth: 0,
            bulk: 0,
            inner_ranks: 0,
            promises_kept: 0,
            shortfall: None,
        };
        let budget = fitter.maker.budget();
        fitter.engine().refuel(budget);
        fitter.set(VarId::CASE, case);
        let stop = fitter.heed().and_then(|()| walk_steps(&mut fitter, &survey.input.steps)).err();
        let work = budget.saturating_sub(fitter.engine().fuel_left());
        let inner_ranks = fitter.inner_ranks;
        let Fitter { parts, size, script, flaw, mut distance, shortfall, promises_kept, .. } =
            fitter;
        if let Some(Flaw::Fault(fault)) = &stop {
            self.note(fault);
        }
        if stop.is_some() {
            let progress = (parts.len() + promises_kept) as u64;
            distance = STOPPED - STEP * progress + distance.min(STEP - 1);
        }
        let draft = Draft::new(parts, size);
        self.spend(draft.volume() + 8 * script.len());
        self.spend_fuel(work);
        let (flaw, is_whole) = (flaw.or(stop), stop.is_none());
        match flaw {
            Some(Flaw::TooLarge(span)) => self.outgrown = Some(span),
            Some(_) => self.outgrown = None,
            None => {}
        }
        (Fitted { draft, script, flaw, distance, is_whole, work }, shortfall, inner_ranks)
    }
}

impl Fitter<'_, '_> {
    fn engine(&mut self) -> &mut dyn Engine {
        self.maker.engines.of_size(self.size)
    }

    fn act(&mut self, action: Action) -> Result<(), Fault> {
        self.domains.clear();
        action.apply(self.maker.survey.program, self.engine())?;
        self.script.push(action);
        Ok(())
    }

    fn span(&self, entry: Entry) -> Span {
        self.maker.survey.program.code.entry(entry).span
    }

    /// Stops the walk if the user has asked gridrule to end.
    fn heed(&self) -> Result<(), Flaw> {
        match is_halted() {
            true => Err(FaultKind::Budget.at(self.maker.survey.input.span).into()),
            false => Ok(()),
        }
    }
}

impl<'w> Walker for Fitter<'w, '_> {
    type Error = Flaw;
    type Repetition = Repetition<'w>;

    fn program(&self) -> &Program {
        self.maker.survey.program
    }

    fn choose(&mut self, branching: &Branching) -> Result<usize, Flaw> {
        let mut index = 0;
        while let Some(condition) = branching.arms[index].condition
            && !self.engine().test(condition)?
        {
            index += 1;
        }
        Ok(index)
    }

    /// What another arm has read is of no use to this one.
    fn arm(&mut self, steps: &[InputStep], index: usize) -> Result<(), Flaw> {
        let old = match self.old_parts.next() {
            Some(DraftPart::Arm(taken, parts)) if *taken == index => &parts[..],
            _ => &[],
        };
        let outer_old = std::mem::replace(&mut self.old_parts, old.iter());
        let first = self.parts.len();
        let result = walk_steps(self, steps);
        self.old_parts = outer_old;
        let own = self.parts.split_off(first);
        self.parts.push(DraftPart::Arm(index, own));
        result
    }

    fn literal(&mut self, _: &Read) -> Result<(), Flaw> {
        Ok(())
    }

    fn single(&mut self, read: &Read, var: VarId) -> Result<(), Flaw> {
        self.read_single(read, var)
    }

    fn list(&mut self, read: &Read, var: VarId, count: Option<Entry>) -> Result<(), Flaw> {
        self.read_list(read, var, count)
    }

    fn size(&mut self, sides: Sides<Entry>) -> Result<Size, Flaw> {
        let span = self.span(sides.first());
        let sides = sides.try_map(|side| self.engine().int(side))?;
        sides.size().ok_or_else(|| no_board(sides.each(), span))
    }

    fn start_board(&mut self, size: Option<Size>, _: bool) -> Result<(), Flaw> {
        self.size = size.unwrap_or_else(|| {
            let sides = [Extent::Height, Extent::Width].map(|side| self.bounded(&[side], 1));
            self.fit_sides(sides)
        });
        let Size { height, width, .. } = self.size;
        if size.is_none() && Size::checked(height as i64, width as i64).is_none() {
            self.size = Size::UNIT;
            return Err(no_board([height as i64, width as i64], self.maker.survey.input.span));
        }
        self.maker.engines.load(&self.script, self.size, self.maker.budget())?;
        Ok(self.act(Action::Start)?)
    }

    fn check_size(&mut self, size: Size, span: Span) -> Result<(), Flaw> {
        if size != self.size {
            return Err(Flaw::Impossible(span, "this grid is not the size of the board"));
        }
        Ok(())
    }

    fn grid(&mut self, grid: &Grid, span: Span) -> Result<(), Flaw> {
        self.fit_grid(grid, Window::whole(self.size), span)
    }

    fn placed_grid(&mut self, grid: &Grid, corner: Entry, span: Span) -> Result<(), Flaw> {
        let window = self.fit_window(grid, corner, span)?;
        self.fit_grid(grid, window, span)
    }

    fn logged_move(&mut self, form: &LoggedMove, span: Span) -> Result<(), Flaw> {
        let old = self.old_parts.next();
        self.domains.clear();
        let played = self.fit_move(form, span, old)?;
        self.parts.push(played);
        Ok(())
    }

    fn require(&mut self, entry: Entry) -> Result<(), Flaw> {
        self.weigh_promise(entry)
    }

    fn run(&mut self, steps: Entry) -> Result<(), Flaw> {
        self.run_steps(steps)
    }

    fn begin_repeat(&mut self, repeat: &Repeat) -> Result<Repetition<'w>, Flaw> {
        self.begin_turns(repeat)
    }

    /// Each move is chosen on its own.
    fn many_moves(
        &mut self,
        _: &LoggedMove,
        _: Span,
        _: &Repetition<'w>,
        _: usize,
    ) -> Result<usize, Flaw> {
        Ok(0)
    }

    fn has_another_turn(&mut self, repetition: &Repetition<'w>, done: usize) -> Result<bool, Flaw> {
        self.check_room(0, repetition.span)?;
        self.heed().map(|()| done < repetition.wanted)
    }

    fn turn(
        &mut self,
        steps: &[InputStep],
        repetition: &mut Repetition<'w>,
        done: usize,
    ) -> Result<(), Flaw> {
        self.fit_turn(steps, repetition, done)
    }

    fn end_repeat(
        &mut self,
        repetition: Repetition<'w>,
        done: usize,
        result: Result<(), Flaw>,
    ) -> Result<(), Flaw> {
        self.end_turns(repetition, done, result)
    }

    fn value_of(&mut self, var: VarId) -> Value {
        self.engine().get(var)
    }

    fn set(&mut self, var: VarId, value: Value) {
        let reads = &self.maker.survey.domains;
        self.domains
            .retain(|(domain, _)| !reads.get(domain).is_none_or(|reads| reads.contains(&var)));
        self.engine().set(var, &value);
        self.script.push(Action::Set(var, value));
    }
}
