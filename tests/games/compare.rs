use serde_json::json;

use crate::{assert_has, json, json_in, replayed, run, run_in, words};

/// Six in a row takes Black 11 moves, and no game can tell the rules apart sooner.
#[test]
fn the_disagreement_is_short_and_real() {
    let compared = json("compare omok --set overline=true --games 20");
    let moves = words(&compared["disagreement"]["moves"]);
    assert!([11, 12].contains(&moves.len()), "{moves:?}");
    assert_eq!(replayed("omok", &moves.join(" "))["result"], "ongoing");
    assert_ne!(replayed("omok --set overline=true", &moves.join(" "))["result"], "ongoing");
}

#[test]
fn each_kind_of_disagreement_is_put_in_words() {
    let views = |line: &str| {
        let found = json(&format!("compare {line} --games 5"))["disagreement"].clone();
        format!("{} / {}", found["rules"].as_str().unwrap(), found["variant"].as_str().unwrap())
    };
    assert_has(&views("gomoku korean-omok"), &["may play", "may not play"]);
    assert_eq!(views("omok connect6"), "black to move / white to move");
    assert_eq!(views("breakthrough --set ranks=1"), "a2 is first / a2 is empty");
    assert_eq!(views("tic-tac-toe --set misere=true"), "first wins / second wins");
    assert_has(&views("hex --set size=12"), &["first may not play l1"]);
}

#[test]
fn noise_is_told_from_a_real_difference() {
    let misere = json("compare tic-tac-toe --set misere=true --games 500");
    assert_eq!(misere["significant"], true);
    assert_eq!(misere["rules"], json("simulate tic-tac-toe --games 500"));
    assert_eq!(misere["rules"]["wins"]["first"], misere["variant"]["wins"]["second"]);
    let same = json("compare tic-tac-toe omok --set size=3 --set length=3 --games 500");
    assert_eq!((&same["significant"], &same["disagreement"]), (&json!(false), &json!(null)));
}

#[test]
fn a_variant_is_needed_and_its_settings_must_exist() {
    assert_eq!(run("compare omok", "").status, Some(2));
    assert_has(&run("compare omok hex --set colour=red", "").error(), &["colour"]);
}

#[test]
fn the_cases_whose_answers_differ_are_listed() {
    let rules = r#"
        option least = 2
        input { cases; grid 1 by 3 }
        run { print "case {case}"; print count(board >= least) }
    "#;
    let files = [("big.rules", rules), ("in", "3\n1 1 5\n2 2 3\n0 9 9\n"), ("bad", "1\n1 2\n")];
    assert_eq!(
        json_in(&files, "compare big --set least=3 --input in"),
        json!({"cases": 3, "differences": [{"case": 2, "rules": "case 2\n3", "variant": "case 2\n1"}]})
    );
    let listed = run_in(&files, "compare big --set least=3 --input -", files[1].1).clean();
    assert_has(&listed, &["case 2\n", "differ in 1 of 3 cases"]);
    assert_has(&run_in(&files, "compare big --set least=3 --input bad", "").error(), &["bad:2"]);
    assert_has(
        &run_in(&files, "compare hex --set size=3 --input in", "").error(),
        &["no `run` block"],
    );
}
