//! Perfect play for one or two players.
//!
//! - [`questions`]: what is asked of the [`search`], whose [`value`]s are kept in the [`table`].
//! - [`symmetry`] and [`fairness`]: mirror images that need be searched only once.
//! - [`cycles`]: games in which positions can come back.
//! - [`shortest`]: the shortest solution for one player.
//! - [`solved`]: what is reported.

mod cycles;
mod fairness;
mod questions;
mod search;
mod shortest;
mod solved;
mod symmetry;
mod table;
mod value;

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::goals::Goals;
use super::{Progress, Start};
use crate::diagnostic::Diagnostic;
use crate::ir::{NOBODY, Outcome, PieceId};
use crate::runtime::game::{Ending, Game, Move};
use crate::support::clock::Deadline;
use crate::support::sort;
use search::Search;
use shortest::Way;
pub use solved::Solved;
use symmetry::Symmetry;
use table::Table;
use value::{BEYOND_SCORES, POINT, Value, lead};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// It is [`NOBODY`] if the only player cannot win.
    Wins(PieceId),
    Draw,
    /// The time ran out first.
    Unknown,
}

pub struct Solution {
    pub verdict: Verdict,
    /// The final lead of the side to move, if the game is scored and it is known.
    pub score: Option<i64>,
    /// Optimal moves, the quickest wins first; all of them if `is_complete`.
    pub best: Vec<Move>,
    pub is_complete: bool,
    /// The quickest win against the longest defence, if that is known.
    pub line: Option<Vec<Move>>,
}

/// What has been proved about the starting position.
struct Proof {
    least: Value,
    most: Value,
    /// Each with the moves that it takes to win, if that is known.
    best: Vec<(Move, Option<i64>)>,
    is_complete: bool,
    line: Option<Vec<Move>>,
}

impl Proof {
    fn has_lead(&self) -> bool {
        lead(self.least) == lead(self.most)
    }
}

/// Why a search stopped early.
enum Halt {
    /// The time is up, or another thread has finished.
    Stopped,
    /// It has searched as many positions as it was allowed.
    Tired,
    /// A position came back, or a line of play seems to have no end.
    Cycle,
    Problem(Diagnostic),
}

impl From<Diagnostic> for Halt {
    fn from(problem: Diagnostic) -> Self {
        Halt::Problem(problem)
    }
}

/// What the threads have in common.
struct Task<'t> {
    start: &'t Start,
    goals: Option<&'t Goals>,
    symmetry: Symmetry,
    first: PieceId,
    /// The value of a win that has no score. It is above every lead.
    win: Value,
    seeks_quick_wins: bool,
    deadline: Deadline,
    is_stopped: AtomicBool,
    progress: Progress<'t>,
}

impl Task<'_> {
    #[inline]
    fn value(&self, ending: &Ending) -> Result<Value, Diagnostic> {
        let lead = match (&ending.scores[..], ending.winner) {
            ([], None) => return Ok(0),
            ([], Some(winner)) => {
                return Ok(if winner == self.first { self.win } else { -self.win });
            }
            ([first, others @ ..], _) => first.saturating_sub(others.first().copied().unwrap_or(0)),
        };
        if lead.unsigned_abs() >= BEYOND_SCORES as u64 {
            let message = format!("I cannot solve a game with a lead of {BEYOND_SCORES} or more");
            let problem = Diagnostic::error("limit", message).at(ending.rule, "this gives one");
            return Err(problem.help("use smaller scores"));
        }
        Ok(lead * POINT)
    }

    /// Called every so many positions.
    fn pause(&self, positions: u64) -> Result<(), Halt> {
        (self.progress)(positions, 0);
        let is_late = self.deadline.has_passed();
        if is_late || self.is_stopped.load(Relaxed) { Err(Halt::Stopped) } else { Ok(()) }
    }

    fn nothing_proved(&self) -> Proof {
        Proof { least: -self.win, most: self.win, best: Vec::new(), is_complete: false, line: None }
    }

    /// Every thread searches the whole tree, and they share their findings through the table.
    /// Also says whether a thread met a cycle.
    fn search(&self, table: &Table) -> Result<(Proof, bool), Diagnostic> {
        let threads = self.start.backend.threads.count();
        let found = self.start.backend.threads.share(threads as u64, |_| {
            let mut proof = self.nothing_proved();
            let halt = Search::new(self, table, threads > 1)?.prove(&mut proof).err();
            self.is_stopped.store(true, Relaxed);
            match halt {
                Some(Halt::Problem(problem)) => Err(problem),
                halt => Ok((proof, halt)),
            }
        })?;
        self.is_stopped.store(false, Relaxed);
        let has_cycle = found.iter().any(|(_, halt)| matches!(halt, Some(Halt::Cycle)));
        let fullness = |(one, halt): &(Proof, Option<Halt>)| {
            (
                one.is_complete,
                one.least - one.most,
                one.line.is_some(),
                one.best.len(),
                halt.is_none(),
            )
        };
        let fullest = found.into_iter().max_by_key(fullness).map(|(proof, _)| proof);
        Ok((fullest.unwrap_or_else(|| self.nothing_proved()), has_cycle))
    }

    /// Gives the proof of a game for one a shortest solution. Says whether that settles all.
    fn shorten(&self, proof: &mut Proof, has_cycle: bool) -> Result<bool, Diagnostic> {
        // Where moves can be undone, every one of them keeps the win, so only the shortest are of use.
        let goes_round = has_cycle || !proof.is_complete;
        match shortest::search(self) {
            Ok(Way::Found { line, first_moves }) if goes_round => {
                let is_complete = first_moves.is_some();
                let best = first_moves.unwrap_or_else(|| line.iter().copied().take(1).collect());
                let best = best.into_iter().map(|chosen| (chosen, None)).collect();
                *proof =
                    Proof { least: self.win, most: self.win, best, is_complete, line: Some(line) };
                return Ok(true);
            }
            Ok(Way::Found { line, .. }) => proof.line = Some(line),
            Ok(Way::None { can_draw: false }) => {
                *proof = Proof { most: -self.win, is_complete: true, ..self.nothing_proved() };
                return Ok(true);
            }
            Err(Halt::Problem(problem)) => return Err(problem),
            Err(Halt::Cycle) if has_cycle && proof.least <= 0 => {
                return Err(cycles::too_many_positions(self.start));
            }
            Ok(Way::None { .. }) | Err(_) => {}
        }
        Ok(false)
    }
}

