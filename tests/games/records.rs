//! Files of games as other programs write them. Each is held to the same moves as a plain list.

use serde_json::Value;

use crate::{assert_has, objects, replayed, run};

/// Whether the file has just these games.
#[track_caller]
fn assert_games(rules: &str, file: &str, games: &[&str]) {
    let plain = objects(run(&format!("replay {rules} --json"), games.join("\n")));
    assert_eq!(objects(run(&format!("replay {rules} --json"), file)), plain, "{file}");
}

fn stones(game: &Value) -> [&Value; 3] {
    [&game["counts"]["black"], &game["counts"]["white"], &game["turn"]]
}

#[test]
fn in_pgn_a_result_ends_a_game_and_a_comment_does_not() {
    let two = ["h8 h9", "a1 a2"];
    assert_games("gomoku", "[Event \"x\"]\n1. h8 h9 1-0\n\n1. a1 a2 0-1\n", &two);
    assert_games("gomoku", "[A \"x\"] h8 h9 1/2-1/2 [A \"y\"][B \"z\"] a1 a2 *", &two);
    assert_games("gomoku", "[A \"x\"]\nh8 h9\n[B \"y\"]\na1 a2", &two);
    for between in ["; note", "{note}", "% note", "{a\nlong one}"] {
        assert_games("gomoku", &format!("[A \"x\"]\n{between}\n[B \"y\"]\n1. h8 h9"), &["h8 h9"]);
    }
}

#[test]
fn all_that_the_standard_allows_between_moves_is_skipped() {
    for moves in [
        "1. f5 (1. e6 (1. c4 {)}) f6) d6 2. c3",
        "1. f5 $1 d6$14 2. c3",
        "1. f5!? d6?? 2. c3 !",
        "1. f5\n% d3\nd6 2. c3",
        "1 f5 d6 2 c3",
        "1. f5 1. ... d6 2.c3",
        "1. f5 1... d6 2. c3",
        "1. f5 {one\n# two} d6 c3",
        "1. f5 {as in\n[Event \"y\"]\n} d6 c3",
    ] {
        assert_games("othello", &format!("[Event \"x\"]\n{moves} *\n"), &["f5 d6 c3"]);
    }
    for tags in ["; first\n[A \"x\"]", "[A \"a \\\"b]\\\" {\"]", "[A \"O\"Neil\"]", "[A x [y]]"] {
        assert_games("othello", &format!("{tags}\nf5 d6"), &["f5 d6"]);
    }
    assert_games("connect-four", "[A \"x\"]\n1. 4 4 2. 5", &["d d e"]);
    assert_games("connect-four", "[A \"x\"]\n1 d d 2 e c *", &["d d e c"]);
}

#[test]
fn a_damaged_game_in_pgn_spares_the_next() {
    for (moves, fault) in [
        ("f5 (f6", "variation is never closed"),
        ("f5 ) d6", "closes no variation"),
        ("f5 {d6", "comment is never closed"),
        ("f5 (f6\n{d6)", "comment is never closed"),
        ("1. 11-15", "cannot read `11-15`"),
        ("11-15 23-19 *", "cannot read `11-15`"),
    ] {
        let ran = run("replay othello", format!("[A \"x\"]\n{moves}\n[A \"y\"]\nf5 d6 c3\n"));
        assert_has(&ran.stdout, &["game 2: white to move after 3 moves"]);
        assert_has(&ran.error(), &["game 1: ", fault]);
    }
}

#[test]
fn a_fen_tag_sets_the_position_of_its_own_game() {
    let file = "[FEN \"8/8/8/8/8/8/8/WBB5 w - 0 1\"]\nd8 *\n[Event \"x\"]\nf5";
    let games = objects(run("replay othello --json", file));
    assert_eq!((&games[0]["counts"]["white"], &games[0]["result"]), (&4.into(), &"white".into()));
    assert_eq!(games[1]["counts"], replayed("othello", "f5")["counts"]);
    let wrong = run("replay othello", "[FEN \"8/8/8/8/8/8/8/WQ6 w\"]\n").error();
    assert_has(&wrong, &["no piece is drawn as `Q`", ":1:22"]);
}

#[test]
fn the_main_line_of_sgf_is_played() {
    let tree = "(;FF[4]GM[4]C[a \\] (b;B[aa\\]];B[hh]C[x]\n(;W[ih](;B[ab])(;B[cc]))(;W[jj]))";
    assert_games("gomoku", &format!("{tree}\n(;B[oa];W[resign])"), &["h8 i8 a2", "o1"]);
    assert_games("hex", "(;GM[11];B[f6];W[c3])", &["f6 c3"]);
    let passing = "(;B[dc];W[cc];B[bc];W[bb];B[fe];W[ac];B[aa];W[ca]";
    for pass in ["", ";B[]", ";B[tt]"] {
        assert_games("othello", &format!("{passing}{pass};W[ec])"), &["d3c3b3b2f5a3a1c1e3"]);
    }
}

