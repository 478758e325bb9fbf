//! Random games, most of which run in lanes: in playouts, in perft, and in logs of 16 cases or more.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Rng;

use crate::grammar::Grammar;
use crate::tally::Tally;
use crate::trial::Trial;
use crate::{on_two_threads, seeds};

/// Height and width, for boards of one, two and three words.
const SIZES: [(usize, usize); 7] = [(3, 4), (4, 4), (5, 3), (8, 8), (3, 21), (5, 13), (10, 13)];

fn game(grammar: &Grammar, section: &str, rng: &mut Rng) -> (Trial, (usize, usize)) {
    let (height, width) = *SIZES.choose(rng).unwrap();
    let joint = if section == "game_with_kinds" { ' ' } else { '\n' };
    let rules = format!("board {height} by {width}{joint}{}", grammar.write(section, &[], rng));
    (Trial::new(rules, String::new()), (height, width))
}

fn explains(trial: &Trial, words: &str) -> bool {
    trial.command(&["explain"], "portable").stdout.contains(words)
}

#[test]
fn playouts_and_perft() {
    let (grammar, mut tally, mut in_lanes) = (Grammar::load(), Tally::default(), 0);
    for seed in seeds(16) {
        let (trial, (height, width)) = game(&grammar, "lane_game", &mut Rng::seed_from_u64(seed));
        in_lanes += usize::from(explains(&trial, "64 positions at a time"));
        // Perft takes to lanes three plies below the first move.
        let args: &[&str] = match height * width {
            ..=12 => &["perft", "4", "--json", "--threads=2"],
            _ => &["simulate", "--games=20", "--max-plies=60", "--json", "--threads=2"],
        };
        tally.compare(&format!("lanes, seed {seed}"), &Trial { args, ..trial });
    }
    tally.conclude("lanes");
    assert!(4 * in_lanes >= 3 * seeds(16).count(), "only {in_lanes} games run in lanes");
}

fn compare_games(section: &str, count: u64) {
    let (grammar, mut tally) = (Grammar::load(), Tally::default());
    for seed in seeds(count) {
        let (trial, (height, width)) = game(&grammar, section, &mut Rng::seed_from_u64(seed));
        let args: &[&str] = match height * width {
            ..=16 => &["perft", "2", "--divide", "--json"],
            _ => &["simulate", "--games=4", "--max-plies=30", "--json"],
        };
        tally.compare(&format!("{section}, seed {seed}"), &Trial { args, ..trial });
    }
    tally.conclude(section);
}

#[test]
fn moves_that_choose_values() {
    compare_games("game_of_values", 8);
}

#[test]
fn kinds_holes_chance_and_repetition() {
    compare_games("game_with_kinds", 12);
}

/// 81 random games. Some of the later ones get a stray move, which is most likely illegal.
fn logs(trial: &Trial, (height, width): (usize, usize), rng: &mut Rng) -> String {
    let rules = gridrule::Rules::compile("test.rules", trial.rules.clone()).unwrap();
    let rules = rules.with_engine(gridrule::EngineKind::Reference);
    let mut text = "81\n".to_owned();
    for case in 0..81 {
        let (mut game, mut lines) = (rules.game().unwrap(), Vec::new());
        for _ in 0..rng.random_range(0..20) {
            let Some(chosen) = game.moves().unwrap().choose(rng).cloned() else { break };
            let mover = if game.mover() == "black" { 1 } else { 2 };
            if let [col @ b'a'..=b'z', b'0'..=b'9', ..] = chosen.as_bytes() {
                lines.push(format!("{} {} {mover}\n", &chosen[1..], col - b'a' + 1));
            }
            game.play(&chosen).unwrap();
        }
        if case > 40 && rng.random_bool(0.1) {
            let (row, col) = (rng.random_range(1..=height), rng.random_range(1..=width));
            let stray = format!("{row} {col} {}\n", rng.random_range(1..=2));
            lines.insert(rng.random_range(0..=lines.len()), stray);
        }
        text += &format!("{}\n{}", lines.len(), lines.concat());
    }
    text
}

#[test]
fn logs_of_moves() {
    let (grammar, mut tally, mut in_lanes) = (Grammar::load(), Tally::default(), 0);
    for seed in seeds(16) {
        let rng = &mut Rng::seed_from_u64(seed);
        let (trial, size) = game(&grammar, "logged_game", rng);
        in_lanes += usize::from(explains(&trial, "64 cases at a time"));
        let trial = Trial { input: logs(&trial, size, rng), ..trial };
        let trial = if seed % 4 == 0 { on_two_threads(trial) } else { trial };
        tally.compare(&format!("logs, seed {seed}"), &trial);
    }
    tally.conclude("logs");
    assert!(4 * in_lanes >= 3 * seeds(16).count(), "only {in_lanes} games replay in lanes");
}
