//! The kernels for patterns and lists of matches. A list is built only if it is asked for.

use std::rc::Rc;

use super::passing::{Passed, give, give_list};
use super::scan_loader::SharedLoader;
use super::{Grid, Maker};
use crate::engines::kernel::Applied;
use crate::engines::kernel::patterns::scan::{Scan, disjoint};
use crate::engines::kernel::patterns::walk::cells_of;
use crate::engines::kernel::store::layout::{Layout, match_at, match_words};
use crate::engines::kernel::store::machine::{Fused, Kernel, Machine, kernel};
use crate::ir::{Cost, Expr, FaultKind, Match, MatchPart, Op, Size, Term, Type, meter};

const MATCH_WORDS: usize = 5;

/// Patterns joined by `|`.
struct Scans<P> {
    grid: Rc<Grid<P>>,
    loaders: Vec<SharedLoader<P>>,
}

impl<P: Passed> Scans<P> {
    /// Loads the patterns, and then asks something of them.
    #[inline(always)]
    fn with<T>(
        &self,
        m: &mut Machine,
        mut from: &[i64],
        ask: impl FnOnce(&mut Machine) -> Applied<T>,
    ) -> Applied<T> {
        for loader in &self.loaders {
            from = loader.borrow_mut().load(&self.grid, m, from)?;
        }
        let answer = ask(m);
        if P::IS_LARGE {
            self.loaders.iter().for_each(|loader| loader.borrow_mut().unload());
        }
        answer
    }

    #[inline(always)]
    fn each(&self, mut visit: impl FnMut(&mut Scan<P>)) {
        self.loaders.iter().for_each(|loader| visit(&mut loader.borrow_mut().scan));
    }

    fn list(&self, m: &mut Machine) -> Applied<Vec<Match>> {
        let mut found = Vec::new();
        for loader in &self.loaders {
            loader.borrow_mut().scan.list(&self.grid.geometry, &mut m.fuel, &mut found)?;
        }
        if self.loaders.len() > 1 {
            found.sort_unstable();
            found.dedup();
        }
        Ok(found)
    }

    /// The matches of all the patterns, counting any that two share twice; and how many have some.
    #[inline(always)]
    fn tally(&self) -> (usize, usize) {
        let (mut count, mut matching) = (0, 0);
        self.each(|scan| {
            let own = scan.count(&self.grid.geometry);
            (count, matching) = (count + own, matching + usize::from(own > 0));
        });
        (count, matching)
    }

    /// Whether two patterns may have matches that start on the same cell.
    fn may_share(&self) -> bool {
        let (mut all, mut shares) = (P::empty(), false);
        self.each(|scan| {
            shares |= scan.walked_from.is_some();
            if !shares {
                let own = scan.find_starts(&self.grid.geometry);
                shares = !all.and(own).is_empty();
                all = all.or(own);
            }
        });
        shares
    }

    #[inline(always)]
    fn count(&self, m: &mut Machine) -> Applied<usize> {
        let (count, matching) = self.tally();
        if matching > 1 && self.may_share() { Ok(self.list(m)?.len()) } else { Ok(count) }
    }

    #[inline(always)]
    fn first(&self) -> Applied<Match> {
        let (mut first, mut is_found) = (Match::default(), false);
        self.each(|scan| {
            if let Some(own) = scan.first(&self.grid.geometry)
                && (!is_found || own < first)
            {
                (first, is_found) = (own, true);
            }
        });
        if is_found { Ok(first) } else { Err(FaultKind::Empty) }
    }

    fn covered(&self) -> P {
        let mut covered = P::empty();
        self.each(|scan| covered = covered.or(&scan.covered(&self.grid.geometry)));
        covered
    }
}

fn is_scan(expr: &Expr) -> bool {
    match expr.term() {
        Term::Pattern { .. } => true,
        // Looking into a cache means working out the operands again at each use.
        Term::Cached { value, .. } => {
            matches!(value.op(), Op::Pattern(_)) && value.operands().iter().all(is_cheap)
        }
        Term::Union(left, right) => is_scan(left) && is_scan(right),
        _ => false,
    }
}

