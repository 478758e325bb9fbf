//! Runs recipes: the `generate` blocks in which a rule file says how to make a case.

use super::CaseMaker;
use super::fit::{Fitted, Flaw, Given};
use super::repair::{HeldCells, RepairLimits};
use crate::ir::{Fault, Recipe, RecipeStep};
use crate::support::sort;
use crate::tools::generate::draft::{Draft, Meaning};

/// The work allowed for a promise of the case that a recipe starts from, which need not be valid.
const START_WORK: u64 = 100_000;

/// Why a recipe gave no case, if there is a place to show.
pub type Failure = Option<Flaw>;

impl CaseMaker<'_> {
    /// The case that the recipe makes of one that is fitted to `start`. It is an error if its own
    /// steps fail, other than by a missing value.
    pub fn follow(
        &mut self,
        recipe: &Recipe,
        start: &Draft,
    ) -> Result<Result<Fitted, Failure>, Fault> {
        let thrift = self.thrift;
        let ran = self.run_recipe(recipe, start).or_else(|fault| {
            self.note(&fault);
            if fault.kind.is_missing() { Ok(Err(Some(Flaw::Fault(fault)))) } else { Err(fault) }
        });
        let made = ran.map(|ran| {
            ran.and_then(|(mut draft, changes)| {
                self.thrift = None;
                draft.hold(&changes);
                let made = self.fit(&draft);
                let made = self.mend_around(made, &changes);
                made.flaw.map_or(Ok(made), |flaw| Err(Some(flaw)))
            })
        });
        (self.thrift, self.given) = (thrift, Given::default());
        made
    }

    /// The draft that it ran on, and the cells that it changed. The values that it set are left in
    /// `given`. Once it has set a size, it starts again on a case of that size, with the same luck.
    fn run_recipe(
        &mut self,
        recipe: &Recipe,
        start: &Draft,
    ) -> Result<Result<(Draft, HeldCells), Failure>, Fault> {
        let (survey, seed) = (self.survey.clone(), 1 + self.dice.up_to(Recipe::SEEDS as u64 - 1));
        let (mut draft, mut sizes, mut settled) = (start.clone(), Given::default(), 0);
        self.thrift = Some(START_WORK);
        'recipe: loop {
            self.given = sizes.clone();
            let case = self.fit(&draft);
            let edits = if case.is_whole { 0 } else { 100 };
            let case = self.mend(case, RepairLimits { edits, may_resize: true });
            if !case.is_whole {
                return Ok(Err(case.flaw));
            }
            let budget = self.budget();
            let engine = self.engines.load(&case.script, case.draft.size, budget)?;
            draft = case.draft;
            // Steps after the grid may have changed the board, and they will run again.
            draft.board().inspect(|grid| grid.window.load(&grid.codes, engine));
            engine.set_int(recipe.seed, seed as i64);
            for (index, step) in recipe.steps.iter().enumerate() {
                match *step {
                    RecipeStep::Do(entry) => engine.run(entry)?,
                    RecipeStep::Give(var, entry) if survey.meaning(var) == Meaning::Number => {
                        self.given.insert(var, engine.eval(entry)?, &survey);
                        self.given.all().for_each(|(&var, value)| engine.set(var, value));
                    }
                    RecipeStep::Give(..) if index < settled => {}
                    RecipeStep::Give(var, entry) => {
                        sizes.insert(var, engine.eval(entry)?, &survey);
                        settled = index + 1;
                        continue 'recipe;
                    }
                }
            }
            let (codes, work) = (engine.board(), budget - engine.fuel_left());
            self.spend_fuel(work);
            let Some(grid) = draft.board() else {
                return Ok(self.given.all().next().map(|_| (draft, HeldCells::new())).ok_or(None));
            };
            let in_grid = |(place, code)| Some((grid.window.place(draft.size.cell(place))?, code));
            let mut changes: HeldCells =
                sort::gathered(codes.into_iter().enumerate().filter_map(in_grid));
            changes.retain(|&place, code| grid.codes[place] != *code);
            let is_allowed = changes.values().all(|&code| grid.allowed.contains(code));
            return Ok(is_allowed.then_some((draft, changes)).ok_or(None));
        }
    }
}
