//! Several settings and strengths in one command.

use serde_json::{Value, json};

use crate::common::Folder;
use crate::{assert_has, json, json_in, objects, run, run_in};

fn rows(line: &str) -> Vec<Value> {
    objects(run(&format!("{line} --json"), ""))
}

#[test]
fn each_row_is_what_its_setting_gives_alone() {
    let swept =
        rows("simulate omok --games 50 --set size=6..7,9 --set length=4 --set overline=true,false");
    let settings = [6, 7, 9].into_iter().flat_map(|size| [(size, true), (size, false)]);
    assert_eq!(swept.len(), 6);
    for (row, (size, overline)) in swept.into_iter().zip(settings) {
        let mut alone = json(&format!(
            "simulate omok --games 50 --set size={size} --set length=4 --set overline={overline}"
        ));
        alone["options"] = json!({"size": size, "overline": overline});
        assert_eq!(row, alone);
    }
}

/// Two in a row is won by the first player's second stone, and three is a draw.
#[test]
fn solve_gives_a_table_csv_and_a_plot() {
    let line = "solve tic-tac-toe --set length=2..3";
    assert_has(
        &run(line, "").clean(),
        &["length  result", "2       first wins in 3 moves", "3       draw"],
    );
    let folder = Folder::with(&[("notes.svg", "my notes")]);
    let with =
        |more: &str| folder.gridrule(&format!("{line} {more}").split(' ').collect::<Vec<_>>(), "");
    let csv = with("--csv --svg plot.svg").clean();
    let starts: Vec<&str> =
        csv.lines().map(|line| line.split(",first,a").next().unwrap()).collect();
    assert_eq!(
        starts,
        ["length,result,score,distance,turn,best,complete,line", "2,first,,3", "3,draw,,"]
    );
    let plot = std::fs::read_to_string(folder.path().join("plot.svg")).unwrap();
    assert_eq!(plot.matches("<circle").count(), 2);
    assert_has(&with("--svg notes.svg").error(), &["already exists"]);
}

#[test]
fn a_text_keeps_its_commas_unless_the_rules_refuse_them() {
    let rules = r#"
        extends "tic-tac-toe"
        option word = "x"
        option ending = "draw" in ["draw", "win"]
        when moved and word == "a,b..c": mover wins
        when moved and ending == "win": mover wins
    "#;
    let files = [("words.rules", rules)];
    assert_eq!(json_in(&files, "solve words --set word=a,b..c")["distance"], 1);
    let swept =
        objects(run_in(&files, "solve words --set word=1,2 --set ending=draw,win --json", ""));
    let found: Vec<_> = swept.iter().map(|row| json!([row["options"], row["result"]])).collect();
    assert_eq!(found, [json!([{"ending": "draw"}, "draw"]), json!([{"ending": "win"}, "first"])]);
    assert_eq!(json("solve tic-tac-toe --set length=1..2 --set length=3").get("options"), None);
}

#[test]
fn a_bad_value_is_refused_before_any_work_and_an_unmet_requirement_is_left_out() {
    let error = |settings: &str| run(&format!("simulate omok --games 1 {settings}"), "").error();
    assert_has(&error("--set overline=true,flase"), &["`overline` cannot be `flase`"]);
    assert_has(&error("--set size=9..7"), &["is empty", "`7..9`"]);
    assert_has(&error("--set size=1..9223372036854775807"), &["more than 1000 settings"]);
    assert_has(&error("--set size=7,9 --after i9"), &["that is with size=7"]);
    assert_has(&error("--playouts 10,100"), &["add `--agent mcts`"]);
    let ran = run("simulate othello --games 1 --set size=4..6 --csv", "");
    assert_eq!((ran.status, ran.stdout.lines().count()), (Some(0), 3));
    assert_has(&ran.stderr, &["size=5 is left out"]);
}

/// Weak players share the games of Othello on four by four, but strong ones find that White wins.
#[test]
fn several_strengths_say_whether_the_result_has_settled() {
    let flags = "othello --set size=4 --agent mcts --games 24";
    let found = rows(&format!("simulate {flags} --playouts 3000,1,9000"));
    let found: Vec<_> = found.iter().map(|row| json!([row["playouts"], row["settled"]])).collect();
    assert_eq!(found, [json!([1, null]), json!([3000, false]), json!([9000, true])]);
    assert_has(&run(&format!("simulate {flags} --playouts 1"), "").clean(), &["`--playouts 1,10`"]);
    let line = "compare small --set misere=true --agent mcts --games 24 --playouts 1,3000";
    let compared =
        run_in(&[("small.rules", "extends \"othello\" with size = 4")], line, "").clean();
    assert_has(&compared, &["mcts (1 playout)", "mcts (3000 playouts)", "has not settled"]);
}

#[cfg(unix)]
#[test]
fn ctrl_c_prints_what_is_finished() {
    use std::io::{BufRead, BufReader, Read};
    use std::os::unix::process::ExitStatusExt;
    use std::process::{Command, Stdio};

    let folder = Folder::with(&[]);
    let mut command = crate::common::binary();
    command
        .args(["solve", "hex", "--set", "size=2,11,3", "--csv", "--svg", "plot.svg"])
        .current_dir(folder.path());
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let (mut out, mut text) = (BufReader::new(child.stdout.take().unwrap()), String::new());
    (0..2).for_each(|_| drop(out.read_line(&mut text)));
    // A job in the background of a script ignores Ctrl-C itself, and this signal is treated alike.
    assert!(
        Command::new("sh")
            .args(["-c", &format!("kill -TERM {}", child.id())])
            .status()
            .unwrap()
            .success()
    );
    out.read_to_string(&mut text).unwrap();
    assert_eq!((child.wait().unwrap().signal(), text.lines().count()), (Some(15), 2), "{text}");
    let plot = std::fs::read_to_string(folder.path().join("plot.svg")).unwrap();
    assert_eq!(plot.matches("<circle").count(), 1);
}

#[cfg(unix)]
#[test]
fn a_search_that_is_stopped_does_not_blame_the_time() {
    use std::process::{Command, Stdio};

    // A signal that comes before the search has started ends the command with nothing said.
    let stopped_after = |milliseconds| {
        let mut command = crate::common::binary();
        command.args(["solve", "hex"]).stdout(Stdio::piped()).stderr(Stdio::null());
        let child = command.spawn().unwrap();
        std::thread::sleep(std::time::Duration::from_millis(milliseconds));
        Command::new("sh").args(["-c", &format!("kill -TERM {}", child.id())]).status().unwrap();
        String::from_utf8(child.wait_with_output().unwrap().stdout).unwrap()
    };
    let said = [200, 2000, 20_000].into_iter().map(stopped_after).find(|own| !own.is_empty());
    assert_has(&said.unwrap(), &["unknown: the search was stopped.\nTry more `--memory`"]);
    let timed = run("solve hex --time 0", "").clean();
    assert_has(&timed, &["unknown: the time ran out.\nTry a longer `--time`, more `--memory`"]);
}
