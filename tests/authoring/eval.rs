use crate::assert_has;
use crate::common::{ENGINES, gridrule};

#[test]
fn each_kind_of_value_is_shown() {
    let board = |rows: &str| format!("   a  b\n{rows}");
    for (expression, shown) in [
        ("-3", "-3\n".to_owned()),
        ("\"a{1 + 1}\"", "a2\n".to_owned()),
        ("{1: (N, \"a\", 1..2, 2 * E)}", "{1: (N, \"a\", 1..2, (0, 2))}\n".to_owned()),
        ("shape(\"#.\", \"o#\")", "2 directions\n# .\no #\n".to_owned()),
        ("mover", "first: 0 cells\n".to_owned()),
        ("row == 2", format!("2 cells\n{}", board("1  .  .\n2 [.][.]\n"))),
        ("[@b1, @c1]", format!("[@b1, @c1]\n{}", board("1  . [.]\n2  .  .\n"))),
        ("/empty{2}/ along SE", format!("[@a1 to @b2]\n{}", board("1 [.] .\n2  . [.]\n"))),
        ("shift(row, E)", board("1  ·  1\n2  ·  2\n")),
    ] {
        for engine in ENGINES {
            let args = ["eval", "tic-tac-toe", expression, "--set", "size=2", "--engine", engine];
            assert_eq!(gridrule(&args, "").clean(), shown);
        }
    }
}

#[test]
fn the_input_is_a_file_or_piped_or_the_start() {
    let count = |args: &[&str], input| {
        gridrule(&[&["eval", "othello", "count(black)"], args].concat(), input).clean()
    };
    assert_eq!(count(&[], ""), "2\n");
    assert_eq!(count(&[], "2\n4 1\n1 2 1\n4 0\n"), "case 1: 4\ncase 2: 2\n");
    assert_eq!(count(&["examples/othello.in"], ""), "case 1: 19\n");
}

#[test]
fn what_cannot_be_worked_out_is_an_error() {
    for (args, why) in [
        (&["home-security", "best"][..], "has no value without an input"),
        (&["home-security", "house"], "there is no board yet"),
        (&["omok", "blak"], "error[unknown-name]"),
        (&["omok", "first(black)"], "error[missing-value]"),
        (&["othello", "1", "examples/othello.in", "--set", "size=4"], "would have no effect"),
    ] {
        assert_has(&gridrule(&[&["eval"], args].concat(), "").error(), why);
    }
}
