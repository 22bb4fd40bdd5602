//! The beginning and the end of an HDR scene: the underlay goes into the float target, and the picture comes out.

use half::f16;
use smallvec::{SmallVec, smallvec};

use super::screen_draw::{ScreenDraw, ScreenTexture, bilinear, set_region, unfiltered};
use crate::base::Result;
use crate::gpu::UniformValue::Float;
use crate::gpu::{
    BlendComponent, BlendFactor, BlendState, Blit, Extent, Region, SetUniform, TextureDesc, TextureFormat, TextureId,
    TextureKind,
};
use crate::graphics::{Hdr, Viewport};
use crate::render::chunks::color::ColorOutput;
use crate::render::shaders::HdrVariant;
use crate::render::submit::state::Submitter;
use crate::render::submit::texture_pool::PooledTexture;

const CLIP_COLOR: BlendState = BlendState {
    color: BlendComponent::Min,
    alpha: BlendComponent::Add { source: BlendFactor::Zero, destination: BlendFactor::One },
};

/// The float colour of a framebuffer, while an HDR camera draws into it.
pub(crate) struct LinearTarget {
    pub(in crate::render::submit) color: PooledTexture,
    /// With multisampling, this is drawn into, and resolved into `color` on demand.
    pub(in crate::render::submit) multisampled_color: Option<PooledTexture>,
    /// The stored colours that `region` had before the scene.
    underlay: PooledTexture,
    pub(super) region: Region,
}

/// What the passes that end an HDR scene read.
#[derive(Clone, Copy)]
pub(super) struct LinearScene {
    pub(super) hdr: Hdr,
    pub(super) color: TextureId,
    pub(super) underlay: TextureId,
    pub(super) region: Region,
}

impl LinearScene {
    /// Sets the uniforms of `scene.glsl`.
    pub(super) fn set_uniforms(&self, set: &mut SetUniform<'_>) {
        set_region(set, self.region);
        set("u_exposure", Float(self.hdr.exposure));
    }
}

impl Submitter {
    /// Has what follows drawn in linear light, until `finish_hdr` or `Targets::end_hdr`. Returns the number of draw
    /// calls, or `None` if nothing was begun: there are no pixels, or another HDR scene is being drawn there.
    pub(crate) fn begin_hdr(&mut self, hdr: Hdr, viewport: Viewport) -> Result<Option<usize>> {
        let Some(region) = self.targets.region_in_framebuffer(viewport) else { return Ok(None) };
        if region.width == 0 || region.height == 0 || self.targets.color_output() != ColorOutput::Stored {
            return Ok(None);
        }
        let Hdr { exposure, tone_mapping, bloom: _, ambient_occlusion } = hdr;
        if !self.capabilities.float_render_targets {
            self.targets.begin_hdr(ColorOutput::Exposed { exposure, tone_mapping }, None)?;
            return Ok(Some(0));
        }
        let Some(target) = self.create_linear_target(region)? else { return Ok(None) };
        let scene = LinearScene { hdr, color: target.color.id(), underlay: target.underlay.id(), region };
        // Blending and transmission need the underlay behind them, so the float target starts with its light.
        let seed = ScreenDraw {
            shader: HdrVariant::Underlay { tone_mapping },
            textures: &[unfiltered("u_underlay", scene.underlay)],
            uniforms: &|set| scene.set_uniforms(set),
            blend: None,
        };
        let output = ColorOutput::Linear { tone_mapping, ambient_share: ambient_occlusion.is_some() };
        let seeded = self.targets.begin_hdr(output, Some(target)).and_then(|()| self.draw_onscreen(region, &seed));
        if seeded.is_err() {
            self.targets.end_hdr()?;
        }
        seeded.map(|()| Some(1))
    }

