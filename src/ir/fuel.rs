//! The work that an engine may still do, and the memory that it may hold meanwhile.

#[cfg(test)]
mod tests;

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::FaultKind;
use super::meter::{self, TICKS_PER_UNIT};
use crate::support::halt::is_halted;
use crate::support::limits;

/// Work between two looks at the memory in use. No unit of work takes more than a few hundred bytes.
const RATION: u64 = 1 << 20;

/// Ticks that may stay unpaid, so that settling is seldom more than one comparison.
const SMALL_DEBT: u64 = 1024;

static MEMORY_GAUGE: OnceLock<fn() -> Option<usize>> = OnceLock::new();

/// Turns the memory limit on. It covers the whole process, so a library must not do this.
pub fn watch_memory(bytes_in_use: fn() -> Option<usize>) {
    MEMORY_GAUGE.get_or_init(|| bytes_in_use);
}

static SET_ASIDE: AtomicUsize = AtomicUsize::new(0);

/// Raises the memory limit by bytes that the user has asked to be spent on something else.
pub fn set_memory_aside(bytes: usize) {
    SET_ASIDE.store(bytes, Ordering::Relaxed);
}

/// It is handed out in rations, so that watching memory adds nothing to the cost of spending it.
#[derive(Clone, Copy, Debug)]
pub struct Fuel {
    ration: u64,
    reserve: u64,
}

impl Fuel {
    #[inline]
    pub fn new(work: u64) -> Fuel {
        Fuel { ration: work.min(RATION), reserve: work.saturating_sub(RATION) }
    }

    pub fn left(&self) -> u64 {
        self.ration + self.reserve
    }

    #[inline(always)]
    pub fn spend(&mut self, work: usize) -> Result<(), FaultKind> {
        let Some(left) = self.ration.checked_sub(work as u64) else { return self.draw(work) };
        self.ration = left;
        Ok(())
    }

    /// Pays for what the [`meter`] has counted.
    #[inline(always)]
    pub fn settle(&mut self) -> Result<(), FaultKind> {
        if meter::owed() < SMALL_DEBT { Ok(()) } else { self.pay_debt() }
    }

    /// Runs a job whose comparisons give up once they have cost more than is left. Its result may
    /// then be wrong, so [`Self::settle`], which is then sure to fail, must come before any use of it.
    #[inline(always)]
    pub fn limit<T>(self, job: impl FnOnce() -> T) -> T {
        let left = (self.ration + self.reserve).saturating_mul(TICKS_PER_UNIT as u64);
        meter::with_credit(left.saturating_add(SMALL_DEBT), job)
    }

    #[cold]
    #[inline(never)]
    fn pay_debt(&mut self) -> Result<(), FaultKind> {
        self.spend(usize::try_from(meter::owed() / TICKS_PER_UNIT as u64).unwrap_or(usize::MAX))?;
        meter::reset();
        Ok(())
    }

    #[cold]
    #[inline(never)]
    fn draw(&mut self, work: usize) -> Result<(), FaultKind> {
        let left = self.left().checked_sub(work as u64).filter(|_| !is_halted());
        *self = Fuel::new(left.ok_or(FaultKind::Budget)?);
        let in_use = MEMORY_GAUGE.get().and_then(|gauge| gauge());
        let limit = limits::MEMORY.saturating_add(SET_ASIDE.load(Ordering::Relaxed));
        if in_use > Some(limit) { Err(FaultKind::Memory) } else { Ok(()) }
    }
}
