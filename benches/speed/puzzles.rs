//! The library of puzzles, each on a hard input as large as its judge allows.
//!
//! That input comes from this file, or from a script in `benches/puzzles/` or beside the drafts. If
//! none of them knows the puzzle, `gridrule gen --max` is hard enough.

use std::path::{Path, PathBuf};

use rand::RngExt;
use rand::seq::{IndexedRandom, SliceRandom};

use crate::inputs::{COMPASS, Random, grid, othello_moves, seeded};
use crate::measure::{Bench, GRIDRULE, Goal, Job, PROJECT, report, shared};

const MOST_MEGABYTES: f64 = 256.0;

pub fn names() -> Vec<String> {
    let files = std::fs::read_dir(format!("{PROJECT}/rules/puzzles")).unwrap();
    let mut names: Vec<String> = files
        .map(|file| file.unwrap().path().file_stem().unwrap().to_string_lossy().into())
        .collect();
    names.sort();
    names
}

pub fn all(bench: &Bench) {
    for name in names() {
        let input = hard(bench, &name);
        let job = bench.native().gridrule(&format!("run {name} --strict")).reading(&input);
        let memory = bench.memory(&job);
        let [timing] = bench.race(3, [job]);
        if let Some(megabytes) = memory.filter(|&megabytes| megabytes > MOST_MEGABYTES) {
            report(&format!("{name}: MB"), "", megabytes, Goal::AtMost(MOST_MEGABYTES));
        }
        let is_queens = name.ends_with("queens");
        assert!(!is_queens || timing.output == "365596\n");
        report(
            &format!("{name}: ms"),
            memory.map_or(String::new(), |memory| format!("{memory:.0} MB")),
            timing.cpu,
            Goal::AtMost(if is_queens { 5000.0 } else { 1000.0 }),
        );
    }
}

pub fn hard(bench: &Bench, name: &str) -> PathBuf {
    if let Some(text) = input(name, true, &mut seeded()) {
        return bench.file("puzzle", &text);
    }
    let exists = |path: &str| Path::new(PROJECT).join(path).exists();
    let script = format!("benches/puzzles/{name}.py");
    let job = match shared("speed").filter(|drafts| exists(&format!("{drafts}/{name}"))) {
        _ if exists(&script) => Job::new("python3", &script),
        Some(drafts) => Job::new("python3", &format!("{drafts}/inputs.py {name}")),
        None => Job::new(GRIDRULE, &format!("gen {name} --max --seed 1")),
    };
    bench.printed("puzzle", &job)
}

/// About as large as a statement's sample. Unless this file makes one, it is that of the first test.
pub fn small(name: &str, rules: &str) -> String {
    input(name, false, &mut seeded()).unwrap_or_else(|| {
        let (_, passage) = rules.split_once("    input \"").expect("a test has an input");
        let text = match passage.strip_prefix("\"\"\n") {
            Some(long) => long.split("\"\"\"").next(),
            None => passage.split("\"\n").next(),
        };
        let text = text.unwrap_or_default().replace("\\n", "\n").replace("\\\"", "\"");
        text.lines().map(|line| format!("{}\n", line.trim_start())).collect()
    })
}

fn letters(random: &mut Random, height: usize, width: usize, choices: &str) -> String {
    grid(height, width, "", |_, _| char::from(*choices.as_bytes().choose(random).unwrap()))
}

fn numbers(random: &mut Random, side: usize, range: std::ops::RangeInclusive<u32>) -> String {
    grid(side, side, " ", |_, _| random.random_range(range.clone()))
}

/// An empty square with these pieces scattered on it.
fn scattered(random: &mut Random, side: usize, pieces: &[u8]) -> String {
    let mut cells = pieces.to_vec();
    cells.resize(side * side, 0);
    cells.shuffle(random);
    format!("{side} {side}\n{}", grid(side, side, " ", |row, col| cells[row * side + col]))
}

