//! `gridrule solve`

use std::io::{self, Write};
use std::time::Duration;

use serde_json::json;

use super::position::GameArgs;
use super::progress::with_progress;
use crate::cli::report::{Outcome, fail};
use crate::diagnostic::{Diagnostic, counted};
use crate::ir::NOBODY;
use crate::runtime::game::{Game, Move};
use crate::support::clock::Deadline;
use crate::tools::analysis::{Solution, Start, Verdict, solve};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    game: GameArgs,
    /// Give up after this long, and report only what has been proved
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    time: Option<Duration>,
    /// Print the solution as JSON
    #[arg(long)]
    json: bool,
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let number = text.strip_suffix('s').unwrap_or(text).parse().ok();
    number
        .and_then(|number| Duration::try_from_secs_f64(number).ok())
        .ok_or("give a number of seconds, such as 10 or 0.5")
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

impl Args {
    pub fn execute(self) -> Outcome {
        let deadline = Deadline::after(self.time);
        let (mut game, _) = self.game.open()?;
        let start = Start::of(&game);
        let Solution { verdict, score, best, is_complete, line } =
            with_progress("positions", |progress| solve(&start, deadline, progress))
                .map_err(|problem| fail(&problem, &game.program().sources))?;
        let best: Vec<String> = best.into_iter().map(|chosen| game.write_move(chosen)).collect();
        let line = line.map(|line| written(&mut game, &line)).transpose();
        let line = line.map_err(|problem| fail(&problem, &game.program().sources))?;
        let turn = game.name_of(game.mover());
        let (result, sentence) = match verdict {
            Verdict::Wins(NOBODY) => ("lost", format!("{turn} cannot win")),
            Verdict::Wins(player) => {
                (game.name_of(player), format!("{} wins", game.name_of(player)))
            }
            Verdict::Draw => ("draw", "It is a draw".to_owned()),
            Verdict::Unknown => ("unknown", String::new()),
        };
        let mut out = io::stdout().lock();
        if self.json {
            let mut solution = json!({
                "result": result, "score": score, "best": best, "turn": turn, "complete": is_complete,
            });
            if let Some(line) = line {
                (solution["distance"], solution["line"]) = (line.len().into(), line.into());
            }
            return Ok(writeln!(out, "{solution}")?);
        } else if verdict == Verdict::Unknown {
            writeln!(out, "The result is unknown: the time ran out.")?;
            return Ok(writeln!(
                out,
                "Try a longer `--time`, a smaller board, or a later position."
            )?);
        }
        if verdict == Verdict::Wins(NOBODY) {
            return Ok(writeln!(out, "{sentence} from this position.")?);
        } else if let Some(line) = line.filter(|line| !line.is_empty()) {
            writeln!(out, "{sentence} with perfect play.\nBest for {turn}: {}", best.join(" "))?;
            let length = counted(line.len(), "move");
            return Ok(writeln!(out, "A shortest solution has {length}: {}", line.join(" "))?);
        }
        let margin = match score {
            Some(score) if game.program().code.pieces.players.len() == 1 => {
                format!(", scoring {score}")
            }
            None | Some(0) => String::new(),
            Some(score) => format!(" by {}", score.abs()),
        };
        writeln!(out, "{sentence}{margin} with perfect play.")?;
        match (best.is_empty(), is_complete) {
            (true, true) => writeln!(out, "The game is already over.")?,
            (false, true) => writeln!(out, "Best for {turn}: {}", best.join(" "))?,
            (true, false) => writeln!(out, "I gave up before finding the best moves.")?,
            (false, false) => {
                writeln!(out, "Best for {turn}: {}", best.join(" "))?;
                writeln!(out, "I gave up before trying every move, so others may be as good.")?;
            }
        }
        Ok(())
    }
}
