//! Games with chance, under every command.

use crate::{assert_has, json, json_in, replayed, run, run_in, words};

/// One throw decides: 1 has the weight 1, 2 has 3, and 0 none.
const BET: &str = "
    option heavy = 3
    board 1 by 1
    pieces empty = 0
    players low, high
    chance roll(n in 0..2) weight if n == 2 then heavy else n { }
    move wait() { }
    when moved by roll and n == 1: low wins
    when moved: high wins
";

#[test]
fn outcomes_come_as_often_as_their_weights_say() {
    for agent in ["random", "mcts"] {
        let totals =
            json_in(&[("r.rules", BET)], &format!("simulate r --games 4000 --agent {agent}"));
        // The standard deviation is 27.
        assert!(totals["wins"]["low"].as_u64().unwrap().abs_diff(1000) < 100, "{totals}");
    }
    assert_eq!(json_in(&[("r.rules", BET)], "perft r 1")["leaves"], 2);
    assert_has(
        &run_in(&[("r.rules", BET)], "perft r 1 --set heavy=-1", "").error(),
        &["a weight is from 0"],
    );
}

#[test]
fn a_new_tile_is_a_four_one_time_in_ten_and_anywhere_alike() {
    for (condition, expected) in [("value == 4", 2000), ("spot == @d2", 1250)] {
        let rules = format!(
            "extends \"2048\"\noverride when moved by add and {condition}: player wins\nwhen moved: player loses"
        );
        let totals = json_in(&[("r.rules", &rules)], "simulate r --games 20000");
        // The standard deviations are 42 and 34.
        assert!(totals["wins"]["player"].as_u64().unwrap().abs_diff(expected) < 150, "{totals}");
    }
    assert_eq!(json("perft 2048 2")["leaves"], 32 * 30);
}

#[test]
fn a_record_writes_what_chance_did() {
    assert_eq!(replayed("2048", "a1=2")["turn"], "chance");
    let report = replayed("2048", "a1=2 b1=4");
    assert_eq!(
        (report["turn"].as_str(), words(&report["legal"])),
        (Some("player"), vec!["right", "down"])
    );
    assert_has(&run("replay 2048", "a1=2 b1=4 down up").error(), &["`up` is not a move of chance"]);
    let played = run("play 2048 --after a1=2,b1=4", "down undo down").clean();
    let moves = played.lines().last().unwrap().strip_prefix("Moves: ").unwrap();
    assert_eq!(replayed("2048", moves)["moves"], 4);
}

#[test]
fn a_die_is_thrown_in_a_loaded_position_and_after_a_pass() {
    let race = "
        board 2 by 4
        pieces empty = 0, red = 1, blue = 2
        players red, blue
        var die = 0
        chance roll(n in 1..3) { die = n }
        move go(to in shift(mine, die * E)) { mine -> empty, to -> mover }
        when moved and any(mine & (col == 4)): mover wins
        when stuck: pass";
    let files = [("r.rules", race), ("p", "0 0 1 0\n0 0 2 0")];
    let after =
        |moves| crate::objects(run_in(&files, "replay r --position p --json", moves)).remove(0);
    assert_eq!(after("roll=3")["turn"], "chance");
    assert_eq!(after("roll=3 roll=2 roll=2 roll=1 d2")["result"], "blue");
    assert_eq!(
        json_in(&[("p", "2 0\n0 0")], "perft 2048 1 --set size=2 --position p")["leaves"],
        2
    );
}

#[test]
fn compare_sees_other_odds_and_solve_declines() {
    let compared = run_in(&[("r.rules", BET)], "compare r --set heavy=1 --games 100", "").clean();
    // The odds of both rolls differ, and either may be the one that is shown.
    let odds = if compared.contains("chance plays roll=1") { "1 25" } else { "2 75" };
    assert_has(&compared, &[&format!("chance plays roll={odds}.000% of the time"), "50.000%"]);
    assert_has(&run("solve 2048", "").error(), &["cannot solve a game of chance"]);
}

#[test]
fn each_of_very_many_outcomes_has_its_own_weight() {
    let rules = "board 1 by 1; pieces empty = 0; players low, high
        chance roll(tens in 1..2, n in 0..20000 * tens) weight if n == 30000 then 1000000000 else 1 { }
        move wait() { }
        when moved by roll and n == 30000: high wins
        when moved: low wins";
    assert_eq!(json_in(&[("r.rules", rules)], "simulate r --games 3")["wins"]["high"], 3);
}
