//! The `accept` block, in `judge`, `stress` and `test --cases`.

use crate::common::{BINARY, ENGINES, Folder, Ran};
use crate::section;

/// Any two different numbers of the list whose sum is even, or -1.
const PAIRS: &str = "input { cases 1..3; n in 1..6; xs[n] in 1..9 }
def pairs = [(a, b) for a in xs for b in xs if a < b and (a + b) % 2 == 0]
run { if let pair = first(pairs) { print \"#{case}\", pair } else { print \"#{case}\", -1 } }
accept {
    \"#{number}\", a, if a != -1 { b }
    require number == case
    require if a == -1 then not any(pairs) else (min(a, b), max(a, b)) in pairs
}";
const INPUT: &str = "2\n4\n1 2 3 4\n2\n1 2\n";

fn folder(rules: &str, output: &str) -> Folder {
    Folder::with(&[
        ("a.rules", rules),
        ("1.in", INPUT),
        ("mine", output),
        ("1.ans", "#1 2 4\n#2 -1\n"),
    ])
}

fn judge(folder: &Folder, rest: &str) -> Ran {
    folder.gridrule(&Vec::from_iter(format!("judge a 1.in {rest}").split(' ')), "")
}

#[test]
fn the_checker_has_the_exit_codes_and_words_of_testlib() {
    for (output, status, verdict) in [
        ("#1 1 3\n#2 -1\n", 0, "ok "),
        ("\u{feff}#1 4 2 \r\n#2 -1", 0, "ok "),
        ("#1\n4 2 #2 -1", 0, "ok "),
        ("#1 1 2\n#2 -1\n", 1, "wrong answer case 1: `if a == -1 then"),
        ("#1 1 3\n#1 -1\n", 1, "wrong answer case 2: `number == case` is false"),
        ("#1 1 3\n", 2, "wrong output format case 2: the output ends"),
        ("#1 1, 3\n#2 -1\n", 2, "wrong output format case 1: the output should have `1`"),
        ("#1 01 3\n#2 -1\n", 2, "wrong output format "),
        ("#1 1 3\n#2 -1\nbye", 2, "wrong output format the output goes on"),
        ("", 2, "wrong output format case 1: the output is empty"),
    ] {
        for engine in ENGINES {
            let ran = judge(&folder(PAIRS, output), &format!("mine 1.ans --engine {engine}"));
            assert!(
                ran.status == Some(status) && ran.stderr.starts_with(verdict),
                "{output:?}: {ran:?}"
            );
        }
    }
}

#[test]
fn a_fault_that_is_not_the_programs_is_never_a_wrong_answer() {
    let folder = folder(PAIRS, "#1 9 9\n#2 -1\n");
    for rest in
        ["1.ans mine", "1.ans absent", "1.ans --budget 0", "1.ans --set x=1", "1.ans --frob"]
    {
        assert_eq!(judge(&folder, rest).status, Some(3), "{rest}");
    }
    assert_eq!(folder.gridrule(&["judge", "a", "mine", "1.ans"], "").status, Some(3));
    let ran = judge(&folder, "absent");
    assert!(ran.status == Some(2) && ran.stderr.contains("there is no file absent"), "{ran:?}");
}

#[test]
fn a_broken_promise_of_the_input_is_a_warning_after_the_verdict() {
    for accept in ["", "accept { m; require m == n }"] {
        let rules = format!("input {{ n in 1..5 }}\nrun {{ print n }}\n{accept}");
        let ran = judge(&Folder::with(&[("a.rules", &rules), ("1.in", "7\n")]), "1.in");
        assert_eq!(ran.status, Some(0));
        assert!(ran.stderr.starts_with("ok ") && ran.stderr.contains("warning["), "{ran:?}");
    }
}

#[test]
fn the_report_replaces_only_a_report() {
    let folder = folder(PAIRS, "#1 1 3\n#1 -1\n");
    let read = |name| std::fs::read_to_string(folder.path().join(name)).unwrap();
    judge(&folder, "1.ans 1.ans report");
    assert_eq!(read("report"), "ok the answer is right\n");
    assert_eq!(judge(&folder, "mine 1.ans report -appes").status, Some(1));
    assert!(
        read("report").ends_with("\"wrong-answer\">case 2: `number == case` is false</result>\n")
    );
    let ran = judge(&folder, "1.ans 1.ans a.rules");
    assert!(ran.status == Some(3) && ran.stderr.starts_with("FAIL a.rules is not"), "{ran:?}");
    assert_eq!(read("a.rules"), PAIRS);
}

#[test]
fn with_no_accept_the_checker_compares_lines() {
    let (plain, _) = PAIRS.split_once("accept").unwrap();
    let folder = folder(plain, "#1 1 3 \n#2 -1\n\n");
    assert_eq!(judge(&folder, "mine").status, Some(0));
    assert!(
        judge(&folder, "mine 1.ans").error().starts_with("wrong answer line 1 should be `#1 2 4`")
    );
}

#[test]
fn stress_takes_any_right_answer_and_says_what_is_wrong_with_another() {
    let variant = |pair| {
        format!("extends \"a\"\noverride run {{ print \"#{{case}}\", [{pair}] otherwise [-1] }}")
    };
    let [last, twice] =
        ["last(pairs)[1], last(pairs)[0]", "first(pairs)[0], first(pairs)[0]"].map(variant);
    let folder =
        Folder::with(&[("a.rules", PAIRS), ("last.rules", &last), ("twice.rules", &twice)]);
    let stress = |rules, program| {
        folder
            .gridrule(&["stress", rules, "--seed=1", "--runs=30", "--", BINARY, "run", program], "")
    };
    assert!(stress("a", "last").clean().starts_with("Passed 30 inputs"));
    let report = stress("a", "twice").stdout;
    assert_eq!(section(&report, "Input").lines().nth(1), Some("2"));
    assert!(section(&report, "What is wrong").contains("in pairs` is false"), "{report}");
    // A variant with its own `run` is not judged by its parent's `accept`.
    assert!(stress("last", "a").stdout.contains("\nRight answer:\n"));
}

#[test]
fn an_accept_that_refuses_the_rules_own_answer_is_an_error_in_the_rules() {
    let folder = folder(&PAIRS.replace("number == case", "number == 0"), "");
    let error = folder.gridrule(&["stress", "a", "--", BINARY, "run", "a"], "").error();
    assert!(error.contains("`accept` refuses what `run` prints"), "{error}");
}

#[test]
fn a_stored_case_may_have_another_right_answer() {
    let folder = folder(PAIRS, "");
    let test = || folder.gridrule(&["test", "a", "--cases", "."], "");
    assert!(test().clean().ends_with("1 passed, 0 failed\n"));
    std::fs::write(folder.path().join("1.ans"), "#1 1 4\n#2 -1\n").unwrap();
    assert!(test().error().contains("`accept` refuses"));
}

#[test]
fn any_filling_of_a_sudoku_is_right() {
    let board = |shift: usize| {
        let row = |r: usize| {
            (0..9).map(|c| ((r * 3 + r / 3 + c + shift) % 9 + 1).to_string()).collect::<Vec<_>>()
        };
        (0..9).map(|r| row(r).join(" ") + "\n").collect::<String>()
    };
    let blank = "0 0 0 0 0 0 0 0 0\n".repeat(9);
    let clued = blank.replacen('0', "5", 1);
    let repeated = "5 6 7 8 9 1 2 3 4\n".repeat(9);
    for (input, output, status) in
        [(&blank, board(1), 0), (&clued, board(4), 0), (&clued, board(1), 1), (&clued, repeated, 1)]
    {
        let folder = Folder::with(&[("in", input), ("out", &output)]);
        assert_eq!(folder.gridrule(&["judge", "boj-2580", "in", "out"], "").status, Some(status));
    }
}

#[test]
fn an_answer_may_be_counted_by_the_input_and_may_be_moves() {
    let rules = "board 1 by n\npieces empty = 0, stone = 1\nplayers stone
        move put(c in empty) { c -> stone }
        when stuck: stone wins
        input { n in 1..9 }
        run { for c in cells { print c.name } }
        accept { repeat n { put as \"{c}\" } }";
    for (output, status) in [("b1\na1\n", 0), ("b1\nb1\n", 1), ("b1\n", 2), ("b1\nc1\n", 2)] {
        let folder = Folder::with(&[("a.rules", rules), ("1.in", "2"), ("mine", output)]);
        assert_eq!(judge(&folder, "mine").status, Some(status), "{output}");
    }
}

#[test]
fn without_accept_the_first_wrong_line_of_a_long_output_is_named() {
    let rules = "input { n }\nrun { for i in 1..n { print i } }";
    let right: String = (1..=9000).map(|line| format!("{line} \n")).collect();
    let wrong = right.replace("\n5000 ", "\nnone");
    let folder = Folder::with(&[("a.rules", rules), ("1.in", "9000\n"), ("1.ans", &wrong)]);
    for (output, verdict) in [
        (right.clone() + "\n\n", "ok "),
        (wrong.clone(), "wrong answer line 5000 should be `5000`"),
        (right.replace("9000", ""), "wrong answer line 9000 should be `9000`"),
        (right + "1", "wrong answer the output goes on"),
    ] {
        let ran = folder.gridrule(&["judge", "a", "1.in", "-"], output);
        assert!(ran.stderr.starts_with(verdict), "{ran:?}");
    }
    let ran = folder.gridrule(&["test", "a", "--cases", "."], "");
    let report = ran.stdout + &ran.stderr;
    for part in ["differs at line 5000", "(from line 4998)", "- none", "+ 5000"] {
        assert!(report.contains(part), "{report}");
    }
}
