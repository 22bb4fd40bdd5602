//! The callbacks of an animation's events. An [`EventCursor`] says when each is due.

use super::timeline::Timeline;
use crate::animation::EventCursor;
use crate::scene::SceneNode;

/// Sorted by time. Events at one time are in the order in which they were added.
#[derive(Clone, Default)]
pub(super) struct Events(Vec<TimedEvent>);

struct TimedEvent {
    time_ms: f64,
    callback: Box<dyn Callback>,
}

/// A closure that can be cloned through a `Box`.
trait Callback {
    fn call(&mut self, node: &SceneNode);
    fn boxed_clone(&self) -> Box<dyn Callback>;
}

impl<F: FnMut(&SceneNode) + Clone + 'static> Callback for F {
    fn call(&mut self, node: &SceneNode) {
        self(node);
    }

    fn boxed_clone(&self) -> Box<dyn Callback> {
        Box::new(self.clone())
    }
}

impl Clone for TimedEvent {
    fn clone(&self) -> Self {
        Self { time_ms: self.time_ms, callback: self.callback.boxed_clone() }
    }
}

impl Events {
    pub(super) fn insert(&mut self, time_ms: f64, callback: impl FnMut(&SceneNode) + Clone + 'static) {
        let index = self.0.partition_point(|event| event.time_ms <= time_ms);
        self.0.insert(index, TimedEvent { time_ms, callback: Box::new(callback) });
    }

    pub(super) fn count(&self) -> usize {
        self.0.len()
    }

    /// Fires the crossings up to and including `played_ms`, until a callback removes the animator or its node.
    pub(super) fn fire_until(
        &mut self,
        cursor: &mut EventCursor,
        timeline: Timeline,
        played_ms: f64,
        node: &SceneNode,
    ) {
        let mut state_at_start = None;
        // The cursor moves before the callback runs, so a callback that panics is not called again for that crossing.
        while let Some(index) = self.next_crossing(cursor, timeline, played_ms) {
            let state_at_start = *state_at_start.get_or_insert_with(|| node.run_state());
            self.0[index].callback.call(node);
            if node.run_state().has_stopped_since(state_at_start) {
                break;
            }
        }
    }

    /// Passes the crossings up to and including `played_ms`, and fires none.
    pub(super) fn skip_until(&self, cursor: &mut EventCursor, timeline: Timeline, played_ms: f64) {
        while self.next_crossing(cursor, timeline, played_ms).is_some() {}
    }

    /// Moves the cursor past the next crossing, if playback has reached that, and returns the index of its event.
    fn next_crossing(&self, cursor: &mut EventCursor, timeline: Timeline, played_ms: f64) -> Option<usize> {
        cursor.next_crossing(timeline.for_events(), &self.0, |event| event.time_ms, played_ms)
    }
}
