//! What makes a node of any kind a 2D layer, and conversions between window pixels and the space of a node in one.

use std::rc::Rc;

use cgmath::SquareMatrix;

use super::{CloneMap, LayerCamera, Remap, SceneNode};
use crate::base::{IntoVec2, Mat4, Rect, Vec2, vec2};
use crate::video::{Filter, Fit, FitPolicy, Surface, View, Viewport};

/// How a 2D layer is drawn. A node kind becomes a layer by returning this from
/// [`ISceneNode::as_layer`](super::ISceneNode::as_layer), as [`SpriteLayer`](super::SpriteLayer) does.
///
/// ```
/// # use marshlight::prelude::*;
/// use marshlight::scene::LayerSettings;
///
/// #[derive(Clone)]
/// struct PixelArtHud;
///
/// impl ISceneNode for PixelArtHud {
///     fn as_layer(&self) -> Option<LayerSettings> {
///         let overlay = LayerSettings::overlay().with_design_resolution([320.0, 180.0], FitPolicy::ShowAll);
///         Some(overlay.with_filter(Filter::Nearest))
///     }
///
///     fn create_clone(&self) -> Box<dyn ISceneNode> {
///         Box::new(self.clone())
///     }
/// }
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct LayerSettings {
    /// How an overlay's points map to pixels. `None` for a plane in the 3D scene.
    pub(crate) fit: Option<Fit>,
    pub(crate) filter: Filter,
    /// Never an empty list. Shared, so that cloning the settings allocates nothing.
    cameras: Option<Rc<[LayerCamera]>>,
}

impl LayerSettings {
    /// A layer in screen space, drawn over the 3D scene. A point is a pixel, with y up from the bottom left corner.
    pub fn overlay() -> Self {
        Self { fit: Some(Fit::default()), ..Self::plane() }
    }

    /// A layer in the 3D scene, on the node's own x-y plane, to be seen from −Z.
    pub fn plane() -> Self {
        Self { fit: None, filter: Filter::Bilinear, cameras: None }
    }

    /// Makes the layer an overlay that is `size` points wide and high, in a viewport of any size.
    pub fn with_design_resolution(self, size: impl IntoVec2, policy: FitPolicy) -> Self {
        Self { fit: Some(Fit::new(size, policy)), ..self }
    }

    /// Sets the texture filter for the nodes that choose none. The default is `Bilinear`.
    pub fn with_filter(self, filter: Filter) -> Self {
        Self { filter, ..self }
    }

    /// Has an overlay painted once through each of `cameras`, in order. With none, it is painted once, untransformed.
    /// A plane ignores its cameras. A list that holds a number which is not finite is ignored with a warning.
    ///
    /// Cameras refer to nodes, so pass the settings to [`CloneMap::remap`] in your kind's `remap_nodes`.
    pub fn with_cameras(self, cameras: &[LayerCamera]) -> Self {
        if !cameras.iter().all(LayerCamera::check_finite) {
            return self;
        }
        Self { cameras: if cameras.is_empty() { None } else { Some(cameras.into()) }, ..self }
    }

    /// The cameras that [`with_cameras`](Self::with_cameras) set.
    pub fn cameras(&self) -> &[LayerCamera] {
        self.cameras.as_deref().unwrap_or_default()
    }

    pub(super) fn is_overlay(&self) -> bool {
        self.fit.is_some()
    }

    /// The layer's cameras, if it has any. A plane ignores them.
    pub(super) fn active_cameras(&self) -> Option<&[LayerCamera]> {
        if self.is_overlay() { self.cameras.as_deref() } else { None }
    }

    /// What the layer's canvas is drawn onto. `None` for a plane if there is no camera.
    pub(super) fn surface(&self, viewport: Viewport, camera: Option<&View>) -> Option<Surface> {
        let mut surface = match self.fit {
            Some(fit) => Surface::overlay(fit, viewport),
            None => Surface::in_world(camera?),
        };
        surface.filter = self.filter;
        Some(surface)
    }
}

impl Remap for LayerSettings {
    fn remap(&mut self, map: &CloneMap) {
        let Self { fit: _, filter: _, cameras } = self;
        if let Some(cameras) = cameras {
            for camera in Rc::make_mut(cameras) {
                map.remap(&mut camera.node);
            }
        }
    }
}

/// Maps between window pixels and the nodes that one layer camera shows.
struct WindowMapping {
    surface: Surface,
    view_transform: Mat4,
}

impl WindowMapping {
    fn to_node(&self, node: &SceneNode, pixel: Vec2) -> Option<Vec2> {
        self.surface.to_point(self.view_transform * node.absolute_transform(), pixel)
    }

