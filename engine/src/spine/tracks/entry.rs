//! A track entry: one playback of an animation, with its clock and the events that it fires.

use super::Play;
use super::mixing::TimelineMix;
use crate::spine::constraints::PhysicsState;
use crate::spine::data::{AnimationData, EventData, SkeletonContent};
use crate::spine::version::MixMode;

/// The furthest that a clock moves in one frame, about 35 years. Past 2^53 ms an `f64` cannot count milliseconds.
const MAX_STEP_MS: f64 = (1_u64 << 40) as f64;

/// A time in seconds that lies before every key.
const BEFORE_FIRST_KEY: f32 = -1.0;

/// Something that happened to an animation on a track.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct TrackEvent<'a> {
    /// The track's number.
    pub track: usize,
    /// The animation's name.
    pub animation: &'a str,
    /// What happened.
    pub kind: TrackEventKind<'a>,
}

/// What can happen to an animation on a track.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum TrackEventKind<'a> {
    /// The animation has become its track's current one.
    Start,
    /// Another animation has replaced this one, which is mixing out.
    Interrupt,
    /// The animation has reached its end, or the end of a loop. This also fires while it mixes out.
    Complete,
    /// The animation will not be applied again.
    End,
    /// The animation has passed an event key.
    Key(&'a EventData),
}

/// A stored `TrackEvent`, with indices in place of references.
#[derive(Clone, Copy)]
pub(in crate::spine) struct EventRecord {
    track: usize,
    animation: Option<usize>,
    kind: RecordKind,
}

#[derive(Clone, Copy)]
pub(super) enum RecordKind {
    Start,
    Interrupt,
    Complete,
    End,
    /// An index into the animation's event keys.
    Key(usize),
}

impl EventRecord {
    /// `None` for an event of the empty animation, which users are not told of.
    pub(in crate::spine) fn event(self, data: &SkeletonContent) -> Option<TrackEvent<'_>> {
        let animation = &data.animations[self.animation?];
        let kind = match self.kind {
            RecordKind::Start => TrackEventKind::Start,
            RecordKind::Interrupt => TrackEventKind::Interrupt,
            RecordKind::Complete => TrackEventKind::Complete,
            RecordKind::End => TrackEventKind::End,
            RecordKind::Key(index) => TrackEventKind::Key(&animation.events.0[index].value),
        };
        Some(TrackEvent { track: self.track, animation: &animation.name, kind })
    }
}

#[derive(Clone, Default)]
pub(super) struct TrackEntry {
    track: usize,
    /// `None` for the empty animation.
    pub(super) animation: Option<usize>,
    loops: bool,
    pub(super) speed: f64,
    pub(super) alpha: f32,
    pub(super) is_additive: bool,
    /// The playback time, which runs on past the end of the animation and of each loop.
    pub(super) clock_ms: f64,
    /// The value that `clock_ms` started with.
    pub(super) start_ms: f64,
    /// For a queued entry: the clock of the previous entry at which this one starts.
    pub(super) delay_ms: f64,
    /// The duration of the mix from the previous entry to this one.
    pub(super) mix_ms: f64,
    /// How long that mix has been running.
    pub(super) mix_elapsed_ms: f64,
    /// How far this entry had mixed in, from 0 to 1, when it was replaced.
    pub(super) interrupted_progress: f32,
    /// The clock up to which events have fired. `None` until the first firing, so that a key at time 0 fires too.
    fired_until_ms: Option<f64>,
    pub(super) was_applied: bool,
    pub(super) was_interrupted: bool,
    /// Whether the entry has been applied with its mix complete.
    pub(super) is_mix_done: bool,
    /// Whether any timeline had a weight when the entry was last applied as an outgoing one.
    pub(super) has_weight: bool,
    /// One for each timeline of the animation.
    pub(super) timeline_mixes: Vec<TimelineMix>,
}

impl TrackEntry {
    pub(super) fn new(play: &Play<'_>, animation: Option<usize>, mix_ms: f64, data: &SkeletonContent) -> Self {
        let start_ms = (play.start_ms as f64).min(MAX_STEP_MS);
        let animation_data = animation.map(|index| &data.animations[index]);
        let fired_until_ms = match animation_data.map(AnimationData::duration_ms) {
            // An animation that starts at or past its only end must still fire `Complete`.
            Some(end_ms) if !play.loops && start_ms >= end_ms => end_ms - 1.0,
            _ => start_ms,
        };
        Self {
            track: play.track,
            animation,
            loops: play.loops,
            speed: play.speed.into(),
            alpha: play.alpha,
            is_additive: play.is_additive && play.track > 0 && data.rules.has_additive_tracks,
            clock_ms: start_ms,
            start_ms,
            fired_until_ms: (play.start_ms > 0).then_some(fired_until_ms),
            mix_ms,
            timeline_mixes: vec![TimelineMix::default(); animation_data.map_or(0, |data| data.timelines.len())],
            ..Self::default()
        }
    }

