//! The way of an event: to the input state, the receiver, the GUI, the listeners, and then the animators.
//!
//! Callbacks are never re-entered, so an event that is raised inside one waits in a queue until that has returned.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::rc::{Rc, Weak};

use smallvec::SmallVec;

use super::Services;
use crate::base::{Error, ErrorKind, Event, IEventReceiver, Result};

/// How many events that were raised by other events are delivered in one go. The rest wait, so that a receiver which
/// answers every event with another cannot hang the program.
const MOST_FOLLOW_UPS: usize = 1024;

/// Hears of events after the receiver and before the scenes, as a GUI does.
pub(crate) trait EventFilter {
    /// Whether it consumes `event`. This runs no user code.
    fn consumes(&self, event: &Event, services: &Services) -> bool;

    /// The device is closing.
    fn close(&self);
}

#[derive(Default)]
pub(super) struct Events {
    queue: RefCell<VecDeque<Event>>,
    /// Notifications, which go before any event.
    postponed: RefCell<VecDeque<Box<dyn FnOnce()>>>,
    receiver: Cell<Option<Box<dyn IEventReceiver>>>,
    receiver_was_replaced: Cell<bool>,
    /// In the order in which they hear.
    filters: RefCell<Vec<Weak<dyn EventFilter>>>,
    in_callback: Cell<bool>,
    close_requested: Cell<bool>,
}

/// Puts the flag back, also if a callback panics.
struct Restore<'a>(&'a Cell<bool>, bool);

impl Drop for Restore<'_> {
    fn drop(&mut self) {
        self.0.set(self.1);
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
        while let Some(event) = events.next() {
            if let Event::Resized(width, height) = event {
                self.driver.resize((width, height));
            }
            let goes_with_next = matches!((&event, events.peek()), (Event::Touch { .. }, Some(Event::Touch { .. })));
            let mut heard = SmallVec::<[Event; 1]>::new();
            self.input.record(event, |event| heard.push(event));
            self.events.queue.borrow_mut().extend(heard);
            if !goes_with_next {
                self.deliver_events();
            }
        }
    }

    /// Runs `callback` now, or if another is running, when that has returned.
    pub(super) fn after_callbacks(&self, callback: impl FnOnce() + 'static) {
        self.events.postponed.borrow_mut().push_back(Box::new(callback));
        self.deliver_events();
    }

    pub(super) fn forget_events(&self) {
        self.events.queue.take();
        self.events.postponed.take();
        self.event_filters().iter().for_each(|filter| filter.close());
        self.events.filters.take();
    }

    pub(crate) fn is_close_requested(&self) -> bool {
        self.events.close_requested.get()
    }

    pub(crate) fn deliver_events(&self) {
        if self.events.in_callback.replace(true) {
            return;
        }
        let _restore = Restore(&self.events.in_callback, false);
        let most = self.events.queue.borrow().len() + self.events.postponed.borrow().len() + MOST_FOLLOW_UPS;
        for _ in 0..most {
            let postponed = self.events.postponed.borrow_mut().pop_front();
            match postponed {
                Some(callback) => callback(),
                None if self.events.queue.borrow().is_empty() => return,
                None => self.deliver(self.next_events()),
            }
        }
    }

    /// One event, or the touches of different fingers that do the same thing one after another.
    fn next_events(&self) -> Vec<Event> {
        let mut queue = self.events.queue.borrow_mut();
        let finger = |event: &Event| if let Event::Touch { id, phase, .. } = *event { Some((id, phase)) } else { None };
        let go_together =
            |a: &Event, b: &Event| finger(a).zip(finger(b)).is_some_and(|(a, b)| a.0 != b.0 && a.1 == b.1);
        let count = (0..queue.len())
            .take_while(|&next| queue.range(..next).all(|earlier| go_together(earlier, &queue[next])))
            .count();
        queue.drain(..count).collect()
    }

    fn deliver(&self, mut events: Vec<Event>) {
        events.retain(|event| !self.offer_to_receiver(event));
        events.retain(|event| !self.event_filters().iter().any(|filter| filter.consumes(event, self)));
        for scene in self.graphs().iter().filter_map(|graph| graph.scene.get()?.upgrade()) {
            scene.dispatcher.offer(&scene, &mut events);
        }
        events.retain(|event| !self.graphs().iter().any(|graph| graph.offer(event, self.timer.time_ms())));
        if events.contains(&Event::CloseRequested) {
            self.events.close_requested.set(true);
        }
    }

    /// Runs user code, and afterwards delivers the events that it raised.
    pub(super) fn run_callbacks<R>(&self, callbacks: impl FnOnce() -> R) -> R {
        let restore = Restore(&self.events.in_callback, self.events.in_callback.replace(true));
        let result = callbacks();
        drop(restore);
        self.deliver_events();
        result
    }

    /// As `run_callbacks`, for work that must not start inside a callback.
    pub(super) fn run_frame_step(&self, step: impl FnOnce() -> Result<()>) -> Result<()> {
        self.driver.ensure_open()?;
        if self.events.in_callback.get() {
            return Err(Error::new(ErrorKind::Busy, "a scene cannot be animated or drawn from inside a callback"));
        }
        self.run_callbacks(step)
    }

    fn offer_to_receiver(&self, event: &Event) -> bool {
        let Some(mut receiver) = self.events.receiver.take() else { return false };
        self.events.receiver_was_replaced.set(false);
        let consumed = receiver.on_event(event);
        if !self.events.receiver_was_replaced.get() {
            self.events.receiver.set(Some(receiver));
        }
        consumed
    }
}
