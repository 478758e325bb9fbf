//! A position as lists of numbered cells, as PDN's `FEN` tag has it: `B:W18,24,K10:B1-3,K22`.

use std::ops::Range;

use super::loading::Given;
use super::words::{quoted, split};
use super::{Flaw, Game};

impl Game {
    /// The player to move comes first, then each player's initial and cells. A kind other than the
    /// first is given by its initial.
    pub(super) fn read_listed(&self, text: &str, line: Range<usize>) -> Result<Given, Flaw> {
        let flaw = |bytes: Range<usize>| {
            let message =
                format!("I cannot read {} in this position", quoted(&text[bytes.clone()]));
            let help = "it is written like `B:W18,24,K10:B1-3,K22`, with each cell once";
            Flaw::in_position(message, help, bytes)
        };
        let player =
            |bytes: Range<usize>| self.player_called(&text[bytes.clone()]).map_err(|_| flaw(bytes));
        let (code, size) = (&self.program().code, self.size());
        let numbered: Vec<usize> =
            code.form.cells(size).filter_map(|cell| size.index(cell)).collect();
        let mut codes = vec![code.pieces.blank; size.cells()];
        let mut lists = split(text, line.clone(), |c| matches!(c, ':' | '.'));
        let turn = player(lists.next().ok_or_else(|| flaw(line))?)?;
        for list in lists {
            let after_initial =
                list.start + text[list.clone()].chars().next().map_or(0, char::len_utf8);
            let own = code.pieces.standing_for(player(list.start..after_initial)?);
            for item in split(text, after_initial..list.end, |c| c == ',') {
                let mut put = || {
                    let numbers = text[item.clone()].trim_start_matches(char::is_alphabetic);
                    let initial = text[item.start..item.end - numbers.len()].to_lowercase();
                    let is_meant = |&&piece: &&usize| {
                        let kind = code
                            .pieces
                            .kind_of(piece)
                            .map_or("", |kind| &code.pieces.kinds[kind].name);
                        kind.starts_with(&initial)
                    };
                    let piece = code.pieces.all[*own.iter().find(is_meant)?].code()?;
                    let (low, high) = numbers.split_once('-').unwrap_or((numbers, numbers));
                    let places = numbered
                        .get(low.parse::<usize>().ok()?.checked_sub(1)?..high.parse().ok()?)?;
                    let is_new = |&place: &usize| {
                        std::mem::replace(&mut codes[place], piece) == code.pieces.blank
                    };
                    (!places.is_empty() && places.iter().all(is_new)).then_some(())
                };
                put().ok_or_else(|| flaw(item.clone()))?;
            }
        }
        Ok(Given { codes, turn: Some(turn), fields: Vec::new() })
    }
}
