//! The shaders in `utility/`, which each cover their viewport with one triangle.

use crate::render::chunks::defines;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum UtilityVariant {
    BackdropLevel,
    DecodeSrgb,
    Prefilter { from_panorama: bool, rgbe: bool },
}

impl UtilityVariant {
    /// The `#define`s, the vertex shader and the fragment shader.
    pub(super) fn sources(self) -> (String, &'static str, &'static str) {
        let (preamble, fragment) = match self {
            Self::BackdropLevel => (String::new(), include_str!("utility/backdrop_level.frag")),
            Self::DecodeSrgb => (String::new(), include_str!("utility/decode_srgb.frag")),
            Self::Prefilter { from_panorama, rgbe } => (
                defines([("FROM_PANORAMA", from_panorama.into()), ("RGBE", rgbe.into())]),
                include_str!("utility/prefilter.frag"),
            ),
        };
        (preamble, include_str!("utility/triangle.vert"), fragment)
    }
}
