//! `gridrule gen`

use std::io::{self, BufWriter, IsTerminal, Write};
use std::num::NonZeroU64;
use std::path::PathBuf;

use super::{GeneratorArgs, folder};
use crate::cli::report::{Outcome, fail, say, show};
use crate::diagnostic::Sources;
use crate::runtime::run::Failure;
use crate::tools::generate::{Generator, Order};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    generator: GeneratorArgs,
    /// Make this many cases, even if the statement allows fewer
    #[arg(long, value_name = "N")]
    cases: Option<NonZeroU64>,
    /// Make the largest input that the statement allows, and a hard one
    #[arg(long)]
    max: bool,
    /// Write tests with their answers to this folder, from small to largest
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// How many tests to write
    #[arg(long, value_name = "N", default_value_t = 10, requires = "out")]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=1000))]
    count: u16,
}

impl Args {
    pub fn execute(self) -> Outcome {
        let (backend, seed) = (self.generator.backend()?, self.generator.seed());
        let sources = &backend.program.sources;
        let mut generator = self.generator.generator(&backend, seed)?;
        let order = Order { cases: self.cases.map(NonZeroU64::get), is_largest: self.max };
        match &self.out {
            Some(path) => folder::write(path, self.count.into(), &backend, &mut generator, order)?,
            None => print(&mut generator, order, sources)?,
        }
        generator.warnings().iter().for_each(|warning| show(warning, sources));
        if self.generator.seed.is_none() && io::stderr().is_terminal() {
            say(&format!("note: `--seed {seed}` makes the same again"));
        }
        Ok(())
    }
}

fn print(generator: &mut Generator, order: Order, sources: &Sources) -> Outcome {
    let mut out = BufWriter::new(io::stdout().lock());
    let written =
        generator.write(order, |text| out.write_all(text.as_bytes()).map_err(Failure::Output));
    out.flush()?;
    written.map_err(|failure| match failure {
        Failure::Output(error) => error.into(),
        Failure::Problem(problem) => fail(&problem, sources),
    })
}
