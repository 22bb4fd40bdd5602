//! Where the built-in emitters put their particles.

use std::f32::consts::TAU;
use std::rc::Rc;

use cgmath::InnerSpace;

use crate::base::{Aabb, Finite, Handle, Randomizer, Vec3, perpendicular_to, unit, vec3};
use crate::mesh::Mesh;

#[derive(Clone, Debug)]
pub(crate) enum EmitterShape {
    Point,
    Box(Aabb),
    Sphere { center: Vec3, radius: f32 },
    Ring { center: Vec3, radius: f32, thickness: f32 },
    Cylinder { base: Vec3, axis: Vec3, radius: f32, length: f32, is_hollow: bool },
    Mesh { mesh: Handle<Mesh>, faces: Rc<[Face]>, along_normals: bool },
}

#[derive(Debug)]
pub(crate) struct Face {
    corners: [Vec3; 3],
    normal: Vec3,
    /// Of this face and all before it, in any unit.
    area_so_far: f64,
}

impl EmitterShape {
    pub(super) fn surface_of(mesh: &Handle<Mesh>, along_normals: bool) -> Self {
        let mut area_so_far = 0.0;
        let faces = mesh.buffers().iter().flat_map(|buffer| buffer.geometry().triangles()).filter_map(|triangle| {
            let corners = triangle.map(|vertex| vertex.position);
            let across = (corners[1] - corners[0]).cross(corners[2] - corners[0]);
            let normal = unit(across)?;
            area_so_far += across.map(f64::from).magnitude();
            Some(Face { corners, normal, area_so_far })
        });
        Self::Mesh { mesh: mesh.grab(), faces: faces.collect(), along_normals }
    }

    /// A point, evenly spread, and the way to leave it if the shape decides that.
    pub(super) fn pick(&self, random: &Randomizer) -> (Vec3, Option<Vec3>) {
        let point = match *self {
            Self::Point => vec3(0.0, 0.0, 0.0),
            Self::Box(bounds) => bounds.min().zip(bounds.max(), |min, max| random.range(min..max)),
            Self::Sphere { center, radius } => center + random.direction() * (radius * random.fraction().cbrt()),
            Self::Ring { center, radius, thickness } => {
                let [inner, outer] = [-0.5, 0.5].map(|side| (radius + side * thickness).max(0.0).powi(2));
                center + spoke(Vec3::unit_y(), random) * random.range(inner..outer).sqrt()
            }
            Self::Cylinder { base, axis, radius, length, is_hollow } => {
                let reach = if is_hollow { radius } else { radius * random.fraction().sqrt() };
                base + axis * random.range(0.0..length) + spoke(axis, random) * reach
            }
            Self::Mesh { ref faces, along_normals, .. } => {
                let area = faces.last().map_or(0.0, |last| last.area_so_far) * f64::from(random.fraction());
                let face = faces.get(faces.partition_point(|face| face.area_so_far < area));
                let Some(&Face { corners: [a, b, c], normal, .. }) = face else { return (vec3(0.0, 0.0, 0.0), None) };
                let (out, across) = (random.fraction().sqrt(), random.fraction());
                return (a + (b - a + (c - b) * across) * out, along_normals.then_some(normal));
            }
        };
        (point, None)
    }
}

impl Finite for EmitterShape {
    fn is_all_finite(&self) -> bool {
        match *self {
            Self::Point | Self::Mesh { .. } => true,
            Self::Box(bounds) => bounds.is_all_finite(),
            Self::Sphere { center, radius } => center.is_all_finite() && radius.is_finite(),
            Self::Ring { center, radius, thickness } => center.is_all_finite() && (radius + thickness).is_finite(),
            Self::Cylinder { base, radius, length, .. } => base.is_all_finite() && (radius + length).is_finite(),
        }
    }
}

/// Any unit vector at right angles to the unit vector `axis`.
pub(super) fn spoke(axis: Vec3, random: &Randomizer) -> Vec3 {
    let (first, (sin, cos)) = (perpendicular_to(axis), random.range(0.0..TAU).sin_cos());
    first * cos + axis.cross(first) * sin
}
