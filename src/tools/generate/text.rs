//! The text of a draft.

use super::draft::{Draft, DraftPart};
use super::survey::Survey;
use crate::ir::{Grid, Item, PieceId, Size};
use crate::runtime::input::{Content, Token, write_case};
use crate::support::limits::MOVE_CELLS;

const FITTED: &str = "the draft was fitted to these steps";

pub fn text(survey: &Survey, draft: &Draft) -> String {
    let mut parts = draft.all_parts();
    parts.retain(|part| !matches!(part, DraftPart::Single(side) if side.var.is_none()));
    let mut content =
        Parts { survey, size: draft.size, parts: parts.into_iter(), values: &[], codes: &[] };
    write_case(survey.program, survey.input, draft.size, &mut content).text
}

struct Parts<'c> {
    survey: &'c Survey<'c>,
    size: Size,
    parts: std::vec::IntoIter<&'c DraftPart>,
    /// What is left of the list in hand.
    values: &'c [i64],
    /// Those of the grid in hand.
    codes: &'c [i64],
}

impl<'c> Parts<'c> {
    fn next(&mut self) -> &'c DraftPart {
        let part = self.parts.next().expect(FITTED);
        self.values = part.values().map_or(&[], |(values, ..)| values);
        part
    }

    fn token(&self, item: &'c Item, value: i64) -> Token<'c> {
        match item {
            Item::Cell(_) => Token::Cell(self.size.cell(value as usize)),
            Item::Choice(choices) => Token::Word(&choices[value as usize].0),
            Item::Word => Token::Word(&self.survey.words[value as usize]),
            Item::Line => Token::Word(&self.survey.lines[value as usize]),
            Item::Number(_) | Item::Literal(_) => Token::Number(value),
        }
    }
}

impl<'c> Content<'c> for Parts<'c> {
    fn count(&mut self) -> usize {
        match self.next() {
            DraftPart::Arm(index, _) => *index,
            part => part.length().expect(FITTED).0,
        }
    }

    fn item(&mut self, item: &'c Item) -> Token<'c> {
        if self.values.is_empty() {
            self.next();
        }
        let value = *self.values.split_off_first().expect(FITTED);
        self.token(item, value)
    }

    fn grid(&mut self) -> (Size, &'c [i64]) {
        let DraftPart::Grid(grid) = self.next() else { unreachable!("{FITTED}") };
        (self.codes, self.values) = (&grid.codes, &[]);
        (grid.window.size, &grid.codes)
    }

    fn word_of_grid(&mut self, grid: &Grid, item: &'c Item, place: usize) -> Token<'c> {
        let code = self.codes[place];
        match (item, grid.target) {
            (Item::Choice(choices), None) => {
                let choice = choices.iter().find(|(_, own)| own.as_int() == code);
                Token::Word(&choice.expect("a grid holds only allowed codes").0)
            }
            _ => self.token(item, code),
        }
    }

    fn logged_move(&mut self) -> (PieceId, [u32; MOVE_CELLS]) {
        let DraftPart::Move(mover, played) = self.next() else { unreachable!("{FITTED}") };
        (*mover, played.cells)
    }
}
