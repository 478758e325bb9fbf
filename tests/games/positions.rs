//! What `--position` reads, and when the game in it is over.

use serde_json::json;

use crate::common::{BINARY, Folder, execute};
use crate::{assert_has, json, json_in, run, run_in};

#[test]
fn a_finished_position_is_over_whoever_is_to_move() {
    let finished = [
        ("tic-tac-toe", "XXX\nOO.\n...", "first"),
        ("tic-tac-toe", "XX.\nOOO\nX..", "second"),
        ("tic-tac-toe", "XXX\nOOX\nXOO", "first"),
        ("tic-tac-toe --set misere=true", "XXX\nOO.\n...", "second"),
        ("ataxx --set size=3", "X..\n...\n...", "first"),
        ("ataxx --set size=3", "O..\n...\n...", "second"),
        ("hex --set size=3", "X.O\nXO.\nX..", "first"),
        ("breakthrough --set size=4", "X...\n....\n..O.\nX...", "first"),
        ("connect-four --set size=4", "....\nOOO.\nXXXX", "first"),
    ];
    for (rules, drawing, winner) in finished {
        for turn in ["", "--turn first", "--turn second"] {
            let (files, start) = ([("p", drawing)], format!("--position p {turn}"));
            let solved = json_in(&files, &format!("solve {rules} {start}"));
            assert_eq!([&solved["result"], &solved["best"]], [&json!(winner), &json!([])]);
            let counts = json_in(&files, &format!("perft {rules} 1 {start}"));
            assert_eq!(counts, json!({"leaves": 0, "finished": 1, "divide": {}}), "{drawing}");
        }
    }
}

#[test]
fn every_command_sees_that_the_game_is_over() {
    let test = r#"
        extends "tic-tac-toe"
        test "won" { grid "XXX OO. ..."; expect result "first" }
    "#;
    let files = [("p", "XXX\nOO.\n..."), ("won.rules", test)];
    let simulated = json_in(&files, "simulate won --position p --games 9");
    assert_eq!([&simulated["wins"]["first"], &simulated["lengths"]["0"]], [9, 9]);
    let compared = json_in(&files, "compare won --set misere=true --position p --games 9");
    assert_eq!(compared["variant"]["wins"]["second"], 9);
    let command = |line| run_in(&files, line, "");
    assert_has(&command("play won --position p").clean(), &["Game over: first wins."]);
    assert_has(&command("perft won 1 --position p --after c2").error(), &["after the end"]);
    assert_has(&command("test won").clean(), &["1 passed"]);
}

#[test]
fn any_of_three_players_may_have_won() {
    let rules = "
        board 1 by 4
        pieces empty = 0, ann = 1, ben = 2, cat = 3
        players ann, ben, cat
        move put(spot in empty) { spot -> mover }
        when moved and count(mine) == 2: mover wins
        when stuck: draw
    ";
    for turn in ["ann", "ben", "cat"] {
        let line = format!("simulate three --position p --turn {turn} --games 1");
        let simulated = json_in(&[("three.rules", rules), ("p", "2 2 0 0")], &line);
        assert_eq!([&simulated["wins"]["ben"], &simulated["lengths"]["0"]], [1, 1]);
    }
}

#[test]
fn a_loss_that_can_still_be_escaped_ends_nothing() {
    let rules = "
        board 1 by 4
        pieces empty = 0, cat = 1, mouse = 2
        players mouse, cat
        move step(from in mine, to in empty & orthogonal at from) { from -> empty, to -> mover }
        when moved and mover == mouse and any(cat & orthogonal at mouse): mover loses
        when stuck: draw
    ";
    let counts = json_in(&[("chase.rules", rules), ("p", "1 2 0 0")], "perft chase 1 --position p");
    assert_eq!(counts["divide"], json!({"b1-c1": 1}));
}

#[test]
fn the_boards_that_commands_draw_are_read_back() {
    let games = [
        ("othello", "f5_d6_c3"),
        ("gomoku", "h8_a15_o10"),
        ("omok --set size=28", "ab28_aa1_a1"),
        ("amazons --set size=4", "b1-b2-c2"),
    ];
    for (rules, moves) in games {
        let expected = json(&format!("perft {rules} 1 --after {moves}"));
        let replayed = run(&format!("replay {rules}"), moves.replace('_', " ")).clean();
        let played = run(&format!("play {rules} --after {moves}"), "").clean();
        let from_windows = format!("\u{feff}{}", played.replace('\n', "\r\n    "));
        for drawing in [replayed, played, from_windows] {
            let counts = json_in(&[("p", &drawing)], &format!("perft {rules} 1 --position p"));
            assert_eq!(counts, expected, "{drawing}");
        }
    }
}

#[test]
fn a_board_in_colour_is_read_and_the_flag_decides_the_turn() {
    let mut replay = std::process::Command::new(BINARY);
    replay.args(["replay", "othello"]).env_remove("NO_COLOR").env("CLICOLOR_FORCE", "1");
    let drawing = execute(&mut replay, "f5").clean();
    assert!(drawing.contains('\x1b'));
    let moves =
        |flags| json_in(&[("p", &drawing)], &format!("perft othello 1 --position p {flags}"));
    assert_eq!(moves("")["divide"], json!({"d6": 1, "f4": 1, "f6": 1}));
    assert_eq!(moves("--turn black")["divide"], json!({"c3": 1, "c4": 1, "d3": 1}));
}

#[test]
fn wide_cells_and_pieces_that_look_like_marks_are_read_back() {
    let cases = [
        (r#"empty = ".", left = "[", right = "]", plus = "+""#, r#""[", "[", "]", "]", "+""#),
        (r#"empty = 0, tile = -20..-1, more = 2..200"#, "-12, 7, 0, 200, 2"),
        (r#"empty = ".", dark = "●", wide = "흑""#, r#""흑", "●", ".", "흑", "흑""#),
    ];
    for (pieces, row) in cases {
        let rules = format!(
            "board 1 by 5
            pieces {pieces}, me = 1
            players me
            def wanted = field({{c: [{row}][c.col - 1] for c in cells}})
            option filled = false
            setup {{ if filled {{ cells -> wanted }} }}
            move look() if all(board == wanted) {{ }}
            when stuck: draw"
        );
        let folder = Folder::with(&[("odd.rules", &rules)]);
        for marked in ["cells", "col % 2 == 0", "col % 2 == 1", "col == 3"] {
            let drawing = folder.gridrule(&["eval", "odd", marked, "--set", "filled=true"], "");
            let drawing = drawing.clean();
            let counts = folder.gridrule(&["perft", "odd", "1", "--position", "-"], &drawing);
            assert!(counts.clean().starts_with("leaves    1"), "{drawing}");
        }
    }
}

#[test]
fn a_labelled_board_is_blamed_where_it_is_wrong() {
    let error = |drawing: &str| run("solve tic-tac-toe --position -", drawing).error();
    let board = "   a  b  c\n1  X  .  .\n2  . [O] .\n3  .  .  .\n";
    assert_has(&error(&board.replace('O', "Q")), &["no piece is drawn as `Q`", ":3:7"]);
    assert_has(&error(&board.replace("[O]", "")), &["row 2 has 2 cells, not 3"]);
    assert_has(&error(&board.replace("3  .  .  .", "")), &["has 2 rows, not 3"]);
    assert_has(&error(&board.repeat(2)), &["more than one board", ":5:4"]);
}
