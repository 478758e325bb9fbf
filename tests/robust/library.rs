//! The public interface.

use std::error::Error as _;

use gridrule::{EngineKind, Outcome, Rules};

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
