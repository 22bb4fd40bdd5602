//! The loading thread. It starts with the first job, and ends when its scene lets go of it. Nobody waits for it.
//!
//! On a platform with no threads, each frame runs some of the jobs itself.

use std::any::Any;
use std::cell::RefCell;
use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::pin::Pin;
use std::sync::{Arc, mpsc};
use std::task::{Context, Poll};
use std::time::Duration;

use web_time::Instant;

use crate::base::{Error, ErrorKind, HAS_THREADS, Result};

/// That of a main thread on Linux, so that a file which loads there loads here.
const STACK_BYTES: usize = 8 << 20;

/// With no thread, a frame starts no more jobs once it has spent this long on them.
const JOB_TIME_PER_FRAME: Duration = Duration::from_millis(4);

const PANIC_CAUSE: &str = "its parser panicked";

type Job = Box<dyn FnOnce() + Send>;

#[derive(Default)]
pub(super) struct Worker {
    thread: RefCell<Option<mpsc::Sender<Job>>>,
    /// The jobs that wait for a frame, where there are no threads.
    unthreaded: RefCell<VecDeque<Job>>,
}

/// The result of a job. If this is dropped before the job's turn, the job is skipped.
pub(crate) struct Reply<T> {
    result: mpsc::Receiver<Result<T>>,
    _interest: Arc<()>,
}

impl Worker {
    /// Queues `work` on `file`. An error names that file, and a panic becomes an error.
    pub(super) fn run<T: Send + 'static>(
        &self,
        file: PathBuf,
        work: impl FnOnce() -> Result<T> + Send + 'static,
    ) -> Reply<T> {
        let (sender, result) = mpsc::channel();
        let interest = Arc::new(());
        let watcher = Arc::downgrade(&interest);
        let job = Box::new(move || {
            if watcher.strong_count() > 0 {
                let result = catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| Err(error_of(&*panic)));
                _ = sender.send(result.map_err(|error| error.in_file(file)));
            }
        });
        if !HAS_THREADS {
            self.unthreaded.borrow_mut().push_back(job);
        } else if self.thread().send(job).is_err() {
            // No thread could be started. This job's reply is an error, and the next job tries again.
            self.stop();
        }
        Reply { result, _interest: interest }
    }

    fn thread(&self) -> mpsc::Sender<Job> {
        self.thread.borrow_mut().get_or_insert_with(start_thread).clone()
    }

    /// Does one frame's share of the jobs that have no thread.
    pub(super) fn run_unthreaded_jobs(&self) {
        let next_job = || self.unthreaded.borrow_mut().pop_front();
        let mut start = None;
        while let Some(job) = next_job() {
            let start = *start.get_or_insert_with(Instant::now);
            job();
            if start.elapsed() > JOB_TIME_PER_FRAME {
                break;
            }
        }
    }

    /// Lets the thread end after the job that it is running.
    pub(super) fn stop(&self) {
        self.thread.take();
        self.unthreaded.take();
    }
}

fn start_thread() -> mpsc::Sender<Job> {
    let (sender, jobs) = mpsc::channel::<Job>();
    let builder = std::thread::Builder::new().name("marshlight-load".to_owned()).stack_size(STACK_BYTES);
    _ = builder.spawn(move || {
        for job in jobs {
            job();
        }
    });
    sender
}

fn error_of(panic: &(dyn Any + Send)) -> Error {
    let message = panic.downcast_ref::<String>().map(String::as_str).or_else(|| panic.downcast_ref::<&str>().copied());
    Error::new(ErrorKind::Malformed, format!("{PANIC_CAUSE}: {}", message.unwrap_or("no message")))
}

pub(super) fn is_from_panic(error: &Error) -> bool {
    error.cause().starts_with(PANIC_CAUSE)
}

impl<T> Reply<T> {
    pub(super) fn take(&self) -> Poll<Result<T>> {
        match self.result.try_recv() {
            Ok(result) => Poll::Ready(result),
            Err(mpsc::TryRecvError::Empty) => Poll::Pending,
            Err(mpsc::TryRecvError::Disconnected) => {
                Poll::Ready(Err(Error::new(ErrorKind::Io, "the loading thread has ended")))
            }
        }
    }
}

impl<T> Future for Reply<T> {
    type Output = Result<T>;

    fn poll(self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<Result<T>> {
        self.take()
    }
}
