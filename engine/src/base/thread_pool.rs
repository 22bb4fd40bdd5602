//! A device's worker threads, and the only user of rayon.
//!
//! Every result must be the same with no threads at all, because a platform may have none.

use std::cell::OnceCell;
use std::num::NonZeroUsize;
use std::sync::{Mutex, PoisonError};

use super::for_each_despite_panics;

/// Whether this platform can start threads. A browser cannot.
pub(crate) const HAS_THREADS: bool = !cfg!(target_family = "wasm");

/// The most threads that a pool starts, whatever was asked for.
const MAX_THREADS: usize = 256;

/// The worker threads of one device. They are started by the first work that they are given, and end with the pool.
///
/// ```
/// # use marshlight::prelude::*;
/// # let device = Device::builder().driver(DriverType::Null).build()?;
/// let mut heights = vec![1.0; 10_000];
/// device.scene_manager().thread_pool().for_each(heights.chunks_mut(1000), |chunk| chunk.fill(2.0));
/// assert_eq!(heights[9999], 2.0);
/// # Ok::<(), marshlight::Error>(())
/// ```
#[derive(Debug)]
pub struct ThreadPool {
    /// 0 for one thread a core.
    requested_threads: usize,
    /// Filled on first use, because counting the cores reads several files.
    thread_count: OnceCell<usize>,
    /// Holds `None` if the system refused to start threads.
    workers: OnceCell<Option<rayon_core::ThreadPool>>,
}

impl ThreadPool {
    pub(crate) fn new(requested_threads: usize) -> Self {
        Self { requested_threads, thread_count: OnceCell::new(), workers: OnceCell::new() }
    }

    /// How many threads share the work. With 1, the calling thread does it all.
    pub fn thread_count(&self) -> usize {
        *self.thread_count.get_or_init(|| match self.requested_threads {
            _ if !HAS_THREADS => 1,
            0 => std::thread::available_parallelism().map_or(1, NonZeroUsize::get).min(MAX_THREADS),
            count => count.min(MAX_THREADS),
        })
    }

    /// Whether any thread has been started.
    pub fn has_started(&self) -> bool {
        matches!(self.workers.get(), Some(Some(_)))
    }

    /// Calls `work` with each item, in any order and on any thread, and returns when all the calls have.
    ///
    /// Waking the threads takes tens of microseconds, and taking an item takes a lock. So do small jobs in a plain
    /// loop, and make each item a batch. If `work` panics, the other items are still done, and the panic then reaches
    /// the caller.
    #[doc(alias = "parallel_for")]
    pub fn for_each<I: Iterator + Send>(&self, items: I, work: impl Fn(I::Item) + Sync) {
        match self.workers() {
            Some(workers) => workers.for_each(items, work),
            None => for_each_despite_panics(items, work),
        }
    }

    /// The worker threads, which this starts if need be. `None` if the calling thread has to do the work itself.
    pub(crate) fn workers(&self) -> Option<Workers<'_>> {
        // A thread of another rayon pool would run that pool's jobs while it waits, and those are user code.
        if self.thread_count() == 1 || rayon_core::current_thread_index().is_some() {
            return None;
        }
        let start = || {
            let builder = rayon_core::ThreadPoolBuilder::new().num_threads(self.thread_count());
            builder.thread_name(|index| format!("marshlight worker {index}")).build().ok()
        };
        self.workers.get_or_init(start).as_ref().map(Workers)
    }
}

/// Running worker threads. The calling thread only waits for them, so their work cannot reach its thread-locals.
#[derive(Clone, Copy)]
pub(crate) struct Workers<'a>(&'a rayon_core::ThreadPool);

impl Workers<'_> {
    /// As [`ThreadPool::for_each`], but never on the calling thread.
    pub(crate) fn for_each<I: Iterator + Send>(self, items: I, work: impl Fn(I::Item) + Sync) {
        let queue = Mutex::new(items);
        let next_item = || queue.lock().unwrap_or_else(PoisonError::into_inner).next();
        let drain_queue = || for_each_despite_panics(std::iter::from_fn(next_item), &work);
        let thread_count = self.0.current_num_threads();
        self.0.install(|| fork(thread_count, &drain_queue));
    }
}

/// Runs `job` `count` times, on as many threads as are free. Unlike rayon's `spawn`, its `join` allocates nothing.
fn fork(count: usize, job: &(dyn Fn() + Sync)) {
    if count <= 1 {
        job();
    } else {
        rayon_core::join(|| fork(count / 2, job), || fork(count - count / 2, job));
    }
}
