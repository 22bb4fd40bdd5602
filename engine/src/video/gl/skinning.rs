//! The two ways to skin: a palette for the vertex shader, or vertices that have been moved already.

use std::rc::Rc;

use glium::backend::Context;
use glium::texture::buffer_texture::{BufferTexture, BufferTextureType};

use super::buffers::GpuVertex;
use super::failed;
use crate::base::{Affine, Result};
use crate::video::{Geometry, SkinVertex};

/// Three rows for each entry. A texture holds any number of them, where uniforms would not.
#[derive(Default)]
pub(super) struct PaletteTexture {
    texture: Option<BufferTexture<[f32; 4]>>,
    rows: Vec<[f32; 4]>,
}

impl PaletteTexture {
    pub(super) fn fill(&mut self, context: &Rc<Context>, palette: &[Affine]) -> Result<&BufferTexture<[f32; 4]>> {
        self.rows.clear();
        self.rows.extend(palette.iter().flat_map(|entry| entry.rows.map(|row| row.to_array())));
        let texture = match self.texture.take().filter(|texture| texture.len() >= self.rows.len()) {
            Some(texture) => texture,
            None => {
                BufferTexture::empty_dynamic(context, self.rows.len().next_power_of_two(), BufferTextureType::Float)
                    .map_err(failed("store joints"))?
            }
        };
        texture.invalidate();
        texture.slice(..self.rows.len()).inspect(|slice| slice.write(&self.rows));
        Ok(self.texture.insert(texture))
    }
}

pub(super) fn skinned<'a>(geometry: &'a Geometry, palette: &'a [Affine]) -> impl Iterator<Item = GpuVertex> + 'a {
    geometry.vertices().iter().zip(geometry.skin()).map(|(vertex, SkinVertex { bindings, weights })| {
        let blend = Affine::weighted_sum((0..4).map(|rank| (&palette[bindings[rank] as usize], weights[rank])));
        let ([x, y, z], normal) = (blend.normal_columns(), vertex.normal);
        GpuVertex {
            a_position: blend.apply(vertex.position).into(),
            a_normal: (x * normal.x + y * normal.y + z * normal.z).into(),
            ..vertex.into()
        }
    })
}
