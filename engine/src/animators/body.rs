//! The simulation of one node of a `CollisionResponse`: walking, falling and riding a platform.
//!
//! The controller has the body's position, and the node is only its image. Whatever else has moved the node since it
//! was last placed is the movement that the body wants to make, so nothing here may lose or add to that difference.

use cgmath::{ElementWise, InnerSpace, Rad, Rotation3, Zero};

use super::camera_rig::MAX_DELTA_MS;
use super::platform::{PlatformTracker, Twist, self_and_ancestors};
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

    fn horizontal(&self, vector: DVec3) -> DVec3 {
        let up = self.up();
        vector - up * vector.dot(up)
    }
}

/// Where and when in a frame a body left the ground.
#[derive(Clone, Copy)]
struct TakeOff {
    feet: DVec3,
    /// The time from then to the end of the frame.
    seconds_left: f64,
}

/// What happened in the steps of one frame.
struct Steps {
    /// How far the body flew with the velocity of a platform that it left in an earlier frame.
    drift: DVec3,
    /// For a body that began the frame in the air, the time from its landing to the end of the frame.
    seconds_since_landing: Option<f64>,
    /// The latest time that the body left the ground.
    take_off: Option<TakeOff>,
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
    /// The latest motion of the tracked platform.
    twist: Option<Twist>,
    /// Whether the tracked platform has moved since the start of the latest frame.
    has_platform_moved: bool,
    /// If the body landed in the latest frame, the time for which its new ground is still to carry it.
    seconds_since_landing: Option<f64>,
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
            twist: None,
            has_platform_moved: false,
            seconds_since_landing: None,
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

    /// Whether the body stands on a node or has left one, so that [`ride_platform`](Self::ride_platform) has work.
    pub(super) fn has_platform(&self) -> bool {
        self.platform.is_watching()
    }

    /// Simulates up to `time_ms` and places the node. With a `jump_speed`, a body that stands jumps first.
    pub(super) fn advance(&mut self, context: &BodyContext<'_>, time_ms: u64, jump_speed: Option<f32>) {
        let BodyContext { node, world, settings, offset } = *context;
        self.frame_ms = time_ms.saturating_sub(self.last_ms);
        self.last_ms = time_ms;
        let due_ms = self.accumulator_ms + self.frame_ms.min(MAX_DELTA_MS);
        self.accumulator_ms = due_ms % STEP_MS;

        self.forget_stopped_platform();
        self.has_platform_moved = false;
        self.seconds_since_landing = None;
        self.ride_platform(context);

        let colliders = Colliders::under(world, &[node]);
        self.controller.depenetrate(&colliders, settings);
        let start = self.controller.center();
        let started_on_ground = self.controller.is_grounded() && jump_speed.is_none();
        let steps = self.take_steps(context, &colliders, due_ms, jump_speed);
        let mut displacement = self.controller.center() - start;

        let is_grounded = self.controller.is_grounded();
        let (shift, turn) = self.rest_of_ride(context, &steps);
        if !shift.is_zero() {
            self.controller.carry(&colliders, settings, context.horizontal(shift));
        }

        let took_off = !is_grounded && steps.take_off.is_some();
        if is_grounded || took_off {
            displacement -= steps.drift;
        }
        if let Some(mut velocity) = self.per_second(displacement) {
            if took_off {
                velocity += self.platform_velocity;
            }
            // A fall advances in whole steps, so dividing it by the frame's length would jitter.
            if !(started_on_ground && is_grounded) {
                velocity = context.horizontal(velocity) + context.up() * self.controller.vertical_speed();
            }
            self.own_velocity = velocity;
        }
        // A body in the air goes on watching the platform that it left, since it may land there again.
        if let Some(ground) = self.controller.ground() {
            self.platform.watch(ground.node.as_ref());
        }
        self.place(node, offset);
        turn_about_up(context, turn);
    }

    /// The part of the latest frame that is simulated.
    fn simulated_seconds(&self) -> f64 {
        self.frame_ms.min(MAX_DELTA_MS) as f64 / 1000.0
    }

    fn feet(&self, context: &BodyContext<'_>) -> DVec3 {
        let up = context.up();
        self.controller.center() - up * up.mul_element_wise(to_f64(context.settings.radius())).magnitude()
    }

    /// Whether the platform moves the node as its ancestor, on the ground and in the air alike.
    fn is_child_of_platform(&self, node: &SceneNode) -> bool {
        self.twist.as_ref().is_some_and(|twist| twist.moves(node))
    }

    /// Jumps, walks and falls for `due_ms`, among colliders that stand still.
    fn take_steps(
        &mut self,
        context: &BodyContext<'_>,
        colliders: &Colliders<'_>,
        due_ms: u64,
        jump_speed: Option<f32>,
    ) -> Steps {
        let mut steps = Steps { drift: DVec3::zero(), seconds_since_landing: None, take_off: None };
        let mut is_drifting = !self.controller.is_grounded();
        if !is_drifting && let Some(speed) = jump_speed {
            self.controller.jump(speed + self.platform_velocity.dot(context.up()).max(0.0) as f32);
            steps.take_off = Some(TakeOff { feet: self.feet(context), seconds_left: self.simulated_seconds() });
        }

        // A frame that is shorter than a step must still keep the node out of walls.
        let (count, seconds) = if due_ms < STEP_MS { (1, 0.0) } else { (due_ms / STEP_MS, STEP_MS as f64 / 1000.0) };
        let share_seconds = self.simulated_seconds() / count as f64;
        let walk = (to_f64(context.node.absolute_position()) - to_f64(self.last_position)) / count as f64;
        let drift = if self.is_child_of_platform(context.node) {
            DVec3::zero()
        } else {
            context.horizontal(self.platform_velocity) * share_seconds
        };
        for steps_left in (0..count).rev() {
            let was_grounded = self.controller.is_grounded();
            let drift = if is_drifting { drift } else { DVec3::zero() };
            steps.drift += drift;
            self.controller.step(colliders, context.settings, walk + drift, seconds);
            let seconds_left = steps_left as f64 * share_seconds;
            match (was_grounded, self.controller.is_grounded()) {
                (true, false) => steps.take_off = Some(TakeOff { feet: self.feet(context), seconds_left }),
                (false, true) if is_drifting => {
                    is_drifting = false;
                    steps.seconds_since_landing = Some(seconds_left);
                    self.forget_other_platform();
                }
                _ => {}
            }
        }
        steps
    }

