//! Hands out numbered jobs to threads. An engine cannot change threads, so each thread makes its
//! own once and then takes jobs until none is left.

use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{LazyLock, Mutex, PoisonError};
use std::thread::{Scope, ScopedJoinHandle};

use crate::support::{halt, sort, stack};

const MOST_THREADS: usize = 1024;

/// How many threads some work may use, its caller's included. Without the feature `cli` it is one.
#[derive(Clone, Copy)]
pub enum Threads {
    AtMost(NonZeroUsize),
    OneForEachCore,
}

/// The numbers of the jobs that one thread takes.
pub struct Jobs<'j> {
    next: &'j AtomicU64,
    count: u64,
    latest: u64,
}

impl Iterator for Jobs<'_> {
    type Item = u64;

    fn next(&mut self) -> Option<u64> {
        let take = |next| (next < self.count).then(|| next + 1);
        self.latest = self.next.fetch_update(Relaxed, Relaxed, take).ok()?;
        Some(self.latest)
    }
}

/// A thread that is halted with this one, unless the system refuses it.
pub(super) fn helper<'s, T: Send + 's>(
    scope: &'s Scope<'s, '_>,
    work: impl FnOnce() -> T + Send + 's,
) -> Option<ScopedJoinHandle<'s, T>> {
    let (builder, flag) = (std::thread::Builder::new().stack_size(stack::THREAD), halt::flag());
    builder.spawn_scoped(scope, move || halt::under(flag, work)).ok()
}

impl Threads {
    pub const ONE: Threads = Threads::AtMost(NonZeroUsize::MIN);

    /// Whether there is sure to be just one. Unlike [`Self::count`], this asks the system nothing.
    pub fn is_one(self) -> bool {
        matches!(self, Threads::AtMost(NonZeroUsize::MIN))
    }

    pub fn count(self) -> usize {
        static CORES: LazyLock<usize> =
            LazyLock::new(|| std::thread::available_parallelism().map_or(1, usize::from));
        match self {
            _ if !cfg!(feature = "cli") => 1,
            Threads::AtMost(count) => count.get().min(MOST_THREADS),
            Threads::OneForEachCore => *CORES,
        }
    }

    /// What each thread made of its jobs, or the error of the earliest job that failed.
    pub fn share<T: Send, E: Send>(
        self,
        count: u64,
        work: impl Fn(&mut Jobs) -> Result<T, E> + Sync,
    ) -> Result<Vec<T>, E> {
        let made = Mutex::new(Vec::new());
        self.on_each_thread(count, &|thread, jobs| {
            let own = work(jobs);
            made.lock().unwrap_or_else(PoisonError::into_inner).push(((jobs.latest, thread), own));
        });
        let mut made = made.into_inner().unwrap_or_else(PoisonError::into_inner);
        sort::by_key(&mut made, |(place, _)| *place);
        made.into_iter().map(|(_, made)| made).collect()
    }

    /// The caller's thread is number 0. This is not generic, so that it is compiled only once.
    fn on_each_thread(self, count: u64, work: &(dyn Fn(u64, &mut Jobs) + Sync)) {
        let next = AtomicU64::new(0);
        let take_jobs = &|thread| {
            stack::roomy(|| work(thread, &mut Jobs { next: &next, count, latest: 0 }));
            next.store(count, Relaxed);
        };
        let threads = if count > 1 { count.min(self.count() as u64) } else { 1 };
        if threads == 1 {
            return take_jobs(0);
        }
        std::thread::scope(|scope| {
            // If the system refuses a thread, the others take its jobs.
            let others: Vec<_> =
                (1..threads).map_while(|thread| helper(scope, move || take_jobs(thread))).collect();
            take_jobs(0);
            for other in others {
                other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
            }
        });
    }

    /// The result of each job, in order, where jobs share nothing and all of them are wanted.
    pub fn map<T: Send>(self, count: usize, job: impl Fn(usize) -> T + Sync) -> Vec<T> {
        let Ok(shares) = self.share(count as u64, |jobs| {
            let made = jobs.map(|number| (number, job(number as usize)));
            Ok::<Vec<_>, std::convert::Infallible>(made.collect())
        });
        let mut made: Vec<_> = shares.into_iter().flatten().collect();
        sort::by_key(&mut made, |(number, _)| *number);
        made.into_iter().map(|(_, made)| made).collect()
    }
}
