//! Every built-in and every operator pays for its work, on both engines.
//!
//! These tests know only rule files and budgets, so they hold for any way of running the rules.

use std::collections::BTreeSet;

use crate::{EngineKind, Rules};

/// A row is `name; operand; work`. The work is an expression, or steps in braces. It uses `x` and
/// `y`, which are equal but separate values of the operand, and the turn `i`. On a board of `n` by
/// `n`, it grows with `n`. The names that operands use are defined in [`rules`].
const ROWS: &str = r#"
    abs; row - col; abs(x)
    accumulate; numbers; accumulate(x)
    accumulate; row; accumulate(x)
    all; [true] * m; all(x)
    any; [false] * m; any(x)
    board; 0; { (1, 1) -> i % 2; kept = [board] }
    border; dots; x & border
    cells; dots; cells - x
    cheapest; 1; cheapest(x, k => {k + 1: 2}, m + 1)
    choose; numbers; choose(1, x)
    choose; dots; choose(0, x)
    choose; numbers; sum(p[0] for p in choose(1, x))
    col; 1; col == x + i % 2
    connected; dots; connected(x, compass)
    connected; dots; connected(x, c => diagonal at c)
    count; text; count(x)
    count; drawn; count(shift(x, E))
    diamond; m; E in diamond(x)
    disjoint; /stone/ along E; disjoint(x)
    distance; dots; distance(@a1, x, orthogonal)
    distance; {E} - E; distance(@a1, cells, x)
    distinct; numbers; distinct(x)
    enumerate; numbers; enumerate(x)
    explore; 1; explore([x], onward)
    explore; numbers; explore([x, y], nowhere)
    field; dots; field(x)[1, 1]
    field; {@a1: 1}; field(x)
    fillings; @a1 | @b1; count(fillings(x, [0, 1], @a1 in stone))
    first; numbers; first(k for k in x if k == m)
    flood; cells - @a1; flood(@a1, x, orthogonal)
    gcd; row; gcd(x, y)
    grouped; numbers; grouped(x, k => k % 2)
    groups; dots; groups(x, compass)
    groups; row % 2; groups(x, orthogonal)
    int; zeros; int(x) otherwise 0
    items; {k: k for k in 1..m}; items(x)
    join; [text] * 2; join(x, "")
    join; numbers; join(x, " ")
    last; numbers; last(k for k in x if k < m)
    list; set(numbers); list(x)
    max; numbers; max(x)
    max; numbers; max(x, k => -k)
    max; numbers; max(x, y)
    max; n; max(count(stone & diamond(k) at c) - k * i for c in cells for k in 1..min(x, 1))
    max; n; max(count(stone & diamond(k) at c) - k * i for c in @a1 | @b1 for k in 1..x)
    min; [numbers, numbers + [1]]; min(x)
    min; row; min(x, y)
    mirror; dots; mirror(x)
    mirror; rect(n, n); mirror(x)
    neighbours; dots; neighbours(x, compass)
    neighbours; row; neighbours(x, square(3))
    only; [row + 0]; only(x) + 1
    ord; board; ord(x)
    permutations; numbers; permutations(1, x)
    picks; [numbers]; picks(x)
    placements; E | S; placements(x)
    product; [1] * m; product(x)
    ray; @a1; ray(x, E)
    rect; m; E in rect(x, 2)
    reversed; numbers; reversed(x)
    roll; numbers; roll(x, 1)
    roll; row; roll(x, 1, border)
    roll; dots; roll(x, E)
    roll; row; roll(x, E)
    rotate; [numbers]; rotate(x, 1)
    rotate; row; rotate(x, 1)
    rotate; rect(n, n); rotate(x, 1)
    rotations; rect(n, n); rotations(x)
    route; 1; route(x, onward, m)
    row; 1; row + x + i % 2
    runs; dots; runs(x, cells)
    set; numbers; set(x)
    set; numbers; {x, y}
    shift; dots; shift(x, E)
    shift; row; shift(x, E)
    shift; diamond(n); shift(x, E)
    sign; row - col; sign(x)
    sorted; numbers; sorted(x, k => -k)
    sorted; numbers; sorted(x)
    sorted; [numbers, numbers + [1]]; sorted(x)
    split; text; split(x)
    split; text; split(x, "b")
    square; m; E in square(x)
    sum; numbers; sum(x)
    sum; shift(row, W) otherwise 0; sum(x over dots)
    sum; shift(row, S); sum(x over rect(n, n) at @a2)
    sum; row; { x[@a1] = i; kept = [sum(x over square(3) at @a1)] }
    symmetries; rect(n, n); symmetries(x)
    tally; numbers; tally(x)
    union; [dots, dots]; union(x)
    union; [rect(n, n)]; union(x)
    union; /stone/ along E; union(x)
    values; {k: k for k in 1..m}; values(x)
    zip; numbers; zip(x, y)

    op_add; text; x + y
    op_add; numbers; x + y
    op_add; row; x + y
    op_add; dots; x - (y - @a1)
    op_add; set(numbers); x - y
    op_add; rect(n, n); x - y
    op_at; dots; compass at x
    op_at; rect(n, n); x at @a1
    op_compare; numbers; x == y
    op_compare; [numbers]; x <= y
    op_compare; (1, numbers); x < y
    op_compare; text; x == y
    op_compare; [text]; x == y
    op_compare; [set(numbers)]; x == y
    op_compare; {1: numbers}; x == y
    op_compare; set(numbers); x <= y
    op_compare; dots; x == y
    op_compare; dots; x <= y
    op_compare; [dots]; x == y
    op_compare; drawn; x == y
    op_compare; row; x < y
    op_compare; [row + 0]; x == y
    op_complement; dots; ~x
    op_in; numbers; 0 in x
    op_in; numbers; x in [y]
    op_in; {numbers}; numbers in x
    op_in; {numbers: 1}; numbers in x
    op_in; text; "ab" in x
    op_in; row; x in 1..2
    op_intersect; dots; x & y
    op_intersect; set(numbers); x & y
    op_intersect; rect(n, n); x & y
    op_multiply; m; [0] * x
    op_multiply; row; x * y // 2 % 3
    op_negate; row; -x
    op_negate; rect(n, n); -x
    op_not_in; numbers; 0 not in x
    op_otherwise; shift(row, S); x otherwise 0
    op_over; row; x over dots
    op_over; shift(row, N); (x over cells) otherwise []
    op_power; row; x ** 2
    op_range; m; sum(k % 2 for k in 1..x)
    op_shift; row; x << 1
    op_xor; row; x ^ y
    op_union; dots; x | y
    op_union; set(numbers); x | y
    op_union; {k: k for k in 1..m}; x | y
    op_union; rect(n, n); x | y
    op_union; /stone/ along E; x | y

    after; dots; after { x -> empty } 1
    assign; numbers; { x[0] = i }
    assign; [numbers]; { x[0][0] = i }
    assign; {k: k for k in 1..m}; { x[1] = i }
    assign; row + 0; { x[@a1] = i }
    assign; text; { x += "a" }
    assign; set(numbers); { x |= {0} }
    assign; dots; { x |= @b1 }
    arguments; m; down(x, [i])
    arrow; dots; { x -> i % 2 }
    arrow; row % 2; { cells -> x }
    delete; numbers; { del x[0] }
    for_step; dots; { for c in x { kept = [c] } }
    index; {numbers: 1}; x[numbers]
    index; text; x[m - 1]
    index; numbers; x[1..]
    member; first(/[@a1] cells+/ along E); x.cells
    pattern; dots; count(/x x/ along compass)
    pattern; cells - @b2; first(/[@a1] x+/ along E).length
    pattern; dots; union(/[x] empty+ [x]/ along compass)
    pattern; cells - @b2; union(/[@a1] x+ [dots]/ along E)
    print; numbers; { print x }
    print; row + 0; { print x }
    repeat_step; m; { repeat x { kept = [i] } }
    slide; dots; { slide x toward S through ~x }
    text; numbers; "{x}"
    text; shift(row, N); "{x}" otherwise ""
    while_step; m; { while x > 0 { x -= 1 } }
