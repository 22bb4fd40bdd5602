//! Maps the time that an animation has played to a time among its keys. An *iteration* is one pass over the keys, in
//! either direction.

use crate::animation::{EventTimeline, LoopBoundary};
use crate::animators::Playback;

#[derive(Clone, Copy)]
pub(super) struct Timeline {
    /// The length of one iteration.
    pub(super) duration_ms: f64,
    pub(super) playback: Playback,
    /// Whether the first iteration runs from the end to the start.
    pub(super) is_reversed: bool,
}

impl Timeline {
    pub(super) fn extend_to(&mut self, time_ms: f64) {
        self.duration_ms = self.duration_ms.max(time_ms);
    }

    pub(super) fn key_time_ms(self, played_ms: f64) -> f64 {
        let position_ms = self.playback.position(played_ms, self.duration_ms);
        if self.is_reversed { self.duration_ms - position_ms } else { position_ms }
    }

    /// `None` for no end. A timeline that takes no time has one iteration, whatever its playback.
    pub(super) fn iteration_count(self) -> Option<u64> {
        match self.playback {
            _ if self.duration_ms == 0.0 => Some(1),
            Playback::Once | Playback::OnceAndHold => Some(1),
            Playback::PingPongOnce | Playback::PingPongAndHold => Some(2),
            Playback::Loop | Playback::PingPong => None,
        }
    }

    /// The time that all iterations take together, which may be infinite.
    pub(super) fn total_ms(self) -> f64 {
        self.iteration_count().map_or(f64::INFINITY, |count| count as f64 * self.duration_ms)
    }

    pub(super) fn is_ping_pong(self) -> bool {
        matches!(self.playback, Playback::PingPong | Playback::PingPongOnce | Playback::PingPongAndHold)
    }

    pub(super) fn for_events(self) -> EventTimeline {
        EventTimeline {
            duration: self.duration_ms,
            iteration_count: self.iteration_count(),
            is_ping_pong: self.is_ping_pong(),
            is_reversed: self.is_reversed,
            boundary: LoopBoundary::StartOfNext,
        }
    }
}
