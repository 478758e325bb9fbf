//! `gridrule replay`

use std::collections::BTreeMap;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use serde_json::{Map, json};

use super::layout::{board, cells, picture, players};
use super::position::PositionArgs;
use super::progress::with_progress;
use crate::cli::files::Text;
use crate::cli::picture_file::{self, PANELS, picture_name};
use crate::cli::report::{Exit, Outcome, fail, refuse, say, show};
use crate::cli::rules::{EngineArgs, RulesArgs};
use crate::diagnostic::{Diagnostic, Excerpt, counted};
use crate::engines::backend::Backend;
use crate::runtime::game::{Flaw, Game, Move, Record, records};
use crate::support::sort;
use crate::tools::analysis::{Progress, Start};
use crate::tools::draw::{Panel, Picture, svg};

/// The games in one job for a thread, and those whose reports are held before any is written.
const JOB: usize = 64;
const BLOCK: usize = 1 << 16;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    rules: RulesArgs,
    /// One game a line, PGN, SGF or Gomocup .psq [default: standard input]
    file: Option<PathBuf>,
    /// Print one JSON object for each game
    #[arg(long)]
    json: bool,
    /// A move that the `if` of its rule forbids loses the game, instead of being an error
    #[arg(long)]
    fouls_lose: bool,
    /// Save a picture of where the games end
    #[arg(long, value_name = "FILE", value_parser = picture_name)]
    svg: Option<PathBuf>,
    #[command(flatten)]
    position: PositionArgs,
    #[command(flatten)]
    engine: EngineArgs,
}

struct Replay<'r> {
    /// Where the games start, by the komi that a record gives.
    starts: BTreeMap<Option<String>, Start>,
    text: &'r str,
    records: &'r [Record],
    fouls_lose: bool,
    as_json: bool,
}

impl Args {
    fn backend(&self, more: &[(&str, String)]) -> Outcome<Backend> {
        let mut rules = self.rules.clone();
        rules
            .settings
            .values
            .extend(more.iter().map(|(name, value)| (name.to_string(), value.clone())));
        self.engine.backend(rules.program()?)
    }

    /// The first game's board sets the option `size`, and each game's komi the option `komi`.
    fn starts(&self, game: &Game, records: &[Record]) -> Outcome<BTreeMap<Option<String>, Start>> {
        let is_open =
            |name| game.program().options.iter().any(|own| own.name == name && !own.was_set);
        let size = records[0].size.filter(|&own| is_open("size") && own != game.size());
        let side = size.map(|own| ("size", own.height.max(own.width).to_string()));
        let (drawing, mut starts) = (self.position.drawing()?, BTreeMap::new());
        for komi in records.iter().map(|record| record.komi.as_deref().filter(|_| is_open("komi")))
        {
            if let std::collections::btree_map::Entry::Vacant(start) =
                starts.entry(komi.map(String::from))
            {
                let settings: Vec<_> = side
                    .clone()
                    .into_iter()
                    .chain(komi.map(|own| ("komi", own.to_owned())))
                    .collect();
                let backend = if settings.is_empty() {
                    game.backend().clone()
                } else {
                    self.backend(&settings)?
                };
                // Only a board that has no holes or names of its own can be cut to fit.
                let form = &backend.program.code.form;
                let oblong = size.filter(|own| own.height != own.width && form.holes.is_empty());
                start.insert(Start::of(&self.position.open_on(&backend, oblong, &drawing)?.0));
            }
        }
        Ok(starts)
    }

