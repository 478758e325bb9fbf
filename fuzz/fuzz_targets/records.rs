//! Any bytes are replayed or refused as a file of game records, alike on both engines.
//!
//! The first byte chooses the game.

#![no_main]

mod engines;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let [game, file @ ..] = data else { return };
    engines::agree(engines::game(*game), |rules| gridrule::fuzzing::replay(rules, file));
});
