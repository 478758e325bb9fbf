//! Draws the file's patterns on a board: exact, nearly right, crossing, and against each edge.

use super::CaseMaker;
use super::fit::Fitted;
use super::repair::HeldCells;
use crate::ir::{Cell, Engine, Entry, PieceId, Pieces, Place, Size};
use crate::tools::generate::draft::DraftGrid;
use crate::tools::generate::draft::dice::Dice;
use crate::tools::generate::draft::paint::{self, COMPASS, step};
use crate::tools::generate::survey::motifs::{Ink, Motif};

/// A pattern with its counts and directions worked out for one case.
struct Plan<'m> {
    motif: &'m Motif,
    counts: Vec<(usize, usize)>,
    directions: Vec<Cell>,
}

/// The codes of one line. `body` is the part that is not context.
struct Stroke {
    codes: Vec<i64>,
    body: std::ops::Range<usize>,
}

struct Brush<'b> {
    grid: &'b DraftGrid,
    pieces: &'b Pieces,
    size: Size,
    /// The code that a piece given as a parameter stands for.
    own: i64,
    dice: &'b mut Dice,
}

impl CaseMaker<'_> {
    /// Gives the case with one line drawn on it, and others wherever they break no promise.
    pub fn plant(&mut self, case: Fitted) -> Fitted {
        let (survey, board) = (self.survey.clone(), case.draft.size);
        let Some(grid) = case.draft.board().filter(|_| case.is_whole).cloned() else {
            return case;
        };
        let size = grid.window.size;
        let Ok(engine) = self.load(&case) else { return case };
        let plans: Vec<Plan> = survey.motifs.iter().map(|motif| plan(motif, engine)).collect();
        let (pieces, turn) = (&survey.program.code.pieces, self.style.turn);
        let first_own = paint::other(&grid, grid.plain, &mut self.dice);
        let (mut case, mut held, mut crossable) = (case, HeldCells::new(), Vec::new());
        for line in 0..self.dice.between(1, (2 + size.cells() / 40).min(10)) {
            let dice = &mut self.dice;
            let Some(plan) = dice.pick(&plans) else { break };
            let through = dice.pick(&crossable).copied().filter(|_| dice.chance(45));
            let is_same = line == 0 || dice.chance(if through.is_some() { 85 } else { 40 });
            let own = if is_same { first_own } else { paint::other(&grid, grid.plain, dice) };
            let is_exact = dice.chance(if line == 0 { 70 } else { 20 });
            // The first lines of successive cases try every direction against every edge.
            let turn = if line == 0 { turn } else { dice.below(720) };
            let direction = plan.directions[(turn + turn / 72) % plan.directions.len()];
            let mut brush = Brush { grid: &grid, pieces, size, own, dice };
            let stroke = brush.stroke(plan, is_exact);
            let start = match through {
                Some(cell) => step(cell, direction, -brush.notable_index(&stroke)),
                None => brush.start(&stroke, direction, turn, line > 0),
            };
            let marks = brush.marks(&stroke, start, direction);
            let (mut draft, mut marked) = (case.draft.clone(), held.clone());
            for (place, code) in marks {
                marked.entry(place).or_insert(code);
            }
            draft.hold(&marked);
            let mut planted = self.fit(&draft);
            if line == 0 {
                planted = self.mend_around(planted, &marked);
                let body =
                    [0, stroke.body.len().saturating_sub(1), self.dice.below(stroke.body.len())];
                crossable.extend(body.map(|at| step(start, direction, at as i32)));
            }
            if planted.distance <= case.distance && planted.draft.size == board {
                (case, held) = (planted, marked);
            }
        }
        case
    }
}

fn plan<'m>(motif: &'m Motif, engine: &mut dyn Engine) -> Plan<'m> {
    let longest = engine.size().height.max(engine.size().width);
    let mut count =
        |entry: Option<Entry>| Some(engine.int(entry?).ok()?.clamp(0, longest as i64) as usize);
    let counts = motif.atoms.iter().map(|atom| {
        let least = count(atom.least).unwrap_or(1);
        (least, count(atom.most).unwrap_or(longest).max(least))
    });
    let counts = counts.collect();
    let given = motif.directions.and_then(|entry| engine.eval(entry).ok());
    let given = given.map(|shape| shape.as_cells().to_vec()).filter(|shape| !shape.is_empty());
    Plan { motif, counts, directions: given.unwrap_or(COMPASS.to_vec()) }
}

