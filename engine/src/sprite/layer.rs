//! Adding and setting up layers.

use std::cell::Cell;

use crate::base::{IntoVec2, Rect, accept};
use crate::scene::{Node, SceneManager, SceneNode, SpriteLayer, on_the_scene_too};
use crate::video::{Filter, Fit, FitPolicy};

/// A handle to a [`SpriteLayer`].
pub type SpriteLayerNode = Node<SpriteLayer>;

#[derive(Default)]
struct ContentScale(Cell<Option<f32>>);

impl SceneNode {
    /// Adds a layer in the 3D scene, on the node's own x-y plane, to be seen from −Z. Its content is `size` points,
    /// around the node's position. A point is a unit until the node is scaled.
    pub fn add_sprite_plane(&self, size: impl IntoVec2) -> SpriteLayerNode {
        let layer = self.add_node(SpriteLayer::new(None));
        layer.set_content_size(size);
        layer.set_anchor([0.5, 0.5]);
        layer
    }
}

on_the_scene_too!(add_sprite_plane(size: impl IntoVec2) -> SpriteLayerNode);

impl SceneManager {
    /// Adds a layer over the picture. Until it has a design resolution a point is a pixel, with y up from the bottom
    /// left corner.
    pub fn add_sprite_layer(&self) -> SpriteLayerNode {
        let layer = self.add_node(SpriteLayer::new(Some(Fit::default())));
        layer.fit_content_to_picture();
        layer
    }

    /// How many pixels of a texture make a point; 1 unless set.
    pub fn content_scale_factor(&self) -> f32 {
        self.services.extension::<ContentScale>().0.get().unwrap_or(1.0)
    }

    /// Says that this device's art has so many pixels to a point: 2 for art that was drawn at twice the design
    /// resolution. Sprites, bitmap labels and tile maps read it as they are given their pictures, so set it first.
    pub fn set_content_scale_factor(&self, pixels_per_point: f32) {
        if accept("SceneManager::set_content_scale_factor", &pixels_per_point) {
            self.services.extension::<ContentScale>().0.set(Some(pixels_per_point.max(1e-3)));
        }
    }
}

pub(super) fn content_scale_of(node: &SceneNode) -> f32 {
    node.scene_manager().map_or(1.0, |scene| scene.content_scale_factor())
}

impl SpriteLayerNode {
    /// Makes it an overlay that is so many points wide and high, in a picture of any size.
    #[doc(alias = "setDesignResolutionSize")]
    pub fn set_design_resolution(&self, size: impl IntoVec2, policy: FitPolicy) {
        let fit = Fit::new(size, policy);
        self.set(|layer| layer.fit = Some(fit));
        self.fit_content_to_picture();
    }

    /// The points of an overlay that are in the picture now. For a plane, its content box.
    #[doc(alias = "getVisibleSize", alias = "getVisibleOrigin")]
    pub fn visible_rect(&self) -> Rect {
        self.shown_points().unwrap_or_else(|| self.content_box())
    }

    /// How its textures are read, unless a node says otherwise.
    pub fn filter(&self) -> Filter {
        self.settings().filter
    }

    /// `Nearest` keeps pixel art sharp. The default is `Bilinear`; only `Trilinear` reads mipmaps.
    #[doc(alias = "setAliasTexParameters")]
    pub fn set_filter(&self, filter: Filter) {
        self.set(|layer| layer.filter = filter);
    }
}
