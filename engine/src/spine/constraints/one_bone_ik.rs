//! One-bone IK: rotating a bone to point at a target, and scaling it to reach.

use cgmath::InnerSpace;

use crate::base::Vec2;
use crate::spine::bone::Channel::*;
use crate::spine::bone::{Inherit, LocalTransform, MIN_LENGTH, angle, inherited_frame, inverse, lerp, wrap_degrees};
use crate::spine::data::{IkFlags, ScaleYMode};
use crate::spine::solver_bones::SolverBones;

/// What an IK constraint asks of its one or two bones in this frame.
#[derive(Clone, Copy)]
pub(super) struct IkGoal {
    /// In the skeleton's space.
    pub(super) target: Vec2,
    pub(super) mix: f32,
    pub(super) softness: f32,
    pub(super) flags: IkFlags,
    pub(super) scale_y_mode: ScaleYMode,
}

impl IkGoal {
    /// 1 if a limb bends anticlockwise, and otherwise -1.
    pub(super) fn bend_direction(&self) -> f32 {
        if self.flags.bend_positive { 1.0 } else { -1.0 }
    }

    /// Scales a bone towards `ratio` times its length, as far as the mix says.
    pub(super) fn apply_stretch(&self, local: &mut LocalTransform, ratio: f32) {
        let factor = lerp(1.0, ratio, self.mix);
        local[ScaleX] *= factor;
        local[ScaleY] *= match self.scale_y_mode {
            ScaleYMode::Unchanged => 1.0,
            ScaleYMode::Uniform => factor,
            // Below 0.7 the divisor levels off towards 0.25, so that a flattened bone stays finite.
            ScaleYMode::Volume if factor < 0.7 => (0.25 + 0.642_857 * factor).recip(),
            ScaleYMode::Volume => factor.recip(),
        };
    }
}

pub(super) fn solve_one_bone(bones: &mut SolverBones<'_>, bone: usize, goal: &IkGoal) {
    let mut local = bones.local(bone);
    let parent = bones.parent_world(bone);
    let world_to_target = goal.target - bones.world[bone].origin;
    let inherit = if bones.rules.ik_respects_inherit_mode { local.inherit } else { Inherit::Normal };
    let (to_target, inherited_degrees) = match inherit {
        Inherit::OnlyTranslation => (world_to_target, 0.0),
        Inherit::NoRotationOrReflection => {
            let frame = inherited_frame(inherit, &parent, 0.0);
            (inverse(frame.axes) * (goal.target - parent.origin) - local.position(), frame.degrees)
        }
        _ => (parent.to_local(goal.target) - local.position(), 0.0),
    };
    let delta = angle(to_target) + inherited_degrees - local[ShearX] - local[Rotation];
    local[Rotation] += goal.mix * wrap_degrees(delta + half_turn_if(local[ScaleX] < 0.0));

    let length = bones.data.bones[bone].length * local[ScaleX];
    let distance = match inherit {
        Inherit::NoScale | Inherit::NoScaleOrReflection => world_to_target.magnitude(),
        _ => to_target.magnitude(),
    };
    let must_scale = (goal.flags.compress && distance < length) || (goal.flags.stretch && distance > length);
    if length > MIN_LENGTH && must_scale {
        goal.apply_stretch(&mut local, distance / length);
    }
    bones.set_local(bone, local);
}

/// The extra rotation, in degrees, of a bone that points backwards because its x scale is negative.
pub(super) fn half_turn_if(is_backwards: bool) -> f32 {
    if is_backwards { 180.0 } else { 0.0 }
}
