use crate::{Input, at, wrapping_at};

const AXES: [(i32, i32); 4] = [(0, 1), (1, 0), (1, 1), (-1, 1)];

pub fn solve(input: &mut Input, mistake: &str) {
    let board = input.grid(19, 19);
    let stone = |row: i32, col: i32| match mistake {
        "last-line" if row == 18 || col == 18 => None,
        "top-edge" if row == 0 => None,
        "left-edge" if col == 0 => None,
        "bottom-edge" if row == 18 => None,
        "right-edge" if col == 18 => None,
        "flat-array" => at(&board, (19 * row + col).div_euclid(19), col.rem_euclid(19)),
        _ => at(&board, row, col),
    };
    let (mut fives, mut in_sixes) = (Vec::new(), Vec::new());
    for (row, col) in (0..19).flat_map(|row| (0..19).map(move |col| (row, col))) {
        let Some(colour @ 1..) = stone(row, col) else { continue };
        for (down, across) in AXES {
            let cell = |steps: i32| (row + steps * down, col + steps * across);
            let ahead = |(row, col)| match mistake {
                "wrap-ahead" => wrapping_at(&board, row, col),
                "rising-stops-early" if down < 0 && row == 0 => None,
                _ => stone(row, col),
            };
            let behind = |(row, col)| match mistake {
                "wrap-behind" => wrapping_at(&board, row, col),
                "six-unseen-at-edge" if row == 0 || col == 0 => None,
                _ => stone(row, col),
            };
            let run: Vec<_> = (0..19).map(cell).take_while(|&c| ahead(c) == Some(colour)).collect();
            let is_tail = behind(cell(-1)) == Some(colour) && mistake != "tail-of-six";
            if is_tail || down < 0 && mistake == "no-rising-diagonal" {
                continue;
            } else if run.len() == 5 || run.len() > 6 && mistake == "only-six-is-too-long" {
                fives.push((colour, run));
            } else if run.len() > 5 {
                in_sixes.extend(run);
            }
        }
    }
    fives.retain(|(_, run)| match mistake {
        "six-voids-board" => in_sixes.is_empty(),
        "six-hides-five" => !run.iter().any(|cell| in_sixes.contains(cell)),
        "six-hides-start" => !in_sixes.contains(&run[0]),
        "falling-corner" => run[0] != (14, 14) || run[4] != (18, 18),
        _ => true,
    });
    let Some((colour, run)) = fives.first() else { return println!("0") };
    let (row, col) = match mistake {
        "top-not-left" => *run.iter().min().unwrap(),
        "column-first" => (run[0].1, run[0].0),
        _ => run[0],
    };
    println!("{colour}\n{} {}", row + 1, col + 1);
}
