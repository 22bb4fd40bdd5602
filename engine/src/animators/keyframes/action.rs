//! A keyframe animation as an action.

use super::{Clip, ClipState, KeyframeAnimation};
use crate::animators::{Action, IAction, Moment, cloned_action};
use crate::scene::{CloneMap, SceneNode};

impl Action {
    /// Plays `animation` with its own playback and speed. The action of a looping animation has no end, and that of an
    /// animation which holds ends where the hold would begin.
    pub fn keyframes(animation: KeyframeAnimation) -> Self {
        let KeyframeAnimation { clip, speed, runs: _ } = animation;
        Self::new(KeyframeAction { clip, speed, state: ClipState::default() })
    }
}

impl From<KeyframeAnimation> for Action {
    fn from(animation: KeyframeAnimation) -> Self {
        Self::keyframes(animation)
    }
}

#[derive(Clone)]
struct KeyframeAction {
    clip: Clip,
    speed: f64,
    state: ClipState,
}

impl IAction for KeyframeAction {
    fn duration_ms(&self) -> f64 {
        let total_ms = self.clip.timeline.total_ms();
        if total_ms == 0.0 { 0.0 } else { total_ms / self.speed }
    }

    fn events_per_run(&self) -> u32 {
        let iteration_count = self.clip.timeline.iteration_count().unwrap_or(1);
        u32::try_from(self.clip.events.count() as u64 * iteration_count).unwrap_or(u32::MAX).max(1)
    }

    fn start(&mut self, node: &SceneNode) {
        self.state = self.clip.start(node);
    }

    fn update(&mut self, moment: &Moment<'_>) {
        let timeline = self.clip.timeline;
        // The end is exact, because rounding must not leave the last key or the last event unreached.
        let has_ended = moment.elapsed_ms() >= self.duration_ms();
        let played_ms = if has_ended { timeline.total_ms() } else { (moment.elapsed_ms() * self.speed).max(0.0) };
        self.clip.pose(&mut self.state, played_ms);
        if moment.is_replay() {
            self.clip.events.skip_until(&mut self.state.next_event, timeline, played_ms);
        } else {
            self.clip.events.fire_until(&mut self.state.next_event, timeline, played_ms, moment.node());
        }
    }

    fn reversed(&self) -> Option<Action> {
        let mut reversed = self.clone();
        // A ping-pong is its own reverse.
        if !reversed.clip.timeline.is_ping_pong() {
            reversed.clip.timeline.is_reversed = !self.clip.timeline.is_reversed;
        }
        Some(Action::new(reversed))
    }

    fn remap_nodes(&mut self, map: &CloneMap) {
        self.clip.remap_nodes(map);
    }

    cloned_action!();
}
