//! Turns quads into vertices on the processor, for the shaders and the renderers that do not take them as instances.

use super::stream::Streams;
use crate::base::Vec3;
use crate::graphics::{Geometry, PackedQuad, PackedVertex, View};

/// Appends a copy of `shape` for each quad to `streams.vertices` and `streams.quad_indices`. `instance_transform` in
/// `model_transform.glsl` places the corners in the same way.
pub(super) fn stage_quads(shape: &Geometry, quads: &[PackedQuad], view: &View, streams: &mut Streams) {
    let corners: [PackedVertex; 4] = std::array::from_fn(|index| PackedVertex {
        normal: (-view.forward()).into(),
        ..(&shape.vertices()[index]).into()
    });
    let indices: [u32; 6] = std::array::from_fn(|index| shape.indices()[index]);
    streams.quad_indices.staged.extend((0..quads.len() as u32).flat_map(|quad| indices.map(|index| 4 * quad + index)));
    streams.vertices.staged.extend(quads.iter().flat_map(|quad| {
        let (sin, cos) = if quad.radians == 0.0 { (0.0, 1.0) } else { quad.radians.sin_cos() };
        let across = (view.right() * cos + view.up() * sin) * quad.size[0];
        let up = (view.up() * cos - view.right() * sin) * quad.size[1];
        corners.map(|corner| {
            let position = Vec3::from(quad.center) + across * corner.position[0] + up * corner.position[1];
            PackedVertex { position: position.into(), color: quad.color, ..corner }
        })
    }));
}
