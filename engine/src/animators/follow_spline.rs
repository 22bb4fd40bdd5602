//! An animator that moves its node along a spline.

use super::Playback;
use super::elapsed::{ElapsedTimes, timed_animator_methods};
use super::spline::cardinal_spline;
use crate::base::{IntoVec3, Vec3, check_finite};
use crate::scene::{ISceneNodeAnimator, SceneNode};

/// Moves a node along a cardinal spline through points in its parent's space. With one point the node is put there, and
/// with none it is left alone.
///
/// By default the node passes one point a second, and loops: the curve closes from the last point to the first.
#[doc(alias = "createFollowSplineAnimator")]
#[derive(Clone, Debug)]
pub struct FollowSpline {
    pub(crate) points: Vec<Vec3>,
    pub(crate) points_per_second: f32,
    pub(crate) tightness: f32,
    pub(crate) playback: Playback,
    elapsed: ElapsedTimes,
}

impl FollowSpline {
    /// A curve through `points`.
    pub fn new(points: impl IntoIterator<Item = impl IntoVec3>) -> Self {
        let points = points.into_iter().map(IntoVec3::into_vec3).collect();
        Self {
            points,
            points_per_second: 1.0,
            tightness: 0.5,
            playback: Playback::Loop,
            elapsed: ElapsedTimes::default(),
        }
    }

    /// Sets how many points the node passes each second.
    #[must_use]
    pub fn with_speed(self, points_per_second: f32) -> Self {
        if check_finite("FollowSpline::with_speed", &points_per_second) {
            Self { points_per_second, ..self }
        } else {
            self
        }
    }

    /// Sets how wide the bends are. A tightness of 0 gives straight lines, and the default of 0.5 a Catmull-Rom curve.
    #[must_use]
    pub fn with_tightness(self, tightness: f32) -> Self {
        Self { tightness, ..self }
    }

    /// Sets whether the node stops at the last point, loops, or goes back and forth.
    #[must_use]
    pub fn with_playback(self, playback: Playback) -> Self {
        Self { playback, ..self }
    }

    /// The length of the path, in segments. A loop has one more, from the last point back to the first.
    fn segment_count(&self) -> f64 {
        let count = self.points.len();
        (if self.playback == Playback::Loop { count } else { count.saturating_sub(1) }) as f64
    }

    fn segments_travelled(&self, elapsed_ms: u64) -> f64 {
        elapsed_ms as f64 * f64::from(self.points_per_second) / 1000.0
    }

    /// The point that is `segments` along the path. The tangents wrap round the ends, even if the path does not loop.
    fn point_at(&self, segments: f64) -> Vec3 {
        let count = self.points.len();
        let controls = [count - 1, 0, 1, 2].map(|offset| self.points[(segments as usize + offset) % count]);
        cardinal_spline(controls, self.tightness, segments.fract() as f32)
    }
}

impl ISceneNodeAnimator for FollowSpline {
    fn animate_node(&mut self, node: &SceneNode, time_ms: u64) {
        let elapsed_ms = self.elapsed.advance(node, time_ms);
        if !self.points.is_empty() {
            let segments = self.playback.position(self.segments_travelled(elapsed_ms), self.segment_count());
            node.set_position(self.point_at(segments));
        }
    }

    fn has_finished(&self, node: &SceneNode) -> bool {
        self.playback.has_finished(self.segments_travelled(self.elapsed.get_ms(node)), self.segment_count())
    }

    timed_animator_methods!();
}
