//! Bloom: the scene is halved in size again and again, and the levels are mixed on the way back up.
//!
//! Each level blurs twice as widely as the one before. Every filter's weights add up to 1, and so do the levels', so no
//! light is gained or lost. A level's weight follows its blur as a share of the viewport, so a larger picture has more
//! levels and the same glow.

use smallvec::SmallVec;

use super::scene::LinearScene;
use super::screen_draw::{ScreenDraw, ScreenTexture, bilinear, unfiltered};
use crate::base::Result;
use crate::gpu::{BlendComponent, BlendFactor, BlendState, Extent, TextureFormat, UniformValue};
use crate::render::shaders::HdrVariant;
use crate::render::submit::state::Submitter;

/// How many doublings of the blur's width share the scattered light.
const OCTAVES: f32 = 5.0;

/// Two standard deviations, in pixels, of the blur that the filters give to level 0.
const FIRST_LEVEL_REACH: f32 = 4.6;

const MIX: BlendState = BlendState {
    color: BlendComponent::Add { source: BlendFactor::SourceAlpha, destination: BlendFactor::OneMinusSourceAlpha },
    alpha: BlendComponent::Max,
};

/// The scene's light, exposed and blurred, at half its size.
pub(super) struct Glow {
    pub(super) light: ScreenTexture,
    /// The share of the scene's light to replace with it.
    pub(super) strength: f32,
    pub(super) draw_calls: usize,
}

impl Submitter {
    /// `None` if there is no bloom, or all of it would lie within a pixel.
    pub(super) fn blur_for_bloom(&mut self, scene: &LinearScene) -> Result<Option<Glow>> {
        let Some(bloom) = scene.hdr.bloom else { return Ok(None) };
        let widest_level = (bloom.radius * scene.region.height as f32 / FIRST_LEVEL_REACH).log2();
        // The share of the scattered light that goes to a level and those wider than it.
        let share_from = |level: usize| ((widest_level + 1.0 - level as f32) / OCTAVES).clamp(0.0, 1.0);
        if share_from(0) <= 0.0 {
            return Ok(None);
        }

        let source = self.extract_bloom(scene)?;
        let mut levels = SmallVec::<[ScreenTexture; 16]>::new();
        while share_from(levels.len()) > 0.0 {
            let level = self.downsample(levels.last().unwrap_or(&source))?;
            levels.push(level);
        }
        for wider in (1..levels.len()).rev() {
            let share = share_from(wider) / share_from(wider - 1);
            let upsample = ScreenDraw {
                shader: HdrVariant::BloomUpsample,
                textures: &[bilinear("u_source", levels[wider].texture.id())],
                uniforms: &|set| set("u_share", UniformValue::Float(share)),
                blend: Some(MIX),
            };
            self.draw_offscreen(&levels[wider - 1], &upsample)?;
        }
        let draw_calls = 2 * levels.len();
        Ok(levels.into_iter().next().map(|light| Glow { light, strength: bloom.strength * share_from(0), draw_calls }))
    }

    fn extract_bloom(&mut self, scene: &LinearScene) -> Result<ScreenTexture> {
        let size = Extent::new(scene.region.width, scene.region.height);
        let source = self.screen_texture(TextureFormat::Rgba16Float, size)?;
        let extract = ScreenDraw {
            shader: HdrVariant::BloomExtract { tone_mapping: scene.hdr.tone_mapping },
            textures: &[unfiltered("u_scene", scene.color), unfiltered("u_underlay", scene.underlay)],
            uniforms: &|set| scene.set_uniforms(set),
            blend: None,
        };
        self.draw_offscreen(&source, &extract)?;
        Ok(source)
    }

    fn downsample(&mut self, finer: &ScreenTexture) -> Result<ScreenTexture> {
        let size = Extent::new(finer.size.width.div_ceil(2), finer.size.height.div_ceil(2));
        let level = self.screen_texture(TextureFormat::Rgba16Float, size)?;
        let textures = &[bilinear("u_source", finer.texture.id())];
        let shader = HdrVariant::BloomDownsample;
        self.draw_offscreen(&level, &ScreenDraw { shader, textures, uniforms: &|_| {}, blend: None })?;
        Ok(level)
    }
}
