//! Fixed-function state in glium's terms.

use glium::draw_parameters::{DepthClamp, PolygonOffset, Stencil, StencilOperation, StencilTest};
use glium::index::PrimitiveType;
use glium::{
    BackfaceCullingMode, Blend, BlendingFunction, Depth, DepthTest, DrawParameters, LinearBlendingFactor, PolygonMode,
};

use crate::gpu::ids::ProgramId;
use crate::gpu::pipeline::{
    BlendComponent, BlendFactor, BlendState, CompareFunction, CullMode, DepthBias, PipelineDesc, RenderState,
    StencilMasks, Topology,
};

pub(super) struct Pipeline {
    pub(super) program: ProgramId,
    pub(super) primitives: PrimitiveType,
    /// Lacks only the viewport and the stencil reference, which each draw gives.
    pub(super) parameters: DrawParameters<'static>,
    pub(super) uses_stencil: bool,
}

impl Pipeline {
    pub(super) fn new(desc: &PipelineDesc) -> Self {
        let RenderState {
            topology,
            cull,
            wireframe,
            depth_compare,
            depth_write,
            depth_clamp,
            depth_bias,
            stencil: stencil_masks,
            blend: blend_state,
            color_write,
        } = desc.state;
        let parameters = DrawParameters {
            backface_culling: match cull {
                CullMode::None => BackfaceCullingMode::CullingDisabled,
                CullMode::Clockwise => BackfaceCullingMode::CullClockwise,
                CullMode::CounterClockwise => BackfaceCullingMode::CullCounterClockwise,
            },
            polygon_mode: if wireframe { PolygonMode::Line } else { PolygonMode::Fill },
            depth: Depth {
                test: depth_test(depth_compare),
                write: depth_write,
                clamp: if depth_clamp { DepthClamp::Clamp } else { DepthClamp::NoClamp },
                ..Depth::default()
            },
            polygon_offset: depth_bias.map(polygon_offset).unwrap_or_default(),
            stencil: stencil_masks.map(stencil).unwrap_or_default(),
            blend: blend_state.map(blend).unwrap_or_default(),
            color_mask: [color_write; 4].into(),
            dithering: false,
            ..DrawParameters::default()
        };
        let primitives = match topology {
            Topology::Triangles => PrimitiveType::TrianglesList,
            Topology::Lines => PrimitiveType::LinesList,
            Topology::Points => PrimitiveType::Points,
        };
        Self { program: desc.program, primitives, parameters, uses_stencil: stencil_masks.is_some() }
    }
}

fn depth_test(compare: CompareFunction) -> DepthTest {
    match compare {
        CompareFunction::Less => DepthTest::IfLess,
        CompareFunction::LessEqual => DepthTest::IfLessOrEqual,
        CompareFunction::Equal => DepthTest::IfEqual,
        CompareFunction::NotEqual => DepthTest::IfNotEqual,
        CompareFunction::GreaterEqual => DepthTest::IfMoreOrEqual,
        CompareFunction::Greater => DepthTest::IfMore,
        CompareFunction::Always => DepthTest::Overwrite,
    }
}

fn polygon_offset(bias: DepthBias) -> PolygonOffset {
    PolygonOffset { factor: bias.slope_scale, units: bias.constant, fill: true, ..PolygonOffset::default() }
}

pub(super) fn stencil(masks: StencilMasks) -> Stencil {
    let test = StencilTest::IfEqual { mask: masks.read.into() };
    Stencil {
        test_clockwise: test,
        test_counter_clockwise: test,
        write_mask_clockwise: masks.write.into(),
        write_mask_counter_clockwise: masks.write.into(),
        depth_pass_operation_clockwise: StencilOperation::Replace,
        depth_pass_operation_counter_clockwise: StencilOperation::Replace,
        ..Stencil::default()
    }
}

fn blend(state: BlendState) -> Blend {
    Blend { color: blend_function(state.color), alpha: blend_function(state.alpha), ..Blend::default() }
}

fn blend_function(component: BlendComponent) -> BlendingFunction {
    match component {
        BlendComponent::Add { source, destination } => {
            BlendingFunction::Addition { source: blend_factor(source), destination: blend_factor(destination) }
        }
        BlendComponent::Min => BlendingFunction::Min,
        BlendComponent::Max => BlendingFunction::Max,
    }
}

fn blend_factor(factor: BlendFactor) -> LinearBlendingFactor {
    match factor {
        BlendFactor::Zero => LinearBlendingFactor::Zero,
        BlendFactor::One => LinearBlendingFactor::One,
        BlendFactor::SourceColor => LinearBlendingFactor::SourceColor,
        BlendFactor::OneMinusSourceColor => LinearBlendingFactor::OneMinusSourceColor,
        BlendFactor::SourceAlpha => LinearBlendingFactor::SourceAlpha,
        BlendFactor::OneMinusSourceAlpha => LinearBlendingFactor::OneMinusSourceAlpha,
        BlendFactor::DestinationAlpha => LinearBlendingFactor::DestinationAlpha,
        BlendFactor::OneMinusDestinationAlpha => LinearBlendingFactor::OneMinusDestinationAlpha,
        BlendFactor::DestinationColor => LinearBlendingFactor::DestinationColor,
        BlendFactor::OneMinusDestinationColor => LinearBlendingFactor::OneMinusDestinationColor,
        BlendFactor::SourceAlphaSaturate => LinearBlendingFactor::SourceAlphaSaturate,
    }
}
