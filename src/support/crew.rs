//! Threads that stay for many short rounds of jobs, each with a worker that is costly to make.

use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError, mpsc};

use super::sort;
use super::threads::{Threads, helper};

/// Does one round of jobs, and gives their results in order.
pub type Round<'r, Job, Made> = &'r mut dyn FnMut(Vec<Job>) -> Vec<Made>;

/// The numbered jobs that nobody has taken. It is `None` once the last round is over.
struct Queue<Job> {
    jobs: Mutex<Option<VecDeque<(usize, Job)>>>,
    has_news: Condvar,
}

impl<Job> Queue<Job> {
    fn lock(&self) -> MutexGuard<'_, Option<VecDeque<(usize, Job)>>> {
        self.jobs.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn replace(&self, jobs: Option<VecDeque<(usize, Job)>>) {
        *self.lock() = jobs;
        self.has_news.notify_all();
    }

    fn take(&self) -> Option<(usize, Job)> {
        self.lock().as_mut()?.pop_front()
    }

    fn wait_for_one(&self) -> Option<(usize, Job)> {
        let is_idle =
            |jobs: &mut Option<VecDeque<_>>| jobs.as_ref().is_some_and(VecDeque::is_empty);
        let jobs = self.has_news.wait_while(self.lock(), is_idle);
        jobs.unwrap_or_else(PoisonError::into_inner).as_mut()?.pop_front()
    }
}

/// Runs `lead`, which may call for any number of rounds. The caller's thread works too, with `own`.
/// A thread that cannot be started, or cannot `hire` a worker, leaves its share to the others.
pub fn with_crew<Worker, Job: Send, Made: Send, T>(
    threads: Threads,
    (own, hire): (&mut Worker, &(dyn Fn() -> Option<Worker> + Sync)),
    work: &(dyn Fn(&mut Worker, Job) -> Made + Sync),
    lead: impl FnOnce(Round<Job, Made>) -> T,
) -> T {
    let queue = &Queue { jobs: Mutex::new(Some(VecDeque::new())), has_news: Condvar::new() };
    let (sender, results) = mpsc::channel();
    let help = &|| {
        let mut worker = hire()?;
        loop {
            let (number, job) = queue.wait_for_one()?;
            let made = catch_unwind(AssertUnwindSafe(|| work(&mut worker, job)));
            sender.send((number, made)).ok()?;
        }
    };
    std::thread::scope(|scope| {
        let mut helpers = 0;
        let mut round = |jobs: Vec<Job>| {
            let count = jobs.len();
            while helpers + 1 < count.min(threads.count()) {
                helpers += 1;
                helper::<Option<()>>(scope, help);
            }
            queue.replace(Some(jobs.into_iter().enumerate().collect()));
            let taken = std::iter::from_fn(|| queue.take());
            let mut made: Vec<_> = taken.map(|(number, job)| (number, work(own, job))).collect();
            for (number, result) in results.iter().take(count - made.len()) {
                made.push((number, result.unwrap_or_else(|panic| resume_unwind(panic))));
            }
            sort::by_key(&mut made, |(number, _)| *number);
            made.into_iter().map(|(_, made)| made).collect()
        };
        let led = catch_unwind(AssertUnwindSafe(|| lead(&mut round)));
        queue.replace(None);
        led.unwrap_or_else(|panic| resume_unwind(panic))
    })
}
