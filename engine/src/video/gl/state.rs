//! A material's switches in glium's terms.

use glium::draw_parameters::{DepthClamp, PolygonOffset};
use glium::uniforms::{MagnifySamplerFilter, MinifySamplerFilter, SamplerBehavior, SamplerWrapFunction};
use glium::{BackfaceCullingMode, Blend, BlendingFunction, Depth, DrawParameters, LinearBlendingFactor, PolygonMode};

use super::canvas::factor;
use crate::video::{Culling, DepthTest, Filter, Material, MaterialType, Sampler, Wrap};

pub(super) fn parameters(
    material: &Material,
    blended: bool,
    mirrored: bool,
    viewport: glium::Rect,
) -> DrawParameters<'static> {
    let write = material.depth_write && !blended && material.depth_test != DepthTest::Off;
    DrawParameters {
        depth: Depth { test: depth_test(material.depth_test), write, ..Depth::default() },
        blend: match (blended, &material.shader) {
            (true, _) => blend(material.material_type),
            (false, Some(_)) => keeping_coverage(),
            (false, None) => Blend::default(),
        },
        backface_culling: match (material.culling, mirrored) {
            (Culling::Back, false) | (Culling::Front, true) => BackfaceCullingMode::CullCounterClockwise,
            (Culling::Front, false) | (Culling::Back, true) => BackfaceCullingMode::CullClockwise,
            (Culling::None | Culling::Both, _) => BackfaceCullingMode::CullingDisabled,
        },
        polygon_mode: if material.wireframe { PolygonMode::Line } else { PolygonMode::Fill },
        viewport: Some(viewport),
        dithering: false,
        ..DrawParameters::default()
    }
}

/// Both sides cast shadows, each a little behind itself so that it does not shade itself.
/// Depth is clamped, because a node that has no bounds may be nearer the light than the map reaches.
pub(super) fn for_shadow_map(parameters: DrawParameters<'static>) -> DrawParameters<'static> {
    DrawParameters {
        depth: Depth { test: glium::DepthTest::IfLess, write: true, clamp: DepthClamp::Clamp, ..Depth::default() },
        backface_culling: BackfaceCullingMode::CullingDisabled,
        polygon_offset: PolygonOffset { factor: 1.5, units: 4.0, fill: true, ..PolygonOffset::default() },
        ..parameters
    }
}

fn depth_test(test: DepthTest) -> glium::DepthTest {
    match test {
        DepthTest::Off | DepthTest::Always => glium::DepthTest::Overwrite,
        DepthTest::LessEqual => glium::DepthTest::IfLessOrEqual,
        DepthTest::Equal => glium::DepthTest::IfEqual,
        DepthTest::Less => glium::DepthTest::IfLess,
        DepthTest::NotEqual => glium::DepthTest::IfNotEqual,
        DepthTest::GreaterEqual => glium::DepthTest::IfMoreOrEqual,
        DepthTest::Greater => glium::DepthTest::IfMore,
    }
}

fn blend(material_type: MaterialType) -> Blend {
    use LinearBlendingFactor::{One, OneMinusSourceAlpha, OneMinusSourceColor, SourceAlpha};
    let (source, destination) = match material_type {
        MaterialType::Additive => (One, OneMinusSourceColor),
        MaterialType::Blend(function) => (factor(function.source), factor(function.destination)),
        _ => (SourceAlpha, OneMinusSourceAlpha),
    };
    let alpha = coverage(destination);
    Blend { color: BlendingFunction::Addition { source, destination }, alpha, ..Blend::default() }
}

/// A user's solid shader may write any alpha, which must not make a hole in a render target.
fn keeping_coverage() -> Blend {
    let (source, destination) = (LinearBlendingFactor::One, LinearBlendingFactor::Zero);
    Blend {
        color: BlendingFunction::Addition { source, destination },
        alpha: BlendingFunction::Max,
        ..Blend::default()
    }
}

/// For alpha, which in a render target that began clear says how much has been covered.
pub(super) fn coverage(destination: LinearBlendingFactor) -> BlendingFunction {
    use LinearBlendingFactor::{One, OneMinusSourceAlpha, Zero};
    let (source, destination) = if destination == OneMinusSourceAlpha { (One, destination) } else { (Zero, One) };
    BlendingFunction::Addition { source, destination }
}

pub(super) fn sampling(sampler: Sampler, is_software: bool) -> SamplerBehavior {
    SamplerBehavior {
        wrap_function: (wrap(sampler.wrap_u), wrap(sampler.wrap_v), SamplerWrapFunction::Repeat),
        minify_filter: match (sampler.filter, sampler.mipmaps) {
            (Filter::Nearest, false) => MinifySamplerFilter::Nearest,
            (Filter::Nearest, true) => MinifySamplerFilter::NearestMipmapNearest,
            (Filter::Bilinear | Filter::Trilinear, false) => MinifySamplerFilter::Linear,
            (Filter::Bilinear, true) => MinifySamplerFilter::LinearMipmapNearest,
            (Filter::Trilinear, true) => MinifySamplerFilter::LinearMipmapLinear,
        },
        magnify_filter: match sampler.filter {
            Filter::Nearest => MagnifySamplerFilter::Nearest,
            Filter::Bilinear | Filter::Trilinear => MagnifySamplerFilter::Linear,
        },
        max_anisotropy: if is_software { 1 } else { sampler.anisotropy.max(1).into() },
        depth_texture_comparison: None,
    }
}

fn wrap(wrap: Wrap) -> SamplerWrapFunction {
    match wrap {
        Wrap::Repeat => SamplerWrapFunction::Repeat,
        Wrap::Clamp => SamplerWrapFunction::Clamp,
        Wrap::ClampToBorder => SamplerWrapFunction::BorderClamp,
        Wrap::Mirror => SamplerWrapFunction::Mirror,
        Wrap::MirrorClamp => SamplerWrapFunction::MirrorClamp,
    }
}
