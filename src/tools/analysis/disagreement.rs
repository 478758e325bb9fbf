//! Finds a short game on which two sets of rules disagree: random games are played under both at
//! once, and moves are then taken out of the shortest that parts them.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::Start;
use crate::diagnostic::{Diagnostic, listed};
use crate::ir::{Cell, PieceId};
use crate::runtime::game::{Game, Move, cells_of};
use crate::runtime::many_games::Stream;
use crate::support::halt::is_halted;
use crate::support::limits::MOVE_CELLS;

/// The moves that may be spent in finding a disagreement, and as many again in shortening it.
const EFFORT: u64 = 300_000;
/// A move costs one more for each so many legal moves.
const WIDTH: usize = 256;
/// Disagreements to choose the shortest from.
const SAMPLES: usize = 12;

/// The rules or their variant, by place in a pair.
type Side = usize;

pub struct Disagreement {
    /// Written, without forced passes.
    pub moves: Vec<String>,
    /// Each game as the moves leave it.
    pub games: [Game; 2],
    /// What each set of rules says then.
    pub views: [String; 2],
    /// The cells at issue.
    pub cells: Vec<Cell>,
}

/// A move in terms that mean the same under other rules: whether it is a pass, its cells, and
/// a hash of how it is written if it chooses more than those, or nothing.
type Gesture = (bool, [Option<Cell>; MOVE_CELLS], u64);

fn gesture(game: &mut Game, chosen: Move) -> Gesture {
    let rule = game.rules().moves.get(chosen.rule as usize);
    let values = match rule {
        Some(rule) if rule.choices.is_empty() => FxBuildHasher.hash_one(&rule.name),
        Some(rule) if !rule.chooses_only_cells() => {
            FxBuildHasher.hash_one(game.write_choices(chosen))
        }
        _ => 0,
    };
    let mut cells = cells_of(game.program(), &chosen).map(|cell| game.size().cell(cell));
    (chosen == Move::PASS, std::array::from_fn(|_| cells.next()), values)
}

/// A move, with its player's place in the turn order.
type Ply = (usize, Gesture);

#[derive(Clone, Copy)]
enum Difference {
    Board,
    Result,
    Turn,
    Moves,
    Odds((usize, [f64; 2])),
}

struct Pair<'p> {
    starts: [&'p Start; 2],
    games: [Game; 2],
    /// The legal moves of each, sorted.
    legal: [Vec<(Gesture, Move)>; 2],
    /// For each piece, a number that is the same for its counterpart in the other rules.
    roles: [Vec<usize>; 2],
    spent: u64,
}

type Found<T> = Result<T, (Side, Diagnostic)>;

/// Also gives the number of games that were tried.
pub fn disagreement(
    starts: [&Start; 2],
    seed: u64,
    most_plies: usize,
) -> Found<(Option<Disagreement>, u64)> {
    let (mut pair, mut shortest) = (Pair::new(starts)?, None::<Vec<Ply>>);
    let (mut tried, mut samples) = (0, 0);
    while pair.spent < EFFORT && samples < SAMPLES && !is_halted() {
        let mut stream = Stream::new(seed, tried);
        let found =
            pair.play(most_plies, |_, legal| Some(stream.below(legal.len() as u64) as usize))?;
        tried += 1;
        samples += usize::from(found.is_some());
        shortest = shortest.into_iter().chain(found).min_by_key(Vec::len);
    }
    let Some(line) = shortest else { return Ok((None, tried)) };
    let line = pair.shorten(line)?;
    Ok((pair.describe(&line)?, tried))
}

fn place_in_turn(game: &Game, player: PieceId) -> Option<usize> {
    game.program().code.pieces.seat(player)
}

