use std::collections::VecDeque;

use crate::{Input, at, wrapping_at};

pub fn tomatoes(input: &mut Input, mistake: &str) {
    let (width, height) = (input.number(), input.number());
    let (height, width) =
        if mistake == "swapped-sides" { (width, height) } else { (height, width) };
    let mut days = input.grid(height, width);
    let cells = (0..height * width).map(|cell| (cell / width, cell % width));
    let mut queue: VecDeque<_> =
        cells.filter(|&(row, col)| at(&days, row, col) == Some(1)).collect();
    queue.truncate(if mistake == "one-source" { 1 } else { usize::MAX });
    let read = if mistake == "wrap-round" { wrapping_at } else { at };
    while let Some((row, col)) = queue.pop_front() {
        for (r, c) in [(row - 1, col), (row + 1, col), (row, col - 1), (row, col + 1)] {
            if read(&days, r, c) == Some(0) {
                let (r, c) = (r.rem_euclid(height), c.rem_euclid(width));
                days[r as usize][c as usize] = days[row as usize][col as usize] + 1;
                queue.push_back((r, c));
            }
        }
    }
    let days = days.concat();
    println!("{}", if days.contains(&0) { -1 } else { days.iter().max().unwrap() - 1 });
}

fn has_line(board: &[Vec<i32>], player: i32, length: i32) -> bool {
    let starts_line = |row: i32, col: i32| {
        [(0, 1), (1, 0), (1, 1), (1, -1)].iter().any(|(down, across)| {
            (0..length).all(|i| at(board, row + i * down, col + i * across) == Some(player))
        })
    };
    (0..49).any(|cell| starts_line(cell / 7, cell % 7))
}

pub fn connect_four(input: &mut Input, mistake: &str) {
    let mut board = vec![vec![0; 7]; 6];
    for turn in 0..42 {
        let (col, player) = (input.number() as usize - 1, 1 + turn % 2);
        board.iter_mut().find(|row| row[col] == 0).expect("there is room")[col] = player;
        if has_line(&board, player, 4) {
            return println!("{} {}", ["sk", "ji"][turn as usize % 2], turn / 2 + 1);
        }
    }
    if mistake != "forgets-draws" {
        println!("ss");
    }
}

pub fn tic_tac_toe(input: &mut Input, mistake: &str) {
    loop {
        let cells: Vec<i32> = input.word().bytes().map(i32::from).collect();
        if cells.len() < 9 {
            return;
        }
        let board: Vec<Vec<i32>> = cells.chunks(3).map(<[i32]>::to_vec).collect();
        let [(xs, x_won), (os, o_won)] = [b'X', b'O'].map(i32::from).map(|player| {
            (cells.iter().filter(|&&cell| cell == player).count(), has_line(&board, player, 3))
        });
        let is_draw = xs + os == 9 && mistake != "forgets-draws";
        let x_ended =
            xs == os + 1 && (!o_won || x_won && mistake == "both-win") && (x_won || is_draw);
        println!("{}", if x_ended || xs == os && o_won && !x_won { "valid" } else { "invalid" });
    }
}

pub fn slide(input: &mut Input, mistake: &str) {
    for case in 1..=input.number() {
        let (n, way) = (input.number() as usize, input.word().to_owned());
        let mut board = input.grid(n as i32, n as i32);
        for line in 0..n {
            let cell = |i: usize| match &*way {
                "left" => (line, i),
                "right" => (line, n - 1 - i),
                "up" => (i, line),
                _ => (n - 1 - i, line),
            };
            let (mut tiles, mut may_merge) = (Vec::new(), false);
            for tile in (0..n).map(cell).map(|(row, col)| board[row][col]).filter(|&tile| tile > 0)
            {
                let merges = may_merge && tiles.last() == Some(&tile);
                tiles.truncate(tiles.len() - usize::from(merges));
                tiles.push(if merges { 2 * tile } else { tile });
                may_merge = !merges || mistake == "merges-twice";
            }
            for (i, (row, col)) in (0..n).map(cell).enumerate() {
                board[row][col] = tiles.get(i).copied().unwrap_or(0);
            }
        }
        println!("#{case}");
        for row in board {
            println!("{} ", row.iter().map(i32::to_string).collect::<Vec<_>>().join(" "));
        }
    }
}
