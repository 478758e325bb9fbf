//! How a rule is spelt and split into definitions must not show in its plan, nor the plan in its results.

use std::collections::HashMap;

use super::Plan;
use crate::ir::{Expr, Op};
use crate::language::built_in::BuiltInLoader;
use crate::language::check::{Request, RuleFile, compile};
use crate::{EngineKind, Rules};

/// The whole tree, with variables and caches numbered in the order in which they appear.
fn outline(expr: &Expr, numbers: &mut HashMap<(bool, usize), usize>) -> String {
    let mut number = |is_cache: bool, id: usize| {
        let next = numbers.len();
        *numbers.entry((is_cache, id)).or_insert(next)
    };
    let op = match (expr.op(), expr.binder()) {
        (op, Some(var)) => format!("{:?} {}", std::mem::discriminant(op), number(false, var.0)),
        (Op::Var(var), _) => format!("Var {}", number(false, var.0)),
        (Op::Cached(cache), _) => format!("Cached {}", number(true, *cache)),
        (Op::BestWindow(size, count), _) => {
            format!("BestWindow {} {}", number(false, size.0), number(false, count.0))
        }
        (op, _) => format!("{op:?}"),
    };
    let args: Vec<String> = expr.operands().iter().map(|arg| outline(arg, numbers)).collect();
    format!("{op}({})", args.join(", "))
}

fn plan_of(text: &str) -> Vec<String> {
    let file = RuleFile { name: "test.rules".into(), text: text.into() };
    let plan = Plan::new(&compile(file, &BuiltInLoader, Request::default()).unwrap().code);
    let mut numbers = HashMap::new();
    plan.code.entries.iter().map(|entry| outline(entry, &mut numbers)).collect()
}

#[track_caller]
fn assert_same_plan(built_in: &str, rewritten: &str, kernel: &str) {
    let plan = plan_of(&format!("extends \"{built_in}\""));
    assert!(plan.iter().any(|entry| entry.contains(kernel)), "{built_in} has no {kernel}");
    assert_eq!(plan, plan_of(rewritten));
}

#[test]
fn home_security_inlined_and_renamed() {
    let rewritten = r##"
        run {
            print "#{case} {max(count(집 & diamond(r - 1) at x) for x in cells for r in 1..side + 1
                if count(집 & diamond(r - 1) at x) * pay >= r * r + (r - 1) * (r - 1)) otherwise 0}"
        }
        input { cases 1..50; side in 5..20, pay in 1..10; grid side by side; require any(집) }
        pieces lot = 0, 집 = 1"##;
    assert_same_plan("home-security", rewritten, "BestWindow");
}

#[test]
fn home_security_split_further() {
    let rewritten = r#"
        extends "home-security"
        def reach(radius, middle) = diamond(radius) at middle
        def squared(x) = x * x
        override def served(c, k) = count(house & reach(k - 1, c))
        override def cost(k) = squared(k) + squared(k - 1)"#;
    assert_same_plan("home-security", rewritten, "BestWindow");
}

#[test]
fn othello_split_differently() {
    let rewritten = r#"
        extends "othello"
        override move place(spot in empty) if any(union(/[spot] theirs+ [mine]/ along compass)) {
            spot | runs(spot, theirs, mine) -> mover
        }
        def runs(from, across, to) = union(/[from] across+ [to]/ along compass)"#;
    assert_same_plan("othello", rewritten, "Flank");
}

#[test]
fn omok_inlined_renamed_and_reordered() {
    let rewritten = r#"
        run {
            if let it = first(/[not x] x{5} [not x]/ along ways | fives(o)) {
                print board[it.start]
                print it.start
            } else {
                print 0
            }
        }
        input { grid; require count(fives(x) | fives(o)) <= 1 }
        when moved and any(/[not mover] mover{5} [not mover]/ along (NE | E | SE | S)): mover wins
        when stuck: draw
        move put(c in gap) { c -> mover }
        def fives(q) = /[not q] q{2 + 3} [not q]/ along ways
        def ways = S | E | NE | SE
        players x, o
        pieces gap = 0, x = 1, o = 2
        board 19 by 19"#;
    assert_same_plan("omok", rewritten, "Cached");
}

/// The plan of a `run` block, which must give what the reference engine does, errors included.
fn plan_of_run(steps: &str) -> String {
    let header = "pieces empty = 0, house = 1\nvar spot = @b2\ninput { n, fee; grid }";
    let text = format!("{header}\nrun {{\n{steps}\n}}");
    let grid = "1 1 1 1 1 0 1\n0 0 1 1 0 1 0\n1 1 1 1 1 1 0\n0 1 0 0 0 0 0\n1 0 0 1 1 1 1\n";
    for (n, fee) in [(0, 1), (2, 2), (4, 1), (5, -1), (3, i64::MAX)] {
        let [kernel, reference] = [EngineKind::Kernel, EngineKind::Reference].map(|engine| {
            let rules = Rules::compile("test.rules", &text).unwrap().with_engine(engine);
            let mut output = Vec::new();
            let error = rules.run(format!("{n} {fee}\n{grid}").as_bytes(), &mut output).err();
            (String::from_utf8(output).unwrap(), error.map(|error| error.to_string()))
        });
        assert_eq!(kernel, reference, "{steps}\nwith {n} and {fee}");
    }
    plan_of(&text).concat()
}

