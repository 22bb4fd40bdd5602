//! The shaders in `utility/` and `hdr/`, which each cover their viewport with one triangle.

use super::hdr_variant::HdrVariant;
use crate::render::chunks::color::ColorVariant;
use crate::render::chunks::defines;
use crate::render::chunks::environment::EnvironmentVariant;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum UtilityVariant {
    BackdropLevel,
    DecodeSrgb,
    Hdr(HdrVariant),
    Prefilter { from_panorama: bool, rgbe: bool },
    Sky { blurred: bool, color: ColorVariant },
}

impl UtilityVariant {
    /// The `#define`s, the vertex shader and the fragment shader.
    pub(super) fn sources(self) -> (String, &'static str, &'static str) {
        let (preamble, fragment) = match self {
            Self::BackdropLevel => (String::new(), include_str!("utility/backdrop_level.frag")),
            Self::DecodeSrgb => (String::new(), include_str!("utility/decode_srgb.frag")),
            Self::Hdr(variant) => (variant.preamble(), variant.fragment_shader()),
            Self::Prefilter { from_panorama, rgbe } => (
                defines([("FROM_PANORAMA", from_panorama.into()), ("RGBE", rgbe.into())]),
                include_str!("utility/prefilter.frag"),
            ),
            Self::Sky { blurred, color } => (
                defines([("BLURRED", blurred.into())])
                    + &color.defines()
                    + &EnvironmentVariant { has_map: true }.defines(),
                include_str!("utility/sky.frag"),
            ),
        };
        (preamble, include_str!("utility/triangle.vert"), fragment)
    }
}
