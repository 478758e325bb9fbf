//! Rule files as a new user writes them, each beside plain C++ for the same problem.
//!
//! A draft is a folder with `draft.rules` and `plain.cpp`. Its input is printed by its own
//! `input.py`, or else by the `inputs.py` beside the folder.

use std::fs;
use std::path::{Path, PathBuf};

use crate::baseline::Baseline;
use crate::measure::{Bench, Goal, Job, PROJECT, ratio, report, shared, succeed};

/// The ratios of one draft.
struct Figures {
    over_cpp: f64,
    interpreted_over_cpp: f64,
    /// The rates of the default and of the interpreter over the baseline's.
    gains: Option<[f64; 2]>,
}

pub fn all(bench: &Bench) {
    let baseline = Baseline::find();
    for group in shared("speed").into_iter().chain(["benches/drafts".to_owned()]) {
        let time = |name: &String| time(bench, &group, name, baseline.as_ref());
        let figures: Vec<Figures> = names(&group).iter().map(time).collect();
        let mean = |what: &str, goal: Goal, figure: fn(&Figures) -> Option<f64>| {
            let logs: Vec<f64> = figures.iter().filter_map(figure).map(f64::ln).collect();
            if !logs.is_empty() {
                let mean = (logs.iter().sum::<f64>() / logs.len() as f64).exp();
                let detail = format_args!("geometric mean of {}", logs.len());
                report(&format!("{group}: {what}"), detail, mean, goal);
            }
        };
        mean("time / C++", Goal::AtMost(3.0), |one| Some(one.over_cpp));
        mean("interpreted time / C++", Goal::None, |one| Some(one.interpreted_over_cpp));
        mean("rate / baseline's", Goal::None, |one| Some(one.gains?[0]));
        mean("interpreted rate / baseline's", Goal::AtLeast(3.0), |one| Some(one.gains?[1]));
    }
}

pub fn names(group: &str) -> Vec<String> {
    let entries = fs::read_dir(Path::new(PROJECT).join(group)).into_iter().flatten().flatten();
    let drafts = entries.filter(|entry| entry.path().join("draft.rules").exists());
    let mut names: Vec<_> = drafts.map(|entry| entry.file_name().display().to_string()).collect();
    names.sort();
    names
}

/// Writes a draft's input, and builds its C++.
pub fn prepare(bench: &Bench, group: &str, name: &str) -> (PathBuf, PathBuf) {
    let own = format!("{group}/{name}/input.py");
    let has_own = Path::new(PROJECT).join(&own).exists();
    let script = if has_own { own } else { format!("{group}/inputs.py {name}") };
    let plain = bench.folder.join("plain");
    succeed(Job::new("g++", &format!("-O2 -w {group}/{name}/plain.cpp -o")).command().arg(&plain));
    (bench.printed("input", &Job::new("python3", &script)), plain)
}

pub fn assert_same(name: &str, one: &str, other: &str) {
    let is_same = one.lines().map(str::trim_end).eq(other.lines().map(str::trim_end));
    assert!(is_same, "{name}: the answers differ");
}

fn time(bench: &Bench, group: &str, name: &str, baseline: Option<&Baseline>) -> Figures {
    let (input, plain) = prepare(bench, group, name);
    let job = bench.native().gridrule(&format!("run {group}/{name}/draft.rules")).reading(&input);
    let [own, cpp] = bench.race(3, [job.clone(), Job::new(plain, "").reading(&input)]);
    let [interpreted] = bench.race(1, [job.clone().interpreted()]);
    for output in [&own.output, &interpreted.output] {
        assert_same(name, output, &cpp.output);
    }
    ratio(&format!("{name}: time / C++"), own.cpu, cpp.cpu, Goal::AtMost(10.0));
    ratio("  interpreted time / C++", interpreted.cpu, cpp.cpu, Goal::None);
    if let Some(megabytes) = bench.memory(&job) {
        report("  MB", "", megabytes, Goal::AtMost(128.0));
    }
    let gains = baseline.map(|baseline| {
        let old = baseline.time(&job);
        [("  rate / baseline's", own.cpu), ("  interpreted rate / baseline's", interpreted.cpu)]
            .map(|(what, cpu)| old.report(what, cpu, Goal::None))
    });
    Figures { over_cpp: own.cpu / cpp.cpu, interpreted_over_cpp: interpreted.cpu / cpp.cpu, gains }
}
