//! Chess, against published counts and the `shakmaty` crate.

use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_xoshiro::Xoshiro256PlusPlus as Rng;
use shakmaty::san::SanPlus;
use shakmaty::{CastlingSide, Chess, Color, EnPassantMode, Move, Position};

use crate::{assert_has, json_in, objects, replayed, run, run_in, words};

/// From the Chess Programming Wiki's "Perft Results".
const COUNTS: [(&str, &[u64]); 4] = [
    ("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1", &[20, 400, 8902, 197_281]),
    ("r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1", &[48, 2039, 97_862]),
    ("8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - - 0 1", &[14, 191, 2812, 43_238, 674_624]),
    ("r3k2r/Pppp1ppp/1b3nbN/nP6/BBP1P3/q4N2/Pp1P2PP/R2Q1RK1 w kq - 0 1", &[6, 264, 9467, 422_333]),
];

#[test]
fn the_published_counts_hold() {
    for (fen, counts) in COUNTS {
        let line = format!("perft chess {} --position p", counts.len());
        assert_eq!(json_in(&[("p", fen)], &line)["leaves"], counts[counts.len() - 1], "{fen}");
        let slowly = json_in(&[("p", fen)], "perft chess 2 --position p --engine reference");
        assert_eq!(slowly["leaves"], counts[1], "{fen}");
    }
}

fn written(chosen: &Move) -> String {
    match (chosen.castling_side(), chosen.promotion()) {
        (Some(CastlingSide::KingSide), _) => "O-O".to_owned(),
        (Some(CastlingSide::QueenSide), _) => "O-O-O".to_owned(),
        (None, kind) => {
            let suffix = kind.map(|kind| format!("={}", kind.upper_char())).unwrap_or_default();
            format!("{}-{}{suffix}", chosen.from().unwrap(), chosen.to())
        }
    }
}

/// Each move in SAN with the legal moves before it, and the result.
fn random_game(seed: u64) -> (Vec<(String, Vec<String>)>, &'static str) {
    let (mut position, mut rng) = (Chess::default(), Rng::seed_from_u64(seed));
    let (mut moves, mut earlier) = (Vec::new(), Vec::new());
    loop {
        let setup = position.to_setup(EnPassantMode::Legal);
        earlier.push((setup.board, setup.turn, setup.castling_rights, setup.ep_square));
        let is_third = earlier.iter().filter(|own| Some(*own) == earlier.last()).count() == 3;
        if position.is_checkmate() {
            return (moves, if position.turn() == Color::White { "black" } else { "white" });
        } else if position.is_game_over() || is_third || position.halfmoves() >= 100 {
            return (moves, "draw");
        }
        let legal = position.legal_moves();
        let san =
            SanPlus::from_move_and_play_unchecked(&mut position, *legal.choose(&mut rng).unwrap());
        moves.push((san.to_string(), legal.iter().map(written).collect()));
    }
}

/// `GRIDRULE_RUNS=1000` tries more games.
#[test]
fn random_games_in_san_agree_with_shakmaty() {
    let games = std::env::var("GRIDRULE_RUNS").map_or(40, |runs| runs.parse().unwrap());
    let (rules, mut pgn, mut results) =
        (gridrule::Rules::built_in("chess").unwrap(), String::new(), Vec::new());
    let mut game_with = |seed| {
        let ((moves, result), mut game) = (random_game(seed), rules.game().unwrap());
        pgn += &format!("[Round \"{seed}\"]\n\n");
        for (ply, (san, mut legal)) in moves.into_iter().enumerate() {
            let mut own = game.moves().unwrap();
            own.sort();
            legal.sort();
            assert_eq!(own, legal, "game {seed}, move {ply}");
            game.play(&san).unwrap_or_else(|error| panic!("game {seed}, move {ply}: {error}"));
            pgn +=
                &if ply % 2 == 0 { format!("{}. {san} ", ply / 2 + 1) } else { format!("{san} ") };
        }
        pgn += "*\n\n";
        results.push(result);
    };
    (0..games).for_each(&mut game_with);
    let reports = objects(run("replay chess --json", pgn));
    assert_eq!(
        reports.iter().map(|own| own["result"].as_str().unwrap()).collect::<Vec<_>>(),
        results
    );
}

