//! Holds the kernel engine, on every instruction set, to the reference engine, and its compiled
//! code to its interpreter.
//!
//! `GRIDRULE_SEEDS=1000..9000 cargo test --test engines` tries other seeds, and more of them.
//! Each test takes every seed, and prints a program that fails, shrunk, with its input.

mod brief;
mod built_ins;
#[path = "../common/mod.rs"]
mod common;
#[cfg(unix)]
mod export;
mod fillings;
mod finds;
mod games;
mod grammar;
mod layers;
mod tally;
mod trial;

use std::ops::Range;

use grammar::Grammar;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Rng;
use tally::Tally;
use trial::{Trial, Verdict};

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

/// Boards of one word, of two to eight, and of more.
fn size_of_any_form(rng: &mut Rng) -> (usize, usize) {
    match rng.random_range(0..8) {
        0 => (rng.random_range(9..12), rng.random_range(58..70)),
        1 | 2 => (rng.random_range(5..17), rng.random_range(13..33)),
        _ => (rng.random_range(1..9), rng.random_range(1..9)),
    }
}

/// The input that `<header>` declares. Boards range from nearly uniform to evenly mixed.
fn input(rng: &mut Rng, codes: &str, cases: usize, size: fn(&mut Rng) -> (usize, usize)) -> String {
    let (codes, mut text): (Vec<&str>, _) = (codes.split(' ').collect(), format!("{cases}\n"));
    for _ in 0..cases {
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
    trial_with_cases(grammar, section, seed, 4, size)
}

fn trial_with_cases(
    grammar: &Grammar,
    section: &str,
    seed: u64,
    cases: usize,
    size: fn(&mut Rng) -> (usize, usize),
) -> Trial {
    let rng = &mut Rng::seed_from_u64(seed);
    let boards = [("plain", "0 1 2 3"), ("ranged", "0 1 2 3 5 9"), ("lettered", ". B W 3")];
    let (board, codes) = *boards.choose(rng).unwrap();
    let risk = if rng.random_bool(0.35) { "risky" } else { "safe" };
    Trial::new(grammar.write(section, &[board, risk], rng), input(rng, codes, cases, size))
}

fn hold_equal(section: &str, usual: u64, size: fn(&mut Rng) -> (usize, usize)) {
    compare_all(section, usual, |grammar, seed| {
        let trial = trial(grammar, section, seed, size);
        let verdict = trial.agreed();
        (trial, verdict)
    });
}

/// Shares the seeds between the cores.
fn compare_all(
    title: &str,
    usual: u64,
    compare: impl Fn(&Grammar, u64) -> (Trial, Verdict) + Sync,
) {
    let (grammar, cores) = (Grammar::load(), std::thread::available_parallelism().unwrap().get());
    let share = |core: usize| {
        let mut tally = Tally::default();
        for seed in seeds(usual).skip(core).step_by(cores) {
            let (trial, verdict) = compare(&grammar, seed);
            tally.count(&format!("{title}, seed {seed}"), &trial, verdict);
        }
        tally
    };
    let tally = std::thread::scope(|scope| {
        let shares: Vec<_> = (0..cores).map(|core| scope.spawn(move || share(core))).collect();
        shares.into_iter().map(|share| share.join().unwrap()).fold(Tally::default(), Tally::plus)
    });
    tally.conclude(title);
}

#[test]
#[should_panic(expected = "the kernels meet too many limits")]
fn kernels_that_always_run_out_of_budget_do_not_pass() {
    let (grammar, mut tally) = (Grammar::load(), Tally::default());
    for seed in 0..4 {
        let trial = trial(&grammar, "program_file", seed, |_| (3, 3));
        tally.compare("no budget", &Trial { budgets: [trial.budgets[0], 0], ..trial });
    }
    tally.conclude("no budget");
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

#[test]
fn collections() {
    hold_equal("collection_file", 50, size_of_any_form);
}

#[test]
fn calls() {
    hold_equal("call_file", 50, size_of_any_form);
}

/// The two engines also read input in different ways.
#[test]
fn forms_of_input() {
    let forms = common::files_in(&common::project().join("tests/counterexamples/forms"), "rules");
    compare_all("forms of input", forms.len() as u64, |_, seed| {
        let rules = std::fs::read_to_string(&forms[seed as usize % forms.len()]).unwrap();
        let trial = Trial { budgets: [20_000_000; 2], ..Trial::new(rules, String::new()) };
        let input = trial.command(&["gen", "--seed", &seed.to_string()], "portable").stdout;
        let trial = Trial { input, ..trial };
        let verdict = trial.agreed();
        (trial, verdict)
    });
}

#[test]
fn a_bad_way_to_compile_is_refused() {
    let mut command = common::binary();
    command.args(["run", "boj-9663-n-queens"]).env("GRIDRULE_COMPILE", "soon");
    let error = common::execute(&mut command, "4").error();
    assert!(error.contains("`soon`") && error.contains("`never` or `always`"), "{error}");
}

/// Gives each case of a rule file enough work that 81 of them are shared between two threads, 20 to
/// a share. A test in `src/runtime/run` holds the engine to those figures.
fn on_two_threads(trial: Trial) -> Trial {
    let busy = "run {\nvar odd = 0; repeat 20000 { odd = 1 - odd ** 3 }; print odd";
    assert!(trial.rules.contains("run {"));
    Trial { rules: trial.rules.replacen("run {", busy, 1), args: &["run", "--threads=2"], ..trial }
}

#[test]
fn programs_on_two_threads() {
    let (grammar, mut tally) = (Grammar::load(), Tally::default());
    for seed in seeds(12) {
        let size = |rng: &mut Rng| (rng.random_range(2..5), rng.random_range(3..5));
        let trial = on_two_threads(trial_with_cases(&grammar, "program_file", seed, 81, size));
        let title = format!("two threads, seed {seed}");
        let ran = tally.compare(&title, &trial);
        // Both engines share out cases with the same code, so one thread is the yardstick for that.
        let budget = format!("--budget={}", trial.budgets[0]);
        let flags = ["run", "--threads=1", "--engine=reference", &budget];
        assert!(ran.is_none_or(|ran| ran == trial.command(&flags, "portable")), "{title}");
    }
    tally.conclude("two threads");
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
    let trial = Trial::new(rules.to_owned(), "0 1 1\n1 0 0\n".to_owned());
    let plan = trial.command(&["explain"], "portable").clean();
    assert!(plan.contains("window counts") && !plan.contains("cell by cell"), "{plan}");
    assert_eq!(trial.agreed().unwrap().ran.stdout, "2\n3\n");
}
