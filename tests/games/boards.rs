//! Hexagons, holes and the names of cells.

use crate::common::{ENGINES, Folder};
use crate::{assert_has, json, json_in, replayed, run, run_in, words};

/// A ring of ten cells round two holes.
const RING: &str = "
    board 3 by 4 without @b2 | @c2
    pieces empty = 0, stone = 1
    setup { row == 1 -> stone }
";

fn evaluated(rules: &str, expression: &str) -> String {
    let folder = Folder::with(&[("r.rules", rules)]);
    let [kernel, reference] = ENGINES
        .map(|engine| folder.gridrule(&["eval", "r", expression, "--engine", engine], "").clean());
    assert_eq!(kernel, reference);
    kernel
}

#[test]
fn a_hole_is_as_far_away_as_the_edge() {
    let rows = [
        ("count(cells) * 100 + count(empty) * 10 + count(~stone)", 1066),
        ("count(border) * 10 + count(row == 2)", 102),
        ("count(compass at @a1) * 10 + count(S at stone)", 22),
        ("count(ray(@b1, S)) * 10 + count(ray(@a1, S))", 2),
        ("count(/stone [edge]/ along S) * 10 + count(/[not stone] empty/ along E)", 26),
        ("count(placements(rect(1, 2))) * 10 + count(placements(shape(\".#\", \"##\")))", 61),
        ("distance(@b1, cells, orthogonal)[@b3]", 4),
        ("board[@b2] otherwise -1", -1),
        ("shift(row, S)[@b3] otherwise -1", -1),
        ("sum(row) * 100 + neighbours(row, orthogonal)[@b3]", 2006),
    ];
    let all = rows.map(|(expression, _)| format!("({expression})")).join(", ");
    let expected = rows.map(|(_, value)| value.to_string()).join(", ");
    assert_eq!(evaluated(RING, &format!("[{all}]")), format!("[{expected}]\n"));
}

#[test]
fn what_holes_rule_out_is_refused() {
    let error = |more: &str| run_in(&[("r.rules", &format!("{RING}{more}"))], "run r", "").error();
    assert_has(&error("run { @b2 -> stone }"), &["is a hole"]);
    assert_has(&error("run { print accumulate(row) }"), &["no holes"]);
    assert_has(&error("input { grid }"), &["cannot be read onto a board with holes"]);
    let check = |rules| run_in(&[("r.rules", rules)], "check r", "").error();
    assert_has(&check("board 2 by 2 without cells"), &["no cells left"]);
    assert_has(&check("input { n }\nboard n by n without @a1"), &["needs a fixed board"]);
    assert_has(&check("board 2 by 2 by 2 hex"), &["needs a flat board"]);
    assert_has(&check("board 2 by 2 without board == 1"), &["must be known before"]);
}

#[test]
fn a_hexagon_has_six_sides_and_is_drawn_so() {
    let rules = "board 3 by 3 hex without @a1 | @c3\npieces empty = 0, stone = 1";
    assert_eq!(
        evaluated(rules, "[count(border), count(adjacent at @b2), int(connected(@b1 | @a2))]"),
        "[6, 6, 1]\n"
    );
    assert_eq!(evaluated(rules, "row"), "     b   c\n1  a   1   1\n  2  2   2   2\n    3  3   3\n");
    let folder = Folder::with(&[]);
    folder.gridrule(&["replay", "havannah", "--set", "size=3", "--svg", "p.svg"], "c3 a1").clean();
    let picture = std::fs::read_to_string(folder.path().join("p.svg")).unwrap();
    // Each of the 19 is filled and outlined, and the last move's is tinted.
    assert_eq!(picture.matches("l15 8v18l-15 8-15-8v-18z").count(), 2 * 19 + 1);
}

#[test]
fn a_drawn_board_is_read_back() {
    let games = [
        ("havannah --set size=4", "d4_a1_g7"),
        ("hex --set size=4", "b2"),
        ("quoridor", "e2_e3h_d4v"),
        ("english-draughts", "11-15_22-18"),
        ("chess", "e4_d5_exd5_Qxd5_Nc3"),
        ("sokoban", "ruul"),
    ];
    for (rules, moves) in games {
        let drawn = run(&format!("play {rules} --after {moves} --computer none"), "").clean();
        let loaded = json_in(&[("p", &drawn)], &format!("perft {rules} 1 --position p"));
        assert_eq!(loaded, json(&format!("perft {rules} 1 --after {moves}")), "{drawn}");
    }
}

#[test]
fn a_grid_may_leave_out_its_holes_but_not_fill_them() {
    let line = "perft havannah 1 --set size=2 --position p";
    assert_eq!(json_in(&[("p", " X .\n. O .\n . .")], line)["leaves"], 5);
    assert_eq!(json_in(&[("p", "#X.\n.O.\n..#")], line)["leaves"], 5);
    assert_has(&run_in(&[("p", "OX.\n.O.\n..#")], line, "").error(), &["a3, which is a hole"]);
}

#[test]
fn an_offer_hides_nothing() {
    let digits = "board 1 by 2\npieces digit = 0..9\nplayers you\nmove add(c in cells) { c -> 7 }";
    assert_has(&run_in(&[("r.rules", digits)], "play r", "").clean(), &["1 (0)(0)"]);
    assert_has(&run("play chess --after e4_d5_a3_a6", "").clean(), &["(p)"]);
}

#[test]
fn a_variant_renames_only_its_own_cells() {
    let rules = "extends \"chess\"\noverride coordinates top\ndef corner = @a1";
    let shown = evaluated(
        rules,
        "[corner.row, first(white.king).row, int(first(white.king).name == \"e8\")]",
    );
    assert_eq!(shown, "[1, 8, 1]\n");
    assert_eq!(json("perft chess 1 --coordinates top")["divide"]["e7-e5"], 1);
    assert_has(&run_in(&[("r.rules", "coordinates left")], "check r", "").error(), &["`bottom`"]);
}

#[test]
fn go_keeps_its_names_its_komi_and_its_ko() {
    let games = "(;SZ[3]KM[9];B[bb];W[];B[])(;SZ[3]KM[9.5];B[bb];W[];B[])(;SZ[3];B[bb];W[];B[])";
    let reports = crate::objects(run("replay go --json", games));
    assert_eq!(
        reports.iter().map(|own| &own["result"]).collect::<Vec<_>>(),
        ["draw", "white", "black"]
    );
    let legal = |settings: &str, moves: &str| {
        replayed(&format!("go --set size=2 {settings}"), moves)["legal"].clone()
    };
    // Black's stone on a1 alone has stood before, and the capture of three is no simple ko.
    let moves = "a1 b2 a2 b1 a1 a2";
    assert_eq!(words(&legal("", moves)), ["pass"]);
    assert_eq!(words(&legal("--set superko=false", moves)), ["a1", "pass"]);
    let score =
        |komi| run(&format!("replay go --set size=2 --set komi={komi}"), "a1 pass pass").clean();
    assert_has(
        &[score("3.5"), score("4.5"), score("-0.5")].concat(),
        &["black wins 4 to 3", "white wins 5 to 4", "4 to -1"],
    );
    assert!(words(&replayed("go", "j19")["legal"]).contains(&"t1"));
    assert_has(&run("perft go 1 --set komi=6.25", "").error(), &["komi"]);
}
