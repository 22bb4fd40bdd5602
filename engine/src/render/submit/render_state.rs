//! Translates materials, blend functions and samplers into the back end's fixed-function state.

use crate::gpu::{
    self, AddressMode, BlendComponent, BlendState, CompareFunction, CullMode, DepthBias, FilterMode, RenderState,
    SamplerDesc,
};
use crate::graphics::{
    BlendFactor, BlendFunc, Culling, DepthTest, Filter, Material, MaterialType, Sampler, Topology, Wrap,
};
use crate::render::capabilities::Capabilities;
use crate::render::chunks::color::ColorOutput;

/// Moves a shadow caster a little behind itself, against shadow acne.
const SHADOW_BIAS: DepthBias = DepthBias { constant: 4.0, slope_scale: 1.5 };

/// For an opaque custom shader. It may write any alpha, which must not make a hole in a render target.
const REPLACE_KEEPING_COVERAGE: BlendState = BlendState {
    color: BlendComponent::Add { source: gpu::BlendFactor::One, destination: gpu::BlendFactor::Zero },
    alpha: BlendComponent::Max,
};

/// The state for drawing `material` in colour. A mirroring transform reverses the winding of its triangles.
pub(super) fn for_material(
    material: &Material,
    is_blended: bool,
    is_mirrored: bool,
    capabilities: &Capabilities,
) -> RenderState {
    let blend = if is_blended {
        Some(blend_state(blend_func_of(material.material_type)))
    } else if material.shader.is_some() {
        Some(REPLACE_KEEPING_COVERAGE)
    } else {
        None
    };
    RenderState {
        cull: match (material.culling, is_mirrored) {
            (Culling::Back, false) | (Culling::Front, true) => CullMode::CounterClockwise,
            (Culling::Front, false) | (Culling::Back, true) => CullMode::Clockwise,
            (Culling::None | Culling::Both, _) => CullMode::None,
        },
        wireframe: material.wireframe && capabilities.wireframe,
        depth_compare: depth_compare(material.depth_test),
        depth_write: material.depth_write && !is_blended && material.depth_test != DepthTest::Off,
        blend,
        ..RenderState::DEFAULT
    }
}

/// The state for drawing `material` into a shadow map. Both sides of a triangle cast shadows. Depth is clamped, because
/// a node that has no bounds may be nearer the light than the map's near plane.
pub(super) fn for_shadow_caster(material: &Material, capabilities: &Capabilities) -> RenderState {
    RenderState {
        wireframe: material.wireframe && capabilities.wireframe,
        depth_compare: CompareFunction::Less,
        depth_write: true,
        depth_clamp: capabilities.depth_clamp,
        depth_bias: Some(SHADOW_BIAS),
        ..RenderState::DEFAULT
    }
}

pub(super) fn with_topology(state: RenderState, topology: Topology) -> RenderState {
    let topology = match topology {
        Topology::Triangles => gpu::Topology::Triangles,
        Topology::Lines => gpu::Topology::Lines,
        Topology::Points => gpu::Topology::Points,
    };
    RenderState { topology, ..state }
}

/// Adapts the blending of `state` to a target that holds linear light, if `output` is one.
pub(super) fn for_output(state: RenderState, output: ColorOutput) -> RenderState {
    use gpu::BlendFactor::{One, OneMinusSourceColor};
    let Some(blend) = state.blend.filter(|_| output.is_linear()) else { return state };
    let blend = match blend.color {
        // There the shader itself is made to write the alpha of an opaque surface.
        _ if blend == REPLACE_KEEPING_COVERAGE => None,
        // Screening is adding that stops at white. Over something brighter than white it would darken.
        BlendComponent::Add { source: One, destination: OneMinusSourceColor } => {
            Some(BlendState { color: BlendComponent::Add { source: One, destination: One }, ..blend })
        }
        _ => Some(blend),
    };
    RenderState { blend, ..state }
}

