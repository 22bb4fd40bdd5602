//! Random springs, followers, shakes, paths and follow cameras, and the calls that steer them.

use marshlight::animators::{PathFacing, TrackingTarget};

use super::World;
use crate::support::*;

fn target(world: &World) -> TrackingTarget {
    if world.one_in(3) { world.vec3().into() } else { (&world.node()).into() }
}

fn animator(world: &World) -> Animator {
    match world.below(7) {
        0 => Spring::new(target(world))
            .with_frequency(world.number())
            .with_damping_ratio(world.number())
            .with_offset(world.vec3())
            .into(),
        1 => Follow::new(target(world)).with_local_offset(world.vec3()).with_damping(world.ms()).into(),
        2 => LookAt::new(target(world))
            .with_damping(world.ms())
            .with_yaw_limits(world.number(), world.number())
            .with_pitch_limits(world.number(), world.number())
            .into(),
        3 => Shake::new(world.number(), world.ms())
            .with_rotation(world.vec3())
            .with_frequency(world.number())
            .with_decay(world.number())
            .into(),
        4 => {
            let path = if world.flag() {
                FollowPath::new(world.points(), world.number())
            } else {
                FollowPath::closed(world.points(), world.number()).with_straight_segments()
            };
            let facing = world.among(&[PathFacing::Forward, PathFacing::Upright, PathFacing::Forward2d]);
            path.with_playback(world.playback()).with_start_distance(world.number()).with_facing(facing).into()
        }
        5 => FollowCamera::new(target(world), world.number()).with_pitch(world.number()).into(),
        _ => FollowCamera::new(target(world), world.number())
            .with_walls(&world.node())
            .with_radius(world.number())
            .with_mouse_orbit(world.number())
            .with_pitch_limits(world.number(), world.number())
            .into(),
    }
}

pub fn call(world: &World) {
    let node = world.node();
    let choice = world.below(8);
    world.trace.push(format!("gameplay call {choice}"));
    match choice {
        0..=3 => node.add_animator(animator(world)),
        4 => {
            if let Some(camera) = world.node_of::<Camera>() {
                camera.set_follows_rotation(world.flag());
            }
        }
        5 => _ = world.scene().cast_sphere(Ray::new(world.vec3(), world.vec3()), world.number(), &NodeFilter::all()),
        _ => {
            for animator in node.animators() {
                steer(world, &node, &animator);
            }
        }
    }
}

/// Each call fails unless `animator` is of its type and is not running.
fn steer(world: &World, node: &SceneNode, animator: &Animator) {
    _ = animator.with_mut(|spring: &mut Spring| {
        spring.teleport(node, world.vec3());
        spring.add_velocity(node, world.vec3());
    });
    _ = animator.with_mut(|follow: &mut Follow| follow.snap(node));
    _ = animator.with_mut(|look_at: &mut LookAt| look_at.set_target(target(world)));
    _ = animator.with_mut(|camera: &mut FollowCamera| {
        camera.orbit(node, world.number(), world.number());
        camera.set_distance(world.number());
    });
    _ = animator.with_mut(|body: &mut CollisionResponse| (body.ground(node), body.velocity(node)));
}
