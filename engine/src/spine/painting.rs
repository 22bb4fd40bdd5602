//! Putting a skeleton on a canvas.

use std::cell::Cell;

use super::slots::Scratch;
use super::{Piece, Skeleton};
use crate::base::{Vec2, vec2};
use crate::scene::SceneNode;
use crate::video::{Brush, Canvas, Filter};

/// All of a device's skeletons share one, so it stays in the processor's cache.
#[derive(Default)]
struct SharedScratch(Cell<Scratch>);

impl Skeleton {
    pub(super) fn paint_pieces(&self, node: &SceneNode, canvas: &mut Canvas<'_>) {
        let shared = node.scene_manager().map(|scene| scene.services.extension::<SharedScratch>()).unwrap_or_default();
        let mut scratch = shared.0.take();
        self.for_each_piece_with(&mut scratch, |piece| self.paint_piece(&piece, canvas));
        shared.0.set(scratch);
    }

    #[inline]
    fn paint_piece(&self, &Piece { slot, vertices, texels, triangles, .. }: &Piece<'_>, canvas: &mut Canvas<'_>) {
        let mut brush = Brush { blend: slot.data().blend.function(), dark: slot.dark_color(), ..Brush::default() };
        let mut size: Option<Vec2> = None;
        if let Some(replacement) = slot.replacement() {
            if replacement.frame.is_awaiting() {
                return;
            }
            (brush.texture, brush.region) =
                (replacement.frame.texture_to_draw(canvas.driver), Some(replacement.frame.shape().region()));
        } else if let Some(&(region, _)) = slot.frame() {
            let index = self.data.atlas.regions[region].page;
            let page = &self.data.atlas.pages[index];
            (brush.texture, brush.filter) =
                (self.data.textures.get(index), page.is_pixel_art.then_some(Filter::Nearest));
            // The picture may have been scaled since it was packed.
            size = page.size.map(|(width, height)| vec2(width as f32, height as f32));
        }
        canvas.draw_mesh(&brush, slot.color(), (vertices, texels, triangles), size);
    }
}
