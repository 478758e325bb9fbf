//! The judge problems take their statements' examples, and `gen` keeps their promises.
//! Each promise is checked here in plain Rust, apart from the rule file that states it.

use std::collections::BTreeSet;

use crate::common::{BINARY, ENGINES, Folder, gridrule};
use crate::{SHORT_CLIMB, numbers};

const LIFE: &str = "aoc-2015d18-life";
const WORD_SEARCH: &str = "aoc-2024d04-word-search";
const OTHELLO_LOG: &str = "boj-15671-othello-log";

/// An input for each seed below `seeds`, and then one of the largest.
fn generated(rules: &str, seeds: u32) -> Vec<String> {
    let input = |flags: &[&str]| gridrule(&[&["gen", rules], flags].concat(), "").clean();
    let usual = (0..seeds).map(|seed| input(&["--seed", &seed.to_string()]));
    usual.chain([input(&["--seed", "1", "--max", SHORT_CLIMB])]).collect()
}

#[track_caller]
fn assert_strict_answer(args: &[&str], input: &str, answer: &str) {
    for engine in ENGINES {
        let ran = gridrule(&[&["run", "--strict", "--engine", engine], args].concat(), input);
        assert_eq!(ran.clean(), answer);
    }
}

#[track_caller]
fn assert_answered_with_a_warning(rules: &str, input: &str, answer: &str) {
    let ran = gridrule(&["run", rules], input);
    assert_eq!((ran.status, ran.stdout.as_str()), (Some(0), answer));
    assert!(ran.stderr.starts_with("warning[broken-promise]"), "{}", ran.stderr);
}

fn is_on_border(place: usize, height: usize, width: usize) -> bool {
    [0, height - 1].contains(&(place / width)) || [0, width - 1].contains(&(place % width))
}

#[test]
fn life_takes_a_small_example() {
    let blinker = ".....\n.###.\n.....\n.....\n";
    assert_strict_answer(&[LIFE, "--set", "steps=1"], blinker, "3\n");
    assert_strict_answer(&[LIFE, "--set", "steps=4"], "##.\n#..\n...\n", "4\n");
    assert_answered_with_a_warning(LIFE, blinker, "3\n");
}

#[test]
fn generated_life_is_100_by_100() {
    for input in generated(LIFE, 4) {
        assert_eq!(input.lines().map(str::len).collect::<Vec<_>>(), [100; 100]);
    }
}

#[test]
fn word_search_takes_an_example_with_dots() {
    assert_strict_answer(&[WORD_SEARCH], "XMAS\n.M..\n..A.\n...S\n", "2\n");
    assert_answered_with_a_warning(WORD_SEARCH, "XMAS\nXM.S\n", "1\n");
}

#[test]
fn generated_word_searches_are_all_letters() {
    for input in generated(WORD_SEARCH, 20) {
        assert!(input.chars().all(|letter| "XMAS\n".contains(letter)), "{input}");
    }
}

/// A 6 by 6 board inside a rim of empty cells, which ends every line.
type Stones = [[char; 8]; 8];

fn flips(board: &Stones, row: i64, col: i64, colour: char) -> Vec<(usize, usize)> {
    let mut flipped = Vec::new();
    for (down, right) in (-1..=1).flat_map(|down| (-1..=1).map(move |right| (down, right))) {
        let ray =
            (1..).map(|steps| ((row + steps * down) as usize, (col + steps * right) as usize));
        let mut passed = Vec::new();
        for (row, col) in ray {
            match board[row][col] {
                '.' => break,
                stone if stone != colour => passed.push((row, col)),
                _ => {
                    flipped.append(&mut passed);
                    break;
                }
            }
        }
    }
    flipped
}

