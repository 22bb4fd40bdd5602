//! Draws one of the utility shaders over a viewport, or over a region of a texture.

use super::state::Submitter;
use crate::base::Result;
use crate::gpu::{Clear, DrawCall, PassDesc, Region, RenderState, SetUniform, TextureBinding, TextureId};
use crate::render::shaders::{UtilityVariant, Variant};

pub(super) struct UtilityDraw<'a> {
    pub(super) variant: UtilityVariant,
    pub(super) region: Region,
    pub(super) textures: &'a [TextureBinding<'a>],
    pub(super) uniforms: &'a dyn Fn(&mut SetUniform<'_>),
}

impl Submitter {
    /// Draws into the open pass.
    pub(super) fn draw_utility(&mut self, draw: &UtilityDraw<'_>, state: RenderState) -> Result<()> {
        let pipeline = self.programs.get(&self.gpu, Variant::Utility(draw.variant))?.pipeline(&self.gpu, state)?;
        self.gpu.backend()?.draw(&DrawCall {
            pipeline,
            viewport: draw.region,
            vertex_buffers: &[],
            vertex_count: 3,
            indices: None,
            instance_count: 1,
            textures: draw.textures,
            uniform_blocks: &[],
            uniforms: draw.uniforms,
            stencil_reference: 0,
        })
    }

    /// Ends the open pass, and draws into `target` in a pass of its own.
    pub(super) fn draw_utility_into(&mut self, target: TextureId, draw: &UtilityDraw<'_>) -> Result<()> {
        self.targets.end_pass()?;
        let pass = PassDesc { color: Some(target.into()), depth_stencil: None, clear: Clear::default() };
        self.gpu.backend()?.begin_pass(&pass)?;
        let drawn = self.draw_utility(draw, RenderState::DEFAULT);
        self.gpu.backend()?.end_pass();
        drawn
    }
}
