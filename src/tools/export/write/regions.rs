//! Regions that need not be made: those that are asked about one cell, and the few cells round one.
//! Also the writes to the board.

use super::loops::{Item, Turn};
use super::temporaries::Form;
use super::values::operator;
use super::{Cpp, Writer};
use crate::ir::{Comparison, Expr, Op, Term, Type, Value, VarId};

/// A constant shape with up to this many steps is tried cell by cell.
const FEW_STEPS: usize = 26;

/// A region whose leaves have been worked out.
enum Probe {
    All,
    Made(Cpp),
    Cell(Cpp),
    Compared(Source, Comparison, Cpp),
    /// A union, an intersection or a difference.
    Joined(Op, Box<[Probe; 2]>),
}

enum Source {
    Row,
    Col,
    Board,
    Field(Cpp),
}

/// The cells that a shape reaches from an origin, if they pass some tests.
struct Few<'e> {
    origin: Cpp,
    shape: Option<&'e Expr>,
    /// Regions, each with whether a cell must be in it.
    tests: Vec<(Probe, bool)>,
}

/// What a cache or a table keeps.
pub fn unkept(expr: &Expr) -> &Expr {
    match expr.term() {
        Term::Cached { value, .. } | Term::Tabulated { region: value, .. } => unkept(value),
        _ => expr,
    }
}

/// The same, if each part of that is at hand or is kept by itself. Otherwise the cache saves work.
fn opened(expr: &Expr) -> &Expr {
    fn is_light(expr: &Expr) -> bool {
        use Op::*;
        match expr.op() {
            Cached(_) | Tabulated(_) | Var(_) | Const(_) | Cells | Board | Rows | Cols => true,
            At if expr.operands()[1].ty != Type::Cell => false,
            Union | Intersect | Difference if expr.ty != Type::Region => false,
            FieldCompare(_) if !is_compared_in_place(expr) => false,
            Union | Intersect | Difference | Single | Holding | At | FieldCompare(_) | Index
            | Step | RowOf | ColOf | MakeCell | Arithmetic(_) | Item(_) | Height | Width => {
                expr.operands().iter().all(is_light)
            }
            _ => false,
        }
    }
    if is_light(unkept(expr)) { unkept(expr) } else { expr }
}

fn is_compared_in_place(comparison: &Expr) -> bool {
    let [field, bound] = comparison.operands() else { return false };
    let is_at_hand =
        matches!(field.op(), Op::Var(_) | Op::Cached(_) | Op::Board | Op::Rows | Op::Cols);
    is_at_hand && field.ty.is_field() && !bound.ty.is_field()
}

impl<'p> Writer<'p> {
    /// The place of a cell, which is -1 if it is off the board.
    pub(super) fn place(&mut self, cell: &Expr) -> Cpp {
        match self.known_place(cell) {
            Some(place) => Cpp::fixed(place),
            None => Cpp::call("place_of", [&self.value(cell)]),
        }
    }

    pub(super) fn known_place(&self, cell: &Expr) -> Option<String> {
        let Op::Var(var) = cell.op() else { return None };
        self.places.get(var).cloned()
    }

    /// Nothing may change while the probe is in use.
    fn probe(&mut self, region: &Expr) -> Probe {
        let has_shape = region.contains(&|part| *part.op() == Op::At);
        let region = if has_shape { region } else { opened(region) };
        match region.term() {
            Term::Cells => Probe::All,
            Term::Union(left, right)
            | Term::Intersect(left, right)
            | Term::Difference(left, right) => Probe::Joined(
                region.op().clone(),
                [left, right].map(|side| self.probe(side)).into(),
            ),
            Term::Single(cell) => Probe::Cell(self.named_value(cell)),
            Term::FieldCompare { op, left, right } if is_compared_in_place(region) => {
                let source = match left.op() {
                    Op::Rows => Source::Row,
                    Op::Cols => Source::Col,
                    Op::Board => Source::Board,
                    _ => Source::Field(self.named_value(left)),
                };
                Probe::Compared(source, op, self.named_value(right))
            }
            Term::Holding(piece) if piece.as_const().is_some() => Probe::Made(self.value(region)),
            _ => Probe::Made(self.named_value(region)),
        }
    }

    /// Whether the region has a cell, which is on the board.
    fn ask(probe: &Probe, cell: &Cpp, place: &str) -> Cpp {
        match probe {
            Probe::All => Cpp::fixed(true),
            Probe::Made(region) => Cpp::computed(format!("{region}.has({place})")),
            Probe::Cell(own) => Cpp::operation(format!("{place} == place_of({own})")),
            Probe::Compared(source, op, bound) => {
                let compared = |own: String| format!("{own} {} {bound}", operator(*op));
                Cpp::operation(match source {
                    Source::Row => compared(format!("as_int({cell}.row)")),
                    Source::Col => compared(format!("as_int({cell}.col)")),
                    Source::Board => compared(format!("board[{place}]")),
                    Source::Field(field) => {
                        format!(
                            "{field}[{place}] != GAP && {}",
                            compared(format!("{field}[{place}]"))
                        )
                    }
                })
            }
            Probe::Joined(op, sides) => {
                let [left, right] = [0, 1].map(|side| Self::ask(&sides[side], cell, place));
                Cpp::operation(match op {
                    Op::Union => format!("{left} || {right}"),
                    Op::Intersect => format!("{left} && {right}"),
                    _ => format!("{left} && !{right}"),
                })
            }
        }
    }

