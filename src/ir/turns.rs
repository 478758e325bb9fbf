//! The rules of turn taking: whether a move is legal, which `when` rule applies, who wins and who
//! moves next.
//!
//! They are written once, over [`Judge`]. The referee judges one position, and so evaluates only
//! what decides the answer. Lanes judge many at once, so they evaluate every case and select.

use super::{
    Choice, Code, Entry, GameRules, Moment, MoveRule, NOBODY, Outcome, PieceId, VarId, When,
};
use crate::diagnostic::Span;

/// Evaluates the expressions of a game's rules, and combines their results.
pub trait Judge {
    type Truth: Copy;
    /// A number or a piece.
    type Number: Copy;
    type Cell;
    /// Whether the game goes on, and if not, how it ends.
    type Verdict;
    type Error;

    fn evaluate_truth(&mut self, entry: Entry) -> Result<Self::Truth, Self::Error>;
    fn evaluate_number(&mut self, entry: Entry) -> Result<Self::Number, Self::Error>;
    /// Gives the name of a choice its value, and says whether that is among those offered.
    fn choose(&mut self, choice: &Choice, cell: Self::Cell) -> Result<Self::Truth, Self::Error>;
    fn bind_player(&mut self, var: VarId, player: PieceId);

    fn constant(&mut self, holds: bool) -> Self::Truth;
    fn not(&mut self, truth: Self::Truth) -> Self::Truth;
    fn and(&mut self, a: Self::Truth, b: Self::Truth) -> Self::Truth;
    fn is_piece(&mut self, number: Self::Number, piece: PieceId) -> Self::Truth;
    fn is_less(&mut self, a: Self::Number, b: Self::Number) -> Self::Truth;
    fn player_after(&mut self, player: Self::Number) -> Self::Number;

    /// The value of `truth`, or `None` if both cases have to be evaluated.
    fn decided(&self, truth: Self::Truth) -> Option<bool>;
    fn select_number(
        &mut self,
        condition: Self::Truth,
        then: Self::Number,
        otherwise: Self::Number,
    ) -> Self::Number;
    fn select_verdict(
        &mut self,
        condition: Self::Truth,
        then: Self::Verdict,
        otherwise: Self::Verdict,
    ) -> Self::Verdict;

    /// The game goes on. For a mover who is stuck, that means a pass.
    fn goes_on(&mut self) -> Self::Verdict;
    /// No rule says what happens, or every player would pass for ever.
    fn unruled(&mut self) -> Self::Verdict;
    /// `rule` ends the game. A draw has no winner, and only `most ... wins` has scores.
    fn ended(
        &mut self,
        winner: Option<PieceId>,
        scores: &[Self::Number],
        rule: Span,
    ) -> Self::Verdict;
}

type Judged<J> = Result<<J as Judge>::Verdict, <J as Judge>::Error>;

/// The part of a move rule that forbids a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refusal {
    /// The cell of this choice is not in its region.
    Outside(usize, Span),
    Guard(Span),
}

pub enum Legality<Truth> {
    Refused(Refusal),
    /// No check is known to fail, and this is true where they all pass.
    LegalIf(Truth),
}

/// A move is legal if each of its cells in turn lies in its region, and then its guard holds.
#[inline]
pub fn legality<J: Judge>(
    judge: &mut J,
    code: &Code,
    rule: &MoveRule,
    cells: impl IntoIterator<Item = J::Cell>,
) -> Result<Legality<J::Truth>, J::Error> {
    let mut all_inside = judge.constant(true);
    for (index, (choice, cell)) in rule.choices.iter().zip(cells).enumerate() {
        let is_inside = judge.choose(choice, cell)?;
        if judge.decided(is_inside) == Some(false) {
            return Ok(Legality::Refused(Refusal::Outside(index, code.entry(choice.domain).span)));
        }
        all_inside = judge.and(all_inside, is_inside);
    }
    let guard = judge.evaluate_truth(rule.guard)?;
    Ok(match judge.decided(guard) {
        Some(false) => Legality::Refused(Refusal::Guard(code.entry(rule.guard).span)),
        _ => Legality::LegalIf(judge.and(guard, all_inside)),
    })
}

