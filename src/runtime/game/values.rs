//! Writes and reads moves that choose more than cells, such as `a7-a8=Q`, `c3-e5-g7` or `slide=N`.
//!
//! A word is read by writing out what the rule offers, so no type needs a reader of its own.

use super::words::{JOINTS, is_blank};
use super::{Game, Move};
use crate::diagnostic::Diagnostic;
use crate::ir::{Cell, Choice, Type, Value, symbol};
use crate::support::limits::MOVE_CELLS;

/// Its items and their types, unless it is a single value.
fn items(value: &Value, ty: &Type) -> Option<Vec<(Value, Type)>> {
    let values: Vec<Value> = match value {
        Value::Cells(cells) => cells.iter().copied().map(Value::Cell).collect(),
        Value::Range(low, high) => {
            return Some(vec![(Value::Int(*low), Type::Int), (Value::Int(*high), Type::Int)]);
        }
        Value::List(list) => list.to_vec(),
        Value::Set(set) => set.iter().cloned().collect(),
        _ => return None,
    };
    let type_at = |place: usize| match ty {
        Type::Tuple(parts) => parts[place].clone(),
        _ => ty.item().unwrap_or(Type::Unknown),
    };
    Some(values.into_iter().enumerate().map(|(place, value)| (value, type_at(place))).collect())
}

/// The cells of a cell, a route or a region.
fn places(value: &Value, ty: &Type) -> Vec<Cell> {
    match (value, ty) {
        (Value::Cell(cell), Type::Cell) => vec![*cell],
        _ => {
            let own = items(value, ty).unwrap_or_default();
            let are_cells = own.iter().all(|(_, ty)| *ty == Type::Cell);
            own.iter().filter(|_| are_cells).map(|(cell, _)| cell.as_cell()).collect()
        }
    }
}

/// The same for all the ways to write one move: in either case, with any joint between two parts or none.
fn plainly(word: &str) -> String {
    let letters: Vec<char> =
        word.strip_prefix('=').unwrap_or(word).to_lowercase().chars().collect();
    let is_joint = |at: usize| {
        (JOINTS.contains(&letters[at]) || matches!(letters[at], '=' | 'x' | '×'))
            && letters[..at].last().is_some_and(char::is_ascii_digit)
            && letters.get(at + 1).is_some_and(|next| next.is_alphabetic())
    };
    (0..letters.len()).filter(|&at| !is_joint(at)).map(|at| letters[at]).collect()
}

impl Game {
    /// What a move that is about to be played chooses, without the name of its rule.
    pub fn write_choices(&mut self, chosen: Move) -> String {
        let parts = self.choices_of(chosen);
        parts.iter().fold(String::new(), |text, (value, ty)| self.followed_by(text, value, ty))
    }

    /// All the cells of such a move, with those of a route or a region that it chooses.
    pub fn cells_in(&mut self, chosen: Move) -> Vec<usize> {
        let parts = self.choices_of(chosen);
        let cells = parts.iter().flat_map(|(value, ty)| places(value, ty));
        cells.filter_map(|cell| self.size().index(cell)).collect()
    }

    /// The values other than cells that such a move chooses.
    pub fn values_in(&mut self, chosen: Move) -> Vec<(Value, Type)> {
        let mut parts = self.choices_of(chosen);
        parts.retain(|(value, ty)| places(value, ty).is_empty());
        parts
    }

    pub(super) fn choices_of(&mut self, chosen: Move) -> Vec<(Value, Type)> {
        let (size, mut referee) = (self.size(), self.referee());
        let Some(rule) = referee.rules.moves.get(chosen.rule as usize) else { return Vec::new() };
        if !rule.chooses_only_cells() && referee.bind(chosen).is_err() {
            return Vec::new();
        }
        let part = |(choice, place): (&Choice, u32)| match choice.is_cell {
            true => (Value::Cell(size.cell(place as usize)), Type::Cell),
            false => {
                (referee.engine.get(choice.var), referee.program.code.var(choice.var).ty.clone())
            }
        };
        rule.choices.iter().zip(chosen.cells).map(part).collect()
    }

