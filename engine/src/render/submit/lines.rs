//! Draws debug lines, all in one draw call.

use super::render_state;
use super::state::Submitter;
use super::uniforms::view_projection;
use crate::base::{Color, Mat4, Result, Vec3};
use crate::gpu::{DrawCall, RenderState, Topology, UniformValue};
use crate::graphics::{Material, PackedVertex, Vertex, View};
use crate::render::shaders::{MeshVariant, Variant};

/// One end of a debug line, in world space.
#[derive(Clone, Copy)]
pub(crate) struct LineVertex {
    pub(crate) position: Vec3,
    pub(crate) color: Color,
}

impl Submitter {
    /// Draws a line between each pair of `vertices`.
    pub(crate) fn draw_lines(&mut self, view: &View, vertices: &[LineVertex]) -> Result<usize> {
        let Some(viewport) = self.targets.bind_framebuffer(view.viewport())? else { return Ok(0) };
        let gpu = &self.gpu;
        let output = self.targets.color_output();
        let variant = MeshVariant { vertex_colors: true, color: output.variant(false), ..MeshVariant::default() };
        let state = RenderState {
            topology: Topology::Lines,
            ..render_state::for_material(&Material::unlit(), false, false, &self.capabilities)
        };
        let pipeline = self.programs.get(gpu, Variant::Mesh(variant))?.pipeline(gpu, state)?;
        let packed = vertices.iter().map(|end| PackedVertex::from(&Vertex::new(end.position).with_color(end.color)));
        let buffer = self.streams.vertices.upload(gpu, packed)?;
        gpu.backend()?.draw(&DrawCall {
            pipeline,
            viewport,
            vertex_buffers: &[buffer],
            vertex_count: vertices.len(),
            indices: None,
            instance_count: 1,
            textures: &[],
            uniform_blocks: &[],
            uniforms: &|set| {
                set("u_view_projection", UniformValue::Mat4(view_projection(view)));
                set("u_model", UniformValue::Mat4(Mat4::from_scale(1.0).into()));
                output.set_uniforms(set);
                set("u_color", UniformValue::Vec4(Color::WHITE.to_array()));
            },
            stencil_reference: 0,
        })?;
        Ok(1)
    }
}
