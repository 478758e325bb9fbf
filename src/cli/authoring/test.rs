//! `gridrule test`

use std::collections::BTreeMap;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anstyle::AnsiColor;

use crate::cli::files::{DiskLoader, cannot_read, find_rules};
use crate::cli::report::{Exit, Outcome, fail, printable, refuse, say, show};
use crate::cli::rules::{EngineArgs, Settings};
use crate::diagnostic::{Diagnostic, Sources, Span, counted};
use crate::engines::backend::Backend;
use crate::runtime::input::decode;
use crate::support::sort;
use crate::tools::testing::{Failure, Named, Suite, check_case};

#[derive(clap::Args)]
pub struct Args {
    /// Rule files, or names of built-in ones
    #[arg(required = true)]
    rules: Vec<PathBuf>,
    /// Also check each NAME.in in this folder against NAME.out or NAME.ans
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
        let cases = self.cases.as_deref().map_or(Ok(Cases::new()), cases_in)?;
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

    fn test_file(&self, rules: &Path, cases: &Cases, tally: &mut Tally) -> Outcome {
        let (file, settings) = (find_rules(rules)?, &self.settings.values);
        let mut suite = Suite::new(file, &DiskLoader, settings, self.engine.engine)?;
        let backend = self.engine.tuned(suite.backend)?;
        suite.backend = backend.clone();
        let (program, title) = (&*backend.program, printable(rules));
        let (sources, warn) = (&program.sources, &mut |warning| show(&warning, &program.sources));
        if program.tests.is_empty() && cases.is_empty() {
            let error = Diagnostic::error("no-tests", format!("{title} has no tests"))
                .at(Span::default(), "in this file")
                .help("add `test \"name\" { ... }`, or give a folder of cases with `--cases`");
            return Err(fail(&error, sources));
        }
        for (index, test) in program.tests.iter().enumerate() {
            tally.record(&format!("{title}: {}", test.name.text), suite.run(index, warn), sources);
        }
        if !cases.is_empty() {
            program.options_suit_input().map_err(|error| fail(&error, sources))?;
        }
        for (input, answer) in cases {
            let result = self.test_case(&backend, [input, answer], warn);
            tally.record(&format!("{title}: {}", printable(input)), result, sources);
        }
        Ok(())
    }

    fn test_case(
        &self,
        backend: &Backend,
        [input, answer]: [&Path; 2],
        warn: &mut dyn FnMut(Diagnostic),
    ) -> Result<(), Failure> {
        let read = |path: &Path| {
            let help = "a case is a pair of files, such as `sample-1.in` and `sample-1.out`";
            fs::read(path).map_err(|error| cannot_read(path, &error).help(help))
        };
        let (given, expected) = (read(input)?, decode(&read(answer)?));
        let expected = Named { name: printable(answer), text: expected };
        check_case(backend, (&printable(input), &given), &expected, warn)
    }
}

/// The file of each input, and that of its answer.
type Cases = BTreeMap<PathBuf, PathBuf>;

const CASE_NAMES: &str =
    "a case is NAME.in with NAME.out or NAME.ans, or sample_input.txt with sample_output.txt";

/// The case that a file belongs to. An `.in` or `.out` file makes one even if the other is missing.
fn case_of(path: &Path) -> Option<(PathBuf, PathBuf)> {
    let name = path.file_name().filter(|name| !name.as_encoded_bytes().starts_with(b"."))?;
    if let Some(start) = name.to_str().and_then(|name| name.strip_suffix("sample_input.txt")) {
        let answer = path.with_file_name(format!("{start}sample_output.txt"));
        return answer.exists().then(|| (path.to_owned(), answer));
    }
    let [input, out, ans] = ["in", "out", "ans"].map(|extension| path.with_extension(extension));
    let answer = if !out.exists() && ans.exists() { ans } else { out };
    path.extension().is_some_and(|own| own == "in" || own == "out").then_some((input, answer))
}

fn cases_in(folder: &Path) -> Outcome<Cases> {
    let paths: Vec<PathBuf> = fs::read_dir(folder)
        .and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect())
        .map_err(|error| refuse(cannot_read(folder, &error)))?;
    let inputs: Cases = sort::gathered(paths.iter().filter_map(|path| case_of(path)));
    if inputs.is_empty() {
        let error = Diagnostic::error("no-tests", format!("{} has no cases", printable(folder)));
        return Err(refuse(error.help(CASE_NAMES)));
    }
    let looks_like_input = |path: &&PathBuf| {
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        !name.starts_with('.')
            && (name.ends_with(".in") || name.ends_with(".in.txt") || name.contains("sample_input"))
    };
    for path in paths.iter().filter(|path| !inputs.contains_key(*path)).filter(looks_like_input) {
        say(&format!("note: {} is left out, as {CASE_NAMES}", printable(path)));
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
