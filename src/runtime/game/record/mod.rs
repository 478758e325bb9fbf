//! Files of games: one game a line, PGN, SGF or Gomocup's `.psq`. The start of the file shows which.

mod pgn;
mod psq;
mod sgf;

use std::ops::Range;

use super::loading::Given;
use super::words::{is_blank, lines, split};
use super::{Flaw, Game, Move};
use crate::diagnostic::Diagnostic;
use crate::engines::backend::Backend;
use crate::ir::{Cell, PieceId, Size};

/// One game, as places in the text that it was read from.
#[derive(Clone, Debug)]
pub struct Record {
    pub first_line: Range<usize>,
    /// The board that it was played on, if it says.
    pub size: Option<Size>,
    /// As `--set` would take it.
    pub komi: Option<String>,
    parts: Vec<RecordPart>,
}

#[derive(Clone, Debug)]
enum RecordPart {
    Words(Range<usize>),
    /// A move that is given by its place, whatever that is called.
    Cell(Cell, Range<usize>),
    Pass(Range<usize>),
    Position(Range<usize>),
    /// What to change on the board, and who moves then.
    Setup(Vec<Block>, Option<Colour>),
    /// The next move is this player's.
    Turn(Colour, Range<usize>),
    Unreadable(Flaw),
}

/// The corners of a rectangle, whose stones fill it, if anyone's do, and where the text says so.
type Block = ([Cell; 2], Option<Colour>, Range<usize>);

/// The player of that name, or else the first or the second.
#[derive(Clone, Copy, Debug)]
enum Colour {
    Black,
    White,
}

impl Colour {
    fn player(self, game: &Game) -> PieceId {
        let players = &game.program().code.pieces.players;
        let [black, white] = ["black", "white"]
            .map(|name| players.iter().copied().find(|&player| game.name_of(player) == name));
        let other = |taken| players.iter().copied().find(|&player| Some(player) != taken);
        let black = black.or(other(white)).unwrap_or(players[0]);
        match self {
            Colour::Black => black,
            Colour::White => white.or(other(Some(black))).unwrap_or(black),
        }
    }
}

fn bad_record(message: impl Into<String>, help: &str, bytes: Range<usize>) -> Flaw {
    Flaw::new(Diagnostic::error("bad-record", message.into()).help(help), bytes, "here")
}

impl Record {
    fn new(first_line: Range<usize>) -> Self {
        Self { first_line, size: None, komi: None, parts: Vec::new() }
    }

    fn unreadable(&mut self, bytes: Range<usize>, message: &str, help: &str) {
        self.parts.push(RecordPart::Unreadable(bad_record(message, help, bytes)));
    }

    /// As [`Game::play_written`]. `text` is the one that was given to [`records`].
    pub fn play(&self, text: &str, game: &mut Game) -> Result<Vec<Move>, Flaw> {
        if let Some(size) = self.size.filter(|&size| size != game.size()) {
            let message = format!("this game is on a board of {size}, not {}", game.size());
            let problem = Diagnostic::error("bad-record", message)
                .help("replay it with rules whose board has that size");
            return Err(Flaw::new(problem, self.first_line.clone(), "it says so here"));
        }
        let (mut played, mut end) = (Vec::new(), self.first_line.end);
        for part in &self.parts {
            end = part.play(text, end, game, &mut played)?;
        }
        game.pass_after(end)?;
        Ok(played)
    }
}

