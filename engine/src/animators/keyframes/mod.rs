//! The animator that plays keyframes on the properties of nodes, and fires events on the way.
//!
//! `timeline.rs` maps the time played to a time among the keys, `tracks.rs` writes the values, and `events.rs` fires the
//! events. `action.rs` plays the same animation inside an action.

mod action;
mod events;
mod stored;
mod timeline;
mod tracks;

pub use tracks::TrackTarget;

use std::fmt;

use super::Playback;
use crate::animation::{EventCursor, Keyframes, Tweenable};
use crate::base::check_finite;
use crate::scene::{CloneMap, ISceneNodeAnimator, NameFinder, PerNode, Property, SceneNode};
use events::Events;
use timeline::Timeline;
use tracks::{BoundTrack, Track};

/// Plays tracks of [`Keyframes`], each on one [`Property`] of a node. By default the animation plays once.
///
/// ```
/// # use marshlight::prelude::*;
/// let chest = SceneNode::new();
/// let lid = chest.add_empty();
/// lid.set_name("lid");
///
/// let open = KeyframeAnimation::new()
///     .with_track(Property::POSITION.y(), Keyframes::smooth([(0, 0.0), (200, 1.0), (400, 0.0)]))
///     .with_track_on("lid", Property::ROTATION.x(), Keyframes::linear([(400, 0.0), (1000, 120.0)]))
///     .with_event(400, |chest| chest.set_name("open chest"));
///
/// let animator = Animator::new(open);
/// animator.step(&chest, 0)?;
/// animator.step(&chest, 700)?;
/// assert_eq!(lid.rotation().x, 60.0);
/// assert_eq!(chest.name(), "open chest");
/// # Ok::<(), marshlight::Error>(())
/// ```
///
/// [`Action::keyframes`](super::Action::keyframes) makes an action of the animation.
#[doc(alias = "AnimationClip", alias = "AnimationPlayer")]
#[derive(Clone)]
pub struct KeyframeAnimation {
    clip: Clip,
    /// Never negative. The direction is the timeline's.
    speed: f64,
    runs: PerNode<Run>,
}

/// What is played, whichever node plays it and however fast.
#[derive(Clone)]
struct Clip {
    tracks: Vec<Track>,
    events: Events,
    timeline: Timeline,
}

/// How far a [`Clip`] has got on one node.
#[derive(Clone, Default)]
struct ClipState {
    /// One for each of the clip's tracks.
    bound_tracks: Vec<BoundTrack>,
    next_event: EventCursor,
}

/// The state of the animator on one node.
struct Run {
    state: ClipState,
    /// The moment since which the animation has had `speed`. The time played is extrapolated from there.
    epoch: Progress,
    speed: f64,
    latest_frame: Progress,
}

#[derive(Clone, Copy)]
struct Progress {
    /// The animator's time.
    time_ms: u64,
    /// How much of the timeline has been played by then, over all iterations.
    played_ms: f64,
}

impl KeyframeAnimation {
    /// An animation that has no tracks and no events yet.
    pub fn new() -> Self {
        let timeline = Timeline { duration_ms: 0.0, playback: Playback::Once, is_reversed: false };
        Self {
            clip: Clip { tracks: Vec::new(), events: Events::default(), timeline },
            speed: 1.0,
            runs: PerNode::new(),
        }
    }

    /// Adds a track on the node that plays the animation. Tracks are applied in the order in which they were added.
    #[must_use]
    pub fn with_track<T: Tweenable>(self, property: Property<T>, keyframes: Keyframes<T>) -> Self {
        self.with_track_on(TrackTarget::Owner, property, keyframes)
    }

    /// Adds a track on another node: a descendant's name, a path of names such as `"left arm/hand"`, or a `&SceneNode`.
    ///
    /// Names are looked up when the animation starts on a node. A track whose node is not found, or lacks the property,
    /// gives one warning and moves nothing.
    #[must_use]
    pub fn with_track_on<T: Tweenable>(
        mut self,
        target: impl Into<TrackTarget>,
        property: Property<T>,
        keyframes: Keyframes<T>,
    ) -> Self {
        self.clip.timeline.extend_to(keyframes.duration_ms());
        self.clip.tracks.push(Track::new(target.into(), property, keyframes));
        self
    }