"#;

/// Work that grows only where a region is a bitboard.
const BITBOARD_ROWS: &str = "
    count; dots; count(x)
    for_step; @a1 | (n, n); { for c in x { kept = [c] } }
";

/// These give a value whose size does not depend on the board or the input. Nor does the work
/// of `mine` and `theirs`, with two players.
const FIXED: &str = "N NE E SE S SW W NW orthogonal diagonal compass knight shape edge height width
    up down case players mover opponent mine theirs forward adjacent op_and op_or op_not";

/// `layer` needs a board with layers, and is arithmetic on `row` there. `seen` needs a game, and is a
/// search of a list.
const ELSEWHERE: [&str; 2] = ["layer", "seen"];

/// Where a row's work grows only with a side of the board, or with the words of a bitboard, it takes
/// a large board to show.
const SIDES: [u64; 4] = [32, 128, 512, 1024];
const SMALL_SIDE: u64 = 3;
const GROWTH: u64 = 3;

fn rows(table: &'static str) -> impl Iterator<Item = [&'static str; 3]> {
    table.lines().filter(|line| !line.trim().is_empty()).map(|line| {
        let mut parts = line.trim().splitn(3, "; ");
        [(); 3].map(|()| parts.next().expect(line))
    })
}

fn rules(operand: &str, work: &str) -> String {
    let steps = match work.strip_prefix("{ ").and_then(|steps| steps.strip_suffix(" }")) {
        Some(steps) => steps.to_owned(),
        None => format!("kept = [{work}]"),
    };
    // The operands change places on each turn, so that no result can be kept for the next.
    format!(
        r#"pieces empty = 0, stone = 1
        board n by n
        input {{ n, turns }}
        def m = n * n
        def numbers = list(1..m)
        def repeated(mark) {{ var t = mark; while count(t) < 8 * m {{ t += t }}; return t }}
        def text = repeated("a")
        def zeros = repeated("0")
        def dots = (row + col) % 2 == 0
        def drawn = {{2 * k * E for k in 1..m}}
        def onward(k) = [k + 1 for _ in 1..int(k < m)]
        def nowhere(state) = [state for _ in 1..0]
        def down(k, unused) = if k == 0 then 0 else down(k - 1, unused)
        run {{
            dots -> stone
            var pair = [{operand}]
            pair += [after {{ (1, 1) -> stone }} {operand}]
            var kept = []
            for i in 1..turns {{
                var x = pair[i % 2]
                var y = pair[1 - i % 2]
                {steps}
            }}
            print count(kept)
        }}"#
    )
}

