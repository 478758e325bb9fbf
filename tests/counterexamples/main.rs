//! `gridrule gen` and `gridrule stress`, and the other tools of a problem setter.

mod accept;
#[path = "../common/mod.rs"]
mod common;
mod files;
mod folders;
mod hard;
mod inputs;
mod library;
mod mistakes;
#[cfg(unix)]
mod programs;
mod promises;
mod shrinking;
mod validate;

use std::path::PathBuf;
use std::process::Command;

/// With the usual budget, `gen --max` climbs for seconds.
const SHORT_CLIMB: &str = "--budget=20000000";

/// Builds the Rust program in one of the folders beside this file.
fn compiled(folder: &str) -> PathBuf {
    let name = format!("{folder}{}", std::env::consts::EXE_SUFFIX);
    let binary = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join(name);
    let source = common::project().join("tests/counterexamples").join(folder).join("main.rs");
    let mut rustc = Command::new("rustc");
    rustc.args(["--edition=2021", "-Copt-level=1", "-Cstrip=symbols", "-o"]);
    common::execute(rustc.args([&binary, &source]), "").clean();
    binary
}

/// The lines under a heading of a `stress` report.
fn section<'r>(report: &'r str, heading: &str) -> &'r str {
    let (_, rest) =
        report.split_once(&format!("\n{heading}:\n")).unwrap_or_else(|| panic!("{report}"));
    rest.split("\n\n").next().unwrap().trim_end()
}

fn numbers(text: &str) -> Vec<i64> {
    text.split_whitespace().filter_map(|word| word.parse().ok()).collect()
}
