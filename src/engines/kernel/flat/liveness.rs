//! Which registers are still to be read.

use super::code::{Code, Instr, Label, Reg};

/// Drops each instruction that only writes a register which nothing reads, apart from those `kept`.
pub fn drop_unread(code: &mut Code, kept: impl Iterator<Item = Reg>) {
    let mut readers = vec![0u32; code.constants.len()];
    kept.for_each(|reg| readers[reg.0 as usize] += 1);
    code.instrs.iter().for_each(|instr| instr.reads(|reg| readers[reg.0 as usize] += 1));
    code.instrs.reverse();
    code.instrs.retain(|instr| {
        let is_unread = instr.target().is_none()
            && matches!(instr.writes(), [only] if readers[only.0 as usize] == 0);
        if is_unread {
            instr.reads(|reg| readers[reg.0 as usize] -= 1);
        }
        !is_unread
    });
    code.instrs.reverse();
}

/// Registers in rising order. Few are live at once, so a list is quicker than a bit for each.
#[derive(Clone, Default)]
pub struct Live(pub Vec<Reg>);

impl Live {
    pub fn insert(&mut self, reg: Reg) {
        if let Err(place) = self.0.binary_search_by_key(&reg.0, |own| own.0) {
            self.0.insert(place, reg);
        }
    }

    fn remove(&mut self, reg: Reg) {
        if let Ok(place) = self.0.binary_search_by_key(&reg.0, |own| own.0) {
            self.0.remove(place);
        }
    }
}

/// Gives `visit` the place of each instruction, and the registers whose values must outlast it.
/// The last visit to a place is the one that counts. `at_labels` starts with what is live at each
/// label that is not placed.
pub fn outlasting(code: &Code, at_labels: &mut [Live], mut visit: impl FnMut(usize, &Live)) {
    let mut is_settled = false;
    while !is_settled {
        is_settled = true;
        let mut live = Live::default();
        for (place, instr) in code.instrs.iter().enumerate().rev() {
            if !instr.falls_through() {
                live.0.clear();
            }
            instr.writes().iter().for_each(|&reg| live.remove(reg));
            if let Some(Label(target)) = instr.target() {
                at_labels[target as usize].0.iter().for_each(|&reg| live.insert(reg));
            }
            visit(place, &live);
            instr.reads(|reg| {
                if code.constants[reg.0 as usize].is_none() {
                    live.insert(reg);
                }
            });
            if let Instr::Label(Label(own)) = *instr
                && at_labels[own as usize].0.len() < live.0.len()
            {
                (at_labels[own as usize], is_settled) = (live.clone(), false);
            }
        }
    }
}
