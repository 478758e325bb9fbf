//! The rules as they are written, against the same with their options set.

use serde_json::{Value, json};

use super::playing::{drawn, reporter};
use super::{Answer, Question, refused};
use crate::runtime::game::Game;
use crate::tools::analysis::{
    Agent, Disagreement, Pairs, Simulation, Start, disagreement, figures, verdict,
};

const SEED: u64 = 1;
const MOST_MOVES: usize = 2000;

pub fn compare(question: &Question) -> Answer {
    let backends = [question.backend_with(Vec::new())?, question.backend()?];
    let start = |side: usize| Game::new(&backends[side]).map_err(refused(&backends[side]));
    let games = [start(0)?, start(1)?];
    let starts = games.each_ref().map(Start::of);
    let playouts = question.number("playouts") as u32;
    let simulation = Simulation {
        games: question.number("games").max(1),
        first_game: 0,
        lists_games: false,
        seed: SEED,
        agents: vec![if playouts == 0 { Agent::Random } else { Agent::Mcts }],
        playouts,
        most_plies: games.iter().map(|game| game.size().cells()).fold(MOST_MOVES, usize::max),
    };
    let failed = |(side, problem): (usize, _)| refused(&backends[side])(problem);
    let (pairs, measured) = Pairs::play(&simulation, &games, &reporter()).map_err(failed)?;
    let figures = figures(&measured, &pairs);
    let (found, tried) =
        disagreement(starts.each_ref(), SEED, simulation.most_plies).map_err(failed)?;
    let shown = figures.iter().map(|own| json!({"name": own.name, "shown": own.shown, "shares": own.shares, "differs": own.differs}));
    Ok(json!({
        "figures": shown.collect::<Value>(),
        "verdict": verdict(&figures),
        "disagreement": found.map(parting),
        "tried": tried,
    }))
}

fn parting(Disagreement { moves, games, views, cells }: Disagreement) -> Value {
    let boards = games.each_ref().map(|game| {
        drawn(game, &Vec::from_iter(cells.iter().filter_map(|&cell| game.size().index(cell))))
    });
    json!({"moves": moves, "views": views, "boards": boards})
}
