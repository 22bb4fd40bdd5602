//! An animator that moves its node along a straight line.

use super::Playback;
use super::elapsed::{ElapsedTimes, timed_animator_methods};
use crate::base::{IntoVec3, Vec3};
use crate::scene::{ISceneNodeAnimator, SceneNode};

/// Moves a node along a straight line in its parent's space, at a constant speed. By default it plays once.
#[doc(alias = "createFlyStraightAnimator")]
#[derive(Clone, Debug)]
pub struct FlyStraight {
    pub(crate) start: Vec3,
    pub(crate) end: Vec3,
    pub(crate) duration_ms: f64,
    pub(crate) playback: Playback,
    elapsed: ElapsedTimes,
}

impl FlyStraight {
    /// Moves from `start` to `end` in `duration_ms`.
    pub fn new(start: impl IntoVec3, end: impl IntoVec3, duration_ms: u64) -> Self {
        let start = start.into_vec3();
        let end = end.into_vec3();
        Self { start, end, duration_ms: duration_ms as f64, playback: Playback::Once, elapsed: ElapsedTimes::default() }
    }

    /// Sets whether the movement plays once, loops, or goes back and forth.
    #[must_use]
    pub fn with_playback(self, playback: Playback) -> Self {
        Self { playback, ..self }
    }
}

impl ISceneNodeAnimator for FlyStraight {
    fn animate_node(&mut self, node: &SceneNode, time_ms: u64) {
        let elapsed_ms = self.elapsed.advance(node, time_ms) as f64;
        // A movement that takes no time has already been there and back, whatever the playback.
        let progress = match self.duration_ms {
            0.0 => self.playback.position(2.0, 1.0),
            duration_ms => self.playback.position(elapsed_ms, duration_ms) / duration_ms,
        } as f32;
        node.set_position(if progress == 1.0 { self.end } else { self.start + (self.end - self.start) * progress });
    }

    fn has_finished(&self, node: &SceneNode) -> bool {
        self.playback.has_finished(self.elapsed.get_ms(node) as f64, self.duration_ms)
    }

    timed_animator_methods!();
}
