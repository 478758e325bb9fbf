//! Turns flat code into machine code, with Cranelift. In a build without it, [`compile`] declines.

#[cfg(all(feature = "jit", any(target_arch = "x86_64", target_arch = "aarch64")))]
#[path = "cranelift/mod.rs"]
mod backend;
#[cfg(not(all(feature = "jit", any(target_arch = "x86_64", target_arch = "aarch64"))))]
#[path = "absent.rs"]
mod backend;

pub use backend::{Native, compile};