    pub(super) fn region_has(&mut self, region: &Expr, cell: &Expr) -> Cpp {
        if !self.is_calm(region) || !self.is_calm(cell) {
            let [region, cell] = self.each_value([region, cell]);
            return Cpp::computed(format!("{region}.has(place_of({}))", cell.bare));
        }
        let probe = self.probe(region);
        match (&probe, self.known_place(cell)) {
            (_, Some(place)) => Self::ask(&probe, &self.value(cell), &place),
            (Probe::Made(region), _) => {
                Cpp::computed(format!("{region}.has({})", self.place(cell)))
            }
            (Probe::All, _) => Cpp::operation(format!("{} >= 0", self.place(cell))),
            _ => {
                let cell = self.named_value(cell);
                let place = self.helper("int", "place", Some(format!("place_of({cell})")));
                Cpp::operation(format!("{place} >= 0 && {}", Self::ask(&probe, &cell, &place)))
            }
        }
    }

    /// Whether a region is better tried cell by cell round one cell than made. A shape of unknown
    /// size may do for a loop, which has to visit its cells anyway.
    pub(super) fn is_few(&self, region: &Expr, is_for_loop: bool) -> bool {
        region.ty == Type::Region && self.has_few(region, is_for_loop) && self.is_calm(region)
    }

    fn has_few(&self, region: &Expr, is_for_loop: bool) -> bool {
        let is_for_loop_in_parts = is_for_loop && !self.is_board_small;
        match opened(region).term() {
            Term::Single(_) => true,
            Term::At { shape, origins } if origins.ty == Type::Cell => match unkept(shape).term() {
                Term::Const(steps) => steps.as_cells().len() <= FEW_STEPS || is_for_loop,
                Term::Single(_) => true,
                _ => is_for_loop,
            },
            Term::Intersect(left, right) => {
                [left, right].iter().any(|side| self.has_few(side, is_for_loop_in_parts))
            }
            Term::Difference(left, _) => self.has_few(left, is_for_loop_in_parts),
            _ => false,
        }
    }

