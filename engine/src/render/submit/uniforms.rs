//! The uniforms of a mesh draw, by their names in `mesh.vert`, `mesh.frag` and custom shaders.

use crate::base::Color;
use crate::gpu::SetUniform;
use crate::gpu::UniformValue::{Bool, Float, Int, Mat3, Mat4, Vec2, Vec3, Vec4};
use crate::graphics::lighting::{MAX_LIGHTS, WorldLight};
use crate::graphics::shadows::MAX_SHADOW_MAPS;
use crate::graphics::{LightType, Material, NamedUniform, TextureMatrix, Uniform, View};
use crate::render::batch::{Batch, InstanceRef, PassContext};

/// The names of the members of one element of `u_lights`.
struct LightNames {
    vectors: &'static str,
    colors: &'static str,
    scalars: &'static str,
}

macro_rules! light_names {
    ($($index:literal)*) => {
        [$(LightNames {
            vectors: concat!("u_lights[", $index, "].vectors"),
            colors: concat!("u_lights[", $index, "].colors"),
            scalars: concat!("u_lights[", $index, "].scalars"),
        }),*]
    };
}

const LIGHT_NAMES: [LightNames; MAX_LIGHTS] = light_names!(0 1 2 3 4 5 6 7);

const SHADOW_MATRIX_NAMES: [&str; MAX_SHADOW_MAPS] =
    ["u_world_to_shadow0", "u_world_to_shadow1", "u_world_to_shadow2", "u_world_to_shadow3"];

pub(super) const SHADOW_MAP_NAMES: [&str; MAX_SHADOW_MAPS] =
    ["u_shadow_map0", "u_shadow_map1", "u_shadow_map2", "u_shadow_map3"];

pub(super) fn view_projection(view: &View) -> [[f32; 4]; 4] {
    (view.projection_matrix() * view.view_matrix()).into()
}

/// Sets the uniforms that the manual promises to custom shaders. The engine's shaders use them too.
pub(super) fn set_public(set: &mut SetUniform<'_>, view: &View, batch: &Batch<'_>, instance: InstanceRef<'_>) {
    let color = batch.material.color * batch.geometry.uniform_color.unwrap_or(Color::WHITE);
    set("u_model", Mat4(crate::base::Mat4::from(*instance.transform).into()));
    set("u_tint", Vec4(instance.tint.to_array()));
    set("u_color", Vec4(color.to_array()));
    set("u_view", Mat4(view.view_matrix().into()));
    set("u_view_projection", Mat4(view_projection(view)));
    set("u_eye", Vec3(view.eye().into()));
    set("u_resolution", Vec2([view.viewport().width as f32, view.viewport().height as f32]));
}

/// Sets the values that a custom shader has been given. Its textures are bound with the draw's other textures.
pub(super) fn set_custom(set: &mut SetUniform<'_>, uniforms: &[NamedUniform]) {
    for uniform in uniforms {
        let value = match uniform.value {
            Uniform::Bool(value) => Bool(value),
            Uniform::Int(value) => Int(value),
            Uniform::Float(value) => Float(value),
            Uniform::Vec2(value) => Vec2(value.into()),
            Uniform::Vec3(value) => Vec3(value.into()),
            Uniform::Vec4(value) => Vec4(value),
            Uniform::Mat4(value) => Mat4(value.into()),
            Uniform::Texture(_) => continue,
        };
        set(&uniform.name, value);
    }
}

/// Sets the uniforms that only the engine's shaders get, so that custom shaders are free to use the same names.
pub(super) fn set_built_in(set: &mut SetUniform<'_>, context: &PassContext<'_>, material: &Material) {
    let texture_matrix = |matrix: TextureMatrix| Mat3(matrix.columns().map(|column| [column.x, column.y, 0.0]));
    set("u_alpha_cutoff", Float(material.alpha_cutoff));
    set("u_parallax_depth", Float(material.relief.depth()));
    set("u_texture_matrix", texture_matrix(material.texture_matrix));
    set("u_second_texture_matrix", texture_matrix(material.second_texture_matrix));
    if material.fog {
        set_fog(set, context);
    }
    if material.lighting {
        set_lighting(set, context, material);
    }
}

fn set_fog(set: &mut SetUniform<'_>, context: &PassContext<'_>) {
    /// Keeps the slope finite for linear fog that ends where it starts.
    const MAX_SLOPE: f32 = 1e6;
    let fog = context.fog;
    let slope = (fog.end - fog.start).recip().clamp(-MAX_SLOPE, MAX_SLOPE);
    set("u_forward", Vec3(context.view.forward().into()));
    set("u_fog_color", Vec3(fog.color.to_rgb()));
    set("u_fog", Vec3([fog.end, slope, fog.density]));
}

fn set_lighting(set: &mut SetUniform<'_>, context: &PassContext<'_>, material: &Material) {
    /// Lower than any cosine, so the shader can treat a point light as a spot light with no edge.
    const NO_CUTOFF: f32 = -2.0;
    const NO_SHADOW_MAP: f32 = -1.0;

    set("u_diffuse", Vec4(material.diffuse.to_array()));
    set("u_ambient", Vec3(material.ambient.to_rgb()));
    set("u_specular", Vec3(material.specular.to_rgb()));
    set("u_emissive", Vec3(material.emissive.to_rgb()));
    set("u_shininess", Float(material.shininess));
    set("u_ambient_light", Vec3(context.ambient.to_rgb()));
    for (light, names) in context.shader_lights().iter().zip(&LIGHT_NAMES) {
        let WorldLight { data, position, direction, shadow_map } = *light;
        let is_spot = data.light_type == LightType::Spot;
        let cos_cutoff = if is_spot { data.outer_cone.to_radians().cos() } else { NO_CUTOFF };
        let spot_exponent = if is_spot { data.falloff } else { 0.0 };
        set(names.vectors, Mat3([position, direction, data.attenuation].map(Into::into)));
        set(names.colors, Mat3([data.diffuse, data.specular, data.ambient].map(Color::to_rgb)));
        set(names.scalars, Vec3([cos_cutoff, spot_exponent, shadow_map.map_or(NO_SHADOW_MAP, |index| index as f32)]));
    }
    for (view, name) in context.shadow_views().iter().zip(SHADOW_MATRIX_NAMES) {
        set(name, Mat4(view_projection(view)));
    }
}
