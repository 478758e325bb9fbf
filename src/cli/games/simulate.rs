//! `gridrule simulate`

use serde_json::json;

use super::layout::{players, table};
use super::measure::{SimulationArgs, caution, heading, warn_of_unfinished};
use super::position::GameArgs;
use super::progress::with_progress;
use super::rows::{OutputArgs, Row, Rows};
use super::sweep::{Labels, blame};
use crate::cli::report::{Outcome, fail};
use crate::runtime::game::Game;
use crate::tools::analysis::statistics::{Lengths, interval};
use crate::tools::analysis::{Measured, Simulation, Start};

const BARS: usize = 12;
const LONGEST_BAR: u128 = 40;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    game: GameArgs,
    #[command(flatten)]
    simulation: SimulationArgs,
    #[command(flatten)]
    output: OutputArgs,
}

impl Args {
    pub fn execute(self) -> Outcome {
        let games = self.game.open_each()?;
        let (first, mut settled) = (&games[0].1, Vec::new());
        let strengths = self.simulation.simulations(first)?;
        let mut rows =
            Rows::new(&self.output, games.len() * strengths.len(), self.game.position_file())?;
        let worked = games.iter().try_for_each(|(options, game)| {
            settled.push(self.add_rows(&mut rows, options, game)?);
            Ok(())
        });
        let heading =
            heading(&strengths[0], strengths[0].games, strengths.len() == 1) + ", for each row";
        let footing = if worked.is_ok() && !rows.is_interrupted() {
            caution(&strengths, &settled)
        } else {
            String::new()
        };
        let measure = format!("Games that {} wins, with 95% intervals", players(first)[0]);
        rows.finish(worked, [&heading, &footing, &measure])
    }

    /// One for each strength. Says whether the result has settled at the last.
    fn add_rows(&self, rows: &mut Rows, options: &Labels, game: &Game) -> Outcome<Option<bool>> {
        let (simulations, start) = (self.simulation.simulations(game)?, Start::of(game));
        let (mut weaker, mut settled) = (None, None);
        for simulation in &simulations {
            if rows.is_interrupted() {
                break;
            }
            let tally =
                with_progress(&rows.counting("games"), |progress| simulation.run(&start, progress))
                    .map_err(|problem| fail(&problem, &game.program().sources))
                    .inspect_err(|_| blame(options))?;
            // A row that was cut short would not be as its heading says, unless it stands alone.
            let is_alone = options.is_empty() && simulations.len() == 1;
            if tally.games() < if is_alone { 1 + tally.unfinished } else { simulation.games } {
                break;
            }
            let measured = Measured { game, simulation, tally };
            warn_of_unfinished(&measured);
            let mut row = row(options, &measured, simulation);
            if simulations.len() > 1 {
                settled = weaker.as_ref().and_then(|weaker| measured.has_settled_since(weaker));
                let unknown = if weaker.is_some() { "too few games" } else { "" };
                let word = settled.map_or(unknown, |settled| if settled { "yes" } else { "no" });
                (row.playouts, row.json["settled"]) = (Some(simulation.playouts), settled.into());
                row.fields.push(("settled".to_owned(), settled.into()));
                row.cells.push(("settled".to_owned(), word.to_owned()));
            }
            rows.push(row)?;
            weaker = Some(measured);
        }
        Ok(settled)
    }
}

fn row(options: &Labels, measured: &Measured, simulation: &Simulation) -> Row {
    let (games, outcomes, mean) =
        (measured.games(), measured.outcomes(), measured.lengths().mean());
    let (mut fields, mut cells) = (Labels::new(), Vec::new());
    fields.extend(measured.distinct().map(|_| ("playouts".to_owned(), simulation.playouts.into())));
    fields.push(("games".to_owned(), games.into()));
    for (place, (name, hits)) in outcomes.iter().enumerate() {
        let (key, [rate, range]) = (name.replace(' ', "_"), measured.rate(*hits));
        fields.push((key.clone(), json!(hits)));
        if place + 1 < outcomes.len() {
            let [low, high] = interval(*hits, games);
            fields
                .extend([(format!("{key}_low"), low.into()), (format!("{key}_high"), high.into())]);
            cells.push((name.clone(), if place == 0 { format!("{rate} ({range})") } else { rate }));
        }
    }
    fields.push(("mean_plies".to_owned(), mean.into()));
    cells.push(("moves".to_owned(), format!("{mean:.1}")));
    if let Some(distinct) = measured.distinct() {
        fields.push(("distinct".to_owned(), distinct.into()));
        cells.push(("distinct".to_owned(), distinct.to_string()));
    }
    let [low, high] = interval(outcomes[0].1, games);
    let (point, alone) =
        ([low, outcomes[0].1 as f64 / games as f64, high], report(measured, simulation));
    Row {
        options: options.clone(),
        playouts: None,
        json: measured.json(),
        fields,
        cells,
        point,
        alone,
    }
}

fn report(measured: &Measured, simulation: &Simulation) -> String {
    let mut outcomes = measured.outcomes();
    outcomes.pop_if(|(_, unfinished)| *unfinished == 0);
    let mut rows = vec![["", "games", "rate", "95% interval"].map(String::from).to_vec()];
    rows.extend(
        outcomes
            .into_iter()
            .map(|(name, hits)| [[name, hits.to_string()], measured.rate(hits)].concat()),
    );
    let mut text =
        format!("{}\n\n{}\n", heading(simulation, measured.games(), true), table("<>>>", &rows));
    if let Some(distinct) = measured.distinct() {
        text += &format!("Distinct games: {distinct} of {}.\n", measured.games());
    }
    text += &format!("A game lasts {:.1} moves on average.\n", measured.lengths().mean());
    text + &histogram(measured.lengths()) + &caution(std::slice::from_ref(simulation), &[])
}

fn histogram(lengths: Lengths) -> String {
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
    table(">><", &rows)
}
