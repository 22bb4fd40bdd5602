//! The ways in which a frame fills a content box.
//!
//! Each is made of pieces: a rectangle of the untrimmed picture, stretched over a rectangle of the box. Trimming,
//! rotation, flips and meshes are dealt with once, for a piece.

use std::f32::consts::TAU;

use cgmath::{ElementWise, InnerSpace};

use super::FrameShape;
use crate::base::{Finite, Rect, Vec2, vec2};
use crate::video::{Brush, Canvas, Vertex2};

/// So that a tiny frame in a vast box cannot hang a frame.
const MOST_TILES_A_SIDE: f32 = 1024.0;

/// How a sprite's frame fills its content box. A frame that has a polygon mesh is drawn as that, in any mode.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum SpriteMode {
    /// Stretched.
    Simple,
    /// With borders that keep their size, and the rest stretched.
    #[doc(alias = "Scale9Sprite", alias = "setCenterRect")]
    Sliced {
        /// The left, bottom, right and top borders, in pixels of the untrimmed picture, or of the trimmed one if the
        /// sprite is [set to that](super::SpriteNode::set_trimmed).
        borders: [f32; 4],
    },
    /// Repeated at its own size, from the bottom left corner.
    Tiled,
    /// Stretched, and only partly shown.
    #[doc(alias = "ProgressTimer")]
    Filled {
        /// The way in which it fills.
        direction: FillDirection,
        /// From 0 to 1.
        amount: f32,
    },
}

/// The way in which a sprite fills. The two round ones start at the top, unless it is given another
/// [start](super::SpriteNode::set_fill_start).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the names explain themselves")]
pub enum FillDirection {
    Right,
    Left,
    Up,
    Down,
    Clockwise,
    Anticlockwise,
}

impl Finite for SpriteMode {
    fn is_all_finite(&self) -> bool {
        match self {
            Self::Sliced { borders } => borders.iter().all(|border| border.is_finite()),
            Self::Filled { amount, .. } => amount.is_finite(),
            Self::Simple | Self::Tiled => true,
        }
    }
}

/// Where a filled sprite begins.
#[derive(Clone, Copy, Debug)]
pub(super) struct FillOrigin {
    pub(super) start: f32,
    pub(super) center: Vec2,
}

pub(super) struct Picture<'a> {
    pub(super) shape: &'a FrameShape,
    /// The part of the untrimmed picture that fills `content`.
    pub(super) source: Rect,
    pub(super) brush: Brush<'a>,
    pub(super) content: Rect,
    pub(super) flips: [bool; 2],
    pub(super) pixels_per_point: f32,
}

