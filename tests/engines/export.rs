//! Holds `gridrule export` to `gridrule run`, under the sanitizers and with warnings as errors.
//!
//! Programs are built with g++ and clang++ in turn. That takes seconds, so only every fifth built-in
//! file is tried. `GRIDRULE_RUNS=50` tries each of them on that many generated inputs, optimises it,
//! and has the other compiler look for warnings too.

use std::path::{Path, PathBuf};
use std::process::Command;

use crate::common::{BINARY, Folder, Ran, execute, files_in, gridrule, project, shared};
use crate::grammar::Grammar;
use crate::trial::{Trial, is_limit};
use crate::{brief, layers, mostly_small_size, seeds, size_of_any_form, trial_with_cases};

const COMPILERS: [&str; 2] = ["g++", "clang++"];
const STRICT: &str = "-std=c++14 -pedantic -Wall -Wextra -Werror -fsanitize=address,undefined \
    -fno-sanitize-recover=all -x c++ -";

struct Built(Folder);

impl Built {
    fn new(source: &str, compiler: &str, level: &str) -> Result<Built, String> {
        let built = Built(Folder::with(&[]));
        let mut command = Command::new(compiler);
        command.args(STRICT.split(' ')).args([level, "-o"]).arg(built.path());
        let ran = execute(&mut command, source);
        if ran.status == Some(0) {
            Ok(built)
        } else {
            Err(format!("{compiler}: {:.3000}", ran.stderr))
        }
    }

    fn path(&self) -> PathBuf {
        self.0.path().join("main")
    }

    fn run(&self, input: impl AsRef<[u8]>) -> Ran {
        let script = "ulimit -s 8192; ulimit -t 120; exec \"$0\"";
        execute(Command::new("sh").args(["-c", script]).arg(self.path()), input)
    }
}

fn built(rules: &str) -> Built {
    let source = Folder::with(&[("a.rules", rules)]).gridrule(&["export", "a.rules"], "").clean();
    Built::new(&source, COMPILERS[rules.len() % 2], "-O0").unwrap()
}

/// Shares the items between the cores, and fails with all the reports.
fn check_each<T: Sync>(items: &[T], check: impl Fn(usize, &T) -> Result<(), String> + Sync) {
    let cores = std::thread::available_parallelism().unwrap().get();
    let share = |core: usize| {
        let own = items.iter().enumerate().skip(core).step_by(cores);
        let reports = own.filter_map(|(index, item)| check(index, item).err());
        reports.inspect(|report| eprintln!("---- {report}")).take(4).count()
    };
    let failures: usize = std::thread::scope(|scope| {
        let shares: Vec<_> = (0..cores).map(|core| scope.spawn(move || share(core))).collect();
        shares.into_iter().map(|share| share.join().unwrap()).sum()
    });
    assert_eq!(failures, 0);
}

fn judge_problems() -> Vec<PathBuf> {
    let folders = ["rules", "rules/puzzles"].map(|folder| project().join(folder));
    folders.iter().flat_map(|folder| files_in(folder, "rules")).collect()
}

fn name_of(path: &Path) -> &str {
    path.file_stem().unwrap().to_str().unwrap()
}

/// The `input` of each of a file's tests.
fn inputs_of_tests(rules: &str) -> impl Iterator<Item = String> {
    rules.split("    input \"").skip(1).map(|passage| {
        let text = match passage.strip_prefix("\"\"\n") {
            Some(long) => long.split("\"\"\"").next().unwrap().to_owned(),
            None => {
                passage.split("\"\n").next().unwrap().replace("\\n", "\n").replace("\\\"", "\"")
            }
        };
        text.lines().map(|line| format!("{}\n", line.trim_start())).collect()
    })
}

fn check_file(path: &Path, turn: usize, runs: Option<&str>) -> Result<(), String> {
    let (name, file) = (name_of(path), path.to_str().unwrap());
    let source = gridrule(&["export", file], "").clean();
    let [one, other] = [turn, turn + 1].map(|turn| COMPILERS[turn % 2]);
    let built = match runs {
        Some(_) => Built::new(&source, other, "-fsyntax-only").and(Built::new(&source, one, "-O1")),
        None => Built::new(&source, one, "-O0"),
    };
    let built = built.map_err(|report| format!("{name}: {report}"))?;
    let mut cases: Vec<(Vec<u8>, String)> = Vec::new();
    for input in inputs_of_tests(&std::fs::read_to_string(path).unwrap()) {
        cases.push((input.clone().into(), gridrule(&["run", file], input).stdout));
    }
    let folders = ["judge", "puzzles"].map(|kind| shared(kind).join(name));
    for input in folders.iter().filter(|own| own.exists()).flat_map(|own| files_in(own, "in")) {
        let answer = std::fs::read_to_string(input.with_extension("out")).unwrap();
        // With no optimisation, the largest boards of queens take minutes.
        if runs.is_some() || !name.ends_with("queens") || answer.len() < 4 {
            cases.push((std::fs::read(input).unwrap(), answer));
        }
    }
    for (input, answer) in cases {
        let ran = built.run(&input);
        if !ran.stderr.is_empty() || ran.stdout.trim_end() != answer.trim_end() {
            return Err(format!("{name} on {:.300}: {ran:.300?}", String::from_utf8_lossy(&input)));
        }
    }
    let flags = ["--seed", "1", "--timeout", "120", "--runs", runs.unwrap_or("3"), "--"];
    let ran =
        execute(Command::new(BINARY).args(["stress", file]).args(flags).arg(built.path()), "");
    if ran.status == Some(0) {
        Ok(())
    } else {
        Err(format!("{name}: {}{}", ran.stdout, ran.stderr))
    }
}

