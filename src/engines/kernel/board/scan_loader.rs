//! Loads the operands of a pattern into its scan.

use std::cell::RefCell;
use std::rc::{Rc, Weak};

use super::passing::Passed;
use super::shapes::constant_shape;
use super::{Grid, Maker};
use crate::engines::kernel::Applied;
use crate::engines::kernel::bitboards::shape::Shape;
use crate::engines::kernel::notes::Note;
use crate::engines::kernel::patterns::lines::{self, CountedAtom};
use crate::engines::kernel::patterns::scan::Scan;
use crate::engines::kernel::patterns::short_pattern::{FixedAtom, ShortPattern};
use crate::engines::kernel::store::machine::Machine;
use crate::ir::{Atom, Expr, Op, Place, Term};
use crate::support::simd::vectorised;

pub struct Loader<P> {
    pub scan: Scan<P>,
    form: Form<P>,
    /// The cache that the plan gave the pattern. With one, equal operands are not loaded again.
    cache: Option<usize>,
    /// Whether the scan still answers for the operands that it was last loaded with.
    is_current: bool,
}

enum Form<P> {
    /// Its operands are a region and two counts for each atom, and then the directions.
    General { atoms: Vec<Atom>, directions: Weak<Shape> },
    /// Its operands are its distinct regions.
    Short { atoms: Vec<FixedAtom>, pattern: Box<ShortPattern>, regions: Vec<P> },
}

pub type SharedLoader<P> = Rc<RefCell<Loader<P>>>;
/// The loaders of the cached patterns.
pub type SharedLoaders<P> = RefCell<Vec<SharedLoader<P>>>;

impl<P: Passed> Loader<P> {
    /// Takes its operands from the start of `from`, and gives the rest.
    #[inline(never)]
    pub fn load<'w>(
        &mut self,
        grid: &Grid<P>,
        m: &mut Machine,
        from: &'w [i64],
    ) -> Applied<&'w [i64]> {
        let (scan, mut rest) = (&mut self.scan, from);
        let mut is_current = std::mem::take(&mut self.is_current);
        match &mut self.form {
            Form::Short { pattern, regions, .. } => {
                vectorised!(grid.geometry.isa, |isa| {
                    for kept in regions.iter_mut() {
                        let region;
                        (region, rest) = grid.region(m, rest);
                        is_current &= region.minus(kept).or(&kept.minus(&region)).is_empty();
                        *kept = region;
                    }
                    if !is_current {
                        pattern.find(isa, regions, scan);
                    }
                });
                m.spend(if is_current { 0 } else { 2 * pattern.directions.len() })?;
            }
            Form::General { atoms, directions } => {
                for (index, &atom) in atoms.iter().enumerate() {
                    let (region, counts) = grid.region(m, rest);
                    let part =
                        CountedAtom { atom, region, least: counts[0].max(0), most: counts[1] };
                    rest = &counts[2..];
                    let Some(kept) = scan.parts.get_mut(index) else {
                        scan.parts.push(part);
                        continue;
                    };
                    is_current &= (kept.least, kept.most) == (part.least, part.most);
                    if is_current {
                        part.region.count_pass();
                        is_current = kept.region == part.region;
                    }
                    *kept = part;
                }
                let shape = m.heap.shape(rest[0]);
                rest = &rest[1..];
                let is_same_shape = directions.upgrade().is_some_and(|kept| {
                    Rc::ptr_eq(&kept, shape) || is_current && kept.runs() == shape.runs()
                });
                if !(is_current && is_same_shape) {
                    *directions = Rc::downgrade(shape);
                    m.fuel.spend(restart(grid, scan).saturating_mul(shape.area()))?;
                    if lines::can_match(&scan.parts, m.size) {
                        shape.directions().for_each(|direction| scan.directions.push(direction));
                    }
                }
            }
        }
        self.is_current = self.cache.is_some();
        Ok(rest)
    }

    /// Lets go of large regions that it gains little by keeping, so that their owners can change
    /// them in place.
    #[inline(always)]
    pub fn unload(&mut self) {
        if P::IS_LARGE && (self.cache.is_none() || self.scan.walked_from.is_some()) {
            self.scan.parts.clear();
            self.is_current = false;
        }
    }
}

/// Forgets what was found before the parts changed. Gives the work that each direction will take.
fn restart<P: Passed>(grid: &Grid<P>, scan: &mut Scan<P>) -> usize {
    scan.any = None;
    scan.directions.clear();
    scan.walked_from = if P::IS_LARGE { scan.anchor() } else { None };
    let steps = || lines::steps(&scan.parts, grid.state.size) + 1;
    let passes = if scan.walked_from.is_some() { 0 } else { steps() };
    // Large regions count most of this work themselves.
    2 + passes * (P::PASS + 4 * grid.geometry.all.weight()) / 4
}

