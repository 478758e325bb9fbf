//! Decides whether an output is right: by `accept`, or else by comparing it with the answer.

use super::output::{first_difference, lines, printed};
use crate::diagnostic::{Diagnostic, Excerpt};
use crate::engines::backend::Backend;
use crate::runtime::input::Source;
use crate::runtime::run::{Objection, judge_output};

pub struct Named {
    pub name: String,
    pub text: String,
}

/// With no `answer`, the rules give it. An error is a fault of the rules, the input or the answer.
pub fn judge(
    backend: &Backend,
    (name, input): (&str, &[u8]),
    output: &Named,
    answer: Option<&Named>,
    warn: &mut dyn FnMut(Diagnostic),
) -> Result<Option<Objection>, Diagnostic> {
    let Some(accept) = &backend.program.accept else {
        return Ok(match answer {
            Some(answer) => compare(output, &answer.text),
            None => compare(output, &printed(backend, (name, input), warn)?),
        });
    };
    let judged = |own: &Named, warn: &mut dyn FnMut(Diagnostic)| {
        judge_output(backend, accept, Source::new(name, input), (&own.name, &own.text), warn)
    };
    if let Some(answer) = answer
        && let Some(Objection { mut reason, .. }) = judged(answer, &mut drop)?
    {
        reason.message = format!("`accept` refuses {}: {}", answer.name, reason.message);
        return Err(reason.help("that should be a right answer, so mend it or `accept`"));
    }
    judged(output, warn)
}

fn compare(output: &Named, answer: &str) -> Option<Objection> {
    let line = first_difference([lines(answer), lines(&output.text)])?;
    let message = match lines(answer).nth(line) {
        Some(right) => format!("line {} should be `{right:.60}`", line + 1),
        None => "the output goes on after the last answer".to_owned(),
    };
    let start: usize = output.text.split_inclusive('\n').take(line).map(str::len).sum();
    let bytes = start..start + lines(&output.text).nth(line).map_or(0, str::len);
    let excerpt = Excerpt::cut(&output.name, output.text.as_bytes(), 1, bytes, "this differs");
    let reason = Diagnostic::error("wrong-answer", message).showing(excerpt);
    Some(Objection { case: 1, is_misprinted: false, reason })
}
