//! What a material does with its textures beside showing them.

use crate::base::{Finite, IntoVec2, Vec2, vec2};

/// Moves a layer's texture coordinates: they are scaled and turned about (0, 0), and then shifted.
#[doc(alias = "setTextureMatrix")]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TextureMatrix([[f32; 2]; 3]);

impl TextureMatrix {
    /// Changes nothing.
    pub const IDENTITY: Self = Self([[1.0, 0.0], [0.0, 1.0], [0.0, 0.0]]);

    /// A `scale` of 4 repeats the picture four times, and a growing `offset` scrolls it.
    pub fn new(offset: impl IntoVec2, degrees: f32, scale: impl IntoVec2) -> Self {
        let ((sin, cos), scale) = (degrees.to_radians().sin_cos(), scale.into_vec2());
        Self::from_columns([vec2(cos, sin) * scale.x, vec2(-sin, cos) * scale.y, offset.into_vec2()])
    }

    /// From where u, v and the origin go.
    pub fn from_columns(columns: [Vec2; 3]) -> Self {
        Self(columns.map(Into::into))
    }

    /// Where u, v and the origin go.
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

/// Has a lit material's second texture bend its light. Red is right in the picture, green is up, and blue is out of it.
/// The mesh needs no tangents.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Relief {
    /// The second texture is for the material's type.
    #[default]
    None,
    /// It is a normal map.
    #[doc(alias = "EMT_NORMAL_MAP_SOLID")]
    NormalMap,
    /// Its alpha is the height too, which shifts the picture as the eye moves.
    #[doc(alias = "EMT_PARALLAX_MAP_SOLID")]
    Parallax {
        /// From the lowest to the highest, as a part of the texture's side; 0.035 is usual.
        depth: f32,
    },
}

impl Relief {
    pub(super) fn depth(self) -> f32 {
        if let Self::Parallax { depth } = self { depth } else { 0.0 }
    }
}
