//! The variant and the uniforms of the chunk `<fog>`.

use super::defines;
use crate::gpu::SetUniform;
use crate::gpu::UniformValue::{Mat3, Vec3};
use crate::graphics::{FogType, Material};
use crate::render::batch::PassContext;

/// The default has no fog.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct FogVariant {
    fog_type: Option<FogType>,
    by_range: bool,
}

impl FogVariant {
    pub(crate) fn new(context: &PassContext<'_>, material: &Material) -> Self {
        let fog = context.fog;
        if material.fog { Self { fog_type: Some(fog.fog_type), by_range: fog.by_range } } else { Self::default() }
    }

    /// A variant in which the fog factor is not a constant, so a compiler removes none of the code that uses it.
    pub(crate) fn general() -> Self {
        Self { fog_type: Some(FogType::Linear), by_range: false }
    }

    pub(crate) fn is_on(self) -> bool {
        self.fog_type.is_some()
    }

    pub(crate) fn defines(self) -> String {
        defines([
            ("ML_FOG", self.is_on().into()),
            ("ML_FOG_LINEAR", (self.fog_type == Some(FogType::Linear)).into()),
            ("ML_FOG_EXP", (self.fog_type == Some(FogType::Exp)).into()),
            ("ML_FOG_BY_RANGE", self.by_range.into()),
        ])
    }
}

pub(crate) fn set_uniforms(set: &mut SetUniform<'_>, context: &PassContext<'_>) {
    /// Keeps the slope finite for linear fog that ends where it starts.
    const MAX_SLOPE: f32 = 1e6;
    let PassContext { fog, view, .. } = context;
    let slope = (fog.end - fog.start).recip().clamp(-MAX_SLOPE, MAX_SLOPE);
    set("u_fog_color", Vec3(fog.color.to_rgb()));
    set("ml_fog", Mat3([view.eye().into(), view.forward().into(), [fog.end, slope, fog.density]]));
}