    fn to_window(&self, node: &SceneNode, point: Vec2) -> Option<Vec2> {
        self.surface.to_pixel(self.view_transform * node.absolute_transform(), point)
    }
}

/// Window positions are those of events: pixels from the top left corner. The space of an overlay that has not been
/// moved is that of `absolute_position`.
impl SceneNode {
    /// Whether the node's kind [is a 2D layer](super::ISceneNode::as_layer).
    pub fn is_layer(&self) -> bool {
        self.with_store(|store, slot| store.is_layer(slot))
    }

    /// The layer, of any kind, that paints this node: the outermost one among the node and its ancestors.
    pub fn enclosing_layer(&self) -> Option<SceneNode> {
        self.with_store(|store, slot| store.node(store.layer_of(slot)))
    }

    /// Sets an overlay's content box to all that it shows, which moves the children that have a normalised position.
    /// The engine does this before it paints the overlay. Any other node is left unchanged.
    pub fn fit_content_to_viewport(&self) {
        if let Some(visible) = self.overlay_rect() {
            self.edit_node_2d(|node| {
                node.content_size = visible.size();
                node.anchor = vec2(-visible.x / visible.width, -visible.y / visible.height);
            });
        }
    }

    /// The point of the node's own space that is drawn at this pixel. `None` outside any layer, or if the layer's plane
    /// is not seen at that pixel.
    #[doc(alias = "convertTouchToNodeSpaceAR", alias = "convertToGL")]
    pub fn window_to_node(&self, pixel: impl IntoVec2) -> Option<Vec2> {
        self.window_mapping()?.to_node(self, pixel.into_vec2())
    }

    /// The pixel at which this point of the node's own space is drawn. `None` outside any layer, or behind the camera.
    #[doc(alias = "convertToUI")]
    pub fn node_to_window(&self, point: impl IntoVec2) -> Option<Vec2> {
        self.window_mapping()?.to_window(self, point.into_vec2())
    }

    /// Converts a point from the node's own space to that of `other`, such as its layer. `None` if `other` has been
    /// scaled to nothing.
    #[doc(alias = "convertToWorldSpaceAR", alias = "convertToNodeSpaceAR")]
    pub fn convert_to(&self, other: &SceneNode, point: impl IntoVec2) -> Option<Vec2> {
        let to_other = other.absolute_transform().invert()? * self.absolute_transform();
        Some((to_other * point.into_vec2().extend(0.0).extend(1.0)).truncate().truncate())
    }

    /// Whether the node is visible, and this pixel is inside its content box and those of the ancestors that clip it.
    pub fn hit_test(&self, pixel: impl IntoVec2) -> bool {
        // This node's camera is used for the ancestors too, because that is how they clip it.
        let Some(mapping) = self.window_mapping() else { return false };
        let pixel = pixel.into_vec2();
        let contains_pixel =
            |node: Self| mapping.to_node(&node, pixel).is_some_and(|point| node.content_box().contains(point));
        let self_and_ancestors = std::iter::successors(Some(self.grab()), Self::parent);
        self.is_truly_visible() && self_and_ancestors.filter(|node| node == self || node.clips()).all(contains_pixel)
    }

    /// The viewport of the node's device, or an empty one if it has no device.
    pub(crate) fn viewport(&self) -> Viewport {
        self.graph().services().map_or(Viewport::new(0, 0, 0, 0), |device| device.driver.viewport())
    }

    /// The points that an overlay shows in the viewport. `None` for any other node.
    pub(crate) fn overlay_rect(&self) -> Option<Rect> {
        Some(self.layer_settings()?.fit?.apply(self.viewport()).visible)
    }

    /// What the node's kind returns from `as_layer`. Inside the kind's own `with_mut`, a layer counts as a plain overlay.
    pub(crate) fn layer_settings(&self) -> Option<LayerSettings> {
        match self.0.kind.try_borrow() {
            Ok(kind) => kind.as_deref()?.as_layer(),
            Err(_) if self.is_layer() => Some(LayerSettings::overlay()),
            Err(_) => None,
        }
    }

    fn window_mapping(&self) -> Option<WindowMapping> {
        let layer = self.enclosing_layer()?;
        let settings = layer.layer_settings()?;
        let camera = self.scene_manager().and_then(|scene| scene.active_camera()).map(|camera| camera.view());
        let surface = settings.surface(layer.viewport(), camera.as_ref())?;
        let view_transform = match settings.active_cameras() {
            Some(cameras) => LayerCamera::view_transform_for(cameras, &layer, self)?,
            None => Mat4::identity(),
        };
        Some(WindowMapping { surface, view_transform })
    }
}