/// The turn goes to the next player, unless the move said `again`.
#[inline]
pub fn next_mover<J: Judge>(judge: &mut J, mover: J::Number, again: J::Truth) -> J::Number {
    let following = judge.player_after(mover);
    judge.select_number(again, mover, following)
}

/// The `when` rules of a game, with its players in turn order.
#[derive(Clone, Copy)]
pub struct Endings<'r> {
    pub rules: &'r GameRules,
    pub players: &'r [PieceId],
}

impl Endings<'_> {
    /// What the `when moved` rules say of a move that the mover has just made, by the rule `played`
    /// if that is known.
    #[inline]
    pub fn after_move<J: Judge>(self, judge: &mut J, played: Option<usize>) -> Judged<J> {
        let goes_on = |judge: &mut J| Ok(judge.goes_on());
        let follows = |when: &&When| when.after.is_none() || when.after == played;
        self.first_rule(judge, self.rules.at(Moment::Moved).filter(follows), goes_on, goes_on)
    }

    /// What follows from the mover having no move. If nobody else has one either, the
    /// `when all stuck` rules come before the `when stuck` rules. Finding that out is costly, so
    /// `others_are_stuck` is called only if the answer matters.
    pub fn when_stuck<J: Judge>(
        self,
        judge: &mut J,
        others_are_stuck: impl Fn(&mut J) -> Result<J::Truth, J::Error>,
    ) -> Judged<J> {
        if self.rules.at(Moment::AllStuck).next().is_none() {
            return self.apply_stuck_rules(judge, others_are_stuck);
        }
        let knowing = |all_stuck: bool| {
            move |judge: &mut J| {
                self.apply_stuck_rules(judge, |judge| Ok(judge.constant(all_stuck)))
            }
        };
        let all_stuck = others_are_stuck(judge)?;
        let unruled = |judge: &mut J| Ok(judge.unruled());
        branch(
            judge,
            all_stuck,
            |judge| self.first_rule(judge, self.rules.at(Moment::AllStuck), unruled, knowing(true)),
            knowing(false),
        )
    }

    fn apply_stuck_rules<J: Judge>(
        self,
        judge: &mut J,
        others_are_stuck: impl Fn(&mut J) -> Result<J::Truth, J::Error>,
    ) -> Judged<J> {
        let pass = |judge: &mut J| {
            // With several rules, another one may end the game when a later player is stuck. With
            // chance, the next throw may free somebody.
            if self.rules.at(Moment::Stuck).count() > 1 || self.rules.chance_is_due.is_some() {
                return Ok(judge.goes_on());
            }
            let is_endless = others_are_stuck(judge)?;
            let (unruled, passes) = (judge.unruled(), judge.goes_on());
            Ok(judge.select_verdict(is_endless, unruled, passes))
        };
        self.first_rule(judge, self.rules.at(Moment::Stuck), pass, |judge| Ok(judge.unruled()))
    }

    /// Applies the first of `whens` whose condition holds, or else `otherwise`.
    #[inline]
    fn first_rule<'w, J: Judge>(
        self,
        judge: &mut J,
        whens: impl Iterator<Item = &'w When>,
        pass: impl Fn(&mut J) -> Judged<J>,
        otherwise: impl FnOnce(&mut J) -> Judged<J>,
    ) -> Judged<J> {
        first_that_holds(
            judge,
            whens,
            |judge, when| judge.evaluate_truth(when.condition),
            |judge, when| self.outcome(judge, when, &pass),
            otherwise,
        )
    }

    /// A player wins only alone. If an outcome leaves several players or none, it is a draw.
    fn outcome<J: Judge>(
        self,
        judge: &mut J,
        when: &When,
        pass: impl Fn(&mut J) -> Judged<J>,
    ) -> Judged<J> {
        match when.outcome {
            Outcome::Pass => pass(judge),
            Outcome::Draw => Ok(judge.ended(None, &[], when.span)),
            Outcome::Wins(winner) => {
                let winner = judge.evaluate_number(winner)?;
                self.winner(judge, when, &[], |judge, own| {
                    judge.is_piece(winner, self.players[own])
                })
            }
            Outcome::Loses(_) if self.players.len() == 1 => {
                Ok(judge.ended(Some(NOBODY), &[], when.span))
            }
            Outcome::Loses(loser) => {
                let loser = judge.evaluate_number(loser)?;
                let loses = |judge: &mut J, seat: usize| judge.is_piece(loser, self.players[seat]);
                self.winner(judge, when, &[], |judge, own| {
                    let has_lost = loses(judge, own);
                    let (is_left, is_alone) =
                        (judge.not(has_lost), self.all_but(judge, own, loses));
                    judge.and(is_left, is_alone)
                })
            }
            Outcome::Most { player: var, score } => {
                let score_of = |&player| {
                    judge.bind_player(var, player);
                    judge.evaluate_number(score)
                };
                let scores = self.players.iter().map(score_of).collect::<Result<Vec<_>, _>>()?;
                self.winner(judge, when, &scores, |judge, own| {
                    self.all_but(judge, own, |judge, other| {
                        judge.is_less(scores[other], scores[own])
                    })
                })
            }
        }
    }

    /// Ends the game for the one player, by place in turn order, who `wins`, or else as a draw.
    fn winner<J: Judge>(
        self,
        judge: &mut J,
        when: &When,
        scores: &[J::Number],
        wins: impl Fn(&mut J, usize) -> J::Truth,
    ) -> Judged<J> {
        first_that_holds(
            judge,
            0..self.players.len(),
            |judge, own| Ok(wins(judge, own)),
            |judge, own| Ok(judge.ended(Some(self.players[own]), scores, when.span)),
            |judge| Ok(judge.ended(None, scores, when.span)),
        )
    }

    /// Whether `test` holds for every place in turn order except `own`.
    fn all_but<J: Judge>(
        self,
        judge: &mut J,
        own: usize,
        test: impl Fn(&mut J, usize) -> J::Truth,
    ) -> J::Truth {
        let others = (0..self.players.len()).filter(|&other| other != own);
        others.fold(judge.constant(true), |all, other| {
            let holds = test(judge, other);
            judge.and(all, holds)
        })
    }
}

