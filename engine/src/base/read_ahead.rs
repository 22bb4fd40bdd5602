//! An iterator that runs ahead on a thread of its own or, on a platform with no threads, as its items are asked for.

use std::sync::mpsc::{Receiver, TryRecvError, sync_channel};
use std::task::Poll;

use super::HAS_THREADS;

/// Dropping this ends the thread, after the item that it is making.
pub(crate) enum ReadAhead<T> {
    Threaded(Receiver<T>),
    OnDemand(Box<dyn Iterator<Item = T> + Send>),
}

impl<T: Send + 'static> ReadAhead<T> {
    /// At most `capacity` items wait to be taken.
    pub(crate) fn new(
        thread_name: &str,
        capacity: usize,
        mut items: impl Iterator<Item = T> + Send + 'static,
    ) -> std::io::Result<Self> {
        if !HAS_THREADS {
            return Ok(Self::OnDemand(Box::new(items)));
        }
        let (sender, receiver) = sync_channel(capacity);
        let send_all = move || _ = items.try_for_each(|item| sender.send(item));
        std::thread::Builder::new().name(thread_name.to_owned()).spawn(send_all)?;
        Ok(Self::Threaded(receiver))
    }

    /// The next item, or `None` after the last. It is pending only if the thread is behind and this may not `wait`.
    pub(crate) fn take(&mut self, wait: bool) -> Poll<Option<T>> {
        match self {
            Self::OnDemand(items) => Poll::Ready(items.next()),
            Self::Threaded(receiver) if wait => Poll::Ready(receiver.recv().ok()),
            Self::Threaded(receiver) => match receiver.try_recv() {
                Err(TryRecvError::Empty) => Poll::Pending,
                received => Poll::Ready(received.ok()),
            },
        }
    }
}
