//! Writes a case exactly as the `input` block declares it. `gen` prints this, and the validator
//! holds an input to it.

use std::fmt::{Display, Write};
use std::ops::Range;

use crate::ir::{
    Cases, Cell, Grid, Hole, Input, InputKind, InputStep, Item, Layout, LoggedMove, Many, PieceId,
    Program, Read, Repeat, Size, VarId, is_one_value, symbol,
};
use crate::support::limits::{MOVE_CELLS, SHOWN_CELLS};

/// The values of a case, which are asked for in the order of the `input` block.
pub trait Content<'c> {
    /// The number of items in a list or of turns in a `repeat`, or the index of an `if`'s arm.
    fn count(&mut self) -> usize;
    fn item(&mut self, item: &'c Item) -> Token<'c>;
    /// The size of a grid and its codes. Each word of a grid of words is then asked for.
    fn grid(&mut self) -> (Size, &'c [i64]);
    fn word_of_grid(&mut self, grid: &Grid, item: &'c Item, place: usize) -> Token<'c>;
    /// The mover, and the places of the chosen cells.
    fn logged_move(&mut self) -> (PieceId, [u32; MOVE_CELLS]);
}

pub enum Token<'c> {
    Number(i64),
    Cell(Cell),
    Word(&'c str),
}

#[derive(Default)]
pub struct Written {
    pub text: String,
    /// Where a blank line may stand for a list of no items.
    pub empty_lines: Vec<usize>,
    /// The lines that may be left out.
    pub optional_lines: Vec<Range<usize>>,
    /// Those that are small enough to paint.
    pub grids: Vec<WrittenGrid>,
}

pub struct WrittenGrid {
    pub size: Size,
    /// The field that it is read into, or `None` for the board.
    pub target: Option<VarId>,
    /// The words that a cell may be, if they are listed.
    pub choices: Vec<String>,
    /// The bytes of each cell, without any quotes.
    pub cells: Vec<Range<usize>>,
}

pub fn write_case<'c>(
    program: &Program,
    input: &'c Input,
    size: Size,
    content: &mut dyn Content<'c>,
) -> Written {
    let mut writer = Writer {
        program,
        input,
        content,
        size,
        is_json: input.is_json,
        depth: 0,
        is_among_values: false,
        is_joining: false,
        is_glued: false,
        is_noting_cells: false,
        out: String::new(),
        leeway: Written::default(),
    };
    writer.steps(&input.steps);
    if matches!(input.cases, Cases::One) && writer.out.ends_with("\n\n") {
        writer.out.pop();
    }
    Written { text: writer.out, ..writer.leeway }
}

struct Writer<'w, 'c> {
    program: &'w Program,
    input: &'c Input,
    content: &'w mut dyn Content<'c>,
    size: Size,
    is_json: bool,
    /// How many brackets are open.
    depth: usize,
    /// The innermost brackets hold the several values of a turn, so a cell has none of its own.
    is_among_values: bool,
    /// The turns of a joined `repeat` are being written.
    is_joining: bool,
    /// No space goes before the next word.
    is_glued: bool,
    is_noting_cells: bool,
    out: String,
    leeway: Written,
}

impl<'c> Writer<'_, 'c> {
    fn word(&mut self, word: impl Display) {
        match self.out.as_bytes().last() {
            _ if std::mem::take(&mut self.is_glued) => {}
            None | Some(b'\n') => {}
            Some(b'[') if self.depth > 0 => {}
            Some(_) => self.out.push(if self.depth > 0 { ',' } else { ' ' }),
        }
        let _ = write!(self.out, "{word}");
    }

    /// A word that JSON has in quotes.
    fn text(&mut self, text: &str) {
        match self.is_json {
            true => {
                self.word(format_args!("\"{}\"", text.replace('\\', r"\\").replace('"', "\\\"")))
            }
            false => self.word(text),
        }
    }

    /// A word from the rules, which may be one that JSON has bare.
    fn fixed_word(&mut self, word: &str) {
        let is_number = word.parse::<i64>().is_ok_and(|number| number.to_string() == word);
        if is_number || matches!(word, "true" | "false" | "null") {
            self.word(word)
        } else {
            self.text(word)
        }
    }

    /// Writes something that JSON has in brackets.
    fn bracketed(&mut self, is_among_values: bool, write: impl FnOnce(&mut Self)) {
        if !self.is_json {
            return write(self);
        }
        self.word('[');
        let outer = std::mem::replace(&mut self.is_among_values, is_among_values);
        self.depth += 1;
        write(self);
        (self.depth, self.is_among_values) = (self.depth - 1, outer);
        self.out.push(']');
    }

    /// A list of no items takes no line.
    fn end_line(&mut self) {
        if self.depth == 0 && !self.is_joining && !self.out.is_empty() && !self.out.ends_with('\n')
        {
            self.out.push('\n');
        }
    }

    fn steps(&mut self, steps: &'c [InputStep]) {
        for step in steps {
            let start = self.out.len();
            step.reads().iter().for_each(|read| self.read(read));
            match &step.kind {
                // It may stand in the middle of a line.
                InputKind::Start => continue,
                InputKind::Line(_) | InputKind::Require(_) | InputKind::Do(_) => {}
                InputKind::Grid(grid) => self.grid(grid),
                InputKind::If(branching) => {
                    let arm = self.content.count();
                    self.steps(&branching.arms[arm].steps);
                }
                InputKind::Repeat(repeat) => self.repeat(repeat),
                InputKind::Move(form) => self.logged_move(form),
            }
            self.end_line();
            let is_one_line = matches!(&step.kind, InputKind::Line(reads) if !reads.is_empty())
                || matches!(&step.kind, InputKind::Repeat(repeat) if repeat.joint.is_some());
            if is_one_line && self.out.len() == start && !self.is_joining {
                self.leeway.empty_lines.push(start);
            } else if step.reads().iter().any(|read| read.is_optional) {
                self.leeway.optional_lines.push(start..self.out.len());
            }
        }
    }

    fn repeat(&mut self, Repeat { joint, steps, .. }: &'c Repeat) {
        let turns = 0..self.content.count();
        let Some(joint) = joint else {
            return self.bracketed(false, |this| turns.for_each(|_| this.turn(steps)));
        };
        self.is_joining = true;
        for done in turns {
            if done > 0 {
                self.out += joint;
                self.is_glued = true;
            }
            self.steps(steps);
        }
        (self.is_joining, self.is_glued) = (false, false);
    }

    fn turn(&mut self, steps: &'c [InputStep]) {
        match is_one_value(steps) {
            true => self.steps(steps),
            false => self.bracketed(true, |this| this.steps(steps)),
        }
    }

    fn logged_move(&mut self, form: &LoggedMove) {
        let ((mover, places), size) = (self.content.logged_move(), self.size);
        let cell = |choice: usize| size.cell(places[choice] as usize);
        let coordinates = self.input.coordinates;
        for hole in &form.holes {
            match *hole {
                Hole::Literal(ref word) => self.fixed_word(word),
                Hole::Layer(choice) => self.word(coordinates.counted(cell(choice), size)[0]),
                Hole::Row(choice) => self.word(coordinates.counted(cell(choice), size)[1]),
                Hole::Col(choice) => self.word(coordinates.counted(cell(choice), size)[2]),
                Hole::Name(choice) => self.text(&size.name(cell(choice))),
                Hole::Mover => {
                    let codes = &self.program.code.pieces.all[mover].codes;
                    self.fixed_word(&symbol::text(*codes.start()));
                }
            }
        }
    }

    fn read(&mut self, read: &'c Read) {
        self.is_glued |= read.part > Some(0);
        let count = match (&read.item, read.many) {
            (Item::Literal(words), _) if self.is_json => {
                let words = words.split([' ', ',']).filter(|word| !word.is_empty());
                return words.for_each(|word| self.fixed_word(word));
            }
            (Item::Literal(words), _) => return self.word(words),
            (_, Many::One) => 1,
            _ => self.content.count(),
        };
        let tokens: Vec<Token> = (0..count).map(|_| self.content.item(&read.item)).collect();
        let each = |this: &mut Self| tokens.iter().for_each(|token| this.token(&read.item, token));
        match (&tokens[..], read.many) {
            (&[Token::Cell(cell)], _) if read.part.is_some() => {
                self.word(self.input.coordinates.written(cell, self.size).join(","));
            }
            (_, Many::One) => each(self),
            _ if !read.packed => self.bracketed(false, each),
            ([], _) if !self.is_json => {}
            _ => {
                let spelling = |token: &Token| match token {
                    Token::Number(digit) => digit.to_string(),
                    Token::Word(word) => word.to_string(),
                    Token::Cell(_) => unreachable!("the checker packs no cells"),
                };
                self.text(&tokens.iter().map(spelling).collect::<String>());
            }
        }
    }

    fn token(&mut self, item: &Item, token: &Token) {
        match *token {
            Token::Cell(cell) => {
                let numbers = self.input.coordinates.written(cell, self.size);
                let write =
                    |this: &mut Self| numbers.into_iter().for_each(|number| this.word(number));
                if self.is_among_values { write(self) } else { self.bracketed(false, write) }
            }
            Token::Word(word) if matches!(item, Item::Choice(_)) => self.fixed_word(word),
            Token::Word(word) => self.text(word),
            Token::Number(number) => self.word(number),
        }
    }

    fn grid(&mut self, grid: &'c Grid) {
        let (size, codes) = self.content.grid();
        let choices = match &grid.words {
            Some(Item::Choice(all)) => all.iter().map(|(word, _)| word.clone()).collect(),
            _ => Vec::new(),
        };
        let own = WrittenGrid { size, target: grid.target, choices, cells: Vec::new() };
        self.is_noting_cells = codes.len() <= SHOWN_CELLS;
        self.leeway.grids.extend(self.is_noting_cells.then_some(own));
        if grid.layout == Layout::Flat {
            return self.row(grid, codes, 0);
        }
        self.bracketed(false, |this| {
            for (above, row) in codes.chunks(size.width).enumerate() {
                this.row(grid, row, above * size.width);
                if grid.has_blank_lines && (above + 1) % size.rows() == 0 {
                    this.out.push('\n');
                }
            }
        });
        if grid.follows_text() && !self.is_json {
            self.out.push('\n');
        }
    }

    /// `first` is the place of its first cell.
    fn row(&mut self, grid: &'c Grid, codes: &[i64], first: usize) {
        if grid.layout == Layout::Spaced {
            let cells = (first..).zip(codes);
            self.bracketed(false, |this| cells.for_each(|(at, &code)| this.cell(grid, at, code)));
        } else {
            let mut row = String::new();
            for &code in codes {
                let _ = match symbol::as_char(code) {
                    Some(character) => row.write_char(character),
                    None => write!(row, "{code}"),
                };
            }
            self.text(&row);
            // Counted from the end, since a mark may have gone before the row.
            let is_json = self.is_json;
            let width = |c: char| c.len_utf8() + usize::from(is_json && "\\\"".contains(c));
            let mut start =
                self.out.len() - usize::from(is_json) - row.chars().map(width).sum::<usize>();
            for c in row.chars() {
                self.note_cell(start..start + width(c));
                start += width(c);
            }
        }
        self.end_line();
    }

    fn note_cell(&mut self, bytes: Range<usize>) {
        if let Some(grid) = self.leeway.grids.last_mut().filter(|_| self.is_noting_cells) {
            grid.cells.push(bytes);
        }
    }

    fn cell(&mut self, grid: &'c Grid, place: usize, code: i64) {
        let before = self.out.len();
        match &grid.words {
            Some(item) => {
                let word = self.content.word_of_grid(grid, item, place);
                self.token(item, &word);
            }
            None if grid.is_quoted => self.text(&symbol::text(code)),
            None => self.word(code),
        }
        let is_parted = self.out.len() > before + 1
            && self.out[before..].starts_with([' ', ','])
            && !self.out[..before].ends_with('\n');
        let start = before + usize::from(is_parted);
        let quote = usize::from(self.is_json && self.out[start..].starts_with('"'));
        self.note_cell(start + quote..self.out.len() - quote);
    }
}
