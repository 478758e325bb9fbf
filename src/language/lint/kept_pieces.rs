//! Warns of a piece that is put in a variable as if that kept its cells.
//!
//! This follows each named piece through variables, lists and calls, in the order in which the
//! steps run. It warns if the board changes and the variable is then asked for its cells. A variable
//! that is ever used as a piece, to be put on a cell or compared or printed, is meant to be one.

use std::collections::{BTreeMap, BTreeSet};
use std::iter::successors;
use std::mem::{replace, take};

use crate::diagnostic::{Diagnostic, Span};
use crate::ir::{Entry, Expr, GameRules, Op, PieceId, Program, Term, Type, VarId};
use crate::support::sort;

/// The work after which the search gives up, as calls and loops are followed more than once.
const WORK_LIMIT: usize = 300_000;

/// One piece that a value may hold.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct HeldPiece {
    /// The piece and where it was named; `None` for one that was not, such as `mover`.
    named: Option<(PieceId, Span)>,
    /// The first variable that it was put in.
    keeper: Option<VarId>,
    /// The first step since then that may have changed its cells.
    change: Option<Span>,
}

type HeldPieces = BTreeSet<HeldPiece>;
/// What each variable may hold. It is empty where no step leads.
type Variables = BTreeMap<VarId, HeldPieces>;

struct PieceFlow<'p> {
    program: &'p Program,
    variables: Variables,
    /// Each `return`, `break` and `continue` that has yet to land, with the variables at the time.
    jumps: Vec<(&'p Op, Variables)>,
    calls: Vec<usize>,
    /// The checker's own variables for the item of a loop, from which the loop's names are set.
    items: BTreeSet<VarId>,
    /// The uses that come after a change, in order.
    late_uses: Vec<(HeldPiece, Span)>,
    meant_as_pieces: BTreeSet<VarId>,
    work_left: usize,
}

pub fn warnings(program: &Program) -> Vec<Diagnostic> {
    let mut flow = PieceFlow {
        program,
        variables: Variables::new(),
        jumps: Vec::new(),
        calls: Vec::new(),
        items: BTreeSet::new(),
        late_uses: Vec::new(),
        meant_as_pieces: BTreeSet::new(),
        work_left: WORK_LIMIT,
    };
    let mut declared = program.code.vars.iter().skip(VarId::CASE.0 + 1);
    if declared.any(|var| !var.name.is_empty() && has_pieces(&var.ty)) {
        crate::support::stack::roomy(|| flow.visit_program());
    }
    let PieceFlow { late_uses, meant_as_pieces, work_left, .. } = flow;
    // A `def` has a variable for each list of argument types, but they share a span.
    let declared_at = |var: &VarId| program.code.var(*var).span;
    let mut settled: BTreeSet<Span> = sort::gathered(meant_as_pieces.iter().map(declared_at));
    let uses = late_uses.into_iter().filter(|_| work_left > 0);
    uses.filter_map(|(held, used)| {
        let ((piece, named), keeper) = held.named.zip(held.keeper)?;
        let (name, piece) = (&program.code.var(keeper).name, &program.code.pieces.all[piece].name);
        if name.starts_with('_') || !settled.insert(declared_at(&keeper)) {
            return None;
        }
        let message = format!("`{name}` keeps the piece `{piece}`, not the cells that held it");
        let help = format!(
            "to keep the cells, write `{piece} & cells`; to follow the piece on purpose, call it `_{name}`"
        );
        let warning = Diagnostic::error("kept-piece", message)
            .at(named, "this is the piece, wherever it stands")
            .at(held.change?, "then the board changes")
            .at(used, "so this does not see the old cells");
        Some(warning.help(help).into_warning())
    })
    .collect()
}

/// Whether a value of this type holds pieces. The keys of a map do not count, as they are always
/// meant as pieces.
fn has_pieces(ty: &Type) -> bool {
    match ty {
        Type::Piece => true,
        Type::Map(_, value) => has_pieces(value),
        _ => ty.inner().into_iter().any(has_pieces),
    }
}

