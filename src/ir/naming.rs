//! How a site, a book or a rule file names cells.

use super::{Cell, Size};

/// One way in which names differ from the default.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Habit {
    /// Row 1 is at the top, as it is by default
    Top,
    /// Row 1 is at the bottom, as in chess, Renju and Go
    Bottom,
    /// No column is called i, as in Go and Pente
    NoI,
    /// The cells are numbered in reading order, as in draughts
    Numbered,
    /// Every second row and column lies between the named ones, as Quoridor's walls do
    Edges,
}

impl Habit {
    pub const WORDS: [(&str, Habit); 5] = [
        ("top", Habit::Top),
        ("bottom", Habit::Bottom),
        ("no-i", Habit::NoI),
        ("numbered", Habit::Numbered),
        ("edges", Habit::Edges),
    ];
}

/// By default `a1` is at the top left, and the columns have every letter.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Naming {
    pub counts_from_bottom: bool,
    pub skips_i: bool,
    /// Cells are written as numbers, which [`super::BoardForm`] knows. Their other names are still read.
    pub is_numbered: bool,
    /// What lies between `e3` and `e4` is `e3h`, between `e3` and `f3` is `e3v`, and between all four `e3hv`.
    pub has_edges: bool,
}

const LETTERS: &[u8; 26] = b"abcdefghijklmnopqrstuvwxyz";
const LETTERS_BUT_I: &[u8; 25] = b"abcdefghjklmnopqrstuvwxyz";

impl Naming {
    pub fn of(habits: &[Habit]) -> Naming {
        let [counts_from_bottom, skips_i, is_numbered, has_edges] =
            [Habit::Bottom, Habit::NoI, Habit::Numbered, Habit::Edges]
                .map(|habit| habits.contains(&habit));
        Naming { counts_from_bottom, skips_i, is_numbered, has_edges }
    }

    /// The spreadsheet letters of a column: a, b, ..., z, aa.
    pub fn column(self, col: i32) -> String {
        let alphabet: &[u8] = if self.skips_i { LETTERS_BUT_I } else { LETTERS };
        let (mut letters, mut rest) = (String::new(), col.max(0) as usize);
        while rest > 0 {
            letters.insert(0, alphabet[(rest - 1) % alphabet.len()].into());
            rest = (rest - 1) / alphabet.len();
        }
        letters
    }

    /// The place of a row within its layer, from the side where counting starts; and also the reverse.
    pub fn row(self, size: Size, row: i32) -> i32 {
        if self.counts_from_bottom { size.rows() as i32 + 1 - row } else { row }
    }

    /// The number of the line at a place, and whether the place lies between that line and the next.
    fn line(self, place: i32) -> (i32, bool) {
        if self.has_edges { ((place + 1) / 2, place % 2 == 0) } else { (place, false) }
    }

    /// What stands above a column in a drawing. One between the named ones has nothing.
    pub fn column_label(self, col: i32) -> String {
        if let (col, false) = self.line(col) { self.column(col) } else { String::new() }
    }

    /// The same for a row of a layer.
    pub fn row_label(self, size: Size, row: i32) -> String {
        let (row, is_between) = self.line(self.row(size, row));
        if is_between { String::new() } else { row.to_string() }
    }

    /// Such as `c4`; in the second of several layers, that is `c4.2`.
    pub fn name(self, size: Size, cell: Cell) -> String {
        let (above, own) = if size.has_layers() { cell.in_layer() } else { (0, cell) };
        let [(row, h), (col, v)] = [self.row(size, own.row), own.col].map(|at| self.line(at));
        let (h, v) = (if h { "h" } else { "" }, if v { "v" } else { "" });
        let name = format!("{}{row}{h}{v}", self.column(col));
        if size.has_layers() { format!("{name}.{}", above + 1) } else { name }
    }

    /// The bytes of an edge's `h`, `v` or `hv` at the start of `rest`, which follows a row's number.
    pub fn suffix(self, rest: &str) -> usize {
        let fits = |suffix: &&str| {
            rest.split_at_checked(suffix.len()).is_some_and(|(own, next)| {
                // Before a digit, it is the column of the next cell.
                own.eq_ignore_ascii_case(suffix) && !next.starts_with(|c: char| c.is_ascii_digit())
            })
        };
        ["hv", "h", "v"].into_iter().find(fits).filter(|_| self.has_edges).map_or(0, str::len)
    }

    /// The cell with this name, on the board or off it.
    pub fn cell(self, size: Size, name: &str) -> Option<Cell> {
        let end = name.trim_end_matches(|c: char| c.is_ascii_alphabetic()).len();
        let (name, suffix) = name.split_at(end);
        (self.suffix(suffix) == suffix.len()).then_some(())?;
        let cell = size.cell_named(name)?;
        let (above, own) = if size.has_layers() { cell.in_layer() } else { (0, cell) };
        let mut letters = name.bytes().take_while(u8::is_ascii_alphabetic);
        let col = match self.skips_i {
            false => own.col,
            true => letters.try_fold(0, |col, letter| {
                let place = LETTERS_BUT_I.binary_search(&letter.to_ascii_lowercase()).ok()?;
                Some(col * 25 + place as i32 + 1)
            })?,
        };
        let place = |line: i32, mark| match self.has_edges {
            true => line.saturating_mul(2) - i32::from(!suffix.contains::<[char; 2]>(mark)),
            false => line,
        };
        // Every row that is off the board is the same to a move, and none may reach another layer.
        let row = self.row(size, place(own.row, ['h', 'H'])).clamp(0, size.rows() as i32 + 1);
        Some(Cell::new(row, place(col, ['v', 'V'])).lowered(above))
    }
}