fn check_solvable(game: &Game) -> Result<(), Diagnostic> {
    let pieces = &game.program().code.pieces;
    if let Some(&third) = pieces.players.get(2) {
        return Err(Diagnostic::error(
            "not-a-game",
            "I can solve games of one or two players only",
        )
        .at(pieces.all[third].span, "this is a third player")
        .help("with three, best play depends on alliances; try `gridrule simulate --agent mcts`"));
    }
    if let Some((_, rule)) = game.rules().moves_of(true).next() {
        return Err(Diagnostic::error("not-a-game", "I cannot solve a game of chance")
            .at(rule.span, "the result depends on this")
            .help("`gridrule simulate --agent mcts` estimates the odds"));
    }
    Ok(())
}

/// The table takes so many `megabytes`. `progress` hears of positions searched, with no total.
pub fn solve(
    start: &Start,
    deadline: Deadline,
    megabytes: u64,
    progress: Progress,
) -> Result<Solution, Diagnostic> {
    let game = start.game()?;
    check_solvable(&game)?;
    let (pieces, rules) = (&start.backend.program.code.pieces, game.rules());
    let is_scored = rules.whens.iter().any(|when| matches!(when.outcome, Outcome::Most { .. }));
    let (first, is_alone, goals) =
        (pieces.players[0], pieces.players.len() == 1, Goals::learn(&game));
    let task = Task {
        start,
        // Captures would leave the count of each goal wrong.
        goals: goals.as_ref().filter(|goals| goals.are_lasting),
        symmetry: Symmetry::of(&game),
        first,
        win: POINT * if is_scored { BEYOND_SCORES } else { 1 },
        seeks_quick_wins: !is_alone && rules.is_decided_at(|_| true),
        deadline,
        is_stopped: AtomicBool::new(false),
        progress,
    };
    let table = Table::new(megabytes).ok_or_else(|| {
        Diagnostic::error(
            "limit",
            format!("I cannot get {megabytes} MB for the table of positions"),
        )
        .help("give a smaller `--memory`")
    })?;
    let (mut proof, has_cycle) = task.search(&table)?;
    drop(table);
    let is_settled =
        is_alone && !is_scored && proof.most > 0 && task.shorten(&mut proof, has_cycle)?;
    if has_cycle && !proof.is_complete && !is_settled {
        match cycles::prove(&task) {
            Ok(whole) => proof = whole,
            Err(Halt::Problem(problem)) => return Err(problem),
            Err(Halt::Cycle) if proof.least <= 0 && proof.most >= 0 => {
                return Err(cycles::too_many_positions(start));
            }
            Err(_) => {}
        }
    }

    let (least, most) = (lead(proof.least), lead(proof.most));
    let verdict = match (least.signum(), most.signum()) {
        // The only player always has the most points.
        _ if is_alone && is_scored && least == most => Verdict::Wins(first),
        (1, _) => Verdict::Wins(first),
        (_, -1) if is_alone => Verdict::Wins(NOBODY),
        (_, -1) => Verdict::Wins(pieces.next_player(first)),
        (0, 0) => Verdict::Draw,
        _ => Verdict::Unknown,
    };
    let is_won = verdict == Verdict::Wins(game.mover());
    let haste = |moves: Option<i64>| moves.filter(|_| is_won).unwrap_or(i64::MAX);
    sort::by_key(&mut proof.best, |(chosen, moves)| (haste(*moves), game.listing_order(chosen)));
    let own_lead = if game.mover() == first { least } else { -least };
    Ok(Solution {
        verdict,
        score: (is_scored && least == most && least.abs() < BEYOND_SCORES).then_some(own_lead),
        best: proof.best.into_iter().map(|(chosen, _)| chosen).collect(),
        is_complete: proof.is_complete,
        line: proof.line.filter(|_| !is_alone || least > 0),
    })
}
