//! `gridrule._core`: the Rust library's types, for the Python classes in `python/gridrule/` to wrap.
//! `_core.pyi` there has their signatures.

mod batch;
mod errors;
mod game;
mod rules;
mod waiting;

#[pyo3::pymodule]
mod _core {
    use std::ffi::OsString;

    use pyo3::prelude::*;

    #[pymodule_export]
    use super::{batch::Batch, game::Game, rules::Rules};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    /// Runs the command, and gives its exit status.
    #[pyfunction]
    fn main(py: Python, args: Vec<OsString>) -> u8 {
        py.detach(|| gridrule::cli::main_with(args))
    }
}
