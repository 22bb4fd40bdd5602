//! Adding sprite layers, and their settings.

use crate::base::{IntoVec2, Rect};
use crate::scene::{LayerSettings, Node, SceneManager, SceneNode, SpriteLayer, forward_to_root};
use crate::video::{Filter, FitPolicy};

/// A handle to a [`SpriteLayer`].
pub type SpriteLayerNode = Node<SpriteLayer>;

impl SceneNode {
    /// Adds a layer in the 3D scene, on the node's own x-y plane, to be seen from −Z. Its content is `size` points,
    /// around the node's position. A point is a unit until the node is scaled.
    pub fn add_sprite_plane(&self, size: impl IntoVec2) -> SpriteLayerNode {
        let layer = self.add_node(SpriteLayer { settings: LayerSettings::plane() });
        layer.set_content_size(size);
        layer.set_anchor([0.5, 0.5]);
        layer
    }
}

forward_to_root!(add_sprite_plane(size: impl IntoVec2) -> SpriteLayerNode);

impl SceneManager {
    /// Adds an overlay: a layer in screen space. Until it has a design resolution, a point is a pixel, with y up from
    /// the bottom left corner.
    pub fn add_sprite_layer(&self) -> SpriteLayerNode {
        let layer = self.add_node(SpriteLayer { settings: LayerSettings::overlay() });
        layer.fit_content_to_viewport();
        layer
    }
}

impl SpriteLayerNode {
    /// Makes the layer an overlay that is `size` points wide and high, in a viewport of any size.
    #[doc(alias = "setDesignResolutionSize")]
    pub fn set_design_resolution(&self, size: impl IntoVec2, policy: FitPolicy) {
        let settings = self.settings().with_design_resolution(size, policy);
        self.set(|layer| layer.settings = settings);
        self.fit_content_to_viewport();
    }

    /// The points of an overlay that are in the viewport now. For a plane, this is its content box.
    #[doc(alias = "getVisibleSize", alias = "getVisibleOrigin")]
    pub fn visible_rect(&self) -> Rect {
        self.overlay_rect().unwrap_or_else(|| self.content_box())
    }

    /// The texture filter for the layer's nodes that choose none.
    pub fn filter(&self) -> Filter {
        self.settings().filter
    }

    /// Sets the layer's texture filter. `Nearest` keeps pixel art sharp. The default is `Bilinear`, and only
    /// `Trilinear` reads mipmaps.
    #[doc(alias = "setAliasTexParameters")]
    pub fn set_filter(&self, filter: Filter) {
        self.set(|layer| layer.settings.filter = filter);
    }
}
