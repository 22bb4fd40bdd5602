//! Drawing a skeleton's pieces on a canvas.

use std::cell::Cell;

use cgmath::InnerSpace;

use super::slots::PieceScratch;
use super::{AtlasPage, Piece, Skeleton};
use crate::base::{Rect, Vec2, vec2};
use crate::scene::SceneNode;
use crate::video::{Brush, Canvas, Filter, Texture};

/// All of a device's skeletons share one set of buffers, on the assumption that it then stays in the processor's cache.
/// To check its worth, give each skeleton its own and run `marshlight bench spine --file FILE`.
#[derive(Default)]
struct SharedScratch(Cell<PieceScratch>);

impl Skeleton {
    pub(super) fn paint_pieces(&self, node: &SceneNode, canvas: &mut Canvas<'_>) {
        let shared = node.scene_manager().map(|scene| scene.services.extension::<SharedScratch>()).unwrap_or_default();
        let mut scratch = shared.0.take();
        self.for_each_piece_with(&mut scratch, |piece| self.paint_piece(&piece, canvas));
        shared.0.set(scratch);
    }

    #[inline]
    fn paint_piece(&self, piece: &Piece<'_>, canvas: &mut Canvas<'_>) {
        let &Piece { slot, vertices, texels, triangles, .. } = piece;
        let mut brush = Brush { blend: slot.data().blend.function(), dark: slot.dark_color(), ..Brush::default() };
        let mut page_size: Option<Vec2> = None;
        if let Some(replacement) = slot.replacement() {
            if replacement.frame.is_pending() {
                return;
            }
            brush.texture = replacement.frame.texture_to_draw(canvas.driver());
            brush.region = Some(replacement.frame.shape().region());
        } else if let Some(frame) = slot.frame() {
            let page_index = self.data.atlas.regions[frame.region].page;
            let page = &self.data.atlas.pages[page_index];
            brush.texture = self.data.textures.get(page_index);
            brush.filter = filter_for(page, piece, canvas);
            // Texture coordinates are in pixels of the page as it was packed. Its image may have been resized since.
            page_size = page.size.map(|(width, height)| vec2(width as f32, height as f32));
            if page.repeats != [false; 2] {
                brush.repeats = page.repeats;
                brush.region = brush.texture.map(|texture| whole_region(texture, page_size));
            }
        }
        canvas.draw_mesh(&brush, slot.color(), vertices, texels, triangles, page_size);
    }
}

/// The region of a brush that reads all of `texture`, in the pixels of a page of `page_size`.
fn whole_region(texture: &Texture, page_size: Option<Vec2>) -> Rect {
    let (width, height) = texture.size();
    let texture_size = vec2(width as f32, height as f32);
    let page_size = page_size.unwrap_or(texture_size);
    // The canvas insets a region by half a pixel of the page, which has to come to half a texel.
    let inset = page_size.zip(texture_size, |page, texture| 0.5 * page / texture - 0.5);
    Rect::at(inset, page_size - inset * 2.0)
}

/// The texture filter for a piece, or `None` for the layer's filter.
#[inline]
fn filter_for(page: &AtlasPage, piece: &Piece<'_>, canvas: &Canvas<'_>) -> Option<Filter> {
    match (page.min_filter, page.mag_filter) {
        (min, mag) if min == mag => min,
        (Some(Filter::Trilinear), None) => page.min_filter,
        // A brush has one filter for both minification and magnification, so the piece's size on screen chooses.
        (min, mag) => {
            if is_magnified(piece, canvas) {
                mag
            } else {
                min
            }
        }
    }
}

/// Whether a texel of the piece covers at least a pixel, on average. In the 3D world a unit counts as a pixel.
fn is_magnified(piece: &Piece<'_>, canvas: &Canvas<'_>) -> bool {
    /// Just under 1, so that an image drawn at its own size always counts as magnified, whatever the rounding.
    const THRESHOLD: f32 = 0.99;

    let area = |points: &[Vec2]| -> f32 {
        let triangles = piece.triangles.as_chunks::<3>().0;
        let corners = triangles.iter().map(|indices| indices.map(|index| points[index as usize]));
        corners.map(|[a, b, c]| (b - a).perp_dot(c - a).abs()).sum()
    };
    let to_world = canvas.transform();
    let node_area = to_world.x.truncate().cross(to_world.y.truncate()).magnitude();
    area(piece.vertices) * node_area * canvas.pixels_per_point().powi(2) >= THRESHOLD * area(piece.texels)
}
