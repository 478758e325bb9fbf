//! `gridrule run --trace` and `--svg`

use std::io;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use crate::cli::picture_file::{self, PANELS, check_destination, picture_name};
use crate::cli::report::{Outcome, fail, say};
use crate::cli::save::cannot_write;
use crate::diagnostic::Diagnostic;
use crate::engines::backend::Backend;
use crate::ir::Program;
use crate::runtime::input::Source;
use crate::tools::trace::{
    Answer, Change, answer_drawing, answers_svg, change_drawing, totals_drawing, trace,
};

#[derive(clap::Args)]
pub struct PictureArgs {
    /// Draw each change of the board, and what gave the answer, on standard error
    #[arg(long)]
    trace: bool,
    /// Save a picture of the final board and what gave the answer
    #[arg(long, value_name = "FILE", value_parser = picture_name)]
    svg: Option<PathBuf>,
}

impl PictureArgs {
    /// Traces the input if that is asked for, and then lets `answer` read it as usual, so that
    /// the output is the same either way.
    pub fn around(
        &self,
        backend: &Backend,
        input: Option<&Path>,
        mut source: Source<'static>,
        answer: impl FnOnce(Source<'static>) -> Outcome,
    ) -> Outcome {
        if !self.trace && self.svg.is_none() {
            return answer(source);
        }
        let program = &backend.program;
        self.svg.as_deref().map_or(Ok(()), |path| check_destination(path, input))?;
        while source.refill().map_err(|problem| fail(&problem, &program.sources))? {}
        let traced = self.follow(backend, source.text());
        answer(source)?;
        let answers = traced.map_err(|mut problem| {
            problem.message += ", on the slower engine that draws pictures";
            fail(&problem, &program.sources)
        })?;
        self.svg.as_deref().map_or(Ok(()), |path| save(path, program, &answers))
    }

    /// Keeps one more answer than a picture can hold, if there are that many.
    fn follow(&self, backend: &Backend, input: &[u8]) -> Result<Vec<Answer>, Diagnostic> {
        let (program, is_drawn, mut answers) = (backend.program.clone(), self.trace, Vec::new());
        let on_change = Rc::new(move |change: &Change| {
            if is_drawn {
                say(&change_drawing(&program, change));
            }
        });
        let totals = trace(backend, Source::new("the input", input), on_change, |answer| {
            if is_drawn {
                say(&answer_drawing(&backend.program, &answer));
            }
            answers.extend((answers.len() <= PANELS).then_some(answer));
            let goes_on = is_drawn || answers.len() <= PANELS;
            if goes_on { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        })?;
        totals.filter(|_| is_drawn).into_iter().for_each(|printed| say(&totals_drawing(&printed)));
        Ok(answers)
    }
}

fn save(path: &Path, program: &Program, answers: &[Answer]) -> Outcome {
    let shown = &answers[..answers.len().min(PANELS)];
    picture_file::check_sizes(shown.iter().map(|answer| answer.size))?;
    if shown.is_empty() {
        return Err(cannot_write(path, &io::Error::other("the input has no case to draw")));
    }
    picture_file::save(
        path,
        &answers_svg(program, shown),
        (answers.len() > PANELS).then_some("cases"),
    )
}
