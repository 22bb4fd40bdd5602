//! Screen-space ambient occlusion, which runs between the opaque surfaces and the blended ones.
//!
//! Each opaque surface has left in alpha the share of its light that is ambient (`output_opaque_alpha` in `<color>`), and
//! only that share is dimmed. So no material needs a texture unit for occlusion, and no geometry is drawn twice.

use cgmath::SquareMatrix;

use super::screen_draw::{ScreenDraw, set_region, unfiltered};
use crate::base::Result;
use crate::gpu::UniformValue::{Float, Mat4, Vec2};
use crate::gpu::{BlendComponent, BlendFactor, BlendState, Extent, SetUniform, TextureFormat};
use crate::graphics::{AmbientOcclusion, View};
use crate::render::shaders::HdrVariant;
use crate::render::submit::state::Submitter;

/// Multiplies the colour, and takes the ambient share out of alpha again.
const DARKEN: BlendState = BlendState {
    color: BlendComponent::Add { source: BlendFactor::Zero, destination: BlendFactor::SourceColor },
    alpha: BlendComponent::Min,
};

impl Submitter {
    /// Darkens the float target where the depth drawn through `view` has creases.
    pub(crate) fn apply_ambient_occlusion(&mut self, settings: AmbientOcclusion, view: &View) -> Result<usize> {
        let Some(region) = self.targets.linear_target().map(|target| target.region) else { return Ok(0) };
        let projection = view.projection_matrix();
        let Some(clip_to_view) = projection.invert() else { return Ok(0) };
        let Some(scene) = self.targets.resolved_color()? else { return Ok(0) };
        let depth = self.screen_texture(TextureFormat::Depth24Stencil8, scene.size)?;
        self.targets.resolve_depth(depth.texture.id())?;
        let depth = unfiltered("u_depth", depth.texture.id());

        let size = Extent::new(region.width, region.height);
        let noisy = self.screen_texture(TextureFormat::Rgba8, size)?;
        let half_blurred = self.screen_texture(TextureFormat::Rgba8, size)?;
        let uniforms = &|set: &mut SetUniform<'_>| {
            set_region(set, region);
            set("u_clip_to_view", Mat4(clip_to_view.into()));
            set("u_projection_scale", Vec2([projection.x.x, projection.y.y]));
            set("u_radius", Float(settings.radius));
            set("u_intensity", Float(settings.intensity));
        };
        let textures = &[depth, unfiltered("u_scene", scene.texture)];
        self.draw_offscreen(&noisy, &ScreenDraw { shader: HdrVariant::Occlusion, textures, uniforms, blend: None })?;

        let textures = &[depth, unfiltered("u_occlusion", noisy.texture.id())];
        let shader = HdrVariant::OcclusionBlur { is_last: false };
        self.draw_offscreen(&half_blurred, &ScreenDraw { shader, textures, uniforms, blend: None })?;

        let textures = &[depth, unfiltered("u_occlusion", half_blurred.texture.id())];
        let shader = HdrVariant::OcclusionBlur { is_last: true };
        self.draw_onscreen(region, &ScreenDraw { shader, textures, uniforms, blend: Some(DARKEN) })?;
        Ok(3)
    }
}
