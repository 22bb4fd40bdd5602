//! Position, rotation and scale, and their conversions to and from matrices and quaternions.
//!
//! cgmath's `Euler` is Rx Ry Rz and Irrlicht's is Rz Ry Rx, so none of this can be left to cgmath.

use cgmath::{Deg, InnerSpace, Matrix3, Quaternion, Rotation3, Vector3};

use super::{Finite, IntoVec3, Mat4, Quat, Vec3, perpendicular_to, try_normalize, vec3};

/// The cosine of the Y angle below which a matrix is taken to be in gimbal lock, and its Z angle to be 0.
const MATRIX_GIMBAL_LOCK: f64 = 1e-7;
/// The same for a quaternion, whose rounding errors add up to more.
const QUAT_GIMBAL_LOCK: f64 = 1e-6;

/// Scale, then rotation about X, Y and Z in that order, then translation: `T · Rz · Ry · Rx · S`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Transform {
    /// The translation.
    pub position: Vec3,
    /// Euler angles in degrees.
    pub rotation: Vec3,
    /// The scale factor along each axis.
    pub scale: Vec3,
}

impl Transform {
    /// The transform that changes nothing.
    pub const IDENTITY: Self =
        Self { position: vec3(0.0, 0.0, 0.0), rotation: vec3(0.0, 0.0, 0.0), scale: vec3(1.0, 1.0, 1.0) };

    /// A transform from its components, with `rotation` in degrees.
    pub fn new(position: impl IntoVec3, rotation: impl IntoVec3, scale: impl IntoVec3) -> Self {
        Self { position: position.into_vec3(), rotation: rotation.into_vec3(), scale: scale.into_vec3() }
    }

    /// Decomposes a matrix, dropping any shear. Only a matrix that mirrors gets a negative scale, along X.
    pub fn from_matrix(matrix: Mat4) -> Self {
        let mut scale = Vec3::from([matrix.x, matrix.y, matrix.z].map(|column| column.truncate().magnitude()));
        if mirrors(matrix) {
            scale.x = -scale.x;
        }
        Self {
            position: matrix.w.truncate(),
            rotation: matrix_to_euler(rotation_matrix_of(matrix), MATRIX_GIMBAL_LOCK),
            scale,
        }
    }

    /// The rotation as a quaternion.
    pub fn orientation(&self) -> Quat {
        euler_to_quat(self.rotation)
    }

    /// Sets the rotation from a quaternion of any length but zero. Of the two sets of Euler angles that fit, this takes
    /// the one with less rotation about X and Z, so 120 degrees about Y is (0, 120, 0).
    pub fn set_orientation(&mut self, orientation: Quat) {
        self.rotation = quat_to_euler(orientation);
    }

    /// The transform as a matrix.
    pub fn to_matrix(self) -> Mat4 {
        let scale = Mat4::from_nonuniform_scale(self.scale.x, self.scale.y, self.scale.z);
        Mat4::from_translation(self.position) * Mat4::from(euler_to_quat(self.rotation)) * scale
    }

    /// The transform `amount` of the way to `other`. Rotation is by slerp: along the shortest arc, with no gimbal lock.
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
        let Self { position, rotation, scale } = self;
        position.is_all_finite() && rotation.is_all_finite() && scale.is_all_finite()
    }
}

fn mirrors(matrix: Mat4) -> bool {
    matrix.x.truncate().cross(matrix.y.truncate()).dot(matrix.z.truncate()) < 0.0
}

/// The rotation that is left of `matrix` without its scale, its shear, and any mirroring, which is taken to be along X.
fn rotation_matrix_of(matrix: Mat4) -> Matrix3<f64> {
    let mut columns = [matrix.x, matrix.y, matrix.z].map(|column| column.truncate());
    if mirrors(matrix) {
        columns[0] = -columns[0];
    }
    let [x, y, z] = orthonormalize(columns).map(|axis| axis.map(f64::from));
    Matrix3::from_cols(x, y, z)
}

