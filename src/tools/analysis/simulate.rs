//! Many games between agents. Each game's moves follow from the seed and its number alone.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;

use super::{Agent, Computer, Effort, Knowledge, Progress, Start, never_ends};
use crate::diagnostic::Diagnostic;
use crate::engines::lanes::LANES;
use crate::runtime::game::Game;
use crate::runtime::many_games::{Playouts, Stream, Tally, lanes_for};
use crate::support::clock::{Deadline, is_hurried};
use crate::support::threads::Threads;

/// For this many moves of each player, the computer takes any move that is nearly the best.
const VARIED_TURNS: usize = 3;

#[derive(Clone)]
pub struct Simulation {
    pub games: u64,
    /// The number of the first game.
    pub first_game: u64,
    /// Whether the tally lists each game too.
    pub lists_games: bool,
    pub seed: u64,
    /// In turn order; they repeat if there are more players.
    pub agents: Vec<Agent>,
    /// For each move of the computer player.
    pub playouts: u32,
    /// A longer game is stopped, and counts as unfinished.
    pub most_plies: usize,
}

impl Simulation {
    pub fn is_random(&self) -> bool {
        self.agents.iter().all(|&agent| agent == Agent::Random)
    }

    /// How many games are played to see whether any ends.
    pub fn trial(&self) -> u64 {
        if self.is_random() { 64 } else { 4 }
    }

    /// It is an error if none of the first few games ends, as the rest would take very long. If it is
    /// [hurried](is_hurried), the tally has only the games that were finished.
    pub fn run(&self, start: &Start, progress: Progress) -> Result<Tally, Diagnostic> {
        let trial = self.games.min(self.trial());
        let few = if self.is_random() { 8 } else { 1 };
        let knowledge = (!self.is_random()).then(|| Knowledge::of(&start.game()?)).transpose()?;
        let players = (start, knowledge.as_ref());
        let mut tally = self.play(players, 0..trial, few, progress)?;
        if tally.unfinished == trial && self.first_game == 0 {
            let message = format!(
                "these games seem never to end: none of the first {trial} did within {} moves",
                self.most_plies
            );
            let help = "add a rule that must end the game, such as a limit on moves kept in a `var`; \
                        if games are just long, raise `--max-plies`";
            return Err(never_ends(&start.backend, message, help));
        }
        // Many jobs for each thread let progress show, but lanes pay only when they are full.
        let each = self.games / (32 * start.backend.threads.count() as u64);
        let each = match self.is_random() {
            true if lanes_for(&start.backend, start.game()?.size()).is_some() => {
                each.clamp(LANES as u64, 1 << 14)
            }
            true => each.clamp(few, 256),
            false => few,
        };
        tally.merge(&self.play(players, trial..self.games, each, progress)?);
        Ok(tally)
    }

    fn play(
        &self,
        (start, knowledge): (&Start, Option<&Knowledge>),
        games: Range<u64>,
        each: u64,
        progress: Progress,
    ) -> Result<Tally, Diagnostic> {
        let count = (games.end - games.start).div_ceil(each);
        let tallies = start.backend.threads.share(count, |jobs| {
            let (mut tally, mut playouts, mut computer) =
                (Tally::new(self.lists_games), None, None);
            for job in jobs.take_while(|_| !is_hurried()) {
                let first = self.first_game + games.start + job * each;
                let own = first..(self.first_game + games.end).min(first.saturating_add(each));
                if let Some(knowledge) = knowledge {
                    let threads = if count == 1 { start.backend.threads } else { Threads::ONE };
                    let (game, computer) = match &mut computer {
                        Some(both) => both,
                        None => {
                            computer.insert((start.game()?, Computer::new(knowledge, threads)?))
                        }
                    };
                    game.restore(&start.snapshot);
                    self.play_with_care((game, computer), first, &mut tally)?;
                } else {
                    let playouts = match &mut playouts {
                        Some(playouts) => playouts,
                        None => playouts.insert(
                            Playouts::new(start.game()?, self.most_plies).listing(self.lists_games),
                        ),
                    };
                    tally.merge(&playouts.play(&start.snapshot, self.seed, own.clone())?);
                }
                progress(own.end - own.start, self.games);
            }
            Ok::<_, Diagnostic>(tally)
        })?;
        let mut total = Tally::default();
        tallies.iter().for_each(|tally| total.merge(tally));
        Ok(total)
    }

    fn play_with_care(
        &self,
        (game, computer): (&mut Game, &mut Computer),
        number: u64,
        tally: &mut Tally,
    ) -> Result<(), Diagnostic> {
        let (mut stream, mut moves, mut line) =
            (Stream::new(self.seed, number), Vec::new(), DefaultHasher::new());
        let players = game.program().code.pieces.players.len();
        for plies in 0.. {
            game.moves(&mut moves)?;
            if is_hurried() {
                return Ok(());
            } else if let Some(ending) = game.ending() {
                tally.record(number, ending.winner, plies);
                break;
            } else if plies == self.most_plies {
                tally.unfinished += 1;
                break;
            }
            let turn = game.program().code.pieces.seat(game.mover()).unwrap_or(0);
            let chosen = match self.agents[turn % self.agents.len()] {
                Agent::Mcts if !game.is_chance() => {
                    let (playouts, deadline) = (self.playouts.into(), Deadline::after(None));
                    let effort =
                        Effort { playouts, deadline, varies: plies < VARIED_TURNS * players };
                    computer.choose(game, effort, &mut stream, &|_, _| ())?
                }
                _ => moves[game.random_among(&moves, |count| stream.below(count))?],
            };
            chosen.hash(&mut line);
            game.play(chosen)?;
        }
        tally.lines.insert(line.finish());
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Mutex;

    use super::*;
    use crate::tools::analysis::tests::game;

    #[test]
    fn a_stall_does_not_make_the_jobs_too_small_for_lanes() {
        let game = game("extends \"tic-tac-toe\"");
        let simulation = Simulation {
            games: 64 + 3 * 64,
            first_game: 0,
            lists_games: false,
            seed: 1,
            agents: vec![Agent::Random],
            playouts: 1,
            most_plies: 9,
        };
        let jobs = Mutex::new(Vec::new());
        let stall_once = |games, _| {
            let mut jobs = jobs.lock().unwrap();
            if jobs.is_empty() {
                std::thread::sleep(std::time::Duration::from_millis(300));
            }
            jobs.push(games);
        };
        simulation.run(&Start::of(&game), &stall_once).unwrap();
        assert_eq!(jobs.into_inner().unwrap(), [&[8; 8][..], &[64; 3]].concat());
    }
}