    /// Calls `callback` with the node that plays the animation, each time that playback crosses `time_ms`.
    ///
    /// An event fires exactly once for each crossing, in either direction and at any frame rate, after the frame's
    /// values have been set. Time that is played again, because the clock was set back, fires nothing. After a leap of
    /// the clock only the latest iterations fire: about 1,000 events, and at least one whole iteration's.
    #[must_use]
    pub fn with_event(mut self, time_ms: u64, callback: impl FnMut(&SceneNode) + Clone + 'static) -> Self {
        self.clip.timeline.extend_to(time_ms as f64);
        self.clip.events.insert(time_ms as f64, callback);
        self
    }

    /// Makes an iteration last at least `duration_ms`, to pause after the last key before a loop starts again.
    #[must_use]
    pub fn with_min_duration_ms(mut self, duration_ms: u64) -> Self {
        self.clip.timeline.extend_to(duration_ms as f64);
        self
    }

    /// Sets whether the animation plays once, loops, or goes back and forth.
    #[must_use]
    pub fn with_playback(mut self, playback: Playback) -> Self {
        self.clip.timeline.playback = playback;
        self
    }

    /// Plays `speed` times as fast. A speed below 0 starts at the end and plays backwards.
    #[must_use]
    pub fn with_speed(mut self, speed: f32) -> Self {
        if check_finite("KeyframeAnimation::with_speed", &speed) {
            self.speed = speed.abs().into();
            self.clip.timeline.is_reversed = speed < 0.0;
        }
        self
    }

    /// Changes the speed of a running animation, with no jump. The direction stays, and a speed of 0 or less holds the
    /// animation still. Reach the animation through [`Animator::with_mut`](crate::scene::Animator::with_mut).
    pub fn set_speed(&mut self, speed: f32) {
        if check_finite("KeyframeAnimation::set_speed", &speed) {
            self.speed = speed.max(0.0).into();
        }
    }

    /// How long one iteration takes at a speed of 1: up to the last key or event.
    pub fn duration_ms(&self) -> f64 {
        self.clip.timeline.duration_ms
    }
}

impl Clip {
    fn start(&self, node: &SceneNode) -> ClipState {
        let mut finder = NameFinder::default();
        let bound_tracks = self.tracks.iter().map(|track| track.bind(node, &mut finder)).collect();
        ClipState { bound_tracks, next_event: EventCursor::default() }
    }

    /// Sets each track's value for the moment at which `played_ms` of the timeline have been played.
    fn pose(&self, state: &mut ClipState, played_ms: f64) {
        let time_ms = self.timeline.key_time_ms(played_ms);
        for (track, bound) in self.tracks.iter().zip(&mut state.bound_tracks) {
            track.apply(bound, time_ms);
        }
    }

    fn remap_nodes(&mut self, map: &CloneMap) {
        for track in &mut self.tracks {
            track.remap_nodes(map);
        }
    }
}

impl ISceneNodeAnimator for KeyframeAnimation {
    fn on_attach(&mut self, node: &SceneNode, time_ms: u64) {
        let start = Progress { time_ms, played_ms: 0.0 };
        let run = Run { state: self.clip.start(node), epoch: start, speed: self.speed, latest_frame: start };
        self.runs.insert(node, run);
    }

    fn animate_node(&mut self, node: &SceneNode, time_ms: u64) {
        let Some(run) = self.runs.get_mut(node) else { return };
        if run.speed != self.speed {
            run.epoch = run.latest_frame;
            run.speed = self.speed;
        }
        let since_epoch_ms = (i128::from(time_ms) - i128::from(run.epoch.time_ms)) as f64;
        let played_ms = (run.epoch.played_ms + since_epoch_ms * run.speed).max(0.0);
        run.latest_frame = Progress { time_ms, played_ms };
        self.clip.pose(&mut run.state, played_ms);
        self.clip.events.fire_until(&mut run.state.next_event, self.clip.timeline, played_ms, node);
    }

    fn has_finished(&self, node: &SceneNode) -> bool {
        let Timeline { playback, duration_ms, .. } = self.clip.timeline;
        self.runs.get(node).is_some_and(|run| playback.has_finished(run.latest_frame.played_ms, duration_ms))
    }

    fn on_detach(&mut self, node: &SceneNode) {
        self.runs.remove(node);
    }

    fn create_clone(&self) -> Box<dyn ISceneNodeAnimator> {
        Box::new(self.clone())
    }

    fn remap_nodes(&mut self, map: &CloneMap) {
        self.clip.remap_nodes(map);
    }
}

impl Default for KeyframeAnimation {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for KeyframeAnimation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "KeyframeAnimation({} tracks, {} ms)", self.clip.tracks.len(), self.duration_ms())
    }
}
