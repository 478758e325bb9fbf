//! Describes compiled rules: their options, and the strategy that each rule was given.
//!
//! The strategies of `fillings` depend on the puzzle, so [`searches`] runs the rules on one.

mod searches;

use std::fmt::{self, Display, Formatter};

use crate::diagnostic::Span;
use crate::engines::backend::Backend;
use crate::engines::kernel::engine::Kernels;
use crate::engines::kernel::notes::Note;
use crate::engines::lanes::LANES;
use crate::engines::layered::flat_size;
use crate::ir::{Entry, InputKind, InputStep, Moment, Outcome, Program, Size, all_steps};
use crate::runtime::game::Game;
use crate::runtime::many_games::{Replayer, try_lanes};
pub use searches::Searches;

/// A board of each kind that the input may ask for, since each kind has strategies of its own.
const KINDS_OF_BOARD: [(usize, &str); 3] =
    [(8, "up to 64 cells"), (19, "65 to 512 cells"), (100, "over 512 cells")];

pub struct Explanation<'e>(pub &'e Backend, pub Option<Searches>);

impl Display for Explanation<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let program = &*self.0.program;
        if !program.doc.is_empty() {
            writeln!(f, "{}\n", program.doc)?;
        }
        self.options(f)?;
        let known = crate::language::lint::Known::new(program).board;
        match known {
            Some((size, _)) => writeln!(
                f,
                "Board: {size}; a region is {}",
                crate::engines::kernel::representation(flat_size(size))
            )?,
            None if !program.has_board() => writeln!(f, "Board: none")?,
            None => {
                writeln!(f, "Board: sized by the input; a region is a bitboard to suit each size")?
            }
        }
        let Some(plan) = &self.0.plan else { return Ok(()) };
        if let Ok(game) = Game::new(self.0) {
            match try_lanes(self.0, game.size()) {
                Some(Err(refusal)) => {
                    writeln!(
                        f,
                        "Playouts and perft: one position at a time, because {}",
                        refusal.reason
                    )?;
                    self.blame(f, refusal.blamed, "  ")?;
                }
                _ => writeln!(f, "Playouts and perft: {LANES} positions at a time")?,
            }
            if Replayer::new(self.0, game.size()).is_some() {
                writeln!(f, "Logs of moves: {LANES} cases at a time")?;
            }
        }
        let sizes: Vec<Size> = match known {
            Some((size, _)) => vec![size],
            None if !program.has_board() => vec![Size::UNIT],
            None => KINDS_OF_BOARD.iter().map(|&(side, _)| Size::flat(side, side)).collect(),
        };
        let engine =
            |size| Kernels::new(plan.clone(), flat_size(size), self.0.isa, self.0.compiling);
        let mut engines: Vec<Kernels> = sizes.into_iter().map(engine).collect();
        for (title, entries) in rules(program) {
            let notes = |engine: &mut Kernels| {
                entries.iter().flat_map(|&entry| engine.notes(entry)).collect()
            };
            self.strategies(f, &title, &engines.iter_mut().map(notes).collect::<Vec<_>>())?;
        }
        match &self.1 {
            Some(Searches { tried_on, notes }) if notes.is_empty() => {
                writeln!(f, "\nfillings\n  No search ran on {tried_on}. Name one after the rules.")
            }
            Some(Searches { tried_on, notes }) => {
                self.strategies(f, &format!("fillings, on {tried_on}"), std::slice::from_ref(notes))
            }
            None => Ok(()),
        }
    }
}