#[track_caller]
fn assert_same_value(plain: &str, others: &[&str]) {
    for other in others {
        let [plain, own] = [plain, other].map(|value| plan_of_run(&format!("print {value}")));
        assert_eq!(plain, own, "{other}");
    }
}

#[test]
fn a_list_in_a_reducer_that_takes_every_item() {
    assert_same_value("max(fee // k for k in 0..n)", &["max([fee // k for k in 0..n])"]);
    assert_same_value("count(fee // k for k in 0..n)", &["count([fee // k for k in 0..n])"]);
}

#[test]
fn a_list_stays_if_stopping_early_would_skip_an_error() {
    for value in ["first([fee // k for k in -1..n])", "any([fee // k > 1 for k in -1..n])"] {
        assert!(plan_of_run(&format!("print {value}")).contains("Fold(List)"), "{value}");
    }
}

#[test]
fn placements_and_rays_make_no_list() {
    let steps = [
        "print count(placements(rect(1, n + 1)))",
        "print count(placements([rect(1, 6), rect(6, 1)])) > 0",
        "print first(first(placements(rotations(rect(1, n)))))",
        "print any(p <= house for p in placements(rect(2, 2)))",
        "for p in placements(rect(2, n)) { if p <= house { break }\nprint count(p & house) }",
        "for p in placements([rect(2, 2), rect(1, 3)]) { if p <= house { break }\nprint first(p) }",
        "print first(ray(spot, E) & house)",
        "print first(ray((n + 1, 1), E) - orthogonal at first(house))",
        "print any(x > n for x in board over (ray(spot, S) - border))",
    ];
    for steps in steps {
        assert!(!plan_of_run(steps).contains("Fold(List)"), "{steps}");
    }
}

#[test]
fn every_way_to_count_cells() {
    let others = [
        "sum(board over diamond(n) at border)",
        "sum(board[c] for c in diamond(n) at border)",
        "sum(c in house for c in diamond(n) at border)",
        "sum(1 for c in diamond(n) at border if board[c] == house)",
        "count([c for c in diamond(n) at border if c in house])",
    ];
    assert_same_value("count(house & diamond(n) at border)", &others);
    assert_same_value("any(/house{3}/ along E)", &["count(/house{3}/ along E) > 0"]);
    let some = ["count(k for k in 1..fee % 9 if k > n) != 0"];
    assert_same_value("any(true for k in 1..fee % 9 if k > n)", &some);
}

#[test]
fn a_window_of_pieces_outside_a_search_is_counted() {
    let plan = plan_of_run("print min(sum(board over p) for p in placements(rect(2, 2)))");
    assert!(plan.contains("Len") && !plan.contains("Board"), "{plan}");
}

#[test]
fn loops_and_fields_reach_the_window_search() {
    let homes = "let homes = count(house & diamond(k - 1) at c)";
    let kept = [
        "if homes * fee - cost >= 0 and homes > best { best = homes }",
        "if best < homes { if homes * fee >= cost { best = homes } }",
        "if homes * fee < cost { continue }\nbest = max(best, homes)",
    ];
    let in_loops = |kept: &str| {
        let inner = format!("for c in cells {{\n{homes}\n{kept}\n}}");
        format!("var best = 0\nfor k in 1..n + 1 {{\nlet cost = k * k\n{inner}\n}}\nprint best")
    };
    let most = "max(neighbours(house, diamond(k - 1)))";
    let fields = [
        format!("print max({most} for k in 1..n if {most} * fee >= count(diamond(k - 1)))"),
        "print max(neighbours(house, square(n)))".to_owned(),
        "print max(sum(board over square(k) at c) for c in cells for k in 0..n)".to_owned(),
    ];
    for steps in kept.map(in_loops).iter().chain(&fields) {
        assert!(plan_of_run(steps).contains("BestWindow"), "{steps}");
    }
    let last_affordable = in_loops("if homes * fee >= cost { best = homes }");
    assert!(!plan_of_run(&last_affordable).contains("BestWindow"));
}

#[test]
fn every_way_to_write_a_flank() {
    let others = [
        "list(union(/[empty] house+ [spot]/ along (W | NE)))",
        "list(union(/[spot] house house* [empty]/ along (E | SW)))",
        "list(union(/[spot] house* [empty]/ along (E | SW)))",
        "list(union(m.cells for m in /[spot] house+ [empty]/ along (E | SW)))",
        "list(union(/[spot] house+ [empty]/ along d for d in E | SW))",
    ];
    assert_same_value("list(union(/[spot] house+ [empty]/ along (E | SW)))", &others);
    let reversed = r#"
        extends "othello"
        override def flanked(spot) = union(/[mine] theirs+ [spot]/ along directions)"#;
    assert_same_plan("othello", reversed, "Flank");
}

#[test]
fn a_test_of_length_moves_into_the_pattern() {
    let others = [
        "[m.start for m in /[not house] house+/ along E if m.length == 5]",
        "[m.start for m in /[not house] house+ [not house]/ along E if 5 == m.length]",
    ];
    assert_same_value("[m.start for m in /[not house] house{5} [not house]/ along E]", &others);
    let longer = ["[m.start for m in /house+/ along E if m.length > 2]"];
    assert_same_value("[m.start for m in /house{3..}/ along E]", &longer);
}

#[test]
fn a_short_pattern_from_one_cell_scans_nothing() {
    let plan = plan_of_run("print list(union(/[spot] house{2} [empty]/ along compass))");
    assert!(!plan.contains("Pattern"), "{plan}");
}
