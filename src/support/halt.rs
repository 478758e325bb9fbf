//! Ends long work early: all fuel ends with its ration, and every deadline passes.

use std::cell::RefCell;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

/// It is raised once it is not 0.
pub type Flag = Arc<AtomicUsize>;

static OF_PROCESS: OnceLock<Flag> = OnceLock::new();

thread_local! {
    static OF_THREAD: RefCell<Option<Flag>> = const { RefCell::new(None) };
}

/// Has the flag halt every thread, so a library must not do this.
pub fn halt_on(flag: Flag) {
    OF_PROCESS.get_or_init(|| flag);
}

/// Has the flag halt just this work.
pub fn under<T>(flag: Option<Flag>, work: impl FnOnce() -> T) -> T {
    struct Restore(Option<Flag>);
    impl Drop for Restore {
        fn drop(&mut self) {
            OF_THREAD.set(self.0.take());
        }
    }
    let _restore = Restore(OF_THREAD.replace(flag));
    work()
}

/// What this thread's work is [`under`], for the threads that help with it.
pub fn flag() -> Option<Flag> {
    OF_THREAD.with_borrow(Clone::clone)
}

pub fn is_halted() -> bool {
    let is_raised = |flag: &Flag| flag.load(Relaxed) != 0;
    OF_PROCESS.get().is_some_and(is_raised)
        || OF_THREAD.with_borrow(|own| own.as_ref().is_some_and(is_raised))
}