fn from_fen(fen: &str, moves: &str) -> serde_json::Value {
    replayed("chess", &format!("[FEN \"{fen}\"]\n{moves} *"))
}

#[test]
fn the_third_repetition_draws_if_the_rights_are_the_same() {
    let there_and_back = "Nf3 Nf6 Ng1 Ng8 ";
    assert_eq!(replayed("chess", there_and_back)["result"], "ongoing");
    assert_eq!(replayed("chess", &there_and_back.repeat(2))["result"], "draw");
    let rooks = "Rg1 Rg8 Rh1 Rh8 ";
    assert_eq!(replayed("chess", &format!("Nf3 Nf6 {}", rooks.repeat(2)))["result"], "ongoing");
    assert_eq!(
        replayed("chess", &format!("Nf3 Nf6 {} Rg1 Rg8", rooks.repeat(2)))["result"],
        "draw"
    );
}

#[test]
fn mate_comes_before_the_fifty_moves() {
    let fen = "6k1/5ppp/8/8/8/8/8/R3K3 w - - 99 80";
    assert_eq!(from_fen(fen, "Ra8#")["result"], "white");
    assert_eq!(from_fen(fen, "Ra7")["result"], "draw");
    assert_eq!(from_fen("6k1/6pp/8/8/8/8/8/R3K3 w - - 99 80", "Ra8+")["result"], "draw");
}

#[test]
fn a_fen_gives_the_rights_and_a_wrong_one_is_refused() {
    let legal = |rest: &str, wanted| {
        words(&from_fen(&format!("r3k2r/8/8/3pP3/8/8/8/R3K2R w {rest}"), "")["legal"])
            .contains(&wanted)
    };
    assert!(legal("Kq d6 0 2", "O-O") && !legal("Kq d6 0 2", "O-O-O") && !legal("- - 0 2", "O-O"));
    assert!(legal("- d6", "e5-d6") && !legal("- -", "e5-d6"));
    let refused = |fen| run_in(&[("p", fen)], "perft chess 1 --position p", "").error();
    assert_has(&refused("4k3/8/8/8/8/8/8/4K3 w XY - 0 1"), &["do not allow this position"]);
    assert_has(&refused("4k3/8/8/8/8/8/8/R7 w - - 0 1"), &["do not allow this position"]);
    assert_has(&refused("4k3/8/8/8/8/8/8/4K2R w - - x 1"), &["`x` is not a number", "`clock`"]);
    let given = crate::common::gridrule(&["perft", "chess", "1", "--position", COUNTS[1].0], "");
    assert_has(&given.clean(), &["48"]);
}

#[test]
fn san_is_refused_with_the_reason() {
    let error = |moves| run("replay chess", moves).error();
    assert_has(&error("e4 e5 Nf5"), &["white may not play `Nf5`", "no such move is offered"]);
    assert_has(&error("e4 d5 d5"), &["white may not play `d5`"]);
    assert_has(&error("d4 e6 Nc3 Bb4 Ne4"), &["white may not play `Ne4`", "safe(from, to, mover)"]);
    assert_has(&error("d4 d5 Nf3 Nf6 Nd2"), &["more than one move", "`b1-d2`", "`f3-d2`"]);
    assert_has(
        &error("[FEN \"7k/P7/8/8/8/8/8/K7 w - -\"]\na8"),
        &["more than one move", "`a7-a8=N`"],
    );
}

#[test]
fn castling_with_zeros_is_no_score() {
    let game = replayed(
        "chess",
        "[Event \"?\"]\n1. e4 e5 2. Nf3 Nf6 3. Be2 Be7 4. 0-0 0-0 {even} 1/2-1/2",
    );
    assert_eq!(game["moves"], 8);
}

#[test]
fn moves_pasted_with_no_tags_are_one_game() {
    for pasted in ["1. e4 e5\n2. Nf3 Nc6", "1.e4 {best} 1…e5 +- 2.Nf3 Nc6 1-0"] {
        let games = objects(run("replay chess --json", pasted));
        assert_eq!((games.len(), &games[0]["moves"]), (1, &4.into()));
    }
    assert_eq!(objects(run("replay chess --json", "1. e4 e5\n1. d4")).len(), 2);
}
