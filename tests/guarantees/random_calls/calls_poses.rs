//! Random calls on joints, pose editing and inverse kinematics.

use marshlight::animators::{FootPlacement, IkTarget, JointLookAt, TwoBoneIk};
use marshlight::mesh::{JointTransform, Pose};

use super::World;
use super::callbacks::Hook;
use super::values::one_of;
use crate::support::*;

pub fn call(world: &World) {
    let Some(hero) = world.node_of::<AnimatedMesh>() else {
        if let Ok(mesh) = world.scene().mesh("warden.glb") {
            world.keep(world.node().add_animated_mesh(&mesh));
        }
        return;
    };
    let name = || world.among(&["hips", "head", "hand.R", "foot.L", "", "tail"]);
    one_of!(world;
        (hero.local_joint(joint(world)), hero.absolute_joint(joint(world)), hero.mesh().joint_rest(joint(world))),
        hero.set_precomputes_absolute_joints(world.flag()),
        hero.add_joint_follower(name()).map(|follower| world.keep(follower)),
        hero.with_pose(|_| Hook::new(world).fire()),
        hero.edit_pose(|pose| edit(world, pose)),
        TwoBoneIk::new(&hero, name(), target(world))
            .map(|ik| world.node().add_animator(ik.with_pole(target(world)).with_weight(world.number()))),
        JointLookAt::new(&hero, name(), target(world))
            .map(|look| hero.add_animator(look.with_forward(world.vec3()).with_max_degrees(world.number()))),
        FootPlacement::new(&hero, &world.node(), name(), &[name(), "foot.R"])
            .map(|feet| hero.add_animator(feet.with_max_step(world.number()).with_max_tilt_degrees(world.number()))),
    );
}

fn edit(world: &World, pose: &mut Pose) {
    let rotation = Quat::from_sv(world.number(), world.vec3());
    pose.set_local(joint(world), JointTransform::new(world.vec3(), rotation, world.vec3()));
    pose.two_bone_ik(joint(world), world.vec3(), Some(world.vec3()), world.number());
    pose.joint_look_at(joint(world), world.vec3(), world.vec3(), world.number(), world.number());
    Hook::new(world).fire();
    if world.one_in(4)
        && let Some(other) = Pose::new(&world.mesh())
    {
        *pose = other;
    }
}

fn joint(world: &World) -> usize {
    if world.flag() { world.index() } else { world.below(20) }
}

fn target(world: &World) -> IkTarget {
    if world.flag() { world.vec3().into() } else { (&world.node()).into() }
}
