//! The uniforms of a mesh draw, by their names in `mesh.vert`, `mesh.frag` and custom shaders.

use crate::base::Color;
use crate::gpu::UniformValue::{Bool, Float, Int, Mat3, Mat4, Vec2, Vec3, Vec4};
use crate::gpu::{SetUniform, UniformValue};
use crate::graphics::{Material, NamedUniform, TextureMatrix, Uniform, View};
use crate::render::batch::{Batch, InstanceRef, PassContext};
use crate::render::chunks::{fog, lights};

pub(super) fn view_projection(view: &View) -> [[f32; 4]; 4] {
    (view.projection_matrix() * view.view_matrix()).into()
}

pub(super) fn texture_matrix(matrix: TextureMatrix) -> UniformValue {
    Mat3(matrix.columns().map(|column| [column.x, column.y, 0.0]))
}

/// Sets the uniforms that the manual promises to custom shaders. The engine's shaders use them too.
pub(super) fn set_public(set: &mut SetUniform<'_>, view: &View, batch: &Batch<'_>, instance: InstanceRef<'_>) {
    let color = batch.material.color * batch.uniform_color().unwrap_or(Color::WHITE);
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
    set("u_alpha_cutoff", Float(material.alpha_cutoff));
    set("u_parallax_depth", Float(material.relief.depth()));
    set("u_texture_matrix", texture_matrix(material.texture_matrix));
    set("u_second_texture_matrix", texture_matrix(material.second_texture_matrix));
    if material.fog {
        fog::set_uniforms(set, context);
    }
    if material.lighting {
        set_lighting(set, context, material);
    }
}

fn set_lighting(set: &mut SetUniform<'_>, context: &PassContext<'_>, material: &Material) {
    set("u_diffuse", Vec4(material.diffuse.to_array()));
    set("u_ambient", Vec3(material.ambient.to_rgb()));
    set("u_specular", Vec3(material.specular.to_rgb()));
    set("u_emissive", Vec3(material.emissive.to_rgb()));
    set("u_shininess", Float(material.shininess));
    set("u_ambient_light", Vec3(context.ambient.to_rgb()));
    lights::set_uniforms(set, context);
}
