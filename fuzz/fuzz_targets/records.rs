//! Any bytes are replayed or refused as a file of game records, alike on both engines.
//!
//! The first byte chooses the game.

#![no_main]

use std::sync::LazyLock;

use gridrule::fuzzing::replay;
use gridrule::{EngineKind, Rules};

static GAMES: LazyLock<[[Rules; 2]; 12]> = LazyLock::new(|| {
    let names = [
        "othello", "gomoku", "connect-four", "breakthrough", "amazons", "ataxx", "english-draughts", "chess", "go",
        "quoridor", "2048", "sokoban",
    ];
    names.map(|name| {
        let rules = Rules::built_in(name).unwrap();
        [rules.clone(), rules.with_engine(EngineKind::Reference)]
    })
});

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let [game, file @ ..] = data else { return };
    let [kernel, reference] = &GAMES[usize::from(*game) % GAMES.len()];
    assert_eq!(replay(kernel, file), replay(reference, file));
});
