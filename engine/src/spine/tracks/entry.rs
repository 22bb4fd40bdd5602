//! One playing of an animation, and what it tells of itself.

use super::Play;
use super::fading::Claim;
use crate::spine::constraints::Springs;
use crate::spine::data::{AnimationData, EventData, SkeletonData};
use crate::spine::version::Fading;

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

/// What can happen to an animation.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum TrackEventKind<'a> {
    /// It has become its track's current one.
    Start,
    /// Another has taken its place, and it is fading out.
    Interrupt,
    /// It has reached its end, or that of a round, even while it fades out.
    Complete,
    /// It will not be applied again.
    End,
    /// It has passed an event key.
    Key(&'a EventData),
}

/// A `TrackEvent` that borrows nothing.
#[derive(Clone, Copy)]
pub(in crate::spine) struct Notice {
    track: usize,
    animation: Option<usize>,
    what: What,
}

#[derive(Clone, Copy)]
pub(super) enum What {
    Start,
    Interrupt,
    Complete,
    End,
    Key(usize),
}

impl Notice {
    /// `None` if it is about the empty animation.
    pub(in crate::spine) fn event(self, data: &SkeletonData) -> Option<TrackEvent<'_>> {
        let animation = &data.animations[self.animation?];
        let kind = match self.what {
            What::Start => TrackEventKind::Start,
            What::Interrupt => TrackEventKind::Interrupt,
            What::Complete => TrackEventKind::Complete,
            What::End => TrackEventKind::End,
            What::Key(index) => TrackEventKind::Key(&animation.events.0[index].1),
        };
        Some(TrackEvent { track: self.track, animation: &animation.name, kind })
    }
}

#[derive(Clone, Default)]
pub(super) struct Entry {
    track: usize,
    /// `None` for the empty animation.
    pub(super) animation: Option<usize>,
    loops: bool,
    pub(super) speed: f64,
    pub(super) alpha: f32,
    pub(super) is_additive: bool,
    pub(super) clock_ms: f64,
    /// The clock at which it starts.
    pub(super) start_ms: f64,
    /// While it is queued: the clock of the entry before it at which it starts.
    pub(super) delay_ms: f64,
    pub(super) mix_ms: f64,
    pub(super) fade_ms: f64,
    /// How far it had faded in when it was replaced.
    pub(super) share: f32,
    /// The clock up to which its events have been fired.
    heard_ms: Option<f64>,
    pub(super) was_applied: bool,
    pub(super) was_interrupted: bool,
    /// Whether it has been applied with its fade over.
    pub(super) has_faded_in: bool,
    /// Whether any of its timelines had a weight when it was last applied as an outgoing entry.
    pub(super) has_weight: bool,
    /// One for each timeline.
    pub(super) claims: Vec<Claim>,
}

impl Entry {
    pub(super) fn new(play: &Play<'_>, animation: Option<usize>, mix_ms: f64, data: &SkeletonData) -> Self {
        let start_ms = play.start_ms as f64;
        // One that starts at or past its only end has still to be heard reaching it.
        let end_ms = animation.map(|index| data.animations[index].duration_ms()).filter(|_| !play.loops);
        let heard_ms = end_ms.filter(|&end_ms| start_ms >= end_ms).map_or(start_ms, |end_ms| end_ms - 1.0);
        Self {
            track: play.track,
            animation,
            loops: play.loops,
            speed: play.speed.into(),
            alpha: play.alpha,
            is_additive: play.is_additive && play.track > 0 && data.rules.has_additive_tracks,
            clock_ms: start_ms,
            start_ms,
            heard_ms: (play.start_ms > 0).then_some(heard_ms),
            mix_ms,
            claims: vec![Claim::default(); animation.map_or(0, |index| data.animations[index].timelines.len())],
            ..Self::default()
        }
    }

