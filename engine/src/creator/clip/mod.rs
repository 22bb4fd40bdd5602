//! Creator's animation clips: reading an `.anim` file, and sampling it at any time. Only `player.rs` touches nodes.

mod easing;
mod motion_path;
mod node_property;
mod player;
mod track;

pub use player::ClipPlayer;
pub use track::Track;

use super::Value;
use super::lenient::Lenient;
use super::resolver::Resolver;
use super::warnings::Warnings;
use crate::base::Result;

/// After a jump of the clock, only the events of the last iterations are fired: about this many, and at least one
/// iteration's.
const MAX_EVENTS_AT_ONCE: usize = 1000;

/// How early a key may be reached, as a fraction of the clip's duration. See [`Track::sample`].
const KEY_TIME_TOLERANCE: f64 = 1e-6;

/// The direction in which a clip plays, and whether it repeats.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the names are Creator's")]
pub enum WrapMode {
    Normal,
    Loop,
    PingPong,
    Reverse,
    LoopReverse,
    PingPongReverse,
}

impl WrapMode {
    fn read(mode: Lenient<'_>) -> Self {
        // The editor has been known to write the number as text.
        let as_text = mode.value().as_str().and_then(|text| text.parse().ok());
        match as_text.unwrap_or_else(|| mode.number_or(1.0) as i32) {
            0 | 1 => Self::Normal,
            2 => Self::Loop,
            22 => Self::PingPong,
            36 => Self::Reverse,
            38 => Self::LoopReverse,
            54 => Self::PingPongReverse,
            _ => {
                mode.warn_expected("a wrap mode");
                Self::Normal
            }
        }
    }
}

/// A call that a clip makes as play passes its time, in either direction.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ClipEvent {
    /// The event's time in the clip.
    pub seconds: f64,
    /// The name of the scripts' method.
    pub handler: String,
    /// The arguments of that method.
    pub arguments: Vec<Value>,
}

/// An `.anim` file. A [`ClipPlayer`] plays it.
#[derive(Debug)]
pub struct Clip {
    seconds: f64,
    speed: f64,
    wrap_mode: WrapMode,
    events: Vec<ClipEvent>,
    tracks: Vec<Track>,
}

