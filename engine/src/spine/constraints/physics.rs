//! Physics constraints: damped springs that make a bone lag behind and swing.
//!
//! The springs advance in fixed steps, so the result does not depend on the frame rate. Angles here are in radians.

use cgmath::InnerSpace;

use crate::base::{Vec2, vec2};
use crate::spine::bone::{BoneTransform, angle, rotation, wrap_degrees};
use crate::spine::data::{ConstraintPose, PHYSICS_MIX, PhysicsConstraint, ScaleYMode};
use crate::spine::solver_bones::SolverBones;

/// The most time that one solve simulates. After a longer wait, the rest is dropped.
const MAX_CATCH_UP_SECONDS: f64 = 10.0;

/// A file's damping is the velocity that remains after one step at this rate.
const DAMPING_STEPS_PER_SECOND: f32 = 60.0;

#[derive(Clone, Copy, Default)]
struct Spring {
    offset: f32,
    velocity: f32,
    /// How far the offset moved in the latest solve that took any steps. Smoothing interpolates over it.
    last_travel: f32,
}

/// The simulation state of one physics constraint. The default is the state after a reset.
#[derive(Clone, Default)]
pub(in crate::spine) struct PhysicsState {
    /// Along x and y.
    translation: [Spring; 2],
    rotation: Spring,
    scale: Spring,
    /// The time that has passed since the last solve.
    elapsed_seconds: f64,
    /// The time that earlier solves left over, which is less than a step.
    remainder_seconds: f64,
    /// `None` after a reset.
    previous: Option<BoneHistory>,
}

/// Where the bone was at the last solve. Its movement since then is what drives the springs.
#[derive(Clone, Copy)]
struct BoneHistory {
    /// The origin before physics was applied.
    rest_origin: Vec2,
    /// The origin after physics was applied.
    moved_origin: Vec2,
    /// From the origin to the tip, after physics was applied.
    tip: Vec2,
}

/// The parameters that all the steps of one solve share.
struct Integrator {
    step_count: u32,
    step_seconds: f32,
    /// The largest movement of the bone along each axis that the springs react to.
    max_movement: f32,
    inertia: f32,
    strength: f32,
    damping: f32,
    mass: f32,
    /// Wind along x, and gravity along -y.
    force: Vec2,
    /// The fraction of `Spring::last_travel` that smoothing held back at the previous solve.
    lag_before: f32,
    /// The fraction of `Spring::last_travel` that smoothing holds back at this solve.
    lag_after: f32,
}

impl Integrator {
    /// One step of semi-implicit Euler integration.
    fn step(&self, spring: &mut Spring, force: f32) {
        spring.velocity += (force - self.strength * spring.offset) * self.step_seconds / self.mass;
        spring.offset += spring.velocity * self.step_seconds;
        spring.velocity *= self.damping;
    }

    fn limited(&self, movement: Vec2) -> Vec2 {
        movement.map(|distance| distance.min(self.max_movement).max(-self.max_movement))
    }

    fn record_travel(&self, spring: &mut Spring, start_offset: f32) {
        if self.step_count > 0 {
            spring.last_travel = spring.offset - start_offset;
        }
    }

    fn smoothed_offset(&self, spring: &Spring) -> f32 {
        spring.offset - self.lag_after * spring.last_travel
    }
}

impl PhysicsState {
    /// Adds time for the next solve to simulate.
    pub(in crate::spine) fn add_time(&mut self, seconds: f64) {
        self.elapsed_seconds = (self.elapsed_seconds + seconds).min(MAX_CATCH_UP_SECONDS);
    }

    /// Moves the remembered positions by `offset`. When the whole skeleton has moved, pass the opposite of that
    /// movement in the skeleton's space, and the springs react to it.
    pub(in crate::spine) fn translate_history(&mut self, offset: Vec2) {
        if let Some(previous) = &mut self.previous {
            previous.rest_origin += offset;
            previous.moved_origin += offset;
        }
    }
}

/// The inputs of the rotation and scale springs, which are stepped together because both depend on the bone's angle.
struct Swing<'a> {
    world: &'a BoneTransform,
    previous: BoneHistory,
    bone_length: f32,
    reference_scale: f32,
    /// How much of the rotation spring goes to the bone's x axis. `None` if that spring is off.
    rotation_mix: Option<f32>,
    has_scale_spring: bool,
}