#[test]
#[ignore = "needs g++, clang++ and ../shared"]
fn built_in_files_and_every_form_of_input_agree() {
    let runs = std::env::var("GRIDRULE_RUNS").ok();
    let step = if runs.is_some() { 1 } else { 5 };
    let mut files = Vec::from_iter(judge_problems().into_iter().step_by(step));
    files.extend(files_in(&project().join("tests/counterexamples/forms"), "rules"));
    check_each(&files, |index, path| check_file(path, index, runs.as_deref()));
}

#[test]
fn every_judge_problem_fits_in_64_kb_and_starts_with_its_rules() {
    for path in judge_problems() {
        let source = gridrule(&["export", name_of(&path)], "").clean();
        assert!(source.len() < 64_000, "{path:?} takes {} bytes", source.len());
        let comment: Vec<&str> = source.lines().map_while(|line| line.strip_prefix("//")).collect();
        assert!(comment[0].starts_with(" Generated by gridrule"));
        let rules = std::fs::read_to_string(&path).unwrap();
        let mut lines = rules.lines().filter(|line| !line.is_empty() && !line.ends_with('\\'));
        assert!(lines.all(|line| comment.contains(&&*format!(" {line}"))), "{path:?}");
        let mut directives = source.lines().filter(|line| line.starts_with('#'));
        assert!(
            directives.all(|line| line.starts_with("#include <") && !line.contains(['.', '/']))
        );
        assert!(!source.contains("__"), "{path:?} may use an extension");
    }
}

/// Where the rules fail, the export must too. But it plays a logged move without judging it.
fn compare(trial: &Trial, compiler: &str) -> Result<bool, String> {
    let right = trial.command(&["run", "--threads=1", "--budget=2000000"], "portable");
    let source = trial.command(&["export"], "portable");
    if is_limit(&right) || source.status != Some(0) && source.stderr == right.stderr {
        return Ok(false);
    }
    let own = Built::new(&source.stdout, compiler, "-O0")?.run(&trial.input);
    let is_clean = own.stderr.is_empty() || own.stderr.starts_with("error: ");
    let is_in_a_judgement = right.status == Some(1)
        && right.stderr.lines().any(|line| line.contains("│ when ") || line.contains("│ move "));
    let is_same = (own.status, &own.stdout) == (right.status, &right.stdout);
    if is_clean && (is_same || is_in_a_judgement && own.stdout.starts_with(&right.stdout)) {
        return Ok(right.status == Some(0));
    }
    let lines = right.stdout.lines().zip(own.stdout.lines());
    let same = lines.take_while(|(right, own)| right == own).count();
    let [right, own] = [right, own].map(|Ran { status, stdout, stderr }| {
        format!("{status:?}, {:.300}\n{stderr:.1500}", stdout.lines().nth(same).unwrap_or(""))
    });
    Err(format!("line {}\nthe rules: {right}\nthe export: {own}", same + 1))
}

#[test]
#[ignore = "needs g++ and clang++"]
fn random_programs_agree() {
    let (grammar, layered) = (Grammar::load(), Grammar::of(&["layers.txt"]));
    let (seeds, answered) = (Vec::from_iter(seeds(8)), std::sync::Mutex::new(0));
    check_each(&seeds, |_, &seed| {
        let size = if seed % 3 == 0 { size_of_any_form } else { mostly_small_size };
        let trial = match brief::KINDS.get((seed as usize * 5 + 12) % 13) {
            Some(kind) => trial_with_cases(&grammar, &format!("{kind}_file"), seed, 4, size),
            None => layers::trial(&layered, seed),
        };
        let is_answered = compare(&trial, COMPILERS[seed as usize / 2 % 2])
            .map_err(|report| format!("seed {seed}\n{}\n{}\n{report}", trial.rules, trial.input))?;
        *answered.lock().unwrap() += usize::from(is_answered);
        Ok(())
    });
    let answered = answered.into_inner().unwrap();
    eprintln!("{answered} of {} programs were answered to the end", seeds.len());
    assert!(2 * answered >= seeds.len(), "most programs stop early");
}

