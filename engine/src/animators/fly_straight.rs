//! Going from one point to another.

use super::Playback;
use super::stopwatches::{Stopwatches, timed_animator_methods};
use crate::base::{IntoVec3, Vec3};
use crate::scene::{ISceneNodeAnimator, SceneNode};

/// Carries a node along a straight line in its parent's space, at a steady speed, and by default once.
#[doc(alias = "createFlyStraightAnimator")]
#[derive(Clone, Debug)]
pub struct FlyStraight {
    pub(crate) start: Vec3,
    pub(crate) end: Vec3,
    pub(crate) way_ms: f64,
    pub(crate) playback: Playback,
    stopwatches: Stopwatches,
}

impl FlyStraight {
    /// From `start` to `end` in `way_ms`.
    pub fn new(start: impl IntoVec3, end: impl IntoVec3, way_ms: u64) -> Self {
        let (start, end) = (start.into_vec3(), end.into_vec3());
        Self { start, end, way_ms: way_ms as f64, playback: Playback::Once, stopwatches: Stopwatches::default() }
    }

    /// Looping, or going back and forth.
    #[must_use]
    pub fn with_playback(self, playback: Playback) -> Self {
        Self { playback, ..self }
    }
}

impl ISceneNodeAnimator for FlyStraight {
    fn animate_node(&mut self, node: &SceneNode, time_ms: u64) {
        let elapsed_ms = self.stopwatches.advance(node, time_ms) as f64;
        // A way that takes no time has been gone for ever.
        let progress = match self.way_ms {
            0.0 => self.playback.place(2.0, 1.0),
            way_ms => self.playback.place(elapsed_ms, way_ms) / way_ms,
        } as f32;
        node.set_position(if progress == 1.0 { self.end } else { self.start + (self.end - self.start) * progress });
    }

    fn has_finished(&self, node: &SceneNode) -> bool {
        self.playback.has_finished(self.stopwatches.elapsed_ms(node) as f64, self.way_ms)
    }

    timed_animator_methods!();
}
