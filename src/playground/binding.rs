//! The page writes a question as JSON into the buffer that `reserve` gives, calls `ask`, and is
//! handed the answer through `reply`. Only the feature `playground` exports them.

#![expect(unsafe_code, reason = "naming an export and declaring an import count as unsafe")]

use std::cell::RefCell;
use std::time::Duration;

#[link(wasm_import_module = "page")]
unsafe extern "C" {
    /// The page only reads these bytes.
    safe fn reply(start: *const u8, length: usize);
    pub safe fn progress(done: f64, total: f64);
    safe fn milliseconds() -> f64;
}

thread_local! {
    static QUESTION: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
}

#[cfg_attr(feature = "playground", unsafe(no_mangle))]
#[cfg_attr(not(feature = "playground"), allow(dead_code))]
extern "C" fn reserve(length: usize) -> *mut u8 {
    QUESTION.with_borrow_mut(|question| {
        *question = vec![0; length];
        question.as_mut_ptr()
    })
}

#[cfg_attr(feature = "playground", unsafe(no_mangle))]
#[cfg_attr(not(feature = "playground"), allow(dead_code))]
extern "C" fn ask() {
    crate::support::clock::tell_time_by(|| Duration::from_secs_f64(milliseconds() / 1000.0));
    #[cfg(target_arch = "wasm32")]
    crate::ir::watch_memory(|| Some(core::arch::wasm32::memory_size(0) << 16));
    let answer = super::answer(&QUESTION.take()).to_string();
    reply(answer.as_ptr(), answer.len());
}
