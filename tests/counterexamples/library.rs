//! Each puzzle of the library against a solution that was written from its statement alone.
//!
//! `GRIDRULE_RUNS=200` tries more inputs than the few that the usual run has time for.

use std::path::Path;
use std::process::Command;

use crate::common::{Folder, execute, files_in, gridrule, project, shared};

fn assert_agrees(name: &str, solution: &[&str]) {
    let runs = std::env::var("GRIDRULE_RUNS").unwrap_or_else(|_| "4".to_owned());
    let args = ["stress", name, "--seed", "1", "--timeout", "120", "--runs", &runs, "--"];
    let ran = gridrule(&[&args, solution].concat(), "");
    let is_clean = ran.status == Some(0) && !ran.stderr.contains("warning");
    assert!(is_clean && ran.stdout.contains(&format!("Passed {runs} inputs")), "{name}: {ran:?}");
}

fn name_of(path: &Path) -> &str {
    path.file_stem().unwrap().to_str().unwrap()
}

#[test]
#[ignore = "needs python3"]
fn puzzles_agree_with_their_python_solutions() {
    for solution in files_in(&project().join("tests/library"), "py") {
        assert_agrees(name_of(&solution), &["python3", solution.to_str().unwrap()]);
    }
}

/// The puzzles of the first release have stored cases instead.
#[test]
#[ignore = "needs g++ and ../shared"]
fn every_other_puzzle_agrees_with_its_cpp_solution() {
    let folder = Folder::with(&[]);
    let program = folder.path().join("solution");
    for puzzle in files_in(&project().join("rules/puzzles"), "rules") {
        let name = name_of(&puzzle);
        let checks =
            [format!("tests/library/{name}.py"), format!("tests/released/0.1/{name}.rules")];
        if !checks.iter().any(|check| project().join(check).exists()) {
            let mut compile = Command::new("g++");
            compile
                .arg("-w")
                .arg(shared(&format!("speed/{name}/plain.cpp")))
                .arg("-o")
                .arg(&program);
            execute(&mut compile, "").clean();
            assert_agrees(name, &[program.to_str().unwrap()]);
        }
    }
}
