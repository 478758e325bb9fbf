//! How a failure is shown.

use std::ops::Range;
use std::process::ExitStatus;
use std::time::Duration;

use anstyle::{AnsiColor, Style};

use super::process::{End, Ran};
use crate::diagnostic::{counted, harmless};
use crate::ir::Code;
use crate::tools::draw::{Picture, terminal};
use crate::tools::generate::{Generator, Sample, lines};

/// The most that is shown: lines of input, lines of output, characters of a line, and boards.
const INPUT_LINES: usize = 80;
const OUTPUT_LINES: usize = 24;
const LINE_WIDTH: usize = 200;
const BOARDS: usize = 3;
const BOARD_SIDE: usize = 40;

const HEADING: Style = Style::new().bold();
pub const ALARM: Style = AnsiColor::Red.on_default().bold();

pub struct Failure<'f> {
    pub sample: &'f Sample,
    pub ran: &'f Ran,
    /// What `accept` has against the output, as it is shown.
    pub objection: Option<String>,
    pub seed: u64,
    /// Which of the inputs failed first, from 1.
    pub input: u64,
    pub timeout: Duration,
    pub shrink_runs: u64,
    pub is_cut_short: bool,
    pub is_saved: bool,
}

impl Failure<'_> {
    pub fn describe(&self, generator: &mut Generator, code: &Code) -> String {
        let Failure { sample, ran, seed, input, .. } = self;
        let (kind, detail) = match ran.end {
            End::Exited(status) if status.success() => ("Wrong answer", String::new()),
            End::Exited(status) => ("Crash", format!(" {}", ending(status))),
            End::Flooded => ("Too much output", String::new()),
            _ => ("Time-out", format!(" It ran for more than {} s.", self.timeout.as_secs_f64())),
        };
        let runs = counted(self.shrink_runs, "run");
        let mut out = format!(
            "{ALARM}{kind}{ALARM:#} on input {input} (seed {seed}), shrunk in {runs}.{detail}\n"
        );
        let mut section = |title: &str, body: String| out += &(heading(title) + &body);

        let input = lines(sample.text.as_bytes());
        section("Input", excerpt(&input, 0..INPUT_LINES));
        let difference = sample.difference(&ran.stdout).filter(|_| self.objection.is_none());
        let last = difference
            .map_or(0, |wrong| wrong.case)
            .max(sample.cases.len().min(BOARDS).saturating_sub(1));
        for (index, case) in
            sample.cases.iter().enumerate().take(last + 1).skip((last + 1).saturating_sub(BOARDS))
        {
            let Some((size, codes)) = generator.board(case) else { continue };
            if size.height.max(size.width) <= BOARD_SIDE {
                let title = if sample.cases.len() > 1 {
                    format!("Board of case {}", index + 1)
                } else {
                    "Board".to_owned()
                };
                section(&title, terminal(Picture::of(code, size, &codes)));
            }
        }
        let (right, given) = (lines(&sample.answer), lines(&ran.stdout));
        let wrong = difference.map_or(0, |wrong| wrong.line);
        let first = if wrong < OUTPUT_LINES { 0 } else { wrong - OUTPUT_LINES / 2 };
        let title = if self.objection.is_some() { "One right answer" } else { "Right answer" };
        section(title, excerpt(&right, first..first + OUTPUT_LINES));
        let place = match difference {
            Some(_) if right.len() > 2 && !given.is_empty() => {
                format!(", wrong from line {}", wrong + 1)
            }
            _ => String::new(),
        };
        section(&format!("Your answer{place}"), excerpt(&given, first..first + OUTPUT_LINES));
        self.objection.iter().for_each(|reason| section("What is wrong", reason.clone()));
        out += &stream_section("Standard error", &ran.stderr);

        if self.is_cut_short {
            out += "\nShrinking stopped early, so a smaller input may fail too.\n";
        }
        let is_clipped =
            input.len() > INPUT_LINES || input.iter().any(|line| line.len() > LINE_WIDTH);
        if is_clipped && !self.is_saved {
            out += &format!("\nFor the whole input, add `--seed {seed} --save FILE`.\n");
        }
        out
    }
}

fn heading(title: &str) -> String {
    format!("\n{HEADING}{title}:{HEADING:#}\n")
}

/// Both ends of what was printed, if anything was: Java names an error first, and Python last.
pub fn stream_section(title: &str, printed: &[u8]) -> String {
    let printed = lines(printed);
    if printed.is_empty() {
        return String::new();
    }
    let (head, tail) = printed.split_at(printed.len().saturating_sub(OUTPUT_LINES / 2));
    let head = if head.is_empty() { String::new() } else { excerpt(head, 0..OUTPUT_LINES / 2) };
    heading(title) + &head + &excerpt(tail, 0..OUTPUT_LINES)
}

pub fn ending(status: ExitStatus) -> String {
    #[cfg(unix)]
    if let Some(signal) = std::os::unix::process::ExitStatusExt::signal(&status) {
        let name = signal_hook::low_level::signal_name(signal);
        return format!(
            "It was ended by {}.",
            name.map_or(format!("signal {signal}"), String::from)
        );
    }
    // Windows has no signals, and reports a crash as an exit status.
    let cause = match status.code().unwrap_or(-1) as u32 {
        0xC000_0005 => "an access violation, such as an index out of range",
        0xC000_0094 => "a division by zero",
        0xC000_00FD => "a stack overflow",
        0xC000_0135 => "a missing DLL: check that your compiler's folder is on the PATH",
        0xC000_0374 | 0xC000_0409 => "a failed check or damaged memory",
        code => return format!("Its exit status was {}.", code as i32),
    };
    format!("It was ended by {cause}.")
}

/// Some of the lines, made safe for a terminal.
fn excerpt(lines: &[&[u8]], shown: Range<usize>) -> String {
    if lines.is_empty() {
        return "(nothing)\n".to_owned();
    }
    let shown = shown.start.min(lines.len())..shown.end.min(lines.len());
    let left_out = |count: usize| match count {
        0 => String::new(),
        _ => format!("({} not shown)\n", counted(count, "line")),
    };
    let mut out = left_out(shown.start);
    for line in &lines[shown.clone()] {
        let line = String::from_utf8_lossy(line);
        for character in line.chars().take(LINE_WIDTH) {
            match character != '\t' && character.is_control() || character == '\u{feff}' {
                true => out.extend(character.escape_default()),
                false => out.push(character),
            }
        }
        out += if line.chars().nth(LINE_WIDTH).is_some() { "…\n" } else { "\n" };
    }
    harmless(&out) + &left_out(lines.len() - shown.end)
}
