//! An animator that turns its node towards a point or another node.

use cgmath::{InnerSpace, SquareMatrix};

use super::TrackingTarget;
use super::damping::{Damping, nearest_equivalent_angle};
use super::tracking::{Tracker, TrackingHistory, set_if_finite, tracking_animator_methods};
use crate::base::{IntoVec3, Vec3, check_finite, try_normalize};
use crate::collision::{DVec3, to_f32, to_f64};
use crate::scene::{Camera, CloneMap, ISceneNodeAnimator, PerNode, SceneNode, UpdateStage};

/// A unit direction whose horizontal part is shorter than this is vertical, and has no yaw.
const MIN_HORIZONTAL_LENGTH: f64 = 1e-6;

/// Turns a node so that its +Z points at a target, with no roll in its parent's space.
///
/// The limits and the damping work on the yaw and the pitch in the parent's space, as on a turret. If the target is
/// lost, the node keeps facing the point where the target was last seen. The animator runs in
/// [`UpdateStage::AfterPose`] and never finishes.
///
/// On a camera, the animator switches [`set_follows_rotation`](crate::nodes::CameraNode::set_follows_rotation) on.
#[doc(alias = "AimConstraint", alias = "TrackTo")]
#[derive(Clone, Debug)]
pub struct LookAt {
    pub(crate) tracker: Tracker,
    pub(crate) damping: Damping,
    pub(crate) yaw_limits: Option<AngleRange>,
    pub(crate) pitch_limits: Option<AngleRange>,
    states: PerNode<LookAtState>,
}

#[derive(Debug)]
struct LookAtState {
    history: TrackingHistory,
    aim: Aim,
    /// The aim that the previous frame was turning towards.
    goal: Option<Aim>,
}

/// A direction in the parent's space, in degrees.
#[derive(Clone, Copy, Debug)]
struct Aim {
    /// From +Z towards +X.
    yaw: f64,
    /// Above the horizon.
    pitch: f64,
}

impl Aim {
    /// This aim turned to `direction`. Whichever angle `direction` leaves undefined is kept.
    fn turned_to(self, direction: Vec3) -> Self {
        let Some(direction) = try_normalize(direction).map(to_f64) else { return self };
        let horizontal = DVec3::new(direction.x, 0.0, direction.z).magnitude();
        let yaw =
            if horizontal < MIN_HORIZONTAL_LENGTH { self.yaw } else { direction.x.atan2(direction.z).to_degrees() };
        Self { yaw, pitch: direction.y.atan2(horizontal).to_degrees() }
    }
}

/// A range of degrees, with `min <= max`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct AngleRange {
    pub(crate) min: f64,
    pub(crate) max: f64,
}

impl AngleRange {
    /// The range between two angles in either order. Warns in the name of `setter` if one is not finite.
    fn between(setter: &str, first: f32, second: f32) -> Option<Self> {
        if !check_finite(setter, &first) || !check_finite(setter, &second) {
            return None;
        }
        Some(Self { min: first.min(second).into(), max: first.max(second).into() })
    }

    fn middle(self) -> f64 {
        (self.min + self.max) / 2.0
    }
}

impl LookAt {
    /// Faces a point in world space, or a node, at once and without limits.
    pub fn new(target: impl Into<TrackingTarget>) -> Self {
        Self {
            tracker: Tracker::new(target.into()),
            damping: Damping::NONE,
            yaw_limits: None,
            pitch_limits: None,
            states: PerNode::new(),
        }
    }

    /// Sets the offset in world space from the target to the point that is faced, such as from feet to a head.
    #[must_use]
    pub fn with_offset(mut self, offset: impl IntoVec3) -> Self {
        set_if_finite("LookAt::with_offset", &mut self.tracker.offset, offset.into_vec3());
        self
    }

    /// Makes the node lag: it turns through half of the remaining angle in each `half_life_ms`.
    #[must_use]
    pub fn with_damping(self, half_life_ms: u64) -> Self {
        Self { damping: Damping { half_life_ms }, ..self }
    }

