//! Animation clips, as data.

mod easing;
mod player;
mod track;

pub use player::ClipPlayer;
pub use track::Track;

use super::Value;
use super::document::Document;
use super::resolver::Resolver;
use crate::base::Result;
use crate::io::Json;

/// After a long hitch, the events of only the last so many laps are fired.
const MOST_LAPS_AT_ONCE: f64 = 1000.0;

/// How a clip goes on after its first lap.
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

/// A call that a clip makes as play passes its time, in either direction.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ClipEvent {
    /// Its time in the clip.
    pub seconds: f64,
    /// The name of the scripts' method.
    pub handler: String,
    /// What is passed to it.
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
    pub(super) fn read<'a>(document: &'a Document, resolver: &mut Resolver<'a>) -> Result<Self> {
        let (json, mut tracks) = (document.asset(), Vec::new());
        let exact = |number: Json<'_>, default: f64| number.float().map(|_| number.value().as_f64().unwrap_or(default));
        let curves = json.get("curveData");
        for (path, node) in std::iter::once(("", curves)).chain(curves.get("paths").entries()?) {
            let components = node.get("comps").entries()?.map(|(class, properties)| (Some(class), properties));
            for (component, properties) in std::iter::once((None, node.get("props"))).chain(components) {
                for (property, keys) in properties.entries()? {
                    tracks.push(Track::read(path, component, property, keys, resolver)?);
                }
            }
        }
        tracks.retain(|track| !track.is_empty());
        let mut events = json.get("events").list(|event| {
            let (seconds, handler) =
                (exact(event.get("frame"), 0.0)?, event.get("func").optional_text()?.unwrap_or_default());
            Ok(ClipEvent {
                seconds,
                handler: handler.to_owned(),
                arguments: event.get("params").list(|it| resolver.value(it))?,
            })
        })?;
        events.sort_by(|a, b| a.seconds.total_cmp(&b.seconds));
        // The editor has been known to write the number as text.
        let mode = json.get("wrapMode");
        let wrap_mode =
            match mode.value().as_str().and_then(|text| text.parse().ok()).map_or_else(|| mode.integer_or(1), Ok)? {
                0 | 1 => WrapMode::Normal,
                2 => WrapMode::Loop,
                22 => WrapMode::PingPong,
                36 => WrapMode::Reverse,
                38 => WrapMode::LoopReverse,
                54 => WrapMode::PingPongReverse,
                other => return Err(mode.error(format!("{other} is no wrap mode"))),
            };
        Ok(Self {
            seconds: exact(json.get("_duration"), 0.0)?.max(0.0),
            speed: exact(json.get("speed"), 1.0)?,
            wrap_mode,
            events,
            tracks,
        })
    }

    /// How long a lap is, at a speed of 1.
    pub fn seconds(&self) -> f64 {
        self.seconds
    }

    /// How fast it plays.
    pub fn speed(&self) -> f64 {
        self.speed
    }

    /// How it goes on after a lap.
    pub fn wrap_mode(&self) -> WrapMode {
        self.wrap_mode
    }

    /// Its events, by time.
    pub fn events(&self) -> &[ClipEvent] {
        &self.events
    }

    /// Each track with its value, when the clip has played for `elapsed_ms`.
    pub fn sample(&self, elapsed_ms: u64) -> impl Iterator<Item = (&Track, Value)> {
        self.sample_as(self.pace(), elapsed_ms)
    }

    fn pace(&self) -> Pace {
        Pace { lap: self.seconds, speed: self.speed, mode: self.wrap_mode }
    }

    fn sample_as(&self, pace: Pace, elapsed_ms: u64) -> impl Iterator<Item = (&Track, Value)> {
        let seconds = pace.place(pace.played(elapsed_ms));
        self.tracks.iter().map(move |track| (track, track.sample(seconds, self.seconds * 1e-6)))
    }

    /// Those passed since `after` had been played, or from the very start, up to `until`.
    fn events_between(&self, pace: Pace, after: Option<f64>, until: f64) -> impl Iterator<Item = &ClipEvent> {
        let last = pace.lap_at(until);
        let first = if self.events.is_empty() {
            last + 1.0
        } else {
            pace.lap_at(after.unwrap_or(0.0)).max(last - MOST_LAPS_AT_ONCE)
        };
        (first as u64..=last as u64).flat_map(move |lap| {
            let (count, is_backwards) = (self.events.len(), pace.is_backwards(lap as f64));
            (0..count).map(move |index| &self.events[if is_backwards { count - 1 - index } else { index }]).filter(
                move |event| {
                    let seconds = event.seconds.clamp(0.0, pace.lap);
                    let into_lap = if is_backwards { pace.lap - seconds } else { seconds };
                    // A turning point is passed once, and a lap's start only when that lap has begun.
                    let is_new =
                        |after: f64| lap as f64 > pace.lap_at(after) || lap as f64 * pace.lap + into_lap > after;
                    !(lap > 0 && into_lap == 0.0 && pace.bounces())
                        && after.is_none_or(is_new)
                        && lap as f64 * pace.lap + into_lap <= until
                },
            )
        })
    }
}

/// From the time that has passed to the time in a clip.
#[derive(Clone, Copy, Debug)]
struct Pace {
    lap: f64,
    speed: f64,
    mode: WrapMode,
}

impl Pace {
    fn repeats(self) -> bool {
        !matches!(self.mode, WrapMode::Normal | WrapMode::Reverse) && self.lap > 0.0
    }

    fn bounces(self) -> bool {
        matches!(self.mode, WrapMode::PingPong | WrapMode::PingPongReverse)
    }

    /// The clip's seconds, over all laps.
    fn played(self, elapsed_ms: u64) -> f64 {
        let seconds = elapsed_ms as f64 / 1000.0 * self.speed.abs();
        if self.repeats() { seconds } else { seconds.min(self.lap) }
    }

    /// The end of a lap belongs to it.
    fn lap_at(self, played: f64) -> f64 {
        if self.repeats() { ((played / self.lap).ceil() - 1.0).max(0.0) } else { 0.0 }
    }

    fn is_backwards(self, lap: f64) -> bool {
        let is_reversed = matches!(self.mode, WrapMode::Reverse | WrapMode::LoopReverse | WrapMode::PingPongReverse);
        is_reversed ^ (self.bounces() && lap % 2.0 == 1.0) ^ (self.speed < 0.0)
    }

    fn place(self, played: f64) -> f64 {
        let lap = self.lap_at(played);
        if self.is_backwards(lap) { (lap + 1.0) * self.lap - played } else { played - lap * self.lap }
    }
}