impl Picture<'_> {
    #[inline]
    pub(super) fn paint(&self, mode: SpriteMode, origin: &FillOrigin, canvas: &mut Canvas<'_>) {
        match mode {
            SpriteMode::Simple => self.whole(canvas),
            SpriteMode::Sliced { borders } => self.sliced(borders, canvas),
            SpriteMode::Tiled => self.tiled(canvas),
            SpriteMode::Filled { direction, amount } => self.filled(direction, amount.clamp(0.0, 1.0), origin, canvas),
        }
    }

    #[inline]
    fn whole(&self, canvas: &mut Canvas<'_>) {
        self.piece(self.source, self.content, canvas);
    }

    fn sliced(&self, borders: [f32; 4], canvas: &mut Canvas<'_>) {
        // Where the picture is cut along one axis, and where the box is. Borders that do not fit shrink together.
        let cuts = |axis: usize| {
            let [low, high] = [axis, axis + 2].map(|index| borders[index].max(0.0));
            let (from, to) = (self.source.min()[axis], self.source.max()[axis]);
            let (start, length) = (self.content.min()[axis], self.content.size()[axis]);
            let scale = self.pixels_per_point.recip().min(length / (low + high));
            (
                [from, from + low, to - high, to],
                [start, start + low * scale, start + length - high * scale, start + length],
            )
        };
        let ((source_x, box_x), (source_y, box_y)) = (cuts(0), cuts(1));
        for (x, y) in (0..3).flat_map(|y| (0..3).map(move |x| (x, y))) {
            let cell = |xs: [f32; 4], ys: [f32; 4]| Rect::new(xs[x], ys[y], xs[x + 1] - xs[x], ys[y + 1] - ys[y]);
            self.piece(cell(source_x, source_y), cell(box_x, box_y), canvas);
        }
    }

    fn tiled(&self, canvas: &mut Canvas<'_>) {
        let tile = self.source.size() / self.pixels_per_point;
        // A flip mirrors the whole box, so what is seen of it is then another part of the unflipped one.
        let seen =
            canvas.visible_box().and_then(|visible| Rect::around(visible.corners().map(|corner| self.flip(corner))));
        let Some(seen) = seen.map_or(Some(self.content), |seen| seen.intersection(self.content)) else { return };
        let [first, last] = [seen.min(), seen.max()].map(|corner| (corner - self.content.min()).div_element_wise(tile));
        let range = |axis: usize| first[axis] as u32..last[axis].ceil().min(first[axis] + MOST_TILES_A_SIDE) as u32;
        for (column, row) in range(1).flat_map(|row| range(0).map(move |column| (column, row))) {
            let cell = Rect::at(self.content.min() + tile.mul_element_wise(vec2(column as f32, row as f32)), tile);
            if let Some(cell) = cell.intersection(self.content) {
                self.piece(Rect::at(self.source.min(), cell.size() * self.pixels_per_point), cell, canvas);
            }
        }
    }

    fn filled(&self, direction: FillDirection, amount: f32, origin: &FillOrigin, canvas: &mut Canvas<'_>) {
        let start = origin.start.clamp(0.0, 1.0);
        let length = amount.min(1.0 - start);
        let part = match direction {
            FillDirection::Right => Rect::new(start, 0.0, length, 1.0),
            FillDirection::Left => Rect::new(1.0 - start - length, 0.0, length, 1.0),
            FillDirection::Up => Rect::new(0.0, start, 1.0, length),
            FillDirection::Down => Rect::new(0.0, 1.0 - start - length, 1.0, length),
            FillDirection::Clockwise => return self.swept(amount, 1.0, origin, canvas),
            FillDirection::Anticlockwise => return self.swept(amount, -1.0, origin, canvas),
        };
        canvas.clipped(&part.corners().map(|fractions| self.content.point_at(fractions)), |canvas| self.whole(canvas));
    }

    /// A quarter at a time, so that each wedge is convex.
    fn swept(&self, turns: f32, sense: f32, origin: &FillOrigin, canvas: &mut Canvas<'_>) {
        let (center, first) = (self.content.point_at(origin.center), origin.start.rem_euclid(1.0));
        // Far enough for a wedge's third side to pass outside the box, wherever the centre is.
        let reach = self.content.size().magnitude() + 2.0 * (center - self.content.center()).magnitude();
        let spoke = |turns: f32| {
            let (sin, cos) = ((first + turns) * TAU).sin_cos();
            center + vec2(sin * sense, cos) * reach
        };
        for start in [0.0, 0.25, 0.5, 0.75].into_iter().filter(|&start| start < turns) {
            canvas.clipped(&[center, spoke(start), spoke(turns.min(start + 0.25))], |canvas| self.whole(canvas));
        }
    }

    #[inline]
    fn piece(&self, source: Rect, target: Rect, canvas: &mut Canvas<'_>) {
        let stretch = target.size().div_element_wise(source.size());
        let place = |point: Vec2| self.flip(target.min() + (point - source.min()).mul_element_wise(stretch));
        let Some(inked) = source.intersection(self.shape.trimmed_box()) else { return };
        let Some(mesh) = &self.shape.mesh else {
            return canvas.draw_quad(
                &self.brush,
                inked.corners().map(|corner| Vertex2::textured(place(corner), self.shape.texel_at(corner))),
            );
        };
        let vertices: Vec<_> = mesh
            .vertices
            .iter()
            .zip(&mesh.texels)
            .map(|(&vertex, &texel)| Vertex2::textured(place(vertex), texel))
            .collect();
        canvas.clipped(&source.corners().map(place), |canvas| {
            canvas.draw_triangles(&self.brush, &vertices, &mesh.triangles)
        });
    }

    #[inline]
    fn flip(&self, point: Vec2) -> Vec2 {
        let mirrored = self.content.min() + self.content.max() - point;
        vec2(if self.flips[0] { mirrored.x } else { point.x }, if self.flips[1] { mirrored.y } else { point.y })
    }
}
