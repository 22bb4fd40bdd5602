//! Settings of a material's texture layers: texture matrices, and normal and parallax mapping.

use crate::base::{Finite, IntoVec2, Vec2, vec2};

/// Transforms a layer's texture coordinates: they are scaled and rotated about (0, 0), and then offset.
#[doc(alias = "setTextureMatrix")]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TextureMatrix([[f32; 2]; 3]);

impl TextureMatrix {
    /// The matrix that leaves coordinates as they are.
    pub const IDENTITY: Self = Self([[1.0, 0.0], [0.0, 1.0], [0.0, 0.0]]);

    /// A `scale` of 4 repeats the texture four times, and a growing `offset` scrolls it.
    pub fn new(offset: impl IntoVec2, degrees: f32, scale: impl IntoVec2) -> Self {
        let (sin, cos) = degrees.to_radians().sin_cos();
        let scale = scale.into_vec2();
        Self::from_columns([vec2(cos, sin) * scale.x, vec2(-sin, cos) * scale.y, offset.into_vec2()])
    }

    /// A matrix from its columns: the images of the u axis, the v axis and the origin.
    pub fn from_columns(columns: [Vec2; 3]) -> Self {
        Self(columns.map(Into::into))
    }

    /// The columns: the images of the u axis, the v axis and the origin.
    pub fn columns(self) -> [Vec2; 3] {
        self.0.map(Into::into)
    }
}

impl Default for TextureMatrix {
    fn default() -> Self {
        Self::IDENTITY
    }
}

impl Finite for TextureMatrix {
    fn is_all_finite(&self) -> bool {
        self.columns().iter().all(Vec2::is_all_finite)
    }
}

/// Normal mapping or parallax mapping, with a lit material's second texture as the normal map.
///
/// In the map, red points right, green points up, and blue points out of the surface. The mesh needs no tangents.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Relief {
    /// No normal mapping. The material's type says what the second texture is for.
    #[default]
    None,
    /// The second texture is a normal map.
    #[doc(alias = "EMT_NORMAL_MAP_SOLID")]
    NormalMap,
    /// The second texture is a normal map with heights in its alpha, which shift the textures as the camera moves.
    #[doc(alias = "EMT_PARALLAX_MAP_SOLID")]
    Parallax {
        /// The distance from the lowest height to the highest, as a fraction of the texture's side. 0.035 is usual.
        depth: f32,
    },
}

impl Relief {
    /// The depth of parallax mapping, or 0 if there is none.
    pub(crate) fn depth(self) -> f32 {
        if let Self::Parallax { depth } = self { depth } else { 0.0 }
    }
}
