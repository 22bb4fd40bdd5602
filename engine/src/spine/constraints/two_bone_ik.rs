//! Two-bone IK: bending a limb so that its tip reaches a target.
//!
//! The solver works in the space of the upper bone's parent, with the upper bone's position as the origin.

use cgmath::InnerSpace;

use super::one_bone_ik::{IkGoal, half_turn_if, solve_one_bone};
use crate::base::{Vec2, vec2};
use crate::spine::bone::Channel::*;
use crate::spine::bone::{Inherit, MIN_LENGTH, angle, sign, unit_vector, wrap_degrees};
use crate::spine::data::{IkFlags, ScaleYMode};
use crate::spine::solver_bones::SolverBones;

/// A limb's solution, in degrees.
pub(super) struct LimbAngles {
    /// The direction from the upper bone's origin to the joint.
    pub(super) upper_degrees: f32,
    /// The angle of the lower bone from that direction.
    pub(super) bend_degrees: f32,
    /// Whether the target is too far away. Only the solver for uniform scale sets this, since only such a limb can
    /// stretch.
    is_out_of_reach: bool,
}

pub(super) fn solve_two_bones(bones: &mut SolverBones<'_>, upper_bone: usize, lower_bone: usize, goal: &IkGoal) {
    let rules = bones.rules;
    let mut upper = bones.local(upper_bone);
    let mut lower = bones.local(lower_bone);
    if rules.two_bone_ik_needs_normal_bones && [upper.inherit, lower.inherit] != [Inherit::Normal; 2] {
        return;
    }
    let upper_scale = upper.scale().map(f32::abs);
    let lower_scale = lower[ScaleX].abs();
    let is_uniform = (upper_scale.x - upper_scale.y).abs() <= MIN_LENGTH;
    if !is_uniform || (rules.two_bone_ik_stretch_scales_y && goal.flags.stretch) {
        lower[Y] = 0.0;
    }
    let parent = bones.parent_world(upper_bone);
    let origin = upper.position();
    let upper_length = (parent.to_local(bones.world[upper_bone].apply(lower.position())) - origin).magnitude();
    if upper_length < MIN_LENGTH && rules.ik_handles_zero_length {
        let flags = IkFlags { compress: false, ..goal.flags };
        solve_one_bone(bones, upper_bone, &IkGoal { flags, scale_y_mode: ScaleYMode::Unchanged, ..*goal });
        lower[Rotation] = 0.0;
        bones.set_local(lower_bone, lower);
        return;
    }

    let lower_length = bones.data.bones[lower_bone].length * lower_scale;
    let reach = upper_length + lower_length * upper_scale.x;
    let softness = goal.softness * upper_scale.x * (lower_scale + 1.0) / 2.0;
    let target = soften(parent.to_local(goal.target) - origin, reach, softness);
    let limb = if is_uniform {
        bend_with_uniform_scale(target, upper_length, lower_length * upper_scale.x, goal.bend_direction())
    } else {
        bend_with_nonuniform_scale(target, upper_length, lower_length, upper_scale, goal.bend_direction())
    };
    if limb.is_out_of_reach && goal.flags.stretch && reach > MIN_LENGTH {
        let scale_y_mode = if rules.two_bone_ik_stretch_scales_y { goal.scale_y_mode } else { ScaleYMode::Unchanged };
        IkGoal { scale_y_mode, ..*goal }.apply_stretch(&mut upper, target.magnitude() / reach);
    }

    let reflection = sign(upper[ScaleX]) * sign(upper[ScaleY]);
    // The joint need not lie on the upper bone's x axis.
    let joint_degrees = reflection * angle(lower.position());
    let upper_wanted = limb.upper_degrees - joint_degrees + half_turn_if(upper[ScaleX] < 0.0);
    let lower_wanted =
        reflection * (limb.bend_degrees + joint_degrees - lower[ShearX]) + half_turn_if(lower[ScaleX] < 0.0);
    upper[Rotation] += goal.mix * wrap_degrees(upper_wanted - upper[Rotation]);
    lower[Rotation] += goal.mix * wrap_degrees(lower_wanted - lower[Rotation]);
    if !rules.two_bone_ik_keeps_shear {
        upper[ShearX] = 0.0;
        upper[ShearY] = 0.0;
    }
    bones.set_local(upper_bone, upper);
    bones.set_local(lower_bone, lower);
}