impl Clip {
    pub(super) fn read<'a>(json: Lenient<'a>, resolver: &mut Resolver<'a>, warnings: &Warnings) -> Result<Self> {
        let mut tracks = Vec::new();
        let curves = json.get("curveData");
        // The curves of the animated node itself have the empty path, and those of a node's properties have no class.
        for (path, node) in std::iter::once(("", curves)).chain(curves.get("paths").entries()) {
            let components = node.get("comps").entries().map(|(class, properties)| (Some(class), properties));
            for (component, properties) in std::iter::once((None, node.get("props"))).chain(components) {
                for (property, keys) in properties.entries() {
                    let track = Track::read(path, component, property, keys, resolver)?;
                    if track.is_empty() {
                        continue;
                    }
                    if component.is_none() && track.node_property.is_none() {
                        warnings.warn(&format!("a node's `{property}` is not supported, so its track moves nothing"));
                    }
                    tracks.push(track);
                }
            }
        }
        let mut events = Vec::new();
        for event in json.get("events").items() {
            events.push(ClipEvent {
                seconds: event.get("frame").f64_or(0.0),
                handler: event.get("func").text().unwrap_or_default().to_owned(),
                arguments: event
                    .get("params")
                    .items()
                    .map(|param| resolver.value(param.json()))
                    .collect::<Result<_>>()?,
            });
        }
        events.sort_by(|a, b| a.seconds.total_cmp(&b.seconds));
        Ok(Self {
            seconds: json.get("_duration").f64_or(0.0).max(0.0),
            speed: json.get("speed").f64_or(1.0),
            wrap_mode: WrapMode::read(json.get("wrapMode")),
            events,
            tracks,
        })
    }

    /// How long one pass through the clip takes, at a speed of 1.
    pub fn seconds(&self) -> f64 {
        self.seconds
    }

    /// The factor by which the clip plays faster than real time.
    pub fn speed(&self) -> f64 {
        self.speed
    }

    /// The direction in which the clip plays, and whether it repeats.
    pub fn wrap_mode(&self) -> WrapMode {
        self.wrap_mode
    }

    /// The clip's events, sorted by time.
    pub fn events(&self) -> &[ClipEvent] {
        &self.events
    }

    /// Each track with its value, when the clip has played for `elapsed_ms`.
    pub fn sample(&self, elapsed_ms: u64) -> impl Iterator<Item = (&Track, Value)> {
        self.sample_on(self.timeline(), elapsed_ms)
    }

    fn timeline(&self) -> Timeline {
        Timeline { duration: self.seconds, speed: self.speed, wrap_mode: self.wrap_mode }
    }

    fn sample_on(&self, timeline: Timeline, elapsed_ms: u64) -> impl Iterator<Item = (&Track, Value)> {
        let seconds = timeline.clip_time(timeline.played_seconds(elapsed_ms));
        self.tracks.iter().map(move |track| (track, track.sample(seconds, self.seconds * KEY_TIME_TOLERANCE)))
    }

    /// The events that play passes between two values of [`Timeline::played_seconds`], in the order in which it passes
    /// them. `after` is exclusive, or `None` to include the very start. `until` is inclusive.
    fn events_between(&self, timeline: Timeline, after: Option<f64>, until: f64) -> impl Iterator<Item = &ClipEvent> {
        let event_count = self.events.len();
        let last_iteration = timeline.iteration_at(until);
        let first_iteration = if event_count == 0 {
            // No iteration is visited.
            last_iteration + 1.0
        } else {
            let max_iterations = MAX_EVENTS_AT_ONCE.div_ceil(event_count) as f64;
            timeline.iteration_at(after.unwrap_or(0.0)).max(last_iteration - max_iterations)
        };
        (first_iteration as u64..=last_iteration as u64).flat_map(move |iteration| {
            let iteration = iteration as f64;
            let is_backwards = timeline.is_backwards(iteration);
            let in_play_order = (0..event_count)
                .map(move |index| &self.events[if is_backwards { event_count - 1 - index } else { index }]);
            in_play_order.filter(move |event| {
                let seconds = event.seconds.clamp(0.0, timeline.duration);
                let into_iteration = if is_backwards { timeline.duration - seconds } else { seconds };
                let played = iteration * timeline.duration + into_iteration;
                // An event at a ping-pong's turning point has fired at the end of the iteration before.
                let is_turning_point = iteration > 0.0 && into_iteration == 0.0 && timeline.is_ping_pong();
                // An event at an iteration's start has not fired while play stands at the end of the one before.
                let is_new = after.is_none_or(|after| iteration > timeline.iteration_at(after) || played > after);
                !is_turning_point && is_new && played <= until
            })
        })
    }
}

/// Maps the time since a clip started to a time within the clip. An *iteration* is one pass through the clip.
#[derive(Clone, Copy, Debug)]
struct Timeline {
    /// The length of one iteration, in seconds.
    duration: f64,
    speed: f64,
    wrap_mode: WrapMode,
}

impl Timeline {
    fn repeats(self) -> bool {
        !matches!(self.wrap_mode, WrapMode::Normal | WrapMode::Reverse) && self.duration > 0.0
    }

    fn is_ping_pong(self) -> bool {
        matches!(self.wrap_mode, WrapMode::PingPong | WrapMode::PingPongReverse)
    }

    /// How many of the clip's seconds have been played, over all iterations.
    fn played_seconds(self, elapsed_ms: u64) -> f64 {
        let seconds = elapsed_ms as f64 / 1000.0 * self.speed.abs();
        if self.repeats() { seconds } else { seconds.min(self.duration) }
    }

    /// Counts from 0. The instant between two iterations belongs to the earlier one.
    fn iteration_at(self, played_seconds: f64) -> f64 {
        if self.repeats() { ((played_seconds / self.duration).ceil() - 1.0).max(0.0) } else { 0.0 }
    }

    fn is_backwards(self, iteration: f64) -> bool {
        let is_reversed =
            matches!(self.wrap_mode, WrapMode::Reverse | WrapMode::LoopReverse | WrapMode::PingPongReverse);
        let is_returning = self.is_ping_pong() && iteration % 2.0 == 1.0;
        is_reversed ^ is_returning ^ (self.speed < 0.0)
    }

    /// The time within the clip, in seconds from its first frame.
    fn clip_time(self, played_seconds: f64) -> f64 {
        let iteration = self.iteration_at(played_seconds);
        if self.is_backwards(iteration) {
            (iteration + 1.0) * self.duration - played_seconds
        } else {
            played_seconds - iteration * self.duration
        }
    }
}
