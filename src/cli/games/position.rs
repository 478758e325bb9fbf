//! The arguments that say where a game starts.

use std::path::{Path, PathBuf};

use super::sweep::{self, Labels};
use crate::cli::files::Text;
use crate::cli::report::{Outcome, fail};
use crate::cli::rules::{EngineArgs, RulesArgs};
use crate::diagnostic::Diagnostic;
use crate::engines::backend::Backend;
use crate::ir::{Habit, Naming, Size};
use crate::runtime::game::{Game, Move};

#[derive(clap::Args)]
pub struct PositionArgs {
    /// Start after these moves, such as "f5 d6"
    #[arg(long, value_name = "MOVES")]
    after: Option<String>,
    /// Start from the position in this file: a grid, a level, FEN or .obf. A FEN may be given itself
    #[arg(long, value_name = "FILE")]
    position: Option<PathBuf>,
    /// The player who moves first [default: as the position says, or the first in the rules]
    #[arg(long, value_name = "PLAYER")]
    turn: Option<String>,
    /// Read and write cells as another site does, such as `bottom,no-i` [default: as the rules say]
    #[arg(long, value_name = "HABITS", value_delimiter = ',')]
    coordinates: Vec<Habit>,
}

#[derive(clap::Args)]
pub struct GameArgs {
    #[command(flatten)]
    rules: RulesArgs,
    #[command(flatten)]
    position: PositionArgs,
    #[command(flatten)]
    engine: EngineArgs,
}

impl GameArgs {
    /// The game, and the moves of `--after`.
    pub fn open(&self) -> Outcome<(Game, Vec<Move>)> {
        let backend = self.engine.backend(self.rules.program()?)?;
        self.position.open(&backend, &self.position.drawing()?)
    }

    /// The game under each setting that `--set` lists. There is one, with no labels, if it lists none.
    pub fn open_each(&self) -> Outcome<Vec<(Labels, Game)>> {
        let (programs, drawing) = (sweep::programs(&self.rules)?, self.position.drawing()?);
        let open = |(labels, program): (Labels, _)| {
            let opened = self.position.open(&self.engine.backend(program)?, &drawing);
            let (game, _) = opened.inspect_err(|_| sweep::blame(&labels))?;
            Ok((labels, game))
        };
        programs.into_iter().map(open).collect()
    }

    pub fn position_file(&self) -> Option<&Path> {
        self.position.position.as_deref()
    }

    pub fn after(&self) -> Option<&str> {
        self.position.after.as_deref()
    }
}

impl PositionArgs {
    pub fn drawing(&self) -> Outcome<Option<Text>> {
        let Some(path) = &self.position else { return Ok(None) };
        let is_fen = |text: &&str| {
            text.split_once(' ').is_some_and(|(rows, _)| rows.matches('/').count() > 1)
                || text.matches(':').count() > 1
        };
        // On Windows, the `B:` that starts a position of draughts may pass for a drive.
        let exists = |own: &Path| own.file_name().is_some() && own.exists();
        if let Some(text) =
            path.to_str().map(str::trim).filter(is_fen).filter(|_| !path.ancestors().any(exists))
        {
            return Ok(Some(Text { name: "--position".to_owned(), text: text.to_owned() }));
        }
        let mut drawing = Text::read(path)?;
        // A board that was saved from a terminal may still have its colours.
        if drawing.text.contains('\x1b') {
            drawing.text = anstream::adapter::strip_str(&drawing.text).to_string();
        }
        Ok(Some(drawing))
    }

    /// The backend with the cell names that are asked for.
    pub fn renamed(&self, backend: &Backend) -> Backend {
        let naming = if self.coordinates.is_empty() {
            backend.naming
        } else {
            Naming::of(&self.coordinates)
        };
        // What lies between the cells is a fact about the board, and no habit of a site.
        let naming = Naming { has_edges: naming.has_edges || backend.naming.has_edges, ..naming };
        Backend { naming, ..backend.clone() }
    }

    pub fn open(&self, backend: &Backend, drawing: &Option<Text>) -> Outcome<(Game, Vec<Move>)> {
        self.open_on(backend, None, drawing)
    }

    /// The same, on a board of another size if that is given.
    pub fn open_on(
        &self,
        backend: &Backend,
        size: Option<Size>,
        drawing: &Option<Text>,
    ) -> Outcome<(Game, Vec<Move>)> {
        let failed = |problem: Diagnostic| fail(&problem, &backend.program.sources);
        let mut game = Game::on_board(&self.renamed(backend), size).map_err(failed)?;
        let drawing = drawing.as_ref().map(|Text { name, text }| (&**name, &**text));
        game.set_up(self.turn.as_deref(), drawing).map_err(failed)?;
        let played = match &self.after {
            Some(moves) => {
                game.play_written(moves).map_err(|flaw| failed(flaw.in_text("--after", moves)))?
            }
            None => Vec::new(),
        };
        Ok((game, played))
    }
}
