//! Each row of the table in `docs/limits.md`, and what a hostile file or a failing stream can do.

use std::process::{Command, Stdio};

use gridrule::Rules;

use crate::common::{BINARY, ENGINES, Folder, execute, gridrule, run_both};

#[track_caller]
fn is_spanned_limit(error: &str, words: &str) {
    let is_limit = error.starts_with("error[limit]") && error.contains(words);
    assert!(is_limit && error.contains(".rules:"), "{error:.2000}");
}

fn joined(count: usize, separator: &str, part: impl Fn(usize) -> String) -> String {
    (0..count).map(part).collect::<Vec<_>>().join(separator)
}

/// Rules of the size `within` compile, and those of the size `beyond` do not.
#[track_caller]
fn has_limit(within: usize, beyond: usize, words: &str, rules: impl Fn(usize) -> String) {
    Rules::compile("large.rules", rules(within)).unwrap();
    is_spanned_limit(&Rules::compile("large.rules", rules(beyond)).unwrap_err().to_string(), words);
}

#[test]
fn the_size_of_rules() {
    has_limit(256 << 10, (256 << 10) + 1, "256", |n| "#".repeat(n));
    has_limit(47, 48, "nested too deeply", |n| {
        format!("run {{ print {}1{} }}", "(".repeat(n), ")".repeat(n))
    });
    has_limit(190, 202, "200", |n| {
        format!("run {{ print {} }}", joined(n, " + ", |_| "case".into()))
    });
    has_limit(190, 202, "too many `def`s", |n| {
        let defs = joined(n, "\n", |i| format!("def d{i} = d{}", i + 1));
        format!("{defs}\ndef d{n} = 1\nrun {{ print d0 }}")
    });
    has_limit(4000, 4100, "more than 4096 `def`s", |n| {
        let defs = joined(n, "\n", |i| format!("def d{i} = 1"));
        format!("{defs}\nrun {{\n{}\n}}", joined(n, "\n", |i| format!("print d{i}")))
    });
    has_limit(4, 6, "too deeply nested", |n| {
        let chain = " + case".repeat(190);
        format!("run {{ print {}case{} }}", "(".repeat(n), format!("{chain})").repeat(n))
    });
    has_limit(5, 9, "budget", |n| format!("option total = sum(1..10 ** {n})"));
    has_limit(64, 65, "64", |n| format!("pieces {}", joined(n, ", ", |i| format!("p{i} = {i}"))));
    has_limit(60, 70, "levels and parts", |n| {
        format!("run {{ print ({}) }}", joined(n, ", ", |_| "1".into()))
    });
    has_limit(4, 5, "at most 4", |n| {
        let choices = joined(n, ", ", |i| format!("c{i} in empty"));
        let game = "board 2 by 2; pieces empty = 0, a = 1, b = 2; players a, b; when stuck: draw";
        format!("{game}\nmove put({choices}) {{ c0 -> mover }}")
    });
}

/// The braces of `run` are the first level.
#[test]
fn every_kind_of_nesting_goes_48_deep() {
    let steps = [
        ("if case > 0 { ", " }"),
        ("if case > 0 {\n", "\n}\n"),
        ("if case < 0 { } else { ", " }"),
        ("if case < 0 { } else if case > 0 { ", " }"),
        ("if case < 0 { }\nif let c = case { ", " }"),
        ("for i in 1..1 { ", " }"),
        ("repeat 1 { ", " }"),
        ("while true { ", "; break }"),
    ];
    let values = [
        ("(", ")"),
        ("abs(", ")"),
        ("[", "][0]"),
        ("\"{", "}\""),
        ("sum(", " for i in 1..1 if case > 0)"),
        ("if case > 0 then ", " else 0"),
        ("if case > 0 then\n", "\nelse 0"),
    ];
    let steps = steps.map(|(open, close)| ("", open, "print \"1\"", close));
    let values = values.map(|(open, close)| ("print ", open, "1", close));
    let others = [
        ("print ", "after { let a = ", "1", " } 1"),
        ("print 1; let a = ", "if ", "true", " then true else false"),
        ("print 1; let a = ", "first(/cells/ along ", "E", ").direction"),
    ];
    for (start, open, inmost, close) in steps.into_iter().chain(values).chain(others) {
        let rules = |levels: usize| {
            let (open, close) = (open.repeat(levels - 1), close.repeat(levels - 1));
            format!("board 2 by 2\nrun {{ {start}{open}{inmost}{close} }}")
        };
        has_limit(48, 49, "nested too deeply", rules);
        assert_eq!(run_both(&rules(48), "").clean(), "1\n", "{open}");
    }
}

