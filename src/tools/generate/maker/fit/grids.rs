//! Fits the grids of a draft, and the part of the board that each covers.

use std::rc::Rc;

use super::room::CELL;
use super::values::USUAL;
use super::{Fitter, Flaw, no_board};
use crate::diagnostic::Span;
use crate::ir::{Entry, Grid, Size, VarId, Window};
use crate::runtime::input::Walker;
use crate::tools::generate::draft::allowed::Allowed;
use crate::tools::generate::draft::paint;
use crate::tools::generate::draft::{DraftGrid, DraftPart, Meaning};
use crate::tools::generate::maker::script::Action;

impl Fitter<'_, '_> {
    /// The size of a grid that declares none.
    pub(super) fn fit_sides(&mut self, allowed: [Allowed; 2]) -> Size {
        let sides = allowed.map(|allowed| {
            let old = self.old_parts.next();
            self.fit_single(None, Rc::new(allowed), Meaning::Side, old)
        });
        let [height, width] = sides.each_ref().map(|side| side.value as usize);
        self.parts.extend(sides.map(DraftPart::Single));
        Size::flat(height, width)
    }

    /// Also starts the board, if this grid does.
    pub(super) fn fit_window(
        &mut self,
        grid: &Grid,
        corner: Entry,
        span: Span,
    ) -> Result<Window, Flaw> {
        let corner = self.engine().eval(corner)?.as_cell();
        let room = |side: usize, first: i32| {
            Allowed::range(1..=USUAL.min(side as i64 + 1 - i64::from(first)))
        };
        let Size { height, width, .. } = self.size;
        let size = match grid.size {
            Some(sides) => self.size(sides)?,
            None if grid.starts_board => {
                self.fit_sides([USUAL; 2].map(|most| Allowed::range(1..=most)))
            }
            None => self.fit_sides([room(height, corner.row), room(width, corner.col)]),
        };
        let window = Window { corner, size };
        if grid.starts_board {
            let (rows, cols) = window.surroundings();
            let board = Size::checked(rows, cols);
            let board = board.ok_or_else(|| no_board([rows, cols], span))?;
            self.start_board(Some(board), false)?;
        }
        match window.lies_on(self.size) {
            true => Ok(window),
            false => Err(Flaw::Impossible(span, "this grid does not lie on the board")),
        }
    }

    pub(super) fn fit_grid(&mut self, grid: &Grid, window: Window, span: Span) -> Result<(), Flaw> {
        let size = window.size;
        self.take_room(size.cells() * CELL, span)?;
        let promised = grid.domain.as_ref().map(|domain| self.promised(domain)).transpose()?;
        let allowed = self.maker.survey.alphabet(grid, promised.map(Rc::unwrap_or_clone));
        let allowed = allowed.ok_or(Flaw::Impossible(span, "no allowed value can be written"))?;
        let (is_board, pieces) = (grid.target.is_none(), &self.maker.survey.program.code.pieces);
        let blanks = [pieces.blank, crate::ir::symbol::of_char('.')];
        let blank = blanks[usize::from(!is_board)..].iter().find(|&&code| allowed.contains(code));
        let plain = blank.copied().unwrap_or(allowed.plainest());
        let (var, given) =
            (grid.target.unwrap_or(VarId::BOARD), self.given_codes(grid, window, &allowed, span)?);
        let mut drafted =
            DraftGrid { var, window, allowed: Rc::new(allowed), plain, codes: Rc::default() };
        match (self.old_parts.next(), given) {
            (_, Some(codes)) => drafted.codes = Rc::new(codes),
            (Some(DraftPart::Grid(old)), _) => {
                drafted.codes = match size == old.window.size {
                    true => old.codes.clone(),
                    false => Rc::new(self.old.resized(old, size)),
                };
                let allowed = drafted.allowed.clone();
                if drafted.codes.chunk_by(i64::eq).any(|run| !allowed.contains(run[0])) {
                    drafted.codes_mut().iter_mut().for_each(|code| *code = allowed.at_most(*code));
                }
            }
            _ => paint::fill(&mut drafted, size, self.maker.style, &mut self.maker.dice),
        }
        match (grid.target, &grid.words) {
            (Some(var), Some(item)) => {
                self.set(var, window.map(drafted.codes.iter().map(|&word| self.value(item, word))));
            }
            (Some(var), None) => self.set(var, window.field(&drafted.codes, self.size)),
            (None, _) => self.act(Action::Load(window, drafted.codes.clone()))?,
        }
        self.parts.push(DraftPart::Grid(drafted));
        Ok(())
    }
}
