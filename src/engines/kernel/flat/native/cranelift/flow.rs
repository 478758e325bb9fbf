//! Finds the instructions that can run, and the registers that need one of Cranelift's variables.
//!
//! A variable costs time and memory for every block. Most registers need none, because only one
//! write can reach each of their reads.

use crate::engines::kernel::flat::code::{Code, Instr, Label};

pub struct Flow {
    /// The position of each label.
    pub positions: Vec<usize>,
    /// The position at which a run may resume.
    pub resume: Option<usize>,
    pub is_reachable: Vec<bool>,
    pub is_variable: Vec<bool>,
    /// The registers that some instruction takes as a handle.
    pub is_handle: Vec<bool>,
}

const NOWHERE: usize = usize::MAX;

impl Flow {
    /// `None` if a run could leave the code other than by a `Stop`.
    pub fn of(code: &Code, resume: Option<Label>) -> Option<Flow> {
        let mut positions = vec![NOWHERE; code.labels];
        for (at, instr) in code.instrs.iter().enumerate() {
            if let Instr::Label(label) = instr {
                positions[label.0 as usize] = at;
            }
        }
        let position = |label: Label| positions[label.0 as usize];
        let resume = resume.map(position);
        let successors = |(at, instr): (usize, &Instr)| {
            [instr.falls_through().then_some(at + 1), instr.target().map(position)]
        };
        let graph: Vec<_> = code.instrs.iter().enumerate().map(successors).collect();
        let dominators = Dominators::of(&graph, [Some(0), resume])?;
        let is_reachable: Vec<_> =
            (0..graph.len()).map(|at| dominators.rank[at] != NOWHERE).collect();
        let is_variable = variables(code, &is_reachable, &dominators);
        let mut is_handle = vec![false; code.constants.len()];
        code.instrs
            .iter()
            .filter_map(Instr::object)
            .for_each(|reg| is_handle[reg.0 as usize] = true);
        Some(Flow { positions, resume, is_reachable, is_variable, is_handle })
    }
}

/// A read needs no variable if it follows a write with no label between, or if every path to it
/// passes the register's only write.
fn variables(code: &Code, is_reachable: &[bool], dominators: &Dominators) -> Vec<bool> {
    let reachable = || code.instrs.iter().enumerate().filter(|&(at, _)| is_reachable[at]);
    let mut writes = vec![0_u32; code.constants.len()];
    let written = reachable().flat_map(|(_, instr)| instr.writes());
    written.chain(&code.params).for_each(|reg| writes[reg.0 as usize] += 1);

    let mut is_variable = vec![false; writes.len()];
    let mut last_write = vec![None; writes.len()];
    let mut last_label = 0;
    for (at, instr) in reachable() {
        if let Instr::Label(_) = instr {
            last_label = at;
        }
        // A write is skipped by its instruction's jump, so the path must pass the next one too.
        let always_passes =
            |write: usize| match (code.instrs[write].target(), &code.instrs[write + 1]) {
                (None, _) => dominators.dominates(write, at),
                (Some(_), Instr::Label(_)) => false,
                (Some(_), _) => dominators.dominates(write + 1, at),
            };
        instr.reads(|reg| {
            let reg = reg.0 as usize;
            let is_known = |write| write >= last_label || writes[reg] == 1 && always_passes(write);
            is_variable[reg] |=
                code.constants[reg].is_none() && !last_write[reg].is_some_and(is_known);
        });
        instr.writes().iter().for_each(|reg| last_write[reg.0 as usize] = Some(at));
    }
    is_variable
}

type Successors = [Option<usize>; 2];

/// Says whether every path to one instruction passes another, by the method of Cooper, Harvey and
/// Kennedy.
struct Dominators {
    /// Each instruction's place in reverse postorder. Rank 0 is a root that leads to the entries.
    rank: Vec<usize>,
    /// By rank, the numbers that its subtree takes in a preorder of the dominator tree.
    subtrees: Vec<std::ops::Range<usize>>,
}

impl Dominators {
    fn of(graph: &[Successors], entries: Successors) -> Option<Dominators> {
        let root = graph.len() + 1;
        let successors = |node| if node == root { Some(&entries) } else { graph.get(node) };
        let (mut order, mut is_seen) = (Vec::new(), vec![false; graph.len()]);
        let mut path = vec![(root, entries.iter())];
        while let Some((node, rest)) = path.last_mut() {
            match rest.next() {
                Some(&Some(next)) if !std::mem::replace(is_seen.get_mut(next)?, true) => {
                    path.push((next, graph[next].iter()));
                }
                Some(_) => {}
                None => {
                    order.push(*node);
                    path.pop();
                }
            }
        }
        order.reverse();

        let mut rank = vec![NOWHERE; root + 1];
        order.iter().enumerate().for_each(|(place, &node)| rank[node] = place);
        let mut edges = Vec::new();
        for (from, &node) in order.iter().enumerate() {
            edges.extend(successors(node)?.iter().flatten().map(|&to| (rank[to], from)));
        }
        Some(Dominators { rank, subtrees: subtrees(&parents(order.len(), &edges)) })
    }

    fn dominates(&self, first: usize, second: usize) -> bool {
        self.subtrees[self.rank[first]].contains(&self.subtrees[self.rank[second]].start)
    }
}

/// The nearest dominator of each rank, from the edges as pairs of a target and a source.
fn parents(nodes: usize, edges: &[(usize, usize)]) -> Vec<usize> {
    let mut sources = vec![Vec::new(); nodes];
    // With the latest source first, the many jumps to one label take a single walk up the tree.
    edges.iter().rev().for_each(|&(to, from)| sources[to].push(from));
    let mut parents = vec![NOWHERE; nodes];
    parents[0] = 0;
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for node in 1..nodes {
            let common = |mut a: usize, mut b: usize| {
                while a != b {
                    (a, b) = (parents[a.max(b)], a.min(b));
                }
                a
            };
            let known = sources[node].iter().copied().filter(|&from| parents[from] != NOWHERE);
            let parent = known.reduce(common).unwrap_or(0);
            changed |= std::mem::replace(&mut parents[node], parent) != parent;
        }
    }
    parents
}

fn subtrees(parents: &[usize]) -> Vec<std::ops::Range<usize>> {
    let mut sizes = vec![1; parents.len()];
    (1..parents.len()).rev().for_each(|node| sizes[parents[node]] += sizes[node]);
    // Each range grows to its full size as the node's children are numbered.
    let mut subtrees = vec![0..1; parents.len()];
    for node in 1..parents.len() {
        let start = subtrees[parents[node]].end;
        subtrees[parents[node]].end += sizes[node];
        subtrees[node] = start..start + 1;
    }
    subtrees
}
