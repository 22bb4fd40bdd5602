//! Many copies of a small geometry, moved into place on the CPU and joined into one buffer.
//!
//! A software renderer starts its whole pipeline afresh for each instance, so there this beats instancing. Triangles
//! that face away are dropped on the way, by one dot product each.

use cgmath::{InnerSpace, Vector4};

use super::buffers::{GpuVertex, Streams};
use crate::base::{Affine, Color, Vec3, vec3};
use crate::video::{Culling, Geometry};

/// Larger geometry is instanced on any renderer.
pub(super) const MOST_VERTICES: usize = 256;

/// A geometry in the form that merging reads.
pub(in crate::video) struct MergeSource {
    vertices: Vec<GpuVertex>,
    triangles: Vec<Triangle>,
}

struct Triangle {
    corners: [u8; 3],
    /// Positive for points in front of the triangle.
    plane: Vector4<f32>,
}

impl MergeSource {
    pub(super) fn new(geometry: &Geometry) -> Self {
        let triangles = geometry.indices().as_chunks::<3>().0.iter().zip(geometry.triangles());
        let triangles = triangles.map(|(corners, [a, b, c])| {
            let normal = (b.position - a.position).cross(c.position - a.position);
            Triangle { corners: corners.map(|index| index as u8), plane: normal.extend(-normal.dot(a.position)) }
        });
        Self { vertices: geometry.vertices().iter().map(GpuVertex::from).collect(), triangles: triangles.collect() }
    }

    /// Stages one copy. There must be room for [`MOST_VERTICES`] more within 16-bit indices.
    pub(super) fn stage(
        &self,
        streams: &mut Streams,
        (transform, tint): (&Affine, Color),
        viewpoint: Vector4<f32>,
        culling: Culling,
    ) {
        const NOT_STAGED: u16 = u16::MAX;
        let normal_columns = transform.normal_columns();
        let viewpoint = to_local(viewpoint, transform, &normal_columns);
        let (mirrors, a_tint) = (transform.mirrors(), tint.to_rgba8());
        let [x, y, z] = normal_columns;

        let mut staged_as = [NOT_STAGED; MOST_VERTICES];
        let mut stage_vertex = |corner: u8| {
            let index = &mut staged_as[usize::from(corner)];
            if *index == NOT_STAGED {
                let vertex = self.vertices[usize::from(corner)];
                let a_position = transform.apply(vertex.a_position.into()).into();
                let a_normal = (x * vertex.a_normal[0] + y * vertex.a_normal[1] + z * vertex.a_normal[2]).into();
                *index = streams.vertices.staged.len() as u16;
                streams.vertices.staged.push(GpuVertex { a_position, a_normal, a_tint, ..vertex });
            }
            *index
        };
        for triangle in &self.triangles {
            let side = triangle.plane.dot(viewpoint);
            if (culling == Culling::Back && side < 0.0) || (culling == Culling::Front && side > 0.0) {
                continue;
            }
            let [a, b, c] = triangle.corners.map(&mut stage_vertex);
            streams.indices.staged.extend(if mirrors { [a, c, b] } else { [a, b, c] });
        }
    }
}

/// `viewpoint` in the geometry's own space, times a positive factor that spares a division.
fn to_local(viewpoint: Vector4<f32>, transform: &Affine, [x, y, z]: &[Vec3; 3]) -> Vector4<f32> {
    let offset = viewpoint.truncate() - transform.position() * viewpoint.w;
    vec3(x.dot(offset), y.dot(offset), z.dot(offset)).extend(viewpoint.w * x.dot(transform.column(0)))
}
