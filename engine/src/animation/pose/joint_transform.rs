//! [`JointTransform`]: one joint's position, rotation and scale.

use cgmath::{InnerSpace, One};

use crate::base::{Finite, IntoVec3, Mat4, Quat, Transform, Vec3, euler_to_quat, vec3};

/// A joint's transform relative to its parent: scale, then rotation, then translation.
///
/// A joint's rotation is a quaternion, where a node's [`Transform`] has Euler angles.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct JointTransform {
    /// The translation, in the parent joint's space.
    pub position: Vec3,
    /// The rotation, in the parent joint's space.
    pub rotation: Quat,
    /// The scale factor along each of the joint's own axes.
    pub scale: Vec3,
}

impl JointTransform {
    /// The transform that changes nothing.
    pub const IDENTITY: Self =
        Self { position: vec3(0.0, 0.0, 0.0), rotation: Quat::new(1.0, 0.0, 0.0, 0.0), scale: vec3(1.0, 1.0, 1.0) };

    /// A transform from its components.
    pub fn new(position: impl IntoVec3, rotation: Quat, scale: impl IntoVec3) -> Self {
        Self { position: position.into_vec3(), rotation, scale: scale.into_vec3_or(1.0) }
    }

    /// Decomposes a matrix, dropping any shear. Only a matrix that mirrors gets a negative scale, along X.
    pub fn from_matrix(matrix: Mat4) -> Self {
        let Transform { position, rotation, scale } = Transform::from_matrix(matrix);
        Self { position, rotation: euler_to_quat(rotation), scale }
    }

    /// The transform as a matrix. The rotation must have unit length.
    pub fn to_matrix(self) -> Mat4 {
        let Mat4 { x, y, z, .. } = self.rotation.into();
        Mat4::from_cols(x * self.scale.x, y * self.scale.y, z * self.scale.z, self.position.extend(1.0))
    }
}

impl Default for JointTransform {
    fn default() -> Self {
        Self::IDENTITY
    }
}

impl Finite for JointTransform {
    fn is_all_finite(&self) -> bool {
        let Self { position, rotation, scale } = self;
        position.is_all_finite() && rotation.s.is_finite() && rotation.v.is_all_finite() && scale.is_all_finite()
    }
}

/// `rotation` at unit length, or the identity if its length is zero or not finite.
pub(crate) fn unit_rotation(rotation: Quat) -> Quat {
    if rotation.magnitude2().is_normal() { rotation.normalize() } else { Quat::one() }
}
