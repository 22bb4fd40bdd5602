//! The values that the surface shaders read.

use std::rc::Rc;

use glium::texture::DepthTexture2d;
use glium::texture::buffer_texture::BufferTexture;
use glium::uniforms::{DepthTextureComparison, SamplerBehavior, UniformValue, Uniforms};

use super::GpuTexture;
use super::state::sampling;
use crate::base::{Affine, Color, Mat4};
use crate::video::lighting::{MAX_LIGHTS, PlacedLight};
use crate::video::pass::Environment;
use crate::video::shadows::MOST_SHADOWS;
use crate::video::{Batch, LightType, Sampler, Uniform};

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

const SHADOW_NAMES: [[&str; 2]; MOST_SHADOWS] = [
    ["u_to_shadow0", "u_shadow0"],
    ["u_to_shadow1", "u_shadow1"],
    ["u_to_shadow2", "u_shadow2"],
    ["u_to_shadow3", "u_shadow3"],
];

#[derive(Clone, Copy)]
pub(super) struct SurfaceUniforms<'a> {
    pub(super) environment: &'a Environment<'a>,
    pub(super) batch: &'a Batch<'a>,
    pub(super) textures: [Option<(&'a GpuTexture, SamplerBehavior)>; 2],
    pub(super) palette: Option<&'a BufferTexture<[f32; 4]>>,
    pub(super) shadow_maps: &'a [DepthTexture2d],
    /// For a user's shader, which is given only what is documented, so that all other names are free.
    pub(super) own_values: Option<&'a [OwnValue<'a>]>,
    /// Used where the placement comes from no buffer.
    pub(super) placement: (&'a Affine, Color),
}

/// A uniform of a user's shader, with its texture held.
pub(super) struct OwnValue<'a>(&'a str, &'a Uniform, Option<Rc<GpuTexture>>);

impl<'a> OwnValue<'a> {
    pub(super) fn new(name: &'a str, value: &'a Uniform) -> Self {
        Self(name, value, if let Uniform::Texture(texture) = value { texture.gpu.get() } else { None })
    }

    fn get(&self) -> Option<UniformValue<'_>> {
        Some(match *self.1 {
            Uniform::Bool(flag) => UniformValue::Bool(flag),
            Uniform::Int(number) => UniformValue::SignedInt(number),
            Uniform::Float(number) => UniformValue::Float(number),
            Uniform::Vec2(vector) => UniformValue::Vec2(vector.into()),
            Uniform::Vec3(vector) => UniformValue::Vec3(vector.into()),
            Uniform::Vec4(numbers) => UniformValue::Vec4(numbers),
            Uniform::Mat4(matrix) => UniformValue::Mat4(columns(matrix)),
            Uniform::Texture(_) => UniformValue::Texture2d(self.2.as_deref()?, Some(sampling(Sampler::DEFAULT, true))),
        })
    }
}

pub(super) fn columns(matrix: Mat4) -> [[f32; 4]; 4] {
    matrix.into()
}

impl Uniforms for SurfaceUniforms<'_> {
    fn visit_values<'a, F: FnMut(&str, UniformValue<'a>)>(&'a self, mut set: F) {
        use UniformValue::{Float, Mat3, Vec2, Vec3, Vec4};
        let (Environment { view, ambient, fog, lights, .. }, material) = (self.environment, self.batch.material);

        set("u_view_projection", UniformValue::Mat4(columns(view.projection_matrix() * view.view_matrix())));
        set("u_model", UniformValue::Mat4(columns((*self.placement.0).into())));
        set("u_tint", Vec4(self.placement.1.to_array()));
        set("u_color", Vec4((material.color * self.batch.geometry.only_color.unwrap_or(Color::WHITE)).to_array()));
        set("u_eye", Vec3(view.eye().into()));
        for (name, layer) in ["u_texture", "u_second_texture"].into_iter().zip(self.textures) {
            layer.inspect(|&(texture, sampling)| set(name, UniformValue::Texture2d(texture, Some(sampling))));
        }
        self.palette.inspect(|palette| set("u_palette", UniformValue::BufferTexture(palette.as_buffer_texture_ref())));
        set("u_view", UniformValue::Mat4(columns(view.view_matrix())));
        set("u_resolution", Vec2([view.viewport.width as f32, view.viewport.height as f32]));
        if let Some(own_values) = self.own_values {
            return own_values.iter().for_each(|own| own.get().into_iter().for_each(|value| set(own.0, value)));
        }
        set("u_alpha_cutoff", Float(material.alpha_cutoff));
        set("u_relief_depth", Float(material.relief.depth()));
        for (name, matrix) in ["u_texture_matrix", "u_second_texture_matrix"].into_iter().zip(material.matrices()) {
            set(name, Mat3(matrix.columns().map(|column| [column.x, column.y, 0.0])));
        }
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
        for (&PlacedLight { data, position, direction, shadow }, [place, colors, cone]) in
            lights.iter().zip(LIGHT_NAMES)
        {
            set(place, Mat3([position, direction, data.attenuation].map(Into::into)));
            set(colors, Mat3([data.diffuse, data.specular, data.ambient].map(Color::to_rgb)));
            // A point light is a spot with no edge and no falloff.
            let is_spot = data.light_type == LightType::Spot;
            let [edge, falloff] =
                if is_spot { [data.outer_cone.to_radians().cos(), data.falloff] } else { [-2.0, 0.0] };
            set(cone, Vec3([edge, falloff, shadow.map_or(-1.0, |index| index as f32)]));
        }
        for ((light, map), [matrix_name, map_name]) in
            self.environment.shadows().iter().zip(self.shadow_maps).zip(SHADOW_NAMES)
        {
            let filtered = sampling(Sampler { mipmaps: false, ..Sampler::DEFAULT }, true);
            let comparing =
                SamplerBehavior { depth_texture_comparison: Some(DepthTextureComparison::LessOrEqual), ..filtered };
            set(matrix_name, UniformValue::Mat4(columns(light.projection_matrix() * light.view_matrix())));
            set(map_name, UniformValue::DepthTexture2d(map, Some(comparing)));
        }
    }
}
