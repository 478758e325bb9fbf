//! The two engines, for the targets to compare.

// Each target uses only some of these.
#![allow(dead_code)]

use std::fmt::Debug;
use std::sync::LazyLock;

use gridrule::{EngineKind, Rules};

/// Small, so that a loop that never ends costs little time.
const BUDGET: u64 = 300_000;

static GAMES: LazyLock<Vec<[Rules; 2]>> = LazyLock::new(|| built_in(include_str!("../games.txt")));

/// The default engine with all its code compiled at once, and the reference engine.
pub fn both(rules: Rules) -> [Rules; 2] {
    let rules = rules.with_budget(BUDGET);
    [rules.clone().compiling(true), rules.with_engine(EngineKind::Reference)]
}

pub fn built_in(names: &str) -> Vec<[Rules; 2]> {
    names.split_whitespace().map(|name| both(Rules::built_in(name).unwrap())).collect()
}

pub fn game(byte: u8) -> &'static [Rules; 2] {
    &GAMES[usize::from(byte) % GAMES.len()]
}

/// Only a limit may be met by one engine and not by the other.
pub fn alike<T: Debug>(results: [T; 2]) {
    let [compiled, reference] = results.map(|own| format!("{own:?}"));
    if !compiled.contains("error[limit]") && !reference.contains("error[limit]") {
        assert_eq!(compiled, reference);
    }
}

pub fn agree<T: Debug>(both: &[Rules; 2], work: impl Fn(&Rules) -> T) {
    alike(both.each_ref().map(work));
}
