//! Random edits, and the local search that uses them to make a case keep its promises.

use std::collections::{BTreeMap, BTreeSet};

use super::CaseMaker;
use super::fit::{Fitted, Flaw};
use crate::ir::{Size, VarId};
use crate::support::sort;
use crate::tools::generate::draft::dice::Dice;
use crate::tools::generate::draft::paint::{self, COMPASS};
use crate::tools::generate::draft::style::distinct;
use crate::tools::generate::draft::{Draft, DraftGrid, DraftPart, Length, Meaning};

/// Cells of the board that must keep these codes.
pub type HeldCells = BTreeMap<usize, i64>;

/// After this many edits without progress, sizes and counts may change too.
const PATIENCE: usize = 60;
/// The work that a repair may spend for each edit that it is allowed, and in all. A few edits may
/// take several times as much, so that a large case can be repaired too.
const EDIT_EFFORT: u64 = 50_000;
const MOST_EFFORT: u64 = 30_000_000;
const FEW_EDITS: usize = 30;

/// What a repair may do.
#[derive(Clone, Copy)]
pub struct RepairLimits {
    pub edits: usize,
    pub may_resize: bool,
}

impl Draft {
    pub fn hold(&mut self, held: &HeldCells) {
        if let Some(grid) = self.board_mut().filter(|_| !held.is_empty()) {
            let codes = grid.codes_mut();
            held.range(..codes.len()).for_each(|(&place, &code)| codes[place] = code);
        }
    }
}

impl CaseMaker<'_> {
    pub fn mend(&mut self, case: Fitted, allowance: RepairLimits) -> Fitted {
        self.descend(case, allowance, &HeldCells::new())
    }

    pub fn mend_around(&mut self, case: Fitted, held: &HeldCells) -> Fitted {
        self.descend(case, RepairLimits { edits: 40, may_resize: false }, held)
    }

    /// Keeps each edit that takes the case no further from its promises.
    fn descend(&mut self, mut case: Fitted, allowance: RepairLimits, held: &HeldCells) -> Fitted {
        let (start, mut stalled) = (self.spent, 0);
        let effort = MOST_EFFORT.min(EDIT_EFFORT * allowance.edits as u64);
        let (mut suspects, overruns, survey) = (None, self.overruns, self.survey.clone());
        for edit in 0..allowance.edits {
            let has_overrun = self.overruns > overruns
                || matches!(case.flaw, Some(Flaw::Fault(fault)) if fault.kind.is_budget());
            let effort = if edit < FEW_EDITS { 3 * MOST_EFFORT } else { effort };
            let is_spent = self.spent - start > effort || self.spent > self.deadline;
            // If sizes may not change, there is nothing else to try.
            let is_stuck = !allowance.may_resize && stalled > 3 * PATIENCE;
            if matches!(case.flaw, None | Some(Flaw::Costly(_) | Flaw::TooLarge(_)))
                || has_overrun
                || is_spent
                || is_stuck
            {
                break;
            }
            let is_hopeless = !case.is_whole || stalled > PATIENCE;
            let may_resize = allowance.may_resize && is_hopeless;
            let suspected = suspects.get_or_insert_with(|| self.suspects(&case));
            let focus = match case.flaw {
                Some(Flaw::Promise(promise)) if self.dice.chance(90) => {
                    Some(&survey.promises[&promise].influences)
                }
                _ => None,
            };
            let mut draft = self.edited(&case.draft, may_resize, focus, suspected);
            draft.hold(held);
            let next = self.fit(&draft);
            let is_resized = next.draft.volume() != case.draft.volume();
            stalled = if next.distance < case.distance && !is_resized { 0 } else { stalled + 1 };
            let is_level = next.distance == case.distance;
            // An edit that gets no nearer would often just wear the case down to a small or empty
            // one.
            let may_drift = if is_resized { self.dice.chance(20) } else { stalled > 8 };
            if next.distance < case.distance || is_level && may_drift {
                (case, suspects) = (next, None);
            }
        }
        case
    }

    /// Cells that the broken promise counts.
    fn suspects(&mut self, case: &Fitted) -> Vec<u32> {
        let (mut cells, survey) = (Vec::new(), self.survey.clone());
        if let Some(Flaw::Promise(promise)) = case.flaw
            && case.is_whole
            && let Some(&region) = self.dice.pick(&survey.promises[&promise].suspects)
        {
            // These only guide the search, which goes on without them.
            let found = self.load(case).and_then(|engine| engine.cells(region, &mut cells));
            found.unwrap_or_else(|fault| self.note(&fault));
        }
        cells
    }

    /// The draft with one random change, if possible to one of the variables in `focus`.
    pub fn edited(
        &mut self,
        draft: &Draft,
        may_resize: bool,
        focus: Option<&BTreeSet<VarId>>,
        suspects: &[u32],
    ) -> Draft {
        let (parts, dice) = (draft.all_parts(), &mut self.dice);
        let weight = |part: &DraftPart| match part {
            DraftPart::Single(single) if single.is_size() => 3 * usize::from(may_resize),
            _ if focus.is_some_and(|focus| !bears_on(part, focus)) => 0,
            DraftPart::Grid(_) => 8,
            DraftPart::List(list) => list.values.len().min(4),
            _ => 1,
        };
        let places = parts
            .iter()
            .enumerate()
            .flat_map(|(place, part)| std::iter::repeat_n(place, weight(part)));
        let mut places: Vec<usize> = places.collect();
        // Half of the time, a name that is read a thousand times counts no more than another.
        if focus.is_some() && dice.chance(50) {
            let mut names: Vec<_> = places.iter().map(|&place| parts[place].var()).collect();
            sort::ascending(&mut names);
            names.dedup();
            let name = dice.pick(&names).copied();
            places.retain(|&place| Some(parts[place].var()) == name);
        }
        let Some(&place) = dice.pick(&places) else {
            return if focus.is_some() {
                self.edited(draft, may_resize, None, suspects)
            } else {
                draft.clone()
            };
        };
        match parts[place] {
            DraftPart::Single(one) if dice.chance(30) => {
                let other = dice.one_of(&places);
                if let DraftPart::Single(two) = parts[other]
                    && (two.meaning, two.allowed.greatest())
                        == (one.meaning, one.allowed.greatest())
                    && other != place
                {
                    return draft.with_value(place, 0, two.value).with_value(other, 0, one.value);
                }
            }
            part if may_resize && dice.chance(50) => {
                if let Some((count @ 1.., Length::Free | Length::Follows(_))) = part.length() {
                    let first = dice.below(count);
                    let more = dice.any_magnitude((count - first - 1) as u64) as usize;
                    return draft.without(place, first..first + 1 + more);
                }
            }
            _ => {}
        }
        let mut edited = draft.clone();
        edited.edit_all(|at, part| {
            if at == place {
                edit(part, draft.size, suspects, dice);
            }
        });
        edited
    }
}

