//! The shape of a query in double precision, and the probes that stand for it in world space and in a node's own space.

use cgmath::{InnerSpace, Matrix3, SquareMatrix, Zero};

use super::triangle::Triangle;
use super::{DVec3, to_f32, to_f64};
use crate::base::{Affine, Probe, Vec3, vec3};

/// An axis-aligned box whose centre moves from `start` to `start + displacement`.
#[derive(Clone, Copy)]
pub(super) struct SweptBox {
    pub(super) start: DVec3,
    pub(super) displacement: DVec3,
    pub(super) half_extents: DVec3,
}

impl SweptBox {
    pub(super) fn at_rest(center: DVec3, half_extents: DVec3) -> Self {
        Self { start: center, displacement: DVec3::zero(), half_extents }
    }
}

/// What the broad phase knows of a query.
#[derive(Clone, Copy)]
pub(super) enum QueryShape {
    /// The query's keys are fractions of the sweep.
    Sweep(SweptBox),
    /// Its keys are distances from this point.
    Point(DVec3),
}

impl QueryShape {
    #[inline]
    pub(super) fn probe(&self) -> Probe {
        match *self {
            Self::Sweep(SweptBox { start, displacement, half_extents }) => {
                Probe::sweep(to_f32(start), to_f32(displacement), to_f32(half_extents))
            }
            Self::Point(point) => Probe::point(to_f32(point), vec3(1.0, 1.0, 1.0)),
        }
    }
}

/// A node's absolute transform.
pub(super) struct NodeSpace {
    /// The rotation and scale.
    linear: Matrix3<f64>,
    translation: DVec3,
    is_mirrored: bool,
}

impl NodeSpace {
    #[inline]
    pub(super) fn new(to_world: &Affine) -> Self {
        let column = |index: usize| to_f64(to_world.column(index));
        let linear = Matrix3::from_cols(column(0), column(1), column(2));
        Self { linear, translation: column(3), is_mirrored: linear.determinant() < 0.0 }
    }

    #[inline]
    pub(super) fn point_to_world(&self, point: Vec3) -> DVec3 {
        self.linear * to_f64(point) + self.translation
    }

    /// A mirroring transform reverses the winding order, so two corners are then swapped to keep the front face.
    #[inline]
    pub(super) fn triangle_to_world(&self, &[a, b, c]: &[Vec3; 3]) -> Triangle {
        let (b, c) = if self.is_mirrored { (c, b) } else { (b, c) };
        Triangle([self.point_to_world(a), self.point_to_world(b), self.point_to_world(c)])
    }

    /// A probe in the node's space whose keys are no greater than those of `shape` in world space.
    #[inline]
    pub(super) fn local_probe(&self, shape: &QueryShape) -> Probe {
        let Some(inverse) = self.linear.invert() else { return self.flattened_probe(shape) };
        match *shape {
            QueryShape::Sweep(SweptBox { start, displacement, half_extents }) => {
                let spread = |axis: usize| inverse[axis].map(f64::abs) * half_extents[axis];
                Probe::sweep(
                    to_f32(inverse * (start - self.translation)),
                    to_f32(inverse * displacement),
                    to_f32(spread(0) + spread(1) + spread(2)),
                )
            }
            QueryShape::Point(point) => Probe::point(to_f32(inverse * (point - self.translation)), self.least_scales()),
        }
    }

    /// As `local_probe`, for a node that is scaled to 0 along an axis. The probe spans the whole of that axis.
    #[cold]
    fn flattened_probe(&self, shape: &QueryShape) -> Probe {
        let Some(axis) = (0..3).find(|&axis| self.linear[axis].is_zero()) else { return Probe::EVERYTHING };
        let mut linear = self.linear;
        linear[axis] = linear[(axis + 1) % 3].cross(linear[(axis + 2) % 3]);
        if linear.invert().is_none() {
            return Probe::EVERYTHING;
        }
        Self { linear, ..*self }.local_probe(shape).spanning(axis)
    }

    /// Factors for the node's axes that never make a distance longer than the transform does.
    fn least_scales(&self) -> Vec3 {
        let [x, y, z] = [0, 1, 2].map(|axis| self.linear[axis].normalize());
        let [xy, yz, zx] = [x.dot(y), y.dot(z), z.dot(x)].map(f64::abs);
        // Gershgorin's bound on how much a shear shortens a distance.
        let shrinking = (1.0 - (xy + zx).max(xy + yz).max(yz + zx)).max(0.0).sqrt();
        to_f32(DVec3::from([0, 1, 2].map(|axis| self.linear[axis].magnitude() * shrinking)))
    }
}
