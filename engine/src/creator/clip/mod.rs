//! Creator's animation clips: reading an `.anim` file, and sampling it at any time. Only `player.rs` touches nodes.

mod channel;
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
use crate::animation::{EventTimeline, LoopBoundary};
use crate::base::Result;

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
                    if component.is_none() && track.node_property().is_none() {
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

    fn for_events(self) -> EventTimeline {
        let is_reversed =
            matches!(self.wrap_mode, WrapMode::Reverse | WrapMode::LoopReverse | WrapMode::PingPongReverse);
        EventTimeline {
            duration: self.duration,
            iteration_count: if self.repeats() { None } else { Some(1) },
            is_ping_pong: matches!(self.wrap_mode, WrapMode::PingPong | WrapMode::PingPongReverse),
            is_reversed: is_reversed != (self.speed < 0.0),
            boundary: LoopBoundary::EndOfPrevious,
        }
    }

    /// How many of the clip's seconds have been played, over all iterations.
    fn played_seconds(self, elapsed_ms: u64) -> f64 {
        let seconds = elapsed_ms as f64 / 1000.0 * self.speed.abs();
        if self.repeats() { seconds } else { seconds.min(self.duration) }
    }

    /// The time within the clip, in seconds from its first frame.
    fn clip_time(self, played_seconds: f64) -> f64 {
        let iterations = self.for_events();
        let iteration = iterations.iteration_at(played_seconds);
        if iterations.runs_backwards(iteration) {
            (iteration as f64 + 1.0) * self.duration - played_seconds
        } else {
            played_seconds - iteration as f64 * self.duration
        }
    }
}
