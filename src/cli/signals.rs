//! Holds back the signals that would end gridrule, so that it can finish something first.

use std::ffi::c_int;
use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

/// The number of the signal that has asked gridrule to end, or 0.
pub struct Interruption(Arc<AtomicUsize>);

impl Interruption {
    /// From now on Ctrl-C only sets a flag: the program has a group of its own, so it would not
    /// hear the key. The flag also halts the rules and the making of inputs.
    pub fn watch() -> io::Result<Self> {
        Self::noted().inspect(|own| crate::support::halt::halt_on(own.0.clone()))
    }

    /// From now on Ctrl-C makes every deadline pass, and a second one ends gridrule at once.
    pub fn hurry() -> io::Result<Self> {
        let (number, was_pressed) = (signal_hook::consts::SIGINT, Arc::new(AtomicBool::new(false)));
        if !is_ignored(number) {
            signal_hook::flag::register_conditional_default(number, was_pressed.clone())?;
            signal_hook::flag::register(number, was_pressed)?;
        }
        Self::noted().inspect(|own| crate::support::clock::hurry_on(own.0.clone()))
    }

    /// A signal that was being ignored, as under `nohup`, stays ignored.
    fn noted() -> io::Result<Self> {
        let signal = Arc::new(AtomicUsize::new(0));
        #[cfg(unix)]
        let hang_up = [signal_hook::consts::SIGHUP];
        #[cfg(not(unix))]
        let hang_up = [];
        for &number in signal_hook::consts::TERM_SIGNALS.iter().chain(&hang_up) {
            if !is_ignored(number) {
                signal_hook::flag::register_usize(number, signal.clone(), number as usize)?;
            }
        }
        Ok(Self(signal))
    }

    pub fn has_come(&self) -> bool {
        self.0.load(Ordering::SeqCst) != 0
    }

    /// Ends gridrule as the signal would have, so that a script that runs it stops too.
    pub fn obey(&self) -> io::Result<()> {
        match self.0.load(Ordering::SeqCst) {
            0 => Ok(()),
            signal => signal_hook::low_level::emulate_default_handler(signal as c_int),
        }
    }
}

#[cfg(unix)]
#[allow(unsafe_code, reason = "neither std nor signal-hook can ask how a signal is handled")]
fn is_ignored(signal: c_int) -> bool {
    // SAFETY: All zeros is a valid `sigaction`, and with no new action the call only fills it in.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action) == 0
            && action.sa_sigaction == libc::SIG_IGN
    }
}

#[cfg(not(unix))]
fn is_ignored(_: c_int) -> bool {
    false
}
