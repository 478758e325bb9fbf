//! Solvers with a mistake to order: `solver PROBLEM MISTAKE`. Any other mistake, such as `none`,
//! gives the right answers. The tests compile this on its own with `rustc`.

mod omok;
mod othello;
mod puzzles;
mod security;

pub struct Input<'i>(std::str::SplitWhitespace<'i>);

impl Input<'_> {
    pub fn word(&mut self) -> &str {
        self.0.next().expect("the input goes on")
    }

    pub fn number(&mut self) -> i32 {
        self.word().parse().expect("a number")
    }

    pub fn grid(&mut self, height: i32, width: i32) -> Vec<Vec<i32>> {
        (0..height).map(|_| (0..width).map(|_| self.number()).collect()).collect()
    }
}

pub fn at(grid: &[Vec<i32>], row: i32, col: i32) -> Option<i32> {
    grid.get(row as usize)?.get(col as usize).copied()
}

/// As Python reads `grid[row][col]`.
pub fn wrapping_at(grid: &[Vec<i32>], row: i32, col: i32) -> Option<i32> {
    let wrap = |index: i32, length: usize| if index < 0 { index + length as i32 } else { index };
    at(grid, wrap(row, grid.len()), wrap(col, grid[0].len()))
}

fn main() {
    let args: Vec<String> = std::env::args().collect();
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let solve = match &*args[1] {
        "omok" => omok::solve,
        "othello" => othello::solve,
        "home-security" => security::solve,
        "boj-7576-tomatoes" => puzzles::tomatoes,
        "boj-3254-connect-four" => puzzles::connect_four,
        "boj-7682-tic-tac-toe" => puzzles::tic_tac_toe,
        "swea-6109-slide-2048" => puzzles::slide,
        other => panic!("no solver for {other}"),
    };
    solve(&mut Input(text.split_whitespace()), &args[2]);
}
