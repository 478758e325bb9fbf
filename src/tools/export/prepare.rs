//! Adapts a plan to C++, and works out the settings of the library.

use crate::engines::plan::{Plan, splice};
use crate::engines::reference::constant;
use crate::ir::{
    Code, Effects, Entry, Expr, Input, InputKind, Many, Op, Program, Reducer, Role, Size, Term,
    Type, Value, VarId, Variable, all_steps,
};

/// On a board of more words than this, most regions are small parts of it.
const MOST_HEAD_WORDS: usize = 16;

pub fn plan(program: &Program) -> Plan {
    let mut plan = Plan::without(&with_loop_names(&program.code), &program.idle_with_input());
    let bodies = plan.code.functions.iter_mut().map(|function| &mut function.body);
    for tree in plan.code.entries.iter_mut().chain(bodies) {
        *tree = adapted(std::mem::replace(tree, Expr::steps([], tree.span)), &plan.code.vars);
    }
    plan
}

/// The checker gives the item of a loop a nameless variable, and the planner keeps only that.
fn with_loop_names(source: &Code) -> Code {
    let mut code = source.clone();
    for tree in source.trees() {
        tree.walk(&mut |expr| {
            if let Term::Let { var, value, .. } = expr.term()
                && let Op::Var(item) = *value.op()
                && code.var(item).name.is_empty()
            {
                code.vars[item.0].name = source.var(var).name.clone();
            }
        });
    }
    code
}

fn adapted(expr: Expr, vars: &[Variable]) -> Expr {
    let (ty, span) = (expr.ty.clone(), expr.span);
    match expr.map_operands(|operand| adapted(operand, vars)).into_term() {
        Term::BestWindow { fallback, .. } => fallback,
        Term::Cached { value, .. } if !is_worth_keeping(&value, vars) => value,
        Term::Explore { var, starts, next } => {
            Expr::new(Term::Explore { var, starts, next: offered_at_once(next) }, ty, span)
        }
        other => Expr::new(other, ty, span),
    }
}

/// A C++ compiler shares plain arithmetic by itself, but leaves a division in its loop.
fn is_worth_keeping(value: &Expr, vars: &[Variable]) -> bool {
    use crate::ir::Arithmetic::{Divide, Modulo};
    let divides = |part: &Expr| matches!(part.op(), Op::Arithmetic(Divide | Modulo));
    let is_local =
        |part: &Expr| matches!(part.op(), Op::Var(var) if vars[var.0].role == Role::Local);
    match value.term() {
        Term::Never => false,
        Term::Fold { body, .. } if body.operands().is_empty() => false,
        _ => !is_plain_arithmetic(value) || value.contains(&divides) && value.contains(&is_local),
    }
}

fn is_plain_arithmetic(expr: &Expr) -> bool {
    use Op::*;
    let is_plain = match expr.op() {
        Arithmetic(op) => !matches!(op, crate::ir::Arithmetic::Power | crate::ir::Arithmetic::Gcd),
        Var(_) | Const(_) | Height | Width | Board => return true,
        Compare(_) => expr.operands()[0].ty.is_scalar(),
        Not | And | Or | If | MakeCell | RowOf | ColOf | Step | Item(_) | Rotate => true,
        Index => !matches!(expr.operands()[0].ty, Type::Map(..)),
        _ => false,
    };
    is_plain && expr.ty.is_scalar() && expr.operands().iter().all(is_plain_arithmetic)
}

/// A search does not mind the order of its steps, or meeting one twice, and any failure ends it. So
/// the collection of a state's neighbours need not be made.
fn offered_at_once(next: Expr) -> Expr {
    let is_made = |items: &Expr| {
        matches!(items.op(), Op::Fold(Reducer::List | Reducer::Set | Reducer::Union))
    };
    let (ty, span) = (next.ty.clone(), next.span);
    let term = match next.into_term() {
        Term::Let { var, value, body } => Term::Let { var, value, body: offered_at_once(body) },
        Term::Fold { reducer, body } => Term::Fold { reducer, body: offered_at_once(body) },
        Term::For { var, collection, body } if is_made(&collection) => {
            let Term::Fold { reducer, body: loops } = collection.into_term() else {
                unreachable!("it is a fold")
            };
            return splice(loops, &mut |value| {
                let body = body.clone();
                let turn = match reducer {
                    Reducer::Union => Term::For { var, collection: value, body },
                    _ => Term::Let { var, value, body },
                };
                Expr::new(turn, Type::Unit, span)
            });
        }
        other => other,
    };
    Expr::new(term, ty, span)
}

/// The declarations of `library/settings.hpp` for this program.
pub fn settings(program: &Program, input: &Input) -> String {
    let pieces = &program.code.pieces;
    let mut tests = String::new();
    for (id, piece) in pieces.all.iter().enumerate().filter(|(_, piece)| piece.can_stand()) {
        let [low, high] =
            [piece.codes.start(), piece.codes.end()].map(|&end| super::write::code(end));
        tests += &match piece.code() {
            Some(_) => format!("    if (code == {low}) return {id};\n"),
            None => format!("    if (code >= {low} && code <= {high}) return {id};\n"),
        };
    }
    format!(
        "constexpr int HEAD_WORDS = {};\nconstexpr int PIECES = {};\nconstexpr Int BLANK = {};\n\
         inline int piece_of(Int code) {{\n{tests}    fail(\"no piece has this code\");\n}}\n",
        promised_words(program, input).unwrap_or(1),
        pieces.all.len(),
        super::write::code(pieces.blank),
    )
}

/// The words in a region of the largest board that the input promises, if those are few. It only
/// tunes the library, which is right on any board.
pub fn promised_words(program: &Program, input: &Input) -> Option<usize> {
    let code = &program.code;
    let mut largest: Vec<(VarId, Value)> = program.input_options().collect();
    let value = |entry: Entry, known: &[(VarId, Value)]| {
        let reads = Effects::of(code.entry(entry), code).reads;
        reads.keys().all(|var| known.iter().any(|(own, _)| own == var)).then_some(())?;
        constant(code, Size::UNIT, code.entry(entry), known.to_vec()).ok()
    };
    let mut sides = program.board;
    for step in all_steps(&input.steps) {
        for read in step.reads().iter().filter(|read| matches!(read.many, Many::One)) {
            let greatest = match read.domain().and_then(|domain| value(domain.values, &largest)) {
                Some(Value::Range(_, high)) => Some(Value::Int(high)),
                Some(Value::Set(values)) => values.last().cloned(),
                Some(Value::List(values)) => values.iter().max().cloned(),
                _ => None,
            };
            largest.extend(read.target.zip(greatest));
        }
        if let InputKind::Grid(grid) = &step.kind {
            sides = sides.or(grid.size.filter(|_| grid.corner.is_none()));
        }
    }
    let size = sides?.try_map(|side| value(side, &largest).map(|side| side.as_int()).ok_or(()));
    let size = size.ok()?.size()?;
    let cells = size.cells() * if size.has_layers() { 3 } else { 1 };
    Some(cells.div_ceil(64)).filter(|&words| words <= MOST_HEAD_WORDS)
}
