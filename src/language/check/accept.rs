//! The `accept` block, which reads a program's output as `input` reads the input.

use super::Checker;
use super::declarations::names_read;
use super::input::misplaced;
use crate::diagnostic::Diagnostic;
use crate::ir::{Accept, Cases, Coordinates, Entry, Input, Program, all_steps};
use crate::language::syntax::ast::{self, InputKind, ItemKind};

impl Checker<'_> {
    pub(super) fn accept(&mut self, program: &Program) -> Option<Accept> {
        let (item, block) = self.declarations.one(|kind| match kind {
            ItemKind::Accept(block) => Some(block),
            _ => None,
        })?;
        let find =
            |is_it: fn(&ItemKind) -> bool| self.declarations.one(|kind| is_it(kind).then_some(()));
        let Some((run, ())) = find(|kind| matches!(kind, ItemKind::Run(..))) else {
            let error = Diagnostic::error("incomplete", "`accept` needs a `run` block");
            let help = "add `run { print ... }`, which gives one right answer";
            return self.fail(error.at(item.keyword, "this judges an answer").help(help));
        };
        // A variant that prints something else is not judged by what its parent printed.
        if run.span.file < item.span.file {
            return None;
        } else if let Some((totals, ())) = find(|kind| matches!(kind, ItemKind::Finally(_))) {
            return self.fail(
                Diagnostic::error("wrong-place", "`accept` cannot judge what `finally` prints")
                    .at(item.keyword, "this reads the answer to each case")
                    .at(totals.keyword, "this runs after them all")
                    .help("remove one of them"),
            );
        }
        self.refuse_steps_of_input(&block.steps)?;
        self.check_distinct(names_read(&block.steps, &|name| self.declarations.is_def(name)));
        let first = self.code.entries.len();
        // As in a `repeat`, only the block sees the names that it reads.
        let steps = self.top_level(item.span, |this| {
            this.frame.reads_json = block.is_json;
            this.input_steps(&block.steps, Some(0))
        });
        if let Some(line) =
            all_steps(&steps).iter().find(|own| own.reads().iter().any(|read| read.is_optional))
        {
            self.report(misplaced("an answer has no `optional` line", line.span, "use an `if`"));
        }
        let is_single =
            program.input.as_ref().is_none_or(|input| matches!(input.cases, Cases::One));
        let is_stated = block.coordinates != Coordinates::default();
        let form = Input {
            cases: if is_single { Cases::One } else { Cases::Until(None) },
            is_json: block.is_json,
            coordinates: if is_stated { block.coordinates } else { self.declarations.printed },
            ..Input::new(steps, item.keyword)
        };
        program.game.iter().for_each(|game| self.check_logged_moves(&form, game));
        Some(Accept { form, entries: (first..self.code.entries.len()).map(Entry).collect() })
    }

    fn refuse_steps_of_input(&mut self, steps: &[ast::InputStep]) -> Option<()> {
        for step in steps {
            let (message, help) = match &step.kind {
                InputKind::Cases(_) => (
                    "`accept` reads the answer to one case",
                    "remove this line: it runs for each case",
                ),
                InputKind::Grid(grid) if grid.name.is_none() => {
                    ("the board holds the input", "name this grid, as in `grid as answer`")
                }
                _ => continue,
            };
            return self.fail(misplaced(message, step.span, help));
        }
        Some(())
    }
}
