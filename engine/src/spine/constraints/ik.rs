//! Turning one bone or two towards a target.

use cgmath::InnerSpace;

use super::two_bones::{bend_evenly, reach_with_two};
use crate::base::{Vec2, vec2};
use crate::spine::bone::Channel::*;
use crate::spine::bone::{Inherit, Local, Mat2, TINY, angle, frame_of, inverse, lerp, wrap};
use crate::spine::data::{Dials, Girth, IkFlags};
use crate::spine::rig::Bones;

#[derive(Clone, Copy)]
pub(super) struct Goal {
    pub(super) target: Vec2,
    pub(super) mix: f32,
    pub(super) softness: f32,
    pub(super) flags: IkFlags,
    pub(super) girth: Girth,
}

impl Goal {
    pub(super) fn bend(&self) -> f32 {
        if self.flags.bends_positively { 1.0 } else { -1.0 }
    }

    /// Stretches a bone that is `ratio` times too short.
    pub(super) fn stretch(&self, local: &mut Local, ratio: f32) {
        let factor = lerp(1.0, ratio, self.mix);
        local[ScaleX] *= factor;
        local[ScaleY] *= match self.girth {
            Girth::Kept => 1.0,
            Girth::Uniform => factor,
            Girth::Volume => if factor < 0.7 { 0.25 + 0.642_857 * factor } else { factor }.recip(),
        };
    }
}

pub(in crate::spine) fn reach(bones: &mut Bones<'_>, moved: &[usize], target: usize, girth: Girth, dials: &Dials) {
    let goal = Goal {
        target: bones.world[target].origin,
        mix: dials.values[0],
        softness: dials.values[1],
        flags: dials.ik,
        girth,
    };
    match *moved {
        [_, lower] if goal.mix == 0.0 && bones.rules.steps_start_afresh => {
            bones.set_local(lower, bones.unconstrained(lower))
        }
        _ if goal.mix == 0.0 => {}
        [bone] if bones.rules.bones_stay_square => point_square(bones, bone, &goal),
        [upper, lower] if bones.rules.bones_stay_square => bend_square(bones, [upper, lower], &goal),
        [bone] => point(bones, bone, &goal),
        [upper, lower] => {
            if bones.rules.steps_start_afresh {
                // The lower bone has had no step of its own.
                bones.applied[lower] = bones.driven(lower, bones.applied[lower]);
            }
            reach_with_two(bones, [upper, lower], &goal)
        }
        _ => {}
    }
}

pub(super) fn point(bones: &mut Bones<'_>, bone: usize, goal: &Goal) {
    let (mut local, parent, in_world) =
        (bones.local(bone), bones.parent_of(bone), goal.target - bones.world[bone].origin);
    let inherit = if bones.rules.ik_minds_inheritance { local.inherit } else { Inherit::Normal };
    let (way, degrees) = match inherit {
        Inherit::OnlyTranslation => (in_world, 0.0),
        Inherit::NoRotationOrReflection => {
            let (axes, degrees) = frame_of(inherit, &parent, 0.0);
            (inverse(axes) * (goal.target - parent.origin) - local.position(), degrees)
        }
        _ => (parent.to_local(goal.target) - local.position(), 0.0),
    };
    local[Rotation] +=
        goal.mix * wrap(angle(way) + degrees - local[ShearX] - local[Rotation] + half_turn_if(local[ScaleX] < 0.0));

    let length = bones.data.bones[bone].length * local[ScaleX];
    let distance =
        if matches!(inherit, Inherit::NoScale | Inherit::NoScaleOrReflection) { in_world } else { way }.magnitude();
    if length > TINY && (goal.flags.compresses && distance < length || goal.flags.stretches && distance > length) {
        goal.stretch(&mut local, distance / length);
    }
    bones.set_local(bone, local);
}

pub(super) fn half_turn_if(is_backwards: bool) -> f32 {
    if is_backwards { 180.0 } else { 0.0 }
}

fn point_square(bones: &mut Bones<'_>, bone: usize, goal: &Goal) {
    let (local, degrees) = (bones.unconstrained(bone), angle(goal.target - bones.world[bone].origin));
    let inherited = if local.inherit.has_rotation() { bones.square_above(bone).degrees } else { 0.0 };
    let wanted = if bones.squares[bone].is_mirrored() { -degrees } else { degrees } - inherited;
    bones.applied[bone][Rotation] = lerp(local[Rotation], wanted, goal.mix);
}

fn bend_square(bones: &mut Bones<'_>, [upper, lower]: [usize; 2], goal: &Goal) {
    let (above, square) = (bones.parent_of(upper), bones.square_above(upper));
    let (Mat2 { x, y }, flip) = (above.axes, if square.is_mirrored() { -1.0 } else { 1.0 });
    let (way, times) = (goal.target - above.origin, |a: Vec2, b: Vec2| a.zip(b, |a, b| a * b));
    // Not a true inverse under uneven scale, but it is what these exports were animated against.
    let target = vec2(flip * x.x * way.x - y.x * way.y, flip * y.y * way.y - x.y * way.x) / above.determinant();
    let target = times(target - bones.applied[upper].position(), square.scale);
    let joint = times(bones.applied[lower].position(), bones.squares[upper].scale);
    let lengths = [joint.magnitude(), bones.data.bones[lower].length * bones.squares[lower].scale.x];
    if lengths[0] * lengths[1] < TINY || !target.magnitude2().is_finite() {
        return;
    }
    let ([first, second], _) = bend_evenly(target, lengths, goal.bend());
    for (bone, wanted) in [(upper, first - angle(joint)), (lower, second + angle(joint))] {
        let degrees = bones.unconstrained(bone)[Rotation];
        bones.applied[bone][Rotation] = degrees + goal.mix * wrap(wanted - degrees);
    }
}
