//! Calls as jumps. The caller pushes the registers that it still needs onto a list, and the callee
//! jumps back by the number of the call. So depth is bounded by memory, not by the native stack.

use rustc_hash::FxHashMap;

use super::builder::{Builder, Flow};
use super::code::{Instr, Label, Reg, Test};
use super::liveness::{self, Live};
use crate::diagnostic::Span;
use crate::engines::kernel::store::heap::Handle;
use crate::engines::kernel::store::machine::kernel;
use crate::ir::FaultKind;
use crate::support::limits;

/// What a call costs, besides a tick for every other register that it saves.
const CALL_TICKS: u32 = 6;

#[derive(Clone)]
pub struct Callee {
    pub start: Label,
    pub params: Vec<Reg>,
    pub results: Vec<Reg>,
    /// The function jumps to the first with its results written, or to the second with a fault.
    pub returned: Label,
    pub failed: Label,
    /// Holds the number of the call in progress.
    pub caller: Reg,
}

#[derive(Default)]
pub struct Calls {
    pub callees: Vec<Callee>,
    /// The list that registers are saved in.
    pub stack: Handle,
    /// Until the code is finished, a call is written as a kernel. This has the callee of each.
    callee_of: FxHashMap<u32, usize>,
}

impl Calls {
    /// The registers that callers will read.
    pub(super) fn kept(&self) -> impl Iterator<Item = Reg> {
        self.callees.iter().flat_map(|callee| &callee.results).copied()
    }
}

impl Builder {
    pub fn add_callee(&mut self, params: Vec<Reg>, results: Vec<Reg>) -> usize {
        let [start, returned, failed] = [(); 3].map(|()| self.label());
        let caller = self.reg();
        self.calls.callees.push(Callee { start, params, results, returned, failed, caller });
        self.calls.callees.len() - 1
    }

    pub fn call(&mut self, callee: usize, from: &[Reg], to: &[Reg], span: Span, failed: Label) {
        let too_deep = kernel(|_, _, _| Err(FaultKind::CallDepth(limits::CALL_DEPTH as u32)));
        let kernel = self.add_kernel(too_deep, span);
        self.calls.callee_of.insert(kernel, callee);
        self.emit(Instr::Kernel { kernel, from: from.into(), to: to.into(), failed });
    }

    fn callee_of(&self, instr: &Instr) -> Option<usize> {
        let Instr::Kernel { kernel, .. } = instr else { return None };
        self.calls.callee_of.get(kernel).copied()
    }

    /// For the place of each call, the registers that it must save.
    fn saved_by_calls(&mut self) -> FxHashMap<usize, Vec<Reg>> {
        let mut at_labels = vec![Live::default(); self.label().0 as usize];
        for callee in &self.calls.callees {
            let returned = &mut at_labels[callee.returned.0 as usize];
            callee.results.iter().chain([&callee.caller]).for_each(|&reg| returned.insert(reg));
            at_labels[callee.failed.0 as usize].insert(callee.caller);
        }
        let mut saved = FxHashMap::default();
        liveness::outlasting(&self.code, &mut at_labels, |place, live| {
            if self.callee_of(&self.code.instrs[place]).is_some() {
                saved.insert(place, live.0.clone());
            }
        });
        saved
    }

    pub(super) fn expand_calls(&mut self) {
        if self.calls.callees.is_empty() {
            return;
        }
        let (mut saved, instrs) = (self.saved_by_calls(), std::mem::take(&mut self.code.instrs));
        self.flow = Some(Flow::default());
        let depth = self.starting_at(0);
        let mut ways_back = vec![Vec::new(); self.calls.callees.len()];
        for (place, instr) in instrs.into_iter().enumerate() {
            match self.callee_of(&instr) {
                Some(callee) => {
                    let (saved, number) =
                        (saved.remove(&place).unwrap_or_default(), ways_back[callee].len());
                    ways_back[callee].push(self.expand(instr, callee, number, &saved, depth));
                }
                None => self.code.instrs.push(instr),
            }
        }
        // The ways back are hot, so they stand before all else, behind a jump.
        let (body, start) = (std::mem::take(&mut self.code.instrs), self.label());
        self.code.instrs.push(Instr::Jump(start));
        for (callee, ways) in self.calls.callees.clone().iter().zip(ways_back) {
            for (outcome, label) in [callee.returned, callee.failed].into_iter().enumerate() {
                self.code.instrs.push(Instr::Label(label));
                self.flow = Some(Flow::default());
                self.advance(depth, -1);
                let ways: Vec<Label> = ways.iter().map(|way| way[outcome]).collect();
                self.switch(callee.caller, 0, &ways);
            }
        }
        self.code.instrs.push(Instr::Label(start));
        self.code.instrs.extend(body);
    }

    /// Writes one call. Gives the labels at which it goes on after a result, and after a fault.
    fn expand(
        &mut self,
        call: Instr,
        callee: usize,
        number: usize,
        saved: &[Reg],
        depth: Reg,
    ) -> [Label; 2] {
        let Instr::Kernel { kernel: too_deep, from, to, failed } = call else {
            unreachable!("it is a call")
        };
        let (callee, words) = (self.calls.callees[callee].clone(), saved.len());
        let [object, deepest] =
            [self.calls.stack, limits::CALL_DEPTH as i64].map(|n| self.constant(n));
        let (stack, span) = (self.calls.stack, self.code.kernels[too_deep as usize].1);
        let make_room = kernel(move |m, _, _| {
            m.heap.reserve(stack, words);
            Ok(())
        });
        let make_room = self.add_kernel(make_room, span);
        let then_jump = |this: &mut Self, instr: Instr, to: Label| {
            let (label, aside) = this.begin_cold();
            this.emit(instr);
            this.jump(to);
            this.end_cold(aside);
            label
        };
        let running = |kernel| Instr::Kernel { kernel, from: [].into(), to: [].into(), failed };
        let restoring = || Instr::Pop { object, to: saved.into(), empty: failed };

        self.flow = Some(Flow::default());
        let refused = then_jump(self, running(too_deep), failed);
        self.branch(Test::Equal, depth, deepest, refused);
        self.emit(Instr::Charge(CALL_TICKS + words as u32 / 2));
        let retry = self.retry_point();
        let full = then_jump(self, running(make_room), retry);
        self.emit(Instr::Push { object, from: saved.into(), full });
        self.advance(depth, 1);
        self.assign(&callee.params, &from);
        self.set(callee.caller, number as i64);
        self.jump(callee.start);

        self.flow = Some(Flow::default());
        let after_fault = then_jump(self, restoring(), failed);
        let after_result = self.retry_point();
        self.assign(&to, &callee.results);
        self.emit(restoring());
        [after_result, after_fault]
    }

    /// Jumps to the label that `number` counts to, where the first counts as `first`.
    fn switch(&mut self, number: Reg, first: usize, labels: &[Label]) {
        let (low, high) = labels.split_at(labels.len() / 2);
        let middle = self.constant((first + low.len()) as i64);
        match (low, high) {
            (_, []) => self.emit(Instr::Stop(None)),
            ([], &[only, ..]) => self.jump(only),
            (&[only], _) => {
                self.branch(Test::Less, number, middle, only);
                self.switch(number, first + 1, high);
            }
            _ => {
                let later = self.label();
                self.branch(Test::AtLeast, number, middle, later);
                self.switch(number, first, low);
                self.place(later);
                self.switch(number, first + low.len(), high);
            }
        }
    }
}