fn depth_compare(test: DepthTest) -> CompareFunction {
    match test {
        DepthTest::Off | DepthTest::Always => CompareFunction::Always,
        DepthTest::LessEqual => CompareFunction::LessEqual,
        DepthTest::Equal => CompareFunction::Equal,
        DepthTest::Less => CompareFunction::Less,
        DepthTest::NotEqual => CompareFunction::NotEqual,
        DepthTest::GreaterEqual => CompareFunction::GreaterEqual,
        DepthTest::Greater => CompareFunction::Greater,
    }
}

fn blend_func_of(material_type: MaterialType) -> BlendFunc {
    match material_type {
        MaterialType::Additive => BlendFunc::new(BlendFactor::One, BlendFactor::OneMinusSourceColor),
        MaterialType::Blend(function) => function,
        _ => BlendFunc::new(BlendFactor::SourceAlpha, BlendFactor::OneMinusSourceAlpha),
    }
}

/// Blends the colour by `function`. The stored alpha is coverage, which matters in a render target that was cleared to
/// transparent: it grows where the function hides what is behind, and otherwise stays.
pub(super) fn blend_state(function: BlendFunc) -> BlendState {
    use gpu::BlendFactor::{One, OneMinusSourceAlpha, Zero};
    let source = blend_factor(function.source);
    let destination = blend_factor(function.destination);
    let alpha = if destination == OneMinusSourceAlpha {
        BlendComponent::Add { source: One, destination }
    } else {
        BlendComponent::Add { source: Zero, destination: One }
    };
    BlendState { color: BlendComponent::Add { source, destination }, alpha }
}

fn blend_factor(factor: BlendFactor) -> gpu::BlendFactor {
    match factor {
        BlendFactor::Zero => gpu::BlendFactor::Zero,
        BlendFactor::One => gpu::BlendFactor::One,
        BlendFactor::SourceColor => gpu::BlendFactor::SourceColor,
        BlendFactor::OneMinusSourceColor => gpu::BlendFactor::OneMinusSourceColor,
        BlendFactor::SourceAlpha => gpu::BlendFactor::SourceAlpha,
        BlendFactor::OneMinusSourceAlpha => gpu::BlendFactor::OneMinusSourceAlpha,
        BlendFactor::DestinationAlpha => gpu::BlendFactor::DestinationAlpha,
        BlendFactor::OneMinusDestinationAlpha => gpu::BlendFactor::OneMinusDestinationAlpha,
        BlendFactor::DestinationColor => gpu::BlendFactor::DestinationColor,
        BlendFactor::OneMinusDestinationColor => gpu::BlendFactor::OneMinusDestinationColor,
        BlendFactor::SourceAlphaSaturate => gpu::BlendFactor::SourceAlphaSaturate,
    }
}

pub(super) fn sampler_desc(sampler: Sampler, capabilities: &Capabilities) -> SamplerDesc {
    let Sampler { filter, mipmaps, anisotropy, wrap_u, wrap_v } = sampler;
    let (filter, mipmap_filter) = match filter {
        Filter::Nearest => (FilterMode::Nearest, FilterMode::Nearest),
        Filter::Bilinear => (FilterMode::Linear, FilterMode::Nearest),
        Filter::Trilinear => (FilterMode::Linear, FilterMode::Linear),
    };
    SamplerDesc {
        filter,
        mipmap_filter: if mipmaps { Some(mipmap_filter) } else { None },
        address_u: address_mode(wrap_u, capabilities),
        address_v: address_mode(wrap_v, capabilities),
        max_anisotropy: if capabilities.anisotropic_filtering { anisotropy.max(1) } else { 1 },
        compare: None,
    }
}

fn address_mode(wrap: Wrap, capabilities: &Capabilities) -> AddressMode {
    match wrap {
        Wrap::Repeat => AddressMode::Repeat,
        Wrap::ClampToBorder if capabilities.clamp_to_border => AddressMode::ClampToBorder,
        Wrap::Clamp | Wrap::ClampToBorder => AddressMode::ClampToEdge,
        Wrap::MirrorClamp if capabilities.mirror_clamp => AddressMode::MirrorClampToEdge,
        Wrap::Mirror | Wrap::MirrorClamp => AddressMode::MirrorRepeat,
    }
}
