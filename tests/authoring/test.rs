use crate::common::{ENGINES, Folder, Ran, gridrule};
use crate::{assert_has, shipped_files};

const SUMS: &str = "input { cases; n; grid n by n }\nrun { print sum(board) }\n";
const GAME: &str = "extends \"othello\" with size = 4\n";

fn test(rules: &str, steps: &str) -> Ran {
    let folder = Folder::with(&[("t.rules", &format!("{rules}test \"it\" {{ {steps} }}"))]);
    let [kernel, reference] = ENGINES.map(|e| folder.gridrule(&["test", "t", "--engine", e], ""));
    assert_eq!(kernel, reference);
    kernel
}

#[test]
fn every_shipped_file_has_tests_that_pass_on_both_engines() {
    for file in shipped_files() {
        for engine in ENGINES {
            let report =
                gridrule(&["test", file.to_str().unwrap(), "--engine", engine], "").clean();
            assert!(report.starts_with("ok ") && report.ends_with(" 0 failed\n"), "{report}");
        }
    }
}

#[test]
fn steps_work_together() {
    for (rules, steps) in [
        (SUMS, r#"input "2\n1\n5\n1\n7"; expect case == 2; expect output "5\n7""#),
        (SUMS, r#"grid "12\n34"; @a1 -> 9; expect output "18"; expect output "18""#),
        (SUMS, r#"grid "10 20"; let a, b = (width, 1); var c = a; c += b; expect c == 3"#),
        (GAME, r#"grid "....\n.WB.\n.BW.\n....\nwhite to move"; play "c1"; expect @c2 in white"#),
        (GAME, r#"grid "BB..\n....\n....\n...W"; expect result "black""#),
        (
            GAME,
            r#"input "1\n6 0"; expect width == 6; grid "B...\n....\n....\n...W"; expect width == 4"#,
        ),
        ("var n = 2\nrun { print n * n }\n", r#"n = 3; expect output "9""#),
    ] {
        assert_eq!(test(rules, steps).clean(), "ok    t: it\n1 passed, 0 failed\n", "{steps}");
    }
}

#[test]
fn a_failure_says_why() {
    for (rules, steps, why) in [
        (SUMS, r#"grid "1""#, "this test expects nothing"),
        (SUMS, r#"expect count(cells) == 1"#, "there is no board yet"),
        (SUMS, r#"grid "1"; expect n == 1"#, "`n` has no value without an input"),
        (SUMS, r#"let x = 1; grid "1"; expect x == 1"#, "`x` belongs to an earlier board"),
        (SUMS, r#"grid "12\n3"; expect true"#, "row 2 has 1 cell"),
        (SUMS, r#"grid ""; expect true"#, "this grid has no cells"),
        (SUMS, r#"input "1\nx"; expect true"#, "error[bad-input]"),
        (SUMS, r#"input "0"; expect true"#, "this input has no case"),
        (SUMS, r#"play "a1"; expect true"#, "error[not-a-game]"),
        (SUMS, r#"grid "12"; expect sum(board) == 4"#, "this is 3"),
        (SUMS, r#"grid "12"; expect output "3\n3""#, "  3\n- 3\n   a  b\n1  1  2\n"),
        (SUMS, r#"input "2\n1\n5\n1\n7"; expect output "4\n7""#, "- 4\n+ 5\n  7\n"),
        (GAME, r#"play "a1"; expect true"#, "error[illegal-move]"),
        (GAME, r#"play "a2"; expect result "black""#, "the result is `ongoing`"),
        (GAME, r#"expect black == @c2 | @a1"#, "1 [.] .  .  .\n2  .  W  B  .\n3  . [B] W  ."),
        (GAME, r#"input "1\n4 0"; play "a2"; expect true"#, "no game is in progress"),
    ] {
        let ran = test(rules, steps);
        assert_eq!(ran.stdout, "FAIL  t: it\n0 passed, 1 failed\n", "{steps}: {}", ran.stderr);
        assert_has(&ran.error(), why);
    }
}

#[test]
fn a_tests_settings_win_over_those_of_the_command() {
    let rules = "option a = 1\noption b = 1\ntest \"it\" with a = 2 { expect a * b == 14 }";
    let folder = Folder::with(&[("t.rules", rules)]);
    folder.gridrule(&["test", "t", "--set", "a=5", "--set", "b=7"], "").clean();
    assert_has(&folder.gridrule(&["test", "t"], "").error(), "this is 2");
}

#[test]
fn nothing_to_test_is_a_failure() {
    let folder = Folder::with(&[("t.rules", SUMS), ("broken.rules", "run {")]);
    assert_has(&folder.gridrule(&["test", "t"], "").error(), "t has no tests");
    assert_has(&folder.gridrule(&["test", "t", "--cases", "."], "").error(), ". has no cases");
    let ran = folder.gridrule(&["test", "broken", "boj-9663-n-queens"], "");
    assert_has(&ran.stdout, "1 passed, 0 failed, 1 file not tested");
    ran.error();
}

#[test]
fn a_folder_of_cases_is_judged() {
    let folder = Folder::with(&[
        ("t.rules", SUMS),
        ("a.in", "1\r\n1\r\n5\r\n"),
        ("a.out", "\u{FEFF}5 \r\n\r\n"),
        ("b.in", "2\n1\n5\n2\n1 2\n3 4\n"),
        ("b.out", "5\n11\n"),
        ("c.in", "1\n1\n5\n"),
        ("d.out", "5\n"),
    ]);
    let ran = folder.gridrule(&["test", "t", "--cases", "."], "");
    assert_eq!(
        ran.stdout.replace('\\', "/"),
        "ok    t: ./a.in\nFAIL  t: ./b.in\nFAIL  t: ./c.in\nFAIL  t: ./d.in\n1 passed, 3 failed\n"
    );
    let errors = ran.error();
    assert_has(&errors, "  5\n- 11\n+ 10\ncase 2:\n   a  b\n1  1  2\n2  3  4\n");
    assert_has(&errors, "c.out");
}

#[test]
fn a_move_can_be_expected_to_be_illegal() {
    const CHESS: &str = "extends \"chess\"\n";
    for (rules, steps) in [
        (GAME, r#"expect illegal "a1"; play "b1"; expect illegal "b1""#),
        (CHESS, r#"expect illegal "e2-e5"; expect illegal "Ke2"; expect illegal "O-O""#),
        (SUMS, r#"grid "1"; let illegal = true; expect illegal"#),
    ] {
        test(rules, steps).clean();
    }
    assert_has(&test(GAME, r#"expect illegal "b1""#).error(), "this move is legal");
    assert_has(&test(GAME, r#"expect illegal "b1a1""#).error(), "more here than one move");
}
