//! Converts ufbx's right-handed `f64` values to the engine's, which are mirrored in X.

use crate::base::{Error, ErrorKind, Mat4, Quat, Result, Vec3, vec3};

/// A point, an offset or a normal.
pub(super) fn mirrored(vector: ufbx::Vec3) -> Vec3 {
    vec3(-vector.x as f32, vector.y as f32, vector.z as f32)
}

pub(super) fn scale(scale: ufbx::Vec3) -> Vec3 {
    vec3(scale.x as f32, scale.y as f32, scale.z as f32)
}

pub(super) fn rotation(rotation: ufbx::Quat) -> Quat {
    Quat::new(rotation.w as f32, rotation.x as f32, -rotation.y as f32, -rotation.z as f32)
}

pub(super) fn matrix(m: &ufbx::Matrix) -> Mat4 {
    let columns = [
        [m.m00, -m.m10, -m.m20, 0.0],
        [-m.m01, m.m11, m.m21, 0.0],
        [-m.m02, m.m12, m.m22, 0.0],
        [-m.m03, m.m13, m.m23, 1.0],
    ];
    columns.map(|column| column.map(|number| number as f32)).into()
}

/// For a value whose damage spoils only the look of a surface.
pub(super) fn finite_or(number: f64, default: f32) -> f32 {
    if (number as f32).is_finite() { number as f32 } else { default }
}

/// Fails unless all of `numbers` are finite. They are `what` of `owner`.
pub(super) fn require_finite(numbers: &[f32], what: &str, owner: &ufbx::Element) -> Result<()> {
    if numbers.iter().all(|number| number.is_finite()) {
        return Ok(());
    }
    Err(Error::new(ErrorKind::Malformed, format!("{what} of \"{:.60}\" is not a finite number", &*owner.name)))
}
