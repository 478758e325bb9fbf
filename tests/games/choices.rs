//! Moves that choose more than cells.

use serde_json::Value;

use crate::{assert_has, json_in, objects, run_in, words};

/// Whoever takes the last of a heap wins.
const HEAP: &str = "
    option most = 3
    option start = 10
    board 1 by 1
    pieces none = 0, first = 1, second = 2
    players first, second
    var heap = start
    move take(n in 1..most) if n <= heap { heap -= n }
    when stuck: mover loses
";

fn with_moves(moves: &str) -> String {
    format!(
        "board 2 by 2\npieces empty = \".\", a = \"A\", b = \"B\", q = \"Q\"\nplayers a, b
        {moves}\nwhen stuck: draw"
    )
}

fn replayed(rules: &str, moves: &str) -> Value {
    objects(run_in(&[("game.rules", rules)], "replay game --json", moves)).remove(0)
}

/// The loser is whoever is left with a multiple of four.
#[test]
fn a_number_is_chosen_by_every_command() {
    let json = |line: &str| json_in(&[("heap.rules", HEAP)], line);
    assert_eq!(words(&json("solve heap")["best"]), ["take=2"]);
    assert_eq!(json("solve heap --set start=12")["result"], "second");
    // The ways to write 10 as a sum of 1, 2 and 3 in order are a tribonacci number.
    assert_eq!(json("perft heap 11")["finished"], 274);
    assert_eq!(json("perft heap 1 --after 3,take=3,take:2")["leaves"], 2);
    assert_eq!(json("simulate heap --set start=3 --agent mcts --games 5")["wins"]["first"], 5);
    assert_has(
        &json("compare heap --set most=4")["disagreement"].to_string(),
        &["may play take=4"],
    );
    let refused = run_in(&[("heap.rules", HEAP)], "replay heap", "3 3 3 2").error();
    assert_has(&refused, &["second may not play `2`", "n <= heap"]);
    let played = run_in(&[("heap.rules", HEAP)], "play heap --set start=5 --playouts 200", "2\n");
    assert_has(&played.stdout, &["second plays take=3"]);
}

#[test]
fn each_kind_of_value_is_written_and_read_back() {
    for (choices, written) in [
        ("d in N | SE | 2 * E", &["go=N", "go=+0+2", "go=SE"][..]),
        ("c in @b1, k in [\"Q\", \"q\", \"Q\"]", &["b1=Q", "b1=q"]),
        ("n in [1, -1], c in (row == n) & (col == 1)", &["go=1-a1"]),
        ("yes in [true, false]", &["go=false", "go=true"]),
        ("c in @a1, route in [[@b1, @b2], [@a2], []]", &["a1=none", "a1-b1-b2", "a1-a2"]),
        ("tile in placements(rect(1, 2))", &["a1-b1", "a2-b2"]),
        ("word in [\"a b\", \"c\"]", &["go=a_b", "go=c"]),
        ("pair in [(q, [1, 2]), (a, [3])]", &["go=a&3", "go=q&1-2"]),
    ] {
        let rules = with_moves(&format!("move skip() {{}}\nmove go({choices}) {{}}"));
        assert_eq!(words(&replayed(&rules, "skip")["legal"])[1..], *written, "{choices}");
        assert_eq!(replayed(&rules, &written.join(" "))["moves"], written.len(), "{choices}");
    }
}

#[test]
fn a_value_may_be_written_loosely_unless_that_is_unclear() {
    let rules = with_moves("move put(c in empty, k in [\"Q\", \"A\"]) { c -> k }");
    assert_eq!(replayed(&rules, "A1q b2=a put:b1=Q")["counts"]["q"], 2);
    let error = |rules: &str, moves| run_in(&[("game.rules", rules)], "replay game", moves).error();
    assert_has(&error(&rules, "a1=B"), &["cannot read `a1=B`", "a1=A"]);
    let cased = with_moves("move put(c in empty, k in [\"Q\", \"q\"]) {}");
    assert_has(&error(&cased, "a1q"), &["write `a1=Q` or `a1=q`"]);
    let shared = with_moves("move one(c in @a1, d in @b1) {}\nmove two(tile in [row == 1]) {}");
    assert_eq!(words(&replayed(&shared, "two:a1-b1")["legal"]), ["one:a1-b1", "two:a1-b1"]);
}

/// The king can go round four men in either direction, and ends where it began.
#[test]
fn a_chain_of_jumps_is_told_from_another_by_its_route() {
    let board = "........\n....B...\n...w.w..\n........\n...w.w..\n........\n........\n........";
    let json = |line| json_in(&[("ring", board)], &format!("{line} --position ring"));
    let routes = json("perft english-draughts 1 --divide")["divide"].clone();
    let routes: Vec<&String> = routes.as_object().unwrap().keys().collect();
    assert_eq!(routes, ["7x14x23x16x7", "7x16x23x14x7"]);
    assert_eq!(json("solve english-draughts --after e2xg4xe6xc4xe2")["result"], "black");
}

#[test]
fn a_spelling_may_look_like_the_number_of_a_move() {
    let rules = with_moves("move put(c in empty) as \"{c.row}.{c.col}\" { c -> mover }");
    assert_eq!(replayed(&rules, "1. 1.2")["moves"], 1);
}
