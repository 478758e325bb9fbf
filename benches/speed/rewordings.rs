//! The three main problems in other words, against plain C and against the shipped files.

use crate::judges::workloads;
use crate::measure::{Bench, Goal, ratio, shared};

/// For each workload, its rewordings.
const REWORDINGS: [&[&str]; 3] = [
    &["omok-filter", "omok-loops"],
    &["othello-loops", "othello-reversed", "othello-steps"],
    &["home-fields", "home-list", "home-loops", "home-sum"],
];
/// These differ from the shipped file in one definition, and must reach the same kernel.
const CLOSE: [&str; 3] = ["home-list", "home-sum", "othello-reversed"];

pub fn all(bench: &Bench) {
    let Some(folder) = shared("speed/rewordings") else { return };
    for (workload, names) in workloads().into_iter().zip(REWORDINGS) {
        // Plain C takes seconds over the whole workload.
        let input = bench.tiled("input", &workload.cases, workload.count / 4, "\n");
        let run = |rules: &str| bench.native().gridrule(&format!("run {rules}")).reading(&input);
        let plain = bench.native().yardstick(&format!("{}_plain", workload.stem), "");
        for name in names {
            let reworded = run(&format!("{folder}/{name}.rules"));
            let [own, shipped, plain] =
                bench.race(3, [reworded, run(workload.rules), plain.clone().reading(&input)]);
            assert!(own.output == plain.output, "{name}: the answers differ");
            ratio(&format!("{name}: time / plain C"), own.cpu, plain.cpu, Goal::AtMost(2.0));
            let goal = if CLOSE.contains(name) { Goal::AtMost(1.5) } else { Goal::None };
            ratio(&format!("{name}: time / shipped file's"), own.cpu, shipped.cpu, goal);
        }
    }
}