#[test]
fn a_long_chain_is_not_nesting() {
    for (steps, count) in [
        (format!("print count({})", joined(100, " | ", |_| "/cells/ along E".into())), 4),
        (format!("print count(c for c in cells {})", "if c.row > 1 ".repeat(100)), 2),
        (format!("print {} 3", "if case < 0 then 0 else ".repeat(100)), 3),
        (format!("{}print 5", "if case > 0 and \"a\" == \"b\" { }\n".repeat(100)), 5),
    ] {
        let answer = run_both(&format!("board 2 by 2\nrun {{ {steps} }}"), "").clean();
        assert_eq!(answer, format!("{count}\n"));
    }
}

#[test]
fn nesting_with_no_brackets_is_refused_too() {
    for open in [
        "if ",
        "if 1 +\n",
        "if after { } ",
        "if /a{1}/ along E then ",
        "/a/ along ",
        "if e\u{301}a then ",
    ] {
        let rules = format!("run {{ print {} }}", open.repeat(9000));
        is_spanned_limit(
            &Rules::compile("deep.rules", rules).unwrap_err().to_string(),
            "nested too deeply",
        );
    }
}

/// Were every test checked again for each of the others, this would take many minutes.
#[test]
fn thousands_of_tests_with_settings() {
    let tests = joined(3000, "\n", |k| {
        format!("test \"{k}\" with k = {k} {{ expect twice == {} }}", 2 * k)
    });
    let folder =
        Folder::with(&[("many.rules", &format!("option k = 0\ndef twice = k + k\n{tests}"))]);
    assert!(folder.gridrule(&["test", "many"], "").clean().ends_with("3000 passed, 0 failed\n"));
}

#[test]
fn a_test_with_settings_sees_what_the_other_tests_use() {
    let rules = r#"option k = 0; option other = 1
        var seen = []
        test "fills" { seen += [other]; expect seen == [1] }
        test "sets" with k = 2, other = 3 { expect sum(x + 1 for x in seen) + k == 2 }"#;
    let folder = Folder::with(&[("two.rules", rules)]);
    assert!(folder.gridrule(&["test", "two"], "").clean().ends_with("2 passed, 0 failed\n"));
}

#[test]
fn extends_ends() {
    let folder = Folder::with(&[("0.rules", "run { print 7 }")]);
    let write = |name: &str, parent: &str| {
        std::fs::write(folder.path().join(name), format!("extends \"{parent}\"")).unwrap();
    };
    (1..=16).for_each(|n| write(&format!("{n}.rules"), &(n - 1).to_string()));
    assert_eq!(folder.gridrule(&["run", "15"], "").clean(), "7\n");
    is_spanned_limit(&folder.gridrule(&["run", "16"], "").error(), "16");

    std::fs::create_dir(folder.path().join("in")).unwrap();
    write("a.rules", "in/b");
    write("in/b.rules", "./../a");
    assert!(folder.gridrule(&["run", "a"], "").error().starts_with("error[extends-cycle]"));

    std::fs::write(folder.path().join("notes.txt"), "private words").unwrap();
    write("nosy.rules", "notes.txt");
    assert!(!folder.gridrule(&["run", "nosy"], "").error().contains("private"));
}

