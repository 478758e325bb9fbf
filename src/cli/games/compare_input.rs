//! `gridrule compare --input`

use std::io::{self, Write};
use std::path::Path;

use serde_json::json;

use super::compare::{SIDES, legend};
use crate::cli::files::Text;
use crate::cli::report::{Outcome, fail, show};
use crate::cli::rules::{EngineArgs, RulesArgs};
use crate::diagnostic::counted;
use crate::runtime::input::Source;
use crate::tools::analysis::answers;

pub fn execute(
    sides: &[RulesArgs; 2],
    engine: &EngineArgs,
    input: &Path,
    as_json: bool,
) -> Outcome {
    let backend = |side: &RulesArgs| engine.backend(side.program_for_input()?);
    let backends = [backend(&sides[0])?, backend(&sides[1])?];
    let Text { name, text } = Text::read(input)?;
    let answer = |side: usize| answers(&backends[side], Source::new(&name, text.as_bytes()));
    let answered = backends[0].threads.map(backends.len(), answer);
    let (mut outputs, mut has_warned) = (Vec::new(), false);
    for ((side, backend), answered) in SIDES.iter().zip(&backends).zip(answered) {
        let blame = |mut problem: crate::diagnostic::Diagnostic| {
            problem.message = format!("under the {side}, {}", problem.message);
            problem
        };
        let sources = &backend.program.sources;
        let (answers, broken) = answered.map_err(|problem| fail(&blame(problem), sources))?;
        if let Some(broken) = broken.filter(|_| !has_warned) {
            show(&blame(broken).help("the input is answered as it stands").into_warning(), sources);
            has_warned = true;
        }
        outputs.push(answers);
    }

    let cases = outputs[0].len().max(outputs[1].len());
    let both = |case: usize| {
        [0, 1].map(|side| outputs[side].get(case).map(|text| text.trim_end_matches('\n')))
    };
    let different: Vec<usize> =
        (0..cases).filter(|&case| outputs[0].get(case) != outputs[1].get(case)).collect();
    let mut out = io::BufWriter::new(io::stdout().lock());
    if as_json {
        let entry = |&case: &usize| json!({"case": case + 1, "rules": both(case)[0], "variant": both(case)[1]});
        let differences: Vec<_> = different.iter().map(entry).collect();
        writeln!(out, "{}", json!({"cases": cases, "differences": differences}))?;
        return Ok(out.flush()?);
    }
    writeln!(out, "{}", legend(sides))?;
    for &case in &different {
        writeln!(out, "case {}", case + 1)?;
        for (side, answer) in SIDES.iter().zip(both(case)) {
            let answer = answer.unwrap_or("(no such case)").replace('\n', "\n            ");
            writeln!(out, "  {:8}  {answer}", format!("{side}:"))?;
        }
    }
    writeln!(out, "The answers differ in {} of {}.", different.len(), counted(cases, "case"))?;
    Ok(out.flush()?)
}
