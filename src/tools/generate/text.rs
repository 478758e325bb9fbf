//! Writes a case as the judge would.

use std::fmt::{Display, Write};

use super::draft::{Draft, DraftGrid, DraftPart};
use super::survey::Survey;
use crate::ir::{
    Cases, Grid, Hole, InputKind, InputStep, Item, Layout, LoggedMove, Many, PieceId, Read, Repeat,
    Size, is_one_value, symbol,
};
use crate::runtime::game::Move;

pub fn text(survey: &Survey, draft: &Draft) -> String {
    let mut writer = Writer {
        survey,
        size: draft.size,
        is_json: survey.input.is_json,
        depth: 0,
        is_among_values: false,
        is_joining: false,
        is_glued: false,
        out: String::new(),
    };
    writer.steps(&survey.input.steps, &draft.parts);
    if matches!(survey.input.cases, Cases::One) && writer.out.ends_with("\n\n") {
        writer.out.pop();
    }
    writer.out
}

struct Writer<'w> {
    survey: &'w Survey<'w>,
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
    out: String,
}

impl Writer<'_> {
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

    fn steps(&mut self, steps: &[InputStep], parts: &[DraftPart]) {
        let is_unwritten =
            |part: &DraftPart| matches!(part, DraftPart::Single(side) if side.var.is_none());
        let mut parts = parts.iter().filter(|part| !is_unwritten(part));
        for step in steps {
            for read in step.reads() {
                let values = read.target.and_then(|_| parts.next()?.values());
                self.read(read, values.map_or(&[], |(values, ..)| values));
            }
            match step.kind {
                // It may stand in the middle of a line.
                InputKind::Start => continue,
                InputKind::Line(_) | InputKind::Require(_) | InputKind::Do(_) => {}
                _ => self.block(&step.kind, parts.next()),
            }
            self.end_line();
        }
    }

    fn block(&mut self, kind: &InputKind, part: Option<&DraftPart>) {
        match (kind, part) {
            (InputKind::Grid(grid), Some(DraftPart::Grid(sheet))) => self.grid(grid, sheet),
            (InputKind::If(branching), Some(DraftPart::Arm(index, parts))) => {
                self.steps(&branching.arms[*index].steps, parts);
            }
            (
                InputKind::Repeat(Repeat { joint: Some(joint), steps, .. }),
                Some(DraftPart::Turns(turns)),
            ) => {
                self.is_joining = true;
                for (done, turn) in turns.turns.iter().enumerate() {
                    if done > 0 {
                        self.out += joint;
                        self.is_glued = true;
                    }
                    self.steps(steps, turn);
                }
                (self.is_joining, self.is_glued) = (false, false);
            }
            (InputKind::Repeat(repeat), Some(DraftPart::Turns(turns))) => {
                self.bracketed(false, |this| {
                    turns.turns.iter().for_each(|turn| this.turn(&repeat.steps, turn))
                });
            }
            (InputKind::Move(form), Some(&DraftPart::Move(mover, played))) => {
                self.logged_move(form, mover, played)
            }
            _ => unreachable!("the draft was fitted to these steps"),
        }
    }

    fn turn(&mut self, steps: &[InputStep], parts: &[DraftPart]) {
        match is_one_value(steps) {
            true => self.steps(steps, parts),
            false => self.bracketed(true, |this| this.steps(steps, parts)),
        }
    }

    fn logged_move(&mut self, form: &LoggedMove, mover: PieceId, played: Move) {
        let Survey { program, input, .. } = self.survey;
        let size = self.size;
        let cell = |choice: usize| size.cell(played.cells[choice] as usize);
        for hole in &form.holes {
            match *hole {
                Hole::Literal(ref word) => self.fixed_word(word),
                Hole::Layer(choice) => self.word(input.coordinates.counted(cell(choice), size)[0]),
                Hole::Row(choice) => self.word(input.coordinates.counted(cell(choice), size)[1]),
                Hole::Col(choice) => self.word(input.coordinates.counted(cell(choice), size)[2]),
                Hole::Name(choice) => self.text(&size.name(cell(choice))),
                Hole::Mover => {
                    self.fixed_word(&symbol::text(*program.code.pieces.all[mover].codes.start()))
                }
            }
        }
    }

    fn read(&mut self, read: &Read, values: &[i64]) {
        let each = |this: &mut Self| values.iter().for_each(|&value| this.item(&read.item, value));
        self.is_glued |= read.part > Some(0);
        match (&read.item, read.many) {
            (Item::Cell(_), _) if read.part.is_some() => {
                let cell = self.size.cell(values[0] as usize);
                self.word(self.survey.input.coordinates.written(cell, self.size).join(","));
            }
            (Item::Literal(words), _) if self.is_json => {
                words
                    .split([' ', ','])
                    .filter(|word| !word.is_empty())
                    .for_each(|word| self.fixed_word(word));
            }
            (Item::Literal(words), _) => self.word(words),
            (_, Many::One) => each(self),
            _ if !read.packed => self.bracketed(false, each),
            _ if values.is_empty() && !self.is_json => {}
            (item, _) => self
                .text(&values.iter().map(|&value| self.spelling(item, value)).collect::<String>()),
        }
    }

    fn spelling(&self, item: &Item, value: i64) -> String {
        match item {
            Item::Choice(choices) => choices[value as usize].0.clone(),
            Item::Word => self.survey.words[value as usize].to_string(),
            Item::Line => self.survey.lines[value as usize].to_string(),
            _ => value.to_string(),
        }
    }

    fn item(&mut self, item: &Item, value: i64) {
        match item {
            Item::Cell(_) => {
                let cell = self.size.cell(value as usize);
                let numbers = self.survey.input.coordinates.written(cell, self.size);
                let write =
                    |this: &mut Self| numbers.into_iter().for_each(|number| this.word(number));
                if self.is_among_values { write(self) } else { self.bracketed(false, write) }
            }
            Item::Choice(_) => self.fixed_word(&self.spelling(item, value)),
            Item::Word | Item::Line => self.text(&self.spelling(item, value)),
            Item::Number(_) | Item::Literal(_) => self.word(value),
        }
    }

    fn grid(&mut self, grid: &Grid, sheet: &DraftGrid) {
        if grid.layout == Layout::Flat {
            return self.row(grid, &sheet.codes);
        }
        let rows = sheet.codes.chunks(sheet.window.size.width);
        self.bracketed(false, |this| {
            for (row, done) in rows.zip(1..) {
                this.row(grid, row);
                if grid.has_blank_lines && done % sheet.window.size.rows() == 0 {
                    this.out.push('\n');
                }
            }
        });
        if grid.follows_text() && !self.is_json {
            self.out.push('\n');
        }
    }

    fn row(&mut self, grid: &Grid, codes: &[i64]) {
        let character =
            |&code: &i64| symbol::as_char(code).unwrap_or_else(|| (b'0' + code as u8).into());
        match grid.layout {
            Layout::Spaced => {
                self.bracketed(false, |this| codes.iter().for_each(|&code| this.cell(grid, code)))
            }
            _ => self.text(&codes.iter().map(character).collect::<String>()),
        }
        self.end_line();
    }

    fn cell(&mut self, grid: &Grid, code: i64) {
        match (&grid.words, grid.target) {
            (Some(Item::Choice(choices)), None) => {
                let choice = choices.iter().find(|(_, own)| own.as_int() == code);
                self.fixed_word(&choice.expect("a grid holds only allowed codes").0);
            }
            (Some(item), _) => self.item(item, code),
            (None, _) if grid.is_quoted => self.text(&symbol::text(code)),
            (None, _) => self.word(code),
        }
    }
}
