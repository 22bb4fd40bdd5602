//! The bones as constraints see them during a solve, and the drives that code puts on bones.
//!
//! Write a bone through `set_local` or `set_world`, which keep its local and world transforms consistent.

use super::bone::{
    BoneTransform, Channel, Inherit, LocalTransform, UnskewedTransform, angle, inherited_frame, inverse,
};
use super::data::SkeletonContent;
use super::version::{Recovery, Rules};
use crate::base::{Finite, Vec2};

/// An override that code puts on a bone, on top of its animations. Points are in the skeleton's space.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum BoneDrive {
    /// Moves the bone to a point. On the target of an IK constraint, this makes the limb reach for that point.
    Position(Vec2),
    /// Rotates the bone so that it points at a point.
    Aim(Vec2),
    /// Sets the bone's rotation relative to its parent, in degrees.
    Rotation(f32),
    /// Sets the bone's local scale.
    Scale(Vec2),
}

impl Finite for BoneDrive {
    fn is_all_finite(&self) -> bool {
        match self {
            Self::Position(vector) | Self::Aim(vector) | Self::Scale(vector) => vector.is_all_finite(),
            Self::Rotation(degrees) => degrees.is_finite(),
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct DrivenBone {
    pub(super) bone: usize,
    pub(super) drive: BoneDrive,
}

/// The bones during one solve, as constraints read and write them. Each slice but `drives` is indexed by bone.
pub(super) struct SolverBones<'a> {
    pub(super) data: &'a SkeletonContent,
    pub(super) rules: &'a Rules,
    /// The local transforms that the animations gave.
    pub(super) animated: &'a [LocalTransform],
    /// The local transforms that the world transforms were last computed from. Constraints change these and never
    /// `animated`, so nothing accumulates from frame to frame.
    pub(super) applied: &'a mut Vec<LocalTransform>,
    pub(super) world: &'a mut [BoneTransform],
    /// Empty unless `Rules::bones_never_skew`.
    pub(super) unskewed: &'a mut [UnskewedTransform],
    /// Whether a constraint has edited the world transform, and `applied` has yet to be recovered from it.
    pub(super) is_applied_stale: &'a mut [bool],
    /// Sorted by bone.
    pub(super) drives: &'a [DrivenBone],
}

impl SolverBones<'_> {
    #[inline]
    pub(super) fn parent_world(&self, bone: usize) -> BoneTransform {
        self.data.bones[bone].parent.map_or(BoneTransform::IDENTITY, |parent| self.world[parent])
    }

    pub(super) fn parent_unskewed(&self, bone: usize) -> UnskewedTransform {
        self.data.bones[bone].parent.map_or(UnskewedTransform::IDENTITY, |parent| self.unskewed[parent])
    }

    /// The bone's applied transform, which is first recovered from the world transform if it is stale.
    pub(super) fn local(&mut self, bone: usize) -> LocalTransform {
        if self.is_applied_stale[bone] {
            self.recover(bone);
        }
        self.applied[bone]
    }

    /// Replaces the bone's applied transform, and computes its world transform from that.
    pub(super) fn set_local(&mut self, bone: usize, local: LocalTransform) {
        self.applied[bone] = local;
        self.is_applied_stale[bone] = false;
        self.compute_world(bone);
    }

    /// Replaces the bone's world transform. Its applied transform follows when the version's `Recovery` says.
    pub(super) fn set_world(&mut self, bone: usize, world: BoneTransform) {
        self.world[bone] = world;
        match self.rules.recovery {
            Recovery::Lazy => self.is_applied_stale[bone] = true,
            Recovery::Immediate | Recovery::ByInheritance => self.recover(bone),
            // The update order has a `SolveStep::Recover` for the bone.
            Recovery::Exact => {}
        }
    }

    /// Runs a `SolveStep::Bone`.
    #[inline]
    pub(super) fn update(&mut self, bone: usize, applies_drive: bool) {
        if self.rules.bone_steps_reset_applied {
            self.applied[bone] = self.animated[bone];
            self.is_applied_stale[bone] = false;
        }
        if !self.drives.is_empty() && applies_drive {
            self.applied[bone] = self.driven(bone, self.applied[bone]);
        }
        self.compute_world(bone);
    }

    #[inline(always)]
    fn compute_world(&mut self, bone: usize) {
        self.world[bone] = self.applied[bone].world_transform(&self.parent_world(bone), self.rules);
        if self.rules.bones_never_skew {
            self.unskewed[bone] = self.parent_unskewed(bone).child(&self.applied[bone]);
            self.world[bone].axes = self.unskewed[bone].axes();
        }
    }

    pub(super) fn recover(&mut self, bone: usize) {
        let parent = self.parent_world(bone);
        let animated_rotation = self.animated[bone][Channel::Rotation];
        self.applied[bone].recover(&parent, &self.world[bone], animated_rotation, self.rules.recovery);
        self.is_applied_stale[bone] = false;
    }

    /// The bone's local transform after its animations and its drive, and before any constraint.
    pub(super) fn unconstrained(&self, bone: usize) -> LocalTransform {
        self.driven(bone, self.animated[bone])
    }

    /// `local` with the bone's drive applied, if the bone has one.
    pub(super) fn driven(&self, bone: usize, mut local: LocalTransform) -> LocalTransform {
        let Ok(index) = self.drives.binary_search_by_key(&bone, |driven| driven.bone) else { return local };
        let parent = self.parent_world(bone);
        match self.drives[index].drive {
            BoneDrive::Position(point) => local.set_position(parent.to_local(point)),
            BoneDrive::Rotation(degrees) => local[Channel::Rotation] = degrees,
            BoneDrive::Scale(scale) => (local[Channel::ScaleX], local[Channel::ScaleY]) = scale.into(),
            BoneDrive::Aim(point) => {
                let inherit = if local.inherit.has_rotation() { Inherit::Normal } else { local.inherit };
                let frame = inherited_frame(inherit, &parent, 0.0);
                let to_point = inverse(frame.axes) * (point - parent.apply(local.position()));
                local[Channel::Rotation] =
                    frame.degrees + angle(to_point * local[Channel::ScaleX].signum()) - local[Channel::ShearX];
            }
        }
        local
    }
}
