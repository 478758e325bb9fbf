//! Lists, checks and plays the moves of one position, on any engine. The rules of turn taking that
//! it applies are in [`turns`].

use crate::diagnostic::Span;
pub use crate::ir::turns::Refusal;
use crate::ir::turns::{self, Endings, Judge, Legality};
use crate::ir::{Choice, Engine, Entry, Fault, GameRules, PieceId, Program, Value, VarId};
use crate::support::limits::MOVE_CELLS;

/// A move rule and what it chooses: a cell by its place in reading order, and another value by its
/// place among those offered. Moves are listed in the derived order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Move {
    pub rule: u32,
    /// Zero beyond the rule's choices.
    pub cells: [u32; MOVE_CELLS],
}

impl Move {
    pub const PASS: Move = Move { rule: u32::MAX, cells: [0; MOVE_CELLS] };
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ending {
    /// `None` for a draw. It may be [`crate::ir::NOBODY`].
    pub winner: Option<PieceId>,
    /// In turn order, if the game ended by `most ... wins`; otherwise none.
    pub scores: Vec<i64>,
    /// The `when` rule that ended it.
    pub rule: Span,
}

/// What happens to a mover who has no legal move.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Stuck {
    Passes,
    Ends(Ending),
    /// No rule says, or every player would pass for ever.
    Unruled,
}

/// Applies a program's game rules to an engine whose mover has been set.
pub struct Referee<'r> {
    pub program: &'r Program,
    pub rules: &'r GameRules,
    pub engine: &'r mut dyn Engine,
}

impl<'r> Referee<'r> {
    pub fn set_mover(&mut self, mover: PieceId) {
        self.engine.set_int(VarId::MOVER, mover as i64);
    }

    /// Appends the moves of the mover, or of chance if that is due. `scratch` is working space.
    #[inline]
    pub fn moves(&mut self, moves: &mut Vec<Move>, scratch: &mut Vec<u32>) -> Result<(), Fault> {
        scratch.clear();
        for (index, rule) in self.rules.moves_of(self.is_chance()) {
            let start = Move { rule: index as u32, cells: [0; MOVE_CELLS] };
            if !rule.choices.is_empty() {
                self.complete(start, 0, moves, scratch)?;
            } else if self.engine.test(rule.guard)? {
                moves.push(start);
            }
        }
        Ok(())
    }

    /// Appends every move that begins with the first `chosen` cells of `partial`.
    fn complete(
        &mut self,
        mut partial: Move,
        chosen: usize,
        moves: &mut Vec<Move>,
        cells: &mut Vec<u32>,
    ) -> Result<(), Fault> {
        let (choices, start) = (&self.rules.moves[partial.rule as usize].choices, cells.len());
        if !choices[chosen].is_cell {
            return self.complete_with_values(partial, chosen, moves, cells);
        }
        self.engine.cells(choices[chosen].legal, cells)?;
        if moves.len() + cells.len() > crate::support::limits::ITEMS {
            return Err(
                crate::ir::FaultKind::TooManyItems.at(self.rules.moves[partial.rule as usize].span)
            );
        }
        if chosen + 1 == choices.len() {
            // Copying a move just after one of its cells was stored would stall the processor.
            let first = moves.len();
            moves.resize(first + cells.len() - start, partial);
            for (listed, &cell) in moves[first..].iter_mut().zip(&cells[start..]) {
                listed.cells[chosen] = cell;
            }
        } else {
            for index in start..cells.len() {
                partial.cells[chosen] = cells[index];
                self.engine.set_cell(choices[chosen].var, cells[index] as usize);
                self.complete(partial, chosen + 1, moves, cells)?;
            }
        }
        cells.truncate(start);
        Ok(())
    }

