//! Telling a skeleton what to play.

use super::entry::{Entry, What};
use crate::base::{Result, accept};
use crate::spine::Skeleton;
use crate::spine::version::Fading;

/// An animation, and how to play it. A name alone plays it once, on track 0.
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
    /// The animation of this name.
    pub fn new(animation: &'a str) -> Self {
        Self { animation: Some(animation), ..Self::empty() }
    }

    /// An animation that keys nothing. Playing it fades a track out to what lies under it, and queueing after it fades
    /// one in.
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

    /// Again and again.
    pub fn looping(self) -> Self {
        Self { loops: true, ..self }
    }

    /// On this track. Higher tracks are applied over lower ones.
    pub fn on_track(self, track: usize) -> Self {
        Self { track, ..self }
    }

    /// Fading from the one before for so long, whatever mix times have been set.
    pub fn with_mix_ms(self, mix_ms: u64) -> Self {
        Self { mix_ms: Some(mix_ms), ..self }
    }

    /// If it is queued: once the one before has played for so long, and not at that one's end.
    pub fn after_ms(self, delay_ms: u64) -> Self {
        Self { delay_ms: Some(delay_ms), ..self }
    }

    /// From this time of the animation on, so that a crowd does not walk in step.
    pub fn starting_at_ms(self, start_ms: u64) -> Self {
        Self { start_ms, ..self }
    }

    /// With this weight, where 1 is all.
    pub fn with_alpha(self, alpha: f32) -> Self {
        if accept("Play::with_alpha", &alpha) { Self { alpha, ..self } } else { self }
    }

    /// So many times as fast.
    #[doc(alias = "timeScale")]
    pub fn with_speed(self, speed: f32) -> Self {
        if accept("Play::with_speed", &speed) { Self { speed: speed.max(0.0), ..self } } else { self }
    }

    /// Added to what lower tracks have posed. Exports before 3.7, and track 0, do not add.
    pub fn additive(self) -> Self {
        Self { is_additive: true, ..self }
    }
}

impl<'a> From<&'a str> for Play<'a> {
    fn from(animation: &'a str) -> Self {
        Self::new(animation)
    }
}

/// What is played shows when the skeleton is next [posed](Self::pose).
///
/// # Errors
/// No animation has that name. Nothing is then changed.
impl Skeleton {
    /// Plays an animation in place of all that its track plays or has queued.
    #[doc(alias = "setAnimation")]
    pub fn play<'a>(&mut self, play: impl Into<Play<'a>>) -> Result<()> {
        let (play, fading) = (play.into(), self.data.rules.fading);
        let animation = play.animation.map(|name| self.data.find_animation(name)).transpose()?;
        let mut notices = std::mem::take(&mut self.tracks.notices);
        let track = self.tracks.track_mut(play.track);
        track.queue.clear();
        // There is nothing to fade from in one that has never been seen.
        let unseen = track.chain.pop_if(|entry| !entry.was_applied && fading != Fading::Overlay);
        notices.extend(unseen.iter().flat_map(|entry| [What::Interrupt, What::End].map(|what| entry.notice(what))));
        let before = track.chain.last().and_then(|entry| entry.animation);
        let entry = self.entry_after(before, &play, animation);
        self.tracks.track_mut(play.track).start(entry, fading, &mut notices);
        (self.tracks.notices, self.tracks.has_claims) = (notices, false);
        Ok(())
    }

    /// Plays an animation after the last of its track, so that the fade is over as that one ends or ends its round.
    #[doc(alias = "addAnimation")]
    pub fn queue<'a>(&mut self, play: impl Into<Play<'a>>) -> Result<()> {
        let play = play.into();
        let last = self.tracks.track(play.track).and_then(|track| track.queue.back().or(track.chain.last()));
        let Some(last) = last else { return self.play(play) };
        let mut entry = self.entry_after(
            last.animation,
            &play,
            play.animation.map(|name| self.data.find_animation(name)).transpose()?,
        );
        let end_ms = last.end_ms(&self.data) - if last.animation.is_some() { entry.mix_ms } else { 0.0 };
        entry.delay_ms = play.delay_ms.map_or(end_ms, |delay_ms| last.start_ms + delay_ms as f64);
        self.tracks.track_mut(play.track).queue.push_back(entry);
        Ok(())
    }

    /// How long a fade takes unless something else is said; 0 at first.
    #[doc(alias = "defaultMix")]
    pub fn set_default_mix_ms(&mut self, mix_ms: u64) {
        self.tracks.default_mix_ms = mix_ms as f64;
    }

    /// How long the fade from one animation to another takes.
    pub fn set_mix_ms(&mut self, from: &str, to: &str, mix_ms: u64) -> Result<()> {
        let pair = [self.data.find_animation(from)?, self.data.find_animation(to)?];
        self.tracks.mixes_ms.retain(|mix| mix.0 != pair);
        self.tracks.mixes_ms.push((pair, mix_ms as f64));
        Ok(())
    }

    /// The name of a track's current animation, and its clock in milliseconds, which runs on past its end.
    #[doc(alias = "getCurrent")]
    pub fn playing(&self, track: usize) -> Option<(&str, f64)> {
        let entry = self.tracks.track(track)?.chain.last()?;
        Some((entry.data(&self.data)?.name(), entry.clock_ms))
    }

    /// Changes the weight of a track's current animation.
    pub fn set_track_alpha(&mut self, track: usize, alpha: f32) {
        self.tracks.are_applied = false;
        self.current(track)
            .filter(|_| accept("Skeleton::set_track_alpha", &alpha))
            .into_iter()
            .for_each(|entry| entry.alpha = alpha);
    }

    /// Changes the speed of a track's current animation.
    pub fn set_track_speed(&mut self, track: usize, speed: f32) {
        let entry = self.current(track).filter(|_| accept("Skeleton::set_track_speed", &speed));
        entry.into_iter().for_each(|entry| entry.speed = speed.max(0.0).into());
    }

    fn current(&mut self, number: usize) -> Option<&mut Entry> {
        self.tracks.tracks.iter_mut().find(|track| track.number == number)?.chain.last_mut()
    }

    fn entry_after(&self, before: Option<usize>, play: &Play<'_>, animation: Option<usize>) -> Entry {
        let of_pair = self.tracks.mixes_ms.iter().find(|mix| mix.0.map(Some) == [before, animation]).map(|mix| mix.1);
        let mix_ms = play.mix_ms.map(|mix_ms| mix_ms as f64).or(of_pair).unwrap_or(self.tracks.default_mix_ms);
        Entry::new(play, animation, mix_ms, &self.data)
    }
}