fn is_cheap(expr: &Expr) -> bool {
    let is_light = matches!(expr.properties().cost, Cost::Free | Cost::Light);
    match expr.op() {
        Op::Cached(_) | Op::Tabulated(_) | Op::Border => true,
        op => (is_light || *op == Op::Single) && expr.operands().iter().all(is_cheap),
    }
}

impl<P: Passed> Maker<P> {
    pub fn matches<'e>(&self, expr: &'e Expr) -> Option<Fused<'e>> {
        let size = self.grid.state.size;
        let patterns = match expr.term() {
            Term::Len(of) | Term::NonEmpty(of) | Term::First(of) | Term::Covered(of)
                if is_scan(of) =>
            {
                of
            }
            // The list of a cached pattern is best kept in its cache.
            Term::Pattern { .. } | Term::Union(..) if is_scan(expr) => expr,
            Term::Covered(_) => {
                let run = kernel(|m, from, to| {
                    let mut covered = P::empty();
                    for found in m.heap.list(from[0]).0.chunks_exact(MATCH_WORDS).map(match_at) {
                        m.fuel.spend(1 + found.length as usize / 2)?;
                        cells_of(m.size, found).for_each(|cell| covered.insert(cell));
                    }
                    give(m, covered, to)
                });
                return Some(Fused::plain(expr, run));
            }
            Term::MatchPart { part: MatchPart::Cells, .. } => {
                let run = kernel(|m, from, to| {
                    let (mut covered, found) = (P::empty(), match_at(from));
                    meter::tick(4 * found.length as usize);
                    cells_of(m.size, found).for_each(|cell| covered.insert(cell));
                    give(m, covered, to)
                });
                return Some(Fused::plain(expr, run));
            }
            Term::Disjoint(_) => return Some(Fused::plain(expr, disjoint_kernel(size))),
            _ => return None,
        };
        let (mut loaders, mut operands, mut notes) = Default::default();
        self.loaders(patterns, None, &mut loaders, &mut operands, &mut notes);
        let scans = Scans { grid: self.grid.clone(), loaders };
        let run = match expr.op() {
            Op::Len => kernel(move |m, from, to| {
                to[0] = scans.with(m, from, |m| scans.count(m))? as i64;
                Ok(())
            }),
            Op::NonEmpty => kernel(move |m, from, to| {
                to[0] = scans.with(m, from, |_| Ok(scans.tally().0 > 0))?.into();
                Ok(())
            }),
            Op::First => kernel(move |m, from, to| {
                let first = scans.with(m, from, |_| scans.first())?;
                to[..MATCH_WORDS].copy_from_slice(&match_words(first));
                Ok(())
            }),
            Op::Covered => kernel(move |m, from, to| {
                let covered = scans.with(m, from, |_| Ok(scans.covered()))?;
                give(m, covered, to)
            }),
            _ => {
                let item = Layout::of(&Type::Match, size);
                kernel(move |m, from, to| {
                    let found = scans.with(m, from, |m| scans.list(m))?;
                    give_matches(m, &found, &item, to)
                })
            }
        };
        Some(Fused { operands, run, notes })
    }
}

fn give_matches(
    m: &mut Machine,
    found: &[Match],
    item: &Rc<Layout>,
    to: &mut [i64],
) -> Applied<()> {
    m.fuel.settle()?;
    let mut words = m.heap.buffer();
    words.extend(found.iter().copied().flat_map(match_words));
    give_list(m, words, item, to)
}

fn disjoint_kernel(size: Size) -> Kernel {
    let item = Layout::of(&Type::Match, size);
    kernel(move |m, from, to| {
        let matches = m.heap.list(from[0]).0.chunks_exact(MATCH_WORDS);
        m.fuel.spend(1 + matches.len())?;
        let kept = disjoint(size, matches.map(match_at).collect());
        give_matches(m, &kept, &item, to)
    })
}