    fn complete_with_values(
        &mut self,
        mut partial: Move,
        chosen: usize,
        moves: &mut Vec<Move>,
        cells: &mut Vec<u32>,
    ) -> Result<(), Fault> {
        let rule = &self.rules.moves[partial.rule as usize];
        let choice = &rule.choices[chosen];
        for (place, value) in (0..).zip(self.engine.eval(choice.domain)?.as_list()) {
            partial.cells[chosen] = place;
            self.engine.set(choice.var, value);
            if chosen + 1 < rule.choices.len() {
                self.complete(partial, chosen + 1, moves, cells)?;
            } else if moves.len() == crate::support::limits::ITEMS {
                return Err(crate::ir::FaultKind::TooManyItems.at(rule.span));
            } else if self.engine.test(rule.guard)? {
                moves.push(partial);
            }
        }
        Ok(())
    }

    pub fn can_move(&mut self) -> Result<bool, Fault> {
        let mut moves = Vec::new();
        self.moves(&mut moves, &mut Vec::new())?;
        Ok(!moves.is_empty())
    }

    /// Why the mover may not make this move, if they may not.
    pub fn refusal(&mut self, wanted: Move) -> Result<Option<Refusal>, Fault> {
        let (rule, code) = (&self.rules.moves[wanted.rule as usize], &self.program.code);
        Ok(match turns::legality(self, code, rule, wanted.cells)? {
            Legality::Refused(refusal) => Some(refusal),
            Legality::LegalIf(_) => None,
        })
    }

    /// Gives the names of a move's choices their values.
    #[inline]
    pub(super) fn bind(&mut self, chosen: Move) -> Result<(), Fault> {
        let choices = &self.rules.moves[chosen.rule as usize].choices;
        for (choice, place) in choices.iter().zip(chosen.cells) {
            match choice.is_cell {
                true => self.engine.set_cell(choice.var, place as usize),
                false => drop(self.choose(choice, place)?),
            }
        }
        Ok(())
    }

    /// Binds each of the listed moves in turn, and does `work` on it. What a choice offers is worked
    /// out once for all the neighbours that share it.
    pub(super) fn each_bound<T>(
        &mut self,
        moves: &[Move],
        mut work: impl FnMut(&mut Self, Move) -> Result<T, Fault>,
    ) -> Result<Vec<T>, Fault> {
        let (mut offered, mut last) = (<[Option<Value>; MOVE_CELLS]>::default(), Move::PASS);
        let each = |&chosen: &Move| {
            let mut is_shared = last.rule == chosen.rule;
            for (at, choice) in self.rules.moves[chosen.rule as usize].choices.iter().enumerate() {
                let place = chosen.cells[at] as usize;
                if choice.is_cell {
                    self.engine.set_cell(choice.var, place);
                } else {
                    if !is_shared {
                        offered[at] = Some(self.engine.eval(choice.domain)?);
                    }
                    let value = offered[at].as_ref().and_then(|all| all.as_list().get(place));
                    value.inspect(|value| self.engine.set(choice.var, value));
                }
                is_shared &= last.cells[at] == chosen.cells[at];
            }
            last = chosen;
            work(self, chosen)
        };
        moves.iter().map(each).collect()
    }

    /// Makes a move, legal or not, and passes the turn. Gives the next mover, and the ending if a
    /// `when moved` rule applies.
    #[inline(always)]
    pub fn play(
        &mut self,
        mover: PieceId,
        chosen: Move,
    ) -> Result<(PieceId, Option<Ending>), Fault> {
        let (mut again, mut ending, mut is_chance) = (false, None, false);
        if let Some(rule) = self.rules.moves.get(chosen.rule as usize) {
            self.bind(chosen)?;
            let made = self.engine.run(rule.body);
            (again, is_chance) = (self.engine.take_again(), rule.weight.is_some());
            made?;
        }
        if let Some(history) = &self.rules.history {
            self.engine.run(history.record)?;
        }
        if chosen != Move::PASS {
            ending = self.ending_after_move(Some(chosen.rule as usize))?;
        }
        let next = turns::next_mover(self, mover as i64, again || is_chance) as PieceId;
        self.set_mover(next);
        self.call_chance(ending.is_none() && (again || !is_chance))?;
        Ok((next, ending))
    }

