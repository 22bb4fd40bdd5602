//! Position, rotation and scale, and their conversions to and from matrices and quaternions.
//!
//! cgmath's `Euler` is Rx Ry Rz and Irrlicht's is Rz Ry Rx, so none of this can be left to cgmath.

use cgmath::{Deg, InnerSpace, Matrix3, Quaternion, Rotation3, Vector3};

use super::{Finite, IntoVec3, Mat4, Quat, Vec3, perpendicular_to, unit, vec3};

/// A placement that scales, then turns about X, then Y, then Z, then moves: `T · Rz · Ry · Rx · S`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Transform {
    /// Where the origin goes.
    pub position: Vec3,
    /// Euler angles in degrees.
    pub rotation: Vec3,
    /// The factor along each axis.
    pub scale: Vec3,
}

impl Transform {
    /// Changes nothing.
    pub const IDENTITY: Self =
        Self { position: vec3(0.0, 0.0, 0.0), rotation: vec3(0.0, 0.0, 0.0), scale: vec3(1.0, 1.0, 1.0) };

    /// A placement from its parts, with `rotation` in degrees.
    pub fn new(position: impl IntoVec3, rotation: impl IntoVec3, scale: impl IntoVec3) -> Self {
        Self { position: position.into_vec3(), rotation: rotation.into_vec3(), scale: scale.into_vec3() }
    }

    /// Splits a matrix, dropping any shear. Only a matrix that mirrors gets a negative scale, along X.
    pub fn from_matrix(matrix: Mat4) -> Self {
        let mut columns = [matrix.x, matrix.y, matrix.z].map(|column| column.truncate());
        let mut scale = Vec3::from(columns.map(InnerSpace::magnitude));
        if columns[0].cross(columns[1]).dot(columns[2]) < 0.0 {
            (scale.x, columns[0]) = (-scale.x, -columns[0]);
        }
        let [x, y, z] = orthonormal(columns).map(|axis| axis.map(f64::from));
        Self { position: matrix.w.truncate(), rotation: euler_of(Matrix3::from_cols(x, y, z)), scale }
    }

    /// The placement as one matrix.
    pub fn to_matrix(self) -> Mat4 {
        let scale = Mat4::from_nonuniform_scale(self.scale.x, self.scale.y, self.scale.z);
        Mat4::from_translation(self.position) * Mat4::from(euler_to_quat(self.rotation)) * scale
    }

    /// The placement `amount` of the way to `other`. It turns along the shortest arc, with no gimbal lock.
    #[must_use]
    pub fn interpolate(self, other: Self, amount: f32) -> Self {
        Self {
            position: self.position + (other.position - self.position) * amount,
            rotation: quat_to_euler(euler_to_quat(self.rotation).slerp(euler_to_quat(other.rotation), amount)),
            scale: self.scale + (other.scale - self.scale) * amount,
        }
    }
}

impl Default for Transform {
    fn default() -> Self {
        Self::IDENTITY
    }
}

impl Finite for Transform {
    fn is_all_finite(&self) -> bool {
        [self.position, self.rotation, self.scale].iter().all(Finite::is_all_finite)
    }
}

/// Three unit axes at right angles that follow `columns`, making up any that a zero scale has wiped out.
fn orthonormal(columns: [Vec3; 3]) -> [Vec3; 3] {
    let first = (0..3).find(|&index| unit(columns[index]).is_some()).unwrap_or(0);
    let [a, b, c] = [0, 1, 2].map(|offset| columns[(first + offset) % 3]);
    let a = unit(a).unwrap_or(Vec3::unit_x());
    let b = unit(a.cross(b).cross(a)).or(unit(c.cross(a))).unwrap_or_else(|| perpendicular_to(a));
    let mut axes = [a, b, a.cross(b)];
    axes.rotate_right(first);
    axes
}

pub(crate) fn euler_to_quat(degrees: Vec3) -> Quat {
    Quat::from_angle_z(Deg(degrees.z)) * Quat::from_angle_y(Deg(degrees.y)) * Quat::from_angle_x(Deg(degrees.x))
}

pub(crate) fn quat_to_euler(rotation: Quat) -> Vec3 {
    euler_of(Quaternion::from_sv(f64::from(rotation.s), rotation.v.map(f64::from)).normalize().into())
}

fn euler_of(m: Matrix3<f64>) -> Vec3 {
    let cos_y = m.x.x.hypot(m.x.y);
    let z = if cos_y < 1e-7 { 0.0 } else { m.x.y.atan2(m.x.x) };
    // Near y = ±90° z is ill-conditioned. Taking x from what z leaves over makes their errors cancel.
    let (sin_z, cos_z) = z.sin_cos();
    let x = (sin_z * m.z.x - cos_z * m.z.y).atan2(cos_z * m.y.y - sin_z * m.y.x);
    Vector3::new(x, (-m.x.z).atan2(cos_y), z).map(|radians| radians.to_degrees() as f32)
}
