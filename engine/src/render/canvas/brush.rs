//! The vertices, brushes and stencils that 2D triangles are drawn with.

use crate::base::{Color, Handle, IntoVec2, Rect, Vec2, vec2};
use crate::graphics::{BlendFunc, Filter, Texture};

/// A vertex of a 2D triangle.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Vertex2 {
    /// The position, in the node's space.
    pub position: Vec2,
    /// The texture coordinates, in pixels from the texture's top left corner.
    pub texel: Vec2,
    /// The colour, with straight alpha.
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
    /// The texture, which multiplies the vertex colours.
    pub texture: Option<&'a Handle<Texture>>,
    /// The texels that may be read, or `None` for all. Filtering stops at the region's edges, so no neighbour in an
    /// atlas bleeds in.
    pub region: Option<Rect>,
    /// The texture filter, or `None` for the layer's.
    pub filter: Option<Filter>,
    /// The blend function, or `None` for the node's.
    pub blend: Option<BlendFunc>,
    /// The dark colour of two-colour tinting: the texture's black becomes this, and its white the vertex colour.
    pub dark: Option<Color>,
    /// Whether texels past `region` wrap round into it, along the texture's x and along its y.
    pub repeats: [bool; 2],
}

impl<'a> Brush<'a> {
    /// A brush that reads `region` of `texture`, or with `None` all of it.
    #[inline]
    pub fn textured(texture: &'a Handle<Texture>, region: impl Into<Option<Rect>>) -> Self {
        Self { texture: Some(texture), region: region.into(), ..Self::default() }
    }
}

/// How a shape masks what is drawn after it. The default lets through what is under any texel whose alpha is above 0.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Stencil {
    /// Texels with this alpha or less are not part of the shape.
    pub alpha_threshold: f32,
    /// Whether what is outside the shape shows instead.
    pub inverted: bool,
}

impl Stencil {
    /// Returns the stencil with this alpha threshold, from 0 to 1.
    #[must_use]
    pub fn with_alpha_threshold(self, alpha_threshold: f32) -> Self {
        Self { alpha_threshold, ..self }
    }

    /// Returns the stencil changed to show what is outside the shape.
    #[must_use]
    pub fn inverted(self) -> Self {
        Self { inverted: true, ..self }
    }
}
