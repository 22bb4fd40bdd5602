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

/// A cube atlas in the making. Each step draws one level, so that a background load can spread them over frames.
pub(crate) struct Prefiltering {
    pub(super) panorama: Panorama,
    pub(super) mirror_level: u32,
    /// `None` for a back end that draws nothing.
    pub(super) atlases: Option<Atlases>,
    steps: std::vec::IntoIter<Step>,
}

/// The level that a step draws.
enum Step {
    Mirror,
    Gaussian(u32),
    Ggx(u32),
}

impl Prefiltering {
    pub(crate) fn steps_left(&self) -> usize {
        self.steps.len()
    }
}

pub(super) struct Atlases {
    result: Owned<TextureId>,
    pyramid: Owned<TextureId>,
    /// Whether both have 8-bit texels with a shared exponent, because half floats cannot be drawn into.
    rgbe: bool,
}

impl Submitter {
    /// This ends the open pass.
    pub(super) fn begin_prefiltering(&mut self, panorama: Panorama, mirror_level: u32) -> Result<Prefiltering> {
        if !self.gpu.info().rasterizes {
            return Ok(Prefiltering { panorama, mirror_level, atlases: None, steps: Vec::new().into_iter() });
        }
        let rgbe = !self.capabilities.float_render_targets;
        let format = if rgbe { TextureFormat::Rgba8 } else { TextureFormat::Rgba16Float };
        let desc = TextureDesc::new(format, atlas_size(mirror_level));
        let atlases = Atlases { result: self.black_texture(&desc)?, pyramid: self.black_texture(&desc)?, rgbe };
        let mut steps = vec![Step::Mirror];
        steps.extend((COARSEST_LEVEL..mirror_level).rev().map(Step::Gaussian));
        steps.extend((0..mirror_level).map(Step::Ggx));
        Ok(Prefiltering { panorama, mirror_level, atlases: Some(atlases), steps: steps.into_iter() })
    }

    /// Draws the next level, if there is one. This ends the open pass.
    pub(crate) fn prefilter_step(&mut self, prefiltering: &mut Prefiltering) -> Result<()> {
        let mirror_level = prefiltering.mirror_level;
        let (Some(step), Some(atlases)) = (prefiltering.steps.next(), &prefiltering.atlases) else { return Ok(()) };
        match step {
            Step::Mirror => {
                self.draw_mirror_level(atlases, &prefiltering.panorama, mirror_level)?;
                self.copy_to_pyramid(atlases, mirror_level)
            }
            Step::Gaussian(level) => {
                self.draw_blurred_level(atlases, level, &rings::gaussian(level, mirror_level))?;
                self.copy_to_pyramid(atlases, level)
            }
            Step::Ggx(level) => self.draw_blurred_level(atlases, level, &rings::ggx(level, mirror_level)),
        }
    }

    /// The finished cube atlas.
    pub(super) fn half_float_atlas(&mut self, atlases: Option<Atlases>, mirror_level: u32) -> Result<Owned<TextureId>> {
        let size = atlas_size(mirror_level);
        let half_floats = TextureDesc::new(TextureFormat::Rgba16Float, size);
        let Some(atlases) = atlases else { return self.gpu.create_texture(&half_floats, None) };
        if !atlases.rgbe {
            return Ok(atlases.result);
        }
        self.targets.end_pass()?;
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