#[test]
fn boards() {
    for side in ["2000000000", "9223372036854775807", "4097", "0", "-3"] {
        let error = gridrule(&["run", "home-security"], format!("1\n{side} 3\n0 1\n")).error();
        assert!(error.contains(&format!("a board cannot be {side} by {side}")), "{error}");
    }
    let error = gridrule(&["run", "othello"], "1\n4 2000000000\n1 2 1\n").error();
    assert!(error.contains("the input ends before"), "{error}");
    let largest = Folder::with(&[("a.rules", "board 4096 by 4096\nrun { print count(border) }")]);
    assert_eq!(largest.gridrule(&["run", "a"], "").clean(), "16380\n");
}

#[test]
fn the_longest_word() {
    let error = gridrule(&["run", "othello"], "7".repeat(65 << 20)).error();
    assert!(error.starts_with("error[limit]: one word of the input is longer"), "{error:.2000}");
}

#[test]
fn any_count_in_a_pattern_is_cheap() {
    let rules = "board 2 by 3\nrun { print count(/cells{1..10 ** 18}/ along E), any(/cells{10 ** 18}/ along E) }";
    assert_eq!(run_both(rules, "").clean(), "6 false\n");
}

#[test]
fn work_that_does_not_end() {
    for (side, steps, words) in [
        (3, "while case > 0 { }", "budget"),
        (3, "while case > 0 { print case }", "budget"),
        (1000, "while any(cells) { empty -> stone, stone -> empty }", "budget"),
        (1000, "while case > 0 { print board }", "budget"),
        (3, "print sum(i % 3 for i in 1..10 ** 15)", "budget"),
        (3, "print count(explore([0], onward))", "budget"),
        (9, "print count(c for c in choose(30, cells) if @a1 in c)", ""),
        (3, "print count(diamond(case * 2 ** 21))", "too far"),
        (3, "print @a1 + case * 2 ** 30 * E", "too far"),
    ] {
        let rules = format!(
            "board {side} by {side}; pieces empty = 0, stone = 1
            def onward(n) = [n + 1]
            run {{ {steps} }}"
        );
        let folder = Folder::with(&[("endless.rules", &rules)]);
        for engine in ENGINES {
            let ran =
                folder.gridrule(&["run", "endless", "--budget=1000000", "--engine", engine], "");
            assert_eq!(ran.stdout, "");
            is_spanned_limit(&ran.error(), words);
        }
    }
}

#[test]
fn a_recursion_that_does_not_end() {
    let rules = "def deeper(n) = if n == 0 then 0 else deeper(n + 1)\nrun { print deeper(1) }";
    let folder = Folder::with(&[("endless.rules", rules)]);
    for (engine, calls) in ENGINES.into_iter().zip(["2000000", "25000"]) {
        let ran = folder.gridrule(&["run", "endless", "--engine", engine], "");
        assert_eq!(ran.stdout, "");
        is_spanned_limit(&ran.error(), calls);
    }
}

#[test]
fn the_deepest_recursion_and_the_longest_text() {
    let rules = "def down(n) = if n == 1 then 1 else 1 + down(n - 1)\nrun { print down(25000) }";
    assert_eq!(run_both(rules, "").clean(), "25000\n");
    let folder = Folder::with(&[("deep.rules", &rules.replace("25000", "2000000"))]);
    assert_eq!(folder.gridrule(&["run", "deep"], "").clean(), "2000000\n");
    let doubled =
        |times| format!("run {{ var t = \"a\"; repeat {times} {{ t += t }}; print count(t) }}");
    assert_eq!(run_both(&doubled(24), "").clean(), "16777216\n");
    is_spanned_limit(&run_both(&doubled(25), "").error(), "16777216");
}

#[test]
fn hoarding_memory() {
    let rules = "board 1000 by 1000\nrun { print count([row + n for n in 1..600][0] > 0) }";
    let folder = Folder::with(&[("hoard.rules", rules)]);
    is_spanned_limit(&folder.gridrule(&["run", "hoard"], "").error(), "2 GiB");
}