/// Whether a region, or what is written to one, may involve this piece.
fn may_involve(expr: &Expr, piece: PieceId) -> bool {
    match expr.term() {
        Term::Const(_) if expr.ty == Type::Piece => expr.as_int() == Some(piece as i64),
        Term::Holding(source) | Term::Difference(source, _) => may_involve(source, piece),
        Term::Intersect(left, right) => may_involve(left, piece) && may_involve(right, piece),
        Term::Union(left, right) => may_involve(left, piece) || may_involve(right, piece),
        _ => true,
    }
}

impl<'p> PieceFlow<'p> {
    /// Each entry starts from the first values of the top-level `var`s, and the `when` rules go on
    /// from each move.
    fn visit_program(&mut self) {
        let program = self.program;
        self.visit(program.code.entry(program.setup));
        let mut start = take(&mut self.variables);
        for holding in start.values_mut() {
            *holding = holding.iter().map(|&held| HeldPiece { change: None, ..held }).collect();
        }
        for entry in (0..program.code.entries.len()).map(Entry).filter(|&one| one != program.setup)
        {
            self.variables.clear();
            self.merge(&start);
            self.visit(program.code.entry(entry));
            let is_move = |game: &&GameRules| game.moves.iter().any(|rule| rule.body == entry);
            for when in program.game.iter().filter(is_move).flat_map(|game| &game.whens) {
                self.visit(program.code.entry(when.condition));
            }
        }
    }

    /// The pieces in the value of `expr`; for a step, those that it yields or returns.
    fn visit(&mut self, expr: &'p Expr) -> HeldPieces {
        if !self.spend(1) {
            return HeldPieces::new();
        }
        let mut value = crate::support::stack::deeper(|| self.visit_operation(expr));
        if expr.ty == Type::Piece && value.is_empty() && *expr.op() != Op::Never {
            value.insert(HeldPiece::default());
        } else if expr.ty != Type::Unit && !has_pieces(&expr.ty) {
            value.clear();
        }
        self.spend(value.len());
        value
    }

