//! Fixed-function state in WebGL's terms.

use web_sys::WebGl2RenderingContext as Gl;

use crate::gpu::pipeline::{BlendComponent, BlendFactor, CompareFunction, CullMode, RenderState};

/// Of the extension `EXT_depth_clamp`.
const DEPTH_CLAMP: u32 = 0x864F;

/// Sets all but the stencil function, which has each draw's reference value.
pub(super) fn apply(gl: &Gl, state: RenderState, has_depth_clamp: bool) {
    let RenderState {
        topology: _,
        wireframe: _,
        cull,
        depth_compare,
        depth_write,
        depth_clamp,
        depth_bias,
        stencil,
        blend,
        color_write,
    } = state;
    let switch = |capability: u32, is_on: bool| if is_on { gl.enable(capability) } else { gl.disable(capability) };

    switch(Gl::CULL_FACE, cull != CullMode::None);
    gl.cull_face(if cull == CullMode::CounterClockwise { Gl::FRONT } else { Gl::BACK });

    switch(Gl::DEPTH_TEST, depth_write || depth_compare != CompareFunction::Always);
    gl.depth_func(compare_function(depth_compare));
    gl.depth_mask(depth_write);
    if has_depth_clamp {
        switch(DEPTH_CLAMP, depth_clamp);
    }
    switch(Gl::POLYGON_OFFSET_FILL, depth_bias.is_some());
    if let Some(bias) = depth_bias {
        gl.polygon_offset(bias.slope_scale, bias.constant);
    }

    switch(Gl::STENCIL_TEST, stencil.is_some());
    if let Some(masks) = stencil {
        gl.stencil_mask(masks.write.into());
        gl.stencil_op(Gl::KEEP, Gl::KEEP, Gl::REPLACE);
    }

    switch(Gl::BLEND, blend.is_some());
    if let Some(blend) = blend {
        let [color, alpha] = [blend.color, blend.alpha].map(BlendTerms::of);
        gl.blend_equation_separate(color.equation, alpha.equation);
        gl.blend_func_separate(color.source, color.destination, alpha.source, alpha.destination);
    }
    gl.color_mask(color_write, color_write, color_write, color_write);
}

pub(super) fn compare_function(compare: CompareFunction) -> u32 {
    match compare {
        CompareFunction::Less => Gl::LESS,
        CompareFunction::LessEqual => Gl::LEQUAL,
        CompareFunction::Equal => Gl::EQUAL,
        CompareFunction::NotEqual => Gl::NOTEQUAL,
        CompareFunction::GreaterEqual => Gl::GEQUAL,
        CompareFunction::Greater => Gl::GREATER,
        CompareFunction::Always => Gl::ALWAYS,
    }
}

struct BlendTerms {
    equation: u32,
    source: u32,
    destination: u32,
}

impl BlendTerms {
    fn of(component: BlendComponent) -> Self {
        match component {
            BlendComponent::Add { source, destination } => {
                Self { equation: Gl::FUNC_ADD, source: blend_factor(source), destination: blend_factor(destination) }
            }
            BlendComponent::Min => Self { equation: Gl::MIN, source: Gl::ONE, destination: Gl::ONE },
            BlendComponent::Max => Self { equation: Gl::MAX, source: Gl::ONE, destination: Gl::ONE },
        }
    }
}

fn blend_factor(factor: BlendFactor) -> u32 {
    match factor {
        BlendFactor::Zero => Gl::ZERO,
        BlendFactor::One => Gl::ONE,
        BlendFactor::SourceColor => Gl::SRC_COLOR,
        BlendFactor::OneMinusSourceColor => Gl::ONE_MINUS_SRC_COLOR,
        BlendFactor::SourceAlpha => Gl::SRC_ALPHA,
        BlendFactor::OneMinusSourceAlpha => Gl::ONE_MINUS_SRC_ALPHA,
        BlendFactor::DestinationAlpha => Gl::DST_ALPHA,
        BlendFactor::OneMinusDestinationAlpha => Gl::ONE_MINUS_DST_ALPHA,
        BlendFactor::DestinationColor => Gl::DST_COLOR,
        BlendFactor::OneMinusDestinationColor => Gl::ONE_MINUS_DST_COLOR,
        BlendFactor::SourceAlphaSaturate => Gl::SRC_ALPHA_SATURATE,
    }
}
