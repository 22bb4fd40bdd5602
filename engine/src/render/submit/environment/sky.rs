//! Draws an environment as the sky.

use std::f32::consts::TAU;

use cgmath::{InnerSpace, Matrix3, SquareMatrix, Zero};

use super::atlas_binding;
use crate::base::{Result, Vec3, vec2, vec3};
use crate::gpu::UniformValue::{Float, Mat3, Vec4};
use crate::gpu::{Mipmaps, RenderState, SamplerDesc, TextureBinding, TextureId};
use crate::graphics::lighting::linear_light;
use crate::graphics::{BlendFactor, BlendFunc, ColorSpace, Environment, SkyDraw, View};
use crate::render::chunks::environment::set_map_uniforms;
use crate::render::shaders::UtilityVariant;
use crate::render::submit::render_state::blend_state;
use crate::render::submit::state::Submitter;
use crate::render::submit::utility_draw::UtilityDraw;

impl Submitter {
    /// Covers the viewport, with no depth test. The environment must be this device's.
    pub(crate) fn draw_sky(&mut self, view: &View, sky: &SkyDraw) -> Result<usize> {
        let Some(clip_to_world) = clip_to_world(view).filter(|_| !view.viewport().is_empty()) else { return Ok(0) };
        let environment = &sky.light.environment;
        let radians_per_pixel = 2.0 * clip_to_world.y.magnitude() / view.viewport().height as f32;
        let panorama = self.sky_texture(environment, radians_per_pixel)?;
        let Some(region) = self.targets.bind_framebuffer(view.viewport())? else { return Ok(0) };

        let opacity = sky.tint.a.clamp(0.0, 1.0);
        let is_blended = opacity < 1.0;
        let output = self.targets.color_output();
        let draw = UtilityDraw {
            variant: UtilityVariant::Sky { blurred: sky.blur > 0.0, color: output.variant(is_blended) },
            region,
            textures: &[
                TextureBinding { name: "u_panorama", texture: panorama, sampler: SamplerDesc::NEAREST },
                atlas_binding(environment),
            ],
            uniforms: &|set| {
                let [r, g, b] = linear_light(sky.tint);
                set("u_clip_to_world", Mat3(clip_to_world.into()));
                set("u_intensity", Float(sky.light.intensity));
                set("u_blur", Float(sky.blur));
                set("u_tint", Vec4([r, g, b, opacity]));
                set_map_uniforms(set, &sky.light);
                output.set_uniforms(set);
            },
        };
        let by_opacity = blend_state(BlendFunc::new(BlendFactor::SourceAlpha, BlendFactor::OneMinusSourceAlpha));
        self.draw_utility(&draw, RenderState { blend: is_blended.then_some(by_opacity), ..RenderState::DEFAULT })?;
        Ok(1)
    }

    /// The largest level of the panorama that has at most two texels for a pixel, and that the GPU can hold.
    fn sky_texture(&mut self, environment: &Environment, radians_per_pixel: f32) -> Result<TextureId> {
        let levels = environment.panorama.levels();
        let max_side = self.gpu.info().max_texture_size;
        let suits = |(width, height): (u32, u32)| {
            width.max(height) <= max_side && width as f32 * radians_per_pixel <= 2.0 * TAU
        };
        let level = levels.iter().position(|image| suits(image.size())).unwrap_or(levels.len() - 1);
        let slot = &environment.sky_textures[level];
        if let Some(uploaded) = slot.get() {
            return Ok(uploaded.texture.id());
        }
        let texture = self.upload(levels[level].rgbe(), ColorSpace::Stored, Mipmaps::None)?;
        Ok(slot.get_or_init(|| self.counted(texture)).texture.id())
    }
}

/// The matrix from (x, y, 1) in clip space to the direction that is seen there. `None` for a degenerate projection.
fn clip_to_world(view: &View) -> Option<Matrix3<f32>> {
    /// The tangent of 30 degrees.
    const ORTHOGRAPHIC_CORNER: f32 = 0.577_350_3;
    let projection = view.projection_matrix();
    let clip_to_view = if projection.w.w == 0.0 {
        let [x, y, z] = [projection.x, projection.y, projection.z].map(|column| vec3(column.x, column.y, column.w));
        Matrix3::from_cols(x, y, z).invert()?
    } else {
        // Orthographic rays are parallel, and would all meet one point of the sky. So the view shows the region around
        // that point, as it does for a sky box.
        let corner = vec2(projection.x.x, projection.y.y).map(f32::recip).normalize_to(ORTHOGRAPHIC_CORNER);
        Matrix3::from_cols(Vec3::unit_x() * corner.x, Vec3::unit_y() * corner.y, Vec3::unit_z())
    };
    let matrix = Matrix3::from_cols(view.right(), view.up(), view.forward()) * clip_to_view;
    Some(matrix).filter(|matrix| matrix.is_finite() && !matrix.is_zero())
}
