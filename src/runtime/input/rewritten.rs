//! Writes a case that has been read once more, as the `input` block declares it.

use std::ops::Range;

use super::batch::{Batch, Case, Datum, GridCodes};
use super::reader::Reader;
use super::writer::{Content, Token, Written, write_case};
use crate::ir::{Grid, Item, PieceId, Size, Value};
use crate::support::limits::MOVE_CELLS;

const WALKED: &str = "the reader walked the same steps, with its fast paths off";

impl Reader<'_> {
    /// For a case of the latest batch of a reader that is [`Self::plain`].
    pub fn rewritten(&self, batch: &Batch, case: &Case) -> Written {
        let data = batch.data[case.data.clone()].iter();
        let mut content = Data { text: self.source.text(), batch, data, grid: None };
        write_case(self.program, self.input, case.size, &mut content)
    }
}

struct Data<'c> {
    text: &'c [u8],
    batch: &'c Batch,
    data: std::slice::Iter<'c, (Datum, Range<usize>)>,
    grid: Option<&'c GridCodes>,
}

impl<'c> Data<'c> {
    /// Several words may stand for one value, so the one that was written comes first.
    fn choice(
        &self,
        choices: &'c [(String, Value)],
        value: &Value,
        bytes: &Range<usize>,
    ) -> Token<'c> {
        let written = choices.iter().find(|(word, _)| *word.as_bytes() == self.text[bytes.clone()]);
        let choice = written.or_else(|| choices.iter().find(|(_, own)| own == value));
        Token::Word(&choice.expect(WALKED).0)
    }
}

impl<'c> Content<'c> for Data<'c> {
    fn count(&mut self) -> usize {
        let Some((Datum::Count(count), _)) = self.data.next() else { unreachable!("{WALKED}") };
        *count
    }

    fn item(&mut self, item: &'c Item) -> Token<'c> {
        match (self.data.next().expect(WALKED), item) {
            ((Datum::Number(number), _), _) => Token::Number(*number),
            ((Datum::Value(value), bytes), Item::Choice(all)) => self.choice(all, value, bytes),
            ((Datum::Value(value), _), Item::Cell(_)) => Token::Cell(value.as_cell()),
            ((Datum::Value(value), _), _) => Token::Word(value.as_text()),
            _ => unreachable!("{WALKED}"),
        }
    }

    fn grid(&mut self) -> (Size, &'c [i64]) {
        let Some((Datum::Codes(grid), _)) = self.data.next() else { unreachable!("{WALKED}") };
        self.grid = Some(grid);
        (grid.window.size, &grid.codes)
    }

    fn word_of_grid(&mut self, _: &Grid, item: &'c Item, place: usize) -> Token<'c> {
        let GridCodes { codes, values, words, .. } = self.grid.expect(WALKED);
        match item {
            Item::Choice(choices) => {
                let code = Value::Int(codes[place]);
                self.choice(choices, values.get(place).unwrap_or(&code), &words[place])
            }
            _ => Token::Word(values[place].as_text()),
        }
    }

    fn logged_move(&mut self) -> (PieceId, [u32; MOVE_CELLS]) {
        let Some((Datum::Moves(range), _)) = self.data.next() else { unreachable!("{WALKED}") };
        let (cells, mut places) = (&self.batch.moves[range.clone()], [0; MOVE_CELLS]);
        places.iter_mut().zip(cells).for_each(|(place, logged)| *place = logged.cell());
        (cells[0].mover().unwrap_or(0), places)
    }
}
