//! What the targets in `fuzz/` need beyond the public interface.

use crate::Rules;
use crate::diagnostic::{Style, render};
use crate::runtime::game::{Game, records};
pub use crate::runtime::input::decode;

/// Replays each game in a file of records, and gives its result or its error.
pub fn replay(rules: &Rules, file: &[u8]) -> Vec<String> {
    let text = decode(file);
    let sources = &rules.backend.program.sources;
    let replay = |record: &crate::runtime::game::Record| {
        let mut game = Game::new(&rules.backend).expect("the rules are a game");
        match record.play(&text, &mut game) {
            Ok(moves) => format!("{moves:?} {}", game.result()),
            Err(flaw) => render(&flaw.in_text("records", &text), sources, Style::Plain),
        }
    };
    records(&text, &rules.backend).iter().map(replay).collect()
}
