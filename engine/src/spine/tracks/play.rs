//! The public calls that start, queue and adjust animations.

use super::AnimationPair;
use super::entry::{RecordKind, TrackEntry};
use crate::base::{Result, check_finite};
use crate::spine::Skeleton;
use crate::spine::skeleton::SkeletonState;
use crate::spine::version::MixMode;

/// A weight above 1 exaggerates an animation. Far above this limit, poses would overflow.
const MAX_ALPHA: f32 = 100.0;

/// An animation and the options for playing it. A name converts to a `Play` that plays once, on track 0.
#[doc(alias = "TrackEntry")]
#[derive(Clone, Copy, Debug)]
#[must_use = "give it to `play` or `queue`"]
pub struct Play<'a> {
    animation: Option<&'a str>,
    mix_ms: Option<u64>,
    delay_ms: Option<u64>,
    pub(super) track: usize,
    pub(super) loops: bool,
    pub(super) alpha: f32,
    pub(super) speed: f32,
    pub(super) is_additive: bool,
    pub(super) start_ms: u64,
}

impl<'a> Play<'a> {
    /// Plays the animation of this name.
    pub fn new(animation: &'a str) -> Self {
        Self { animation: Some(animation), ..Self::empty() }
    }

    /// The empty animation, which keys nothing. Playing it mixes a track out to the tracks below. An animation that is
    /// queued after it mixes in from those.
    #[doc(alias = "setEmptyAnimation", alias = "clearTrack")]
    pub fn empty() -> Self {
        Self {
            animation: None,
            mix_ms: None,
            delay_ms: None,
            track: 0,
            loops: false,
            alpha: 1.0,
            speed: 1.0,
            is_additive: false,
            start_ms: 0,
        }
    }

    /// Loops the animation.
    pub fn looping(self) -> Self {
        Self { loops: true, ..self }
    }

    /// Plays on this track. Higher tracks are applied over lower ones.
    pub fn on_track(self, track: usize) -> Self {
        Self { track, ..self }
    }

    /// Mixes from the previous animation for this long, whatever mix durations the skeleton has.
    pub fn with_mix_ms(self, mix_ms: u64) -> Self {
        Self { mix_ms: Some(mix_ms), ..self }
    }

    /// When queued, starts once the previous animation has played for this long, instead of at that animation's end.
    pub fn after_ms(self, delay_ms: u64) -> Self {
        Self { delay_ms: Some(delay_ms), ..self }
    }

    /// Starts at this time within the animation, for example so that a crowd does not walk in step.
    pub fn starting_at_ms(self, start_ms: u64) -> Self {
        Self { start_ms, ..self }
    }

    /// Sets the animation's weight, where 1 is full. The weight is clamped to ±100.
    pub fn with_alpha(self, alpha: f32) -> Self {
        if check_finite("Play::with_alpha", &alpha) {
            Self { alpha: alpha.clamp(-MAX_ALPHA, MAX_ALPHA), ..self }
        } else {
            self
        }
    }

    /// Sets the animation's time scale, where 1 is normal speed. A negative value counts as 0.
    #[doc(alias = "timeScale")]
    pub fn with_speed(self, speed: f32) -> Self {
        if check_finite("Play::with_speed", &speed) { Self { speed: speed.max(0.0), ..self } } else { self }
    }

    /// Adds the animation to the pose of the lower tracks. This has no effect on track 0, or in exports before 3.7.
    pub fn additive(self) -> Self {
        Self { is_additive: true, ..self }
    }
}

impl<'a> From<&'a str> for Play<'a> {
    fn from(animation: &'a str) -> Self {
        Self::new(animation)
    }
}

