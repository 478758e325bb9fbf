//! Stands in for the compiler in a build without Cranelift.

use crate::engines::kernel::flat::code::{Code, Label};
use crate::engines::kernel::store::machine::Machine;
use crate::support::simd::Isa;

pub enum Native {}

pub fn compile(_: &Code, _: Option<Label>, _: Isa, _: usize) -> Option<Native> {
    None
}

impl Native {
    pub fn run(
        &self,
        _: &Code,
        _: &mut Machine,
        _: &[i64],
        _: bool,
        _: &mut i64,
        _: &mut [i64],
    ) -> bool {
        match *self {}
    }
}
