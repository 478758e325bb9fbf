//! The flags of `check`, how messages are drawn, and files that are large or odd.

use serde_json::{Value, json};
use unicode_width::UnicodeWidthStr;

use crate::common::{Folder, Ran, gridrule, run_both};

fn check(rules: &str, flags: &[&str]) -> Ran {
    Folder::with(&[("a.rules", rules)]).gridrule(&[&["check", "a.rules"], flags].concat(), "")
}

#[test]
fn shipped_files_have_no_warnings() {
    let paths = crate::shipped_rules();
    let names = paths.iter().map(|path| path.to_str().unwrap());
    let args: Vec<&str> = ["check", "--strict"].into_iter().chain(names).collect();
    let ran = gridrule(&args, "");
    assert!(ran.stderr.is_empty(), "{}", ran.stderr);
    assert_eq!(ran.clean().lines().filter(|line| line.ends_with(": ok")).count(), paths.len());
}

#[test]
fn only_strict_fails_on_a_warning_and_run_is_silent() {
    let rules = "def spare = 1\nrun { print 2 }";
    let (lenient, strict) = (check(rules, &[]), check(rules, &["--strict"]));
    assert_eq!((lenient.status, &*lenient.stdout), (Some(0), "a.rules: ok, with 1 warning\n"));
    assert_eq!((strict.status, &*strict.stdout), (Some(1), "a.rules: 1 warning\n"));
    assert_eq!(lenient.stderr, strict.stderr);
    assert_eq!(run_both(rules, "").clean(), "2\n");
}

#[test]
fn deliberate_rules_get_no_warning() {
    let board = "board 3 by 3\npieces empty = 0, x = 1\n";
    for rules in [
        "extends \"omok\"\noverride run { print 1 }".to_owned(),
        "def _spare = 1\nrun { let _ = 2; for i in 1..2 { print 0 } }".to_owned(),
        "option n = 0\nrun { print sum(1..n) }".to_owned(),
        format!("{board}option big = false\nrun {{ if big {{ print any(/x{{5}}/ along E) }} }}"),
        format!("{board}run {{ print any(/[not x] x{{3}} [not x]/ along compass) }}"),
        format!("{board}run {{ print count(/x empty/ along compass) }}"),
        format!("{board}run {{ print board[@a1] == x, board[@a1] > empty, int(x) + 1 }}"),
        format!("{board}input {{ grid; @a1 -> x }}\nrun {{ print count(x) }}"),
    ] {
        assert_eq!(check(&rules, &["--strict"]).clean(), "a.rules: ok\n", "{rules}");
    }
}

#[test]
fn json_has_one_line_for_each_file_and_counts_characters() {
    let folder = Folder::with(&[
        ("bad.rules", "\nrun { let 돌 = 1; print 돌 + 바둑 }"),
        ("good.rules", "run { print 1 }"),
    ]);
    let ran = folder.gridrule(&["check", "--json", "bad.rules", "good.rules", "absent.rules"], "");
    assert_eq!((ran.status, &*ran.stderr), (Some(1), ""));
    let lines: Vec<Value> =
        ran.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let place = json!({"file": "bad.rules", "line": 2, "column": 28, "end_line": 2, "end_column": 30, "message": "not declared"});
    assert_eq!(lines[0]["diagnostics"][0]["labels"], json!([place]));
    assert_eq!(lines[0]["diagnostics"][0]["severity"], "error");
    assert_eq!(lines[1], json!({"rules": "good.rules", "ok": true, "diagnostics": []}));
    assert_eq!(
        (&lines[2]["ok"], &lines[2]["diagnostics"][0]["code"]),
        (&json!(false), &json!("no-such-rules"))
    );
}

#[test]
fn a_file_to_which_notepad_has_added_txt_is_pointed_out() {
    let folder = Folder::with(&[
        ("w.rules.txt", "run { print 1 }"),
        ("omok.rules.txt", "run { print 1 }"),
        ("child.rules", "extends \"w\""),
        ("one.in.txt", "1"),
    ]);
    for (args, name) in [
        (&["run", "w.rules"][..], "w.rules"),
        (&["run", "w"], "w.rules"),
        (&["fmt", "w.rules"], "w.rules"),
        (&["run", "child"], "w.rules"),
        (&["run", "omok.rules"], "omok.rules"),
        (&["run", "omok", "one.in"], "one.in"),
    ] {
        let message = folder.gridrule(args, "").error();
        assert!(message.contains(&format!("saved as {name}.txt; rename it {name}")), "{message}");
    }
}

#[test]
fn the_underline_is_below_its_word() {
    for before in
        ["print \"오목 결과\",", "\tprint\t\"a\",\t", "\tprint \"돌\",\t\"e\u{301}\", \"😀\","]
    {
        let message = check(&format!("run {{\n{before} zzz\n}}"), &[]).error();
        let lines: Vec<&str> = message.lines().collect();
        let at = lines.iter().rposition(|line| line.contains("zzz")).unwrap();
        let column = |line: &str, mark: &str| line[..line.find(mark).unwrap()].width();
        assert_eq!(column(lines[at], "zzz"), column(lines[at + 1], "─┬─"), "{message}");
        assert!(
            message.contains(&format!("a.rules:2:{}]", before.chars().count() + 2)),
            "{message}"
        );
    }
}

