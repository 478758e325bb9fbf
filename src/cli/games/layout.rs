//! Pieces of output that several commands share.

use unicode_width::UnicodeWidthStr;

use crate::runtime::game::{Game, Move, cells_of};
use crate::tools::draw::{Picture, terminal};

pub fn picture<'p>(game: &'p Game, codes: &'p [i64]) -> Picture<'p> {
    Picture {
        naming: game.backend().naming,
        ..Picture::of(&game.program().code, game.size(), codes)
    }
}

pub fn board(game: &Game, marked: &[usize], offered: &[usize]) -> String {
    terminal(Picture { marked, offered, ..picture(game, &game.board()) })
}

pub fn cells(game: &Game, chosen: Option<&Move>) -> Vec<usize> {
    chosen.into_iter().flat_map(|chosen| cells_of(game.program(), chosen)).collect()
}

pub fn players(game: &Game) -> Vec<&str> {
    game.program().code.pieces.players.iter().map(|&player| game.name_of(player)).collect()
}

/// Lines of aligned columns. `alignment` has a `<` or `>` for each.
pub fn table(alignment: &str, rows: &[Vec<String>]) -> String {
    let widest = |column| {
        rows.iter().filter_map(|row| row.get(column)).map(|text: &String| text.width()).max()
    };
    let widths: Vec<usize> =
        (0..alignment.len()).map(|column| widest(column).unwrap_or(0)).collect();
    let line = |row: &Vec<String>| {
        let fields = row.iter().zip(&widths).zip(alignment.chars()).map(|((text, width), side)| {
            let padding = " ".repeat(width - text.width());
            if side == '<' { format!("{text}{padding}") } else { format!("{padding}{text}") }
        });
        format!("{}\n", fields.collect::<Vec<_>>().join("  ").trim_end())
    };
    rows.iter().map(line).collect()
}
