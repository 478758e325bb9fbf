//! The kernels for the board, and for regions, shapes, fields and matches.
//!
//! - [`passing`]: how those values enter and leave a kernel.
//! - [`state`]: the board in the machine's globals; [`writes`]: the kernels that change it.
//! - [`regions`], [`flanks`], [`shapes`], [`fields`] and [`field_regions`]: their operations.
//! - [`matches`]: patterns and lists of matches; [`scan_loader`]: a pattern's operands.

mod field_regions;
pub mod fields;
mod flanks;
mod matches;
mod passing;
pub mod regions;
mod scan_loader;
pub mod shapes;
mod state;
mod writes;

use std::rc::Rc;

use super::bitboards::geometry::Geometry;
use super::bitboards::plane::Bits;
use super::bitboards::sparse::Sparse;
use super::store::layout::region_words;
use super::store::machine::{Fused, Kernel, Machine, kernel};
use super::windows::{self, best_window::Search};
use crate::ir::{Expr, Pieces, Size};
use crate::support::simd::Isa;
use passing::Passed;
use scan_loader::SharedLoaders;
use state::State;
pub use state::{CODES, PLANES};

/// Makes kernels for one size of board. "(a, b) -> (c)" lists a kernel's operands and results.
pub trait Board {
    /// `None` unless `expr` is an operation on the board, regions, shapes, fields or patterns.
    fn fuse<'e>(&self, expr: &'e Expr) -> Option<Fused<'e>>;
    /// (cell, code) -> (), on the board.
    fn put_code(&self) -> Kernel;
    /// (inputs) -> (whether bounds apply), and then (counted, centres) -> (best score).
    fn best_window(&self, parts: windows::Parts) -> [Kernel; 2];

    /// Also makes the first board.
    fn clear(&self, m: &mut Machine);
    fn codes(&self, m: &Machine) -> Vec<i64>;
    /// Every code must be some piece's.
    fn load_codes(&self, m: &mut Machine, codes: &[i64]);
    /// A board's worth of words for each piece in turn.
    fn load_planes(&self, m: &mut Machine, words: &[u64]);
    /// Appends the codes if some piece has several, and otherwise the planes.
    fn save(&self, m: &Machine, words: &mut Vec<u64>);
    fn restore(&self, m: &mut Machine, words: &[u64]);
}

pub fn for_size(size: Size, isa: Isa, pieces: &Pieces) -> Rc<dyn Board> {
    let state = State::new(size, pieces);
    match region_words(size) {
        Some(1) => Rc::new(Maker::<Bits<1>>::new(state, isa)),
        Some(_) => Rc::new(Maker::<Bits<8>>::new(state, isa)),
        None => Rc::new(Maker::<Sparse>::new(state, isa)),
    }
}

/// What the kernels of one board share.
struct Grid<P> {
    geometry: Geometry<P>,
    state: State,
}

struct Maker<P> {
    grid: Rc<Grid<P>>,
    loaders: SharedLoaders<P>,
}

impl<P: Passed> Maker<P> {
    fn new(state: State, isa: Isa) -> Self {
        let grid = Rc::new(Grid { geometry: Geometry::new(state.size, isa), state });
        Maker { grid, loaders: SharedLoaders::default() }
    }
}

impl<P: Passed> Board for Maker<P> {
    fn fuse<'e>(&self, expr: &'e Expr) -> Option<Fused<'e>> {
        let whole = |run| Fused::plain(expr, run);
        self.matches(expr)
            .or_else(|| self.flank(expr))
            .or_else(|| self.field_with_region(expr))
            .or_else(|| self.region(expr).map(whole))
            .or_else(|| self.write(expr).map(whole))
            .or_else(|| shapes::operation(expr).map(whole))
            .or_else(|| fields::operation(expr).map(whole))
    }

    fn put_code(&self) -> Kernel {
        let grid = self.grid.clone();
        kernel(move |m, from, _| writes::write_cell(&grid.state, m, from, writes::Content::Code))
    }

    fn best_window(&self, parts: windows::Parts) -> [Kernel; 2] {
        let (grid, search) = (self.grid.clone(), Rc::new(Search::<P>::new(parts)));
        let prepared = search.clone();
        [
            kernel(move |m, from, to| {
                to[0] = prepared.prepare(m, from).into();
                Ok(())
            }),
            kernel(move |m, from, to| {
                let ([counted, centres], _) = grid.regions(m, from);
                to[0] = search.run(m, &grid.geometry, &counted, &centres)?;
                Ok(())
            }),
        ]
    }

    fn clear(&self, m: &mut Machine) {
        let Grid { geometry, state } = &*self.grid;
        state.clear(m, geometry.all.words().1);
    }

    fn codes(&self, m: &Machine) -> Vec<i64> {
        self.grid.state.codes(m)
    }

    fn load_codes(&self, m: &mut Machine, codes: &[i64]) {
        self.grid.state.load_codes(m, codes.to_vec());
    }

    fn load_planes(&self, m: &mut Machine, words: &[u64]) {
        self.grid.state.load_planes(m, words);
    }

    fn save(&self, m: &Machine, words: &mut Vec<u64>) {
        self.grid.state.save(m, words);
    }

    fn restore(&self, m: &mut Machine, words: &[u64]) {
        self.grid.state.restore(m, words);
    }
}