impl PhysicsConstraint {
    pub(in crate::spine) fn solve(
        &self,
        bones: &mut SolverBones<'_>,
        bone: usize,
        pose: &ConstraintPose,
        state: &mut PhysicsState,
    ) {
        let [x, y, rotate, scale, shear] = self.amounts.map(|amount| amount.max(0.0));
        let mix = pose.values[PHYSICS_MIX];
        if mix == 0.0 {
            return;
        }
        let integrator = self.take_steps(pose, state, bones.rules.physics_is_smoothed);
        let mut world = bones.world[bone];
        let rest_origin = world.origin;
        let bone_length = bones.data.bones[bone].length;
        let reference_scale = bones.data.reference_scale;
        let x_axis_mix = mix * (rotate + shear);
        if let Some(previous) = state.previous {
            let movement = integrator.limited((previous.rest_origin - rest_origin) * integrator.inertia);
            for (axis, amount) in [x, y].into_iter().enumerate().filter(|(_, amount)| *amount > 0.0) {
                let spring = &mut state.translation[axis];
                spring.offset += movement[axis];
                let start_offset = spring.offset;
                for _ in 0..integrator.step_count {
                    integrator.step(spring, integrator.force[axis] * reference_scale);
                }
                integrator.record_travel(spring, start_offset);
                world.origin[axis] += mix * amount * integrator.smoothed_offset(spring);
            }
            if rotate + shear + scale > 0.0 {
                let rotation_mix = (rotate + shear > 0.0).then_some(x_axis_mix);
                let swing = Swing {
                    world: &world,
                    previous,
                    bone_length,
                    reference_scale,
                    rotation_mix,
                    has_scale_spring: scale > 0.0,
                };
                swing.simulate(state, &integrator);
            }
        }

        let degrees = integrator.smoothed_offset(&state.rotation).to_degrees();
        let x_factor = 1.0 + integrator.smoothed_offset(&state.scale) * mix * scale;
        let y_factor = match self.scale_y_mode {
            ScaleYMode::Unchanged => 1.0,
            ScaleYMode::Uniform => x_factor,
            // Below 0.7 a straight line takes over from 1/x, so that a flattened bone stays finite.
            ScaleYMode::Volume if x_factor.abs() < 0.7 => 4.0 - 3.67347 * x_factor.abs(),
            ScaleYMode::Volume => x_factor.abs().recip(),
        };
        world.axes.x = rotation(degrees * x_axis_mix) * world.axes.x * x_factor;
        world.axes.y = rotation(degrees * mix * rotate) * world.axes.y * y_factor;
        // A spring that is too stiff for its step diverges. The simulation then restarts.
        if !(world.origin.magnitude2() + world.determinant()).is_finite() {
            *state = PhysicsState::default();
            return;
        }
        state.previous = Some(BoneHistory { rest_origin, moved_origin: world.origin, tip: world.axes.x * bone_length });
        bones.set_world(bone, world);
    }

    /// Takes as many whole steps from the state's time as it holds. The first solve after a reset takes none.
    fn take_steps(&self, pose: &ConstraintPose, state: &mut PhysicsState, is_smoothed: bool) -> Integrator {
        /// Makes a frame of exactly one step take one step, whatever the rounding.
        const TOLERANCE: f64 = 1e-9;

        let [inertia, strength, damping, mass, wind, gravity, _] = pose.values;
        let step_seconds = f64::from(self.steps_per_second.max(1)).recip();
        let elapsed_seconds = std::mem::take(&mut state.elapsed_seconds);
        let lag = |remainder: f64| if is_smoothed { (1.0 - remainder / step_seconds).max(0.0) as f32 } else { 0.0 };
        let lag_before = lag(state.remainder_seconds);
        let due_seconds = state.remainder_seconds + elapsed_seconds;
        let step_count = if state.previous.is_some() { (due_seconds / step_seconds + TOLERANCE).floor() } else { 0.0 };
        state.remainder_seconds = due_seconds - step_count * step_seconds;
        Integrator {
            step_count: step_count as u32,
            step_seconds: step_seconds as f32,
            max_movement: self.limit * elapsed_seconds as f32,
            inertia,
            strength,
            damping: damping.powf(DAMPING_STEPS_PER_SECOND * step_seconds as f32),
            mass,
            force: vec2(wind, -gravity),
            lag_before,
            lag_after: lag(state.remainder_seconds),
        }
    }
}

impl Swing<'_> {
    fn simulate(&self, state: &mut PhysicsState, integrator: &Integrator) {
        let &Self { world, previous, bone_length, reference_scale, rotation_mix, has_scale_spring } = self;
        let PhysicsState { rotation, scale, .. } = state;
        let rest_angle = world.angle().to_radians();
        let movement = integrator.limited(previous.moved_origin - world.origin);
        let rotation_lag = integrator.lag_before * rotation.last_travel;
        let bone_angle = |offset: f32| rest_angle + rotation_mix.unwrap_or(0.0) * offset;
        let direction_at = |radians: f32| vec2(radians.cos(), radians.sin());

        // Inertia: the tip tends to stay where it was.
        if rotation_mix.is_some() {
            let degrees = angle(movement + previous.tip) - bone_angle(rotation.offset - rotation_lag).to_degrees();
            rotation.offset += integrator.inertia * wrap_degrees(degrees).to_radians();
        }
        let mut direction = direction_at(bone_angle(rotation.offset - rotation_lag));
        let scale_lag = if rotation_mix.is_none() { integrator.lag_before * scale.last_travel } else { 0.0 };
        let world_length = bone_length * world.axes.x.magnitude() - scale_lag;
        if has_scale_spring && world_length > 0.0 {
            scale.offset += integrator.inertia * movement.dot(direction) / world_length;
        }

        let start_rotation = rotation.offset;
        let start_scale = scale.offset;
        for _ in 0..integrator.step_count {
            if has_scale_spring {
                integrator.step(scale, integrator.force.dot(direction));
            }
            if rotation_mix.is_some() {
                integrator.step(rotation, direction.perp_dot(integrator.force) * bone_length / reference_scale);
                direction = direction_at(bone_angle(rotation.offset));
            }
        }
        integrator.record_travel(rotation, start_rotation);
        integrator.record_travel(scale, start_scale);
    }
}
