//! The programs that `gridrule export` prints, built as a judge would build them.

use std::path::PathBuf;
use std::time::Instant;

use crate::inputs::{self, COMPASS, cases};
use crate::measure::{Bench, GRIDRULE, Goal, Job, ratio, report, shared, succeed};
use crate::{drafts, puzzles};

/// The program, its bytes of source, and the seconds that it took to build.
fn build(bench: &Bench, rules: &str) -> (PathBuf, f64, f64) {
    let source = bench.printed("export.cpp", &Job::new(GRIDRULE, &format!("export {rules}")));
    let (program, start) = (bench.folder.join("export"), Instant::now());
    succeed(Job::new("g++", "-O2 -std=c++14 -o").command().args([&program, &source]));
    (program, source.metadata().unwrap().len() as f64, start.elapsed().as_secs_f64())
}

pub fn of_drafts(bench: &Bench) {
    for group in shared("speed").into_iter().chain(["benches/drafts".to_owned()]) {
        let mut logs = Vec::new();
        for name in drafts::names(&group) {
            let (input, plain) = drafts::prepare(bench, &group, &name);
            let (program, ..) = build(bench, &format!("{group}/{name}/draft.rules"));
            let [own, cpp] =
                bench.race(5, [program, plain].map(|own| Job::new(own, "").reading(&input)));
            drafts::assert_same(&name, &own.output, &cpp.output);
            ratio(&format!("{name}: export's time / C++"), own.cpu, cpp.cpu, Goal::None);
            logs.push((own.cpu / cpp.cpu).ln());
        }
        let mean = (logs.iter().sum::<f64>() / logs.len() as f64).exp();
        let detail = format_args!("geometric mean of {}", logs.len());
        report(&format!("{group}: export's time / C++"), detail, mean, Goal::AtMost(3.0));
    }
}

/// As large as its judge allows.
fn input(bench: &Bench, name: &str) -> PathBuf {
    let fifty = |cases: Vec<String>| bench.tiled("puzzle", &cases, 50, "\n");
    match name {
        "othello" => fifty(cases(50, |random| inputs::othello(random, 8, &COMPASS))),
        "home-security" => fifty(cases(50, |random| inputs::city(random, 20, None))),
        "omok" => bench.file("puzzle", &cases(1, inputs::omok)[0]),
        _ => puzzles::hard(bench, name),
    }
}

pub fn of_judge_problems(bench: &Bench) {
    let (mut most_bytes, mut longest_build) = (0.0, 0.0);
    let main_three = ["othello", "home-security", "omok"].map(String::from);
    for name in main_three.into_iter().chain(puzzles::names()) {
        let (input, (program, bytes, seconds)) = (input(bench, &name), build(bench, &name));
        (most_bytes, longest_build) = (bytes.max(most_bytes), seconds.max(longest_build));
        let export = Job::new(program, "").reading(&input);
        let memory =
            bench.memory(&export).map_or(String::new(), |memory| format!("{memory:.0} MB"));
        let rules = bench.native().gridrule(&format!("run {name}")).reading(&input);
        let [own, rules] = bench.race(1, [export, rules]);
        drafts::assert_same(&name, &own.output, &rules.output);
        report(&format!("{name}: export's ms"), memory, own.cpu, Goal::AtMost(1000.0));
    }
    report("the largest export: KB", "", most_bytes / 1000.0, Goal::AtMost(64.0));
    report("the longest build: s", "", longest_build, Goal::AtMost(10.0));
}
