//! The node kind under which nodes are painted in 2D, and the ways between a window's pixels and a node's space.

use cgmath::SquareMatrix;

use super::layer_camera::Cameras;
use super::{ISceneNode, Node, SceneNode};
use crate::base::{IntoVec2, Mat4, Rect, Vec2, vec2};
use crate::video::{Filter, Fit, Surface, View, Viewport};

/// The node kind whose descendants are painted flat, in order, with no depth test among themselves: over the picture,
/// or on its own plane in the 3D scene. Its settings are on [`SpriteLayerNode`](crate::sprite::SpriteLayerNode).
///
/// Overlays are drawn after the 3D scene, ordered as siblings are, and need no camera. A layer inside another is an
/// ordinary node of that one.
#[derive(Clone, Debug)]
pub struct SpriteLayer {
    /// `None` in the 3D scene.
    pub(crate) fit: Option<Fit>,
    pub(crate) filter: Filter,
    pub(super) cameras: Cameras,
}

impl SpriteLayer {
    pub(crate) fn new(fit: Option<Fit>) -> Self {
        Self { fit, filter: Filter::Bilinear, cameras: Cameras::default() }
    }
}

impl ISceneNode for SpriteLayer {
    fn create_clone(&self) -> Box<dyn ISceneNode> {
        Box::new(self.clone())
    }
}

impl Node<SpriteLayer> {
    pub(crate) fn settings(&self) -> SpriteLayer {
        self.get_or(SpriteLayer::new(Some(Fit::default())), SpriteLayer::clone)
    }

    /// `None` for a layer in a scene that has no view.
    pub(super) fn surface(&self, view: Option<&View>) -> Option<Surface> {
        let SpriteLayer { fit, filter, .. } = self.settings();
        let mut surface =
            fit.map(|fit| Surface::overlay(fit, self.viewport())).or_else(|| view.map(Surface::in_world))?;
        surface.filter = filter;
        Some(surface)
    }

    /// The points that an overlay shows.
    pub(crate) fn shown_points(&self) -> Option<Rect> {
        self.settings().fit.map(|fit| fit.apply(self.viewport()).1)
    }

    /// Makes an overlay's content box all that is visible, for the children that are pinned to it.
    pub(crate) fn fit_content_to_picture(&self) {
        if let Some(shown) = self.shown_points() {
            let anchor = vec2(-shown.x / shown.width, -shown.y / shown.height);
            self.edit_planar(|planar| (planar.content_size, planar.anchor) = (shown.size(), anchor));
        }
    }
}

/// Window positions are those of events: pixels from the top left corner. The space of an overlay that has not been
/// moved is that of `absolute_position`.
impl SceneNode {
    /// The layer that paints it, which may be itself.
    pub fn sprite_layer(&self) -> Option<Node<SpriteLayer>> {
        self.with_store(|store, slot| store.node(store.layer_of(slot)))?.downcast()
    }

    /// The point of its own space that is drawn at this pixel. `None` outside any layer, or if its plane is not seen there.
    #[doc(alias = "convertTouchToNodeSpaceAR", alias = "convertToGL")]
    pub fn window_to_node(&self, pixel: impl IntoVec2) -> Option<Vec2> {
        let (surface, lens) = self.painted_on()?;
        surface.to_point(lens * self.absolute_transform(), pixel.into_vec2())
    }

    /// The pixel at which this point of its own space is drawn. `None` outside any layer, or behind the camera.
    #[doc(alias = "convertToUI")]
    pub fn node_to_window(&self, point: impl IntoVec2) -> Option<Vec2> {
        let (surface, lens) = self.painted_on()?;
        surface.to_pixel(lens * self.absolute_transform(), point.into_vec2())
    }

    /// A point of its own space in that of `other`: its layer, say. `None` if `other` has been scaled to nothing.
    #[doc(alias = "convertToWorldSpaceAR", alias = "convertToNodeSpaceAR")]
    pub fn convert_to(&self, other: &SceneNode, point: impl IntoVec2) -> Option<Vec2> {
        let to_other = other.absolute_transform().invert()? * self.absolute_transform();
        Some((to_other * point.into_vec2().extend(0.0).extend(1.0)).truncate().truncate())
    }

    /// Whether it is shown, and this pixel is inside its content box and those of the ancestors that clip it.
    pub fn hit_test(&self, pixel: impl IntoVec2) -> bool {
        let Some((surface, lens)) = self.painted_on() else { return false };
        let pixel = pixel.into_vec2();
        // The ancestors clip it as its own camera sees them.
        let point_of = |node: &Self| surface.to_point(lens * node.absolute_transform(), pixel);
        let mut bounds =
            std::iter::successors(Some(self.grab()), Self::parent).filter(|node| node == self || node.clips());
        self.is_truly_visible()
            && bounds.all(|node| point_of(&node).is_some_and(|point| node.content_box().contains(point)))
    }

    /// Its device's, or an empty one.
    pub(crate) fn viewport(&self) -> Viewport {
        self.graph().services().map_or(Viewport::new(0, 0, 0, 0), |device| device.driver.viewport())
    }

    /// With what its layer's camera does to absolute transforms.
    fn painted_on(&self) -> Option<(Surface, Mat4)> {
        let view = self.scene_manager().and_then(|scene| scene.active_camera()).map(|camera| camera.view());
        let layer = self.sprite_layer()?;
        Some((layer.surface(view.as_ref())?, layer.lens_for(self)?))
    }
}
