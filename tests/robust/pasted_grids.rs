//! Grids as people paste them: with no size, packed, or all on one line.

use crate::common::{Folder, run_both};

const RULES: &str = r#"
    pieces blank = ".", number = 0..16
    input { optional n in 1..9, m in 1..9; grid n by m }
    run { print n, m, board over cells }"#;

#[test]
fn a_grid_is_measured_if_its_size_is_left_out() {
    for (input, printed) in [
        ("2 3\n1 . 12\n0 5 .\n", "2 3 1 . 12 0 5 ."),
        ("1 . 12\n0 5 .\n", "2 3 1 . 12 0 5 ."),
        ("\u{FEFF}\r\n1,.,12\r\n\r\n0,5,.", "2 3 1 . 12 0 5 ."),
        ("012\n.5.\n", "2 3 0 1 2 . 5 ."),
        ("012\n000\n", "2 3 0 1 2 0 0 0"),
        ("[[\"1\",\".\",\"12\"],[\"0\", \"5\", \".\"]]", "2 3 1 . 12 0 5 ."),
        ("1 2 3\n", "1 3 1 2 3"),
        ("1.2.3.4.5", "3 3 1 . 2 . 3 . 4 . 5"),
        ("000000001\n", "3 3 0 0 0 0 0 0 0 0 1"),
        ("2 3\n1.2.3.\n", "2 3 1 . 2 . 3 ."),
    ] {
        assert_eq!(run_both(RULES, input).clean(), format!("{printed}\n"), "{input}");
    }
}

#[test]
fn a_blank_line_ends_a_measured_grid_that_is_not_the_last() {
    let rules = "board n by m
        input { cases until end; optional n, m; grid as a; grid as b }
        run { print n, m, sum(a * b) }";
    assert_eq!(run_both(rules, "1 2 3\n\n4 5 6\n1 1\n7\n8\n").clean(), "1 3 32\n1 1 56\n");
}

#[test]
fn a_fault_in_a_pasted_grid_is_named() {
    for (input, message) in [
        ("1.2.3.4.", "8 characters, which make no square"),
        ("1.2.x.4.5", "`x` is not a piece"),
        ("1.2\n.x.\n4.5", "`x` is not a piece"),
        ("1.2\n.3..\n4.5.", "row 1 of the grid has 3 cells, but it needs 4"),
        ("", "the input is empty"),
    ] {
        let error = run_both(RULES, input).error();
        assert!(error.contains(message), "{input}: {error}");
    }
    assert!(run_both(RULES, &".".repeat(100)).stderr.contains("`n` is 10"));
}

#[test]
fn only_the_size_of_the_next_grid_can_be_optional() {
    for lines in [
        "optional n, m",
        "optional n; grid n by n",
        "optional m, n; grid n by m",
        "optional n, m; k; grid n by m",
        "optional n, m; grid flat n by m",
        "optional n, m; grid 2 by n by m",
        "optional n, m; grid n by m as names of words",
        "repeat 2 { optional n, m }",
    ] {
        let error = run_both(&format!("input {{ {lines} }}\nrun {{ print 1 }}"), "").error();
        assert!(error.contains("can be `optional`"), "{lines}: {error}");
    }
    let named = "input { optional in 1..9, n }\nrun { print optional + n }";
    assert_eq!(run_both(named, "1 2").clean(), "3\n");
}

#[test]
fn a_grid_of_numbers_and_marks_keeps_its_promise() {
    let rules = r#"input { grid 1 by 3 as clue in 10..12 or "-" or 0 }
        run { print sum(clue over (clue > 0)), count(clue == "-") }"#;
    assert_eq!(run_both(rules, "12 - 0").clean(), "12 1\n");
    for input in ["12 - 9", "12 - x"] {
        assert!(run_both(rules, input).stderr.contains("broken-promise"), "{input}");
    }
    let folder = Folder::with(&[("a.rules", rules)]);
    for seed in ["1", "2", "3"] {
        let input = folder.gridrule(&["gen", "a.rules", "--seed", seed], "").clean();
        assert!(input.split_whitespace().all(|word| ["10", "11", "12", "-", "0"].contains(&word)));
    }
}

#[test]
fn a_kakuro_in_another_notation_is_no_grid_of_walls() {
    let run = |row: &str| {
        let input = format!("3 3\n- 4, 7,\n,3 0 0\n{row}\n");
        crate::common::gridrule(&["run", "kakuro", "--strict"], input)
    };
    assert_eq!(run(",8 0 0").clean(), "- - -\n- 1 2\n- 3 5\n");
    for row in [",8 . .", "\\8 0 0", ",8. 0 0"] {
        assert!(run(row).error().contains("broken-promise"), "{row}");
    }
}