impl<'p> Pair<'p> {
    fn new(starts: [&'p Start; 2]) -> Found<Self> {
        let game = |side: Side| starts[side].game().map_err(|problem| (side, problem));
        let games = [game(0)?, game(1)?];
        let kinds = |side: Side| &starts[side].backend.program.code.pieces.all;
        let role = |side: Side, piece: PieceId| match place_in_turn(&games[side], piece) {
            Some(turn) => 1 + turn,
            None if piece == 0 => 0,
            None => {
                let mut all = kinds(0).iter().chain(kinds(1));
                let namesake = all.position(|kind| kind.name == kinds(side)[piece].name);
                1 + crate::support::limits::PIECES + namesake.unwrap_or(0)
            }
        };
        let roles =
            [0, 1].map(|side| (0..kinds(side).len()).map(|piece| role(side, piece)).collect());
        Ok(Self { starts, games, legal: Default::default(), roles, spent: 0 })
    }

    /// Plays what `choose` picks, given the turn and the legal moves. Gives the moves if the rules
    /// disagree before the game ends or `choose` gives up.
    fn play(
        &mut self,
        most_plies: usize,
        mut choose: impl FnMut(usize, &[(Gesture, Move)]) -> Option<usize>,
    ) -> Found<Option<Vec<Ply>>> {
        let mut line = Vec::new();
        self.restart();
        while self.difference()?.is_none() {
            let turn = place_in_turn(&self.games[0], self.games[0].mover()).unwrap_or(0);
            if self.legal[0].is_empty() || line.len() == most_plies {
                return Ok(None);
            }
            let Some(index) = choose(turn, &self.legal[0]) else { return Ok(None) };
            line.push((turn, self.legal[0][index].0));
            self.advance(index)?;
        }
        Ok(Some(line))
    }

    fn restart(&mut self) {
        self.games
            .iter_mut()
            .zip(self.starts)
            .for_each(|(game, start)| game.restore(&start.snapshot));
    }

    fn advance(&mut self, index: usize) -> Found<()> {
        (0..2).try_for_each(|side| {
            self.games[side].play(self.legal[side][index].1).map_err(|problem| (side, problem))
        })
    }

    /// Brings the legal moves up to date.
    fn difference(&mut self) -> Found<Option<Difference>> {
        let mut moves = Vec::new();
        for (side, (game, legal)) in self.games.iter_mut().zip(&mut self.legal).enumerate() {
            game.moves(&mut moves).map_err(|problem| (side, problem))?;
            legal.clear();
            legal.extend(moves.iter().map(|&chosen| (gesture(game, chosen), chosen)));
            legal.sort_unstable();
            // Moves of several rules that choose the same are told apart by their order.
            for alike in legal.chunk_by_mut(|one, other| one.0 == other.0) {
                (0..)
                    .zip(alike)
                    .for_each(|(place, ((.., hash), _))| *hash = hash.wrapping_add(place));
            }
        }
        self.spent += 1 + (moves.len().max(self.games[0].size().cells()) / WIDTH) as u64;
        let [results, turns] = [
            self.games
                .each_ref()
                .map(|game| game.ending().map(|end| Some(place_in_turn(game, end.winner?)))),
            self.games
                .each_ref()
                .map(|game| (!game.is_chance()).then(|| Some(place_in_turn(game, game.mover())))),
        ];
        let [one, other] =
            self.games.each_ref().map(|game| game.ending().map_or(&[][..], |end| &end.scores));
        let gestures = |side: Side| self.legal[side].iter().map(|(gesture, _)| gesture);
        Ok(if !self.different_cells().is_empty() {
            Some(Difference::Board)
        } else if results[0] != results[1] || one != other && one.len() == other.len() {
            Some(Difference::Result)
        } else if results[0].is_none() && turns[0] != turns[1] {
            Some(Difference::Turn)
        } else if gestures(0).ne(gestures(1)) {
            Some(Difference::Moves)
        } else {
            self.different_odds()?.map(Difference::Odds)
        })
    }

    /// The place of a legal move that chance makes more often under one set of rules, and the
    /// percentage under each.
    fn different_odds(&mut self) -> Found<Option<(usize, [f64; 2])>> {
        let mut weights = [Vec::new(), Vec::new()];
        for (side, game) in self.games.iter_mut().enumerate().filter(|(_, game)| game.is_chance()) {
            let moves = Vec::from_iter(self.legal[side].iter().map(|&(_, chosen)| chosen));
            let own = game.weights(&moves).map_err(|problem| (side, problem))?;
            weights[side] = own.into_iter().map(u128::from).collect();
        }
        let totals = weights.each_ref().map(|own| own.iter().sum::<u128>());
        let mut pairs = weights[0].iter().zip(&weights[1]);
        let place = pairs.position(|(one, other)| one * totals[1] != other * totals[0]);
        Ok(place.map(|at| {
            (at, [0, 1].map(|side| 100.0 * weights[side][at] as f64 / totals[side] as f64))
        }))
    }

    /// Of the cells that are on both boards, those that hold different things.
    fn different_cells(&self) -> Vec<Cell> {
        let [one, other] = self.games.each_ref().map(Game::size);
        let boards = self.games.each_ref().map(Game::board);
        let content = |side: Side, index: usize| {
            let (pieces, code) = (&self.games[side].program().code.pieces, boards[side][index]);
            let piece = pieces.with_code(code).unwrap_or(0);
            (self.roles[side][piece], pieces.all[piece].code().is_none().then_some(code))
        };
        let differs = |&index: &usize| {
            let twin = if one == other { Some(index) } else { other.index(one.cell(index)) };
            twin.is_some_and(|twin| content(0, index) != content(1, twin))
        };
        (0..one.cells()).filter(differs).map(|index| one.cell(index)).collect()
    }

    /// Each player makes their own moves of `line` in order, leaving out any that are illegal.
    fn replay(&mut self, line: &[Ply]) -> Found<Option<Vec<Ply>>> {
        let mut read = [0; crate::support::limits::PIECES];
        self.play(line.len(), |turn, legal| {
            loop {
                let (player, wanted) = line.get(read[turn])?;
                read[turn] += 1;
                let index = legal.binary_search_by_key(wanted, |(gesture, _)| *gesture);
                if *player == turn && index.is_ok() {
                    return index.ok();
                }
            }
        })
    }

    /// Takes out runs of moves, long ones first, and then any two moves.
    fn shorten(&mut self, mut line: Vec<Ply>) -> Found<Vec<Ply>> {
        self.spent = 0;
        loop {
            let before = line.len();
            for run in [64, 32, 16, 8, 4, 2] {
                for from in (0..line.len()).step_by(run / 2).rev() {
                    self.try_without(&mut line, |at| (from..from + run).contains(&at))?;
                }
            }
            for (one, other) in (0..line.len().min(80)).flat_map(|b| (0..b).map(move |a| (a, b))) {
                if other < line.len() && line[one].0 != line[other].0 {
                    self.try_without(&mut line, |at| at == one || at == other)?;
                }
            }
            if line.len() == before {
                return Ok(line);
            }
        }
    }

    fn try_without(&mut self, line: &mut Vec<Ply>, is_out: impl Fn(usize) -> bool) -> Found<()> {
        if self.spent < EFFORT {
            let kept: Vec<Ply> =
                (0..line.len()).filter(|&at| !is_out(at)).map(|at| line[at]).collect();
            if let Some(shorter) = self.replay(&kept)? {
                *line = shorter;
            }
        }
        Ok(())
    }

    fn describe(mut self, line: &[Ply]) -> Found<Option<Disagreement>> {
        let mut played = Vec::new();
        self.restart();
        let mut rest = line.iter();
        self.play(line.len(), |_, legal| {
            let (_, wanted) = rest.next()?;
            let index = legal.binary_search_by_key(wanted, |(gesture, _)| *gesture).ok()?;
            played.push(legal[index].1);
            Some(index)
        })?;
        let Some(difference) = self.difference()? else { return Ok(None) };
        let (mut scribe, mut moves) =
            (self.starts[0].game().map_err(|problem| (0, problem))?, Vec::new());
        for chosen in played {
            moves.extend((chosen != Move::PASS).then(|| scribe.write_move(chosen)));
            scribe.play(chosen).map_err(|problem| (0, problem))?;
        }
        let cells = match difference {
            Difference::Board => self.different_cells(),
            _ => {
                line.last().iter().flat_map(|(_, (_, cells, _))| cells).flatten().copied().collect()
            }
        };
        let views = [0, 1].map(|side| self.view(side, difference, &cells));
        Ok(Some(Disagreement { moves, games: self.games, views, cells }))
    }

    fn view(&mut self, side: Side, difference: Difference, cells: &[Cell]) -> String {
        let game = &mut self.games[side];
        let mover = game.name_of_turn().to_owned();
        match difference {
            Difference::Result | Difference::Turn => game.state_in_words(),
            Difference::Odds((place, percentages)) => {
                let written = game.write_move(self.legal[side][place].1);
                format!("chance plays {written} {:.3}% of the time", percentages[side])
            }
            Difference::Board => {
                let code = game.board()[game.size().index(cells[0]).unwrap_or(0)];
                let pieces = &game.program().code.pieces;
                let piece = &pieces.all[pieces.with_code(code).unwrap_or(0)];
                let content =
                    piece.code().map_or(crate::ir::symbol::text(code), |_| piece.name.clone());
                format!("{} is {content}", game.cell_name(cells[0]))
            }
            Difference::Moves => {
                let only = |side: Side| -> Vec<Move> {
                    let others = &self.legal[1 - side];
                    let is_new =
                        |own| others.binary_search_by_key(own, |(gesture, _)| *gesture).is_err();
                    self.legal[side]
                        .iter()
                        .filter(|(own, _)| is_new(own))
                        .map(|(_, one)| *one)
                        .collect()
                };
                let (own, others) = (only(side), only(1 - side));
                match (own.is_empty(), others.is_empty()) {
                    (false, _) => format!("{mover} may play {}", self.few(side, &own)),
                    (_, false) => format!("{mover} may not play {}", self.few(1 - side, &others)),
                    _ => format!("{mover} has {} moves", self.legal[side].len()),
                }
            }
        }
    }

    fn few(&mut self, side: Side, moves: &[Move]) -> String {
        const SHOWN: usize = 4;
        let mut written = self.games[side].write_moves(&moves[..moves.len().min(SHOWN)]);
        written.extend((moves.len() > SHOWN).then(|| format!("{} more", moves.len() - SHOWN)));
        listed(written, "or")
    }
}
