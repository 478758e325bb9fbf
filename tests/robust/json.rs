//! Grids and lists in brackets.

use crate::{answer, assert_unreadable};

const GRID: &str = "input { grid }\nrun { print board }";

#[test]
fn a_grid_is_read_as_any_other() {
    for input in [
        "[[0,1],[1,0]]",
        "[[\"0\",\"1\"],[\"1\",\"0\"]]\n",
        "[\"01\", \"10\"]",
        "[\r\n  [0, 1],\r\n  [1, 0],\r\n]\r\n",
        "[['0', '1'], ['1', '0']]",
        "[[0 1]\n [1 0]]",
    ] {
        assert_eq!(answer(GRID, input), "0 1\n1 0\n");
        let sized = "pieces a = 0, b = 1\ninput { cases; n; grid n by n }\nrun { print count(b) }";
        assert_eq!(answer(sized, &format!("2\n2\n{input}\n1\n1\n")), "2\n1\n");
    }
}

#[test]
fn lists_pairs_and_records_are_read_as_any_other() {
    let rules = "board 3 by 3
        input from 0 {
            xs[]; n; ys[n]; zs[]
            spots[] in cells
            repeat 2 { spot in cells, weight } as loads
            repeat 2 { rows[] }
            repeat 2 { each[] }
        }
        run { print xs, count(ys), zs, spots, loads, [count(r) for r in rows + each] }";
    let input = "[3,-1]\n0\n[9]\n[[0,1],\n[2,2]]\n[[0,0,7],[[1,0],8]]\n[[],[1,2]]\n[1]\n[1,2,3]\n";
    assert_eq!(answer(rules, input), "3 -1 0 9 1 2 3 3 1 1 7 2 1 8 0 2 1 3\n");
}

#[test]
fn json_has_words_in_quotes_and_may_name_its_values() {
    let rules = r#"input json {
            cases until end
            grid packed
            name as word, packed ways[] in {"U": 1, "\\": 2}
            repeat until end { op, if op == 1 { text as line } } as all
            k
        }
        run { print board packed; print name, ways, join([u.text for u in all], "|"), k }"#;
    let case = r#"map = ["/\\", " ["], s = "a \"가\"", w = "U\\", all = [[1,"x, y"],[2]], k = 5"#;
    let output = "/\\\n [\na \"가\" 1 2 x, y| 5\n";
    assert_eq!(answer(rules, &format!("{case}\n{case}")), output.repeat(2));
}

#[test]
fn a_log_of_moves_may_be_a_list_of_pairs() {
    let rules = r#"extends "tic-tac-toe"
        input from 0 { repeat until end { mark as "{spot.row} {spot.col}" } }
        run { print board packed }"#;
    assert_eq!(answer(rules, "[[0,0],\n[2,0],\n[1,1]]"), "X..\n.X.\nO..\n");
}

#[test]
fn brackets_that_the_rules_can_read_are_still_cells() {
    let rules = "input { grid packed }\nrun { print width }";
    assert_eq!(answer(rules, "[][]\n"), "4\n");
    assert_unreadable(rules, "[\"ab\",\"cd\"]\n", "if this is JSON, write `input json`");
    let words = "input { grid; name as word }\nrun { print name }";
    assert_unreadable(words, "[[1]]\nkim\n", "say so with `input json");
}

#[test]
fn mistakes_are_named() {
    for (input, expected) in [
        ("[[1,2],[3]]", "row 2 of the grid has 1 cell, but it needs 2"),
        ("[[1,2],[3,4]", "ends before the closing `]`"),
        ("[[1,,2]]", "empty cell"),
        ("[[,2]]", "empty cell"),
        ("[1,2]", "I expected a `[`, but found `1`"),
        ("[[1,[2]]]", "I expected a cell, but found `[`"),
        ("[[1,x]]", "must be a number"),
        ("[[\"1]]", "never closed"),
        ("[\"\\q\"]", "cannot read this escape"),
        ("[]", "a board cannot be 0 by 0"),
        ("[[]]", "a board cannot be 1 by 0"),
        ("[[1]]]", "more data after the last case"),
    ] {
        assert_unreadable(GRID, input, expected);
    }
    let pairs = "input json { n; repeat n { a, b } }\nrun { print a }";
    assert_unreadable(pairs, "1 [[1]]", "this list ends before `b`");
    assert_unreadable(pairs, "1 [[1,2,3]]", "too many values");
    assert_unreadable(pairs, "2 [[1,2]]", "has 1 item, but it needs 2");
    assert_unreadable(pairs, "1\n1 2\n", "I expected a `[`");
}

#[test]
fn a_choice_in_quotes_may_hold_a_space() {
    let rules = r#"input json { steps[] in {"E 1": 1, "E 2": 2} }; run { print sum(steps) }"#;
    assert_eq!(answer(rules, r#"["E 2","E 1"]"#), "3\n");
    let checked =
        crate::common::Folder::with(&[("a.rules", rules)]).gridrule(&["check", "a.rules"], "");
    assert!(!checked.stderr.contains("warning"), "{}", checked.stderr);
}

#[test]
fn json_in_the_input_and_in_the_answer_are_independent() {
    let rules = |input: &str, accept: &str| format!("{input}\nrun {{ print 1 }}\n{accept}");
    gridrule::Rules::compile("form.rules", rules("input json { n }", "accept { \"{a}x{b}\" }"))
        .unwrap();
    crate::assert_refused(
        &rules("input { n }", "accept json { \"{a}x{b}\" }"),
        "its own punctuation",
    );
    crate::assert_refused(
        &rules("board 2 by 1 by 1", "accept json { grid as g }"),
        "cannot be read as JSON",
    );
}

#[test]
fn a_value_with_the_name_of_another_is_doubted() {
    let rules = "input json { h; w }\nrun { print h, w }";
    assert_eq!(answer(rules, "h = 1, w = 2"), "1 2\n");
    assert_eq!(answer(rules, "rows = 1, cols = 2"), "1 2\n");
    let ran = crate::common::run_both(rules, "w = 1, h = 2");
    assert!(ran.stderr.contains("this is called `w`, but is read as `h`"), "{ran:?}");
}

#[test]
fn curly_quotes_do_not_split_a_word() {
    let rules = "input json { words[] as word }\nrun { print count(words) }";
    assert_eq!(answer(rules, "[\"a b\"]"), "1\n");
    assert!(
        crate::common::run_both(rules, "[“a b”]").error().contains("this quote is a curly one")
    );
}
