//! The forms in which a geometry keeps itself for drawing: packed vertices, and the ids of their buffers.
//!
//! The attribute names are those of the shaders. `a_position`, `a_normal`, `a_uv`, `a_color`, `a_second_uv` and
//! `a_tangent` are public, because users' shaders declare them.

use std::mem::offset_of;

use bytemuck::{Pod, Zeroable};
use cgmath::{InnerSpace, Vector4};

use super::counter::CountToken;
use super::skinning::SkinVertex;
use super::vertex::Vertex;
use crate::gpu::{BufferId, Owned, VertexAttribute, VertexFormat, VertexLayout, VertexStep};

/// The attributes that every mesh has.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct PackedVertex {
    pub(crate) position: [f32; 3],
    pub(crate) normal: [f32; 3],
    pub(crate) uv: [f32; 2],
    pub(crate) color: [u8; 4],
    /// The instance's tint where instances have been merged into one buffer, and otherwise white.
    pub(crate) tint: [u8; 4],
}

pub(crate) static VERTEX_LAYOUT: VertexLayout = VertexLayout::of::<PackedVertex>(
    VertexStep::Vertex,
    &[
        VertexAttribute::new("a_position", VertexFormat::Float3, offset_of!(PackedVertex, position)),
        VertexAttribute::new("a_normal", VertexFormat::Float3, offset_of!(PackedVertex, normal)),
        VertexAttribute::new("a_uv", VertexFormat::Float2, offset_of!(PackedVertex, uv)),
        VertexAttribute::new("a_color", VertexFormat::Unorm8x4, offset_of!(PackedVertex, color)),
        VertexAttribute::new("a_tint", VertexFormat::Unorm8x4, offset_of!(PackedVertex, tint)),
    ],
);

impl From<&Vertex> for PackedVertex {
    fn from(vertex: &Vertex) -> Self {
        Self {
            position: vertex.position.into(),
            normal: vertex.normal.into(),
            uv: vertex.uv.into(),
            color: vertex.color.to_rgba8(),
            tint: [u8::MAX; 4],
        }
    }
}

/// The attributes that few meshes have. They go into a second vertex buffer.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct ExtraAttributes {
    second_uv: [f32; 2],
    pub(crate) tangent: [f32; 4],
    joints: [f32; 4],
    weights: [f32; 4],
}

pub(crate) static EXTRAS_LAYOUT: VertexLayout = VertexLayout::of::<ExtraAttributes>(
    VertexStep::Vertex,
    &[
        VertexAttribute::new("a_second_uv", VertexFormat::Float2, offset_of!(ExtraAttributes, second_uv)),
        VertexAttribute::new("a_tangent", VertexFormat::Float4, offset_of!(ExtraAttributes, tangent)),
        VertexAttribute::new("a_joints", VertexFormat::Float4, offset_of!(ExtraAttributes, joints)),
        VertexAttribute::new("a_weights", VertexFormat::Float4, offset_of!(ExtraAttributes, weights)),
    ],
);

impl ExtraAttributes {
    /// One for each vertex. `skin` is as long as `vertices`, or empty.
    pub(crate) fn pack(vertices: &[Vertex], skin: &[SkinVertex]) -> impl Iterator<Item = Self> {
        vertices.iter().enumerate().map(|(index, vertex)| {
            let skin = skin.get(index);
            Self {
                second_uv: vertex.second_uv.into(),
                tangent: vertex.tangent.into(),
                joints: skin.map_or([0.0; 4], |skin| skin.bindings.map(|joint| joint as f32)),
                weights: skin.map_or([0.0; 4], |skin| skin.weights),
            }
        })
    }
}

/// A geometry's buffers on one device.
pub(crate) struct GeometryBuffers {
    pub(crate) vertices: Owned<BufferId>,
    /// Holds [`ExtraAttributes`], if the geometry has any.
    pub(crate) extras: Option<Owned<BufferId>>,
    pub(crate) indices: Owned<BufferId>,
    pub(crate) _count: CountToken,
}

/// A small geometry in the form from which the renderer merges its instances on the CPU.
pub(crate) struct MergeSource {
    pub(crate) vertices: Vec<PackedVertex>,
    pub(crate) triangles: Vec<MergeTriangle>,
}

pub(crate) struct MergeTriangle {
    pub(crate) indices: [u8; 3],
    /// The triangle's plane. Its dot product with a point in front of the triangle is positive.
    pub(crate) plane: Vector4<f32>,
}

impl MergeSource {
    /// The most vertices that a merged geometry may have, since each index is a byte.
    pub(crate) const MAX_VERTICES: usize = 256;

    pub(crate) fn new(vertices: &[Vertex], indices: &[u32]) -> Self {
        let triangles = indices.as_chunks::<3>().0.iter().map(|indices| {
            let [a, b, c] = indices.map(|index| vertices[index as usize].position);
            let normal = (b - a).cross(c - a);
            MergeTriangle { indices: indices.map(|index| index as u8), plane: normal.extend(-normal.dot(a)) }
        });
        Self { vertices: vertices.iter().map(PackedVertex::from).collect(), triangles: triangles.collect() }
    }
}
