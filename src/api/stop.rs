//! Stops long work from another thread.

use std::sync::atomic::Ordering::Relaxed;

use crate::support::halt::{self, Flag};

/// A switch that ends long work. Its clones are the same switch.
#[derive(Clone, Debug, Default)]
pub struct Stop(Flag);

impl Stop {
    /// Runs calls of this library, which return soon after a [`request`](Self::request). What they
    /// give is then unfinished, so it is dropped and this gives `None`.
    pub fn around<T>(&self, work: impl FnOnce() -> T) -> Option<T> {
        Some(halt::under(Some(self.0.clone()), work)).filter(|_| self.0.load(Relaxed) == 0)
    }

    /// Ends the work that is under way, and any that comes later.
    pub fn request(&self) {
        self.0.store(1, Relaxed);
    }
}
