//! The geometry of each [`SpriteMode`]: how a frame fills a sprite's content box.
//!
//! Every mode draws *patches*. A patch is a rectangle of the untrimmed image, stretched over a rectangle of the content
//! box. Only `paint_patch` handles trimming, rotation and polygon meshes.

use std::f32::consts::TAU;

use cgmath::{ElementWise, InnerSpace};

use super::FrameShape;
use crate::base::{Finite, Rect, Vec2, vec2};
use crate::video::{Brush, Canvas, Vertex2};

/// Up to this many visible tiles are drawn as a quad each, with the shader that other sprites use. More tiles become
/// one quad that a shader variant repeats.
const MAX_TILE_QUADS: f32 = 1024.0;
/// The shader cannot repeat a trimmed or polygon frame. If such a frame's visible tiles need more vertices than this,
/// the tiles are enlarged. Tiles that fill a window are then smaller than three pixels.
const MAX_TILE_VERTICES: f32 = 1_048_576.0;

/// How a sprite's frame fills its content box. A frame with a polygon mesh is drawn with that mesh in every mode.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum SpriteMode {
    /// The frame is stretched over the box.
    Simple,
    /// Nine-slice scaling: the borders keep their size, and the rest is stretched.
    #[doc(alias = "Scale9Sprite", alias = "setCenterRect")]
    Sliced {
        /// The left, bottom, right and top borders, in pixels. They are measured on the untrimmed image, or on the
        /// trimmed image after [`set_trimmed`](super::SpriteNode::set_trimmed).
        borders: [f32; 4],
    },
    /// The frame is repeated at its natural size, starting from the bottom left corner.
    Tiled,
    /// The frame is stretched and only partly shown, as in a progress bar.
    #[doc(alias = "ProgressTimer")]
    Filled {
        /// The direction in which the shown part grows.
        direction: FillDirection,
        /// The fraction that is shown, from 0 to 1.
        amount: f32,
    },
}

/// The direction in which a filled sprite grows. The two radial fills start at the top, unless
/// [`set_fill_start`](super::SpriteNode::set_fill_start) changes that.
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

/// Where the fill of a [`SpriteMode::Filled`] sprite begins.
#[derive(Clone, Copy, Debug)]
pub(super) struct FillOrigin {
    /// A fraction of the box for a linear fill, or of a full turn for a radial fill.
    pub(super) start: f32,
    /// The centre of a radial fill, in fractions of the content box.
    pub(super) center: Vec2,
}

/// The four lines that bound the three slices of a nine-slice sprite along one axis.
struct SliceLines {
    /// In the untrimmed image.
    source: [f32; 4],
    /// In the content box.
    content: [f32; 4],
}

/// All that is needed to paint one sprite in any mode.
pub(super) struct SpritePainter<'a> {
    pub(super) shape: &'a FrameShape,
    /// The part of the untrimmed image that fills `content`.
    pub(super) source: Rect,
    pub(super) brush: Brush<'a>,
    pub(super) content: Rect,
    pub(super) flip_x: bool,
    pub(super) flip_y: bool,
    pub(super) pixels_per_point: f32,
}

