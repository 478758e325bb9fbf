//! Each case in `cases/` is shown beside what `gridrule check` says of it.
//!
//! A case starts with `=== name`, then any further arguments. A line `--- other.rules` starts a
//! second file, and `five.rules` is always there to extend. After changing a message, run
//! `INSTA_UPDATE=always cargo test --test errors` and read the difference.

use crate::common::{Folder, project};

fn check_cases(group: &str, status: i32) {
    let path = project().join(format!("tests/errors/cases/{group}.txt"));
    let cases = format!("\n{}", std::fs::read_to_string(path).unwrap());
    for case in cases.split("\n=== ").skip(1) {
        let (heading, source) = case.split_once('\n').unwrap();
        let (mut words, source) = (heading.split(' '), source.trim_end());
        let name = format!("{group}-{}", words.next().unwrap());
        let all = format!("mine.rules\n{source}\n");
        let mut files: Vec<_> =
            all.split("--- ").map(|file| file.split_once('\n').unwrap()).collect();
        files.push(("five.rules", include_str!("cases/five.rules")));
        let args: Vec<&str> = ["check", "mine.rules"].into_iter().chain(words).collect();
        let ran = Folder::with(&files).gridrule(&args, "");
        let shown =
            format!("{source}\n\n$ gridrule {}\n{}{}", args.join(" "), ran.stderr, ran.stdout);
        assert_eq!((ran.status, ran.stderr.is_empty()), (Some(status), false), "{shown}");
        insta::with_settings!({ prepend_module_to_snapshot => false, omit_expression => true }, {
            insta::assert_snapshot!(name, shown);
        });
    }
}

#[test]
fn syntax() {
    check_cases("syntax", 1);
}

#[test]
fn habits() {
    check_cases("habits", 1);
}

#[test]
fn meaning() {
    check_cases("meaning", 1);
}

#[test]
fn warnings() {
    check_cases("warnings", 0);
}
