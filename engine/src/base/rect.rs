//! Rectangles of the plane.

use super::{Finite, IntoVec2, Vec2, vec2};

/// An upright rectangle, by its corner with the lowest coordinates and its size. In a node's space, where y is up,
/// that is the bottom left corner; in a texture's, where y is down, the top left.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[expect(missing_docs, reason = "the names explain themselves")]
#[expect(clippy::exhaustive_structs, reason = "it can have no other parts")]
pub struct Rect {
    pub x: f32,
    pub y: f32,
    pub width: f32,
    pub height: f32,
}

impl Rect {
    /// A rectangle from its four numbers.
    pub const fn new(x: f32, y: f32, width: f32, height: f32) -> Self {
        Self { x, y, width, height }
    }

    /// The rectangle of this size whose lowest corner is `origin`.
    pub fn at(origin: impl IntoVec2, size: impl IntoVec2) -> Self {
        let (origin, size) = (origin.into_vec2(), size.into_vec2());
        Self::new(origin.x, origin.y, size.x, size.y)
    }

    /// The tight rectangle around `points`, if there are any.
    pub fn around(points: impl IntoIterator<Item = Vec2>) -> Option<Self> {
        let spans = points.into_iter().map(|point| (point, point));
        spans.reduce(|a, b| (a.0.zip(b.0, f32::min), a.1.zip(b.1, f32::max))).map(|(min, max)| Self::at(min, max - min))
    }

    /// The corner with the lowest coordinates.
    #[inline]
    pub fn min(self) -> Vec2 {
        vec2(self.x, self.y)
    }

    /// The corner with the highest coordinates.
    #[inline]
    pub fn max(self) -> Vec2 {
        self.min() + self.size()
    }

    /// The middle.
    pub fn center(self) -> Vec2 {
        self.min() + self.size() / 2.0
    }

    /// Width and height.
    #[inline]
    pub fn size(self) -> Vec2 {
        vec2(self.width, self.height)
    }

    /// The point at these fractions of its width and height.
    #[inline]
    pub fn point_at(self, fractions: impl IntoVec2) -> Vec2 {
        let fractions = fractions.into_vec2();
        vec2(self.x + self.width * fractions.x, self.y + self.height * fractions.y)
    }

    /// Whether `point` is inside or on the edge.
    #[doc(alias = "containsPoint")]
    pub fn contains(self, point: impl IntoVec2) -> bool {
        let (point, max) = (point.into_vec2(), self.max());
        (self.x..=max.x).contains(&point.x) && (self.y..=max.y).contains(&point.y)
    }

    /// What the two have in common, if that has any area.
    #[doc(alias = "intersectsRect")]
    pub fn intersection(self, other: Self) -> Option<Self> {
        let (min, max) = (self.min().zip(other.min(), f32::max), self.max().zip(other.max(), f32::min));
        (min.x < max.x && min.y < max.y).then(|| Self::at(min, max - min))
    }

    /// The corners, from the lowest and then along x: anticlockwise where y is up.
    #[inline]
    pub fn corners(self) -> [Vec2; 4] {
        let (min, max) = (self.min(), self.max());
        [min, vec2(max.x, min.y), max, vec2(min.x, max.y)]
    }
}

impl From<Rect> for [f32; 4] {
    fn from(rect: Rect) -> Self {
        [rect.x, rect.y, rect.width, rect.height]
    }
}

impl Finite for Rect {
    fn is_all_finite(&self) -> bool {
        self.min().is_all_finite() && self.size().is_all_finite()
    }
}
