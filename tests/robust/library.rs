//! The public interface.

use std::error::Error as _;

use gridrule::{EngineKind, Experiment, Game, Outcome, Rules, Status, Stop};

#[test]
fn options_last_through_other_changes() {
    let rules =
        Rules::built_in("omok").unwrap().with_options(&[("length", "2"), ("size", "9")]).unwrap();
    let rules = rules.with_engine(EngineKind::Reference).with_options(&[("size", "2")]).unwrap();
    let answer = std::thread::spawn(move || crate::forms::answer(&rules, b"0 2\n1 2\n", 3));
    assert_eq!(answer.join().unwrap(), ("2\n1 2\n".to_owned(), String::new()));
}

#[test]
fn errors_have_a_code_and_show_their_line() {
    let error = Rules::compile("mine.rules", "run { print hieght }").unwrap_err();
    assert_eq!(error.code(), "unknown-name");
    assert!(error.to_string().contains("[mine.rules:1:13]") && error.message().contains("hieght"));
    assert!(Rules::built_in("otello").unwrap_err().to_string().contains("`othello`"));
    let othello = Rules::built_in("othello").unwrap();
    assert!(othello.clone().with_options(&[("size", "5")]).is_err());
    let idle = othello.with_options(&[("size", "6")]).unwrap().run(&b"1\n4 0\n"[..], Vec::new());
    assert_eq!(idle.unwrap_err().code(), "bad-option");
}

#[test]
fn a_run_reports_warnings_limits_and_failed_writes() {
    let othello = Rules::built_in("othello").unwrap();
    let warning = othello.run(&b"1\n10 0\n"[..], Vec::new()).unwrap().unwrap();
    assert!(warning.message().contains("`size` is 10"));
    let full = othello.run(&b"1\n4 0\n"[..], &mut [0; 3][..]).unwrap_err();
    assert!(full.code() == "io" && full.source().is_some());
    let endless =
        Rules::compile("loop.rules", "run { while case > 0 { } }").unwrap().with_budget(999);
    assert_eq!(endless.run(std::io::empty(), Vec::new()).unwrap_err().code(), "limit");
}

#[test]
fn a_game_is_stepped_through() {
    let mut game = Rules::built_in("othello").unwrap().game().unwrap();
    assert_eq!(game.moves().unwrap(), ["c4", "d3", "e6", "f5"]);
    assert!(game.play("e6 a1").is_err());
    assert_eq!((game.mover(), game.board()[5][4]), ("black", "empty"));
    game.play("e6").unwrap();
    assert_eq!((game.mover(), game.board()[5][4], game.outcome()), ("white", "black", None));
    // The shortest game there is.
    game.play("f4 e3 f6 g5 d6 e7 f5 c5").unwrap();
    assert_eq!(game.outcome(), Some(Outcome::Winner("black".into())));
    assert!(game.moves().unwrap().is_empty());
    assert_eq!(Rules::built_in("home-security").unwrap().game().unwrap_err().code(), "not-a-game");
}

fn positions(game: &Game, depth: u32) -> u64 {
    let after = |chosen| {
        let mut later = game.clone();
        later.make(chosen).unwrap();
        positions(&later, depth - 1)
    };
    if depth == 0 { 1 } else { game.legal_moves().unwrap().into_iter().map(after).sum() }
}

#[test]
fn clones_play_moves_as_values_on_other_threads() {
    let game = Rules::built_in("othello").unwrap().game().unwrap();
    let threads = [3, 5].map(|depth| {
        let game = game.clone();
        std::thread::spawn(move || positions(&game, depth))
    });
    assert_eq!(threads.map(|own| own.join().unwrap()), [56, 1396]);
    let first = game.legal_moves().unwrap()[0];
    assert_eq!(game.write(first).unwrap(), "c4");
    assert_eq!(game.action(first).unwrap(), Some(3 * 8 + 2));
}

#[test]
fn a_move_from_another_game_is_refused_unless_it_is_legal_here_too() {
    let games = ["tic-tac-toe", "omok", "chess", "2048", "sokoban", "go", "english-draughts"]
        .map(|name| Rules::built_in(name).unwrap().game().unwrap());
    for (game, other) in games.iter().flat_map(|game| games.iter().map(move |other| (game, other)))
    {
        let legal = game.legal_moves().unwrap();
        for chosen in other.legal_moves().unwrap() {
            let refusal = game.clone().make(chosen).err().map(|error| error.code().to_owned());
            assert_eq!(refusal.as_deref(), (!legal.contains(&chosen)).then_some("illegal-move"));
        }
    }
}

#[test]
fn an_error_has_its_places() {
    let rules = Rules::compile("own.rules", "input { n }\nrun { print 1 // n }").unwrap();
    let error = rules.run(&b"\n 0\n"[..], Vec::new()).unwrap_err();
    let span = error.spans().last().unwrap();
    assert_eq!((&*span.file, span.start.0), ("own.rules", 2));
    let error = rules.run(&b"\n  xy\n"[..], Vec::new()).unwrap_err();
    let span = &error.spans()[0];
    assert_eq!((&*span.file, span.start, span.end), ("input", (2, 3), (2, 5)));
}

#[test]
fn stopped_work_gives_nothing_and_spoils_nothing() {
    let endless = Rules::compile("loop.rules", "run { while case > 0 { } }").unwrap();
    let (game, stop) = (Rules::built_in("tic-tac-toe").unwrap().game().unwrap(), Stop::default());
    let mut experiment = Experiment::default();
    experiment.games = Some(u64::MAX / 2);
    stop.request();
    let run = || endless.with_budget(u64::MAX).run(std::io::empty(), Vec::new());
    assert!(stop.around(run).is_none() && stop.around(|| game.simulate(&experiment)).is_none());
    assert!(stop.around(|| game.compare(&game, &experiment)).is_none());
    assert!(stop.around(|| game.suggest(Some(100), None, 1)).is_none());
    assert_eq!(game.solve(None, 1).unwrap()["result"], "draw");
}

#[test]
fn a_batch_is_the_same_on_both_engines() {
    for (name, size) in [("othello", "4"), ("hex", "9"), ("ataxx", "4"), ("2048", "3")] {
        let rules = Rules::built_in(name).unwrap().with_options(&[("size", size)]).unwrap();
        let [quick, plain] = [EngineKind::Kernel, EngineKind::Reference].map(|engine| {
            let game = rules.clone().with_engine(engine).game().unwrap();
            let (mut batch, cells) = (game.batch(9, 1, 60).unwrap(), game.codes().len());
            let step = |_| {
                let actions = batch.random_actions();
                batch.step(&actions).unwrap();
                let (mut seen, mut masks) =
                    (vec![7; 9 * batch.planes() * cells], vec![7; 9 * batch.actions()]);
                batch.observe(None, &mut seen).unwrap();
                batch.masks(&mut masks);
                let statuses: Vec<_> = batch.statuses().collect();
                batch.restart().unwrap();
                (seen, masks, statuses)
            };
            (0..70).map(step).collect::<Vec<_>>()
        });
        assert!(quick == plain, "{name}");
        assert!(quick.iter().any(|own| !matches!(own.2[0], Status::ToMove(_))), "{name}");
    }
}

/// Programs written against release 0.1 may rely on these.
#[test]
fn rules_and_errors_cross_threads_and_unwinding() {
    fn is_shared<T: Send + Sync + Unpin>(_: &T) {}
    let rules = Rules::built_in("omok").unwrap();
    is_shared(&(&rules, rules.game()));
    assert!(std::panic::catch_unwind(move || rules.game().is_ok()).unwrap());
}
