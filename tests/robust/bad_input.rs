//! Input that cannot be read, and input that breaks a promise.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use crate::common::{Folder, gridrule};
use crate::forms::{self, FLAT, Form, LISTS, LOG, NUMBERS, PACKED, SPACED, UNSIZED, WORDS};
use crate::read;

/// After one change to the input, so many lines are answered, and the message is on this line.
#[track_caller]
fn fails(
    form: &Form,
    (old, new): (&str, &str),
    answered: usize,
    line: usize,
    message: &str,
) -> String {
    assert!(form.input.contains(old));
    let (output, error) = read(form.rules, form.input.replacen(old, new, 1));
    assert_eq!(
        error.lines().next(),
        Some(format!("error[bad-input]: {message}").as_str()),
        "{error}"
    );
    assert!(error.contains(&format!("[input:{line}:")), "{error}");
    assert_eq!(output, form.output.split_inclusive('\n').take(answered).collect::<String>());
    error
}

#[test]
fn a_short_or_long_row_is_blamed() {
    let rows: Vec<&str> = SPACED.input.lines().collect();
    for (case, first, width) in [(1, 2, 4), (2, 6, 3)] {
        for (row, (found, change)) in
            (1..=3).flat_map(|row| [(row, (width - 1, "")), (row, (width + 1, "0 0"))])
        {
            let mut lines: Vec<String> = rows.iter().map(|&line| line.to_owned()).collect();
            lines[first + row - 1].replace_range(..1, change);
            let message = format!(
                "case {case}: row {row} of the grid has {found} cells, but it needs {width}"
            );
            fails(
                &SPACED,
                (SPACED.input, &lines.join("\n")),
                3 * (case - 1),
                first + row,
                &message,
            );
        }
    }
    fails(&PACKED, ("..#", ".."), 0, 4, "case 1: row 3 of the grid has 2 cells, but it needs 3");
    fails(&PACKED, ("..#", "..#."), 0, 4, "case 1: row 3 of the grid has 4 cells, but it needs 3");
    fails(&FLAT, (".X...", ".X.."), 1, 2, "case 2: row 1 of the grid has 8 cells, but it needs 9");
    fails(&UNSIZED, ("XMAS", "XMA"), 0, 1, "row 1 of the grid has 3 cells, but it needs 4");
    fails(&UNSIZED, ("A.7S", "A.7"), 0, 2, "row 2 of the grid has 3 cells, but it needs 4");
}

#[test]
fn mistakes_that_cancel_out_are_not_answered() {
    let short = "case 1: row 1 of the grid has 3 cells, but it needs 4";
    fails(&SPACED, ("2 0\n1 1 0 2\n", "2\n1 1 0 2\n0 "), 0, 3, short);
    let error =
        fails(&SPACED, ("0 1 2 0\n1 1 0 2\n2 0 0 1", "0 1 2\n1 1 0\n2 0 0\n0 2 1"), 0, 3, short);
    assert!(error.contains("rows and columns exchanged"));
    fails(&LOG, ("4 4 2\n", "4 4\n2 "), 0, 4, "case 1: this line has too few values");
}

#[test]
fn missing_and_extra_lines_and_values() {
    fails(
        &SPACED,
        ("2 0 0 1\n", ""),
        0,
        5,
        "case 1: row 3 of the grid has 2 cells, but it needs 4",
    );
    fails(
        &SPACED,
        ("0 2 0\n0 0 1\n", "0 2 0\n"),
        3,
        8,
        "case 2: the input ends before row 3 of the grid",
    );
    fails(&SPACED, ("3 3\n", "3\n"), 3, 6, "case 2: this line has too few values");
    fails(&SPACED, ("3 4\n", "3 4 1\n"), 0, 2, "case 1: this line has too many values");
    fails(&LOG, ("1 2 1", "1 2"), 0, 3, "case 1: this line has too few values");
    fails(&LISTS, ("5 -6 70", "5 -6"), 0, 2, "case 1: this line has too few values");
}

#[test]
fn words_that_mean_nothing() {
    fails(&SPACED, ("3 3", "3 x"), 3, 6, "case 2: `w` must be a number, but it is `x`");
    fails(&SPACED, ("0 2 0\n", "0 7 0\n"), 3, 8, "case 2: `7` is not a piece");
    fails(&SPACED, ("1 1 0 2", "1 10 0 2"), 0, 4, "case 1: `10` is not a piece");
    fails(
        &NUMBERS,
        ("99", "9.9"),
        0,
        4,
        "case 1: a cell of this grid must be a number, but it is `9.9`",
    );
    fails(&LOG, ("2 2 1", "5 2 1"), 1, 7, "case 2: row 2, column 5 is off the board");
    fails(&LOG, ("2 2 1", "2 2 0"), 1, 7, "case 2: `0` is not a player");
    fails(&WORDS, ("up", "위"), 0, 2, "`way` cannot be `위`");
}