/// The rotation that [`Transform::from_matrix`] finds in `matrix`, as a quaternion.
pub(crate) fn rotation_of(matrix: Mat4) -> Quat {
    let rotation = Quaternion::from(rotation_matrix_of(matrix)).normalize();
    Quat::from_sv(rotation.s as f32, rotation.v.map(|part| part as f32))
}

/// An orthonormal basis that follows `columns`. An axis that a zero scale has collapsed is rebuilt from the others.
fn orthonormalize(columns: [Vec3; 3]) -> [Vec3; 3] {
    let first = (0..3).find(|&index| try_normalize(columns[index]).is_some()).unwrap_or(0);
    let [a, b, c] = [0, 1, 2].map(|offset| columns[(first + offset) % 3]);
    let a = try_normalize(a).unwrap_or(Vec3::unit_x());
    let b = try_normalize(a.cross(b).cross(a)).or(try_normalize(c.cross(a))).unwrap_or_else(|| perpendicular_to(a));
    let mut axes = [a, b, a.cross(b)];
    axes.rotate_right(first);
    axes
}

/// `rotation` at unit length. The result is NaN if `rotation` is zero or not finite.
#[inline]
pub(crate) fn normalize_quat(rotation: Quat) -> Quat {
    /// A quaternion whose squared length is this close to 1 is off by rounding alone, and keeps its bits.
    const UNIT_TOLERANCE: f32 = 4.0 * f32::EPSILON;
    if (rotation.magnitude2() - 1.0).abs() <= UNIT_TOLERANCE {
        return rotation;
    }
    // In f64 the squares neither overflow nor underflow.
    let unit = Quaternion::from_sv(f64::from(rotation.s), rotation.v.map(f64::from)).normalize();
    Quat::from_sv(unit.s as f32, unit.v.map(|part| part as f32))
}

/// Converts Irrlicht's Euler angles (about X, then Y, then Z) to a quaternion.
pub(crate) fn euler_to_quat(degrees: Vec3) -> Quat {
    Quat::from_angle_z(Deg(degrees.z)) * Quat::from_angle_y(Deg(degrees.y)) * Quat::from_angle_x(Deg(degrees.x))
}

/// Converts a quaternion to Irrlicht's Euler angles, in degrees from -180 to 180.
///
/// Every rotation has two sets of angles. This takes the set with less rotation about X and Z, so that adding to the Y
/// angle of an upright node turns it the same way whichever way it faces.
pub(crate) fn quat_to_euler(rotation: Quat) -> Vec3 {
    /// Keeps rounding from deciding between two sets that are equally good, as for half a turn about X or Z.
    const TIE_DEGREES: f32 = 1e-3;
    let matrix = Quaternion::from_sv(f64::from(rotation.s), rotation.v.map(f64::from)).normalize().into();
    let angles = matrix_to_euler(matrix, QUAT_GIMBAL_LOCK);
    if angles.x.abs() + angles.z.abs() <= 180.0 + TIE_DEGREES {
        return angles;
    }
    let half_turn = |degrees: f32| 180f32.copysign(degrees);
    vec3(angles.x - half_turn(angles.x), half_turn(angles.y) - angles.y, angles.z - half_turn(angles.z))
}

/// The Euler angles whose Y angle is from -90 to 90 degrees.
fn matrix_to_euler(m: Matrix3<f64>, gimbal_lock_cosine: f64) -> Vec3 {
    let cos_y = m.x.x.hypot(m.x.y);
    let z = if cos_y < gimbal_lock_cosine { 0.0 } else { m.x.y.atan2(m.x.x) };
    // Near y = ±90° (gimbal lock) z is ill-conditioned. Deriving x from the chosen z makes their errors cancel.
    let (sin_z, cos_z) = z.sin_cos();
    let x = (sin_z * m.z.x - cos_z * m.z.y).atan2(cos_z * m.y.y - sin_z * m.y.x);
    Vector3::new(x, (-m.x.z).atan2(cos_y), z).map(|radians| radians.to_degrees() as f32)
}
