//! Drawing a skeleton's pieces, as a paint job. The job's textures are the atlas's pages, and then the pictures.

use std::cell::Cell;
use std::sync::Arc;

use cgmath::InnerSpace;

use super::skeleton::SkeletonState;
use super::slots::PieceScratch;
use super::{AtlasPage, Piece, Skeleton};
use crate::base::{Rect, Vec2, vec2};
use crate::video::{Canvas, Filter, IPaintJob, JobBrush, JobCanvas};

thread_local! {
    /// All the skeletons that a thread paints share one set of buffers, which then stays in the processor's cache.
    static SCRATCH: Cell<PieceScratch> = Cell::default();
}

/// The job of a skeleton some of whose pictures are still being loaded.
struct WithPendingPictures {
    state: Arc<SkeletonState>,
    /// One for each picture.
    is_pending: Vec<bool>,
}

impl IPaintJob for WithPendingPictures {
    fn paint(&self, canvas: &mut JobCanvas<'_>) {
        self.state.paint_pieces(&self.is_pending, canvas);
    }
}

impl IPaintJob for SkeletonState {
    fn paint(&self, canvas: &mut JobCanvas<'_>) {
        self.paint_pieces(&[], canvas);
    }
}

impl Skeleton {
    pub(super) fn queue_paint_job(&self, canvas: &mut Canvas<'_>) {
        let state = Arc::clone(&self.state);
        let is_pending = self.pictures.iter().map(|frame| frame.is_pending());
        let job: Arc<dyn IPaintJob> = if is_pending.clone().any(|is_pending| is_pending) {
            Arc::new(WithPendingPictures { state, is_pending: is_pending.collect() })
        } else {
            state
        };
        let driver = canvas.driver();
        let pages = (0..self.data.pages().len()).map(|page| self.data.textures.get(page));
        let pictures =
            self.pictures.iter().map(|frame| if frame.is_pending() { None } else { frame.texture_to_draw(driver) });
        canvas.draw_job(job, self.data.content.typical_vertex_count, pages.chain(pictures));
    }
}

impl SkeletonState {
    /// Leaves out the pieces whose picture `is_pending`.
    fn paint_pieces(&self, is_pending: &[bool], canvas: &mut JobCanvas<'_>) {
        let mut scratch = SCRATCH.try_with(Cell::take).unwrap_or_default();
        self.for_each_piece_with(&mut scratch, |piece| self.paint_piece(&piece, is_pending, canvas));
        _ = SCRATCH.try_with(|shared| shared.set(scratch));
    }

    #[inline]
    fn paint_piece(&self, piece: &Piece<'_>, is_pending: &[bool], canvas: &mut JobCanvas<'_>) {
        let &Piece { slot, vertices, texels, triangles, .. } = piece;
        let atlas = &self.data.atlas;
        let mut brush =
            JobBrush { blend: slot.data().blend.function(), dark: slot.dark_color(), ..JobBrush::default() };
        if let Some((picture, replacement)) = slot.replacement() {
            if is_pending.get(picture) == Some(&true) {
                return;
            }
            brush.texture = Some(atlas.pages.len() + picture);
            brush.region = Some(replacement.region);
        } else if let Some(frame) = slot.frame() {
            let page_index = atlas.regions[frame.region].page;
            let page = &atlas.pages[page_index];
            brush.texture = Some(page_index);
            brush.filter = filter_for(page, piece, canvas);
            // Texture coordinates are in pixels of the page as it was packed. Its image may have been resized since.
            brush.texture_size = page.size.map(|(width, height)| vec2(width as f32, height as f32));
            if page.repeats != [false; 2] {
                brush.repeats = page.repeats;
                brush.region = canvas.texture_size(page_index).map(|size| whole_region(size, brush.texture_size));
            }
        }
        canvas.draw_mesh(&brush, slot.color(), vertices, texels, triangles);
    }
}

/// The region of a brush that reads all of a texture, in the pixels of a page of `page_size`.
fn whole_region(texture_size: Vec2, page_size: Option<Vec2>) -> Rect {
    let page_size = page_size.unwrap_or(texture_size);
    // The canvas insets a region by half a pixel of the page, which has to come to half a texel.
    let inset = page_size.zip(texture_size, |page, texture| 0.5 * page / texture - 0.5);
    Rect::at(inset, page_size - inset * 2.0)
}

/// The texture filter for a piece, or `None` for the layer's filter.
#[inline]
fn filter_for(page: &AtlasPage, piece: &Piece<'_>, canvas: &JobCanvas<'_>) -> Option<Filter> {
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
fn is_magnified(piece: &Piece<'_>, canvas: &JobCanvas<'_>) -> bool {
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
