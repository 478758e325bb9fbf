//! The position that a test or `gridrule eval` looks at, and what may be asked of it.

use std::collections::BTreeSet;

use crate::diagnostic::{Diagnostic, Span};
use crate::engines::backend::Backend;
use crate::ir::{Effects, Engine, Entry, Passage, Program, Role, Sides, Size, Value, VarId};
use crate::runtime::game::{Game, read_drawing};

pub struct Stage {
    backend: Backend,
    holder: Holder,
    has_board: bool,
    has_input: bool,
    /// Whether top-level `var`s have their values.
    is_set_up: bool,
    /// The names that a test has declared since it came to this stage.
    declared: BTreeSet<VarId>,
}

enum Holder {
    Game(Box<Game>),
    Engine(Box<dyn Engine>),
}

impl Stage {
    fn new(backend: &Backend, holder: Holder) -> Self {
        let (backend, declared) = (backend.clone(), BTreeSet::new());
        Self { backend, holder, has_board: true, has_input: false, is_set_up: true, declared }
    }

    /// The stage before any input is read: a game's start, a new board, or no board at all.
    pub fn start(backend: &Backend) -> Result<Self, Diagnostic> {
        if let Ok(game) = Game::new(backend) {
            return Ok(Self::new(backend, Holder::Game(Box::new(game))));
        }
        let size = declared_size(backend)?;
        let engine = Holder::Engine(backend.engine(size.unwrap_or(Size::UNIT)));
        let mut stage = Self { has_board: size.is_some(), ..Self::new(backend, engine) };
        if stage.lack(backend.program.setup).is_none() {
            stage.eval(backend.program.setup)?;
        } else {
            (stage.has_board, stage.is_set_up) = (false, false);
        }
        Ok(stage)
    }

    /// A case of the input, which `engine` has loaded.
    pub fn loaded(backend: &Backend, engine: Box<dyn Engine>) -> Self {
        let has_board = backend.program.has_board();
        Self { has_board, has_input: true, ..Self::new(backend, Holder::Engine(engine)) }
    }

    /// A drawn board. In a game, a last line such as `white to move` says whose turn it is.
    pub fn drawn(backend: &Backend, drawing: &Passage) -> Result<Self, Diagnostic> {
        let (program, text) = (&backend.program, drawing.text.as_str());
        if let Ok(mut game) = Game::new(backend) {
            let (rows, turn) = match text.strip_suffix(" to move") {
                Some(rest) => {
                    let (rows, player) = rest.rsplit_once('\n').unwrap_or(("", rest));
                    let turn = game.player_called(player.trim());
                    (rows, Some(turn.map_err(|error| error.at(drawing.span, "in this drawing"))?))
                }
                None => (text, None),
            };
            let loaded = game.load_position(rows, turn);
            loaded.map_err(|flaw| flaw.in_rules(drawing, &program.sources))?;
            return Ok(Self::new(backend, Holder::Game(Box::new(game))));
        }
        let size = declared_size(backend)?
            .or_else(|| drawn_size(text, program.code.has_layers))
            .ok_or_else(|| {
                Diagnostic::error("bad-position", "this grid has no cells")
                    .at(drawing.span, "it is empty")
                    .help("draw each row on a line of its own")
            })?;
        let codes = read_drawing(text, &program.code, backend.naming, size)
            .map_err(|flaw| flaw.in_rules(drawing, &program.sources))?;
        let mut stage = Self::new(backend, Holder::Engine(backend.engine(size)));
        stage.eval(program.setup)?;
        stage.engine().load_codes(&codes);
        Ok(stage)
    }

    pub fn has_board(&self) -> bool {
        self.has_board
    }

    pub fn game(&mut self) -> Option<&mut Game> {
        match &mut self.holder {
            Holder::Game(game) => Some(game),
            Holder::Engine(_) => None,
        }
    }

    pub fn engine(&mut self) -> &mut dyn Engine {
        match &mut self.holder {
            Holder::Game(game) => game.engine(),
            Holder::Engine(engine) => &mut **engine,
        }
    }

    pub fn eval(&mut self, entry: Entry) -> Result<Value, Diagnostic> {
        if let Some(lack) = self.lack(entry) {
            return Err(lack);
        }
        let (code, budget) = (&self.backend.program.code, self.backend.budget);
        self.declared.extend(Effects::of(code.entry(entry), code).writes.into_keys());
        self.engine().refuel(budget);
        Ok(self.engine().eval(entry)?)
    }

    /// An error if `entry` needs something that this stage does not have.
    pub fn lack(&self, entry: Entry) -> Option<Diagnostic> {
        let program = &*self.backend.program;
        let effects = Effects::of(program.code.entry(entry), &program.code);
        if let Some(lack) = effects.reads.iter().find_map(|(&var, &span)| self.lack_of(var, span)) {
            return Some(lack);
        }
        // A piece is shown as the cells that hold it.
        let expr = program.code.entry(entry);
        let piece = expr.ty.is_piece_or_kind().then_some(expr.span);
        let span = effects.needs_board.or(piece).filter(|_| !self.has_board)?;
        let help = "give an input first; in a test, that is `input \"...\"` or `grid \"...\"`";
        lacking("there is no board yet".to_owned(), span, help)
    }

    /// An error if a variable that is needed at `span` has no value here.
    pub fn lack_of(&self, var: VarId, span: Span) -> Option<Diagnostic> {
        let program = &*self.backend.program;
        let (name, role) = (&program.code.var(var).name, program.code.var(var).role);
        if !self.has_input && is_read_from_input(program, var)
            || role == Role::State && !self.is_set_up
        {
            let help = "give an input first; in a test, that is `input \"...\"`";
            return lacking(format!("`{name}` has no value without an input"), span, help);
        } else if role == Role::Outer && var > VarId::CASE && !self.declared.contains(&var) {
            let help = "declare it after the `grid` or `input` that it is about";
            return lacking(format!("`{name}` belongs to an earlier board"), span, help);
        }
        None
    }
}

fn lacking(message: String, span: Span, help: &str) -> Option<Diagnostic> {
    Some(Diagnostic::error("too-early", message).at(span, "it is needed here").help(help))
}

fn is_read_from_input(program: &Program, var: VarId) -> bool {
    program.code.var(var).role == Role::Input
        && program.options.iter().all(|option| option.from_input != Some(var))
}

/// The size that `board` gives, if that needs no input.
fn declared_size(backend: &Backend) -> Result<Option<Size>, Diagnostic> {
    let program = &*backend.program;
    let is_known = |side: Entry| {
        let reads = Effects::of(program.code.entry(side), &program.code).reads;
        !reads.into_keys().any(|var| is_read_from_input(program, var))
    };
    let Some(sides) = program.board.filter(|sides| sides.each().all(is_known)) else {
        return Ok(None);
    };
    let mut calculator = backend.calculator();
    Ok(sides.try_map(|side| calculator.int(side))?.size())
}

/// Cells have spaces between them, or else are one character each. Layers have blank lines.
fn drawn_size(text: &str, has_layers: bool) -> Option<Size> {
    let rows: Vec<&str> = text.lines().map(str::trim).filter(|row| !row.is_empty()).collect();
    let words = rows.first()?.split_whitespace().count();
    let width = if words > 1 { words } else { rows[0].chars().count() };
    let lines = text.lines().map(str::trim).skip_while(|line| line.is_empty());
    let height =
        if has_layers { lines.take_while(|row| !row.is_empty()).count() } else { rows.len() };
    let layers = has_layers.then(|| rows.len().div_ceil(height));
    Sides { layers, height, width }.map(|side| side as i64).size()
}
