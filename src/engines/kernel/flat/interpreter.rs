//! Runs flat code one instruction at a time. It starts at once, and needs no executable memory.

use super::code::{Calc, Code, Fact, Instr, Label, Reg, Test};
use crate::engines::kernel::store::machine::{ALLOWANCE, Machine};
use crate::support::specialised;

pub enum Pause {
    /// Whether it ended with its results, and not with a fault.
    Stopped(bool),
    /// Its patience ran out at this label, from which it can go on.
    Hot(Label),
}

pub struct Interpreter {
    pub registers: Vec<i64>,
    /// The ticks that it will still interpret before it asks for compiled code.
    pub patience: i64,
    /// For each label, the place of the instruction after it.
    places: Vec<u32>,
    /// A kernel's operands and results.
    buffer: Vec<i64>,
}

impl Interpreter {
    pub fn new(code: &Code, patience: i64) -> Interpreter {
        let (mut places, mut next, mut widest) = (vec![0; code.labels], 0, 0);
        for (place, instr) in code.instrs.iter().enumerate().rev() {
            match instr {
                Instr::Label(label) => places[label.0 as usize] = next,
                _ => next = place as u32,
            }
            if let Instr::Kernel { from, to, .. } = instr {
                widest = widest.max(from.len() + to.len());
            }
        }
        let registers = code.constants.iter().map(|value| value.unwrap_or(0)).collect();
        Interpreter { registers, patience, places, buffer: vec![0; widest] }
    }

    pub fn run(
        &mut self,
        code: &Code,
        start: Option<Label>,
        m: &mut Machine,
        allowance: &mut i64,
        results: &mut [i64],
    ) -> Pause {
        let (registers, places) = (&mut self.registers[..], &self.places[..]);
        macro_rules! reg {
            ($reg:expr) => {
                registers[$reg.0 as usize]
            };
        }
        let gather = |registers: &[i64], from: &[Reg], words: &mut [i64]| {
            words.iter_mut().zip(from).for_each(|(word, reg)| *word = registers[reg.0 as usize]);
        };
        let scatter = |registers: &mut [i64], to: &[Reg], words: &[i64]| {
            words.iter().zip(to).for_each(|(word, reg)| registers[reg.0 as usize] = *word);
        };
        let mut next = start.map_or(0, |label| places[label.0 as usize] as usize);
        loop {
            let instr = &code.instrs[next];
            next += 1;
            let mut jump = |label: Label| next = places[label.0 as usize] as usize;
            match *instr {
                Instr::Label(_) => {}
                Instr::Jump(to) => jump(to),
                Instr::Branch { test, left, right, then } => specialised!(
                    test, TEST: Test in [Equal, NotEqual, Less, AtLeast, Below, NotBelow]
                    => if TEST.holds(reg!(left), reg!(right)) { jump(then) }
                ),
                Instr::Stop(ref from) => {
                    gather(registers, from.as_deref().unwrap_or_default(), results);
                    return Pause::Stopped(from.is_some());
                }
                Instr::Copy { to, from } => reg!(to) = reg!(from),
                Instr::Calc { op, to, left, right } => reg!(to) = op.of(reg!(left), reg!(right)),
                Instr::Checked { op, to, left, right, overflow } => {
                    let exact = match op {
                        Calc::Add => reg!(left).checked_add(reg!(right)),
                        Calc::Subtract => reg!(left).checked_sub(reg!(right)),
                        _ => reg!(left).checked_mul(reg!(right)),
                    };
                    exact.map_or_else(|| jump(overflow), |exact| reg!(to) = exact);
                }
                Instr::Compare { test, to, left, right } => {
                    reg!(to) = test.holds(reg!(left), reg!(right)).into();
                }
                Instr::Select { to, condition, then, otherwise } => {
                    reg!(to) = reg!(if reg!(condition) != 0 { then } else { otherwise });
                }
                Instr::Get { to, at } => reg!(to) = *global(m, reg!(at)),
                Instr::Put { at, from } => *global(m, reg!(at)) = reg!(from),
                Instr::Fact { fact, to, object } => {
                    let view = m.heap.view(reg!(object));
                    reg!(to) = match fact {
                        Fact::Used => view.used as i64,
                        Fact::Holders => view.holders,
                        Fact::Start => view.start,
                    };
                }
                Instr::Load { to, object, at, outside } => {
                    match m.heap.load(reg!(object), reg!(at)) {
                        Some(word) => reg!(to) = word,
                        None => jump(outside),
                    }
                }
                Instr::Store { object, at, from, outside } => {
                    let at = usize::try_from(reg!(at)).unwrap_or(usize::MAX);
                    match m.heap.words_mut(reg!(object)).get_mut(at) {
                        Some(word) => *word = reg!(from),
                        None => jump(outside),
                    }
                }
                Instr::Push { object, ref from, full } => {
                    match m.heap.pushed(reg!(object), from.len()) {
                        Some(words) => gather(registers, from, words),
                        None => jump(full),
                    }
                }
                Instr::Pop { object, ref to, empty } => match m.heap.popped(reg!(object), to.len())
                {
                    Some(words) => scatter(registers, to, words),
                    None => jump(empty),
                },
                Instr::Retain(object) => m.heap.retain(reg!(object)),
                Instr::Release(object) => m.heap.release(reg!(object)),
                Instr::Kernel { kernel, ref from, ref to, failed } => {
                    let (operands, rest) = self.buffer.split_at_mut(from.len());
                    gather(registers, from, operands);
                    match m.call(&code.kernels[kernel as usize], operands, &mut rest[..to.len()]) {
                        true => scatter(registers, to, rest),
                        false => jump(failed),
                    }
                }
                Instr::Charge(ticks) => *allowance -= i64::from(ticks),
                Instr::Spend { ticks, .. } if *allowance >= ticks.into() => {
                    *allowance -= i64::from(ticks)
                }
                Instr::Spend { resume, .. } if self.patience <= 0 => return Pause::Hot(resume),
                Instr::Spend { ticks, span, failed, .. } => {
                    let used =
                        ALLOWANCE - std::mem::replace(allowance, ALLOWANCE) + i64::from(ticks);
                    self.patience -= used;
                    if !m.pay(used, code.spans[span as usize]) {
                        jump(failed);
                    }
                }
            }
        }
    }
}

#[inline(always)]
fn global(m: &mut Machine, at: i64) -> &mut i64 {
    let globals = m.globals_mut();
    &mut globals[(at as usize).min(globals.len() - 1)]
}
