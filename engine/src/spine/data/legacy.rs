//! Adapting a 3.4 export so that the rules of 3.5 can play it.

use std::cmp::Reverse;

use super::{ConstraintKind, ScalarProperty, SkeletonContent, Timeline};
use crate::spine::bone::{Channel, Inherit, LocalTransform};

/// Fills in the constraints' order, which 3.4 does not store. IK constraints run first, from the root outwards, and at
/// equal depth the later one in the file runs first. Path constraints follow, and then transform constraints.
pub(super) fn order_constraints(data: &mut SkeletonContent) {
    let mut depths = Vec::with_capacity(data.bones.len());
    for bone in &data.bones {
        depths.push(bone.parent.map_or(0_usize, |parent| depths[parent] + 1));
    }
    let of_kind = |kind| (0..data.constraints.len()).filter(|&index| data.constraints[index].kind() == kind).collect();
    let [mut iks, paths, transforms]: [Vec<usize>; 3] =
        [ConstraintKind::Ik, ConstraintKind::Path, ConstraintKind::Transform].map(of_kind);
    iks.sort_by_key(|&index| (depths[data.constraints[index].bones[0]], Reverse(index)));
    for (index, order) in [iks, paths, transforms].into_iter().flatten().zip(0..) {
        data.constraints[index].order = order;
    }
}

/// Warns once if 3.5 may pose a bone differently from 3.4. A bone that inherits only one of rotation and scale is posed
/// alike only under ancestors that have uniform, positive scale and no shear.
pub(super) fn warn_of_partial_inheritance(data: &SkeletonContent) {
    use Channel::{ScaleX, ScaleY, ShearX, ShearY};
    let is_skewed = |setup: &LocalTransform| {
        setup[ScaleX] != setup[ScaleY] || setup[ScaleX] <= 0.0 || setup[ShearX] != 0.0 || setup[ShearY] != 0.0
    };
    let mut may_skew: Vec<_> = data.bones.iter().map(|bone| is_skewed(&bone.setup)).collect();
    for timeline in data.animations.iter().flat_map(|animation| &animation.timelines) {
        if let Timeline::Scalar { property, setup, curve } = timeline
            && let ScalarProperty::Bone { bone, channel: ScaleX | ScaleY | ShearX | ShearY } = property
        {
            may_skew[*bone as usize] |= !curve.is_constant(*setup);
        }
    }
    for (index, bone) in data.bones.iter().enumerate() {
        let is_under_skew = bone.parent.is_some_and(|parent| may_skew[parent]);
        may_skew[index] |= is_under_skew;
        if is_under_skew && matches!(bone.setup.inherit, Inherit::NoScale | Inherit::NoRotationOrReflection) {
            log::warn!(
                "{}: the bone {:?} inherits only one of rotation and scale from bones that are scaled or sheared, so \
                 it is posed as Spine 3.5 would, which may differ from 3.4",
                data.file.display(),
                bone.name
            );
            return;
        }
    }
}