/// The answer to a log, and whether a move of it was made out of the strict order of turns.
fn replay(log: &str) -> (String, bool) {
    let mut board = [['.'; 8]; 8];
    (board[3][3], board[3][4], board[4][3], board[4][4]) = ('W', 'B', 'B', 'W');
    let (mut colours, mut has_pass) = (['B', 'W'], false);
    for cell in numbers(log)[1..].chunks(2) {
        if flips(&board, cell[0], cell[1], colours[0]).is_empty() {
            colours.reverse();
            has_pass = true;
        }
        let flipped = flips(&board, cell[0], cell[1], colours[0]);
        assert!(!flipped.is_empty(), "{log}");
        for (row, col) in flipped.into_iter().chain([(cell[0] as usize, cell[1] as usize)]) {
            board[row][col] = colours[0];
        }
        colours.reverse();
    }
    let drawn: String =
        board[1..7].iter().flat_map(|row| row[1..7].iter().chain(&['\n'])).collect();
    let [black, white] = ['B', 'W'].map(|colour| drawn.matches(colour).count());
    assert_ne!(black, white, "{log}");
    (drawn + if black > white { "Black\n" } else { "White\n" }, has_pass)
}

#[test]
fn nobody_passes_in_a_generated_othello_log() {
    let logs = generated(OTHELLO_LOG, 60);
    for log in &logs {
        assert!(!replay(log).1, "{log}");
    }
    assert_eq!(numbers(logs.last().unwrap())[0], 32);
}

#[test]
fn an_othello_log_with_a_pass_is_answered_with_a_warning() {
    let log = "22  5 4  5 5  4 5  5 3  6 3  4 6  3 2  6 4  6 5  4 2  5 6  6 6  4 1  6 2  5 2  3 1 \
               2 1  3 6  5 1  3 5  2 3  2 5";
    let (answer, has_pass) = replay(log);
    assert!(has_pass);
    assert_answered_with_a_warning(OTHELLO_LOG, log, &answer);
}

#[test]
fn stress_passes_an_othello_program_that_knows_no_passes() {
    let program = r#"
        board 6 by 6
        pieces empty = ".", black = "B", white = "W"
        input { turns; repeat turns { spots in cells } }
        run {
            @c3 | @d4 -> white, @d3 | @c4 -> black
            for turn, spot in enumerate(spots) {
                for own, other in [[(black, white), (white, black)][turn % 2]] {
                    spot | union(/[spot] other+ [own]/ along compass) -> own
                }
            }
            print board packed
            print if count(black) > count(white) then "Black" else "White"
        }"#;
    let stress = ["stress", OTHELLO_LOG, "--seed", "1", "--runs", "60", "--timeout", "120"];
    let ran = Folder::with(&[("program.rules", program)])
        .gridrule(&[&stress[..], &["--", BINARY, "run", "program.rules"]].concat(), "");
    assert!(ran.stdout.starts_with("Passed 60 inputs"), "{ran:?}");
}

#[test]
fn a_generated_vacuum_starts_on_the_floor_of_a_walled_room() {
    for input in generated("examples/boj-14503-vacuum.rules", 12) {
        let values: Vec<usize> = numbers(&input).into_iter().map(|value| value as usize).collect();
        let [height, width, row, col, _, ref room @ ..] = values[..] else { panic!("{input}") };
        assert!(row < height && col < width && room[row * width + col] == 0, "{input}");
        for (place, &cell) in room.iter().enumerate() {
            assert!(cell == 1 || cell == 0 && !is_on_border(place, height, width), "{input}");
        }
    }
}

#[test]
fn a_generated_corridor_has_teachers_students_and_room_for_the_obstacles() {
    for input in generated("examples/boj-18428-hiding.rules", 12) {
        let count = |letter| input.matches(letter).count();
        assert!((1..=5).contains(&count('T')) && (1..=30).contains(&count('S')), "{input}");
        assert!(count('X') >= 3 && count('O') == 0, "{input}");
    }
}

#[test]
fn a_generated_iceberg_is_in_one_piece_with_sea_all_round() {
    for input in generated("examples/boj-2573-iceberg.rules", 8) {
        let values = numbers(&input);
        let (height, width, sea) = (values[0] as usize, values[1] as usize, &values[2..]);
        let mut ice: BTreeSet<usize> = (0..sea.len()).filter(|&place| sea[place] > 0).collect();
        assert!((1..=10_000).contains(&ice.len()), "{input}");
        assert!(!ice.iter().any(|&place| is_on_border(place, height, width)), "{input}");
        let mut reached = Vec::from_iter(ice.pop_first());
        while let Some(place) = reached.pop() {
            let beside = [place - width, place - 1, place + 1, place + width];
            reached.extend(beside.into_iter().filter(|next| ice.remove(next)));
        }
        assert!(ice.is_empty(), "{input}");
    }
}
