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

/// Caro only takes wins away, so none of its games is shorter than its twin in Gomoku.
#[test]
fn a_small_difference_in_length_is_found_game_by_game() {
    let compared = run("compare gomoku caro --games 1000", "").clean();
    assert_has(&compared, &["more than noise in mean length."]);
}

/// A game is one move on one of 100 cells. The variant changes what happens on the first alone, so
/// the rates move by a point, and their intervals overlap.
#[test]
fn a_small_difference_in_any_rate_is_found_game_by_game() {
    let rules = r#"
        option corner = "ann" in {"ann", "ben", "draw", "endless"}
        board 10 by 10
        pieces empty = 0, ann = 1, ben = 2
        players ann, ben
        move put(spot in if @a1 in empty then cells else {@a1}) { spot -> ann }
        when moved and @a1 in ann and corner == "ben": ben wins
        when moved and @a1 in ann and corner == "draw": draw
        when moved and any(ann & (row <= 4)) and (@a1 in empty or corner == "ann"): ann wins
        when moved and any(ann & (row in 5..7)): ben wins
        when moved and any(ann & (row >= 8)): draw
    "#;
    for (corner, figures) in [("ben", "ben wins"), ("draw", "draws"), ("endless", "unfinished")] {
        let line = format!("compare one --set corner={corner} --games 3000 --max-plies 3");
        let compared = run_in(&[("one.rules", rules)], &line, "").stdout;
        assert_has(&compared, &[&format!("more than noise in ann wins and {figures}.")]);
    }
}

#[test]
fn many_games_are_paired_in_blocks_and_none_is_lost() {
    let compared = json("compare tic-tac-toe --set size=2 --games 270000 --threads 2");
    assert_eq!(compared["rules"], json("simulate tic-tac-toe --games 270000 --threads 1"));
}

#[test]
fn moves_that_choose_the_same_are_told_apart() {
    for choice in ["", "c in cells"] {
        let rules = format!(
            "option goal = 9\nboard 1 by 1\npieces empty = 0\nplayers ann, bob\nvar n = 0
            move add({choice}) {{ n += 1 }}\nmove wait({choice}) {{ }}\nwhen moved and n >= goal: mover wins"
        );
        let compared = crate::json_in(&[("r.rules", &rules)], "compare r --set goal=3 --games 10");
        assert!(compared["disagreement"].is_object(), "{compared}");
    }
}
