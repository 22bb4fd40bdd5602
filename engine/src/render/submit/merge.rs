//! Dynamic batching: the instances of a small geometry are transformed on the CPU and merged into one buffer.
//!
//! A software renderer starts its whole pipeline afresh for each instance, so there this beats instancing. Triangles
//! that would be culled are dropped on the way, by one dot product each. `marshlight bench cubes` measures it.

use cgmath::{InnerSpace, Vector4};

use super::stream::Streams;
use crate::base::{Affine, Vec3, vec3};
use crate::graphics::{Culling, Geometry, MergeSource, PackedVertex, Topology};
use crate::render::Capabilities;
use crate::render::batch::InstanceRef;

pub(super) fn can_merge(geometry: &Geometry, capabilities: &Capabilities) -> bool {
    capabilities.merge_small_meshes
        && geometry.vertices().len() <= MergeSource::MAX_VERTICES
        && geometry.topology() == Topology::Triangles
        && geometry.template.is_none()
        && !geometry.has_extra_attributes()
}

/// Appends one instance to `streams.vertices` and `streams.merged_indices`, without the triangles that `culling` hides
/// from `viewpoint`. There must be room for `MergeSource::MAX_VERTICES` more vertices within 16-bit indices.
pub(super) fn stage_instance(
    source: &MergeSource,
    instance: InstanceRef<'_>,
    viewpoint: Vector4<f32>,
    culling: Culling,
    streams: &mut Streams,
) {
    const NOT_STAGED: u16 = u16::MAX;
    let transform = instance.transform;
    let normal_matrix = transform.normal_matrix();
    let viewpoint = to_local_space(viewpoint, transform, &normal_matrix);
    let is_mirrored = transform.mirrors();
    let tint = instance.tint.to_rgba8();
    let [x, y, z] = normal_matrix;

    // A vertex is transformed only when a visible triangle first uses it.
    let mut staged_indices = [NOT_STAGED; MergeSource::MAX_VERTICES];
    let mut stage_vertex = |source_index: u8| {
        let staged_index = &mut staged_indices[usize::from(source_index)];
        if *staged_index == NOT_STAGED {
            let vertex = source.vertices[usize::from(source_index)];
            let position = transform.apply(vertex.position.into()).into();
            let normal = (x * vertex.normal[0] + y * vertex.normal[1] + z * vertex.normal[2]).into();
            *staged_index = streams.vertices.staged.len() as u16;
            streams.vertices.staged.push(PackedVertex { position, normal, tint, ..vertex });
        }
        *staged_index
    };
    for triangle in &source.triangles {
        let side = triangle.plane.dot(viewpoint);
        if (culling == Culling::Back && side < 0.0) || (culling == Culling::Front && side > 0.0) {
            continue;
        }
        let [a, b, c] = triangle.indices.map(&mut stage_vertex);
        streams.merged_indices.staged.extend(if is_mirrored { [a, c, b] } else { [a, b, c] });
    }
}

/// The homogeneous `viewpoint` in the geometry's space, times a positive factor that saves a division.
fn to_local_space(viewpoint: Vector4<f32>, transform: &Affine, [x, y, z]: &[Vec3; 3]) -> Vector4<f32> {
    let offset = viewpoint.truncate() - transform.position() * viewpoint.w;
    vec3(x.dot(offset), y.dot(offset), z.dot(offset)).extend(viewpoint.w * x.dot(transform.column(0)))
}
