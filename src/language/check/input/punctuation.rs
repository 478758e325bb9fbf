//! Lines with punctuation between their values: a text with holes, and a joined `repeat`.

use super::{Checker, Turn, misplaced};
use crate::diagnostic::Span;
use crate::ir::{InputKind, InputStep, Item, Passage, Read, all_steps};
use crate::language::syntax::ast;

impl Checker<'_> {
    pub(super) fn read_template(&mut self, parts: &[ast::Read], turn: Turn) -> Vec<Read> {
        let mut reads: Vec<Read> = parts.iter().flat_map(|part| self.read(part, turn)).collect();
        reads.retain(|read| !matches!(&read.item, Item::Literal(text) if text.is_empty()));
        reads.iter_mut().enumerate().for_each(|(index, read)| read.part = Some(index));
        let runs_on = |pair: &&[Read]| {
            let starts_with_digit = match &pair[1].item {
                Item::Literal(text) => text.starts_with(|c: char| c.is_ascii_digit()),
                item => has_digits(item),
            };
            has_digits(&pair[0].item) && starts_with_digit
        };
        if let Some(pair) = reads.windows(2).find(runs_on) {
            let help = "put a space or a mark after it; single digits are `packed digits[2]`";
            self.report(misplaced("nothing shows where this number ends", pair[0].span, help));
        }
        reads.first().into_iter().for_each(|first| self.refuse_in_json(first.span));
        reads
    }

    /// What stands between the turns of these steps, which must fit on one line.
    pub(super) fn joint(&mut self, joint: &Passage, steps: &[InputStep]) -> String {
        self.refuse_in_json(joint.span);
        if joint.text.is_empty() || joint.text.contains(|c: char| c == '\n' || c.is_ascii_digit()) {
            let help = "for example `\" \"`, `\",\"` or `\" -> \"`";
            self.report(misplaced("this cannot stand between turns", joint.span, help));
        }
        let takes_lines = |step: &&InputStep| {
            matches!(step.kind, InputKind::Grid(_) | InputKind::Move(_) | InputKind::Repeat(_))
        };
        if let Some(step) = all_steps(steps).into_iter().find(takes_lines) {
            let help = "its turns share one line, and hold values, lists and `if`s";
            self.report(misplaced("this cannot stand in a joined `repeat`", step.span, help));
        }
        joint.text.clone()
    }

    fn refuse_in_json(&mut self, span: Span) {
        if self.frame.reads_json {
            let help = "list the values alone, or leave out `json`";
            self.report(misplaced("JSON has its own punctuation", span, help));
        }
    }
}

fn has_digits(item: &Item) -> bool {
    matches!(item, Item::Number(_) | Item::Cell(_))
}
