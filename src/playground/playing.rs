//! A game, which is played by choosing the cells of a move in turn and then any values.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use serde_json::{Value, json};

use super::board::board;
use super::{Answer, Question, binding, problem, refused};
use crate::diagnostic::Diagnostic;
use crate::runtime::game::{Game, Move};
use crate::runtime::many_games::Stream;
use crate::support::sort;
use crate::support::threads::Threads;
use crate::tools::analysis::{Computer, Effort, Knowledge};
use crate::tools::draw::{Picture, describe, stones};

/// The moves that are offered as buttons.
const BUTTONS: usize = 200;

/// A game after as many of the question's moves as its rules allow.
struct Replay {
    game: Game,
    /// Who made each.
    movers: Vec<String>,
    last_cells: Vec<usize>,
    /// Those who have had to pass since the last.
    passed: Vec<String>,
    objection: Option<Diagnostic>,
}

impl Replay {
    fn of(question: &Question, game: Game) -> Result<Replay, Diagnostic> {
        let (movers, last_cells, passed) = Default::default();
        let mut replay = Replay { game, movers, last_cells, passed, objection: None };
        replay.pass()?;
        for word in question.list("moves").iter().filter_map(Value::as_str) {
            match replay.game.read_move(word) {
                Ok(chosen) => {
                    replay.movers.push(replay.game.name_of_turn().to_owned());
                    replay.last_cells = replay.game.cells_in(chosen);
                    replay.game.play(chosen)?;
                    replay.pass()?;
                }
                Err(flaw) => {
                    replay.objection = Some(flaw.problem);
                    break;
                }
            }
        }
        Ok(replay)
    }

    fn pass(&mut self) -> Result<(), Diagnostic> {
        let passed = self.game.make_forced_passes()?;
        self.passed =
            passed.into_iter().map(|player| self.game.name_of(player).to_owned()).collect();
        Ok(())
    }
}

pub fn drawn(game: &Game, marked: &[usize]) -> Option<Value> {
    board(Picture { marked, ..Picture::of(&game.program().code, game.size(), &game.board()) })
}

pub fn position(question: &Question) -> Answer {
    let backend = question.backend()?;
    let (sources, pieces) = (&backend.program.sources, &backend.program.code.pieces);
    let described = || {
        let Replay { mut game, movers, last_cells, passed, objection } =
            Replay::of(question, Game::new(&backend)?)?;
        let picks =
            question.list("picks").iter().filter_map(Value::as_u64).map(|cell| cell as usize);
        let picks = picks.filter(|&cell| cell < game.size().cells()).collect();
        let player = |&id: &usize| json!({"name": game.name_of(id), "colour": stones(pieces)[id]});
        Ok(json!({
            "board": drawn(&game, &last_cells),
            "players": pieces.players.iter().map(player).collect::<Value>(),
            "turn": game.ending().is_none().then(|| game.name_of_turn()),
            "isChance": game.ending().is_none() && game.is_chance(),
            "state": game.state_in_words(),
            "movers": movers,
            "passed": passed,
            "objection": objection.map(|own| problem(&own, sources)),
            "choice": choice(&mut game, picks)?,
        }))
    };
    described().map_err(refused(&backend))
}

/// What follows from the cells that have been picked so far.
fn choice(game: &mut Game, mut picks: Vec<usize>) -> Result<Value, Diagnostic> {
    let mut moves: Vec<(Move, Vec<usize>)> =
        game.listed_moves()?.into_iter().map(|own| (own, game.cells_in(own))).collect();
    let is_possible = |picks: &[usize]| moves.iter().any(|(_, cells)| cells.starts_with(picks));
    let mut refusal = None;
    if let Some(&last) = picks.last().filter(|_| !is_possible(&picks)) {
        picks = match &picks[..picks.len() - 1] {
            // A second click on a cell lets go of it, and one on another piece takes that up.
            [earlier @ .., before] if *before == last => earlier.to_vec(),
            _ if is_possible(&[last]) => vec![last],
            _ if moves.is_empty() => Vec::new(),
            earlier => {
                refusal = Some(problem(&game.objection_to(&picks)?, &game.program().sources));
                earlier.to_vec()
            }
        };
    }
    moves.retain(|(_, cells)| cells.starts_with(&picks));
    let made = match &moves[..] {
        [(only, cells)] if *cells == picks && !picks.is_empty() => Some(game.write_move(*only)),
        _ => None,
    };
    let next: BTreeSet<usize> =
        sort::gathered(moves.iter().filter_map(|(_, cells)| cells.get(picks.len()).copied()));
    let finished = moves.iter().filter(|(_, cells)| *cells == picks).take(BUTTONS);
    let buttons: Value = finished.map(|&(own, _)| button(game, own, picks.is_empty())).collect();
    Ok(json!({"picks": picks, "next": next, "buttons": buttons, "move": made, "refusal": refusal}))
}

/// After its cells, a move is told by its values.
fn button(game: &mut Game, chosen: Move, has_no_cells: bool) -> Value {
    let (written, values) = (game.write_move(chosen), game.values_in(chosen));
    let values: Vec<String> =
        values.iter().map(|(value, ty)| describe(value, ty, &game.program().code)).collect();
    let label = if has_no_cells || values.is_empty() { written.clone() } else { values.join(", ") };
    json!({"move": written, "label": label, "values": values})
}

/// Adds up what is done, and tells the page.
pub fn reporter() -> impl Fn(u64, u64) + Sync {
    let done = AtomicU64::new(0);
    move |more, total| {
        binding::progress((done.fetch_add(more, Relaxed) + more) as f64, total as f64)
    }
}

/// The computer's move, or that of chance.
pub fn think(question: &Question) -> Answer {
    let backend = question.backend()?;
    let chosen = || {
        let mut game = Replay::of(question, Game::new(&backend)?)?.game;
        let (mut stream, mut moves) = (Stream::new(question.number("seed"), 0), Vec::new());
        game.moves(&mut moves)?;
        let chosen = if moves.is_empty() {
            return Ok(Value::Null);
        } else if game.is_chance() {
            moves[game.random_among(&moves, |count| stream.below(count))?]
        } else {
            let knowledge = Knowledge::of(&game)?;
            let time = Duration::from_millis(question.number("milliseconds"));
            let effort = Effort::within(None, Some(time));
            Computer::new(&knowledge, Threads::ONE)?.choose(
                &game,
                effort,
                &mut stream,
                &reporter(),
            )?
        };
        Ok(json!({"move": game.write_move(chosen), "cells": game.cells_in(chosen)}))
    };
    chosen().map_err(refused(&backend))
}
