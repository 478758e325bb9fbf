//! `gridrule solve`

use std::time::Duration;

use serde_json::Value;

use super::layout::players;
use super::position::GameArgs;
use super::progress::with_progress;
use super::rows::{OutputArgs, Row, Rows};
use super::sweep::{Labels, blame};
use crate::cli::report::{Outcome, fail};
use crate::cli::seconds;
use crate::diagnostic::counted;
use crate::ir::NOBODY;
use crate::support::clock::Deadline;
use crate::tools::analysis::{Solution, Solved, Start, Verdict, solve};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    game: GameArgs,
    /// Give up on a setting after this long, and report only what has been proved
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    time: Option<Duration>,
    /// The size of the table of positions. A long search is quicker with more
    #[arg(long, value_name = "MB", default_value_t = 64, value_parser = clap::value_parser!(u64).range(1..))]
    memory: u64,
    #[command(flatten)]
    output: OutputArgs,
}

impl Args {
    pub fn execute(self) -> Outcome {
        let games = self.game.open_each()?;
        crate::ir::set_memory_aside(
            usize::try_from(self.memory).unwrap_or(0).saturating_mul(1 << 20),
        );
        let measure =
            format!("The result for {}: 100% is a win, 50% a draw", players(&games[0].1)[0]);
        let mut rows = Rows::new(&self.output, games.len(), self.game.position_file())?;
        let worked = games.into_iter().try_for_each(|(options, mut game)| {
            if rows.is_interrupted() {
                return Ok(());
            }
            let (start, deadline) = (Start::of(&game), Deadline::after(self.time));
            let solved = with_progress(&rows.counting("positions"), |progress| {
                solve(&start, deadline, self.memory, progress)
            })
            .and_then(|solution| Solved::new(&mut game, solution))
            .map_err(|problem| fail(&problem, &start.backend.program.sources))
            .inspect_err(|_| blame(&options))?;
            let is_cut_short = rows.is_interrupted() && solved.solution.verdict == Verdict::Unknown;
            if is_cut_short && !options.is_empty() {
                Ok(())
            } else {
                rows.push(solved.row(options, is_cut_short))
            }
        });
        rows.finish(worked, ["With perfect play", "", &measure])
    }
}

impl Solved<'_> {
    fn row(&self, options: Labels, is_cut_short: bool) -> Row {
        let (Solution { verdict, is_complete, .. }, json) = (&self.solution, self.json());
        let point = match *verdict {
            Verdict::Wins(player) => {
                [f64::from(self.game.program().code.pieces.seat(player) == Some(0)); 3]
            }
            Verdict::Draw => [0.5; 3],
            Verdict::Unknown => [0.0, 0.5, 1.0],
        };
        let field = |key: &str| match &json[key] {
            Value::Array(moves) => {
                moves.iter().filter_map(Value::as_str).collect::<Vec<_>>().join(" ").into()
            }
            value => value.clone(),
        };
        let keys = ["result", "score", "distance", "turn", "best", "complete", "line"];
        let fields = keys.map(|key| (key.to_owned(), field(key))).to_vec();
        let more = if *is_complete || self.best.is_empty() { "" } else { " ..." };
        let cells = vec![
            ("result".to_owned(), self.outcome()),
            ("best".to_owned(), self.best.join(" ") + more),
        ];
        Row {
            options,
            playouts: None,
            json,
            fields,
            cells,
            point,
            alone: self.report(is_cut_short),
        }
    }

    /// "black wins by 4 in 11 moves".
    fn outcome(&self) -> String {
        let winner = match self.solution.verdict {
            Verdict::Wins(NOBODY) => return format!("{} cannot win", self.turn()),
            Verdict::Wins(player) => self.game.name_of(player),
            Verdict::Draw => return "draw".to_owned(),
            Verdict::Unknown => return "unknown".to_owned(),
        };
        let margin = match self.solution.score {
            Some(score) if players(self.game).len() == 1 => format!(", scoring {score}"),
            None | Some(0) => String::new(),
            Some(score) => format!(" by {}", score.abs()),
        };
        let moves = self.line.as_ref().filter(|line| !line.is_empty());
        let moves =
            moves.map_or(String::new(), |line| format!(" in {}", counted(line.len(), "move")));
        format!("{winner} wins{margin}{moves}")
    }

    fn report(&self, is_cut_short: bool) -> String {
        let Solution { verdict, is_complete, .. } = self.solution;
        let mut text = match verdict {
            Verdict::Unknown => {
                let (cause, longer) = match is_cut_short {
                    true => ("the search was stopped", ""),
                    false => ("the time ran out", "a longer `--time`, "),
                };
                let advice = "more `--memory`, a smaller board, or a later position";
                return format!("The result is unknown: {cause}.\nTry {longer}{advice}.\n");
            }
            Verdict::Wins(NOBODY) => return format!("{} from this position.\n", self.outcome()),
            Verdict::Draw => "It is a draw with perfect play.\n".to_owned(),
            Verdict::Wins(_) => format!("{} with perfect play.\n", self.outcome()),
        };
        match (self.best.is_empty(), is_complete) {
            (true, true) => return text + "The game is already over.\n",
            (true, false) => text += "I gave up before finding the best moves.\n",
            (false, _) => text += &format!("Best for {}: {}\n", self.turn(), self.best.join(" ")),
        }
        if !is_complete && !self.best.is_empty() {
            text += "I gave up before trying every move, so others may be as good.\n";
        }
        match (&self.line, players(self.game).len()) {
            (Some(line), 1) => {
                text + &format!(
                    "A shortest solution has {}: {}\n",
                    counted(line.len(), "move"),
                    line.join(" ")
                )
            }
            (Some(line), _) => {
                text + &format!("The line, against the longest defence: {}\n", line.join(" "))
            }
            (None, 2) if verdict != Verdict::Draw => text + "I gave up before finding how soon.\n",
            (None, _) => text,
        }
    }
}
