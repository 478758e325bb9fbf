//! Any bytes are refused as a position, or give the same board and moves on both engines.
//!
//! The first byte chooses the game.

#![no_main]

mod engines;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let [game, file @ ..] = data else { return };
    let position = gridrule::fuzzing::decode(file);
    engines::agree(engines::game(*game), |rules| {
        let game = rules.game_from(Some(&position), None);
        game.map(|mut game| (game.to_string(), game.moves()))
    });
});