#[test]
#[ignore = "needs g++ and clang++"]
fn a_recursion_of_a_million_calls_needs_no_stack() {
    let rules = "input { n }
        def even(k, seen) = if k == 0 then count(seen) else 1 + odd(k - 1, seen)
        def odd(k, seen) = even(k - 1, seen) + 2
        run { print even(n, [7, 8]) }";
    assert_eq!(built(rules).run("1000000").clean(), "1500002\n");
}

#[test]
#[ignore = "needs g++ and clang++"]
fn names_and_text_cannot_become_code() {
    let rules = "## */ #error \\\n## ??/\n# \u{202e} \\ \npieces int = 0, EOF = 1, std = 2
        input { 높이, errno, __x, main, new; grid 1 by 2 }
        def board_of(template) = if template == 0 then 0 else 1 + board_of(template - 1)
        run {
            var output = 높이 + errno * __x
            for caller in 1..main { output += board_of(new) }
            print \"\\\"); abort(); //??/ %s 한글\\\\\", output, count(EOF | std)
        }";
    let printed = built(rules).run("1 2 3 4 5\n1 2\n").clean();
    assert_eq!(printed, "\"); abort(); //??/ %s 한글\\ 27 2\n");
}

#[test]
#[ignore = "needs g++"]
fn a_coordinate_may_be_compared_with_a_huge_number() {
    let rules = "input { n; grid n by n }
        def huge = 4000000000
        run { print width < huge, height < huge, count(row < huge), count(c for c in cells if c.col < huge) }";
    let source = Folder::with(&[("a.rules", rules)]).gridrule(&["export", "a.rules"], "").clean();
    let program = Built::new(&source, "g++", "-O0").unwrap();
    assert_eq!(program.run("2\n1 2\n3 4\n").clean(), "true true 4 4\n");
}

#[test]
#[ignore = "needs g++ and clang++"]
fn loops_may_end_at_the_greatest_number_and_idle_code_gives_no_warning() {
    let rules = "input { k }
        def most = 9223372036854775807
        run {
            print sum(most - i for i in most - k..most), [most - i for i in most - 1..most]
            print [k for way in 3 * W | E], k == 2 and k < 2, k < 2 or 2 <= k, (k != 2) == (k != 2)
        }";
    let source = Folder::with(&[("a.rules", rules)]).gridrule(&["export", "a.rules"], "").clean();
    for compiler in COMPILERS {
        let program = Built::new(&source, compiler, "-O0").unwrap();
        assert_eq!(program.run("3\n").clean(), "6 1 0\n3 3 false true true\n");
    }
}

#[test]
#[ignore = "needs g++ and clang++"]
fn a_failure_ends_the_program_after_the_cases_that_were_answered() {
    let program = built("input { cases; n }\nrun { print n; print [n * n, 7][n % 3] }");
    assert_eq!(program.run("\u{feff}2\r\n3\r\n4").clean(), "3\n9\n4\n7\n");
    for (input, reason) in [
        ("2 3 2", "is missing"),
        ("2 3 3037000500", "64 bits"),
        ("2 3 x", "not as the rules declare"),
        ("2 3", "not as the rules declare"),
    ] {
        let ran = program.run(input);
        assert_eq!(ran.stdout, "3\n9\n");
        assert!(ran.error().contains(reason), "{input}");
    }
}

#[test]
#[ignore = "needs g++ and clang++"]
fn a_log_with_no_players_has_its_passes_made() {
    let rules = "board 1 by 4\npieces empty = 0, black = 1, white = 2\nplayers black, white
        move place(spot in empty) if mover == black or spot.col == 4 { spot -> mover }
        when stuck: pass
        when all stuck: draw
        input { repeat until end { place as \"{spot}\" } }
        run { print board }";
    assert_eq!(built(rules).run("a1\nd1\nc1\nb1\n").clean(), "1 1 1 2\n");
}

#[test]
fn options_are_built_in_and_the_names_are_the_files_own() {
    let source = gridrule(&["export", "omok", "--set", "length=6"], "").clean();
    assert!(source.contains("// It was given --set length=6\n"));
    let (_, own) = source.split_once("// The rules.").unwrap();
    assert!(["black", "axes", "line", ", 6, 6, "].iter().all(|word| own.contains(word)), "{own}");
}

#[test]
fn what_cannot_be_exported_is_pointed_at() {
    let ran = gridrule(&["export", "sudoku"], "");
    assert_eq!(ran.stdout, "");
    let error = ran.error();
    assert!(error.contains("error[cannot-export]") && error.contains("fillings("), "{error}");
    assert!(gridrule(&["export", "chess"], "").error().contains("no `run` block"));
}