fn finishes(rules: &Rules, input: &str, budget: u64) -> bool {
    match rules.clone().with_budget(budget).run(input.as_bytes(), std::io::sink()) {
        Ok(_) => true,
        Err(error) if error.to_string().contains("more work than the budget") => false,
        Err(error) => panic!("{error}"),
    }
}

/// At least the units that it needs, and less than twice as many.
fn units(rules: &Rules, input: &str) -> u64 {
    let mut budgets = (8..32).map(|bits| 1 << bits);
    budgets.find(|&budget| finishes(rules, input, budget)).expect("it ends")
}

/// Whether a turn on this board costs several times what one on a small board does.
fn charge_grows(rules: &Rules, side: u64) -> bool {
    let small_turn = units(rules, &format!("{SMALL_SIDE} 256")) / 256;
    let setup = units(rules, &format!("{side} 0"));
    let turns = setup.div_ceil(small_turn).max(256);
    !finishes(rules, &format!("{side} {turns}"), setup + GROWTH * small_turn * turns)
}

fn assert_every_charge_grows(table: &'static str, engine: EngineKind) {
    let is_underpaid = |&[_, operand, work]: &[&str; 3]| {
        let rules = Rules::compile("row.rules", rules(operand, work));
        let rules = rules.unwrap_or_else(|error| panic!("{error}")).with_engine(engine);
        !SIDES.into_iter().any(|side| charge_grows(&rules, side))
    };
    assert_eq!(rows(table).filter(is_underpaid).collect::<Vec<_>>(), Vec::<[&str; 3]>::new());
}

#[test]
fn every_charge_grows_with_the_work_on_the_kernel_engine() {
    assert_every_charge_grows(ROWS, EngineKind::Kernel);
    assert_every_charge_grows(BITBOARD_ROWS, EngineKind::Kernel);
}

#[test]
fn every_charge_grows_with_the_work_on_the_reference_engine() {
    assert_every_charge_grows(ROWS, EngineKind::Reference);
}

#[test]
fn a_charge_that_stays_the_same_is_noticed() {
    let rules = Rules::compile("row.rules", rules("numbers", "x[0]")).unwrap();
    for engine in [EngineKind::Kernel, EngineKind::Reference] {
        assert!(!charge_grows(&rules.clone().with_engine(engine), 128), "{engine:?}");
    }
}

#[test]
fn every_built_in_and_operator_has_a_row() {
    let grammar = include_str!("../../../grammar/gridrule.pest").lines();
    let operators =
        grammar.filter_map(|rule| rule.split(' ').next()).filter(|name| name.starts_with("op_"));
    let known: BTreeSet<&str> = rows(ROWS)
        .map(|[name, ..]| name)
        .chain(FIXED.split_whitespace())
        .chain(ELSEWHERE)
        .collect();
    let all = crate::language::prelude::names().chain(operators);
    assert_eq!(all.filter(|name| !known.contains(name)).collect::<Vec<_>>(), Vec::<&str>::new());
}
