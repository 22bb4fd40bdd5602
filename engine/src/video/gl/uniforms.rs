//! The values that the surface shaders read.

use glium::texture::buffer_texture::BufferTexture;
use glium::uniforms::{SamplerBehavior, UniformValue, Uniforms};

use super::GpuTexture;
use crate::base::{Affine, Color, Mat4};
use crate::video::lighting::{MAX_LIGHTS, PlacedLight};
use crate::video::pass::Environment;
use crate::video::{Batch, LightType};

macro_rules! light_names {
    ($($index:literal)*) => {
        [$([
            concat!("u_lights[", $index, "].place"),
            concat!("u_lights[", $index, "].colors"),
            concat!("u_lights[", $index, "].cone"),
        ]),*]
    };
}

const LIGHT_NAMES: [[&str; 3]; MAX_LIGHTS] = light_names!(0 1 2 3 4 5 6 7);

#[derive(Clone, Copy)]
pub(super) struct SurfaceUniforms<'a> {
    pub(super) environment: &'a Environment<'a>,
    pub(super) batch: &'a Batch<'a>,
    pub(super) textures: [Option<(&'a GpuTexture, SamplerBehavior)>; 2],
    pub(super) palette: Option<&'a BufferTexture<[f32; 4]>>,
    /// Used where the placement comes from no buffer.
    pub(super) placement: (&'a Affine, Color),
}

pub(super) fn columns(matrix: Mat4) -> [[f32; 4]; 4] {
    matrix.into()
}

impl Uniforms for SurfaceUniforms<'_> {
    fn visit_values<'a, F: FnMut(&str, UniformValue<'a>)>(&'a self, mut set: F) {
        use UniformValue::{Float, Mat3, Vec2, Vec3, Vec4};
        let (Environment { view, ambient, fog, lights }, material) = (self.environment, self.batch.material);

        set("u_view_projection", UniformValue::Mat4(columns(view.projection_matrix() * view.view_matrix())));
        set("u_model", UniformValue::Mat4(columns((*self.placement.0).into())));
        set("u_tint", Vec4(self.placement.1.to_array()));
        set("u_color", Vec4((material.color * self.batch.geometry.only_color.unwrap_or(Color::WHITE)).to_array()));
        set("u_alpha_cutoff", Float(material.alpha_cutoff));
        set("u_eye", Vec3(view.eye().into()));
        for (name, layer) in ["u_texture", "u_second_texture"].into_iter().zip(self.textures) {
            layer.inspect(|&(texture, sampling)| set(name, UniformValue::Texture2d(texture, Some(sampling))));
        }
        self.palette.inspect(|palette| set("u_palette", UniformValue::BufferTexture(palette.as_buffer_texture_ref())));
        if material.fog {
            set("u_forward", Vec3(view.forward().into()));
            set("u_fog_color", Vec3(fog.color.to_rgb()));
            set("u_fog", Vec3([fog.end, (fog.end - fog.start).recip().clamp(-1e6, 1e6), fog.density]));
        }
        if !material.lighting {
            return;
        }
        set("u_diffuse", Vec4(material.diffuse.to_array()));
        set("u_ambient", Vec3(material.ambient.to_rgb()));
        set("u_specular", Vec3(material.specular.to_rgb()));
        set("u_emissive", Vec3(material.emissive.to_rgb()));
        set("u_shininess", Float(material.shininess));
        set("u_ambient_light", Vec3(ambient.to_rgb()));
        for (&PlacedLight { data, position, direction }, [place, colors, cone]) in lights.iter().zip(LIGHT_NAMES) {
            set(place, Mat3([position, direction, data.attenuation].map(Into::into)));
            set(colors, Mat3([data.diffuse, data.specular, data.ambient].map(Color::to_rgb)));
            // A point light is a spot with no edge and no falloff.
            let is_spot = data.light_type == LightType::Spot;
            set(cone, Vec2(if is_spot { [data.outer_cone.to_radians().cos(), data.falloff] } else { [-2.0, 0.0] }));
        }
    }
}
