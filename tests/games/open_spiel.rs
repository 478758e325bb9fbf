//! Random games that OpenSpiel (Google DeepMind) has played, as `open_spiel.py` writes them.

use gridrule::{Outcome, Rules};

#[test]
fn every_count_of_legal_moves_and_every_result_agrees() {
    let games = match std::env::var_os("GRIDRULE_OPEN_SPIEL") {
        Some(path) => std::fs::read_to_string(path).unwrap(),
        None => include_str!("open-spiel.tsv").to_owned(),
    };
    assert!(games.lines().count() >= 22);
    for line in games.lines() {
        let [rules, moves, result, counts] = line.split('\t').collect::<Vec<_>>()[..] else {
            panic!("a game has four fields: {line}")
        };
        let (name, settings) = rules.split_once(' ').unwrap_or((rules, ""));
        let settings: Vec<_> = settings.split(' ').filter_map(|own| own.split_once('=')).collect();
        let mut game =
            Rules::built_in(name).unwrap().with_options(&settings).unwrap().game().unwrap();
        let first = game.mover().to_owned();
        for (ply, (chosen, count)) in moves.split(' ').zip(counts.split(' ')).enumerate() {
            assert_eq!(game.moves().unwrap().len().to_string(), count, "move {ply} of {line}");
            game.play(chosen).unwrap_or_else(|error| panic!("{error}\nmove {ply} of {line}"));
        }
        let own = match game.outcome() {
            None => "ongoing",
            Some(Outcome::Winner(winner)) if winner == first => "first",
            Some(Outcome::Winner(_)) => "second",
            Some(Outcome::Draw) => "draw",
            Some(_) => "lost",
        };
        assert_eq!(own, result, "{line}");
    }
}
