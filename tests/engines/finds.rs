//! What the random rule files have found, with the answers worked out from the manual.

use crate::common::run_both;

/// The output of `steps`, after `definitions`, on a small board.
#[track_caller]
fn output(definitions: &str, steps: &str) -> String {
    let rules =
        format!("pieces empty = 0, wall = 1\ninput {{ grid }}\n{definitions}\nrun {{ {steps} }}");
    run_both(&rules, "0 1 0\n0 0 0\n").clean()
}

#[test]
fn a_cell_or_direction_beside_a_pair_keeps_its_type() {
    assert_eq!(output("", "print first(wall) otherwise (height, width)"), "1 2\n");
    assert_eq!(output("", "print (if height > 5 then E else (1, 2)).col"), "2\n");
}

#[test]
fn a_pair_is_one_start_of_a_search() {
    let next = "def next(c) = empty & orthogonal at c";
    assert_eq!(output(next, "print explore((1, 1), next)[@c1]"), "4\n");
}

#[test]
fn a_recursion_may_give_a_cell_a_direction_or_a_piece() {
    for (value, shown) in [("@b1", "1 2\n"), ("S", "1 0\n"), ("wall", "1\n")] {
        let def = format!("def last_of(n) = if n == 0 then {value} else last_of(n - 1)");
        assert_eq!(output(&def, "print last_of(3)"), shown);
    }
}

#[test]
fn a_pair_in_an_unused_def_may_be_a_cell() {
    let rules = "def spare(n) = (if n > 0 then (n + 1, n + 1) else @a1).row\nrun { print 1 }";
    assert_eq!(crate::common::run_both(rules, "").clean(), "1\n");
}
