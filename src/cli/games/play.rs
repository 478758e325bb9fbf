//! `gridrule play`. It reads whole lines, so it works the same on a terminal and over a pipe.

use std::cell::OnceCell;
use std::collections::VecDeque;
use std::hash::{BuildHasher, RandomState};
use std::io::{self, IsTerminal, Write};
use std::time::Duration;

use super::layout::{board, cells};
use super::measure::playouts;
use super::position::GameArgs;
use super::progress::with_progress;
use crate::cli::report::{Exit, Outcome, fail, refuse, show};
use crate::cli::seconds;
use crate::diagnostic::Diagnostic;
use crate::ir::{PieceId, letters};
use crate::runtime::game::{Game, Move, Snapshot, is_blank};
use crate::runtime::input::Source;
use crate::runtime::many_games::Stream;
use crate::support::sort;
use crate::tools::analysis::{Computer, Effort, Knowledge, never_ends};

const COMMANDS: &str = "Type a move, or `moves`, `hint`, `undo`, `help` or `quit`.";
/// The computer's moves in a row after which a game is taken to have no end.
const MOST_UNWATCHED: usize = 1000;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    game: GameArgs,
    /// The players that the computer takes, or `none` or `all` [default: all but the one to move]
    #[arg(long, value_name = "PLAYER", value_delimiter = ',')]
    computer: Vec<String>,
    /// The random games that the computer plays for each move [default: as many as there is time for]
    #[arg(long, value_name = "N", value_parser = playouts())]
    playouts: Option<u32>,
    /// The longest that the computer thinks about a move [default: 0.7, unless `--playouts` is given]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    time: Option<Duration>,
    /// The same seed and `--playouts` give the same replies [default: any on a terminal, else 1]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
}

struct Session<'s> {
    game: Game,
    /// It is made when it is first needed.
    computer: Option<Computer<'s>>,
    knowledge: &'s OnceCell<Knowledge>,
    playouts: Option<u32>,
    time: Option<Duration>,
    computer_plays: Vec<PieceId>,
    stream: Stream,
    /// The position before each move but forced passes, the move, and how it is written.
    history: Vec<(Snapshot, Move, String)>,
    /// The last move of `--after`.
    opening: Option<Move>,
    input: Source<'static>,
    /// The rest of the line that was typed.
    words: VecDeque<String>,
    out: anstream::Stdout,
}

impl Args {
    fn computer_plays(&self, game: &Game) -> Result<Vec<PieceId>, Diagnostic> {
        let mut players = game.program().code.pieces.players.clone();
        match &self.computer[..] {
            [] => players.retain(|&player| player != game.mover()),
            [word] if word == "none" => players.clear(),
            [word] if word == "all" => {}
            names => return names.iter().map(|name| game.player_called(name)).collect(),
        }
        Ok(players)
    }

    pub fn execute(self) -> Outcome {
        let (game, opening) = self.game.open()?;
        let any_seed =
            || if io::stdin().is_terminal() { RandomState::new().hash_one(0) } else { 1 };
        let knowledge = OnceCell::new();
        let mut session = Session {
            computer_plays: self.computer_plays(&game).map_err(refuse)?,
            game,
            computer: None,
            knowledge: &knowledge,
            playouts: self.playouts,
            time: self.time,
            stream: Stream::new(self.seed.unwrap_or_else(any_seed), 0),
            history: Vec::new(),
            opening: opening.last().copied(),
            input: Source::new("standard input", io::stdin()),
            words: VecDeque::new(),
            out: anstream::stdout(),
        };
        session.introduce()?;
        let ended = session.run();
        if !session.history.is_empty() {
            let made = session.history.iter().map(|(_, _, written)| &**written);
            let moves: Vec<&str> = self.game.after().into_iter().chain(made).collect();
            writeln!(session.out, "Moves: {}", moves.join(" "))?;
        }
        ended
    }
}

