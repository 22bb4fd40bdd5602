//! Axis-aligned 2D rectangles.

use super::{Finite, IntoVec2, Vec2, vec2};

/// An axis-aligned rectangle, given by its minimum corner and its size. In a node's space y is up, so that corner is
/// the bottom left. In a texture's space y is down, so it is the top left.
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
    /// A rectangle from its minimum corner and its size.
    pub const fn new(x: f32, y: f32, width: f32, height: f32) -> Self {
        Self { x, y, width, height }
    }

    /// The rectangle of this size whose lowest corner is `origin`.
    pub fn at(origin: impl IntoVec2, size: impl IntoVec2) -> Self {
        let origin = origin.into_vec2();
        let size = size.into_vec2();
        Self::new(origin.x, origin.y, size.x, size.y)
    }

    /// The tight rectangle around `points`, if there are any.
    pub fn around(points: impl IntoIterator<Item = Vec2>) -> Option<Self> {
        let mut points = points.into_iter();
        let mut min = points.next()?;
        let mut max = min;
        for point in points {
            min = min.zip(point, f32::min);
            max = max.zip(point, f32::max);
        }
        Some(Self::at(min, max - min))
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

    /// The centre of the rectangle.
    pub fn center(self) -> Vec2 {
        self.min() + self.size() / 2.0
    }

    /// Width and height.
    #[inline]
    pub fn size(self) -> Vec2 {
        vec2(self.width, self.height)
    }

    /// The point at these fractions of the rectangle's width and height.
    #[inline]
    pub fn point_at(self, fractions: impl IntoVec2) -> Vec2 {
        let fractions = fractions.into_vec2();
        vec2(self.x + self.width * fractions.x, self.y + self.height * fractions.y)
    }

    /// Whether `point` is inside or on the edge.
    #[doc(alias = "containsPoint")]
    pub fn contains(self, point: impl IntoVec2) -> bool {
        let point = point.into_vec2();
        let max = self.max();
        (self.x..=max.x).contains(&point.x) && (self.y..=max.y).contains(&point.y)
    }

    /// The overlap of the two rectangles, if it has any area.
    #[doc(alias = "intersectsRect")]
    pub fn intersection(self, other: Self) -> Option<Self> {
        let min = self.min().zip(other.min(), f32::max);
        let max = self.max().zip(other.max(), f32::min);
        if min.x < max.x && min.y < max.y { Some(Self::at(min, max - min)) } else { None }
    }

    /// The four corners, starting at the minimum corner and going along x first. That is anticlockwise where y is up.
    #[inline]
    pub fn corners(self) -> [Vec2; 4] {
        let min = self.min();
        let max = self.max();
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
