//! Room on the stack for recursion, whatever thread the caller is on.

/// Enough for one expression as deep as the limits allow.
const RED_ZONE: usize = 1 << 20;
/// The stack of a worker thread, and each further segment.
pub const SEGMENT: usize = 16 << 20;

/// Runs one more level of a recursion, on a new segment if this one is nearly full.
#[inline]
pub fn deeper<T>(work: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(RED_ZONE, SEGMENT, work)
}

/// Runs a whole phase that walks trees without calling [`deeper`].
pub fn roomy<T>(work: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(2 * SEGMENT, 8 * SEGMENT, work)
}