    pub(super) fn data<'a>(&self, data: &'a SkeletonData) -> Option<&'a AnimationData> {
        self.animation.map(|index| &data.animations[index])
    }

    pub(super) fn notice(&self, what: What) -> Notice {
        Notice { track: self.track, animation: self.animation, what }
    }

    pub(super) fn advance(&mut self, elapsed_ms: f64, moves_clock: bool) {
        self.fade_ms = (self.fade_ms + elapsed_ms).max(0.0);
        self.clock_ms = (self.clock_ms + if moves_clock { elapsed_ms * self.speed } else { 0.0 }).max(0.0);
    }

    pub(super) fn start_fading_out(&mut self, progress: f32) {
        (self.share, self.has_weight) = (progress, true);
        self.claims.iter_mut().for_each(|claim| claim.memo.turn = 0.0);
    }

    /// The time in its animation, in seconds.
    pub(super) fn time(&self, animation: &AnimationData) -> f32 {
        self.time_at(self.clock_ms, animation)
    }

    /// That time when it was last heard, or before any key if it has not been.
    pub(super) fn heard_time(&self, animation: &AnimationData) -> f32 {
        self.heard_ms.map_or(-1.0, |heard_ms| self.time_at(heard_ms, animation))
    }

    fn time_at(&self, clock_ms: f64, animation: &AnimationData) -> f32 {
        let duration_ms = animation.duration_ms();
        (if self.loops && duration_ms > 0.0 { clock_ms % duration_ms } else { clock_ms.min(duration_ms) } / 1000.0)
            as f32
    }

    /// The clock at which it next reaches its end, or has.
    pub(super) fn end_ms(&self, data: &SkeletonData) -> f64 {
        match self.data(data).map_or(0.0, AnimationData::duration_ms) {
            duration_ms if self.loops && duration_ms > 0.0 => {
                duration_ms * ((self.clock_ms / duration_ms).floor() + 1.0)
            }
            duration_ms => duration_ms.max(self.clock_ms),
        }
    }

    /// Whether its track has no more use for it.
    pub(super) fn is_over(&self, data: &SkeletonData) -> bool {
        let has_ended = |animation: &AnimationData| !self.loops && self.heard_time(animation) >= animation.duration;
        self.was_applied
            && self.data(data).is_none_or(|animation| data.rules.fading == Fading::Overlay && has_ended(animation))
    }

    /// Fires what it has passed since the last call. Time that it has played before, the clock having been set back,
    /// fires nothing.
    pub(super) fn fire(&mut self, animation: &AnimationData, notices: &mut Vec<Notice>, springs: &mut [Springs]) {
        if self.heard_ms.is_some_and(|heard_ms| self.clock_ms <= heard_ms) {
            return;
        }
        let (before, now) = (self.heard_time(animation), self.time(animation));
        let completes = self.completes(animation, [before, now]);
        let spans = if now < before { [(before, f32::MAX), (-1.0, now)] } else { [(before, now), (now, now)] };
        for ((from, to), completes) in spans.into_iter().zip([completes, false]) {
            notices.extend(
                (animation.events.passed(from)..animation.events.passed(to)).map(|index| self.notice(What::Key(index))),
            );
            notices.extend(completes.then(|| self.notice(What::Complete)));
            for (_, constraint) in animation.resets.iter().filter(|reset| from < reset.0 && reset.0 <= to) {
                let chosen =
                    springs.iter_mut().zip(0..).filter(|(_, index)| constraint.is_none_or(|own| own == *index));
                chosen.for_each(|(springs, _)| *springs = Springs::default());
            }
        }
        self.heard_ms = Some(self.clock_ms);
    }

    /// As `fire`, for one that is fading out: its keys stay silent.
    pub(super) fn fire_outgoing(&mut self, animation: &AnimationData, notices: &mut Vec<Notice>) {
        if self.heard_ms.is_none_or(|heard_ms| heard_ms < self.clock_ms) {
            let completes = self.completes(animation, [self.heard_time(animation), self.time(animation)]);
            notices.extend(completes.then(|| self.notice(What::Complete)));
            self.heard_ms = Some(self.clock_ms);
        }
    }

    /// Whether it has reached an end since it was last heard.
    #[inline]
    fn completes(&self, animation: &AnimationData, [before, now]: [f32; 2]) -> bool {
        let round = |clock_ms: f64| (clock_ms / animation.duration_ms()).floor();
        if self.loops {
            round(self.clock_ms) > round(self.heard_ms.unwrap_or(0.0))
        } else {
            before < now && now >= animation.duration
        }
    }
}
