//! The computer player. It knows only the rules, and any hints that come with them.
//!
//! - [`lookahead`]: alpha-beta, if the rules have an `estimate`.
//! - [`tree`]: otherwise, Monte Carlo tree search, whose leaves a [`scout`] looks at.
//! - [`survey`]: what is plain in one position, by [`threats`] where a game has goals, and by
//!   [`material`] where it has captures.
//!
//! The weights in these were tuned by the benchmark's matches.

mod lookahead;
mod material;
mod scout;
mod survey;
mod threats;
mod tree;

use std::time::Duration;

use super::goals::Goals;
use super::{Progress, Start};
use crate::diagnostic::Diagnostic;
use crate::engines::backend::{Backend, EngineKind};
use crate::engines::compiling::Compiling;
use crate::runtime::game::{Game, Move, Snapshot};
use crate::runtime::many_games::Stream;
use crate::support::clock::Deadline;
use crate::support::crew::with_crew;
use crate::support::threads::Threads;
use material::Material;
use scout::Scout;
use survey::{survey, win_in_one};
use tree::{Edge, Tree};

/// The replies that it may try in making sure that its move does not lose at once.
const GLANCE: usize = 400_000;
/// Playouts may ignore guards that refuse fewer than one move in this many.
const SELDOM: usize = 20;
/// With the work before and after, this keeps a reply within a second.
const PATIENCE: Duration = Duration::from_millis(700);

/// How the computer is to think about one move.
#[derive(Clone, Copy)]
pub struct Effort {
    /// If there is no limit on these, it is `u64::MAX`, and the move depends on the machine.
    pub playouts: u64,
    pub deadline: Deadline,
    /// Whether any move that is nearly the best will do.
    pub varies: bool,
}

impl Effort {
    /// From now on. With neither limit, it takes as long as a person will wait.
    pub fn within(playouts: Option<u32>, time: Option<Duration>) -> Effort {
        let deadline = Deadline::after(time.or(playouts.is_none().then_some(PATIENCE)));
        Effort { playouts: playouts.map_or(u64::MAX, u64::from), deadline, varies: false }
    }

    /// For showing progress.
    fn total(self) -> u64 {
        if self.playouts == u64::MAX { 0 } else { self.playouts }
    }
}

/// What is found out about a game once, for all its moves and threads.
pub struct Knowledge {
    /// On the kernel engine, whichever one the game itself is played on.
    start: Start,
    goals: Option<Goals>,
    material: Option<Material>,
    guards_seldom_refuse: bool,
}

impl Knowledge {
    pub fn of(game: &Game) -> Result<Self, Diagnostic> {
        let given = game.backend();
        let plan = given
            .plan
            .clone()
            .or_else(|| Backend::new(given.program.clone(), EngineKind::Kernel).plan);
        let is_usual = matches!(given.compiling, Compiling::WhenHot);
        let compiling = if is_usual { Compiling::WhenHotAndShort } else { given.compiling };
        let mut own =
            Game::on_board(&Backend { plan, compiling, ..given.clone() }, Some(game.size()))?;
        own.copy_position(game);
        let start = Start::of(&own);
        // Alpha-beta uses none of the rest.
        if own.rules().estimate.is_some() {
            return Ok(Knowledge {
                start,
                goals: None,
                material: None,
                guards_seldom_refuse: false,
            });
        }
        let goals = Goals::learn(&own);
        let guards_seldom_refuse = guards_seldom_refuse(&mut own).unwrap_or(false);
        own.restore(&start.snapshot);
        let material = if goals.is_none() { Material::learn(&mut own) } else { None };
        Ok(Knowledge { start, goals, material, guards_seldom_refuse })
    }
}