fn bears_on(part: &DraftPart, focus: &BTreeSet<VarId>) -> bool {
    let any = |parts: &Vec<DraftPart>| parts.iter().any(|part| bears_on(part, focus));
    match part {
        DraftPart::Turns(turns) => turns.turns.iter().any(any),
        DraftPart::Arm(_, parts) => any(parts),
        _ => part.var().is_some_and(|var| focus.contains(&var)),
    }
}

fn edit(part: &mut DraftPart, size: Size, suspects: &[u32], dice: &mut Dice) {
    match part {
        DraftPart::Single(single) if single.meaning != Meaning::Word && dice.chance(65) => {
            single.value = single.allowed.near(single.value, dice);
        }
        DraftPart::List(list) => {
            let count = list.values.len();
            let (one, other) = (dice.below(count), dice.below(count));
            match dice.below(16) {
                0 => list.values.sort_unstable(),
                1 => list.values = distinct(&list.allowed, count, dice),
                2 => *part = DraftPart::Blank,
                3..6 => list.values.swap(one, other),
                6 => list.values[one] = list.values[other],
                7..11 => list.values[one] = list.allowed.near(list.values[one], dice),
                _ => list.values[one] = list.allowed.uniform(dice),
            }
        }
        DraftPart::Grid(grid) if dice.chance(97) => edit_grid(grid, size, suspects, dice),
        DraftPart::Turns(turns) if dice.chance(80) => {
            let count = turns.turns.len();
            match dice.below(3) {
                _ if count == 0 => {}
                0 => turns.turns.swap(dice.below(count), dice.below(count)),
                1 => turns.turns.truncate(dice.below(count)),
                _ => {
                    let column = dice.below(turns.turns[0].len());
                    sort::by_key(&mut turns.turns, |turn| {
                        turn.get(column)
                            .and_then(DraftPart::values)
                            .and_then(|(values, ..)| values.first().copied())
                    });
                }
            }
        }
        _ => *part = DraftPart::Blank,
    }
}

fn edit_grid(grid: &mut DraftGrid, board: Size, suspects: &[u32], dice: &mut Dice) {
    let (window, size) = (grid.window, grid.window.size);
    let suspects = suspects.iter().filter_map(|&place| window.place(board.cell(place as usize)));
    let suspects: Vec<usize> = suspects.collect();
    let suspect = dice.pick(&suspects).filter(|_| dice.chance(70));
    let place = suspect.copied().unwrap_or_else(|| dice.below(size.cells()));
    let (old, anywhere) = (grid.codes[place], dice.below(size.cells()));
    let new = match dice.below(5) {
        0 | 1 if old != grid.plain => grid.plain,
        2 => grid.allowed.near(old, dice),
        _ => paint::other(grid, old, dice),
    };
    let beside =
        size.index(paint::step(size.cell(place), dice.one_of(&COMPASS), 1)).unwrap_or(place);
    match dice.below(23) {
        20 => suspects.iter().for_each(|&at| grid.codes_mut()[at] = new),
        21 | 22 => paint::flood(grid, size, place, new),
        0 => paint::figure(grid, size, dice),
        1 => paint::rearrange(grid, size, dice),
        2 | 3 => {
            // Thins one code out, by any amount, so that a large board needs few steps.
            let codes = grid.codes_mut();
            let mut places: Vec<usize> = (0..codes.len()).filter(|&at| codes[at] == old).collect();
            dice.shuffle(&mut places);
            let some = dice.any_magnitude(places.len() as u64) as usize;
            let changed = if dice.chance(50) { &places[..some] } else { &places[some..] };
            changed.iter().for_each(|&at| codes[at] = new);
        }
        4 | 5 => grid.codes_mut().swap(place, anywhere),
        6 | 7 => grid.codes_mut().swap(place, beside),
        8 | 9 => grid.codes_mut()[beside] = old,
        _ => grid.codes_mut()[place] = new,
    }
}
