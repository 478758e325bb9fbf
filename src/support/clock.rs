//! The only place in the core that asks the time, for the commands that are told to stop by some.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::{LazyLock, OnceLock};
use std::time::{Duration, Instant};

use super::halt::{Flag, is_halted};

static HURRY: OnceLock<Flag> = OnceLock::new();

/// Once this flag is not 0, every deadline has passed, even one with no time.
pub fn hurry_on(flag: Flag) {
    drop(HURRY.set(flag));
}

pub fn is_hurried() -> bool {
    HURRY.get().is_some_and(|flag| flag.load(Relaxed) != 0) || is_halted()
}

static CLOCK: OnceLock<fn() -> Duration> = OnceLock::new();

/// Without the feature `cli` there is no clock but this one, and with none no deadline passes.
pub fn tell_time_by(clock: fn() -> Duration) {
    CLOCK.get_or_init(|| clock);
}

fn now() -> Option<Duration> {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    if cfg!(feature = "cli") { Some(START.elapsed()) } else { CLOCK.get().map(|clock| clock()) }
}

/// Steps times cells that take well under a tenth of a second.
const GRACE: u64 = 1 << 29;

#[derive(Clone, Copy)]
pub struct Deadline(Option<Duration>);

impl Deadline {
    pub fn after(time: Option<Duration>) -> Deadline {
        Deadline(time.and_then(|time| now()?.checked_add(time)))
    }

    pub fn has_passed(self) -> bool {
        is_hurried() || self.0.is_some_and(|end| now() >= Some(end))
    }

    /// Whether it has passed, for a job of so many steps so far on a board of so many cells. A job
    /// on a usual board is over too soon to be stopped, so it is always done whole.
    #[inline]
    pub fn cuts_short(self, steps: usize, cells: usize) -> bool {
        (steps as u64).saturating_mul(cells as u64) > GRACE && self.has_passed()
    }
}