fn branch<J: Judge>(
    judge: &mut J,
    condition: J::Truth,
    then: impl Fn(&mut J) -> Judged<J>,
    otherwise: impl FnOnce(&mut J) -> Judged<J>,
) -> Judged<J> {
    let cases = std::iter::once(());
    first_that_holds(judge, cases, |_, ()| Ok(condition), |judge, ()| then(judge), otherwise)
}

/// The verdict of the first case that passes `test`. Nothing is evaluated for a case that is known
/// to fail, or after one that is known to pass.
#[inline]
fn first_that_holds<J: Judge, Case: Copy>(
    judge: &mut J,
    mut cases: impl Iterator<Item = Case>,
    test: impl Fn(&mut J, Case) -> Result<J::Truth, J::Error>,
    verdict: impl Fn(&mut J, Case) -> Judged<J>,
    otherwise: impl FnOnce(&mut J) -> Judged<J>,
) -> Judged<J> {
    let mut undecided = Vec::new();
    let last = loop {
        let Some(case) = cases.next() else { break otherwise(judge)? };
        let holds = test(judge, case)?;
        match judge.decided(holds) {
            Some(true) => break verdict(judge, case)?,
            Some(false) => {}
            None => undecided.push((holds, verdict(judge, case)?)),
        }
    };
    Ok(undecided
        .into_iter()
        .rfold(last, |later, (holds, own)| judge.select_verdict(holds, own, later)))
}
