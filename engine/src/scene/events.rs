//! Event delivery. An event goes to the input state, the receiver, the GUI, the listeners, and then the animators.
//!
//! Callbacks are never re-entered, so an event that is raised inside one waits in a queue until that has returned.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::rc::{Rc, Weak};

use smallvec::SmallVec;

use super::Services;
use crate::base::{DeferredPanic, Error, ErrorKind, Event, IEventReceiver, Result, try_finally};

/// How many events that were raised by other events are delivered in one go. The rest wait, so that a receiver which
/// answers every event with another cannot hang the program.
const MAX_FOLLOW_UP_EVENTS: usize = 1024;

/// Gets events after the receiver and before the scenes, as a GUI does.
pub(crate) trait EventFilter {
    /// Whether the filter consumes `event`. This must run no user code.
    fn consumes(&self, event: &Event, services: &Services) -> bool;

    /// Called as the device closes.
    fn close(&self);
}

#[derive(Default)]
pub(super) struct EventQueue {
    queue: RefCell<VecDeque<Event>>,
    /// Lifecycle notifications that are waiting for a callback to return. They go before any event.
    postponed: RefCell<VecDeque<Box<dyn FnOnce()>>>,
    receiver: Cell<Option<Box<dyn IEventReceiver>>>,
    receiver_was_replaced: Cell<bool>,
    /// The filters, in the order in which they get events.
    filters: RefCell<Vec<Weak<dyn EventFilter>>>,
    /// Whether user code is running, so that new events must wait.
    in_callback: Cell<bool>,
    close_requested: Cell<bool>,
}

/// Sets `flag` to `value` when it is dropped, even if a callback panics.
struct RestoreFlag<'a> {
    flag: &'a Cell<bool>,
    value: bool,
}

impl Drop for RestoreFlag<'_> {
    fn drop(&mut self) {
        self.flag.set(self.value);
    }
}

/// Whether two events are touches of different fingers in the same phase.
fn can_batch(a: &Event, b: &Event) -> bool {
    match (a, b) {
        (Event::Touch { id: id_a, phase: phase_a, .. }, Event::Touch { id: id_b, phase: phase_b, .. }) => {
            id_a != id_b && phase_a == phase_b
        }
        _ => false,
    }
}

impl Services {
    pub(crate) fn set_receiver(&self, receiver: Option<Box<dyn IEventReceiver>>) {
        self.events.receiver_was_replaced.set(true);
        self.events.receiver.set(receiver);
    }

    /// Puts `filter` before all others, for as long as it lives.
    #[cfg(feature = "egui-0-33")]
    pub(crate) fn add_event_filter(&self, filter: Weak<dyn EventFilter>) {
        let mut filters = self.events.filters.borrow_mut();
        filters.retain(|filter| filter.strong_count() > 0);
        filters.insert(0, filter);
    }

    fn event_filters(&self) -> SmallVec<[Rc<dyn EventFilter>; 2]> {
        self.events.filters.borrow().iter().filter_map(Weak::upgrade).collect()
    }

    pub(crate) fn post_events(&self, events: impl IntoIterator<Item = Event>) {
        let mut events = events.into_iter().peekable();
        let mut panic = DeferredPanic::default();
        while let Some(event) = events.next() {
            if let Event::Resized(width, height) = event {
                self.driver.resize((width, height));
            }
            let is_batched_with_next =
                matches!((&event, events.peek()), (Event::Touch { .. }, Some(Event::Touch { .. })));
            let mut recorded = SmallVec::<[Event; 1]>::new();
            self.input.record(event, |event| recorded.push(event));
            self.events.queue.borrow_mut().extend(recorded);
            // After a panic the rest are still recorded and queued, or a key could stay down for ever.
            if !is_batched_with_next && !panic.is_pending() {
                panic.catch(|| self.deliver_events());
            }
        }
        panic.resume();
    }

    /// Runs `callback` at once or, if another callback is running, when that has returned.
    pub(super) fn after_callbacks(&self, callback: impl FnOnce() + 'static) {
        self.events.postponed.borrow_mut().push_back(Box::new(callback));
        self.deliver_events();
    }

    pub(super) fn clear_events(&self) {
        self.events.queue.take();
        self.events.postponed.take();
        for filter in self.event_filters() {
            filter.close();
        }
        self.events.filters.take();
    }

    pub(crate) fn is_close_requested(&self) -> bool {
        self.events.close_requested.get()
    }

    /// Ends the frame loop even if [`Event::CloseRequested`] is consumed, for a window that is gone already.
    pub(crate) fn force_close(&self) {
        self.events.close_requested.set(true);
    }

    /// Delivers the queued notifications and events, unless a callback is running.
    pub(crate) fn deliver_events(&self) {
        if self.events.in_callback.replace(true) {
            return;
        }
        let _restore = RestoreFlag { flag: &self.events.in_callback, value: false };
        let limit = self.events.queue.borrow().len() + self.events.postponed.borrow().len() + MAX_FOLLOW_UP_EVENTS;
        for _ in 0..limit {
            let postponed = self.events.postponed.borrow_mut().pop_front();
            match postponed {
                Some(callback) => callback(),
                None if self.events.queue.borrow().is_empty() => return,
                None => self.deliver(self.next_events()),
            }
        }
    }

    /// Takes the next batch from the queue: one event, or consecutive touches of different fingers in the same phase.
    fn next_events(&self) -> Vec<Event> {
        let mut queue = self.events.queue.borrow_mut();
        let count = (0..queue.len())
            .take_while(|&next| queue.range(..next).all(|earlier| can_batch(earlier, &queue[next])))
            .count();
        queue.drain(..count).collect()
    }

    fn deliver(&self, mut events: Vec<Event>) {
        events.retain(|event| !self.offer_to_receiver(event));
        events.retain(|event| !self.event_filters().iter().any(|filter| filter.consumes(event, self)));
        for scene in self.graphs().iter().filter_map(|graph| graph.scene.get()?.upgrade()) {
            scene.dispatcher.offer(&scene, &mut events);
        }
        events.retain(|event| !self.graphs().iter().any(|graph| graph.offer_to_animators(event, self.timer.time_ms())));
        if events.contains(&Event::CloseRequested) {
            self.events.close_requested.set(true);
        }
    }

    /// Runs user code, and afterwards delivers the events that it raised.
    pub(super) fn run_callbacks<R>(&self, callbacks: impl FnOnce() -> R) -> R {
        let restore = RestoreFlag { flag: &self.events.in_callback, value: self.events.in_callback.replace(true) };
        let result = callbacks();
        drop(restore);
        self.deliver_events();
        result
    }

    /// As `run_callbacks`, for `animate` and `draw`, which must not start inside a callback.
    pub(super) fn run_frame_phase(&self, phase: impl FnOnce() -> Result<()>) -> Result<()> {
        self.driver.ensure_open()?;
        if self.events.in_callback.get() {
            return Err(Error::new(ErrorKind::Busy, "a scene cannot be animated or drawn from inside a callback"));
        }
        self.run_callbacks(phase)
    }

    fn offer_to_receiver(&self, event: &Event) -> bool {
        // The receiver is taken out during its call, in which it may set another.
        let mut receiver = self.events.receiver.take();
        self.events.receiver_was_replaced.set(false);
        let put_back = |receiver: &mut Option<_>| {
            if !self.events.receiver_was_replaced.get() {
                self.events.receiver.set(receiver.take());
            }
        };
        try_finally(
            &mut receiver,
            |receiver| receiver.as_mut().is_some_and(|receiver| receiver.on_event(event)),
            put_back,
        )
    }
}
