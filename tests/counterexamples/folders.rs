//! `gen --out` and `--pin`, and the folders that `test --cases` reads.

use std::collections::BTreeSet;
use std::fs;

use crate::common::{Folder, files_in};
use crate::numbers;

const SUMS: &str =
    "input { cases 1..5; n in 1..200, k in 1..n; xs[n] in 0..99 }\nrun { print sum(xs) * k }";

fn generate(folder: &Folder, flags: &str) -> crate::common::Ran {
    let line = format!("gen a --seed=1 --budget=2000000 {flags}");
    folder.gridrule(&Vec::from_iter(line.split_whitespace()), "")
}

/// Each case as its numbers.
fn cases(input: &str) -> Vec<Vec<i64>> {
    let lines: Vec<&str> = input.lines().skip(1).collect();
    lines.chunks(2).map(|lines| numbers(&lines.join(" "))).collect()
}

#[test]
fn tests_go_from_small_to_largest_and_have_their_answers() {
    let folder = Folder::with(&[("a.rules", SUMS)]);
    assert_eq!(generate(&folder, "--out t/all --count 12").clean(), "Wrote 12 tests to t/all.\n");
    let paths = files_in(&folder.path().join("t/all"), "in");
    assert!(paths[0].ends_with("01.in") && paths[11].ends_with("12.in"));
    let inputs: Vec<String> = paths.iter().map(|path| fs::read_to_string(path).unwrap()).collect();
    assert!(inputs.is_sorted_by_key(String::len) && BTreeSet::from_iter(&inputs).len() == 12);
    assert!(inputs[0].len() < 60, "{}", inputs[0]);
    assert_eq!(cases(&inputs[11]).iter().map(|case| case[0]).collect::<Vec<_>>(), [200; 5]);
    for (path, input) in paths.iter().zip(&inputs) {
        let answer = |case: &Vec<i64>| case[2..].iter().sum::<i64>() * case[1];
        let stored = numbers(&fs::read_to_string(path.with_extension("out")).unwrap());
        assert_eq!(stored, Vec::from_iter(cases(input).iter().map(answer)));
    }
}

#[test]
fn a_folder_that_would_be_too_large_is_refused_before_it_is_made() {
    // Each test has 2 MB, so a thousand have twice the limit.
    let rules = "input { xs[200000] in 100000000..999999999 }\nrun { print xs[0] }";
    let folder = Folder::with(&[("a.rules", rules)]);
    assert!(generate(&folder, "--out t --count 1000").error().contains("more than 1 GiB"));
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[test]
fn nothing_is_written_if_a_name_is_taken() {
    let folder = Folder::with(&[("a.rules", SUMS), ("03.out", "mine")]);
    assert!(generate(&folder, "--out . --count 5").error().contains("03.out is there already"));
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
    assert_eq!(fs::read_to_string(folder.path().join("03.out")).unwrap(), "mine");
    assert!(generate(&folder, "--out 03.out").error().contains("cannot write"));
    assert_eq!(generate(&folder, "--count 5").status, Some(2));
}

#[test]
fn rules_with_few_inputs_get_each_once() {
    let folder = Folder::with(&[("a.rules", "input { n in 1..3 }\nrun { print n }")]);
    assert!(generate(&folder, "--out t").clean().starts_with("Wrote 3 tests to t, as"));
    let read = |path| fs::read_to_string(path).unwrap();
    assert_eq!(
        String::from_iter(files_in(&folder.path().join("t"), "in").iter().map(read)),
        "1\n2\n3\n"
    );
}

#[test]
fn a_pin_holds_in_every_case_and_moves_the_numbers_that_it_depends_on() {
    let folder = Folder::with(&[("a.rules", SUMS)]);
    for flags in ["--cases 30", "--max"] {
        let input = generate(&folder, &format!("--pin k=150 --pin xs=7 {flags}")).clean();
        let is_pinned =
            |case: &Vec<i64>| case[0] >= 150 && case[1] == 150 && case[2..].iter().all(|&x| x == 7);
        assert!(cases(&input).iter().all(is_pinned), "{input}");
    }
    assert!(
        cases(&generate(&folder, "--pin n=7 --max").clean()).iter().all(|case| case.len() == 9)
    );
    assert!(generate(&folder, "--pin n=201").error().contains("does not allow the pinned value"));
    assert!(generate(&folder, "--pin m=1").error().contains("it reads `k`, `n` and `xs`"));
    assert!(generate(&folder, "--pin n=2 --pin n=3").error().contains("two values"));
    assert_eq!(generate(&folder, "--pin n=seven").status, Some(2));
}

#[test]
fn cases_may_be_ans_files_or_a_sample_of_swea() {
    let folder = Folder::with(&[
        ("a.rules", "input { n }\nrun { print 2 * n }"),
        ("1.in", "1"),
        ("1.ans", "2"),
        ("sample_input.txt", "4\r\n"),
        ("sample_output.txt", "9\r\n"),
        ("stray.ans", "0"),
    ]);
    let report = folder.gridrule(&["test", "a", "--cases", "."], "").stdout.replace('\\', "/");
    assert_eq!(report, "ok    a: ./1.in\nFAIL  a: ./sample_input.txt\n1 passed, 1 failed\n");
}

#[test]
fn each_recipe_has_a_largest_test_though_the_rules_find_it_easy() {
    let rules = r#"
        input { n in 1..200; xs[n] in 1..99 }
        run { print count(a for a in xs for b in set(xs) if a < b) }
        generate "ones" { xs = [1 for _ in 1..n] }
        generate "twos" { xs = [2 for _ in 1..n] }"#;
    for flags in ["--count 5 --max", "--count 8"] {
        let folder = Folder::with(&[("a.rules", rules)]);
        generate(&folder, &format!("--out t {flags}")).clean();
        let read = |path| numbers(&fs::read_to_string(path).unwrap());
        let inputs = Vec::from_iter(files_in(&folder.path().join("t"), "in").into_iter().map(read));
        for item in [1, 2] {
            assert!(inputs.contains(&[vec![200], vec![item; 200]].concat()), "{flags}: {item}");
        }
    }
}
