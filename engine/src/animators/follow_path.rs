//! An animator that moves its node along a path at a constant speed.

use std::rc::Rc;

use cgmath::Zero;

use super::Playback;
use super::elapsed::{ElapsedTimes, timed_animator_methods};
use super::path_curve::{CurvePoint, PathCurve};
use super::tracking::set_if_finite;
use crate::base::{IntoVec3, check_finite};
use crate::collision::{DVec3, to_f32, to_f64};
use crate::scene::{ISceneNodeAnimator, SceneNode};

/// How a [`FollowPath`] turns its node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PathFacing {
    /// The node's +Z points the way that it travels, with no roll.
    Forward,
    /// As `Forward`, but the node stays upright on slopes.
    Upright,
    /// The node's +X points the way that it travels in the XY plane, as suits a sprite.
    Forward2d,
    /// The node's rotation is left alone.
    Unchanged,
}

/// Moves a node at a constant speed along a smooth path through points in its parent's space, facing the way it goes.
///
/// [`FollowSpline`](super::FollowSpline) takes the same time between any two points. This animator covers the same
/// distance in any second, however the points are spaced. With one point the node is put there, and with none it is left
/// alone. A point that is not finite is skipped with a warning.
#[doc(alias = "PathFollow3D", alias = "SplineAnimate")]
#[derive(Clone, Debug)]
pub struct FollowPath {
    pub(crate) points: Rc<[DVec3]>,
    pub(crate) is_closed: bool,
    pub(crate) is_smooth: bool,
    curve: Rc<PathCurve>,
    pub(crate) units_per_second: f32,
    pub(crate) start_distance: f32,
    pub(crate) playback: Playback,
    pub(crate) facing: PathFacing,
    elapsed: ElapsedTimes,
}

impl FollowPath {
    /// An open path from the first point to the last. By default it is travelled once. The speed is in the parent's
    /// units, and a negative speed runs a repeating path backwards.
    pub fn new(points: impl IntoIterator<Item = impl IntoVec3>, units_per_second: f32) -> Self {
        Self::through(points, units_per_second, false)
    }

    /// A closed path, which returns from the last point to the first. By default it loops.
    pub fn closed(points: impl IntoIterator<Item = impl IntoVec3>, units_per_second: f32) -> Self {
        Self::through(points, units_per_second, true).with_playback(Playback::Loop)
    }

    fn through(points: impl IntoIterator<Item = impl IntoVec3>, units_per_second: f32, is_closed: bool) -> Self {
        let points = points.into_iter().map(IntoVec3::into_vec3);
        let points: Rc<[DVec3]> = points.filter(|point| check_finite("FollowPath", point)).map(to_f64).collect();
        Self {
            curve: Rc::new(PathCurve::new(&points, is_closed, true)),
            points,
            is_closed,
            is_smooth: true,
            units_per_second: if check_finite("FollowPath", &units_per_second) { units_per_second } else { 0.0 },
            start_distance: 0.0,
            playback: Playback::Once,
            facing: PathFacing::Forward,
            elapsed: ElapsedTimes::default(),
        }
    }

    /// Joins the points with straight lines instead of a curve.
    #[must_use]
    pub fn with_straight_segments(self) -> Self {
        Self { curve: Rc::new(PathCurve::new(&self.points, self.is_closed, false)), is_smooth: false, ..self }
    }

    /// Sets whether the node stops at the end, loops, or goes back and forth. On the way back it faces backwards.
    #[must_use]
    pub fn with_playback(self, playback: Playback) -> Self {
        Self { playback, ..self }
    }

    /// Sets how the node is turned. The default is [`PathFacing::Forward`].
    #[must_use]
    pub fn with_facing(self, facing: PathFacing) -> Self {
        Self { facing, ..self }
    }

    /// Sets how far along the path the node starts. This spaces out the cars of a train.
    #[must_use]
    pub fn with_start_distance(mut self, distance: f32) -> Self {
        set_if_finite("FollowPath::with_start_distance", &mut self.start_distance, distance);
        self
    }

    /// The length of the path, in the parent's units.
    pub fn length(&self) -> f32 {
        self.curve.length() as f32
    }

    fn distance_travelled(&self, elapsed_ms: u64) -> f64 {
        f64::from(self.start_distance) + elapsed_ms as f64 * f64::from(self.units_per_second) / 1000.0
    }

    /// Whether the node heads for the path's start after travelling `distance` in all.
    fn is_heading_back(&self, distance: f64) -> bool {
        let length = self.curve.length();
        let is_return_leg = match self.playback {
            Playback::Once | Playback::OnceAndHold | Playback::Loop => false,
            Playback::PingPongOnce | Playback::PingPongAndHold => distance > length,
            Playback::PingPong => distance.rem_euclid(2.0 * length) > length,
        };
        is_return_leg != (self.units_per_second < 0.0)
    }

    fn face(&self, node: &SceneNode, direction: DVec3) {
        let degrees = |y: f64, x: f64| y.atan2(x).to_degrees() as f32;
        let yaw = degrees(direction.x, direction.z);
        let pitch = degrees(direction.y, direction.x.hypot(direction.z));
        match self.facing {
            PathFacing::Forward => node.set_rotation([-pitch, yaw, 0.0]),
            PathFacing::Upright => node.set_rotation([0.0, yaw, 0.0]),
            PathFacing::Forward2d => node.set_rotation([0.0, 0.0, degrees(direction.y, direction.x)]),
            PathFacing::Unchanged => {}
        }
    }
}

impl ISceneNodeAnimator for FollowPath {
    fn animate_node(&mut self, node: &SceneNode, time_ms: u64) {
        let elapsed_ms = self.elapsed.advance(node, time_ms);
        let travelled = self.distance_travelled(elapsed_ms);
        let distance = self.playback.position(travelled, self.curve.length());
        let Some(CurvePoint { position, tangent }) = self.curve.point_at(distance) else { return };
        node.set_position(to_f32(position));
        if !tangent.is_zero() {
            self.face(node, if self.is_heading_back(travelled) { -tangent } else { tangent });
        }
    }

    fn has_finished(&self, node: &SceneNode) -> bool {
        self.playback.has_finished(self.distance_travelled(self.elapsed.get_ms(node)), self.curve.length())
    }

    timed_animator_methods!();
}
