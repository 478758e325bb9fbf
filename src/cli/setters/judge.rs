//! `gridrule judge`

use std::fs;
use std::path::{Path, PathBuf};

use crate::cli::files::read_whole;
use crate::cli::report::{Exit, Outcome, printable, say, show};
use crate::cli::rules::{EngineArgs, RulesArgs};
use crate::cli::save::cannot_write;
use crate::diagnostic::{Diagnostic, harmless};
use crate::engines::backend::Backend;
use crate::runtime::input::decode;
use crate::runtime::run::Objection;
use crate::tools::testing::{Named, judge};

/// The status for a fault of the rules, the input, the jury's answer or the command line.
pub const FAILED: u8 = 3;

/// By exit status, how testlib starts its message, and what it calls the outcome in XML.
const VERDICTS: [(&str, &str); 4] = [
    ("ok", "accepted"),
    ("wrong answer", "wrong-answer"),
    ("wrong output format", "presentation-error"),
    ("FAIL", "fail"),
];
const XML: &str = r#"<?xml version="1.0" encoding="windows-1251"?>"#;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    rules: RulesArgs,
    /// The judge's input
    input: PathBuf,
    /// What the program printed
    output: PathBuf,
    /// The jury's answer [default: what the rules print]
    answer: Option<PathBuf>,
    /// Also write the verdict to this file
    report: Option<PathBuf>,
    /// Write it as XML
    #[arg(allow_hyphen_values = true, value_parser = ["-appes", "-APPES"], value_name = "-appes")]
    as_xml: Option<String>,
    #[command(flatten)]
    engine: EngineArgs,
}

impl Args {
    pub fn execute(self) -> Outcome {
        let backend =
            self.rules.program_for_input().and_then(|program| self.engine.backend(program));
        let mut warnings = Vec::new();
        let judged = self.check_report().map(|()| {
            backend.as_ref().map(|backend| self.objection(backend, &mut |own| warnings.push(own)))
        });
        let has_report = judged.is_ok();
        let (status, reason) = match judged.unwrap_or_else(|error| Ok(Err(error))) {
            Ok(Ok(None)) => (0, None),
            Ok(Ok(Some(objection))) => {
                (1 + u8::from(objection.is_misprinted), Some(objection.reason))
            }
            Ok(Err(error)) => (FAILED, Some(error)),
            Err(_) => (FAILED, None),
        };
        let plain = if status == 0 { "the answer is right" } else { "the rules cannot be used" };
        let message = harmless(reason.as_ref().map_or(plain, |reason| &reason.message));
        say(&format!("{} {message}", VERDICTS[usize::from(status)].0));
        if let Ok(backend) = &backend {
            reason.iter().chain(&warnings).for_each(|own| show(own, &backend.program.sources));
        }
        if let Some(path) = self.report.as_ref().filter(|_| has_report) {
            self.write_report(path, status, &message).map_err(|_| Exit::Status(FAILED))?;
        }
        if status == 0 { Ok(()) } else { Err(Exit::Status(status)) }
    }

    fn objection(
        &self,
        backend: &Backend,
        warn: &mut dyn FnMut(Diagnostic),
    ) -> Result<Option<Objection>, Diagnostic> {
        let named =
            |path: &Path, bytes: &[u8]| Named { name: printable(path), text: decode(bytes) };
        let answer =
            self.answer.as_ref().map(|path| read_whole(path).map(|bytes| named(path, &bytes)));
        let (input, answer) = (read_whole(&self.input)?, answer.transpose()?);
        // A program that made no file has printed nothing.
        let is_there = self.output.exists() || self.output == Path::new("-");
        let output = if is_there { read_whole(&self.output)? } else { Vec::new() };
        let (name, output) = (printable(&self.input), named(&self.output, &output));
        let mut objection = judge(backend, (&name, &input), &output, answer.as_ref(), warn)?;
        if let Some(objection) = objection.as_mut().filter(|_| !is_there) {
            objection.is_misprinted = true;
            objection.reason =
                Diagnostic::error("wrong-answer", format!("there is no file {}", output.name));
        }
        Ok(objection)
    }

    /// A report replaces only an earlier one.
    fn check_report(&self) -> Result<(), Diagnostic> {
        let Some(path) = &self.report else { return Ok(()) };
        let old = if path.is_file() { read_whole(path)? } else { Vec::new() };
        let starts = VERDICTS.iter().map(|(start, _)| format!("{start} ")).chain([XML.into()]);
        let is_report = starts.into_iter().any(|start| old.starts_with(start.as_bytes()))
            && old.trim_ascii_end().iter().all(|&byte| byte != b'\n');
        let mut others = [&self.input, &self.output].into_iter().chain(&self.answer);
        if !old.is_empty() && !is_report
            || others.any(|other| same_file::is_same_file(path, other).unwrap_or(false))
        {
            let error =
                Diagnostic::error("file-exists", format!("{} is not a report", printable(path)));
            return Err(error.help("it was left as it is; name another file for the verdict"));
        }
        Ok(())
    }

    fn write_report(&self, path: &Path, status: u8, message: &str) -> Outcome {
        let (start, outcome) = VERDICTS[usize::from(status)];
        let escaped = |c: char| match c {
            ' '..='~' if !"<>&\"".contains(c) => c.to_string(),
            _ => format!("&#{};", c as u32),
        };
        let text = match self.as_xml {
            Some(_) => {
                let message: String = message.chars().map(escaped).collect();
                format!("{XML}<result outcome = \"{outcome}\">{message}</result>\n")
            }
            None => format!("{start} {}\n", message.replace('\n', " ")),
        };
        fs::write(path, text).map_err(|error| cannot_write(path, &error))
    }
}
