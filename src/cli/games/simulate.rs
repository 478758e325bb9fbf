//! `gridrule simulate`

use std::io::{self, Write};

use super::layout::table;
use super::measure::{Measured, SimulationArgs, heading};
use super::position::GameArgs;
use crate::cli::report::Outcome;

const BARS: usize = 12;
const LONGEST_BAR: u128 = 40;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    game: GameArgs,
    #[command(flatten)]
    simulation: SimulationArgs,
    /// Print the results as JSON
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn execute(self) -> Outcome {
        let (game, _) = self.game.open()?;
        let simulation = self.simulation.simulation(&game)?;
        let measured = Measured::run(&game, &simulation)?;
        let mut out = io::stdout().lock();
        if self.json {
            return Ok(writeln!(out, "{}", measured.json())?);
        }
        let mut outcomes: Vec<_> =
            measured.wins().iter().map(|(name, wins)| (format!("{name} wins"), *wins)).collect();
        outcomes.extend(measured.losses().map(|losses| ("losses".to_owned(), losses)));
        outcomes.push(("draws".to_owned(), measured.draws()));
        outcomes.extend(
            (measured.unfinished() > 0).then(|| ("unfinished".to_owned(), measured.unfinished())),
        );
        let mut rows = vec![["", "games", "rate", "95% interval"].map(String::from).to_vec()];
        rows.extend(
            outcomes
                .into_iter()
                .map(|(name, hits)| [[name, hits.to_string()], measured.rate(hits)].concat()),
        );
        writeln!(out, "{}\n\n{}", heading(&simulation), table("<>>>", &rows))?;

        let lengths = measured.lengths();
        writeln!(out, "A game lasts {:.1} moves on average.", lengths.mean())?;
        let bars = lengths.histogram(BARS);
        let tallest = bars.iter().map(|&(_, games)| games).max().unwrap_or(1);
        let row = |(plies, games): (std::ops::RangeInclusive<usize>, u64)| {
            let (least, most) = plies.into_inner();
            let label = if least == most { least.to_string() } else { format!("{least}-{most}") };
            let length = (u128::from(games) * LONGEST_BAR).div_ceil(tallest.into());
            vec![label, games.to_string(), "#".repeat(length as usize)]
        };
        let mut rows = vec![vec!["moves".to_owned(), "games".to_owned()]];
        rows.extend(bars.into_iter().map(row));
        Ok(write!(out, "{}", table(">><", &rows))?)
    }
}