#[test]
fn a_title_line_is_named() {
    let board = "pieces empty = 0, stone = 1\ninput { grid 2 by 3 }\nrun { print count(stone) }";
    let board = Form { rules: board, input: "0 1 0\n1 1 0\n", output: "" };
    for form in [&SPACED, &PACKED, &NUMBERS, &UNSIZED, &FLAT, &LOG, &board] {
        for title in ["Sample Input 1", "예제 입력 1", "# input.txt"] {
            let (output, error) = read(form.rules, format!("{title}\n{}", form.input));
            assert!(
                output.is_empty() && error.contains("title") && error.contains("[input:1:"),
                "{error}"
            );
        }
    }
}

#[test]
fn an_empty_input_is_named() {
    for input in ["", "\r\n \n", "\u{FEFF}", "\x1a"] {
        for form in [&SPACED, &UNSIZED, &FLAT, &WORDS, &LISTS] {
            let (output, error) = read(form.rules, input);
            assert!(output.is_empty() && error.contains("the input is empty"), "{error}");
        }
    }
}

#[test]
fn rules_and_input_in_the_wrong_order() {
    let folder = Folder::with(&[("mine.rules", SPACED.rules), ("input.txt", SPACED.input)]);
    for args in [
        &["run", "input.txt", "mine.rules"][..],
        &["run", "input.txt", "omok"],
        &["run", "input.txt"],
    ] {
        assert!(folder.gridrule(args, "").error().contains("the rules come first"));
    }
}

#[test]
fn broken_promises_get_answers_and_one_warning() {
    for (input, answers, strict_answers, message) in [
        ("2\n4 0\n10 0\n", "#1 2 2\n#2 2 2\n", "#1 2 2\n", "case 2: `size` is 10"),
        ("2\n4 1\n1 1 1\n10 0\n", "#1 3 2\n#2 2 2\n", "", "case 1: this move of black is illegal"),
        ("1\n4 1\n3 1 2\n", "#1 1 4\n", "", "case 1: white moves, but it is the turn of black"),
        ("1\n4 0\n4 0\n", "#1 2 2\n", "#1 2 2\n", "there is more data after the last case"),
    ] {
        let ran = gridrule(&["run", "othello"], input);
        assert_eq!((ran.status, ran.stdout.as_str()), (Some(0), answers));
        assert!(ran.stderr.starts_with(&format!("warning[broken-promise]: {message}")), "{ran:?}");
        assert_eq!(ran.stderr.matches("warning[").count(), 1);
        let strict = gridrule(&["run", "othello", "--strict"], input);
        assert_eq!(strict.stdout, strict_answers);
        assert!(strict.error().starts_with(&format!("error[broken-promise]: {message}")));
    }
    let (output, warning) = read(FLAT.rules, FLAT.input.replace("end\n", ""));
    assert!(output == FLAT.output && warning.contains("does not end with `end`"));
}

/// [`read`] holds the readers equal. Losing one number must never change an answer.
#[test]
fn damaged_inputs() {
    for form in [&SPACED, &NUMBERS, &LOG] {
        for (at, _) in form.input.match_indices(' ') {
            let end = at + 1 + form.input[at + 1..].find([' ', '\n']).unwrap();
            let (output, error) =
                read(form.rules, [&form.input[..at], &form.input[end..]].concat());
            assert!(
                form.output.starts_with(&output) && error.starts_with("error"),
                "{output}{error}"
            );
        }
    }
    let rng = &mut rand_xoshiro::Xoshiro256PlusPlus::seed_from_u64(1);
    let damage: [&[u8]; 12] =
        [b"", b" ", b"\n", b"\r", b",", b"1", b"-", b"x", b"\0", b"\xff", b"\xc2\xa0", b"\xb0\xa1"];
    for form in forms::ALL.iter().cycle().take(400) {
        let mut input = form.input.as_bytes().to_vec();
        for _ in 0..rng.random_range(1..4) {
            let at = rng.random_range(0..input.len());
            input.splice(at..at + rng.random_range(0..2), damage.choose(rng).unwrap().to_vec());
        }
        read(form.rules, input);
    }
}