impl SpritePainter<'_> {
    #[inline]
    pub(super) fn paint(&self, mode: SpriteMode, origin: &FillOrigin, canvas: &mut Canvas<'_>) {
        match mode {
            SpriteMode::Simple => self.paint_simple(canvas),
            SpriteMode::Sliced { borders } => self.paint_sliced(borders, canvas),
            SpriteMode::Tiled => self.paint_tiled(canvas),
            SpriteMode::Filled { direction, amount } => {
                self.paint_filled(direction, amount.clamp(0.0, 1.0), origin, canvas)
            }
        }
    }

    #[inline]
    fn paint_simple(&self, canvas: &mut Canvas<'_>) {
        self.paint_patch(self.source, self.content, canvas);
    }

    fn paint_sliced(&self, borders: [f32; 4], canvas: &mut Canvas<'_>) {
        let [left, bottom, right, top] = borders.map(|border| border.max(0.0));
        let columns = self.slice_lines(0, left, right);
        let rows = self.slice_lines(1, bottom, top);
        for y in 0..3 {
            for x in 0..3 {
                let cell = |xs: [f32; 4], ys: [f32; 4]| Rect::new(xs[x], ys[y], xs[x + 1] - xs[x], ys[y + 1] - ys[y]);
                self.paint_patch(cell(columns.source, rows.source), cell(columns.content, rows.content), canvas);
            }
        }
    }

    /// Cuts one axis at a `low` and a `high` border, in pixels. Borders that do not fit the box shrink in proportion.
    fn slice_lines(&self, axis: usize, low: f32, high: f32) -> SliceLines {
        let source_min = self.source.min()[axis];
        let source_max = self.source.max()[axis];
        let start = self.content.min()[axis];
        let length = self.content.size()[axis];
        let scale = self.pixels_per_point.recip().min(length / (low + high));
        SliceLines {
            source: [source_min, source_min + low, source_max - high, source_max],
            content: [start, start + low * scale, start + length - high * scale, start + length],
        }
    }

    fn paint_tiled(&self, canvas: &mut Canvas<'_>) {
        let tile = self.source.size() / self.pixels_per_point;
        // A flip mirrors the whole box, so the view is mirrored too to find the visible part of the unflipped box.
        let view = canvas.visible_box().and_then(|view| Rect::around(view.corners().map(|corner| self.flip(corner))));
        let Some(visible) = view.map_or(Some(self.content), |view| view.intersection(self.content)) else { return };
        if !(tile.x > 0.0 && tile.y > 0.0) {
            return;
        }
        let counts = visible.size().div_element_wise(tile).map(f32::ceil);
        let fills_its_tile = self.shape.mesh.is_none() && self.shape.trimmed_box() == self.source;
        if fills_its_tile && counts.x * counts.y > MAX_TILE_QUADS {
            return self.paint_tiles_in_shader(visible, tile, canvas);
        }
        let vertices_per_tile = self.shape.mesh.as_ref().map_or(4, |mesh| mesh.vertices.len().max(4));
        let max_tiles = MAX_TILE_VERTICES / vertices_per_tile as f32;
        // Enlarging tiles by n divides their number by n², or only by n if they form a single row or column.
        let for_area = counts.x.sqrt() * (counts.y / max_tiles).sqrt();
        let for_single_row = counts.x.max(counts.y) / max_tiles;
        let enlargement = for_area.max(for_single_row);
        self.paint_tile_quads(visible, tile * enlargement.ceil().max(1.0), canvas);
    }

    /// The offset of `point` from the corner of its tile. It is computed in `f64`, because the box may start very far
    /// away.
    fn offset_in_tile(&self, point: Vec2, tile: Vec2) -> Vec2 {
        let along = |axis: usize| {
            (f64::from(point[axis]) - f64::from(self.content.min()[axis])).rem_euclid(tile[axis].into()) as f32
        };
        vec2(along(0), along(1))
    }

    fn paint_tiles_in_shader(&self, visible: Rect, tile: Vec2, canvas: &mut Canvas<'_>) {
        let first_tile = visible.min() - self.offset_in_tile(visible.min(), tile);
        let vertex_at = |corner: Vec2| {
            let texel = self.shape.texel_at(self.source.min() + (corner - first_tile) * self.pixels_per_point);
            Vertex2::textured(self.flip(corner), texel)
        };
        let brush = Brush { region: Some(self.shape.region()), repeats: [true; 2], ..self.brush };
        canvas.draw_quad(&brush, visible.corners().map(vertex_at));
    }

    fn paint_tile_quads(&self, visible: Rect, tile: Vec2, canvas: &mut Canvas<'_>) {
        let first_offset = self.offset_in_tile(visible.min(), tile);
        let counts = (visible.size() + first_offset).div_element_wise(tile).map(f32::ceil);
        if !counts.is_all_finite() {
            return;
        }
        for row in 0..counts.y as u32 {
            for column in 0..counts.x as u32 {
                let corner = visible.min() - first_offset + tile.mul_element_wise(vec2(column as f32, row as f32));
                // The last tile of a row or a column is cut off.
                let remaining = self.content.max() - corner;
                let size = vec2(tile.x.min(remaining.x), tile.y.min(remaining.y));
                let shown = self.source.size().mul_element_wise(size.div_element_wise(tile));
                if size.x > 0.0 && size.y > 0.0 {
                    self.paint_patch(Rect::at(self.source.min(), shown), Rect::at(corner, size), canvas);
                }
            }
        }
    }

    fn paint_filled(&self, direction: FillDirection, amount: f32, origin: &FillOrigin, canvas: &mut Canvas<'_>) {
        let start = origin.start.clamp(0.0, 1.0);
        let length = amount.min(1.0 - start);
        let part = match direction {
            FillDirection::Right => Rect::new(start, 0.0, length, 1.0),
            FillDirection::Left => Rect::new(1.0 - start - length, 0.0, length, 1.0),
            FillDirection::Up => Rect::new(0.0, start, 1.0, length),
            FillDirection::Down => Rect::new(0.0, 1.0 - start - length, 1.0, length),
            FillDirection::Clockwise => return self.paint_radial_fill(amount, 1.0, origin, canvas),
            FillDirection::Anticlockwise => return self.paint_radial_fill(amount, -1.0, origin, canvas),
        };
        canvas.clipped(&part.corners().map(|fractions| self.content.point_at(fractions)), |canvas| {
            self.paint_simple(canvas)
        });
    }

    /// Paints a sector of `turns`, clockwise if `direction_sign` is 1. Clip shapes must be convex, so it is painted in
    /// wedges of at most a quarter turn.
    fn paint_radial_fill(&self, turns: f32, direction_sign: f32, origin: &FillOrigin, canvas: &mut Canvas<'_>) {
        let center = self.content.point_at(origin.center);
        let start_turns = origin.start.rem_euclid(1.0);
        // The radius is large enough for a wedge's third side to pass outside the box, wherever the centre is.
        let radius = self.content.size().magnitude() + 2.0 * (center - self.content.center()).magnitude();
        let point_on_circle = |turns: f32| {
            let (sin, cos) = ((start_turns + turns) * TAU).sin_cos();
            center + vec2(sin * direction_sign, cos) * radius
        };
        for start in [0.0, 0.25, 0.5, 0.75].into_iter().filter(|&start| start < turns) {
            canvas.clipped(&[center, point_on_circle(start), point_on_circle(turns.min(start + 0.25))], |canvas| {
                self.paint_simple(canvas)
            });
        }
    }

    /// Stretches the rectangle `source` of the untrimmed image over `target`.
    #[inline]
    fn paint_patch(&self, source: Rect, target: Rect, canvas: &mut Canvas<'_>) {
        let stretch = target.size().div_element_wise(source.size());
        let to_content = |point: Vec2| self.flip(target.min() + (point - source.min()).mul_element_wise(stretch));
        let Some(trimmed) = source.intersection(self.shape.trimmed_box()) else { return };
        let Some(mesh) = &self.shape.mesh else {
            return canvas.draw_quad(
                &self.brush,
                trimmed.corners().map(|corner| Vertex2::textured(to_content(corner), self.shape.texel_at(corner))),
            );
        };
        let vertices: Vec<_> = mesh
            .vertices
            .iter()
            .zip(&mesh.texels)
            .map(|(&vertex, &texel)| Vertex2::textured(to_content(vertex), texel))
            .collect();
        canvas.clipped(&source.corners().map(to_content), |canvas| {
            canvas.draw_triangles(&self.brush, &vertices, &mesh.triangles)
        });
    }

    /// Applies the sprite's flips to a point of the content box.
    #[inline]
    fn flip(&self, point: Vec2) -> Vec2 {
        let mirrored = self.content.min() + self.content.max() - point;
        vec2(if self.flip_x { mirrored.x } else { point.x }, if self.flip_y { mirrored.y } else { point.y })
    }
}
