//! The variant and the uniforms of the chunks `<color>` and `<tone_mapping>`.

use super::defines;
use crate::gpu::{SetUniform, UniformValue};
use crate::graphics::ToneMapping;

/// What the current framebuffer holds, and so what a shader must write into it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum ColorOutput {
    /// Stored colours. A radiance is tone mapped with PBR Neutral as it is written.
    #[default]
    Stored,
    /// The linear light of an HDR camera. With `ambient_share`, opaque surfaces keep that in alpha.
    Linear { tone_mapping: ToneMapping, ambient_share: bool },
    /// Stored colours for an HDR camera that can have no float target: each surface is exposed and tone mapped.
    Exposed { exposure: f32, tone_mapping: ToneMapping },
}

/// The default is for an ordinary target.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct ColorVariant {
    linear: bool,
    exposed: bool,
    /// Whether an opaque surface is drawn into a linear target.
    opaque: bool,
    ambient_share: bool,
    tone_mapping: ToneMapping,
}

impl ColorOutput {
    /// The variant for a surface. One that `is_blended` needs its alpha for blending.
    pub(crate) fn variant(self, is_blended: bool) -> ColorVariant {
        let stored = ColorVariant::default();
        match self {
            Self::Stored => stored,
            Self::Linear { tone_mapping, ambient_share } => ColorVariant {
                linear: true,
                tone_mapping,
                opaque: !is_blended,
                ambient_share: ambient_share && !is_blended,
                ..stored
            },
            Self::Exposed { tone_mapping, .. } => ColorVariant { exposed: true, tone_mapping, ..stored },
        }
    }

    pub(crate) fn is_linear(self) -> bool {
        matches!(self, Self::Linear { .. })
    }

    pub(crate) fn set_uniforms(self, set: &mut SetUniform<'_>) {
        if let Self::Exposed { exposure, .. } = self {
            set("ml_exposure", UniformValue::Float(exposure));
        }
    }
}

impl ColorVariant {
    pub(crate) fn defines(self) -> String {
        defines([
            ("ML_OUTPUT_LINEAR", self.linear.into()),
            ("ML_OUTPUT_EXPOSED", self.exposed.into()),
            ("ML_OUTPUT_OPAQUE", self.opaque.into()),
            ("ML_AMBIENT_SHARE", self.ambient_share.into()),
            tone_mapping_define(self.tone_mapping),
        ])
    }
}

/// The name and the value that choose a curve in `<tone_mapping>`.
pub(crate) fn tone_mapping_define(tone_mapping: ToneMapping) -> (&'static str, u8) {
    let number = match tone_mapping {
        ToneMapping::Neutral => 0,
        ToneMapping::Aces => 1,
        ToneMapping::Agx => 2,
        ToneMapping::Reinhard => 3,
        ToneMapping::None => 4,
    };
    ("ML_TONE_MAPPING", number)
}
