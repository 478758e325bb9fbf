//! `gridrule validate`

use crate::common::{Folder, Ran, files_in, gridrule, project};

const RULES: &str = "input { cases 1..2; n in 0..3, k in -9..9; xs[n]; grid packed 1 by 2 }";

fn validate(rules: &str, input: impl AsRef<[u8]>) -> Ran {
    Folder::with(&[("a.rules", rules)]).gridrule(&["validate", "a"], input)
}

#[test]
fn each_flaw_is_named_and_shown_where_it_is() {
    assert_eq!(validate(RULES, "1\n2 -1\n0 10\nab\n").clean(), "1 of 1 input valid\n");
    for (input, flaw, place) in [
        ("1\n2 -1\n0 10\nab", "no line end", "4:3"),
        ("1\r\n2 -1\r\n0 10\r\nab\r\n", "carriage return", "1:2"),
        ("\u{feff}1\n2 -1\n0 10\nab\n", "byte-order mark", "1:1"),
        ("1\n2  -1\n0 10\nab\n", "more than one space", "2:3"),
        ("1\n2 -1 \n0 10\nab\n", "ends with a space", "2:5"),
        ("1\n 2 -1\n0 10\nab\n", "starts with a space", "2:1"),
        ("1\n2\t-1\n0 10\nab\n", "a tab", "2:2"),
        ("1\n\n2 -1\n0 10\nab\n", "is blank", "2:1"),
        ("1\n2 -1\n0 10\nab\n\n", "is blank", "5:1"),
        ("1\n2 -1 0 10\nab\n", "should end here", "2:5"),
        ("1\n2 -1\n0\n10\nab\n", "ends too soon", "3:2"),
        ("01\n2 -1\n0 10\nab\n", "leading zero", "1:1"),
        ("1\n2 -1\n00 10\nab\n", "leading zero", "3:2"),
        ("1\n2 -01\n0 10\nab\n", "leading zero", "2:4"),
        ("1\n2 -0\n0 10\nab\n", "needless sign", "2:3"),
        ("1\n2 +1\n0 10\nab\n", "needless sign", "2:3"),
        ("1\n2 -1\n0,10\nab\n", "should be `0 10`", "3:2"),
        ("1\n2 -1\n[0, 10]\nab\n", "", "3:1"),
        ("1\n２ -1\n0 10\nab\n", "must be a number", "2:1"),
        ("1\n2 -1\n0 10\na b\n", "no space belongs", "4:2"),
        ("1\n2 10\n0 10\nab\n", "`k` is 10", "2:3"),
        ("3\n", "does not allow 3 cases", "1:1"),
        ("1\n2 -1\n0 10\nab\n7\n", "more data", "5:1"),
        ("2\n2 10\n0 10\nab\n2  1\n0 10\nab\n", "case 1: `k` is 10", "2:3"),
    ] {
        let error = validate(RULES, input).error();
        let place = format!("standard input:{place}]");
        assert!(error.contains(flaw) && error.contains(&place), "{input:?}\n{error}");
        assert_eq!(error.matches("error[").count(), 1);
    }
}

#[test]
fn what_the_rules_leave_open_is_allowed() {
    let words = "pieces a = 0, b = 1\ninput { grid 1 by 2 of words in {\"x\": b, \"yy\": b} }";
    for (rules, inputs) in [
        (RULES, ["1\n0 0\n\nab\n", "1\n0 0\nab\n"]),
        ("input { optional n, m; grid n by m }", ["1 3\n1 3 5\n", "1 3 5\n"]),
        ("input { cases until end; grid packed }", ["ab\n\ncd\n", "ab\n\ncd\n\n"]),
        ("input { cases until \"0 0\"; a, b }", ["1 2\n0 0\n", "0 1\n1 0\n0 0\n"]),
        (words, ["x yy\n", "yy x\n"]),
    ] {
        for input in inputs {
            assert_eq!(validate(rules, input).clean(), "1 of 1 input valid\n");
        }
    }
    let unclosed = validate("input { cases until \"0 0\"; a, b }", "1 2\n0  0\n").error();
    assert!(unclosed.contains("more than one space"), "{unclosed}");
}

#[test]
fn all_that_gen_writes_is_valid_and_a_space_more_is_not() {
    let mut files = files_in(&project().join("tests/counterexamples/forms"), "rules");
    files.extend(["othello", "leetcode-200", "aoc-2022d14", "boj-6593"].map(Into::into));
    for (rules, seed) in
        files.iter().flat_map(|path| ["1", "2"].map(|seed| (path.to_str().unwrap(), seed)))
    {
        let input = gridrule(&["gen", rules, "--seed", seed], "").stdout;
        assert_eq!(gridrule(&["validate", rules], &input).stderr, "", "{rules}");
        gridrule(&["validate", rules], input.replacen('\n', " \n", 1)).error();
    }
}

#[test]
fn every_file_is_checked_and_strict_is_as_free_as_ever() {
    let folder =
        Folder::with(&[("a.rules", "input { n }\nrun { print n }"), ("1", "01\n"), ("2", "1\n")]);
    let ran = folder.gridrule(&["validate", "a", "1", "2", "3"], "");
    assert_eq!(ran.stdout, "1 of 3 inputs valid\n");
    assert!(ran.error().contains("cannot read 3"));
    assert_eq!(folder.gridrule(&["run", "a", "--strict"], " 01").clean(), "1\n");
}
