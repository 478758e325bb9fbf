use crate::{Input, at};

pub fn solve(input: &mut Input, mistake: &str) {
    let mut most = 0;
    for case in 1..=input.number() {
        let (n, fee) = (input.number(), input.number());
        assert!(mistake != "array-too-small" || n < 20, "index out of range");
        let city = input.grid(n, n);
        let cells: Vec<(i32, i32)> = (0..n * n).map(|cell| (cell / n, cell % n)).collect();
        let reach = match mistake {
            "k-too-small" => n - 1,
            "k-stops-at-n" => n,
            _ => 2 * n,
        };
        let mut best = (0, if mistake == "stale-best" { most } else { 0 });
        for &(row, col) in &cells {
            let is_skipped = match mistake {
                "centre-on-house" => at(&city, row, col) == Some(0),
                "no-last-row" => row == n - 1,
                _ => false,
            };
            let mut rings = vec![(0, 0); 2 * n as usize];
            for &(r, c) in cells.iter().filter(|_| !is_skipped) {
                let ring = &mut rings[((r - row).abs() + (c - col).abs()) as usize];
                *ring = (ring.0 + 1, ring.1 + city[r as usize][c as usize]);
            }
            let (mut inside, mut served) = (0, 0);
            for (k, (area, houses)) in (1..=reach).zip(rings) {
                (inside, served) = (inside + area, served + houses);
                let cost =
                    if mistake == "clipped-cost" { inside } else { k * k + (k - 1) * (k - 1) };
                let profit = served * fee - cost;
                if profit > 0 || profit == 0 && mistake != "break-even" {
                    best = best.max((if mistake == "most-profit" { profit } else { 0 }, served));
                } else if mistake == "stops-at-first-loss" && k > 1 {
                    break;
                }
            }
        }
        most = best.1;
        println!("#{case} {most}");
    }
}
