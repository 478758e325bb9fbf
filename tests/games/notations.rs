//! Cells, moves and positions as other sites and programs write them.

use crate::{assert_has, json, json_in, replayed, run, run_in, words};

#[test]
fn columns_may_skip_i() {
    let five = "F10 A1 G10 A3 H10 A5 J10 A7 K10";
    assert_eq!(replayed("omok", five)["result"], "ongoing");
    assert_eq!(replayed("omok --coordinates no-i", five)["result"], "black");
    assert_eq!(replayed("pente --coordinates bottom,no-i", "1. K10 M9")["moves"], 2);
    assert_has(&run("replay omok --coordinates no-i", "i5").error(), &["cannot read `i5`"]);
    let legal = replayed("gomoku --set size=26 --coordinates no-i", "a1")["legal"].clone();
    assert_eq!(words(&legal).last(), Some(&"aa26"));
}

#[test]
fn rows_may_count_from_the_bottom() {
    let game = replayed("othello --coordinates bottom", "f4");
    assert_eq!(words(&game["legal"]), ["d3", "f3", "f5"]);
    let error = run("replay othello --coordinates bottom", "a9").error();
    assert_has(&error, &["`a9` is off the board", "from a8 at the top left to h1"]);
    // These formats count from the top whatever the cells are called.
    for file in ["(;B[fe])", "Piskvorky 8x8,\n6,5,0\n"] {
        assert_eq!(replayed("othello --coordinates bottom", file), game);
    }
    assert_eq!(words(&json("solve hex --set size=2 --coordinates bottom")["best"]), ["a1", "b2"]);
}

#[test]
fn a_board_is_drawn_and_read_back_with_those_names() {
    let flags = "--set size=9 --coordinates bottom,no-i";
    let drawn = run(&format!("replay gomoku {flags}"), "j1 a9 b9").clean();
    assert_has(&drawn, &["h  j\n9  W [B]", "\n1  .  .  .  .  .  .  .  .  B"]);
    let divided = |start: &str| {
        json_in(&[("board", &drawn)], &format!("perft gomoku 1 --divide --set size=9 {start}"))
    };
    assert_eq!(divided("--position board"), divided("--after i9a1b1"));
}

#[test]
fn moves_may_be_written_as_their_players_do() {
    for (rules, theirs, ours) in [
        ("breakthrough", "b2b3 c7c6 b3b4 c6c5 b4xc5", "b2b3 c7c6 b3b4 c6c5 b4-c5"),
        ("amazons", "d1-d6,g3 d10–d7,e8", "d1-d6-g3 d10-d7-e8"),
        ("amazons", "d1-d6,g3,d10-d7,e8", "d1-d6-g3 d10-d7-e8"),
        ("ataxx", "a7a6 a1-b2", "a6 b2"),
        ("ataxx", "a6,b2", "a6 b2"),
        ("othello", "d3 c3 b3 b2 f5 a3 a1 c1 0000 e3", "d3 c3 b3 b2 f5 a3 a1 c1 e3"),
    ] {
        assert_eq!(replayed(rules, theirs), replayed(rules, ours), "{theirs}");
    }
    assert_has(&run("replay amazons", "d1-d6,g4").error(), &["g4 is not one of these cells"]);
    assert_has(&run("replay ataxx", "g1a6").error(), &["may not play"]);
    assert_has(&run("replay gomoku", "h8 a1 h8h9").error(), &["may not play `h8`"]);
}

/// The counts are those of libataxx.
#[test]
fn a_position_may_be_fen() {
    let leaves = |fen| json_in(&[("fen", fen)], "perft ataxx 3 --position fen")["leaves"].clone();
    assert_eq!(leaves("x5o/7/7/7/7/7/o5x x 0 1"), 6460);
    assert_eq!(leaves("x5o/7/2-1-2/7/2-1-2/7/o5x o 0 1\n"), 4184);
    assert_eq!(leaves("x5o/7/3-3/2-1-2/3-3/7/o5x x 0 1"), 5948);
}

#[test]
fn a_position_may_be_a_line_of_edax() {
    let solved = |text: &str, flags: &str| {
        json_in(&[("start", text)], &format!("solve othello --set size=4 --position start {flags}"))
    };
    let drawn = solved("....\n.WB.\n.BBB\n....", "--turn white");
    assert_eq!(solved("% a note\n-----OX--XXX---- O; b4:+8;\n", ""), drawn);
    assert_eq!(solved("-----OX--XXX---- X", "--turn white"), drawn);
}

#[test]
fn a_position_on_one_line_is_never_half_read() {
    for (fen, fault) in [
        ("x5o/7/7/7/7/o5x x", "6 rows, not 7"),
        ("x5o/7/8/7/7/7/o5x x", "row 3 has 8 cells, not 7"),
        ("x5o/7/99999999999999999999/7/7/7/o5x x", "row 3 has"),
        ("x-----o-----------o-----x x", "25 cells, not 49"),
        ("x5o/7/7/7/7/7/o5x z", "no player `z`"),
        ("x5o/7/7/7/7/7/o5x x 0 42 9", "no place for `42`"),
        ("x5o/7/7/7/7/7/o5x x\nx6/7/7/7/7/7/o6 x", "more than one position"),
    ] {
        assert_has(&run_in(&[("fen", fen)], "perft ataxx 1 --position fen", "").error(), &[fault]);
    }
}
