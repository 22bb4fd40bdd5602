//! [`Loading`], the handle to one background load, and the count of its progress.

use std::cell::Cell;
use std::pin::Pin;
use std::rc::Rc;
use std::task::{Context, Waker};

/// The progress of a load whose work is over, but whose callback is still to come.
const ALMOST_DONE: f64 = 0.99;

/// A load that is running in the background. Dropping this handle does not stop the load.
#[derive(Clone)]
pub struct Loading(pub(super) Rc<LoadState>);

#[derive(Default)]
pub(super) struct LoadState {
    progress: Cell<f64>,
    is_done: Cell<bool>,
    /// Owns the callback and all that has been loaded so far. It is taken out while it runs.
    future: Cell<Option<Pin<Box<dyn Future<Output = ()>>>>>,
}

impl Loading {
    /// From 0 to 1. It never falls, and is 1 only once the callback has been called.
    pub fn progress(&self) -> f32 {
        self.0.progress.get() as f32
    }

    /// Whether the callback has been called, or the load was cancelled.
    pub fn is_done(&self) -> bool {
        self.0.is_done.get()
    }

    /// Stops the load, frees what it has made, and drops its callback without calling it. The caches stay as they are.
    /// It does nothing once the load is done.
    pub fn cancel(&self) {
        self.0.is_done.set(true);
        drop(self.0.future.take());
    }

    /// Has [`advance`](Self::advance) run `future`, which must call [`complete`](Self::complete) before it ends.
    pub(super) fn start(&self, future: impl Future<Output = ()> + 'static) {
        self.0.future.set(Some(Box::pin(future)));
    }

    pub(super) fn complete(&self) {
        self.0.progress.set(1.0);
        self.0.is_done.set(true);
    }

    /// Runs the load until it has to wait. That may run user code, which may cancel this load.
    pub(super) fn advance(&self) {
        let Some(mut future) = self.0.future.take() else { return };
        if future.as_mut().poll(&mut Context::from_waker(Waker::noop())).is_pending() && !self.is_done() {
            self.0.future.set(Some(future));
        }
    }

    pub(super) fn whole_share(&self) -> Share {
        Share { load: self.clone(), amount: ALMOST_DONE }
    }
}

impl std::fmt::Debug for Loading {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Loading").field("progress", &self.progress()).field("is_done", &self.is_done()).finish()
    }
}

/// The part of a load's progress that one piece of work stands for. Dropping it counts that work as done.
pub(crate) struct Share {
    load: Loading,
    amount: f64,
}

impl Share {
    /// Splits off `part` out of `whole` of what is left.
    pub(crate) fn split(&mut self, part: usize, whole: usize) -> Self {
        let amount = self.amount * (part as f64 / whole.max(1) as f64).min(1.0);
        self.amount -= amount;
        Self { load: self.load.clone(), amount }
    }

    /// Counts `part` out of `whole` of what is left as done.
    pub(super) fn advance(&mut self, part: usize, whole: usize) {
        drop(self.split(part, whole));
    }
}

impl Drop for Share {
    fn drop(&mut self) {
        if !self.load.is_done() {
            self.load.0.progress.update(|progress| (progress + self.amount).min(ALMOST_DONE));
        }
    }
}
