//! `cargo bench [SECTION]...` times the release binary beside its yardsticks and prints ratios.
//!
//! If `GRIDRULE_BASELINE` names the binary of release 0.1, some rates are given over its rates too.

mod baseline;
#[path = "../../tests/common/mod.rs"]
mod common;
mod computer;
mod drafts;
mod editor;
mod exports;
mod games;
mod inputs;
mod judges;
mod measure;
mod paths;
mod pencil;
mod puzzles;
mod python;
mod rewordings;
mod scaling;

use measure::Bench;

type Section = (&'static str, fn(&Bench));

const SECTIONS: [Section; 19] = [
    ("judges", judges::yardsticks),
    ("variants", judges::variants),
    ("drafts", drafts::all),
    ("rewordings", rewordings::all),
    ("games", games::all),
    ("rich-games", games::outside_lanes),
    ("open-spiel", games::against_open_spiel),
    ("matches", computer::matches),
    ("search", computer::search),
    ("solve", computer::solve),
    ("paths", paths::all),
    ("scaling", scaling::all),
    ("start", scaling::start_up),
    ("puzzles", puzzles::all),
    ("pencil", pencil::all),
    ("export-drafts", exports::of_drafts),
    ("export-puzzles", exports::of_judge_problems),
    ("editor", editor::all),
    ("python", python::batches),
];

fn main() {
    let args: Vec<String> = std::env::args().skip(1).collect();
    if let [mode, games] = &args[..]
        && mode == games::MAGPIE
    {
        return games::magpie(games.parse().expect("a number of games"));
    }
    // `cargo test --benches` starts this too, without the flag.
    if !args.iter().any(|arg| arg == "--bench") {
        return;
    }
    let wanted: Vec<&String> = args.iter().filter(|arg| !arg.starts_with('-')).collect();
    let bench = Bench::prepare();
    for (name, section) in SECTIONS {
        if wanted.is_empty() || wanted.iter().any(|wanted| *wanted == name) {
            println!("\n## {name}");
            section(&bench);
        }
    }
}
