//! A solution, with its moves written out.

use serde_json::{Value, json};

use super::{Solution, Verdict};
use crate::diagnostic::Diagnostic;
use crate::ir::NOBODY;
use crate::runtime::game::{Game, Move};

pub struct Solved<'s> {
    pub game: &'s Game,
    pub solution: Solution,
    pub best: Vec<String>,
    pub line: Option<Vec<String>>,
}

/// The game is left as it was.
fn written(game: &mut Game, line: &[Move]) -> Result<Vec<String>, Diagnostic> {
    let (start, mut words) = (game.snapshot(), Vec::new());
    for &chosen in line {
        words.push(game.write_move(chosen));
        game.play(chosen)?;
    }
    game.restore(&start);
    Ok(words)
}

impl<'s> Solved<'s> {
    pub fn new(game: &'s mut Game, solution: Solution) -> Result<Self, Diagnostic> {
        let best = solution.best.iter().map(|&chosen| game.write_move(chosen)).collect();
        let line = solution.line.as_ref().map(|line| written(game, line)).transpose()?;
        Ok(Solved { game, solution, best, line })
    }

    pub fn turn(&self) -> &str {
        self.game.name_of(self.game.mover())
    }

    /// What `solve --json` prints.
    pub fn json(&self) -> Value {
        let Solution { verdict, score, is_complete, .. } = self.solution;
        let result = match verdict {
            Verdict::Wins(NOBODY) => "lost",
            Verdict::Wins(player) => self.game.name_of(player),
            Verdict::Draw => "draw",
            Verdict::Unknown => "unknown",
        };
        let mut json = json!({
            "result": result, "score": score, "best": self.best, "turn": self.turn(), "complete": is_complete,
        });
        if verdict != Verdict::Unknown {
            (json["distance"], json["line"]) =
                (json!(self.line.as_ref().map(Vec::len)), json!(self.line));
        }
        json
    }
}
