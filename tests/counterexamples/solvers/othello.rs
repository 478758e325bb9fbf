use crate::{Input, at, wrapping_at};

const COMPASS: [(i32, i32); 8] =
    [(0, 1), (1, 0), (0, -1), (-1, 0), (1, 1), (1, -1), (-1, -1), (-1, 1)];

pub fn solve(input: &mut Input, mistake: &str) {
    let mut board: Vec<Vec<i32>> = Vec::new();
    for case in 1..=input.number() {
        let (size, turns) = (input.number() as usize, input.number());
        if mistake != "stale-board" || board.len() != size {
            board = vec![vec![0; size]; size];
        }
        let high = if mistake == "centre-of-six" && size == 6 { 4 } else { size / 2 };
        let (white, black) = if mistake == "swapped-start" { (1, 2) } else { (2, 1) };
        (board[high - 1][high - 1], board[high][high]) = (white, white);
        (board[high - 1][high], board[high][high - 1]) = (black, black);
        for turn in 0..turns {
            let (col, row, named) = (input.number() - 1, input.number() - 1, input.number());
            let colour = if mistake == "ignores-passes" { 1 + turn % 2 } else { named };
            play(&mut board, row, col, colour, mistake);
        }
        let count = |colour| board.iter().flatten().filter(|&&stone| stone == colour).count();
        let white = if mistake == "assumes-full-board" { size * size - count(1) } else { count(2) };
        println!("#{case} {} {white}", count(1));
    }
}

fn play(board: &mut [Vec<i32>], row: i32, col: i32, colour: i32, mistake: &str) {
    let size = board.len() as i32;
    board[row as usize][col as usize] = colour;
    for (down, across) in COMPASS {
        let mut passed = Vec::new();
        for steps in 1..if mistake == "short-rays" { 7 } else { size } {
            let (row, col) = (row + steps * down, col + steps * across);
            let read = if mistake == "wrap-round" { wrapping_at } else { at };
            match read(board, row, col) {
                Some(0) if mistake == "flip-across-gap" => {}
                Some(0) | None => break,
                Some(stone) if stone != colour => passed.push((row, col)),
                Some(_) => {
                    for (row, col) in passed.drain(..) {
                        board[row.rem_euclid(size) as usize][col.rem_euclid(size) as usize] =
                            colour;
                    }
                    if mistake != "flips-past-own" {
                        break;
                    }
                }
            }
        }
    }
    let is_between = |&(down, across): &(i32, i32)| {
        [1, -1]
            .iter()
            .all(|way| at(board, row + way * down, col + way * across) == Some(3 - colour))
    };
    if mistake == "self-capture" && COMPASS.iter().any(is_between) {
        board[row as usize][col as usize] = 3 - colour;
    }
}
