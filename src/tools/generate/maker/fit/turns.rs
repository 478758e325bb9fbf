//! Fits the turns of a `repeat`.

use std::collections::HashSet;

use super::{Fitter, Flaw, TRIES, room};
use crate::diagnostic::Span;
use crate::ir::{
    Entry, Gathered, InputKind, InputStep, Many, Position, Repeat, Value, VarId, all_steps,
};
use crate::runtime::input::{Walker, walk_steps};
use crate::tools::generate::draft::{DraftPart, Length, Turns};
use crate::tools::generate::survey::Demands;

pub struct Repetition<'w> {
    pub wanted: usize,
    /// That of its count.
    pub span: Span,
    length: Length,
    old_turns: &'w [Vec<DraftPart>],
    turns: Vec<Vec<DraftPart>>,
    lists: Vec<Gathered>,
    /// Each key that is kept by drawing the whole turn again, and the values that it has had.
    keys: Vec<(Vec<VarId>, HashSet<Vec<Value>>)>,
    tests: Vec<Entry>,
    /// The length of the fitter's `taken` outside this `repeat`.
    outer_taken: usize,
    may_draw_again: bool,
    /// Its steps change the position, so that is put back before a turn is drawn again.
    has_steps: bool,
}

impl<'w> Fitter<'w, '_> {
    pub(super) fn begin_turns(&mut self, repeat: &Repeat) -> Result<Repetition<'w>, Flaw> {
        let (old, survey) = (self.old_parts.next(), self.maker.survey.clone());
        let lists: Vec<VarId> = repeat.lists.iter().map(|list| list.var).collect();
        let wanted = self.count(repeat.count, &lists, old)?;
        let span = repeat.count.map_or(survey.input.span, |count| self.span(count));
        self.check_room(wanted.saturating_mul(room::VALUE), span)?;
        let demands = lists.first().and_then(|&list| survey.demands(list));
        let Demands { keys: all_keys, tests } = demands.cloned().unwrap_or_default();
        let (mut keys, outer_taken) = (Vec::new(), self.taken.len());
        let is_single = |var| {
            let mut reads = repeat.steps.iter().flat_map(InputStep::reads);
            reads.any(|read| read.target == Some(var) && matches!(read.many, Many::One))
        };
        for key in all_keys {
            match key.parts[..] {
                [var] if key.is_strict && is_single(var) => self.taken.push((var, HashSet::new())),
                _ => keys.push((key.parts, HashSet::new())),
            }
        }
        let steps = all_steps(&repeat.steps);
        let has = |is_kind: fn(&InputKind) -> bool| steps.iter().any(|step| is_kind(&step.kind));
        let has_steps = has(|kind| matches!(kind, InputKind::Do(_)));
        let has_demands = has(|kind| matches!(kind, InputKind::Require(_)))
            || !keys.is_empty()
            || !tests.is_empty();
        self.depth += 1;
        Ok(Repetition {
            wanted,
            span,
            length: survey.length(repeat.count),
            old_turns: if let Some(DraftPart::Turns(old)) = old { &old.turns } else { &[] },
            turns: Vec::new(),
            lists: repeat.lists.clone(),
            keys,
            tests,
            outer_taken,
            may_draw_again: !has(|kind| matches!(kind, InputKind::Move(_)))
                && (has_demands || !has_steps),
            has_steps,
        })
    }

    /// A new turn is drawn again if it breaks a promise, or has the key of an earlier turn. Once the
    /// keys have run out, they are not looked at.
    pub(super) fn fit_turn(
        &mut self,
        steps: &[InputStep],
        repetition: &mut Repetition<'w>,
        done: usize,
    ) -> Result<(), Flaw> {
        let (old, is_given) =
            (repetition.old_turns.get(done), self.give_turn(&repetition.lists, done));
        let is_free = old.is_none() && repetition.may_draw_again;
        let mut tries = if is_free { TRIES } else { 1 };
        // The last free key may be one among as many as there are turns.
        let mut key_tries = if is_free && !is_given { TRIES * (done + 1) } else { 0 };
        let before = (is_free && repetition.has_steps).then(|| {
            let mut before = Position::default();
            self.engine().save(&mut before);
            self.maker.spent += before.words.len() as u64 / 8;
            before
        });
        let (actions, flaw, distance, bulk) =
            (self.script.len(), self.flaw, self.distance, self.bulk);
        let (outer_old, outer_parts) = (self.old_parts.clone(), std::mem::take(&mut self.parts));
        let result = loop {
            self.old_parts = old.map_or(&[][..], |old| old).iter();
            let result = self.heed().and_then(|()| walk_steps(self, steps));
            let values = if result.is_ok() { self.key_values(repetition) } else { Vec::new() };
            let is_taken =
                repetition.keys.iter().zip(&values).any(|((_, seen), own)| seen.contains(own));
            if is_taken && key_tries > 0 {
                key_tries -= 1;
            } else if tries == 1
                || matches!(result, Err(Flaw::TooLarge(_)))
                || result.is_ok() && self.distance == distance && self.turn_passes(repetition)
            {
                repetition.keys.retain(|_| !(is_taken && is_free));
                for ((_, seen), own) in repetition.keys.iter_mut().zip(values) {
                    seen.insert(own);
                }
                break result;
            } else {
                tries -= 1;
            }
            self.maker.spent += 8 * (self.script.len() - actions) as u64;
            self.parts.clear();
            self.script.truncate(actions);
            (self.flaw, self.distance, self.bulk) = (flaw, distance, bulk);
            if let Some(before) = &before {
                self.engine().restore(before);
                self.domains.clear();
            }
        };
        self.old_parts = outer_old;
        let mut turn = std::mem::replace(&mut self.parts, outer_parts);
        turn.shrink_to_fit();
        for (var, taken) in &mut self.taken[repetition.outer_taken..] {
            let own = turn.iter().filter(|part| part.var() == Some(*var));
            taken.extend(own.filter_map(DraftPart::values).flat_map(|(values, ..)| values));
        }
        result.map(|()| repetition.turns.push(turn))
    }

    /// Hands this turn its share of the lists that a recipe has set, and says if there are any.
    fn give_turn(&mut self, lists: &[Gathered], turn: usize) -> bool {
        let mut is_given = false;
        for list in lists {
            let Some(items) = self.given.value(list.var).cloned() else { continue };
            let item = &items.as_list()[turn];
            let values = if list.has_records { item.as_list() } else { std::slice::from_ref(item) };
            for (&part, value) in list.parts.iter().zip(values) {
                self.given.insert(part, value.clone(), &self.maker.survey);
            }
            is_given = true;
        }
        is_given
    }

    /// The value of each key in the turn that has just been walked.
    fn key_values(&mut self, repetition: &Repetition) -> Vec<Vec<Value>> {
        let value =
            |(key, _): &(Vec<VarId>, _)| key.iter().map(|&var| self.value_of(var)).collect();
        repetition.keys.iter().map(value).collect()
    }

    /// Whether the turn that has just been walked passes the tests that are promised of each.
    fn turn_passes(&mut self, Repetition { lists, tests, .. }: &Repetition) -> bool {
        for list in lists.iter().filter(|_| !tests.is_empty()) {
            let item = match list.has_records {
                true => Value::list(list.parts.iter().map(|&part| self.value_of(part))),
                false => self.value_of(list.parts[0]),
            };
            self.engine().set(list.var, &Value::list([item]));
        }
        self.passes(tests)
    }

    /// A log with no count may end when the moves run out. One with a count notes what it lacks.
    pub(super) fn end_turns(
        &mut self,
        Repetition { wanted, length, turns, outer_taken, .. }: Repetition<'w>,
        done: usize,
        result: Result<(), Flaw>,
    ) -> Result<(), Flaw> {
        self.depth -= 1;
        self.taken.truncate(outer_taken);
        self.parts.push(DraftPart::Turns(Turns { length, turns }));
        match result {
            Err(Flaw::NoMove(_)) if length == Length::Free && done > 0 => return Ok(()),
            Err(Flaw::NoMove(_)) => self.shortfall = Some((length, wanted - done)),
            _ => {}
        }
        result
    }
}
