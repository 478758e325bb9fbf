//! Holds the kernel engine, on every instruction set, to the reference engine.
//!
//! `GRIDRULE_SEEDS=1000..9000 cargo test --test engines` tries other seeds, and more of them.

#[path = "../common/mod.rs"]
mod common;
mod finds;
mod grammar;
mod trial;

use std::ops::Range;

use grammar::Grammar;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Rng;
use trial::{Trial, is_limit};

/// Height and width on both sides of 64 and 512 cells, where regions change their form.
const CORNERS: [(usize, usize); 14] = [
    (1, 1),
    (7, 9),
    (8, 8),
    (5, 13),
    (64, 1),
    (65, 1),
    (16, 32),
    (73, 7),
    (19, 27),
    (57, 9),
    (23, 23),
    (2, 256),
    (513, 1),
    (1, 513),
];
const WIDTHS: [usize; 12] = [7, 8, 9, 31, 32, 33, 63, 64, 65, 127, 128, 129];

fn awkward_size(rng: &mut Rng) -> (usize, usize) {
    let width = *WIDTHS.choose(rng).unwrap();
    match rng.random_range(0..4) {
        0 => *CORNERS.choose(rng).unwrap(),
        1 => (512 / width + rng.random_range(1..4), width),
        _ => (rng.random_range(1..=8), width),
    }
}

fn mostly_small_size(rng: &mut Rng) -> (usize, usize) {
    match rng.random_range(0..8) {
        0 => awkward_size(rng),
        1 => (rng.random_range(7..12), rng.random_range(7..12)),
        _ => (rng.random_range(1..7), rng.random_range(1..7)),
    }
}

/// The input that `<header>` declares. Boards range from nearly uniform to evenly mixed.
fn input(rng: &mut Rng, codes: &str, size: fn(&mut Rng) -> (usize, usize)) -> String {
    let (codes, mut text): (Vec<&str>, _) = (codes.split(' ').collect(), "4\n".to_owned());
    for _ in 0..4 {
        let ((height, width), moves) = (size(rng), rng.random_range(0..4));
        text += &format!("{height} {width} {moves}\n");
        for codes in [&codes[..], &["0", "1", "2", "3", "7", "-2", "40"]] {
            let weights: Vec<(&str, u32)> =
                codes.iter().map(|&code| (code, *[1, 4, 4, 12, 90].choose(rng).unwrap())).collect();
            for _ in 0..height {
                let row =
                    (0..width).map(|_| weights.choose_weighted(rng, |code| code.1).unwrap().0);
                text += &(row.collect::<Vec<_>>().join(" ") + "\n");
            }
        }
        for turn in 0..moves {
            let (row, col) = (rng.random_range(1..=height), rng.random_range(1..=width));
            text += &format!("{row} {col} {}\n", codes[1 + turn % 2]);
        }
    }
    text
}

fn seeds(usual: u64) -> Range<u64> {
    let Ok(range) = std::env::var("GRIDRULE_SEEDS") else { return 0..usual };
    let (start, end) = range.split_once("..").expect("GRIDRULE_SEEDS is START..END");
    start.parse().unwrap()..end.parse().unwrap()
}

fn trial(
    grammar: &Grammar,
    section: &str,
    seed: u64,
    size: fn(&mut Rng) -> (usize, usize),
) -> Trial {
    let rng = &mut Rng::seed_from_u64(seed);
    let boards = [("plain", "0 1 2 3"), ("ranged", "0 1 2 3 5 9"), ("lettered", ". B W 3")];
    let (board, codes) = *boards.choose(rng).unwrap();
    let risk = if rng.random_bool(0.35) { "risky" } else { "safe" };
    Trial { rules: grammar.write(section, &[board, risk], rng), input: input(rng, codes, size) }
}

/// Also checks that the trials are worth running: well typed, and mostly run to the end.
fn hold_equal(section: &str, usual: u64, size: fn(&mut Rng) -> (usize, usize)) {
    let (grammar, seeds) = (Grammar::load(), seeds(usual));
    let (mut answered, mut faults, mut limits, mut failures) = (0, 0, 0, 0);
    for seed in seeds.clone() {
        let trial = trial(&grammar, section, seed, size);
        let report = match trial.agreed() {
            Ok(ran) if ran.status == Some(0) => {
                answered += 1;
                continue;
            }
            Ok(ran) if is_limit(&ran) => {
                limits += 1;
                continue;
            }
            Ok(ran) if ran.stderr.contains("in the case that starts here") => {
                faults += 1;
                continue;
            }
            Ok(ran) => format!("{}\nthe rules are refused:\n{}", trial.rules, ran.stderr),
            Err(report) => report,
        };
        eprintln!("---- {section}, seed {seed}\n{report}");
        failures += 1;
        assert!(failures < 8, "too many failures to go on");
    }
    eprintln!("{section} {seeds:?}: {answered} answered, {faults} faults, {limits} limits");
    assert_eq!(failures, 0);
    assert!(2 * answered + 2 >= seeds.end - seeds.start, "most trials stop early");
}

#[test]
fn patterns() {
    hold_equal("pattern_file", 40, awkward_size);
}

#[test]
fn shapes() {
    hold_equal("shape_file", 40, awkward_size);
}

#[test]
fn windows() {
    hold_equal("window_file", 25, |rng| match rng.random_range(0..4) {
        0 => awkward_size(rng),
        1 => (rng.random_range(20..28), rng.random_range(20..28)),
        _ => (rng.random_range(1..11), rng.random_range(1..11)),
    });
}

#[test]
fn rewrites() {
    hold_equal("rewrite_file", 60, mostly_small_size);
}

#[test]
fn programs() {
    hold_equal("program_file", 100, mostly_small_size);
}

/// Agreement says little about a kernel that the planner never chooses.
#[test]
fn the_trials_reach_the_fused_kernels() {
    let grammar = Grammar::load();
    for (section, kernels) in [
        ("pattern_file", &["ray masks", "line scan from every cell", "line scan over"][..]),
        ("window_file", &["window counts"]),
        ("shape_file", &["window sum", "bit-sliced", "flood", "breadth-first", "along each line"]),
        ("rewrite_file", &["table with a region", "computed once", "call of `depth`"]),
    ] {
        let explain =
            |seed| trial(&grammar, section, seed, awkward_size).command(&["explain"], "portable");
        let plans: String = (0..30).map(|seed| explain(seed).stdout).collect();
        for kernel in kernels {
            assert!(plans.matches(kernel).count() >= 2, "{section} hardly reaches `{kernel}`");
        }
    }
}

/// The loops fuse only once the lists are streamed and the `let` is written out.
#[test]
fn lists_and_lets_do_not_hide_a_kernel() {
    let rules = "pieces empty = 0, wall = 1\ninput { grid }\nrun {
        print count(c for c in cells let next = c + E if next in wall)
        print max(count(wall & square(1) at c) for c in [d for d in cells])
    }";
    let trial = Trial { rules: rules.to_owned(), input: "0 1 1\n1 0 0\n".to_owned() };
    let plan = trial.command(&["explain"], "portable").clean();
    assert!(plan.contains("window counts") && !plan.contains("loop over cells"), "{plan}");
    assert_eq!(trial.agreed().unwrap().stdout, "2\n3\n");
}