/// A change to the tracks shows when the skeleton is next [posed](Self::pose).
///
/// # Errors
/// No animation has that name. Nothing is then changed.
impl Skeleton {
    /// Plays an animation in place of its track's current animation, and clears that track's queue.
    #[doc(alias = "setAnimation")]
    pub fn play<'a>(&mut self, play: impl Into<Play<'a>>) -> Result<()> {
        let state = self.state_mut();
        let play = play.into();
        let mix_mode = state.data.rules.mix_mode;
        let animation = play.animation.map(|name| state.data.find_animation(name)).transpose()?;
        let mut events = std::mem::take(&mut state.tracks.events);
        let track = state.tracks.track_mut(play.track);
        track.queue.clear();
        // An entry that was never applied has no pose to mix from.
        if mix_mode != MixMode::Overlay
            && let Some(entry) = track.chain.pop_if(|entry| !entry.was_applied)
        {
            events.extend([entry.record(RecordKind::Interrupt), entry.record(RecordKind::End)]);
        }
        let previous = track.chain.last().and_then(|entry| entry.animation);
        let entry = state.entry_after(previous, &play, animation);
        state.tracks.track_mut(play.track).start(entry, mix_mode, &mut events);
        state.tracks.events = events;
        state.tracks.are_mixes_current = false;
        Ok(())
    }

    /// Queues an animation after the last one of its track. The mix is timed to finish when that animation, or its
    /// current loop, ends.
    #[doc(alias = "addAnimation")]
    pub fn queue<'a>(&mut self, play: impl Into<Play<'a>>) -> Result<()> {
        let state = self.state_mut();
        let play = play.into();
        let last = state.tracks.track(play.track).and_then(|track| track.queue.back().or(track.chain.last()));
        let Some(last) = last else { return self.play(play) };
        let animation = play.animation.map(|name| state.data.find_animation(name)).transpose()?;
        let mut entry = state.entry_after(last.animation, &play, animation);
        let end_ms = last.end_ms(&state.data) - if last.animation.is_some() { entry.mix_ms } else { 0.0 };
        entry.delay_ms = play.delay_ms.map_or(end_ms, |delay_ms| last.start_ms + delay_ms as f64);
        state.tracks.track_mut(play.track).queue.push_back(entry);
        Ok(())
    }

    /// Sets the mix duration for pairs of animations that have none of their own. It is 0 at first.
    #[doc(alias = "defaultMix")]
    pub fn set_default_mix_ms(&mut self, mix_ms: u64) {
        let state = self.state_mut();
        state.tracks.default_mix_ms = mix_ms as f64;
    }

    /// Sets the duration of the mix from one animation to another.
    pub fn set_mix_ms(&mut self, from: &str, to: &str, mix_ms: u64) -> Result<()> {
        let state = self.state_mut();
        let from = state.data.find_animation(from)?;
        let to = state.data.find_animation(to)?;
        state.tracks.mix_durations_ms.insert(AnimationPair { from, to }, mix_ms as f64);
        Ok(())
    }

    /// The name of a track's current animation, and its clock in milliseconds. The clock runs on past the animation's
    /// end.
    #[doc(alias = "getCurrent")]
    pub fn playing(&self, track: usize) -> Option<(&str, f64)> {
        let entry = self.state.tracks.track(track)?.chain.last()?;
        Some((entry.data(&self.state.data)?.name(), entry.clock_ms))
    }

    /// Changes the weight of a track's current animation.
    pub fn set_track_alpha(&mut self, track: usize, alpha: f32) {
        let state = self.state_mut();
        state.tracks.are_applied = false;
        if check_finite("Skeleton::set_track_alpha", &alpha)
            && let Some(entry) = state.current(track)
        {
            entry.alpha = alpha.clamp(-MAX_ALPHA, MAX_ALPHA);
        }
    }

    /// Changes the speed of a track's current animation.
    pub fn set_track_speed(&mut self, track: usize, speed: f32) {
        let state = self.state_mut();
        if let Some(entry) = state.current(track)
            && check_finite("Skeleton::set_track_speed", &speed)
        {
            entry.speed = speed.max(0.0).into();
        }
    }
}

impl SkeletonState {
    fn current(&mut self, number: usize) -> Option<&mut TrackEntry> {
        let index = self.tracks.index_of(number).ok()?;
        self.tracks.tracks[index].chain.last_mut()
    }

    /// A new entry that mixes from the animation `previous`.
    fn entry_after(&self, previous: Option<usize>, play: &Play<'_>, animation: Option<usize>) -> TrackEntry {
        let for_pair = || self.tracks.mix_durations_ms.get(&AnimationPair { from: previous?, to: animation? }).copied();
        let mix_ms = play.mix_ms.map(|mix_ms| mix_ms as f64).or_else(for_pair).unwrap_or(self.tracks.default_mix_ms);
        TrackEntry::new(play, animation, mix_ms, &self.data)
    }
}
