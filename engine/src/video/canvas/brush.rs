//! What 2D triangles are made of and drawn with.

use crate::base::{Color, Handle, IntoVec2, Rect, Vec2, vec2};
use crate::video::{Filter, Texture};

/// A corner of a 2D triangle.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Vertex2 {
    /// Where it is, in its node's space.
    pub position: Vec2,
    /// Its place on the texture, in pixels from the top left corner.
    pub texel: Vec2,
    /// Its colour, with straight alpha.
    pub color: Color,
}

impl Vertex2 {
    /// A white vertex on a texture.
    #[inline]
    pub fn textured(position: impl IntoVec2, texel: impl IntoVec2) -> Self {
        Self { position: position.into_vec2(), texel: texel.into_vec2(), color: Color::WHITE }
    }

    /// A vertex for a brush that has no texture.
    pub fn colored(position: impl IntoVec2, color: Color) -> Self {
        Self { position: position.into_vec2(), texel: vec2(0.0, 0.0), color }
    }
}

/// How triangles are filled. The default is with their vertices' colours alone.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Brush<'a> {
    /// Multiplies the colour.
    pub texture: Option<&'a Handle<Texture>>,
    /// The texels that may be read. Filtering stops at its edges, so no neighbour in an atlas shows. `None` for all.
    pub region: Option<Rect>,
    /// `None` for the layer's.
    pub filter: Option<Filter>,
    /// `None` for the node's.
    pub blend: Option<BlendFunc>,
    /// What the texture's black becomes, as its white becomes the vertex's colour.
    pub dark: Option<Color>,
}

impl<'a> Brush<'a> {
    /// A brush that reads `region` of `texture`, or with `None` all of it.
    #[inline]
    pub fn textured(texture: &'a Handle<Texture>, region: impl Into<Option<Rect>>) -> Self {
        Self { texture: Some(texture), region: region.into(), ..Self::default() }
    }
}

/// How a colour is combined with what is behind it: `source` times the one, plus `destination` times the other.
///
/// Colours are always premultiplied when they are blended, whatever their texture's file held. So a source of
/// `SourceAlpha` means the same as `One`: alpha is applied once, never twice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "the names explain themselves")]
#[expect(clippy::exhaustive_structs, reason = "it can have no other parts")]
pub struct BlendFunc {
    pub source: BlendFactor,
    pub destination: BlendFactor,
}

impl BlendFunc {
    /// Covers what is behind, as far as alpha says. The default.
    pub const NORMAL: Self = Self::new(BlendFactor::One, BlendFactor::OneMinusSourceAlpha);
    /// Adds light.
    pub const ADDITIVE: Self = Self::new(BlendFactor::One, BlendFactor::One);
    /// Darkens.
    pub const MULTIPLY: Self = Self::new(BlendFactor::DestinationColor, BlendFactor::OneMinusSourceAlpha);
    /// Lightens, but never past white.
    pub const SCREEN: Self = Self::new(BlendFactor::One, BlendFactor::OneMinusSourceColor);
    /// Replaces what is behind.
    pub const DISABLE: Self = Self::new(BlendFactor::One, BlendFactor::Zero);

    /// Any pair of factors.
    pub const fn new(source: BlendFactor, destination: BlendFactor) -> Self {
        Self { source, destination }
    }

    /// One spelling for functions that do the same, so that they share a batch.
    #[inline]
    pub(super) fn normalized(self) -> Self {
        if self.source == BlendFactor::SourceAlpha { Self { source: BlendFactor::One, ..self } } else { self }
    }
}

impl Default for BlendFunc {
    fn default() -> Self {
        Self::NORMAL
    }
}

/// A factor of a [`BlendFunc`]. Cast to a number, it is OpenGL's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the names explain themselves")]
pub enum BlendFactor {
    Zero = 0,
    One = 1,
    SourceColor = 768,
    OneMinusSourceColor,
    SourceAlpha,
    OneMinusSourceAlpha,
    DestinationAlpha,
    OneMinusDestinationAlpha,
    DestinationColor,
    OneMinusDestinationColor,
    SourceAlphaSaturate,
}

impl BlendFactor {
    pub(crate) fn from_gl(number: i64) -> Option<Self> {
        use BlendFactor::*;
        let of_source =
            [Zero, One, SourceColor, OneMinusSourceColor, SourceAlpha, OneMinusSourceAlpha, SourceAlphaSaturate];
        let of_destination = [DestinationAlpha, OneMinusDestinationAlpha, DestinationColor, OneMinusDestinationColor];
        of_source.into_iter().chain(of_destination).find(|&factor| factor as i64 == number)
    }
}

/// How a shape masks what is drawn after it. The default lets through what is inside any texel that is not clear.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Stencil {
    /// Texels with this alpha or less are not part of the shape.
    pub alpha_threshold: f32,
    /// Whether what is outside the shape shows instead.
    pub inverted: bool,
}

impl Stencil {
    /// With this threshold, from 0 to 1.
    #[must_use]
    pub fn with_alpha_threshold(self, alpha_threshold: f32) -> Self {
        Self { alpha_threshold, ..self }
    }

    /// Showing what is outside the shape.
    #[must_use]
    pub fn inverted(self) -> Self {
        Self { inverted: true, ..self }
    }
}
