//! Bending a limb so that its tip lands on a target. All is worked in the space of the upper bone's parent, with that
//! bone's position as the origin.

use cgmath::InnerSpace;

use super::ik::{Goal, half_turn_if, point};
use crate::base::{Vec2, vec2};
use crate::spine::bone::Channel::*;
use crate::spine::bone::{Inherit, TINY, angle, direction, sign, wrap};
use crate::spine::data::{Girth, IkFlags};
use crate::spine::rig::Bones;

pub(super) fn reach_with_two(bones: &mut Bones<'_>, [upper_bone, lower_bone]: [usize; 2], goal: &Goal) {
    let (mut upper, mut lower, rules) = (bones.local(upper_bone), bones.local(lower_bone), bones.rules);
    if rules.two_bone_ik_needs_normal_bones && [upper.inherit, lower.inherit] != [Inherit::Normal; 2] {
        return;
    }
    let (scale, lower_scale) = (upper.scale().map(f32::abs), lower[ScaleX].abs());
    let is_even = (scale.x - scale.y).abs() <= TINY;
    if !is_even || (rules.two_bone_ik_stretches_evenly && goal.flags.stretches) {
        lower[Y] = 0.0;
    }
    let (above, origin) = (bones.parent_of(upper_bone), upper.position());
    let upper_length = (above.to_local(bones.world[upper_bone].apply(lower.position())) - origin).magnitude();
    if upper_length < TINY && rules.ik_minds_zero_length {
        point(
            bones,
            upper_bone,
            &Goal { flags: IkFlags { compresses: false, ..goal.flags }, girth: Girth::Kept, ..*goal },
        );
        lower[Rotation] = 0.0;
        return bones.set_local(lower_bone, lower);
    }

    let lower_length = bones.data.bones[lower_bone].length * lower_scale;
    let reach = upper_length + lower_length * scale.x;
    let target =
        soften(above.to_local(goal.target) - origin, reach, goal.softness * scale.x * (lower_scale + 1.0) / 2.0);
    let [first, second] = if is_even {
        let (angles, is_out_of_reach) = bend_evenly(target, [upper_length, lower_length * scale.x], goal.bend());
        if is_out_of_reach && goal.flags.stretches && reach > TINY {
            let girth = if rules.two_bone_ik_stretches_evenly { goal.girth } else { Girth::Kept };
            Goal { girth, ..*goal }.stretch(&mut upper, target.magnitude() / reach);
        }
        angles
    } else {
        bend_unevenly(target, [upper_length, lower_length], scale, goal.bend())
    };

    let side = sign(upper[ScaleX]) * sign(upper[ScaleY]);
    let joint = side * angle(lower.position());
    upper[Rotation] += goal.mix * wrap(first - joint + half_turn_if(upper[ScaleX] < 0.0) - upper[Rotation]);
    lower[Rotation] +=
        goal.mix * wrap(side * (second + joint - lower[ShearX]) + half_turn_if(lower[ScaleX] < 0.0) - lower[Rotation]);
    if !rules.two_bone_ik_keeps_shear {
        (upper[ShearX], upper[ShearY]) = (0.0, 0.0);
    }
    bones.set_local(upper_bone, upper);
    bones.set_local(lower_bone, lower);
}

/// Draws a target in as it nears the end of `reach`, so that the limb does not snap straight.
fn soften(target: Vec2, reach: f32, softness: f32) -> Vec2 {
    let distance = target.magnitude();
    let excess = distance - reach + softness;
    if softness == 0.0 || excess <= 0.0 || distance == 0.0 {
        return target;
    }
    let left = (excess / (2.0 * softness)).min(1.0) - 1.0;
    target * (1.0 - (excess - softness * (1.0 - left * left)) / distance)
}

/// The upper bone's angle and the bend, by the law of cosines, and whether the target is too far.
pub(super) fn bend_evenly(target: Vec2, [upper, lower]: [f32; 2], bend: f32) -> ([f32; 2], bool) {
    let cosine = (target.magnitude2() - upper * upper - lower * lower) / (2.0 * upper * lower);
    // Unlike `clamp`, this also takes a NaN, from a bone that has no length, into range.
    let held = if cosine < 1.0 { cosine.max(-1.0) } else { 1.0 };
    let tip = vec2(upper + lower * held, lower * bend * (1.0 - held * held).sqrt());
    ([angle(target) - angle(tip), bend * held.acos().to_degrees()], cosine > 1.0)
}

/// Under uneven scale the tip runs on an ellipse, which is crossed with the circle through the target.
fn bend_unevenly(target: Vec2, [upper, lower]: [f32; 2], scale: Vec2, bend: f32) -> [f32; 2] {
    let (radii, distance2) = (scale * lower, target.magnitude2());
    let [a2, b2, length, radius2] = [radii.x * radii.x, radii.y * radii.y, upper, distance2].map(f64::from);
    let (square, linear, constant) = (b2 - a2, -2.0 * b2 * length, b2 * length * length + a2 * (radius2 - b2));
    // The root of smaller size, in the form that loses no digits. It is NaN if there is none.
    let x = (2.0 * constant / ((linear * linear - 4.0 * square * constant).sqrt() - linear)) as f32;
    if x * x <= distance2 {
        let y = bend * (distance2 - x * x).sqrt();
        return [angle(target) - angle(vec2(x, y)), angle(vec2((x - upper) * scale.y, y * scale.x))];
    }
    let tip = |degrees: f32| vec2(upper, 0.0) + direction(degrees).zip(radii, |a, b| a * b);
    let (reach2, turning) =
        (|degrees: f32| tip(degrees).magnitude2(), (-radii.x * upper / (a2 - b2) as f32).acos().to_degrees());
    let near = if reach2(turning) < reach2(180.0) { turning } else { 180.0 };
    let far = if reach2(turning) > reach2(0.0) { turning } else { 0.0 };
    let second = bend * if distance2 <= (reach2(near) + reach2(far)) / 2.0 { near } else { far };
    [angle(target) - angle(tip(second)), second]
}
