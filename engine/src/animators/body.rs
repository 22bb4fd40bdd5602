//! The simulation of one node of a `CollisionResponse`: walking, falling and riding a platform.
//!
//! The controller has the body's position, and the node is only its image. Whatever else has moved the node since it
//! was last placed is the movement that the body wants to make, so nothing here may lose or add to that difference.

use cgmath::{ElementWise, InnerSpace, Rad, Rotation3, Zero};

use super::camera_rig::MAX_DELTA_MS;
use super::platform::{PlatformTracker, self_and_ancestors};
use crate::base::{Quat, Vec3, try_normalize};
use crate::collision::{CharacterController, Colliders, ControllerSettings, DVec3, to_f32, to_f64};
use crate::scene::{Camera, SceneNode};

/// The fixed time step of the simulation.
const STEP_MS: u64 = 5;
/// A smaller turn of a platform, in radians, is the rounding error of a platform that only slides.
const MIN_TURN: f64 = 1e-7;

/// What a [`Body`] needs to know to move.
pub(super) struct BodyContext<'a> {
    pub(super) node: &'a SceneNode,
    pub(super) world: &'a SceneNode,
    pub(super) settings: &'a ControllerSettings,
    /// From the ellipsoid's centre to the node.
    pub(super) offset: Vec3,
}

impl BodyContext<'_> {
    /// The unit vector opposite to gravity, or zero if there is no gravity.
    fn up(&self) -> DVec3 {
        try_normalize(-self.settings.gravity()).map_or(DVec3::zero(), to_f64)
    }
}

/// The simulated state of one node.
pub(super) struct Body {
    pub(super) controller: CharacterController,
    /// The absolute position that the body last gave the node. The controller has it in full precision.
    pub(super) last_position: Vec3,
    /// The same position in the parent's space, which tells the node's own movement from its parent's.
    last_local_position: Vec3,
    last_ms: u64,
    /// The time that has not been simulated yet, which is less than one step.
    accumulator_ms: u64,
    /// The length of the latest frame.
    frame_ms: u64,
    /// The velocity without that of the platform. In the air it is the whole velocity.
    own_velocity: DVec3,
    platform: PlatformTracker,
    /// The velocity of the ground under the feet. In the air it is that of the ground that the body left.
    platform_velocity: DVec3,
    /// Whether a platform has carried the body since the start of the latest frame.
    was_carried: bool,
    /// How far the body flew in the latest frame with the velocity of the platform that it left.
    drift: DVec3,
    /// Empty between calls, and kept for its memory.
    colliders: Colliders<'static>,
}

impl Body {
    /// A body at rest where `node` is.
    pub(super) fn at_rest(node: &SceneNode, offset: Vec3, time_ms: u64) -> Self {
        let last_position = node.absolute_position();
        Self {
            controller: CharacterController::at(to_f64(last_position) - to_f64(offset)),
            last_position,
            last_local_position: node.position(),
            last_ms: time_ms,
            accumulator_ms: 0,
            frame_ms: 0,
            own_velocity: DVec3::zero(),
            platform: PlatformTracker::default(),
            platform_velocity: DVec3::zero(),
            was_carried: false,
            drift: DVec3::zero(),
            colliders: Colliders::default(),
        }
    }

    /// Puts the body at rest where `node` is, and keeps its clock.
    pub(super) fn restart(&mut self, node: &SceneNode, offset: Vec3) {
        *self = Self { accumulator_ms: self.accumulator_ms, ..Self::at_rest(node, offset, self.last_ms) };
    }

    pub(super) fn velocity(&self) -> DVec3 {
        self.own_velocity + self.ground_velocity()
    }

    pub(super) fn ground_velocity(&self) -> DVec3 {
        if self.controller.is_grounded() { self.platform_velocity } else { DVec3::zero() }
    }

    /// Simulates up to `time_ms` and places the node. With a `jump_speed`, a body that stands jumps first.
    pub(super) fn advance(&mut self, context: &BodyContext<'_>, time_ms: u64, jump_speed: Option<f32>) {
        let BodyContext { node, world, settings, offset } = *context;
        self.frame_ms = time_ms.saturating_sub(self.last_ms);
        self.last_ms = time_ms;
        let simulated_ms = self.frame_ms.min(MAX_DELTA_MS);
        let due_ms = self.accumulator_ms + simulated_ms;
        self.accumulator_ms = due_ms % STEP_MS;

        self.forget_stopped_platform();
        self.was_carried = false;
        self.drift = DVec3::zero();
        self.ride_platform(context);

        // The colliders own nodes, so they are taken out of the body, and a panic in a node's callback drops them.
        let mut colliders = std::mem::take(&mut self.colliders);
        colliders.refill(world, &[node]);
        self.controller.depenetrate(&colliders, settings);
        let up = context.up();
        let platform_rise = self.platform_velocity.dot(up);
        if let Some(speed) = jump_speed {
            self.controller.jump(speed + platform_rise.max(0.0) as f32);
        }
        let started_on_ground = self.controller.is_grounded();
        if !started_on_ground && !self.was_carried {
            self.drift = (self.platform_velocity - up * platform_rise) * (simulated_ms as f64 / 1000.0);
        }

        // A frame that is shorter than a step must still keep the node out of walls.
        let (steps, seconds) = if due_ms < STEP_MS { (1, 0.0) } else { (due_ms / STEP_MS, STEP_MS as f64 / 1000.0) };
        let desired = to_f64(node.absolute_position()) - to_f64(self.last_position) + self.drift;
        let start = self.controller.center();
        for _ in 0..steps {
            self.controller.step(&colliders, settings, desired / steps as f64, seconds);
        }
        colliders.clear();
        self.colliders = colliders;

        self.measure_velocity(self.controller.center() - start, up, started_on_ground);
        self.platform.watch(self.controller.ground().and_then(|ground| ground.node).as_ref());
        self.place(node, offset);
    }

