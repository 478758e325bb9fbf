//! Perfect play for one or two players. A position's value is the first player's final lead.

mod cycles;
mod search;
mod shortest;
mod table;

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use super::{Progress, Start};
use crate::diagnostic::Diagnostic;
use crate::ir::{NOBODY, Outcome, PieceId};
use crate::runtime::game::{Ending, Game, Move};
use crate::support::clock::Deadline;
use crate::support::sort;
use search::Search;
use shortest::Way;
use table::Table;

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
    pub score: Option<i32>,
    /// Optimal moves, the quickest wins first; all of them if `is_complete`.
    pub best: Vec<Move>,
    pub is_complete: bool,
    /// A shortest way for the only player to win.
    pub line: Option<Vec<Move>>,
}

/// What has been proved about the starting position.
#[derive(Clone)]
struct Proof {
    least: i32,
    most: i32,
    best: Vec<Move>,
    is_complete: bool,
}

/// Why a search stopped early.
enum Halt {
    /// The time is up, or another thread has finished.
    Stopped,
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
    first: PieceId,
    /// The value of a win that has no score. It is above every lead.
    win: i32,
    deadline: Deadline,
    is_stopped: AtomicBool,
    progress: Progress<'t>,
}

/// Leads are smaller than this, so that two values fit in a word of the table.
const BEYOND_SCORES: i32 = 1 << 29;

/// The positions that are searched to tell which wins are quickest. A number, and not a time, keeps
/// the order the same on every run.
const RACE_EFFORT: u64 = 1 << 22;
/// That search is left a quarter of the time allowed, but no more than this.
const RACE_TIME: Duration = Duration::from_secs(2);

impl Task<'_> {
    fn value(&self, ending: &Ending) -> Result<i32, Diagnostic> {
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
        Ok(lead as i32)
    }

    /// Called every so many positions.
    fn pause(&self, positions: u64) -> Result<(), Halt> {
        (self.progress)(positions, 0);
        let is_late = self.deadline.has_passed();
        if is_late || self.is_stopped.load(Relaxed) { Err(Halt::Stopped) } else { Ok(()) }
    }

    fn nothing_proved(&self) -> Proof {
        Proof { least: -self.win, most: self.win, best: Vec::new(), is_complete: false }
    }

    /// Every thread searches the whole tree, and they share their findings through the table.
    /// Also says whether a thread met a cycle.
    fn search(&self) -> Result<(Proof, bool), Diagnostic> {
        let (table, threads) = (Table::new(), self.start.backend.threads.count());
        let found = self.start.backend.threads.share(threads as u64, |_| {
            let mut proof = self.nothing_proved();
            let halt = Search::new(self, &table, threads > 1)?.prove(&mut proof).err();
            self.is_stopped.store(true, Relaxed);
            match halt {
                Some(Halt::Problem(problem)) => Err(problem),
                halt => Ok((proof, matches!(halt, Some(Halt::Cycle)))),
            }
        })?;
        self.is_stopped.store(false, Relaxed);
        let has_cycle = found.iter().any(|(_, has_cycle)| *has_cycle);
        let proofs = found.into_iter().map(|(proof, _)| proof);
        let fullest =
            proofs.max_by_key(|one| (one.is_complete, one.least - one.most, one.best.len()));
        Ok((fullest.unwrap_or_else(|| self.nothing_proved()), has_cycle))
    }

    /// Puts the best moves in order: the quickest wins first, and otherwise as moves are listed.
    /// If the proof is incomplete, it gains the quick wins that it had not come to.
    fn rank(&self, proof: &mut Proof, game: &mut Game, is_won: bool) -> Result<(), Diagnostic> {
        let mut legal = Vec::new();
        game.moves(&mut legal)?;
        let outright = if game.mover() == self.first { self.win } else { -self.win };
        let value = match proof.least == proof.most {
            true => is_won.then_some(proof.least),
            false => (proof.least..=proof.most).contains(&outright).then_some(outright),
        };
        // Of moves that are all known to win, the last one left is the slowest.
        let (mut rivals, spare) =
            if proof.is_complete { (proof.best.clone(), 1) } else { (legal.clone(), 0) };
        let mut ranks = Vec::new();
        if let Some(value) = value.filter(|_| rivals.len() > spare) {
            let table = Table::new();
            let mut search = Search::new(self, &table, false)?;
            // Whatever cuts this short, the proof and the ranks so far still stand.
            let _ = crate::support::stack::roomy(|| {
                search.race((&mut rivals, spare), value, RACE_EFFORT, &mut ranks)
            });
            if !ranks.is_empty() {
                (proof.least, proof.most) = (value, value);
            }
        }
        let unranked = proof.best.iter().map(|&chosen| (chosen, u32::MAX));
        let ranks: BTreeMap<Move, u32> = sort::gathered(
            unranked.chain(ranks.into_iter().map(|(plies, chosen)| (chosen, plies))),
        );
        proof.best = ranks.keys().copied().collect();
        sort::by_key(&mut proof.best, |chosen| (ranks[chosen], game.listing_order(chosen)));
        proof.is_complete |= !legal.is_empty() && proof.best.len() == legal.len();
        Ok(())
    }
}