/// One corridor that winds in from a ripe corner.
fn spiral(side: usize) -> String {
    let mut cells = vec![vec![-1; side]; side];
    let (mut row, mut col, mut step) = (0, 0, (0, 1));
    cells[0][0] = 1;
    for length in
        [side - 1].into_iter().chain((1..side).rev().step_by(2).flat_map(|length| [length; 2]))
    {
        for _ in 0..length {
            (row, col) = (row + step.0, col + step.1);
            cells[row as usize][col as usize] = 0;
        }
        step = (step.1, -step.0);
    }
    format!("{side} {side}\n{}", grid(side, side, " ", |row, col| cells[row][col]))
}

fn input(name: &str, is_full: bool, random: &mut Random) -> Option<String> {
    let size = |full: usize, small: usize| if is_full { full } else { small };
    let many = |case: &mut dyn FnMut() -> String| {
        format!("{}\n{}", size(50, 3), (0..size(50, 3)).map(|_| case()).collect::<String>())
    };
    Some(match name.splitn(3, '-').last().unwrap() {
        "life" => letters(random, 100, 100, ".#"),
        "scenic-score" => letters(random, size(99, 5), size(99, 5), "0123456789"),
        "word-search" => letters(random, size(140, 10), size(140, 10), "XMAS"),
        "repaint-chessboard" => {
            format!("{0} {0}\n{1}", size(50, 10), letters(random, size(50, 10), size(50, 10), "BW"))
        }
        "puyo-chains" => letters(random, 12, 6, "RGB"),
        "tetromino" => {
            format!("{0} {0}\n{1}", size(500, 5), numbers(random, size(500, 5), 1..=1000))
        }
        "virus-lab" => scattered(random, size(8, 4), &[2, 2]),
        "cameras" => scattered(random, size(8, 4), &vec![4; size(8, 2)]),
        "house-blocks" => format!("25\n{}", letters(random, 25, 25, "01")),
        "minesweeper" => {
            format!("10\n{}{}", letters(random, 10, 10, "...*"), letters(random, 10, 10, ".x"))
        }
        "tomatoes" => spiral(size(1000, 6)),
        "tic-tac-toe" => letters(random, size(6000, 8), 9, "XO.") + "end\n",
        "n-queens" => format!("{}\n", size(14, 6)),
        "five-in-a-row" => many(&mut || format!("20\n{}", letters(random, 20, 20, "o.."))),
        "word-slots" => many(&mut || format!("15 3\n{}", numbers(random, 15, 0..=1))),
        "fly-swatter" => many(&mut || format!("15 7\n{}", numbers(random, 15, 0..=30))),
        "slide-2048" => many(&mut || {
            format!("20 up\n{}", grid(20, 20, " ", |_, _| *[0, 2, 4, 1024].choose(random).unwrap()))
        }),
        "connect-four" => {
            let mut columns: Vec<usize> = (0..42).map(|stone| 1 + stone % 7).collect();
            columns.shuffle(random);
            grid(21, 2, " ", |turn, player| columns[2 * turn + player])
        }
        "othello-log" => {
            let moves = std::iter::repeat_with(|| othello_moves(random, 6, &COMPASS))
                .find(|moves| {
                    moves.len() == 32 && moves.windows(2).all(|pair| pair[0][2] != pair[1][2])
                })
                .unwrap();
            format!("31\n{}", grid(31, 2, " ", |turn, word| moves[turn][1 - word]))
        }
        "safe-squares" => {
            let (side, each) = (size(1000, 9), size(100, 3));
            let mut cols: Vec<usize> = (1..=side).collect();
            cols.shuffle(random);
            let cells = |kind: usize| {
                (0..each)
                    .map(|i| {
                        format!(" {} {}", random.random_range(1..=side), cols[kind * each + i])
                    })
                    .collect::<String>()
            };
            format!(
                "{side} {side}\n{}",
                (0..3).map(cells).map(|cells| format!("{each}{cells}\n")).collect::<String>()
            )
        }
        _ => return None,
    })
}
