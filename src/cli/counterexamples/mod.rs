//! The commands that look for an input on which a program fails.
//!
//! - [`generate`] and [`folder`]: `gen`.
//! - [`stress`] runs a [`session`] over a [`series`] of inputs.
//! - [`process`] runs the user's program once, through a [`wiring`] of streams or files.
//! - [`program`] and [`probe`] find out which files it uses, and [`scratch`] gives it copies of them.
//! - [`verdict`] and [`mishap`] show a failure, and [`save`] keeps its input.

mod folder;
mod generate;
mod group;
mod mishap;
mod probe;
mod process;
mod program;
mod save;
mod scratch;
mod series;
mod session;
mod stress;
mod verdict;
mod wiring;

use std::hash::{BuildHasher, RandomState};

use super::report::{Outcome, fail};
use super::rules::{RulesArgs, as_environment_asks};
use crate::engines::backend::{Backend, EngineKind};
use crate::support::limits;
use crate::tools::generate::Generator;

#[derive(clap::Subcommand)]
#[command(defer = true)]
pub enum Command {
    /// Print a random input in the judge's format, or write a folder of tests
    Gen(generate::Args),
    /// Find a small input on which your program fails
    Stress(stress::Args),
}

impl Command {
    pub fn execute(self) -> Outcome {
        match self {
            Command::Gen(args) => args.execute(),
            Command::Stress(args) => args.execute(),
        }
    }
}

#[derive(clap::Args)]
struct GeneratorArgs {
    #[command(flatten)]
    rules: RulesArgs,
    /// The same seed gives the same inputs [default: a new one each time]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// Give a number of the input this value in every case
    #[arg(long = "pin", value_name = "NAME=NUMBER", value_parser = pin)]
    pins: Vec<(String, i64)>,
    /// The work allowed for answering one case
    #[arg(long, value_name = "UNITS", default_value_t = limits::WORK)]
    budget: u64,
}

fn pin(text: &str) -> Result<(String, i64), &'static str> {
    let pin = text.split_once('=').and_then(|(name, number)| {
        Some((name.trim().to_owned(), number.trim().replace('_', "").parse().ok()?))
    });
    pin.ok_or("write it as NAME=NUMBER, for example `--pin n=7`")
}

impl GeneratorArgs {
    fn generator<'g>(&self, backend: &'g Backend, seed: u64) -> Outcome<Generator<'g>> {
        let generator = Generator::new(backend, seed).and_then(|own| own.pinned(&self.pins));
        generator.map_err(|error| fail(&error, &backend.program.sources))
    }

    fn backend(&self) -> Outcome<Backend> {
        let backend = Backend::new(self.rules.program_for_input()?, EngineKind::Kernel);
        as_environment_asks(Backend { budget: self.budget, ..backend })
    }

    /// A new one is short enough to type.
    fn seed(&self) -> u64 {
        self.seed.unwrap_or_else(|| RandomState::new().hash_one(()) % 1_000_000)
    }
}