/// `progress` hears of positions searched, with no total.
pub fn solve(
    start: &Start,
    deadline: Deadline,
    progress: Progress,
) -> Result<Solution, Diagnostic> {
    let mut game = start.game()?;
    let pieces = &start.backend.program.code.pieces;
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
    let is_scored =
        game.rules().whens.iter().any(|when| matches!(when.outcome, Outcome::Most { .. }));
    let (first, win) = (pieces.players[0], if is_scored { BEYOND_SCORES } else { 1 });
    let early = Deadline::after(deadline.time_left().map(|left| left - RACE_TIME.min(left / 4)));
    let is_stopped = AtomicBool::new(false);
    let mut task = Task { start, first, win, deadline: early, is_stopped, progress };
    let (mut proof, has_cycle) = task.search()?;
    let (is_alone, mut line) = (pieces.players.len() == 1, None);
    if is_alone && !is_scored && proof.most > 0 {
        // Where moves can be undone, every one of them keeps the win, so only the shortest are of use.
        let goes_round = has_cycle || !proof.is_complete;
        match shortest::search(&task) {
            Ok(Way::Found { line, first_moves }) if goes_round => {
                let is_complete = first_moves.is_some();
                let mut best =
                    first_moves.unwrap_or_else(|| line.iter().copied().take(1).collect());
                sort::by_key(&mut best, |chosen| game.listing_order(chosen));
                return Ok(Solution {
                    verdict: Verdict::Wins(first),
                    score: None,
                    best,
                    is_complete,
                    line: Some(line),
                });
            }
            Ok(Way::Found { line: found, .. }) => line = Some(found),
            Ok(Way::None { can_draw: false }) => {
                let verdict = Verdict::Wins(NOBODY);
                return Ok(Solution {
                    verdict,
                    score: None,
                    best: Vec::new(),
                    is_complete: true,
                    line,
                });
            }
            Err(Halt::Problem(problem)) => return Err(problem),
            Err(Halt::Cycle) if has_cycle && proof.least <= 0 => {
                return Err(cycles::too_many_positions(start));
            }
            Ok(Way::None { .. }) | Err(_) => {}
        }
    }
    if has_cycle && !proof.is_complete {
        match cycles::prove(&task) {
            Ok(whole) => proof = whole,
            Err(Halt::Problem(problem)) => return Err(problem),
            Err(Halt::Cycle) if proof.least <= 0 && proof.most >= 0 => {
                return Err(cycles::too_many_positions(start));
            }
            Err(_) => {}
        }
    }

    let verdict = |&Proof { least, most, .. }: &Proof| match (least.signum(), most.signum()) {
        // The only player always has the most points.
        _ if is_alone && is_scored && least == most => Verdict::Wins(first),
        (1, _) => Verdict::Wins(first),
        (_, -1) if is_alone => Verdict::Wins(NOBODY),
        (_, -1) => Verdict::Wins(pieces.next_player(first)),
        (0, 0) => Verdict::Draw,
        _ => Verdict::Unknown,
    };
    let is_won = verdict(&proof) == Verdict::Wins(game.mover());
    task.deadline = deadline;
    task.rank(&mut proof, &mut game, is_won)?;

    let verdict = verdict(&proof);
    let Proof { least, most, best, is_complete } = proof;
    let lead = if game.mover() == first { least } else { -least };
    let score = (is_scored && least == most && lead.abs() < win).then_some(lead);
    Ok(Solution { verdict, score, best, is_complete, line })
}
