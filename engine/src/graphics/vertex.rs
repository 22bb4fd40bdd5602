//! The vertex of a 3D mesh.

use cgmath::{Array, Vector4};

use crate::base::{Affine, Color, Finite, IntoVec2, IntoVec3, Vec2, Vec3, vec2, vec3};

/// A vertex of a 3D triangle.
#[doc(alias = "S3DVertex")]
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Vertex {
    /// The position, in the node's space.
    pub position: Vec3,
    /// The direction that the surface faces, for lighting.
    pub normal: Vec3,
    /// The texture coordinates: (0, 0) is the top left corner and (1, 1) the bottom right.
    pub uv: Vec2,
    /// The coordinates on the second texture, such as a lightmap. If they are (0, 0) in every vertex of a geometry,
    /// `uv` is used instead.
    pub second_uv: Vec2,
    /// The direction in which u grows, with 1 or -1 in `w`: v grows along normal × tangent · `w`. The tangent is zero
    /// unless a file or [`Mesh::with_tangents`](crate::mesh::Mesh::with_tangents) sets it. Physically based materials and
    /// custom shaders read it.
    pub tangent: Vector4<f32>,
    /// The vertex colour.
    pub color: Color,
}

impl Vertex {
    /// A white vertex that faces up, at the texture's top left corner.
    pub fn new(position: impl IntoVec3) -> Self {
        Self {
            position: position.into_vec3(),
            normal: vec3(0.0, 1.0, 0.0),
            uv: vec2(0.0, 0.0),
            second_uv: vec2(0.0, 0.0),
            tangent: Vector4::new(0.0, 0.0, 0.0, 0.0),
            color: Color::WHITE,
        }
    }

    /// Returns the vertex with this normal.
    #[must_use]
    pub fn with_normal(self, normal: impl IntoVec3) -> Self {
        Self { normal: normal.into_vec3(), ..self }
    }

    /// Returns the vertex with these texture coordinates.
    #[must_use]
    pub fn with_uv(self, uv: impl IntoVec2) -> Self {
        Self { uv: uv.into_vec2(), ..self }
    }

    /// Returns the vertex with these coordinates on the second texture.
    #[must_use]
    pub fn with_second_uv(self, uv: impl IntoVec2) -> Self {
        Self { second_uv: uv.into_vec2(), ..self }
    }

    /// Returns the vertex with this colour.
    #[must_use]
    pub fn with_color(self, color: Color) -> Self {
        Self { color, ..self }
    }

    /// The tangent after `transform`. Its length is arbitrary, and its handedness changes in a mirror.
    pub(crate) fn transformed_tangent(&self, transform: &Affine) -> Vector4<f32> {
        let Vector4 { x, y, z, w } = self.tangent;
        let direction = transform.column(0) * x + transform.column(1) * y + transform.column(2) * z;
        direction.extend(if transform.mirrors() { -w } else { w })
    }

    /// Resets each attribute that is not finite to its default. The position is left alone.
    pub(crate) fn reset_non_finite(&mut self) {
        let default = Self::new(self.position);
        let Self { position: _, normal, uv, second_uv, tangent, color } = self;
        reset_if_non_finite(normal, default.normal);
        reset_if_non_finite(uv, default.uv);
        reset_if_non_finite(second_uv, default.second_uv);
        reset_if_non_finite(color, default.color);
        if !tangent.is_finite() {
            *tangent = default.tangent;
        }
    }
}

fn reset_if_non_finite<T: Finite>(value: &mut T, default: T) {
    if !value.is_all_finite() {
        *value = default;
    }
}
