//! Seeded inputs for the three main problems.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

pub type Random = Xoshiro256PlusPlus;

/// Different cases in a tiled input: far more than a branch predictor can learn.
pub const DISTINCT: usize = 4000;

pub const ORTHOGONAL: [(i32, i32); 4] = [(0, 1), (1, 0), (0, -1), (-1, 0)];
pub const COMPASS: [(i32, i32); 8] =
    [(0, 1), (1, 0), (0, -1), (-1, 0), (1, 1), (1, -1), (-1, 1), (-1, -1)];

pub fn seeded() -> Random {
    Random::seed_from_u64(1)
}

pub fn cases(count: usize, mut case: impl FnMut(&mut Random) -> String) -> Vec<String> {
    let mut random = seeded();
    (0..count).map(|_| case(&mut random)).collect()
}

pub fn grid<T: ToString>(
    height: usize,
    width: usize,
    gap: &str,
    mut cell: impl FnMut(usize, usize) -> T,
) -> String {
    let line =
        |row| (0..width).map(|col| cell(row, col).to_string()).collect::<Vec<_>>().join(gap) + "\n";
    (0..height).map(line).collect()
}

/// A random game to its end: the column, row and colour of each move.
pub fn othello_moves(random: &mut Random, size: i32, directions: &[(i32, i32)]) -> Vec<[i32; 3]> {
    let place = |(row, col): (i32, i32)| (row * (size + 2) + col) as usize;
    let mut board = vec![0; place((size + 2, 0))];
    for (down, right) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
        board[place((size / 2 + down, size / 2 + right))] = if down == right { 2 } else { 1 };
    }
    let flips = |board: &[i32], (row, col): (i32, i32), colour: i32| -> Vec<usize> {
        let along = |&(down, right): &(i32, i32)| {
            let cell = move |steps| place((row + steps * down, col + steps * right));
            let end = (1..).find(|&steps| board[cell(steps)] != 3 - colour).unwrap();
            (1..if board[cell(end)] == colour { end } else { 1 }).map(cell)
        };
        directions.iter().flat_map(along).collect()
    };
    let (mut moves, mut colour, mut passes) = (Vec::new(), 1, 0);
    while passes < 2 {
        let cells = (1..=size).flat_map(|row| (1..=size).map(move |col| (row, col)));
        let legal: Vec<_> = cells
            .filter(|&c| board[place(c)] == 0 && !flips(&board, c, colour).is_empty())
            .collect();
        passes += 1;
        if let Some(&cell) = legal.choose(random) {
            flips(&board, cell, colour)
                .into_iter()
                .chain([place(cell)])
                .for_each(|at| board[at] = colour);
            moves.push([cell.1, cell.0, colour]);
            passes = 0;
        }
        colour = 3 - colour;
    }
    moves
}

pub fn othello(random: &mut Random, size: i32, directions: &[(i32, i32)]) -> String {
    let moves = othello_moves(random, size, directions);
    format!("{size} {}\n{}", moves.len(), grid(moves.len(), 3, " ", |line, word| moves[line][word]))
}

/// `load` is the density of houses times the fee; by default it is drawn from 0.2 to 2.4.
pub fn city(random: &mut Random, size: usize, load: Option<f64>) -> String {
    let fee = random.random_range(if load.is_some() { 2..=2 } else { 1..=10 });
    let density = (load.unwrap_or_else(|| random.random_range(0.2..2.4)) / f64::from(fee)).min(1.0);
    let house = (random.random_range(0..size), random.random_range(0..size));
    let cell = |row, col| u8::from(random.random_bool(density) || (row, col) == house);
    format!("{size} {fee}\n{}", grid(size, size, " ", cell))
}

/// Scattered stones, often with a line of four to seven, and with at most one exact five.
pub fn omok(random: &mut Random) -> String {
    const AXES: [(i32, i32); 4] = [(0, 1), (1, 0), (1, 1), (-1, 1)];
    loop {
        let mut board = [[0; 19]; 19];
        for stone in 0..random.random_range(28..120) {
            board[random.random_range(0..19)][random.random_range(0..19)] = 1 + stone % 2;
        }
        let (row, col, colour) =
            (random.random_range(6..13), random.random_range(0..13), random.random_range(1..=2));
        let (down, right) = *AXES.choose(random).unwrap();
        for step in 0..*[4, 5, 5, 5, 5, 6, 7].choose(random).unwrap() {
            board[(row + step * down) as usize][(col + step * right) as usize] = colour;
        }
        let at = |row: i32, col: i32| {
            *board.get(row as usize).and_then(|line| line.get(col as usize)).unwrap_or(&0)
        };
        let is_five = |&(cell, (down, right)): &(i32, (i32, i32))| {
            let own = at(cell / 19, cell % 19);
            own != 0
                && (-1..=5).all(|step| {
                    (at(cell / 19 + step * down, cell % 19 + step * right) == own)
                        == (0..5).contains(&step)
                })
        };
        if (0..361).flat_map(|cell| AXES.map(|axis| (cell, axis))).filter(is_five).count() <= 1 {
            return grid(19, 19, " ", |row, col| board[row][col]);
        }
    }
}