/// Judges by the first moves of one random game.
fn guards_seldom_refuse(game: &mut Game) -> Result<bool, Diagnostic> {
    let (mut stream, mut moves, mut offered, mut legal) = (Stream::new(0, 0), Vec::new(), 0, 0);
    for _ in 0..game.size().cells().min(256) {
        game.moves(&mut moves)?;
        if moves.is_empty() || offered > GLANCE {
            break;
        }
        (offered, legal) = (offered + game.candidates()?.len(), legal + moves.len());
        game.play(moves[stream.below(moves.len() as u64) as usize])?;
    }
    Ok(offered.saturating_sub(legal) * SELDOM < offered)
}

pub struct Computer<'k> {
    knowledge: &'k Knowledge,
    scout: Scout<'k>,
    threads: Threads,
}

impl<'k> Computer<'k> {
    pub fn new(knowledge: &'k Knowledge, threads: Threads) -> Result<Self, Diagnostic> {
        Ok(Computer { knowledge, scout: Scout::new(knowledge)?, threads })
    }

    /// A move for a game that is not over.
    pub fn choose(
        &mut self,
        game: &Game,
        effort: Effort,
        stream: &mut Stream,
        progress: Progress,
    ) -> Result<Move, Diagnostic> {
        let (own, knowledge, mut moves) = (&mut self.scout.game, self.knowledge, Vec::new());
        own.copy_position(game);
        own.moves(&mut moves)?;
        let root = own.snapshot();
        if let [only] = moves[..] {
            return Ok(only);
        } else if own.rules().estimate.is_some() {
            stream.shuffle(&mut moves);
            let hire = || knowledge.start.game().ok();
            return with_crew(self.threads, (own, &hire), &lookahead::probe, |probes| {
                lookahead::choose((&root, moves), effort, probes, progress)
            });
        }

        let (node, _) = survey(knowledge, own, true, effort.deadline, stream)?;
        let has_choice = node.edges.len() > 1;
        let mut tree = Tree::new(node, &game.program().code.pieces);
        if has_choice {
            let (hire, has_lanes) = (|| Scout::new(knowledge).ok(), self.scout.has_lanes());
            // Where the move is to be repeatable, the threads must not change how work is divided.
            let hands = if effort.playouts == u64::MAX { self.threads.count() as u64 } else { 1 };
            with_crew(self.threads, (&mut self.scout, &hire), &Scout::run, |scouts| {
                tree.grow(effort, has_lanes.then_some(hands), scouts, stream, progress)
            })?;
        }
        let mut ranked = tree.ranked();
        if effort.varies {
            vary(&mut ranked, stream);
        }
        let moves = ranked.iter().map(|edge| edge.chosen).chain(moves).collect();
        self.first_safe(&root, moves, effort.deadline)
    }

    /// The first of the moves that does not lose at once, or else the first.
    fn first_safe(
        &mut self,
        root: &Snapshot,
        moves: Vec<Move>,
        deadline: Deadline,
    ) -> Result<Move, Diagnostic> {
        let (game, mut replies, mut tried) = (&mut self.scout.game, Vec::new(), 0);
        for &chosen in &moves {
            game.restore(root);
            game.play(chosen)?;
            game.moves(&mut replies)?;
            let here = game.snapshot();
            let loses = match &here.ending {
                Some(ending) => ending.winner.is_some_and(|winner| winner != root.mover),
                None => {
                    here.mover != root.mover
                        && win_in_one(game, &here, &replies, deadline, &mut |_| ())?.is_some()
                }
            };
            tried += replies.len();
            if !loses {
                return Ok(chosen);
            } else if tried > GLANCE || deadline.cuts_short(tried, game.size().cells()) {
                break;
            }
        }
        Ok(moves[0])
    }
}

/// Puts first one of the moves that had at least half the visits of the best.
fn vary(ranked: &mut [Edge], stream: &mut Stream) {
    let is_close = |edge: &&Edge| !edge.is_proved() && 2 * edge.visits() > ranked[0].visits();
    let close = ranked.iter().take_while(is_close).count();
    ranked.swap(0, stream.below(close as u64) as usize);
}
