//! IK constraints: choosing a solver, and the two solvers that only 2.1 uses.

use cgmath::InnerSpace;

use super::one_bone_ik::{IkGoal, solve_one_bone};
use super::two_bone_ik::{bend_with_uniform_scale, solve_two_bones};
use crate::base::{Vec2, vec2};
use crate::spine::bone::Channel::*;
use crate::spine::bone::{MIN_LENGTH, Mat2, angle, lerp, wrap_degrees};
use crate::spine::data::{ConstraintPose, IK_MIX, IK_SOFTNESS, ScaleYMode};
use crate::spine::solver_bones::SolverBones;

/// Rotates the one or two `constrained` bones towards the bone `target`.
pub(in crate::spine) fn solve_ik(
    bones: &mut SolverBones<'_>,
    constrained: &[usize],
    target: usize,
    scale_y_mode: ScaleYMode,
    pose: &ConstraintPose,
) {
    let goal = IkGoal {
        target: bones.world[target].origin,
        mix: pose.values[IK_MIX],
        softness: pose.values[IK_SOFTNESS],
        flags: pose.ik,
        scale_y_mode,
    };
    match *constrained {
        // The lower bone has no step of its own in these versions, so even an idle constraint must update it.
        [_, lower] if goal.mix == 0.0 && bones.rules.bone_steps_reset_applied => {
            bones.set_local(lower, bones.unconstrained(lower))
        }
        _ if goal.mix == 0.0 => {}
        [bone] if bones.rules.bones_never_skew => solve_one_bone_unskewed(bones, bone, &goal),
        [upper, lower] if bones.rules.bones_never_skew => solve_two_bones_unskewed(bones, upper, lower, &goal),
        [bone] => solve_one_bone(bones, bone, &goal),
        [upper, lower] => {
            if bones.rules.bone_steps_reset_applied {
                // The lower bone has had no step to apply its drive.
                bones.applied[lower] = bones.driven(lower, bones.applied[lower]);
            }
            solve_two_bones(bones, upper, lower, &goal)
        }
        _ => {}
    }
}

/// One-bone IK under `Rules::bones_never_skew`. A later step computes the bone's world transform.
fn solve_one_bone_unskewed(bones: &mut SolverBones<'_>, bone: usize, goal: &IkGoal) {
    let local = bones.unconstrained(bone);
    let world_degrees = angle(goal.target - bones.world[bone].origin);
    let inherited = if local.inherit.has_rotation() { bones.parent_unskewed(bone).degrees } else { 0.0 };
    let wanted = if bones.unskewed[bone].is_mirrored() { -world_degrees } else { world_degrees } - inherited;
    bones.applied[bone][Rotation] = lerp(local[Rotation], wanted, goal.mix);
}

/// Two-bone IK under `Rules::bones_never_skew`. Later steps compute the bones' world transforms.
fn solve_two_bones_unskewed(bones: &mut SolverBones<'_>, upper: usize, lower: usize, goal: &IkGoal) {
    let parent = bones.parent_world(upper);
    let parent_unskewed = bones.parent_unskewed(upper);
    let Mat2 { x, y } = parent.axes;
    let flip = if parent_unskewed.is_mirrored() { -1.0 } else { 1.0 };
    let offset = goal.target - parent.origin;
    let scaled = |vector: Vec2, scale: Vec2| vector.zip(scale, |a, b| a * b);
    // This is no true inverse under non-uniform scale, but these exports were animated against it.
    let target =
        vec2(flip * x.x * offset.x - y.x * offset.y, flip * y.y * offset.y - x.y * offset.x) / parent.determinant();
    let target = scaled(target - bones.applied[upper].position(), parent_unskewed.scale);
    let joint = scaled(bones.applied[lower].position(), bones.unskewed[upper].scale);
    let upper_length = joint.magnitude();
    let lower_length = bones.data.bones[lower].length * bones.unskewed[lower].scale.x;
    if upper_length * lower_length < MIN_LENGTH || !target.magnitude2().is_finite() {
        return;
    }
    let limb = bend_with_uniform_scale(target, upper_length, lower_length, goal.bend_direction());
    for (bone, wanted) in [(upper, limb.upper_degrees - angle(joint)), (lower, limb.bend_degrees + angle(joint))] {
        let degrees = bones.unconstrained(bone)[Rotation];
        bones.applied[bone][Rotation] = degrees + goal.mix * wrap_degrees(wanted - degrees);
    }
}
