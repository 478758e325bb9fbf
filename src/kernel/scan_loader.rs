//! Evaluates the arguments of a pattern into its scan.

use super::chain::{Chain, Link};
use super::compile::{Boxed, Compiler, Region, Word};
use super::lines::{self, Part};
use super::machine::{Kind, Machine, Node, Ran};
use super::plane::Plane;
use crate::diagnostic::Span;
use crate::ir::{Atom, Expr, Fused, Op};
use crate::plan::CacheSet;

pub struct Loader<P> {
    pub scan: usize,
    /// The cache that says when the scan is still good, or none.
    cache: CacheSet,
    form: Form<P>,
    pub span: Span,
}

/// An atom, its region, and its least and greatest counts.
type Source<P> = (Atom, Region<P>, Word<P>, Word<P>);

enum Form<P> {
    General {
        parts: Vec<Source<P>>,
        directions: Boxed<P>,
    },
    /// With the regions that it must first work out, and their slots.
    Fixed {
        chain: Chain,
        regions: Vec<(usize, Region<P>)>,
    },
}

impl<P: Plane> Loader<P> {
    #[inline(always)]
    pub fn load(&self, m: &mut Machine<P>) -> Ran<()> {
        if m.filled & self.cache == 0 { self.refill(m) } else { Ok(()) }
    }

    fn refill(&self, m: &mut Machine<P>) -> Ran<()> {
        match &self.form {
            Form::General { parts, directions } => self.load_parts(m, parts, directions)?,
            Form::Fixed { chain, regions } => self.run_chain(m, chain, regions)?,
        }
        m.filled |= self.cache;
        Ok(())
    }

    #[inline(never)]
    fn load_parts(
        &self,
        m: &mut Machine<P>,
        sources: &[Source<P>],
        directions: &Boxed<P>,
    ) -> Ran<()> {
        // An argument may recurse into this very pattern, so the parts are kept aside meanwhile.
        let mut parts = std::mem::take(&mut m.scans[self.scan].parts);
        parts.clear();
        for (atom, region, least, most) in sources {
            parts.push(Part {
                atom: *atom,
                region: region.get(m)?,
                least: least.get(m)?.max(0),
                most: most.get(m)?,
            });
        }
        let (directions, size) = (directions.get(m)?, m.geometry.size);
        let can_match = lines::can_match(&parts, size);
        let scan = &mut m.scans[self.scan];
        (scan.parts, scan.any) = (parts, None);
        let passes = if P::IS_LARGE && scan.anchor().is_none() {
            lines::steps(&scan.parts, size) + 1
        } else {
            0
        };
        let work =
            directions.shape().area().saturating_mul(2 + 4 * passes * m.geometry.all.weight());
        m.spend_at(work, self.span)?;
        let own = &mut m.scans[self.scan].directions;
        own.clear();
        if can_match {
            directions.shape().directions().for_each(|direction| own.push(direction));
        }
        Ok(())
    }

    #[inline(always)]
    fn run_chain(
        &self,
        m: &mut Machine<P>,
        chain: &Chain,
        regions: &[(usize, Region<P>)],
    ) -> Ran<()> {
        for (slot, region) in regions {
            m.regions[*slot] = region.get(m)?;
        }
        let scan = &mut m.scans[self.scan];
        if scan.length.is_none() {
            scan.length = Some(chain.length);
            scan.directions.clone_from(&chain.directions);
            scan.starts = vec![P::empty(); chain.directions.len()];
        }
        scan.any = None;
        chain.find(m.geometry.isa, &m.regions, scan);
        m.spend_at(2 * chain.directions.len(), self.span)
    }
}

/// Whether evaluating it could refill a scan that is half loaded.
pub fn may_recurse(expr: &Expr) -> bool {
    expr.contains(&|part| matches!(part.op, Op::Call(_) | Op::After))
}

impl<P: Plane> Compiler<P> {
    pub fn loaders(&mut self, expr: &Expr, cache: Option<usize>, loaders: &mut Vec<Loader<P>>) {
        let Op::Pattern(atoms) = &expr.op else {
            let cache =
                if let Op::Fused(Fused::Cached(cache)) = expr.op { Some(cache) } else { None };
            return expr.args.iter().for_each(|arg| self.loaders(arg, cache, loaders));
        };
        let own = self.scans;
        self.scans += 1;
        let scan = cache.map_or(own, |cache| *self.cached_scans.entry(cache).or_insert(own));
        let directions = self.value(&expr.args[expr.args.len() - 1]);
        let form = self.fixed(atoms, expr, &directions).unwrap_or_else(|| {
            let part = |(&atom, args): (_, &[Expr])| {
                (atom, self.region(&args[0]), self.word(&args[1]), self.word(&args[2]))
            };
            Form::General {
                parts: atoms.iter().zip(expr.args.chunks(3)).map(part).collect(),
                directions,
            }
        });
        loaders.push(Loader {
            scan,
            cache: cache.map_or(0, |cache| 1 << cache),
            form,
            span: expr.span,
        });
    }

    fn fixed(&mut self, atoms: &[Atom], pattern: &Expr, directions: &Boxed<P>) -> Option<Form<P>> {
        let Node::Const(directions) = directions else { return None };
        let mut regions: Vec<&Expr> = Vec::new();
        let mut links = Vec::new();
        for (&atom, args) in atoms.iter().zip(pattern.args.chunks(3)) {
            let negated = args[0].op == Op::Difference && args[0].args[0].op == Op::Cells;
            let own = if negated { &args[0].args[1] } else { &args[0] };
            let region = regions.iter().position(|other| other.same(own)).unwrap_or(regions.len());
            regions.extend((region == regions.len()).then_some(own));
            let count = args[1]
                .as_int()
                .filter(|&least| args[2].as_int() == Some(least) && !may_recurse(own))?;
            links.push(Link { atom, region, negated, count });
        }
        if !Chain::suits::<P>(&links, directions.shape().area()) {
            return None;
        }
        let (mut slots, mut computed) = (Vec::new(), Vec::new());
        for region in regions {
            slots.push(match self.region(region) {
                Node::Slot(slot) => slot,
                region => {
                    computed.push((self.slot(Kind::Region), region));
                    computed[computed.len() - 1].0
                }
            });
        }
        links.iter_mut().for_each(|link| link.region = slots[link.region]);
        let chain = Chain::new(&self.geometry, &links, directions.shape().directions().collect());
        Some(Form::Fixed { chain, regions: computed })
    }
}