    fn visit_operation(&mut self, expr: &'p Expr) -> HeldPieces {
        match expr.term() {
            Term::Const(_) => {
                let named = expr.as_int().map(|id| (id as PieceId, expr.span));
                named.map(|_| HeldPiece { named, ..HeldPiece::default() }).into_iter().collect()
            }
            Term::Var(var) => self.variables.get(&var).cloned().unwrap_or_default(),
            Term::Assign { var, value } => {
                let value = self.visit(value);
                self.bind(var, value);
                HeldPieces::new()
            }
            Term::Let { var, value, body } => {
                let held = self.visit(value);
                // A loop variable takes each piece in turn, so it is not a try at keeping cells.
                let mut first_parts = successors(Some(value), |part| part.operands().first());
                if first_parts
                    .any(|part| matches!(part.op(), Op::Var(own) if self.items.contains(own)))
                {
                    self.items.extend(self.program.code.var(var).name.is_empty().then_some(var));
                    self.variables.extend((!held.is_empty()).then_some((var, held)));
                } else {
                    self.bind(var, held);
                }
                let value = self.visit(body);
                self.unbind(var, value)
            }
            Term::If { condition, then, otherwise } => {
                self.visit(condition);
                let value = self.visit_branches(then, otherwise);
                // A piece that is chosen by comparing pieces, as in "the other player", is meant as
                // a piece.
                let compares_pieces = |part: &Expr| matches!(part.term(), Term::Compare { left, .. } if left.ty == Type::Piece);
                let is_side = expr.ty == Type::Piece && condition.contains(&compares_pieces);
                if is_side { HeldPieces::new() } else { value }
            }
            Term::IfLet { var, value, present, missing } => {
                let value = self.visit(value);
                self.bind(var, value);
                self.visit_branches(present, missing)
            }
            Term::For { var, collection, body } => {
                self.items.insert(var);
                let items = self.visit(collection);
                self.variables.extend((!items.is_empty()).then_some((var, items)));
                self.visit_loop(None, body)
            }
            Term::While { condition, body } => self.visit_loop(Some(condition), body),
            Term::Break | Term::Continue | Term::Return(_) => {
                let value = self.visit_all(expr.operands());
                self.jumps.push((expr.op(), take(&mut self.variables)));
                value
            }
            Term::Scope(body) => {
                let earlier = self.jumps.len();
                let value = self.visit(body);
                self.merge_jumps(earlier, &Op::Return);
                value
            }
            Term::After(body) => {
                // Whoever tries a change wants to see its effect, so nothing counts as kept.
                let outer = take(&mut self.variables);
                for (&var, holding) in &outer {
                    let unnamed = holding.iter().map(|&held| HeldPiece { named: None, ..held });
                    self.variables.insert(var, unnamed.collect());
                }
                self.spend(outer.len());
                self.visit(body);
                self.variables = outer;
                HeldPieces::new()
            }
            Term::Call { function, arguments } => self.visit_call(function, arguments),
            Term::Holding(piece) => {
                let value = self.visit(piece);
                self.note_uses(value, expr.span);
                HeldPieces::new()
            }
            Term::Compare { left, right, .. } if left.ty == Type::Piece => {
                self.visit_comparison(left, right);
                HeldPieces::new()
            }
            Term::Rewrite { .. } | Term::Slide { .. } => {
                self.visit_change(expr);
                HeldPieces::new()
            }
            Term::Index { collection, key } => {
                let value = self.visit(collection);
                self.use_as_piece(key);
                value
            }
            Term::Seq { .. }
            | Term::Yield(_)
            | Term::Fold { .. }
            | Term::Item { .. }
            | Term::Len(_)
            | Term::NonEmpty(_) => self.visit_all(expr.operands()),
            _ if has_pieces(&expr.ty) => self.visit_all(expr.operands()),
            _ => {
                expr.operands().iter().for_each(|operand| self.use_as_piece(operand));
                HeldPieces::new()
            }
        }
    }

    fn visit_all(&mut self, exprs: &'p [Expr]) -> HeldPieces {
        exprs.iter().flat_map(|expr| self.visit(expr)).collect()
    }

    fn use_as_piece(&mut self, expr: &'p Expr) {
        let value = self.visit(expr);
        self.meant_as_pieces.extend(value.iter().filter_map(|held| held.keeper));
    }

    fn note_uses(&mut self, value: HeldPieces, used: Span) {
        let late = value.into_iter().filter(|held| held.change.is_some());
        self.late_uses.extend(late.map(|held| (held, used)));
    }

    /// `old == sand` is a test of the cells if `old` can be no other piece. A parameter could be,
    /// in some other call.
    fn visit_comparison(&mut self, one: &'p Expr, other: &'p Expr) {
        let functions = &self.program.code.functions;
        for (side, other) in [(one, other), (other, one)] {
            let value = self.visit(side);
            for keeper in value.iter().filter_map(|held| held.keeper) {
                let is_other = |held: &HeldPiece| {
                    held.named.is_some_and(|(piece, _)| other.as_int() == Some(piece as i64))
                };
                let is_parameter =
                    self.calls.iter().any(|&f| functions[f].params.contains(&keeper));
                if is_parameter || !value.iter().all(is_other) {
                    self.meant_as_pieces.insert(keeper);
                }
            }
            self.note_uses(value, side.span);
        }
    }

    fn visit_change(&mut self, step: &'p Expr) {
        for operand in step.operands() {
            match (step.op(), operand.term()) {
                // What slides is followed to wherever it goes.
                (Op::Slide, Term::Holding(piece)) => self.use_as_piece(piece),
                _ => self.use_as_piece(operand),
            }
        }
        let is_involved = |piece| {
            step.operands()
                .iter()
                .any(|operand| operand.ty != Type::Direction && may_involve(operand, piece))
        };
        self.spend(self.variables.values().map(|holding| 1 + holding.len()).sum());
        for holding in self.variables.values_mut() {
            let changed = |mut held: HeldPiece| {
                if held.keeper.is_some() && held.named.is_some_and(|(piece, _)| is_involved(piece))
                {
                    held.change.get_or_insert(step.span);
                }
                held
            };
            *holding = take(holding).into_iter().map(changed).collect();
        }
    }

