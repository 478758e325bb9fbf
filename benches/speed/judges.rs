//! The three main problems against C, and their variants against themselves.

use std::path::PathBuf;

use crate::inputs::{self, COMPASS, DISTINCT, ORTHOGONAL, cases};
use crate::measure::{Bench, Goal, ROUNDS, ratio, report};

pub struct Workload {
    pub title: &'static str,
    pub rules: &'static str,
    /// Starts the names of its C programs.
    pub stem: &'static str,
    pub cases: Vec<String>,
    pub count: usize,
    goal: f64,
}

impl Workload {
    pub fn input(&self, bench: &Bench) -> PathBuf {
        bench.tiled("input", &self.cases, self.count, "\n")
    }
}

pub fn workloads() -> [Workload; 3] {
    let workload = |title, rules, stem, cases, count, goal| Workload {
        title,
        rules,
        stem,
        cases,
        count,
        goal,
    };
    [
        workload(
            "Omok, 100,000 boards",
            "examples/omok-batch.rules",
            "omok",
            cases(DISTINCT, inputs::omok),
            100_000,
            2.0,
        ),
        workload(
            "Othello, 200,000 logs",
            "othello",
            "othello",
            cases(DISTINCT, |r| inputs::othello(r, 8, &COMPASS)),
            200_000,
            3.0,
        ),
        workload(
            "Home security, 20,000 cities",
            "home-security",
            "home_security",
            cases(DISTINCT, |r| inputs::city(r, 20, None)),
            20_000,
            3.0,
        ),
    ]
}

pub fn yardsticks(bench: &Bench) {
    for workload in workloads() {
        let (Workload { title, rules, stem, .. }, input) = (&workload, workload.input(bench));
        let ours = |target: &crate::measure::Target| {
            target.gridrule(&format!("run {rules}")).reading(&input)
        };
        for target in &bench.targets {
            let [own, tuned] = bench.race(
                ROUNDS,
                [ours(target), target.yardstick(&format!("{stem}_tuned"), "").reading(&input)],
            );
            assert!(own.output == tuned.output, "{title}: the answers differ");
            ratio(
                &format!("{title}: time / tuned C, {}", target.name()),
                own.cpu,
                tuned.cpu,
                Goal::AtMost(workload.goal),
            );
        }
        let plain = bench.native().yardstick(&format!("{stem}_plain"), "").reading(&input);
        let [own, plain] = bench.race(3, [ours(bench.native()), plain]);
        assert!(own.output == plain.output, "{title}: the answers differ");
        ratio(&format!("{title}: plain C / time"), plain.cpu, own.cpu, Goal::AtLeast(3.0));
    }

    let city = |load| {
        bench.tiled(
            &format!("city-{load}"),
            &cases(1, |r| inputs::city(r, 1000, Some(load))),
            1,
            "\n",
        )
    };
    let cities = [0.5, 0.99, 1.5].map(city);
    for target in &bench.targets {
        let (mut own_total, mut tuned_total) = (0.0, 0.0);
        for city in &cities {
            let jobs =
                [target.gridrule("run home-security"), target.yardstick("home_security_tuned", "")];
            let [own, tuned] = bench.race(ROUNDS, jobs.map(|job| job.reading(city)));
            assert_eq!(own.output, tuned.output);
            (own_total, tuned_total) = (own_total + own.cpu, tuned_total + tuned.cpu);
        }
        let title = format!("Three 1000x1000 cities: time / tuned C, {}", target.name());
        ratio(&title, own_total, tuned_total, Goal::AtMost(2.5));
    }
}

pub fn variants(bench: &Bench) {
    let [omok, othello, cities] = workloads();
    let large = cases(DISTINCT, |random| inputs::othello(random, 10, &COMPASS));
    let orthogonal = cases(DISTINCT, |random| inputs::othello(random, 8, &ORTHOGONAL));
    let variants = [
        ("Omok, length=6", &omok, "examples/omok-batch.rules --set length=6", &omok.cases),
        (
            "Omok, overline=true",
            &omok,
            "examples/omok-batch.rules --set overline=true",
            &omok.cases,
        ),
        ("Othello, 10x10", &othello, "othello", &large),
        (
            "Othello, orthogonal captures",
            &othello,
            "examples/othello-orthogonal.rules",
            &orthogonal,
        ),
        (
            "Home security, squares and another cost",
            &cities,
            "examples/home-security-square.rules",
            &cities.cases,
        ),
    ];
    for (title, parent, rules, cases) in variants {
        let run = |rules: &str, input: &PathBuf| {
            bench.native().gridrule(&format!("run {rules}")).reading(input)
        };
        let sample = bench.tiled("sample", cases, 100, "\n");
        let [kernel, reference] = bench
            .race(1, [run(rules, &sample), run(&format!("{rules} --engine reference"), &sample)]);
        assert!(kernel.output == reference.output, "{title}: the engines differ");

        let input = bench.tiled("variant", cases, parent.count, "\n");
        let [own, original] =
            bench.race(ROUNDS, [run(rules, &input), run(parent.rules, &parent.input(bench))]);
        // A line is a move, or a row of the same length in both.
        let lines =
            |cases: &[String]| cases.iter().map(|case| case.lines().count()).sum::<usize>() as f64;
        let slowdown = own.cpu / lines(cases) / (original.cpu / lines(&parent.cases));
        let detail = format!("{:.1} ms, {:.1} ms", own.cpu, original.cpu);
        report(&format!("{title}: time a line / parent's"), detail, slowdown, Goal::AtMost(3.0));
    }
}