    pub(super) fn data<'a>(&self, data: &'a SkeletonContent) -> Option<&'a AnimationData> {
        self.animation.map(|index| &data.animations[index])
    }

    pub(super) fn record(&self, kind: RecordKind) -> EventRecord {
        EventRecord { track: self.track, animation: self.animation, kind }
    }

    /// Moves the mix timer, which ignores the entry's speed, and with `moves_clock` the clock too.
    pub(super) fn advance(&mut self, elapsed_ms: f64, moves_clock: bool) {
        self.mix_elapsed_ms = (self.mix_elapsed_ms + elapsed_ms.clamp(-MAX_STEP_MS, MAX_STEP_MS)).max(0.0);
        if moves_clock {
            self.move_clock(elapsed_ms);
        }
    }

    pub(super) fn move_clock(&mut self, elapsed_ms: f64) {
        let step_ms = (elapsed_ms * self.speed).clamp(-MAX_STEP_MS, MAX_STEP_MS);
        self.clock_ms = (self.clock_ms + step_ms).max(0.0);
    }

    /// `progress` is how far the entry has mixed in.
    pub(super) fn start_mixing_out(&mut self, progress: f32) {
        self.interrupted_progress = progress;
        self.has_weight = true;
        for mix in &mut self.timeline_mixes {
            mix.state.rotation_delta = 0.0;
        }
    }

    /// The time within the animation, in seconds.
    pub(super) fn time(&self, animation: &AnimationData) -> f32 {
        self.time_at(self.clock_ms, animation)
    }

    /// The time within the animation up to which events have fired, in seconds.
    pub(super) fn last_fired_time(&self, animation: &AnimationData) -> f32 {
        self.fired_until_ms.map_or(BEFORE_FIRST_KEY, |clock_ms| self.time_at(clock_ms, animation))
    }

    fn time_at(&self, clock_ms: f64, animation: &AnimationData) -> f32 {
        let duration_ms = animation.duration_ms();
        let time_ms = if self.loops && duration_ms > 0.0 { clock_ms % duration_ms } else { clock_ms.min(duration_ms) };
        (time_ms / 1000.0) as f32
    }

    /// The clock at the end of the current loop or of the animation. Once that end has passed, the present clock.
    pub(super) fn end_ms(&self, data: &SkeletonContent) -> f64 {
        match self.data(data).map_or(0.0, AnimationData::duration_ms) {
            duration_ms if self.loops && duration_ms > 0.0 => {
                duration_ms * ((self.clock_ms / duration_ms).floor() + 1.0)
            }
            duration_ms => duration_ms.max(self.clock_ms),
        }
    }

    /// Whether the track can drop this entry when nothing follows it. Only 2.1 drops an animation at its end; later
    /// versions hold its last pose.
    pub(super) fn is_over(&self, data: &SkeletonContent) -> bool {
        let has_ended =
            |animation: &AnimationData| !self.loops && self.last_fired_time(animation) >= animation.duration;
        self.was_applied
            && self.data(data).is_none_or(|animation| data.rules.mix_mode == MixMode::Overlay && has_ended(animation))
    }

    /// Fires the event keys, the physics resets and the completion that the clock has passed since the last call. After
    /// the clock has been set back, time that was played before fires nothing.
    pub(super) fn fire_events(
        &mut self,
        animation: &AnimationData,
        events: &mut Vec<EventRecord>,
        physics: &mut [PhysicsState],
    ) {
        if self.fired_until_ms.is_some_and(|fired_until_ms| self.clock_ms <= fired_until_ms) {
            return;
        }
        let before = self.last_fired_time(animation);
        let now = self.time(animation);
        let has_wrapped = now < before;
        self.fire_keys(animation, before, if has_wrapped { f32::MAX } else { now }, events, physics);
        if self.has_completed(animation, before, now) {
            events.push(self.record(RecordKind::Complete));
        }
        if has_wrapped {
            self.fire_keys(animation, BEFORE_FIRST_KEY, now, events, physics);
        }
        self.fired_until_ms = Some(self.clock_ms);
    }

    /// Fires the event keys and the physics resets that lie after the time `from`, and at or before `to`.
    #[inline]
    fn fire_keys(
        &self,
        animation: &AnimationData,
        from: f32,
        to: f32,
        events: &mut Vec<EventRecord>,
        physics: &mut [PhysicsState],
    ) {
        for index in animation.events.count_until(from)..animation.events.count_until(to) {
            events.push(self.record(RecordKind::Key(index)));
        }
        for reset in animation.physics_resets.iter().filter(|reset| from < reset.time && reset.time <= to) {
            let reset_states = match reset.constraint {
                Some(constraint) => physics.get_mut(constraint..=constraint).unwrap_or_default(),
                None => &mut *physics,
            };
            reset_states.fill(PhysicsState::default());
        }
    }

    /// As `fire_events`, for an entry that is mixing out. Only its completion fires, and its keys do not.
    pub(super) fn fire_outgoing_events(&mut self, animation: &AnimationData, events: &mut Vec<EventRecord>) {
        if self.fired_until_ms.is_none_or(|fired_until_ms| fired_until_ms < self.clock_ms) {
            if self.has_completed(animation, self.last_fired_time(animation), self.time(animation)) {
                events.push(self.record(RecordKind::Complete));
            }
            self.fired_until_ms = Some(self.clock_ms);
        }
    }

    /// Whether the entry has reached the end of the animation, or of a loop, between the times `before` and `now`.
    #[inline]
    fn has_completed(&self, animation: &AnimationData, before: f32, now: f32) -> bool {
        let loop_count = |clock_ms: f64| (clock_ms / animation.duration_ms()).floor();
        if self.loops {
            loop_count(self.clock_ms) > loop_count(self.fired_until_ms.unwrap_or(0.0))
        } else {
            before < now && now >= animation.duration
        }
    }
}