    /// Has `seen` know only the present position, as if the player before `mover` had left it.
    pub fn start_history(&mut self, mover: PieceId) -> Result<(), Fault> {
        let Some(history) = &self.rules.history else { return Ok(()) };
        let pieces = &self.program.code.pieces;
        history.lists.iter().for_each(|&list| self.engine.set(list, &Value::list([])));
        let last = pieces.players.iter().find(|&&player| pieces.next_player(player) == mover);
        self.set_mover(last.copied().unwrap_or(mover));
        let recorded = self.engine.run(history.record);
        self.set_mover(mover);
        recorded
    }

    /// What the `when moved` rules say of a move that the mover has just made, by the rule `played`
    /// if that is known.
    #[inline]
    pub fn ending_after_move(&mut self, played: Option<usize>) -> Result<Option<Ending>, Fault> {
        Ok(match self.endings().after_move(self, played)? {
            Stuck::Ends(ending) => Some(ending),
            Stuck::Passes | Stuck::Unruled => None,
        })
    }

    /// What follows from `mover` having no move.
    pub fn stuck(&mut self, mover: PieceId) -> Result<Stuck, Fault> {
        self.endings().when_stuck(self, |referee| referee.others_are_stuck(mover))
    }

    fn endings(&self) -> Endings<'r> {
        Endings { rules: self.rules, players: &self.program.code.pieces.players }
    }

    fn others_are_stuck(&mut self, mover: PieceId) -> Result<bool, Fault> {
        let mut can_move = Ok(false);
        for &other in self.program.code.pieces.players.iter().filter(|&&other| other != mover) {
            if can_move == Ok(false) {
                self.set_mover(other);
                can_move = self.can_move();
            }
        }
        self.set_mover(mover);
        Ok(!can_move?)
    }
}

impl Judge for Referee<'_> {
    type Truth = bool;
    type Number = i64;
    type Cell = u32;
    /// After a move, `Passes` stands for a game that goes on.
    type Verdict = Stuck;
    type Error = Fault;

    #[inline]
    fn evaluate_truth(&mut self, entry: Entry) -> Result<bool, Fault> {
        match self.program.code.entry(entry).as_const() {
            Some(&Value::Bool(holds)) => Ok(holds),
            _ => self.engine.test(entry),
        }
    }

    fn evaluate_number(&mut self, entry: Entry) -> Result<i64, Fault> {
        self.engine.int(entry)
    }

    fn choose(&mut self, choice: &Choice, place: u32) -> Result<bool, Fault> {
        if choice.is_cell {
            let is_offered = self.engine.region_has(choice.domain, place as usize)?;
            self.engine.set_cell(choice.var, place as usize);
            return Ok(is_offered);
        }
        let offered = self.engine.eval(choice.domain)?;
        let value = offered.as_list().get(place as usize);
        Ok(value.map(|value| self.engine.set(choice.var, value)).is_some())
    }

    fn bind_player(&mut self, var: VarId, player: PieceId) {
        self.engine.set_int(var, player as i64);
    }

    fn constant(&mut self, holds: bool) -> bool {
        holds
    }

    fn not(&mut self, truth: bool) -> bool {
        !truth
    }

    fn and(&mut self, a: bool, b: bool) -> bool {
        a && b
    }

    fn is_piece(&mut self, number: i64, piece: PieceId) -> bool {
        number as PieceId == piece
    }

    fn is_less(&mut self, a: i64, b: i64) -> bool {
        a < b
    }

    fn player_after(&mut self, player: i64) -> i64 {
        self.program.code.pieces.next_player(player as PieceId) as i64
    }

    fn decided(&self, truth: bool) -> Option<bool> {
        Some(truth)
    }

    fn select_number(&mut self, condition: bool, then: i64, otherwise: i64) -> i64 {
        if condition { then } else { otherwise }
    }

    fn select_verdict(&mut self, condition: bool, then: Stuck, otherwise: Stuck) -> Stuck {
        if condition { then } else { otherwise }
    }

    fn goes_on(&mut self) -> Stuck {
        Stuck::Passes
    }

    fn unruled(&mut self) -> Stuck {
        Stuck::Unruled
    }

    fn ended(&mut self, winner: Option<PieceId>, scores: &[i64], rule: Span) -> Stuck {
        Stuck::Ends(Ending { winner, scores: scores.to_vec(), rule })
    }
}
