//! `gridrule perft`

use std::io::{self, Write};

use serde_json::{Map, json};

use super::layout::table;
use super::position::GameArgs;
use super::progress::with_progress;
use crate::cli::report::{Outcome, fail};
use crate::support::sort;
use crate::tools::analysis::{Start, perft};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    game: GameArgs,
    /// The number of moves; a pass is one
    #[arg(value_parser = clap::value_parser!(u32).range(..=10_000))]
    depth: u32,
    /// Also show the count after each first move
    #[arg(long)]
    divide: bool,
    /// Print the counts as JSON
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn execute(self) -> Outcome {
        let (mut game, _) = self.game.open()?;
        let start = Start::of(&game);
        let (total, mut shares) =
            with_progress("branches", |progress| perft(&start, self.depth, progress))
                .map_err(|problem| fail(&problem, &game.program().sources))?;
        sort::by_key(&mut shares, |(chosen, _)| game.listing_order(chosen));
        let shares =
            shares.into_iter().map(|(chosen, share)| (game.write_move(chosen), share.leaves));
        let mut out = io::stdout().lock();
        if self.json {
            let divide: Map<_, _> = shares.map(|(name, leaves)| (name, leaves.into())).collect();
            let counts =
                json!({"leaves": total.leaves, "finished": total.finished, "divide": divide});
            return Ok(writeln!(out, "{counts}")?);
        }
        let mut rows = Vec::new();
        if self.divide {
            rows.extend(shares.map(|(name, leaves)| vec![name, leaves.to_string()]));
            rows.push(Vec::new());
        }
        rows.push(vec!["leaves".to_owned(), total.leaves.to_string()]);
        rows.push(vec!["finished".to_owned(), total.finished.to_string()]);
        Ok(write!(out, "{}", table("<>", &rows))?)
    }
}