#[test]
fn sgf_gives_the_size_and_may_set_out_stones() {
    let game = replayed("gomoku", "(;SZ[9]AB[aa:bb][ee]AW[ii]AE[ab];W[cc])");
    assert_eq!(stones(&game), [&Value::from(4), &2.into(), &"black".into()]);
    assert_eq!(game["counts"]["empty"], 75);
    assert_eq!(replayed("gomoku", "(;PL[W]AB[aa])")["turn"], "white");
    assert_eq!(replayed("gomoku", "(;SZ[7:5];B[ge])")["counts"]["empty"], 34);
}

#[test]
fn damaged_sgf_is_refused_with_its_place() {
    for (file, fault) in [
        ("(;B[aa];B[bb])", "it is white's turn"),
        ("(;B[aa];W[bb]", "never closed"),
        ("(;B[aa];W[bb)", "never closed"),
        ("(;B[aa];W[az])", "column 1, row 26 is off the board"),
        ("(;AB[a])", "this value of `AB`"),
        ("(;SZ[big])", "this value of `SZ`"),
        ("(1. h8)", "as SGF"),
        ("(;B[hh]);W[ii])", "outside any game"),
        ("(;B[aa];[bb])", "has no name"),
    ] {
        assert_has(&run("replay gomoku", file).error(), &[fault, ":1:"]);
    }
}

#[test]
fn a_psq_file_needs_no_times_and_no_square_board() {
    assert_games("gomoku", "Piskvorky 15x15, 1:1, 0\n8,8\n9,7\nname\n-1\n", &["h8 i7"]);
    let moves: String =
        (26..=30).map(|col| format!("{col},20,0\n{},1,0\n", 2 * col - 50)).collect();
    let five = moves.strip_suffix("10,1,0\n").unwrap();
    let game = replayed("gomoku", &format!("Piskvorky 30x20, 1:1, 0\n{five}"));
    assert_eq!((&game["result"], &game["counts"]["empty"]), (&"black".into(), &591.into()));
}

#[test]
fn a_score_after_packed_columns_is_no_move() {
    assert_games("connect-four", "4453 2\n44 -11\n", &["d d e c", "d d"]);
    assert_games("connect-four", "44 53", &["d d e c"]);
}

#[test]
fn other_formats_are_named() {
    let wthor = [&[20, 24, 1, 2, 17, 11, 0, 0, 0, 0, 232, 7, 8, 0, 22, 0][..], &[56; 68]].concat();
    for (file, name) in [
        (&b"(;GM[Othello]PC[x]B[f5];)"[..], "GGF"),
        (b"<?xml version=\"1.0\"?>\n<database>", "RIF"),
        (&wthor, "WTHOR"),
    ] {
        assert_has(&run("replay othello", file).error(), &[name, "which I cannot read"]);
    }
}

/// Black's last move makes two open threes.
#[test]
fn a_foul_loses_if_that_is_asked_for() {
    let moves = "h8 a1 i8 a3 j9 a5 j10 a7 j8";
    assert_has(&run("replay renju", moves).error(), &["black may not play `j8`"]);
    assert_eq!(replayed("renju --fouls-lose", moves)["result"], "white");
    assert_has(&run("replay renju --fouls-lose", "h8 h8").error(), &["may not play `h8`"]);
    assert_has(
        &run("replay renju --fouls-lose", format!("{moves} a9")).error(),
        &["after the end"],
    );
}

#[test]
fn moves_in_brackets_are_not_skipped_as_a_tag() {
    for (rules, list) in
        [("connect-four", "[4,4,5]"), ("gomoku", "[\"h8\", \"h9\"]"), ("gomoku", "[h8 h9]")]
    {
        assert_has(&run(&format!("replay {rules}"), list).error(), &["this is no tag"]);
    }
}

#[test]
fn a_line_that_ends_in_a_move_number_goes_on() {
    assert_games("gomoku", "1. h8 h9 2.\na1 a2\n", &["h8 h9 a1 a2"]);
}

#[test]
fn a_position_on_one_line_needs_no_file() {
    let moves = |rules, position| {
        crate::common::gridrule(&["perft", rules, "1", "--json", "--position", position], "")
    };
    // A man on the edge has one move, and a king in a corner three.
    assert_has(&moves("english-draughts", "B:W32:B4").clean(), &[r#""leaves":1,"#]);
    assert_has(&moves("chess", " k7/8/8/8/8/8/7p/K7 w - - 0 1").clean(), &[r#""leaves":3,"#]);
}

#[test]
fn thousands_of_moves_may_be_packed() {
    let moves = "rl".repeat(3000);
    let spaced = Vec::from_iter(moves.chars().map(String::from)).join(" ");
    let level = [("p", "######\n#@ $.#\n######")];
    let [packed, spaced] = [moves, spaced]
        .map(|own| objects(crate::run_in(&level, "replay sokoban --position p --json", own)));
    assert_eq!((&packed, &packed[0]["moves"]), (&spaced, &6000.into()));
}
