//! Agreement with the outside data in `../shared/games`.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::common::shared;
use crate::simulate::wins_against_random;
use crate::{json, json_in, objects, run, words};

fn table(name: &str, rows: usize) -> Vec<Vec<String>> {
    let text = std::fs::read_to_string(shared(&format!("games/{name}.tsv"))).unwrap();
    let table: Vec<_> =
        text.lines().map(|line| line.split('\t').map(String::from).collect()).collect();
    assert_eq!(table.len(), rows);
    table
}

fn replay_all<'g>(rules: &str, games: impl IntoIterator<Item = &'g String>) -> Vec<Value> {
    let games: Vec<&str> = games.into_iter().map(String::as_str).collect();
    let reports = objects(run(&format!("replay {rules} --json"), games.join("\n")));
    assert_eq!(reports.len(), games.len());
    reports
}

fn replay_file(rules: &str, name: &str) -> Vec<Value> {
    let bytes = std::fs::read(shared(&format!("games/{name}"))).unwrap();
    objects(run(&format!("replay {rules} --json"), bytes))
}

#[test]
#[ignore = "needs ../shared"]
fn othello_tournament_games() {
    let rows = table("othello-tournament", 1000);
    let reports = replay_all("othello", rows.iter().map(|row| &row[0]));
    for (row, report) in rows.iter().zip(&reports) {
        let [black, white] = [1, 2].map(|column| row[column].parse::<i64>().unwrap());
        assert_eq!([&report["counts"]["black"], &report["counts"]["white"]], [black, white]);
        assert_eq!(
            report["result"],
            ["white", "draw", "black"][((black - white).signum() + 1) as usize]
        );
    }
    assert_eq!(replay_file("othello", "othello-sample.pgn"), reports[..5]);
}

#[test]
#[ignore = "needs ../shared"]
fn othello_endgames() {
    for row in table("othello-endgames", 19) {
        let line =
            format!("solve othello --set empties_to_winner=true --position p --turn {}", row[1]);
        let solved = json_in(&[("p", &row[0])], &line);
        assert_eq!([solved["score"].to_string(), words(&solved["best"]).join(" ")], row[2..]);
    }
}

#[test]
#[ignore = "needs ../shared"]
fn renju_forbidden_cells() {
    let mut rows = table("renju-forbidden", 1500);
    let readme = std::fs::read_to_string(shared("games/README.md")).unwrap();
    let disputed =
        readme.lines().skip_while(|line| !line.starts_with("| Moves | Forbidden")).skip(2).take(2);
    rows.extend(disputed.map(|line| line.split('|').skip(1).map(String::from).collect()));
    assert_eq!(rows.len(), 1502);
    for (row, report) in rows.iter().zip(replay_all("renju", rows.iter().map(|row| &row[0]))) {
        let legal = words(&report["legal"]);
        let all: BTreeSet<&str> = row[0]
            .split_whitespace()
            .chain(row[1].split_whitespace())
            .chain(legal.clone())
            .collect();
        assert_eq!(all.len(), 225, "a legal cell is refused after {}", row[0]);
        assert!(row[1].split_whitespace().all(|cell| !legal.contains(&cell)), "{}", row[0]);
    }
}

#[test]
#[ignore = "needs ../shared"]
fn five_in_a_row_results() {
    let rows = table("five-in-a-row-results", 600);
    for (column, rules) in (1..).zip(["gomoku-freestyle", "gomoku", "caro"]) {
        for (row, report) in rows.iter().zip(replay_all(rules, rows.iter().map(|row| &row[0]))) {
            assert_eq!(report["result"], *row[column], "{rules}: {}", row[0]);
        }
    }
}

#[test]
#[ignore = "needs ../shared"]
fn openspiel_results_and_every_count_of_legal_moves() {
    let rows = table("openspiel-games", 400);
    for games in rows.chunk_by(|one, next| one[0] == next[0]) {
        let (mut prefixes, mut expected) = (Vec::new(), Vec::new());
        let rules = games[0][0].replace('_', "-");
        for game in games {
            let moves: Vec<&str> = game[1].split(' ').collect();
            let counts: Vec<usize> =
                game[3].split(' ').map(|count| count.parse().unwrap()).collect();
            for made in 1..=moves.len() {
                prefixes.push(moves[..made].join(" "));
                expected.push(counts.get(made).map_or((&*game[2], 0), |&count| ("ongoing", count)));
            }
        }
        assert_eq!(
            json(&format!("perft {rules} 1"))["leaves"].to_string(),
            games[0][3].split(' ').next().unwrap()
        );
        for ((report, expected), moves) in
            replay_all(&rules, &prefixes).iter().zip(expected).zip(&prefixes)
        {
            assert_eq!(
                (report["result"].as_str().unwrap(), words(&report["legal"]).len()),
                expected,
                "{moves}"
            );
        }
    }
}

#[test]
#[ignore = "needs ../shared"]
fn gomocup_files() {
    for (file, rules, winner, moves) in [
        (1, "gomoku", "black", 21),
        (2, "gomoku-freestyle", "white", 24),
        (3, "gomoku-freestyle", "black", 39),
    ] {
        let report = replay_file(rules, &format!("gomocup-{file}.psq")).remove(0);
        assert_eq!(
            (report["result"].as_str(), report["moves"].as_u64()),
            (Some(winner), Some(moves))
        );
    }
}

/// The deepest count of each game that takes about a second.
#[test]
#[ignore = "needs ../shared"]
fn deeper_counts() {
    let counts = std::fs::read_to_string(shared("games/counts.md")).unwrap();
    for (title, game, depth) in [
        ("Othello 8x8", "othello", 10),
        ("Connect Four", "connect-four", 8),
        ("Breakthrough", "breakthrough", 5),
    ] {
        let row = counts.lines().find(|line| line.starts_with(&format!("| {title}"))).unwrap();
        let expected = row.split('|').nth(2).unwrap().split(',').nth(depth - 1).unwrap().trim();
        assert_eq!(json(&format!("perft {game} {depth}"))["leaves"].to_string(), expected);
    }
}

#[test]
#[ignore = "slow"]
fn the_computer_beats_random_play_on_large_boards() {
    assert!(wins_against_random("othello", ["black", "white"], "--playouts 100") >= 95);
    assert!(wins_against_random("gomoku", ["black", "white"], "--playouts 50") >= 95);
}
