//! What `gen` prints.

use std::collections::BTreeSet;

use crate::common::{Folder, files_in, gridrule, project};
use crate::{SHORT_CLIMB, numbers};

const MAX: [&str; 2] = ["--max", SHORT_CLIMB];

fn generated(rules: &str, flags: &[&str]) -> String {
    gridrule(&[&["gen", rules], flags].concat(), "").clean()
}

fn strict_answer(rules: &str, input: &str) -> String {
    gridrule(&["run", rules, "--strict"], input).clean()
}

fn generated_from(rules: &str, flags: &[&str]) -> crate::common::Ran {
    Folder::with(&[("own.rules", rules)])
        .gridrule(&[&["gen", "own.rules", "--seed", "1"], flags].concat(), "")
}

#[test]
fn every_form_of_input_is_valid_and_varied() {
    let forms = files_in(&project().join("tests/counterexamples/forms"), "rules");
    assert!(forms.len() >= 8);
    for rules in forms.iter().map(|path| path.to_str().unwrap()) {
        let answer =
            |seed: u32| strict_answer(rules, &generated(rules, &["--seed", &seed.to_string()]));
        assert!((0..10).map(answer).collect::<BTreeSet<_>>().len() > 2, "{rules}");
        strict_answer(rules, &generated(rules, &["--seed", "1", "--max", SHORT_CLIMB]));
    }
}

#[test]
fn a_seed_decides_the_input() {
    let input = |seed| generated("othello", &["--seed", seed]);
    assert_eq!(input("7"), input("7"));
    assert_ne!(input("7"), input("8"));
    assert_ne!(generated("othello", &MAX), generated("othello", &MAX));
}

#[test]
fn max_reaches_the_limits_of_the_statement() {
    let largest = |rules| generated(rules, &["--max", "--seed", "1", SHORT_CLIMB]);
    assert_eq!(numbers(&largest("home-security")).len(), 1 + 50 * (2 + 20 * 20));
    assert_eq!(numbers(&largest("othello")).len(), 1 + 50 * (2 + 60 * 3));
    assert_eq!(numbers(&largest("boj-1986-safe-squares")).len(), 2 + 3 * (1 + 100 * 2));
    let maze = numbers(&largest("tests/counterexamples/forms/maze.rules"));
    assert!((1800..=2000).contains(&(maze[0] * maze[1])), "{maze:?}");
    let odd = generated_from("input { n in 1..1000; require n % 2 == 1; xs[n] }", &MAX);
    assert_eq!(numbers(&odd.clean())[0], 999);
    let zeros = "grid n by n in 0..100; require (board == 0) == (row == col)";
    let even = format!("input {{ n in 4..20; require n % 2 == 0; {zeros} }}");
    assert_eq!(numbers(&generated_from(&even, &MAX).clean())[0], 20);
}

#[test]
fn lists_with_a_promised_total_are_as_many_and_as_long_as_it_allows() {
    for (turns, longest, total) in [(5000, 100_000_000, 10_000), (100, 1000, 7000)] {
        let lists = format!("n in 1..{turns}; repeat n {{ k in 1..{longest}; xs[k] in 1..9 }}");
        let rules = format!("input {{ {lists}; require sum(k) <= {total} }}\nrun {{ print n }}");
        let input = numbers(&generated_from(&rules, &["--max", "--budget=2000000"]).clean());
        assert_eq!((input[0], input.len() as i64), (turns, 1 + turns + total));
    }
}

#[test]
fn max_warns_if_it_has_no_room_for_what_the_rules_allow() {
    let board = "board n by n\ninput { n in 1..100000 }\nrun { print n }";
    let ran = generated_from(board, &MAX);
    assert!(ran.stderr.contains("smaller than the rules allow"), "{ran:?}");
    assert!((4000..=4096).contains(&numbers(&ran.stdout)[0]), "{ran:?}");
    let promised = board.replace("100000", "100000; require n <= 3000");
    assert_eq!(generated_from(&promised, &MAX).clean(), "3000\n");
}

#[test]
fn a_list_as_long_as_the_first_release_could_make_is_still_made() {
    let ran = generated_from("input { xs[10000000] in 7..7 }\nrun { print 1 }", &[]);
    assert_eq!(ran.clean().matches('7').count(), 10_000_000);
}

#[test]
fn a_case_that_cannot_be_held_is_refused() {
    for input in ["xs[12000000]", "repeat 4000000 { x }", "n in 5000..6000; grid n by n"] {
        let error = generated_from(&format!("input {{ {input} }}\nrun {{ print 1 }}"), &[]).error();
        assert!(error.contains("no case that is small enough to hold"), "{error}");
    }
    let many = "input { cases exactly 100000; xs[1000] }\nrun { print 1 }";
    let error = generated_from(many, &["--out", "tests"]).error();
    assert!(error.contains("room for 671 cells"), "{error}");
}

