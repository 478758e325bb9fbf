//! Games for one, and levels of any size.

use crate::{assert_has, json, json_in, objects, run_in, words};

/// With the blanks, titles and line ends of a collection.
const LEVEL: &str =
    "; a title\r\n\r\n #####\r\n##   #\r\n#. $@#\r\n##   #\r\n #####\r\nAuthor: nobody\r\n";

#[test]
fn a_level_is_solved_in_the_fewest_moves() {
    let solved = json_in(&[("p", LEVEL)], "solve sokoban --position p");
    assert_eq!((words(&solved["line"]), &solved["distance"]), (vec!["L", "L"], &2.into()));
    let far = LEVEL.replace("#. $@#", "#.@$ #");
    let solved = json_in(&[("p", &far)], "solve sokoban --position p");
    assert_eq!((words(&solved["best"]), &solved["distance"]), (vec!["u", "d"], &6.into()));
    let replay = |moves| {
        objects(run_in(&[("p", &far)], "replay sokoban --position p --json", moves)).remove(0)
    };
    assert_eq!(replay("urrdLL")["result"], "keeper");
    assert_eq!(replay("urD")["result"], "ongoing");
}

#[test]
fn a_level_with_no_solution_is_lost() {
    let files = [("p", "#####\n#@$ #\n#  .#\n#####")];
    assert_eq!(json_in(&files, "solve sokoban --position p")["result"], "lost");
    assert_has(&run_in(&files, "solve sokoban --position p", "").clean(), &["keeper cannot win"]);
    assert_has(
        &run_in(&files, "replay sokoban --position p", "R").clean(),
        &["keeper loses after 1 move"],
    );
    let totals = json_in(&files, "simulate sokoban --position p --games 50");
    assert_eq!([&totals["losses"], &totals["draws"]], [50, 0]);
    assert!(json("simulate tic-tac-toe --games 1").get("losses").is_none());
}

#[test]
fn a_faulty_level_is_refused() {
    let error = |level| run_in(&[("p", level)], "solve sokoban --position p", "").error();
    assert_has(&error("#####\n#@$.#\n#####\n\n####\n#@*#\n####"), &["more than one board"]);
    assert_has(&error("#####\n#@%.#\n#####"), &["no piece is drawn as `%`"]);
    assert_has(&error("#####\n#\t@$.#\n#####"), &["a tab"]);
    assert_has(&error("#####\n# $.#\n#####"), &["do not allow this position"]);
    assert_has(&error("; nothing"), &["not the size of a board"]);
}
