//! Damages one token of a shipped file at a time. Whatever `check` says must point somewhere.

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use serde_json::Value;

use crate::common::Folder;

const MUTANTS_PER_FILE: usize = 60;

/// Words and single marks, each with the blanks after it. Comments are left out.
fn tokens(text: &str) -> Vec<String> {
    let is_letter = |c: char| c.is_alphanumeric() || c == '_';
    let mut tokens: Vec<String> = Vec::new();
    let lines = text.split_inclusive('\n').filter(|line| !line.trim_start().starts_with('#'));
    for c in lines.flat_map(str::chars) {
        match tokens.last_mut() {
            Some(last) if c.is_whitespace() || is_letter(c) && last.ends_with(is_letter) => {
                last.push(c)
            }
            _ => tokens.push(c.to_string()),
        }
    }
    tokens
}

fn mutant(tokens: &[String], random: &mut Xoshiro256PlusPlus) -> String {
    const STRAYS: [&str; 12] = ["\"", "'", "{", "}", "(", "]", "/", "\\", "한", "，", "\n", "if "];
    let mut tokens = tokens.to_vec();
    let (at, other) = (random.random_range(1..tokens.len()), random.random_range(0..tokens.len()));
    match random.random_range(0..6) {
        0 => tokens[at] = tokens[at].chars().filter(|c| c.is_whitespace()).collect(),
        1 => tokens.swap(at - 1, at),
        2 => tokens.swap(at, other),
        3 => tokens[at] = tokens[other].clone(),
        4 => tokens[at].insert_str(0, STRAYS[other % STRAYS.len()]),
        _ => {
            let mut letters: Vec<char> = tokens[at].chars().collect();
            let place = other % letters.len();
            letters[place] = 'x';
            tokens[at] = letters.into_iter().collect();
        }
    }
    tokens.concat()
}

#[test]
fn no_damage_causes_a_panic_or_an_error_without_a_place() {
    let seed = std::env::var("MUTATION_SEED").map_or(6, |seed| seed.parse().unwrap());
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
    let (mut refused, mut with_one_syntax_error, mut with_syntax_errors) = (0, 0, 0);
    for path in crate::shipped_rules() {
        let tokens = tokens(&std::fs::read_to_string(&path).unwrap());
        let mutants: Vec<_> = (0..MUTANTS_PER_FILE)
            .map(|i| (format!("{i}.rules"), mutant(&tokens, &mut random)))
            .collect();
        let files: Vec<(&str, &str)> =
            mutants.iter().map(|(name, text)| (&**name, &**text)).collect();
        let (folder, names) = (Folder::with(&files), files.iter().map(|(name, _)| *name));
        let run = |flags: &[&'static str]| {
            let args: Vec<&str> = flags.iter().copied().chain(names.clone()).collect();
            let ran = folder.gridrule(&args, "");
            let unanswered = files.get(ran.stdout.lines().count());
            assert!(unanswered.is_none(), "{}\n{}", unanswered.unwrap().1, ran.stderr);
            ran
        };
        let drawn = run(&["check"]).stderr;
        for leak in ["kw_", "op_", "Rule::", "EOI", "Some(", "Type::"] {
            assert!(
                !drawn.contains(&format!(" {leak}")) && !drawn.contains(&format!("`{leak}")),
                "{drawn}"
            );
        }
        for (line, (_, text)) in run(&["check", "--json"]).stdout.lines().zip(&files) {
            let report: Value = serde_json::from_str(line).unwrap();
            let all = report["diagnostics"].as_array().unwrap();
            for diagnostic in all {
                assert!(diagnostic["labels"][0]["line"].is_u64(), "{text}\n{diagnostic}");
                assert!(diagnostic["help"].is_string(), "{text}\n{diagnostic}");
            }
            let is_syntax =
                all.iter().any(|one| one["code"] == "syntax" || one["code"] == "unclosed");
            refused += usize::from(report["ok"] == false);
            with_syntax_errors += usize::from(is_syntax);
            with_one_syntax_error += usize::from(is_syntax && all.len() == 1);
        }
    }
    assert!(refused > 1000, "only {refused} mutants were refused");
    // A distant swap makes two mistakes, so some mutants deserve two errors.
    assert!(
        with_one_syntax_error * 100 >= with_syntax_errors * 85,
        "{with_one_syntax_error} of {with_syntax_errors} have a single error"
    );
}
