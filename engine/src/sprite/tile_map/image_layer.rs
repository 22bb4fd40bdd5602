//! The node kind of an image layer: one image, which may repeat along either axis.

use std::ops::Range;

use super::layer::LayerBase;
use super::layer_info::LayerInfo;
use super::tile::TileQuad;
use crate::base::{Handle, Rect, vec2};
use crate::scene::{ISceneNode, Node, SceneNode};
use crate::video::{Canvas, Texture};

/// The most copies of a repeating texture that are drawn along one axis, around the centre of the view. Such a texture
/// is at least [`MIN_REPEATED_SIDE`](super::textures::MIN_REPEATED_SIDE) pixels long, so they span 65,536 pixels.
const MAX_COPIES: i64 = 256;

/// A handle to an [`ImageLayer`].
pub type ImageLayerNode = Node<ImageLayer>;

/// The node kind that draws one image layer of a map, with nearest-neighbour filtering.
#[derive(Clone, Debug)]
pub struct ImageLayer {
    pub(super) base: LayerBase,
    pub(super) image: LayerImage,
}

#[derive(Clone, Debug)]
pub(super) struct LayerImage {
    /// The image's path as the map gives it.
    pub(super) name: String,
    /// `None` if the layer has no image, or if the image could not be loaded.
    pub(super) texture: Option<Handle<Texture>>,
    /// Whether the image repeats along x and along y.
    pub(super) repeats: [bool; 2],
}

impl ISceneNode for ImageLayer {
    fn paint(&self, node: &SceneNode, canvas: &mut Canvas<'_>) {
        let Some(texture) = &self.image.texture else { return };
        let grid = &self.base.map.grid;
        let visible = self.base.begin_paint(node, canvas).unwrap_or(canvas.content_box());
        let (width, height) = texture.size();
        let region = Rect::new(0.0, 0.0, width as f32, height as f32);
        let size = region.size() * grid.points_per_pixel;
        let first_origin = grid.to_point([0.0, f64::from(height)].into());
        let copies = |axis: usize| -> Range<i64> {
            if !self.image.repeats[axis] {
                return 0..1;
            }
            let index_at = |position: f32| i64::from(((position - first_origin[axis]) / size[axis]).floor() as i32);
            let first = index_at(visible.min()[axis]).max(index_at(visible.center()[axis]) - MAX_COPIES / 2);
            first..(index_at(visible.max()[axis]) + 1).min(first + MAX_COPIES)
        };
        for row in copies(1) {
            for column in copies(0) {
                let origin = first_origin + vec2(column as f32 * size.x, row as f32 * size.y);
                TileQuad { origin, right: vec2(size.x, 0.0), up: vec2(0.0, size.y) }.draw(texture, region, canvas);
            }
        }
    }

    fn outlives_device(&mut self) -> bool {
        true
    }

    fn create_clone(&self) -> Box<dyn ISceneNode> {
        Box::new(self.clone())
    }
}

impl ImageLayerNode {
    /// The image's path as the map gives it. Empty if the image is embedded, or if there is none.
    pub fn image_name(&self) -> String {
        self.get_or(String::new(), |layer| layer.image.name.clone())
    }

    /// Whether the image repeats along x and along y.
    pub fn repeats(&self) -> [bool; 2] {
        self.get_or([false; 2], |layer| layer.image.repeats)
    }

    /// The layer's id, class, properties and parent group.
    pub fn info(&self) -> LayerInfo {
        self.get_or(None, |layer| Some(LayerInfo::clone(&layer.base.info))).unwrap_or_default()
    }
}
