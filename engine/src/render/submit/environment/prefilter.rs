//! Makes an environment's cube atlas from its panorama, on the GPU.
//!
//! The panorama is drawn into the mirror level. From that comes a pyramid of Gaussian blurs, in a second atlas, and
//! from the pyramid each GGX level. A pass cannot read the texture that it draws into, so each level of the pyramid is
//! drawn into the result's atlas and copied across.

use super::BILINEAR;
use super::atlas::{atlas_size, region_of};
use super::rings::{self, COARSEST_LEVEL, Ring};
use crate::base::Result;
use crate::gpu::UniformValue::Float;
use crate::gpu::{
    Blit, Clear, Extent, Mipmaps, Owned, PassDesc, SamplerDesc, TextureBinding, TextureDesc, TextureFormat, TextureId,
};
use crate::graphics::{ColorSpace, HdrImage, Image, Panorama};
use crate::render::shaders::UtilityVariant;
use crate::render::submit::state::Submitter;
use crate::render::submit::utility_draw::UtilityDraw;

struct Atlases {
    result: Owned<TextureId>,
    pyramid: Owned<TextureId>,
    /// Whether both have 8-bit texels with a shared exponent, because half floats cannot be drawn into.
    rgbe: bool,
}

impl Submitter {
    /// The cube atlas of `panorama`, in half floats. This ends the open pass.
    pub(super) fn prefilter(&mut self, panorama: &Panorama, mirror_level: u32) -> Result<Owned<TextureId>> {
        let size = atlas_size(mirror_level);
        let half_floats = TextureDesc::new(TextureFormat::Rgba16Float, size);
        if !self.gpu.info().rasterizes {
            return self.gpu.create_texture(&half_floats, None);
        }
        let rgbe = !self.capabilities.float_render_targets;
        let desc = if rgbe { TextureDesc::new(TextureFormat::Rgba8, size) } else { half_floats };
        let atlases = Atlases { result: self.black_texture(&desc)?, pyramid: self.black_texture(&desc)?, rgbe };

        self.draw_mirror_level(&atlases, panorama, mirror_level)?;
        self.copy_to_pyramid(&atlases, mirror_level)?;
        for level in (COARSEST_LEVEL..mirror_level).rev() {
            self.draw_blurred_level(&atlases, level, &rings::gaussian(level, mirror_level))?;
            self.copy_to_pyramid(&atlases, level)?;
        }
        for level in 0..mirror_level {
            self.draw_blurred_level(&atlases, level, &rings::ggx(level, mirror_level))?;
        }
        if !rgbe {
            return Ok(atlases.result);
        }
        // A renderer that cannot draw into half floats can still filter them, so materials need no second way to read.
        let texels = self.gpu.backend()?.read_texture(atlases.result.id().into())?;
        let floats = HdrImage::from_rgbe(Image::from_rgba(size.width, size.height, texels)?).to_rgba_floats();
        self.gpu.create_texture(&half_floats, Some(bytemuck::cast_slice(&floats)))
    }

    fn black_texture(&mut self, desc: &TextureDesc) -> Result<Owned<TextureId>> {
        let texture = self.gpu.create_texture(desc, None)?;
        let clear = Clear { color: Some([0.0; 4]), ..Clear::default() };
        self.targets.end_pass()?;
        self.gpu.backend()?.begin_pass(&PassDesc { color: Some(texture.id().into()), depth_stencil: None, clear })?;
        self.gpu.backend()?.end_pass();
        Ok(texture)
    }

    fn draw_mirror_level(&mut self, atlases: &Atlases, panorama: &Panorama, level: u32) -> Result<()> {
        let source = self.upload(panorama.smallest().rgbe(), ColorSpace::Stored, Mipmaps::None)?;
        let draw = UtilityDraw {
            variant: UtilityVariant::Prefilter { from_panorama: true, rgbe: atlases.rgbe },
            region: region_of(level),
            textures: &[TextureBinding { name: "u_source", texture: source.id(), sampler: SamplerDesc::NEAREST }],
            uniforms: &|set| {
                set("u_level", Float(level as f32));
                set("u_scale", Float(panorama.radiance_scale.recip()));
            },
        };
        self.draw_utility_into(atlases.result.id(), &draw)
    }

    fn draw_blurred_level(&mut self, atlases: &Atlases, level: u32, rings: &[Ring]) -> Result<()> {
        let desc = TextureDesc::new(TextureFormat::Rgba32Float, Extent::new(rings.len() as u32, 1));
        let rings = self.gpu.create_texture(&desc, Some(bytemuck::cast_slice(rings)))?;
        let draw = UtilityDraw {
            variant: UtilityVariant::Prefilter { from_panorama: false, rgbe: atlases.rgbe },
            region: region_of(level),
            textures: &[
                TextureBinding { name: "u_source", texture: atlases.pyramid.id(), sampler: BILINEAR },
                TextureBinding { name: "u_rings", texture: rings.id(), sampler: SamplerDesc::NEAREST },
            ],
            uniforms: &|set| set("u_level", Float(level as f32)),
        };
        self.draw_utility_into(atlases.result.id(), &draw)
    }

    fn copy_to_pyramid(&self, atlases: &Atlases, level: u32) -> Result<()> {
        self.gpu.backend()?.blit(&Blit {
            source: atlases.result.id().into(),
            source_region: region_of(level),
            destination: atlases.pyramid.id().into(),
            destination_region: region_of(level),
            flip_y: false,
        })
    }
}