    /// Limits the yaw, which is measured from the parent's +Z towards its +X. The node never turns through the angles
    /// outside the limits, even if that way is shorter.
    #[must_use]
    pub fn with_yaw_limits(mut self, min_degrees: f32, max_degrees: f32) -> Self {
        self.yaw_limits = AngleRange::between("LookAt::with_yaw_limits", min_degrees, max_degrees).or(self.yaw_limits);
        self
    }

    /// Limits the pitch, which is positive upwards. Limits of 0 and 0 keep the node upright.
    #[must_use]
    pub fn with_pitch_limits(mut self, min_degrees: f32, max_degrees: f32) -> Self {
        let limits = AngleRange::between("LookAt::with_pitch_limits", min_degrees, max_degrees);
        self.pitch_limits = limits.or(self.pitch_limits);
        self
    }

    /// Faces `target` instead. With damping, the nodes turn over to it.
    pub fn set_target(&mut self, target: impl Into<TrackingTarget>) {
        self.tracker.set_target(target.into());
    }
}

/// The vector from `node` to the world-space `point`, in the parent's space. `None` if the parent is scaled to nothing.
fn direction_in_parent(node: &SceneNode, point: Vec3) -> Option<Vec3> {
    let direction = point - node.absolute_position();
    match node.parent() {
        Some(parent) => Some((parent.absolute_transform().invert()? * direction.extend(0.0)).truncate()),
        None => Some(direction),
    }
}

impl ISceneNodeAnimator for LookAt {
    fn animate_node(&mut self, node: &SceneNode, time_ms: u64) {
        let Some(state) = self.states.get_mut(node) else { return };
        let seconds = state.history.tick(time_ms);
        let is_same_target = self.tracker.gave_last_goal(&state.history);
        let Some(point) = self.tracker.sample(node, &mut state.history) else { return };
        let Some(direction) = direction_in_parent(node, to_f32(point.to)) else { return };

        let mut goal = state.goal.unwrap_or(state.aim).turned_to(direction);
        if let Some(limits) = self.pitch_limits {
            goal.pitch = goal.pitch.clamp(limits.min, limits.max);
        }
        if let Some(limits) = self.yaw_limits {
            goal.yaw = nearest_equivalent_angle(goal.yaw, limits.middle()).clamp(limits.min, limits.max);
        }
        let mut previous_goal = match state.goal {
            Some(previous) if is_same_target => previous,
            _ => goal,
        };
        if self.yaw_limits.is_none() {
            // Turn the shorter way round.
            previous_goal.yaw = nearest_equivalent_angle(previous_goal.yaw, goal.yaw);
            state.aim.yaw = nearest_equivalent_angle(state.aim.yaw, previous_goal.yaw);
        }
        state.aim = Aim {
            yaw: self.damping.advance(state.aim.yaw, previous_goal.yaw, goal.yaw, seconds),
            pitch: self.damping.advance(state.aim.pitch, previous_goal.pitch, goal.pitch, seconds),
        };
        state.goal = Some(goal);
        node.set_rotation([-state.aim.pitch as f32, state.aim.yaw as f32, 0.0]);
    }

    fn on_attach(&mut self, node: &SceneNode, time_ms: u64) {
        if let Some(camera) = node.downcast::<Camera>()
            && !camera.follows_rotation()
        {
            // The damping starts from what the camera shows, and not from a rotation that it has ignored so far.
            let target = camera.target();
            camera.set_follows_rotation(true);
            camera.set_target(target);
        }
        let mut aim = Aim { yaw: 0.0, pitch: 0.0 }.turned_to(node.orientation() * Vec3::unit_z());
        if let Some(limits) = self.yaw_limits {
            aim.yaw = nearest_equivalent_angle(aim.yaw, limits.middle());
        }
        self.states.insert(node, LookAtState { history: TrackingHistory::starting_at(time_ms), aim, goal: None });
    }

    tracking_animator_methods!();
}