impl Explanation<'_> {
    /// `by_board` has the notes for the one size of board, or for each of [`KINDS_OF_BOARD`].
    fn strategies(
        &self,
        f: &mut Formatter<'_>,
        title: &str,
        by_board: &[Vec<Note>],
    ) -> fmt::Result {
        let mut shown: Vec<&Note> = Vec::new();
        for note in by_board.iter().flatten() {
            if !shown.contains(&note) {
                let after_its_like =
                    shown.iter().rposition(|own| own.span == note.span).map(|place| place + 1);
                shown.insert(after_its_like.unwrap_or(shown.len()), note);
            }
        }
        if !shown.is_empty() {
            writeln!(f, "\n{title}")?;
        }
        for notes in shown.chunk_by(|a, b| a.span == b.span) {
            writeln!(f, "  {}  {}", self.place(notes[0].span), self.quote(notes[0].span))?;
            for note in notes {
                let kinds =
                    by_board.iter().zip(KINDS_OF_BOARD).filter(|(own, _)| own.contains(note));
                let kinds: Vec<&str> = kinds.map(|(_, (_, kind))| kind).collect();
                let because = note
                    .refusal
                    .map_or(String::new(), |refusal| format!(", because {}", refusal.reason));
                write!(f, "      {}{because}", note.strategy)?;
                match kinds.len() == by_board.len() {
                    true => writeln!(f)?,
                    false => writeln!(f, " [{}]", kinds.join("; "))?,
                }
                if let Some(refusal) = note.refusal.filter(|refusal| refusal.blamed != note.span) {
                    self.blame(f, refusal.blamed, "        ")?;
                }
            }
        }
        Ok(())
    }

    fn blame(&self, f: &mut Formatter<'_>, span: Span, indent: &str) -> fmt::Result {
        match span == Span::default() {
            true => Ok(()),
            false => writeln!(f, "{indent}see {}  {}", self.place(span), self.quote(span)),
        }
    }

    fn options(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let program = &*self.0.program;
        writeln!(f, "Options:{}", if program.options.is_empty() { " none" } else { "" })?;
        for option in &program.options {
            let allowed = option
                .allowed
                .as_ref()
                .map_or(String::new(), |own| format!(" in {}", program.sources.slice(own.span)));
            let supplied =
                if option.from_input.is_some() { "In `run`, the input supplies it." } else { "" };
            let line = format!("{} = {}{allowed}", option.name, option.value.setting());
            writeln!(
                f,
                "{}",
                format!("  {line:28}  {}", format!("{} {supplied}", option.doc).trim()).trim_end()
            )?;
        }
        writeln!(f)
    }

    fn place(&self, span: Span) -> String {
        let sources = &self.0.program.sources;
        match span.file.0 {
            0 => format!("line {}", sources.line(span)),
            _ => format!("line {} of {}", sources.line(span), sources.name(span.file)),
        }
    }

    fn quote(&self, span: Span) -> String {
        let words: Vec<&str> = self.0.program.sources.slice(span).split_whitespace().collect();
        let text: String = words.join(" ").chars().filter(|c| !c.is_control()).collect();
        if text.chars().count() > 70 {
            text.chars().take(67).chain("...".chars()).collect()
        } else {
            text
        }
    }
}

/// The parts of a program in reading order, each with its entries.
fn rules(program: &Program) -> Vec<(String, Vec<Entry>)> {
    let mut rules = vec![("setup".to_owned(), vec![program.setup])];
    for rule in program.game.iter().flat_map(|game| &game.moves) {
        let legal = rule
            .choices
            .iter()
            .map(|choice| choice.legal)
            .chain(rule.choices.last().is_none_or(|last| !last.is_cell).then_some(rule.guard));
        rules.push((format!("move {}: finding the legal moves", rule.name), legal.collect()));
        rules.push((format!("move {}: making one", rule.name), vec![rule.body]));
    }
    for when in program.game.iter().flat_map(|game| &game.whens) {
        let moment = match when.moment {
            Moment::Moved => "moved",
            Moment::Stuck => "stuck",
            Moment::AllStuck => "all stuck",
        };
        let score = if let Outcome::Most { score, .. } = when.outcome { Some(score) } else { None };
        rules.push((format!("when {moment}"), [when.condition].into_iter().chain(score).collect()));
    }
    rules.extend(
        program.input.iter().map(|input| ("input".to_owned(), input_entries(&input.steps))),
    );
    rules.extend(program.run.map(|run| ("run".to_owned(), vec![run])));
    rules
}

fn input_entries(steps: &[InputStep]) -> Vec<Entry> {
    let entries = all_steps(steps).into_iter().filter_map(|step| match step.kind {
        InputKind::Require(entry) | InputKind::Do(entry) => Some(entry),
        _ => None,
    });
    entries.collect()
}
