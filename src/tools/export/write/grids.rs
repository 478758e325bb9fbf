//! The code that makes the board and reads grids.

use super::{Cpp, Writer};
use crate::diagnostic::Span;
use crate::ir::{Cases, Effects, Entry, Grid, Layout, Sides, Type, VarId};
use crate::runtime::input::GridProgress;

impl Writer<'_> {
    /// Whether nothing is read after this step.
    pub(super) fn is_last(&self, step: Span) -> bool {
        let last = self.input.steps.iter().rfind(|step| step.reads_text());
        matches!(self.input.cases, Cases::One) && last.is_some_and(|last| last.span == step)
    }

    fn sides(&mut self, sides: Sides<Entry>) -> Sides<Cpp> {
        sides.map(|side| self.entry_value(side, "side"))
    }

    pub(super) fn declared_board(&mut self) {
        let needs_board = |entry| {
            let effects = Effects::of(entry, self.code);
            effects.needs_board.is_some() || effects.reads.contains_key(&VarId::BOARD)
        };
        let unit = self.code.entries.iter().any(needs_board).then(|| Cpp::fixed(1));
        let unit = unit.map(|one| Sides { layers: None, height: one.clone(), width: one });
        let sides = self.program.board.map(|sides| self.sides(sides));
        self.start_board(sides.or(unit));
    }

    /// Rules that have no use for a board get none.
    fn start_board(&mut self, sides: Option<Sides<Cpp>>) {
        if let Some(Sides { layers, height, width }) = sides {
            self.line(format!(
                "new_board({}, {height}, {width});",
                layers.unwrap_or(Cpp::fixed(1))
            ));
        }
        if let Some(stack) = self.plan.stack {
            let last_row = "cell_in_grid(grid_rows() - 1, Cell{1, 1}, 1).row";
            for (var, value) in [
                (stack.rows, "layer_rows"),
                (stack.last_row, last_row),
                (stack.cells, "cells_in_layers()"),
            ] {
                let name = self.var(var);
                self.line(format!("{name} = {value};"));
            }
        }
        self.empty_all_caches();
        self.run_entry(self.program.setup);
    }

    pub(super) fn grid(&mut self, grid: &Grid, span: Span) {
        let declared = grid.size.map(|sides| self.sides(sides));
        let corner = grid.corner.map(|corner| self.entry_value(corner, "corner"));
        let [rows, cols] = match &declared {
            Some(Sides { layers: Some(layers), height, width }) => {
                [format!("multiply({layers}, {height})"), width.bare.clone()]
            }
            Some(Sides { height, width, .. }) => [height.bare.clone(), width.bare.clone()],
            None if grid.follows_text() => ["0".into(), "0".into()],
            None => ["grid_rows()".into(), "width".into()],
        };
        let rows = self.helper("Int", "rows", Some(rows));
        let cols = self.helper("Int", "cols", Some(cols));
        let cells = self.cells_of_grid(grid, span, [&rows, &cols]);

        if grid.starts_board {
            // A placed grid gets as wide a margin after it as before it.
            let [height, width] =
                [(&rows, "row"), (&cols, "col")].map(|(own, side)| match &corner {
                    Some(corner) => {
                        Cpp::computed(format!("{own} + 2 * greatest({corner}.{side} - 1, 0)"))
                    }
                    None => Cpp::fixed(own),
                });
            let measured = Sides { layers: None, height, width };
            self.start_board(Some(declared.filter(|_| corner.is_none()).unwrap_or(measured)));
        }
        let corner = corner.unwrap_or(Cpp::fixed("Cell{1, 1}"));
        let laid_on =
            |field: &str| Cpp::computed(format!("laid_on({field}, {cells}, {corner}, {cols})"));
        match grid.target {
            Some(map) if grid.words.is_some() => {
                let name = self.blank(&self.code.var(map).ty, "read");
                self.counted(&format!("{cells}.size()"), |own, i| {
                    own.line(format!(
                        "{name}.set(cell_in_grid({i}, {corner}, {cols}), {cells}[{i}]);"
                    ));
                });
                self.set(map, &Cpp::fixed(name));
            }
            Some(field) => self.set(field, &laid_on("Field(area, Int(GAP))")),
            None => {
                self.line(format!("load_board({});", laid_on("std::move(board)")));
                self.changed(VarId::BOARD);
            }
        }
    }

    /// Reads the cells into a list. If the text gives the size, that is left in `rows` and `cols`.
    fn cells_of_grid(&mut self, grid: &Grid, span: Span, [rows, cols]: [&str; 2]) -> String {
        let form = GridProgress::new(grid, span, None, &self.program.code.pieces);
        let (commas, has_letters) = (form.may_hold_commas(), form.is_packed || form.are_characters);
        let ty = match grid.target.filter(|_| grid.words.is_some()) {
            Some(map) => self.code.var(map).ty.inner()[1].clone(),
            None => Type::Int,
        };
        let cells = self.blank(&Type::list(ty.clone()), "cells");
        let add = |own: &mut Self, word: Option<Cpp>| {
            let any_word = Cpp::computed(format!("read_word({commas})"));
            let cell = match (&grid.words, word) {
                (Some(item), word) => own.item(item, &ty, word.or(Some(any_word)), false),
                (None, Some(word)) => Cpp::call("code_of_word", [&word]),
                (None, None) if has_letters => Cpp::computed(format!("read_symbol({commas})")),
                (None, None) if grid.symbols || own.code.pieces.has_characters => {
                    Cpp::call("code_of_word", [&any_word])
                }
                (None, None) => own.read_number(),
            };
            own.line(format!("{cells}.push_back({});", cell.bare));
        };
        let add_json_row = |own: &mut Self| {
            let ty = Type::list(Type::Text);
            let row = own.named(Cpp::computed("read_json_row()"), &ty, "row");
            own.each_in(&row, &ty, &mut |own, cell| add(own, Some(cell.value)));
        };
        let count_row = format!("{cols} = {cells}.size() / ++{rows};");
        if self.input.is_json && grid.layout == Layout::Flat {
            add_json_row(self);
        } else if self.input.is_json {
            self.line("open_bracket();");
            self.braced("while (!bracket_closes())", |own| {
                add_json_row(own);
                grid.follows_text().then(|| own.line(&count_row));
            });
        } else if grid.follows_text() {
            let head =
                format!("while (another_row({rows} == 0, {}, {commas}))", self.is_last(span));
            self.braced(head, |own| {
                own.braced(format!("while (more_on_line({commas}))"), |own| add(own, None));
                own.line(&count_row);
            });
        } else {
            let head = format!("while ({cells}.size() < multiply({rows}, {cols}))");
            return (self.braced(head, |own| add(own, None)), cells).1;
        }
        self.line(format!("if ({cells}.size() != multiply({rows}, {cols})) bad_input();"));
        cells
    }
}
