//! Compiling rules, and running them on a judge's input.

use std::fmt;
use std::io::{Read, Write};
use std::sync::{Arc, OnceLock};

use super::{Error, Game, Warning};
use crate::diagnostic::{Diagnostic, FileId};
use crate::engines::backend::{Backend, EngineKind};
use crate::engines::compiling::Compiling;
use crate::ir::Program;
use crate::language::built_in::{self, BuiltInLoader};
use crate::language::check::{Loader, Request, RuleFile, compile};
use crate::runtime::input::{Source, decode};
use crate::runtime::run::{Failure, Options, run};

/// A checked rule file with its options settled. It may be cloned, and shared between threads.
#[derive(Clone)]
pub struct Rules {
    settings: Vec<(String, String)>,
    engine: EngineKind,
    pub(crate) backend: Backend,
    /// Every game is a clone of this one, so that they share their engines.
    opening: OnceLock<Game>,
}

/// Files that each extend the next. The last may extend built-in rules.
struct Family<'f>(&'f [(&'f str, &'f str)]);

fn file((name, text): (&str, &str)) -> RuleFile {
    RuleFile { name: name.to_owned(), text: text.to_owned() }
}

impl Loader for Family<'_> {
    fn load(&self, target: &str, from: &str) -> Result<RuleFile, String> {
        let parent = self.0.windows(2).find(|pair| pair[0].0 == from);
        parent.map_or_else(|| BuiltInLoader.load(target, from), |pair| Ok(file(pair[1])))
    }
}

impl Rules {
    /// Compiles a rule file, in any encoding that the command reads. Messages call it `name`.
    ///
    /// It may extend the built-in rules. No file is opened.
    pub fn compile(name: &str, text: impl AsRef<[u8]>) -> Result<Rules, Error> {
        Self::loading(file((name, &decode(text.as_ref()))), &BuiltInLoader)
    }

    /// Compiles one of the rule files that `gridrule list` shows, such as `othello`.
    pub fn built_in(name: &str) -> Result<Rules, Error> {
        let found = built_in::find(name).ok_or_else(|| {
            let problem =
                Diagnostic::error("no-such-rules", format!("I cannot find the rules `{name}`"));
            Error::unplaced(problem.help(built_in::advice(name)))
        })?;
        Self::loading(found.file(), &BuiltInLoader)
    }

    pub(crate) fn loading(file: RuleFile, loader: &dyn Loader) -> Result<Rules, Error> {
        let program = compile(file, loader, Request::default()).map_err(Error::rejected)?;
        let (settings, engine, opening) = Default::default();
        Ok(Rules { settings, engine, backend: Backend::new(Arc::new(program), engine), opening })
    }

    /// The name and the text of the file and of those that it extends, as far as they are not built in.
    /// It serves Python's pickles, and is no part of the public interface. Nor is [`Self::of_files`].
    #[doc(hidden)]
    pub fn files(&self) -> Vec<(&str, &str)> {
        let files = self.backend.program.sources.files();
        files.take_while(|(name, _)| !built_in::is_built_in(name)).collect()
    }

    #[doc(hidden)]
    pub fn of_files(files: &[(&str, &str)]) -> Result<Rules, Error> {
        Self::loading(file(files.first().copied().unwrap_or_default()), &Family(files))
    }

    /// Gives options other values, written as for `--set`. The rules are checked again, and no file is read again.
    pub fn with_options(mut self, options: &[(&str, &str)]) -> Result<Rules, Error> {
        for &(name, value) in options {
            self.settings.retain(|(own, _)| own != name);
            self.settings.push((name.to_owned(), value.to_owned()));
        }
        let files: Vec<_> = self.backend.program.sources.files().collect();
        let request = Request { settings: &self.settings, ..Request::default() };
        let program = compile(file(files[0]), &Family(&files), request).map_err(Error::rejected)?;
        Ok(self.running(Arc::new(program)))
    }

    /// Chooses the engine.
    #[must_use]
    pub fn with_engine(self, engine: EngineKind) -> Rules {
        let program = self.backend.program.clone();
        Rules { engine, ..self }.running(program)
    }

    /// Sets the work allowed for one case or one move, as `--budget` does.
    #[must_use]
    pub fn with_budget(self, units: u64) -> Rules {
        self.tuned(|backend| backend.budget = units)
    }

    /// Lets long work use so many threads, or one for each core, in place of only the caller's.
    #[cfg(feature = "cli")]
    #[must_use]
    pub fn with_threads(self, threads: Option<std::num::NonZeroUsize>) -> Rules {
        use crate::support::threads::Threads;
        self.tuned(|own| own.threads = threads.map_or(Threads::OneForEachCore, Threads::AtMost))
    }

    fn running(self, program: Arc<Program>) -> Rules {
        let fresh = Backend::new(program, self.engine);
        self.tuned(|own| *own = Backend { budget: own.budget, threads: own.threads, ..fresh })
    }

    fn tuned(mut self, change: impl FnOnce(&mut Backend)) -> Rules {
        change(&mut self.backend);
        Rules { opening: OnceLock::new(), ..self }
    }

    pub(super) fn error(&self, problem: &Diagnostic) -> Error {
        Error::new(problem, &self.backend.program.sources)
    }

    /// Compiles every rule before its first step, or never. It serves the project's own comparison of
    /// the engines, and is no part of the public interface.
    #[doc(hidden)]
    #[must_use]
    pub fn compiling(self, at_once: bool) -> Rules {
        self.tuned(|own| own.compiling = if at_once { Compiling::AtOnce } else { Compiling::Never })
    }

    /// Answers a judge's input. Neither stream needs a buffer.
    ///
    /// Input that breaks a promise of the statement is answered, with a warning. After an error,
    /// the answers to the cases before it have been written.
    pub fn run(&self, input: impl Read, mut output: impl Write) -> Result<Option<Warning>, Error> {
        let (program, mut warning) = (&self.backend.program, None);
        let drawn = |problem| Error::new(&problem, &program.sources);
        program.options_suit_input().map_err(drawn)?;
        let (source, mut warn) = (Source::new("input", input), |problem| warning = Some(problem));
        let result = run(&self.backend, source, Options::default(), &mut output, &mut warn);
        output.flush().map_err(Error::output)?;
        match result {
            Ok(()) => Ok(warning.map(drawn).map(Warning)),
            Err(Failure::Problem(problem)) => Err(drawn(problem)),
            Err(Failure::Output(cause)) => Err(Error::output(cause)),
        }
    }

    /// Starts a game, if the rules have a board, players and moves.
    pub fn game(&self) -> Result<Game, Error> {
        match self.opening.get() {
            Some(game) => Ok(game.clone()),
            None => {
                self.game_from(None, None).map(|game| self.opening.get_or_init(|| game).clone())
            }
        }
    }

    /// Starts one from a position, or with another player to move, as `--position` and `--turn` do.
    pub fn game_from(&self, position: Option<&str>, turn: Option<&str>) -> Result<Game, Error> {
        Game::new(&self.backend, position, turn).map_err(|problem| self.error(&problem))
    }
}

impl fmt::Debug for Rules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Rules");
        fields
            .field("name", &self.backend.program.sources.name(FileId(0)))
            .field("options", &self.settings)
            .finish_non_exhaustive()
    }
}
