//! Flipbook animations of sprite frames, and the action that plays them.
//!
//! A *step* is one showing of one frame. Steps are numbered from 0 through all the loops.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::{Sprite, SpriteFrame};
use crate::animators::{Action, IAction, Moment, cloned_action};
use crate::base::{Event, Handle};
use crate::scene::{SceneNode, WeakNode};

/// Times that should be equal, such as 3 × 0.2 s and 600 ms, differ by less than this.
const TOLERANCE_MS: f64 = 1e-4;
/// After a jump of the clock, notifications are posted for at most this many skipped steps.
const MAX_CATCH_UP_STEPS: u64 = 10_000;

/// A sequence of sprite frames with their timing. The animation is an owner of each frame.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Animation {
    /// The frames, in the order in which they are shown.
    pub frames: Vec<AnimationFrame>,
    /// The length of one delay unit: cocos2d-x's `delayPerUnit`.
    pub unit_ms: f64,
    /// How many times the frames are played.
    pub loops: u32,
    /// Whether the sprite gets its original frame back when the animation ends.
    pub restores: bool,
}

/// One frame of an [`Animation`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct AnimationFrame {
    /// The sprite frame to show.
    pub frame: Handle<SpriteFrame>,
    /// How long the frame is shown, in multiples of [`Animation::unit_ms`].
    pub units: f32,
    /// The data of a [`FrameShown`] event that is posted when this frame is reached. `None` posts no event.
    pub notification: Option<BTreeMap<String, NoteValue>>,
}

/// A value in a frame's notification.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the names explain themselves")]
pub enum NoteValue {
    Flag(bool),
    Number(f64),
    Text(String),
}

/// The custom event that is posted for a frame that has a notification.
#[doc(alias = "AnimationFrameDisplayedNotification")]
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct FrameShown {
    /// The node that the animation runs on.
    pub node: WeakNode,
    /// The frame's [`notification`](AnimationFrame::notification).
    pub notification: BTreeMap<String, NoteValue>,
}

impl AnimationFrame {
    /// A frame that is shown for `units` delay units, and has no notification.
    pub fn new(frame: &Handle<SpriteFrame>, units: f32) -> Self {
        Self { frame: frame.grab(), units, notification: None }
    }
}

impl Animation {
    /// An animation that plays once, and shows each of `frames` for `frame_ms`.
    pub fn new(frames: impl IntoIterator<Item = Handle<SpriteFrame>>, frame_ms: u64) -> Self {
        let frames = frames.into_iter().map(|frame| AnimationFrame::new(&frame, 1.0)).collect();
        Self { frames, unit_ms: frame_ms as f64, loops: 1, restores: false }
    }

    /// The duration of all loops together.
    pub fn duration_ms(&self) -> f64 {
        self.loop_ms() * f64::from(self.loops)
    }

    /// The frame that is shown at `time_ms`. After the end it is the last frame.
    pub fn frame_at(&self, time_ms: f64) -> Option<&AnimationFrame> {
        self.frame_of_step(self.step_at(time_ms))
    }

    /// The time at which each frame ends, within one loop.
    fn frame_ends_ms(&self) -> impl Iterator<Item = f64> {
        let lengths = self.frames.iter().map(|frame| (f64::from(frame.units) * self.unit_ms).max(0.0));
        lengths.scan(0.0, |end_ms, length_ms| {
            *end_ms += length_ms;
            Some(*end_ms)
        })
    }

    fn loop_ms(&self) -> f64 {
        self.frame_ends_ms().last().unwrap_or(0.0)
    }

    /// The step that is shown at `time_ms`.
    fn step_at(&self, time_ms: f64) -> u64 {
        let time_ms = time_ms.max(0.0) + TOLERANCE_MS;
        let frame_count = self.frames.len() as u64;
        if time_ms >= self.duration_ms() {
            return (frame_count * u64::from(self.loops.max(1))).saturating_sub(1);
        }
        let loop_ms = self.loop_ms();
        let finished_loops = time_ms.div_euclid(loop_ms) as u64;
        let finished_frames = self.frame_ends_ms().take_while(|&end_ms| end_ms <= time_ms % loop_ms).count() as u64;
        finished_loops * frame_count + finished_frames
    }

    fn frame_of_step(&self, step: u64) -> Option<&AnimationFrame> {
        self.frames.get(step.checked_rem(self.frames.len() as u64)? as usize)
    }
}

impl Action {
    /// Plays `animation` on a sprite. On any other node the action takes the same time, and shows nothing.
    pub fn animate(animation: &Animation) -> Self {
        Self::new(Animate { animation: Rc::new(animation.clone()), original_frame: None, next_step_to_notify: 0 })
    }
}

#[derive(Clone)]
struct Animate {
    animation: Rc<Animation>,
    /// The frame to restore at the end, if the animation restores one.
    original_frame: Option<Handle<SpriteFrame>>,
    next_step_to_notify: u64,
}

impl IAction for Animate {
    fn duration_ms(&self) -> f64 {
        self.animation.duration_ms()
    }

    fn events_per_run(&self) -> u32 {
        let Animation { frames, loops, .. } = &*self.animation;
        if frames.iter().all(|frame| frame.notification.is_none()) {
            return 1;
        }
        (frames.len() as u64 * u64::from(*loops)).clamp(1, MAX_CATCH_UP_STEPS) as u32
    }

    fn start(&mut self, node: &SceneNode) {
        self.original_frame = match node.downcast::<Sprite>() {
            Some(sprite) if self.animation.restores => Some(sprite.frame()),
            _ => None,
        };
        self.next_step_to_notify = 0;
    }

    fn update(&mut self, moment: &Moment<'_>) {
        let node = moment.node();
        let step = self.animation.step_at(moment.elapsed_ms());
        if let Some(sprite) = node.downcast::<Sprite>()
            && let Some(current) = self.animation.frame_of_step(step)
        {
            sprite.set_frame(&current.frame);
        }
        if !moment.is_replay() {
            let first_step = self.next_step_to_notify.max(step.saturating_sub(MAX_CATCH_UP_STEPS));
            for reached in first_step..=step {
                if let Some(frame) = self.animation.frame_of_step(reached)
                    && let Some(notification) = frame.notification.clone()
                    && let Some(scene) = node.scene_manager()
                {
                    scene.post_event(Event::custom(FrameShown { node: node.downgrade(), notification }));
                }
            }
        }
        self.next_step_to_notify = self.next_step_to_notify.max(step + 1);
    }

    fn stop(&mut self, node: &SceneNode) {
        if let Some(original_frame) = &self.original_frame
            && let Some(sprite) = node.downcast::<Sprite>()
        {
            sprite.set_frame(original_frame);
        }
    }

    fn reversed(&self) -> Option<Action> {
        let frames = self.animation.frames.iter().rev().cloned().collect();
        Some(Action::animate(&Animation { frames, ..*self.animation }))
    }

    cloned_action!();
}
