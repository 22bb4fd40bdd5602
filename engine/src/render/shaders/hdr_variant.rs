//! The shaders of the HDR passes, which are in `hdr/`, and the features that they are compiled for.

use crate::graphics::ToneMapping;
use crate::render::chunks::color::tone_mapping_define;
use crate::render::chunks::defines;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum HdrVariant {
    Underlay {
        tone_mapping: ToneMapping,
    },
    Occlusion,
    /// The first blur is across. The last is up, and writes what to multiply the scene by.
    OcclusionBlur {
        is_last: bool,
    },
    Constant,
    BloomExtract {
        tone_mapping: ToneMapping,
    },
    BloomDownsample,
    BloomUpsample,
    Composite {
        tone_mapping: ToneMapping,
        bloom: bool,
        multisampled: bool,
    },
}

impl HdrVariant {
    /// The `#define`s that the shader tests.
    pub(super) fn preamble(self) -> String {
        match self {
            Self::Underlay { tone_mapping } | Self::BloomExtract { tone_mapping } => {
                defines([tone_mapping_define(tone_mapping)])
            }
            Self::Composite { tone_mapping, bloom, multisampled } => defines([
                tone_mapping_define(tone_mapping),
                ("BLOOM", bloom.into()),
                ("MULTISAMPLED", multisampled.into()),
            ]),
            Self::OcclusionBlur { is_last } => defines([("IS_LAST", is_last.into())]),
            Self::Occlusion | Self::Constant | Self::BloomDownsample | Self::BloomUpsample => String::new(),
        }
    }

    /// The fragment shader, after the code that it shares with others. Users' shaders cannot include that code.
    pub(super) fn fragment_shader(self) -> &'static str {
        macro_rules! sources {
            ($($file:literal),*) => { concat!($(include_str!(concat!("hdr/", $file))),*) };
        }
        match self {
            Self::Underlay { .. } => sources!("scene.glsl", "underlay.frag"),
            Self::Occlusion => sources!("depth.glsl", "occlusion.frag"),
            Self::OcclusionBlur { .. } => sources!("depth.glsl", "occlusion_blur.frag"),
            Self::Constant => sources!("constant.frag"),
            Self::BloomExtract { .. } => sources!("scene.glsl", "bloom_extract.frag"),
            Self::BloomDownsample => sources!("bloom_downsample.frag"),
            Self::BloomUpsample => sources!("bloom_upsample.frag"),
            Self::Composite { .. } => sources!("scene.glsl", "composite.frag"),
        }
    }
}