impl Session<'_> {
    fn failed(&self, problem: Diagnostic) -> Exit {
        fail(&problem, &self.game.program().sources)
    }

    fn introduce(&mut self) -> Outcome {
        let pieces = &self.game.program().code.pieces;
        let letters = letters(pieces);
        let side = |player: &PieceId| {
            let letter = letters[*player].filter(|letter| !letter.is_control());
            let letter = letter.map_or(String::new(), |letter| format!(" ({letter})"));
            let who = if self.computer_plays.contains(player) { "the computer" } else { "you" };
            format!("{}{letter}: {who}", self.game.name_of(*player))
        };
        let sides: Vec<String> = pieces.players.iter().map(side).collect();
        writeln!(
            self.out,
            "{}. The last move is in [ ], and + or ( ) marks where you can go.",
            sides.join(", ")
        )?;
        Ok(writeln!(self.out, "{COMMANDS}")?)
    }

    fn run(&mut self) -> Outcome {
        let mut unwatched = 0;
        loop {
            for player in self.game.make_forced_passes().map_err(|problem| self.failed(problem))? {
                writeln!(self.out, "{} has no move, and passes.", self.game.name_of(player))?;
            }
            let is_over = self.game.ending().is_some();
            if is_over
                || !self.game.is_chance() && !self.computer_plays.contains(&self.game.mover())
            {
                unwatched = 0;
                self.draw()?;
                if is_over {
                    writeln!(self.out, "Game over: {}.", self.game.state_in_words())?;
                }
                let can_go_on =
                    !is_over || io::stdin().is_terminal() && self.last_own_move().is_some();
                if !can_go_on || !self.ask()? {
                    return Ok(());
                }
            } else if unwatched == MOST_UNWATCHED.max(self.game.size().cells()) {
                let message =
                    format!("this game seems never to end: it has gone on for {unwatched} moves");
                let help = "add a rule that must end the game";
                return Err(self.failed(never_ends(self.game.backend(), message, help)));
            } else {
                unwatched += 1;
                let mover = self.game.name_of_turn().to_owned();
                let chosen = if self.game.is_chance() { self.throw()? } else { self.think()? };
                let written = self.make(chosen)?;
                writeln!(self.out, "{mover} plays {written}.")?;
            }
        }
    }

    fn legal_moves(&mut self) -> Outcome<Vec<Move>> {
        let mut moves = Vec::new();
        self.game.moves(&mut moves).map_err(|problem| self.failed(problem))?;
        Ok(moves)
    }

    fn draw(&mut self) -> Outcome {
        // A move of several cells goes from the first to the second.
        let moves = self.legal_moves()?;
        let target = |&one| self.game.cells_in(one).into_iter().take(2).next_back();
        let mut offered: Vec<usize> = moves.iter().filter_map(target).collect();
        sort::ascending(&mut offered);
        offered.dedup();
        let last = self.history.last().map(|(_, chosen, _)| chosen).or(self.opening.as_ref());
        Ok(writeln!(self.out, "\n{}", board(&self.game, &cells(&self.game, last), &offered))?)
    }

    fn think(&mut self) -> Outcome<Move> {
        let effort = Effort::within(self.playouts, self.time);
        with_progress("playouts", |progress| {
            let computer = match &mut self.computer {
                Some(computer) => computer,
                None => {
                    let knowledge = Knowledge::of(&self.game)?;
                    let (knowledge, threads) =
                        (self.knowledge.get_or_init(|| knowledge), self.game.backend().threads);
                    self.computer.insert(Computer::new(knowledge, threads)?)
                }
            };
            computer.choose(&self.game, effort, &mut self.stream, progress)
        })
        .map_err(|problem| self.failed(problem))
    }

    fn throw(&mut self) -> Outcome<Move> {
        let moves = self.legal_moves()?;
        let place = self.game.random_among(&moves, |count| self.stream.below(count));
        Ok(moves[place.map_err(|problem| self.failed(problem))?])
    }

    fn make(&mut self, chosen: Move) -> Outcome<String> {
        let written = self.game.write_move(chosen);
        self.history.push((self.game.snapshot(), chosen, written.clone()));
        self.game.play(chosen).map_err(|problem| self.failed(problem))?;
        Ok(written)
    }

    fn last_own_move(&self) -> Option<usize> {
        self.history.iter().rposition(|(before, chosen, _)| {
            let rule = self.game.rules().moves.get(chosen.rule as usize);
            !self.computer_plays.contains(&before.mover)
                && rule.is_none_or(|own| own.weight.is_none())
        })
    }

    /// Obeys the person until the position changes. False if they leave.
    fn ask(&mut self) -> Outcome<bool> {
        while let Some(word) = self.next_word()? {
            let is_over = self.game.ending().is_some();
            let flaw = match self.game.read_move(&word) {
                Ok(chosen) => return self.make(chosen).map(|_| true),
                Err(flaw) => flaw,
            };
            match &*word.to_lowercase() {
                "quit" | "exit" | "q" => break,
                "undo" => match self.last_own_move() {
                    Some(index) => {
                        self.game.restore(&self.history[index].0);
                        writeln!(self.out, "Took back {}.", self.history[index].2)?;
                        self.history.truncate(index);
                        return Ok(true);
                    }
                    None => writeln!(self.out, "There is no move of yours to undo.")?,
                },
                "hint" if !is_over => {
                    let advice = self.think()?;
                    writeln!(self.out, "Try {}.", self.game.write_move(advice))?;
                }
                "moves" if !is_over => {
                    let moves = self.legal_moves()?;
                    writeln!(self.out, "{}", self.game.write_moves(&moves).join(" "))?;
                }
                "help" | "?" | "hint" | "moves" => writeln!(self.out, "{COMMANDS}")?,
                _ => {
                    self.words.clear();
                    show(&flaw.in_text("your move", &word), &self.game.program().sources);
                }
            }
        }
        Ok(false)
    }

    /// Prompts for it. A word that the terminal has not echoed here is echoed.
    fn next_word(&mut self) -> Outcome<Option<String>> {
        loop {
            let is_over = self.game.ending().is_some();
            let asked = if is_over { "undo or quit" } else { self.game.name_of(self.game.mover()) };
            write!(self.out, "{asked}> ")?;
            self.out.flush()?;
            let is_typed = self.words.is_empty() && io::stdin().is_terminal();
            while self.words.is_empty() {
                if !self.read_line()? {
                    writeln!(self.out)?;
                    return Ok(None);
                } else if is_typed {
                    break;
                }
            }
            if let Some(word) = self.words.pop_front() {
                if !is_typed {
                    writeln!(self.out, "{}", word.replace(char::is_control, "?"))?;
                }
                return Ok(Some(word));
            }
        }
    }

    /// False at the end of the input.
    fn read_line(&mut self) -> Outcome<bool> {
        loop {
            let rest = &self.input.text()[self.input.at..];
            if let Some(end) = memchr::memchr(b'\n', rest) {
                let line = String::from_utf8_lossy(&rest[..end]);
                let words = line.split(|c| is_blank(c) || c == ',').filter(|word| !word.is_empty());
                self.words.extend(words.map(String::from));
                self.input.at += end + 1;
                return Ok(true);
            } else if !self.input.refill().map_err(refuse)? {
                return Ok(false);
            }
        }
    }
}
