use crate::{ENDLESS, assert_has, json, json_in, run, run_in};

/// Random tic-tac-toe is won 737, lost 363 and drawn 160 times in 1,260, and lasts 3203/420 moves.
#[test]
fn random_play_has_the_exact_odds() {
    let played = json("simulate tic-tac-toe --games 126000 --seed 3");
    let counts = [&played["wins"]["first"], &played["wins"]["second"], &played["draws"]];
    let counts = counts.map(|count| count.as_u64().unwrap());
    assert_eq!(counts.iter().sum::<u64>(), 126000);
    for (count, expected) in counts.into_iter().zip([73700, 36300, 16000]) {
        assert!(count.abs_diff(expected) < 700, "{played}");
    }
    assert!((played["mean_plies"].as_f64().unwrap() - 3203.0 / 420.0).abs() < 0.02, "{played}");
}

#[test]
fn the_seed_alone_decides_the_games() {
    for line in
        ["othello --set size=6 --games 300", "tic-tac-toe --games 12 --agent mcts --playouts 20"]
    {
        let simulate = |more: &str| json(&format!("simulate {line} {more}"));
        let first = simulate("--seed 5 --threads 1");
        assert_eq!(first, simulate("--seed 5 --threads 3"));
        assert_eq!(first, simulate("--seed 5 --engine reference"));
    }
    assert_ne!(
        json("simulate hex --games 200 --seed 1"),
        json("simulate hex --games 200 --seed 2")
    );
}

/// The games won by the computer, half of them as the first player.
pub fn wins_against_random(game: &str, players: [&str; 2], more: &str) -> u64 {
    let wins = |(agents, player): (&str, &str)| {
        let played = json(&format!("simulate {game} --agent {agents} --games 50 {more}"));
        played["wins"][player].as_u64().unwrap()
    };
    ["mcts,random", "random,mcts"].into_iter().zip(players).map(wins).sum()
}

#[test]
fn the_computer_beats_random_play() {
    assert!(wins_against_random("connect-four", ["first", "second"], "") >= 95);
}

#[test]
fn games_that_never_end_are_reported() {
    for agent in ["random", "mcts --playouts 2"] {
        let line = format!("simulate kings --games 1000000000 --max-plies 300 --agent {agent}");
        let error = run_in(&[("kings.rules", ENDLESS)], &line, "").error();
        assert_has(&error, &["never-ends", "within 300 moves", "when stuck: mover loses"]);
    }
    let cut = run("simulate tic-tac-toe --games 1000 --max-plies 6 --json", "");
    assert_has(&cut.stderr, &["warning[never-ends]", "did not end within 6 moves"]);
    let played: serde_json::Value = serde_json::from_str(&cut.stdout).unwrap();
    let parts = [&played["wins"]["first"], &played["wins"]["second"], &played["unfinished"]];
    assert_eq!(parts.map(|part| part.as_u64().unwrap()).iter().sum::<u64>(), 1000);
}

#[test]
fn three_can_play_but_not_be_solved() {
    let rules = "
        board 1 by 5
        pieces empty = 0, a = 1, b = 2, c = 3
        players a, b, c
        move place(spot in empty) { spot -> mover }
        when moved and not any(empty): mover wins
    ";
    let files = [("three.rules", rules)];
    let played = json_in(&files, "simulate three --games 5 --agent mcts,random,mcts");
    assert_eq!(played["wins"], serde_json::json!({"a": 0, "b": 5, "c": 0}));
    assert_has(
        &run_in(&files, "simulate three --agent mcts,random", "").error(),
        &["2 agents for 3"],
    );
    assert_has(&run_in(&files, "solve three", "").error(), &["one or two players"]);
}

#[test]
fn what_is_no_game_is_refused() {
    assert_has(&run("simulate home-security", "").error(), &["not-a-game"]);
    assert_eq!(run("simulate hex --games 0", "").status, Some(2));
}
