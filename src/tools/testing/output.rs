//! Compares what was printed with what was expected, as a judge does.

use std::ops::ControlFlow;

use anstyle::AnsiColor;
use similar::{Algorithm, ChangeTag, DiffOp};

use super::{Failure, Named, drawing, judge};
use crate::diagnostic::Diagnostic;
use crate::engines::backend::Backend;
use crate::runtime::input::Source;
use crate::runtime::run::{self, Options, each_case};

/// The most lines of a diff that are shown.
const DIFF_LINES: usize = 40;
/// Unchanged lines on each side of a change.
const CONTEXT: usize = 2;
/// The lines after the first difference that are compared. A diff can take the square of this.
const COMPARED_LINES: usize = 3000;

/// The first line that differs, counted from 0.
pub fn first_difference<L: PartialEq>(
    [mut one, mut other]: [impl Iterator<Item = L>; 2],
) -> Option<usize> {
    let pairs = std::iter::repeat_with(|| (one.next(), other.next()));
    pairs.take_while(|pair| !matches!(pair, (None, None))).position(|(one, other)| one != other)
}

/// That line of what was expected and what was printed, and a diff. Only the lines near it are held.
pub fn difference<'t>(
    texts: [impl Iterator<Item = &'t str> + Clone; 2],
) -> Option<(usize, String)> {
    let first = first_difference(texts.clone())?;
    let (skipped, mut goes_on) = (first.saturating_sub(CONTEXT), false);
    let [expected, printed] = &texts.map(|lines| {
        let mut lines = lines.skip(skipped);
        let near = Vec::from_iter(lines.by_ref().take(first - skipped + COMPARED_LINES));
        goes_on |= lines.next().is_some();
        near
    });
    let edits = similar::capture_diff_slices(Algorithm::Myers, expected, printed);
    let (red, green) = (AnsiColor::Red.on_default(), AnsiColor::Green.on_default());
    let mut lines = vec![format!("{red}- expected{red:#}  {green}+ printed{green:#}")];
    for group in similar::group_diff_ops(edits, CONTEXT) {
        let start = skipped + group.first().map_or(0, |edit| edit.old_range().start);
        lines.extend((start > 0).then(|| format!("  (from line {})", start + 1)));
        for change in group.iter().flat_map(|edit| DiffOp::iter_changes(edit, expected, printed)) {
            let line = change.value().replace(|c: char| c.is_control() && c != '\t', "?");
            lines.push(match change.tag() {
                ChangeTag::Equal => format!("  {line}"),
                ChangeTag::Delete => format!("{red}- {line}{red:#}"),
                ChangeTag::Insert => format!("{green}+ {line}{green:#}"),
            });
        }
    }
    if lines.len() > DIFF_LINES {
        let at_least = if goes_on { "at least " } else { "" };
        let more = format!("  (and {at_least}{} more lines)", lines.len() - DIFF_LINES);
        lines.splice(DIFF_LINES.., [more]);
    }
    Some((first, lines.join("\n") + "\n"))
}

/// Blanks at the end of a line or of the text do not count.
pub fn lines(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.trim_end().lines().map(str::trim_end)
}

/// What the rules print for an input.
pub fn printed(
    backend: &Backend,
    (name, input): (&str, &[u8]),
    warn: &mut dyn FnMut(Diagnostic),
) -> Result<String, Diagnostic> {
    let mut printed = Vec::new();
    match run::run(backend, Source::new(name, input), Options::default(), &mut printed, warn) {
        Ok(()) => Ok(String::from_utf8_lossy(&printed).into_owned()),
        Err(run::Failure::Problem(problem)) => Err(problem),
        Err(run::Failure::Output(_)) => unreachable!("a vector takes any output"),
    }
}

/// Checks the answer to an input file. With `accept`, both it and the expected one must be right.
pub fn check_case(
    backend: &Backend,
    (name, input): (&str, &[u8]),
    expected: &Named,
    warn: &mut dyn FnMut(Diagnostic),
) -> Result<(), Failure> {
    let own =
        Named { name: "what `run` prints".into(), text: printed(backend, (name, input), warn)? };
    if backend.program.accept.is_some() {
        let objection = judge(backend, (name, input), &own, Some(expected), &mut drop)?;
        return objection.map_or(Ok(()), |objection| Err(objection.reason.into()));
    }
    let Some((line, diff)) = difference([lines(&expected.text), lines(&own.text)]) else {
        return Ok(());
    };
    let message = format!("the answer to {name} differs at line {}", line + 1);
    Err(Failure {
        problem: Diagnostic::error("test-failed", message),
        details: diff + &board_that_printed(backend, input, line),
    })
}

/// The board, as it was read, of the case that printed this line of the output.
pub fn board_that_printed(backend: &Backend, input: &[u8], line: usize) -> String {
    let (mut board, mut lines) = (String::new(), 0);
    let Some(run) = backend.program.run else { return board };
    let make = |case: &crate::runtime::input::Case| backend.engine(case.size);
    let replayed =
        each_case(backend, Source::new("", input), &mut drop, make, |case, mut engine| {
            if case.size.cells() > 1 {
                board =
                    format!("case {}:\n{}", case.number, drawing(&backend.program, &*engine, &[]));
            }
            engine.run(run)?;
            lines += memchr::memchr_iter(b'\n', engine.output()).count();
            Ok(if lines > line { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
        });
    replayed.map_or(String::new(), |()| board)
}