#[test]
fn turns_that_must_differ_use_up_every_value() {
    for (block, promise) in [
        ("{ a in 1..10, b in 1..10 }", "count(set(zip(a, b))) == n"),
        ("{ a in 1..100, b in 1..100 } as all", "distinct(p.a for p in all)"),
    ] {
        let rules = format!("input {{ n in 1..100; repeat n {block}; require {promise} }}");
        let input = numbers(&generated_from(&rules, &MAX).clean());
        assert_eq!((input[0], BTreeSet::from_iter(input[1..].chunks(2)).len()), (100, 100));
    }
}

#[test]
fn promises_about_each_item_are_kept_in_long_lists() {
    let rules = "input {
        n in 1..5000
        repeat n { id in 1..5000, rank in 1..5000, even in 0..99 } as all
        odd[n] in 0..99
        require distinct(p.id for p in all) and distinct(p.rank for p in all)
        require all(p.even % 2 == 0 for p in all) and all(x % 2 == 1 for x in odd)
    }";
    let input = numbers(&generated_from(rules, &MAX).clean());
    assert_eq!(input.len(), 1 + 4 * 5000);
    let (turns, odd) = input[1..].split_at(3 * 5000);
    let column = |at| turns.chunks(3).map(move |turn| turn[at]);
    assert_eq!([0, 1].map(|at| BTreeSet::from_iter(column(at)).len()), [5000; 2]);
    assert!(column(2).all(|even| even % 2 == 0) && odd.iter().all(|odd| odd % 2 == 1));
}

#[test]
fn turns_can_be_made_to_rise() {
    let rules = "input { n in 1..500; repeat n { t in 1..9999 }; require t == sorted(set(t)) }";
    let input = numbers(&generated_from(rules, &MAX).clean());
    assert!(input.len() == 501 && input[1..].is_sorted_by(|a, b| a < b), "{input:?}");
}

#[test]
fn a_turn_that_is_drawn_again_leaves_no_trace() {
    let rules = "var total = 0
        input { repeat 300 { x in -9..9; total += x; require total in 0..9 } }";
    let mut total = 0;
    for step in numbers(&generated_from(rules, &[]).clean()) {
        total += step;
        assert!((0..=9).contains(&total));
    }
}

#[test]
fn promises_size_what_has_no_count() {
    for (steps, least, most) in [
        ("repeat until end { x }; require count(x) in 1025..3450", 1025, 3450),
        ("xs[]; require 200 < count(xs) < 300", 201, 299),
        ("n in 700..700, xs[]; require count(xs) == n", 701, 701),
        ("grid; require height in 3..7 and 150 == width", 3 * 150, 7 * 150),
    ] {
        let rules = format!("input {{ {steps} }}");
        let length = |flags| numbers(&generated_from(&rules, flags).clean()).len();
        assert!((least..=most).contains(&length(&[])), "{steps}");
        assert_eq!(length(&MAX), most, "{steps}");
    }
}

#[test]
fn cases_may_exceed_the_statement_but_not_the_format() {
    let ran =
        gridrule(&["run", "othello"], generated("othello", &["--cases", "300", "--seed", "1"]));
    assert_eq!(ran.stdout.lines().count(), 300);
    assert!(ran.stderr.contains("does not allow 300 cases"), "{ran:?}");
    let error = gridrule(&["gen", "omok", "--cases", "2"], "").error();
    assert!(error.contains("this input always has one case"), "{error}");
    assert_eq!(gridrule(&["gen", "othello", "--cases", "0"], "").status, Some(2));
}

#[test]
fn cases_that_cannot_all_be_held_are_refused_at_once() {
    let folder = ["--out", "tests", "--count", "1"];
    for (cases, flags) in [("exactly 1000000000", &[][..]), ("1..1000000000", &folder)] {
        let rules = format!("input {{ cases {cases}; n in 1..5 }}\nrun {{ print n }}");
        let error = generated_from(&rules, flags).error();
        assert!(error.contains("1000000000 cases would take too much memory"), "{error}");
    }
}

