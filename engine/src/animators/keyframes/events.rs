//! Fires an animation's events, each exactly once for each crossing.
//!
//! The crossings of all iterations form one sequence, through which a cursor only ever moves forward. So neither the
//! frame rate nor a clock that is set back can repeat or skip a crossing.

use super::timeline::Timeline;
use crate::scene::SceneNode;

/// After a leap of the clock only the latest iterations fire: about this many events, and at least one iteration's.
const MAX_CATCH_UP_EVENTS: usize = 1000;

/// The iteration that a cursor goes no further than. Beyond it an `f64` cannot tell one iteration from the next.
const MAX_ITERATION: u64 = 1 << f64::MANTISSA_DIGITS;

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

/// The first crossing that has not been reached.
#[derive(Clone, Copy, Default)]
pub(super) struct EventCursor {
    iteration: u64,
    /// How many of the iteration's events have been passed.
    passed_count: usize,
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
        let last_index = self.0.len().checked_sub(1)?;
        if timeline.iteration_count().is_none() {
            let present_iteration = (played_ms / timeline.duration_ms) as u64;
            let oldest_iteration = present_iteration.saturating_sub(MAX_CATCH_UP_EVENTS.div_ceil(self.0.len()) as u64);
            if cursor.iteration < oldest_iteration {
                *cursor = EventCursor { iteration: oldest_iteration, passed_count: 0 };
            }
        }
        while cursor.iteration < timeline.iteration_count().unwrap_or(MAX_ITERATION) {
            let EventCursor { iteration, passed_count } = *cursor;
            let runs_backwards = timeline.runs_backwards(iteration);
            let index = if runs_backwards { last_index - passed_count } else { passed_count };
            let time_ms = self.0[index].time_ms;
            let into_iteration_ms = if runs_backwards { timeline.duration_ms - time_ms } else { time_ms };
            if iteration as f64 * timeline.duration_ms + into_iteration_ms > played_ms {
                break;
            }
            *cursor = if passed_count == last_index {
                EventCursor { iteration: iteration + 1, passed_count: 0 }
            } else {
                EventCursor { iteration, passed_count: passed_count + 1 }
            };
            // An event at a ping-pong's turning point has fired at the end of the iteration before.
            let is_turning_point = timeline.is_ping_pong() && iteration > 0 && into_iteration_ms == 0.0;
            if !is_turning_point {
                return Some(index);
            }
        }
        None
    }
}
