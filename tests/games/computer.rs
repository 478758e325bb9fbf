//! What the computer player sees with no hints.

use crate::{hint, hint_in, json};

#[track_caller]
fn assert_plays(line: &str, good: &[&str]) {
    let played = hint(line);
    assert!(good.contains(&&*played), "{line}: {played}");
}

#[test]
fn it_takes_wins_and_blocks_losses_however_weak() {
    for seed in 1..3 {
        let weak = format!("--playouts 1 --seed {seed}");
        assert_plays(&format!("gomoku --after a1_o1_a2_o2_a3_o3_a4_o4 {weak}"), &["a5"]);
        assert_plays(&format!("gomoku --after a1_o1_a2_o2_a3_o3_a4 {weak}"), &["a5"]);
        assert_plays(&format!("connect-four --after dedede {weak}"), &["d3"]);
        assert_plays(&format!("connect-four --after deded {weak}"), &["d3"]);
        assert_plays(&format!("hex --set size=3 --after a1_c1_a2 {weak}"), &["a3"]);
    }
}

/// Only a stone next to a solid three, or in or next to a split one, stops an open four.
#[test]
fn it_blocks_an_open_three_split_or_not() {
    let threes: [(&str, &[&str]); 5] = [
        ("j10_a1_k10_s1_l10", &["i10", "m10"]),
        ("j10_a1_k11_s1_l12", &["i9", "m13"]),
        ("j10_a1_j11_s1_j13", &["j9", "j12", "j14"]),
        ("c17_a1_e15_s1_f14", &["b18", "d16", "g13"]),
        ("b19_a1_c19_s1_d19", &["a19", "e19", "f19"]),
    ];
    for (seed, (moves, blocks)) in threes.into_iter().enumerate() {
        for playouts in [1, 300] {
            assert_plays(
                &format!("omok --after {moves} --playouts {playouts} --seed {seed}"),
                blocks,
            );
        }
    }
}

/// Black has a blocked three in row 8, and two stones in column k, which k8 makes an open three as it
/// makes a four. In Renju that is allowed, but the two fours that k8 makes in the second game are not.
#[test]
fn it_finds_a_run_of_threats_that_the_rules_allow() {
    let four_three = "--after h8_g8_i8_a1_j8_o1_k9_a15_k10_o15 --playouts 1";
    assert_plays(&format!("gomoku {four_three}"), &["k8"]);
    assert_plays(&format!("renju {four_three}"), &["k8"]);
    let two_fours = "--after h8_g8_i8_a1_j8_o1_k9_a15_k10_o15_k11_k12 --playouts 50";
    assert_plays(&format!("gomoku {two_fours}"), &["k8"]);
    assert_ne!(hint(&format!("renju {two_fours}")), "k8");
}

#[test]
fn a_seed_gives_the_same_move_on_any_threads_and_engine() {
    for game in ["othello --after f5_d6_c3 --playouts 30000", "english-draughts --playouts 300"] {
        let [one, three] = ["--threads 1", "--threads 3 --engine reference"]
            .map(|how| hint(&format!("{game} {how}")));
        assert_eq!(one, three, "{game}");
    }
}

/// The safe way wins a third of the time, and the risky way three times in four.
#[test]
fn it_weighs_chance() {
    let rules = "
        board 1 by 1
        pieces empty = 0, ann = 1, ben = 2
        players ann, ben
        var way = 0
        var die = 0
        move safe() if way == 0 { way = 1 }
        move risky() if way == 0 { way = 2 }
        chance roll(n in 1..3) if way > 0 and die == 0 weight if n == 1 and way == 2 then 6 else 1 { die = n }
        when moved and die == 1: ann wins
        when moved and die > 1: ben wins
    ";
    let hinted = format!("{rules}\nestimate 0");
    for rules in [rules, &hinted] {
        assert_eq!(hint_in(&[("bet.rules", rules)], "bet --playouts 300"), "risky");
    }
}

#[test]
fn its_games_differ() {
    for game in [
        "connect-four --playouts 100",
        "english-draughts --set size=6 --set patience=6 --playouts 1",
    ] {
        let played = json(&format!("simulate {game} --agent mcts --games 12"));
        assert!(played["distinct"].as_u64().unwrap() >= 9, "{played}");
    }
    let forced = json("simulate tic-tac-toe --after a1_b1_a2_b2 --agent mcts --games 5");
    assert_eq!(forced["distinct"], 1);
}

#[test]
fn with_no_time_it_sees_a_win_on_a_large_board_but_does_not_look_all_over_a_huge_one() {
    let hint = |side: u32, hints: &str| {
        let rules = format!(
            "board {side} by {side}; pieces e = 0, x = 1, o = 2; players x, o
            move put(c in e) {{ c -> mover }}
            when moved and @b2 in mine: mover wins
            when stuck: draw
            {hints}"
        );
        hint_in(&[("a.rules", &rules)], "a --time 0.000001 --seed 1")
    };
    assert_eq!(hint(100, ""), "b2");
    for hints in ["", "estimate 0"] {
        assert_ne!(hint(400, hints), "b2");
    }
}