    fn measure_velocity(&mut self, displacement: DVec3, up: DVec3, started_on_ground: bool) {
        let Some(mut velocity) = self.per_second(displacement) else { return };
        let is_grounded = self.controller.is_grounded();
        // A body that took off in this frame was carried before it did, so `displacement` lacks the platform's share.
        if !is_grounded && self.was_carried {
            velocity += self.platform_velocity;
        }
        if is_grounded && let Some(drift_velocity) = self.per_second(self.drift) {
            velocity -= drift_velocity;
        }
        // A fall advances in whole steps, so dividing it by the frame's length would jitter.
        if !(started_on_ground && is_grounded) {
            velocity += up * (self.controller.vertical_speed() - velocity.dot(up));
        }
        self.own_velocity = velocity;
    }

    /// `displacement` over the length of the latest frame. `None` if that frame took no time.
    fn per_second(&self, displacement: DVec3) -> Option<DVec3> {
        if self.frame_ms == 0 { None } else { Some(displacement * (1000.0 / self.frame_ms as f64)) }
    }

    /// Clears the platform's velocity if the body stands on ground that did not move in the latest frame.
    pub(super) fn forget_stopped_platform(&mut self) {
        if self.controller.is_grounded() && !self.was_carried && self.frame_ms > 0 {
            self.platform_velocity = DVec3::zero();
        }
    }

    /// Moves and turns the body and its node by what its ground has moved since the previous call.
    pub(super) fn ride_platform(&mut self, context: &BodyContext<'_>) {
        let BodyContext { node, world, settings, offset } = *context;
        let Some(motion) = self.platform.take_motion() else { return };
        let up = context.up();
        let feet = self.controller.center() - up * up.mul_element_wise(to_f64(settings.radius())).magnitude();
        let displacement = motion.displacement_at(feet);
        self.platform_velocity = self.per_second(displacement).unwrap_or(self.platform_velocity);
        self.was_carried = true;

        let mut colliders = std::mem::take(&mut self.colliders);
        colliders.refill(world, &[node, &motion.vehicle]);
        // A body that landed in this frame has already kept pace with the platform by its drift.
        let drift = std::mem::replace(&mut self.drift, DVec3::zero());
        self.controller.carry(&colliders, settings, displacement - drift);
        colliders.clear();
        self.colliders = colliders;

        // The node's own movement is measured in its parent's space, because the parent may be riding too.
        let own_movement = node.position() - self.last_local_position;
        self.place(node, offset);
        if !own_movement.is_zero() {
            let from = node.absolute_position();
            node.translate(own_movement);
            shift_camera_target(node, node.absolute_position() - from);
        }
        let turn = motion.turn_about(up);
        if turn.abs() > MIN_TURN && !self_and_ancestors(node).any(|ancestor| ancestor == motion.vehicle) {
            turn_with_target(node, Quat::from_axis_angle(to_f32(up), Rad(turn as f32)));
        }
    }

    fn place(&mut self, node: &SceneNode, offset: Vec3) {
        move_with_target(node, to_f32(self.controller.center() + to_f64(offset)));
        self.last_position = node.absolute_position();
        self.last_local_position = node.position();
    }
}

/// Puts `node` at `position` in world space. If it is a camera, its target moves by the same amount.
pub(super) fn move_with_target(node: &SceneNode, position: Vec3) {
    let from = node.absolute_position();
    if position != from {
        node.set_absolute_position(position);
        shift_camera_target(node, node.absolute_position() - from);
    }
}

fn shift_camera_target(node: &SceneNode, offset: Vec3) {
    if let Some(camera) = node.downcast::<Camera>()
        && !camera.follows_rotation()
    {
        camera.set_target(camera.target() + offset);
    }
}

/// Turns `node` in world space. If it is a camera, its target swings round it.
fn turn_with_target(node: &SceneNode, turn: Quat) {
    node.set_absolute_orientation(turn * node.absolute_orientation());
    if let Some(camera) = node.downcast::<Camera>()
        && !camera.follows_rotation()
    {
        let eye = camera.absolute_position();
        camera.set_target(eye + turn * (camera.target() - eye));
    }
}
