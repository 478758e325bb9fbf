//! Text with holes, and turns that share a line.

use crate::{answer, assert_refused, assert_unreadable};

const PATHS: &str = r#"input {
        repeat until end { repeat until end joined by " -> " { "{x},{y}" } as points } as paths
    }
    run { for path in paths { print path.points } }"#;

#[test]
fn values_are_read_from_between_their_punctuation() {
    let rules = r#"board 9 by 9
        input (col, row) from 0 {
            "rect {w}x{h}", "p={a}-{b}"
            "{op in {"turn": 0, "turn on": 1}} {spot in cells} → {way in {"L": -1, "R": 1}}{k}"
        }
        run { print w, h, a, b, op, spot, way * k }"#;
    let input = "rect 3x12 p=-1--2\r\nturn on 4,0 → L8\r\n";
    assert_eq!(answer(rules, input), "3 12 -1 -2 1 1 5 -8\n");
    assert_unreadable(rules, "rect 3*2", "I expected `x`, but found `*2`");
    assert_unreadable(rules, "rect 3x\n2", "this line ends before `h`");
    assert_unreadable(rules, "rect ax2", "`w` must be a number");
    assert_unreadable(rules, "rect 3x2 p=1-2.5\n", "too many values");
    assert_unreadable(rules, "rect 3x2 p=1-2\nflip 4,0", "`op` cannot be `flip`");
    assert_unreadable(rules, "rect 3x2 p=1-2\n", "the input ends before `op`");
}

#[test]
fn a_joined_repeat_ends_with_its_line() {
    let output = "498 4 498 6\n5 3\n1 2 3 4 5 6\n";
    assert_eq!(answer(PATHS, "498,4 -> 498,6\n5,3\n\n1,2->3,4 -> 5, 6 "), output);
    assert_unreadable(PATHS, "1,2 3,4\n", "I expected `->`, but found `3`");
    assert_unreadable(PATHS, "1,2 ->\n3,4\n", "this line ends before `x`");
    let commas = "input { repeat until end joined by \",\" { xs } }\nrun { print xs }";
    assert_eq!(answer(commas, "3,4,-3\n"), "3 4 -3\n");
    assert_unreadable(commas, "3,,4\n", "empty cell");
    assert_unreadable(commas, "3-4\n", "I expected `,`");
}

#[test]
fn a_joined_repeat_may_have_a_count_and_go_on_with_a_line() {
    let rules = r#"input { cases; n, repeat n joined by ";" { t, if t == 1 { k } } }
        run { print t, "/", k }"#;
    assert_eq!(answer(rules, "3\n2 1 7;2\n0\n1 1 9\n"), "1 2 / 7 0\n / \n1 / 9\n");
    assert_unreadable(rules, "2\n2 2\n1 2\n", "this line ends before `;`");
    assert_unreadable(rules, "1\n1 2;2\n", "too many values");
}

#[test]
fn mistakes_in_the_rules_are_refused() {
    assert_refused("input { \"{a}{b}\" }", "nothing shows where this number ends");
    assert_refused("input { \"{a + 1}\" }", "holds a name");
    assert_refused("input { n, repeat n { a } }", "reads lines of its own");
    assert_refused("input { repeat 2 joined by \"\" { a } }", "cannot stand between turns");
    assert_refused("input { repeat 2 joined by \";\" { grid as g } }", "in a joined `repeat`");
    assert_refused("input json { \"{a}x{b}\" }", "JSON has its own punctuation");
}

#[test]
fn a_syntax_error_in_accept_is_explained_as_one_in_input_is() {
    assert_refused("accept { grid 3 by }", "in this `grid`");
    assert_refused("accept { a in , b }", "in this line of `accept`");
    assert_refused("finally x { }", "in this `finally`");
}
