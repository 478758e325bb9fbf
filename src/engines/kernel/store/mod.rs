//! Where values live while flat code runs.
//!
//! - [`layout`]: the words that stand for a value of each type.
//! - [`heap`]: the objects that some of those words refer to.
//! - [`machine`]: the heap with the globals, the budget and the output; what a kernel is given.
//! - [`order`]: comparing and hashing values.
//! - [`plain`]: to and from the form in which values enter and leave an engine.
//! - [`table`]: sets and maps.

pub mod heap;
pub mod layout;
pub mod machine;
pub mod order;
pub mod plain;
pub mod table;
