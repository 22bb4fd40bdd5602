//! The curve that `FollowSpline` and the spline actions share.

use crate::base::Vec3;

/// The point at the parameter `u`, from 0 to 1, of the cubic Hermite segment between `from` and `to`.
///
/// The tangent at each end is the difference between that point's two neighbours, times `tangent_scale`. A scale of 0.5
/// gives a Catmull-Rom spline.
pub(super) fn cardinal_spline([before, from, to, after]: [Vec3; 4], tangent_scale: f32, u: f32) -> Vec3 {
    let tangents = (to - before) * (u * (u - 1.0) * (u - 1.0)) + (after - from) * (u * u * (u - 1.0));
    from + (to - from) * (u * u * (3.0 - 2.0 * u)) + tangents * tangent_scale
}
