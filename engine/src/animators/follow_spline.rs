//! Going through points on a smooth curve.

use super::Playback;
use super::stopwatches::{Stopwatches, timed_animator_methods};
use crate::base::{IntoVec3, Vec3, accept};
use crate::scene::{ISceneNodeAnimator, SceneNode};

/// Carries a node along a smooth curve through points of its parent's space. One point puts it there, and none
/// leaves it alone.
///
/// By default it passes a point every second, and loops: the curve closes from the last point to the first.
#[doc(alias = "createFollowSplineAnimator")]
#[derive(Clone, Debug)]
pub struct FollowSpline {
    pub(crate) points: Vec<Vec3>,
    pub(crate) points_per_second: f32,
    pub(crate) tightness: f32,
    pub(crate) playback: Playback,
    stopwatches: Stopwatches,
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
            stopwatches: Stopwatches::default(),
        }
    }

    /// Passing this many points a second.
    #[must_use]
    pub fn with_speed(self, points_per_second: f32) -> Self {
        if accept("FollowSpline::with_speed", &points_per_second) { Self { points_per_second, ..self } } else { self }
    }

    /// With wider or sharper bends: 0 gives straight lines, and the default of 0.5 a Catmull-Rom curve.
    #[must_use]
    pub fn with_tightness(self, tightness: f32) -> Self {
        Self { tightness, ..self }
    }

    /// Stopping at the last point, or going back and forth.
    #[must_use]
    pub fn with_playback(self, playback: Playback) -> Self {
        Self { playback, ..self }
    }

    /// How far it has gone and how long its way is, both in stretches between points.
    fn distance_and_length(&self, elapsed_ms: u64) -> (f64, f64) {
        let stretches = self.points.len().saturating_sub(usize::from(self.playback != Playback::Loop));
        (elapsed_ms as f64 * f64::from(self.points_per_second) / 1000.0, stretches as f64)
    }

    fn point_at(&self, place: f64) -> Vec3 {
        let count = self.points.len();
        hermite(
            [count - 1, 0, 1, 2].map(|offset| self.points[(place as usize + offset) % count]),
            self.tightness,
            place.fract() as f32,
        )
    }
}

/// The point `u` of the way along a cubic Hermite curve, whose tangents come from the neighbouring points.
pub(super) fn hermite([before, from, to, after]: [Vec3; 4], tightness: f32, u: f32) -> Vec3 {
    let tangents = (to - before) * (u * (u - 1.0) * (u - 1.0)) + (after - from) * (u * u * (u - 1.0));
    from + (to - from) * (u * u * (3.0 - 2.0 * u)) + tangents * tightness
}

impl ISceneNodeAnimator for FollowSpline {
    fn animate_node(&mut self, node: &SceneNode, time_ms: u64) {
        let elapsed_ms = self.stopwatches.advance(node, time_ms);
        if !self.points.is_empty() {
            let (distance, length) = self.distance_and_length(elapsed_ms);
            node.set_position(self.point_at(self.playback.place(distance, length)));
        }
    }

    fn has_finished(&self, node: &SceneNode) -> bool {
        let (distance, length) = self.distance_and_length(self.stopwatches.elapsed_ms(node));
        self.playback.has_finished(distance, length)
    }

    timed_animator_methods!();
}
