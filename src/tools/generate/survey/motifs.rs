//! The file's own patterns, reduced to what is needed to draw them on a board.

use std::collections::HashMap;

use super::{is_closed, walk_all};
use crate::ir::{Code, Comparison, Entry, Expr, Op, PieceId, Place, Term, VarId};

/// How many names are followed to find what an atom means.
const DEPTH: usize = 8;

pub struct Motif {
    pub atoms: Vec<Stretch>,
    /// An entry is absent if its value depends on where the pattern is used.
    pub directions: Option<Entry>,
}

pub struct Stretch {
    pub place: Place,
    pub ink: Ink,
    pub least: Option<Entry>,
    pub most: Option<Entry>,
}

/// What a cell must hold to match an atom.
pub enum Ink {
    Piece(PieceId),
    Code(i64),
    /// A piece that is a parameter, or the mover.
    Own,
    Rival,
    Not(Box<Ink>),
    Either(Box<[Ink; 2]>),
    Anything,
}

/// Adds the entries that the motifs need to `probes`.
pub fn motifs(code: &Code, probes: &mut Code) -> Vec<Motif> {
    let (mut names, mut patterns) = (Names { code, values: HashMap::new() }, Vec::new());
    walk_all(code, |expr| match expr.term() {
        Term::Pattern { atoms, parts, directions } => patterns.push((atoms, parts, directions)),
        Term::Let { var, value, .. } => drop(names.values.insert(var, value)),
        Term::Call { function, arguments } => {
            for (&param, arg) in code.functions[function].params.iter().zip(arguments) {
                names.values.entry(param).or_insert(arg);
            }
        }
        _ => {}
    });
    let mut probe = |expr: &Expr| {
        let expr = names.resolved(expr.clone(), DEPTH);
        is_closed(&expr, code).then(|| probes.add_entry(expr))
    };
    let mut motifs = Vec::new();
    for (atoms, parts, directions) in patterns {
        let stretches =
            atoms.iter().zip(parts.as_chunks().0).map(|(atom, [region, least, most])| Stretch {
                place: atom.place,
                ink: names.ink(region, DEPTH),
                least: probe(least),
                most: probe(most),
            });
        motifs.push(Motif { atoms: stretches.collect(), directions: probe(directions) });
    }
    motifs
}

struct Names<'c> {
    code: &'c Code,
    /// One value that each parameter or `let` has somewhere.
    values: HashMap<VarId, &'c Expr>,
}

impl Names<'_> {
    /// Replaces each name by its value, so that the expression can be evaluated on its own.
    fn resolved(&self, expr: Expr, depth: usize) -> Expr {
        if let Op::Var(var) = expr.op()
            && let Some(&value) = self.values.get(var).filter(|_| depth > 0)
        {
            return self.resolved(value.clone(), depth / 2);
        }
        expr.map_operands(|operand| self.resolved(operand, depth))
    }

    fn ink(&self, region: &Expr, depth: usize) -> Ink {
        let inner = |region| self.ink(region, depth - 1);
        match region.term() {
            _ if depth == 0 => Ink::Anything,
            Term::Holding(piece) => piece.as_int().map_or(Ink::Own, |id| Ink::Piece(id as PieceId)),
            Term::Rivals(_) => Ink::Rival,
            Term::FieldCompare { op: Comparison::Equal, left, right: code }
                if *left.op() == Op::Board =>
            {
                code.as_int().map_or(Ink::Own, Ink::Code)
            }
            Term::Difference(all, rest) if *all.op() == Op::Cells => {
                Ink::Not(Box::new(inner(rest)))
            }
            Term::Union(a, b) => Ink::Either(Box::new([inner(a), inner(b)])),
            Term::Difference(a, _) | Term::Intersect(a, _) => inner(a),
            Term::Call { function, .. } => inner(&self.code.functions[function].body),
            Term::Var(var) => self.values.get(&var).map_or(Ink::Anything, |value| inner(value)),
            _ => Ink::Anything,
        }
    }
}
