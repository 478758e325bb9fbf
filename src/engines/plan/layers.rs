//! Rewrites the code for a board with layers into code for a flat board.
//!
//! Layers of `n` rows lie one below another, with gaps of `n + 1` rows between them. No region has a
//! cell in a gap, and no field a value there. A step of up to `n` rows that leaves its layer ends in
//! a gap, and a longer one is cut to that length, as it leads nowhere either.
//!
//! Regions, fields and matches lie on that board. Cells, directions and shapes stay as the rules
//! know them, and are converted wherever the two kinds meet.

use super::for_each_tree;
use crate::diagnostic::Span;
use crate::ir::build::{
    Variables, arithmetic, assign, at, backwards, choice, compare, complement, field_arithmetic,
    fold, guarded, make_cell, part, tuple, when, yielded, zeros,
};
use crate::ir::{
    Arithmetic, Cell, Code, Comparison, Expr, FaultKind, MatchPart, Op, Reducer, Role, Term, Type,
    Value, VarId,
};
use Arithmetic::{Add, Divide, Greatest, Least, Multiply, ShiftRight, Subtract};

const LAYER: i64 = Cell::LAYER as i64;

/// Taken from the row of a cell that is above or below the rows of its layer. That puts it off the
/// flat board, and a fault can still say which cell it was.
pub const FAR_OFF: i32 = 1 << 28;

/// The variables that describe the flat board.
#[derive(Clone, Copy)]
pub struct Stack {
    /// The rows of one layer.
    pub rows: VarId,
    /// The value of [`Term::Height`].
    pub last_row: VarId,
    /// The region without the gaps.
    pub cells: VarId,
}

pub fn flatten(code: &mut Code) -> Stack {
    let [rows, last_row, cells] = [Type::Int, Type::Int, Type::Region]
        .map(|ty| code.add_var("", ty, Role::Outer, Span::default()));
    let stack = Stack { rows, last_row, cells };
    for_each_tree(code, |tree, code| Flattener { code, stack, span: tree.span }.flat(tree, None));
    stack
}

struct Flattener<'f> {
    code: &'f mut Code,
    stack: Stack,
    /// That of the node in hand.
    span: Span,
}

fn row_of(place: &Expr) -> Expr {
    place.clone().then(Term::RowOf, Type::Int)
}

/// The same cell or direction in another row.
fn in_row(place: &Expr, row: Expr) -> Expr {
    make_cell(row, place.clone().then(Term::ColOf, Type::Int), place.ty.clone())
}

