//! `gen --max` climbs toward work and an answer, and `stress` toward the bounds in the rules.

use std::collections::BTreeSet;

use crate::common::{BINARY, Folder, project};
use crate::{SHORT_CLIMB, numbers, section};

fn marbles() -> String {
    std::fs::read_to_string(project().join("tests/counterexamples/marbles.rules")).unwrap()
}

fn largest(rules: &str, seed: u32) -> (Folder, String) {
    let folder = Folder::with(&[("a.rules", rules)]);
    let input = folder.gridrule(&["gen", "a", "--max", SHORT_CLIMB, &format!("--seed={seed}")], "");
    (folder, input.clean())
}

fn answers_to_largest(rules: &str) -> Vec<i64> {
    let answer =
        |(folder, input): (Folder, String)| folder.gridrule(&["run", "a", "--strict"], input);
    (1..=3).map(|seed| numbers(&answer(largest(rules, seed)).clean())[0]).collect()
}

#[test]
fn the_largest_input_has_an_answer() {
    let downhill = "input { m in 1..40, n in 1..40; grid m by n in 1..10000 }
        def ways(c) = if c == (m, n) then 1 else sum(ways(to) for to in orthogonal at c if board[to] < board[c])
        run { print ways(@a1) }";
    for rules in [downhill, &marbles()] {
        let answers = answers_to_largest(rules);
        assert!(answers.iter().all(|&answer| answer > 0), "{answers:?}");
    }
}

/// A random list has half of its 1,770 pairs out of order.
#[test]
fn the_largest_input_takes_nearly_the_most_work() {
    let swaps = "input { n in 1..60; given[n] in 1..1000 }
        run {
            var xs = given; var swaps = 0
            for i in 1..n - 1 {
                var j = i
                while j > 0 and xs[j - 1] > xs[j] { xs[j - 1], xs[j] = xs[j], xs[j - 1]; j -= 1; swaps += 1 }
            }
            print swaps
        }";
    let answers = answers_to_largest(swaps);
    assert!(answers.iter().all(|&swaps| swaps > 1600), "{answers:?}");
}

#[test]
fn stress_finds_a_program_whose_bound_is_out_by_one() {
    for (bound, right, wrong) in [("<= 11", "-1", "11"), ("<= 9", "10", "-1")] {
        let mistaken = marbles().replace("<= 10", bound);
        let folder = Folder::with(&[("right.rules", &marbles()), ("wrong.rules", &mistaken)]);
        let ran =
            folder.gridrule(&["stress", "right", "--seed=1", "--", BINARY, "run", "wrong"], "");
        let answers = ["Right answer", "Your answer"].map(|title| section(&ran.stdout, title));
        assert_eq!(answers, [right, wrong]);
    }
}

#[test]
fn ten_thousand_different_values_are_a_permutation() {
    for list in ["repeat m { z in 1..10000 }", "z[m] in 1..10000"] {
        for promise in ["count(set(z)) == m", "distinct(z)"] {
            let rules =
                format!("input {{ m in 1..10000; {list}; require {promise} }}\nrun {{ print m }}");
            let input = numbers(&largest(&rules, 1).1);
            assert_eq!(
                (input[0], BTreeSet::from_iter(&input[1..]).len()),
                (10_000, 10_000),
                "{rules}"
            );
        }
    }
}
