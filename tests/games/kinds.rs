//! Players who have several kinds of piece, or none.

use crate::common::{ENGINES, Folder};
use crate::{assert_has, json_in, run_in, words};

const RULES: &str = r##"
    board 2 by 4
    pieces empty = ".", wall = "#"
    players red, blue with man = "mM", king = "kK"
    setup { cells -> list("mmk#.MKK") }
    move crown(spot in mine, kind in [king, man]) { spot -> kind }
    when stuck: draw
"##;

#[test]
fn a_kind_or_a_player_stands_for_all_its_pieces() {
    let folder = Folder::with(&[("r.rules", RULES)]);
    let rows = [
        (
            "count(red), count(blue), count(king), count(man & theirs), count(blue.king)",
            "(3, 3, 3, 1, 2)",
        ),
        ("[count(p & king) for p in players]", "[1, 2]"),
        ("[count(p) for p in [red, wall, blue.man]]", "[3, 1, 1]"),
        ("board[@c1] == king, board[@c1] == blue, board[@c2] == opponent", "(true, false, true)"),
        ("count(board == man), count(shift(board, E) == red)", "(3, 3)"),
        ("@b2 in [king, man], @d1 in [king, man], man <= red", "(true, false, false)"),
        ("[p.forward for p in players], forward", "([N, S], N)"),
        (
            "[k.name for k in [king, man]], \"{mover} {king} {mover.king}\"",
            r#"(["king", "man"], "red king k")"#,
        ),
        (
            r#"["{p}" for p in [red.king, wall, blue]], if height > 0 then blue else "nobody""#,
            r##"(["k", "#", "blue"], "blue")"##,
        ),
        ("after { @a2 -> king, @d1 -> opponent.man } (count(red.king), count(blue))", "(2, 4)"),
    ];
    let all = rows.map(|(expression, _)| format!("({expression})")).join(", ");
    let expected = format!("({})", rows.map(|(_, value)| value).join(", "));
    for engine in ENGINES {
        let shown =
            folder.gridrule(&["eval", "r", &format!("({all})"), "--engine", engine], "").clean();
        assert_eq!(shown.lines().next(), Some(&*expected));
    }
}

#[test]
fn a_kind_is_written_as_the_first_players_piece() {
    let report = crate::objects(run_in(&[("r.rules", RULES)], "replay r --json", "a1=k")).remove(0);
    assert_eq!(words(&report["legal"])[..2], ["b2=m", "b2=k"]);
    assert_eq!([&report["counts"]["red"], &report["counts"]["red.king"]], [3, 2]);
}

#[test]
fn mistakes_with_kinds_are_explained() {
    let error = |from: &str, to: &str| {
        run_in(&[("r.rules", &RULES.replace(from, to))], "perft r 2", "").error()
    };
    assert_has(&error("spot -> kind", "spot -> mover"), &["this is a player", "`mover.man`"]);
    assert_has(
        &error("cells -> list(\"mmk#.MKK\")", "cells -> man"),
        &["nobody's turn", "`red.man`"],
    );
    assert_has(&error("\"kK\"", "\"k\""), &["one code for each player"]);
    assert_has(&error("\"kK\"", "\"kM\""), &["`blue.man` and `blue.king` share a code"]);
    assert_has(&error("wall = ", "red = "), &["not a piece too"]);
    assert_has(&error("spot -> kind", "spot -> wall.man"), &["not a player"]);
    assert_has(&error("spot -> kind", "for p in players { spot -> p }"), &["no-such-piece"]);
}

#[test]
fn draughts_is_read_by_its_numbers() {
    let pdn = "[Event \"?\"]\n1. 11-15 22-18 2. 15x22 25x18 {even} 3. 12-16 1-1";
    let report = crate::replayed("english-draughts", pdn);
    assert_eq!([&report["moves"], &report["counts"]["black"]], [5, 11]);
    let listed = crate::replayed("english-draughts", "[FEN \"W:W18,K24:B1-3,K14.\"]\n18:9 *");
    assert_eq!(
        [
            &listed["counts"]["black.man"],
            &listed["counts"]["black.king"],
            &listed["counts"]["white"]
        ],
        [3, 0, 2]
    );
    assert_has(
        &crate::run("replay english-draughts", "[FEN \"W:W18:B18\"]").error(),
        &["cannot read `18`"],
    );
    let chain = "1b6/2w5/8/4w3/8/8/8/6w1 black";
    let first = |line: &str| {
        json_in(&[("p", chain)], &format!("perft english-draughts 1 --position p {line}"))
    };
    assert_eq!(first("")["divide"]["1x10x19"], 1);
    assert_eq!(first("--after 1x19")["leaves"], 2);
}
