//! Finds the events that playback has crossed, each exactly once for each crossing.
//!
//! An *iteration* is one pass over an animation, in either direction. The crossings of all iterations form one sequence,
//! through which a cursor only ever moves forward. So neither the frame rate nor a clock that is set back can repeat or
//! skip a crossing. Times may be in any one unit.

/// After a leap of the clock only the latest iterations fire: about this many events, and at least one iteration's.
const MAX_CATCH_UP_EVENTS: usize = 1000;

/// The iteration that a cursor goes no further than. Beyond it an `f64` cannot tell one iteration from the next.
const MAX_ITERATION: u64 = 1 << f64::MANTISSA_DIGITS;

/// How the iterations of an animation follow each other.
#[derive(Clone, Copy, Debug)]
pub(crate) struct EventTimeline {
    /// The length of one iteration.
    pub(crate) duration: f64,
    /// `None` for no end, which needs a `duration` above 0.
    pub(crate) iteration_count: Option<u64>,
    pub(crate) is_ping_pong: bool,
    /// Whether the first iteration runs from the end to the start.
    pub(crate) is_reversed: bool,
    pub(crate) boundary: LoopBoundary,
}

/// What the instant between two iterations counts as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum LoopBoundary {
    StartOfNext,
    /// An event at the start of the next iteration waits until playback has moved on.
    EndOfPrevious,
}

impl EventTimeline {
    /// The number of the iteration, from 0, that is playing once `played` has been played over all iterations.
    pub(crate) fn iteration_at(self, played: f64) -> u64 {
        let iterations_played = played / self.duration;
        let iteration = match self.boundary {
            LoopBoundary::StartOfNext => iterations_played as u64,
            LoopBoundary::EndOfPrevious => (iterations_played.ceil() as u64).saturating_sub(1),
        };
        self.iteration_count.map_or(iteration, |count| iteration.min(count.saturating_sub(1)))
    }

    pub(crate) fn runs_backwards(self, iteration: u64) -> bool {
        let is_returning = self.is_ping_pong && iteration % 2 == 1;
        self.is_reversed != is_returning
    }
}

/// The first crossing that has not been reached.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct EventCursor {
    iteration: u64,
    /// How many of the iteration's events have been passed.
    passed_count: usize,
}

impl EventCursor {
    /// Moves past the next crossing, if that is at or before `played`, and returns the index of its event.
    ///
    /// `events` are sorted by `time_of`, and are the same at each call. A time outside the animation counts as its start
    /// or its end.
    pub(crate) fn next_crossing<E>(
        &mut self,
        timeline: EventTimeline,
        events: &[E],
        time_of: impl Fn(&E) -> f64,
        played: f64,
    ) -> Option<usize> {
        let last_index = events.len().checked_sub(1)?;
        let present_iteration = timeline.iteration_at(played);
        let oldest_iteration = present_iteration.saturating_sub(MAX_CATCH_UP_EVENTS.div_ceil(events.len()) as u64);
        if self.iteration < oldest_iteration {
            *self = Self { iteration: oldest_iteration, passed_count: 0 };
        }
        while self.iteration < timeline.iteration_count.unwrap_or(MAX_ITERATION) {
            let Self { iteration, passed_count } = *self;
            let runs_backwards = timeline.runs_backwards(iteration);
            let index = if runs_backwards { last_index - passed_count } else { passed_count };
            let time = time_of(&events[index]).clamp(0.0, timeline.duration);
            let into_iteration = if runs_backwards { timeline.duration - time } else { time };
            let waits_at_boundary = timeline.boundary == LoopBoundary::EndOfPrevious && iteration > present_iteration;
            if waits_at_boundary || iteration as f64 * timeline.duration + into_iteration > played {
                break;
            }
            *self = if passed_count == last_index {
                Self { iteration: iteration + 1, passed_count: 0 }
            } else {
                Self { iteration, passed_count: passed_count + 1 }
            };
            // An event at a ping-pong's turning point has fired at the end of the iteration before.
            let is_turning_point = timeline.is_ping_pong && iteration > 0 && into_iteration == 0.0;
            if !is_turning_point {
                return Some(index);
            }
        }
        None
    }
}
