//! An older binary, named by `GRIDRULE_BASELINE`, to measure progress against.

use std::path::PathBuf;
use std::process::Stdio;

use crate::measure::{Goal, Job, children_cpu_ms, report};

const SECONDS: u32 = 60;
/// What `timeout` exits with when it has ended the command.
const TIMED_OUT: i32 = 124;

pub struct Baseline(PathBuf);

pub struct OldTiming {
    /// In milliseconds.
    pub cpu: f64,
    /// It was stopped, so a rate over this is too low.
    is_cut_short: bool,
}

impl Baseline {
    pub fn find() -> Option<Baseline> {
        let path = std::env::var_os("GRIDRULE_BASELINE")?;
        Some(Baseline(std::fs::canonicalize(path).expect("GRIDRULE_BASELINE names a file")))
    }

    /// Runs a gridrule job once, with a time limit in place of the budget.
    pub fn time(&self, job: &Job) -> OldTiming {
        let mut job = job.clone();
        job.words
            .splice(..1, ["timeout".into(), SECONDS.to_string(), self.0.display().to_string()]);
        job.words.push(format!("--budget={}", 1_u64 << 50));
        let before = children_cpu_ms();
        let status = job.command().stdout(Stdio::null()).status().expect("`timeout` is installed");
        let is_cut_short = status.code() == Some(TIMED_OUT);
        assert!(status.success() || is_cut_short, "{:?} failed", job.words);
        OldTiming { cpu: children_cpu_ms() - before, is_cut_short }
    }
}

impl OldTiming {
    /// Reports, and gives, the rate of a run of `cpu` milliseconds over the rate of this one.
    pub fn report(&self, what: &str, cpu: f64, goal: Goal) -> f64 {
        let over = if self.is_cut_short { "over " } else { "" };
        report(what, format_args!("{over}{:.1} ms / {cpu:.1} ms", self.cpu), self.cpu / cpu, goal);
        self.cpu / cpu
    }
}
