//! The games for which there is no outside data, and the edges of those for which there is.

use crate::{assert_has, json_in, replayed, run, words};

/// Black's moves, with White's far away along the top row.
fn alone(black: &str) -> String {
    let white = ["a1", "c1", "e1", "g1", "i1", "k1", "m1", "o1", "a3", "o3"];
    let pairs = black.split(' ').zip(white).map(|(black, white)| format!("{black} {white}"));
    pairs.collect::<Vec<_>>().join(" ")
}

fn may_play(game: &str, moves: &str, cell: &str) -> bool {
    words(&replayed(game, moves)["legal"]).contains(&cell)
}

#[test]
fn korean_omok_forbids_only_double_threes() {
    let allowed = |black, cell| may_play("korean-omok", &alone(black), cell);
    assert!(!allowed("h8 i8 j9 j10", "j8"));
    assert!(!allowed("g8 h8 j10 j11", "j8"), "split threes");
    assert!(allowed("g8 h8 i8 j9 j10", "j8"), "a four and a three");
    assert!(allowed("g8 h8 i8 j9 j10 j11", "j8"), "two fours");
    assert!(allowed("e8 f8 g8 i8 j8", "h8"), "an overline");
    assert!(allowed("h8 i8 j9 j10 k7 l6 m5 n4", "j8"), "five comes first");
    assert!(allowed("a8 b8 c9 c10", "c8"), "a three against the edge is not open");
    assert_eq!(replayed("korean-omok", &alone("e8 f8 g8 i8 j8 h8"))["result"], "ongoing");
    assert!(!may_play("korean-omok", "a1 h8 a3 i8 a5 j9 a7 j10 a9", "j8"), "White too");
}

#[test]
fn renju_binds_black_alone() {
    assert!(!may_play("renju", &alone("e8 f8 g8 i8 j8"), "h8"));
    assert!(!may_play("renju", &alone("g8 h8 i8 j9 j10 j11"), "j8"));
    assert!(may_play("renju", &alone("g8 h8 i8 j9 j10"), "j8"));
    assert_eq!(
        replayed("renju", &format!("o15 {} ", alone("e8 f8 g8 i8 j8") + " h8"))["result"],
        "white"
    );
    let refused = run("replay renju", alone("h8 i8 j9 j10 j8")).error();
    assert_has(&refused, &["black may not play `j8`", "not forbidden(spot)"]);
}

#[test]
fn connect6_has_two_stones_a_turn_and_needs_six() {
    let five = "a1 s1 s3 b1 c1 s5 s7 d1 e1 s9 s11";
    assert_eq!(replayed("connect6", five)["result"], "ongoing");
    assert_eq!(replayed("connect6", &format!("{five} f1"))["result"], "black");
    assert_eq!(replayed("connect6", &format!("{five} g1 f1"))["result"], "black");
}

#[test]
fn pente_captures_pairs() {
    assert_has(&run("replay pente", "a1").error(), &["black can play j10"]);
    let white = |moves| replayed("pente", moves)["counts"]["white"].clone();
    assert_eq!(white("j10 k10 a1 l10 m10"), 0);
    assert_eq!(white("j10 k10 a1 l10 a3 m10 n10"), 3, "three are safe");
    assert_eq!(white("j10 k10 m10 l10 a1"), 2, "moving between two stones is safe");
    let pairs = ["a1 b1 s19 c1 d1", "b3 a3 c3 d3", "b5 a5 c5 d5", "b7 a7 c7 d7", "b9 a9 c9 d9"];
    let game = |count: usize| format!("j10 s1 {}", pairs[..count].join(" "));
    assert_eq!(replayed("pente", &game(4))["result"], "ongoing");
    assert_eq!(replayed("pente", &game(5))["result"], "black");
}

#[test]
fn ataxx_ends_in_a_wipe_out_or_after_endless_jumps() {
    let line = "solve ataxx --set size=3 --position p --after b1";
    let solved = json_in(&[("p", "X.O\n...\n...")], line);
    assert_eq!((solved["result"].as_str(), words(&solved["best"]).len()), (Some("first"), 0));
    let jumps = "a7-a5 a1-c1 a5-a7 c1-a1 ";
    assert_eq!(replayed("ataxx", &jumps.repeat(24))["result"], "ongoing");
    assert_eq!(replayed("ataxx", &jumps.repeat(25))["result"], "draw");
}

#[test]
fn every_game_plays_alike_on_both_engines_at_a_small_size() {
    let folder = crate::common::project().join("rules/games");
    for file in crate::common::files_in(&folder, "rules") {
        let game = file.file_stem().unwrap().to_str().unwrap();
        let small = match game {
            "chess" => "--set patience=8",
            "havannah" | "2048" => "--set size=3",
            "go" | "quoridor" => "--set size=4",
            "lines-of-action" => "--set size=5 --set patience=20",
            "sokoban" | "ultimate-tic-tac-toe" => "",
            _ => "--set size=6",
        };
        let line = format!("simulate {game} {small} --games 3 --json");
        let on = |engine| run(&format!("{line} --engine {engine}"), "").clean();
        assert_eq!(on("kernel"), on("reference"), "{game}");
    }
}

/// As in libataxx, a pass is counted like a jump, a growth starts the count again, and a game in
/// which nobody can move is scored first. The second player is walled in throughout.
#[test]
fn ataxx_counts_passes_towards_its_patience() {
    let rules = r#"
        extends "ataxx"
        override setup { (row <= 3) & (col <= 3) -> gap, @a1 -> second, @g7 -> first }
    "#;
    let result = |patience: u32, moves: &str| {
        let line = format!("replay walled --set patience={patience} --json");
        crate::objects(crate::run_in(&[("walled.rules", rules)], &line, moves))[0]["result"].clone()
    };
    assert_eq!(result(4, "g7-g5 pass g5-g7 pass"), "draw");
    assert_eq!(result(4, "g7-g5 g5-g7"), "draw");
    assert_eq!(result(5, "g7-g5 g5-g7"), "ongoing");
    assert_eq!(result(5, "g7-g5 g5-g7 g7-g5"), "draw");
    assert_eq!(result(4, "g7-g5 g6 g5-g3"), "ongoing");
    assert_eq!(result(3, "g6 pass g7-g5 pass"), "draw");
    assert_eq!(result(1, "g6"), "draw");

    let last_cell = "solve ataxx --set size=2 --set patience=1 --position p --after b2";
    assert_eq!(json_in(&[("p", "XX\nO.")], last_cell)["result"], "first");
    let full = "solve ataxx --set size=3 --set patience=1 --position p --after c3";
    assert_eq!(json_in(&[("p", "OXX\nXXX\nXX.")], full)["result"], "first");
}