#[test]
fn rules_that_allow_no_input_are_told_why() {
    let cases = [
        ("input {\n n in 1..5\n require n > 1\n require n > 9\n}", "own.rules:4:10"),
        ("pieces a = 0, b = 1\ninput {\n grid 2 by 2\n require count(b) == 5\n}", "own.rules:4:10"),
        ("input { n in 1..3, m in 5..n }", "there is nothing to choose from"),
        ("input { n in 1..3 }\nrun { print n // 0 }", "division by zero"),
        ("run { print 1 }", "no `input` block"),
        (
            "extends \"othello\" with size = 4\noverride input { repeat 13 { place as \"{spot}\" } }",
            "no game that lasts long enough",
        ),
    ];
    for (rules, expected) in cases {
        let ran = generated_from(rules, &[]);
        assert_eq!(ran.stdout, "");
        let error = ran.error();
        assert!(error.contains(expected), "{error}");
    }
}

#[test]
fn cases_on_which_the_rules_fail_are_left_out_with_a_warning() {
    let ran =
        generated_from("input { cases; n in 0..1 }\nrun { print 6 // n }", &["--cases", "30"]);
    assert_eq!((ran.status, &numbers(&ran.stdout)[1..]), (Some(0), &[1; 30][..]));
    assert!(ran.stderr.contains("I left out cases on which the rules fail: division by zero"));
}

#[test]
fn a_recipe_makes_about_half_of_the_cases() {
    let rules = "input { cases; grid 3 by 3 in 0..9999 }
        generate \"marked\" { some spot in border; some n in 1..2; spot -> 7770 + n }";
    let cells = numbers(&generated_from(rules, &["--cases", "200"]).clean());
    let places =
        cells[1..].chunks(9).filter_map(|grid| grid.iter().position(|n| (7771..=7772).contains(n)));
    let places: Vec<usize> = places.collect();
    assert!((70..=130).contains(&places.len()), "{}", places.len());
    assert_eq!(BTreeSet::from_iter(places), BTreeSet::from([0, 1, 2, 3, 5, 6, 7, 8]));
}

#[test]
fn some_picks_afresh_in_each_turn_of_a_loop() {
    let rules = "input { cases; grid 20 by 20 in 1..9_000_000_000_000 }
        generate \"thousands\" {
            for c in cells {
                some k in 1..9_000_000_000
                if c.row == 1 { some few in {1, 2, 3}; c -> 1000 * few } else { c -> 1000 * k }
            }
        }";
    let input = numbers(&generated_from(rules, &["--cases", "9"]).clean());
    let cells =
        input[1..].chunks(400).find(|cells| cells[0] % 1000 == 0 && cells[0] <= 3000).unwrap();
    assert_eq!(BTreeSet::from_iter(&cells[..20]), BTreeSet::from([&1000, &2000, &3000]));
    assert_eq!(BTreeSet::from_iter(&cells[20..]).len(), 380);
    assert!(cells.iter().any(|&cell| cell > 8_000_000_000_000));
}

#[test]
fn a_recipe_keeps_a_promise_that_search_cannot() {
    let rules = "input { grid 4 by 4 in 0..99999; require board[1, 1] * 7919 % 99991 in {7919} }
        generate \"key\" { @a1 -> 1 }";
    assert_eq!(numbers(&generated_from(rules, &[]).clean())[0] % 99991, 1);
}

#[test]
fn a_recipe_sets_what_the_input_reads() {
    let rules = r#"input {
            cases
            n in 1..9, key in 0..999_999_999
            grid n by n in 0..9
            grid as cost in 0..99
            m in 0..9
            repeat m { spot in cells, way in {"up": N, "down": S}, k in 1..5, xs[k] } as moves
        }
        generate "all" {
            n = 2
            key = 1
            cells -> height
            cost = 10 * row + col
            moves = [(@b1, S, 2, [7, key]), (@a2, N, 1, [n])]
        }"#;
    let input = "2 1\n2 2\n2 2\n11 12\n21 22\n2\n1 2 down 2 7 1\n2 1 up 1 2\n";
    assert!(generated_from(rules, &["--cases", "9"]).clean().contains(input));
}

#[test]
fn a_recipe_is_shown_the_value_that_spoils_it() {
    let rules = "input {\n cases\n n in 1..9\n}\ngenerate \"ten\" { n = 10 }";
    let ran = generated_from(rules, &["--cases", "20"]);
    assert!(ran.stderr.contains("the recipe's value is not among those"), "{ran:?}");
}

#[test]
fn a_recipe_that_never_works_is_reported() {
    let rules = "input { cases; grid 2 by 2 in 0..1 }\ngenerate \"too big\" { cells -> 5 }";
    let ran = generated_from(rules, &["--cases", "20"]);
    assert_eq!(ran.status, Some(0));
    assert!(ran.stderr.contains("this recipe gave no valid case"), "{ran:?}");
}
