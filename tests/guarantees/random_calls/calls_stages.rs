//! Random calls of stages, pure animators, fixed steps and world-space setters.

use super::values::one_of;
use super::{World, actions};
use crate::support::*;

pub fn call(world: &World) {
    let node = world.node();
    let stage = world.among(&[UpdateStage::Early, UpdateStage::Main, UpdateStage::AfterPose, UpdateStage::Late]);
    let pure = || {
        let offset = world.vec3();
        let speed = AngularSpeed::from_degrees_per_second(world.number());
        Animator::pure(move |time_ms, transform| {
            transform.position = offset * speed.sin_cos_at(time_ms).0;
            transform.rotation.y += speed.degrees_at(time_ms);
        })
    };
    one_of!(world;
        node.add_animator(pure()),
        node.add_animator(pure().in_stage(stage)),
        world.animators.add(world, pure()),
        node.add_animator(actions::animator(world).in_stage(stage)),
        world.animators.pick(world).map(|animator| animator.in_stage(stage).stage()),
        node.set_absolute_position(world.vec3()),
        node.set_absolute_orientation(Quat::from_sv(world.number(), world.vec3())),
        node.set_absolute_transform(world.matrix()),
        node.reparent(&world.node()),
        (node.absolute_orientation(), world.device.timer().delta_ms()),
        Simulation::<f32>::new(0.0, world.ms()).advance(world.ms(), |state, seconds| *state += seconds),
    );
}