#[test]
fn long_lines_and_names_are_cut() {
    let numbers = "1, ".repeat(20_000);
    for rules in [
        format!("run {{ print [{numbers}zzz, {numbers}1] }}"),
        format!("# {numbers}\nrun {{ print zzz }}\n# {numbers}"),
        format!("run {{ print {} }}", "z".repeat(50_000)),
        format!("run {{ if [{numbers}1] {{ print 1 }} }}"),
        format!("run {{ if [{}1] {{ print 1 }} }}", "1,\n".repeat(5000)),
        format!("run {{ print '{numbers}' }}"),
    ] {
        let message = check(&rules, &[]).error();
        assert!(message.len() < 2000 && message.contains('╭'), "{message}");
    }
    let message = check(&format!("run {{ print [{numbers}zzz, {numbers}1] }}"), &[]).error();
    assert!(message.contains("a.rules:1:60014]") && message.contains("1, zzz, 1"), "{message}");
}

#[test]
fn a_flood_of_errors_is_cut_short() {
    let unknown: String = (0..500).map(|i| format!("print zzz{i}\n")).collect();
    for body in [unknown, "print 1 / 2\n".repeat(500)] {
        assert_eq!(check(&format!("run {{\n{body}}}"), &[]).stdout, "a.rules: 20 errors\n");
    }
}

#[test]
fn input_in_place_of_the_rules_is_recognised() {
    let large = "0 1 ".repeat(100_000);
    for input in [
        "3\n1 0 1\n0 0 1\n",
        "..B.\n.W..\n",
        "XOX\nOXO\nend\n",
        "5 5 up\n",
        "\u{7f}ELF\0\0",
        &large,
    ] {
        let message =
            Folder::with(&[("in.txt", input)]).gridrule(&["run", "in.txt", "omok"], "").error();
        assert!(message.starts_with("error[not-rules]"), "{message}");
    }
}

/// Each of these would take for ever, or overflow the stack, if it were tried naively.
#[test]
fn deep_nesting_is_refused_or_survived() {
    let nested = |open: &str, middle: &str, close: &str, depth: usize| {
        format!(
            "board 2 by 2\nrun {{ var x = [1]; print {}{middle}{} }}",
            open.repeat(depth),
            close.repeat(depth)
        )
    };
    for rules in [
        nested("(", "1", ")", 10_000),
        nested("（", "1", "）", 10_000),
        nested("-", "1", "", 10_000),
        nested("not ", "true", "", 10_000),
        nested("if true then 1 else ", "1", "", 10_000),
        nested("if true then\n", "1", "\nelse 1", 5000),
        nested("after { } ", "1", "", 10_000),
        nested("\"{", "1", "}\"", 10_000),
        nested("/cells/ along ", "E", "", 10_000),
        nested("", "x", "[0]", 10_000),
        nested("after { x\n-", "?", "} 1", 45),
        nested("/cells/ along f(", "?", ")", 23),
        nested("count(/cells{", "1", "}/ along E)", 22),
        nested("after { var y = [1]; y[", "0", "] += 1 } 0", 22),
    ] {
        let message = check(&rules, &[]).error();
        assert!(
            message.starts_with("error[limit]") || message.starts_with("error[syntax]"),
            "{message}"
        );
    }
}

#[test]
fn print_with_brackets_prints_as_in_python() {
    assert_eq!(run_both("run { print(\"#1\", 2 + 3); print(4) }", "").clean(), "#1 5\n4\n");
}

#[test]
fn colour_codes_are_named() {
    let folder = Folder::with(&[("a.rules", "\u{1b}[32mrun { print 1 }\u{1b}[0m\n")]);
    assert!(folder.gridrule(&["check", "a.rules"], "").error().contains("colour codes"));
}

/// A guess is made only for the errors that are shown, which here are the last to be checked.
#[test]
fn among_thousands_of_unknown_names_the_first_still_get_a_guess() {
    let rules: String = (0..8000).map(|n| format!("var total{n} = totla{n}\n")).collect();
    let errors = check(&rules, &[]).error();
    assert_eq!(errors.matches("error[unknown-name]").count(), 20);
    for n in 0..20 {
        assert!(errors.contains(&format!("did you mean `total{n}`?")), "{errors}");
    }
}

#[test]
fn a_refused_option_causes_no_second_error() {
    let rules = "option n = 4 in 3..9\nboard n by n\nrun { print count((row in [n - 1]) & (col in [n - 1])) }";
    let error = check(rules, &["--set", "n=13"]).error();
    assert_eq!(error.matches("error[").count(), 1, "{error}");
}