    /// Works out the parts of a region that [`Self::is_few`] accepts.
    fn few<'e>(&mut self, region: &'e Expr) -> Few<'e> {
        let (shape, origin) = match opened(region).term() {
            Term::Single(cell) => (None, cell),
            Term::At { shape, origins } => (Some(shape), origins),
            Term::Intersect(left, right)
                if !self.has_few(left, false) && self.has_few(right, true) =>
            {
                let (test, mut few) = (self.probe(left), self.few(right));
                few.tests.push((test, true));
                return few;
            }
            Term::Intersect(left, right) | Term::Difference(left, right) => {
                let mut few = self.few(left);
                few.tests.push((self.probe(right), *opened(region).op() == Op::Intersect));
                return few;
            }
            _ => unreachable!("nothing else has few cells"),
        };
        Few { origin: self.named_value(origin), shape, tests: Vec::new() }
    }

    pub(super) fn each_of_few(&mut self, region: &Expr, turn: Turn<'_, 'p>) {
        let Few { origin, shape, tests } = self.few(region);
        let mut try_cell = |own: &mut Self, cell: Cpp| {
            let cell = own.named(cell, &Type::Cell, "near");
            let place = own.helper("int", "place", Some(format!("place_of({cell})")));
            let failures = tests.iter().map(|(probe, is_wanted)| {
                let answer = Self::ask(probe, &cell, &place);
                format!(" || {}{answer}", if *is_wanted { "!" } else { "" })
            });
            own.line(format!("if ({place} < 0{}) continue;", failures.collect::<String>()));
            turn(own, Item { value: cell, place: Some(place) });
        };
        let moved = |step: &Cpp| Cpp::operation(format!("{origin} + {step}"));
        match shape.map(|shape| (shape, unkept(shape).term())) {
            Some((_, Term::Single(step))) => {
                let cell = moved(&self.named_value(step));
                self.counted("1", |own, _| try_cell(own, cell));
            }
            Some((shape, _)) => {
                self.each_calmly(shape, &mut |own, step| try_cell(own, moved(&step.value)))
            }
            None => self.counted("1", |own, _| try_cell(own, origin.clone())),
        }
    }

    /// Goes through a few cells with a variable, and gives that.
    pub(super) fn over_few(
        &mut self,
        region: &Expr,
        (ty, name, start): (&str, &str, Option<&str>),
        line: impl Fn(&str, &str) -> String,
    ) -> Cpp {
        let name = self.helper(ty, name, start.map(String::from));
        self.scoped(|own| {
            own.each_of_few(region, &mut |own, cell| {
                own.line(line(&name, &cell.place.expect("it is on the board")));
            });
        });
        Cpp::fixed(name)
    }

    /// The place of the first cell of a region, or -1.
    pub(super) fn first_place(&mut self, region: &Expr) -> Cpp {
        if !self.is_few(region, false) {
            return Cpp::computed(format!("{}.first()", self.value(region)));
        }
        let keep = |first: &str, place: &str| format!("if ({first} < 0) {first} = {place};");
        self.over_few(region, ("int", "first", Some("-1")), keep)
    }

    pub(super) fn compared_cells(&mut self, op: Comparison, left: &Expr, right: &Expr) -> Cpp {
        let test = Cpp::fixed(format_args!("[](Int a, Int b) {{ return a {} b; }}", operator(op)));
        let sole_piece = right.as_int().and_then(|code| {
            self.code.pieces.all.iter().position(|piece| piece.code() == Some(code))
        });
        match (left.op(), sole_piece) {
            _ if right.ty.is_field() => {}
            (Op::Rows, _) => return self.lines("rows_between", op, right),
            (Op::Cols, _) => return self.lines("cols_between", op, right),
            (Op::Board, piece) if op.is_equality() => {
                let equal = match piece {
                    Some(piece) => Cpp::new(format!("holding[{}]", self.piece(piece)), Form::Part),
                    None => Cpp::computed(format!(
                        "Region(cells_with_code({}))",
                        self.value(right).bare
                    )),
                };
                return match op {
                    Comparison::Equal => equal,
                    _ => Cpp::call("without", [&Cpp::fixed("all_cells"), &equal]),
                };
            }
            _ => {}
        }
        let [left, right] = self.each_value([left, right]);
        Cpp::call("cells_where", [&left, &right, &test])
    }

    /// The rows or the columns whose numbers compare so with a bound.
    fn lines(&mut self, between: &str, op: Comparison, bound: &Expr) -> Cpp {
        use Comparison::*;
        let (bound, [first, last]) = (self.named_value(bound), ["1", "MOST"].map(Cpp::fixed));
        let ends = match op {
            Equal | NotEqual => [&bound, &bound],
            AtMost | Greater => [&first, &bound],
            AtLeast | Less => [&bound, &last],
        };
        match (op, Cpp::call(between, ends)) {
            (Equal | AtMost | AtLeast, lines) => lines,
            (_, others) => Cpp::call("without", [&Cpp::fixed("all_cells"), &others]),
        }
    }

    pub(super) fn rivals(&mut self, player: &Expr) -> Cpp {
        let (player, rivals) = (self.named_value(player), self.blank(&Type::Region, "rivals"));
        let players = self.code.pieces.players.iter().map(|&own| Value::Int(own as i64));
        let ty = Type::list(Type::Piece);
        let players = self.constant(&Value::list(players), &ty, "players");
        self.each_in(&players, &ty, &mut |own, Item { value: other, .. }| {
            own.line(format!("if ({other} != {player}) {rivals} |= holding[{other}];"));
        });
        Cpp::fixed(rivals)
    }

    pub(super) fn rewrite(&mut self, writes: &[Expr]) {
        let values = self.operands(writes).into_iter().zip(writes);
        let values: Vec<Cpp> =
            values.map(|(value, own)| self.snapshot(value, &own.ty, "t")).collect();
        // A write that fails halfway may be caught outside an `after`, which reads no cache meanwhile.
        self.changed(VarId::BOARD);
        for ([target, content], [region, source]) in
            values.as_chunks().0.iter().zip(writes.as_chunks().0)
        {
            let mut put = |own: &mut Self, cell: Item| {
                let place = cell.place.expect("it is on the board");
                let code = match &source.ty {
                    Type::Piece => own.code_of_piece(source, content),
                    ty if ty.is_field() => {
                        own.unless_gap(Cpp::computed(format!("{content}[{place}]")))
                    }
                    _ => content.clone(),
                };
                own.line(format!("put({place}, {});", code.bare));
            };
            if region.ty == Type::Region && !source.ty.is_field() {
                // A piece with several codes is an error only if there is a cell to put it on.
                let code = if source.ty == Type::Piece {
                    self.code_of_piece(source, content)
                } else {
                    content.clone()
                };
                let guard = if code.form == Form::Fixed {
                    String::new()
                } else {
                    format!("if ({target}.any()) ")
                };
                self.line(format!("{guard}put_all({target}, {});", code.bare));
            } else if region.ty == Type::Region {
                self.each_in(target, &region.ty, &mut put);
            } else {
                let place = self.helper("int", "place", Some(format!("place_of({target})")));
                self.miss_if(format_args!("{place} < 0"));
                put(self, Item { value: target.clone(), place: Some(place) });
            }
        }
    }
}