impl Flattener<'_> {
    /// `reducer` is that of the innermost fold round `expr`.
    fn flat(&mut self, expr: Expr, reducer: Option<Reducer>) -> Expr {
        let spills = match expr.op() {
            Op::Board | Op::Rows | Op::Cols | Op::FillMissing | Op::Neighbours => true,
            Op::Shift => expr.ty.is_field(),
            _ => false,
        };
        let flat = self.spilling(expr, reducer);
        let ty = flat.ty.clone();
        if spills { field_arithmetic(flat, Add, zeros(self.cells())).typed(ty) } else { flat }
    }

    /// As [`Self::flat`], but a field may be left with values in the gaps.
    fn spilling(&mut self, expr: Expr, reducer: Option<Reducer>) -> Expr {
        let reducer = if let Op::Fold(own) = *expr.op() { Some(own) } else { reducer };
        let ignores_gaps =
            matches!(expr.op(), Op::Index | Op::Over | Op::FieldCompare(_) | Op::Rewrite);
        let mut expr = expr.map_operands(|operand| match ignores_gaps {
            true => self.spilling(operand, reducer),
            false => self.flat(operand, reducer),
        });
        self.span = expr.span;
        let first = expr.operands().first().map_or(Type::Unit, |first| first.ty.clone());
        let mut convert = |index: usize, change: fn(&mut Self, Expr) -> Expr, expr: &mut Expr| {
            let operand = &mut expr.operands_mut()[index];
            *operand = change(self, super::take(operand));
        };
        match expr.op().clone() {
            Op::Single if first == Type::Cell => convert(0, Self::flat_cell, &mut expr),
            Op::Contains if first == Type::Region => convert(1, Self::flat_cell, &mut expr),
            Op::Index | Op::Replace if first.is_field() => convert(1, Self::flat_cell, &mut expr),
            Op::Shift if first.is_field() => convert(1, Self::flat_direction, &mut expr),
            Op::Slide => convert(1, Self::flat_direction, &mut expr),
            Op::Groups => convert(1, Self::flat_shape, &mut expr),
            Op::Flood | Op::Distance => convert(2, Self::flat_shape, &mut expr),
            Op::Yield if reducer == Some(Reducer::Field) => convert(0, Self::flat_entry, &mut expr),
            Op::Neighbours => {
                convert(0, Self::zero_in_gaps, &mut expr);
                convert(1, Self::flat_shape, &mut expr);
            }
            Op::Rewrite => {
                for index in (0..expr.operands().len()).step_by(2) {
                    if expr.operands()[index].ty == Type::Cell {
                        convert(index, Self::flat_cell, &mut expr);
                    }
                }
            }
            Op::Pattern(atoms) => {
                for index in (0..atoms.len()).filter(|&index| atoms[index].beyond) {
                    convert(3 * index, Self::with_gaps, &mut expr);
                }
                convert(3 * atoms.len(), Self::short_steps, &mut expr);
            }

            Op::Cells => return self.cells(),
            Op::Height => return self.var(self.stack.last_row),
            Op::Rows => return self.own_row(expr, self.int(-1)),
            Op::Holding | Op::Rivals | Op::FieldCompare(_) => return self.without_gaps(expr),
            Op::First if first == Type::Region => return self.own_place(expr),
            Op::MatchPart(MatchPart::Start | MatchPart::End | MatchPart::Direction) => {
                return self.own_place(expr);
            }
            Op::For(_) if first == Type::Region => return self.rebuilt(expr),
            Op::At | Op::Fits | Op::Ray => return self.rebuilt(expr),

            // The checker has written these out, or the planner makes them later.
            Op::Border
            | Op::Cached(_)
            | Op::Tabulated(_)
            | Op::Fillings(..)
            | Op::Only
            | Op::Solve(_)
            | Op::SumOver
            | Op::Flank
            | Op::BestWindow(..) => {
                unreachable!("rules with layers have no such operation")
            }
            // These mean the same on both boards. A new operation that does not must be handled above.
            Op::Const(_)
            | Op::Var(_)
            | Op::Never
            | Op::Fail(_)
            | Op::Break
            | Op::Continue
            | Op::Width
            | Op::Board
            | Op::Cols
            | Op::And
            | Op::Or
            | Op::Otherwise
            | Op::Scope
            | Op::Return
            | Op::Yield
            | Op::After
            | Op::InSearch
            | Op::Print
            | Op::Not
            | Op::RowOf
            | Op::ColOf
            | Op::Step
            | Op::PieceCode
            | Op::PieceLow
            | Op::PieceHigh
            | Op::NextPlayer
            | Op::Number
            | Op::Ordinal
            | Op::ParseSymbol
            | Op::Words
            | Op::Fingerprint
            | Op::Name
            | Op::Single
            | Op::Union
            | Op::Intersect
            | Op::Difference
            | Op::Diamond
            | Op::Square
            | Op::Mirror
            | Op::Normalise
            | Op::Covered
            | Op::Disjoint
            | Op::Len
            | Op::NonEmpty
            | Op::First
            | Op::Sorted
            | Op::Reversed
            | Op::Runs
            | Op::Picks
            | Op::Call(_)
            | Op::Let(_)
            | Op::IfLet(_)
            | Op::Assign(_)
            | Op::Seq
            | Op::If
            | Op::For(_)
            | Op::While
            | Op::Fold(_)
            | Op::Explore(_)
            | Op::Arithmetic(_)
            | Op::Compare(_)
            | Op::MakeCell
            | Op::Show(_)
            | Op::Concat
            | Op::Join
            | Op::Split
            | Op::Rect
            | Op::Rotate
            | Op::Shift
            | Op::MatchPart(_)
            | Op::FieldArithmetic(_)
            | Op::FillMissing
            | Op::Over
            | Op::MakeList
            | Op::Range
            | Op::Item(_)
            | Op::Index
            | Op::Replace
            | Op::Remove
            | Op::Contains
            | Op::Zip
            | Op::Choose
            | Op::Permutations => {}
        }
        expr
    }

    /// The operations that need more than converted operands.
    fn rebuilt(&mut self, expr: Expr) -> Expr {
        let mut variables = Variables::default();
        let value = match expr.into_term() {
            Term::For { var, collection, body } => self.for_each(collection, |this, cell| {
                Variables(vec![(var, this.own_place(cell))]).around(body)
            }),
            Term::At { shape, origins } if origins.ty == Type::Region => {
                let shape = self.flat_shape(shape);
                self.without_gaps(at(shape, origins))
            }
            // The origin may lie any way off the board, so each step is taken before it is converted.
            Term::At { shape, origins } => {
                let [shape, origin] = [shape, origins].map(|own| self.named(&mut variables, own));
                self.union_over(shape, Type::Region, |this, step| {
                    this.flat_cell(origin.with(Term::Step, step, Type::Cell))
                })
            }
            Term::Fits(shape) => {
                let shape = self.flat_shape(shape);
                let shape = self.named(&mut variables, shape);
                let spoilt = at(backwards(shape.clone()), complement(self.cells()));
                let fitting = self.without_gaps(shape.then(Term::Fits, Type::Region));
                fitting.with(Term::Difference, spoilt, Type::Region)
            }
            Term::Ray { cell, direction } => {
                let [cell, step] = [cell, direction].map(|own| self.named(&mut variables, own));
                self.ray(&cell, step).then(Term::Scope, Type::list(Type::Cell))
            }
            _ => unreachable!("the caller has matched the operation"),
        };
        variables.around(value)
    }

    fn ray(&mut self, start: &Expr, step: Expr) -> Expr {
        let var = self.code.add_var("", Type::Cell, Role::Local, self.span);
        let (cell, span) = (self.var(var), self.span);
        let next = |from: &Expr| from.clone().with(Term::Step, step.clone(), Type::Cell);
        let on_board =
            Term::Contains { collection: self.cells(), item: self.flat_cell(cell.clone()) };
        let body = Expr::steps([yielded(cell.clone()), assign(var, next(&cell))], span);
        let condition = Expr::new(on_board, Type::Bool, span);
        let walk = Expr::new(Term::While { condition, body }, Type::Unit, span);
        let walk = Variables(vec![(var, next(start))]).around(walk);
        let nowhere = Expr::constant(Value::Cell(Cell::default()), Type::Direction, span);
        let moves = compare(step, Comparison::NotEqual, nowhere);
        fold(Reducer::List, when(moves, walk), Type::list(Type::Cell))
    }

    fn var(&self, var: VarId) -> Expr {
        Expr::new(Term::Var(var), self.code.var(var).ty.clone(), self.span)
    }

    fn int(&self, value: i64) -> Expr {
        Expr::int(value, self.span)
    }

    fn named(&mut self, variables: &mut Variables, value: Expr) -> Expr {
        let var = self.code.add_var("", value.ty.clone(), Role::Local, self.span);
        variables.0.push((var, value));
        self.var(var)
    }

    fn for_each(&mut self, collection: Expr, body: impl FnOnce(&mut Self, Expr) -> Expr) -> Expr {
        let item = collection.ty.item().expect("it is a region or a shape");
        let var = self.code.add_var("", item, Role::Local, self.span);
        let body = body(self, self.var(var));
        Expr::new(Term::For { var, collection, body }, Type::Unit, self.span)
    }

    /// The region or shape of what `place` makes of each direction.
    fn union_over(
        &mut self,
        shape: Expr,
        ty: Type,
        place: impl FnOnce(&mut Self, Expr) -> Expr,
    ) -> Expr {
        let single =
            |this: &mut Self, step| yielded(place(this, step).then(Term::Single, ty.clone()));
        fold(Reducer::Union, self.for_each(shape, single), ty)
    }

    fn cells(&self) -> Expr {
        self.var(self.stack.cells)
    }

    fn rows(&self) -> Expr {
        self.var(self.stack.rows)
    }

    /// The rows from the top of one layer to the top of the next.
    fn pitch(&self) -> Expr {
        arithmetic(arithmetic(self.rows(), Multiply, self.int(2)), Add, self.int(1))
    }

    fn without_gaps(&self, region: Expr) -> Expr {
        region.with(Term::Intersect, self.cells(), Type::Region)
    }

    fn with_gaps(&mut self, region: Expr) -> Expr {
        region.with(Term::Union, complement(self.cells()), Type::Region)
    }

    /// A region as it is, or a field with zeros that add nothing to a sum.
    fn zero_in_gaps(&mut self, source: Expr) -> Expr {
        if source.ty == Type::Region {
            return source;
        }
        let fallback = zeros(complement(self.cells()));
        source.then(|field| Term::FillMissing { field, fallback }, Type::Field)
    }

    /// Converts a cell or a direction. `row` is given it, the flat rows that its layer adds, and its
    /// row within that layer.
    fn converted(
        &mut self,
        place: Expr,
        row: impl FnOnce(&Self, &Expr, Expr, Expr) -> Expr,
    ) -> Expr {
        let mut variables = Variables::default();
        let place = self.named(&mut variables, place);
        let centred = arithmetic(row_of(&place), Add, self.int(LAYER / 2));
        let layers = arithmetic(centred, ShiftRight, self.int(LAYER.ilog2().into()));
        let layers = self.named(&mut variables, layers);
        let own = arithmetic(layers.clone(), Multiply, self.int(LAYER));
        let own = self.named(&mut variables, arithmetic(row_of(&place), Subtract, own));
        let row = row(self, &place, arithmetic(layers, Multiply, self.pitch()), own);
        variables.around(in_row(&place, row))
    }

    fn flat_cell(&mut self, cell: Expr) -> Expr {
        self.converted(cell, |this, cell, top, row| {
            let from_first = compare(row.clone(), Comparison::AtLeast, this.int(1));
            let to_last = compare(row.clone(), Comparison::AtMost, this.rows());
            let off = arithmetic(row_of(cell), Subtract, this.int(FAR_OFF.into()));
            choice(from_first.with(Term::And, to_last, Type::Bool), arithmetic(top, Add, row), off)
        })
    }

    /// A cell with its value in a field.
    fn flat_entry(&mut self, entry: Expr) -> Expr {
        let mut variables = Variables::default();
        let entry = self.named(&mut variables, entry);
        variables.around(tuple([self.flat_cell(part(&entry, 0)), part(&entry, 1)], self.span))
    }

    fn cut_short(&self, rows: Expr) -> Expr {
        let least = arithmetic(self.int(0), Subtract, self.rows());
        arithmetic(arithmetic(rows, Least, self.rows()), Greatest, least)
    }

    fn flat_direction(&mut self, step: Expr) -> Expr {
        self.converted(step, |this, _, top, rows| arithmetic(top, Add, this.cut_short(rows)))
    }

    fn flat_shape(&mut self, shape: Expr) -> Expr {
        self.union_over(shape, Type::Shape, Self::flat_direction)
    }

    /// A match keeps its direction, so that cannot be cut short.
    fn short_steps(&mut self, shape: Expr) -> Expr {
        self.union_over(shape, Type::Shape, |this, step| {
            this.converted(step, |this, _, top, rows| {
                let is_short =
                    compare(this.cut_short(rows.clone()), Comparison::Equal, rows.clone());
                guarded(is_short, FaultKind::TooFar, arithmetic(top, Add, rows))
            })
        })
    }

    /// A flat row, or the field of them, as the rules know it. With `lead` added, those of the top
    /// layer start at 0.
    fn own_row(&self, row: Expr, lead: Expr) -> Expr {
        let apply = if row.ty.is_field() { field_arithmetic } else { arithmetic };
        let layers = apply(apply(row.clone(), Add, lead), Divide, self.pitch());
        let spread = arithmetic(self.int(LAYER), Subtract, self.pitch());
        apply(apply(layers, Multiply, spread), Add, row)
    }

    /// A flat cell or direction as the rules know it.
    fn own_place(&mut self, place: Expr) -> Expr {
        let mut variables = Variables::default();
        let place = self.named(&mut variables, place);
        let lead = if place.ty == Type::Cell { self.int(-1) } else { self.rows() };
        variables.around(in_row(&place, self.own_row(row_of(&place), lead)))
    }
}