#[test]
fn a_closed_pipe_is_quiet_and_a_full_disk_is_not() {
    let folder = Folder::with(&[("long.rules", "run { for i in 1..99999 { print i } }")]);
    for args in [&["run", "long"][..], &["list"], &["explain", "omok"]] {
        let run = |stdout: Stdio| {
            let mut command = Command::new(BINARY);
            command.args(args).current_dir(folder.path()).stdin(Stdio::null()).stdout(stdout);
            let ran = command.output().unwrap();
            (ran.status.code(), String::from_utf8(ran.stderr).unwrap())
        };
        let (_, closed) = std::io::pipe().unwrap();
        assert_eq!(run(closed.into()), (Some(0), String::new()));
        if cfg!(target_os = "linux") {
            let (status, error) = run(std::fs::File::create("/dev/full").unwrap().into());
            assert!(status == Some(1) && error.contains("cannot write"), "{error}");
        }
    }
}

#[test]
fn control_characters_do_not_reach_the_terminal() {
    let evil = "\x1b]0;x\x07\u{9b}\u{202E}";
    let folder = Folder::with(&[
        ("bad.rules", &format!("run {{ print nothing }} # {evil}")),
        ("lost.rules", &format!("extends \"{evil}\"")),
        (
            "good.rules",
            &format!(
                "## {evil}\noption t = \"{evil}\"  ## {evil}\ninput {{ n }}\nrun {{ print count(t + \"{evil}\") }}"
            ),
        ),
    ]);
    let set = format!("--set=n{evil}=1");
    for args in [
        &["check", "bad"][..],
        &["check", "lost"],
        &["run", "good"],
        &["run", "good", &set],
        &["explain", "good"],
        &["run", evil],
    ] {
        let mut command = Command::new(BINARY);
        command.args(args).current_dir(folder.path()).env("CLICOLOR_FORCE", "1");
        let ran = execute(&mut command, evil);
        let shown = ran.stdout + &ran.stderr;
        assert!(!shown.is_empty() && !shown.contains(['\x07', '\u{9b}', '\u{202E}']), "{shown:?}");
    }
}

#[test]
fn a_sum_overflows_even_if_a_small_item_tips_it() {
    let rules = |items| format!("input {{ n }}\nrun {{ print sum([{items}]) }}");
    for items in ["n, 17", "17, n"] {
        crate::assert_unreadable(&rules(items), "9223372036854775807", "no longer fits");
    }
    assert_eq!(crate::answer(&rules("n, 17, -n"), "9223372036854775807"), "17\n");
}

#[test]
fn what_the_checker_copies_or_lists_counts_towards_its_limit() {
    let search = |n: usize| {
        format!("def a{} = count(fillings(cells, [0, 1], a{n} == 1 or a{n} == 2))\n", n + 1)
    };
    let searches =
        format!("def a0 = 1\n{}run {{ print a30 }}", (0..30).map(search).collect::<String>());
    let cells =
        (0..22).fold("cells".to_owned(), |inner, _| format!("(after {{ {inner} -> [1] }} cells)"));
    let writes = format!("run {{ print count({cells}) }}");
    let ranges = format!("run {{\n{}}}", "print count(\"!\"..\"\u{10FFFD}\")\n".repeat(60));
    for rules in [searches, writes, ranges] {
        crate::assert_refused(&format!("board 1 by 1\n{rules}"), "too long to check");
    }
}

#[test]
fn a_line_or_a_search_that_would_fill_the_memory() {
    let run = |rules, input: &str| {
        Folder::with(&[("a.rules", rules)]).gridrule(&["run", "a.rules"], input)
    };
    let line = ("a".repeat(1023) + " ").repeat(16 << 10) + "a";
    is_spanned_limit(
        &run("input { s as line }\nrun { print count(s) }", &line).error(),
        "longer than",
    );
    let endless = "run { print count(explore(0, n => [n + 1, n - 1])) }";
    is_spanned_limit(&run(endless, "").error(), "more than 16777216 items");
    let nested = "board 1 by 1\npieces e = 0\ninput { depth }
        def f(n) = if n == 0 then 0 else count(fillings(cells, [e], f(n - 1) >= 0))
        run { print f(depth) }";
    assert_eq!(run(nested, "64").clean(), "1\n");
    is_spanned_limit(&run(nested, "65").error(), "more than 64 deep");
}
