//! `gridrule compare`

use std::io::Write;
use std::path::PathBuf;

use super::layout::{board, table};
use super::measure::{SimulationArgs, caution, heading, warn_of_unfinished};
use super::position::PositionArgs;
use super::progress::with_progress;
use crate::cli::report::{Outcome, fail, printable, say};
use crate::cli::rules::{EngineArgs, RulesArgs, Settings};
use crate::diagnostic::counted;
use crate::tools::analysis::{
    Disagreement, Figure, Measured, Pairs, Start, comparison, disagreement, figures, verdict,
};

#[derive(clap::Args)]
pub struct Args {
    /// A rule file, or the name of a built-in one
    rules: PathBuf,
    /// The variant, in which case `--set` applies to both [default: RULES with the settings]
    #[arg(required_unless_present = "values")]
    other: Option<PathBuf>,
    #[command(flatten)]
    settings: Settings,
    /// List the cases of this judge's input whose answers differ, instead of playing games
    #[arg(long, value_name = "FILE")]
    #[arg(conflicts_with_all = ["after", "position", "turn", "coordinates", "games", "seed", "agent", "playouts", "max_plies"])]
    input: Option<PathBuf>,
    #[command(flatten)]
    position: PositionArgs,
    #[command(flatten)]
    simulation: SimulationArgs,
    /// Print the comparison as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    engine: EngineArgs,
}

pub const SIDES: [&str; 2] = ["rules", "variant"];

/// Says which is which.
pub fn legend(sides: &[RulesArgs; 2]) -> String {
    let row = |(side, args): (&str, &RulesArgs)| {
        let settings =
            args.settings.values.iter().map(|(name, value)| format!(" --set {name}={value}"));
        vec![
            format!("{side}:"),
            printable(format!("{}{}", args.rules.display(), settings.collect::<String>())),
        ]
    };
    table("<<", &SIDES.into_iter().zip(sides).map(row).collect::<Vec<_>>())
}

impl Args {
    /// With two files, each takes the settings that it has options for; the variant also takes
    /// those that neither has, and so refuses them.
    fn sides(&self) -> Outcome<[RulesArgs; 2]> {
        let with = |rules: &PathBuf, values| RulesArgs {
            rules: rules.clone(),
            settings: Settings { values },
        };
        let values = &self.settings.values;
        let Some(other) = self.other.as_ref().filter(|&other| *other != self.rules) else {
            return Ok([with(&self.rules, Vec::new()), with(&self.rules, values.clone())]);
        };
        let mut own = [Vec::new(), Vec::new()];
        if !values.is_empty() {
            let programs =
                [with(&self.rules, Vec::new()).program()?, with(other, Vec::new()).program()?];
            for setting in values {
                let has = programs
                    .each_ref()
                    .map(|one| one.options.iter().any(|own| own.name == setting.0));
                own[0].extend(has[0].then(|| setting.clone()));
                own[1].extend((has[1] || !has[0]).then(|| setting.clone()));
            }
        }
        let [first, second] = own;
        Ok([with(&self.rules, first), with(other, second)])
    }

    pub fn execute(self) -> Outcome {
        let sides = self.sides()?;
        if let Some(input) = &self.input {
            return super::compare_input::execute(&sides, &self.engine, input, self.json);
        }
        let drawing = self.position.drawing()?;
        let open =
            |side: &RulesArgs| self.position.open(&self.engine.backend(side.program()?)?, &drawing);
        let games = [open(&sides[0])?.0, open(&sides[1])?.0];
        if self.other.is_none()
            && self.settings.values.len() > 1
            && games[0].size() != games[1].size()
        {
            say(
                "note: every `--set` goes to the variant alone, so the boards differ too. To share a setting,\n      \
                 put the variant in a file with `gridrule new NAME --from RULES`, and compare the two files.",
            );
        }
        let larger = if games[0].size().cells() < games[1].size().cells() { 1 } else { 0 };
        let simulations = self.simulation.simulations(&games[larger])?;
        let starts = games.each_ref().map(Start::of);
        let failed = |(side, problem): (usize, _)| fail(&problem, &games[side].program().sources);
        let (mut out, mut weaker, mut settled) =
            (anstream::stdout().lock(), None::<[Measured; 2]>, [None; 2]);
        let mut searched = None;
        for simulation in &simulations {
            let (pairs, measured) =
                with_progress("games", |progress| Pairs::play(simulation, &games, progress))
                    .map_err(failed)?;
            measured.iter().for_each(warn_of_unfinished);
            let figures = figures(&measured, &pairs);
            if let Some(weaker) = &weaker {
                settled = [0, 1].map(|side| measured[side].has_settled_since(&weaker[side]));
            }
            let (found, _) = match &searched {
                Some(searched) => searched,
                None => searched.insert(
                    disagreement(starts.each_ref(), simulation.seed, simulation.most_plies)
                        .map_err(failed)?,
                ),
            };
            if self.json {
                let mut comparison = comparison(&measured, &figures, found.as_ref());
                for (side, settled) in
                    SIDES.into_iter().zip(settled).filter(|_| simulations.len() > 1)
                {
                    comparison[side]["settled"] = settled.into();
                }
                writeln!(out, "{comparison}")?;
            } else {
                let above = if weaker.is_none() { legend(&sides) } else { String::new() };
                let heading = heading(simulation, simulation.games, true);
                write!(out, "{above}\n{heading}, under each\n\n{}", in_words(&figures))?;
            }
            weaker = Some(measured);
        }
        let Some((found, tried)) = searched.filter(|_| !self.json) else { return Ok(()) };
        writeln!(out, "{}", caution(&simulations, &settled))?;
        match found {
            Some(found) => Ok(write!(out, "{}", draw(&found))?),
            None => {
                Ok(writeln!(out, "They agree on every move of {}.", counted(tried, "random game"))?)
            }
        }
    }
}

fn in_words(figures: &[Figure]) -> String {
    let mut rows = vec![["", SIDES[0], SIDES[1]].map(String::from).to_vec()];
    rows.extend(
        figures
            .iter()
            .map(|one| [&one.name, &one.shown[0], &one.shown[1]].map(String::clone).to_vec()),
    );
    format!("{}\n{}\n", table("<<<", &rows), verdict(figures))
}

/// One board if it is the same under both rules.
fn draw(found: &Disagreement) -> String {
    let mut text = match found.moves.len() as u64 {
        0 => "They disagree from the start:\n\n".to_owned(),
        plies => {
            format!("They disagree after {}: {}\n\n", counted(plies, "move"), found.moves.join(" "))
        }
    };
    let boards = found.games.each_ref().map(|game| {
        let marked: Vec<usize> =
            found.cells.iter().filter_map(|&cell| game.size().index(cell)).collect();
        board(game, &marked, &[])
    });
    let views =
        [0, 1].map(|side| format!("{:8}  {}\n", format!("{}:", SIDES[side]), found.views[side]));
    text += &match boards[0] == boards[1] {
        true => format!("{}\n{}{}", boards[0], views[0], views[1]),
        false => format!("{}{}\n{}{}", views[0], boards[0], views[1], boards[1]),
    };
    text
}
