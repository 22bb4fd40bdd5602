//! Panic safety: completing the engine's own work when a user's callback panics in the middle of it.
//!
//! A program may catch such a panic and go on, so the scene must not be left half changed. Where the rest of the work
//! runs no user code, a `scopeguard` is enough. Where it does, a guard would run that code during unwinding, and a
//! second panic would abort the process. [`DeferredPanic`] is for those places.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

/// Holds the first panic from a series of calls, so that it can be resumed after all of them have run.
#[derive(Default)]
#[must_use = "call `resume`, or the panic is swallowed"]
pub(crate) struct DeferredPanic(Option<Box<dyn Any + Send>>);

impl DeferredPanic {
    /// Runs `call` and returns its result, or `None` if it panicked.
    #[inline]
    pub(crate) fn catch<R>(&mut self, call: impl FnOnce() -> R) -> Option<R> {
        match catch_unwind(AssertUnwindSafe(call)) {
            Ok(result) => Some(result),
            Err(payload) => {
                self.0.get_or_insert(payload);
                None
            }
        }
    }

    pub(crate) fn is_pending(&self) -> bool {
        self.0.is_some()
    }

    /// Resumes the caught panic, if there is one. If the thread is already unwinding, the caught panic is dropped,
    /// because a second panic would abort the process.
    #[inline]
    pub(crate) fn resume(self) {
        if let Some(payload) = self.0
            && !std::thread::panicking()
        {
            resume_unwind(payload);
        }
    }
}

/// Calls `call` with every item, even if it panics for some. The first panic is resumed after the last item.
#[inline]
pub(crate) fn for_each_despite_panics<T>(items: impl IntoIterator<Item = T>, mut call: impl FnMut(T)) {
    let mut panic = DeferredPanic::default();
    for item in items {
        panic.catch(|| call(item));
    }
    panic.resume();
}

/// Calls `work` and then `finish`, even if `work` panics. `finish` may run user code, which a drop guard may not.
#[inline]
pub(crate) fn try_finally<S, R>(state: &mut S, work: impl FnOnce(&mut S) -> R, finish: impl FnOnce(&mut S)) -> R
where
    S: ?Sized,
{
    let outcome = catch_unwind(AssertUnwindSafe(|| work(state)));
    finish(state);
    outcome.unwrap_or_else(|payload| resume_unwind(payload))
}