/// Soft IK: pulls the target in as it nears the end of `reach`, so that the limb does not snap straight.
fn soften(target: Vec2, reach: f32, softness: f32) -> Vec2 {
    let distance = target.magnitude();
    let excess = distance - reach + softness;
    if softness == 0.0 || excess <= 0.0 || distance == 0.0 {
        return target;
    }
    let remaining = (excess / (2.0 * softness)).min(1.0) - 1.0;
    target * (1.0 - (excess - softness * (1.0 - remaining * remaining)) / distance)
}

/// Solves a limb by the law of cosines. `upper` and `lower` are the bones' lengths, and `bend_direction` is 1 or -1.
pub(super) fn bend_with_uniform_scale(target: Vec2, upper: f32, lower: f32, bend_direction: f32) -> LimbAngles {
    let cosine = (target.magnitude2() - upper * upper - lower * lower) / (2.0 * upper * lower);
    // Unlike `clamp`, this also brings the NaN of a zero-length bone into range.
    let clamped = if cosine < 1.0 { cosine.max(-1.0) } else { 1.0 };
    let tip = vec2(upper + lower * clamped, lower * bend_direction * (1.0 - clamped * clamped).sqrt());
    LimbAngles {
        upper_degrees: angle(target) - angle(tip),
        bend_degrees: bend_direction * clamped.acos().to_degrees(),
        is_out_of_reach: cosine > 1.0,
    }
}

/// Solves a limb whose upper bone has the non-uniform `scale`. The tip then moves on an ellipse round the joint, which
/// is intersected with the circle through the target.
fn bend_with_nonuniform_scale(target: Vec2, upper: f32, lower: f32, scale: Vec2, bend_direction: f32) -> LimbAngles {
    let limb = |upper_degrees, bend_degrees| LimbAngles { upper_degrees, bend_degrees, is_out_of_reach: false };
    let radii = scale * lower;
    let distance2 = target.magnitude2();
    let [a2, b2, length, radius2] = [radii.x * radii.x, radii.y * radii.y, upper, distance2].map(f64::from);
    // The x of an intersection solves a quadratic equation with these coefficients.
    let quadratic = b2 - a2;
    let linear = -2.0 * b2 * length;
    let constant = b2 * length * length + a2 * (radius2 - b2);
    // The root of smaller magnitude, in the form that avoids cancellation. It is NaN if there is no real root.
    let x = (2.0 * constant / ((linear * linear - 4.0 * quadratic * constant).sqrt() - linear)) as f32;
    if x * x <= distance2 {
        let y = bend_direction * (distance2 - x * x).sqrt();
        return limb(angle(target) - angle(vec2(x, y)), angle(vec2((x - upper) * scale.y, y * scale.x)));
    }

    // The target is too near or too far, so the limb takes its shortest or its longest reach.
    let tip = |degrees: f32| vec2(upper, 0.0) + unit_vector(degrees).zip(radii, |a, b| a * b);
    let reach2 = |degrees: f32| tip(degrees).magnitude2();
    let extremum = (-radii.x * upper / (a2 - b2) as f32).acos().to_degrees();
    let nearest = if reach2(extremum) < reach2(180.0) { extremum } else { 180.0 };
    let farthest = if reach2(extremum) > reach2(0.0) { extremum } else { 0.0 };
    let is_too_near = distance2 <= (reach2(nearest) + reach2(farthest)) / 2.0;
    let bend_degrees = bend_direction * if is_too_near { nearest } else { farthest };
    limb(angle(target) - angle(tip(bend_degrees)), bend_degrees)
}