    /// Cells follow a dash, and all else an equals sign.
    fn followed_by(&self, text: String, value: &Value, ty: &Type) -> String {
        let joint = match (places(value, ty).is_empty(), text.is_empty()) {
            (true, _) => "=",
            (false, true) => "",
            (false, false) => "-",
        };
        text + joint + &self.write_value(value, ty)
    }

    pub(super) fn write_value(&self, value: &Value, ty: &Type) -> String {
        let text = match (value, ty) {
            (Value::Cell(cell), Type::Cell) if self.size().index(*cell).is_some() => {
                self.cell_name(*cell)
            }
            (Value::Cell(step), Type::Direction) if step.compass_point().is_some() => {
                step.compass_point().unwrap_or_default().to_owned()
            }
            (Value::Cell(other), _) if self.size().has_layers() => {
                let (layers, own) = other.in_layer();
                format!("{layers:+}{:+}{:+}", own.row, own.col)
            }
            (Value::Cell(other), _) => format!("{:+}{:+}", other.row, other.col),
            (Value::Int(piece), Type::Piece) => self.name_of(*piece as usize).to_owned(),
            (Value::Int(kind), Type::Kind) => self.program().code.pieces.letter_of(*kind as usize),
            (Value::Int(code), Type::Symbol) => symbol::text(*code),
            (Value::Int(number), _) => number.to_string(),
            (Value::Bool(truth), _) => truth.to_string(),
            (Value::Text(text), _) => text.to_string(),
            _ => {
                let own = items(value, ty).unwrap_or_default();
                let is_nested = own.iter().any(|(value, ty)| items(value, ty).is_some());
                let words: Vec<String> =
                    own.iter().map(|(value, ty)| self.write_value(value, ty)).collect();
                words.join(if is_nested { "&" } else { "-" })
            }
        };
        // These would end the word in a record.
        let is_stop = |c: char| is_blank(c) || c.is_control() || c == ',';
        if text.is_empty() { "none".to_owned() } else { text.replace(is_stop, "_") }
    }

    fn plain_form(&self, written: &str) -> String {
        plainly(self.with_letters(written).as_deref().unwrap_or(written))
    }

    /// The moves of one rule, legal or not, that are written as the whole of `word`.
    pub(super) fn moves_written(
        &mut self,
        word: &str,
        rule: usize,
    ) -> Result<Vec<Move>, Diagnostic> {
        let name = &self.rules().moves[rule].name;
        let unnamed = word.strip_prefix(name).and_then(|rest| rest.strip_prefix([':', '=']));
        let word = unnamed.unwrap_or(word);
        let (start, mut found) = (Move { rule: rule as u32, cells: [0; MOVE_CELLS] }, Vec::new());
        self.find_written(&plainly(word), (start, String::new()), 0, &mut found)?;
        let is_exact = |text: &str| text.strip_prefix('=').unwrap_or(text) == word;
        if found.iter().any(|(_, text)| is_exact(text)) {
            found.retain(|(_, text)| is_exact(text));
        }
        Ok(found.into_iter().map(|(found, _)| found).collect())
    }

    /// Adds the ways to finish a move whose first `chosen` parts are written as `text`.
    fn find_written(
        &mut self,
        wanted: &str,
        (mut partial, text): (Move, String),
        chosen: usize,
        found: &mut Vec<(Move, String)>,
    ) -> Result<(), Diagnostic> {
        let Some(choice) = self.rules().moves[partial.rule as usize].choices.get(chosen).cloned()
        else {
            found.extend((self.plain_form(&text) == wanted).then_some((partial, text)));
            return Ok(());
        };
        let (size, ty) = (self.size(), self.program().code.var(choice.var).ty.clone());
        let offered: Vec<(u32, Value)> = if choice.is_cell {
            let cells = self.cells(choice.domain)?;
            cells.into_iter().map(|cell| (cell, Value::Cell(size.cell(cell as usize)))).collect()
        } else {
            (0..).zip(self.engine().eval(choice.domain)?.as_list().iter().cloned()).collect()
        };
        for (place, value) in offered {
            let longer = self.followed_by(text.clone(), &value, &ty);
            if wanted.starts_with(&self.plain_form(&longer)) {
                partial.cells[chosen] = place;
                self.engine().set(choice.var, &value);
                self.find_written(wanted, (partial, longer), chosen + 1, found)?;
            }
        }
        Ok(())
    }
}
