//! The Python package's batches, beside OpenSpiel from Python.

use crate::games::has_open_spiel;
use crate::measure::{Bench, Goal, Job, report};

const GAMES: [(&str, &str, Goal); 4] = [
    ("othello", "othello", Goal::AtLeast(20.0)),
    ("connect-four", "connect_four", Goal::AtLeast(20.0)),
    ("breakthrough", "breakthrough", Goal::None),
    ("chess", "chess", Goal::None),
];

pub fn batches(bench: &Bench) {
    let import = Job::new("python3", "-c __import__('gridrule')").command().status();
    if !import.is_ok_and(|status| status.success()) {
        return println!("The batches are left out: `pip install .` brings them in");
    }
    for (rules, name, goal) in GAMES.into_iter().filter(|_| has_open_spiel()) {
        let [ran] =
            bench.race(1, [Job::new("python3", &format!("benches/batches.py {rules} {name}"))]);
        // OpenSpiel is credited with the quicker of its two ways.
        let round = |line: &str| {
            let times: Vec<f64> = line.split(' ').map(|own| own.parse().unwrap()).collect();
            [times[0], times[1].min(times[2])]
        };
        let mut rounds: Vec<[f64; 2]> = ran.output.lines().map(round).collect();
        rounds.sort_by(|a, b| (a[1] / a[0]).total_cmp(&(b[1] / b[0])));
        let [own, other] = rounds[rounds.len() / 2];
        let times = format_args!("{own:.0} ns, {other:.0} ns");
        report(&format!("{rules}: moves / OpenSpiel's"), times, other / own, goal);
    }
}
