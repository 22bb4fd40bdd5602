//! [`JointDrive`]: an override of one joint's animation.

use crate::animation::{JointTransform, unit_rotation};
use crate::base::{Finite, Quat, Vec3};

/// An override of one joint, applied on top of the joint's animation. Values are in the parent joint's space.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum JointDrive {
    /// Replaces the joint's position.
    Position(Vec3),
    /// Replaces the joint's rotation.
    Rotation(Quat),
    /// Adds this rotation to the animated one.
    Turn(Quat),
    /// Replaces the joint's scale.
    Scale(Vec3),
}

impl Finite for JointDrive {
    fn is_all_finite(&self) -> bool {
        match self {
            Self::Position(vector) | Self::Scale(vector) => vector.is_all_finite(),
            Self::Rotation(rotation) | Self::Turn(rotation) => rotation.s.is_finite() && rotation.v.is_all_finite(),
        }
    }
}

impl JointDrive {
    /// A joint's local transform with this drive applied.
    pub(super) fn applied_to(self, local: JointTransform) -> JointTransform {
        match self {
            Self::Position(position) => JointTransform { position, ..local },
            Self::Rotation(rotation) => JointTransform { rotation: unit_rotation(rotation), ..local },
            Self::Turn(turn) => JointTransform { rotation: unit_rotation(turn) * local.rotation, ..local },
            Self::Scale(scale) => JointTransform { scale, ..local },
        }
    }
}