impl Brush<'_> {
    fn matches(&self, ink: &Ink, code: i64) -> bool {
        let is_piece = |id: &PieceId| self.pieces.all[*id].codes.contains(&code);
        match ink {
            Ink::Piece(id) => is_piece(id),
            Ink::Code(wanted) => code == *wanted,
            Ink::Own => code == self.own,
            Ink::Rival => code != self.own && self.pieces.players.iter().any(is_piece),
            Ink::Not(ink) => matches!(**ink, Ink::Anything) || !self.matches(ink, code),
            Ink::Either(inks) => inks.iter().any(|ink| self.matches(ink, code)),
            Ink::Anything => true,
        }
    }

    fn code(&mut self, ink: &Ink, is_match: bool) -> i64 {
        let likely = match ink {
            Ink::Piece(id) if self.dice.chance(30) => *self.pieces.all[*id].codes.start(),
            Ink::Code(code) => *code,
            Ink::Own => self.own,
            _ => self.grid.allowed.notable(self.dice),
        };
        let mut code = self.grid.allowed.at_most(likely);
        for _ in 0..100 {
            if self.matches(ink, code) == is_match {
                break;
            }
            code = self.grid.allowed.notable(self.dice);
        }
        code
    }

    /// Draws the codes of one line. Unless `is_exact`, one atom is too long or too short, or has a
    /// wrong cell in it.
    fn stroke(&mut self, plan: &Plan, is_exact: bool) -> Stroke {
        let atoms = &plan.motif.atoms;
        let in_body: Vec<usize> =
            (0..atoms.len()).filter(|&i| atoms[i].place == Place::Body).collect();
        let odd = if self.dice.chance(85) {
            self.dice.one_of(&in_body)
        } else {
            self.dice.below(atoms.len())
        };
        let mut stroke = Stroke { codes: Vec::new(), body: 0..0 };
        for (index, (atom, &(least, most))) in atoms.iter().zip(&plan.counts).enumerate() {
            let usual = least + self.dice.any_magnitude((most - least) as u64) as usize;
            let (count, has_gap) = match self.dice.below(10) {
                _ if is_exact || index != odd => (usual, false),
                0..4 => (usual + 1, false),
                4 => (usual + 2, false),
                5 => (usual + self.dice.between(3, 3 + usual), false),
                6 | 7 => (least.saturating_sub(1), false),
                _ => (usual + self.dice.below(2), true),
            };
            let gap = has_gap.then(|| self.dice.below(count));
            stroke.codes.extend((0..count).map(|at| self.code(&atom.ink, Some(at) != gap)));
            match atom.place {
                Place::Before => stroke.body = stroke.codes.len()..stroke.codes.len(),
                Place::Body => stroke.body.end = stroke.codes.len(),
                Place::After => {}
            }
        }
        stroke
    }

    /// A place in the body, often an end; or just beyond, so that two lines meet end to end.
    fn notable_index(&mut self, stroke: &Stroke) -> i32 {
        let length = stroke.body.len() as i32;
        let any = self.dice.below(stroke.body.len()) as i32;
        self.dice.one_of(&[0, 0, length - 1, length - 1, any, any, any, any, -2, length + 1])
    }

    /// Where the body starts: against an edge, in a corner or anywhere, as `turn` decides.
    fn start(&mut self, stroke: &Stroke, direction: Cell, turn: usize, may_overhang: bool) -> Cell {
        let extent = step(Cell::default(), direction, stroke.body.len().saturating_sub(1) as i32);
        let overhang = match may_overhang && self.dice.chance(40) {
            true => self.dice.below(stroke.body.len()) as i32,
            false => -i32::from(self.dice.chance(12)),
        };
        let mut line = |lines: usize, extent: i32, side: usize| {
            let extent = extent.clamp(-(lines as i32), lines as i32);
            let (first, last) = (1 - extent.min(0), lines as i32 - extent.max(0));
            let overhang = if extent == 0 { overhang.min(0) } else { overhang };
            match side {
                0 => first - overhang,
                1 => last + overhang,
                _ => first + self.dice.up_to((last - first).max(0) as u64) as i32,
            }
        };
        let Size { width, layers, .. } = self.size;
        let (depth, extent) = if layers > 0 { extent.in_layer() } else { (0, extent) };
        let row = line(self.size.rows(), extent.row, turn % 3);
        let cell = Cell::new(row, line(width, extent.col, turn / 3 % 3));
        if layers > 0 { cell.lowered(line(layers, depth, turn / 9 % 3) - 1) } else { cell }
    }

    /// Beyond the edge, the line goes on where a negative index or a flat array would find it.
    /// There its context is a continuation of the body, which only a wrong program can see.
    fn marks(&mut self, stroke: &Stroke, start: Cell, direction: Cell) -> Vec<(usize, i64)> {
        let (height, width) = (self.size.height as i64, self.size.width as i64);
        let (wrapping, body) = (self.dice.below(4), &stroke.body);
        let (mut marks, mut wrapped) = (Vec::new(), Vec::new());
        let ends = body.start as i32 - 1..body.end as i32 + 1;
        for at in ends.start.min(0)..ends.end.max(stroke.codes.len() as i32) {
            let cell = step(start, direction, at - body.start as i32);
            if let Some(place) = self.size.index(cell) {
                marks.extend(stroke.codes.get(at as usize).map(|&code| (place, code)));
            } else if wrapping > 0 && !body.is_empty() && !self.size.has_layers() {
                let (row, col) = (i64::from(cell.row) - 1, i64::from(cell.col) - 1);
                let col = if wrapping == 1 { col } else { col.rem_euclid(width) };
                let code = stroke.codes[(at.max(0) as usize).clamp(body.start, body.end - 1)];
                wrapped.push(((row * width + col).rem_euclid(height * width) as usize, code));
            }
        }
        [marks, wrapped].concat()
    }
}
