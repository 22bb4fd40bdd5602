//! The two ways to skin: a texture of joint matrices for the vertex shader, or vertices transformed on the CPU.

use crate::base::{Affine, Result};
use crate::gpu::{Extent, Gpu, Owned, TextureDesc, TextureFormat, TextureId};
use crate::graphics::{ExtraAttributes, Geometry, PackedVertex, SkinVertex, Vertex};

/// `model_transform.glsl` has the same layout.
const JOINTS_PER_TEXTURE_ROW: usize = 256;
const TEXELS_PER_JOINT: usize = 3;

/// The joint matrices of the current draw. A texture holds any number of them, where uniforms would not.
#[derive(Default)]
pub(super) struct JointTexture {
    texture: Option<Owned<TextureId>>,
    /// The number of rows in `texture`.
    height: u32,
    /// Kept between draws for its memory. Each element is the texels of one joint.
    staged: Vec<[[f32; 4]; TEXELS_PER_JOINT]>,
}

impl JointTexture {
    /// Writes `joint_matrices`, of which there must be at least one, and returns the texture that holds them.
    pub(super) fn upload(&mut self, gpu: &Gpu, joint_matrices: &[Affine]) -> Result<TextureId> {
        let columns = joint_matrices.len().min(JOINTS_PER_TEXTURE_ROW);
        let rows = joint_matrices.len().div_ceil(JOINTS_PER_TEXTURE_ROW);
        let texture = self.texture_with_rows(gpu, rows as u32)?;
        self.staged.clear();
        self.staged.extend(joint_matrices.iter().map(|matrix| matrix.rows.map(|row| row.to_array())));
        self.staged.resize(columns * rows, Default::default());
        let region = Extent::new((columns * TEXELS_PER_JOINT) as u32, rows as u32).region();
        gpu.backend()?.write_texture(texture.into(), region, bytemuck::cast_slice(&self.staged))?;
        Ok(texture)
    }

    fn texture_with_rows(&mut self, gpu: &Gpu, rows: u32) -> Result<TextureId> {
        if let Some(texture) = &self.texture
            && self.height >= rows
        {
            return Ok(texture.id());
        }
        let size = Extent::new((JOINTS_PER_TEXTURE_ROW * TEXELS_PER_JOINT) as u32, rows);
        let texture = gpu.create_texture(&TextureDesc::new(TextureFormat::Rgba32Float, size), None)?;
        self.height = rows;
        Ok(self.texture.insert(texture).id())
    }
}

/// The vertices of `geometry` after linear blend skinning.
pub(super) fn skin_vertices(geometry: &Geometry, joint_matrices: &[Affine]) -> impl Iterator<Item = PackedVertex> {
    geometry.vertices().iter().zip(geometry.skin()).map(|(vertex, skin)| skin_vertex(vertex, skin, joint_matrices))
}

#[inline]
pub(crate) fn skin_vertex(vertex: &Vertex, skin: &SkinVertex, joint_matrices: &[Affine]) -> PackedVertex {
    let skin_matrix = skin_matrix(skin, joint_matrices);
    let [x, y, z] = skin_matrix.normal_matrix();
    PackedVertex {
        position: skin_matrix.apply(vertex.position).into(),
        normal: (x * vertex.normal.x + y * vertex.normal.y + z * vertex.normal.z).into(),
        ..vertex.into()
    }
}

/// The extra attributes of `geometry`, with the tangents after linear blend skinning.
pub(super) fn skin_extras(geometry: &Geometry, joint_matrices: &[Affine]) -> impl Iterator<Item = ExtraAttributes> {
    let vertices = geometry.vertices().iter().zip(geometry.skin());
    ExtraAttributes::pack(geometry.vertices(), &[]).zip(vertices).map(|(mut extras, (vertex, skin))| {
        extras.tangent = vertex.transformed_tangent(&skin_matrix(skin, joint_matrices)).into();
        extras
    })
}

#[inline]
fn skin_matrix(SkinVertex { bindings, weights }: &SkinVertex, joint_matrices: &[Affine]) -> Affine {
    Affine::weighted_sum((0..4).map(|rank| (&joint_matrices[bindings[rank] as usize], weights[rank])))
}