    /// Takes a float target's textures from the pool, and copies `region` of the framebuffer into its underlay.
    fn create_linear_target(&mut self, region: Region) -> Result<Option<LinearTarget>> {
        let Some(stored) = self.targets.resolved_color()? else { return Ok(None) };
        self.targets.pool.begin_drawing();
        let underlay = self.screen_texture(TextureFormat::Rgba8, Extent::new(region.width, region.height))?;
        self.gpu.backend()?.blit(&Blit {
            source: stored.texture.into(),
            source_region: region,
            destination: underlay.texture.id().into(),
            destination_region: underlay.size.region(),
            flip_y: false,
        })?;
        let desc = TextureDesc::new(TextureFormat::Rgba16Float, stored.size);
        let samples = self.targets.framebuffer_samples();
        let multisampled = TextureDesc { kind: TextureKind::Renderbuffer { samples }, ..desc };
        let pool = &mut self.targets.pool;
        Ok(Some(LinearTarget {
            color: pool.take(&self.gpu, desc)?,
            multisampled_color: if samples > 1 { Some(pool.take(&self.gpu, multisampled)?) } else { None },
            underlay: underlay.texture,
            region,
        }))
    }

    /// Adds the bloom, and writes the tone mapped scene into the framebuffer's own colour.
    pub(crate) fn finish_hdr(&mut self, hdr: Hdr) -> Result<usize> {
        let linear = self.targets.resolved_color()?;
        // The least light that is exposed as 1, rounded as the float target will hold it.
        let white = f16::from_f32(hdr.exposure.recip()).clamp(f16::MIN_POSITIVE, f16::MAX).to_f32();
        let clipped = match linear {
            Some(linear) => self.resolve_clipped(linear.size, white)?,
            None => None,
        };
        let Some(target) = self.targets.end_hdr()? else { return Ok(0) };
        let scene =
            LinearScene { hdr, color: target.color.id(), underlay: target.underlay.id(), region: target.region };
        let glow = self.blur_for_bloom(&scene)?;

        let mut textures: SmallVec<[_; 4]> =
            smallvec![unfiltered("u_scene", scene.color), unfiltered("u_underlay", scene.underlay)];
        textures.extend(clipped.as_ref().map(|clipped| unfiltered("u_clipped_scene", clipped.texture.id())));
        textures.extend(glow.as_ref().map(|glow| bilinear("u_glow", glow.light.texture.id())));
        let composite = ScreenDraw {
            shader: HdrVariant::Composite {
                tone_mapping: hdr.tone_mapping,
                bloom: glow.is_some(),
                multisampled: clipped.is_some(),
            },
            textures: &textures,
            uniforms: &|set| {
                scene.set_uniforms(set);
                set("u_white", Float(white));
                set("u_bloom_strength", Float(glow.as_ref().map_or(0.0, |glow| glow.strength)));
            },
            blend: None,
        };
        self.draw_onscreen(scene.region, &composite)?;
        Ok(1 + usize::from(clipped.is_some()) + glow.as_ref().map_or(0, |glow| glow.draw_calls))
    }

    /// Cuts every sample of a multisampled float target off at `white`, and resolves those.
    ///
    /// One very bright sample makes the plain average white, and so the edge jagged. WebGL2 cannot read single samples
    /// to tone map them first, but from both averages `composite.frag` tells how many of them were bright.
    fn resolve_clipped(&mut self, size: Extent, white: f32) -> Result<Option<ScreenTexture>> {
        let Some(LinearTarget { multisampled_color: Some(samples), region, .. }) = self.targets.linear_target() else {
            return Ok(None);
        };
        let samples = samples.id();
        let region = *region;
        let clip = ScreenDraw {
            shader: HdrVariant::Constant,
            textures: &[],
            uniforms: &|set| set("u_value", Float(white)),
            blend: Some(CLIP_COLOR),
        };
        self.draw_onscreen(region, &clip)?;
        self.targets.end_pass()?;
        let clipped = self.screen_texture(TextureFormat::Rgba16Float, size)?;
        self.gpu.backend()?.resolve(samples, clipped.texture.id().into())?;
        Ok(Some(clipped))
    }
}
