//! The value of each operation. The match has no catch-all, so a new one does not compile until it
//! can be exported or is refused.

use super::constants::{self, is_shared, type_name};
use super::growth::is_growth;
use super::loops::Item;
use super::regions::unkept;
use super::temporaries::{Form, listed};
use super::{Cpp, Writer};
use crate::diagnostic::Diagnostic;
use crate::engines::plan::is_total;
use crate::ir::{Arithmetic, Atom, Comparison, Expr, MatchPart, Op, Place, Term, Type, Value};

pub fn operator(op: Comparison) -> &'static str {
    match op {
        Comparison::Equal => "==",
        Comparison::NotEqual => "!=",
        Comparison::Less => "<",
        Comparison::AtMost => "<=",
        Comparison::Greater => ">",
        Comparison::AtLeast => ">=",
    }
}

/// The library's function, and the operator that does the same where it cannot fail.
fn arithmetic(op: Arithmetic) -> (&'static str, Option<&'static str>) {
    match op {
        Arithmetic::Add => ("add", Some("+")),
        Arithmetic::Subtract => ("subtract", Some("-")),
        Arithmetic::Multiply => ("multiply", Some("*")),
        Arithmetic::Divide => ("divide", None),
        Arithmetic::Modulo => ("modulo", None),
        Arithmetic::Power => ("power", None),
        Arithmetic::BitAnd => ("bits_and", None),
        Arithmetic::BitOr => ("bits_or", None),
        Arithmetic::BitXor => ("bits_xor", None),
        Arithmetic::ShiftLeft => ("shift_left", None),
        Arithmetic::ShiftRight => ("shift_right", None),
        Arithmetic::Least => ("least", None),
        Arithmetic::Greatest => ("greatest", None),
        Arithmetic::Gcd => ("gcd", None),
    }
}

/// The library's types have only `==` and `<`.
fn compared(op: Comparison, [left, right]: [Cpp; 2], ty: &Type) -> Cpp {
    use Comparison::*;
    // Compilers warn about a variable that is compared with itself.
    let is_same = left.bare == right.bare;
    if is_same && matches!(left.form, Form::Fixed | Form::Variable) {
        return Cpp::fixed(matches!(op, Equal | AtMost | AtLeast));
    }
    // Any other number or truth value must still be worked out, as that may fail.
    let is_plain = type_name(ty) == "Int" || *ty == Type::Bool;
    let left = if is_same && is_plain { Cpp::call("as_int", [&left]) } else { left };
    let plain =
        |left: &Cpp, op, right: &Cpp| Cpp::operation(format!("{left} {} {right}", operator(op)));
    match op {
        _ if type_name(ty) == "Int" => plain(&left, op, &right),
        _ if *ty == Type::Bool && !op.is_equality() => {
            plain(&Cpp::call("Int", [&left]), op, &Cpp::call("Int", [&right]))
        }
        Equal | Less => plain(&left, op, &right),
        Greater => plain(&right, Less, &left),
        NotEqual => plain(&left, Equal, &right).negated(),
        AtMost => plain(&right, Less, &left).negated(),
        AtLeast => plain(&left, Less, &right).negated(),
    }
}

