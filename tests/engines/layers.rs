//! Boards with layers, which the reference engine knows as they are and the kernels see as flat.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use crate::grammar::Grammar;
use crate::trial::Trial;
use crate::{Rng, compare_all};

/// The input that `<layered_file>` declares.
fn input(rng: &mut Rng, codes: &[&str]) -> String {
    let mut text = "3\n".to_owned();
    for _ in 0..3 {
        let most = *[3, 4, 4, 7].choose(rng).unwrap();
        let sides = [(); 3].map(|()| rng.random_range(1..=most));
        let [layers, height, width] = sides;
        text += &format!("{layers} {height} {width}\n");
        for codes in [codes, &["0", "1", "2", "7", "-2"]] {
            let codes = &codes[..rng.random_range(2..=codes.len())];
            for row in 1..=layers * height {
                let cells: Vec<&str> = (0..width).map(|_| *codes.choose(rng).unwrap()).collect();
                let has_blank_line = row % height == 0 && most == 4;
                text += &(cells.join(" ") + if has_blank_line { "\n\n" } else { "\n" });
            }
        }
        for player in ["", codes[1], codes[2]] {
            let [layer, row, col] = sides.map(|side| rng.random_range(1..=side));
            text += &format!("{layer} {row} {col} {player}\n");
        }
    }
    text
}

pub fn trial(grammar: &Grammar, seed: u64) -> Trial {
    let rng = &mut Rng::seed_from_u64(seed);
    let boards = [("plain", ["0", "1", "2", "3"]), ("lettered", [".", "B", "W", "3"])];
    let (board, codes) = *boards.choose(rng).unwrap();
    let risk = if rng.random_bool(0.35) { "risky" } else { "safe" };
    Trial::new(grammar.write("layered_file", &[board, risk], rng), input(rng, &codes))
}

#[test]
fn layers() {
    let grammar = Grammar::of(&["layers.txt"]);
    compare_all("layers", 24, |_, seed| {
        let trial = trial(&grammar, seed);
        let verdict = trial.agreed();
        (trial, verdict)
    });
}
