//! `gridrule test`

use std::collections::BTreeSet;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anstyle::AnsiColor;

use crate::cli::files::{DiskLoader, cannot_read, find_rules};
use crate::cli::report::{Exit, Outcome, fail, printable, refuse, say, show};
use crate::cli::rules::{EngineArgs, Settings};
use crate::diagnostic::{Diagnostic, Sources, Span, counted};
use crate::engines::backend::Backend;
use crate::ir::{Program, Test};
use crate::language::check::SingleTests;
use crate::runtime::input::decode;
use crate::support::sort;
use crate::tools::testing::{Failure, Operands, check_case, run_test};

#[derive(clap::Args)]
pub struct Args {
    /// Rule files, or names of built-in ones
    #[arg(required = true)]
    rules: Vec<PathBuf>,
    /// Also check each NAME.in in this folder against NAME.out
    #[arg(long, value_name = "DIR")]
    cases: Option<PathBuf>,
    #[command(flatten)]
    settings: Settings,
    #[command(flatten)]
    engine: EngineArgs,
}

#[derive(Default)]
struct Tally {
    passed: usize,
    failed: usize,
}

impl Args {
    pub fn execute(self) -> Outcome {
        let cases = self.cases.as_deref().map_or(Ok(BTreeSet::new()), inputs_in)?;
        let (mut tally, mut untested) = (Tally::default(), 0);
        for rules in &self.rules {
            untested += usize::from(self.test_file(rules, &cases, &mut tally).is_err());
        }
        let mut summary = format!("{} passed, {} failed", tally.passed, tally.failed);
        if untested > 0 {
            summary += &format!(", {} not tested", counted(untested, "file"));
        }
        let written = writeln!(io::stdout(), "{summary}");
        if tally.failed + untested > 0 { Err(Exit::Failed) } else { Ok(written?) }
    }

    fn test_file(&self, rules: &Path, cases: &BTreeSet<PathBuf>, tally: &mut Tally) -> Outcome {
        let (program, mut singles) =
            SingleTests::compile(find_rules(rules)?, &DiskLoader, &self.settings.values)?;
        let (backend, operands) = self.prepared(program)?;
        let (program, title) = (&*backend.program, printable(rules));
        let (sources, warn) = (&program.sources, &mut |warning| show(&warning, &program.sources));
        if program.tests.is_empty() && cases.is_empty() {
            let error = Diagnostic::error("no-tests", format!("{title} has no tests"))
                .at(Span::default(), "in this file")
                .help("add `test \"name\" { ... }`, or give a folder of cases with `--cases`");
            return Err(fail(&error, sources));
        }
        for (index, test) in program.tests.iter().enumerate() {
            let title = format!("{title}: {}", test.name.text);
            if test.settings.is_empty() {
                tally.record(&title, run_test(&backend, &operands, test, warn), sources);
            } else if let Ok((backend, operands)) = self.alone(&mut singles, index, test) {
                let test = &backend.program.tests[0];
                tally.record(&title, run_test(&backend, &operands, test, warn), sources);
            } else {
                let error = Diagnostic::error("test-failed", "the rules refuse these settings");
                tally.record(&title, Err(error.at(test.name.span, "in this test").into()), sources);
            }
        }
        if !cases.is_empty() {
            program.options_suit_input().map_err(|error| fail(&error, sources))?;
        }
        for input in cases {
            let result = self.test_case(&backend, input, warn);
            tally.record(&format!("{title}: {}", printable(input)), result, sources);
        }
        Ok(())
    }

    /// A test's own settings win over those of the command.
    fn alone(
        &self,
        singles: &mut SingleTests,
        index: usize,
        test: &Test,
    ) -> Outcome<(Backend, Operands)> {
        let own = &test.settings;
        let is_kept = |(name, _): &&(String, String)| own.iter().all(|(other, _)| other != name);
        let settings: Vec<_> =
            self.settings.values.iter().filter(is_kept).chain(own).cloned().collect();
        self.prepared(singles.program(index, &settings)?)
    }

    fn prepared(&self, mut program: Program) -> Outcome<(Backend, Operands)> {
        let operands = Operands::add_to(&mut program);
        Ok((
            self.engine.tuned(Backend::with_tests(Arc::new(program), self.engine.engine))?,
            operands,
        ))
    }

    fn test_case(
        &self,
        backend: &Backend,
        input: &Path,
        warn: &mut dyn FnMut(Diagnostic),
    ) -> Result<(), Failure> {
        let read = |path: &Path| {
            let help = "a case is a pair of files, such as `sample-1.in` and `sample-1.out`";
            fs::read(path).map_err(|error| cannot_read(path, &error).help(help))
        };
        let (given, expected) = (read(input)?, decode(&read(&input.with_extension("out"))?));
        check_case(backend, (&printable(input), &given), &expected, warn)
    }
}

/// The `.in` file of each case, even if only its `.out` file is there.
fn inputs_in(folder: &Path) -> Outcome<BTreeSet<PathBuf>> {
    let paths: Vec<PathBuf> = fs::read_dir(folder)
        .and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect())
        .map_err(|error| refuse(cannot_read(folder, &error)))?;
    let is_part = |path: &&PathBuf| {
        path.extension().is_some_and(|own| own == "in" || own == "out")
            && path.file_name().is_some_and(|name| !name.as_encoded_bytes().starts_with(b"."))
    };
    let inputs: BTreeSet<_> =
        sort::gathered(paths.iter().filter(is_part).map(|p| p.with_extension("in")));
    if inputs.is_empty() {
        let error = Diagnostic::error("no-tests", format!("{} has no cases", printable(folder)));
        return Err(refuse(error.help("a case is a pair of files, NAME.in and NAME.out")));
    }
    Ok(inputs)
}

impl Tally {
    /// The exit status must be right even if nobody is reading, so this goes on when it cannot write.
    fn record(&mut self, title: &str, result: Result<(), Failure>, sources: &Sources) {
        let (word, colour, count) = match result {
            Ok(()) => ("ok  ", AnsiColor::Green.on_default(), &mut self.passed),
            Err(_) => ("FAIL", AnsiColor::Red.on_default().bold(), &mut self.failed),
        };
        *count += 1;
        let title = printable(title.replace(char::is_control, " "));
        let _ = writeln!(anstream::stdout(), "{colour}{word}{colour:#}  {title}");
        if let Err(Failure { problem, details }) = result {
            show(&problem, sources);
            if !details.is_empty() {
                say(&details);
            }
        }
    }
}
