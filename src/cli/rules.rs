//! The arguments that name and tune the rules, shared by most commands.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::files::{DiskLoader, find_rules};
use super::report::{Outcome, fail, refuse, show};
use crate::diagnostic::{Diagnostic, listed};
use crate::engines::backend::{Backend, EngineKind};
use crate::engines::compiling::Compiling;
use crate::ir::Program;
use crate::language::check::{Request, compile};
use crate::support::limits;
use crate::support::simd::Isa;
use crate::support::threads::Threads;

#[derive(Clone, clap::Args)]
pub struct RulesArgs {
    /// A rule file, or the name of a built-in one
    pub rules: PathBuf,
    #[command(flatten)]
    pub settings: Settings,
}

#[derive(Clone, clap::Args)]
pub struct Settings {
    /// Give an option of the rules another value
    #[arg(long = "set", value_name = "NAME=VALUE", value_parser = setting)]
    pub values: Vec<(String, String)>,
}

#[derive(clap::Args)]
pub struct EngineArgs {
    /// The engine that runs the rules
    #[arg(long, value_enum, default_value_t)]
    pub engine: EngineKind,
    /// Use at most this many threads [default: one for each core]
    #[arg(long, value_name = "N")]
    pub threads: Option<NonZeroUsize>,
    /// The work allowed for one case or one move
    #[arg(long, value_name = "UNITS", default_value_t = limits::WORK)]
    pub budget: u64,
}

fn setting(text: &str) -> Result<(String, String), String> {
    let (name, value) =
        text.split_once('=').ok_or("write it as NAME=VALUE, for example `--set size=15`")?;
    Ok((name.trim().to_owned(), value.trim().to_owned()))
}

pub fn load(rules: &Path, request: Request) -> Outcome<Arc<Program>> {
    Ok(Arc::new(compile(find_rules(rules)?, &DiskLoader, request)?))
}

impl RulesArgs {
    pub fn program(&self) -> Outcome<Arc<Program>> {
        load(&self.rules, Request { settings: &self.settings.values, query: None })
    }

    /// For a command that reads or writes the judge's input, which supplies some options itself.
    pub fn program_for_input(&self) -> Outcome<Arc<Program>> {
        let program = self.program()?;
        program.options_suit_input().map_err(|error| fail(&error, &program.sources))?;
        // This warning most likely means a wrong answer, so it does not wait for `check`.
        crate::language::lint::kept_pieces(&program)
            .iter()
            .for_each(|one| show(one, &program.sources));
        Ok(program)
    }
}

impl EngineArgs {
    pub fn backend(&self, program: Arc<Program>) -> Outcome<Backend> {
        self.tuned(Backend::new(program, self.engine))
    }

    /// Gives a backend the budget, threads and environment that were asked for.
    pub fn tuned(&self, backend: Backend) -> Outcome<Backend> {
        // The trees are needed until the process ends, and freeing them would only delay that.
        std::mem::forget(backend.clone());
        Ok(Backend {
            budget: self.budget,
            threads: self.threads.map_or(Threads::OneForEachCore, Threads::AtMost),
            ..as_environment_asks(backend)?
        })
    }
}

/// Applies `GRIDRULE_SIMD` and `GRIDRULE_COMPILE`.
pub fn as_environment_asks(backend: Backend) -> Outcome<Backend> {
    Ok(Backend { isa: instruction_set()?, compiling: compiling()?, ..backend })
}

fn compiling() -> Outcome<Compiling> {
    let Some(name) = std::env::var_os("GRIDRULE_COMPILE") else { return Ok(Compiling::default()) };
    match name.to_str() {
        Some("never") => Ok(Compiling::Never),
        Some("always") => Ok(Compiling::AtOnce),
        // Only the comparison of the engines needs this one, so the help leaves it out.
        Some("midway") => Ok(Compiling::Midway),
        _ => {
            let message = format!("`{}` does not say when to compile", name.display());
            let error = Diagnostic::error("bad-option", message);
            Err(refuse(error.help("set GRIDRULE_COMPILE to `never` or `always`, or unset it")))
        }
    }
}

/// The best that the processor has, unless `GRIDRULE_SIMD` names another.
fn instruction_set() -> Outcome<Isa> {
    let Some(name) = std::env::var_os("GRIDRULE_SIMD") else { return Ok(Isa::best()) };
    Isa::available().into_iter().find(|isa| name == isa.name()).ok_or_else(|| {
        let names = listed(Isa::available().iter().map(|isa| format!("`{}`", isa.name())), "or");
        let error = Diagnostic::error(
            "bad-option",
            format!("this processor cannot run `{}`", name.display()),
        );
        refuse(error.help(format!("set GRIDRULE_SIMD to {names}, or unset it")))
    })
}