    pub fn execute(self) -> Outcome {
        let backend = self.position.renamed(&self.backend(&[])?);
        let game =
            Game::new(&backend).map_err(|problem| fail(&problem, &backend.program.sources))?;
        if let Some(path) = &self.svg {
            picture_file::check_destination(path, self.file.as_deref())?;
        }
        let Text { name, text } = Text::read(self.file.as_deref().unwrap_or(Path::new("-")))?;
        let text = crate::runtime::input::plain(&text, &backend.program.code.pieces).into_owned();
        let records = records(&text, &backend);
        if records.is_empty() {
            let problem = Diagnostic::error("bad-record", format!("there are no games in {name}"));
            return Err(refuse(
                problem.help("write each game on a line of its own, as in `f5 d6 c3`"),
            ));
        } else if self.fouls_lose && backend.program.code.pieces.players.len() != 2 {
            let problem = Diagnostic::error("bad-option", "`--fouls-lose` needs a game for two");
            return Err(refuse(problem.help("with more players or fewer, nobody would win")));
        }

        let replay = Replay {
            starts: self.starts(&game, &records)?,
            text: &text,
            records: &records,
            fouls_lose: self.fouls_lose,
            as_json: self.json,
        };
        let (mut out, sources) =
            (BufWriter::new(anstream::stdout().lock()), &backend.program.sources);
        let (mut faulty, mut line, mut line_start) = (0, 1, 0);
        for from in (0..records.len()).step_by(BLOCK) {
            let reports = with_progress("games", |progress| replay.block(from, progress));
            for (index, report) in (from..).zip(reports.map_err(|problem| fail(&problem, sources))?)
            {
                let Flaw { mut problem, bytes, label } = match report {
                    Ok(report) => {
                        out.write_all(report.as_bytes())
                            .map_err(|error| cut_short(error, faulty))?;
                        continue;
                    }
                    Err(flaw) => flaw,
                };
                // Lines are counted from the last flaw, so that many flaws take no longer each.
                let own_start = text[..bytes.start].rfind('\n').map_or(0, |end| end + 1);
                line += text[line_start..own_start].matches('\n').count();
                line_start = own_start;
                let (rest, bytes) =
                    (&text.as_bytes()[own_start..], bytes.start - own_start..bytes.end - own_start);
                problem.message = format!("game {}: {}", index + 1, problem.message);
                faulty += 1;
                out.flush().map_err(|error| cut_short(error, faulty))?;
                show(&problem.showing(Excerpt::cut(&name, rest, line, bytes, label)), sources);
            }
        }
        out.flush().map_err(|error| cut_short(error, faulty))?;
        if let Some(path) = &self.svg {
            replay.draw(path)?;
        }
        if faulty > 0 && records.len() > 1 {
            say(&format!("{faulty} of {} games could not be replayed", records.len()));
        }
        if faulty > 0 { Err(Exit::Failed) } else { Ok(()) }
    }
}

/// A closed pipe must not turn a faulty game into success.
fn cut_short(error: io::Error, faulty: usize) -> Exit {
    if faulty > 0 && error.kind() == io::ErrorKind::BrokenPipe {
        Exit::Failed
    } else {
        error.into()
    }
}