impl<P: Passed> Maker<P> {
    /// Adds a loader for each pattern in `expr`, with the operands that it takes.
    pub fn loaders<'e>(
        &self,
        expr: &'e Expr,
        cache: Option<usize>,
        loaders: &mut Vec<SharedLoader<P>>,
        operands: &mut Vec<&'e Expr>,
        notes: &mut Vec<Note>,
    ) {
        let Term::Pattern { atoms, parts, directions } = expr.term() else {
            let cache = if let Op::Cached(cache) = *expr.op() { Some(cache) } else { None };
            return expr
                .operands()
                .iter()
                .for_each(|arg| self.loaders(arg, cache, loaders, operands, notes));
        };
        let geometry = &self.grid.geometry;
        let short = fixed_atoms(&atoms, parts.as_chunks().0, lines::longest_line(geometry.size))
            .zip(constant_shape(directions))
            .filter(|((fixed, ..), shape)| ShortPattern::suits::<P>(fixed, shape.area()));
        match &short {
            Some(((_, regions, _), _)) => operands.extend(regions),
            None => operands.extend(expr.operands()),
        }
        notes.push(Note::new(expr, &strategy(&atoms, parts, short.is_some())));
        let is_alike = |other: &&SharedLoader<P>| {
            let other = other.borrow();
            other.cache == cache
                && match (&other.form, &short) {
                    (Form::Short { atoms, .. }, Some(((fixed, ..), _))) => atoms == fixed,
                    (form, short) => matches!((form, short), (Form::General { .. }, None)),
                }
        };
        if let Some(known) = self.loaders.borrow().iter().find(is_alike) {
            return loaders.push(known.clone());
        }
        let (scan, form) = match short {
            Some(((atoms, regions, run), shape)) => {
                let pattern =
                    ShortPattern::new(geometry, &atoms, shape.directions().collect(), run);
                let regions = vec![P::empty(); regions.len()];
                (pattern.scan(), Form::Short { atoms, pattern: Box::new(pattern), regions })
            }
            None => {
                (Scan::default(), Form::General { atoms: atoms.to_vec(), directions: Weak::new() })
            }
        };
        let loader = Rc::new(RefCell::new(Loader { scan, form, cache, is_current: false }));
        self.loaders.borrow_mut().extend(cache.map(|_| loader.clone()));
        loaders.push(loader);
    }
}

fn strategy(atoms: &[Atom], parts: &[Expr], is_short: bool) -> String {
    let is_anchor = |(atom, [region, ..]): (&Atom, &[Expr; 3])| {
        atom.place == Place::Body && *region.op() == Op::Cells
    };
    let reach = match atoms.iter().zip(parts.as_chunks().0).any(is_anchor) {
        true => "from every cell at once",
        false => "over the whole board",
    };
    format!("line scan {reach} ({})", if is_short { "prepared masks" } else { "shifts and fills" })
}

/// Takes a pattern apart if every atom repeats a fixed number of times, except for a last run that
/// may be as long as any line. Gives the atoms, the distinct regions that they refer to by index,
/// and the index of the last run's region.
fn fixed_atoms<'e>(
    atoms: &[Atom],
    parts: &'e [[Expr; 3]],
    longest: i64,
) -> Option<(Vec<FixedAtom>, Vec<&'e Expr>, Option<usize>)> {
    let (mut fixed, mut regions, mut run) = (Vec::new(), Vec::<&Expr>::new(), None);
    for (&atom, [cells, least, most]) in atoms.iter().zip(parts) {
        let (own, negated) = match cells.term() {
            Term::Difference(all, excluded) if *all.op() == Op::Cells => (excluded, true),
            _ => (cells, false),
        };
        let region = regions.iter().position(|other| other.same(own)).unwrap_or(regions.len());
        regions.extend((region == regions.len()).then_some(own));
        let (count, most) = (least.as_int()?, most.as_int()?);
        if run.is_some() {
            // Only `[not x]` may follow a run of `x`. It always holds there, so it is dropped.
            let is_its_end =
                run == Some(region) && negated && atom.beyond && (count, most) == (1, 1);
            (is_its_end && atoms.len() == fixed.len() + 1).then_some(())?;
            break;
        } else if most > count && most >= longest && atom.place == Place::Body && !negated {
            run = Some(region);
        } else if most != count {
            return None;
        }
        fixed.push(FixedAtom { atom, region, negated, count });
    }
    Some((fixed, regions, run))
}