    fn visit_call(&mut self, function: usize, args: &'p [Expr]) -> HeldPieces {
        let values: Vec<HeldPieces> = args.iter().map(|arg| self.visit(arg)).collect();
        if self.calls.contains(&function) {
            return HeldPieces::new();
        }
        let callee = &self.program.code.functions[function];
        callee.params.iter().zip(values).for_each(|(&param, value)| self.bind(param, value));
        self.calls.push(function);
        let value = self.visit(&callee.body);
        self.calls.pop();
        callee.params.iter().fold(value, |value, &param| self.unbind(param, value))
    }

    /// Visits a loop twice if any variable holds a piece, so that the second round sees what the
    /// first has changed.
    fn visit_loop(&mut self, test: Option<&'p Expr>, body: &'p Expr) -> HeldPieces {
        let (earlier, mut value) = (self.jumps.len(), HeldPieces::new());
        for round in 0..2 {
            let uses = self.late_uses.len();
            test.into_iter().for_each(|test| drop(self.visit(test)));
            // A loop that waits for a variable to change, and never sets it, follows the piece.
            let awaited = self.late_uses[uses..].iter().filter_map(|(held, _)| held.keeper);
            let is_set = |var: &VarId| body.contains(&|step| *step.op() == Op::Assign(*var));
            self.meant_as_pieces.extend(awaited.filter(|var| round == 1 && !is_set(var)));
            let before = self.variables.clone();
            value.extend(self.visit(body));
            self.merge_jumps(earlier, &Op::Continue);
            self.merge(&before);
            if self.variables.is_empty() {
                break;
            }
        }
        self.merge_jumps(earlier, &Op::Break);
        value
    }

    fn visit_branches(&mut self, one: &'p Expr, other: &'p Expr) -> HeldPieces {
        let before = self.variables.clone();
        let mut value = self.visit(one);
        let after_one = replace(&mut self.variables, before);
        value.extend(self.visit(other));
        self.merge(&after_one);
        value
    }

    /// Merges in the variables of the jumps of this kind, which end here. The first `earlier` jumps
    /// belong to an outer construct.
    fn merge_jumps(&mut self, earlier: usize, kind: &Op) {
        let landed: Vec<_> = self.jumps.extract_if(earlier.., |(own, _)| *own == kind).collect();
        landed.iter().for_each(|(_, variables)| self.merge(variables));
    }

    fn merge(&mut self, other: &Variables) {
        for (&var, holding) in other {
            self.spend(1 + holding.len());
            self.variables.entry(var).or_default().extend(holding);
        }
    }

    fn bind(&mut self, var: VarId, value: HeldPieces) {
        let variable = self.program.code.var(var);
        if !has_pieces(&variable.ty) {
            return;
        }
        // The checker's own variables have no name.
        let own = Some(var).filter(|_| !variable.name.is_empty());
        self.meant_as_pieces.extend(own.filter(|_| value.iter().any(|held| held.named.is_none())));
        let kept = value.into_iter().map(|held| HeldPiece { keeper: held.keeper.or(own), ..held });
        self.variables.insert(var, kept.collect());
    }

    /// Ends the scope of `var`. A piece in `value` that it kept is no longer counted as kept.
    fn unbind(&mut self, var: VarId, value: HeldPieces) -> HeldPieces {
        self.variables.remove(&var);
        let freed = |held: HeldPiece| match held.keeper == Some(var) {
            true => HeldPiece { named: held.named, ..HeldPiece::default() },
            false => held,
        };
        value.into_iter().map(freed).collect()
    }

    fn spend(&mut self, units: usize) -> bool {
        self.work_left = self.work_left.saturating_sub(units);
        self.work_left > 0
    }
}