    /// A platform carries a body for a whole frame or not at all. This returns the move, and the turn in radians, that
    /// make up the difference for a body that took off or landed during `steps`.
    fn rest_of_ride(&mut self, context: &BodyContext<'_>, steps: &Steps) -> (DVec3, f64) {
        const NOTHING: (DVec3, f64) = (DVec3::new(0.0, 0.0, 0.0), 0.0);
        let is_grounded = self.controller.is_grounded();
        self.seconds_since_landing = steps.seconds_since_landing;
        let Some(twist) = self.twist.as_ref().filter(|twist| !twist.moves(context.node)) else { return NOTHING };
        let turn_rate = twist.angular.dot(context.up());
        match (steps.seconds_since_landing, steps.take_off) {
            // The body only brushed the platform.
            (Some(seconds), _) if !is_grounded => (self.platform_velocity * seconds, 0.0),
            // A platform that moves later in the frame carries the body in `ride_platform`.
            (Some(seconds), _) if self.has_platform_moved => {
                let feet = self.feet(context);
                self.platform_velocity = twist.velocity(feet, seconds);
                (twist.displacement(feet, seconds), turn_rate * seconds)
            }
            (None, Some(TakeOff { feet, seconds_left })) if !is_grounded => {
                // The platform has its pose of the frame's end if it has moved, and otherwise that of the start.
                let end_seconds = if self.has_platform_moved { 0.0 } else { self.simulated_seconds() };
                let seconds = end_seconds - seconds_left;
                self.platform_velocity = twist.velocity(feet, seconds);
                (twist.displacement(feet, seconds) + self.platform_velocity * seconds_left, turn_rate * seconds)
            }
            _ => NOTHING,
        }
    }

    /// `displacement` over the length of the latest frame. `None` if that frame took no time.
    fn per_second(&self, displacement: DVec3) -> Option<DVec3> {
        if self.frame_ms == 0 { None } else { Some(displacement * (1000.0 / self.frame_ms as f64)) }
    }

    /// Clears the platform's velocity if the body stands on ground that did not move in the latest frame.
    pub(super) fn forget_stopped_platform(&mut self) {
        if self.controller.is_grounded() && !self.has_platform_moved && self.frame_ms > 0 {
            self.forget_platform();
        }
    }

    /// Clears the platform's velocity if the body has landed on ground that does not move with that platform.
    fn forget_other_platform(&mut self) {
        let ground = self.controller.ground().and_then(|ground| ground.node);
        if !self.twist.as_ref().zip(ground).is_some_and(|(twist, ground)| twist.moves(&ground)) {
            self.forget_platform();
        }
    }

    fn forget_platform(&mut self) {
        self.platform_velocity = DVec3::zero();
        self.twist = None;
    }

    /// Moves and turns the body and its node by what its ground has moved since the previous call.
    pub(super) fn ride_platform(&mut self, context: &BodyContext<'_>) {
        let BodyContext { node, world, settings, offset } = *context;
        let Some(motion) = self.platform.take_motion() else { return };
        let feet = self.feet(context);
        self.has_platform_moved = true;
        if self.frame_ms > 0 {
            self.twist = Some(motion.twist(feet, self.frame_ms as f64 / 1000.0));
        }
        if !self.controller.is_grounded() {
            return;
        }
        let mut displacement = motion.displacement_at(feet);
        let mut turn = motion.turn_about(context.up());
        if let Some(twist) = &self.twist {
            // A body that landed in this frame rides only from then on, but must stay at the height of its ground.
            if let Some(seconds) = self.seconds_since_landing.take() {
                displacement += context.horizontal(twist.displacement(feet, seconds) - displacement);
                turn = twist.angular.dot(context.up()) * seconds;
            }
            self.platform_velocity = twist.velocity(feet + displacement, 0.0);
        }

        self.controller.carry(&Colliders::under(world, &[node, &motion.vehicle]), settings, displacement);

        // The node's own movement is measured in its parent's space, because the parent may be riding too.
        let own_movement = node.position() - self.last_local_position;
        self.place(node, offset);
        if !own_movement.is_zero() {
            let from = node.absolute_position();
            node.translate(own_movement);
            shift_camera_target(node, node.absolute_position() - from);
        }
        if !self_and_ancestors(node).any(|ancestor| ancestor == motion.vehicle) {
            turn_about_up(context, turn);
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

/// Turns the body's node about the vertical. If the node is a camera, its target swings round it.
fn turn_about_up(context: &BodyContext<'_>, radians: f64) {
    if radians.abs() <= MIN_TURN {
        return;
    }
    let node = context.node;
    let turn = Quat::from_axis_angle(to_f32(context.up()), Rad(radians as f32));
    node.set_absolute_orientation(turn * node.absolute_orientation());
    if let Some(camera) = node.downcast::<Camera>()
        && !camera.follows_rotation()
    {
        let eye = camera.absolute_position();
        camera.set_target(eye + turn * (camera.target() - eye));
    }
}
