//! Recording what callbacks do, and what the engine logs.

use std::cell::RefCell;
use std::rc::Rc;

use super::*;

/// A list that callbacks add to.
pub struct Log<T>(Rc<RefCell<Vec<T>>>);

impl<T> Log<T> {
    pub fn new() -> Self {
        Self(Rc::default())
    }

    pub fn push(&self, entry: T) {
        self.0.borrow_mut().push(entry);
    }

    pub fn take(&self) -> Vec<T> {
        self.0.take()
    }
}

impl<T> Clone for Log<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl Log<&'static str> {
    /// An animator that logs `label` each time that it runs.
    pub fn animator(&self, label: &'static str) -> Animator {
        let log = self.clone();
        Animator::from_fn(move |_, _| log.push(label))
    }
}

thread_local! {
    static WARNINGS: Log<String> = Log::new();
}

/// Runs `work`, and returns its result and the warnings that it logged on this thread.
pub fn with_warnings<R>(work: impl FnOnce() -> R) -> (R, Vec<String>) {
    struct Logger;
    impl log::Log for Logger {
        fn enabled(&self, _: &log::Metadata) -> bool {
            true
        }
        fn log(&self, record: &log::Record) {
            WARNINGS.with(|warnings| warnings.push(record.args().to_string()));
        }
        fn flush(&self) {}
    }
    _ = log::set_logger(&Logger);
    log::set_max_level(log::LevelFilter::Warn);
    WARNINGS.with(Log::take);
    (work(), WARNINGS.with(Log::take))
}
