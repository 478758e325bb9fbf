//! The swap rules, and the variants that were written without them.

use crate::{json_in, replayed, words};

#[test]
fn hex_mirrors_the_first_stone_once() {
    let after = |moves| replayed("hex --set size=3 --set swap=true", moves);
    assert_eq!(words(&after("b1")["legal"]).last(), Some(&"swap"));
    assert_eq!(words(&after("b1 swap")["legal"]), ["a1", "a3", "b1", "b2", "b3", "c1", "c2", "c3"]);
    assert!(!words(&replayed("hex", "b1")["legal"]).contains(&"swap"));
}

#[test]
fn swap2_offers_three_answers_and_then_two() {
    let after = |moves: &str| {
        let report = replayed("gomoku --set swap2=true", &format!("h8 h9 i8 {moves}"));
        let named =
            words(&report["legal"]).into_iter().filter(|own| own.chars().all(char::is_alphabetic));
        let (counts, named) = (&report["counts"], named.collect::<Vec<_>>().join(" "));
        format!(
            "{} {} {} {named}",
            report["turn"].as_str().unwrap(),
            counts["black"],
            counts["white"]
        )
    };
    assert_eq!(after(""), "white 2 1 extend swap");
    assert_eq!(after("a1"), "black 2 2 ");
    assert_eq!(after("swap"), "black 1 2 ");
    assert_eq!(after("extend a1"), "white 2 2 ");
    assert_eq!(after("extend a1 a2"), "black 3 2 stay swap");
    assert_eq!(after("extend a1 a2 stay"), "white 3 2 ");
    assert_eq!(after("extend a1 a2 swap"), "black 2 3 ");
    assert_eq!(after("extend a1 a2 swap a3"), "white 3 3 ");
}

#[test]
fn a_variant_with_a_swap_of_its_own_keeps_it() {
    let own = "extends \"hex\" with size = 2\noption swap = 3\nmove swap() if swap == 3 { }";
    assert_eq!(json_in(&[("r.rules", own)], "perft r 1")["leaves"], 5);
    let own = "extends \"gomoku\" with size = 2\nmove stay() { }";
    assert_eq!(json_in(&[("r.rules", own)], "perft r 1")["leaves"], 5);
}