impl Replay<'_> {
    fn start(&self, record: &Record) -> &Start {
        self.starts.get(&record.komi).unwrap_or_else(|| &self.starts[&None])
    }

    fn game(&self, record: &Record) -> Result<Game, Diagnostic> {
        let mut game = self.start(record).game()?;
        game.fouls_lose = self.fouls_lose;
        Ok(game)
    }

    /// A game with an illegal move is drawn as it stood before that.
    fn draw(&self, path: &Path) -> Outcome {
        let mut ends = Vec::new();
        for (number, record) in (1..).zip(self.records.iter().take(PANELS)) {
            let sources = &self.start(record).backend.program.sources;
            let mut game = self.game(record).map_err(|problem| fail(&problem, sources))?;
            let played = record.play(self.text, &mut game);
            let (last, state) = match &played {
                Ok(played) => (cells(&game, played.last()), game.state_in_words()),
                Err(_) => (Vec::new(), "before the error".to_owned()),
            };
            ends.push((game.board(), last, format!("game {number}: {state}"), game));
        }
        let panels = ends.iter().map(|(codes, marked, title, game)| {
            let picture = Picture { marked, ..picture(game, codes) };
            Panel { picture, lines: &[], dotted: &[], sheet: None, title, note: "" }
        });
        picture_file::check_sizes(ends.iter().map(|(.., game)| game.size()))?;
        let has_more = self.records.len() > PANELS;
        picture_file::save(path, &svg(&panels.collect::<Vec<_>>()), has_more.then_some("games"))
    }

    /// The reports on a block of games, in order.
    fn block(
        &self,
        from: usize,
        progress: Progress,
    ) -> Result<Vec<Result<String, Flaw>>, Diagnostic> {
        let end = self.records.len().min(from + BLOCK);
        let threads = self.start(&self.records[0]).backend.threads;
        let shares = threads.share((end - from).div_ceil(JOB) as u64, |jobs| {
            let (mut games, mut reports) = (BTreeMap::new(), Vec::new());
            for first in jobs.map(|job| from + job as usize * JOB) {
                for index in first..end.min(first + JOB) {
                    let (record, start) = (&self.records[index], self.start(&self.records[index]));
                    // A position in a record may have given the last game a board of another size.
                    let kept =
                        games.remove(&record.komi).filter(|game: &Game| game.size() == start.size);
                    let mut game = kept.map_or_else(|| self.game(record), Ok)?;
                    game.restore(&start.snapshot);
                    reports.push((index, self.report(&mut game, index)));
                    games.insert(record.komi.clone(), game);
                    progress(1, (end - from) as u64);
                }
            }
            Ok::<_, Diagnostic>(reports)
        })?;
        let mut reports: Vec<_> = shares.into_iter().flatten().collect();
        sort::by_key(&mut reports, |(index, _)| *index);
        Ok(reports.into_iter().map(|(_, report)| report).collect())
    }

    fn report(&self, game: &mut Game, index: usize) -> Result<String, Flaw> {
        let record = &self.records[index];
        let played = record.play(self.text, game)?;
        if self.as_json {
            let flaw = |problem| Flaw::new(problem, record.first_line.clone(), "after this game");
            return json(game, index, &played).map_err(flaw);
        }
        let plies = counted(played.len(), "move");
        // A player's pieces of each kind are given as one count.
        let pieces = &game.program().code.pieces;
        let shown =
            counts(game).into_iter().enumerate().skip(1).filter(|&(id, _)| {
                pieces.kind_of(id).is_none() && !pieces.standing_for(id).is_empty()
            });
        let stones: Vec<String> =
            shown.map(|(_, (name, count))| format!("{name} {count}")).collect();
        let stones =
            if stones.is_empty() { String::new() } else { format!(" ({})", stones.join(", ")) };
        let mut report =
            format!("game {}: {} after {plies}{stones}\n", index + 1, game.state_in_words());
        if self.records.len() == 1 {
            report += &board(game, &cells(game, played.last()), &[]);
        }
        Ok(report)
    }
}

fn counts(game: &Game) -> Vec<(&str, usize)> {
    let (code, size, board) = (&game.program().code, game.size(), game.board());
    let mut held = vec![0; code.pieces.all.len()];
    let on_board =
        code.form.cells(size).filter_map(|cell| code.pieces.with_code(board[size.index(cell)?]));
    on_board.for_each(|piece| held[piece] += 1);
    let count = |id| code.pieces.standing_for(id).into_iter().map(|own| held[own]).sum();
    (0..held.len()).map(|id| (game.name_of(id), count(id))).collect()
}

fn json(game: &mut Game, index: usize, played: &[Move]) -> Result<String, Diagnostic> {
    let mut moves = Vec::new();
    game.moves(&mut moves)?;
    let legal = game.write_moves(&moves);
    let counts: Map<_, _> =
        counts(game).into_iter().map(|(name, count)| (name.into(), count.into())).collect();
    let turn = game.ending().is_none().then(|| game.name_of_turn());
    let report = json!({
        "game": index + 1, "players": players(game), "result": game.result(), "moves": played.len(),
        "turn": turn, "counts": counts, "legal": legal,
    });
    Ok(format!("{report}\n"))
}
