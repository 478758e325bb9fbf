//! Large jobs, plainly worded, that the default engine must finish within its limits.

use crate::common::{Folder, binary, execute};

/// The answer, which must be the same whether or not hot code is compiled.
#[track_caller]
fn answer(rules: &str, flags: &[&str]) -> String {
    let folder = Folder::with(&[("large.rules", rules)]);
    let mut command = binary();
    command.args(["run", "large"]).args(flags).current_dir(folder.path());
    let usual = execute(&mut command, "").clean();
    assert_eq!(execute(command.env("GRIDRULE_COMPILE", "never"), "").clean(), usual);
    usual
}

#[test]
fn a_recursion_a_million_calls_deep() {
    let remembered = "def total(n) = if n == 0 then 0 else n + total(n - 1)
        run { print total(1_000_000) }";
    assert_eq!(answer(remembered, &[]), "500000500000\n");
    let procedure = "var total = 0
        def add(n) { if n > 0 { add(n - 1); total += n } }
        run { add(1_000_000); print total }";
    assert_eq!(answer(procedure, &[]), "500000500000\n");
}

#[test]
fn a_remembered_path_through_a_snake() {
    let rules = "board 200 by 200
        setup { cells -> (row - 1) * 200 + row % 2 * col + (1 - row % 2) * (201 - col) }
        def longest(c) = 1 + (max(longest(to) for to in orthogonal at c if board[to] > board[c]) otherwise 0)
        run { print max(longest(c) for c in cells) }";
    assert_eq!(answer(rules, &[]), "40000\n");
}

/// Listed, the eight shapes would pass the limit on memory, and one would pass the small budget.
#[test]
fn placements_are_not_listed() {
    let printed = |values: &str, flags: &[&str]| {
        answer(&format!("board 1000 by 1000\nrun {{ print {values} }}"), flags)
    };
    let counts = "[count(placements(rect(k, 6))) for k in 1..4], count(placements(rotations([rect(1, 6), rect(2, 3)])))";
    // A rectangle of h by w has (1001 - h) * (1001 - w) places.
    assert_eq!(printed(counts, &[]), "995000 994005 993010 992015 3984004\n");
    let early =
        "any(@c1 in p for p in placements(rect(1, 6))), last(first(placements(rect(2, 3))))";
    assert_eq!(printed(early, &["--budget=500000"]), "true 2 3\n");
}

/// Whole rays would pass ten billion cells.
#[test]
fn a_ray_costs_the_distance_to_the_wall() {
    let rules = "board 2 by 200000; pieces empty = 0, wall = 1
        setup { col % 4 == 0 -> wall }
        run {
            var steps = 0
            for c in empty & (row == 1) { steps += first(ray(c, E) & wall).col - c.col }
            print steps
        }";
    // Before each of the 50,000 walls are cells 3, 2 and 1 steps away.
    assert_eq!(answer(rules, &["--budget=20000000"]), "300000\n");
}

/// Making the board's field for each window would write eight billion numbers.
#[test]
fn a_sum_of_pieces_costs_only_its_window() {
    let rules = "board 300 by 300
        setup { (row + col) % 2 == 0 -> stone }
        run { print sum(sum(board over rect(2, 2) at c) for c in cells) }";
    for others in ["", ", two = 2, three = 3, four = 4"] {
        let rules = format!("pieces empty = 0, stone = 1{others}\n{rules}");
        // A stone is in four windows, but two in the top row or left column, and one in their corner.
        assert_eq!(answer(&rules, &["--budget=20000000"]), "179401\n");
    }
}

/// Copying a row for each item would move a billion numbers.
#[test]
fn a_table_of_lists_changes_in_place() {
    let rules = "run {
        var table = [[0] * 1000] * 1000
        for i in 1..999 {
            for j in 1..999 { table[i][j] = table[i - 1][j] + table[i][j - 1] - table[i - 1][j - 1] + 1 }
        }
        print table[999][999], table[20][30], sum(table[0])
    }";
    // Each item is the area of a rectangle, i * j.
    assert_eq!(answer(rules, &["--budget=30000000"]), "998001 600 0\n");
}