impl Writer<'_> {
    /// Writes the statements that an expression needs, and gives what is left of it.
    pub(super) fn value(&mut self, expr: &Expr) -> Cpp {
        let first = expr.operands().first().map_or(&Type::Unit, |first| &first.ty);
        let function = match expr.term() {
            Term::Const(value) => return self.constant_of(expr, &value),
            Term::Var(var) if self.is_fixed(var) && !is_shared(&expr.ty) => {
                return Cpp::fixed(self.var(var));
            }
            Term::Var(var) => return Cpp::new(self.var(var), Form::Variable),
            Term::Cached { cache, value } => return self.cached(cache, |own| own.value(value)),
            Term::Tabulated { cell, region } => return self.tabulated(cell, region),
            Term::Let { var, value, body } if expr.ty != Type::Unit => {
                return self.binding((var, value, body), |own| own.value(body));
            }
            Term::Seq { steps: [earlier @ .., last] } if expr.ty != Type::Unit => {
                earlier.iter().for_each(|step| self.scoped(|own| own.step(step)));
                return self.value(last);
            }
            Term::If { condition, then, otherwise } if expr.ty != Type::Unit => {
                return self.choice(expr, [condition, then, otherwise]);
            }
            Term::And(left, right) => return self.lazily(true, left, right),
            Term::Or(left, right) => return self.lazily(false, left, right),
            Term::Fold { reducer, body } => return self.fold(reducer, body, expr),
            Term::Explore { var, starts, next } => return self.explore(var, starts, next),
            Term::Let { .. }
            | Term::Seq { .. }
            | Term::If { .. }
            | Term::IfLet { .. }
            | Term::Otherwise(..)
            | Term::Scope(_)
            | Term::Return(_)
            | Term::After(_)
            | Term::InSearch(_)
            | Term::For { .. }
            | Term::While { .. }
            | Term::Break
            | Term::Continue
            | Term::Never
            | Term::Fail(_)
            | Term::Assign { .. }
            | Term::Yield(_)
            | Term::Print(_)
            | Term::Rewrite { .. }
            | Term::Slide { .. }
            | Term::Call { .. } => return self.delivered(expr),
            Term::Solve { .. } | Term::Fillings { .. } | Term::Only(_) => {
                return self.refused(expr);
            }
            Term::BestWindow { .. } => unreachable!("it has been replaced by its loops"),

            Term::Not(condition) => return self.value(condition).negated(),
            Term::Compare { op, left, right } => {
                return compared(op, self.each_value([left, right]), &left.ty);
            }
            Term::Arithmetic { op, left, right } => match arithmetic(op) {
                (_, Some(sign)) if is_total(expr) => {
                    let [left, right] = self.each_value([left, right]);
                    return Cpp::operation(format!("{left} {sign} {right}"));
                }
                (function, _) => function,
            },
            Term::Height => return Cpp::computed("as_int(height)"),
            Term::Width => return Cpp::computed("as_int(width)"),
            Term::RowOf(cell) => return Cpp::computed(format!("as_int({}.row)", self.value(cell))),
            Term::ColOf(cell) => return Cpp::computed(format!("as_int({}.col)", self.value(cell))),
            Term::MakeCell { .. } => "make_cell",
            Term::Step(..) => "stepped",
            Term::Fingerprint(_) => "fingerprint",
            Term::Number(_) if expr.ty.is_field() => "changed_field<number_of>",
            Term::Ordinal(_) if expr.ty.is_field() => "changed_field<ordinal_of>",
            Term::Number(_) => return self.maybe_number("number_of", expr),
            Term::Ordinal(_) => return self.maybe_number("ordinal_of", expr),
            Term::ParseSymbol(_) => return self.maybe_number("parse_symbol", expr),
            Term::Name(cell) if cell.ty == Type::Cell => {
                let cell = self.named_value(cell);
                self.miss_if(format_args!("place_of({cell}) < 0"));
                return Cpp::call("name_of_cell", [&cell]);
            }
            Term::PieceCode(piece) => {
                let value = self.value(piece);
                return self.code_of_piece(piece, &value);
            }
            Term::PieceLow(piece)
            | Term::PieceHigh(piece)
            | Term::NextPlayer(piece)
            | Term::Name(piece) => {
                let table = self.piece_table(expr.op());
                return table.part(format!("{table}[int({})]", self.value(piece).bare));
            }

            Term::Show { .. } => return self.built_text(expr),
            Term::Concat { .. } if expr.ty == Type::Text => return self.built_text(expr),
            Term::Words(_) => "words_of",
            Term::Join { .. } => "joined",
            Term::Split { .. } => "split_at",

            Term::Cells => return Cpp::new("all_cells", Form::Variable),
            Term::Border => "border_cells",
            Term::Holding(piece) => {
                return Cpp::new(format!("holding[{}]", self.value(piece).bare), Form::Part);
            }
            Term::Rivals(player) => return self.rivals(player),
            Term::Single(step) if expr.ty == Type::Shape => {
                return Cpp::computed(format!("Shape(List<Cell>{{{}}})", self.value(step).bare));
            }
            Term::Single(_) => "single",
            Term::Intersect(..) | Term::Difference(..)
                if !self.is_board_small && self.is_few(expr, false) =>
            {
                let add = |region: &str, place: &str| format!("{region}.add({place});");
                return self.over_few(expr, ("Region", &self.title(expr, "few"), None), add);
            }
            Term::Intersect(left, right) => {
                let [left, right] = self.each_value([left, right]);
                return Cpp::operation(format!("{left} & {right}"));
            }
            Term::Union(..) if expr.ty.is_matches() => "either_matches",
            Term::Union(_, other) | Term::Difference(_, other)
                if expr.ty == Type::Shape
                    || expr.ty == Type::Region && *other.op() != Op::Single =>
            {
                if *expr.op() == Op::Union { "either" } else { "without" }
            }
            Term::At { origins, .. } if origins.ty == Type::Cell => "shape_at",
            Term::At { shape, origins } => match unkept(shape).term() {
                Term::Single(step) => {
                    let [step, origins] = self.each_value([step, origins]);
                    return Cpp::call("shifted_region", [&origins, &step]);
                }
                _ => "shape_at_each",
            },
            Term::Rect { .. } => "rect_shape",
            Term::Diamond(_) => "diamond_shape",
            Term::Square(_) => "square_shape",
            Term::Rotate { .. } if expr.ty == Type::Shape => "rotated_shape",
            Term::Rotate { .. } => "rotated",
            Term::Mirror(_) => "mirrored_shape",
            Term::Normalise(_) => "normalised_shape",
            Term::Shift { .. } if expr.ty.is_field() => "shifted_field",
            Term::Shift { .. } => "shifted_shape",
            Term::Fits(_) => "fitting_cells",
            Term::Flood { .. } => "flood_from",
            Term::Distance { .. } => "distances",
            Term::Groups { .. } => "groups_in",

            Term::Pattern { atoms, .. } => return self.matches(&atoms, expr.operands()),
            Term::Flank { .. } => "flanked_cells",
            Term::Covered(_) => "covered_cells",
            Term::Disjoint(_) => "disjoint_matches",
            Term::MatchPart { part, found } => {
                let found = self.value(found);
                return Cpp::computed(match part {
                    MatchPart::Start => format!("{found}.start"),
                    MatchPart::End => format!("{found}.end()"),
                    MatchPart::Direction => format!("{found}.direction"),
                    MatchPart::Length => format!("as_int({found}.length)"),
                    MatchPart::Cells => format!("covered_cells(List<Match>{{{found}}})"),
                });
            }

            Term::Board => return Cpp::new("board", Form::Variable),
            Term::Rows => "row_field",
            Term::Cols => "col_field",
            Term::FieldArithmetic { op, .. } => &format!("combined_fields<{}>", arithmetic(op).0),
            Term::FieldCompare { op, left, right } => return self.compared_cells(op, left, right),
            Term::FillMissing { .. } => "filled_field",
            Term::Neighbours { .. } if *first == Type::Region => "neighbour_counts",
            Term::Neighbours { .. } => "neighbour_sums",
            Term::Over { field, region } => {
                let name = self.blank(&expr.ty, &self.title(expr, "values"));
                self.take_over([field, region], &name, "push_back");
                return Cpp::fixed(name);
            }
            Term::SumOver { field, region, .. } => {
                let name = self.helper("Sum", &self.title(expr, "sum"), None);
                self.take_over([field, region], &name, "take");
                return Cpp::computed(format!("{name}.value()"));
            }

            Term::MakeList { .. } if matches!(expr.ty, Type::Tuple(_)) => &type_name(&expr.ty),
            Term::MakeList { .. } | Term::Range { .. } => {
                let items = listed(&self.operands(expr.operands()));
                return Cpp::computed(format!("{}{{{items}}}", type_name(&expr.ty)));
            }
            Term::Item { index, tuple } => {
                let tuple = self.value(tuple);
                return tuple.part(format!("std::get<{index}>({})", tuple.bare));
            }
            Term::Index { collection, key } => return self.index(collection, key, &expr.ty),
            Term::Contains { collection, item } if *first == Type::Region => {
                return self.region_has(collection, item);
            }
            Term::Contains { collection, item }
                if matches!(collection.term(), Term::Over { field, .. } if *field.op() == Op::Board)
                    && is_total(item)
                    && self.is_calm(expr) =>
            {
                let (item, is_there) =
                    (self.named_value(item), self.blank(&Type::Bool, "is_there"));
                self.each_calmly(collection, &mut |own, Item { value, .. }| {
                    own.line(format!("{is_there} |= {value} == {item};"));
                });
                return Cpp::fixed(is_there);
            }
            Term::Contains { .. } if *first == Type::Text => "has_part",
            Term::Contains { collection, item } => {
                let [collection, item] = self.each_value([collection, item]);
                return Cpp::computed(format!("{collection}.has({})", item.bare));
            }
            Term::Len(_) if *first == Type::Text => "count_letters",
            Term::Len(region) if self.is_few(region, false) => {
                return self
                    .over_few(region, ("Int", "count", None), |count, _| format!("++{count};"));
            }
            Term::Len(items) => return Cpp::computed(format!("Int({}.size())", self.value(items))),
            Term::NonEmpty(items) => {
                return match first {
                    _ if self.is_few(items, false) => {
                        Cpp::operation(format!("{} >= 0", self.first_place(items)))
                    }
                    Type::Region | Type::Range => {
                        Cpp::computed(format!("{}.any()", self.value(items)))
                    }
                    _ => Cpp::operation(format!("{}.size() > 0", self.value(items))),
                };
            }
            Term::First(items) => return self.first(items),
            Term::Sorted(_) => "sorted",
            Term::Reversed(_) => "reversed",
            Term::Runs(_) => "run_lengths",
            Term::Ray { .. }
            | Term::Zip { .. }
            | Term::Choose { .. }
            | Term::Permutations { .. }
            | Term::Picks(_) => return self.collected(expr),
            Term::Concat { .. } if !is_growth(expr) => &type_name(&expr.ty),
            Term::Concat { .. }
            | Term::Union(..)
            | Term::Difference(..)
            | Term::Replace { .. }
            | Term::Remove { .. } => return self.grown(expr),
        };
        Cpp::call(function, &self.operands(expr.operands()))
    }

    fn refused(&mut self, expr: &Expr) -> Cpp {
        let mut search = expr;
        expr.walk(&mut |part| {
            search = if matches!(part.op(), Op::Solve(_)) { part } else { search }
        });
        self.refusal.get_or_insert(
            Diagnostic::error("cannot-export", "I cannot export `fillings`")
                .at(search.span, "this needs the solver that is built into gridrule")
                .help("write the search as a `def` that calls itself, as `boj-2580-sudoku` does"),
        );
        Cpp::new("{}", Form::Unreached)
    }

    fn maybe_number(&mut self, function: &str, expr: &Expr) -> Cpp {
        let number = Cpp::call(function, &self.operands(expr.operands()));
        self.unless_gap(number)
    }

    pub(super) fn piece_table(&mut self, op: &Op) -> Cpp {
        let pieces = &self.code.pieces;
        let codes = |id: usize| &pieces.all[id].codes;
        match op {
            Op::PieceLow => {
                self.by_piece("least_codes", Type::Symbol, |id| Value::Int(*codes(id).start()))
            }
            Op::PieceHigh => {
                self.by_piece("last_codes", Type::Symbol, |id| Value::Int(*codes(id).end()))
            }
            Op::NextPlayer => self.by_piece("next_player", Type::Piece, |id| {
                Value::Int(pieces.next_player(id) as i64)
            }),
            _ => self.by_piece("names", Type::Text, |id| {
                Value::Text(pieces.all[id].name.as_str().into())
            }),
        }
    }

    pub(super) fn code_of_piece(&mut self, piece: &Expr, value: &Cpp) -> Cpp {
        match piece.as_int().and_then(|id| self.code.pieces.all[id as usize].code()) {
            Some(code) => Cpp::fixed(constants::code(code)),
            None => self.sole_code(value),
        }
    }

    pub(super) fn sole_code(&mut self, piece: &Cpp) -> Cpp {
        let pieces = &self.code.pieces.all;
        let code = |id: usize| Value::Int(pieces[id].code().unwrap_or(i64::MIN));
        let codes = self.by_piece("codes", Type::Symbol, code);
        Cpp::computed(format!("sole_code({codes}[int({})])", piece.bare))
    }

    fn index(&mut self, collection: &Expr, key: &Expr, ty: &Type) -> Cpp {
        if let Some(place) = self.known_place(key).filter(|_| collection.ty.is_field()) {
            let value = Cpp::computed(format!("{}[{place}]", self.value(collection)));
            return if *collection.op() == Op::Board { value } else { self.unless_gap(value) };
        }
        if let (Op::Var(map), Op::Var(key)) = (collection.op(), key.op())
            && let Some((_, entry)) = self.entries.get(key).filter(|(own, _)| own == map)
        {
            return Cpp::new(format!("{entry}.second"), Form::Part);
        }
        let [items, key] = self.each_value([collection, key]);
        if collection.ty.is_field() {
            let place = Cpp::call("place_of", [&key]);
            return self.unless_gap(Cpp::call("value_at", [&items, &place]));
        }
        let items = if items.is_stored() { items } else { self.named(items, &collection.ty, "t") };
        self.pointed_at(format!("{items}.find({})", key.bare), ty)
    }

    fn first(&mut self, items: &Expr) -> Cpp {
        if items.ty == Type::Region {
            let place = self.first_place(items).bare;
            let place = self.helper("int", "place", Some(place));
            self.miss_if(format_args!("{place} < 0"));
            return Cpp::computed(format!("cell_at({place})"));
        }
        let value = self.named_value(items);
        match items.ty {
            Type::Range => self.miss_if(format_args!("!{value}.any()")),
            _ => self.miss_if(format_args!("{value}.size() == 0")),
        }
        match items.ty {
            Type::Range => Cpp::computed(format!("{value}.low")),
            Type::Shape => Cpp::computed(format!("{value}.cells[0]")),
            Type::Text => Cpp::computed(format!("Text(letters_of({value})[0])")),
            Type::Set(_) | Type::Map(..) => Cpp::computed(format!("{value}.first()")),
            _ => value.part(format!("{value}[0]")),
        }
    }

    /// `parts` has a region and two counts for each atom, and then the directions.
    fn matches(&mut self, atoms: &[Atom], parts: &[Expr]) -> Cpp {
        let values = self.operands(parts);
        let (directions, parts) = values.split_last().expect("a pattern has directions");
        let mut lists = [Place::Before, Place::Body, Place::After].map(|place| {
            let own = atoms.iter().zip(parts.chunks(3)).filter(|(atom, _)| atom.place == place);
            own.map(|(atom, part)| format!("Atom{{{}, {}}}", listed(part), atom.beyond))
                .collect::<Vec<_>>()
        });
        lists[0].reverse();
        let lists = lists.map(|atoms| Cpp::computed(format!("{{{}}}", atoms.join(", "))));
        Cpp::call("find_matches", lists.iter().chain([directions]))
    }
}
