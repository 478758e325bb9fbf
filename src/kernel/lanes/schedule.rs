//! Turns a graph into instructions: drops what is unused, joins each shift with its one user, and
//! reuses rows so that a program stays in the first-level cache.

use std::collections::HashMap;

use super::graph::{Binary, Graph, Id, Kind, Node};
use super::vm::{Instruction, Joined, Work};

/// The rows of one machine: the caller's, then constants and scratch as programs ask for them.
pub struct Layout {
    pub rows: usize,
    pub constants: HashMap<u64, usize>,
    scratch: Vec<usize>,
}

impl Layout {
    pub fn new(fixed: usize) -> Layout {
        Layout { rows: fixed, constants: HashMap::new(), scratch: Vec::new() }
    }

    fn constant(&mut self, word: u64) -> usize {
        *self.constants.entry(word).or_insert_with(|| {
            self.rows += 1;
            self.rows - 1
        })
    }

    fn new_scratch(&mut self) -> usize {
        self.scratch.push(self.rows);
        self.rows += 1;
        self.rows - 1
    }
}

/// The work that computes a node, with its operands.
fn work(graph: &Graph, id: Id, uses: &[usize]) -> (Work, Vec<Id>) {
    let Node { kind, operands } = &graph.nodes[id];
    let alone = |id: Id| (uses[id] == 1).then(|| &graph.nodes[id]);
    let shift = |id: Id, joined: Joined, others: &[Id]| match alone(id)? {
        Node { kind: Kind::Shift { bits, mask }, operands } => {
            Some((Work::Shift { bits: *bits, mask: *mask, joined }, [operands, others].concat()))
        }
        _ => None,
    };
    let either = |join: &dyn Fn(Id, Id) -> Option<(Work, Vec<Id>)>, pair: &[Id]| {
        join(pair[0], pair[1]).or_else(|| join(pair[1], pair[0]))
    };
    let joined = match kind {
        Kind::Binary(Binary::And) => either(&|a, b| shift(a, Joined::And, &[b]), operands),
        Kind::Binary(Binary::Minus) => shift(operands[1], Joined::Removed, &[operands[0]]),
        Kind::Binary(Binary::Or) => either(
            &|a, added| match alone(a)? {
                Node { kind: Kind::Binary(Binary::And), operands } => {
                    either(&|a, b| shift(a, Joined::AndOr, &[b, added]), operands)
                }
                _ => shift(a, Joined::Or, &[added]),
            },
            operands,
        ),
        _ => None,
    };
    joined.unwrap_or_else(|| {
        let work = match kind {
            Kind::Binary(op) => Work::Binary(*op),
            Kind::Shift { bits, mask } => {
                Work::Shift { bits: *bits, mask: *mask, joined: Joined::Alone }
            }
            Kind::Select => Work::Select,
            Kind::Count => Work::Count,
            Kind::Flank(steps) => Work::Flank(steps.clone()),
            Kind::PastRuns(steps) => Work::PastRuns(steps.clone()),
            Kind::Flood(steps) => Work::Flood(steps.clone()),
            Kind::WideFlank(rays) => Work::WideFlank(rays.clone()),
            Kind::ResultWord(word) => Work::ResultWord(*word),
            Kind::Const(_) | Kind::Input(_) => Work::Copy,
        };
        (work, operands.clone())
    })
}

/// The instructions that put each output node in its row. No output row may be an input.
pub fn schedule(graph: &Graph, outputs: &[(Id, usize)], layout: &mut Layout) -> Vec<Instruction> {
    let count_uses = |operands_of: &dyn Fn(Id) -> Vec<Id>| {
        let mut uses = vec![0; graph.nodes.len()];
        outputs.iter().for_each(|&(id, _)| uses[id] += 2);
        for id in (0..graph.nodes.len()).rev() {
            if uses[id] > 0 {
                operands_of(id).into_iter().for_each(|operand| uses[operand] += 1);
            }
        }
        uses
    };
    let before_joining = count_uses(&|id| graph.nodes[id].operands.clone());
    let mut uses = count_uses(&|id| work(graph, id, &before_joining).1);

    let mut free: Vec<usize> = layout.scratch.iter().rev().copied().collect();
    let (mut rows, mut is_scratch) = (vec![0; uses.len()], vec![false; uses.len()]);
    let mut instructions = Vec::new();
    for id in 0..graph.nodes.len() {
        rows[id] = match graph.nodes[id].kind {
            _ if uses[id] == 0 => continue,
            Kind::Const(word) => layout.constant(word),
            Kind::Input(row) => row,
            _ => {
                let (work, operands) = work(graph, id, &before_joining);
                let output = outputs.iter().find(|(own, _)| *own == id).map(|&(_, row)| row);
                is_scratch[id] = output.is_none();
                let target = output.or_else(|| free.pop()).unwrap_or_else(|| layout.new_scratch());
                // Only now, so that an instruction never writes a row that it reads.
                for &operand in &operands {
                    uses[operand] -= 1;
                    free.extend(
                        (uses[operand] == 0 && is_scratch[operand]).then_some(rows[operand]),
                    );
                }
                instructions.push(Instruction::new(
                    work,
                    target,
                    operands.iter().map(|&operand| rows[operand]).collect(),
                ));
                target
            }
        };
    }
    let misplaced = outputs.iter().filter(|&&(id, row)| rows[id] != row);
    instructions
        .extend(misplaced.map(|&(id, row)| Instruction::new(Work::Copy, row, vec![rows[id]])));
    instructions
}
