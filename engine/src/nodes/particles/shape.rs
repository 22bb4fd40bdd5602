//! The shapes that the built-in emitters spawn particles in.

use std::f32::consts::TAU;
use std::rc::Rc;

use cgmath::InnerSpace;

use crate::base::{Aabb, Finite, Handle, Randomizer, Vec3, perpendicular_to, try_normalize, vec3};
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
    /// The area of this face and all earlier ones, in any unit, for choosing a face by binary search.
    cumulative_area: f64,
}

pub(super) struct SpawnPoint {
    pub(super) position: Vec3,
    /// The direction of emission, if the shape decides that and not the emitter.
    pub(super) direction: Option<Vec3>,
}

impl EmitterShape {
    pub(super) fn surface_of(mesh: &Handle<Mesh>, along_normals: bool) -> Self {
        let mut cumulative_area = 0.0;
        let faces = mesh.buffers().iter().flat_map(|buffer| buffer.geometry().triangles()).filter_map(|triangle| {
            let corners = triangle.map(|vertex| vertex.position);
            let area_vector = (corners[1] - corners[0]).cross(corners[2] - corners[0]);
            let normal = try_normalize(area_vector)?;
            cumulative_area += area_vector.map(f64::from).magnitude();
            Some(Face { corners, normal, cumulative_area })
        });
        Self::Mesh { mesh: mesh.grab(), faces: faces.collect(), along_normals }
    }

    /// A random point, uniformly distributed over the shape.
    pub(super) fn sample(&self, random: &Randomizer) -> SpawnPoint {
        let position = match *self {
            Self::Point => vec3(0.0, 0.0, 0.0),
            Self::Box(bounds) => bounds.min().zip(bounds.max(), |min, max| random.range(min..max)),
            Self::Sphere { center, radius } => center + random.direction() * (radius * random.fraction().cbrt()),
            Self::Ring { center, radius, thickness } => {
                let [inner, outer] = [-0.5, 0.5].map(|side| (radius + side * thickness).max(0.0).powi(2));
                center + random_perpendicular(Vec3::unit_y(), random) * random.range(inner..outer).sqrt()
            }
            Self::Cylinder { base, axis, radius, length, is_hollow } => {
                let distance = if is_hollow { radius } else { radius * random.fraction().sqrt() };
                base + axis * random.range(0.0..length) + random_perpendicular(axis, random) * distance
            }
            Self::Mesh { ref faces, along_normals, .. } => {
                let area = faces.last().map_or(0.0, |last| last.cumulative_area) * f64::from(random.fraction());
                let face = faces.get(faces.partition_point(|face| face.cumulative_area < area));
                let Some(&Face { corners: [a, b, c], normal, .. }) = face else { return Self::Point.sample(random) };
                // The square root makes the distribution uniform over the triangle.
                let from_a = random.fraction().sqrt();
                let from_b_to_c = random.fraction();
                let position = a + (b - a + (c - b) * from_b_to_c) * from_a;
                return SpawnPoint { position, direction: along_normals.then_some(normal) };
            }
        };
        SpawnPoint { position, direction: None }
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

/// A random unit vector at right angles to the unit vector `axis`.
pub(super) fn random_perpendicular(axis: Vec3, random: &Randomizer) -> Vec3 {
    let first = perpendicular_to(axis);
    let (sin, cos) = random.range(0.0..TAU).sin_cos();
    first * cos + axis.cross(first) * sin
}
