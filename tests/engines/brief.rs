//! One case for each program, in this process, which is the quickest way to try very many.

use gridrule::{EngineKind, Rules};

use crate::common::Ran;
use crate::trial::{Agreement, Trial, agree, is_limit};
use crate::{compare_all, mostly_small_size, trial_with_cases};

pub const KINDS: [&str; 12] = [
    "program",
    "collection",
    "rewrite",
    "program",
    "collection",
    "call", //
    "program",
    "collection",
    "rewrite",
    "pattern",
    "shape",
    "window",
];

/// What the command would give, but for its warnings about the rules.
fn run(rules: &Rules, budget: u64, input: &str) -> Ran {
    let mut output = Vec::new();
    let (status, stderr) =
        match rules.clone().with_budget(budget).run(input.as_bytes(), &mut output) {
            Ok(warning) => (0, warning.map(|warning| warning.to_string()).unwrap_or_default()),
            Err(error) => (1, error.to_string()),
        };
    Ran { status: Some(status), stdout: String::from_utf8(output).unwrap(), stderr }
}

/// `None` unless the reference engine, the interpreter and compiled code all agree.
fn agreement(trial: &Trial) -> Option<Agreement> {
    let rules = Rules::compile("test.rules", &trial.rules).ok()?;
    let [interpreter, compiled] = [false, true].map(|at_once| rules.clone().compiling(at_once));
    let ran = run(&rules.with_engine(EngineKind::Reference), trial.budgets[0], &trial.input);
    let kernels = |budget| {
        let interpreted = run(&interpreter, budget, &trial.input);
        let is_right =
            agree(&ran, &interpreted) && interpreted == run(&compiled, budget, &trial.input);
        is_right.then_some(interpreted)
    };
    if trial.dice.is_multiple_of(16) {
        kernels(trial.small_budget())?;
    }
    let is_kernel_cut_short = is_limit(&kernels(trial.budgets[1])?) && !is_limit(&ran);
    Some(Agreement { ran, is_kernel_cut_short })
}

#[test]
fn programs_of_every_kind() {
    compare_all("brief trials", 12, |grammar, seed| {
        let section = format!("{}_file", KINDS[seed as usize % KINDS.len()]);
        let trial = trial_with_cases(grammar, &section, seed, 1, mostly_small_size);
        let verdict =
            std::panic::catch_unwind(|| agreement(&trial)).ok().flatten().ok_or_else(|| {
                // The full comparison shrinks the program.
                let unshrunk = || {
                    let check = trial.command(&["check"], "portable").stderr;
                    format!(
                        "{}\n{}\nis refused, or fails only as a brief trial\n{check}",
                        trial.rules, trial.input
                    )
                };
                trial.agreed().err().unwrap_or_else(unshrunk)
            });
        (trial, verdict)
    });
}