impl RecordPart {
    /// `start` is where the part before it ends in the text. Gives where this one does.
    fn play(
        &self,
        text: &str,
        start: usize,
        game: &mut Game,
        played: &mut Vec<Move>,
    ) -> Result<usize, Flaw> {
        let at = |bytes: &Range<usize>, flaw| Flaw { bytes: bytes.clone(), ..flaw };
        let bytes = match self {
            RecordPart::Words(bytes) => {
                game.play_words(text, bytes.clone(), played).map(|()| bytes)?
            }
            RecordPart::Cell(cell, bytes) => {
                place(game, *cell, bytes)?;
                game.play_word(&game.cell_name(*cell), played).map_err(|flaw| at(bytes, flaw))?;
                bytes
            }
            RecordPart::Pass(bytes) => {
                game.play_word("pass", played).map(|()| bytes).map_err(|flaw| at(bytes, flaw))?
            }
            RecordPart::Position(bytes) => {
                let loaded = game.load_position(&text[bytes.clone()], None);
                let within = |own: &Range<usize>| bytes.start + own.start..bytes.start + own.end;
                loaded.map(|()| bytes).map_err(|flaw| at(&within(&flaw.bytes), flaw))?
            }
            RecordPart::Setup(blocks, turn) => {
                let (mut codes, mut last) = (game.board(), start..start);
                for ([first, end], colour, bytes) in blocks {
                    let piece = colour.map_or(0, |colour| colour.player(game));
                    let pieces = &game.program().code.pieces;
                    let own = pieces
                        .standing_for(piece)
                        .first()
                        .map(|&own| *pieces.all[own].codes.start());
                    let code = own.unwrap_or(pieces.blank);
                    for row in first.row.min(end.row)..=first.row.max(end.row) {
                        for col in first.col.min(end.col)..=first.col.max(end.col) {
                            codes[place(game, Cell::new(row, col), bytes)?] = code;
                        }
                    }
                    last = bytes.clone();
                }
                let turn = turn.map(|colour| colour.player(game));
                let given = Given { codes, turn, fields: Vec::new() };
                let Err(problem) = game.set_position(given) else { return Ok(last.end) };
                return Err(Flaw::new(problem, last, "in this position"));
            }
            RecordPart::Turn(colour, bytes) => {
                if game.mover() != colour.player(game) {
                    game.pass_after(bytes.start)?;
                }
                if game.mover() != colour.player(game) && game.ending().is_none() {
                    let message = format!("it is {}'s turn", game.name_of(game.mover()));
                    let help = "check that these are the rules it was played by";
                    return Err(bad_record(message, help, bytes.clone()));
                }
                bytes
            }
            RecordPart::Unreadable(flaw) => return Err(flaw.clone()),
        };
        Ok(bytes.end)
    }
}

fn place(game: &Game, cell: Cell, bytes: &Range<usize>) -> Result<usize, Flaw> {
    game.size().index(cell).ok_or_else(|| {
        let message = format!("column {}, row {} is off the board", cell.col, cell.row);
        let problem = Diagnostic::error("illegal-move", message);
        Flaw::new(problem.help(format!("the board is {}", game.size())), bytes.clone(), "here")
    })
}

/// The games in a decoded text. A game that cannot be read says so when it is played.
pub fn records(text: &str, backend: &Backend) -> Vec<Record> {
    let lines: Vec<Range<usize>> =
        lines(text).filter(|line| !text[line.clone()].starts_with('#')).collect();
    let Some(first) = lines.first() else { return Vec::new() };
    let start = &text[first.start..];
    let is_tag = |line: &Range<usize>| text[line.clone()].starts_with('[');
    if let Some(format) = foreign_format(start) {
        let mut record = Record::new(first.clone());
        let help = "convert it to PGN or SGF, or to one game a line";
        let sign = first.start..first.start + start.chars().next().map_or(0, char::len_utf8);
        record.unreadable(sign, &format!("this looks like {format}, which I cannot read"), help);
        vec![record]
    } else if start.starts_with(['[', '{', ';', '%']) && lines.iter().any(is_tag)
        || pgn::is_untagged(lines.iter().map(|line| &text[line.clone()]))
    {
        let mut rules = backend.program.game.iter().flat_map(|game| &game.moves);
        pgn::records(text, backend.naming.is_numbered || rules.any(|rule| rule.spelling.is_some()))
    } else if start.starts_with('(') {
        sgf::records(text, first.start)
    } else if start.starts_with(psq::HEADING) {
        psq::records(text, &lines)
    } else {
        let games = without_scores(text, &lines).unwrap_or(lines).into_iter();
        games
            .map(|line| Record {
                parts: vec![RecordPart::Words(line.clone())],
                ..Record::new(line)
            })
            .collect()
    }
}

fn foreign_format(start: &str) -> Option<&'static str> {
    // SGF gives its game a number.
    let game = start.strip_prefix("(;GM[").and_then(|rest| rest.chars().next());
    if game.is_some_and(char::is_alphabetic) {
        Some("GGF")
    } else if start.starts_with('<') {
        Some("XML, such as RIF")
    } else {
        let is_binary = start.chars().take(16).any(|c| c.is_control() && !is_blank(c));
        is_binary.then_some("a binary file, such as WTHOR")
    }
}

/// Sets of test positions have a game's columns, packed, and then its score. That is not so if
/// every line could as well be two short groups of moves.
fn without_scores(text: &str, lines: &[Range<usize>]) -> Option<Vec<Range<usize>>> {
    let mut is_plain = false;
    let game = |line: &Range<usize>| {
        let mut words = split(text, line.clone(), is_blank);
        let (moves, score, None) = (words.next()?, words.next()?, words.next()) else {
            return None;
        };
        let score: i8 = text[score].parse().ok().filter(|score| (-99..=99).contains(score))?;
        is_plain |= moves.len() > 2 || score <= 0;
        text[moves.clone()].bytes().all(|byte| matches!(byte, b'1'..=b'9')).then_some(moves)
    };
    lines.iter().map(game).collect::<Option<_>>().filter(|_| is_plain)
}
